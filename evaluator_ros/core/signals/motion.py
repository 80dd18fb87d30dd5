"""A body as the pipeline takes it, whatever it was read from: named points, each known or unknown at each moment."""

from collections.abc import Mapping, Sequence

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.errors import InputError, listing

HANDS = ("left_hand", "right_hand")
HEAD = ("head",)
EARS = ("left_ear", "right_ear")  # with the head's point they fix its rotation, and are bridged and averaged like any
POINTS = (*HANDS, *HEAD, *EARS, "left_elbow", "right_elbow", "left_shoulder", "right_shoulder")
BODY = HANDS + HEAD
PARTS = {"hands": HANDS, "head": HEAD}


class Motion:
    """Stamped points. `times` is in seconds and rises. `tracked` names the link or joint behind each point.

    `paths` has each of POINTS that the body has, shaped (samples, 3), in metres in the body's frame (x forward, y left,
    z up), and NaN where that point was lost. Give them by name, or the hands alone as (samples, 1 or 2, 3), left first.
    `notes` tell of whatever its reader had to assume.
    """

    def __init__(
        self,
        times: FloatArray,
        points: Mapping[str, FloatArray] | FloatArray,
        tracked: Mapping[str, str] | None = None,
        notes: Sequence[str] = (),
    ) -> None:
        if not isinstance(points, Mapping):
            if np.ndim(points) != 3 or np.shape(points)[1] not in ((len(tracked),) if tracked else (1, 2)):
                raise InputError(f"hands must be shaped (frames, 1 or 2, 3), not {np.shape(points)}")
            points = dict(zip(tracked or HANDS[-np.shape(points)[1] :], np.swapaxes(points, 0, 1), strict=True))
        self.times, self.paths = np.asarray(times), {name: np.asarray(path) for name, path in points.items()}
        self.tracked, self.notes = tracked or {name: name for name in points}, tuple(notes)
        for name, path in self.paths.items():
            if name not in POINTS or path.shape != (len(times), 3):
                raise InputError(f"{name} must be one of {listing(POINTS)}, shaped ({len(times)}, 3).")

    @property
    def points(self) -> FloatArray:
        """The hands, left first, or the head of a body that has none. Shaped (samples, 1 or 2, 3)."""
        return np.stack([self.paths[name] for name in HANDS if name in self.paths] or [self.paths["head"]], axis=1)

    @property
    def seconds(self) -> float:
        """The length, counting the last sample as long as the mean one."""
        samples = len(self.times)
        return float(self.times[-1] - self.times[0]) * samples / (samples - 1) if samples > 1 else 0.0

    @property
    def rate(self) -> float:
        """Samples a second, on average."""
        return len(self.times) / self.seconds

    def keep(self, points: Sequence[str]) -> "Motion":
        """Those of these points that it has."""
        tracked = {point: self.tracked[point] for point in points if point in self.paths}
        return Motion(self.times, {point: self.paths[point] for point in tracked}, tracked, self.notes)

    def cut(self, start: float, stop: float) -> "Motion":
        """The samples from `start` up to `stop` seconds after the first, timed from the first."""
        chosen = slice(*np.searchsorted(self.times, self.times[0] + np.array([start, stop])))
        paths = {name: path[chosen] for name, path in self.paths.items()}
        return Motion(self.times[chosen] - self.times[0], paths, self.tracked, self.notes)

    def noting(self, *notes: str) -> "Motion":
        return Motion(self.times, self.paths, self.tracked, (*self.notes, *filter(None, notes)))

    def delayed(self, seconds: float) -> "Motion":
        """Starting this much later, unknown until then, or with its start cut off if that is negative."""
        times = self.times - self.times[0] + seconds
        paths = {name: np.insert(path[times > 0], 0, np.nan, axis=0) for name, path in self.paths.items()}
        return Motion(np.insert(times[times > 0], 0, 0.0), paths, self.tracked, self.notes)


def resample(path: FloatArray, own_times: FloatArray, times: FloatArray) -> FloatArray:
    """A path shaped (samples, 3) at other times, along straight lines."""
    return np.transpose([np.interp(times, own_times, axis) for axis in path.T])
