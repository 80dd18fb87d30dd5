"""Splits clips, then pairs their speech with its own motion and with other motion of the same speaker."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.offline.dataset.clips import Clip

SHARES = {"train": 0.7, "validation": 0.2, "test": 0.1}
PAIR_FRAMES = 5 * FPS  # about; a clip is cut into equal stretches
LEAST_SHIFT = 3 * FPS  # between speech and mismatched motion from its own clip
SPLITS_TRIED = 50


@dataclass(frozen=True)
class Pair:
    """Speech from one clip and motion from the same or another. Starts and length are in frames."""

    speech: Clip
    motion: Clip
    speech_start: int
    motion_start: int
    frames: int
    label: int
    split: str


def split_clips(lengths: Mapping[Clip, int], seed: int) -> tuple[list[Pair], str]:
    """Each clip as one matched pair in its split, and what the split is by: speaker, recording or time."""
    if len(lengths) == 1:
        ((clip, frames),) = lengths.items()
        edges = np.round(np.cumsum([0, *SHARES.values()]) * frames).astype(int).tolist()
        parts = zip(SHARES, pairwise(edges), strict=True)
        return [Pair(clip, clip, start, start, stop - start, 1, split) for split, (start, stop) in parts], "time"
    by_speaker = len({clip.speaker for clip in lengths}) > 1
    units = {clip: clip.speaker if by_speaker else clip.recording.audio for clip in lengths}
    sizes: dict[Hashable, int] = defaultdict(int)
    for clip, frames in lengths.items():
        sizes[units[clip]] += frames
    splits = _share_out(sizes, np.random.default_rng(seed))
    whole = [Pair(clip, clip, 0, 0, frames, 1, splits[units[clip]]) for clip, frames in lengths.items()]
    return whole, "speaker" if by_speaker else "recording"


def make_pairs(whole: Sequence[Pair], seed: int) -> list[Pair]:
    """Stretches of the matched pairs, each followed by a mismatch that has the same speech."""
    random = np.random.default_rng(seed)
    groups: dict[Hashable, list[Pair]] = defaultdict(list)
    for pair in whole:
        groups[pair.split, pair.speech.group].append(pair)
    pairs = []
    for members in groups.values():
        stretches = [(part, members[i]) for i in random.permutation(len(members)) for part in _cut(members[i], random)]
        # One turn of the list uses each motion once, and half a turn reaches another clip wherever there is one.
        turn = len(stretches) // 2
        for (matched, _), (other, other_whole) in zip(stretches, stretches[turn:] + stretches[:turn], strict=True):
            frames = min(matched.frames, other_whole.frames)
            start = min(other.motion_start, other_whole.motion_start + other_whole.frames - frames)
            if other.motion != matched.motion or abs(start - matched.motion_start) >= LEAST_SHIFT:
                matched = replace(matched, frames=frames)
                pairs += [matched, replace(matched, motion=other.motion, motion_start=start, label=0)]
    return pairs


def _cut(pair: Pair, random: np.random.Generator) -> list[Pair]:
    count = max(round(pair.frames / PAIR_FRAMES), 2 if pair.frames >= 2 * LEAST_SHIFT else 1)
    frames = pair.frames // count
    starts = (pair.speech_start + frames * random.permutation(count)).tolist()
    return [replace(pair, speech_start=start, motion_start=start, frames=frames) for start in starts]


def _share_out(sizes: Mapping[Hashable, int], random: np.random.Generator) -> dict[Hashable, str]:
    """Of some random deals, the nearest to SHARES. With only two units there is no test split."""
    units, names = list(sizes), list(SHARES)[: len(sizes)]
    wanted = np.array([SHARES[name] for name in names]) * sum(sizes.values())

    def deal() -> tuple[float, dict[Hashable, str]]:
        lacking, splits = wanted.copy(), {}
        for turn, index in enumerate(random.permutation(len(units))):
            split = turn if turn < len(names) else int(lacking.argmax())  # first one each, so that none is empty
            splits[units[index]] = names[split]
            lacking[split] -= sizes[units[index]]
        return float(np.abs(lacking).sum()), splits

    return min((deal() for _ in range(SPLITS_TRIED)), key=lambda dealt: dealt[0])[1]
