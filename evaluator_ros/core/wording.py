"""A verdict in plain words, the same in the terminal, the dashboard and reports."""

import math

from evaluator_ros.core.results import Verdict

SIGNIFICANT = 0.05
ON_TIME = 0.25  # seconds; people's own timing differs this much
MOSTLY_STILL = 0.5


def describe(verdict: Verdict) -> str:
    if verdict.still_fraction == 1:
        return "No gestures: the body is still during all of the speech."
    if math.isnan(verdict.synchrony):
        return f"No verdict: {verdict.cause or 'there is too little speech so far'}."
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
