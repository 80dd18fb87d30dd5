"""Runs jobs wherever the surrounding `joblib.parallel_backend` says, and gives their results in order."""

from collections.abc import Iterable
from inspect import signature
from typing import Any

from joblib import Parallel, effective_n_jobs

# The joblib of Ubuntu 22.04 and Debian 12 gives the results only once it has them all.
_AS_THEY_COME = {"return_as": "generator"} if "return_as" in signature(Parallel).parameters else {}


def in_order(jobs: Iterable[Any], threads: bool = False) -> Iterable[Any]:
    """`threads` start sooner than processes, and so suit a few short jobs."""
    where = {"backend": "threading", "n_jobs": effective_n_jobs(None)} if threads else {}
    results: Iterable[Any] = Parallel(**_AS_THEY_COME, **where)(jobs)
    return results
