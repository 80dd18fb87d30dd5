"""Which types of message have a quick reader of our own, for topics and bags alike."""

from collections.abc import Callable
from typing import Any

from evaluator_ros.messages.joints import JOINT_STATE, JointReader
from evaluator_ros.messages.transforms import OLD_TRANSFORMS, TRANSFORMS, TransformReader

Reader = Callable[[bytes], Any]
QUICK_READERS: dict[str, Callable[[Reader, bool], Reader]] = {
    JOINT_STATE: JointReader,
    TRANSFORMS: TransformReader,
    OLD_TRANSFORMS: TransformReader,
}


def message_reader(type_name: str, deserialize: Reader, is_cdr: bool = True) -> Reader:
    """It gives joint states as `Joints`, TF as `Transforms`, and all else as `deserialize` does."""
    return QUICK_READERS[type_name](deserialize, is_cdr) if type_name in QUICK_READERS else deserialize
