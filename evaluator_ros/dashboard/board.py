"""What the dashboard shows, kept from the node's messages. ROS writes to it, and the server's thread reads it."""

import math
import time
from collections import deque
from threading import Lock
from typing import Any

from evaluator_ros.core.model.windows import State
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.messages.stamps import to_seconds

SPAN_SECONDS = 30  # of the plots
LISTED_UTTERANCES = 8
STALE_SECONDS = 3.0  # after which the node counts as gone
LONGEST_TEXT = 2000  # characters of a message's text that are shown
CURVES = ("f0", "hand_speed", "score")
STATE_WORDS = {state.value: state.name.replace("_", " ").lower() for state in State}


class Board:
    """Times are in seconds from the first score, so that the plots and the utterances can be matched by eye."""

    def __init__(self, topic: str) -> None:
        self._topic = topic
        self._lock = Lock()
        self._scores: deque[Any] = deque(maxlen=SPAN_SECONDS * FPS)
        self._utterances: deque[Any] = deque(maxlen=LISTED_UTTERANCES)
        self._origin = 0.0
        self._causes: dict[int, str] = {}  # by state, as the diagnostics last gave them; they lag behind the scores
        self._faults = self._model = self._sentence = ""
        self._score_arrival = self._status_arrival = -math.inf

    def add_score(self, score: Any) -> None:
        with self._lock:
            if self._scores and self._time(score) < self._time(self._scores[-1]):  # a looping bag, a simulator's reset
                self._scores.clear()
                self._utterances.clear()
            if not self._scores:
                self._origin = to_seconds(score.header.stamp)
            self._scores.append(score)
            self._score_arrival = time.monotonic()

    def add_utterance(self, utterance: Any) -> None:
        with self._lock:
            self._utterances.appendleft(utterance)
            self._model = utterance.model[:LONGEST_TEXT]

    def set_verdict(self, verdict: Any) -> None:
        with self._lock:
            self._model, self._sentence = verdict.model[:LONGEST_TEXT], verdict.sentence[:LONGEST_TEXT]

    def set_status(self, status: Any) -> None:
        facts = {fact.key: fact.value[:LONGEST_TEXT] for fact in status.values}
        with self._lock:
            self._causes[State[facts["state"]]] = facts["cause"]
            faults = status.message.removesuffix(facts.get("sentence", "")).removesuffix("; ")  # it has its own place
            self._faults = faults[:LONGEST_TEXT] if status.level != status.OK else ""
            self._status_arrival = time.monotonic()

    def snapshot(self) -> dict[str, Any]:
        """All of it, for JSON. A browser that was slow or away has nothing to catch up on."""
        with self._lock:
            live = time.monotonic() - self._score_arrival < STALE_SECONDS
            diagnosed = time.monotonic() - self._status_arrival < STALE_SECONDS
            cause = self._cause() if live else f"nothing arrives on {self._topic}. Is the node running?"
            last = self._scores[-1] if self._scores else None
            figures = {name: getattr(last, name, math.nan) for name in ("synchrony", "p_value", "lag")}
            return {
                "topic": self._topic,
                "model": self._model,
                "live": live,
                "cause": cause,
                "faults": self._faults if diagnosed and self._faults != cause else "",
                "verdict": self._sentence or "No verdict: none has arrived from the node.",
                "figures": {name: _number(value) for name, value in figures.items()},
                "span": SPAN_SECONDS,
                "time": [_number(self._time(score)) for score in self._scores],
                "state": [_state_words(score) for score in self._scores],
                **{name: [_number(getattr(score, name)) for score in self._scores] for name in CURVES},
                "utterances": [self._row(utterance) for utterance in self._utterances],
            }

    def _cause(self) -> str:
        last = self._scores[-1]
        return "" if last.state == State.OK else self._causes.get(last.state) or _state_words(last)

    def _row(self, utterance: Any) -> dict[str, float | None]:
        figures = {name: _number(getattr(utterance, name)) for name in ("duration", "score", "still_fraction")}
        return {"start": _number(self._time(utterance)), **figures}

    def _time(self, message: Any) -> float:
        return to_seconds(message.header.stamp) - self._origin


def _state_words(score: Any) -> str:
    return STATE_WORDS.get(score.state, "unknown state")


def _number(value: float) -> float | None:
    return round(value, 4) if math.isfinite(value) else None
