"""Headers of several rows, as Motive and Vicon write them: each joint's name stands somewhere above its X, Y and Z."""

from collections.abc import Sequence

from evaluator_ros.files.table import WORD, Header

AXES = ("x", "y", "z")
FEWEST_JOINTS = 3


def is_axis_row(cells: Sequence[str]) -> bool:
    return [cell.lower() for cell in cells].count("x") >= FEWEST_JOINTS


def stacked_names(header: Header) -> list[str]:
    """One name a column, as in `LeftHand.X`. The axes of a rotation keep theirs, and so belong to no joint."""
    cells = header.names
    rows = [_filled(row + [""] * (len(cells) - len(row))) for row in header.above]
    firsts = [column for column, cell in enumerate(cells[:-1]) if cell.lower() == "x"]

    def joints_named(row: list[str]) -> int:
        spans_axes = all(row[column] == row[column + 1] for column in firsts)
        return len({row[column] for column in firsts if WORD.search(row[column])}) * spans_axes

    joints = max(rows, key=joints_named, default=cells)
    turns = [any(row[column].lower().startswith("rotation") for row in rows) for column in range(len(cells))]
    return [
        f"{joint}.{cell}" if cell.lower() in AXES and not turn else cell
        for joint, cell, turn in zip(joints, cells, turns, strict=False)
    ]


def _filled(row: list[str]) -> list[str]:
    """A merged cell is written once, and left empty in the columns that follow."""
    last = ""
    return [last := cell or last for cell in row]
