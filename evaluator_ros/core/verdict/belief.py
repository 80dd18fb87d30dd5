"""The odds that the gestures follow the speech just now, at some lag, against their being unrelated to it.

Each trial gives a likelihood ratio for each lag and each size of fit. For unrelated motion its mean is at most 1, so
they multiply into odds that seldom get large however often they are read (Ville's inequality): 1 / odds is a p-value
that is safe to watch. Between trials the robot may change, which caps the odds and so lets go of the past. The odds
that a fit begins are paid out of a budget that never runs out, so that the p-value also holds for ever.
"""

from math import exp, log

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.verdict.lags import LAGS, in_deviations
from evaluator_ros.core.verdict.trials import Trial

# A fit's size is in standard deviations after a second of speech. One under half the smallest never builds up.
SIZES = np.array([0.45, 0.8, 1.2, 1.7, 2.4])[:, None]
FAINTEST_RATE = 0.02  # variance a second, below which a part's codes are not magnified further
RATE_SECONDS = 2.5  # over which that rate is followed
LEAST_SHARE = 0.7  # of a block's seconds, for which a fit is missed even where a part offers nothing to judge
FIRST_ODDS = 0.85  # the rest of 1 is the budget
BUDGET_SECONDS = 1000.0  # of speech, after which half of it is spent
PROVEN_ODDS = 100.0  # from these on a fit may end, and the robot earns a new budget of 1 to have its recovery noticed
CHANGES_A_SECOND = 0.02
DROPPED = 30.0  # log-odds
NEAR = 0.1  # seconds of lag
_NEAR_ZERO = np.exp(-0.5 * (LAGS / 0.09) ** 2)
_LAG_PRIOR = 0.5 * _NEAR_ZERO / _NEAR_ZERO.sum() + 0.5 / len(LAGS)
# The faintest size only keeps up a fit that has been proven. As a first guess, it would add up the slightest bias.
_PRIOR = np.outer([1e-9, 0.45, 0.25, 0.2, 0.1], _LAG_PRIOR)
LOG_PRIOR = np.log(_PRIOR)
LATER_PRIOR = np.outer([0.15, 0.35, 0.22, 0.18, 0.1], _LAG_PRIOR)


class Belief:
    """For each view. A `steady` robot is taken never to change. Times are in seconds."""

    def __init__(self, parts: int, steady: bool) -> None:
        self.parts, self._steady, views = parts, steady, parts + (parts > 1)
        self._hold(np.full((views, 1, 1), log(FIRST_ODDS)) + LOG_PRIOR)
        self.rates = np.zeros(views)  # the variance of the fit by chance, a second
        self._budget, self._budget_seconds = 1 - FIRST_ODDS, BUDGET_SECONDS
        self._recent = np.zeros(views + 1)  # each view's variance, and the seconds, fading
        self._sums = self._forgotten = np.zeros((2, views, len(LAGS)))  # of the fits and their variances
        self._sums_at = {-np.inf: self._sums}
        self._fit_began = np.full((views, len(LAGS)), -np.inf)
        self._size_began = np.full(self._log_odds.shape, -np.inf)  # likewise, for each size of fit apart
        self._fit_ended = np.full(views, -np.inf)
        self._is_proven = False

    def add(self, trial: Trial, time: float, new: BoolArray) -> None:
        """Of a block that starts at `time`, for the views in which it is `new`."""
        if not self._steady:
            self._allow_change(trial.seconds, time, new)
        self._recent *= exp(-trial.seconds / RATE_SECONDS)
        self._recent[:-1] += trial.variances.sum(axis=1) / len(LAGS)
        self._recent[-1] += trial.seconds
        self.rates = self._recent[:-1] / self._recent[-1]
        scale = (new / np.sqrt(self.rates + FAINTEST_RATE))[:, None]
        fits = scale * trial.fits
        variances = np.maximum(scale**2 * trial.variances, LEAST_SHARE * trial.seconds * new[:, None])
        self._sums = self._sums + np.array([fits, variances])
        self._hold(self._log_odds + SIZES * (fits[:, None] - SIZES / 2 * variances[:, None]))

    def forget(self, time: float) -> None:
        """Anything may hold after `time`. Only a robot that has fitted starts afresh, or luck would get many tries."""
        kept = self.log_odds.clip(log(FIRST_ODDS) if self._is_proven else None, log(FIRST_ODDS))
        self._hold(kept[:, None, None] + LOG_PRIOR)
        self._fit_began[:] = self._size_began[:] = self._fit_ended[:] = time
        self._is_proven = False
        self._sums_at, self._forgotten = {time: self._sums}, self._sums

    def of_body(self, least_size: float = 0.0) -> float:
        """The log-odds of a fit in any view. All parts together weigh as much as the parts alone."""
        views = log_sum(self._log_odds[:, SIZES[:, 0] >= least_size], (1, 2)) if least_size else self.log_odds
        return float(np.logaddexp(views[-1], np.logaddexp.reduce(views[: self.parts]) - log(self.parts))) - log(2)

    def size(self, view: int) -> float:
        """That of the best fit since its lag began to hold, less what luck may have added."""
        fits, variances = self._sums_of_lag(view)
        return float(((fits - np.sqrt(variances)) / (variances + 1e-9)).max())

    def drop_ended(self) -> None:
        """What is left of a fit that has ended could soon pass for a new one."""
        self._hold(self._log_odds - DROPPED * (self._fit_began < self.fit_ended())[:, None])

    def since(self, view: int) -> float:
        """When the likeliest fit began; -inf if it always held."""
        return float(self._size_began[view].flat[self._log_odds[view].argmax()])

    def share_near(self, view: int, lag: float) -> float:
        """How much of the belief in a fit lies within NEAR of this lag."""
        return float(np.exp(self._log_odds[view][:, np.abs(LAGS - lag) <= NEAR] - self.log_odds[view]).sum())

    def fit_ended(self) -> float:
        """When the last view stopped fitting; -inf if none ever fitted."""
        return float(self._fit_ended.max())

    def curve(self, view: int) -> FloatArray:
        """The fit at each of LAGS since the likeliest began to hold, in standard deviations."""
        return in_deviations(self._sums_of_lag(view))

    def highest_peak(self) -> float:
        """Of any view at any lag, over all that is not forgotten, in standard deviations."""
        return float(in_deviations(self._sums - self._forgotten).max())

    def _hold(self, log_odds: FloatArray) -> None:
        """Shaped (views, sizes, lags)."""
        self._log_odds, self._by_lag = log_odds, log_sum(log_odds, 1)
        self.log_odds = log_sum(self._by_lag, 1)

    def _sums_of_lag(self, view: int) -> FloatArray:
        """Since the likeliest lag began to hold, at any size of fit."""
        best = int(self._by_lag[view].argmax())
        began = min(self._fit_began[view, max(best - 1, 0) : best + 2].tolist())
        return np.asarray(self._sums[:, view] - self._sums_at[began][:, view])

    def _allow_change(self, seconds: float, time: float, new: BoolArray) -> None:
        """A fit may end, or move to any other lag, and one may begin. Notes when that is the likelier story."""
        if self.log_odds.max() > log(PROVEN_ODDS):
            self._budget, self._budget_seconds, self._is_proven = 1.0, BUDGET_SECONDS, True
        self._budget_seconds += seconds
        spent = self._budget * seconds / self._budget_seconds
        self._budget -= spent
        change = CHANGES_A_SECOND * seconds * (new & self._is_proven)[:, None, None]
        leaving = change / 2 * np.exp(self.log_odds[:, None, None])
        entering, odds = leaving * LATER_PRIOR + spent * _PRIOR, np.exp(self._log_odds)
        self._fit_began[entering.sum(axis=1) > odds.sum(axis=1)] = time
        self._size_began[entering > odds] = time
        self._fit_ended[leaving.ravel() > 1] = time
        self._log_odds = np.log((odds * (1 - change) + entering) / (1 + leaving))
        self._sums_at[time] = self._sums
        self._sums_at = {began: self._sums_at[began] for began in set(self._fit_began.ravel().tolist())}


def log_sum(logs: FloatArray, axis: int | tuple[int, ...] | None = None) -> FloatArray:
    largest = logs.max(axis=axis, keepdims=True)
    return np.asarray(np.log(np.exp(logs - largest).sum(axis=axis)) + largest.squeeze(axis))
