"""One unbroken stretch of live input, from a start or a jump in time to the next. Times count from its start."""

import math
from collections import Counter
from dataclasses import replace
from typing import Protocol

import numpy as np

from evaluator_ros.arrays import BoolArray, FloatArray
from evaluator_ros.core.audio_clock import JITTER, AudioClock
from evaluator_ros.core.frames import FPS
from evaluator_ros.core.framing import Framer
from evaluator_ros.core.joint_stream import JointStream
from evaluator_ros.core.model import Model
from evaluator_ros.core.results import State
from evaluator_ros.core.scorer import Progress, Scorer
from evaluator_ros.core.session import Session

MOTION_OVERDUE = 0.5  # seconds after which joint states that have not come are missing


class Body(Protocol):
    """What the pipeline needs of a robot."""

    @property
    def joints(self) -> tuple[str, ...]: ...

    @property
    def wraps(self) -> BoolArray: ...

    def points(self, positions: FloatArray) -> FloatArray: ...


class Run:
    def __init__(self, model: Model, session: Session, origin: float, audio_delay: float, counts: Counter[str]) -> None:
        self.origin = origin  # its start on the robot's clock, which its results are given in
        self.now = 0.0
        self.audio_clock = AudioClock()
        self.scorer = Scorer(model, session)
        self._audio_delay, self._counts = audio_delay, counts
        self._framer = Framer(model.spec.speech_features, model.spec.motion_features)
        self._muted = False
        self.set_robot(None)

    def set_robot(self, robot: Body | None) -> None:
        self._robot = robot
        self.joints = JointStream(
            robot.joints if robot else (), robot.wraps if robot else np.empty(0, bool), self._counts
        )

    def add_audio(self, samples: FloatArray, rate: int, stamp: float | None, now: float, lead: float) -> None:
        start = self.audio_clock.place(len(samples) / rate, None if stamp is None else stamp - lead, now - lead)
        if start is None:
            self._counts["audio chunks dropped from the queue"] += 1
            return
        speech, heard = self._framer.speech, start + self._audio_delay
        if heard < speech.end - JITTER:  # a gap was taken back
            speech.discard_after(heard)
        speech.write(samples, rate, heard)

    def set_muted(self, muted: bool, now: float) -> None:
        heard = now + self._audio_delay
        if not muted:
            self.audio_clock.resume()
        elif not self._muted and self.audio_clock.interrupt(now):
            self._framer.speech.discard_after(heard)
        self._muted = muted
        self._framer.speech.set_muted(muted, heard)

    def ready(self) -> int:
        """The frames whose speech and motion are both in, or overdue."""
        overdue = self.now + min(self._audio_delay, 0.0) - self.audio_clock.patience
        return self._framer.ready(
            speech_until=max(self._framer.speech.end, overdue),
            motion_until=max(self.joints.complete_until, self.now - MOTION_OVERDUE),
        )

    def advance(self) -> list[Progress]:
        steps = []
        if self.ready():
            self._take_poses(self.now)
        while frames := self.ready():
            steps.append(self._dated(self.scorer.push(self._framer.read(frames))))
        return steps

    def finish(self, end: float) -> list[Progress]:
        """Score up to `end`, and drop the audio that is queued beyond it."""
        self._take_poses(math.inf)
        steps, last_frame = [], math.floor(end * FPS) + 1
        while (left := last_frame - self._framer.frames_read) > 0:
            frames = self._framer.ready(end + 60, end + 60)
            steps.append(self.scorer.push(self._framer.read(min(frames, left))))
        return [self._dated(step) for step in (*steps, self.scorer.finish())]

    def _take_poses(self, now: float) -> None:
        times, poses = self.joints.take(now)
        if self._robot and len(times):
            self._framer.motion.write(times, self._robot.points(poses))

    def _dated(self, progress: Progress) -> Progress:
        windows = progress.windows.copy()
        if len(windows) and windows["time"][0] < self.joints.started < math.inf:
            before_start = (windows["time"] < self.joints.started) & (windows["state"] == State.NO_MOTION)
            # Older windows were sent while the joints were still missing, or would have been.
            windows["state"][before_start & (windows["time"] > self.joints.started - 2)] = State.WARMING_UP
        windows["time"] += self.origin
        return Progress(windows, [replace(one, start=one.start + self.origin) for one in progress.utterances])
