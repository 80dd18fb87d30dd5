"""Long inputs made from the corpus, and the cost of whole processes."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from tempfile import TemporaryFile

import numpy as np
import psutil
import soundfile

EVALUATOR = [sys.executable, "-m", "evaluator_ros"]
UNSET = ("OPENBLAS_NUM_THREADS", "PYTHONDONTWRITEBYTECODE")  # as for a user: an installed package comes compiled
LOOK_SECONDS = 0.1  # between looks at the memory, each of which takes a little of the time


def cost(*command, runs=1, codes=(0,)):
    """The median wall time in seconds of some runs of a command, and the peak memory of all its processes in MB."""
    environment = {name: value for name, value in os.environ.items() if name not in UNSET}
    times, memory = [], 0
    for _ in range(runs):
        with TemporaryFile() as log, ThreadPoolExecutor(1) as waiter:
            start = time.perf_counter()
            child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=log, env=environment)
            ended = waiter.submit(child.wait)
            while not wait([ended], LOOK_SECONDS).done:
                memory = max(memory, _bytes_in_use(child.pid))
            times.append(time.perf_counter() - start)
            assert ended.result() in codes, os.pread(log.fileno(), 10**6, 0).decode()
    return float(np.median(times)), memory // 10**6


def _bytes_in_use(pid):
    """What its children share with it counts once."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        return process.memory_info().rss + sum(one.memory_full_info().uss for one in process.children(recursive=True))
    return 0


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
