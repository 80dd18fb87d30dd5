"""Finds a lag that grows steadily, as it does when the motion is read at the wrong frame rate."""

import math

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.lags import LAG_REACH, LAGS, in_deviations
from evaluator_ros.core.verdict.trials import Trial

KEPT_TRIALS = 300  # a quarter of an hour, in which even 30 fps for 29.97 shows
LEAST_DRIFT = 0.2  # seconds from start to end
STEEPEST, SLOPE_STEP = 0.1, 0.02  # seconds a second; and the share by which each slope passes the last
FIRST_LAGS = np.arange(-FPS, FPS + 1)  # frames
CHANCE_HEIGHT = 4.5  # standard deviations that the best of all lines seldom reaches
BETTER_ODDS = 1000.0  # by which it must beat every steady lag


class Drift:
    """Keeps the first trials' fits at every lag, and looks for a slanting line through them."""

    def __init__(self) -> None:
        self._times: list[float] = []
        self._sums = np.zeros((2, KEPT_TRIALS, len(LAGS) + 1), np.float32)  # the last lag stands for all beyond

    def add(self, trial: Trial, time: float) -> None:
        """Of a block whose middle lies `time` seconds from the start."""
        if len(self._times) < KEPT_TRIALS:
            self._sums[:, len(self._times), :-1] = trial.fits[-1], trial.variances[-1]
            self._times.append(time)

    def slope(self) -> float:
        """The seconds by which the gestures fall behind in each second. NaN unless that is beyond doubt."""
        if not self._times or self._times[-1] * STEEPEST <= LEAST_DRIFT:
            return math.nan
        sizes = np.exp(np.arange(math.log(LEAST_DRIFT / self._times[-1]), math.log(STEEPEST), SLOPE_STEP))
        slopes = np.concatenate([sizes, -sizes])
        heights = np.concatenate([self._heights(part) for part in np.array_split(slopes, 1 + len(self._times) // 30)])
        best, steady = heights.max(), in_deviations(self._sums.sum(axis=1)).max()
        is_clear = best > CHANCE_HEIGHT and best**2 - steady**2 > 2 * math.log(BETTER_ODDS)
        return float(slopes[heights.argmax()]) if is_clear else math.nan

    def _heights(self, slopes: FloatArray) -> FloatArray:
        """Of the best line of each slope."""
        lags = np.rint(np.multiply.outer(slopes, self._times) * FPS).astype(int)[..., None] + FIRST_LAGS
        columns = np.where(np.abs(lags) <= LAG_REACH, lags + LAG_REACH, -1)
        return np.asarray(
            in_deviations(self._sums[:, np.arange(len(self._times))[:, None], columns].sum(axis=2)).max(axis=1)
        )
