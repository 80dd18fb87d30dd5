"""Scores the rows of a table of pairs, in order, on all cores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from joblib import Parallel, delayed
from tqdm import tqdm

from evaluator_ros.core.model.kinds import Model
from evaluator_ros.core.pipeline.evaluation import Progress, make_result
from evaluator_ros.core.verdict.replay import pool
from evaluator_ros.core.verdict.results import Result
from evaluator_ros.core.verdict.session import Run, Session
from evaluator_ros.errors import InputError, explain
from evaluator_ros.files.pairs import PairRow
from evaluator_ros.files.recording import Recording

ROWS_A_JOB = 16
FEWEST_ROWS_FOR_WORKERS = 48  # fewer short clips are done before a worker has started


Outcome = tuple[Result, list[Run]] | str


def score_rows(rows: Sequence[PairRow], model: Model, keeps: bool = False) -> Iterator[Outcome]:
    """Each row's result without its windows and utterances, and what its session `keeps`. Or why it has none."""
    size = ROWS_A_JOB if len(rows) >= FEWEST_ROWS_FOR_WORKERS else 1
    jobs = (delayed(_score_job)(rows[start : start + size], model, keeps) for start in range(0, len(rows), size))
    finished = Parallel(return_as="generator", prefer="threads" if size == 1 else None)(jobs)
    yield from tqdm(chain.from_iterable(finished), total=len(rows), disable=None)


def score_pooled(rows: Sequence[PairRow], session: Session) -> Result:
    """One result for all rows, end to end. A row that cannot be read is an error, or a gate could pass on the rest."""
    tracked: dict[str, str] = {}
    for row, outcome in zip(rows, score_rows(rows, session.model, keeps=True), strict=True):
        if isinstance(outcome, str):
            raise InputError(f"{row.where}: {outcome}")
        tracked |= outcome[0].tracked
        pool(session, outcome[1])
    return make_result(session, Progress.join([]), tracked)


def _score_job(rows: Sequence[PairRow], model: Model, keeps: bool) -> list[Outcome]:
    read_motion = lru_cache(maxsize=2)(Recording.read_motion)  # a dataset's rows alternate between few files
    outcomes: list[Outcome] = []
    for row in rows:
        try:
            if not (row.cells["audio"] and row.cells["motion"]):
                raise InputError("its audio or motion cell is empty.")
            session = Session(model, keeps=keeps)
            result = row.recording.score(session, row.stretch, read_motion(row.recording, model.spec.points))
            outcomes.append((replace(result, windows=result.windows[:0].copy(), utterances=[]), session.runs))
        except (InputError, OSError) as error:
            outcomes.append(explain(error))
    return outcomes
