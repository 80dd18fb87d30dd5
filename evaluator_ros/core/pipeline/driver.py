"""The one driver of the streams. Topics, bags, files and training all get their frames from it."""

import math
from collections.abc import Iterable, Iterator

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.signals.frames import LONGEST_READ, Frames
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.core.signals.motion_stream import MotionFrames, MotionStream
from evaluator_ros.core.signals.speech_stream import SpeechFrames, SpeechStream
from evaluator_ros.core.timing.grid import FPS, whole_frames
from evaluator_ros.errors import InputError

LENGTH_SLACK_SECONDS = 2.0
LENGTH_SLACK_SHARE = 0.1
WRONG_RATE = "If they belong together, give the motion's true frame rate with {}."


class Driver:
    """Write to `speech` and `motion` as they come, and read what both cover. Times are seconds from frame 0."""

    def __init__(self, spec: ModelSpec) -> None:
        self.speech = SpeechStream(spec.speech_features)
        self.motion = MotionStream(spec.motion_features, spec.points, spec.activity)

    def ready(self, speech_until: float, motion_until: float) -> int:
        """How many frames can be read, when nothing more will be written before these times."""
        frames = min(self.speech.frames_before(speech_until), self.speech.whole_blocks(whole_frames(motion_until)))
        return max(frames - self.motion.frames_read, 0)

    def read(self, frames: int) -> Iterator[Frames]:
        for done in range(0, frames, LONGEST_READ):
            count = min(frames - done, LONGEST_READ)
            yield Frames(*self.speech.read(count), *self.motion.read(count))

    def finish(self, end: float) -> Iterator[Frames]:
        """The frames that are left before `end`, when nothing more will be written."""
        return self.read(whole_frames(end) - self.motion.frames_read)


def frame_recording(
    spec: ModelSpec, audio: Iterable[FloatArray], rate: int, motion: Motion | None = None
) -> Iterator[Frames]:
    """Play mono audio, in blocks of any size, and motion that starts with it, for as long as both last."""
    driver, seconds, heard = Driver(spec), motion.seconds if motion else math.inf, 0.0
    for samples in audio:
        driver.speech.write(samples, rate, heard)
        if motion:  # a second ahead, so that a gap at the block's end can be bridged
            driver.motion.write(motion.cut(heard, driver.speech.end + 1))
        heard = driver.speech.end
        yield from driver.read(driver.ready(heard, min(heard + 1, seconds)))
        if heard > seconds + 1:
            break
    yield from driver.finish(min(heard, seconds))


def frame_speech(spec: ModelSpec, audio: Iterable[FloatArray], rate: int) -> SpeechFrames:
    """One side alone, to be paired with many of the other."""
    return Frames.join(list(frame_recording(spec, audio, rate)) or Driver(spec).read(1)).sides()[0]


def frame_motion(spec: ModelSpec, motion: Motion) -> MotionFrames:
    driver = Driver(spec)
    driver.motion.write(motion.cut(0, math.inf))
    return Frames.join(driver.finish(max(motion.seconds, 1 / FPS))).sides()[1]


def frame_together(
    spec: ModelSpec, audio: Iterable[FloatArray], rate: int, motions: Iterable[Motion]
) -> Iterator[Frames]:
    """Each motion beside the same speech, which is analysed once."""
    speech = frame_speech(spec, audio, rate)
    return (Frames.pair(speech, frame_motion(spec, motion)) for motion in motions)


def check_lengths(audio_seconds: float, motion_seconds: float, advice: str, offset: float = 0.0) -> None:
    """Lengths far apart mean a wrong frame rate or the wrong file, and a score of that would mislead."""
    slack = offset + max(LENGTH_SLACK_SECONDS, LENGTH_SLACK_SHARE * max(audio_seconds, motion_seconds))
    if abs(audio_seconds - motion_seconds) > slack:
        raise InputError(f"the audio lasts {audio_seconds:.1f} s but the motion {motion_seconds:.1f} s. {advice}")
