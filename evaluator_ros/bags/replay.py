"""Plays a bag's messages to the live pipeline on one core, while the verdict is reached on another."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from math import inf
from typing import Any, NamedTuple

from tqdm import tqdm

from evaluator_ros.ahead import work_ahead
from evaluator_ros.bags.bag import Bag
from evaluator_ros.bags.storage import Topic
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import State, Windows
from evaluator_ros.core.pipeline.evaluation import Progress, make_result
from evaluator_ros.core.verdict.results import Result, Words
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.core.verdict.wording import TOLD_LOST
from evaluator_ros.errors import InputError
from evaluator_ros.messages.feed import Feed

STEP_SECONDS, STEP_MESSAGES = 25.0, 50_000  # scored at once, at most
LOOK_SECONDS = 1.0  # between looks for faults that pass, as in the node

Handler = Callable[[str, Any, float], None]
Handlers = Mapping[Topic, Handler]
Messages = Iterator[tuple[Topic, Any, float]]


class Relay(Session):
    """Takes a session's place beside the messages, and only passes its windows on. None ends a run."""

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._waiting: list[Windows | None] = []

    def add(self, windows: Windows) -> None:
        self._frames += len(windows.speaking)
        self._waiting.append(windows)

    def end_run(self) -> None:
        self._waiting.append(None)

    def take(self) -> list[Windows | None]:
        taken, self._waiting = self._waiting, []
        return taken


class _Ending(NamedTuple):
    progress: Progress
    tracked: Mapping[str, str]
    words: tuple[Words, ...]
    notes: list[str]
    motion_fault: str


def replay(session: Session, relay: Relay, feed: Feed, bag: Bag, handlers: Handlers, messages: Messages) -> Result:
    """`feed` was made with `relay`, and `handlers` are its own."""
    for step in work_ahead(_play(relay, feed, bag, handlers, messages)):
        if isinstance(step, _Ending):
            ending = step
        elif step is None:
            session.end_run()
        else:
            session.add(step)
    result = make_result(session, ending.progress, ending.tracked)
    lacks_motion = not result.verdict.windows or result.verdict.lost_fraction >= TOLD_LOST
    notes = dict.fromkeys(filter(None, [*ending.notes, ending.motion_fault * lacks_motion]))
    return replace(result, notes=tuple(notes), words=ending.words)


def _play(
    relay: Relay, feed: Feed, bag: Bag, handlers: Handlers, messages: Messages
) -> Iterator[Windows | _Ending | None]:
    live, steps, last_step, last_look = feed.live, [], -inf, -inf
    faults: dict[str, None] = {}  # in the order in which they came
    with tqdm(desc="scoring", unit=" s", unit_scale=True, disable=None, leave=False, delay=1) as bar:
        for count, (topic, message, arrival) in enumerate(messages, 1):
            handlers[topic](topic.type_name, message, arrival)
            if live.pace.multiple:
                raise InputError(feed.pace_fault())
            if abs(arrival - last_look) > LOOK_SECONDS:
                faults |= dict.fromkeys(feed.warnings())
                last_look = arrival
            if abs(arrival - last_step) > STEP_SECONDS or count % STEP_MESSAGES == 0:
                steps.append(live.advance(arrival))
                yield from relay.take()
                last_step = arrival
                bar.update(STEP_SECONDS)
    faults |= dict.fromkeys([*feed.warnings(), feed.decoding_fault, feed.motion.description_fault, feed.motion.note()])
    motion_fault, tracked = feed.motion.fault(), live.tracked()
    if not live.body:
        raise InputError(motion_fault)
    windows, utterances = Progress.join([*steps, live.finish()])
    if feed.decoding_fault and not utterances:
        raise InputError(feed.decoding_fault)
    yield from relay.take()
    progress = Progress(windows[windows["state"] != State.WARMING_UP], utterances)
    notes = [*bag.notes(), *faults, *(f"{name}: {count}" for name, count in live.counts.items())]
    yield _Ending(progress, tracked, tuple(live.words), notes, motion_fault)
