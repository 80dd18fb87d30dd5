"""DCNF: a network that scores each frame under a chain, and the loop that trains the two jointly."""

import math
from collections.abc import Iterator
from copy import deepcopy

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

from evaluator_ros.arrays import FloatArray
from evaluator_ros.offline.signs.letter_images import LetterEncoder
from evaluator_ros.offline.signs.likelihood import Chain
from evaluator_ros.offline.signs.recipes import RATE_DECAY, Recipe
from evaluator_ros.offline.signs.sequences import Sequences

PATIENCE = 3  # epochs without a better validation likelihood before training stops, or a quarter of all if more
WARM_UP = 0.05  # share of Adam's steps over which its rate rises; it then falls to 0
LARGEST_GRADIENT = 10.0  # for SGD, which one long sequence could otherwise throw far off


class Dcnf(nn.Module):
    def __init__(self, recipe: Recipe, features: int, labels: int) -> None:
        super().__init__()
        self.encoder = LetterEncoder() if recipe.convolutional else nn.Identity()
        width = LetterEncoder.WIDTH if recipe.convolutional else features
        self.input_dropout = Dropout(recipe.input_dropout)
        self.shortcut = nn.Linear(width, labels, bias=False) if recipe.shortcut else None
        self.layers = nn.Sequential()
        for units in recipe.hidden:
            layer = nn.Linear(width, units)
            if recipe.activation == "logistic":
                _start_in_the_linear_range(layer, after_logistic=len(self.layers) > 0)
            self.layers.extend([layer, nn.Sigmoid() if recipe.activation == "logistic" else nn.ReLU()])
            self.layers.append(Dropout(recipe.dropout))
            width = units
        self.layers.append(nn.Linear(width, labels))
        self.chain = Chain(labels, recipe.order)

    def forward(self, batch: Sequences) -> Tensor:
        """The score of each label at each frame, shaped (frames, labels)."""
        features = self.input_dropout(self.encoder(torch.from_numpy(batch.dense_features())))
        scores: Tensor = self.layers(features)
        return scores + self.shortcut(features) if self.shortcut else scores

    @torch.no_grad()
    def scores(self, sequences: Sequences) -> FloatArray:
        self.eval()
        return np.concatenate([self(batch).numpy() for batch in sequences.batches()])

    def loss(self, batch: Sequences) -> Tensor:
        """The negative log likelihood, summed over the sequences."""
        loss: Tensor = self.chain(self(batch), batch.labels, batch.lengths)
        return loss

    def edges(self) -> FloatArray:
        return self.chain.edges().detach().numpy()


class Dropout(nn.Module):
    """Dropout that draws a byte for each unit: torch's own draws cost more than our matrix products."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.threshold = round(share * 256)

    def forward(self, units: Tensor) -> Tensor:
        if not (self.training and self.threshold):
            return units
        words = torch.empty(math.ceil(units.numel() / 8), dtype=torch.int64).random_(-(2**63), None)
        kept = words.numpy().view(np.uint8)[: units.numel()].reshape(units.shape) >= self.threshold
        return units * torch.from_numpy(kept * np.float32(256 / (256 - self.threshold)))


def fit_dcnf(recipe: Recipe, training: Sequences, labels: int, validation: Sequences | None, seed: int) -> Dcnf:
    """Maximise the likelihood of the labels. With validation sequences, keep the epoch at which they are likeliest."""
    torch.set_num_threads(1)  # the matrices are too small to share out, and folds run side by side
    torch.manual_seed(seed)
    model = Dcnf(recipe, training.features.shape[1], labels)
    epochs = max(recipe.epochs, math.ceil(recipe.least_steps / math.ceil(len(training) / recipe.batch)))
    best, best_loss, best_epoch = model, math.inf, 0
    for epoch in _train(model, recipe, training, epochs, np.random.default_rng(seed)):
        if validation is not None:
            with torch.no_grad():
                loss = sum(model.eval().loss(batch).item() for batch in validation.batches())
            if loss < best_loss:
                best, best_loss, best_epoch = deepcopy(model), loss, epoch
            elif epoch - best_epoch >= max(PATIENCE, epochs // 4):
                break
    return best


def _train(model: Dcnf, recipe: Recipe, training: Sequences, epochs: int, random: np.random.Generator) -> Iterator[int]:
    """Yields each epoch's number when it is done."""
    steps = epochs * math.ceil(len(training) / recipe.batch)
    network = [weights for name, weights in model.named_parameters() if not name.startswith("chain.")]
    groups = [
        {"params": network, "weight_decay": recipe.weight_decay},
        # Adam's decay would stop the edges that never occur from falling, and those carry most of what a chain knows.
        {
            "params": model.chain.parameters(),
            "lr": recipe.edge_rate,
            "weight_decay": recipe.weight_decay * (recipe.optimizer == "sgd"),
        },
    ]
    optimizer = (torch.optim.SGD if recipe.optimizer == "sgd" else torch.optim.AdamW)(groups, recipe.rate, fused=True)

    def rate_factor(step: int) -> float:
        if recipe.optimizer == "sgd":
            return 1 / (1 + RATE_DECAY * step)
        return min((step + 1) / (WARM_UP * steps), (1 - step / steps) / (1 - WARM_UP), 1)

    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, rate_factor)
    for epoch in trange(epochs, unit="epoch", leave=False, disable=None):
        model.train()
        for batch in training.batches(recipe.batch, random):
            optimizer.zero_grad()
            torch.autograd.backward(model.loss(batch) / len(batch))
            if recipe.optimizer == "sgd":
                nn.utils.clip_grad_norm_(model.parameters(), LARGEST_GRADIENT, foreach=True)
            optimizer.step()
            schedule.step()
        yield epoch


@torch.no_grad()
def _start_in_the_linear_range(layer: nn.Linear, after_logistic: bool) -> None:
    """A logistic unit has slope 1/4 and rests at 1/2. Unless the weights make up for both, deep stacks barely learn."""
    nn.init.xavier_uniform_(layer.weight, gain=4 if after_logistic else 2)
    layer.bias.copy_(-layer.weight.sum(dim=1) / 2 * after_logistic)
