"""Whether there is any motion to judge, by the latest speech. Times are in seconds."""

from collections import Counter, deque
from collections.abc import Iterator

from evaluator_ros.arrays import RecordArray
from evaluator_ros.core.model.windows import State
from evaluator_ros.core.timing.grid import FPS, WINDOW_FRAMES

SPOKEN_FRAMES = 10 * FPS
FEWEST_MOVING = WINDOW_FRAMES + FPS  # to count as moving again: more than one twitch gives
MOST_MOVING = FPS // 2  # to count as not moving


class Presence:
    """`state` is OK, STILL or NO_MOTION, and has been since `since`."""

    def __init__(self) -> None:
        self.state, self.since = State.OK, 0.0
        self._frames: deque[tuple[float, int, bool]] = deque()
        self._counts: Counter[int] = Counter()
        self._hands_lost = 0

    @property
    def still_fraction(self) -> float:
        return self._counts[State.STILL] / max(len(self._frames), 1)

    @property
    def lost_fraction(self) -> float:
        return self._hands_lost / max(len(self._frames), 1)

    def add(self, frames: RecordArray) -> Iterator[float]:
        """Takes frames of a tape, and yields the time of each change as it is made."""
        spoken = frames[["time", "state", "hands_lost"]][frames["speaking"]]
        for frame in spoken.tolist():
            self._frames.append(frame)
            self._count(frame, 1)
            if len(self._frames) > SPOKEN_FRAMES:
                self._count(self._frames.popleft(), -1)
            if (state := self._state()) != self.state:
                self.state, self.since = state, next(time for time, own, _ in self._frames if own == state)
                yield frame[0]

    def _count(self, frame: tuple[float, int, bool], sign: int) -> None:
        self._counts[frame[1]] += sign
        self._hands_lost += sign * frame[2]

    def _state(self) -> State:
        moving, still, lost = self._counts[State.OK], self._counts[State.STILL], self._counts[State.NO_MOTION]
        if moving >= FEWEST_MOVING:
            return State.OK
        if moving > MOST_MOVING or still + lost < SPOKEN_FRAMES - MOST_MOVING:
            return self.state
        if self.state != State.OK and abs(still - lost) < SPOKEN_FRAMES // 2:
            return self.state
        return State.STILL if still > lost else State.NO_MOTION
