"""The demo's three acts: the same speech, with beat gestures that are on time, late, and at random times."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.signal import find_peaks

from evaluator_ros.arrays import FloatArray
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.joint_table import JointTable
from evaluator_ros.play.performance import Performance

VOICE = Path(__file__).with_name("voice.ogg")
ROBOT = Path(__file__).with_name("robot.urdf")

JOINT_RATE = 50  # Hz
REST_SECONDS = 2.2  # after the speech, for its last windows to be scored
LATE_SECONDS = 0.6
TYPICAL_SEED = 3  # a draw of random beats that scores near chance; over so few beats, some draws fit by luck
SYLLABLE_SECONDS = 0.1
STRESS_GAP_SECONDS = 0.45  # at least, between two stressed syllables
FAINTEST_STRESS = 0.03  # of the loudest syllable's power
STROKE_SECONDS = 0.2  # the fall that stops on a stress
LIFT_SECONDS = 0.6  # at most, for the rise before it

# Each joint's angle in radians with the hand down, and with it up.
ARM = {"shoulder_pitch": (0.2, 0.45), "shoulder_roll": (0.15, 0.25), "elbow": (1.0, 1.5)}


@dataclass(frozen=True)
class Act:
    title: str
    performance: Performance


def make_acts() -> list[Act]:
    voice = open_audio(VOICE)
    samples = np.pad(voice.read(), (0, round(REST_SECONDS * voice.rate)))
    seconds = len(samples) / voice.rate
    stresses = find_stresses(samples, voice.rate)
    beats = {"on time": stresses, f"{LATE_SECONDS} s late": stresses + LATE_SECONDS, "at random": _scatter(stresses)}
    description = ROBOT.read_text(encoding="utf-8")
    return [
        Act(title, Performance([samples], voice.rate, beat_gestures(times, seconds), seconds, description))
        for title, times in beats.items()
    ]


def find_stresses(samples: FloatArray, rate: int) -> FloatArray:
    """The times of the loudest syllables, in seconds."""
    power = uniform_filter1d(samples**2, round(SYLLABLE_SECONDS * rate))
    peaks, _ = find_peaks(power, height=FAINTEST_STRESS * power.max(), distance=STRESS_GAP_SECONDS * rate)
    return np.asarray(peaks / rate)


def beat_gestures(beats: FloatArray, seconds: float) -> JointTable:
    """Both hands rise before each beat, then fall and stop on it, as people's do."""
    tops = beats - STROKE_SECONDS
    lifts = np.maximum(tops - LIFT_SECONDS, [0.0, *beats[:-1]])
    times = np.arange(0, seconds, 1 / JOINT_RATE)
    heights = np.outer((tops - lifts) / LIFT_SECONDS, [0, 1, 0])  # a hand with less time rises less
    keys = np.column_stack([lifts, tops, beats]).ravel()
    # Ease in and out of each key pose.
    whole, part = np.divmod(np.interp(times, keys, np.arange(len(keys))), 1)
    height = np.interp(whole + (1 - np.cos(np.pi * part)) / 2, np.arange(len(keys)), heights.ravel())
    angles = {f"{side}_{joint}": np.interp(height, (0, 1), ARM[joint]) for side in ("left", "right") for joint in ARM}
    return JointTable(times, tuple(angles), np.column_stack(list(angles.values())))


def _scatter(beats: FloatArray) -> FloatArray:
    """As many beats, over as long and no closer together, with no regard for the speech."""
    closest = np.arange(len(beats)) * STRESS_GAP_SECONDS
    spare = np.random.default_rng(TYPICAL_SEED).uniform(beats[0], beats[-1] - closest[-1], len(beats))
    return np.asarray(closest + np.sort(spare))
