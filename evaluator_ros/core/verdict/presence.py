"""Whether there is any motion to judge, by the latest speech. Times are in seconds."""

from collections.abc import Iterator

import numpy as np

from evaluator_ros.arrays import FloatArray, RecordArray
from evaluator_ros.core.model.windows import State
from evaluator_ros.core.timing.grid import FPS, WINDOW_FRAMES

SPOKEN_FRAMES = 10 * FPS
FEWEST_MOVING = WINDOW_FRAMES + FPS  # to count as moving again: more than one twitch gives
MOST_MOVING = FPS // 2  # to count as not moving


class Presence:
    """`state` is OK, STILL or NO_MOTION, and has been since `since`."""

    def __init__(self) -> None:
        self.state, self.since = State.OK, 0.0
        # Of the latest spoken frames. Bytes are much quicker to count than short arrays.
        self._times: FloatArray = np.empty(0)
        self._states = self._hands_lost = b""

    @property
    def still_fraction(self) -> float:
        return self._states.count(State.STILL) / max(len(self._states), 1)

    @property
    def lost_fraction(self) -> float:
        return self._hands_lost.count(True) / max(len(self._states), 1)

    def add(self, frames: RecordArray) -> Iterator[float]:
        """Takes frames of a tape, and yields the time of each change as it is made."""
        spoken, known = frames["speaking"], len(self._states)
        times = np.concatenate([self._times, frames["time"][spoken]])
        states = self._states + frames["state"][spoken].tobytes()
        self._times, self._states = times[-SPOKEN_FRAMES:], states[-SPOKEN_FRAMES:]
        self._hands_lost = (self._hands_lost + frames["hands_lost"][spoken].tobytes())[-SPOKEN_FRAMES:]
        if states.count(self.state, known) == len(states) - known:  # more of the same changes nothing
            return
        for last in range(known, len(states)):
            first = max(last + 1 - SPOKEN_FRAMES, 0)
            if (state := self._state(states[first : last + 1])) != self.state:
                self.state, self.since = state, float(times[states.index(state, first)])
                yield float(times[last])

    def _state(self, states: bytes) -> State:
        moving, still, lost = map(states.count, (State.OK, State.STILL, State.NO_MOTION))
        if moving >= FEWEST_MOVING:
            return State.OK
        if moving > MOST_MOVING or still + lost < SPOKEN_FRAMES - MOST_MOVING:
            return self.state
        if self.state != State.OK and abs(still - lost) < SPOKEN_FRAMES // 2:
            return self.state
        return State.STILL if still > lost else State.NO_MOTION
