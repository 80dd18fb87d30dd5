"""An audio file and a motion file, opened as one recording."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.motion import BodyPart
from evaluator_ros.core.recording import Recording
from evaluator_ros.errors import InputError
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.motion import read_motion


def open_recording(
    audio: Path,
    motion: Path,
    part: BodyPart,
    urdf: Path | None = None,
    fps: float | None = None,
    links: Sequence[str] = (),
) -> Recording:
    sound = open_audio(audio)
    movement = read_motion(motion, part=part, urdf=urdf, fps=fps, links=links)
    recording = Recording(_read_ahead(sound.blocks()), sound.rate, sound.seconds, movement)
    try:
        recording.check_lengths()
    except InputError as error:
        raise InputError(f"{audio} and {motion}: {error}") from error
    return recording


def _read_ahead(blocks: Iterator[FloatArray]) -> Iterator[FloatArray]:
    """Decode the next block on another core while this one is scored."""
    with ThreadPoolExecutor(1) as decoder:
        upcoming = decoder.submit(next, blocks, None)
        while (block := upcoming.result()) is not None:
            upcoming = decoder.submit(next, blocks, None)
            yield block
