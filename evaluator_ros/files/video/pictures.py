"""A video's pictures, on the clock of its sound."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from av.video.reformatter import VideoReformatter
from tqdm import tqdm

from evaluator_ros.arrays import Pixels
from evaluator_ros.errors import InputError
from evaluator_ros.files.audio import open_audio, open_container, whole_frames

SHORTEST_STEP = 1 / 31  # seconds; pictures that come sooner are skipped
LONGEST_SIDE = 960  # pixels
MOST_MISSING = 1.0  # seconds of the length that a file states
THUMBNAIL_STEP = 16
CUT = 22.0  # the mean change of a thumbnail's bytes


class Picture(NamedTuple):
    time: float  # seconds from the first sample of its sound, or else from the first picture
    pixels: Pixels  # upright
    follows_cut: bool


def read_pictures(path: Path) -> Iterator[Picture]:
    with open_container(path) as container:
        if not container.streams.video:
            raise InputError("it holds no video")
        stream, sound = container.streams.video[0], open_audio(path) if container.streams.audio else None
        origin, stated_seconds = sound.origin if sound else None, (container.duration or 0) / 1e6
        stream.codec_context.thread_type = "AUTO"
        latest, thumbnail = -np.inf, np.empty(0)
        converter = VideoReformatter()  # or each frame would set up its own
        with tqdm(desc="poses", total=round(stated_seconds) or None, unit=" s", disable=None, leave=False) as bar:
            for frame in whole_frames(container, stream):
                origin = frame.time if origin is None else origin
                if frame.time is None or frame.time - origin < max(latest + SHORTEST_STEP, 0):
                    continue
                latest, shrink = frame.time - origin, min(LONGEST_SIDE / max(frame.width, frame.height), 1)
                width = frame.width * float(stream.sample_aspect_ratio or 1)
                shrunk = converter.reformat(frame, round(width * shrink), round(frame.height * shrink), "rgb24")
                pixels = np.ascontiguousarray(np.rot90(shrunk.to_ndarray(), round(frame.rotation / 90)), np.uint8)
                last, thumbnail = thumbnail, pixels[::THUMBNAIL_STEP, ::THUMBNAIL_STEP].astype(float)
                is_cut = last.shape != thumbnail.shape or np.abs(thumbnail - last).mean() > CUT
                yield Picture(latest, pixels, bool(is_cut))
                bar.update(int(latest) - bar.n)
        if stated_seconds - (origin or 0) > max(latest, sound.seconds if sound else 0) + MOST_MISSING:
            raise InputError("it is cut short")
