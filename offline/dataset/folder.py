"""A dataset on disk: pairs.csv, which is all that training reads, with dataset.json and a cache of features."""

import hashlib
import json
import math
import os
from collections.abc import Sequence
from pathlib import Path

from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.errors import InputError, listing
from evaluator_ros.files.output import atomic_output, marked_by, write_csv
from evaluator_ros.files.pairs import READING_COLUMNS, STRETCH_COLUMNS, read_pairs
from evaluator_ros.offline.dataset.clips import Clip, LeftOut
from evaluator_ros.offline.dataset.pairing import SHARES, Pair

FORMAT_VERSION = 1
PAIRS, SUMMARY, FEATURES = "pairs.csv", "dataset.json", "features"
COLUMNS = ("audio", "motion", *STRETCH_COLUMNS, "label", "speaker", "split", "source", *READING_COLUMNS)
IS_SUMMARY = marked_by(rb'"split_by": ')


def write_dataset(folder: Path, pairs: Sequence[Pair], split_by: str, seed: int, left_out: Sequence[LeftOut]) -> None:
    home = folder.resolve()
    recordings = {clip.recording for pair in pairs for clip in (pair.speech, pair.motion)}
    paths = {path for recording in recordings for path in (recording.audio, recording.motion, recording.urdf) if path}
    relative: dict[Path | None, str] = {path: Path(os.path.relpath(path.resolve(), home)).as_posix() for path in paths}

    if foreign := [name for name in relative.values() if name.encode(errors="replace").decode() != name]:
        raise InputError(f"{PAIRS} cannot name {listing(foreign)}. Rename it in UTF-8.")

    def row(pair: Pair) -> Sequence[object]:
        moved = pair.motion.recording
        files = relative[pair.speech.recording.audio], relative[moved.motion]
        stretch = (frames / FPS for frames in (pair.speech_start, pair.motion_start, pair.frames))
        reading = (
            relative.get(moved.urdf),
            moved.fps,
            "|".join(moved.links),
            moved.audio_delay or None,
            moved.person or None,
        )
        return (*files, *stretch, pair.label, pair.speech.speaker, pair.split, pair.speech.source, *reading)

    summary = {
        "format_version": FORMAT_VERSION,
        "seed": seed,
        "split_by": split_by,
        "left_out": [{"file": str(entry.path), "cause": entry.cause} for entry in left_out],
    }
    write_csv(folder / PAIRS, COLUMNS, map(row, pairs))
    with atomic_output(folder / SUMMARY) as partial:
        partial.write_text(json.dumps(summary | {"pairs_sha256": _digest(folder / PAIRS)}, indent=2) + "\n", "utf-8")


def is_as_written(pairs: Path) -> bool:
    """Whether `write_dataset` made this table, and nobody has edited it since."""
    summary = pairs.with_name(SUMMARY)
    return summary.is_file() and marked_by(_digest(pairs).encode())(summary)


def read_dataset(folder: Path) -> list[Pair]:
    """A pair's two clips are one: its row's audio with its row's motion."""
    if not (folder / PAIRS).is_file():
        raise InputError(f"{folder} has no {PAIRS}. Make a dataset with `evaluator dataset`.")
    _check_version(folder / SUMMARY)
    pairs = []
    for row in read_pairs(folder / PAIRS, (*STRETCH_COLUMNS, "label", "speaker", "split"), ("source",)):
        label, split, stretch = row.cells["label"], row.cells["split"].casefold(), row.stretch
        if label.removesuffix(".0").removesuffix(",0") not in ("0", "1") or split not in SHARES:
            raise InputError(f"{row.where}: label must be 1 or 0, and split one of {', '.join(SHARES)}.")
        if stretch is None or math.isinf(stretch.seconds):
            raise InputError(f"{row.where}: {', '.join(STRETCH_COLUMNS)} must all be given.")
        clip = Clip.from_row(row)
        starts = round(stretch.audio_start * FPS), round(stretch.motion_start * FPS)
        pairs.append(Pair(clip, clip, *starts, round(stretch.seconds * FPS), int(label[0]), split))
    return pairs


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _check_version(summary: Path) -> None:
    """A table of pairs written by hand needs no summary."""
    try:
        version = json.loads(summary.read_bytes())["format_version"] if summary.exists() else FORMAT_VERSION
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{summary} is damaged. Delete it, or make the dataset again.") from error
    if version != FORMAT_VERSION:
        raise InputError(f"{summary.parent} has format version {version}; this Evaluator reads {FORMAT_VERSION}.")
