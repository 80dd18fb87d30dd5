"""`evaluator simulate`: robots whose timing is known, as files that every other command reads."""

import argparse
from pathlib import Path

from evaluator_ros.cli.options import add_seed_argument, positive_integer
from evaluator_ros.cli.parallel import add_parallel_arguments, parallel
from evaluator_ros.errors import InputError
from evaluator_ros.offline.simulator.actor import TALKER
from evaluator_ros.offline.simulator.beats import FAMILIES, TRAINED
from evaluator_ros.offline.simulator.corpus import CASTS, Simulation, write_corpus
from evaluator_ros.offline.simulator.engines import ENGINES
from evaluator_ros.offline.simulator.voices import VOICES

MOST_CLIPS, LONGEST_CLIP, LONGEST_LAG = 100_000, 3600, 10.0  # the last two in seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder")
    add("--clips", type=positive_integer, default=1, metavar="N", help="each has a robot of its own (default: 1)")
    add("--seconds", type=positive_integer, default=60, metavar="N", help="about how long each lasts (default: 60)")
    add("--voice", action="append", choices=VOICES, help="repeatable (default: espeak)")
    add("--urdf", action="append", type=Path, metavar="FILE", help="repeatable (default: a built-in robot)")
    add("--hands", choices=ENGINES, help="what the hands do (default: a mix, or still if --head is given)")
    add("--head", choices=ENGINES, help="likewise")
    add("--family", action="append", choices=FAMILIES, help="how strokes move; repeatable (default: those trained on)")
    add("--lag", type=float, default=0.0, metavar="SECONDS", help="by which the motion comes late (+) or early (-)")
    add_seed_argument(parser)
    add_parallel_arguments(parser)


def run(options: argparse.Namespace) -> None:
    if options.clips > MOST_CLIPS or options.seconds > LONGEST_CLIP or not abs(options.lag) <= LONGEST_LAG:
        raise InputError(f"the limits are {MOST_CLIPS:,} clips, {LONGEST_CLIP} s a clip and {LONGEST_LAG:g} s of lag.")
    simulation = Simulation(
        voices=options.voice or ["espeak"],
        urdfs=options.urdf or [TALKER],
        families=options.family or TRAINED,
        casts=[(options.hands or "still", options.head or "still")] if options.hands or options.head else CASTS,
        seconds=options.seconds,
        lag=options.lag,
        seed=options.seed,
    )
    with parallel(options):
        print(write_corpus(options.out, options.clips, simulation))
