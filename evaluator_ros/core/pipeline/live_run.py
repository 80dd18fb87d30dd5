"""One unbroken stretch of live input, from a start or a jump in time to the next. Times count from its start."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.model.windows import State
from evaluator_ros.core.pipeline.driver import Driver
from evaluator_ros.core.pipeline.evaluation import Evaluation, Progress
from evaluator_ros.core.pipeline.kinematics import Kinematics
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.core.timing.audio_clock import JITTER, AudioClock
from evaluator_ros.core.timing.grid import FPS, WINDOW_REACH
from evaluator_ros.core.timing.joint_stream import OVERDUE, JointStream
from evaluator_ros.core.verdict.session import Session


class Run:
    """Times are in seconds. Input comes in on the run's own clock, and results go out on the robot's."""

    def __init__(self, session: Session, origin: float, audio_delay: float, counts: Counter[str]) -> None:
        self.origin = origin  # its start on the robot's clock, which its results are given in
        self.now = 0.0
        self.audio_clock = AudioClock()
        self.evaluation = Evaluation(session)
        self._audio_delay, self._counts = audio_delay, counts
        self._driver = Driver(session.model.spec)
        self._muted = False
        self.set_body(None)

    def set_body(self, body: Kinematics | None) -> None:
        self._body = body
        self._driver.motion.paths.clear()
        joints, arms = (body.joints, body.arms) if body else ((), ())
        wraps, bounded = (body.wraps, body.bounded) if body else (np.zeros(0, bool),) * 2
        self.joints = JointStream(joints, wraps, bounded, arms, self._counts)

    def add_audio(self, samples: FloatArray, rate: int, stamp: float | None, now: float, lead: float) -> None:
        start = self.audio_clock.place(len(samples) / rate, None if stamp is None else stamp - lead, now - lead)
        if start is None:
            self._counts["audio chunks dropped from the queue"] += 1
            return
        speech, heard = self._driver.speech, start + self._audio_delay
        if heard < speech.end - JITTER:
            self._counts["times the audio was set back, after a stall or surplus chunks"] += 1
            speech.discard_after(heard)
        speech.write(samples, rate, heard)

    def drop_audio(self, now: float) -> None:
        """Whatever is queued."""
        self.audio_clock = AudioClock()
        self._driver.speech.discard_after(now)

    def set_muted(self, muted: bool, now: float) -> None:
        heard = now + self._audio_delay
        if not muted:
            self.audio_clock.resume()
        elif not self._muted and self.audio_clock.interrupt(now):
            self._driver.speech.discard_after(heard)
        self._muted = muted
        self._driver.speech.set_muted(muted, heard)

    @property
    def scored_until(self) -> float:
        """The time of the next window that the session will get."""
        return max(self._driver.motion.frames_read - WINDOW_REACH, 0) / FPS

    def places(self) -> dict[str, FloatArray]:
        """Where each point is, unless it is lost."""
        paths = self._driver.motion.paths.items()
        return {name: path[-1] for name, (times, path) in paths if len(times) and times[-1] > self.now - 2 * OVERDUE}

    def ready(self) -> int:
        """The frames whose speech and motion are both in, or overdue."""
        if max(self.joints.latest, self.now - OVERDUE) * FPS < self._driver.motion.frames_read + 0.999:
            return 0  # as after most messages, and quick to tell
        overdue = self.now + min(self._audio_delay, 0.0) - self.audio_clock.patience
        return self._driver.ready(
            speech_until=max(self._driver.speech.end, overdue),
            motion_until=max(self.joints.complete_until, self.now - OVERDUE),
        )

    def advance(self) -> list[Progress]:
        if frames := self.ready():
            self._take_poses(self.now)
        return [self._dated(self.evaluation.push(block, self.origin)) for block in self._driver.read(frames)]

    def finish(self, end: float) -> list[Progress]:
        """Score up to `end`, and drop the audio that is queued beyond it."""
        self._take_poses(math.inf)
        steps = [self.evaluation.push(block, self.origin) for block in self._driver.finish(end + 1 / FPS)]
        return list(map(self._dated, [*steps, self.evaluation.finish(self.origin)]))

    def _take_poses(self, now: float) -> None:
        times, poses = self.joints.take(now)
        if self._body and len(times):
            points, body = self._body.points(poses), self._body
            self._driver.motion.write(Motion(times, points, body.tracked), in_world=bool(body.world))

    def _dated(self, progress: Progress) -> Progress:
        windows = progress.windows.copy()
        if len(windows) and windows["time"][0] < self.joints.started < math.inf:
            before_start = (windows["time"] < self.joints.started) & (windows["state"] == State.NO_MOTION)
            # Older windows were sent while the joints were still missing, or would have been.
            windows["state"][before_start & (windows["time"] > self.joints.started - 2)] = State.WARMING_UP
        windows["time"] += self.origin
        return Progress(windows, [replace(one, start=one.start + self.origin) for one in progress.utterances])
