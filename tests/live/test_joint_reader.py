"""The quick reader of joint states against rosbags."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from traffic import header, sent, store_of

from evaluator_ros.messages.joints import JOINT_STATE, JointReader

NUMBERS = st.lists(st.floats(allow_nan=False), min_size=4, max_size=4)
TEXT = st.text("aé_", max_size=9)


@given(st.lists(st.tuples(TEXT, st.lists(TEXT, max_size=4), st.integers(0, 4)), min_size=1, max_size=3), NUMBERS)
def test_it_reads_what_rosbags_reads_with_few_calls_of_it(layouts, numbers):
    calls, deserialize = [], partial(store_of(JOINT_STATE).deserialize_cdr, typename=JOINT_STATE)
    read = JointReader(lambda data: calls.append(data) or deserialize(data))
    for lap in range(3):
        for frame, names, count in layouts:
            positions, stamped = (numbers * 2)[lap : lap + count], header(lap + 0.25) | {"frame_id": frame}
            data = sent(0, "", JOINT_STATE, header=stamped, name=names, position=positions, effort=numbers).serialized()
            joints = read(data)
            assert (list(joints.names), list(joints.positions), joints.stamp) == (names, positions, lap + 0.25)
    assert len(calls) <= sum(1 if count else 3 for _, _, count in layouts)


def test_a_message_cut_short_is_refused():
    read = JointReader(partial(store_of(JOINT_STATE).deserialize_cdr, typename=JOINT_STATE))
    data = sent(0, "", JOINT_STATE, name=["elbow"], position=[1.0]).serialized()
    read(data)
    with pytest.raises(Exception, match="buffer"):
        read(data[:-12])
