"""Rolling 61-frame windows: each new frame completes one, which gets a state and, if that is OK, a score."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray, RecordArray
from evaluator_ros.core.model.kinds import Model, combined, probability
from evaluator_ros.core.signals.activity import ACTIVITY_REACH, in_utterance
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.timing.grid import FPS, WINDOW_FRAMES, WINDOW_REACH, sliding_sums

STILL_SPEED = 0.01  # m/s; below this mean speed in a window, the body rests
FEWEST_FRAMES = 5  # for a correlation


class State(IntEnum):
    """Why a window has a score or has none. The numbers are those of msg/GestureScore.msg."""

    OK = 0
    WARMING_UP = 1
    SILENT = 2
    STILL = 3
    NO_AUDIO = 4
    NO_MOTION = 5


# One record a window. All but `state`, `score` and `correlation` belong to its centre frame.
SCORED = np.dtype(
    [
        ("time", "f8"),
        ("state", "u1"),
        ("score", "f4"),
        ("correlation", "f4"),
        ("f0", "f4"),  # Hz, NaN if unvoiced
        ("hand_speed", "f4"),  # m/s; the head's, for a body without hands
    ]
)
WINDOW = np.dtype([*SCORED.descr, ("head_speed", "f4"), ("loudness", "f4"), ("speaking", "?")])  # m/s and dB


class Windows(NamedTuple):
    """`WINDOW` records, with what a verdict needs to know of their centre frames. A row a window."""

    records: RecordArray
    activity: FloatArray  # m/s
    speech_codes: FloatArray
    motion_codes: FloatArray

    @property
    def speaking(self) -> BoolArray:
        return self.records["speaking"]

    def cut(self, start: int, stop: int | None) -> "Windows":
        return Windows._make(values[start:stop] for values in self)

    def at(self, times: FloatArray) -> "Windows":
        """The same windows on another clock."""
        records = self.records.copy()
        records["time"] = times
        return self._replace(records=records)

    @staticmethod
    def join(parts: Iterable["Windows"]) -> "Windows":
        records, *others = zip(*parts, strict=True)
        return Windows(np.concatenate(records, dtype=WINDOW), *map(np.concatenate, others))


class RollingWindows:
    """Windows are timed in seconds from frame 0. The first are centred before it, and are WARMING_UP."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._next_centre = -WINDOW_REACH
        self._past: Frames | None = None
        self._past_codes: list[FloatArray] = []

    def push(self, new: Frames) -> Windows:
        """One window for each new frame, centred WINDOW_REACH frames before it."""
        count = len(new.f0)
        frames = Frames.join([self._past or new.padding(WINDOW_FRAMES - 1), new])
        self._past = frames.cut(count, len(frames.f0))
        centres = slice(WINDOW_REACH, WINDOW_REACH + count)
        numbers = self._next_centre + np.arange(count)
        self._next_centre += count

        speech_codes, motion_codes = self._encode(frames, count)
        beyond = WINDOW_REACH - ACTIVITY_REACH
        speaking = in_utterance(frames.voiced[beyond:-beyond]) & np.isfinite(frames.f0[centres])

        windows = np.empty(count, WINDOW)
        windows["time"] = numbers / FPS
        windows["state"] = window_states(frames, speaking, numbers < 0)
        windows["f0"] = np.where(frames.voiced[centres], frames.f0[centres], np.nan)
        windows["hand_speed"], windows["head_speed"] = frames.speed[centres], frames.head_speed[centres]
        windows["loudness"], windows["speaking"] = frames.loudness[centres], speaking
        windows["score"] = windows["correlation"] = np.nan
        scored = np.flatnonzero(windows["state"] == State.OK)
        if len(scored):
            true_pairing = np.arange(len(speech_codes))[None]
            scores = probability(combined(self._model.logits(speech_codes, motion_codes, true_pairing, scored))[0])
            windows["score"][scored] = scores
            windows["state"][scored[np.isnan(scores)]] = State.NO_MOTION  # a user's model that chokes on a gap
        if frames.voiced.any():
            windows["correlation"] = _correlations(frames)
        centre_codes = slice(self._model.code_reach, self._model.code_reach + count)
        return Windows(windows, frames.activity[centres], speech_codes[centre_codes], motion_codes[centre_codes])

    def flush(self) -> Windows | None:
        """The windows centred on the last frames, which reach past the end."""
        return self.push(self._past.padding(WINDOW_REACH)) if self._past else None

    def _encode(self, frames: Frames, new: int) -> list[FloatArray]:
        """The codes of these frames, of which the last `new` complete one code each. No code is made twice."""
        first = -new - 2 * self._model.spec.reach if self._past_codes else 0
        codes = list(self._model.encode(frames.speech[first:], frames.motion[first:]))
        if self._past_codes:
            codes = [np.concatenate(side) for side in zip(self._past_codes, codes, strict=True)]
        self._past_codes = [side[new:] for side in codes]
        return codes


def window_states(frames: Frames, speaking: BoolArray, before_start: BoolArray) -> FloatArray:
    """Of every whole window in these frames. The other two tell of each window's centre."""
    known = np.isfinite([frames.activity, frames.speed])
    known_frames, sums = sliding_sums(np.stack([known[0], np.where(known[0], frames.activity, 0)]), WINDOW_FRAMES)
    # The very first and last frames have no velocity, for want of a neighbour; that is not lost tracking.
    near_centre = known[:, WINDOW_REACH - 1 : 1 - WINDOW_REACH]
    any_part, hands = near_centre[:, :-2] | near_centre[:, 1:-1] | near_centre[:, 2:]
    still = sums < STILL_SPEED * known_frames
    states = np.where(speaking, np.where(still, State.STILL, State.OK), State.SILENT)
    states[~np.where(still, hands, any_part)] = State.NO_MOTION  # a body is not still while a hand is out of sight
    states[before_start & (known_frames > 0)] = State.WARMING_UP
    return states


def _correlations(frames: Frames) -> FloatArray:
    """Pearson's r of F0 and speed over the voiced frames of each window."""
    used = frames.voiced & np.isfinite(frames.speed)
    x, y = (np.where(used, values, 0).astype(float) for values in (frames.f0, frames.speed))
    n, sx, sy, sxx, syy, sxy = sliding_sums(np.stack([used, x, y, x * x, y * y, x * y]), WINDOW_FRAMES)
    x_spread, y_spread = n * sxx - sx**2, n * syy - sy**2
    varies = (n >= FEWEST_FRAMES) & (x_spread > (1e-3 * n) ** 2) & (y_spread > (1e-5 * n) ** 2)
    correlations: FloatArray = (n * sxy - sx * sy) / np.sqrt(np.where(varies, x_spread * y_spread, np.nan))
    return correlations.clip(-1, 1)
