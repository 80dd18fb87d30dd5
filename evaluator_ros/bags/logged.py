"""The result that a live node logged in a bag."""

from dataclasses import replace
from itertools import islice
from math import nan
from typing import Any

import numpy as np

from evaluator_ros.bags.bag import Bag
from evaluator_ros.bags.topics import Topics, of_type
from evaluator_ros.core.model.windows import WINDOW, State
from evaluator_ros.core.verdict.conclusion import over_all, still_if_mostly, with_means
from evaluator_ros.core.verdict.results import FINDINGS, Event, Result, Utterance, Verdict
from evaluator_ros.core.verdict.wording import worded
from evaluator_ros.messages.scores import UTTERANCE, VERDICT, VERDICT_FIELDS, VERDICT_FIGURES, WINDOW_FIELDS
from evaluator_ros.messages.stamps import to_seconds

LOGGED = np.dtype(WINDOW.descr + [(name, "f4") for name in VERDICT_FIELDS])
NOT_LOGGED = "the bag holds scores, but neither the node's verdicts nor the audio and joint states to reach one"
NOT_REACHED = "the node had reached none by the end of the bag"


def logged_result(bag: Bag, scores: Topics) -> Result:
    rows = (_row(message) for _, message, _ in bag.messages(scores))
    blocks = iter(lambda: list(islice(rows, 10_000)), [])
    table = np.concatenate([np.empty(0, LOGGED), *(np.array(block, LOGGED) for block in blocks)])
    table = table[table["state"] <= max(State)]

    spoken = _beside(bag, scores, UTTERANCE)
    ended = [Utterance(to_seconds(one.header.stamp), one.duration, one.score, one.still_fraction) for one in spoken]

    judged = table[np.isfinite(table["synchrony"])]
    synchrony, p_value, lag = (float(judged[name][-1]) if len(judged) else nan for name in VERDICT_FIELDS)
    start, end = table["time"][[0, -1]].tolist() if len(table) else (0.0, 0.0)
    announced = _beside(bag, scores, VERDICT)
    reading = _reading(announced, start) if announced else Verdict(p_value=p_value, lag=lag, doubt=NOT_LOGGED)
    verdict = replace(
        with_means(reading, table),
        synchrony=synchrony,
        cause="" if len(judged) else "the node logged no synchrony",
        synchrony_error=announced[-1].synchrony_error if announced else nan,
    )
    model = next((message.model for message in (*announced[-1:], *spoken[-1:])), "unknown")
    windows = table[list(WINDOW.names or ())].astype(WINDOW)
    note = f"these are the scores and verdicts logged beside {scores[0].name}; nothing was scored anew"
    return Result(model, worded(still_if_mostly(verdict, end - start)), windows, ended, notes=(note,))


def _beside(bag: Bag, scores: Topics, type_name: str) -> list[Any]:
    """The messages of this type that the same node published."""
    namespace = scores[0].name.rpartition("/")[0]
    topics = [topic for topic in of_type(bag, [type_name]) if topic.name.rpartition("/")[0] == namespace]
    return [message for _, message, _ in bag.messages(topics)]


def _reading(announced: list[Any], start: float) -> Verdict:
    """On the whole recording, which begins at the stamp `start`."""
    readings, events = [Verdict(doubt=NOT_REACHED)], []
    for message in announced:
        finding = FINDINGS[message.verdict if message.verdict < FINDINGS.index("mixed") else 0]
        time, since = to_seconds(message.header.stamp) - start, to_seconds(message.since) - start
        if finding != readings[-1].verdict:
            # A reset is undecided with no `since`, and takes back nothing that came before it.
            events.append(Event(time, max(since, 0.0) if to_seconds(message.since) else time, finding, message.lag))
            readings.append(readings[-1])
        figures = {name: getattr(message, name) for name in VERDICT_FIGURES}
        doubt = NOT_REACHED * (finding == "undecided")
        readings[-1] = Verdict(verdict=finding, since=events[-1].since if events else 0.0, doubt=doubt, **figures)
    return over_all(readings, events)


def _row(message: Any) -> tuple[float, ...]:
    return to_seconds(message.header.stamp), *(getattr(message, name) for name in WINDOW_FIELDS + VERDICT_FIELDS)
