"""The corpus with a model for each speaker that never met them, for the benchmarks of accuracy."""

import argparse
from pathlib import Path

from evaluator_ros.core.pipeline.driver import frame_recording
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.files.audio import open_audio
from evaluator_ros.offline.dataset.clips import read_clips
from evaluator_ros.offline.training.recipes import DEFAULT
from evaluator_ros.offline.validation.bench import Bench
from evaluator_ros.offline.validation.folds import train_folds
from evaluator_ros.printing import print_table

RATE = 16_000


def corpus_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--shared", type=Path, default="../shared", help="holds corpus/ and samples/")
    parser.add_argument("--cache", type=Path, default="out/cache", help="as for `evaluator validate`")
    return parser


def real_clips(options):
    return [clip for clip in read_clips(options.shared / "corpus/clips.csv")[0] if not clip.generated]


class Corpus:
    def __init__(self, options):
        self.bench = Bench(real_clips(options), options.cache)
        self.frames = self.bench.frames(DEFAULT.spec)
        (self.folds,) = train_folds(DEFAULT, self.frames, 4, [0], options.cache)

    def stranger_to(self, speaker):
        return next(model for model in self.folds if speaker not in model.speakers)


def samples_of(clip):
    audio = open_audio(clip.recording.audio)
    assert audio.rate == RATE
    return audio.read()


def frames_of(samples, motion, rate=RATE):
    return Frames.join(frame_recording(DEFAULT.spec, [samples.astype("float32")], rate, motion))


def share(flags):
    return f"{sum(flags) / len(flags):.1%} of {len(flags)}"


def show(title, header, rows):
    print(f"\n{title}")
    print_table(header, rows)
