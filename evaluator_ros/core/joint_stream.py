"""Joint states as robots send them, in parts, in any order and with faults, made into whole poses."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.motion_stream import LONGEST_GAP

FASTEST_JOINT = 30.0  # rad/s or m/s; no arm moves this fast
SMALLEST_LEAP = 0.15  # rad or m
FLICKER_MEMORY = 2.0  # seconds for which poses stay unusable after a flicker
MOST_LAYOUTS = 256  # orders of names remembered


class JointStream:
    def __init__(self, joints: Sequence[str], wraps: BoolArray, counts: Counter[str]) -> None:
        self.joints = joints
        self.flickers_until = -math.inf
        self._wraps = wraps
        self._counts = counts
        self._layouts: dict[tuple[str, ...], tuple[list[int], list[int]]] = {}
        self._heard = [-math.inf] * len(joints)  # when each joint last came
        self._rows: list[list[float]] = []  # time, then each joint's position or NaN
        self._taken_until = -math.inf

    @property
    def complete_until(self) -> float:
        """The time up to which every joint is known."""
        return min(self._heard, default=-math.inf)

    def missing(self, since: float) -> list[str]:
        return [joint for joint, heard in zip(self.joints, self._heard, strict=True) if heard < since]

    def select(self, names: Sequence[str], positions: Sequence[float]) -> tuple[list[int], list[float]] | None:
        """Which of our joints a message holds and where they stand, or None if it is of no use."""
        key = tuple(names)
        if key not in self._layouts:
            if len(self._layouts) >= MOST_LAYOUTS:
                self._layouts.clear()
            places = {name: place for place, name in enumerate(names)}
            ours = [index for index, joint in enumerate(self.joints) if joint in places]
            self._layouts[key] = ours, [places[self.joints[index]] for index in ours]
        ours, places_in_message = self._layouts[key]
        if not ours:
            return None
        if len(positions) >= len(names):
            values = [positions[place] for place in places_in_message]
            if abs(sum(values)) < 1e9:
                return ours, values
        self._counts["skipped joint states"] += 1
        return None

    def add(self, time: float, joints: list[int], values: list[float]) -> None:
        if time <= self._taken_until:
            self._counts["late joint states"] += 1
            return
        row = [time] + [math.nan] * len(self.joints)
        for joint, value in zip(joints, values, strict=True):
            row[joint + 1] = value
            if time > self._heard[joint]:
                self._heard[joint] = time
        self._rows.append(row)

    def take(self, now: float) -> tuple[FloatArray, FloatArray]:
        """The times and poses that are new and complete. A pose is NaN where it cannot be trusted."""
        table = np.array(self._rows).reshape(-1, 1 + len(self.joints))
        table = table[np.argsort(table[:, 0], kind="stable")]
        times, poses = table[:, 0], table[:, 1:].copy()
        # Rows wait for the slowest publisher, but no longer than a gap that could be bridged.
        until = max(self.complete_until, now - 2 * LONGEST_GAP)
        new = (times > self._taken_until) & (times <= until)
        # The last rows stay, as the near side of the next interpolation and of the next leap.
        self._rows = table[times > min(until - LONGEST_GAP, now + LONGEST_GAP)][-2000:].tolist()
        if new.any():
            self._taken_until = float(times[new][-1])
            self._fill_in(times, poses)
            self._hide_flicker(times, poses, new)
        return times[new], poses[new]

    def _fill_in(self, times: FloatArray, poses: FloatArray) -> None:
        """Interpolate each joint at the times of the messages that lack it."""
        for joint in np.flatnonzero(np.isnan(poses).any(axis=0)):
            given = ~np.isnan(poses[:, joint])
            if given.any():
                known_times, values = times[given], poses[given, joint]
                values = np.unwrap(values) if self._wraps[joint] else values
                after = np.searchsorted(known_times, times).clip(max=len(values) - 1)
                bridged = given | (known_times[after] - known_times[np.maximum(after - 1, 0)] <= LONGEST_GAP)
                filled = np.interp(times, known_times, values, left=np.nan, right=np.nan)
                poses[:, joint] = np.where(bridged, filled, np.nan)

    def _hide_flicker(self, times: FloatArray, poses: FloatArray, new: BoolArray) -> None:
        """Two publishers that disagree make a joint leap away and straight back."""
        steps = np.diff(poses, axis=0)
        if np.any(np.abs(steps) > SMALLEST_LEAP):
            steps = np.where(self._wraps, (steps + np.pi) % (2 * np.pi) - np.pi, steps)
            leaps = np.abs(steps) > SMALLEST_LEAP
            to_zero = (poses[:-1] == 0) | (poses[1:] == 0)
            leaps &= to_zero | (np.abs(steps) > FASTEST_JOINT * np.maximum(np.diff(times), 0.01)[:, None])
            returns = leaps[:-1] & leaps[1:] & (steps[:-1] * steps[1:] < 0)
            for row in np.flatnonzero(returns.any(axis=1) & new[2:]) + 1:
                new_rows = times >= times[row]
                poses[new_rows & (times < times[row] + FLICKER_MEMORY)] = np.nan
                self.flickers_until = float(times[row]) + FLICKER_MEMORY
            if returns.any():
                return
        poses[times < self.flickers_until] = np.nan
