"""What users stored with a release opens whole, and scores as it did. See tests/stored/README.md."""

import json
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from performances import Performance, evaluator
from rosbags.highlevel import AnyReader

from evaluator_ros.api import load_model, score_files
from evaluator_ros.bags.message_types import known_types
from evaluator_ros.bags.scoring import score_bag
from evaluator_ros.files.model_file import SHIPPED_MODELS
from evaluator_ros.offline.dataset.folder import read_dataset
from evaluator_ros.signs.annotations import time_text
from evaluator_ros.signs.planner import load_planner

STORED = Path(__file__).parents[1] / "stored"
SCORES = json.loads((STORED / "scores.json").read_text())
MODELS = [*SHIPPED_MODELS, *(STORED / f"{name}-format-1.onnx" for name in ("towers", "head", "window", "unfitted"))]
FIGURES = ("score", "synchrony", "p_value", "lag", "correlation", "windows", "still_fraction")


def made_up(folder):
    """Longer than one block of the verdict, with a loss of tracking and a rest in it."""
    played = Performance(seconds=100, seed=7)
    hands = played.hands(late=0.1)
    hands[300:400], hands[900:1100] = np.nan, hands[900]
    return played.write(folder / "a.wav", folder / "a.csv", hands, nods=True)


def figures(result):
    some_windows = result.windows["score"][100::150].tolist()
    return [*(getattr(result.verdict, name) for name in FIGURES), len(result.utterances), *some_windows]


def assert_as_stored(result, case):
    """But for `p_value` and `lag`, which are now safe to watch. A window model's synchrony is taken on a sample."""
    found, expected = np.array(figures(result)), np.array(SCORES[result.model][case], float)
    tolerances = np.full(len(found), 0.001)
    tolerances[1] = 0.01 if result.model.startswith(("window", "thesis")) else 0.002
    found[2:4] = expected[2:4] = 0
    np.testing.assert_array_equal(np.isclose(found, expected, rtol=0, atol=tolerances, equal_nan=True), True)


@pytest.mark.parametrize("model", MODELS, ids=lambda model: Path(model).name)
def test_a_model_scores_made_up_speech_as_it_did(model, tmp_path):
    assert_as_stored(score_files(*made_up(tmp_path), model=model), "made up")


@pytest.mark.parametrize("model", MODELS, ids=lambda model: Path(model).name)
def test_a_model_scores_real_speech_as_it_did(model, shared):
    recording = shared / "corpus/beat2/2_scott_0_1_1.flac", shared / "samples/motion/beat2_2_scott_0_1_1.npz"
    assert_as_stored(score_files(*recording, model=model), "real")


def test_a_bag_of_scores_opens_whole():
    result, _ = score_bag(STORED / "scores-bag", load_model())
    assert (result.model, len(result.windows), len(result.utterances)) == ("default 752aa508c3a0", 200, 2)
    found = [getattr(result.verdict, name) for name in FIGURES]
    assert found == pytest.approx([0.881545, 0.410716, 0.025, -0.072641, -0.096403, 160, 0], abs=1e-5)


def test_released_messages_keep_their_fields():
    """Or ROS would refuse to play old bags to new nodes."""
    with AnyReader([STORED / "scores-bag"]) as reader:
        assert len(reader.connections) == 2
        for connection in reader.connections:
            assert known_types().hash_rihs01(connection.msgtype) == connection.digest
    hashes = json.loads((STORED / "message-hashes.json").read_text())
    assert {name: known_types().hash_rihs01(name) for name in hashes} == hashes


def test_a_sign_model_plans_as_it_did():
    pytest.importorskip("HanTa")
    plan = load_planner(STORED / "signs-format-1.onnx").plan(time_text("so everything and well myself then", 60))
    assert [(sign.start, sign.name) for sign in plan if sign.name != "Rest"] == [(1, "Whole"), (4, "Deictic.Self")]


def test_a_dataset_opens_whole_and_trains(capsys, tmp_path):
    pytest.importorskip("torch")
    folder = shutil.copytree(STORED / "dataset-format-1", tmp_path / "set")
    for number in range(6):
        Performance(18, number, 110 + number // 2 * 25).write(tmp_path / f"{number}.flac", tmp_path / f"{number}.csv")
    counts = Counter((pair.split, pair.label) for pair in read_dataset(folder))
    assert counts == {(split, label): 8 for split in ("train", "validation", "test") for label in (0, 1)}
    code, _, error = evaluator(capsys, "train", folder, "--epochs", 1, "--jobs", 1, "--out", tmp_path / "m.onnx")
    assert code == 0, error
    assert load_model(tmp_path / "m.onnx").speakers < {"voice0", "voice1", "voice2"}


def test_every_column_of_a_dataset_is_read():
    matched, mismatched = read_dataset(STORED / "dataset-format-1-edited")
    assert (matched.label, matched.speech_start, matched.frames, matched.split) == (1, 90, 95, "train")
    assert (mismatched.label, mismatched.motion_start, mismatched.speech.group) == (0, 0, ("=voice", "lab"))
    recording = mismatched.motion.recording
    assert (recording.motion.name, recording.urdf.name, recording.fps) == ("b.csv", "robot.urdf", 50)
    assert recording.links == ("l_tool", "r_tool")
