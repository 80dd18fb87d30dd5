"""The demo's three acts: the same speech, with beats from the simulator that are on time, late, and at random."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evaluator_ros.core.signals.motion import POINTS
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.offline.simulator.actor import TALKER, perform, plain_roles
from evaluator_ros.offline.simulator.speech import RATE, Speech
from evaluator_ros.play.performance import Performance

VOICE = Path(__file__).with_name("voice.ogg")
REST_SECONDS = 4.5  # after the speech, for the last of it to be judged
LATE_SECONDS = 0.6
ACTS = {
    "on time": ("beats", 0.0),
    f"{LATE_SECONDS} s late": ("beats", LATE_SECONDS),
    "at random": ("random_beats", 0.0),
}


@dataclass(frozen=True)
class Act:
    title: str
    performance: Performance


def demo_speech() -> Speech:
    times = json.loads(VOICE.with_suffix(".json").read_bytes())
    samples = np.pad(open_audio(VOICE).read(), (0, round(REST_SECONDS * RATE)))
    return Speech(samples, np.array(times["stresses"]), np.array(times["utterances"]))


def make_acts(seed: int = 0) -> list[Act]:
    speech, robot, random, acts = demo_speech(), read_urdf(TALKER, POINTS), np.random.default_rng(seed), []
    for title, (engine, lag) in ACTS.items():
        joints = perform(robot, speech, *plain_roles(engine, engine), random, lag, rate=50)
        performance = Performance([speech.samples], RATE, joints, speech.seconds, TALKER.read_text("utf-8"))
        acts.append(Act(title, performance))
    return acts
