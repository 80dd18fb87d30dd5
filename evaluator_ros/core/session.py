"""The verdict on everything heard so far, in bounded memory and time.

Speech is judged in stretches of about a minute, each against its own motion at wrong times. A finished stretch leaves
only a few sums behind, and the sums of all stretches add up to the verdict.
"""

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.chance import frame_classes, wrong_pairings
from evaluator_ros.core.frames import FPS, runs
from evaluator_ros.core.lag import find_lag, lag_fits
from evaluator_ros.core.model import Model, TowerModel, probability
from evaluator_ros.core.results import WINDOW, State, Verdict
from evaluator_ros.core.windows import Scored

STRETCH_FRAMES = 60 * FPS
LONGEST_OPEN = 90 * FPS  # so that closing a stretch leaves enough frames for the next
SILENCE_KEPT = 30  # frames of a silence that are kept after the speech, and again before the next
FEWEST_TRADED = FPS // 2  # scored frames that wrong timings must change, or there is nothing to compare with


@dataclass(frozen=True)
class _Sums:
    """All that is kept of a stretch."""

    scored: int
    still: int
    traded: float
    score: float
    correlated: int
    correlation: float
    timings: FloatArray  # the summed scores of the true timing, then of each wrong one
    lag_fits: FloatArray

    def __add__(self, other: "_Sums") -> "_Sums":
        return _Sums(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))


class Session:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._closed: _Sums | None = None
        self._stretches = 0
        self._open: list[Scored] = []  # joined only when they are measured
        self._open_frames = 0
        self._silence: deque[Scored] = deque(maxlen=SILENCE_KEPT)  # the latest of a silence, in case speech follows
        self._silent_frames = SILENCE_KEPT
        self._verdict: Verdict | None = Verdict(cause="no speech was heard")

    def add(self, scored: Scored) -> None:
        for start, stop in runs(scored.speaking):
            if scored.speaking[start]:
                if self._silence:
                    self._keep(_cut(_join(self._silence), -SILENCE_KEPT, None))
                    self._silence.clear()
                self._keep(_cut(scored, start, stop))
                self._silent_frames = 0
                continue
            trail = min(start + max(SILENCE_KEPT - self._silent_frames, 0), stop)
            if trail > start:
                self._keep(_cut(scored, start, trail))
            if stop > trail:
                self._silence.append(_cut(scored, trail, stop))
            self._silent_frames += stop - start
        while self._open_frames > LONGEST_OPEN:
            frames = _join(self._open)
            self._closed = self._total(_cut(frames, 0, STRETCH_FRAMES))
            self._open = [_cut(frames, STRETCH_FRAMES, None)]
            self._open_frames -= STRETCH_FRAMES
            self._stretches += 1

    def verdict(self) -> Verdict:
        if self._verdict is None:
            self._open = [_join(self._open)]
            self._verdict = _judge(self._total(self._open[0]))
        return self._verdict

    def _keep(self, scored: Scored) -> None:
        self._open.append(scored)
        self._open_frames += len(scored.speaking)
        self._verdict = None

    def _total(self, stretch: Scored) -> _Sums:
        """The sums of the closed stretches and of this one."""
        sums = _measure(self._model, stretch, np.random.default_rng(self._stretches))
        return self._closed + sums if self._closed else sums


def _measure(model: Model, stretch: Scored, random: np.random.Generator) -> _Sums:
    windows, speaking, speech, motion = stretch
    scored = np.flatnonzero(windows["state"] == State.OK)
    correlations = windows["correlation"][scored]
    # Evenly spread turns leave less to luck than random ones; their order is what differs between stretches.
    turns = np.concatenate([[0], random.permutation(model.null_draws) + 1]) / (model.null_draws + 1)
    partners = wrong_pairings(frame_classes(windows, speaking), turns)
    frames = len(speech)
    searched = frames if isinstance(model, TowerModel) and len(scored) else 0
    return _Sums(
        scored=len(scored),
        still=int(np.sum(windows["state"] == State.STILL)),
        traded=float(np.count_nonzero(partners.T[scored] != scored[:, None]) / model.null_draws),
        score=float(windows["score"][scored].sum(dtype=float)),
        correlated=int(np.isfinite(correlations).sum()),
        correlation=float(np.nansum(correlations, dtype=float)),
        timings=_summed_scores(model, stretch, partners, scored),
        lag_fits=lag_fits(speech[:searched], motion[:searched], random),
    )


def _summed_scores(model: Model, stretch: Scored, partners: IntArray, scored: IntArray) -> FloatArray:
    if not len(scored):
        return np.zeros(len(partners))
    reach, frames = model.code_reach, len(stretch.speaking)
    speech = np.pad(stretch.speech_codes, ((reach, reach), (0, 0)), constant_values=model.unknown_code)
    motion = np.pad(stretch.motion_codes, ((0, 1), (0, 0)), constant_values=model.unknown_code)
    partners = np.pad(partners.T, ((reach, reach), (0, 0)), constant_values=frames).T
    scores = probability(model.logits(speech, motion, partners, scored[:: model.null_stride]))
    sums: FloatArray = np.nan_to_num(scores, nan=0.5).mean(axis=1, dtype=float) * len(scored)
    return sums


def _judge(sums: _Sums) -> Verdict:
    spoken = sums.scored + sums.still
    if not spoken:
        return Verdict(cause="there is no motion during the speech")
    if not sums.scored:
        return Verdict(synchrony=0.0, p_value=1.0, still_fraction=1.0)
    true, wrong = sums.timings[0], sums.timings[1:]
    comparable = sums.traded >= FEWEST_TRADED
    lag, lag_curve = find_lag(sums.lag_fits)
    return Verdict(
        score=sums.score / sums.scored,
        synchrony=float(true - wrong.mean()) / spoken if comparable else math.nan,
        p_value=float(np.mean(sums.timings >= true - 1e-3)) if comparable else math.nan,
        lag=lag,
        correlation=sums.correlation / sums.correlated if sums.correlated else math.nan,
        windows=sums.scored,
        still_fraction=sums.still / spoken,
        cause="" if comparable else "there is too little speech to try the motion at other times",
        lag_curve=lag_curve,
    )


def _cut(scored: Scored, start: int, stop: int | None) -> Scored:
    return Scored._make(values[start:stop] for values in scored)


def _join(parts: Iterable[Scored]) -> Scored:
    windows, *others = zip(*parts, strict=True)
    return Scored(np.concatenate(windows, dtype=WINDOW), *map(np.concatenate, others))
