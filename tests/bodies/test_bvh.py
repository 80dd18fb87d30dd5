import re
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from puppet import FPS, Z_UP, Puppet
from scipy.spatial.transform import Rotation

from evaluator_ros.errors import InputError
from evaluator_ros.files import text as text_files
from evaluator_ros.files.motion import read_motion

PUPPET = Puppet()
CLEAN = PUPPET.bvh()


def assert_same(motion, puppet=PUPPET):
    assert_allclose(motion.points, puppet.expected, atol=1e-5)
    assert_allclose(motion.times, puppet.times, atol=1e-9)


@given(
    orders=st.lists(st.sampled_from(["".join(order) for order in permutations("XYZ")]), min_size=1, max_size=5),
    positions=st.sampled_from([None, "whole", "added"]),
    unit=st.sampled_from([1, 0.01, 0.001]),
    z_up=st.booleans(),
    facing=st.floats(-180, 180),
)
def test_any_channels_unit_up_axis_and_facing(tmp_path_factory, orders, positions, unit, z_up, facing):
    stage = Rotation.from_euler("y", facing, degrees=True)
    path = tmp_path_factory.mktemp("bvh") / "take.bvh"
    path.write_text(Puppet(stage=Z_UP * stage if z_up else stage, unit=unit).bvh(orders, positions=positions))
    assert_same(read_motion(path))


def test_a_unit_of_its_own_is_scaled_by_the_shoulders(read):
    assert_allclose(read("a.bvh", Puppet(unit=0.056).bvh()).points, PUPPET.expected, atol=0.005)


def spelled(template, *parts):
    words = dict(zip(("Shoulder", "Arm", "ForeArm", "Hand"), parts, strict=True))

    def rename(name):
        match = re.fullmatch("(Left|Right)(.*)", name)
        return template.format(side=match[1], s=match[1][0], part=words[match[2]]) if match else name

    return rename


@pytest.mark.parametrize(
    "rename",
    [
        "mixamorig:{}".format,
        "mixamorig{}".format,
        "Character1_{}".format,
        str.upper,
        spelled("Bip01 {s} {part}", "Clavicle", "UpperArm", "Forearm", "Hand"),
        spelled("{side}_{part}", "collar", "shoulder", "elbow", "wrist"),
        spelled("{part}.{s}", "shoulder", "upper_arm", "forearm", "hand"),
        spelled("{part}_{s}", "clavicle", "shoulder", "lower_arm", "hand"),
        spelled("b_{s}_{part}", "shoulder", "arm", "forearm", "wrist"),
        spelled("{s}{part}", "Collar", "Shldr", "ForeArm", "Hand"),
        spelled("{part}{side}", "Clavicle", "Shoulder", "Elbow", "Wrist"),
    ],
)
def test_hands_are_found_however_they_are_spelled(read, rename):
    assert_same(read("a.bvh", PUPPET.bvh(rename=rename)))


def test_unknown_names_are_listed_with_the_option_that_takes_them(read):
    text = PUPPET.bvh(rename=spelled("{part}{s}9", "Clavicule", "Bras", "Coude", "Main"))
    with pytest.raises(InputError, match=r"MainL9.*MainR9.*--links"):
        read("a.bvh", text)
    assert_same(read("a.bvh", text, links=["MainL9", "mainr9", "BrasL9", "BrasR9"]))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("Frames: 45", "Frames: 7"),
        lambda text: text.replace("Frames: 45", "Frames:90000"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \r"),
        lambda text: text.replace(" ", "\t"),
        lambda text: text.replace("\n", "\n\n") + " \n",
        lambda text: text.replace("\n{", " {").replace("\nCHANNELS", " CHANNELS"),
        lambda text: "\ufeff" + text.lower().rstrip(),
        lambda text: text.replace(".", ","),
        lambda text: text.replace("0.033333", "0.0333"),
        lambda text: text + "1.0 0.9 -2",
    ],
)
def test_the_layout_of_the_text_changes_nothing(read, change, monkeypatch):
    monkeypatch.setattr(text_files, "BLOCK_CHARACTERS", 5000)
    assert_same(read("TAKE.BVH", change(CLEAN)))


@pytest.mark.parametrize(("frame_time", "fps"), [(0.05, 20), (0.04, 25), (0.017, 60), (0.01, 100), (0.033367, 29.97)])
def test_the_rate_comes_from_the_frame_time(read, frame_time, fps):
    assert 1 / read("a.bvh", CLEAN.replace("0.033333", str(frame_time))).times[1] == pytest.approx(fps, abs=1e-3)


def test_fps_overrides_the_frame_time(read):
    assert_same(read("a.bvh", CLEAN.replace("0.033333", "0"), fps=FPS))


def test_a_lost_frame_is_nan(read):
    lines = CLEAN.splitlines()
    lines[-5] = re.sub(r"\S+", "NA", lines[-5])
    assert np.flatnonzero(np.isnan(read("a.bvh", "\n".join(lines)).points).any(axis=(1, 2))).tolist() == [40]


def test_the_head_point_moves_when_only_the_head_turns(read):
    points = read("a.bvh", Puppet(moving=["Head"]).bvh(), points=["head"]).points
    assert_allclose(points.mean(axis=0), [[0.12, 0, 0.22]], atol=0.01)
    assert (np.ptp(points, axis=0) > 0.005).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no whole BVH"),
        (CLEAN[:400], "no whole BVH|expected a count|three numbers"),
        (CLEAN.partition("0.033333")[0] + "0.033333\n", "no frames"),
        (CLEAN.replace("0.033333", "0"), "--fps"),
        (CLEAN.replace("0.033333", "33.3"), "--fps"),
        (CLEAN.replace("}\n", "", 1), "braces"),
        (CLEAN.replace("CHANNELS 3", "CHANNELS 4", 1), "line 9: expected a count"),
        (CLEAN.replace("Yrotation", "Wrotation"), "expected a count"),
        (CLEAN.replace("\n1.050000 ", "\n"), "frame 4 has 35 values, but there are 36 channels"),
        (CLEAN.replace("\n1.000000 ", "\none "), "frame 1: 'one ' is not a number"),
        (CLEAN.replace("JOINT Head", "JOINT LeftHand"), "several joints are named LeftHand"),
        (re.sub("OFFSET.*", "OFFSET 0 0 0", CLEAN), "never seen apart"),
        (CLEAN.replace("JOINT Spine", "End Site").replace("JOINT Head", "JOINT Site"), "'joint' is out of place"),
        (CLEAN.replace("OFFSET 0.0 0.3", "OFFSET inf 0.3"), "an OFFSET needs three numbers"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_file_gets_a_message_with_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read("a.bvh", text)
