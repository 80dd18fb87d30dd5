"""From a 10-minute full-body BVH file to hand positions, beside pybvh, the fastest reader that we found on PyPI.

python benchmarks/bvh.py [FILE.bvh]: the file's frames are repeated to ten minutes.
"""

import argparse
import math
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pybvh

from evaluator_ros.body.skeleton import skeleton_motion
from evaluator_ros.files.motion import read_motion

SECONDS = 600


def fastest(work):
    """The least CPU time of three runs, and the result."""
    seconds = []
    for _ in range(3):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return min(seconds), result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default="../shared/samples/motion/genea_TestSeq010.bvh")
    source = parser.parse_args().file
    hierarchy, _, motion = source.read_text().partition("Frames:")
    _, frame_time, *rows = motion.strip().splitlines()
    rows *= math.ceil(SECONDS / read_motion(source).seconds)

    with TemporaryDirectory() as folder:
        path = Path(folder, "long.bvh")
        path.write_text("\n".join([f"{hierarchy}Frames: {len(rows)}", frame_time, *rows]) + "\n")
        print(f"{len(rows):,} frames, {path.stat().st_size / 1e6:.0f} MB; CPU seconds")
        ours, hands = fastest(lambda: read_motion(path))
        parsing, parsed = fastest(lambda: pybvh.read_bvh_file(path))
        theirs, positions = fastest(lambda: pybvh.read_bvh_file(path).joint_positions())

    expected = skeleton_motion(hands.times, dict(zip(parsed.joint_names, positions.swapaxes(0, 1), strict=True)))
    print(f"Evaluator  {ours:.2f}")
    print(f"pybvh      {theirs:.2f}, of which {parsing:.2f} to parse: Evaluator is {theirs / ours:.1f} times as fast")
    print(f"The hands differ by at most {np.abs(hands.points - expected.points).max():.1e} m")


if __name__ == "__main__":
    main()
