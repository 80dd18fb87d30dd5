"""The fields of the messages that we publish, but for their headers."""

import math
from collections.abc import Mapping
from typing import Any

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.windows import SCORED, WINDOW
from evaluator_ros.core.signals.motion import PARTS
from evaluator_ros.core.verdict.results import FINDINGS, Part, Utterance, Verdict
from evaluator_ros.messages.stamps import stamp_fields

GESTURE_SCORE = "evaluator_ros/msg/GestureScore"
UTTERANCE = "evaluator_ros/msg/Utterance"
DETAIL = "evaluator_ros/msg/Detail"
VERDICT = "evaluator_ros/msg/Verdict"
DIAGNOSTICS = "diagnostic_msgs/msg/DiagnosticArray"
STATUS_NAME, AUDIO_KEY = ": gesture score", "audio topic"  # how our status ends, and what tells two nodes' apart
SCORE_TOPIC = "evaluator/score"
UTTERANCE_TOPIC = "evaluator/utterance"
VERDICT_TOPIC = "evaluator/verdict"
DETAIL_TOPIC = "evaluator/detail"
RESET_SERVICE = "evaluator/reset"
SCORE_FIELDS = tuple(SCORED.names or ())[1:]  # the first, its time, goes into the header
DETAIL_FIELDS = tuple(WINDOW.names or ())[1 + len(SCORE_FIELDS) :]
VERDICT_FIELDS = ("synchrony", "p_value", "lag")  # of a score and an utterance
VERDICT_FIGURES = ("lag", "lag_low", "lag_high", "p_value", "synchrony", "synchrony_error")


def score_fields(window: Any, verdict: Verdict) -> dict[str, Any]:
    """For a `WINDOW` record. Python's own numbers: rclpy sends numpy's as 0."""
    return {name: window[name].item() for name in SCORE_FIELDS} | _verdict_fields(verdict)


def detail_fields(window: Any, tracked: Mapping[str, str], places: Mapping[str, FloatArray]) -> dict[str, Any]:
    return {name: window[name].item() for name in DETAIL_FIELDS} | {
        "points": list(tracked),
        "links": list(tracked.values()),
        "places": [float(axis) for point in tracked for axis in places.get(point, [math.nan] * 3)],
    }


def utterance_fields(utterance: Utterance, verdict: Verdict, model: str) -> dict[str, Any]:
    own = {name: float(getattr(utterance, name)) for name in ("duration", "score", "still_fraction")}
    return {**own, **_verdict_fields(verdict), "model": model}


def verdict_fields(verdict: Verdict, model: str, origin: float, time_type: Any) -> dict[str, Any]:
    """`origin` is the stamp, in seconds, at which the session's clock began."""
    parts = {part: vars(verdict.parts.get(part, Part())) for part in PARTS}
    return {name: float(getattr(verdict, name)) for name in VERDICT_FIGURES} | {
        **{f"{part}_{name}": float(value) for part, figures in parts.items() for name, value in figures.items()},
        "verdict": FINDINGS.index(verdict.verdict),
        "since": time_type(**stamp_fields(0.0 if math.isnan(verdict.since) else origin + verdict.since)),
        "sentence": verdict.sentence,
        "model": model,
    }


def _verdict_fields(verdict: Verdict) -> dict[str, Any]:
    return {name: float(getattr(verdict, name)) for name in VERDICT_FIELDS}
