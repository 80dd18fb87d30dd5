"""REAPER, the thesis's pitch tracker, in a process of its own: it prints from C and can crash on odd audio."""

import os
import sys
from contextlib import suppress
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from multiprocessing.connection import Connection, Pipe
from subprocess import DEVNULL, Popen
from threading import Lock
from typing import Any, NamedTuple

import numpy as np

from evaluator_ros.arrays import FloatArray

RATE = 16000  # Hz; REAPER is run at one rate, so that its result does not depend on the source's
PATIENCE = 5.0  # seconds to wait for an answer, beyond the length of the audio


class ReaperPitch(NamedTuple):
    """Times count from the first sample."""

    times: FloatArray  # seconds, 5 ms apart
    f0: FloatArray  # Hz at those times; NaN where unvoiced
    marks: FloatArray  # seconds at which the glottis closes


def run_reaper(samples: FloatArray, rate: int) -> ReaperPitch:
    """REAPER's pitch and pitch marks. Silence, and audio on which REAPER fails, come back as unvoiced."""
    found = _worker().ask(samples, rate) if samples.any() else None
    if found is None:
        return ReaperPitch(np.zeros(1), np.full(1, np.nan), np.empty(0))
    return ReaperPitch(*found)


class _Worker:
    """The child process, started on first use and again after it dies."""

    def __init__(self) -> None:
        load_reaper()
        self._lock = Lock()
        self._start()

    def _start(self) -> None:
        self._pipe, childs_end = Pipe()
        with childs_end:
            # Its own session, so that Ctrl-C reaches only us; it exits when the pipe closes.
            command = [sys.executable, "-m", __name__]
            self.process = Popen(command, stdin=childs_end.fileno(), stdout=DEVNULL, start_new_session=True)

    def ask(self, samples: FloatArray, rate: int) -> Any:
        with self._lock:
            for _attempt in range(2):  # the first may only find that the child has died since the last call
                with suppress(EOFError, OSError):
                    self._pipe.send((samples, rate))
                    if self._pipe.poll(PATIENCE + len(samples) / rate):
                        return self._pipe.recv()
                self.process.kill()
                self.process.wait()
                self._start()
        return None


@cache
def _worker() -> _Worker:
    return _Worker()


@cache
def load_reaper() -> Any:
    """pyreaper's compiled part alone: the package itself imports pkg_resources, which setuptools has dropped."""
    package = find_spec("pyreaper")
    spec = package and PathFinder.find_spec("pyreaper.creaper", package.submodule_search_locations)
    if not (spec and spec.loader):
        raise ModuleNotFoundError(name="pyreaper")
    extension = module_from_spec(spec)
    spec.loader.exec_module(extension)
    return extension


def _track(samples: FloatArray, rate: int) -> tuple[FloatArray, FloatArray, FloatArray]:
    if rate != RATE:
        from scipy.signal import resample_poly

        samples = resample_poly(samples, RATE, rate)
    pcm = (samples / np.abs(samples).max() * 30000).astype(np.int16)
    # The settings are pyreaper's defaults: 40 to 500 Hz, high-pass on, Hilbert transform off, 5 ms frames.
    settings = 40.0, 500.0, True, False, 0.01, 0.005, 0.9
    marks, voiced, times, f0, _ = load_reaper().reaper_internal(pcm, RATE, *settings)
    return times, np.where(f0 > 0, f0, np.nan), marks[voiced == 1]


def _serve(pipe: Connection) -> None:
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())  # REAPER also complains there, about every silent block
    with suppress(EOFError):
        while True:
            request = pipe.recv()
            try:
                pipe.send(_track(*request))
            except (RuntimeError, IndexError):  # how REAPER says that it found no pitch
                pipe.send(None)


if __name__ == "__main__":
    _serve(Connection(sys.stdin.fileno()))
