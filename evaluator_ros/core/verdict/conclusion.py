"""The conclusion is drawn here, once, and travels with the verdict to the terminal, the dashboard and reports."""

import math
from dataclasses import replace

from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.evidence import Evidence
from evaluator_ros.core.verdict.results import Verdict
from evaluator_ros.core.verdict.statistics import find_lag, p_value, ratio, synchrony

SIGNIFICANT = 0.05
ON_TIME = 0.25  # seconds; people's own timing differs this much
MOSTLY_STILL = 0.5
FEWEST_TRADED = FPS // 2  # scored frames that wrong timings must change, or there is nothing to compare with


def weigh(evidence: Evidence) -> Verdict:
    spoken = evidence.scored + evidence.still
    if not spoken:
        return conclude(Verdict(cause="there is no motion during the speech"))
    if not evidence.scored:
        return conclude(Verdict(synchrony=0.0, p_value=1.0, still_fraction=1.0))
    comparable = evidence.traded >= FEWEST_TRADED
    lag, lag_curve = find_lag(evidence.lag_fits)
    figures = Verdict(
        score=evidence.score / evidence.scored,
        synchrony=synchrony(evidence.timings, spoken) if comparable else math.nan,
        p_value=p_value(evidence.timings) if comparable else math.nan,
        lag=lag,
        correlation=ratio(evidence.correlation, evidence.correlated),
        windows=evidence.scored,
        still_fraction=evidence.still / spoken,
        cause="" if comparable else "there is too little speech to try the motion at other times",
        lag_curve=lag_curve,
    )
    return conclude(figures)


def conclude(figures: Verdict) -> Verdict:
    return replace(figures, sentence=_sentence(figures))


def _sentence(verdict: Verdict) -> str:
    if verdict.still_fraction == 1:
        return "No gestures: the body is still during all of the speech."
    if math.isnan(verdict.synchrony):
        return f"No verdict: {verdict.cause}."
    figures = f"(synchrony {verdict.synchrony:+.3f}, p = {verdict.p_value:.3f})"
    if abs(verdict.lag) > ON_TIME:
        side = "late" if verdict.lag > 0 else "early"
        words = f"The gestures follow the speech, but come {abs(verdict.lag):.2f} s {side} {figures}."
    elif verdict.p_value < SIGNIFICANT:
        timing = "" if math.isnan(verdict.lag) else f" and are on time, with a lag of {verdict.lag:+.2f} s"
        words = f"The gestures fit the speech{timing} {figures}."
    else:
        words = f"No evidence that the gestures fit the speech better than they would at other times {figures}."
    if verdict.still_fraction >= MOSTLY_STILL:
        words += f" The body is still during {verdict.still_fraction:.0%} of the speech."
    return words
