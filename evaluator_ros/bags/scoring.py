"""Scores a bag as the live node would have, or reports the scores logged in it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from evaluator_ros.bags import topics
from evaluator_ros.bags.bag import Bag, open_bag
from evaluator_ros.bags.logged import logged_result
from evaluator_ros.bags.node_settings import Settings, completed_by_node
from evaluator_ros.bags.options import BagOptions
from evaluator_ros.bags.replay import Handler, Handlers, Messages, Relay, replay
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.pipeline.driver import check_lengths
from evaluator_ros.core.verdict.results import Result
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.errors import InputError
from evaluator_ros.files.audio import Audio, open_audio
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.messages.audio_types import READERS, AudioFormat
from evaluator_ros.messages.feed import Feed
from evaluator_ros.messages.joints import JOINT_STATE
from evaluator_ros.messages.motion_sources import MotionSources
from evaluator_ros.messages.scores import GESTURE_SCORE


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


def score_bag_in(
    session: Session,
    path: Path,
    urdf: Path | None,
    links: Sequence[str],
    options: BagOptions,
    sound: Path | None = None,
) -> Result:
    """`sound` is a file that takes the place of the bag's audio, and starts with its motion."""
    with open_bag(path) as bag:
        logged = topics.of_type(bag, [GESTURE_SCORE])
        has_motion = topics.of_type(bag, [JOINT_STATE]) or topics.find_poses(bag) or topics.find_transforms(bag, "tf")
        needed = {"audio": sound or topics.of_type(bag, READERS), "joint states, TF or poses": has_motion}
        lacking = [name for name, found in needed.items() if not found]
        if options.score_topic or (logged and lacking and not sound):
            result = logged_result(bag, topics.choose(logged, options.score_topic, "--score-topic"))
            return replace(result, notes=(*bag.notes(), *result.notes))
        if lacking:
            raise InputError(f"{path} has no {' and no '.join(lacking)}, only {topics.listing(bag.topics)}.")
        if not sound:
            options, links = completed_by_node(bag, Settings(options, links))
        audio_format = AudioFormat(options.sample_rate, options.sample_format, options.channels)
        robot = read_urdf(urdf, session.model.spec.points, links) if urdf else None
        relay = Relay(session.model)
        feed = Feed(relay, robot, links, audio_format, options.audio_delay or 0.0)
        handlers = _connect_motion(bag, feed.motion, options)
        if sound:
            messages = _with_sound(bag.messages(handlers), open_audio(sound), feed, options)
        else:
            handlers = {**_connect_audio(bag, feed, options), **handlers}
            messages = bag.messages(handlers)
        return replay(session, relay, feed, bag, handlers, messages)


def _connect_audio(bag: Bag, feed: Feed, options: BagOptions) -> Handlers:
    audio = topics.find_audio(bag, options.audio_topic)
    info = topics.find_audio_info(bag, audio[0])
    if first_info := bag.first(info):  # a running node would already have had it, but a recorder may catch it late
        feed.on_audio_info("", first_info, 0.0)
    speaking = topics.find_speaking(bag, options.speaking_topic)
    text = topics.find_text(bag, audio[0])
    return _handlers(
        (audio, feed.on_audio), (info, feed.on_audio_info), (speaking, feed.on_speaking), (text, feed.on_text)
    )


def _connect_motion(bag: Bag, motion: MotionSources, options: BagOptions) -> Handlers:
    """The best source that the bag has. Its URDF and its static frames count from its start."""
    joints, poses, moving = (
        topics.of_type(bag, [JOINT_STATE]),
        topics.find_poses(bag),
        topics.find_transforms(bag, "tf"),
    )
    descriptions = topics.find_description(bag, options.description_topic) if joints and not motion.robot else []
    if first_description := bag.first(descriptions):
        motion.on_description("", first_description, 0.0)
    if joints and motion.robot and not (motion.robot.struts and (poses or moving)):
        chosen = topics.choose(joints, options.joint_states_topic, "--joint-states-topic")
        return _handlers((descriptions, motion.on_description), (chosen, motion.on_joints))
    if poses:
        return _handlers(*((chosen, partial(motion.on_pose, point)) for point, chosen in poses.items()))
    if not moving:
        raise InputError(motion.description_fault or "the bag has no robot description. Give the URDF with --urdf.")
    for _, message, _ in bag.messages(topics.find_transforms(bag, "tf_static")):
        motion.on_static_transforms("", message, 0.0)
    return _handlers((moving, motion.on_transforms))


def _handlers(*roles: tuple[topics.Topics, Handler]) -> Handlers:
    return {topic: handle for chosen, handle in roles for topic in chosen}


def _with_sound(messages: Messages, audio: Audio, feed: Feed, options: BagOptions) -> Messages:
    """Plays the file beside the messages, from the first one on."""
    blocks, start, played, arrival = audio.blocks(), None, 0, 0.0
    for topic, message, arrival in messages:
        yield topic, message, arrival
        start = arrival if start is None else start
        while played / audio.rate < arrival - start + 1 and (samples := next(blocks, None)) is not None:
            feed.live.add_audio(samples, audio.rate, 0.0, arrival)  # each block is queued behind the last
            played += len(samples)
    check_lengths(
        audio.seconds,
        arrival - (start or 0.0),
        "They must start together, but for --audio-delay.",
        abs(options.audio_delay or 0.0),
    )
