"""A simulated robot that gives the demo's talk, at several speeds so that it need not repeat itself.

The shipped models know this voice and this engine, so it proves the verdict's workings and never its accuracy.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import soundfile
from scipy.signal import resample_poly

from evaluator_ros.api import Motion, score_motions
from evaluator_ros.core.signals.motion import POINTS
from evaluator_ros.demo.acts import demo_speech
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.offline.simulator.actor import TALKER, perform, plain_roles
from evaluator_ros.offline.simulator.speech import RATE, Speech, join

ROBOT = read_urdf(TALKER, POINTS)
LENGTHS = (20, 17, 23, 15, 26)  # twentieths


@cache
def talk(number):
    speech, length = demo_speech(), LENGTHS[number]
    samples = resample_poly(speech.samples, length, 20).astype(np.float32)
    return Speech(samples, speech.stresses * length / 20, speech.utterances * length / 20)


def sentence(number):
    """One of the talks' sentences, with a little silence around it."""
    speech = talk(number // 10)
    start, end = speech.utterances[number % 10] + (-0.4, 0.5)
    stresses = speech.stresses[(speech.stresses > start) & (speech.stresses < end)]
    samples = speech.samples[round(start * RATE) : round(end * RATE)]
    return Speech(samples, stresses - start, speech.utterances[None, number % 10] - start)


def poses(speech, engine="beats", lag=0.0, seed=0, **style):
    """At 50 Hz. The head is still."""
    hands, head = plain_roles(engine, "still")
    hands = replace(hands, style=replace(hands.style, **style))
    return perform(ROBOT, speech, hands, head, np.random.default_rng(seed), lag, rate=50).positions


def session(*acts):
    """Each act is some speech and its poses. Gives the whole speech, its times and poses, and when each act starts."""
    speeches = [speech for speech, _ in acts]
    starts = np.cumsum([0, *(speech.seconds for speech in speeches[:-1])])
    rows = [each[: int(speech.seconds * 50)] for speech, each in acts]
    times = np.concatenate([start + np.arange(len(each)) / 50 for start, each in zip(starts, rows, strict=True)])
    return join(speeches, [0] * len(acts)), times, np.concatenate(rows), starts


def score(speech, times, angles, model="default"):
    return score_motions(speech.samples, RATE, [Motion(times, ROBOT.points(angles), ROBOT.tracked)], model=model)[0]


def write(audio, motion, speech, angles):
    for path in (audio, motion):
        path.parent.mkdir(exist_ok=True)
    soundfile.write(audio, speech.samples, RATE)
    table = np.column_stack([np.arange(len(angles)) / 50, angles])
    np.savetxt(motion, table, "%.4f", ",", header=",".join(["time", *ROBOT.joints]), comments="")
    return audio, motion
