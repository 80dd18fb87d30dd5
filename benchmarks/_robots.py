"""Long sessions of simulated robots, in the voice and the engine families that no shipped model was trained on."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from joblib import Memory

from evaluator_ros.core.pipeline.driver import frame_motion, frame_speech
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import POINTS, Motion
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.offline.simulator.actor import TALKER, draw_roles, perform
from evaluator_ros.offline.simulator.beats import LEFT_OUT
from evaluator_ros.offline.simulator.corpus import CASTS
from evaluator_ros.offline.simulator.speech import RATE, Speech, join
from evaluator_ros.offline.simulator.texts import draw_text
from evaluator_ros.offline.simulator.voices import PAUSES, other_voice, synthesiser

SENTENCES = 600  # over half an hour


def _speak(count, seed):
    random = np.random.default_rng(seed)
    return synthesiser("john")([draw_text(random) for _ in range(count)], random)


def john(cache, seed=0):
    return Memory(cache, mmap_mode="r", verbose=0).cache(_speak)(SENTENCES, seed)


def monologue(sentences, seconds, random, changed=True):
    """Sentences in a random order, none twice within half an hour, and perhaps in another voice each half hour."""
    parts = []
    while (lacking := seconds - sum(part.seconds for part in parts)) > 0:
        chosen = [sentences[index] for index in random.permutation(len(sentences))[: 3 + int(lacking / 2.5)]]
        part = join(chosen, random.uniform(PAUSES[0], random.uniform(0.5, PAUSES[1]), len(chosen)))
        parts.append(other_voice(part, random) if changed else part)
    whole = join(parts, [0] * len(parts))
    ended = whole.utterances[whole.utterances[:, 0] < seconds]
    return Speech(whole.samples[: round(seconds * RATE)], whole.stresses[whole.stresses < seconds], ended)


def under_hum(speech, random):
    """Mains hum, with harmonics, 20 dB below the speech."""
    period = np.arange(RATE) / RATE * 2 * np.pi * random.choice([50, 60, 100, 120])
    hum = sum(np.sin(harmonic * period) / harmonic for harmonic in range(1, 5))
    hum = np.resize((hum / hum.std()).astype(np.float32), len(speech.samples))
    return replace(speech, samples=speech.samples + 0.1 * speech.samples.std() * hum)


@dataclass(frozen=True)
class Robot:
    """A body and an engine's style, both drawn by chance."""

    urdf: Path
    roles: tuple
    seed: int

    @staticmethod
    def draw(shared, random, cast=None, families=LEFT_OUT):
        urdfs = TALKER, shared / "samples/robots/pepper.urdf", shared / "samples/robots/naoV50.urdf"
        roles = draw_roles(*(cast or CASTS[random.integers(len(CASTS))]), random.choice(families), random)
        return Robot(urdfs[random.integers(len(urdfs))], roles, random.integers(2**31))

    def doing(self, engine, **style):
        """The parts that beat do this instead."""
        roles = [replace(role, engine=engine) if role.engine == "beats" else role for role in self.roles]
        return replace(self, roles=[replace(role, style=replace(role.style, **style)) for role in roles])

    def frozen(self):
        return replace(self, roles=[replace(role, engine="still", sway=0) for role in self.roles])

    def motion(self, speech, lag=0.0):
        body = read_urdf(self.urdf, POINTS)
        random, build = (np.random.default_rng([self.seed, part]) for part in range(2))
        joints = perform(body, speech, *self.roles, random, lag, rate=50, build=build)
        return Motion(joints.times, body.points(joints.positions), body.tracked)


def heard(model, speech):
    return frame_speech(model.spec, np.array_split(speech.samples, 1 + int(speech.seconds / 30)), RATE)


def frames_of(model, speech_frames, motion):
    return Frames.pair(speech_frames, frame_motion(model.spec, motion))
