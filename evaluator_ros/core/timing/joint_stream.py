"""Joint states as robots send them, in parts, in any order and with faults, made into whole poses."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, compress, pairwise
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.timing.degrees import DEGREE, Degrees
from evaluator_ros.core.timing.grid import FPS, LONGEST_GAP

MOST_NAMES = 4096  # in a message
MOST_LAYOUTS = 64  # orders of names remembered
FARTHEST_POSITION = 1e9  # rad or m
SKIPPED = "skipped joint states"
FLICKERS = "spells of flicker between two publishers"
OVERDUE = 0.5  # seconds after which a joint that has not come is missing
LONGEST_WAIT = OVERDUE - 2 / FPS  # of the other joints for it: they must go on before they are overdue themselves

# Two publishers that disagree make a joint leap away and straight back.
LEAP_SPEED = 20.0  # rad/s or m/s; no arm moves this fast
ZERO_LEAP_SPEED = 4.0  # nor this fast to exactly zero, which is what an idle joint_state_publisher sends
SHORTEST_STEP, LONGEST_STEP = 0.01, 0.05  # seconds that a leap is taken to last, whatever the stamps say
SMALLEST_LEAP = ZERO_LEAP_SPEED * SHORTEST_STEP
LEAP_RETURN = 0.15  # seconds within which it comes back
FLICKER_MEMORY = 2.0  # seconds for which poses stay unusable after that


class _Flicker(NamedTuple):
    start: float
    until: float
    first_joint: int  # from which on the joints are not to be trusted


_NO_FLICKER, _NO_LEAP = _Flicker(-math.inf, -math.inf, 0), (-math.inf, 0.0)


class JointStream:
    """Positions are in radians or metres, and times in seconds. `wraps` marks the joints that are angles,
    and `bounded` those of them that have limits. Angles that turn out to be degrees are converted.

    `arms` counts the joints of each arm, which come first. Any after them are spare: none is missed until one of them
    has come, and their faults spoil no others. An arm of which only some joints have ever come is a fault in the
    set-up, and spoils them all.
    """

    def __init__(
        self, joints: Sequence[str], wraps: BoolArray, bounded: BoolArray, arms: Sequence[int], counts: Counter[str]
    ) -> None:
        self.joints = joints
        self.started = math.inf  # the time of the first pose
        self.latest = -math.inf  # and of the latest joint
        self._wraps, self._degrees = wraps, Degrees(wraps, bounded)
        self._needed = sum(arms) or len(joints)
        self._arms = [slice(*ends) for ends in pairwise(accumulate(arms, initial=0))]
        self._counts = counts
        self._layouts: dict[tuple[str, ...], tuple[list[int], list[int]]] = {}
        self._names: tuple[str, ...] = ()  # of the latest message
        self._layout = self._add_layout(())
        self._heard = [-math.inf] * len(joints)  # when each joint last came
        self._positions = [math.nan] * len(joints)  # and where it stood
        self._leaps = [_NO_LEAP] * len(joints)  # the time and size of its last leap
        self._flickers = [_NO_FLICKER]
        self._rows: list[float] = []  # for each message its time, then each joint's position or NaN
        self._kept: FloatArray = np.empty((0, 1 + len(joints)))
        self._taken_until = -math.inf

    @property
    def complete_until(self) -> float:
        """The time up to which every joint is known, but for those that have stopped coming."""
        heard = sorted(self._heard) or [-math.inf]
        return heard[bisect_left(heard, heard[-1] - LONGEST_WAIT)]

    @property
    def flickers_until(self) -> float:
        return self._flickers[-1].until

    @property
    def lacks_spares(self) -> bool:
        """Whether there are spare joints, and none has ever come."""
        return max(self._heard[self._needed :], default=0.0) == -math.inf

    def missing(self, since: float) -> list[str]:
        expected = self._needed if self.lacks_spares else len(self.joints)
        return [self.joints[joint] for joint in range(expected) if self._heard[joint] < since]

    def select(self, names: Sequence[str], positions: Sequence[float]) -> tuple[list[int], list[float]] | None:
        """Which of our joints a message holds and where they stand, or None if it is of no use."""
        if len(names) > MOST_NAMES:
            self._counts[f"joint states with over {MOST_NAMES} names"] += 1
            return None
        if names is not self._names:  # a reader gives the same tuple again, which is slow to look up
            self._names = tuple(names)
            self._layout = self._layouts.get(self._names) or self._add_layout(self._names)
        ours, places = self._layout
        values = [positions[place] for place in places] if len(positions) >= len(names) else [math.nan] * len(ours)
        if not math.hypot(*values) < FARTHEST_POSITION or len(positions) < len(names):  # NaN fails the first too
            usable = [abs(value) < FARTHEST_POSITION for value in values]
            needed = any(joint < self._needed and not good for joint, good in zip(ours, usable, strict=True))
            self._counts[SKIPPED if needed else f"{SKIPPED} of other joints"] += 1
            ours, values = list(compress(ours, usable)), list(compress(values, usable))
        return (ours, values) if ours else None

    def add(self, time: float, joints: list[int], values: list[float]) -> None:
        if found := self._degrees.learn(joints, values):
            self._convert(found)
        if self._degrees.joints:
            values = self._degrees.in_radians(joints, values)
        is_new = time != self._heard[joints[0]]  # or rows would pile up while a simulation is paused
        row = self._follow(time, joints, values)
        if time < self._taken_until:
            self._counts["late joint states"] += 1
        elif is_new:
            self._rows.append(time)
            self._rows += row

    def take(self, now: float) -> tuple[FloatArray, FloatArray]:
        """The times and poses that are new and complete. A joint is NaN where it is unknown or cannot be trusted."""
        table = np.concatenate([self._kept, np.array(self._rows).reshape(-1, self._kept.shape[1])])
        table = table[np.argsort(table[:, 0], kind="stable")]
        times, poses = table[:, 0], table[:, 1:]
        until = max(self.complete_until, now - LONGEST_WAIT)
        near, first, last = np.searchsorted(times, (until - LONGEST_GAP, self._taken_until, until), side="right")
        self._rows, self._kept = [], table[near:]  # the near side of the next interpolation
        if last <= first:
            return times[:0], poses[:0]
        new_times, new_poses = times[first:last], poses[first:last].copy()
        self._taken_until = float(new_times[-1])
        for joint in np.flatnonzero(np.isnan(new_poses).any(axis=0)):
            new_poses[:, joint] = _interpolated(times, poses[:, joint], new_times, self._wraps[joint])
        if self.started == math.inf:
            self.started = float(new_times[0])
        if any(min(self._heard[arm]) == -math.inf < max(self._heard[arm]) for arm in self._arms):
            new_poses[:] = np.nan
        for start, end, first_joint in self._flickers:
            if end > new_times[0]:
                new_poses[(new_times >= start) & (new_times < end), first_joint:] = np.nan
        self._flickers = [span for span in self._flickers if span.until > until] or self._flickers[-1:]
        return new_times, new_poses

    def _follow(self, time: float, joints: list[int], values: list[float]) -> list[float]:
        """Notes when and where each joint was last heard. Gives every joint's position in this message, or NaN."""
        heard, positions = self._heard, self._positions
        is_latest, self.latest = time >= self.latest, max(time, self.latest)
        if is_latest and len(joints) == len(positions) and math.dist(values, positions) <= SMALLEST_LEAP:
            self._heard, self._positions = [time] * len(heard), values.copy()  # the usual case, without the loop
            return values
        row = [math.nan] * len(positions)
        for joint, value in zip(joints, values, strict=True):
            if abs(value - positions[joint]) > SMALLEST_LEAP:
                self._check_leap(joint, value, time)
            row[joint] = positions[joint] = value
            if time > heard[joint]:
                heard[joint] = time
        return row

    def _convert(self, joints: list[int]) -> None:
        """What is still held of these joints was degrees too, and its leaps were none."""
        self._counts["joints that come in degrees, and are converted"] += len(joints)
        scales = np.ones(self._kept.shape[1])
        scales[1:][joints] = DEGREE
        self._kept, self._rows = (
            self._kept * scales,
            (np.reshape(self._rows, (-1, len(scales))) * scales).ravel().tolist(),
        )
        self._positions = (self._positions * scales[1:]).tolist()
        self._flickers, self._leaps = [_NO_FLICKER], [_NO_LEAP] * len(self.joints)
        del self._counts[FLICKERS]

    def _add_layout(self, names: tuple[str, ...]) -> tuple[list[int], list[int]]:
        if len(self._layouts) >= MOST_LAYOUTS:
            self._layouts.clear()
        places = {name: place for place, name in enumerate(names)}
        ours = [index for index, joint in enumerate(self.joints) if joint in places]
        self._layouts[names] = ours, [places[self.joints[index]] for index in ours]
        return self._layouts[names]

    def _check_leap(self, joint: int, position: float, time: float) -> None:
        before = self._positions[joint]
        step = math.remainder(position - before, math.tau) if self._wraps[joint] else position - before
        seconds = min(max(abs(time - self._heard[joint]), SHORTEST_STEP), LONGEST_STEP)
        if abs(step) > seconds * (LEAP_SPEED if position and before else ZERO_LEAP_SPEED):
            last_time, last_step = self._leaps[joint]
            self._leaps[joint] = time, step
            if step * last_step < 0 and time - last_time < LEAP_RETURN:
                if last_time > self.flickers_until:
                    self._counts[FLICKERS] += 1
                    self._flickers.append(_Flicker(min(last_time, time), time, self._needed))
                start, _, first_joint = self._flickers[-1]
                self._flickers[-1] = _Flicker(start, time + FLICKER_MEMORY, first_joint if joint >= self._needed else 0)


def _interpolated(times: FloatArray, positions: FloatArray, wanted: FloatArray, wraps: bool) -> FloatArray:
    """One joint at the times of the messages that lack it; NaN in a gap too long to bridge."""
    given = ~np.isnan(positions)
    if not given.any():
        return np.full(len(wanted), np.nan)
    times, positions = times[given], np.unwrap(positions[given]) if wraps else positions[given]
    after = np.minimum(np.searchsorted(times, wanted), len(times) - 1)
    bridged = (times[after] == wanted) | (times[after] - times[np.maximum(after - 1, 0)] <= LONGEST_GAP)
    return np.where(bridged, np.interp(wanted, times, positions, left=np.nan, right=np.nan), np.nan)
