"""Videos: how fast their poses are found, in how much memory, and how they score beside the corpus's tables of them."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
from _pepper import argument_parser

from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.video.weights import cache_folder, pose_weights

SPEAKERS = {"two_people": ["--person=1"], "seth_1259": ["--person=2"]}  # the second sits beside a photograph


def score(*arguments):
    """In a process with nothing cached: the synchrony, its seconds and its megabytes."""
    with TemporaryDirectory() as cache:
        environment = {"EVALUATOR_POSE_MODELS": str(cache_folder() / "models"), **os.environ, "XDG_CACHE_HOME": cache}
        command, start = [sys.executable, "-m", "evaluator_ros", "score", "--json", *arguments], time.perf_counter()
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            result, usage = json.load(process.stdout), os.wait4(process.pid, 0)[2]
    return result["synchrony"], time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def repeated(video, times, path):
    with av.open(video) as source, av.open(path, "w") as output:
        streams = {stream: output.add_stream_from_template(stream) for stream in source.streams}
        for lap in range(times):
            source.seek(0)
            for packet in source.demux():
                if packet.size and packet.pts >= 0:
                    shift = round(lap * (source.duration / 1e6 + 0.1) / packet.time_base)
                    packet.pts, packet.dts, packet.stream = (
                        packet.pts + shift,
                        packet.dts + shift,
                        streams[packet.stream],
                    )
                    output.mux(packet)
    return path


def main():
    shared = argument_parser(__doc__).parse_args().shared
    pose_weights()
    videos, pairs = sorted((shared / "samples/video").glob("*.mp4")), []
    print(f"{'':24}  seconds  times real time  MB    synchrony  of its table")
    with TemporaryDirectory() as scratch:
        for video in [*videos, repeated(videos[0], 5, Path(scratch) / "five_times_as_long.mp4")]:
            own, took, megabytes = score(video, *SPEAKERS.get(video.stem, []))
            seconds, theirs = open_audio(video).seconds, np.nan
            if tables := sorted((shared / "corpus/pats").glob(f"{video.stem}_*.csv")):
                theirs = score(tables[0].with_suffix(".flac"), tables[0])[0]
                pairs.append((own, theirs))
            speed = seconds / took
            print(f"{video.stem:24}  {seconds:<7.0f}  {speed:<15.1f}  {megabytes:<4.0f}  {own:<9.3f}  {theirs:.3f}")
    print("Mean synchrony: {:.3f} from the videos, {:.3f} from their tables".format(*np.mean(pairs, axis=0)))


if __name__ == "__main__":
    main()
