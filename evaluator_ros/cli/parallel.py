"""The options that say where work over many clips runs: on this machine's cores, or on a Dask cluster."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from evaluator_ros.cli.options import positive_integer
from evaluator_ros.errors import InputError

CONNECT_SECONDS = 10


def add_parallel_arguments(parser: argparse.ArgumentParser) -> None:
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--jobs", type=positive_integer, default=-1, metavar="N", help="processes (default: one a core)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="a Dask cluster with Evaluator, and the same file paths")


@contextmanager
def parallel(options: argparse.Namespace) -> Iterator[None]:
    """Inside, every `joblib.Parallel` that names no back end and no number of jobs runs where the options say."""
    from joblib import parallel_backend

    if options.scheduler is None:
        with parallel_backend("loky", n_jobs=options.jobs):
            yield
        return

    from distributed import Client

    try:
        client = Client(options.scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {options.scheduler}: {error}") from None
    with client, parallel_backend("dask", n_jobs=-1):
        yield
