"""Labelled stretches of frames, as recipes take them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.errors import InputError
from evaluator_ros.offline.dataset.clips import Clip
from evaluator_ros.offline.dataset.features import Sides, load_sides
from evaluator_ros.offline.dataset.pairing import SHARES, Pair


@dataclass(frozen=True)
class Example:
    frames: Frames  # views into its clips' frames, never copies
    label: int
    speaker: str
    group: Hashable


def load_examples(pairs: Sequence[Pair], spec: ModelSpec, cache: Path) -> dict[str, list[Example]]:
    """The examples of each split of a dataset."""
    clips = list({clip: None for pair in pairs for clip in (pair.speech, pair.motion)})
    both = {}
    for clip, reading in zip(clips, load_sides([clip.recording for clip in clips], spec, cache), strict=True):
        if isinstance(reading, str):
            raise InputError(reading)
        both[clip] = reading.sides
    return {split: cut_examples([pair for pair in pairs if pair.split == split], both) for split in SHARES}


def cut_examples(pairs: Sequence[Pair], clips: Mapping[Clip, Sides]) -> list[Example]:
    """Matched stretches that adjoin become one example, so that no window is cut in two."""
    examples = []
    for pair in _joined(pairs):
        (heard, _), (_, seen) = clips[pair.speech], clips[pair.motion]
        frames = Frames.pair(heard, seen, pair.speech_start, pair.motion_start).cut(0, pair.frames)
        if len(frames.f0):
            examples.append(Example(frames, pair.label, pair.speech.speaker, pair.speech.group))
    return examples


def _joined(pairs: Sequence[Pair]) -> list[Pair]:
    by_files: dict[tuple[Clip, Clip, str], list[Pair]] = {}
    for pair in sorted((pair for pair in pairs if pair.label), key=lambda pair: pair.speech_start):
        spans = by_files.setdefault((pair.speech, pair.motion, pair.split), [])
        last = spans[-1] if spans else pair
        if pair.speech_start - last.speech_start == pair.motion_start - last.motion_start == last.frames and spans:
            spans[-1] = replace(last, frames=last.frames + pair.frames)
        else:
            spans.append(pair)
    return [span for spans in by_files.values() for span in spans] + [pair for pair in pairs if not pair.label]
