"""What robots' motion looks like, for the router. It needs no speech, so any machine can make it in seconds."""

from functools import cache

import numpy as np
import torch
from torch import Tensor

from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import frame_motion
from evaluator_ros.core.signals.motion import BODY, POINTS, Motion
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.offline.simulator.actor import TALKER, draw_roles, perform
from evaluator_ros.offline.simulator.beats import TRAINED
from evaluator_ros.offline.simulator.speech import RATE, Speech

ROBOTS, SECONDS = 300, 12
# For each look, the engines of the hands and the head.
CASTS = {"scripted": (*[("beats", "beats")] * 5, ("canned", "beats")), "aimless": (("still", "gaze"),)}


@cache
def robot_motion(look: str) -> Tensor:
    """Frames of `body_velocity`, of many robots one after another."""
    robot, random, frames = read_urdf(TALKER, POINTS), np.random.default_rng(0), []
    spec, silence = ModelSpec("scripted", "towers", (), ("body_velocity",), BODY), np.zeros(SECONDS * RATE, np.float32)
    for number in range(ROBOTS):
        speech = Speech(silence, (0.2 + random.exponential(0.45, 2 * SECONDS)).cumsum(), np.array([[0, SECONDS]]))
        engines, family = CASTS[look][number % len(CASTS[look])], random.choice(TRAINED)
        joints = perform(robot, speech, *draw_roles(*engines, family, random), random)
        frames.append(frame_motion(spec, Motion(joints.times, robot.points(joints.positions), robot.tracked)).features)
    return torch.from_numpy(np.concatenate(frames))
