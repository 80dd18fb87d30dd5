"""Finds the topics of a bag that play each role."""

import re
from collections.abc import Collection, Sequence

from evaluator_ros.bags.bag import Bag
from evaluator_ros.bags.storage import Topic
from evaluator_ros.body.names import find_pair, find_part, name_hands
from evaluator_ros.body.skeleton import HAND_NAMES, HEADS
from evaluator_ros.errors import InputError
from evaluator_ros.messages.audio_types import ARRAY_READERS, AUDIO_INFO, READERS, info_topic
from evaluator_ros.messages.feed import DESCRIPTION, SPEAKING, TEXT
from evaluator_ros.messages.transforms import OLD_TRANSFORMS, POSE, TRANSFORMS

# One name may stand for several `Topic`s: in a ROS 1 bag, publishers may word one definition differently.
Topics = list[Topic]


def of_type(bag: Bag, types: Collection[str]) -> Topics:
    return [topic for topic in bag.topics if topic.type_name in types]


def choose(candidates: Topics, wanted: str, option: str) -> Topics:
    """The candidate that the user named, or else the only one. Empty if there is none."""
    names = sorted({topic.name for topic in candidates})
    if wanted:
        named = [topic for topic in candidates if topic.name.strip("/") == wanted.strip("/")]
        if not named:
            choices = f"Choose from {', '.join(names)}." if names else "It has none."
            raise InputError(f"{option}: the bag has no topic {wanted} of the right type. {choices}")
        return named
    if len(names) > 1:
        raise InputError(f"several topics could be meant: {', '.join(names)}. Choose one with {option}.")
    return candidates


def find_audio(bag: Bag, wanted: str) -> Topics:
    """Plain arrays count only where no topic has an audio type."""
    typed = [] if wanted else of_type(bag, READERS.keys() - ARRAY_READERS.keys())
    return choose(typed or of_type(bag, READERS), wanted, "--audio-topic")


def find_audio_info(bag: Bag, audio: Topic) -> Topics:
    infos = of_type(bag, [AUDIO_INFO])
    beside = [topic for topic in infos if topic.name == info_topic(audio.name)]
    # One that lies elsewhere is this audio's only if it cannot be another's.
    alone = len(infos) == 1 and all(topic.name == audio.name for topic in of_type(bag, READERS.keys() - ARRAY_READERS))
    return beside or (infos if alone else [])


def find_description(bag: Bag, wanted: str) -> Topics:
    texts = of_type(bag, [DESCRIPTION])
    if not wanted:
        named = _called(texts, "robot_description")
        texts = named or [topic for topic in texts if "<robot" in getattr(bag.first([topic]), "data", "")]
    return choose(texts, wanted, "--description-topic")


def find_speaking(bag: Bag, wanted: str) -> Topics:
    flags = of_type(bag, [SPEAKING])
    return choose(flags if wanted else _called(flags, "speaking"), wanted, "--speaking-topic")


def find_text(bag: Bag, audio: Topic) -> Topics:
    """Where several robots speak, that in the audio's namespace."""
    texts = _called(of_type(bag, [TEXT]), "text")
    return [topic for topic in texts if len(texts) == 1 or audio.name.startswith(topic.name.removesuffix("text"))]


def find_transforms(bag: Bag, name: str) -> Topics:
    """Those called tf or tf_static."""
    return _called(of_type(bag, [TRANSFORMS, OLD_TRANSFORMS]), name)


def find_poses(bag: Bag) -> dict[str, Topics]:
    """For each point, the topic that is named after it, such as /left_wrist/pose."""
    candidates = of_type(bag, [POSE])
    plain = {re.sub(r"pose(s|_?stamped)?", "", topic.name, flags=re.IGNORECASE): topic.name for topic in candidates}
    named = name_hands(find_pair(plain, HAND_NAMES)) | {"head": find_part(plain, HEADS) or ""}
    return {point: [one for one in candidates if one.name == plain[name]] for point, name in named.items() if name}


def listing(topics: Sequence[Topic]) -> str:
    return ", ".join(sorted({f"{topic.name} ({topic.type_name})" for topic in topics}))


def _called(topics: Topics, name: str) -> Topics:
    return [topic for topic in topics if topic.name.rpartition("/")[2] == name]
