"""Makes the next block of a long job on another core, while this one is being used."""

import os
import signal
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from threading import Thread
from typing import TypeVar

Block = TypeVar("Block")


def work_ahead(blocks: Iterator[Block]) -> Iterator[Block]:
    """The same blocks, and the same error if making them fails. Making them must have no other effect.

    A forked process does not wait for Python's lock as a thread does. Forking is safe only without other threads.
    """
    ours, theirs = Pipe()
    if len(list(Path("/proc/self/task").glob("*"))) != 1:
        child = 0
        Thread(target=_send, args=(blocks, theirs), daemon=True).start()
    elif child := os.fork():
        theirs.close()
    else:
        try:
            ours.close()
            _send(blocks, theirs)
        finally:
            os._exit(0)
    try:
        while not isinstance(block := ours.recv(), BaseException):
            yield block
    except EOFError:
        raise ChildProcessError("the process that read the recording ended before it did") from None
    finally:
        ours.close()
        if child:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
    if not isinstance(block, StopIteration):
        raise block


def _send(blocks: Iterator[Block], pipe: Connection) -> None:
    with pipe, suppress(ConnectionError):  # nobody wants the rest
        try:
            while True:
                pipe.send(next(blocks))
        except Exception as end:
            pipe.send(end)
