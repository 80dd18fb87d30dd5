"""`evaluator train`: from a dataset to an ONNX model."""

import argparse
from pathlib import Path

from evaluator_ros.cli.options import add_force_argument, add_seed_argument, positive_integer
from evaluator_ros.cli.parallel import add_parallel_arguments, parallel
from evaluator_ros.errors import InputError
from evaluator_ros.files import ours
from evaluator_ros.files.model_file import load_model
from evaluator_ros.files.output import atomic_output, check_outputs
from evaluator_ros.offline.dataset.folder import FEATURES, read_dataset
from evaluator_ros.printing import note, print_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", type=Path, metavar="DIR", help="made by `evaluator dataset`")
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL.onnx", help="its history goes beside it")
    start = parser.add_mutually_exclusive_group()
    start.add_argument(
        "--recipe", default="default", metavar="NAME", help="default, hands, head, robots, thesis or thesis-lstm"
    )
    start.add_argument("--fine-tune", metavar="NAME|FILE", help="start from this model, with its recipe")
    parser.add_argument("--epochs", type=positive_integer, metavar="N", help="at most; each recipe has its own")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_seed_argument(parser)
    add_force_argument(parser)
    add_parallel_arguments(parser)


def run(options: argparse.Namespace) -> None:
    pairs = read_dataset(options.dataset)
    if options.out.suffix.lower() != ".onnx" or options.out.is_dir():
        raise InputError(f"--out must name an .onnx file, not {options.out}.")
    start = load_model(options.fine_tune) if options.fine_tune else None
    if start and "recipe" not in start.metadata:
        raise InputError(f"{start.label} was not trained by a recipe, so it cannot be fine-tuned.")
    plot = options.out.with_suffix(".history.png")
    check_outputs(
        [(options.out, ours.MODEL), (plot, ours.PLOT)], [Path(options.fine_tune)] if start else [], options.force
    )

    # PyTorch takes seconds to import, so bad input is refused first.
    from evaluator_ros.offline.training.examples import load_examples
    from evaluator_ros.offline.training.history import plot_history
    from evaluator_ros.offline.training.recipes import find_recipe
    from evaluator_ros.offline.training.trainer import measure, train

    recipe = find_recipe(start.metadata["recipe"] if start else options.recipe, options.epochs)
    with parallel(options):
        examples = load_examples(pairs, recipe.spec, options.dataset / FEATURES)
    checkpoint = options.out.with_suffix(".checkpoint.npz")
    if checkpoint.exists():
        note(f"Resuming from {checkpoint}.")
    if not examples["validation"]:
        note("There is no validation split, so training cannot stop early.")
    trained = train(
        recipe,
        examples["train"],
        examples["validation"],
        name=options.out.stem,
        seed=options.seed,
        start=start,
        checkpoint=checkpoint,
    )
    with atomic_output(options.out) as partial:
        partial.write_bytes(trained.model.onnx)
    plot_history(plot, trained.history, trained.best_epoch)
    checkpoint.unlink()
    if trained.best_epoch == 0:
        note("No epoch did better on the validation split than the weights it started from, so those were kept.")

    best = trained.history[trained.best_epoch]
    test_loss, test_accuracy = measure(recipe, trained.model, examples["test"]) if examples["test"] else (None, None)
    record = {"model": trained.model.label, "epochs": len(trained.history) - 1, "best_epoch": trained.best_epoch}
    record |= {**vars(best), "test_loss": test_loss, "test_accuracy": test_accuracy}
    print_rows(list(record), [list(record.values())], options.json)
