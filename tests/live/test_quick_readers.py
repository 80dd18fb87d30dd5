"""The quick readers of joint states and TF against rosbags."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from traffic import header, sent, store_of

from evaluator_ros.messages.joints import JOINT_STATE, JointReader
from evaluator_ros.messages.transforms import TRANSFORMS, TransformReader

NUMBERS = st.lists(st.floats(allow_nan=False), min_size=4, max_size=4)
TEXT = st.text("aé_", max_size=9)


def counting(reader, type_name, is_cdr):
    """The reader of messages as ROS 2 or ROS 1 sends them, and the calls that it makes of rosbags."""
    calls, store = [], store_of(type_name)
    read = reader(lambda data: calls.append(data) or store.deserialize_cdr(latest[0], type_name), is_cdr)
    latest = []

    def read_cdr(data):
        latest[:] = [data]
        return read(data if is_cdr else bytes(store.cdr_to_ros1(data, type_name)))

    return read_cdr, calls


@given(
    st.lists(st.tuples(TEXT, st.lists(TEXT, max_size=4), st.integers(0, 4)), min_size=1, max_size=3),
    NUMBERS,
    st.booleans(),
)
def test_joint_states_are_read_with_one_call_of_rosbags_a_layout(layouts, numbers, is_cdr):
    read, calls = counting(JointReader, JOINT_STATE, is_cdr)
    for lap in range(3):
        for frame, names, count in layouts:
            positions, stamped = (numbers * 2)[lap : lap + count], header(lap + 0.25) | {"frame_id": frame}
            data = sent(0, "", JOINT_STATE, header=stamped, name=names, position=positions, effort=numbers).serialized()
            joints = read(data)
            assert (list(joints.names), list(joints.positions), joints.stamp) == (names, positions, lap + 0.25)
    assert len(calls) <= len(layouts)


@given(
    st.lists(st.lists(st.tuples(TEXT.map("p".__add__), TEXT), max_size=3), min_size=1, max_size=3),
    NUMBERS,
    st.booleans(),
)
def test_so_are_transforms(layouts, numbers, is_cdr):
    read, calls = counting(TransformReader, TRANSFORMS, is_cdr)
    for lap in range(3):
        for links in layouts:
            poses = [tuple((numbers * 3)[lap + index :][:7]) for index in range(len(links))]
            fields = [
                {
                    "header": header(lap + index / 4) | {"frame_id": parent},
                    "child_frame_id": child,
                    "transform": {
                        "translation": dict(zip("xyz", pose[:3], strict=True)),
                        "rotation": dict(zip("xyzw", pose[3:], strict=True)),
                    },
                }
                for index, ((parent, child), pose) in enumerate(zip(links, poses, strict=True))
            ]
            transforms = read(sent(0, "", TRANSFORMS, transforms=fields).serialized())
            assert transforms.links == links
            assert [(transforms.pose(n), transforms.stamp(n)) for n in range(len(links))] == [
                (pose, lap + n / 4) for n, pose in enumerate(poses)
            ]
    assert len(calls) <= len(layouts)


def test_a_message_cut_short_is_refused():
    read = JointReader(partial(store_of(JOINT_STATE).deserialize_cdr, typename=JOINT_STATE))
    data = sent(0, "", JOINT_STATE, name=["elbow"], position=[1.0]).serialized()
    read(data)
    with pytest.raises(Exception, match="buffer"):
        read(data[:-12])
