"""`evaluator compare` on scripted speech and motion. This proves the plumbing, and nothing about accuracy."""

import base64
import csv
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
import soundfile

from evaluator_ros.cli.main import main

RATE, FPS, SECONDS, CLIPS = 16_000, 30, 8, 6
HOSTILE = "=1+<script>$\\bad$"
MODEL = Path(__file__).parents[1] / "stored/unfitted-format-1.onnx"  # a fixed rule, which these hums and circles suit
SYSTEMS = ["timely", HOSTILE, "random", "frozen"]


def stresses(seed, times):
    beats = np.cumsum(np.random.default_rng(seed).uniform(0.4, 1.1, 2 * SECONDS))
    return np.exp(-(((times[:, None] - beats) / 0.12) ** 2)).sum(axis=1)


def write_motion(path, speed):
    times = np.arange(SECONDS * FPS) / FPS
    phase = np.cumsum(speed(times)) / FPS / 0.1
    hand = np.column_stack([0.2 + 0 * times, 1.1 + 0.1 * np.sin(phase), 0.2 + 0.1 * np.cos(phase)])
    shoulders = np.tile([0.18, 1.4, 0, -0.18, 1.4, 0], (len(times), 1))
    header = [
        "time",
        *(f"{joint}.{axis}" for joint in ("LeftArm", "RightArm", "LeftHand", "RightHand") for axis in "xyz"),
    ]
    rows = np.column_stack([times, shoulders, hand, hand * [-1, 1, 1]])
    np.savetxt(path, rows, "%.5f", ",", header=",".join(header), comments="")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for name in ("audio", *SYSTEMS):
        (folder / name).mkdir()
    times = np.arange(SECONDS * RATE) / RATE
    voice = sum(np.sin(2 * np.pi * 140 * harmonic * times) / harmonic for harmonic in range(1, 6))
    for clip in range(CLIPS + 1):
        soundfile.write(
            folder / f"audio/clip{clip}.wav",
            voice * (0.04 * (1.2 + np.sin(17 * times)) + 0.3 * stresses(clip, times)),
            RATE,
        )
        write_motion(folder / f"timely/clip{clip}.csv", lambda t, clip=clip: 0.15 + stresses(clip, t + 0.2))
        write_motion(folder / f"random/clip{clip}.csv", lambda t, clip=clip: 0.15 + stresses(clip + 50, t))
        write_motion(folder / f"frozen/clip{clip}.csv", np.zeros_like)
        shutil.copy(folder / f"timely/clip{clip}.csv", folder / HOSTILE)
    (folder / f"random/clip{CLIPS}.csv").unlink()
    ratings = f"System;Fit;Comment\ntimely;80,5;good\n{HOSTILE};80,5;\nRandom;40;odd\nfrozen;10;still\nabsent;99;\n"
    (folder / "ratings.csv").write_text(ratings)
    return folder


def compare(study, *options, systems=SYSTEMS, where=("--jobs", "1")):
    arguments = ["--audio", study / "audio", *(study / name for name in systems), "--model", MODEL, *options]
    return main(["compare", *map(str, arguments), *where])


def test_the_whole_comparison(study, tmp_path, capsys):
    outputs = ["--report", tmp_path / "a.html", "--csv", tmp_path / "a.csv", "--clips-csv", tmp_path / "clips.csv"]
    assert compare(study, "--json", "--reference", "Timely", "--ratings", study / "ratings.csv", *outputs) == 0
    printed = capsys.readouterr()
    lines = {line["system"]: line for line in map(json.loads, printed.out.splitlines())}
    timely, copy, random, frozen = map(lines.get, SYSTEMS)

    assert list(lines)[:2] == ["timely", HOSTILE]
    assert timely["high"] > timely["synchrony"] > timely["low"] > random["high"] > 0 > random["low"]
    assert timely["tied_with"] == [HOSTILE]
    assert random["tied_with"] == ["frozen"]
    assert (frozen["gesturing"], frozen["synchrony"], frozen["score"], frozen["speed"]) == (False, 0, None, 0)
    assert (copy["position_error"], copy["speed_hellinger"], copy["preference"]) == (0, 0, 0)
    assert random["preference"] == pytest.approx(timely["score"] - random["score"], abs=1e-5)
    assert (timely["clips"], timely["left_out"]) == (CLIPS, {"clip6": "no motion from random"})
    assert re.search("not compared: absent.*random.*clip6.*frozen is not gesturing", printed.err, re.DOTALL)
    agreement = {each["metric"]: each for each in timely["rating_correlations"] if each["rating"] == "fit"}
    assert agreement["synchrony"]["kendall"] > 0.5
    assert agreement["synchrony"]["systems"] == 4

    with (tmp_path / "a.csv").open() as systems, (tmp_path / "clips.csv").open() as clips:
        assert [row["system"] for row in csv.DictReader(systems)][:2] == ["timely", "'" + HOSTILE]
        own = [float(row["synchrony"]) for row in csv.DictReader(clips) if row["system"] == "timely"]
    assert np.mean(own) == pytest.approx(timely["synchrony"], abs=1e-5)
    page = (tmp_path / "a.html").read_text()
    charts = [base64.b64decode(chart).decode() for chart in re.findall(r'svg\+xml;base64,([^"]*)', page)]
    assert len(charts) == 3
    for words in (timely["model"], "timely is clearly ahead of random", "Over 4 systems, synchrony", "ratings-fit.pdf"):
        assert words in page
    for text in (page, *charts):
        assert "<script" not in text
        assert "=1+&lt;script&gt;$\\bad$" in text


def test_the_terminal_table_from_a_glob_that_holds_more_than_systems(study, capsys):
    assert compare(study, systems=["audio", "ratings.csv", "frozen", "timely"]) == 0
    table = capsys.readouterr().out
    assert re.search(r"1 +timely .*\n2 +frozen \(not gesturing\)", table)
    assert "timely has the highest synchrony" in table
    assert "clearly ahead" in table


def test_a_dask_cluster_gives_the_same_result(study, capsys):
    distributed = pytest.importorskip("distributed")
    assert compare(study, "--json", systems=["timely", "random"]) == 0
    # Sums of 32-bit floats differ in their last digits with the number of BLAS threads.
    expected = [
        json.loads(line, parse_float=lambda text: pytest.approx(float(text), abs=1e-4))
        for line in capsys.readouterr().out.splitlines()
    ]
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **loopback) as cluster:
        where = ["--scheduler", cluster.scheduler_address]
        assert compare(study, "--json", systems=["timely", "random"], where=where) == 0
        assert cluster.scheduler.n_tasks > 0
    assert list(map(json.loads, capsys.readouterr().out.splitlines())) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--reference", "nobody"], "no system is named nobody. The systems are timely"),
        (["--system-fps", "random=20"], r"random.clip0\.csv: the audio lasts 8.0 s but the motion 12.0 s.*--fps"),
        (["--csv", "timely/clip0.csv"], "is one of the inputs"),
        (["--csv", "out", "--report", "out"], "a file of its own"),
        (["--ratings", "timely/clip0.csv"], "no column is named system"),
    ],
)
def test_bad_input_gets_one_message(study, options, message, capsys, monkeypatch):
    monkeypatch.chdir(study)
    assert compare(study, *options) == 1
    printed = capsys.readouterr()
    assert not printed.out
    assert re.fullmatch(f"evaluator: .*{message}.*\n", printed.err)
