"""`evaluator study`: the thesis's feature study, on any corpus."""

import argparse
from pathlib import Path

from joblib import delayed
from tqdm import tqdm

from evaluator_ros.cli.options import add_force_argument, add_motion_arguments, add_seed_argument
from evaluator_ros.cli.parallel import add_parallel_arguments, parallel
from evaluator_ros.errors import InputError
from evaluator_ros.files import ours
from evaluator_ros.files.output import check_outputs
from evaluator_ros.offline.dataset.clips import read_clips
from evaluator_ros.offline.dataset.features import load_clips
from evaluator_ros.printing import note, note_left_out
from evaluator_ros.workers import in_order


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("clips", type=Path, metavar="CLIPS.csv", help="columns audio, motion and speaker")
    parser.add_argument("--report", type=Path, required=True, metavar="OUT.html", help="a self-contained page")
    add_seed_argument(parser)
    add_force_argument(parser)
    add_motion_arguments(parser)
    add_parallel_arguments(parser)


def run(options: argparse.Namespace) -> None:
    clips, left_out = read_clips(options.clips, options.urdf, options.fps, options.links)
    files = [path for clip in clips for path in (clip.recording.audio, clip.recording.motion, clip.recording.urdf)]
    check_outputs([(options.report, ours.PAGE)], [options.clips, *files], options.force)
    from evaluator_ros.offline.study.measure import FEATURES, clip_series
    from evaluator_ros.offline.study.report import write_study

    real = [clip for clip in clips if not clip.generated]
    notes = [f"{len(clips) - len(real)} clips of generated motion are left out."] * (len(real) < len(clips))
    with parallel(options):
        frames, unusable, reader_notes, _ = load_clips(real, FEATURES, None)
        note_left_out(left_out + unusable)
        note(*reader_notes)
        if not frames:
            raise InputError(f"{options.clips} has no readable clip of a person's speech and motion.")
        measured = in_order(delayed(clip_series)(*item) for item in frames.items())
        series = dict(zip(frames, tqdm(measured, "clips", len(frames), disable=None), strict=True))
    notes += [f"Left out {path.name}: {cause}" for path, cause in left_out + unusable] + reader_notes
    print(write_study(options.report, f"Feature study of {options.clips.name}", series, options.seed, notes))
