"""`evaluator validate`: models, cross-validated recipes and the peers, all on the same pairs."""

import argparse
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evaluator_ros.cli.options import MODEL_HELP, add_motion_arguments, positive_integer
from evaluator_ros.cli.parallel import add_parallel_arguments, parallel
from evaluator_ros.files.model_file import load_model
from evaluator_ros.offline.dataset.clips import read_clips
from evaluator_ros.printing import note, note_left_out, print_json, print_table

HEADINGS = {
    "unseen": "Speakers whom no model here has met",
    "seen in training": "Speakers whom a model was trained on: NOT a measure of accuracy",
    "generated": "Generated motion: NOT a measure of accuracy",
    "simulated": "Simulated robots: NOT a measure of accuracy on people",
}
WINDOW_FIGURES = ("accuracy", "loss", "precision", "recall", "f1", "window_auc", "calibration_error")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("clips", type=Path, metavar="CLIPS.csv", help="columns audio, motion and speaker")
    add("--model", action="append", default=[], metavar="NAME|FILE", help=f"{MODEL_HELP}; repeatable")
    add("--recipe", action="append", default=[], metavar="NAME", help="cross-validate it by speaker; repeatable")
    add("--folds", type=positive_integer, default=4, metavar="N", help="for --recipe (default: 4)")
    add("--seeds", type=positive_integer, default=1, metavar="N", help="for --recipe (default: 1)")
    add("--epochs", type=positive_integer, metavar="N", help="for --recipe (default: its own)")
    add("--cache", type=Path, metavar="DIR", help="keep features and fold models here, for the next run")
    add("--json", action="store_true", help="print one JSON object a scorer and group of speakers")
    add_motion_arguments(parser)
    add_parallel_arguments(parser)


def run(options: argparse.Namespace) -> None:
    clips, left_out = read_clips(options.clips, options.urdf, options.fps, options.links)
    models = [load_model(name) for name in options.model or ([] if options.recipe else ["default"])]
    from evaluator_ros.offline.validation.bench import Bench, Entry

    recipes = []
    if options.recipe:
        from evaluator_ros.offline.training.recipes import find_recipe
        from evaluator_ros.offline.validation.folds import train_folds

        recipes = [find_recipe(name, options.epochs) for name in options.recipe]
    with parallel(options), nullcontext(options.cache) if options.cache else TemporaryDirectory() as cache:
        bench = Bench(clips, options.cache, [one.spec for one in models] + [one.spec for one in recipes])
        note_left_out(left_out + bench.left_out)
        note(*bench.notes)
        entries = []
        for recipe in recipes:
            frames = bench.frames(recipe.spec)
            seeds = train_folds(recipe, frames, options.folds, range(options.seeds), Path(cache))
            entries.append(Entry(f"{recipe.spec.name} recipe", [bench.outcomes(folds, frames) for folds in seeds]))
        for model in models:
            outcomes = bench.outcomes([model], bench.frames(model.spec))
            entries.append(Entry(model.label, [outcomes], frozenset(model.speakers)))
        records = list(bench.records(entries + bench.peers()))
    if any(record["group"] == "seen in training" for record in records):
        note("A model was trained on some of these speakers, who are listed apart. To measure on them, use --recipe.")
    if options.json:
        for record in records:
            print_json(record)
    else:
        for group, members in groupby(records, lambda record: record["group"]):
            _print_group(HEADINGS[group], list(members))


def _print_group(heading: str, records: Sequence[dict[str, Any]]) -> None:
    print(f"== {heading} ==\n\nHow often the true motion scores higher, in %, with 95 % intervals. Chance is 50.")
    keys = "paired_3s", "paired_8s", "lead_3s", "lead_8s"
    print_table(
        ("scorer", "3 s", "8 s", "first row's lead, 3 s", "8 s", "AUC"),
        ([record["scorer"], *(_percent(record.get(key)) for key in keys), record["auc"]] for record in records),
    )
    print("\nBy speaker. One marked * has too little speech to count toward the mean.")
    print_table(
        ("speaker", "scorer", "3 s", "8 s"),
        (
            [speaker + "*" * (not figures["counted"]), record["scorer"]]
            + [_percent(record["speakers"][speaker][key]) for key in keys[:2]]
            for speaker, figures in records[0]["speakers"].items()
            for record in records
        ),
    )
    print("\nSingle windows, as many matched as mismatched.")
    print_table(
        ("scorer", *WINDOW_FIGURES, "TP", "FP", "FN", "TN"),
        (
            [record["scorer"], *(record[key] for key in WINDOW_FIGURES), *record["confusion"].values()]
            for record in records
            if "confusion" in record
        ),
    )
    print()


def _percent(estimate: dict[str, float] | None) -> str:
    text = "{:.1f} ({:.1f} to {:.1f})".format(*(100 * value for value in estimate.values())) if estimate else "nan"
    return text.removesuffix(" (nan to nan)").replace("nan", "-")
