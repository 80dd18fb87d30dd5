"""From the measures of every clip to a ranking of the systems. Every clip counts the same."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from evaluator_ros.core.verdict.conclusion import SIGNIFICANT
from evaluator_ros.errors import InputError
from evaluator_ros.files.model_file import load_model
from evaluator_ros.offline.compare.bootstrap import estimate, holm
from evaluator_ros.offline.compare.clips import Clip
from evaluator_ros.offline.compare.measure import Measures, Settings, histogram_distances, measure_clip

NOT_GESTURING = 0.8  # share of the speech with still hands


@dataclass(frozen=True)
class Difference:
    """In synchrony, from another system. The p-value is corrected for all pairs; the interval is not."""

    difference: float
    low: float
    high: float
    p_value: float


@dataclass(frozen=True)
class System:
    """`metrics` sums up `clips`. `low` and `high` bound its synchrony with 95 % confidence."""

    name: str
    metrics: dict[str, float]
    low: float
    high: float
    differences: dict[str, Difference]
    clips: dict[str, Measures]

    @property
    def gesturing(self) -> bool:
        return self.metrics["still_fraction"] < NOT_GESTURING

    @property
    def tied_with(self) -> list[str]:
        """The systems that these clips cannot tell this one from."""
        return [other for other, difference in self.differences.items() if not difference.p_value < SIGNIFICANT]


@dataclass(frozen=True)
class Comparison:
    """`systems` come best first. `left_out` says why, for each clip that counts for none of them."""

    model: str
    reference: str | None
    systems: list[System]
    left_out: dict[str, str]


def compare(clips: Sequence[Clip], settings: Settings, left_out: Mapping[str, str]) -> Comparison:
    label = load_model(settings.model).label  # a wrong model is refused before any worker starts
    jobs = Parallel(return_as="generator")(delayed(measure_clip)(clip, settings) for clip in clips)
    measured, unjudged = {}, {}
    for clip, measures in zip(clips, tqdm(jobs, "Comparing", len(clips), unit="clip", disable=None), strict=True):
        causes = [f"{name}: {each.cause}" for name, each in measures.items() if math.isnan(each.metrics["synchrony"])]
        if causes:
            unjudged[clip.name] = f"no synchrony for {causes[0]}"
        else:
            measured[clip.name] = measures
    if not measured:
        raise InputError(f"no clip can be judged for every system. {clips[0].name} has {unjudged[clips[0].name]}.")
    return Comparison(label, settings.reference, rank(measured, settings.reference), {**left_out, **unjudged})


def rank(measured: Mapping[str, Mapping[str, Measures]], reference: str | None) -> list[System]:
    """The systems by falling synchrony, from their measures by clip and then by system."""
    names = next(iter(measured.values()))
    clips = {name: {clip: measures[name] for clip, measures in measured.items()} for name in names}
    metrics = {name: _summary(clips[name], None if reference is None else clips[reference]) for name in names}
    order = sorted(names, key=lambda name: -metrics[name]["synchrony"])
    synchrony = np.array([[measures[name].metrics["synchrony"] for name in order] for measures in measured.values()])

    pairs = list(combinations(range(len(order)), 2))
    gaps = estimate(synchrony[:, [first for first, _ in pairs]] - synchrony[:, [second for _, second in pairs]])
    differences: dict[str, dict[str, Difference]] = {name: {} for name in order}
    for (first, second), *figures in zip(pairs, gaps.mean, gaps.low, gaps.high, holm(gaps.p_value), strict=True):
        gap, low, high, p_value = map(float, figures)
        differences[order[first]][order[second]] = Difference(gap, low, high, p_value)
        differences[order[second]][order[first]] = Difference(-gap, -high, -low, p_value)

    means = estimate(synchrony)
    return [
        System(name, metrics[name], float(low), float(high), differences[name], clips[name])
        for name, low, high in zip(order, means.low, means.high, strict=True)
    ]


def known_mean(values: Iterable[float]) -> float:
    known = [value for value in values if not math.isnan(value)]
    return math.fsum(known) / len(known) if known else math.nan


def _summary(clips: Mapping[str, Measures], reference: Mapping[str, Measures] | None) -> dict[str, float]:
    names = next(iter(clips.values())).metrics
    metrics = {name: known_mean(measures.metrics[name] for measures in clips.values()) for name in names}
    if reference is not None:
        own, other = ([measures.kinematics for measures in each.values()] for each in (clips, reference))
        metrics |= histogram_distances(own, other)
        # The thesis's "preference over the full model": above 0, the reference is preferred.
        gaps = (reference[clip].metrics["score"] - measures.metrics["score"] for clip, measures in clips.items())
        metrics["preference"] = known_mean(gaps)
    return metrics
