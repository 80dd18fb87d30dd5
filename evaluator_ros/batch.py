"""Scores the rows of a table of pairs, in order, on all cores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from joblib import Parallel, delayed

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.verdict.results import Result
from evaluator_ros.errors import InputError, explain
from evaluator_ros.files.pairs import PairRow
from evaluator_ros.files.recording import Recording

ROWS_A_JOB = 16
FEWEST_ROWS_FOR_WORKERS = 48  # fewer short clips are done before a worker has started


def score_rows(rows: Sequence[PairRow], model: Model) -> Iterator[Result | str]:
    """Each row's result without its windows and utterances, or why it has none."""
    size = ROWS_A_JOB if len(rows) >= FEWEST_ROWS_FOR_WORKERS else 1
    jobs = (delayed(_score_job)(rows[start : start + size], model) for start in range(0, len(rows), size))
    for outcomes in Parallel(return_as="generator", prefer="threads" if size == 1 else None)(jobs):
        yield from outcomes


def _score_job(rows: Sequence[PairRow], model: Model) -> list[Result | str]:
    read_motion = lru_cache(maxsize=2)(Recording.read_motion)  # a dataset's rows alternate between few files
    outcomes: list[Result | str] = []
    for row in rows:
        try:
            if not (row.cells["audio"] and row.cells["motion"]):
                raise InputError("its audio or motion cell is empty.")
            result = row.recording.score(model, row.stretch, read_motion(row.recording, model.spec.points))
            outcomes.append(replace(result, windows=result.windows[:0].copy(), utterances=[]))
        except (InputError, OSError) as error:
            outcomes.append(explain(error))
    return outcomes
