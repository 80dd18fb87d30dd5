"""The pipeline fed by messages as they come, from topics or from a bag.

Times are in seconds. An arrival is on the receiver's clock; a stamp of 0 is unset. docs/node.md states the rules.
"""

import math
from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.clock import JUMP, RepeatedStamps, RobotClock
from evaluator_ros.core.live_run import MOTION_OVERDUE, Body, Run
from evaluator_ros.core.model import Model
from evaluator_ros.core.results import State, Verdict
from evaluator_ros.core.scorer import Progress
from evaluator_ros.core.session import Session
from evaluator_ros.core.speech_stream import check_rate

LONGEST_PAUSE = 60.0  # without any message or call; after more, time has jumped
LONGEST_OVERTAKING = 3.0  # by which one topic's messages may be handled before another's
PROOF_OF_JUMP = 0.3  # for which stamps must disagree with the clock before it is set anew
MOST_HELD = 5000  # messages of each kind, meanwhile
RECENT_AUDIO = 1.5  # is kept, in case it belongs after a jump that the joint states have yet to show

CAUSES = {
    State.WARMING_UP: "the first window is still filling",
    State.SILENT: "nobody is speaking",
    State.STILL: "the body is still",
}


class _Audio(NamedTuple):
    samples: FloatArray
    rate: int
    stamp: float
    arrival: float
    lead: float


class _JointState(NamedTuple):
    joints: list[int]
    values: list[float]
    stamp: float
    arrival: float


class LiveScorer:
    _joint_arrival: float  # the latest
    _doubted: list[_JointState]  # the latest joint states, if their stamps do not fit the clock
    _recent_audio: deque[_Audio]  # since the last joint state that did

    def __init__(self, model: Model, audio_delay: float = 0.0) -> None:
        self.model = model
        self.audio_fault = ""  # why there is no audio, set by whoever decodes it
        self.counts: Counter[str] = Counter()
        self._audio_delay = audio_delay  # from a chunk's stamp or arrival to the loudspeaker
        self._robot: Body | None = None
        self._clock = RobotClock()
        self._session = Session(model)
        self._muted = False
        self._state = State.WARMING_UP
        self._pending: list[Progress] = []
        self._start_run(math.nan)

    def set_robot(self, robot: Body) -> None:
        self._robot = robot
        self._doubted.clear()
        self._run.set_robot(robot)

    def add_audio(self, samples: FloatArray, rate: int, stamp: float, arrival: float, lead: float = 0.0) -> None:
        """Mono samples, the first of which lies `lead` before the moment that stamp and arrival mark."""
        check_rate(rate)
        now = self._move_to(arrival)
        if len(samples):
            self._run.add_audio(samples, rate, stamp - self._run.origin if stamp else None, now, lead)
            self._recent_audio.append(_Audio(samples, rate, stamp, arrival, lead))
            while self._recent_audio[0].arrival < arrival - RECENT_AUDIO:
                self._recent_audio.popleft()

    def add_joints(self, names: Sequence[str], positions: Sequence[float], stamp: float, arrival: float) -> None:
        if selected := self._run.joints.select(names, positions):
            joints, values = selected
            if arrival < self._joint_arrival - JUMP:  # the receiver's own clock went back
                self._restart(arrival, self._run.now)
            self._joint_arrival = arrival
            mended = self._repeats.mend(joints[0], stamp, arrival, values) if stamp else 0.0
            # Of several publishers, the one that has the first joint sets the clock.
            if mended is not None and (joints[0] or not stamp or self._fits_clock(joints, values, mended, arrival)):
                self._add_pose(joints, values, mended, arrival)

    def set_speaking(self, speaking: bool, arrival: float) -> None:
        now = self._move_to(arrival)
        self._muted = not speaking
        self._run.set_muted(self._muted, now)

    @property
    def due(self) -> bool:
        """Whether `advance` would give a window."""
        return bool(self._pending) or self._run.ready() > 0

    def advance(self, now: float) -> Progress:
        """Score all that can be scored by `now`, on the receiver's clock."""
        self._move_to(now)
        self._pending += self._run.advance()
        return self._deliver()

    def finish(self) -> Progress:
        """Score the rest, when no more messages will come."""
        if not math.isnan(self._run.origin):
            self._pending += self._run.finish(self._run.now)
        self._start_run(math.nan)
        return self._deliver()

    def verdict(self) -> Verdict:
        return self._session.verdict()

    def reset(self) -> None:
        """Start a new session. The streams go on."""
        self._session = self._run.scorer.session = Session(self.model)

    def cause(self) -> str:
        """Why the latest window has no score; empty if it has one."""
        if self._state == State.NO_AUDIO:
            return self.audio_fault
        if self._state == State.NO_MOTION:
            return self.motion_fault() or "the joint states had a gap"
        if self._state == State.SILENT and self._muted:
            return "the speaking topic is false"
        return CAUSES.get(self._state, "")

    def motion_fault(self) -> str:
        """What keeps the pose from being known just now."""
        if self._robot is None:
            return "no robot description: publish robot_description or set the urdf parameter"
        missing = self._run.joints.missing(since=self._run.now - MOTION_OVERDUE)
        return f"no joint states for {', '.join(missing)}" if missing else self._flicker()

    def warnings(self) -> list[str]:
        """Faults in the streams that the user should mend, whether or not there is a score."""
        offset = 0.0 if self._doubted or self.motion_fault() else self._run.audio_clock.stamp_offset
        apart = f"audio and joint states are stamped by clocks {abs(offset):.1f} s apart: timing the audio by arrival"
        return list(filter(None, [apart if offset else "", self._flicker()]))

    def _flicker(self) -> str:
        if self._run.now < self._run.joints.flickers_until:
            return "the joints flicker between two poses: a second publisher is sending the same joints"
        return ""

    def _add_pose(self, joints: list[int], values: list[float], stamp: float, arrival: float) -> None:
        now = self._move_to(arrival)
        time = stamp - self._run.origin
        self._run.joints.add(time if stamp and abs(time - now) < 2 * JUMP else now, joints, values)

    def _fits_clock(self, joints: list[int], values: list[float], stamp: float, arrival: float) -> bool:
        """A stamp that does not fit is held until those after it show whether it was late or stray, or time jumped."""
        if not self._clock.is_set:
            self._clock.set(stamp, arrival)
            self._run.origin -= self._clock.offset  # the audio so far keeps its place
            self._run.audio_clock.shift_stamps(self._clock.offset)
        if self._clock.follow(stamp, arrival):
            if self._doubted:
                self._settle_doubts(stamp)
            self._recent_audio.clear()
            return True
        if self._doubted and abs(stamp - self._doubted[-1].stamp) > arrival - self._doubted[-1].arrival + JUMP:
            self._settle_doubts(-math.inf)
        self._doubted.append(_JointState(joints, values, stamp, arrival))
        if arrival - self._doubted[0].arrival > PROOF_OF_JUMP or len(self._doubted) > MOST_HELD:
            self._follow_jump()
        return False

    def _settle_doubts(self, stamp: float) -> None:
        """Those that lead up to `stamp` were held up on the way."""
        doubted, self._doubted = self._doubted, []
        for state in doubted:
            if self._run.joints.complete_until < state.stamp - self._run.origin and state.stamp < stamp:
                self._run.joints.add(state.stamp - self._run.origin, state.joints, state.values)
            else:
                self.counts["joint states with stray stamps"] += 1

    def _follow_jump(self) -> None:
        doubted, audio = self._doubted, self._recent_audio
        end = min(self._run.now, doubted[0].arrival - self._clock.offset - self._run.origin)
        self._clock.set(doubted[0].stamp, doubted[0].arrival)
        self._restart(doubted[0].arrival, end)
        held: list[_Audio | _JointState] = [*audio, *doubted]
        for message in sorted(held, key=lambda message: message.arrival):
            if isinstance(message, _Audio):
                self.add_audio(*message)
            else:
                self._clock.follow(message.stamp, message.arrival)
                self._add_pose(*message)

    def _move_to(self, arrival: float) -> float:
        """Let time pass, and tell it by the run's clock."""
        run = self._run
        now = arrival - self._clock.offset - run.origin
        if not -LONGEST_OVERTAKING < now - run.now < LONGEST_PAUSE:
            self._restart(arrival, run.now)
            return 0.0
        if now > run.now:
            run.now = now
        return now

    def _restart(self, arrival: float, end: float) -> None:
        if end > 0:
            self.counts["time jumps"] += 1
            self._pending += self._run.finish(end)
        self._start_run(arrival - self._clock.offset)

    def _start_run(self, origin: float) -> None:
        self._run = Run(self.model, self._session, origin, self._audio_delay, self.counts)
        self._run.set_robot(self._robot)
        self._run.set_muted(self._muted, -math.inf)
        self._repeats = RepeatedStamps()
        self._joint_arrival = -math.inf
        self._doubted = []
        self._recent_audio = deque(maxlen=MOST_HELD)

    def _deliver(self) -> Progress:
        progress, self._pending = Progress.join(self._pending), []
        states = progress.windows["state"]
        if len(states):
            if self.audio_fault:
                states[(states != State.OK) & (states != State.STILL)] = State.NO_AUDIO
            self._state = State(states[-1])
        return progress
