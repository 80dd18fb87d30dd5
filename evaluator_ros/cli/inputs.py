"""What `score` and `check` share: one recording, one bag or a table of pairs, and how a result is shown."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from evaluator_ros.bags.options import add_bag_arguments, bag_options
from evaluator_ros.cli.options import add_force_argument, add_model_argument, add_motion_arguments, add_person_argument
from evaluator_ros.cli.parallel import add_parallel_arguments
from evaluator_ros.core.verdict.results import Result, part_rows
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.core.verdict.wording import clock
from evaluator_ros.errors import InputError
from evaluator_ros.files.audio import AUDIO_SUFFIXES, VIDEO_SUFFIXES
from evaluator_ros.files.output import IsOurs, check_outputs
from evaluator_ros.files.pairs import PairRow, read_pairs
from evaluator_ros.files.recording import Recording
from evaluator_ros.printing import print_table
from evaluator_ros.records import FIGURES

BAG_SUFFIXES = (".mcap", ".db3", ".db3-wal", ".bag", ".active", ".zstd", ".yaml")


def add_input_arguments(parser: argparse.ArgumentParser, pairs_help: str) -> None:
    parser.add_argument(
        "source", nargs="?", type=Path, metavar="AUDIO|VIDEO|BAG", help="a sound file, a video or a ROS bag"
    )
    parser.add_argument(
        "motion", nargs="?", type=Path, metavar="MOTION", help="BVH, SMPL-X, FBX, glTF, CSV, a video or a bag"
    )
    parser.add_argument("--pairs", type=Path, metavar="PAIRS.csv", help=f"{pairs_help}: columns audio and motion")
    add_model_argument(parser)
    add_motion_arguments(parser)
    add_person_argument(parser)
    add_bag_arguments(parser)
    add_parallel_arguments(parser)
    add_force_argument(parser)


def open_inputs(
    options: argparse.Namespace, outputs: Iterable[tuple[Path | None, IsOurs]], *read: Path | None
) -> list[PairRow]:
    """The rows of the table, if one is given. Refuses outputs that are inputs, or among the other files `read`."""
    if bool(options.source) == bool(options.pairs):
        raise InputError("give AUDIO and MOTION, a VIDEO, a BAG, or --pairs PAIRS.csv.")
    table = options.pairs or (
        options.source if options.source.suffix.lower() == ".csv" and not options.motion else None
    )
    rows = read_pairs(table, **_reading(options)) if table else []
    inputs = [options.source, options.motion, options.pairs, options.urdf, Path(options.model), *read]
    inputs += {path for row in rows for path in (row.recording.audio, row.recording.motion, row.recording.urdf)}
    for path in filter(None, (options.source, options.motion)):
        if (bag := path.parent if path.name == "metadata.yaml" else path).is_dir():
            inputs += (file for file in bag.iterdir() if file.suffix.lower() in BAG_SUFFIXES)
    check_outputs(outputs, inputs, options.force)
    return rows


def score_one(options: argparse.Namespace, session: Session) -> Result:
    motion = options.motion or options.source
    if motion.suffix.lower() in VIDEO_SUFFIXES or (options.motion and not _is_bag(motion)):
        return Recording(options.source, motion, **_reading(options)).score(session)
    if motion.suffix.lower() in AUDIO_SUFFIXES:
        raise InputError(f"{options.source} is audio: give its motion file after it.")
    from evaluator_ros.bags.scoring import score_bag_in

    sound = options.source if options.motion else None
    return score_bag_in(session, motion, options.urdf, options.links, bag_options(options), sound)


def _reading(options: argparse.Namespace) -> dict[str, Any]:
    """How files are to be read."""
    given = {name: getattr(options, name) for name in ("urdf", "fps", "person")}
    return given | {"links": tuple(options.links), "audio_delay": options.audio_delay or 0.0}


def _is_bag(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in BAG_SUFFIXES


def print_result(result: Result) -> None:
    verdict, names = result.verdict, ("verdict", *FIGURES[:4], "lag_low", "lag_high", *FIGURES[4:])
    print(verdict.sentence)
    print_table((*names, "model"), [[*(getattr(verdict, name) for name in names), result.model]])
    if result.tracked:
        print()
        print_table(("part", "synchrony", "lag", "tracked"), part_rows(verdict.parts, result.tracked))
    if verdict.verdict == "mixed":
        print()
        rows = [(clock(event.since), clock(event.time), event.verdict, event.lag) for event in verdict.events]
        print_table(("since", "noticed", "verdict", "lag"), rows)
