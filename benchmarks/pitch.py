"""Our pitch tracker beside REAPER and pYIN: agreement on each speaker's first minute, and speed."""

import itertools
import time
from collections import Counter, defaultdict

import librosa
import numpy as np
import pyreaper
from _corpus import RATE, corpus_parser, samples_of, show

from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import frame_speech
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.offline.dataset.clips import read_clips

SECONDS = 60
TRACKERS = {
    "ours": lambda samples: frame_speech(ModelSpec("pitch", "towers", (), ()), [samples], RATE).f0,
    "REAPER": lambda samples: pyreaper.reaper((samples * 32767).astype(np.int16), RATE)[3][::10],
    "pYIN": lambda samples: librosa.pyin(samples, sr=RATE, fmin=50, fmax=600, frame_length=1024, hop_length=800)[0],
}


def main():
    clips, _ = read_clips(corpus_parser(__doc__).parse_args().shared / "corpus/clips.csv")
    heard, spent, tracks = Counter(), Counter(), defaultdict(list)
    TRACKERS["pYIN"](np.zeros(RATE))  # its first call compiles
    for clip in clips:
        samples = samples_of(clip)[: SECONDS * RATE - heard[clip.speaker]]
        if len(samples) >= RATE:
            heard[clip.speaker] += len(samples)
            for name, track in TRACKERS.items():
                start = time.process_time()
                f0 = np.pad(np.nan_to_num(track(samples)), (0, SECONDS * FPS))  # REAPER may stop short
                tracks[name].append(f0[: len(samples) * FPS // RATE])
                spent[name] += time.process_time() - start
    rows = []
    for (name, one), (other_name, other) in itertools.combinations(tracks.items(), 2):
        one, other = np.concatenate(one), np.concatenate(other)
        ratios = (one / np.maximum(other, 1))[(one > 0) & (other > 0)]
        voicing, cents = np.mean((one > 0) == (other > 0)), np.median(abs(1200 * np.log2(ratios)))
        rows.append((f"{name} and {other_name}", float(voicing), float(np.mean(abs(ratios - 1) < 0.2)), float(cents)))
    show("Agreement", ("", "on voicing", "on F0 within 20 %", "median cents apart"), rows)
    show("Speed", ("", "times real time"), ((name, round(heard.total() / RATE / cpu)) for name, cpu in spent.items()))


if __name__ == "__main__":
    main()
