"""One set of trials, on which every scorer is measured."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import HANDS
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.errors import InputError
from evaluator_ros.offline.dataset.clips import Clip, LeftOut
from evaluator_ros.offline.dataset.features import load_clips
from evaluator_ros.offline.validation import metrics
from evaluator_ros.offline.validation.outcomes import PEERS, Outcome, model_outcomes, peer_outcomes
from evaluator_ros.offline.validation.trials import Trial, make_trials

TEST_SECONDS = (3, 8)
LEAST_SPEAKER_SECONDS = 20  # a speaker with less is listed, but would only add noise to the mean
PEER_FEATURES = ModelSpec("peers", "window", ("loudness",), ("speed",))

Made = TypeVar("Made")


@dataclass(frozen=True)
class Entry:
    """A scorer's outcomes on the bench's trials: one list for each seed that it was trained with."""

    name: str
    runs: list[list[Outcome]]
    met: frozenset[str] = frozenset()  # speakers it was trained or tuned on


class Bench:
    def __init__(self, clips: Sequence[Clip], cache: Path | None, specs: Sequence[ModelSpec] = ()) -> None:
        """Only clips that suit all of `specs` and the peers are used, so that every scorer sees the same pairs."""
        self._cache = cache
        self.left_out: list[LeftOut] = []
        # The peers need only what the frames of any model of the hands have, so those serve both.
        for_peers = next((spec for spec in specs if set(HANDS) <= set(spec.points)), PEER_FEATURES)
        self._loaded: dict[ModelSpec, dict[Clip, Frames]] = {}
        for spec in [*(spec for spec in specs if spec != for_peers), for_peers]:
            self._frames, left_out, self.notes, self._beats = load_clips(clips, spec, cache, spec == for_peers)
            clips, self._loaded[spec] = list(self._frames), self._frames
            self.left_out += left_out
        self.clips = clips
        self.trials = [trial for seconds in TEST_SECONDS for trial in make_trials(self._frames, seconds * FPS)]
        if not self.trials:
            cause = f" {self.left_out[0].path}: {self.left_out[0].cause}" if self.left_out else ""
            raise InputError(f"no speaker has two stretches of {TEST_SECONDS[0]} s with speech and motion.{cause}")
        self._seconds: Counter[str] = Counter()
        for clip, frames in self._frames.items():
            self._seconds[clip.speaker] += len(frames.f0) // FPS

    def frames(self, spec: ModelSpec) -> dict[Clip, Frames]:
        frames = self._loaded.get(spec) or load_clips(self.clips, spec, self._cache).frames
        return {clip: frames[clip] for clip in self.clips}

    def peers(self) -> list[Entry]:
        outcomes = self._in_parallel(
            lambda speaker, trials: delayed(peer_outcomes)(
                _of(self._frames, speaker), _of(self._beats, speaker), trials
            )
        )
        return [Entry(name, [list(run)]) for name, run in zip(PEERS, zip(*outcomes, strict=True), strict=True)]

    def outcomes(self, models: Sequence[Model], clips: Mapping[Clip, Frames]) -> list[Outcome]:
        """Each speaker is scored by the first of the models that never met them, if there is one."""
        return self._in_parallel(
            lambda speaker, trials: delayed(model_outcomes)(
                min(models, key=lambda model: speaker in model.speakers), _of(clips, speaker), trials
            )
        )

    def _in_parallel(self, job: Callable[[str, list[Trial]], Any]) -> list[Any]:
        """For each trial, what the job for its speaker's trials of that length gave."""
        groups: dict[tuple[str, int], list[Trial]] = {}
        for trial in self.trials:
            groups.setdefault((trial.clip.speaker, trial.frames), []).append(trial)
        done = Parallel()(job(speaker, trials) for (speaker, _), trials in groups.items())
        queues = dict(zip(groups, map(iter, done), strict=True))
        return [next(queues[trial.clip.speaker, trial.frames]) for trial in self.trials]

    def records(self, entries: Sequence[Entry]) -> Iterator[dict[str, Any]]:
        """A record for each scorer and group of speakers. Only the group `unseen` says how accurate a model is.

        Every other scorer's record also holds by how much the first scorer leads it, with a paired interval.
        """
        met = frozenset().union(*(entry.met for entry in entries))
        groups = [_group(trial.clip, met) for trial in self.trials]
        for group in ("unseen", "seen in training", "generated", "simulated"):
            chosen = [index for index, name in enumerate(groups) if name == group]
            for entry in entries if chosen else ():
                yield {"scorer": entry.name, "group": group} | self._figures(entry, entries[0], chosen)

    def _figures(self, entry: Entry, first: Entry, chosen: Sequence[int]) -> dict[str, Any]:
        speakers = sorted({self.trials[index].clip.speaker for index in chosen})
        counted = [speaker for speaker in speakers if self._seconds[speaker] >= LEAST_SPEAKER_SECONDS] or speakers
        figures: dict[str, Any] = {"speakers": {speaker: {"counted": speaker in counted} for speaker in speakers}}
        pooled: list[Outcome] = []
        for seconds in TEST_SECONDS:
            indices = [index for index in chosen if self.trials[index].frames == seconds * FPS]
            trials = [self.trials[index] for index in indices]
            wins, first_wins = (
                np.mean([metrics.wins([run[index] for index in indices]) for run in scorer.runs], axis=0)
                for scorer in (entry, first)
            )
            key, means = f"paired_{seconds}s", metrics.speaker_means(wins, trials)
            figures[key] = metrics.estimate(means, counted)
            if entry is not first:
                leads = metrics.speaker_means(first_wins - wins, trials)
                figures[f"lead_{seconds}s"] = metrics.estimate(leads, counted)
            for speaker in speakers:
                figures["speakers"][speaker][key] = metrics.estimate(means, [speaker])
            pooled = [run[index] for run in entry.runs for index in indices] or pooled  # the longest there are
        return figures | {"auc": metrics.pair_auc(pooled)} | metrics.classification(pooled)


def _of(by_clip: Mapping[Clip, Made], speaker: str) -> dict[Clip, Made]:
    return {clip: value for clip, value in by_clip.items() if clip.speaker == speaker}


def _group(clip: Clip, met: frozenset[str]) -> str:
    if clip.simulated:
        return "simulated"
    return "generated" if clip.generated else "seen in training" if clip.speaker in met else "unseen"
