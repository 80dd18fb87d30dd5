"""An earlier result, as `--json` printed it."""

import json
import math
from pathlib import Path
from typing import NamedTuple

from evaluator_ros.core.verdict.results import Verdict
from evaluator_ros.errors import InputError, listing, naming

MAX_BYTES = 10_000_000
HOW = "Make it with `evaluator check ... --json > FILE`."


class Baseline(NamedTuple):
    path: Path
    model: str
    verdict: Verdict

    def for_model(self, model: str) -> Verdict:
        """Synchrony does not carry over from one model to another."""
        if model != self.model:
            raise InputError(f"{self.path}: it was scored by the model {listing([self.model])}, and not {model}. {HOW}")
        return self.verdict


def read_baseline(path: Path) -> Baseline:
    with naming(path):
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_BYTES // 10**6} MB.")
        try:
            record = json.loads(path.read_text("utf-8-sig"))
        except (json.JSONDecodeError, RecursionError):
            raise InputError(f"it is not one JSON object. {HOW}") from None
        if not isinstance(record, dict) or not record.keys() >= {"model", "synchrony", "windows"}:
            raise InputError(f"it is not a result of Evaluator. {HOW}")
        synchrony, windows, *lags = (
            _number(record, key) for key in ("synchrony", "windows", "lag", "lag_low", "lag_high")
        )
        if math.isnan(synchrony) or not windows >= 1:
            raise InputError("it has no synchrony to hold this run against. Make it from a run that passes.")
        # A lag that was out of time is not one to keep.
        lag, low, high = lags if record.get("verdict") == "in_time" else [math.nan] * 3
        verdict = Verdict(synchrony=synchrony, windows=int(windows), lag=lag, lag_low=low, lag_high=high)
        return Baseline(path, str(record["model"]), verdict)


def _number(record: dict[str, object], key: str) -> float:
    value = record.get(key)
    if value is None:
        return math.nan
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 1e15:
        raise InputError(f"its {key} is not a number.")
    return float(value)
