"""Long inputs made from the corpus, and the cost of whole processes."""

import os
import subprocess
import sys
import time

import numpy as np
import soundfile

EVALUATOR = [sys.executable, "-m", "evaluator_ros"]
# A process starts with its parent's peak memory, so each is started from a small one that reports on it.
MEASURE = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_maxrss)
sys.exit(status and 1)
"""
UNSET = ("OPENBLAS_NUM_THREADS", "PYTHONDONTWRITEBYTECODE")  # as for a user: an installed package comes compiled


def cost(*command, runs=1):
    """The least wall time in seconds of some runs of a command, and the peak memory of its largest process in MB."""
    environment = {name: value for name, value in os.environ.items() if name not in UNSET}
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-S", "-c", MEASURE, *map(str, command)], capture_output=True, text=True, env=environment
        )
        times.append(time.perf_counter() - start)
        assert not done.returncode, done.stderr
    return min(times), int(done.stdout) // 1000


def repeat_recording(audio, motion, seconds, stem, step=1):
    """A FLAC and a position CSV that repeat a clip for this long, with every `step`-th row of its motion."""
    samples, rate = soundfile.read(audio, dtype="int16")
    header, *rows = motion.read_text().splitlines()
    fps = round((len(rows) - 1) / float(rows[-1].partition(",")[0])) // step
    lap = int(min(len(samples) / rate, len(rows) / step / fps))
    poses = [row.partition(",")[2] for row in rows[::step][: lap * fps]]
    with soundfile.SoundFile(stem.with_suffix(".flac"), "w", rate, 1) as file:
        for start in np.arange(0, seconds, lap):
            file.write(samples[: min(lap, seconds - start) * rate])
    with stem.with_suffix(".csv").open("w") as file:
        print(header, file=file)
        file.writelines(f"{frame / fps:.4f},{poses[frame % len(poses)]}\n" for frame in range(seconds * fps))
    return stem.with_suffix(".flac"), stem.with_suffix(".csv")
