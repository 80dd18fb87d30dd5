import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
from performances import Performance, evaluator

from evaluator_ros.api import load_model
from evaluator_ros.core.pipeline.evaluation import score_frames
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.offline import peers
from evaluator_ros.offline.dataset.clips import read_clips
from evaluator_ros.offline.validation.bench import Bench
from evaluator_ros.offline.validation.metrics import classification, wins
from evaluator_ros.offline.validation.outcomes import Outcome, model_outcomes


def validate(capsys, table, *arguments):
    code, records, notes = evaluator(capsys, "validate", table, *arguments, "--json", "--jobs", 1)
    assert code == 0, notes
    return {(record["scorer"].split()[0], record["group"]): record for record in records}


def test_a_recipe_is_cross_validated_beside_the_peers(capsys, clips):
    pytest.importorskip("torch")
    records = validate(capsys, clips, "--recipe", "default", "--folds", 2, "--epochs", 10)
    assert {scorer for scorer, _ in records} == {"default", "Beat", "Pearson's", "lagged"}
    ours, pearson = records["default", "unseen"], records["Pearson's", "unseen"]
    assert list(ours["speakers"]) == [f"voice{n}" for n in range(5)]
    assert list(records["default", "generated"]["speakers"]) == ["voice5"]
    assert 0.9 < ours["paired_3s"]["low"] <= ours["paired_3s"]["value"] <= ours["paired_3s"]["high"]
    assert pearson["lead_3s"]["value"] == pytest.approx(
        ours["paired_3s"]["value"] - pearson["paired_3s"]["value"], abs=1e-5
    )


def test_with_unrelated_motion_accuracy_is_chance(capsys, clips, tmp_path):
    shutil.copy(clips, tmp_path)
    for number in range(11):
        other = Performance(18, 100 + number).hands() + Performance(18, 200 + number).hands(late=4)
        Performance(18, number).write(tmp_path / f"{number}.flac", tmp_path / f"{number}.csv", other / 2)
    paired = validate(capsys, tmp_path / "clips.csv")["default", "unseen"]["paired_3s"]
    assert paired["low"] < 0.5 < paired["high"]


def test_speakers_that_a_model_was_trained_on_never_count(capsys, clips):
    table = clips.with_name("met.csv")
    table.write_text(clips.read_text().replace("voice0", min(load_model().speakers).upper()))
    records = validate(capsys, table)
    assert list(records["default", "seen in training"]["speakers"]) == [min(load_model().speakers)]
    assert len(records["default", "unseen"]["speakers"]) == 4
    assert "NOT a measure of accuracy" in evaluator(capsys, "validate", table, "--jobs", 1)[1]


def test_a_trial_scores_as_a_file_of_its_own_would(clips, tmp_path):
    bench, model = Bench(read_clips(clips)[0], tmp_path), load_model()
    frames = bench.frames(model.spec)
    trials = [trial for trial in bench.trials if trial.frames == bench.trials[0].frames][::5]
    for trial, outcome in zip(trials, model_outcomes(model, frames, trials), strict=True):
        speech, *_ = motions = [frames[clip].cut(start, start + trial.frames) for clip, start in trial.places]
        alone = [score_frames(Session(model), [speech.with_motion_of(motion)]).verdict.score for motion in motions]
        np.testing.assert_allclose(outcome.scores, np.nan_to_num(alone, nan=0.5), atol=1e-5)


def test_a_clip_without_hands_is_left_out_for_every_scorer(clips, tmp_path):
    nod = 0.2 * np.sin(np.arange(18 * 30) / 5)
    table = np.column_stack([np.arange(len(nod)) / 30, 0 * nod, nod, 0 * nod])
    np.savetxt(tmp_path / "head.csv", table, "%.5f", ",", header="time,roll,pitch,yaw", comments="")
    first, *others = read_clips(clips)[0]
    head_alone = replace(first, recording=replace(first.recording, motion=tmp_path / "head.csv"))
    specs = [load_model(name).spec for name in ("default", "head")]
    bench = Bench([head_alone, *others], None, specs)
    assert [one.cause for one in bench.left_out] == ["its motion has no hands, which Beat Consistency needs"]
    assert [list(bench.frames(spec)) for spec in specs] == [others, others]


def test_a_worker_opens_a_model_once():
    sent = pickle.dumps(load_model())
    assert pickle.loads(sent) is pickle.loads(sent)


def test_metrics_on_known_scores():
    assert list(wins([Outcome(np.array([0.6, 0.1, 0.6, 0.9, np.nan, 0.2]))])) == [0.6]
    figures = classification(
        [Outcome(np.zeros(2), np.array([0.95, 0.95, 0.95, 0.25]), np.array([0.95, 0.95, 0.05, 0.05]))]
    )
    assert figures["confusion"] == {"tp": 3, "fp": 2, "fn": 1, "tn": 2}
    expected = {"accuracy": 5 / 8, "precision": 0.6, "recall": 0.75, "f1": 2 / 3, "window_auc": 11 / 16}
    expected["calibration_error"] = (1.75 + 0.75 + 0.1) / 8
    assert {key: figures[key] for key in expected} == pytest.approx(expected)


def test_beat_consistency_follows_its_definition():
    assert peers.beat_alignment(np.array([1.0, 2.3]), [np.array([1.0, 2.0])]) == pytest.approx((1 + np.exp(-0.5)) / 2)
    times = np.arange(120) / 30
    path = times - 0.8 * np.sin(2 * np.pi * times) / (2 * np.pi)  # slowest at each whole second
    (beats,) = peers.motion_beats(times, {"left_hand": np.outer(path, np.ones(3))})
    assert beats == pytest.approx([1, 2, 3])
    # Its slowest is 0.069 m/s: rest for a wrist, and not for an elbow.
    slow = np.outer(path / 5, np.ones(3))
    assert list(map(len, peers.motion_beats(times, {"left_wrist": slow, "left_elbow": slow}))) == [0, 3]


def test_the_study_finds_that_the_hands_come_first(capsys, clips, tmp_path):
    code, finding, _ = evaluator(capsys, "study", clips, "--report", tmp_path / "study.html", "--jobs", 1)
    page = (tmp_path / "study.html").read_text()
    assert code == 0
    assert "s before the speech. That is beyond chance" in finding
    for words in ("MFCC 12", "mismatched", "voice4", "generated motion are left out"):
        assert words in page
    assert page.count("<img") == 3
