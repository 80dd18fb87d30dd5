"""Scores a bag as the live node would have, or reports the scores logged in it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import inf
from pathlib import Path
from typing import Any

from tqdm import tqdm

from evaluator_ros.bags import topics
from evaluator_ros.bags.bag import Bag, open_bag
from evaluator_ros.bags.logged import logged_result
from evaluator_ros.bags.options import BagOptions
from evaluator_ros.bags.storage import Topic
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import State
from evaluator_ros.core.pipeline.evaluation import Progress, make_result
from evaluator_ros.core.verdict.results import Result
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.core.verdict.wording import TOLD_LOST
from evaluator_ros.errors import InputError
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.messages.audio_types import READERS, AudioFormat
from evaluator_ros.messages.feed import Feed
from evaluator_ros.messages.joints import JOINT_STATE
from evaluator_ros.messages.scores import GESTURE_SCORE

STEP_SECONDS, STEP_MESSAGES = 10.0, 50_000  # scored at once, at most

Handlers = Mapping[Topic, Callable[[str, Any, float], None]]


def score_bag(
    path: Path | str,
    model: Model,
    *,
    urdf: Path | None = None,
    links: Sequence[str] = (),
    options: BagOptions = BagOptions(),  # noqa: B008 (frozen)
) -> tuple[Result, list[str]]:
    """The result, with times on the robot's clock, and its notes on whatever was wrong with the bag."""
    result = score_bag_in(Session(model), Path(path), urdf, links, options)
    return result, list(result.notes)


def score_bag_in(session: Session, path: Path, urdf: Path | None, links: Sequence[str], options: BagOptions) -> Result:
    with open_bag(path) as bag:
        logged = topics.of_type(bag, [GESTURE_SCORE])
        needed = {"audio": list(READERS), "joint states": [JOINT_STATE]}
        lacking = [name for name, types in needed.items() if not topics.of_type(bag, types)]
        if options.score_topic or (logged and lacking):
            result = logged_result(bag, topics.choose(logged, options.score_topic, "--score-topic"))
        elif lacking:
            raise InputError(f"{path} has no {' and no '.join(lacking)}, only {topics.listing(bag.topics)}.")
        else:
            audio_format = AudioFormat(options.sample_rate, options.sample_format, options.channels)
            robot = read_urdf(urdf, session.model.spec.points, links) if urdf else None
            feed = Feed(session, robot, links, audio_format, options.audio_delay)
            result = _replay(bag, feed, _connect(bag, feed, options))
        return replace(result, notes=(*bag.notes(), *result.notes))


def _connect(bag: Bag, feed: Feed, options: BagOptions) -> Handlers:
    audio = topics.find_audio(bag, options.audio_topic)
    joints = topics.of_type(bag, [JOINT_STATE])
    info = topics.find_audio_info(bag, audio[0])
    # A running node would already have had the format and the URDF, which a recorder may catch late.
    if first_info := bag.first(info):
        feed.on_audio_info("", first_info, 0.0)
    descriptions = [] if feed.live.body else topics.find_description(bag, options.description_topic)
    if first_description := bag.first(descriptions):
        feed.on_description("", first_description, 0.0)
    if not feed.live.body:
        raise InputError(feed.description_fault or "the bag has no robot description. Give the URDF with --urdf.")
    roles = (
        (audio, feed.on_audio),
        (info, feed.on_audio_info),
        (descriptions, feed.on_description),
        (topics.choose(joints, options.joint_states_topic, "--joint-states-topic"), feed.on_joints),
        (topics.find_speaking(bag, options.speaking_topic), feed.on_speaking),
    )
    return {topic: handle for chosen, handle in roles for topic in chosen}


def _replay(bag: Bag, feed: Feed, handlers: Handlers) -> Result:
    live, steps, last_step = feed.live, [], -inf
    faults: dict[str, None] = {}  # in the order in which they came
    with tqdm(desc="scoring", unit=" s", unit_scale=True, disable=None, leave=False, delay=1) as bar:
        for count, (topic, message, arrival) in enumerate(bag.messages(handlers), 1):
            handlers[topic](topic.type_name, message, arrival)
            if live.pace.multiple:
                raise InputError(feed.pace_fault())
            if abs(arrival - last_step) > STEP_SECONDS or count % STEP_MESSAGES == 0:
                steps.append(live.advance(arrival))
                faults |= dict.fromkeys(feed.warnings())
                last_step = arrival
                bar.update(STEP_SECONDS)
    faults |= dict.fromkeys([*feed.warnings(), feed.decoding_fault, feed.description_fault])
    motion_fault, tracked = feed.motion_fault(), live.tracked()
    windows, utterances = Progress.join([*steps, live.finish()])
    windows = windows[windows["state"] != State.WARMING_UP]
    if feed.decoding_fault and not utterances:
        raise InputError(feed.decoding_fault)
    result = make_result(live.session, Progress(windows, utterances), tracked)
    if not result.verdict.windows or result.verdict.lost_fraction >= TOLD_LOST:
        faults[motion_fault] = None
    return replace(result, notes=(*filter(None, faults), *(f"{name}: {count}" for name, count in live.counts.items())))
