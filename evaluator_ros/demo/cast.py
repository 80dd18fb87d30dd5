"""The other processes of the demo."""

import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from evaluator_ros.errors import InputError
from evaluator_ros.ros.script import Script, pause

EXIT_SECONDS = 5.0

Cast = Mapping[str, subprocess.Popen[bytes]]


@contextmanager
def running(commands: Mapping[str, Sequence[str]]) -> Iterator[Cast]:
    """Runs each `evaluator` subcommand with its arguments, and ends them all on leaving."""
    cast = {}
    try:
        for name, arguments in commands.items():
            cast[name] = subprocess.Popen([sys.executable, "-m", "evaluator_ros", name, *arguments])
        yield cast
    finally:
        for process in cast.values():
            process.terminate()
        for process in cast.values():
            try:
                process.wait(EXIT_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def while_running(cast: Cast, script: Script) -> Script:
    """The script, which would wait for ever for a process that has ended."""
    for _ in script:
        for name, process in cast.items():
            if process.poll() is not None:
                yield from pause(1.0)  # Ctrl-C reaches them too, and ends the demo before this is over
                raise InputError(f"the demo stopped, because its {name} did.")
        yield
