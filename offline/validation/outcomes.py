"""Scores trials with a model, through the shipped pipeline, and with each peer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import RollingWindows, State, Windows
from evaluator_ros.core.signals.activity import ACTIVITY_REACH, in_utterance
from evaluator_ros.core.signals.frames import LONGEST_READ, Frames
from evaluator_ros.core.signals.motion import HANDS
from evaluator_ros.core.timing.grid import FPS, WINDOW_REACH
from evaluator_ros.core.verdict.timings import paired_scores
from evaluator_ros.files.audio import open_audio
from evaluator_ros.offline import peers
from evaluator_ros.offline.dataset.clips import Clip
from evaluator_ros.offline.onsets import onsets
from evaluator_ros.offline.validation.trials import Place, Trial

PEERS = ("Beat Consistency", "Pearson's r", "lagged loudness")


class Outcome(NamedTuple):
    scores: FloatArray  # of the trial's pairings, the true one first; NaN where a scorer has nothing to say
    matched_windows: FloatArray = np.empty(0)  # probabilities of the true pairing's windows
    mismatched_windows: FloatArray = np.empty(0)  # and of the first mismatch's


class Beats(NamedTuple):
    heard: FloatArray
    seen: list[FloatArray]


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
        scored = np.array([one.records["state"] for one in motions])[:, spoken] == State.OK
        scored &= np.isfinite(scores)
        # A pairing with no score, such as still hands, is no evidence either way.
        means = np.where(scored.any(axis=1), scores.sum(axis=1, where=scored) / np.maximum(scored.sum(axis=1), 1), 0.5)
        outcomes.append(Outcome(means, scores[0, scored[0]], scores[1, scored[1]]))
    return outcomes


def _stretches(clips: Mapping[Clip, Frames], trials: Sequence[Trial]) -> dict[Place, Frames]:
    places = dict.fromkeys(place for trial in trials for place in trial.places)
    return {(clip, start): clips[clip].cut(start, start + trials[0].frames) for clip, start in places}


def _encode(model: Model, stretches: Sequence[Frames]) -> Iterator[Windows]:
    """The windows of each, voiced throughout, so that their states tell of the motion alone."""
    count, gap, rolling = len(stretches[0].f0), stretches[0].padding(WINDOW_REACH), RollingWindows(model)
    at_once = 1 + LONGEST_READ // count
    for first in range(0, len(stretches), at_once):
        frames = Frames.join(part for stretch in stretches[first : first + at_once] for part in (stretch, gap))
        windows = rolling.push(frames._replace(voiced=np.isfinite(frames.f0)))
        yield from (windows.cut(at, at + count) for at in range(WINDOW_REACH, len(frames.f0), count + WINDOW_REACH))


def find_beats(clip: Clip) -> Beats:
    audio, hands = open_audio(clip.recording.audio), clip.recording.read_motion(HANDS)
    return Beats(onsets(audio.read(), audio.rate), peers.motion_beats(hands.times, hands.paths))


def peer_outcomes(
    clips: Mapping[Clip, Frames], beats: Mapping[Clip, Beats], trials: Sequence[Trial]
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
