"""Tables whose rows name an audio file and a motion file. Paths are relative to the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evaluator_ros.errors import InputError
from evaluator_ros.files.output import unguarded
from evaluator_ros.files.recording import Recording, Stretch
from evaluator_ros.files.table import parse_number, read_records

READING_COLUMNS = ("urdf", "fps", "links", "audio_delay", "person")
STRETCH_COLUMNS = ("audio_start", "motion_start", "seconds")


@dataclass(frozen=True)
class PairRow:
    cells: dict[str, str]
    recording: Recording
    stretch: Stretch | None  # None for the whole files
    where: str  # the row, as an error names it


def read_pairs(
    path: Path,
    required: Sequence[str] = (),
    optional: Sequence[str] = (),
    *,
    urdf: Path | None = None,
    fps: float | None = None,
    links: Sequence[str] = (),
    audio_delay: float = 0.0,
    person: int = 0,
) -> list[PairRow]:
    """The settings for reading serve the rows that have no such cell of their own."""
    records = read_records(path, ("audio", "motion", *required), (*READING_COLUMNS, *STRETCH_COLUMNS, *optional))
    if not records:
        raise InputError(f"{path} has no rows under its header.")
    rows = []
    for number, record in enumerate(records, 1):
        where = f"{path}, row {number}"
        cells = {column: unguarded(text) for column, text in record.items()}
        recording = Recording(
            audio=_locate(path, cells["audio"]),
            motion=_locate(path, cells["motion"]),
            urdf=_locate(path, cells["urdf"]) if cells.get("urdf") else urdf,
            fps=_number(cells, "fps", where, 0.0) or fps,
            links=tuple(cells["links"].split("|") if cells.get("links") else links),
            audio_delay=parse_number(cells["audio_delay"], f"{where}, audio_delay")
            if cells.get("audio_delay")
            else audio_delay,
            person=int(_number(cells, "person", where, person)),
        )
        stretch = None
        # `seconds` alone only tells how long a clip is.
        if cells.get("audio_start") or cells.get("motion_start"):
            audio_start, motion_start = (
                _number(cells, column, where, math.nan if column in cells else 0.0) for column in STRETCH_COLUMNS[:2]
            )
            if math.isnan(audio_start + motion_start):
                raise InputError(f"{where}: give both audio_start and motion_start, or neither.")
            stretch = Stretch(audio_start, motion_start, _number(cells, "seconds", where, math.inf))
        rows.append(PairRow(cells, recording, stretch, where))
    return rows


def _locate(table: Path, cell: str) -> Path:
    return table.parent / Path(cell.replace("\\", "/")).expanduser()


def _number(cells: dict[str, str], column: str, where: str, default: float) -> float:
    number = parse_number(cells.get(column, ""), f"{where}, {column}")
    if number < 0 or math.isinf(number):
        raise InputError(f"{where}: {column} cannot be {number}.")
    return default if math.isnan(number) else number
