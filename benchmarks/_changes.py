"""Other voices and other bodies for the same performance."""

import io

import numpy as np
import soundfile
from _corpus import RATE
from scipy.interpolate import interp1d
from scipy.signal import lfilter
from scipy.spatial.transform import Rotation

from evaluator_ros.body.parts import ON_HEAD
from evaluator_ros.core.signals.motion import HANDS, POINTS, Motion
from evaluator_ros.files.motion import read_motion
from evaluator_ros.offline.simulator import actor
from evaluator_ros.offline.simulator.engines import gaze

# Pepper's left arm: shoulder pitch and roll, elbow yaw and roll. From its URDF, in radians and rad/s.
PEPPER_JOINTS = ("ShoulderPitch", "ShoulderRoll", "ElbowYaw", "ElbowRoll")
PEPPER_LOW, PEPPER_HIGH = np.array([-2.0857, 0.0087, -2.0857, -1.562]), np.array([2.0857, 1.562, 2.0857, -0.0087])
PEPPER_SPEED = 7.3
PEPPER_SHOULDER, PEPPER_ARM = np.array([-0.057, 0.14974, 0.08682]), 0.33  # metres
MIRROR = np.array([[1, 1, 1], [1, -1, 1]])  # makes the right side a left one
SIGNS = np.array([[1, 1, 1, 1], [1, -1, -1, -1]])  # and likewise its angles
SERVO_HZ, SERVO_LAG = 50, 0.05  # seconds


def through_mp3(samples):
    file = io.BytesIO()
    soundfile.write(file, samples, RATE, format="MP3")
    file.seek(0)
    return soundfile.read(file)[0]


def with_motor_noise(samples, motion, decibels, random, whine):
    """Hiss, or a whine with harmonics, as loud as the hands are fast. `decibels` is its level against the speech."""
    speed = np.linalg.norm(np.gradient(motion.points, motion.times, axis=0), axis=2).mean(axis=1)
    speed = np.interp(np.arange(len(samples)) / RATE, motion.times, np.nan_to_num(speed))
    noise = lfilter([1], [1, -0.8], random.normal(size=len(samples)))
    if whine:
        phase = 2 * np.pi * np.cumsum(300 + 300 * speed / speed.mean()) / RATE
        noise = 0.2 * noise + np.sin(phase) + 0.5 * np.sin(2 * phase)
    noise *= speed
    return samples + noise * samples.std() / noise.std() * 10 ** (decibels / 20)


def on_pepper(clip, robot, by_hands):
    """The hands of a Pepper that copies the speaker within its limits, and with a servo's lag.

    Its arms point as the speaker's do or, `by_hands`, its hands go where the speaker's go.
    """
    hands = read_motion(clip.recording.motion, points=POINTS)
    shoulders, elbows = (
        np.stack([hands.paths[f"{side}_{joint}"] for side in ("left", "right")], axis=1) * MIRROR
        for joint in ("shoulder", "elbow")
    )
    upper, lower = elbows - shoulders, hands.points * MIRROR - elbows
    columns = [robot.joints.index(side + joint) for side in "LR" for joint in PEPPER_JOINTS]

    def place(angles):
        """Both arms' angles and the hands' positions are those of a left arm."""
        poses = np.zeros((len(angles), len(robot.joints)))
        poses[:, columns] = (angles * SIGNS).reshape(-1, 8)
        return robot.points(poses) * MIRROR

    if by_hands:
        reach = np.nan_to_num(upper + lower) / np.nanmedian(np.linalg.norm([upper, lower], axis=3).sum(axis=0))
        if np.abs(reach[..., 0]).max() < 1e-3:  # flat video says nothing of depth: gesture in front of the body
            reach[..., 0] = 0.65
        start = np.zeros(len(robot.joints))
        start[columns] = (SIGNS * [1.0, 0.3, -1.0, -1.0]).ravel()
        poses = actor.reach(robot, HANDS, (PEPPER_SHOULDER + PEPPER_ARM * reach) * MIRROR, start)
        wanted = poses[:, columns].reshape(-1, 2, 4) * SIGNS
    else:
        wanted = np.stack([_arm_angles(upper[:, side], lower[:, side]) for side in (0, 1)], axis=1)
    times = np.arange(0, hands.seconds, 1 / SERVO_HZ)
    wanted = interp1d(hands.times, wanted, axis=0, fill_value="extrapolate")(times)
    reached = wanted.copy()
    for step in range(1, len(times)):
        speed = np.clip((wanted[step] - reached[step - 1]) / SERVO_LAG, -PEPPER_SPEED, PEPPER_SPEED)
        reached[step] = reached[step - 1] + speed / SERVO_HZ
    return Motion(times, place(reached) * MIRROR)


def gazing_head(motion, random):
    """Where the nose would be if the head only tracked faces."""
    times = np.arange(0, motion.seconds + 0.1, 0.01)
    (turns,) = gaze(times, None, None, ["head"], random)
    return interp1d(times, Rotation.from_rotvec(0.2 * turns).apply(ON_HEAD["head"]), axis=0)(motion.times)


def _arm_angles(upper, lower):
    x, y, z = (upper / np.linalg.norm(upper, axis=1, keepdims=True)).T
    shoulder = np.clip(np.stack([np.arctan2(-z, x), np.arcsin(y)], 1), PEPPER_LOW[:2], PEPPER_HIGH[:2])
    along, sideways, up = Rotation.from_euler("YZ", np.nan_to_num(shoulder)).inv().apply(lower).T
    elbow = np.stack([np.arctan2(-up, -sideways), -np.arctan2(np.hypot(sideways, up), along)], 1)
    return np.hstack([shoulder, np.clip(elbow, PEPPER_LOW[2:], PEPPER_HIGH[2:])])
