"""Working ahead on another core changes nothing but the time."""

import json
import subprocess
import sys

import pytest
from performances import Performance, evaluator

from evaluator_ros.api import score_arrays

# In a process of its own, which has no other threads unless it starts one.
PROGRAM = """
import os, sys, threading
from evaluator_ros.ahead import work_ahead
from evaluator_ros.errors import InputError

def blocks(end):
    yield from (os.getpid(), bytes(10**6))
    end()

def fail():
    raise InputError("damaged")

if sys.argv[1] == "thread":
    threading.Thread(target=threading.Event().wait, daemon=True).start()
maker, block = work_ahead(blocks(lambda: None))
print(maker == os.getpid(), len(block))
next(work_ahead(blocks(lambda: None)))  # and never the rest
for end in (fail, lambda: os._exit(0))[: 1 + (sys.argv[1] == "fork")]:
    try:
        list(work_ahead(blocks(end)))
    except (InputError, OSError) as error:
        print(type(error).__name__)
print(repr(open(f"/proc/self/task/{os.getpid()}/children").read()))
"""


@pytest.mark.parametrize(
    ("way", "said"),
    [("fork", "False 1000000 InputError ChildProcessError ''"), ("thread", "True 1000000 InputError ''")],
)
def test_blocks_and_errors_come_through_and_no_process_is_left(way, said):
    done = subprocess.run([sys.executable, "-c", PROGRAM, way], capture_output=True, text=True, timeout=60)
    assert (done.stdout.split(), done.stderr) == (said.split(), "")


def test_a_long_recording_scores_alike_by_every_way(tmp_path, capsys):
    speaker = Performance(seconds=130)
    files = speaker.write(tmp_path / "a.wav", tmp_path / "a.csv")
    forked = subprocess.check_output([sys.executable, "-m", "evaluator_ros", "score", *files, "--json"])
    assert json.loads(forked) == evaluator(capsys, "score", *files, "--json")[1][0]
    alone = score_arrays(speaker.audio(), 16_000, speaker.hands(), 30).verdict
    assert json.loads(forked)["synchrony"] == pytest.approx(alone.synchrony, abs=0.005)
