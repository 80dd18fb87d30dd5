"""Run the paper's handwriting experiment."""

import argparse
from itertools import groupby
from pathlib import Path
from statistics import fmean, stdev

from evaluator_ros.cli.parallel import parallel
from evaluator_ros.cli.signs.options import add_training_arguments
from evaluator_ros.offline.signs.recipes import CLASSIC, LETTER_FOLDS, LETTER_RECIPES, with_epochs
from evaluator_ros.printing import note, print_json, print_table

MODELS = (*CLASSIC, *reversed(LETTER_RECIPES))  # the best comes last


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("letters", type=Path, metavar="LETTER.DATA.GZ")
    add("--fold", type=int, action="append", choices=range(LETTER_FOLDS), help="test on this fold (default: each)")
    add("--recipe", action="append", choices=MODELS, help="in place of best; repeat it for more")
    add("--baselines", action="store_true", help="run every model of the paper's table first")
    add("--tuning", action="store_true", help="leave the test fold out, and score the next one")
    add_training_arguments(parser)


def run(options: argparse.Namespace) -> None:
    from joblib import delayed

    from evaluator_ros.offline.signs.letters import PAPER_ACCURACY, read_letters, run_fold
    from evaluator_ros.workers import in_order

    letters, recipes = read_letters(options.letters), with_epochs(LETTER_RECIPES, options.epochs)
    asked = list(dict.fromkeys(options.recipe or ["best"]))
    models = [name for name in MODELS if options.baselines and name not in asked] + asked
    folds = sorted(set(options.fold or range(LETTER_FOLDS)))
    work = (delayed(run_fold)(letters, model, recipes, fold, options.tuning) for model in models for fold in folds)
    rows = []
    with parallel(options):
        for model, results in groupby(in_order(work), lambda result: result.model):
            done = []
            for result in results:
                note(f"{model}, fold {result.fold}: {result.accuracy:.2%} in {result.cpu_seconds:.0f} s")
                done.append(result)
            accuracies = {result.fold: result.accuracy for result in done}
            row = {
                "model": model,
                "folds": len(folds),
                "accuracy": fmean(accuracies.values()),
                "deviation": stdev(accuracies.values()) if len(folds) > 1 else None,
                "paper": PAPER_ACCURACY.get(model),
                "cpu_seconds": round(fmean(result.cpu_seconds for result in done)),
            }
            rows.append([f"{cell:.2%}" if isinstance(cell, float) else cell for cell in row.values()])
            if options.json:
                print_json({**row, "by_fold": accuracies})
    if not options.json:
        print_table(list(row), rows)
