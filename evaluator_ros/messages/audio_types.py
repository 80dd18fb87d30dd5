"""Where each audio message type keeps its samples, its time and its format. A new type is one entry in READERS."""

from collections.abc import Callable
from typing import Any, NamedTuple

from evaluator_ros.errors import InputError
from evaluator_ros.messages.stamps import to_seconds


class AudioFormat(NamedTuple):
    """Zero or empty stands for "not stated". `sample_format` is a GStreamer name, such as S16LE."""

    sample_rate: int = 0
    sample_format: str = ""
    channels: int = 0

    def completed_by(self, other: "AudioFormat") -> "AudioFormat":
        return self if all(self) else AudioFormat(self[0] or other[0], self[1] or other[1], self[2] or other[2])


class Packet(NamedTuple):
    """What one message holds. `data` is any buffer; `stamp` is in seconds, 0 if unset."""

    data: Any
    format: AudioFormat = AudioFormat()
    stamp: float = 0.0
    marks_end: bool = False  # whether its stamp and its arrival mark its last sample, and not its first


AUDIO_CHUNK = "evaluator_ros/msg/AudioChunk"
AUDIO_INFO = "audio_common_msgs/msg/AudioInfo"

# PortAudio's format numbers, with the field that each fills.
PORTAUDIO_FORMATS = {
    1: ("float32_data", "F32LE"),
    2: ("int32_data", "S32LE"),
    8: ("int16_data", "S16LE"),
    16: ("int8_data", "S8"),
    32: ("uint8_data", "U8"),
}


def _audio_chunk(message: Any) -> Packet:
    stated = AudioFormat(message.sample_rate, "F32LE", message.channels or 1)
    return Packet(message.data, stated, to_seconds(message.header.stamp))


def _audio_stamped(message: Any) -> Packet:
    info = message.audio.info
    if info.format not in PORTAUDIO_FORMATS:
        raise InputError(f"the audio's format is {info.format}, not one of {', '.join(map(str, PORTAUDIO_FORMATS))}")
    field, sample_format = PORTAUDIO_FORMATS[info.format]
    stated = AudioFormat(info.rate, sample_format, info.channels)
    return Packet(getattr(message.audio.audio_data, field), stated, to_seconds(message.header.stamp))


def _audio_buffer(message: Any) -> Packet:
    channel_map = message.channelMap if hasattr(message, "channelMap") else message.channel_map  # ROS 1, ROS 2
    stated = AudioFormat(message.frequency, "S16LE", len(channel_map))
    return Packet(
        message.data, stated, to_seconds(message.header.stamp), marks_end=True
    )  # naoqi_driver stamps a full buffer


def _raw_audio(message: Any) -> Packet:
    if message.format != "pcm-s16":
        raise InputError(f"the audio's format is {message.format[:40]!r}, not 'pcm-s16'")
    stated = AudioFormat(message.sample_rate, "S16LE", message.number_of_channels)
    return Packet(message.data, stated, to_seconds(message.timestamp))


# Arrays of numbers, which may hold anything else as well.
ARRAY_READERS: dict[str, Callable[[Any], Packet]] = {
    "std_msgs/msg/UInt8MultiArray": lambda message: Packet(message.data),
    "std_msgs/msg/Int16MultiArray": lambda message: Packet(message.data, AudioFormat(sample_format="S16LE")),
    "std_msgs/msg/Float32MultiArray": lambda message: Packet(message.data, AudioFormat(sample_format="F32LE")),
}

READERS: dict[str, Callable[[Any], Packet]] = {
    AUDIO_CHUNK: _audio_chunk,
    "audio_common_msgs/msg/AudioData": lambda message: Packet(message.data),
    "audio_common_msgs/msg/AudioDataStamped": lambda message: Packet(
        message.audio.data, stamp=to_seconds(message.header.stamp)
    ),
    "audio_common_msgs/msg/AudioStamped": _audio_stamped,
    "naoqi_bridge_msgs/msg/AudioBuffer": _audio_buffer,
    "foxglove_msgs/msg/RawAudio": _raw_audio,
    **ARRAY_READERS,
}


def info_topic(audio_topic: str) -> str:
    """Where audio_capture publishes the `AudioInfo` of an audio topic."""
    return f"{audio_topic.rpartition('/')[0]}/audio_info"


def read_packet(type_name: str, message: Any) -> Packet:
    try:
        return READERS[type_name](message)
    except AttributeError as error:
        raise InputError(f"this {type_name} has no field {error.name!r}: another package has the same name") from error
