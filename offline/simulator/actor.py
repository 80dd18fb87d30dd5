"""Puts an engine's paths on a real robot: into its joints, within its limits, through its servos and encoders."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

from evaluator_ros.arrays import FloatArray
from evaluator_ros.body.chain import Vector
from evaluator_ros.body.parts import ON_HEAD
from evaluator_ros.body.robot import Robot
from evaluator_ros.core.signals.motion import HANDS
from evaluator_ros.files.joint_table import JointTable
from evaluator_ros.offline.simulator.beats import DOWN, NOD, Style, draw_style, one_of
from evaluator_ros.offline.simulator.engines import ENGINES, sway
from evaluator_ros.offline.simulator.speech import Speech

TALKER = Path(__file__).with_name("robot.urdf")
CONTROL_RATE = 100  # Hz
READY = (0.55, 0.1, -0.45)  # where a hand waits: forward, outward and up from its shoulder, in arm lengths
DAMPING = 0.03  # metres a radian, below which a direction counts as out of a limb's reach


@dataclass(frozen=True)
class Role:
    """What the hands or the head do. `size` is a stroke's, in arm lengths or radians, and `sway` is in strokes."""

    engine: str
    style: Style
    size: float
    sway: float


def draw_roles(hands: str, head: str, family: str, random: np.random.Generator) -> tuple[Role, Role]:
    """For these engines, with all else left to chance."""

    def draw(engine: str, direction: Vector) -> Role:
        idle = one_of(random, 0, random.uniform(0, 0.15), random.uniform(0, 0.5)) * (engine != "still")
        return Role(engine, draw_style(random, family, direction), 0.07 * 6 ** random.random(), idle)

    return draw(hands, DOWN), draw(head, NOD)


def plain_roles(hands: str, head: str, direction: Vector = DOWN, turn: Vector = NOD) -> tuple[Role, Role]:
    """A textbook engine: each beat is prepared, struck with both arms or the head, held and withdrawn."""

    def role(engine: str, way: Vector) -> Role:
        timing = {"stroke": 0.2, "preparation": 0.35, "hold": 0.1, "retraction": 0.5, "spacing": 0.55}
        unit = np.divide(way, np.linalg.norm(way))
        style = Style("minimum_jerk", unit, spread=0, wind_up=0.6, share=1, scatter=0, variety=0, arms="both", **timing)
        return Role(engine, style, size=0.2, sway=0.0)

    return role(hands, direction), role(head, turn)


def perform(
    robot: Robot,
    speech: Speech,
    hands: Role,
    head: Role,
    random: np.random.Generator,
    lag: float = 0.0,
    rate: int = 0,
    build: np.random.Generator | None = None,
) -> JointTable:
    """The joint states of a robot, built with all of POINTS, whose motion comes `lag` seconds late.

    They come at `rate` Hz, which divides CONTROL_RATE, or else at a rate from 17 to 100 Hz. `build` draws its servos,
    stance, sway and encoders, where they must stay the same whatever it says.
    """
    build = build or random
    times = np.arange(0, speech.seconds, 1 / CONTROL_RATE)
    servo_lag = build.uniform(0, min(hands.style.stroke, head.style.stroke) / 3)  # a slower one could make no stroke
    rest, arms = _ready_pose(robot, build), [hand for hand in HANDS if hand in robot.tracked]
    commands = np.tile(rest, (len(times), 1))
    for role, limbs in ((hands, arms), (head, ["head"] * ("head" in robot.tracked))):
        # Its author has allowed for the servos, so it is the limb and not the command that is on time.
        paths = ENGINES[role.engine](times + servo_lag - lag, speech, role.style, limbs, random)
        for limb, path in zip(limbs, paths, strict=True):
            idle = role.sway * sway(times, build.uniform(0.2, 1.0), random)
            commands += role.size * (path + idle) @ _joints_a_unit(robot, rest, limb).T
    kept = servo_lag / (servo_lag + 1 / CONTROL_RATE)
    reached = rest + lfilter([1 - kept], [1, -kept], commands.clip(*limits(robot)) - rest, axis=0)
    every = CONTROL_RATE // rate if rate else build.choice([1, 2, 2, 4, 6])
    step = one_of(build, 1e-5, 0.0015, 0.005)  # of the encoders
    reached += random.normal(0, one_of(build, 0, min(step, 0.0015) / 2), reached.shape)
    return JointTable(times[::every], robot.joints, step * np.round(reached[::every] / step))


def limits(robot: Robot) -> FloatArray:
    """The lowest and the highest position of each joint."""
    return np.array([(robot.drives[joint].lower, robot.drives[joint].upper) for joint in robot.joints]).T.clip(-4, 4)


def reach(robot: Robot, points: Sequence[str], goals: FloatArray, start: FloatArray, margin: float = 0.0) -> FloatArray:
    """Poses near `start` that bring points to goals shaped (poses, points, 3), a share `margin` inside the limits."""
    (low, high), poses = limits(robot), np.tile(start, (len(goals), 1))
    for _ in range(12):
        errors = (goals - _places(robot, points, poses)).reshape(len(goals), -1, 1)
        poses += (_inverse_jacobian(robot, points, poses) @ errors)[..., 0].clip(-0.3, 0.3)
        poses = poses.clip(low + margin * (high - low), high - margin * (high - low))
    return np.asarray(poses)


def arm_length(robot: Robot, hand: str) -> float:
    arm = [hand.replace("hand", name) for name in ("shoulder", "elbow", "hand")]
    return float(
        np.linalg.norm(np.diff(_places(robot, arm, np.zeros((1, len(robot.joints))))[0], axis=0), axis=1).sum()
    )


def _ready_pose(robot: Robot, random: np.random.Generator) -> FloatArray:
    middle, hands = limits(robot).mean(axis=0), [hand for hand in HANDS if hand in robot.tracked]
    if not hands:
        return np.asarray(middle)
    shoulders = _places(robot, [hand.replace("hand", "shoulder") for hand in hands], middle[None])
    offset = random.normal(READY, 0.1)
    goals = shoulders + [_outward(robot, hand) @ offset for hand in hands]
    return reach(robot, hands, goals, middle, margin=0.15).ravel()


def _outward(robot: Robot, hand: str) -> FloatArray:
    """From arm lengths forward, outward and up to metres in the body's frame."""
    return np.diag([1, 1 if hand == "left_hand" else -1, 1]) * arm_length(robot, hand)


def _joints_a_unit(robot: Robot, rest: FloatArray, limb: str) -> FloatArray:
    """How each joint moves for a unit of the limb's path along each axis. Shaped (joints, 3)."""
    if limb in HANDS:
        return np.asarray(_inverse_jacobian(robot, [limb], rest[None])[0] @ _outward(robot, limb))
    swings = np.cross(np.eye(3)[:, None], list(ON_HEAD.values())).reshape(3, -1).T  # of its points, about each axis
    return np.asarray(_inverse_jacobian(robot, list(ON_HEAD), rest[None])[0] @ swings)


def _inverse_jacobian(robot: Robot, points: Sequence[str], poses: FloatArray) -> FloatArray:
    """Damped least squares, shaped (poses, joints, 3 points)."""
    count, nudges = len(robot.joints), np.eye(len(robot.joints) + 1, len(robot.joints))  # the last nudges none
    places = _places(robot, points, (poses[:, None] + 1e-4 * nudges).reshape(-1, count)).reshape(
        len(poses), count + 1, -1
    )
    slopes = (places[:, :-1] - places[:, -1:]) / 1e-4
    return np.linalg.solve(slopes @ slopes.swapaxes(1, 2) + DAMPING**2 * nudges[:-1], slopes)


def _places(robot: Robot, points: Sequence[str], poses: FloatArray) -> FloatArray:
    return robot.points(poses)[:, [list(robot.tracked).index(point) for point in points]]
