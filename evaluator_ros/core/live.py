"""The pipeline fed by messages as they come, from topics or from a bag.

Times are in seconds. An arrival is on the receiver's clock; a stamp of 0 is unset.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.audio_clock import AudioClock
from evaluator_ros.core.clock import JUMP, RobotClock
from evaluator_ros.core.framing import Framer
from evaluator_ros.core.joint_stream import JointStream
from evaluator_ros.core.model import Model
from evaluator_ros.core.results import State, Verdict
from evaluator_ros.core.scorer import Progress, Scorer
from evaluator_ros.core.session import Session
from evaluator_ros.core.speech_stream import check_rate

MOTION_OVERDUE = 0.5  # seconds after which joint states that have not come are missing
LONGEST_PAUSE = 60.0  # seconds without any message or call; after more, time has jumped


class Body(Protocol):
    """What the pipeline needs of a robot."""

    @property
    def joints(self) -> tuple[str, ...]: ...

    @property
    def wraps(self) -> BoolArray: ...

    def points(self, positions: FloatArray) -> FloatArray: ...


class LiveScorer:
    def __init__(self, model: Model, audio_delay: float = 0.0) -> None:
        self.model = model
        self.audio_delay = audio_delay  # from a chunk's stamp or arrival to the loudspeaker
        self.audio_fault = ""  # why there is no audio, set by whoever decodes it
        self.counts: Counter[str] = Counter()
        self._robot: Body | None = None
        self._clock = RobotClock()
        self._session = Session(model)
        self._muted = False
        self._state = State.WARMING_UP
        self._pending: list[Progress] = []
        self._last_stamps: dict[int, tuple[float, float]] = {}
        self._start_run(math.nan)

    def set_robot(self, robot: Body) -> None:
        self._robot = robot
        self._joints = self._new_joint_stream()

    def add_audio(self, samples: FloatArray, rate: int, stamp: float, arrival: float) -> None:
        check_rate(rate)
        now = self._move_to(arrival)
        if len(samples):
            start = self._audio_clock.place(len(samples) / rate, stamp, now)
            if start is None:
                self.counts["audio chunks beyond the queue"] += 1
            else:
                self._framer.speech.write(samples, rate, start + self.audio_delay - self._origin)

    def add_joints(self, names: Sequence[str], positions: Sequence[float], stamp: float, arrival: float) -> None:
        selected = self._joints.select(names, positions)
        if selected is None:
            return
        joints, values = selected
        last_stamp, first_arrival = self._last_stamps.get(joints[0], (0.0, 0.0))
        if stamp and stamp == last_stamp:
            stamp += arrival - first_arrival  # a coarse or stuck clock
        else:
            self._last_stamps[joints[0]] = stamp, arrival
        if stamp and self._clock.follow(stamp, arrival):
            self._restart(stamp)
        now = self._move_to(arrival)
        self._joints.add((stamp or now) - self._origin, joints, values)

    def set_speaking(self, speaking: bool, arrival: float) -> None:
        now = self._move_to(arrival)
        heard = now + self.audio_delay - self._origin
        if not speaking and not self._muted and self._audio_clock.interrupt(now):
            self._framer.speech.discard_after(heard)
        self._muted = not speaking
        self._framer.speech.set_muted(self._muted, heard)

    @property
    def due(self) -> bool:
        """Whether `advance` would give a window."""
        return bool(self._pending) or self._ready() > 0

    def advance(self, now: float) -> Progress:
        """Score all that can be scored by `now`, on the receiver's clock."""
        self._move_to(now)
        self._take_poses()
        while frames := self._ready():
            self._pending.append(self._scorer.push(self._framer.read(frames)))
        return self._deliver()

    def finish(self) -> Progress:
        """Score the rest, when no more messages will come."""
        self._finish_run()
        self._start_run(math.nan)
        return self._deliver()

    def verdict(self) -> Verdict:
        return self._session.verdict()

    def reset(self) -> None:
        """Start a new session. The streams go on."""
        self._session = self._scorer.session = Session(self.model)

    def cause(self) -> str:
        """Why the latest window has no score; empty if it has one."""
        if self._state == State.NO_AUDIO:
            return self.audio_fault
        if self._state == State.NO_MOTION:
            if self._robot is None:
                return "no robot description: publish robot_description or set the urdf parameter"
            if self._flickers():
                return self._flickers()
            missing = self._joints.missing(since=self._now - self._origin - MOTION_OVERDUE)
            return f"no joint states for {', '.join(missing)}" if missing else "the joint states had a gap"
        return {
            State.WARMING_UP: "the first window is still filling",
            State.SILENT: "nobody is speaking",
            State.STILL: "the body is still",
        }.get(self._state, "")

    def warnings(self) -> list[str]:
        """Faults in the streams that the user should mend, whether or not there is a score."""
        offset = self._audio_clock.stamp_offset
        clocks_apart = (
            f"audio and joint states are stamped by clocks {abs(offset):.1f} s apart: timing audio by arrival"
        )
        return list(filter(None, [clocks_apart if offset else "", self._flickers()]))

    def _flickers(self) -> str:
        if self._now - self._origin < self._joints.flickers_until:
            return "the joints flicker between two poses: a second publisher is sending the same joints"
        return ""

    def _move_to(self, arrival: float) -> float:
        """Let time pass, and tell it by the robot's clock."""
        now = self._clock.at(arrival)
        if not -JUMP < now - self._now < LONGEST_PAUSE:
            self._restart(now)
        self._now = max(self._now, now)
        return now

    def _restart(self, now: float) -> None:
        if self._framer.frames_read or self._joints.complete_until > 0:
            self.counts["time jumps"] += 1
        self._finish_run()
        self._start_run(now)

    def _start_run(self, now: float) -> None:
        self._origin = self._now = now
        self._audio_clock = AudioClock()
        self._joints = self._new_joint_stream()
        self._framer = Framer(self.model.spec.speech_features, self.model.spec.motion_features)
        self._framer.speech.set_muted(self._muted, -math.inf)
        self._scorer = Scorer(self.model, self._session, now)

    def _finish_run(self) -> None:
        if math.isnan(self._origin):
            return
        self._take_poses()
        while frames := self._framer.ready(self._now - self._origin + 1, self._now - self._origin):
            self._pending.append(self._scorer.push(self._framer.read(frames)))
        self._pending.append(self._scorer.finish())

    def _new_joint_stream(self) -> JointStream:
        if self._robot is None:
            return JointStream((), np.empty(0, bool), self.counts)
        return JointStream(self._robot.joints, self._robot.wraps, self.counts)

    def _take_poses(self) -> None:
        times, poses = self._joints.take(self._now - self._origin)
        if self._robot is not None and len(times):
            self._framer.motion.write(times, self._robot.points(poses))

    def _ready(self) -> int:
        if math.isnan(self._origin):
            return 0
        elapsed = self._now - self._origin
        overdue = elapsed + min(self.audio_delay, 0.0) - self._audio_clock.patience
        return self._framer.ready(
            speech_until=max(self._framer.speech.end, overdue),
            motion_until=max(self._joints.complete_until, elapsed - MOTION_OVERDUE),
        )

    def _deliver(self) -> Progress:
        progress, self._pending = Progress.join(self._pending), []
        states = progress.windows["state"]
        if len(states):
            if self.audio_fault:
                states[(states != State.OK) & (states != State.STILL)] = State.NO_AUDIO
            self._state = State(states[-1])
        return progress
