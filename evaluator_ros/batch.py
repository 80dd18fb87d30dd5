"""Scores the rows of a table of pairs, in order, on all cores."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import TypeVar

from joblib import Parallel, delayed
from tqdm import tqdm

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.model.windows import Windows
from evaluator_ros.core.pipeline.evaluation import Progress, all_windows, make_result, score_frames
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import Motion
from evaluator_ros.core.verdict.replay import pool
from evaluator_ros.core.verdict.results import Result
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.errors import InputError, explain
from evaluator_ros.files.pairs import PairRow
from evaluator_ros.files.recording import Recording

ROWS_A_JOB = 16
FEWEST_ROWS_FOR_WORKERS = 48  # fewer short clips are done before a worker has started


Made = TypeVar("Made")
Maker = Callable[[Model, Iterable[Frames], Motion], Made]


def score_rows(rows: Sequence[PairRow], model: Model) -> Iterator[Result | str]:
    """Each row's result without its windows and utterances, or why it has none."""
    return _each_row(rows, model, _brief_result)


def score_pooled(rows: Sequence[PairRow], session: Session) -> Result:
    """One result for all rows, end to end. A row that cannot be read is an error, or a gate could pass on the rest."""
    tracked: dict[str, str] = {}
    for row, outcome in zip(rows, _each_row(rows, session.model, _windows), strict=True):
        if isinstance(outcome, str):
            raise InputError(f"{row.where}: {outcome}")
        pool(session, [outcome[0]])
        tracked |= outcome[1]
    return make_result(session, Progress.join([]), tracked)


def _brief_result(model: Model, frames: Iterable[Frames], motion: Motion) -> Result:
    result = score_frames(Session(model), frames, motion.tracked)
    return replace(result, windows=result.windows[:0].copy(), utterances=[])


def _windows(model: Model, frames: Iterable[Frames], motion: Motion) -> tuple[Windows, Mapping[str, str]]:
    return all_windows(model, frames), motion.tracked


def _each_row(rows: Sequence[PairRow], model: Model, make: Maker[Made]) -> Iterator[Made | str]:
    size = ROWS_A_JOB if len(rows) >= FEWEST_ROWS_FOR_WORKERS else 1
    jobs = (delayed(_job)(rows[start : start + size], model, make) for start in range(0, len(rows), size))
    finished = Parallel(return_as="generator", prefer="threads" if size == 1 else None)(jobs)
    yield from tqdm(chain.from_iterable(finished), total=len(rows), disable=None)


def _job(rows: Sequence[PairRow], model: Model, make: Maker[Made]) -> list[Made | str]:
    read_motion = lru_cache(maxsize=2)(Recording.read_motion)  # a dataset's rows alternate between few files
    outcomes: list[Made | str] = []
    for row in rows:
        try:
            if not (row.cells["audio"] and row.cells["motion"]):
                raise InputError("its audio or motion cell is empty.")
            motion = read_motion(row.recording, model.spec.points)
            outcomes.append(make(model, row.recording.frames(model.spec, motion, row.stretch), motion))
        except (InputError, OSError) as error:
            outcomes.append(explain(error))
    return outcomes
