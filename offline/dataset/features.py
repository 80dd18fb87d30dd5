"""The frames of many recordings, computed in parallel and, given a folder, cached by the files' content."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from joblib import delayed
from tqdm import tqdm

from evaluator_ros.arrays import RecordArray
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import frame_motion, frame_speech
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import HANDS
from evaluator_ros.core.signals.motion_stream import MotionFrames
from evaluator_ros.core.signals.speech_stream import SpeechFrames
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.errors import InputError, explain, grouped_notes
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.cache import cached
from evaluator_ros.files.recording import Recording
from evaluator_ros.offline.dataset.clips import Clip, LeftOut
from evaluator_ros.offline.peers import Beats, motion_beats
from evaluator_ros.workers import in_order

Sides = tuple[SpeechFrames, MotionFrames]  # of a recording, each as long as its own file


class Reading(NamedTuple):
    sides: Sides
    notes: list[str]  # of the motion's reader
    beats: Beats  # empty unless they were asked for


class Loaded(NamedTuple):
    """The frames of the clips that can be used, and what their motion files' readers had to say."""

    frames: dict[Clip, Frames]
    left_out: list[LeftOut]
    notes: list[str]
    beats: dict[Clip, Beats]


def load_sides(
    recordings: Sequence[Recording], spec: ModelSpec, cache: Path | None, with_beats: bool = False
) -> list[Reading | str]:
    """The sides of each recording, or why it cannot be read. A file that many recordings share is read once.

    `with_beats` also finds those of the audio and the hands, while each file is open.
    """
    audio_files = list({recording.audio: None for recording in recordings})
    motion_files = list({replace(recording, audio=Path()): None for recording in recordings})
    jobs = [delayed(_speech)(path, spec, cache, with_beats) for path in audio_files]
    jobs += [delayed(_motion)(recording, spec, cache, with_beats) for recording in motion_files]
    outcomes = tqdm(in_order(jobs), "features", len(jobs), leave=False, disable=None)
    found: dict[object, Sequence[RecordArray] | str] = dict(zip([*audio_files, *motion_files], outcomes, strict=True))
    return [_reading(found[recording.audio], found[replace(recording, audio=Path())]) for recording in recordings]


def load_clips(clips: Sequence[Clip], spec: ModelSpec, cache: Path | None, with_beats: bool = False) -> Loaded:
    frames, left_out, notes, beats = {}, [], {}, {}
    readings = load_sides([clip.recording for clip in clips], spec, cache, with_beats)
    for clip, reading in zip(clips, readings, strict=True):
        try:
            if isinstance(reading, str):
                raise InputError(reading)
            speech, motion = reading.sides
            clip.recording.check_lengths(len(speech.f0) / FPS, len(motion.speed) / FPS)
            if not speech.voiced.any():
                raise InputError("no speech is heard in it")
            if with_beats and not reading.beats.seen:
                raise InputError("its motion has no hands, which Beat Consistency needs")
            frames[clip], beats[clip] = Frames.pair(speech, motion), reading.beats
            notes[clip.recording.motion.name] = reading.notes
        except InputError as error:
            left_out.append(LeftOut(clip.recording.audio, str(error)))
    return Loaded(frames, left_out, grouped_notes(notes), beats)


def _reading(speech: Sequence[RecordArray] | str, motion: Sequence[RecordArray] | str) -> Reading | str:
    if isinstance(speech, str):
        return speech
    if isinstance(motion, str):
        return motion
    (*heard, onsets), columns = speech, len(MotionFrames._fields)
    notes, *stops = motion[columns:]
    return Reading((SpeechFrames(*heard), MotionFrames(*motion[:columns])), list(map(str, notes)), Beats(onsets, stops))


def _speech(path: Path, spec: ModelSpec, cache: Path | None, with_beats: bool) -> Sequence[RecordArray] | str:
    def compute() -> Sequence[RecordArray]:
        audio = open_audio(path)
        if not with_beats:
            return [*frame_speech(spec, audio.blocks(), audio.rate), np.empty(0)]
        from evaluator_ros.offline.onsets import onsets  # which brings scipy into the worker

        blocks = list(audio.blocks())
        return [*frame_speech(spec, blocks, audio.rate), onsets(np.concatenate(blocks), audio.rate)]

    return _cached(cache, [path], (SpeechFrames._fields, spec.speech_features, with_beats), compute)


def _motion(recording: Recording, spec: ModelSpec, cache: Path | None, with_beats: bool) -> Sequence[RecordArray] | str:
    def compute() -> Sequence[RecordArray]:
        motion = recording.read_motion(spec.points)
        beats = motion_beats(motion.times, motion.keep(HANDS).paths) if with_beats else []
        return [*frame_motion(spec, motion), np.array(motion.notes, str), *beats]

    settings = (
        (*MotionFrames._fields, "notes"),
        spec.motion_features,
        spec.activity,
        spec.points,
        with_beats,
        replace(recording, audio=Path(), motion=Path(), urdf=None),
    )
    files = filter(None, [recording.motion, recording.urdf])
    return _cached(cache, files, settings, compute)


def _cached(
    cache: Path | None, files: Iterable[Path], settings: object, compute: Callable[[], Sequence[RecordArray]]
) -> Sequence[RecordArray] | str:
    try:
        return cached(cache, files, settings, compute) if cache else compute()
    except (InputError, OSError) as error:
        return explain(error)
