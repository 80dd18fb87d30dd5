import io
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from evaluator_ros.body.skeleton import skeleton_motion
from evaluator_ros.body.smplx import SKELETON
from evaluator_ros.errors import InputError
from evaluator_ros.files.motion import read_motion

POSES = np.random.default_rng(0).normal(0, 0.2, (20, 165))
POSES[0] = 0


def npz(**arrays):
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)
    return file.getvalue()


def posed_by_scipy():
    places, facings = {None: np.zeros((20, 3))}, {None: Rotation.identity(20)}
    for name, (index, parent, offset) in SKELETON.items():
        places[name] = places[parent] + facings[parent].apply(offset)
        facings[name] = facings[parent] * Rotation.from_rotvec(POSES[:, 3 * index : 3 * index + 3])
    return skeleton_motion(np.arange(20) / 30, {name: places[name] for name in SKELETON})


@pytest.mark.parametrize(
    "arrays",
    [
        {"poses": POSES, "mocap_frame_rate": 30, "gender": np.array([{"never": "loaded"}])},
        {"poses": POSES[:, :156], "mocap_framerate": [30.0]},
        {"poses": np.asfortranarray(POSES.astype(">f4")), "fps": 30},
        {"poses": POSES.reshape(1, 20, 55, 3), "fps": 30},
        {"global_orient": POSES[:, :3], "body_pose": POSES[:, 3:66], "fps": 30},
    ],
)
def test_poses_drive_the_built_in_skeleton(read, arrays):
    motion, expected = read("a.npz", npz(**arrays)), posed_by_scipy()
    assert_allclose(motion.points, expected.points, atol=1e-5)
    assert_allclose(motion.times, expected.times)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"not a zip", "no readable .npz"),
        (npz(poses=POSES, fps=30)[:-300], "no readable .npz"),
        (npz(poses=POSES, fps=30)[100:], "no readable .npz"),
        (npz(poses=POSES), "--fps"),
        (npz(motion=POSES), "the arrays are motion"),
        (npz(poses=POSES[:, :100], fps=30), r"shaped \(20, 100\)"),
        (npz(poses=np.array([{"a": 1}]), fps=30), "Pickled objects are never loaded"),
    ],
    ids=range(7),
)
def test_a_broken_file_gets_a_message_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read("a.npz", content)


def test_a_long_file_is_never_held_whole(tmp_path):
    np.savez(tmp_path / "a.npz", poses=np.tile(POSES, (6000, 1)), fps=30)
    tracemalloc.start()
    motion = read_motion(tmp_path / "a.npz")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (tmp_path / "a.npz").stat().st_size / 3
    assert_allclose(motion.points, np.tile(posed_by_scipy().points, (6000, 1, 1)), atol=1e-5)
