"""Message definitions for rosbags: a bag's own or, where it holds none, those that we know."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Any

from rosbags.typesys import Stores, get_types_from_idl, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from evaluator_ros.bags.storage import Topic
from evaluator_ros.messages.readers import message_reader

HEADER = "std_msgs/Header header"
IDL_SEPARATOR = "=" * 80 + "\n"

# The fields of other projects' audio messages, by where they come from. Two packages share one name.
AUDIO_PACKAGES = {
    "ros-drivers": {
        "audio_common_msgs/msg/AudioData": ["uint8[] data"],
        "audio_common_msgs/msg/AudioDataStamped": [HEADER, "AudioData audio"],
        "audio_common_msgs/msg/AudioInfo": [
            "uint8 channels",
            "uint32 sample_rate",
            "string sample_format",
            "uint32 bitrate",
            "string coding_format",
        ],
    },
    "mgonzs13": {
        "audio_common_msgs/msg/AudioData": [
            f"{number}[] {number}_data" for number in ("float32", "int32", "int16", "int8", "uint8")
        ],
        "audio_common_msgs/msg/AudioInfo": ["int32 format", "int32 channels", "int32 rate", "int32 chunk"],
        "audio_common_msgs/msg/Audio": ["AudioData audio_data", "AudioInfo info"],
        "audio_common_msgs/msg/AudioStamped": [HEADER, "Audio audio"],
    },
    "naoqi": {"naoqi_bridge_msgs/msg/AudioBuffer": [HEADER, "uint16 frequency", "uint8[] channel_map", "int16[] data"]},
    "foxglove": {
        "foxglove_msgs/msg/RawAudio": [
            "builtin_interfaces/Time timestamp",
            "uint8[] data",
            "string format",
            "uint32 sample_rate",
            "uint32 number_of_channels",
        ],
    },
}


def known_types(type_name: str = "") -> Typestore:
    """ROS 2's own types and ours, with the audio package that holds `type_name`."""
    store = get_typestore(Stores.ROS2_HUMBLE)
    for file in files("evaluator_ros.definitions").iterdir():
        if file.name.endswith(".msg"):
            store.register(get_types_from_msg(file.read_text("utf-8"), f"evaluator_ros/msg/{file.name[:-4]}"))
    for name, fields in next((types for types in AUDIO_PACKAGES.values() if type_name in types), {}).items():
        store.register(get_types_from_msg("\n".join(fields), name))
    return store


def deserializer(topic: Topic) -> Callable[[bytes], Any]:
    """Each topic has a store of its own, as two may define one name differently."""
    store = get_typestore(Stores.EMPTY) if topic.definition else known_types(topic.type_name)
    if topic.definition.startswith(IDL_SEPARATOR):
        for part in topic.definition.split(IDL_SEPARATOR)[1:]:
            store.register(get_types_from_idl(part.partition("\n")[2]))
    elif topic.definition:
        store.register(get_types_from_msg(topic.definition, topic.type_name))
    store.get_msgdef(topic.type_name)
    is_cdr = topic.encoding != "ros1"
    deserialize = partial(store.deserialize_cdr if is_cdr else store.deserialize_ros1, typename=topic.type_name)
    return message_reader(topic.type_name, deserialize, is_cdr)
