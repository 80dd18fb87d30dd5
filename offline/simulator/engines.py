"""What a part of the body does while the robot speaks. `beats` and `lively` fit the speech; the rest are the negatives.

An engine gives one path, as `beats` describes them, for each of its limbs.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import frame_speech
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.offline.simulator.beats import DOWN, NOD, Move, Style, beat_path, choose_beats, draw_strokes, follow
from evaluator_ros.offline.simulator.speech import RATE, Speech

Limbs = Sequence[str]  # the head, or the hands that a body has
Engine = Callable[[FloatArray, Speech, Style, Limbs, np.random.Generator], list[FloatArray]]
STOCK_ANIMATIONS, ANIMATION_KEYS = 5, 40


def beats(
    times: FloatArray, speech: Speech, style: Style, limbs: Limbs, random: np.random.Generator
) -> list[FloatArray]:
    """Strokes that end on stressed vowels."""
    return _strike(times, speech.stresses, style, limbs, random)


def random_beats(
    times: FloatArray, speech: Speech, style: Style, limbs: Limbs, random: np.random.Generator
) -> list[FloatArray]:
    """The same strokes, anywhere within the utterances."""
    counts = np.diff(np.searchsorted(speech.stresses, speech.utterances)).ravel()
    return _strike(times, np.asarray(random.uniform(*speech.utterances.repeat(counts, axis=0).T)), style, limbs, random)


def canned(
    times: FloatArray, speech: Speech, style: Style, limbs: Limbs, random: np.random.Generator
) -> list[FloatArray]:
    """One of a few stock animations for as long as each utterance lasts. Then it holds, or returns to rest."""
    keys = random.uniform(0.3, 1.0, (STOCK_ANIMATIONS, ANIMATION_KEYS)).cumsum(axis=1)
    poses = random.normal(0, 0.5, (len(limbs), STOCK_ANIMATIONS, ANIMATION_KEYS, 3))
    played = random.integers(STOCK_ANIMATIONS, size=len(speech.utterances))

    def moves(limb: int) -> list[Move]:
        found: list[Move] = []
        for (start, end), number in zip(speech.utterances, played, strict=True):
            ends = [*(key for key in start + keys[number, :-1] if key < end - 0.2), end]
            found += map(Move, [start, *ends], ends, poses[limb, number])
            found += [Move(end, end + 0.5, np.zeros(3))] * (style.retraction < np.inf)
        return found

    return [follow(times, moves(limb), "minimum_jerk") for limb in range(len(limbs))]


def gaze(
    times: FloatArray, speech: Speech, style: Style, limbs: Limbs, random: np.random.Generator
) -> list[FloatArray]:
    """A head that follows a swaying face, and now and then turns to another."""
    starts = random.uniform(1.5, 6, 1 + int(times[-1])).cumsum()
    glances = [Move(start, start + random.uniform(0.3, 0.8), random.normal(0, (0, 0.4, 1.5))) for start in starts]
    pursuit = sway(times, random.uniform(0.2, 0.8), random) * (0, 0.4, 1) * random.uniform(0.1, 0.6)
    return [follow(times, glances, "minimum_jerk") + pursuit] * len(limbs)


def lively(
    times: FloatArray, speech: Speech, style: Style, limbs: Limbs, random: np.random.Generator
) -> list[FloatArray]:
    """As a learnt generator moves: seldom at rest, rising and hurrying ahead of an accent, and slowing after it."""
    accents, step = _accents(speech, random), times[1] - times[0]

    def ahead(least: float, most: float) -> FloatArray:
        return np.interp((times + random.uniform(least, most)) * FPS, np.arange(len(accents)), accents)[:, None]

    effort = np.exp(random.uniform(0, 0.3) * (ahead(0.1, 0.3) - 0.6 * ahead(-0.25, -0.05)))
    upward, latest, most = (NOD, 0.45, 0.5) if "head" in limbs else (DOWN, 0.35, 0.7)
    lift, paths = _standard(np.gradient(ahead(0.2, latest), axis=0)) * np.negative(upward), []
    for _ in limbs:
        aimless = [_standard(np.gradient(sway(times, seconds, random), axis=0)) for seconds in (0.035, 0.1, 0.2, 0.4)]
        weights = random.random(4) * [random.random() ** 2, 1, 1, 1]  # the first is tremor, or a tracker's jitter
        velocity = effort * np.tensordot(weights, aimless, 1) + random.uniform(0, most) * lift
        velocity *= np.exp(
            random.uniform(0, 1.2) * (sway(times, random.uniform(0.15, 0.6), random)[:, :1] - 1)
        )  # bursts
        path = 1.5 * step * velocity.cumsum(axis=0)
        paths.append(path - gaussian_filter1d(path, 2 / step, axis=0))  # or it would wander off
    return paths


def still(
    times: FloatArray, speech: Speech, style: Style, limbs: Limbs, random: np.random.Generator
) -> list[FloatArray]:
    return [np.zeros((len(times), 3))] * len(limbs)


ENGINES: dict[str, Engine] = {engine.__name__: engine for engine in (beats, lively, random_beats, canned, gaze, still)}


def sway(times: FloatArray, seconds: float, random: np.random.Generator) -> FloatArray:
    """An aimless path of unit size that is smooth over this long. `times` are evenly spaced."""
    return _standard(gaussian_filter1d(random.normal(size=(len(times), 3)), seconds / (times[1] - times[0]), axis=0))


def _accents(speech: Speech, random: np.random.Generator) -> FloatArray:
    """For each frame, how far loudness, pitch and stress stand above those around it."""
    heard = frame_speech(ModelSpec("voice", "towers", ("loudness",), ()), [speech.samples], RATE)
    loudness = (heard.features[:, 0] - heard.features.max()).clip(-30) + 30
    pitch = np.log(heard.f0.clip(1) / np.median(heard.f0[heard.voiced])).clip(-0.4, 0.4)
    stress = np.isin(np.arange(len(pitch)), np.round(speech.stresses * FPS))
    cues = [_standard(cue * heard.voiced) for cue in (loudness, pitch, gaussian_filter1d(1.0 * stress, 1))]
    accents = gaussian_filter1d(
        np.dot([1, random.uniform(0, 0.7), random.random()], cues), random.uniform(0.04, 0.1) * FPS
    )
    return _standard(accents - gaussian_filter1d(accents, random.uniform(0.3, 0.6) * FPS))


def _standard(values: FloatArray) -> FloatArray:
    return np.asarray((values - values.mean()) / (values.std() + 1e-12))


def _strike(
    times: FloatArray, at: FloatArray, style: Style, limbs: Limbs, random: np.random.Generator
) -> list[FloatArray]:
    chosen = choose_beats(at, style, random)
    strokes, count = draw_strokes(len(chosen), style, random), len(chosen)
    turns = {"alternating": [0, 1], "either": random.integers(3, size=count), "left": [0], "right": [1]}
    arm = np.resize(np.array(turns.get(style.arms, [2]) if len(limbs) == 2 else [2]), count)  # 2 is all of them
    return [beat_path(times, chosen[arm != 1 - limb], strokes[arm != 1 - limb], style) for limb in range(len(limbs))]
