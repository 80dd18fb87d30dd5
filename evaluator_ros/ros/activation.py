"""What the node does while it is active: scores out, as soon as their input is in."""

import time

from builtin_interfaces.msg import Time
from rclpy.node import Node
from std_msgs.msg import Header

from evaluator_ros.arrays import RecordArray
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict import results
from evaluator_ros.messages.feed import Feed
from evaluator_ros.messages.scores import (
    DETAIL_TOPIC,
    SCORE_TOPIC,
    UTTERANCE_TOPIC,
    VERDICT_TOPIC,
    detail_fields,
    score_fields,
    utterance_fields,
    verdict_fields,
)
from evaluator_ros.messages.stamps import stamp_fields
from evaluator_ros.msg import Detail, GestureScore, Utterance, Verdict
from evaluator_ros.ros.clocks import now, steady_timer
from evaluator_ros.ros.diagnostics import Diagnostics
from evaluator_ros.ros.inputs import Inputs
from evaluator_ros.ros.qos import LATCHED

TICK_SECONDS = 1 / FPS
TICKS_A_REFRESH = 8  # between looks at the publishers
LONGEST_BACKLOG = 0.15  # seconds; less than any input may be overdue
UNHEARD_SECONDS = 0.5  # of windows that are scored at once while nobody listens for them, at a fraction of the CPU
SCORE_DEPTH = 200  # ten seconds


class Activation:
    """The node's inputs, outputs and timer, from one activation until `close`."""

    _verdict: results.Verdict  # as last refreshed
    _changes: int  # of it that have been published

    def __init__(self, node: Node, feed: Feed) -> None:
        self._node, self._live = node, feed.live
        self._ticks, self._session = 0, time.time_ns()
        self._last_tick = self._last_due = self._rests_until = time.monotonic()
        self._scores = node.create_publisher(GestureScore, SCORE_TOPIC, SCORE_DEPTH)
        self._details = node.create_publisher(Detail, DETAIL_TOPIC, SCORE_DEPTH)
        self._utterances = node.create_publisher(Utterance, UTTERANCE_TOPIC, SCORE_DEPTH)
        self._verdicts = node.create_publisher(Verdict, VERDICT_TOPIC, LATCHED)
        self._publish_verdict()
        self._inputs = Inputs(node, feed, self._on_input)
        self._diagnostics = Diagnostics(node, feed, self._inputs)
        self._timer = steady_timer(node, TICK_SECONDS, self._tick)

    def reset(self) -> None:
        self._live.reset()
        self._session = time.time_ns()
        self._publish_verdict()

    def close(self) -> None:
        self._node.destroy_timer(self._timer)
        self._inputs.close()
        self._diagnostics.close()
        for publisher in (self._scores, self._details, self._utterances, self._verdicts):
            self._node.destroy_publisher(publisher)

    def _on_input(self, arrival: float) -> None:
        if time.monotonic() < self._rests_until or not self._live.due:
            return
        # After a stall, catch up first: input that is still in the queue must not be taken for lost.
        backlog = self._backlog()
        if backlog < LONGEST_BACKLOG or time.monotonic() - self._last_due > backlog + 1:
            self._last_due = time.monotonic()
            self._advance(arrival)
            self._diagnostics.latency = max(self._diagnostics.latency, now(self._node) - arrival)

    def _tick(self) -> None:
        """Keeps scores coming when messages do not, as between a synthesiser's utterances."""
        last_tick, self._last_tick = self._last_tick, time.monotonic()
        backlog = max(self._backlog(), self._last_tick - last_tick)
        self._inputs.audio.wait = self._inputs.joints.wait = 0.0
        self._ticks += 1
        try:
            idle = max(self._last_due, self._rests_until) < last_tick
            if idle and backlog < LONGEST_BACKLOG and (clock := now(self._node)):
                self._advance(clock)
            if self._ticks % TICKS_A_REFRESH == 0:
                self._inputs.refresh()
            if self._ticks % FPS == 0:
                self._publish_verdict()
                self._diagnostics.publish(self._verdict)
        except Exception as error:
            self._node.get_logger().error(f"could not score: {error!r}", throttle_duration_sec=10.0)

    def _backlog(self) -> float:
        return max(self._inputs.audio.wait, self._inputs.joints.wait)

    def _advance(self, until: float) -> None:
        if not (self._scores.get_subscription_count() or self._details.get_subscription_count()):
            self._rests_until = time.monotonic() + UNHEARD_SECONDS
        windows, utterances = self._live.advance(until)
        for window in windows:
            self._scores.publish(GestureScore(header=_header(window["time"]), **score_fields(window, self._verdict)))
        self._publish_details(windows)
        self._diagnostics.windows += len(windows)
        session = self._live.session
        if session.changes != self._changes:
            self._publish_verdict()
        if utterances or session.is_stale:  # just after a window went out, when the next is furthest off
            session.evidence()
            self._verdict = session.current()
        for utterance in utterances:
            fields = utterance_fields(utterance, self._verdict, session.model.label)
            self._utterances.publish(Utterance(header=_header(utterance.start), **fields))

    def _publish_details(self, windows: RecordArray) -> None:
        live, texts = self._live, []
        while len(windows) and live.words and live.words[0].time < live.session.seconds:
            texts.append(live.words.popleft().text)
        for window in windows if self._details.get_subscription_count() else ():
            fields = detail_fields(window, live.tracked(), live.places())
            self._details.publish(Detail(header=_header(window["time"]), text=" ".join(texts), **fields))
            texts.clear()

    def _publish_verdict(self) -> None:
        session = self._live.session
        self._verdict, self._changes = session.current(), session.changes
        stamp = session.watched_until if session.seconds else now(self._node)
        fields = verdict_fields(self._verdict, session.model.label, session.origin, Time)
        self._verdicts.publish(Verdict(header=_header(stamp), session=self._session, **fields))


def _header(seconds: float) -> Header:
    return Header(stamp=Time(**stamp_fields(float(seconds))))
