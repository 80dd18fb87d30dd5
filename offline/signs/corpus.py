"""Cuts annotated recordings into speaking periods, with a sign for each frame."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from joblib import delayed
from tqdm import tqdm

from evaluator_ros.errors import InputError, naming
from evaluator_ros.offline.signs.recordings import Recording, read_recordings
from evaluator_ros.signs.annotations import Annotation, Period, speaking_periods
from evaluator_ros.signs.features import Speech, analyse
from evaluator_ros.signs.prosody import read_prosody
from evaluator_ros.signs.schemes import REST, UNKNOWN, signs_of_labels
from evaluator_ros.workers import in_order

SHORTEST_PERIOD_SECONDS = 3.0
MOST_SIGNS = 50  # the chain's work grows with the cube of their number


class Example(NamedTuple):
    speaker: str
    speech: Speech
    labels: list[int]  # a frame; an index into the corpus's signs


@dataclass(frozen=True)
class Corpus:
    examples: list[Example]
    signs: tuple[str, ...]
    language: str
    prosody: bool
    notes: list[str]

    @property
    def speakers(self) -> list[str]:
        return sorted({example.speaker for example in self.examples})


def read_corpus(
    folder: Path,
    *,
    tier: str | None = None,
    words_tier: str | None = None,
    scheme: str | None = None,
    language: str = "en",
    prosody: bool | None = None,
) -> Corpus:
    """Prosody is used if there is audio, unless `prosody` says otherwise. docs/signs.md describes the folder."""
    recordings, notes = read_recordings(folder, tier, words_tier)
    with_audio = sum(recording.audio is not None for recording in recordings)
    prosody = with_audio > 0 if prosody is None else prosody
    if prosody and with_audio < len(recordings):
        raise InputError(
            f"{folder}: {with_audio} of {len(recordings)} recordings have a NAME.wav or NAME.flac. "
            "Add the others, or pass --no-prosody."
        )
    sign_of = signs_of_labels({label.text for each in recordings for label in each.labels if label.text}, scheme)
    if len(set(sign_of.values())) > MOST_SIGNS:
        raise InputError(
            f"{folder} has {len(set(sign_of.values()))} different signs, and the limit is {MOST_SIGNS}. "
            "Is --tier right? --scheme can group labels."
        )
    sign_of[""] = UNKNOWN  # a gesture was marked but not named

    work = (delayed(_label_speech)(recording, sign_of, language, prosody) for recording in recordings)
    done = tqdm(in_order(work), "reading", len(recordings), leave=False, disable=None)
    labelled = [each for periods in done for each in periods]
    signs = sorted({sign for _, _, signs in labelled for sign in signs}, key=lambda sign: (sign != REST, sign))
    if len(signs) < 2:
        raise InputError(
            f"{folder} needs at least two different signs within speaking periods of {SHORTEST_PERIOD_SECONDS:g} s "
            f"or more, and has {', '.join(signs) or 'none'}."
        )
    examples = [Example(speaker, speech, list(map(signs.index, named))) for speaker, speech, named in labelled]
    return Corpus(examples, tuple(signs), language, prosody, notes)


def frame_signs(period: Period, gestures: list[Annotation]) -> list[str]:
    """The sign that fills most of each frame. It must fill half the frame, or have half its own length there."""
    borders = period.frame_borders()
    signs, longest = [REST] * period.frames, np.zeros(period.frames)
    for start, end, sign in gestures:
        overlap = np.minimum(borders[1:], end) - np.maximum(borders[:-1], start)
        counts = (overlap > longest) & (2 * overlap + 1e-6 >= np.minimum(np.diff(borders), end - start))
        for frame in np.flatnonzero(counts):
            signs[frame], longest[frame] = sign, overlap[frame]
    return signs


def _label_speech(
    recording: Recording, sign_of: dict[str, str], language: str, prosody: bool
) -> list[tuple[str, Speech, list[str]]]:
    with naming(recording.name):
        periods = speaking_periods(recording.words)
    tracks = read_prosody(recording.audio, periods) if prosody and recording.audio else None
    gestures = [label._replace(text=sign_of[label.text]) for label in recording.labels if sign_of[label.text] != REST]
    gestures.append(Annotation(recording.annotated_until, math.inf, UNKNOWN))
    starts, ends = np.array([gesture[:2] for gesture in gestures]).T
    labelled = []
    for period in periods:
        nearby = [gestures[index] for index in np.flatnonzero((starts < period.end) & (ends > period.start))]
        for part, signs in _known_parts(period, frame_signs(period, nearby)):
            if round(part.end - part.start, 3) >= SHORTEST_PERIOD_SECONDS:
                labelled.append((recording.speaker, analyse(part, language, tracks), signs))
    return labelled


def _known_parts(period: Period, signs: list[str]) -> Iterator[tuple[Period, list[str]]]:
    """The period, cut wherever its sign is unknown."""
    borders = period.frame_borders().tolist()
    for known, run in groupby(range(period.frames), lambda frame: signs[frame] != UNKNOWN):
        if known:
            frames = list(run)
            start, end = borders[frames[0]], borders[frames[-1] + 1]
            words = [word for word in period.words if word.start >= start or word.end > start if word.start < end]
            inside = [Annotation(max(word.start, start), min(word.end, end), word.text) for word in words]
            yield Period(start, end, inside), signs[frames[0] : frames[-1] + 1]
