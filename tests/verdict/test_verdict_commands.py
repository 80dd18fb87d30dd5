"""`check`, `compare`, and what `score` writes of the verdict."""

import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from performances import evaluator
from rosbags.highlevel import AnyReader
from talker import TALKER, poses, sentence, session, talk, write

from evaluator_ros.core.verdict.results import FINDINGS

URDF = "--urdf", TALKER
SYSTEMS = {
    "frozen": ("still",),
    "random": ("random_beats",),
    "canned": ("canned",),
    "early": ("beats", -0.6),
    "late": ("beats", 0.6),
    "slightly late": ("beats", 0.15),
    "on time": ("beats",),
}


@pytest.fixture(scope="module")
def takes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("takes")
    speech, _, changing, _ = session((talk(0), poses(talk(0))), (talk(1), poses(talk(1), lag=0.6)))
    return {
        **{
            name: write(folder / "a.wav", folder / f"{name}.csv", talk(0), poses(talk(0), *doing))
            for name, doing in SYSTEMS.items()
        },
        "sparse": write(folder / "a.wav", folder / "sparse.csv", talk(0), poses(talk(0), spacing=3.5)),
        "short": write(folder / "short.wav", folder / "short.csv", sentence(0), poses(sentence(0))),
        "changing": write(folder / "changing.wav", folder / "changing.csv", speech, changing),
    }


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for number in range(20):
        for name, doing in SYSTEMS.items():
            angles = poses(sentence(number), *doing, seed=number)
            write(folder / f"audio/{number}.wav", folder / name / f"{number}.csv", sentence(number), angles)
    return folder


@pytest.mark.parametrize(
    ("take", "code"),
    [
        ("on time", 0),
        ("slightly late", 0),
        ("late", 3),
        ("early", 3),
        ("frozen", 3),
        ("random", 3),
        ("changing", 3),
        ("short", 4),
    ],
)
def test_check_passes_only_gestures_that_are_in_time(takes, take, code, capsys, tmp_path):
    found, printed, _ = evaluator(capsys, "check", *takes[take], *URDF, "--junit", tmp_path / "a.xml")
    (suite,) = ElementTree.parse(tmp_path / "a.xml").getroot()
    assert (found, suite.get("tests"), suite.get("failures")) == (code, "1", str(int(code > 0)))
    assert [failure.get("type") for failure in suite.iter("failure")] == {0: [], 3: ["failed"], 4: ["undecided"]}[code]
    assert suite.findtext("testcase/system-out") in printed


@pytest.mark.parametrize("command", ["score", "check"])
@pytest.mark.parametrize(("take", "failed"), [("on time", []), ("slightly late", ["lag"]), ("sparse", ["synchrony"])])
def test_a_baseline_fails_a_drop_in_synchrony_or_a_shift_in_lag(takes, command, take, failed, capsys, tmp_path):
    (old,) = evaluator(capsys, command, *takes["on time"], *URDF, "--json")[1]
    (tmp_path / "old.json").write_text(json.dumps(old, indent=2), "utf-8-sig")
    code, (new,), _ = evaluator(capsys, "check", *takes[take], *URDF, "--json", "--baseline", tmp_path / "old.json")
    assert (code, new["verdict"]) == (3 * bool(failed), "in_time")
    assert [check["name"] for check in new["checks"] if check["outcome"] == "failed"][-1:] == failed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not one JSON object"),
        ("{}\n{}\n", "not one JSON object"),
        ("[" * 100_000, "not one JSON object"),
        ("[1]", "not a result of Evaluator"),
        ('{"model": "other", "synchrony": 0.1, "windows": 9}', "scored by the model other"),
        ('{"model": "MODEL", "synchrony": "high", "windows": 9}', "synchrony is not a number"),
        ('{"model": "MODEL", "synchrony": null, "windows": 0}', "no synchrony"),
    ],
    ids=lambda text: text[:30],
)
def test_a_baseline_that_cannot_serve_is_refused(takes, text, message, capsys, tmp_path):
    (scored,) = evaluator(capsys, "score", *takes["short"], *URDF, "--json")[1]
    (tmp_path / "old.json").write_text(text.replace("MODEL", scored["model"]))
    code, _, error = evaluator(capsys, "check", *takes["short"], *URDF, "--baseline", tmp_path / "old.json")
    assert code == 1
    assert message in error


def test_a_bag_of_logged_scores_is_held_against_a_baseline(takes, capsys, tmp_path):
    for take in ("on time", "sparse"):
        evaluator(capsys, "score", *takes[take], *URDF, "--model", "open", "--bag", tmp_path / take)
    (tmp_path / "old.json").write_text(json.dumps(evaluator(capsys, "check", tmp_path / "on time", "--json")[1][0]))
    for take, code in (("on time", 0), ("sparse", 3)):
        assert evaluator(capsys, "check", tmp_path / take, "--baseline", tmp_path / "old.json")[0] == code


def test_junit_never_replaces_the_baseline(takes, capsys, tmp_path):
    (old := tmp_path / "old.json").write_text("{}")
    assert "one of the inputs" in evaluator(capsys, "check", *takes["short"], "--baseline", old, "--junit", old)[2]


@pytest.mark.parametrize(
    ("system", "numbers", "code"),
    [
        ("on time", range(20), 0),
        ("late", range(20), 3),
        ("frozen", range(20), 3),
        ("on time", [0] * 30, 4),
        ("on time", range(21), 1),
    ],
    ids=["on time", "late", "frozen", "one clip over and over", "a clip is missing"],
)
def test_check_pools_a_table_of_clips(study, system, numbers, code, capsys):
    (study / "clips.csv").write_text("audio,motion\n" + "".join(f"audio/{n}.wav,{system}/{n}.csv\n" for n in numbers))
    assert evaluator(capsys, "check", study / "clips.csv", *URDF, "--jobs", 1)[0] == code


def test_a_table_whose_halves_disagree_does_not_pass(study, capsys):
    rows = (f"audio/{number}.wav,{system}/{number}.csv\n" for system in ("on time", "late") for number in range(20))
    (study / "clips.csv").write_text("audio,motion\n" + "".join(rows))
    assert evaluator(capsys, "check", "--pairs", study / "clips.csv", *URDF, "--jobs", 1)[0] == 3


def test_compare_pools_sentences_forgives_a_small_lag_and_puts_the_frozen_last(study, capsys):
    folders = [study / name for name in SYSTEMS]
    _, lines, _ = evaluator(capsys, "compare", "--audio", study / "audio", *folders, *URDF, "--json", "--jobs", 1)
    found = {line["system"]: line for line in lines}
    assert [*list(found)[:2], lines[-1]["system"]] == ["on time", "slightly late", "frozen"]
    assert set(found["on time"]["tied_with"]) <= {"slightly late"}
    for name, verdict in {"on time": "in_time", "slightly late": "in_time", "late": "late", "early": "early"}.items():
        assert (found[name]["verdict"], found[name]["lag"]) == (
            verdict,
            pytest.approx((*SYSTEMS[name], 0)[1], abs=0.05),
        )
    assert found["frozen"]["verdict"] == "still"
    assert {found[name]["verdict"] for name in ("random", "canned")} <= {"undecided", "unrelated"}


@pytest.mark.parametrize(("take", "lag"), [("on time", 0), ("slightly late", 0.15), ("early", -0.6)])
def test_each_stroke_is_listed_with_its_stress_and_offset(takes, take, lag, capsys, tmp_path):
    assert evaluator(capsys, "score", *takes[take], *URDF, "--strokes", tmp_path / "strokes.csv")[0] == 0
    with (tmp_path / "strokes.csv").open() as file:
        rows = list(csv.DictReader(file))
    times, offsets = (np.array([float(row[name] or "nan") for row in rows]) for name in ("time", "offset"))
    assert len(rows) > 45
    assert {row["part"] for row in rows} == {"hands"}
    assert np.mean(np.abs(times[:, None] - lag - talk(0).stresses).min(axis=1) < 0.06) > 0.9
    assert np.nanmedian(offsets) == pytest.approx(lag, abs=0.06)
    assert np.mean(np.abs(offsets - lag) < 0.12) > 0.7


def test_a_written_bag_holds_the_verdict_as_it_ran(takes, capsys, tmp_path):
    _, (scored,), _ = evaluator(capsys, "score", *takes["changing"], *URDF, "--json", "--bag", tmp_path / "bag")
    messages = {}
    with AnyReader([tmp_path / "bag"]) as reader:
        for connection, _, data in reader.messages():
            messages.setdefault(connection.topic, []).append(reader.deserialize(data, connection.msgtype))
    said = [FINDINGS[message.verdict] for message in messages["/evaluator/verdict"]]
    assert list(dict.fromkeys(said)) == ["undecided", "in_time", "late"]
    for topic in ("score", "utterance"):
        lags = [message.lag for message in messages[f"/evaluator/{topic}"]]
        assert [lags[0], lags[len(lags) * 4 // 10], lags[-1]] == pytest.approx([np.nan, 0, 0.6], abs=0.06, nan_ok=True)

    _, (logged,), _ = evaluator(capsys, "score", tmp_path / "bag", "--json")
    assert logged["verdict"] == scored["verdict"] == "mixed"
    for ours, theirs in zip(logged["events"], scored["events"], strict=True):
        assert ours == pytest.approx(theirs, abs=1.1)
    assert evaluator(capsys, "check", tmp_path / "bag")[0] == 3
    assert "logged scores" in evaluator(capsys, "score", tmp_path / "bag", "--strokes", tmp_path / "a.csv")[2]
