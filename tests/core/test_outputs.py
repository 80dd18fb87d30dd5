"""An output replaces only an earlier output."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from performances import Performance, evaluator

SPEAKER = Performance(seconds=8)
OPTIONS = {
    "score": ("--csv", "--strokes", "--report"),
    "check": ("--junit",),
    "compare": ("--csv", "--clips-csv", "--report"),
}


@pytest.fixture
def run(tmp_path, capsys):
    take = SPEAKER.write(tmp_path / "audio/a.wav", tmp_path / "motion/a.csv")
    (tmp_path / "pairs.csv").write_text("audio,motion\naudio/a.wav,motion/a.csv\n")
    inputs = {
        "score": ("score", *take),
        "check": ("check", *take),
        "pairs": ("score", "--pairs", tmp_path / "pairs.csv"),
        "compare": (
            "compare",
            "--audio",
            tmp_path / "audio",
            tmp_path / "motion",
            "--reference",
            "motion",
            "--jobs",
            1,
        ),
        "signs": ("signs", "predict", "--text", "Hello and welcome"),
    }
    return lambda command, *arguments: evaluator(capsys, *inputs[command], *arguments)


@pytest.mark.parametrize(
    ("command", "option", "name"),
    [
        *((command, option, "out.csv") for command, options in OPTIONS.items() for option in options),
        ("pairs", "--csv", "out.csv"),
        ("signs", "--out", "out.csv"),
        ("signs", "--out", "out.eaf"),
    ],
)
def test_another_file_is_replaced_only_by_force_and_our_own_always(run, command, option, name, tmp_path):
    (path := tmp_path / name).write_text(precious := "time,LeftHand.x\n0,1\n")
    code, printed, error = run(command, option, path)
    assert (code, printed, path.read_text()) == (1, "", precious)
    assert "--force" in error
    assert run(command, option, path, "--force")[0] != 1
    assert path.read_text() != precious
    assert run(command, option, path)[0] != 1


@pytest.mark.parametrize(("name", "edit"), [("a.eaf", (b">Hello<", b">Hi<")), ("a.csv", (b"words", b"words,mine"))])
def test_an_output_that_somebody_has_worked_on_is_kept(run, name, edit, tmp_path):
    run("signs", "--out", path := tmp_path / name)
    path.write_bytes(path.read_bytes().replace(*edit))
    assert "--force" in run("signs", "--out", path)[2]


def test_no_file_of_a_bag_is_replaced_even_by_force(run, tmp_path, capsys):
    run("score", "--bag", bag := tmp_path / "bag")
    _, _, error = evaluator(capsys, "score", bag / "metadata.yaml", "--csv", next(bag.glob("*.mcap")), "--force")
    assert "one of the inputs" in error


@pytest.mark.parametrize(("path", "cause"), [("audio", "is a folder"), ("pairs.csv/a.csv", "not a folder")])
def test_a_path_that_cannot_be_written_is_refused_before_the_work(run, path, cause, tmp_path):
    _, printed, error = run("score", "--csv", tmp_path / path)
    assert not printed
    assert cause in error


def test_a_link_and_a_pipe_are_written_through(run, tmp_path):
    (link := tmp_path / "link.csv").symlink_to(target := tmp_path / "target.csv")
    target.touch(0o600)
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor() as reader:
        piped = reader.submit(pipe.read_text)
        assert [run("score", "--csv", path)[0] for path in (pipe, link)] == [0, 0]
    assert (link.is_symlink(), pipe.is_fifo(), target.stat().st_mode & 0o777) == (True, True, 0o600)
    assert piped.result() == target.read_text() != ""


def test_sigterm_leaves_no_partial_output(tmp_path):
    take = SPEAKER.write(tmp_path / "a.wav", tmp_path / "a.csv")
    script = (
        "import csv, os, signal, sys; from evaluator_ros.cli.main import main;"
        "csv.writer = lambda _: os.kill(os.getpid(), signal.SIGTERM); main(sys.argv[1:])"
    )
    ended = subprocess.run([sys.executable, "-c", script, "score", *take, "--csv", tmp_path / "out/a.csv"], check=False)
    assert (ended.returncode, list((tmp_path / "out").iterdir())) == (128 + signal.SIGTERM, [])
