"""A verdict is worded here, once, and the sentence travels with it to the terminal, the topics and the pages."""

import math
from dataclasses import replace

from evaluator_ros.core.verdict.lags import FARTHEST
from evaluator_ros.core.verdict.results import ON_TIME, Event, Finding, Verdict

TOLD_STILL, TOLD_LOST = 0.5, 0.1  # shares of the speech from which the sentence tells of them
TOLD_EVENTS = 4


def worded(verdict: Verdict, now: float = math.nan) -> Verdict:
    """With `now`, in seconds on its clock, a verdict that took another's place says how long ago that was."""
    sentences = [_finding(verdict)]
    if verdict.verdict != "undecided" and len(verdict.events) > 1 and now >= verdict.since:
        sentences.append(f"This began about {duration(now - verdict.since)} ago.")
    if verdict.still_fraction >= TOLD_STILL and verdict.verdict != "still":
        sentences.append(f"The body is still during {verdict.still_fraction:.0%} of the speech.")
    if verdict.lost_fraction >= TOLD_LOST:
        sentences.append(f"Tracking is lost during {verdict.lost_fraction:.0%} of the speech.")
    return replace(verdict, sentence=" ".join(sentences))


def clock(seconds: float, decimals: int = 0) -> str:
    minutes, rest = divmod(round(max(seconds, 0), decimals), 60)
    return f"{minutes:.0f}:{rest:0{2 + decimals + bool(decimals)}.{decimals}f}"


def standing(events: tuple[Event, ...]) -> list[Event]:
    """The events that no later one took back, by finding that another state had held from as early on."""
    kept, horizon = [], math.inf
    for event in reversed(events):
        if event.since < horizon:
            kept.append(event)
            horizon = event.since
    return kept[::-1]


def _finding(verdict: Verdict) -> str:
    match verdict.verdict:
        case "in_time":
            return "The gestures follow the speech, and are in time."
        case "late" | "early":
            return _out_of_time(verdict)
        case "unrelated":
            return (
                f"The gestures do not follow the speech's rhythm, at any lag up to {FARTHEST} s: "
                "end each stroke on a stressed syllable."
            )
        case "still":
            return "The body is still while it speaks: check that the gestures are being played."
        case "mixed":
            states = [
                f"{headline(event.verdict, event.lag)} from {clock(event.since)}" for event in standing(verdict.events)
            ]
            more = f", and {len(states) - TOLD_EVENTS} more" * (len(states) > TOLD_EVENTS)
            return f"The verdict changed: {', '.join(states[:TOLD_EVENTS])}{more}."
    return f"No verdict: {verdict.cause or verdict.doubt}."


def _out_of_time(verdict: Verdict) -> str:
    apart = {name: part.lag for name, part in verdict.parts.items() if abs(part.lag - verdict.lag) > ON_TIME}
    if len(apart) != 1 or len(verdict.parts) != 2:
        return (
            f"The gestures follow the speech, but come {timing_words(verdict.lag)}: start them {_remedy(verdict.lag)}."
        )
    lags = {name: apart.get(name, verdict.lag) for name in verdict.parts}
    remedies = [f"the {name} {_remedy(lag)}" for name, lag in lags.items() if abs(lag) > ON_TIME or name not in apart]
    hands, head = (timing_words(lags[name], name in apart) for name in ("hands", "head"))
    return (
        f"The gestures follow the speech, but the hands are {hands} and the head is {head}: "
        f"start {' and '.join(remedies)}."
    )


def headline(verdict: Finding, lag: float) -> str:
    """A verdict in two or three words."""
    return timing_words(lag) if verdict in ("late", "early") and not math.isnan(lag) else verdict.replace("_", " ")


def timing_words(lag: float, may_be_in_time: bool = False) -> str:
    return "in time" if may_be_in_time and abs(lag) <= ON_TIME else f"{abs(lag):.2f} s {'late' if lag > 0 else 'early'}"


def _remedy(lag: float) -> str:
    return f"{abs(lag):.2f} s {'sooner' if lag > 0 else 'later'}"


def duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:.1f} h"
