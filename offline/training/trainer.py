"""The training loop: epochs, early stopping, resuming, export."""

import json
import math
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus
from tqdm import tqdm

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.timing.grid import WINDOW_REACH
from evaluator_ros.errors import InputError
from evaluator_ros.offline.export import export, load_weights
from evaluator_ros.offline.networks.network import Network
from evaluator_ros.offline.training.checkpoint import Epoch, Run, fingerprint
from evaluator_ros.offline.training.examples import Example
from evaluator_ros.offline.training.pool import Pool
from evaluator_ros.offline.training.recipes import Recipe

MEASURED_WINDOWS = 1500  # of each label, evenly spread
FINE_TUNING_RATE = 0.2  # of the recipe's learning rate


@dataclass(frozen=True)
class Trained:
    model: Model
    history: list[Epoch]  # from before the first epoch
    best_epoch: int


def train(
    recipe: Recipe,
    training: Sequence[Example],
    validation: Sequence[Example] = (),
    *,
    name: str = "",
    seed: int = 0,
    start: Model | None = None,
    checkpoint: Path | None = None,
    progress: bool = True,
) -> Trained:
    """With validation examples the best epoch is kept, and without them the last. `start` is a model to fine-tune."""
    torch.set_num_threads(1)  # these networks are too small to share out, and one thread repeats exactly
    torch.manual_seed(seed)
    network = recipe.build()
    if start:
        load_weights(network, start)
    pools = _pools(training, "train", network)
    probes = _Probe(pools), _Probe(_pools(validation, "validation", network)) if validation else None
    rate = recipe.learning_rate * (FINE_TUNING_RATE if start else 1)
    run = Run(network, _optimizer(network, recipe), [], {})
    sides = [side for pool in pools for side in (pool.speech, pool.motion)]
    run_key = fingerprint(sides, recipe.spec, recipe.epochs, seed, start and start.label)
    if checkpoint and checkpoint.exists():
        run.restore(checkpoint, run_key)

    steps = math.ceil(len(pools[0].centres) / recipe.frames_a_step)
    done = max(len(run.history) - 1, 0) * steps
    with tqdm(total=recipe.epochs * steps, initial=done, unit="step", disable=None if progress else True) as bar:
        while (epoch := len(run.history)) <= recipe.epochs and epoch - _best_epoch(run.history) <= recipe.patience:
            random = np.random.default_rng([seed, epoch])  # seeded by the epoch, so that a resumed run is the same
            torch.manual_seed(int(random.integers(2**31)))
            network.train()
            for step in range((epoch - 1) * steps, epoch * steps) if epoch else ():
                for group in run.optimizer.param_groups:
                    group["lr"] = rate * recipe.schedule((step + 0.5) / (recipe.epochs * steps))
                run.optimizer.zero_grad()
                torch.autograd.backward(recipe.loss(network, *pools, random))
                run.optimizer.step()
                bar.update()
            figures = [figure for probe in probes for figure in (probe.measure(network) if probe else [math.nan] * 2)]
            run.history.append(Epoch(*figures))
            if _best_epoch(run.history) == epoch:
                run.best = deepcopy(network.state_dict())
            bar.set_postfix(epoch=epoch, loss=figures[0], validation=figures[2])
            if checkpoint:
                run.save(checkpoint, run_key)

    network.load_state_dict(run.best)
    speakers = {example.speaker for example in (*training, *validation)} | (start.speakers if start else set())
    metadata = {"recipe": recipe.spec.name, "speakers": json.dumps(sorted(speakers))}
    spec = replace(recipe.spec, name=name or recipe.spec.name)
    speech, motion = probes[0].windows[0]
    model = export(network, spec, speech[::25], motion[::25], metadata)
    return Trained(model, run.history, _best_epoch(run.history))


def measure(recipe: Recipe, model: Model, examples: Sequence[Example]) -> tuple[float, float]:
    """The loss and accuracy of a model of this recipe."""
    network = recipe.build()
    load_weights(network, model)
    return _Probe(_pools(examples, "test", network)).measure(network)


class _Probe:
    """Fixed windows of both labels, on which each epoch is measured."""

    def __init__(self, pools: Sequence[Pool]) -> None:
        offsets = np.arange(-WINDOW_REACH, WINDOW_REACH + 1)
        self.windows: list[tuple[Tensor, Tensor]] = []
        for pool in pools:
            centres = pool.centres[:: math.ceil(len(pool.centres) / MEASURED_WINDOWS)]
            self.windows.append((pool.cut(pool.speech, centres, offsets), pool.cut(pool.motion, centres, offsets)))

    def measure(self, network: Network) -> tuple[float, float]:
        """Binary cross-entropy and accuracy, with both labels weighing the same."""
        network.eval()
        with torch.no_grad():
            matched, mismatched = (network.window_logits(*windows) for windows in self.windows)
        loss = softplus(-matched).mean() + softplus(mismatched).mean()
        return float(loss) / 2, float((matched > 0).float().mean() + (mismatched <= 0).float().mean()) / 2


def _pools(examples: Sequence[Example], split: str, network: Network) -> tuple[Pool, Pool]:
    """The matched examples and the mismatched ones."""
    by_label = [[example for example in examples if example.label == label] for label in (1, 0)]
    if all(by_label):
        matched, mismatched = (Pool(examples, network.prepare) for examples in by_label)
        if len(matched.centres) and len(mismatched.centres):
            return matched, mismatched
    raise InputError(f"the {split} split needs matched and mismatched pairs that hold both speech and motion.")


def _optimizer(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
    weights, biases = [one for one in learning if one.dim() > 1], [one for one in learning if one.dim() <= 1]
    groups = [{"params": weights, "weight_decay": recipe.weight_decay}, {"params": biases, "weight_decay": 0.0}]
    return torch.optim.AdamW(groups, fused=True)


def _best_epoch(history: Sequence[Epoch]) -> int:
    losses = [epoch.validation_loss for epoch in history]
    return len(losses) - 1 if np.isnan(losses).all() else int(np.nanargmin(losses))
