"""How a move gathers and loses speed: the share of its way done, by the share of its time gone.

Each arrives at 1. A spring, or a tail that only tends to the goal, goes on moving after that.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from evaluator_ros.arrays import FloatArray

SETTLED = 4  # times its length, after which any move has come to rest


def minimum_jerk(gone: FloatArray) -> FloatArray:
    return np.polyval([6, -15, 10, 0, 0, 0], gone.clip(0, 1))


def constant_velocity(gone: FloatArray) -> FloatArray:
    return gone.clip(0, 1)


def cosine(gone: FloatArray) -> FloatArray:
    return np.asarray((1 - np.cos(np.pi * gone.clip(0, 1))) / 2)


def hammer(gone: FloatArray) -> FloatArray:
    """Faster and faster, until it stops dead."""
    return np.asarray(gone.clip(0, 1) ** 2)


def flick(gone: FloatArray) -> FloatArray:
    """At full speed at once, then braking."""
    return 1 - hammer(1 - gone)


def exponential(gone: FloatArray) -> FloatArray:
    """A fixed share of the way that is left, in each cycle of a controller."""
    return np.asarray(1 - np.exp(-3 * gone.clip(0)))


def spring(gone: FloatArray) -> FloatArray:
    """Let go from rest. It turns round a quarter of the way beyond its goal, and rings."""
    decay, phase = 1.4, np.pi * gone.clip(0)
    return np.asarray(1 - np.exp(-decay * gone.clip(0)) * (np.cos(phase) + decay / np.pi * np.sin(phase)))


def lognormal(gone: FloatArray) -> FloatArray:
    """The speed of a person's rapid stroke, which rises faster than it falls."""
    return np.asarray(ndtr(np.log(gone.clip(1e-9) / 0.47) / 0.38))


def damped(gone: FloatArray) -> FloatArray:
    """A critically damped controller that is given a step."""
    return np.asarray(1 - (1 + 5 * gone.clip(0)) * np.exp(-5 * gone.clip(0)))


PROFILES: dict[str, Callable[[FloatArray], FloatArray]] = {
    profile.__name__: profile
    for profile in (minimum_jerk, constant_velocity, cosine, hammer, flick, exponential, spring, lognormal, damped)
}
