"""Everything that is measured on one clip, for every system. The speech is analysed once."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import numpy as np

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import Windows
from evaluator_ros.core.pipeline.driver import frame_together
from evaluator_ros.core.pipeline.evaluation import all_windows
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import BODY, HANDS, Motion
from evaluator_ros.core.verdict.conclusion import NO_MOTION, TOO_LITTLE, with_means
from evaluator_ros.core.verdict.monitor import NO_SPEECH
from evaluator_ros.core.verdict.results import Verdict
from evaluator_ros.errors import naming
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.model_file import load_model
from evaluator_ros.files.recording import Recording
from evaluator_ros.offline.compare.beats import Beats, beat_consistencies
from evaluator_ros.offline.compare.clips import Clip
from evaluator_ros.offline.compare.encoder import Encoder, load_encoder
from evaluator_ros.offline.compare.kinematics import (
    Kinematics,
    hellinger_distance,
    kinematics,
    poses_of,
    position_error,
)
from evaluator_ros.offline.compare.samples import Sample, read_samples

UPPER_BODY = (*BODY, "left_elbow", "right_elbow", "left_shoulder", "right_shoulder")


@dataclass(frozen=True)
class Settings:
    """`fps` is by system. `model` is a name or a path, so that each worker loads its own."""

    model: str = "default"
    reference: str | None = None
    urdf: Path | None = None
    fps: Mapping[str, float | None] = field(default_factory=dict)
    links: tuple[str, ...] = ()
    person: int = 0
    encoder: Path | None = None


@dataclass(frozen=True)
class Measures:
    """One system on one clip. `metrics` are means over its samples, and each list has an item for each sample."""

    metrics: dict[str, float]
    cause: str  # why its synchrony is NaN, if it is
    beats: Beats
    kinematics: list[Kinematics]
    windows: list[Windows]  # until pooling turns them into its synchrony
    poses: list[dict[str, FloatArray]]
    features: list[FloatArray]  # by the user's encoder, if there is one
    notes: Sequence[str]  # of the motion's reader


def measure_clip(clip: Clip, settings: Settings) -> dict[str, Measures]:
    model, audio = load_model(settings.model), open_audio(clip.audio)
    # With no hands to find, `links` names the head.
    points = [*dict.fromkeys(model.spec.points + UPPER_BODY * bool({*HANDS} & {*model.spec.points}))]
    samples = {system: _read(clip, system, audio.seconds, points, settings) for system in clip.motions}
    sound = audio.read()
    every = list(chain(*samples.values()))
    paired = frame_together(model.spec, [sound], audio.rate, (one.motion.keep(model.spec.points) for one in every))
    beats = iter(beat_consistencies(sound, audio.rate, every))
    encoder, measures = load_encoder(settings.encoder) if settings.encoder else None, {}
    for system, own in samples.items():
        with naming(clip.motions[system][0]):
            measures[system] = _measure(
                model, islice(paired, len(own)), audio.seconds, own, [*islice(beats, len(own))], encoder
            )
    if (reference := settings.reference) is not None:
        natural = samples[reference][0].motion.keep(model.spec.points)
        for system, own in samples.items():
            errors = (position_error(one.motion.keep(model.spec.points), natural, audio.seconds) for one in own)
            measures[system].metrics["position_error"] = known_mean(errors)
            measures[system].metrics.update(histogram_distances([measures[system]], [measures[reference]]))
    return measures


def histogram_distances(clips: Sequence[Measures], reference: Sequence[Measures]) -> dict[str, float]:
    """The Hellinger distances between the histograms of two systems, each pooled over its clips."""
    return {
        f"{quantity}_hellinger": hellinger_distance(pooled_counts(clips, quantity), pooled_counts(reference, quantity))
        for quantity in ("speed", "acceleration")
    }


def pooled_counts(clips: Iterable[Measures], quantity: str) -> IntArray:
    return np.asarray(np.sum([getattr(one, f"{quantity}_counts") for clip in clips for one in clip.kinematics], axis=0))


def known_mean(values: Iterable[float]) -> float:
    known = [value for value in values if not math.isnan(value)]
    return math.fsum(known) / len(known) if known else math.nan


def _read(clip: Clip, system: str, seconds: float, points: Sequence[str], settings: Settings) -> list[Sample]:
    reading = settings.urdf, settings.fps.get(system), settings.links
    recordings = (Recording(clip.audio, path, *reading, person=settings.person) for path in clip.motions[system])
    return [sample for recording in recordings for sample in read_samples(recording, seconds, points)]


def _measure(
    model: Model,
    paired: Iterable[Frames],
    seconds: float,
    samples: Sequence[Sample],
    beats: Sequence[Beats],
    encoder: Encoder | None,
) -> Measures:
    motions: list[Motion] = [sample.motion.keep(model.spec.points) for sample in samples]
    windows = [all_windows(model, frames.blocks()) for frames in paired]
    verdicts, moves = (
        [with_means(Verdict(), one.records) for one in windows],
        [kinematics(one, seconds) for one in motions],
    )
    figures = {
        **{name: [getattr(one, name) for one in verdicts] for name in ("score", "correlation", "still_fraction")},
        **{name: [getattr(one, name) for one in moves] for name in ("speed", "acceleration", "jerk")},
        "beat_consistency": [one.consistency for one in beats],
    }
    poses = [poses_of(sample.motion.keep(UPPER_BODY), seconds) for sample in samples]
    features = [
        encoder.features(np.stack([*own.values()], axis=1), sample.stored)
        for own, sample in zip(poses, samples, strict=True)
        if encoder
    ]
    cause = TOO_LITTLE if verdicts[0].windows else NO_MOTION if windows[0].speaking.any() else NO_SPEECH
    notes = [*dict.fromkeys(note for motion in motions for note in motion.notes)]
    metrics = {name: known_mean(values) for name, values in figures.items()}
    return Measures(metrics, cause, beats[0], moves, windows, poses, features, notes)
