"""`evaluator signs` as a whole process, at one and ten times the size.

python benchmarks/signs.py [SIGNS_FOLDER]: the larger inputs repeat the smaller, so only the times mean anything.
"""

import argparse
import gzip
import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from evaluator_ros.signs.tiers import read_words

WORDS = 9000  # an hour of speech
MEETING = "ES2003a"
HANDWRITTEN_WORDS = 680


def run(label, *arguments):
    start = time.perf_counter()
    command = [sys.executable, "-m", "evaluator_ros", "signs", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    errors = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(errors)
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{label:44} {wall:6.1f} s, {cpu:6.1f} s of CPU, {usage.ru_maxrss / 1024:4.0f} MB", flush=True)


def lay_out(source, folder, scale):
    words = [word.text for word in read_words(source / "ami/ES2002b.A.words.tsv")]
    (folder / "speech.txt").write_text(" ".join(islice(cycle(words), WORDS * scale)))
    for copy in range(scale):
        for path in source.glob(f"ami/{MEETING}.*"):
            (folder / f"{copy}{path.name.replace('.', '', 1)}").symlink_to(path.resolve())
    with gzip.open(source / "ocr/letter.data.gz", "rt") as letters:
        rows = [row for row in letters if int(row.split()[3]) <= HANDWRITTEN_WORDS * scale]
    (folder / "letter.data").write_text("".join(rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("signs", nargs="?", type=Path, default="../shared/signs")
    source = parser.parse_args().signs
    run("predict, one sentence", "predict", "--text", "Look at this one over here.")
    for scale in (1, 10):
        with TemporaryDirectory() as name:
            folder = Path(name)
            lay_out(source, folder, scale)
            # A fixed number of epochs, because a small corpus otherwise gets more. One job, so that all CPU is counted.
            corpus = folder, "--tier", "head", "--epochs", 6, "--jobs", 1
            run(f"predict, {WORDS * scale} words", "predict", folder / "speech.txt", "--out", folder / "out/plan.eaf")
            run(f"train, {4 * scale} recordings", "train", *corpus, "--out", folder / "model.onnx")
            run(f"validate, every model, {4 * scale} recordings", "validate", *corpus, "--folds", 4)
            run(
                f"ocr, one fold, {HANDWRITTEN_WORDS * scale} words",
                "ocr",
                folder / "letter.data",
                "--fold",
                0,
                "--jobs",
                1,
            )


if __name__ == "__main__":
    main()
