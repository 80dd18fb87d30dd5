"""`evaluator score` as a whole process, beside a plain Beat Consistency script and the thesis's pipeline."""

import argparse
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from _long import EVALUATOR, cost, repeat_recording

from evaluator_ros.api import load_model, score_arrays, score_batch
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.motion import read_motion
from evaluator_ros.printing import print_table

BEAT_CONSISTENCY = """
import sys, librosa, numpy as np
from scipy.signal import argrelmin
samples, rate = librosa.load(sys.argv[1], sr=16000)
heard = librosa.onset.onset_detect(y=samples, sr=rate, hop_length=512, units="time")
names = open(sys.argv[2]).readline().strip().split(",")
columns = [0] + [names.index(f"{side}Hand.{axis}") for side in ("Left", "Right") for axis in "xyz"]
table = np.loadtxt(sys.argv[2], delimiter=",", skiprows=1, usecols=columns)
for hand in (table[:, 1:4], table[:, 4:]):
    speed = np.linalg.norm(np.gradient(hand, axis=0), axis=1)
    (minima,) = argrelmin(speed, order=7)
    seen = table[minima[speed[minima] > 0.1 * speed.mean()], 0]
    after = np.searchsorted(seen, heard).clip(1, len(seen) - 1)
    print(np.exp(-np.minimum(abs(seen[after] - heard), abs(seen[after - 1] - heard)) ** 2 / 0.18).mean())
"""
# Kinder to the thesis than it was to itself: the motion is already positions, its GRU runs in onnxruntime, and
# REAPER gets 10 s at a time, because it is far slower on long audio.
THESIS = """
import os, sys
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import numpy as np, onnxruntime, pyreaper, soundfile
samples, rate = soundfile.read(sys.argv[1], dtype="int16")
blocks = [np.pad(block, (0, rate // 10)) for block in samples.reshape(-1, 10 * rate)]
f0 = np.concatenate([pyreaper.reaper(block, rate)[3][:2000:10].clip(0) for block in blocks])
table = np.genfromtxt(sys.argv[2], delimiter=",", names=True)
times = np.arange(len(f0) + 1) / 20
hands = [[np.interp(times, table["time"], table[f"{side}Hand{axis}"]) for axis in "xyz"] for side in ("Left", "Right")]
speed = np.linalg.norm(np.diff(hands), axis=1).mean(axis=0) * 20
speech, motion = (np.lib.stride_tricks.sliding_window_view(x, 61)[..., None].astype("f4") for x in (f0, speed))
print(onnxruntime.InferenceSession(sys.argv[3]).run(None, {"speech": speech, "motion": motion})[0].mean())
"""
THESIS_SECONDS = 180
TAKE, TAKE_SECONDS = "2_scott_0_1_1", 63  # which is repeated


def processes(source, smplx, folder):
    def recording(seconds):
        return repeat_recording(*source, seconds, folder / f"{seconds}s")

    yield "evaluator --help", *cost(*EVALUATOR, "--help", runs=3), None, None, None

    def beside_peer(name, audio, motion, table):
        ours = cost(*EVALUATOR, "score", audio, motion, "--json", runs=5)
        theirs = cost(sys.executable, "-c", BEAT_CONSISTENCY, audio, table, runs=3)
        return f"{name}, beside Beat Consistency", *ours, *theirs, theirs[0] / ours[0]

    (short, short_table), (flac, table) = recording(10), recording(3600)
    wav, npz = flac.with_suffix(".wav"), flac.with_suffix(".npz")
    soundfile.write(wav, *soundfile.read(flac, dtype="int16"))
    np.savez(
        npz,
        poses=np.resize(np.load(smplx)["poses"][: TAKE_SECONDS * 30], (3600 * 30, 165)).astype(float),
        mocap_frame_rate=30,
    )
    yield beside_peer("10 s", short, short_table, short_table)
    yield (of_flac := beside_peer("1 hour, FLAC", flac, table, table))
    yield beside_peer("1 hour, WAV", wav, table, table)
    yield beside_peer("1 hour, FLAC and SMPL-X", flac, npz, table)
    (folder / "thesis.onnx").write_bytes(load_model("thesis").onnx)
    seconds, megabytes = cost(sys.executable, "-c", THESIS, *recording(THESIS_SECONDS), folder / "thesis.onnx")
    hour = seconds * 3600 / THESIS_SECONDS
    yield "1 hour, beside 20 times 3 minutes of the thesis", *of_flac[1:3], hour, megabytes, hour / of_flac[1]
    yield "10 hours", *cost(*EVALUATOR, "score", *recording(36_000), "--json"), None, None, None


def calls(audio, motion):
    samples, hands = open_audio(audio).read(), read_motion(motion).points
    for seconds in (3, 30):
        clip = samples[: seconds * 16_000], 16_000
        for name, work in {
            "score_arrays": lambda clip=clip, seconds=seconds: score_arrays(*clip, hands[: seconds * 30], 30),
            "score_batch of 64": lambda clip=clip, seconds=seconds: score_batch(
                *clip, [hands[: seconds * 30]] * 64, 30
            ),
        }.items():
            work()
            start = time.perf_counter()
            work()
            yield f"{name}, {seconds} s", 1000 * (time.perf_counter() - start)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", nargs="?", type=Path, default="../shared", help="the folder of real recordings")
    shared = parser.parse_args().shared
    source = shared / f"corpus/beat2/{TAKE}.flac", shared / f"corpus/beat2/{TAKE}.csv"
    with TemporaryDirectory() as folder:
        rows = processes(source, shared / f"samples/motion/beat2_{TAKE}.npz", Path(folder))
        print_table(("", "seconds", "MB", "peer's seconds", "MB", "times as fast"), rows)
    print_table(("Python call", "ms"), calls(*source))


if __name__ == "__main__":
    main()
