"""The paired test's material: stretches of speech, each with its true motion and other motion of its speaker."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.offline.dataset.clips import Clip
from evaluator_ros.offline.dataset.pairing import LEAST_SHIFT

MISMATCHES = 10
LEAST_VOICED = 0.15  # share of a stretch's frames
LEAST_TRACKED = 0.9

Place = tuple[Clip, int]  # a clip and a frame of it


@dataclass(frozen=True)
class Trial:
    """The speech at `places[0]`, against the motion at each of `places`: its own first."""

    places: tuple[Place, ...]
    frames: int

    @property
    def clip(self) -> Clip:
        return self.places[0][0]


def make_trials(clips: Mapping[Clip, Frames], frames: int, seed: int = 0) -> list[Trial]:
    """Stretches overlap by half. Mismatched motion was also made while speaking, so speaking at all is no clue."""
    groups: dict[tuple[str, str], list[Place]] = defaultdict(list)
    for clip, whole in clips.items():
        for start in range(0, len(whole.f0) - frames + 1, frames // 2):
            stretch = whole.cut(start, start + frames)
            if stretch.voiced.mean() >= LEAST_VOICED and np.isfinite(stretch.speed).mean() >= LEAST_TRACKED:
                groups[clip.group].append((clip, start))
    random = np.random.default_rng(seed)
    trials = []
    for places in groups.values():
        for clip, start in places:
            # A few of the drawn ones may lie too near, so draw spares.
            drawn = (places[index] for index in random.choice(len(places), min(len(places), 2 * MISMATCHES), False))
            others = [place for place in drawn if place[0] != clip or abs(place[1] - start) >= max(frames, LEAST_SHIFT)]
            if others:
                trials.append(Trial(((clip, start), *others[:MISMATCHES]), frames))
    return trials
