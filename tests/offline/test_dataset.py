import csv
import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from performances import Performance, evaluator

from evaluator_ros.files.recording import Recording
from evaluator_ros.offline.dataset.clips import Clip, read_clips
from evaluator_ros.offline.dataset.pairing import make_pairs, split_clips


def dataset(capsys, out, *arguments):
    code, _, notes = evaluator(capsys, "dataset", *arguments, "--out", out, "--jobs", 1)
    assert code == 0, notes
    return list(csv.DictReader((out / "pairs.csv").read_text().splitlines())), notes


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(10, 3000)), min_size=1, max_size=20), st.integers(0, 9))
def test_nothing_but_timing_gives_the_label_away(speakers_and_lengths, seed):
    lengths = {
        Clip(Recording(Path(f"{number}.wav"), Path(f"{number}.bvh")), str(speaker)): frames
        for number, (speaker, frames) in enumerate(speakers_and_lengths)
    }
    whole, split_by = split_clips(lengths, seed)
    pairs = make_pairs(whole, seed)
    for matched, mismatched in zip(pairs[::2], pairs[1::2], strict=True):
        assert (matched.label, mismatched.label) == (1, 0)
        assert (matched.speech, matched.speech_start) == (matched.motion, matched.motion_start)
        for same in ("speech", "speech_start", "frames", "split"):
            assert getattr(matched, same) == getattr(mismatched, same)
        assert mismatched.motion.speaker == matched.speech.speaker
        assert mismatched.motion != matched.motion or abs(mismatched.motion_start - matched.motion_start) >= 60
    splits = {}
    for pair in pairs:
        for clip, start in (pair.speech, pair.speech_start), (pair.motion, pair.motion_start):
            assert 0 <= start <= lengths[clip] - pair.frames
            for frame in (start, start + pair.frames - 1):
                unit = {"speaker": clip.speaker, "recording": clip, "time": frame}[split_by]
                assert splits.setdefault(unit, pair.split) == pair.split


def test_many_speakers_are_shared_out_70_20_10():
    lengths = {Clip(Recording(Path(str(n)), Path(str(n))), str(n)): 1000 for n in range(50)}
    assert Counter(pair.split for pair in split_clips(lengths, 0)[0]) == {"train": 35, "validation": 10, "test": 5}


def test_the_table_is_seeded_and_can_be_scored(capsys, clips, tmp_path):
    rows, notes = dataset(capsys, tmp_path / "a", clips)
    assert "generated" in notes
    assert {row["speaker"] for row in rows} == {f"voice{n}" for n in range(5)}
    assert rows == dataset(capsys, tmp_path / "b", clips)[0] != dataset(capsys, tmp_path / "c", clips, "--seed", 1)[0]
    _, records, _ = evaluator(capsys, "score", "--pairs", tmp_path / "a/pairs.csv", "--json", "--jobs", 1)
    wins = [true["score"] > false["score"] for true, false in zip(records[::2], records[1::2], strict=True)]
    assert sum(wins) > 0.9 * len(wins)


def test_folders_are_matched_and_what_is_left_out_is_listed(capsys, tmp_path):
    for name in ("a", "b", "c", "d", "broken", "lonely"):
        Performance(10, ord(name[-1])).write(tmp_path / f"audio/{name}.wav", tmp_path / f"motion/{name}.csv")
    (tmp_path / "motion/lonely.csv").unlink()
    (tmp_path / "audio/broken.wav").write_text("not audio")
    rows, notes = dataset(capsys, tmp_path / "out", tmp_path / "audio", tmp_path / "motion")
    assert {Path(row["audio"]).stem for row in rows} == set("abcd")
    for words in (
        "lonely: no motion file",
        "broken.wav: this is not audio",
        "one speaker, so the split is by recording",
    ):
        assert words in notes
    assert len(json.loads((tmp_path / "out/dataset.json").read_text())["left_out"]) == 2


def test_features_are_cached_by_content(capsys, tmp_path):
    def entries():
        dataset(capsys, tmp_path / "out", tmp_path / "in")
        return {path: path.stat().st_mtime_ns for path in (tmp_path / "out/features").iterdir()}

    audio, motion = Performance(30).write(tmp_path / "in/a.wav", tmp_path / "in/a.csv")
    first = entries()
    audio, motion = audio.rename(audio.with_stem("=b")), motion.rename(motion.with_stem("=b"))
    assert entries() == first
    Performance(30).write(audio, motion, Performance(30, seed=1).hands())
    assert len(entries()) == len(first) + 1


def test_a_users_own_table_is_not_overwritten(capsys, clips, tmp_path):
    (tmp_path / "pairs.csv").write_text("mine")
    assert evaluator(capsys, "dataset", clips, "--out", tmp_path)[0] == 1
    assert (tmp_path / "pairs.csv").read_text() == "mine"


def test_edits_to_the_table_are_kept_unless_forced(capsys, clips, tmp_path):
    command, table = ("dataset", clips, "--out", tmp_path, "--jobs", 1), tmp_path / "pairs.csv"
    assert [evaluator(capsys, *command, "--seed", seed)[0] for seed in (0, 1)] == [0, 0]
    table.write_bytes(edited := table.read_bytes().replace(b",train,", b",test,", 1))
    assert (evaluator(capsys, *command)[0], table.read_bytes()) == (1, edited)
    assert evaluator(capsys, *command, "--force")[0] == 0


def test_a_speaker_is_one_however_the_accents_are_stored(tmp_path):
    (tmp_path / "clips.csv").write_text("audio,motion,speaker\na,a,Zo\u00eb\nb,b,ZOE\u0308\n", "utf-8")
    assert {clip.speaker for clip in read_clips(tmp_path / "clips.csv")[0]} == {"zo\u00eb"}


@pytest.mark.parametrize(("label", "split"), [("2", "train"), ("1", "dev")])
def test_a_bad_row_is_named(capsys, tmp_path, label, split):
    header = "audio,motion,audio_start,motion_start,seconds,label,speaker,split"
    (tmp_path / "pairs.csv").write_text(f"{header}\na.wav,a.csv,0,0,5,{label},x,{split}\n")
    code, _, error = evaluator(capsys, "train", tmp_path, "--out", tmp_path / "m.onnx")
    assert code == 1
    assert "row 1: label must be" in error


def test_a_dask_cluster_gives_the_same_dataset(capsys, clips, tmp_path):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **loopback) as cluster:
        where = "--scheduler", cluster.scheduler_address
        assert evaluator(capsys, "dataset", clips, "--out", tmp_path / "far", *where)[0] == 0
        assert cluster.scheduler.n_tasks > 0
    dataset(capsys, tmp_path / "near", clips)
    assert (tmp_path / "far/pairs.csv").read_text() == (tmp_path / "near/pairs.csv").read_text()
