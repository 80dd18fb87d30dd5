"""The clock that scores are stamped by: the robot's, as its joint states tell it. Times are in seconds."""

import math

JUMP = 0.4  # a stamp this far from where the clock should stand is late, stray, or from after a jump
USUAL_LATENCY = 0.25  # stamps that arrive within this come from the receiver's own clock
LATENCY_RISE = 0.8  # seconds a second; enough to follow a simulation at a fifth of real time
STALE_REPEAT = 0.15  # for so long, a message equal to the last is a driver repeating itself


class RobotClock:
    """Turns the receiver's time into the robot's. They differ on an unsynchronised robot or a replayed bag."""

    def __init__(self) -> None:
        self.is_set = False
        self.offset = 0.0  # the receiver's time minus the robot's
        self._latency = self._arrival = math.nan  # the least of late, since delays only ever add

    def set(self, stamp: float, arrival: float) -> None:
        self.is_set, self._latency, self._arrival = True, arrival - stamp, arrival
        self.follow(stamp, arrival)

    def follow(self, stamp: float, arrival: float) -> bool:
        """Adjust the clock to a stamp, unless the two disagree."""
        latency = arrival - stamp
        if abs(latency - self._latency) > JUMP:
            return False
        if latency > self._latency:
            latency = min(latency, self._latency + LATENCY_RISE * max(arrival - self._arrival, 0.0))
        self._latency, self._arrival = latency, arrival
        # Zero for a usual latency, all of it for one that is negative or twice as long, and no step in between.
        self.offset = 0.0 if 0 <= latency <= USUAL_LATENCY else min(latency, max(2 * (latency - USUAL_LATENCY), 0.0))
        return True


class RepeatedStamps:
    """Keeps time going for publishers whose clock is coarse or stuck. Stamps and arrivals are in seconds."""

    def __init__(self) -> None:
        self._last: dict[int, tuple[float, float, list[float]]] = {}

    def mend(self, publisher: int, stamp: float, arrival: float, values: list[float]) -> float | None:
        """The stamp that a message should have had, or None if it holds nothing new."""
        last = self._last.get(publisher)
        if last is None or stamp != last[0]:
            self._last[publisher] = stamp, arrival, values
            return stamp
        waited = arrival - last[1]
        return None if values == last[2] and waited < STALE_REPEAT else stamp + waited
