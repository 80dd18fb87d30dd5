"""One training step of each kind of network: draw a batch, and say how wrong the network is on it."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.timing.grid import FPS, WINDOW_REACH
from evaluator_ros.offline.networks.network import Network
from evaluator_ros.offline.networks.towers import REACH, Towers
from evaluator_ros.offline.training import augment
from evaluator_ros.offline.training.pool import Pool

THESIS_BATCH = 2560
GROUPS, STRETCHES = 4, 12  # speakers in a batch of the towers, and stretches of each
STRIDE = 2  # neighbouring codes are much alike, so training makes only every other one
CUT_SHORT = 0.3  # share of windows that lose an end, as those at the edge of a short clip do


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


def tower_loss(network: Network, matched: Pool, mismatched: Pool, random: np.random.Generator) -> Tensor:
    """The paired test as a loss: a stretch of speech should prefer its own motion to any other of its speaker.

    Codes are made once and paired many times, which gives far more mismatches than the table lists. The loss is that
    of a logistic choice between two motions, so the sums come out as log-odds with no further calibration.
    """
    assert isinstance(network, Towers)
    # A speaker with four times the minutes is drawn twice as often: variety matters more than length.
    shares = np.sqrt([len(group) for group in matched.groups])
    groups = random.choice(len(shares), GROUPS, p=shares / shares.sum())
    centres = np.concatenate([random.choice(matched.groups[group], STRETCHES) for group in groups])
    offsets = _offsets(GROUPS, REACH + WINDOW_REACH, random).repeat(STRETCHES, axis=0)
    heard_at, seen_at = augment.other_timing(offsets, random)
    speech = augment.other_voice(matched.cut(matched.speech, centres, heard_at))
    motion = augment.other_body(matched.cut(matched.motion, centres, seen_at, blend=True))

    heard, seen = (codes.reshape(GROUPS, STRETCHES, -1) for codes in network.codes(speech, motion, STRIDE))
    logits = heard @ seen.transpose(1, 2)
    places = torch.from_numpy(centres).view(GROUPS, STRETCHES)
    apart = (places[:, :, None] - places[:, None]).abs() > FPS
    losses: Tensor = softplus(logits - logits.diagonal(dim1=1, dim2=2)[..., None]) * apart
    return losses.sum() / apart.sum().clamp(min=1)


def _offsets(count: int, reach: int, random: np.random.Generator) -> FloatArray:
    """Rows of frame offsets from -reach to reach, some with NaN in place of one end."""
    offsets = np.arange(-reach, reach + 1.0)
    kept = np.where(random.random((count, 1)) < CUT_SHORT, random.integers(0, reach, (count, 1)), reach)
    return np.where(offsets * random.choice([-1, 1], (count, 1)) <= kept, offsets, np.nan)
