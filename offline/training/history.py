"""The plot of a training run."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from evaluator_ros.files.output import atomic_output
from evaluator_ros.offline.training.checkpoint import Epoch


def plot_history(path: Path, history: Sequence[Epoch], best_epoch: int) -> None:
    figure = Figure((8, 3), layout="constrained")
    for axes, name in zip(figure.subplots(1, 2), ("loss", "accuracy"), strict=True):
        axes.plot([getattr(epoch, name) for epoch in history], label="train")
        axes.plot([getattr(epoch, f"validation_{name}") for epoch in history], label="validation")
        axes.axvline(best_epoch, color="grey", linestyle=":", label="exported")
        axes.set(xlabel="epoch", ylabel=f"{name} on single windows")
        axes.legend(frameon=False)
    with atomic_output(path) as partial:
        figure.savefig(partial, dpi=120, metadata={"Software": "Evaluator"})
