"""Speech with matching joint angles, for the tests of the live path."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import soundfile
from scipy.signal import resample_poly
from talker import ROBOT, TALKER, poses, session, talk

from evaluator_ros.api import Motion, score_motions
from evaluator_ros.body.urdf import parse_urdf
from evaluator_ros.core.signals.motion import BODY, HANDS
from evaluator_ros.files.joint_table import read_joint_table

RATE = 16_000
T0 = 1_700_000_000.0  # when a scene starts


def joint(name, parent, child, xyz, axis="0 1 0", kind="continuous", extra=""):
    return (
        f'<link name="{child}"/><joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        f'<origin xyz="{xyz}"/><axis xyz="{axis}"/>{extra}</joint>'
    )


def arm(side, y):
    return (
        joint(f"{side}_shoulder", "torso", f"{side}_upper", f"0 {y} 0.3")
        + joint(f"{side}_elbow", f"{side}_upper", f"{side}_fore", "0 0 -0.25")
        + joint(f"{side}_mount", f"{side}_fore", f"{side}_wrist", "0 0 -0.25", kind="fixed")
    )


def robot(*parts):
    base = joint("turn", "base", "torso", "0 0 0.8", "0 0 1") + joint("neck", "torso", "head", "0 0 0.5")
    return f'<robot name="test"><link name="base"/>{base}{"".join(parts)}</robot>'


URDF = robot(arm("l", 0.2), arm("r", -0.2))


@dataclass(frozen=True, eq=False)
class Scene:
    samples: np.ndarray  # at RATE
    urdf: str
    names: tuple
    times: np.ndarray
    angles: np.ndarray

    @property
    def seconds(self):
        return len(self.samples) / RATE

    def audio(self, rate=RATE):
        return resample_poly(self.samples, rate, RATE).astype(np.float32)

    def positions(self, times):
        return np.column_stack([np.interp(times, self.times, column) for column in self.angles.T])


@cache
def from_file(scene):
    """What the scene scores as a file: the result that every way of sending it must match."""
    body, times = parse_urdf(scene.urdf, BODY), np.arange(0, scene.seconds, 0.01)
    if not set(body.joints) <= set(scene.names):
        body = parse_urdf(scene.urdf, HANDS)
    positions = scene.positions(times)[:, [scene.names.index(name) for name in body.joints]]
    return score_motions(scene.samples, RATE, [Motion(times, body.points(positions), body.tracked)])[0]


@cache
def scripted(seconds=20):
    """Utterances of hummed syllables, with a stroke on most of them and exact zeros in between."""
    random = np.random.default_rng(0)
    audio_times, times = np.arange(seconds * RATE) / RATE, np.arange(0, seconds, 0.002)
    loudness, pitch, strokes = np.zeros(len(audio_times)), np.full(len(audio_times), 120.0), np.zeros(len(times))
    start = 0.6
    while start < seconds - 2.5:
        for _ in range(random.integers(4, 9)):
            length, stress = random.uniform(0.15, 0.3), random.uniform(0.3, 1)
            if start + length < seconds - 1:
                span = slice(round(start * RATE), round((start + length) * RATE))
                loudness[span] = stress * np.sin(np.linspace(0, np.pi, span.stop - span.start))
                pitch[span] = 110 + 70 * stress
                strokes += stress**2 * np.exp(-(((times - start + 0.05) / 0.16) ** 2))
            start += length + random.uniform(0.03, 0.22)
        start += random.uniform(1.2, 1.6)
    phase = 2 * np.pi * np.cumsum(pitch) / RATE
    samples = 0.25 * loudness * sum(np.sin(k * phase) / k for k in range(1, 16))
    sway = 0.1 * np.sin(1.3 * times)
    angles = np.column_stack([-0.4 + sway, -0.9 - 0.5 * strokes, -0.3 - sway, -0.8 - 0.3 * strokes])
    return Scene(samples.astype(np.float32), URDF, ("l_shoulder", "l_elbow", "r_shoulder", "r_elbow"), times, angles)


@cache
def turning_late():
    """A simulated robot that is on time for a minute, and then 0.6 s late."""
    speech, times, angles, _ = session((talk(0), poses(talk(0))), (talk(3), poses(talk(3), lag=0.6)))
    return Scene(speech.samples, TALKER.read_text(), tuple(ROBOT.joints), times, angles)


@cache
def recorded(shared, seconds=40, motion="pepper_067_Speech_2.csv"):
    """An actor's speech, with Pepper's arms."""
    samples, _ = soundfile.read(shared / "corpus/zeroeggs/067_Speech_2.flac", seconds * RATE, dtype="float32")
    table = read_joint_table(shared / "samples/robots" / motion)
    urdf = (shared / "samples/robots/pepper.urdf").read_text()
    return Scene(samples, urdf, tuple(table.names), table.times - table.times[0], table.positions)


def assert_same(result, clean, tolerance=0.02, start=T0):
    """The same mean score, and utterances at the same times, which a mean alone could hide."""
    assert abs(result.verdict.score - clean.verdict.score) <= tolerance
    assert abs(result.verdict.windows - clean.verdict.windows) <= 0.1 * clean.verdict.windows
    starts = np.array([utterance.start - start for utterance in result.utterances])
    errors = [np.abs(starts - utterance.start).min() for utterance in clean.utterances]
    assert np.median(errors) < 0.051, errors
