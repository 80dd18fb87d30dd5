"""The parameters of the node that ran while a bag was recorded, as its diagnostics give them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from evaluator_ros.bags import topics
from evaluator_ros.bags.bag import Bag
from evaluator_ros.bags.options import BagOptions
from evaluator_ros.errors import InputError
from evaluator_ros.messages.scores import AUDIO_KEY, DIAGNOSTICS, GESTURE_SCORE, STATUS_NAME

KINDS = {"sample_rate": int, "sample_format": str, "channels": int, "audio_delay": float}


class Settings(NamedTuple):
    options: BagOptions
    links: Sequence[str]


def completed_by_node(bag: Bag, given: Settings) -> Settings:
    """Whatever the user has not given is as the node that listened to this audio first had it."""
    logged = _first_status(bag, topics.find_audio(bag, given.options.audio_topic)[0].name)
    unset = [name for name in KINDS if name in logged and getattr(given.options, name) == getattr(BagOptions, name)]
    try:
        options = replace(given.options, **{name: KINDS[name](logged[name]) for name in unset})
    except ValueError as error:
        raise InputError(f"the node's parameters in the bag's diagnostics cannot be read: {error}") from None
    return Settings(options, given.links or logged.get("hand_links", "").split())


def _first_status(bag: Bag, audio_topic: str) -> dict[str, str]:
    has_run = topics.of_type(bag, [GESTURE_SCORE])  # or the whole bag would be searched in vain
    for _, message, _ in bag.messages(topics.of_type(bag, [DIAGNOSTICS]) if has_run else []):
        for status in message.status:
            values = {pair.key: pair.value for pair in status.values}
            if status.name.endswith(STATUS_NAME) and values.get(AUDIO_KEY, audio_topic) == audio_topic:
                return values
    return {}
