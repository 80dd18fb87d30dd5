"""Speech and motion as a robot would publish them, read from any files that can be scored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.motion import BodyPart, Motion
from evaluator_ros.core.recording import Recording
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.joint_table import JointTable, read_joint_table
from evaluator_ros.files.motion import holds_joint_angles, read_motion
from evaluator_ros.files.text import naming
from evaluator_ros.files.urdf import read_urdf
from evaluator_ros.play.puppet import make_puppet


@dataclass(frozen=True)
class Performance:
    """`audio` gives mono samples in blocks of any size. It starts with `joints`, and both are played for `seconds`."""

    audio: Iterable[FloatArray]
    rate: int  # Hz
    joints: JointTable
    seconds: float
    description: str  # the URDF's text; empty if the listeners must have their own


def open_performance(
    audio: Path, motion: Path, part: BodyPart, urdf: Path | None, fps: float | None, links: Sequence[str]
) -> Performance:
    sound = open_audio(audio)
    with naming(motion):
        has_angles = holds_joint_angles(motion, urdf)
    if not has_angles:
        description, joints = make_puppet(read_motion(motion, part=part, fps=fps, links=links), part)
    elif urdf:
        joints = read_joint_table(motion, fps, read_urdf(urdf, part, links))
        description = urdf.read_text(encoding="utf-8-sig", errors="replace")
    else:
        description, joints = "", read_joint_table(motion, fps)
    timing = Motion(joints.times, np.empty((len(joints.times), 0, 3)))
    with naming(f"{audio} and {motion}"):
        Recording((), sound.rate, sound.seconds, timing).check_lengths()
    return Performance(sound.blocks(), sound.rate, joints, min(sound.seconds, timing.seconds), description)
