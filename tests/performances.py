"""A made-up speaker who beats time to the stressed syllables. It proves plumbing, never accuracy."""

import json
from dataclasses import dataclass
from functools import cache

import numpy as np
import soundfile

from evaluator_ros.cli.main import main

RATE, MOTION_FPS = 16_000, 30
SHOULDERS = np.array([[0, 0.18, 0], [0, -0.18, 0]])


@dataclass(frozen=True)
class Performance:
    seconds: float = 30
    seed: int = 0
    pitch: float = 130
    lead: float = 0.27  # seconds by which the hands are highest before a stress

    def stresses(self):
        times = np.cumsum(np.random.default_rng(self.seed).uniform(0.55, 1.3, int(2 * self.seconds) + 2))
        return times[(times % 9 < 7.5) & (times < self.seconds - 0.2)]

    def _bumps(self, times, offset, width):
        return sum((np.exp(-0.5 * ((times - at - offset) / width) ** 2) for at in self.stresses()), 0 * times)

    def audio(self, rate=RATE):
        return _audio(self, rate)

    def hands(self, fps=MOTION_FPS, late=0.0):
        times = np.arange(round(self.seconds * fps)) / fps - late
        lift = np.outer(self._bumps(times, -self.lead, 0.11), [0.02, 0, 0.12])
        return SHOULDERS + np.array([0.25, 0, -0.35]) + lift[:, None] * np.array([[1], [0.7]])

    def write(self, audio, motion, hands=None, nods=False):
        audio.parent.mkdir(parents=True, exist_ok=True)
        motion.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(audio, self.audio(), RATE)
        hands = self.hands() if hands is None else hands
        others = np.tile([*SHOULDERS, [0, 0, 0.25]], (len(hands), 1, 1))
        if nods:
            others[:, 2] += 0.2 * (self.hands()[:, 0] - self.hands()[0, 0])
        y_up = np.concatenate([hands, others], axis=1)[..., [1, 2, 0]].reshape(len(hands), -1)
        names = [
            f"{joint}.{axis}" for joint in ("LeftHand", "RightHand", "LeftArm", "RightArm", "Head") for axis in "xyz"
        ]
        table = np.column_stack([np.arange(len(hands)) / MOTION_FPS, y_up])
        np.savetxt(motion, table, "%.5f", ",", header=",".join(["time", *names]), comments="")
        return audio, motion


@cache
def _audio(performance, rate):
    coarse, times = np.arange(0, performance.seconds, 0.005), np.arange(round(performance.seconds * rate)) / rate
    stress = performance._bumps(coarse, 0.03, 0.07)
    level = stress + 0.3 * performance._bumps(coarse, 0.3, 0.05) + 0.25 * performance._bumps(coarse, 0.52, 0.05)
    phase = 2 * np.pi * np.cumsum(performance.pitch * (1 + 0.25 * np.interp(times, coarse, stress))) / rate
    voice = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 7))
    return (0.2 * voice * np.interp(times, coarse, np.where(level > 0.01, level, 0))).astype(np.float32)


def evaluator(capsys, *arguments):
    """The command's exit code, its stdout (parsed, with --json) and its stderr."""
    code = main(list(map(str, arguments)))
    out, err = capsys.readouterr()
    return code, list(map(json.loads, out.splitlines())) if "--json" in arguments else out, err
