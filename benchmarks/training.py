"""Time and memory of the offline commands on one hour and on ten, made by repeating the corpus."""

import argparse
import csv
import itertools
from pathlib import Path
from tempfile import TemporaryDirectory

from _long import EVALUATOR, cost

from evaluator_ros.printing import print_table


def repeat_corpus(table, hours, folder):
    """Each copy gets speakers and bytes of its own, so that nothing is shared through the cache."""
    rows = [row for row in csv.DictReader(table.read_text().splitlines()) if row["kind"] != "generated"]
    folder.mkdir()
    lines, seconds = ["audio,motion,speaker,source"], 0.0
    for number, row in enumerate(itertools.cycle(rows)):
        copy = number // len(rows)
        (folder / f"{number}.flac").write_bytes((table.parent / row["audio"]).read_bytes() + b"\0" * copy)
        (folder / f"{number}.csv").write_bytes((table.parent / row["motion"]).read_bytes() + b"\n" * copy)
        lines.append(f"{number}.flac,{number}.csv,{row['speaker']}{copy},{row['source']}")
        seconds += float(row["seconds"])
        if seconds >= hours * 3600:
            (folder / "clips.csv").write_text("\n".join(lines))
            return folder / "clips.csv"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="?", type=Path, default="../shared/corpus/clips.csv")
    table, costs = parser.parse_args().clips, {}
    for hours in (1, 10):
        with TemporaryDirectory() as name:
            folder = Path(name)
            clips = repeat_corpus(table, hours, folder / "clips")
            for label, command in {
                "dataset": ("dataset", clips, "--out", folder / "set"),
                "train, one epoch": ("train", folder / "set", "--epochs", 1, "--out", folder / "model.onnx"),
                "score --pairs": ("score", "--pairs", clips),
                "validate": ("validate", clips),
                "study": ("study", clips, "--report", folder / "study.html"),
            }.items():
                costs.setdefault(label, []).extend(cost(*EVALUATOR, *command))
    print_table(("", "1 hour: seconds", "MB", "10 hours: seconds", "MB"), ([name, *row] for name, row in costs.items()))


if __name__ == "__main__":
    main()
