"""Reads SMPL-X poses from `.npz`, as BEAT2 and AMASS store them. SMPL and SMPL-H share the joints that we use.

The body model is not free, so the poses drive a built-in skeleton of average build; `betas` are ignored.
"""

import math
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path
from tokenize import TokenError

import numpy as np
from numpy.lib import format as npy

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.chain import Joint, placement
from evaluator_ros.body.free import ball_joint, spherical
from evaluator_ros.body.rig import Bone, Rig
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.errors import InputError, listing
from evaluator_ros.files.samples import Samples, even_times

# Each joint's place in a pose, its parent, and its offset at rest in metres: x left, y up, z forward.
# The model's rest pose is not symmetric, and poses are relative to it.
SKELETON = {
    "pelvis": (0, None, (0.0, 0.0, 0.0)),
    "spine1": (3, "pelvis", (0.0, 0.12, -0.03)),
    "spine2": (6, "spine1", (0.0, 0.14, -0.01)),
    "spine3": (9, "spine2", (0.0, 0.06, 0.03)),
    "neck": (12, "spine3", (0.0, 0.18, -0.03)),
    "head": (15, "neck", (0.0, 0.17, 0.02)),
    "left_collar": (13, "spine3", (0.05, 0.09, -0.01)),
    "left_shoulder": (16, "left_collar", (0.13, 0.06, -0.02)),
    "left_elbow": (18, "left_shoulder", (0.25, -0.07, -0.05)),
    "left_wrist": (20, "left_elbow", (0.26, 0.025, 0.0)),
    "right_collar": (14, "spine3", (-0.05, 0.09, -0.01)),
    "right_shoulder": (17, "right_collar", (-0.115, 0.055, -0.015)),
    "right_elbow": (19, "right_shoulder", (-0.27, -0.035, -0.03)),
    "right_wrist": (21, "right_elbow", (-0.26, -0.005, -0.01)),
}
BODY_JOINTS = 22
POSE_KEYS = (("poses",), ("pose",), ("root_orient", "pose_body"), ("global_orient", "body_pose"))
RATE_KEYS = ("mocap_frame_rate", "mocap_framerate", "frame_rate", "fps")
MAX_ARRAY_BYTES = 1_500_000_000  # ten hours of SMPL-X at 30 fps in double precision
MAX_COMPRESSION = 200  # real poses shrink to a third at best; zeros, to a thousandth
UNCHECKED_BYTES = 50_000_000
FRAMES_AT_ONCE = 8192
# What zipfile and numpy raise on a damaged or encrypted archive.
DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, ValueError, EOFError, RuntimeError, TokenError, SyntaxError)


def read_smplx(path: Path, points: Sequence[str], fps: float | None, links: Sequence[str]) -> Motion:
    try:
        with zipfile.ZipFile(path) as archive:
            rotations = _rotation_vectors(archive)
            rate = _rate(archive) if fps is None else fps
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"this is no readable .npz file: {error}") from None
    times = even_times(len(rotations), rate)
    rig = Rig({name: _bone(*joint) for name, joint in SKELETON.items()}, points, links)
    places = Samples((len(rig.landmarks.tracked), 3))
    for start in range(0, len(rotations), FRAMES_AT_ONCE):
        poses = spherical(rotations[start : start + FRAMES_AT_ONCE].astype(np.float32))
        places.add(rig.points(poses.reshape(len(poses), -1)[:, rig.columns]))
    return Motion(times, places.array(), rig.landmarks.tracked)


def _bone(index: int, parent: str | None, offset: tuple[float, float, float]) -> Bone:
    return Bone(parent, [Joint(origin=placement(offset)), *ball_joint(3 * index)])


def _rotation_vectors(archive: zipfile.ZipFile) -> FloatArray:
    """The body's joints, shaped (frames, 22, 3)."""
    stored = [name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")]
    keys = next((keys for keys in POSE_KEYS if set(keys) <= set(stored)), None)
    if keys is None:
        raise InputError(f"SMPL-X needs an array named poses, but the arrays are {listing(stored)}.")
    arrays = [_load(archive, key) for key in keys]
    arrays = [array[0] if array.ndim > 2 and len(array) == 1 else array for array in arrays]  # a batch of one
    shapes = " and ".join(str(array.shape) for array in arrays)
    whole = all(array.ndim >= 2 and array.size and len(array) == len(arrays[0]) for array in arrays)
    widths = [math.prod(array.shape[1:]) for array in arrays]
    if not whole or sum(widths) not in (66, 69, 72, 156, 165) or any(a.ndim > 2 and a.shape[-1] != 3 for a in arrays):
        raise InputError(f"the poses must be rotation vectors shaped (frames, 165), but are shaped {shapes}.")
    body = np.hstack([array.reshape(len(array), -1)[:, : 3 * BODY_JOINTS] for array in arrays])
    return body[:, : 3 * BODY_JOINTS].reshape(len(body), BODY_JOINTS, 3)


def _rate(archive: zipfile.ZipFile) -> float:
    rates = (_load(archive, key) for key in RATE_KEYS if f"{key}.npy" in archive.namelist())
    rate = next(rates, np.empty(0))
    if rate.size != 1:
        raise InputError("the file has no mocap_frame_rate. Give the frame rate with --fps.")
    return float(rate.item())


def _load(archive: zipfile.ZipFile, key: str) -> FloatArray:
    """One array of numbers. Its size is checked first, as numpy would allocate whatever the header claims."""
    entry = archive.getinfo(f"{key}.npy")
    if entry.file_size > MAX_ARRAY_BYTES:
        raise InputError(f"{key} is larger than the limit of {MAX_ARRAY_BYTES / 1e9:g} GB.")
    packed = min(entry.compress_size, Path(str(archive.filename)).stat().st_size)
    if entry.file_size > max(UNCHECKED_BYTES, MAX_COMPRESSION * packed):
        raise InputError(f"{key} unpacks to more than {MAX_COMPRESSION} times its size, which real motion never does.")
    with archive.open(entry) as file:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, _, dtype = read_header(file)
        if dtype.kind not in "fiu":
            raise InputError(f"{key} must hold plain numbers, not {dtype.name}. Pickled objects are never loaded.")
        if not 0 <= math.prod(shape) * dtype.itemsize <= entry.file_size:
            raise InputError(f"{key} claims the shape {shape}, which is more than the file holds.")
        file.seek(0)
        return npy.read_array(file, allow_pickle=False)
