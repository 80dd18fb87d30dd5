"""A result as `--json` gives it."""

from dataclasses import asdict

from evaluator_ros.core.verdict.results import Result

FIGURES = ("score", "synchrony", "p_value", "lag", "correlation", "windows", "still_fraction")


def flat_record(result: Result) -> dict[str, object]:
    """What fits in the cells of a table."""
    verdict = result.verdict
    figures = {name: getattr(verdict, name) for name in FIGURES}
    added = {name: getattr(verdict, name) for name in ("verdict", "lag_low", "lag_high", "sentence")}
    return figures | {"model": result.model, "cause": verdict.cause or None} | added


def record(result: Result) -> dict[str, object]:
    return flat_record(result) | {
        "tracked": result.tracked,
        "parts": {name: asdict(part) for name, part in result.verdict.parts.items()},
        "events": list(map(asdict, result.verdict.events)),
        "notes": result.notes,
    }
