"""The real files open, and formats that hold the same recording agree."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from evaluator_ros.api import score_files
from evaluator_ros.files.motion import read_motion


@pytest.mark.parametrize(
    ("name", "seconds"),
    [
        ("samples/motion/beat2_1_wayne_0_1_1.bvh", 8.33),
        ("samples/motion/beat2_2_scott_0_1_1.npz", 63.53),
        ("samples/motion/genea_StudySeq1_20fps_no_time_column.csv", 9.3),
        ("samples/motion/genea_TestSeq010.bvh", 29.98),
        ("samples/motion/tts_agent_E1_C4_L9.bvh", 1.53),
        ("samples/robots/pepper_067_Speech_2.csv", 68.8),
        ("samples/robots/pepper_rebl.csv", 202.96),
        ("corpus/show/oliver_216111_000932.csv", 10),  # its head lies before its shoulders, as if z were up
    ],
)
def test_hands_are_before_and_below_the_shoulders_and_on_their_own_sides(shared, name, seconds):
    urdf = shared / "samples/robots/pepper.urdf"
    motion = read_motion(shared / name, urdf=urdf, fps=20 if "20fps" in name else None)
    forward, left, up = np.median(motion.points, axis=0).T
    assert motion.seconds == pytest.approx(seconds, abs=0.01)
    assert np.isfinite(motion.points).all()
    assert ((forward > 0) & (forward < 0.4) & (up > -0.6) & (up < 0)).all()
    assert 0.4 > left[0] > 0 > left[1] > -0.4


def test_smplx_scores_the_same_as_its_table(shared):
    clip = shared / "corpus/beat2/2_scott_0_1_1"
    poses, table = shared / "samples/motion/beat2_2_scott_0_1_1.npz", clip.with_suffix(".csv")
    assert_allclose(read_motion(poses).points, read_motion(table).points, atol=0.12)
    first, second = (score_files(clip.with_suffix(".flac"), motion).verdict for motion in (poses, table))
    assert first.score == pytest.approx(second.score, abs=0.02)
    # The table has no rotation of the head, so only the hands are the same points.
    assert first.parts["hands"].synchrony == pytest.approx(second.parts["hands"].synchrony, abs=0.02)
