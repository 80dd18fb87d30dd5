"""Whole recordings through the streams. Speech and motion both start at time 0."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.frames import FPS
from evaluator_ros.core.framing import LONGEST_READ, Frames
from evaluator_ros.core.motion import Motion
from evaluator_ros.core.motion_stream import MotionFrames, MotionStream
from evaluator_ros.core.speech_stream import SpeechFrames, SpeechStream
from evaluator_ros.errors import InputError

LENGTH_SLACK_SECONDS = 2.0
LENGTH_SLACK_SHARE = 0.1


def check_lengths(audio_seconds: float, motion_seconds: float) -> None:
    """Lengths far apart mean a wrong frame rate or the wrong file, and a score of that would mislead."""
    slack = max(LENGTH_SLACK_SECONDS, LENGTH_SLACK_SHARE * max(audio_seconds, motion_seconds))
    if abs(audio_seconds - motion_seconds) > slack:
        raise InputError(
            f"the audio lasts {audio_seconds:.1f} s but the motion {motion_seconds:.1f} s. "
            "If they belong together, give the motion's true frame rate with --fps."
        )


def frame_speech(audio: Iterable[FloatArray], rate: int, features: Sequence[str]) -> Iterator[SpeechFrames]:
    """The frames of mono audio that comes in blocks of any size."""
    stream = SpeechStream(features)
    for samples in audio:
        stream.write(samples, rate, max(stream.end, 0.0))
        while frames := min(stream.frames_before(stream.end) - stream.frames_read, LONGEST_READ):
            yield stream.read(frames)
    if (last_frames := int(max(stream.end, 0.0) * FPS + 1e-6) - stream.frames_read) > 0:
        yield stream.read(last_frames)


def frame_motion(motion: Motion, features: Sequence[str]) -> MotionFrames:
    stream = MotionStream(features)
    frames = max(stream.frames_before(motion.seconds), 1)
    parts, written = [], 0
    while count := min(frames - stream.frames_read, LONGEST_READ):
        needed = int(np.searchsorted(motion.times, motion.times[0] + (stream.frames_read + count) / FPS + 1)) + 1
        stream.write(motion.times[written:needed] - motion.times[0], motion.points[written:needed])
        parts.append(stream.read(count))
        written = needed
    return MotionFrames._make(map(np.concatenate, zip(*parts, strict=True)))


def pair_frames(speech: Iterable[SpeechFrames], motion: MotionFrames) -> Iterator[Frames]:
    """The part that speech and motion have in common."""
    start = 0
    for part in speech:
        if start >= len(motion.speed):
            return
        yield Frames.pair(part, motion, motion_start=start)
        start += len(part.f0)
