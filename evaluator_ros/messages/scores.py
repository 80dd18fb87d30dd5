"""The fields of the messages that we publish, but for their headers."""

from typing import Any

from evaluator_ros.core.model.windows import WINDOW
from evaluator_ros.core.verdict.results import Utterance, Verdict

GESTURE_SCORE = "evaluator_ros/msg/GestureScore"
UTTERANCE = "evaluator_ros/msg/Utterance"
SCORE_TOPIC = "evaluator/score"
UTTERANCE_TOPIC = "evaluator/utterance"
WINDOW_FIELDS = tuple(WINDOW.names or ())[1:]  # the first, its time, goes into the header
VERDICT_FIELDS = ("synchrony", "p_value", "lag")


def score_fields(window: Any, verdict: Verdict) -> dict[str, Any]:
    """For a `WINDOW` record. Python's own numbers: rclpy sends numpy's as 0."""
    return dict(zip(WINDOW_FIELDS, window.item()[1:], strict=True)) | _verdict_fields(verdict)


def utterance_fields(utterance: Utterance, verdict: Verdict, model: str) -> dict[str, Any]:
    own = {name: float(getattr(utterance, name)) for name in ("duration", "score", "still_fraction")}
    return {**own, **_verdict_fields(verdict), "model": model}


def _verdict_fields(verdict: Verdict) -> dict[str, Any]:
    return {name: float(getattr(verdict, name)) for name in VERDICT_FIELDS}
