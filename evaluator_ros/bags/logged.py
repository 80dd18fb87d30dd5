"""The result that a live node logged in a bag."""

from itertools import islice
from math import nan
from typing import Any

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.bags.bag import Bag
from evaluator_ros.bags.topics import Topics, of_type
from evaluator_ros.core.model.windows import WINDOW, State
from evaluator_ros.core.verdict.conclusion import conclude
from evaluator_ros.core.verdict.results import Result, Utterance, Verdict
from evaluator_ros.core.verdict.statistics import ratio
from evaluator_ros.messages.scores import UTTERANCE, VERDICT_FIELDS, WINDOW_FIELDS
from evaluator_ros.messages.stamps import to_seconds

LOGGED = np.dtype(WINDOW.descr + [(name, "f4") for name in VERDICT_FIELDS])


def logged_result(bag: Bag, scores: Topics) -> tuple[Result, list[str]]:
    rows = (_row(message) for _, message, _ in bag.messages(scores))
    blocks = iter(lambda: list(islice(rows, 10_000)), [])
    table = np.concatenate([np.empty(0, LOGGED), *(np.array(block, LOGGED) for block in blocks)])
    table = table[table["state"] <= max(State)]

    namespace = scores[0].name.rpartition("/")[0]
    summaries = [topic for topic in of_type(bag, [UTTERANCE]) if topic.name.rpartition("/")[0] == namespace]
    spoken = [message for _, message, _ in bag.messages(summaries)]
    ended = [Utterance(to_seconds(one.header.stamp), one.duration, one.score, one.still_fraction) for one in spoken]

    scored, still = table[table["state"] == State.OK], int(np.sum(table["state"] == State.STILL))
    judged = table[np.isfinite(table["synchrony"])]
    synchrony, p_value, lag = (float(judged[name][-1]) if len(judged) else nan for name in VERDICT_FIELDS)
    verdict = Verdict(
        score=_mean(scored["score"]),
        synchrony=synchrony,
        p_value=p_value,
        lag=lag,
        correlation=_mean(scored["correlation"]),
        windows=len(scored),
        still_fraction=ratio(still, still + len(scored)),
        cause="" if len(judged) else "the node logged no verdict",
    )
    windows = table[list(WINDOW.names or ())].astype(WINDOW)
    note = f"these are the scores logged on {scores[0].name}, with the node's last verdict; nothing was scored anew"
    return Result(spoken[-1].model if spoken else "unknown", conclude(verdict), windows, ended), [note]


def _row(message: Any) -> tuple[float, ...]:
    return to_seconds(message.header.stamp), *(getattr(message, name) for name in WINDOW_FIELDS + VERDICT_FIELDS)


def _mean(values: FloatArray) -> float:
    return ratio(np.nansum(values, dtype=float), np.isfinite(values).sum())
