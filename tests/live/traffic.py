"""Messages as robots send them, and two ways to score them without ROS: as the node does, and from a bag."""

import io
from functools import cache, partial
from typing import Any, NamedTuple

import av
import numpy as np
from rosbags.interfaces import Nodetype
from rosbags.rosbag1 import Writer as Ros1Writer
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore
from scenes import RATE, T0

from evaluator_ros.bags.message_types import known_types
from evaluator_ros.bags.options import BagOptions
from evaluator_ros.bags.scoring import score_bag
from evaluator_ros.core.pipeline.evaluation import Progress
from evaluator_ros.core.signals.motion import BODY
from evaluator_ros.core.verdict.results import Result
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.files.model_file import load_model
from evaluator_ros.messages.audio_types import AUDIO_CHUNK, AUDIO_INFO, AudioFormat
from evaluator_ros.messages.feed import DESCRIPTION, SPEAKING, Feed
from evaluator_ros.messages.joints import JOINT_STATE
from evaluator_ros.messages.readers import QUICK_READERS, message_reader
from evaluator_ros.messages.stamps import stamp_fields

store_of = cache(known_types)
reader_of = cache(lambda name: message_reader(name, partial(store_of(name).deserialize_cdr, typename=name)))
AUDIO_DATA = "audio_common_msgs/msg/AudioData"


class Sent(NamedTuple):
    arrival: float
    topic: str
    type_name: str
    message: Any

    def serialized(self):
        return bytes(store_of(self.type_name).serialize_cdr(self.message, self.type_name))


def build(type_name, fields, store=None):
    """A message from nested dictionaries. Fields that are not given are empty."""
    store, values = store or store_of(type_name), {}
    for name, (kind, detail) in store.fielddefs[type_name][1]:
        if kind == Nodetype.NAME:
            values[name] = build(detail, fields.get(name, {}), store)
        elif kind == Nodetype.BASE:
            values[name] = fields.get(name, "" if detail[0] == "string" else 0)
        elif detail[0][0] == Nodetype.BASE and detail[0][1][0] != "string":
            values[name] = np.ascontiguousarray(fields.get(name, []), detail[0][1][0])
        else:
            items = fields.get(name, [])
            values[name] = [build(detail[0][1], one, store) if isinstance(one, dict) else one for one in items]
    return store.types[type_name](**values)


def sent(arrival, topic, type_name, **fields):
    return Sent(arrival, topic, type_name, build(type_name, fields))


def header(stamp):
    return {"stamp": stamp_fields(stamp)}


def description(urdf, arrival=T0):
    return [sent(arrival, "/robot_description", DESCRIPTION, data=urdf)]


def speaking(flag, time):
    return [sent(T0 + time, "/speaking", SPEAKING, data=flag)]


def joint_state(names, positions, stamp, arrival):
    return sent(arrival, "/joint_states", JOINT_STATE, header=header(stamp), name=names, position=positions)


def on_time(time):
    return T0 + time


def unset(_):
    return 0.0


def joints(scene, times=None, names=None, stamp=on_time, arrival=on_time, change=lambda positions: positions):
    """`stamp` and `arrival` turn a time in the scene into the message's."""
    times = np.arange(0, scene.seconds, 0.02) if times is None else times
    names = names or scene.names
    rows = change(scene.positions(times))[:, [scene.names.index(name) for name in names]]
    return [joint_state(names, row, stamp(time), arrival(time)) for time, row in zip(times, rows, strict=True)]


def chunk(samples, stamp, arrival, rate=RATE):
    return sent(arrival, "/audio", AUDIO_CHUNK, header=header(stamp), sample_rate=rate, data=samples)


def voice(scene, size=512, rate=RATE, span=(0, np.inf), stamp=on_time, arrival=on_time):
    samples = scene.audio(rate)[: int(min(span[1], scene.seconds) * rate)]
    return [
        chunk(samples[first : first + size], stamp(first / rate), arrival(first / rate), rate)
        for first in range(int(span[0] * rate), len(samples), size)
    ]


def s16(samples):
    return np.round(samples * 32767).astype("<i2")


def as_bytes(values):
    return np.frombuffer(values if isinstance(values, bytes) else values.tobytes(), np.uint8)


def mp3(samples, rate, tagged=False):
    """As audio_capture streams it or, `tagged`, as a file."""
    file = io.BytesIO()
    options = {} if tagged else {"id3v2_version": "0", "write_xing": "0"}
    with av.open(file, "w", format="mp3", options=options) as container:
        stream = container.add_stream("libmp3lame", rate=rate, layout="mono", bit_rate=64_000)
        frame = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
        frame.sample_rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def audio_info(rate, coding, channels=1, sample_format="S16LE", arrival=T0):
    fields = {"sample_rate": rate, "coding_format": coding, "channels": channels, "sample_format": sample_format}
    return [sent(arrival, "/audio_info", AUDIO_INFO, **fields)]


class Encoding(NamedTuple):
    """One way to put a voice on a topic."""

    type_name: str
    rate: int
    encode: Any  # from mono samples to the stream of numbers that is cut into messages
    fields: Any  # from a piece of that stream and its stamp to the message's fields
    parameters: dict
    info: tuple = ()
    piece: int = 2001  # odd, so that it ends in the middle of a sample or of a frame
    per_second: int = 0  # of a stream that is longer than the scene
    sent_when_full: bool = False

    def traffic(self, scene, arrival=on_time):
        stream = self.encode(scene.audio(self.rate))
        per_second = self.per_second or len(stream) / scene.seconds
        times = {
            first: (first + self.piece * self.sent_when_full) / per_second
            for first in range(0, len(stream), self.piece)
        }
        return [*self.info] + [
            sent(arrival(time), "/audio", self.type_name, **self.fields(stream[first : first + self.piece], T0 + time))
            for first, time in times.items()
        ]


def _data(piece, _):
    return {"data": piece}


def _port_audio(number, field, rate, encode, channels=1):
    info = {"format": number, "rate": rate, "channels": channels}
    return Encoding(
        "audio_common_msgs/msg/AudioStamped",
        rate,
        encode,
        lambda piece, stamp: {"header": header(stamp), "audio": {"audio_data": {field: piece}, "info": info}},
        {},
    )


ENCODINGS = {
    "AudioChunk, stereo at 44.1 kHz": Encoding(
        AUDIO_CHUNK,
        44_100,
        lambda samples: samples.repeat(2),
        lambda piece, stamp: {"header": header(stamp), "sample_rate": 44_100, "channels": 2, "data": piece},
        {},
        piece=8001,
    ),
    "AudioData, MP3 with no AudioInfo": Encoding(
        AUDIO_DATA, RATE, lambda samples: as_bytes(mp3(samples, RATE)), _data, {"sample_rate": 48_000}, (), 501, 8000
    ),
    "AudioData, PCM with AudioInfo": Encoding(
        AUDIO_DATA, 22_050, lambda x: as_bytes(s16(x).repeat(2)), _data, {}, (*audio_info(22_050, "wave", 2),), 8001
    ),
    "AudioDataStamped, MP3 with AudioInfo": Encoding(
        "audio_common_msgs/msg/AudioDataStamped",
        44_100,
        lambda samples: as_bytes(mp3(samples, 44_100)),
        lambda piece, stamp: {"header": header(stamp), "audio": {"data": piece}},
        {},
        (*audio_info(44_100, "mp3"),),
        501,
        8000,
    ),
    "AudioStamped, float32": _port_audio(1, "float32_data", 22_050, lambda samples: samples),
    "AudioStamped, int32": _port_audio(2, "int32_data", RATE, lambda samples: s16(samples).astype("i4") << 16),
    "AudioStamped, stereo int16": _port_audio(8, "int16_data", RATE, lambda samples: s16(samples).repeat(2), 2),
    "AudioStamped, int8": _port_audio(16, "int8_data", RATE, lambda x: np.round(x / abs(x).max() * 127)),
    "AudioStamped, uint8": _port_audio(32, "uint8_data", RATE, lambda x: np.round(x / abs(x).max() * 127) + 128),
    "AudioBuffer, four microphones": Encoding(
        "naoqi_bridge_msgs/msg/AudioBuffer",
        48_000,
        lambda samples: s16(samples).repeat(4),
        lambda piece, stamp: {"header": header(stamp), "frequency": 48_000, "channel_map": [0, 2, 3, 5], "data": piece},
        {},
        piece=32768,  # 171 ms
        sent_when_full=True,
    ),
    "RawAudio": Encoding(
        "foxglove_msgs/msg/RawAudio",
        24_000,
        lambda samples: as_bytes(s16(samples)),
        lambda piece, stamp: {
            "timestamp": stamp_fields(stamp),
            "data": piece,
            "format": "pcm-s16",
            "sample_rate": 24_000,
            "number_of_channels": 1,
        },
        {},
    ),
    "UInt8MultiArray, big-endian stereo": Encoding(
        "std_msgs/msg/UInt8MultiArray",
        RATE,
        lambda samples: as_bytes(s16(samples).repeat(2).astype(">i2")),
        _data,
        {"sample_rate": RATE, "sample_format": "S16BE", "channels": 2},
        piece=4001,
    ),
    "Int16MultiArray": Encoding("std_msgs/msg/Int16MultiArray", RATE, s16, _data, {"sample_rate": RATE}),
    "Float32MultiArray": Encoding("std_msgs/msg/Float32MultiArray", RATE, np.asarray, _data, {"sample_rate": RATE}),
}


def in_order(traffic):
    return sorted(traffic, key=lambda one: one.arrival)


def score_as_node(traffic, ordered=in_order, audio_delay=0.0, **audio_format):
    """Scores as time passes, a few windows at once to be quick. Gives the result and the notes."""
    feed = Feed(Session(load_model()), None, (), AudioFormat(**audio_format), audio_delay)
    handlers = {
        "/audio": feed.on_audio,
        "/audio_info": feed.on_audio_info,
        "/joint_states": feed.motion.on_joints,
        "/speaking": feed.on_speaking,
        "/tf": feed.motion.on_transforms,
        "/tf_static": feed.motion.on_static_transforms,
        **{f"/poses/{point}": partial(feed.motion.on_pose, point) for point in BODY},
        "/robot_description": feed.motion.on_description,
    }
    live, steps, notes, tick = feed.live, [], set(), np.inf
    for arrival, topic, type_name, message in ordered(traffic):
        tick = tick if -0.3 < arrival - tick < 10 else arrival  # a jump in time
        while tick < arrival:
            steps.append(live.advance(tick))
            notes |= {*feed.warnings(), feed.cause()}
            tick += 0.17
        if type_name in QUICK_READERS:
            message = reader_of(type_name)(Sent(arrival, topic, type_name, message).serialized())
        handlers[topic](type_name, message, arrival)
    windows, utterances = Progress.join([*steps, live.finish()])
    notes |= {f"{name}: {count}" for name, count in live.counts.items()}
    return Result(live.model.label, live.session.summary(), windows, utterances, live.tracked()), sorted(notes)


def write_ros2(path, traffic, storage="MCAP", compression="NONE"):
    writer = Writer(path, version=9, storage_plugin=StoragePlugin[storage])
    writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    with writer:
        _write(writer, traffic, store_of, Sent.serialized)
    return path


@cache
def _ros1_store(type_name):
    store = get_typestore(Stores.ROS1_NOETIC)
    store.register({name: fields for name, fields in store_of(type_name).fielddefs.items() if name not in store.types})
    return store


def write_ros1(path, traffic, compression=None):
    def serialize(one):
        if hasattr(one.message, "header"):
            one.message.header.seq = 0
        return _ros1_store(one.type_name).serialize_ros1(one.message, one.type_name)

    writer = Ros1Writer(path)
    writer.chunk_threshold = 100_000
    if compression:
        writer.set_compression(Ros1Writer.CompressionFormat[compression])
    with writer:
        _write(writer, traffic, _ros1_store, serialize)
    return path


def _write(writer, traffic, stores, serialize):
    connections = {}
    for one in traffic:
        if one.topic not in connections:
            connections[one.topic] = writer.add_connection(one.topic, one.type_name, typestore=stores(one.type_name))
        writer.write(connections[one.topic], round(one.arrival * 1e9), serialize(one))


def score_as_bag(path, traffic, **options):
    return score_bag(write_ros2(path, in_order(traffic)), load_model(), options=BagOptions(**options))
