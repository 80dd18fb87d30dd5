"""`evaluator compare` as a whole process: at one and ten times the clips, on one core, on all, and through Dask.

python benchmarks/compare.py [CLIPS.csv]: each system is the corpus's own motion, so only the times mean anything.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from distributed import LocalCluster

from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.table import read_records

SYSTEMS = [f"system_{number}" for number in range(5)]
CLIPS = 20


def lay_out(folder, recordings):
    for name in ("audio", *SYSTEMS):
        (folder / name).mkdir(parents=True)
        for number, (audio, motion) in enumerate(recordings):
            source = audio if name == "audio" else motion
            (folder / name / f"clip_{number}{source.suffix}").symlink_to(source.resolve())


def run(label, folder, *options):
    command = [sys.executable, "-m", "evaluator_ros", "compare", "--audio", "audio", *SYSTEMS, "--json", *options]
    start = time.perf_counter()
    output = subprocess.run([*command, "--reference", SYSTEMS[0]], cwd=folder, check=True, capture_output=True).stdout
    print(f"  {label:24} {time.perf_counter() - start:5.1f} s", flush=True)
    return output


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="?", type=Path, default="../shared/corpus/clips.csv")
    table = parser.parse_args().clips
    rows = read_records(table, ["audio", "motion"])
    recordings = [(table.parent / row["audio"], table.parent / row["motion"]) for row in rows]
    recordings = [pair for pair in recordings if 8 < open_audio(pair[0]).seconds < 30][:CLIPS]
    minutes = sum(open_audio(audio).seconds for audio, _ in recordings) / 60

    for scale in (1, 10):
        with TemporaryDirectory() as folder:
            lay_out(Path(folder), recordings * scale)
            print(f"{len(SYSTEMS)} systems, {len(recordings) * scale} clips, {minutes * scale:.0f} minutes of speech")
            expected = run("one core", folder, "--jobs", "1")
            outputs = [run("all cores", folder), run("all cores, with report", folder, "--report", "report.html")]
            with LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0", threads_per_worker=1) as cluster:
                outputs.append(run("Dask on loopback", folder, "--scheduler", cluster.scheduler_address))
            print(f"  the results are {'the same' if set(outputs) == {expected} else 'NOT THE SAME'}")


if __name__ == "__main__":
    main()
