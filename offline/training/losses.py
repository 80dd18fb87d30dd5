"""One training step of each kind of network: draw a batch, and say how wrong the network is on it."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from evaluator_ros.arrays import FloatArray, IntArray
from evaluator_ros.core.timing.grid import FPS, WINDOW_REACH
from evaluator_ros.offline.networks.network import Network
from evaluator_ros.offline.networks.towers import CUE_REACH, LOOKS, Described, OneExpert, Towers, describe_parts
from evaluator_ros.offline.training import augment
from evaluator_ros.offline.training.pool import Pool
from evaluator_ros.offline.training.scripted import CASTS, robot_motion

THESIS_BATCH = 2560
STRIDE = 2  # neighbouring codes are much alike, so training makes only every other one
CUT_SHORT = 0.3  # share of windows that lose an end, as those at the edge of a short clip do
SHORT_GROUP = 1000  # frames, below which a speaker is drawn about in proportion to them
ROUTED_STRETCHES = 48
NATURAL_WEIGHT = 2.0  # strangers move in more ways than the router has seen; any more would cost faint robots
NEAR_SHIFTS = torch.tensor([0, *range(1, 7), 8, 10, *range(-6, 0), -8, -10])  # in codes; the true one first


class _Draw(NamedTuple):
    """How a batch of the towers is made up, and how far it is augmented."""

    groups: int  # speakers, or robots
    stretches: int  # of each
    tempo_range: float
    timing_spread: float
    sound_noise: float


_OF_PEOPLE, _OF_ROBOTS = _Draw(4, 12, 0.33, 0.6, 0.0), _Draw(12, 4, 0.2, 0.3, 0.3)


def window_loss(network: Network, matched: Pool, mismatched: Pool, random: np.random.Generator) -> Tensor:
    """Binary cross-entropy on a balanced batch. Half of its mismatches are drawn anew, so they cannot be memorised."""
    half, quarter = THESIS_BATCH // 2, THESIS_BATCH // 4
    drawn = random.integers(len(matched.centres), size=half + quarter)
    heard = matched.centres[drawn]
    seen = np.concatenate([heard[:half], matched.others(drawn[half:], random)])
    listed = random.choice(mismatched.centres, quarter)
    offsets = _offsets(THESIS_BATCH, WINDOW_REACH, random)
    ours, theirs = offsets[: len(heard)], offsets[len(heard) :]
    speech = torch.cat([matched.cut(matched.speech, heard, ours), mismatched.cut(mismatched.speech, listed, theirs)])
    motion = torch.cat([matched.cut(matched.motion, seen, ours), mismatched.cut(mismatched.motion, listed, theirs)])
    labels = (torch.arange(THESIS_BATCH) < half).float()
    return binary_cross_entropy_with_logits(network.window_logits(speech, motion), labels)


def people_loss(network: Network, matched: Pool, mismatched: Pool, random: np.random.Generator) -> Tensor:
    """The paired test for the expert on people, while the router learns to tell their motion from robots'."""
    assert isinstance(network, Towers)
    batch = _draw_batch(network, matched, _OF_PEOPLE, random)
    routing = NATURAL_WEIGHT * _routing_loss(network, batch.parts, "natural")
    for look in CASTS:
        motion, frames = robot_motion(look), np.arange(2 * CUE_REACH + 25)
        starts = random.integers(len(motion) - len(frames), size=(ROUTED_STRETCHES, 1))
        routing += _routing_loss(network, describe_parts(augment.other_body(motion[starts + frames]), 4), look)
    return _paired_loss(batch) + routing


def robot_loss(network: Network, matched: Pool, mismatched: Pool, random: np.random.Generator) -> Tensor:
    """The paired test, and a stroke's own moment against those around it, where its preparation and retraction lie."""
    assert isinstance(network, OneExpert)
    batch = _draw_batch(network, matched, _OF_ROBOTS, random)
    products, codes = torch.einsum("ntpc,nupc->nptu", batch.heard, batch.seen), torch.arange(batch.heard.shape[1])
    fits = products[..., codes, (codes + NEAR_SHIFTS[:, None]) % len(codes)].sum(-1)
    return _paired_loss(batch) + 0.5 * (fits.logsumexp(-1) - fits[..., 0]).mean()


class _Batch(NamedTuple):
    centres: IntArray  # shaped (groups, stretches)
    parts: list[Described]
    heard: Tensor
    seen: Tensor


def _draw_batch(network: OneExpert, matched: Pool, draw: _Draw, random: np.random.Generator) -> _Batch:
    # A speaker with four times the minutes is drawn twice as often, but one with a few seconds is not drawn to death.
    sizes = np.array([len(group) for group in matched.groups])
    shares = sizes / np.sqrt(sizes + SHORT_GROUP)
    groups = random.choice(len(shares), draw.groups, p=shares / shares.sum())
    centres = np.concatenate([random.choice(matched.groups[group], draw.stretches) for group in groups])
    offsets = _offsets(draw.groups, CUE_REACH + WINDOW_REACH, random).repeat(draw.stretches, axis=0)
    heard_at, seen_at = augment.other_timing(offsets, draw.tempo_range, draw.timing_spread, random)
    speech = augment.other_voice(matched.cut(matched.prepared, centres, heard_at), draw.sound_noise)
    parts = describe_parts(augment.other_body(matched.cut(matched.motion, centres, seen_at, blend=True)), STRIDE)
    heard, seen = network.learning_codes(speech, parts, STRIDE)
    return _Batch(centres.reshape(draw.groups, -1), parts, STRIDE * heard, seen)


def _paired_loss(batch: _Batch) -> Tensor:
    """A stretch of speech should prefer its own motion to any other of its speaker, by each part alone.

    Codes are made once and paired many times, which gives far more mismatches than the table lists. The loss is that
    of a logistic choice between two motions, so the sums come out as log-odds with no further calibration.
    """
    heard, seen = (torch.unflatten(codes, 0, batch.centres.shape) for codes in (batch.heard, batch.seen))
    logits = torch.einsum("gitpc,gjtpc->pgij", heard, seen)
    places = torch.from_numpy(batch.centres)
    apart = (places[:, :, None] - places[:, None]).abs() > FPS
    losses: Tensor = softplus(logits - logits.diagonal(dim1=2, dim2=3)[..., None]) * apart
    return losses.sum() / apart.sum().clamp(min=1)


def _routing_loss(network: Towers, parts: list[Described], look: str) -> Tensor:
    moving = torch.cat([part.gate for part in parts], 2)
    losses = -network.looks(parts).log_softmax(-1)[..., LOOKS.index(look)] * moving
    return losses.sum() / moving.sum().clamp(min=1)


def _offsets(count: int, reach: int, random: np.random.Generator) -> FloatArray:
    """Rows of frame offsets from -reach to reach, some with NaN in place of one end."""
    offsets = np.arange(-reach, reach + 1.0)
    kept = np.where(random.random((count, 1)) < CUT_SHORT, random.integers(0, reach, (count, 1)), reach)
    return np.where(offsets * random.choice([-1, 1], (count, 1)) <= kept, offsets, np.nan)
