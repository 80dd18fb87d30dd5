"""A body that is known by TF or by poses scores as it does by its joints."""

from functools import cache, partial
from itertools import pairwise

import numpy as np
import pytest
import soundfile
from framed import as_poses, as_tf, transforms
from hypothesis import given
from hypothesis import strategies as st
from performances import evaluator
from scenes import RATE, T0, assert_same, from_file, recorded, scripted
from scipy.spatial.transform import Rotation
from traffic import description, in_order, joints, score_as_bag, score_as_node, voice, write_ros2

from evaluator_ros.body.chain import placement
from evaluator_ros.body.frames import Frame, FrameBody
from evaluator_ros.core.signals.motion import BODY
from evaluator_ros.errors import InputError

SCENE = scripted()
SOURCES = {"tf": cache(as_tf), "poses": cache(as_poses)}


@pytest.fixture(params=["node", "bag"])
def score(request, tmp_path):
    return score_as_node if request.param == "node" else partial(score_as_bag, tmp_path / "bag")


@pytest.mark.parametrize("source", SOURCES)
def test_frames_alone_are_enough(source, score):
    result, _ = score(voice(SCENE) + SOURCES[source](SCENE))
    assert_same(result, from_file(SCENE))
    assert result.tracked["left_hand"] == {"tf": "l_wrist", "poses": "left_hand"}[source]


def test_peppers_frames(shared, tmp_path):
    scene = recorded(shared)
    result, _ = score_as_bag(tmp_path / "bag", voice(scene) + as_tf(scene))
    assert_same(result, from_file(scene))
    assert list(result.tracked.values()) == ["l_wrist", "r_wrist", "Head"]


def test_joint_states_with_a_urdf_come_first(score):
    frozen = joints(SCENE, change=np.zeros_like)
    result, _ = score(description(SCENE.urdf) + voice(SCENE) + frozen + SOURCES["tf"](SCENE))
    assert result.verdict.verdict == "still"


def test_it_stays_with_one_body_when_another_comes(score):
    taller = type(SCENE)(
        SCENE.samples, SCENE.urdf.replace("0 0 0.8", "0 0 1.8"), SCENE.names, SCENE.times, 0 * SCENE.angles
    )
    other = [one for one in as_tf(taller, "_b") if one.arrival > T0 + 5 or one.topic == "/tf_static"]
    result, _ = score(voice(SCENE) + SOURCES["tf"](SCENE) + other)
    assert_same(result, from_file(SCENE))


def test_poses_in_the_world_get_a_note(tmp_path):
    _, notes = score_as_bag(tmp_path / "bag", voice(SCENE) + as_poses(SCENE, "map"))
    assert notes == ["the points are given in map, so of the body's own motion only steady travel was removed"]


def test_driving_is_no_gesture_in_poses_of_the_world(score):
    driven = as_poses(SCENE, "map")
    for one in driven:
        one.message.pose.position.y += 0.7 * (one.arrival - T0)
    assert score(voice(SCENE) + driven)[0].verdict.score == pytest.approx(from_file(SCENE).verdict.score, abs=0.03)


def test_frames_that_hold_no_body_are_named(tmp_path):
    edges = [(parent, child, placement((5, 0, 0))) for parent, child in pairwise(["map", "odom", "base", "wheel"])]
    wheels = [transforms(time, *edges) for time in np.arange(0, 5, 0.1)]
    with pytest.raises(InputError, match="the limbs end in wheel"):
        score_as_bag(tmp_path / "bag", voice(SCENE) + wheels)


def chain(parent, *bones):
    """Each bone is a name, its place in the one before, and whether it moves."""
    parents = [parent, *(name for name, *_ in bones)]
    return {name: Frame(parents[at], (*place, 0, 0, 0, 1), moves) for at, (name, place, moves) in enumerate(bones)}


def ros4hri(person, here=(0, 0, 0)):
    """The frames of REP 155, with a link for each axis of a joint."""
    frames = chain("camera", ("body", (2, 0, 0), True), ("waist", here, True), ("torso", (0, 0, 0.5), False))
    frames |= chain("torso", ("r_head", (0, 0, 0.1), True), ("y_head", here, True), ("head", here, True))
    for side, y in (("l", 0.2), ("r", -0.2)):
        for parent, root, middle, end in (("torso", "shoulder", "elbow", "wrist"), ("body", "hip", "knee", "ankle")):
            axes = (
                (f"{side}_y_{root}", (0, y, 0), True),
                (f"{side}_p_{root}", here, True),
                (f"{side}_{root}", here, True),
            )
            frames |= chain(
                parent, *axes, (f"{side}_{middle}", (0, 0, -0.3), True), (f"{side}_{end}", (0, 0, -0.3), False)
            )
    return {f"{name}_{person}": frame._replace(parent=f"{frame.parent}_{person}") for name, frame in frames.items()}


def avatar():
    """Every bone moves, down to the fingers."""

    def bones(parent, names, step):
        return chain(parent, *((name, step, True) for name in names))

    frames = bones("world", ["Hips"], (0, 0, 1)) | bones("Hips", ["Spine", "Spine1", "Spine2"], (0, 0, 0.13))
    frames |= bones("Spine2", ["Neck", "Head", "HeadTop_End"], (0, 0, 0.12))
    for side, y in (("Left", 1), ("Right", -1)):
        frames |= bones("Hips", [side + name for name in ("UpLeg", "Leg", "Foot")], (0, 0.05 * y, -0.3))
        frames |= bones("Spine2", [side + name for name in ("Shoulder", "Arm", "ForeArm", "Hand")], (0, 0.18 * y, 0))
        for finger in ("Thumb", "Index", "Middle", "Ring", "Pinky"):
            frames |= bones(f"{side}Hand", [f"{side}Hand{finger}{number}" for number in "123"], (0, 0.04 * y, 0))
    return frames


@pytest.mark.parametrize(
    ("frames", "hands", "head"),
    [
        (ros4hri("b8f2a"), ["l_wrist_b8f2a", "r_wrist_b8f2a"], "head_b8f2a"),
        (avatar(), ["LeftHand", "RightHand"], "Head"),
    ],
)
def test_a_skeletons_frames_are_found(frames, hands, head):
    assert list(FrameBody(frames, BODY, ()).tracked.values()) == [*hands, head]


@given(st.sampled_from(list(Rotation.create_group("O"))), st.floats(-3, 3))
def test_the_nose_is_forward_however_the_heads_frame_is_drawn_and_the_body_is_turned(drawn, heading):
    def frames(nod):
        head = Rotation.from_euler("y", nod) * drawn
        poses = {"base_link": ("map", Rotation.from_euler("z", heading)), "head": ("base_link", head)}
        return {name: Frame(parent, (0, 0, 1, *turn.as_quat()), True) for name, (parent, turn) in poses.items()}

    body = FrameBody(frames(0), BODY, ())
    noses = body.points(np.array([frames(nod)["head"].pose for nod in (0, np.pi / 2)]))
    np.testing.assert_allclose(noses[:, 0], [[0.1, 0, 1.05], [0.05, 0, 0.9]], atol=1e-9)


@pytest.mark.parametrize("motion", ["joints", "tf"])
def test_a_sound_file_with_a_bag_of_motion(motion, tmp_path, capsys):
    traffic = description(SCENE.urdf) + joints(SCENE) if motion == "joints" else SOURCES["tf"](SCENE)
    take = tmp_path / "a.wav", write_ros2(tmp_path / "bag", in_order(traffic))
    soundfile.write(take[0], SCENE.samples[RATE // 2 :], RATE)
    _, (scored,), _ = evaluator(capsys, "score", *take, "--audio-delay", 0.5, "--json")
    assert scored["score"] == pytest.approx(from_file(SCENE).verdict.score, abs=0.02)
    soundfile.write(take[0], SCENE.samples[: 5 * RATE], RATE)
    assert "the audio lasts 5.0 s" in evaluator(capsys, "score", *take)[2]
