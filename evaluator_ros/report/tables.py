"""The tables on a result, worded once for the reports and the dashboard. Times are as in the timeline."""

import math
import time
from bisect import bisect_left
from collections.abc import Mapping, Sequence

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.results import Part, Result, Utterance, Verdict, part_rows
from evaluator_ros.core.verdict.statistics import ratio
from evaluator_ros.core.verdict.utterances import UtteranceTracker
from evaluator_ros.core.verdict.wording import clock, headline, timing_words
from evaluator_ros.report.blocks import Span, Table
from evaluator_ros.report.moments import dropouts, worst_moments
from evaluator_ros.report.timeline import MARKED_MOMENTS, TROUBLES, end_to_end

LISTED = 10  # rows of the worst utterances and the longest dropouts
SHORTEST_RANKED = 1.0  # seconds of an utterance
LONGEST_SYNTHESIS = 5.0  # seconds by which words may be published before they are heard
FIRST_DATE = 1e9  # an earlier stamp is a simulator's, and no time of day
WINDOW_MEANINGS = {
    "score": "The mean probability that the motion belongs to the speech; 0.5 is no evidence",
    "still_fraction": "The share of the speech without motion",
    "correlation": "Pearson's r of pitch and the speed of the hands, or of a head alone",
}


def figures(verdict: Verdict) -> Table:
    rows = [
        ("Lag (s)", verdict.lag, "How much later (+) or earlier (-) than natural timing the gestures come"),
        ("Lag from (s)", verdict.lag_low, "Its 95 % interval"),
        ("Lag to (s)", verdict.lag_high, ""),
        ("p-value", verdict.p_value, "How seldom unrelated gestures ever fit the speech this well, at any lag"),
        (
            "Synchrony",
            verdict.synchrony,
            "The score minus that of the same motion at wrong times. Near 0 if it is unrelated, or off time",
        ),
        ("Score", verdict.score, WINDOW_MEANINGS["score"]),
        ("Correlation", verdict.correlation, WINDOW_MEANINGS["correlation"]),
        ("Still fraction", verdict.still_fraction, WINDOW_MEANINGS["still_fraction"]),
        ("Windows", verdict.windows, f"Scored windows, {FPS} a second"),
    ]
    return Table(("Figure", "Value", "Meaning"), rows)


def parts(figures: Mapping[str, Part], tracked: Mapping[str, str]) -> Table:
    rows = [
        (part, "no clear lag" if math.isnan(lag) else timing_words(lag, may_be_in_time=True), synchrony, links)
        for part, synchrony, lag, links in part_rows(figures, tracked)
    ]
    return Table(("Part", "Timing", "Synchrony", "Tracked"), rows)


def moment_tables(result: Result, latest: int = 0) -> dict[str, Table]:
    """By title, those that have rows. The utterances come last: all in order, or the `latest` few, newest first."""
    tracker = UtteranceTracker()
    utterances = tracker.add(end_to_end(result.details)) + tracker.close()
    ranked = (one for one in utterances if one.duration >= SHORTEST_RANKED and not math.isnan(one.still_fraction))
    worst = sorted(ranked, key=lambda one: 0.0 if math.isnan(one.score) else one.score * (1 - one.still_fraction))
    words, listed = _words_of(utterances, result), utterances[::-1][:latest] if latest else utterances
    tables = {
        "Changes": _changes(result),
        "Worst moments": _worst_moments(result),
        "Dropouts": _dropouts(result),
        "Worst utterances": _utterances(result, worst[: min(LISTED, len(worst) // 2)], words),
        "Latest utterances" if latest else "Utterances": _utterances(result, listed, words),
    }
    return {title: table for title, table in tables.items() if table.rows}


def time_of_day(stamp: float, layout: str = "%H:%M:%S") -> str:
    """Empty if the stamp tells none."""
    return time.strftime(layout, time.localtime(stamp)) if stamp > FIRST_DATE else ""


def _changes(result: Result) -> Table:
    events, end = result.verdict.events, len(result.details) / FPS
    spans = [(min(event.since, end), min(event.time, end)) for event in events]
    rows = [(headline(event.verdict, event.lag),) for event in events]
    return _timed(result, spans, ("Verdict",), rows, ("Began", "Noticed"))


def _worst_moments(result: Result) -> Table:
    moments = worst_moments(result.details, MARKED_MOMENTS)
    rows = [
        (number, TROUBLES.get(trouble, "poor fit"), _mean(result.details["score"][start:stop]))
        for number, (start, stop, trouble) in enumerate(moments, 1)
    ]
    return _timed(result, [(start / FPS, stop / FPS) for start, stop, _ in moments], ("#", "What", "Score"), rows)


def _mean(scores: FloatArray) -> float:
    return ratio(np.nansum(scores, dtype=float), np.isfinite(scores).sum())


def _dropouts(result: Result) -> Table:
    longest = dropouts(result.details)[:LISTED]
    spans = [(start / FPS, stop / FPS) for start, stop, _ in longest]
    return _timed(result, spans, ("What",), [(TROUBLES[dropout.trouble],) for dropout in longest])


def _utterances(result: Result, utterances: Sequence[Utterance], words: dict[float, str]) -> Table:
    header = ("Score", "Still fraction", "Words")[: 2 + bool(words)]
    rows = [(one.score, one.still_fraction, words.get(one.start, "")) for one in utterances]
    spans = [(one.start, one.start + one.duration) for one in utterances]
    return _timed(result, spans, header, [row[: len(header)] for row in rows])


def _words_of(utterances: Sequence[Utterance], result: Result) -> dict[float, str]:
    """By the start of the utterance that they go with: the first whose middle comes after them."""
    middles, found = [one.start + one.duration / 2 for one in utterances], dict[float, str]()
    for moment, text in result.words:
        number = bisect_left(middles, moment)
        if number < len(utterances) and (start := utterances[number].start) < moment + LONGEST_SYNTHESIS:
            found[start] = f"{found.get(start, '')} {text}".strip()
    return found


def _timed(
    result: Result,
    spans: Sequence[Span],
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
    ends: Sequence[str] = ("From", "To"),
) -> Table:
    """With each row's span before it, and its time of day if the stamps tell that."""
    stamps = result.details["time"]
    days = [time_of_day(stamps[min(round(start * FPS), len(stamps) - 1)]) if len(stamps) else "" for start, _ in spans]
    is_dated = any(days)
    timed = [
        (*[day] * is_dated, *(clock(end, 1) for end in span), *row)
        for day, span, row in zip(days, spans, rows, strict=True)
    ]
    return Table((*["Clock"] * is_dated, *ends, *header), timed, spans)
