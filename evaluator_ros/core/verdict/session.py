"""The verdict on a robot just now, and on all that it has done, in bounded memory and time."""

from dataclasses import replace
from math import nan

import numpy as np

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import Windows
from evaluator_ros.core.timing.grid import FPS, WINDOW_REACH
from evaluator_ros.core.verdict.conclusion import over_all, p_value_as_it_is, still_if_mostly, with_figures
from evaluator_ros.core.verdict.evidence import Evidence
from evaluator_ros.core.verdict.monitor import Monitor
from evaluator_ros.core.verdict.results import Verdict
from evaluator_ros.core.verdict.silences import SilenceTrimmer
from evaluator_ros.core.verdict.tally import Tally
from evaluator_ros.core.verdict.wording import worded

REFRESH_FRAMES = 4 * FPS

Run = list[Windows]  # an unbroken stretch


class Session:
    """Takes windows, FPS a second, from any number of runs, and lays them end to end on a clock of its own.

    A `steady` session pools clips: it looks for no changes, so their order hardly matters. One that `keeps` has
    every window in `runs`, and so grows with the recording.
    """

    def __init__(self, model: Model, *, steady: bool = False, keeps: bool = False) -> None:
        self.model = model
        self.runs: list[Run] = [[]] if keeps else []
        self._trimmer, self._tally, self._monitor = SilenceTrimmer(), Tally(model), Monitor(model, steady)
        self._frames = self._refreshed = 0
        self.origin = nan  # where its clock began, on that of the latest windows

    @property
    def seconds(self) -> float:
        """Its clock: the time of the next window."""
        return self._frames / FPS

    @property
    def watched_until(self) -> float:
        """The end of the latest window, on its clock and not the session's."""
        return self.origin + self.seconds + WINDOW_REACH / FPS

    @property
    def changes(self) -> int:
        return len(self._monitor.events)

    @property
    def is_stale(self) -> bool:
        """Whether it is time to call `evidence` again, for one who watches."""
        return self._frames >= self._refreshed + REFRESH_FRAMES

    def add(self, windows: Windows) -> None:
        """At most a few minutes at once."""
        if not (count := len(windows.speaking)):
            return
        if self.runs:
            self.runs[-1].append(windows)
        self.origin = float(windows.records["time"][0]) - self.seconds
        windows = windows.at((self._frames + np.arange(count)) / FPS)
        self._frames += count
        for kept in self._trimmer.trim(windows):
            self._monitor.add(kept)
            self._tally.set_lag(self._monitor.reading.lag)
            self._tally.add(kept)

    def end_run(self) -> None:
        """Judge what was waiting for the speech that follows it."""
        self.runs += [[]] if self.runs else []
        self._monitor.add_break(self.seconds)
        self._tally.set_lag(self._monitor.reading.lag)

    def current(self) -> Verdict:
        """The robot now. The figures that are sums over windows are the session's, as `evidence` last gave them."""
        verdict = self._with_figures(self._monitor.reading, self._tally.latest)
        still, lost = self._monitor.fractions
        verdict = replace(verdict, still_fraction=still, lost_fraction=lost, events=tuple(self._monitor.events[-2:]))
        return worded(verdict, self.seconds + WINDOW_REACH / FPS)

    def summary(self) -> Verdict:
        """The whole session."""
        monitor = self._monitor
        verdict = self._with_figures(
            over_all([*monitor.last_readings, monitor.reading], monitor.events), self.evidence()
        )
        return worded(replace(still_if_mostly(verdict, self.seconds), lag_curve=monitor.lag_curve()))

    def drift(self) -> float:
        """The seconds by which the gestures fall behind in each second, or NaN."""
        return self._monitor.drift.slope()

    def evidence(self) -> Evidence | None:
        """Brought up to date. None before any speech."""
        self._refreshed = self._frames
        return self._tally.total()

    def _with_figures(self, reading: Verdict, evidence: Evidence | None) -> Verdict:
        if not evidence:
            return reading
        if not self.model.tries_lags:
            reading = replace(reading, p_value=p_value_as_it_is(evidence))
        return with_figures(reading, evidence, self.model.spec.parts)
