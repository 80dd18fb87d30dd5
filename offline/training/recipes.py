"""The named ways to train a model."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from torch import Tensor, nn

from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.signals.motion import BODY, PARTS
from evaluator_ros.errors import InputError
from evaluator_ros.offline.networks import listener, towers
from evaluator_ros.offline.networks.network import Network
from evaluator_ros.offline.networks.thesis import ThesisNetwork
from evaluator_ros.offline.training import losses
from evaluator_ros.offline.training.pool import Pool


def constant(progress: float) -> float:
    return 1.0


def rise_and_fall(progress: float) -> float:
    return min(10 * progress, (1 + math.cos(math.pi * progress)) / 2)


@dataclass(frozen=True)
class Recipe:
    spec: ModelSpec
    build: Callable[[], Network]
    loss: Callable[[Network, Pool, Pool, np.random.Generator], Tensor]  # of the matched and mismatched examples
    frames_a_step: int  # matched frames that one step stands for; an epoch goes through them all once
    epochs: int
    patience: int  # epochs without a better validation loss before training stops
    learning_rate: float
    schedule: Callable[[float], float] = constant  # the share of that rate, as progress goes from 0 to 1
    weight_decay: float = 0.0


DEFAULT = Recipe(
    spec=ModelSpec(
        "default", "towers", listener.FEATURES, ("body_velocity",), BODY, towers.REACH, tuple(towers.PARTS), "activity"
    ),
    build=towers.Towers,
    loss=losses.people_loss,
    frames_a_step=1000,
    epochs=40,
    patience=8,
    learning_rate=0.01,
    schedule=rise_and_fall,
    weight_decay=1.0,
)
ONE_PART = [replace(DEFAULT, spec=replace(DEFAULT.spec, name=part, points=points)) for part, points in PARTS.items()]
ROBOTS = replace(
    DEFAULT,
    spec=replace(DEFAULT.spec, name="robots"),
    build=towers.OneExpert,
    loss=losses.robot_loss,
    epochs=8,
    weight_decay=0.2,
)
THESIS = Recipe(
    spec=ModelSpec("thesis", "window", ("reaper_f0",), ("speed",)),
    build=ThesisNetwork,
    loss=losses.window_loss,
    frames_a_step=losses.THESIS_BATCH // 2,
    epochs=50,
    patience=15,
    learning_rate=0.001,
)
THESIS_LSTM = replace(THESIS, spec=replace(THESIS.spec, name="thesis-lstm"), build=partial(ThesisNetwork, nn.LSTM))

RECIPES = {recipe.spec.name: recipe for recipe in (DEFAULT, *ONE_PART, ROBOTS, THESIS, THESIS_LSTM)}


def find_recipe(name: str, epochs: int | None = None) -> Recipe:
    if name.lower() not in RECIPES:
        raise InputError(f"no recipe {name!r}. Choose one of {', '.join(RECIPES)}.")
    recipe = RECIPES[name.lower()]
    return replace(recipe, epochs=epochs) if epochs else recipe
