"""`evaluator dataset`: the balanced table of matched and mismatched pairs."""

import argparse
from dataclasses import replace
from pathlib import Path

from evaluator_ros.cli.options import add_force_argument, add_motion_arguments, add_seed_argument
from evaluator_ros.cli.parallel import add_parallel_arguments, parallel
from evaluator_ros.core.signals.motion import BODY, PARTS
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.errors import InputError
from evaluator_ros.files.model_file import load_model
from evaluator_ros.files.output import check_outputs
from evaluator_ros.offline.dataset.clips import LeftOut, find_clips, read_clips
from evaluator_ros.offline.dataset.features import load_clips
from evaluator_ros.offline.dataset.folder import FEATURES, IS_SUMMARY, PAIRS, SUMMARY, is_as_written, write_dataset
from evaluator_ros.offline.dataset.pairing import SHARES, Pair, make_pairs, split_clips
from evaluator_ros.printing import note, note_left_out, print_rows


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("clips", type=Path, metavar="CLIPS.csv|AUDIO_DIR", help="columns audio, motion and speaker")
    parser.add_argument("motion", type=Path, nargs="?", metavar="MOTION_DIR", help="files named like the audio")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help=f"where to write {PAIRS}")
    parser.add_argument("--part", choices=PARTS, help="read this part alone (default: whichever a clip has)")
    parser.add_argument("--json", action="store_true", help="print one JSON object a split")
    add_seed_argument(parser)
    add_force_argument(parser)
    add_motion_arguments(parser)
    add_parallel_arguments(parser)


def run(options: argparse.Namespace) -> None:
    reading = options.urdf, options.fps, options.links
    if options.motion or options.clips.is_dir():
        clips, left_out = find_clips(options.clips, options.motion or options.clips, *reading)
    else:
        clips, left_out = read_clips(options.clips, *reading)
    inputs = [options.clips, *(clip.recording.motion for clip in clips)]
    check_outputs([(options.out / PAIRS, is_as_written), (options.out / SUMMARY, IS_SUMMARY)], inputs, options.force)

    if generated := sum(clip.generated for clip in clips):
        note(f"Left out {generated} clips of generated motion: it would teach a generator's timing, not people's.")
    spec = replace(load_model().spec, points=PARTS.get(options.part, BODY))
    with parallel(options):
        real = [clip for clip in clips if not clip.generated]
        frames, unusable, notes, _ = load_clips(real, spec, options.out / FEATURES)
    lengths = {clip: len(clip_frames.f0) for clip, clip_frames in frames.items()}
    whole, split_by = split_clips(lengths, options.seed) if lengths else ([], "")
    pairs = make_pairs(whole, options.seed)
    lonely = lengths.keys() - {pair.speech for pair in pairs}
    left_out += unusable + [
        LeftOut(clip.recording.audio, "its speaker has too little other motion for a mismatch")
        for clip in lengths
        if clip in lonely
    ]
    note_left_out(left_out)
    note(*notes)
    if not pairs:
        raise InputError("no clip can be paired, so no dataset was written.")
    write_dataset(options.out, pairs, split_by, options.seed, left_out)
    if split_by != "speaker":
        note(f"There is one speaker, so the split is by {split_by}: its figures say nothing about strangers.")
    _print_splits(pairs, split_by, options.json)


def _print_splits(pairs: list[Pair], split_by: str, as_json: bool) -> None:
    rows = []
    for split in SHARES:
        members = [pair for pair in pairs if pair.split == split]
        if not members:
            note(f"The {split} split is empty: there is too little to share out by {split_by}.")
        minutes = sum(pair.frames for pair in members if pair.label) / FPS / 60
        rows.append((split, len(members), minutes, len({pair.speech.speaker for pair in members}), split_by))
    print_rows(("split", "pairs", "minutes", "speakers", "split_by"), rows, as_json)
