"""What the robot is doing now, and since when. Times are in seconds, on the clock of the windows that it is given."""

import math
from dataclasses import replace

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import State, Windows
from evaluator_ros.core.timing.grid import FPS, WINDOW_REACH
from evaluator_ros.core.verdict.belief import Belief
from evaluator_ros.core.verdict.drift import Drift
from evaluator_ros.core.verdict.judgement import (
    LEFT_BEHIND,
    PROVEN_HEIGHT,
    clear_lags,
    is_ruled_out,
    leading_view,
    timing,
)
from evaluator_ros.core.verdict.lags import CHANCE_PEAK, FARTHEST, LAGS, in_deviations
from evaluator_ros.core.verdict.presence import Presence
from evaluator_ros.core.verdict.repeats import last_seen
from evaluator_ros.core.verdict.results import FOLLOWING, Event, LagCurve, Part, Verdict
from evaluator_ros.core.verdict.statistics import SIGNIFICANT, p_value
from evaluator_ros.core.verdict.tape import Block, Tape
from evaluator_ros.core.verdict.trials import Trial, try_block

DOUBTED = 0.5  # a p-value above this speaks against a fit
DOUBT_SECONDS = 40.0  # of speech against a verdict, after which it lapses even if no other is reached
LONGEST_MISTAKE = 90.0  # seconds; a verdict that has stood for longer is never taken back, only followed by another
MOSTLY_LOST = 0.5

NO_SPEECH = "no speech was heard"
TOO_SOON = "it takes more speech to tell"
REPEATED = "the robot is repeating itself, and only new speech or gestures can tell"
RIVALS = "the gestures seem tied to the speech, but no one lag fits clearly best"
BORDERLINE = "the gestures follow the speech, but at the edge of being in time"
LOST = "the body is not tracked during the speech"
NO_LAGS = "this model cannot try the motion at other lags"


class Monitor:
    """`reading` is the verdict now, without the figures that are sums over windows. `events` are its changes."""

    def __init__(self, model: Model, steady: bool) -> None:
        self._parts, self._tries = model.spec.parts, model.tries_lags
        self._steady, self._first_doubt = steady, TOO_SOON if model.tries_lags else NO_LAGS
        self._tape = Tape(len(self._parts), model.code_size if self._tries else 0)
        self._belief, self._presence = Belief(len(self._parts), steady), Presence()
        self._watched = self._tape.end
        self._earliest = math.inf  # that a new verdict may be dated back to
        self._fit_size = math.nan  # of the latest fit that was measured well; 0 if none has been
        self._doubted = 0.0  # seconds of speech
        self._sums = np.zeros((2, len(self._belief.log_odds), len(LAGS)))  # of every new trial
        self.drift = Drift()
        self.reading = Verdict(cause=NO_SPEECH, doubt=NO_SPEECH)
        self.last_readings: list[Verdict] = []  # what it said just before each event
        self.events: list[Event] = []

    @property
    def fractions(self) -> tuple[float, float]:
        """The shares of the latest speech with a still body, and with lost tracking."""
        return self._presence.still_fraction, self._presence.lost_fraction

    def add(self, windows: Windows) -> None:
        if self.reading.doubt == NO_SPEECH and windows.speaking.any():
            self._earliest = float(windows.records["time"][windows.speaking.argmax()])
            self.reading = Verdict(doubt=self._first_doubt, since=self._earliest)
        self._tape.add(windows)
        self._catch_up()

    def add_break(self, time: float) -> None:
        self._tape.add_break(time - WINDOW_REACH / FPS)
        self._catch_up()

    def lag_curve(self) -> LagCurve | None:
        """Over the whole session, of the view that fits best."""
        curves = in_deviations(self._sums)
        return LagCurve(LAGS, curves[curves.max(axis=1).argmax()], CHANCE_PEAK) if curves.any() else None

    def _catch_up(self) -> None:
        while block := self._tape.cut():
            self._watch_until(block.due)
            if self._tries and self._presence.state == State.OK:
                self._weigh(block)
        self._watch_until(self._tape.end)

    def _watch_until(self, place: int) -> None:
        frames, self._watched = self._tape[self._watched : place], place
        if self._steady:  # a still clip among others is a share of the whole, and no change
            return
        for time in self._presence.add(frames):
            state, since = self._presence.state, self._presence.since
            self._belief.forget(since)
            self._fit_size = math.nan
            doubt = LOST if state == State.NO_MOTION else self._first_doubt
            reading = Verdict(verdict="still", p_value=1.0) if state == State.STILL else Verdict(doubt=doubt)
            self._announce(replace(reading, since=since), time)

    def _weigh(self, block: Block) -> None:
        trial, frames = try_block(self._tape, block), self._tape[block.start : block.due]
        if trial.seconds and np.isfinite(trial.fits).all():  # a user's model may choke on a gap
            start, time = frames["time"][[int(frames["speaking"].argmax()), -1]].tolist()
            self._judge(trial, last_seen(self._tape, block), start, time)

    def _judge(self, trial: Trial, last_times: FloatArray, start: float, time: float) -> None:
        # What was last seen under an earlier verdict counts anew, or a script that is mended would never be noticed.
        seen = last_times >= self.reading.since - 1 / FPS
        new = ~np.append(seen, seen.any())[: len(trial.fits)]
        self._belief.add(trial, start, new)
        self._sums += np.array([trial.fits, trial.variances]) * new[:, None]
        if new[-1]:
            self.drift.add(trial, (start + time - FARTHEST) / 2)
        figures = self._figures(TOO_SOON if new[-1] else REPEATED)
        against = figures.p_value > DOUBTED if self.reading.verdict in FOLLOWING else figures.p_value < SIGNIFICANT
        self._doubted = (self._doubted + trial.seconds) * against
        if figures.verdict == "unrelated" and self.reading.verdict in FOLLOWING:
            self._belief.drop_ended()
            figures = replace(figures, p_value=p_value(self._belief.of_body()))
        self._announce(self._settled(figures), time)

    def _figures(self, doubt: str) -> Verdict:
        """What the evidence says by itself, whatever was said before."""
        belief = self._belief
        p, best = p_value(belief.of_body()), int(belief.log_odds.argmax())
        if p >= SIGNIFICANT:
            lost = self._presence.lost_fraction >= MOSTLY_LOST
            if is_ruled_out(belief, self._fit_size) and not lost:
                return Verdict(verdict="unrelated", p_value=p, since=belief.fit_ended())
            return Verdict(p_value=p, doubt=LOST if lost else doubt, since=belief.fit_ended())
        if not (lags := clear_lags(belief)):
            return Verdict(p_value=p, doubt=RIVALS, since=belief.since(best))
        view = leading_view(belief, lags)
        lag, finding = lags[view], timing(lags[view], None if self._steady else self.reading.verdict)
        self._fit_size = belief.size(view) if lag.height > PROVEN_HEIGHT else np.nan_to_num(self._fit_size)
        if finding != self.reading.verdict and belief.share_near(view, self.reading.lag) > LEFT_BEHIND:
            finding = "undecided"  # a few blocks may favour a stroke's preparation
        return Verdict(
            verdict=finding,
            p_value=p,
            lag=lag.seconds,
            lag_low=lag.low,
            lag_high=lag.high,
            doubt=BORDERLINE * (finding == "undecided"),
            since=belief.since(view),
            parts={part: Part(lag=lags[view].seconds) for view, part in enumerate(self._parts) if view in lags},
        )

    def _settled(self, figures: Verdict) -> Verdict:
        """A verdict stands until the evidence gives another or speaks against it, and not merely while it wavers."""
        held = self.reading
        if self._steady:  # only the last reading counts, and it must not depend on the order of the clips
            return replace(figures, since=held.since)
        wavers = figures.verdict == "undecided" != held.verdict and figures.doubt != LOST
        if wavers and self._doubted < DOUBT_SECONDS:
            return held
        if figures.verdict != held.verdict:
            return figures
        p = min(figures.p_value, held.p_value) if held.verdict in FOLLOWING else figures.p_value
        return replace(figures, since=held.since, p_value=p)

    def _announce(self, reading: Verdict, time: float) -> None:
        """`time` is that of the last window that it took, which reaches further on."""
        if reading.verdict != self.reading.verdict:
            if self.reading.verdict != "undecided" and time - self.events[-1].time > LONGEST_MISTAKE:
                self._earliest = self.events[-1].time
            reading = replace(reading, since=max(reading.since, self._earliest))
            self.last_readings.append(self.reading)
            self.events.append(Event(time + WINDOW_REACH / FPS, reading.since, reading.verdict, reading.lag))
        self.reading = reading
