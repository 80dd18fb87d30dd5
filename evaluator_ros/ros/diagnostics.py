"""Tells /diagnostics, and the log, how scoring goes and why there is no score."""

import time
from collections import Counter

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node
from std_msgs.msg import Header

from evaluator_ros.core.model.windows import State
from evaluator_ros.core.signals.motion import PARTS
from evaluator_ros.core.timing.joint_stream import SKIPPED
from evaluator_ros.core.verdict.results import FAULTY, Verdict
from evaluator_ros.messages.feed import Feed
from evaluator_ros.messages.scores import AUDIO_KEY, STATUS_NAME
from evaluator_ros.ros.inputs import Inputs

LOG_SECONDS = 60.0  # before the log repeats a fault


class Diagnostics:
    def __init__(self, node: Node, feed: Feed, inputs: Inputs) -> None:
        self._node, self._feed, self._inputs = node, feed, inputs
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self.windows = 0  # published so far
        self.latency = 0.0  # the longest since the last report, in seconds
        self._last_time, self._last_totals = time.monotonic(), self._totals()
        self._tracked: dict[str, str] = {}
        self._logged: dict[str, float] = {}

    def close(self) -> None:
        self._node.destroy_publisher(self._publisher)

    def publish(self, verdict: Verdict) -> None:
        now, totals = time.monotonic(), self._totals()
        new, seconds = totals - self._last_totals, now - self._last_time
        feed, inputs, warnings = self._feed, self._inputs, self._warnings(new)
        # These will not mend by themselves.
        errors = [
            *filter(None, [inputs.audio.fault, feed.decoding_fault, feed.motion.description_fault]),
            *inputs.faults(),
        ]
        cause = self._feed.cause()
        if self._feed.live.state in (State.NO_AUDIO, State.NO_MOTION):
            warnings.append(cause)
        faults = list(dict.fromkeys(filter(None, errors + warnings)))
        finding = [verdict.sentence] * (verdict.verdict in FAULTY)
        parts = {name: part for name, part in verdict.parts.items() if feed.live.tracked().keys() & PARTS[name]}
        values = {
            "state": self._feed.live.state.name,
            "cause": cause,
            "verdict": verdict.verdict,
            "sentence": verdict.sentence,
            "model": self._feed.live.model.label,
            "note": feed.motion.note(),
            "links": ", ".join(feed.live.tracked().values()),
            **{f"{name}: {key}": f"{value:.3f}" for name, part in parts.items() for key, value in vars(part).items()},
            **feed.settings,  # so that a bag of this run is scored with the same
            AUDIO_KEY: self._inputs.audio.name,
            "audio type": self._inputs.audio.type_name if self._inputs.audio.publishers else "",
            "audio publishers": self._inputs.audio.publishers,
            "joint state publishers": self._inputs.joints.publishers,
            **{f"{name} (Hz)": f"{new[name] / seconds:.1f}" for name in ("audio messages", "joint states", "scores")},
            "latency (ms)": f"{self.latency * 1000:.1f}",
            **totals,
        }
        status = DiagnosticStatus(
            level=DiagnosticStatus.ERROR
            if errors
            else DiagnosticStatus.WARN
            if faults + finding
            else DiagnosticStatus.OK,
            name=f"{self._node.get_fully_qualified_name()[1:]}{STATUS_NAME}",
            message="; ".join(faults + finding) or cause or "scoring",
            hardware_id=self._node.get_fully_qualified_name(),
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(DiagnosticArray(header=Header(stamp=stamp), status=[status]))
        self._log(faults, now)
        if (tracked := feed.live.tracked()) != self._tracked:
            self._tracked = tracked
            self._node.get_logger().info(
                f"tracking {', '.join(f'{link} as {point}' for point, link in tracked.items())}"
            )
        self._last_time, self._last_totals, self.latency = now, totals, 0.0

    def _totals(self) -> Counter[str]:
        audio, joints = self._inputs.audio.counts, self._inputs.joints.counts
        return Counter(
            {
                "audio messages": audio["received"],
                "joint states": joints["received"],
                "scores": self.windows,
                "lost messages": audio["lost"] + joints["lost"],
                "stale messages dropped": audio["stale"] + joints["stale"],
                "unreadable messages": audio["unreadable"] + joints["unreadable"],
                **self._feed.live.counts,
            }
        )

    def _warnings(self, new: Counter[str]) -> list[str]:
        warnings = self._feed.warnings()
        if not self._node.get_clock().now().nanoseconds:
            warnings.append(
                "use_sim_time is set, but nothing publishes /clock: start the simulator, or play with --clock"
            )
        if self._inputs.joints.publishers or self._feed.motion.has_frames:
            warnings.append(self._feed.motion.fault())  # even while there is no audio either
        else:
            warnings.append(self._inputs.joints.absence)
        if new["stale messages dropped"]:
            warnings.append("overloaded: dropping stale input. Free some CPU, or publish joint states more slowly")
        if new["lost messages"]:
            warnings.append("losing messages: the node is overloaded, or the network drops them. Publish reliably")
        if new[SKIPPED]:
            warnings.append("skipping joint states whose position is empty, too short or not finite: fill it in")
        return warnings

    def _log(self, faults: list[str], now: float) -> None:
        """Each fault once for as long as it lasts, so that it is seen without a diagnostics viewer."""
        self._logged = {fault: seen for fault, seen in self._logged.items() if now - seen < LOG_SECONDS}
        for fault in faults:
            if fault not in self._logged:
                self._node.get_logger().warning(fault)
            self._logged[fault] = now
