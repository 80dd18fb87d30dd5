"""Reads poses from `.npz` and `.npy`, as data sets store them and generators write them. The width tells the layout."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.directions import Directions
from evaluator_ros.body.smplx import BODY_JOINTS, FACE_JOINTS, FINGERS, JAW, UPPER_BODY, Rotations
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError, listing
from evaluator_ros.files.number_arrays import StoredArray, array_names
from evaluator_ros.files.samples import even_times

ARRAY_SUFFIXES = (".npz", ".npy")
TALKSHOW = Rotations(FACE_JOINTS + BODY_JOINTS + FINGERS, fps=30)
LAYOUTS: dict[int, Rotations | Directions] = {
    **dict.fromkeys((66, 69, 72), Rotations(BODY_JOINTS)),  # SMPL
    156: Rotations(BODY_JOINTS + FINGERS),  # SMPL-H
    165: Rotations(BODY_JOINTS + FACE_JOINTS + FINGERS),  # SMPL-X
    265: TALKSHOW,
    129: Rotations(UPPER_BODY + FINGERS, fps=30),  # DiffSHEG on SHOW
    232: Rotations((*UPPER_BODY, *FINGERS, JAW), fps=30),  # the same, with the face
    27: Directions((0, 1, 6, 3, 7, 4, 8, 5)),  # TED Gesture
    126: Directions((0, 37, 1, 2, 3, 20, 4, 21)),  # TED Expressive
}
STANDARDISED_WIDTHS = (141, 192)  # DiffSHEG on BEAT
POSE_KEYS = (("poses",), ("pose",), ("root_orient", "pose_body"), ("global_orient", "body_pose"), ("out_dir_vec",))
RATE_KEYS = ("mocap_frame_rate", "mocap_framerate", "frame_rate", "fps")
MOST_SAMPLES = 1000
FRAMES_AT_ONCE = 4096
SAMPLE_SLACK = 0.25  # seconds by which a generator's sample may be longer or shorter than its audio


@dataclass(frozen=True)
class PoseArray:
    """One sample of a clip. `values` is shaped (frames, width), as it was stored."""

    values: FloatArray
    fps: float

    @property
    def layout(self) -> Rotations | Directions:
        return LAYOUTS[self.values.shape[1]]

    def motion(self, points: Sequence[str], links: Sequence[str]) -> Motion:
        blocks = np.split(self.values, np.cumsum(_block_sizes(len(self.values)))[:-1])
        return _motion(self.layout, even_times(len(self.values), self.fps), blocks, points, links)

    def samples(self, seconds: float) -> list["PoseArray"]:
        """Those that it holds of audio this long. TalkSHOW writes them one after the other."""
        frames = len(self.values)
        count = round(frames / self.fps / seconds) if self.layout is TALKSHOW and seconds else 1
        is_several = count > 1 and not frames % count and abs(frames / count / self.fps - seconds) < SAMPLE_SLACK
        return [replace(self, values=part) for part in np.split(self.values, count if is_several else 1)]


class _PoseFile:
    """Its `samples` lie along the first axis, if there is one. The poses are read only when they are asked for."""

    def __init__(self, path: Path, fps: float | None) -> None:
        names = array_names(path) if path.suffix.lower() == ".npz" else None
        self._parts = [StoredArray(path, key) for key in (_pose_keys(names) if names is not None else [""])]
        self.samples, frames, self._widths = _extent(self._parts)
        self.layout = LAYOUTS[sum(self._widths)]
        if fps is None:
            stated = next((StoredArray(path, key) for key in RATE_KEYS if key in (names or ())), None)
            fps = float(next(stated.pieces([1]))[0]) if stated and stated.size == 1 else self.layout.fps
        if fps is None:
            raise InputError("the file has no mocap_frame_rate. Give the frame rate with --fps.")
        self.fps, self.times = fps, even_times(frames, fps)

    def blocks(self, sizes: Sequence[int]) -> Iterator[FloatArray]:
        """So many frames at a time, each shaped (frames, width)."""
        readers = [
            part.pieces(np.multiply(sizes, width)) for part, width in zip(self._parts, self._widths, strict=True)
        ]
        for size, *pieces in zip(sizes, *readers, strict=True):
            yield np.concatenate([piece.reshape(size, -1) for piece in pieces], axis=1)


def read_pose_array(path: Path, points: Sequence[str], fps: float | None, links: Sequence[str]) -> Motion:
    file = _PoseFile(path, fps)
    if file.samples > 1:
        raise InputError(f"it holds {file.samples} samples. Save one alone, or let `evaluator compare` average them.")
    return _motion(file.layout, file.times, file.blocks(_block_sizes(len(file.times))), points, links)


def open_pose_arrays(path: Path, fps: float | None) -> list[PoseArray]:
    """One for each sample."""
    file = _PoseFile(path, fps)
    return [PoseArray(values, file.fps) for values in file.blocks([len(file.times)] * file.samples)]


def _block_sizes(frames: int) -> list[int]:
    """Even ones, so that each is long enough to be checked alone."""
    return [len(block) for block in np.array_split(np.arange(frames), 1 + frames // FRAMES_AT_ONCE)]


def _motion(
    layout: Rotations | Directions,
    times: FloatArray,
    blocks: Iterable[FloatArray],
    points: Sequence[str],
    links: Sequence[str],
) -> Motion:
    return layout.motion(times, map(layout.checked, blocks), points, links)


def _pose_keys(names: Sequence[str]) -> Sequence[str]:
    keys = next((keys for keys in POSE_KEYS if set(keys) <= set(names)), None)
    if keys is None:
        raise InputError(f"SMPL-X needs an array named poses, but the arrays are {listing(names)}.")
    return keys


def _extent(parts: Sequence[StoredArray]) -> tuple[int, int, list[int]]:
    """The samples, the frames, and each part's width. A last axis of 3 is that of each joint's vector."""
    # The root's rotation alone is one vector wide, so the body's part tells the samples and the frames.
    body = parts[-1].shape
    lead = body[: -2 if len(body) > 2 and body[-1] == 3 else -1]
    is_whole = len(lead) in (1, 2) and all(part.size and part.shape[: len(lead)] == lead for part in parts)
    widths = [math.prod(part.shape[len(lead) :]) for part in parts] if is_whole else []
    if sum(widths) in STANDARDISED_WIDTHS:
        raise InputError("these seem to be DiffSHEG's standardised angles for BEAT. Give the BVH that it writes too.")
    if sum(widths) not in LAYOUTS:
        raise InputError(
            f"the poses are shaped {' and '.join(str(part.shape) for part in parts)}. They must be (frames, width), "
            f"with the width of a known layout: {listing(map(str, sorted(LAYOUTS)))}."
        )
    samples, frames = (1, *lead)[-2:]
    if samples > MOST_SAMPLES:
        raise InputError(f"it holds {samples} samples; the limit is {MOST_SAMPLES}.")
    return samples, frames, widths
