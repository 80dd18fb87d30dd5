"""What a belief says by itself: which verdict, and at what lag."""

import math

import numpy as np

from evaluator_ros.core.verdict.belief import Belief
from evaluator_ros.core.verdict.lags import CHANCE_PEAK, Lag, find_lag
from evaluator_ros.core.verdict.results import ON_TIME, Finding
from evaluator_ros.core.verdict.statistics import SIGNIFICANT

# Gestures are unrelated once the odds of a useful fit fall this low. What is useful depends on what was promised.
FAINT_RULED_OUT = 0.008  # by nothing: a person's fit is faint, and takes long to rule out
CRISP_SIZES, CRISP_RULED_OUT = {0.9: 1.2, 2.8: 1.7}, 0.012  # by crisp strokes: a size, from each rate of variance up
LAPSED_SIZES, LAPSED_RULED_OUT = {-math.inf: 0, 0.7: 0.8, 0.9: 1.2, 1.3: 1.7}, 0.01  # by a former fit, from its size
PROVEN_HEIGHT = 5.0  # standard deviations from which a fit is beyond doubt
LEFT_BEHIND = 0.01  # the share of the belief that may remain with a lag once another is called
PRECISE = 0.03  # seconds of noise at which a lag decides, however near it lies to the edge of being in time


def is_ruled_out(belief: Belief, former_size: float) -> bool:
    """`former_size` is NaN if there has been no fit."""
    if sizes := [size for least, size in LAPSED_SIZES.items() if former_size >= least]:
        size, odds = max(sizes), LAPSED_RULED_OUT
    elif sizes := [size for rate, size in CRISP_SIZES.items() if belief.rates[: belief.parts].max() >= rate]:
        size, odds = max(sizes), CRISP_RULED_OUT
    elif belief.highest_peak() > CHANCE_PEAK:  # too faint a fit to build up odds, but not none
        return False
    else:
        size, odds = 0.0, FAINT_RULED_OUT
    return belief.of_body(size) < math.log(odds)


def clear_lags(belief: Belief) -> dict[int, Lag]:
    """Of each view that fits, at one lag above all others."""
    fitting = np.flatnonzero(belief.log_odds > -math.log(SIGNIFICANT)).tolist()
    return {view: lag for view in fitting if (lag := find_lag(belief.curve(view)))}


def leading_view(belief: Belief, lags: dict[int, Lag]) -> int:
    """The one that fits best, unless that is in time and a part plainly is not: there is something to mend then."""
    best = max(lags, key=lambda view: lags[view].height)
    for view, lag in lags.items():
        is_off = max(lag.low, -lag.high) > ON_TIME and abs(lag.seconds - lags[best].seconds) > ON_TIME
        if view < belief.parts and is_off and abs(lags[best].seconds) <= ON_TIME and lag.height > PROVEN_HEIGHT:
            return view
    return best


def timing(lag: Lag, held: Finding | None) -> Finding:
    """The verdict that a lag falls under. Where its interval spans two, the one that is `held` stays."""
    if held and held in map(_finding, (lag.low, lag.seconds, lag.high)):
        return held
    return _finding(lag.seconds) if lag.noise < max(abs(abs(lag.seconds) - ON_TIME), PRECISE) else "undecided"


def _finding(lag: float) -> Finding:
    return "late" if lag > ON_TIME else "early" if lag < -ON_TIME else "in_time"
