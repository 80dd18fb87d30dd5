"""The conclusion is drawn here, once, and travels with the verdict to the terminal, the dashboard and reports."""

import math
from collections.abc import Sequence
from dataclasses import replace

from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.evidence import Evidence
from evaluator_ros.core.verdict.results import Part, Verdict
from evaluator_ros.core.verdict.statistics import find_lag, p_value, ratio, synchrony

SIGNIFICANT = 0.05
ON_TIME = 0.25  # seconds; people's own timing differs this much
MOSTLY_STILL = 0.5
FEWEST_TRADED = FPS // 2  # scored frames that wrong timings must change, or there is nothing to compare with


def weigh(evidence: Evidence, parts: Sequence[str]) -> Verdict:
    """`parts` names those that the evidence holds, in its order."""
    spoken = evidence.scored + evidence.still
    if not spoken:
        return conclude(Verdict(cause="there is no motion during the speech"))
    if not evidence.scored:
        return conclude(Verdict(synchrony=0.0, p_value=1.0, still_fraction=1.0, parts=dict.fromkeys(parts, Part(0.0))))
    comparable = evidence.traded >= FEWEST_TRADED
    lag, lag_curve = find_lag(evidence.lag_fits)
    whole, *by_part = (synchrony(timings, spoken) if comparable else math.nan for timings in evidence.timings)
    lags = [find_lag(fits[None])[0] for fits in evidence.lag_fits] if len(parts) > 1 else [lag]
    figures = Verdict(
        score=evidence.score / evidence.scored,
        synchrony=whole,
        p_value=p_value(evidence.timings) if comparable else math.nan,
        lag=lag,
        correlation=ratio(evidence.correlation, evidence.correlated),
        windows=evidence.scored,
        still_fraction=evidence.still / spoken,
        cause="" if comparable else "there is too little speech to try the motion at other times",
        lag_curve=lag_curve,
        parts=dict(zip(parts, map(Part, by_part, lags), strict=True)),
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
    hands, head = (verdict.parts.get(part, Part()).lag for part in ("hands", "head"))
    if abs(hands - head) > ON_TIME and max(abs(hands), abs(head)) > ON_TIME:
        apart = f"the hands are {_timing(hands)} and the head is {_timing(head)}"
        words = f"The gestures follow the speech, but {apart} {figures}."
    elif abs(verdict.lag) > ON_TIME:
        words = f"The gestures follow the speech, but come {_timing(verdict.lag)} {figures}."
    elif verdict.p_value < SIGNIFICANT:
        timing = "" if math.isnan(verdict.lag) else f" and are on time, with a lag of {verdict.lag:+.2f} s"
        words = f"The gestures fit the speech{timing} {figures}."
    else:
        words = f"No evidence that the gestures fit the speech better than they would at other times {figures}."
    if verdict.still_fraction >= MOSTLY_STILL:
        words += f" The body is still during {verdict.still_fraction:.0%} of the speech."
    return words


def _timing(lag: float) -> str:
    return f"{abs(lag):.2f} s {'late' if lag > 0 else 'early'}" if abs(lag) > ON_TIME else "on time"
