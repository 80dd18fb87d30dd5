"""What must hold for a build to pass."""

import math
from typing import Literal, NamedTuple

from evaluator_ros.core.verdict.results import Verdict

Outcome = Literal["passed", "failed", "undecided"]
REAL_DEVIATIONS = 2.33  # of chance, one-sided 1 %
LEAST_DROP, LEAST_SHIFT = 0.02, 0.05  # synchrony and seconds that are too small to matter, however sure


class Check(NamedTuple):
    name: str
    outcome: Outcome
    message: str


def run_checks(verdict: Verdict, baseline: Verdict | None) -> list[Check]:
    outcomes: dict[str, Outcome] = {"in_time": "passed", "undecided": "undecided"}
    checks = [Check("in time", outcomes.get(verdict.verdict, "failed"), verdict.sentence)]
    if baseline:
        checks.append(_synchrony(verdict, baseline))
    if baseline and not math.isnan(baseline.lag_high - baseline.lag_low + baseline.lag):
        checks.append(_lag(verdict, baseline))
    return checks


def overall(checks: list[Check]) -> Outcome:
    outcomes = {check.outcome for check in checks}
    return "failed" if "failed" in outcomes else "undecided" if "undecided" in outcomes else "passed"


def _synchrony(verdict: Verdict, baseline: Verdict) -> Check:
    # The baseline's own error is taken to be like this run's, for its number of windows.
    error = verdict.synchrony_error * math.sqrt(1 + verdict.windows / baseline.windows)
    drop, allowed = baseline.synchrony - verdict.synchrony, max(REAL_DEVIATIONS * error, LEAST_DROP)
    if math.isnan(drop + error):
        return Check("synchrony", "undecided", "This run has no synchrony to hold against the baseline's.")
    words = f"Synchrony is {verdict.synchrony:.3f}, and was {baseline.synchrony:.3f}; it may drop by {allowed:.3f}."
    return Check("synchrony", "failed" if drop > allowed else "passed", words)


def _lag(verdict: Verdict, baseline: Verdict) -> Check:
    if math.isnan(verdict.lag):
        return Check("lag", "undecided", "This run has no lag to hold against the baseline's.")
    allowed = max(math.hypot(*(each.lag_high - each.lag_low for each in (verdict, baseline))) / 2, LEAST_SHIFT)
    words = f"The lag is {verdict.lag:+.2f} s, and was {baseline.lag:+.2f} s; it may shift by {allowed:.2f} s."
    return Check("lag", "failed" if abs(verdict.lag - baseline.lag) > allowed else "passed", words)
