"""Scores trials with a model, through the shipped pipeline, and with each peer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import State, window_states
from evaluator_ros.core.signals.activity import ACTIVITY_REACH, in_utterance
from evaluator_ros.core.signals.frames import LONGEST_READ, Frames
from evaluator_ros.core.timing.grid import FPS, WINDOW_REACH
from evaluator_ros.core.verdict.timings import paired_scores
from evaluator_ros.offline import peers
from evaluator_ros.offline.dataset.clips import Clip
from evaluator_ros.offline.validation.trials import Place, Trial

PEERS = ("Beat Consistency", "Pearson's r", "lagged loudness")


class Outcome(NamedTuple):
    scores: FloatArray  # of the trial's pairings, the true one first; NaN where a scorer has nothing to say
    matched_windows: FloatArray = np.empty(0)  # probabilities of the true pairing's windows
    mismatched_windows: FloatArray = np.empty(0)  # and of the first mismatch's


class _Encoded(NamedTuple):
    """A stretch, with a row for each frame."""

    speech_codes: FloatArray
    motion_codes: FloatArray
    is_scored: BoolArray  # whether its window would be, if it were spoken


def model_outcomes(model: Model, clips: Mapping[Clip, Frames], trials: Sequence[Trial]) -> list[Outcome]:
    """For trials of one length. Each pairing scores as a file of its own would, but each stretch is encoded once."""
    stretches, count = _stretches(clips, trials), trials[0].frames
    encoded = dict(zip(stretches, _encode(model, list(stretches.values())), strict=True))
    outcomes = []
    for trial in trials:
        own, *_ = motions = [encoded[place] for place in trial.places]
        spoken = np.flatnonzero(in_utterance(np.pad(stretches[trial.places[0]].voiced, ACTIVITY_REACH)))
        codes, partners = np.concatenate([one.motion_codes for one in motions]), np.arange(len(motions) * count)
        scores = paired_scores(model, own.speech_codes, codes, partners.reshape(-1, count), spoken)[0]
        scored = np.array([one.is_scored for one in motions])[:, spoken]
        scored &= np.isfinite(scores)
        # A pairing with no score, such as still hands, is no evidence either way.
        means = np.where(scored.any(axis=1), scores.sum(axis=1, where=scored) / np.maximum(scored.sum(axis=1), 1), 0.5)
        outcomes.append(Outcome(means, scores[0, scored[0]], scores[1, scored[1]]))
    return outcomes


def _stretches(clips: Mapping[Clip, Frames], trials: Sequence[Trial]) -> dict[Place, Frames]:
    places = dict.fromkeys(place for trial in trials for place in trial.places)
    return {(clip, start): clips[clip].cut(start, start + trials[0].frames) for clip, start in places}


def _encode(model: Model, stretches: Sequence[Frames]) -> Iterator[_Encoded]:
    """Many at once, each with unknown frames around it."""
    count, reach = len(stretches[0].f0), model.spec.reach
    at_once = 1 + LONGEST_READ // count
    for some in (stretches[first : first + at_once] for first in range(0, len(stretches), at_once)):
        near, far = _spaced(some, reach), _spaced(some, WINDOW_REACH)
        speech, motion = model.encode(near.speech, near.motion)
        speaking = np.ones(len(far.f0) - 2 * WINDOW_REACH, bool)
        is_scored = window_states(far, speaking, ~speaking) == State.OK
        for number in range(len(some)):
            code, window = number * (count + reach), number * (count + WINDOW_REACH)
            yield _Encoded(speech[code:][:count], motion[code:][:count], is_scored[window:][:count])


def _spaced(stretches: Sequence[Frames], frames: int) -> Frames:
    gap = stretches[0].padding(frames)
    return Frames.join([gap, *(part for stretch in stretches for part in (stretch, gap))])


def peer_outcomes(
    clips: Mapping[Clip, Frames], beats: Mapping[Clip, peers.Beats], trials: Sequence[Trial]
) -> list[tuple[Outcome, ...]]:
    """For trials of one length, that of each of PEERS."""

    def within(times: FloatArray, start: int) -> FloatArray:
        return times[slice(*times.searchsorted([start / FPS, (start + trials[0].frames) / FPS]))] - start / FPS

    stretches = _stretches(clips, trials)
    seen = {(clip, start): [within(times, start) for times in beats[clip].seen] for clip, start in stretches}
    outcomes = []
    for trial in trials:
        own, speeds = stretches[trial.places[0]], np.array([stretches[place].speed for place in trial.places])
        heard = within(beats[trial.clip].heard, trial.places[0][1])
        scores = (
            peers.beat_alignments(heard, [seen[place] for place in trial.places]),
            peers.pearson(np.where(own.voiced, own.f0, np.nan), speeds),
            peers.lagged_loudness(own.loudness, speeds),
        )
        outcomes.append(tuple(map(Outcome, scores)))
    return outcomes
