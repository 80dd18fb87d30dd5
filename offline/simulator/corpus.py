"""A folder of simulated clips, as ordinary files with a table of clips beside them."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import soundfile
from joblib import delayed
from tqdm import tqdm

from evaluator_ros.core.signals.motion import POINTS
from evaluator_ros.errors import InputError
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.files.output import atomic_output, write_csv
from evaluator_ros.offline.simulator.actor import TALKER, draw_roles, perform
from evaluator_ros.offline.simulator.beats import TRAINED
from evaluator_ros.offline.simulator.speech import RATE
from evaluator_ros.offline.simulator.voices import Synthesiser, monologues, synthesiser
from evaluator_ros.workers import in_order

CLIPS = "clips.csv"
COLUMNS = ("audio", "motion", "urdf", "speaker", "source", "kind", "hands", "head", "family", "lag", "stresses")
VOICES_A_TEXT = 4  # synthesis is the slow part, so each text is used again
# The engines of the hands and the head, where the user chooses none. One part at least is on time.
CASTS = (
    *[("beats", "beats")] * 4,
    *[("beats", "gaze")] * 2,
    *[("beats", "still"), ("still", "beats"), ("canned", "beats"), ("random_beats", "beats"), ("beats", "canned")],
)


@dataclass(frozen=True)
class Simulation:
    """Each clip draws its voice, robot and family from these. `seconds` is a clip's least, and `lag` is in seconds."""

    voices: Sequence[str]
    urdfs: Sequence[Path] = (TALKER,)
    families: Sequence[str] = TRAINED
    casts: Sequence[tuple[str, str]] = CASTS
    seconds: float = 60.0
    lag: float = 0.0
    seed: int = 0
    robots_a_voice: int = 2


def write_corpus(folder: Path, clips: int, simulation: Simulation) -> Path:
    """Gives the table of clips. The folder appears only once it is whole."""
    if folder.exists():
        raise InputError(f"{folder} exists already. Choose a new folder.")
    for urdf in simulation.urdfs:
        read_urdf(urdf, POINTS)  # refused now, if it will be
    speakers = [(voice, synthesiser(voice)) for voice in simulation.voices]
    size = min(VOICES_A_TEXT * simulation.robots_a_voice, math.ceil(clips / len(speakers)))
    with atomic_output(folder) as partial:
        partial.mkdir()
        for number, urdf in enumerate(simulation.urdfs):
            shutil.copyfile(urdf, partial / f"robot_{number}.urdf")
        jobs = [
            delayed(_write_clips)(
                partial, range(clips)[first : first + size], *speakers[turn % len(speakers)], simulation
            )
            for turn, first in enumerate(range(0, clips, size))
        ]
        batches = tqdm(in_order(jobs), "simulating", len(jobs), disable=None)
        write_csv(partial / CLIPS, COLUMNS, [row for rows in batches for row in rows])
    return folder / CLIPS


def _write_clips(
    folder: Path, numbers: range, voice: str, speak: Synthesiser, simulation: Simulation
) -> list[Sequence[object]]:
    random, rows = np.random.default_rng([simulation.seed, numbers[0]]), list[Sequence[object]]()
    firsts, robots = numbers[:: simulation.robots_a_voice], [read_urdf(urdf, POINTS) for urdf in simulation.urdfs]
    for first, speech in zip(firsts, islice(monologues(speak, simulation.seconds, random), len(firsts)), strict=True):
        audio, stresses = f"voice_{first}.flac", f"voice_{first}.stresses.csv"
        soundfile.write(folder / audio, speech.samples.clip(-1, 1), RATE)
        write_csv(folder / stresses, ["time"], speech.stresses.round(3)[:, None].tolist())
        for number in range(first, min(first + firsts.step, numbers.stop)):
            body, family = random.integers(len(robots)), random.choice(simulation.families)
            cast, motion = simulation.casts[int(random.integers(len(simulation.casts)))], f"joints_{number}.csv"
            urdf, roles = f"robot_{body}.urdf", draw_roles(*cast, family, random)
            joints = perform(robots[body], speech, *roles, random, simulation.lag)
            table = np.column_stack([joints.times, joints.positions]).round(5)
            write_csv(folder / motion, ["time", *joints.names], table.tolist())
            rows.append(
                (audio, motion, urdf, voice, f"robot {number}", "simulated", *cast, family, simulation.lag, stresses)
            )
    return rows
