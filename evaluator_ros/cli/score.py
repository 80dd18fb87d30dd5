"""`evaluator score`: one recording, one bag, or a table of pairs."""

import argparse
from pathlib import Path

import numpy as np

from evaluator_ros.bags.options import add_bag_arguments, bag_options
from evaluator_ros.cli.options import add_model_argument, add_motion_arguments
from evaluator_ros.cli.parallel import add_parallel_arguments, parallel
from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import WINDOW, State
from evaluator_ros.core.verdict.results import Result, Verdict
from evaluator_ros.errors import InputError
from evaluator_ros.files.audio import AUDIO_SUFFIXES
from evaluator_ros.files.model_file import load_model
from evaluator_ros.files.output import check_outputs, write_csv
from evaluator_ros.files.pairs import read_pairs
from evaluator_ros.files.recording import Recording
from evaluator_ros.printing import note, print_json, print_table

FIGURES = ("score", "synchrony", "p_value", "lag", "correlation", "windows", "still_fraction")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", type=Path, metavar="AUDIO|BAG", help="an audio file, or a ROS bag")
    parser.add_argument("motion", nargs="?", type=Path, metavar="MOTION", help="BVH, SMPL-X .npz or CSV")
    parser.add_argument("--pairs", type=Path, metavar="PAIRS.csv", help="score each row: columns audio and motion")
    add_model_argument(parser)
    add_motion_arguments(parser)
    outputs = parser.add_argument_group("outputs")
    outputs.add_argument("--json", action="store_true", help="print one JSON object a line")
    outputs.add_argument("--report", type=Path, metavar="OUT.html", help="write a self-contained report")
    outputs.add_argument("--csv", type=Path, metavar="OUT.csv", help="write every window, or with --pairs every row")
    outputs.add_argument("--bag", type=Path, metavar="OUT", help="write the scores as a new ROS 2 bag")
    add_bag_arguments(parser)
    add_parallel_arguments(parser)


def run(options: argparse.Namespace) -> int:
    if bool(options.source) == bool(options.pairs):
        raise InputError("give AUDIO and MOTION, or a BAG, or --pairs PAIRS.csv.")
    model = load_model(options.model)
    if options.pairs:
        return _score_pairs(options, model)
    _check_outputs(options, [options.source, options.motion])
    result, notes = _score_one(options, model)
    for text in notes:
        note(text)
    if options.json:
        print_json(_record(result))
    else:
        print(result.verdict.sentence)
        print_table((*FIGURES, "model"), [[*(getattr(result.verdict, name) for name in FIGURES), result.model]])
        if result.tracked:
            print()
            print_table(("part", "synchrony", "lag", "tracked"), result.part_rows())
    _write_outputs(options, result, notes)
    return 0


def _score_one(options: argparse.Namespace, model: Model) -> tuple[Result, list[str]]:
    if options.motion:
        if bag_options(options).audio_delay:
            raise InputError("--audio-delay is for bags. An audio file and its motion start together.")
        recording = Recording(options.source, options.motion, options.urdf, options.fps, tuple(options.links))
        return recording.score(model), []
    if options.source.suffix.lower() in AUDIO_SUFFIXES:
        raise InputError(f"{options.source} is audio: give its motion file after it.")
    from evaluator_ros.bags.scoring import score_bag

    return score_bag(options.source, model, urdf=options.urdf, links=options.links, options=bag_options(options))


def _check_outputs(options: argparse.Namespace, inputs: list[Path | None]) -> None:
    inputs = [*inputs, options.urdf, Path(options.model)]
    if options.source and options.source.is_dir():
        inputs += options.source.iterdir()
    check_outputs([options.report, options.csv, options.bag], inputs)
    if options.bag:
        from evaluator_ros.bags.writer import check_new_bag

        check_new_bag(options.bag)


def _write_outputs(options: argparse.Namespace, result: Result, notes: list[str]) -> None:
    if options.csv:
        rows = (
            (round(time, 3), State(state).name, *(round(value, 5) for value in values))
            for time, state, *values in (window.item() for window in result.windows)
        )
        write_csv(options.csv, result.windows.dtype.names or (), rows)
    if options.bag:
        from evaluator_ros.bags.writer import write_scores

        write_scores(options.bag, result)
    if options.report:
        from evaluator_ros.report.result import write_recording_report

        write_recording_report(options.report, (options.motion or options.source).name, result, notes)


def _score_pairs(options: argparse.Namespace, model: Model) -> int:
    from tqdm import tqdm

    from evaluator_ros.batch import score_rows

    if options.report or options.bag:
        raise InputError("--report and --bag are for one recording. With --pairs, use --json or --csv.")
    rows = read_pairs(options.pairs, urdf=options.urdf, fps=options.fps, links=options.links)
    files = {path for row in rows for path in (row.recording.audio, row.recording.motion, row.recording.urdf)}
    _check_outputs(options, [options.pairs, *files])
    records, failures = [], 0
    with parallel(options):
        for row, outcome in zip(rows, tqdm(score_rows(rows, model), total=len(rows), disable=None), strict=True):
            if isinstance(outcome, str):
                note(f"evaluator: {row.where}: {outcome}")
                outcome, failures = Result(model.label, Verdict(cause=outcome), np.empty(0, WINDOW), []), failures + 1
            records.append({name: row.cells[name] for name in ("audio", "motion")} | _record(outcome))
            if options.json:
                print_json(records[-1])
    if not options.json:
        columns = ["audio", "motion", *FIGURES]
        print_table(columns, ([record[name] for name in columns] for record in records))
    if options.csv:
        columns = [name for name in records[0] if name not in ("tracked", "parts")]
        write_csv(options.csv, columns, ([record[name] for name in columns] for record in records))
    return int(failures > 0)


def _record(result: Result) -> dict[str, object]:
    verdict = result.verdict
    parts = {name: vars(part) for name, part in verdict.parts.items()}
    figures = {name: getattr(verdict, name) for name in FIGURES}
    return figures | {"model": result.model, "cause": verdict.cause or None, "tracked": result.tracked, "parts": parts}
