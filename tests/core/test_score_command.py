"""`evaluator score` on files and tables of pairs, and the models that it takes."""

import subprocess
import sys

import pytest
from performances import Performance, evaluator

from evaluator_ros.api import load_model
from evaluator_ros.files.model_file import SHIPPED_MODELS


@pytest.fixture
def files(tmp_path):
    return Performance(seconds=20, lead=0.17).write(tmp_path / "a.wav", tmp_path / "a.csv")


@pytest.mark.parametrize("model", ["default", "open", "thesis"])
def test_json_has_every_figure(capsys, files, model):
    code, (record,), _ = evaluator(capsys, "score", *files, "--model", model, "--json")
    assert code == 0
    assert record["model"] == load_model(model).label
    assert 0 < record["score"] < 1
    assert record["windows"] > 200
    assert {"synchrony", "p_value", "lag", "correlation", "still_fraction"} <= record.keys()
    assert record["tracked"]["left_hand"] == "LeftHand"
    assert record["parts"]["hands"].keys() == {"synchrony", "lag"}


def test_the_head_model_looks_at_the_head(capsys, files):
    _, (record,), _ = evaluator(capsys, "score", *files, "--model", "head", "--json")
    assert (record["score"], record["still_fraction"]) == (None, 1)


@pytest.mark.parametrize("name", SHIPPED_MODELS)
def test_a_shipped_model_is_small_and_names_itself(name):
    assert len(load_model(name).onnx) < 2 * 10**6
    assert load_model(name).spec.name == name


def test_outputs_are_written_but_never_over_an_input(capsys, files, tmp_path):
    before = files[1].read_bytes()
    code, _, error = evaluator(capsys, "score", *files, "--csv", files[1])
    assert (code, files[1].read_bytes()) == (1, before)
    assert "one of the inputs" in error
    _, text, _ = evaluator(capsys, "score", *files, "--csv", tmp_path / "out.csv", "--report", tmp_path / "out.html")
    assert "The gestures follow the speech" in text
    assert "The gestures follow the speech" in (tmp_path / "out.html").read_text()
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 1 + 400


def test_pairs_come_in_order_and_a_bad_row_loses_no_other(capsys, files, tmp_path):
    Performance(20, seed=1).write(tmp_path / "b.wav", tmp_path / "b.csv")
    (tmp_path / "pairs.csv").write_text("My pairs\nAudio;Motion\na.wav;a.csv\n\nnone.wav;a.csv\na.wav;b.csv\n")
    code, (matched, bad, mismatched), error = evaluator(capsys, "score", "--pairs", tmp_path / "pairs.csv", "--json")
    assert code == 1
    assert matched["score"] == evaluator(capsys, "score", *files, "--json")[1][0]["score"] > mismatched["score"]
    assert bad["score"] is None
    assert "none.wav" in bad["cause"]
    assert "row 2" in error


def test_pairs_may_name_stretches(capsys, files, tmp_path):
    table = tmp_path / "pairs.csv"
    table.write_text("audio,motion,audio_start,motion_start,seconds\na.wav,a.csv,9,9,6\na.wav,a.csv,9,0.3,6\n")
    _, (matched, mismatched), _ = evaluator(capsys, "score", "--pairs", table, "--json")
    assert 60 < matched["windows"] <= 120
    assert matched["score"] > mismatched["score"] + 0.05
    table.write_text("audio,motion,audio_start,motion_start,seconds\na.wav,a.csv,9,,6\n")
    assert "motion_start" in evaluator(capsys, "score", "--pairs", table)[2]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["none.wav", "a.csv"], "no audio file"),
        (["a.wav", "none.csv"], "none.csv"),
        (["a.csv", "a.csv"], "is not audio"),
        (["a.wav"], "give its motion"),
        ([], "give AUDIO and MOTION"),
        (["a.wav", "a.csv", "--fps", "60"], "--fps"),
        (["a.wav", "a.csv", "--model", "best"], "default, open, head, thesis"),
        (["a.wav", "a.csv", "--model", "a.wav"], "not an ONNX model"),
    ],
)
def test_bad_input_gets_one_message(capsys, files, monkeypatch, arguments, message):
    monkeypatch.chdir(files[0].parent)
    code, out, error = evaluator(capsys, "score", *arguments)
    assert (code, out, error.count("\n")) == (1, "", 1)
    assert message in error


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ({"speech_features": "f0"}, "wrong shape"),
        ({"reach": "3"}, "wrong shape"),
        ({"kind": "window"}, "wrong shape"),
        ({"motion_features": "mood"}, "knows only speed, "),
        ({"format_version": "3"}, "format_version"),
        (None, "metadata has no"),
    ],
)
def test_a_wrong_model_gets_one_message(capsys, files, tmp_path, metadata, message):
    onnx = pytest.importorskip("onnx")
    graph = onnx.load_from_string(load_model().onnx)
    onnx.helper.set_model_props(graph, load_model().metadata | metadata if metadata else {})
    onnx.save(graph, tmp_path / "wrong.onnx")
    code, _, error = evaluator(capsys, "score", *files, "--model", tmp_path / "wrong.onnx")
    assert (code, error.count("\n")) == (1, 1)
    assert message in error


@pytest.mark.parametrize(("command", "also_absent"), [("--help", {"numpy"}), ("score", set())])
def test_commands_import_only_what_they_use(files, command, also_absent):
    process = [sys.executable, "-X", "importtime", "-m", "evaluator_ros", command, *files]
    lines = subprocess.run(process, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.split("|")[-1].strip() for line in lines}
    assert "evaluator_ros.errors" in imported
    assert not imported & {"torch", "matplotlib", "scipy", "librosa", "rclpy", "rosbags", "joblib", *also_absent}


def test_scoring_leaves_no_telemetry_behind(files, tmp_path):
    (home := tmp_path / "home").mkdir()
    subprocess.run([sys.executable, "-m", "evaluator_ros", "score", *files], env={"HOME": home}, check=True)
    assert not list(home.iterdir())
