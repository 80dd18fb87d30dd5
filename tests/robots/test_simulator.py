"""The simulator keeps its promises: stresses where the voice has them, and strokes that end on them."""

from ctypes.util import find_library
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from performances import evaluator
from scipy.ndimage import uniform_filter1d

from evaluator_ros.core.signals.motion import POINTS
from evaluator_ros.demo.acts import demo_speech
from evaluator_ros.errors import InputError
from evaluator_ros.files.motion import read_urdf
from evaluator_ros.files.table import read_records
from evaluator_ros.offline.simulator import actor, beats, voices
from evaluator_ros.offline.simulator.engines import ENGINES
from evaluator_ros.offline.simulator.speech import RATE
from evaluator_ros.offline.simulator.texts import draw_text

ROBOT, SPEECH = read_urdf(actor.TALKER, POINTS), demo_speech()
TIMES = np.arange(0, 20, 0.01)
seeds = st.integers(0, 2**32)
needs_espeak = pytest.mark.skipif(not find_library("espeak-ng"), reason="needs espeak-ng")


@pytest.mark.parametrize("family", beats.FAMILIES)
@given(seeds)
def test_a_stroke_is_the_fastest_phase_and_ends_on_its_beat(family, seed):
    random = np.random.default_rng(seed)
    style = replace(beats.draw_style(random, family, beats.DOWN), spread=0, variety=0)
    at = np.array([4.0, 9.0, 14.0])
    path = beats.beat_path(TIMES, at, beats.draw_strokes(3, style, random), style)
    speeds = np.linalg.norm(np.diff(path, axis=0), axis=1)
    assert np.any((at - style.stroke - 0.02 <= TIMES[speeds.argmax()]) & (TIMES[speeds.argmax()] <= at))
    start, end = path[np.searchsorted(TIMES, [9 - style.stroke, 9])]
    assert abs((end - start) @ style.direction) == pytest.approx(1, abs=0.55 if family == "spring" else 0.3)


@given(seeds, st.sampled_from(list(ENGINES)), st.sampled_from(list(ENGINES)), st.sampled_from(beats.FAMILIES))
def test_any_performance_keeps_to_the_limits(seed, hands, head, family):
    random = np.random.default_rng(seed)
    table = actor.perform(ROBOT, SPEECH, *actor.draw_roles(hands, head, family, random), random)
    low, high = actor.limits(ROBOT)
    assert ((table.positions > low - 0.01) & (table.positions < high + 0.01)).all()
    assert (np.ptp(table.positions[:, -ROBOT.head_joints :], axis=0).max() < 0.012) >= (head == "still")


@pytest.mark.parametrize("way", [(1, 0, 0), (0, 1, 0), (0, 0, -1)])
def test_the_hands_go_the_way_that_is_asked_and_as_late(way):
    table = actor.perform(ROBOT, SPEECH, *actor.plain_roles("beats", "still", way), np.random.default_rng(0), 0.5, 100)
    start, end = np.searchsorted(table.times, SPEECH.stresses[0] + [0.3, 0.5])
    moves = np.diff(ROBOT.points(table.positions[[start, end]])[:, :2], axis=0)[0] * [[1, 1, 1], [1, -1, 1]]
    assert (moves @ way > 0.9 * np.linalg.norm(moves, axis=1)).all()
    assert np.linalg.norm(moves, axis=1) == pytest.approx(0.2 * 0.4, rel=0.3)


def test_texts_seldom_repeat():
    random = np.random.default_rng(0)
    texts = {draw_text(random) for _ in range(1000)}
    assert len(texts) > 850
    assert not any("{" in text or "|" in text for text in texts)


@needs_espeak
@pytest.mark.parametrize("voice", ["espeak", "ljspeech"])
def test_stresses_lie_where_the_voice_is_loud_and_a_seed_repeats(voice):
    try:
        speak = voices.synthesiser(voice)
    except InputError as error:
        pytest.skip(str(error))
    made, again = (voices.monologues(speak, 10, np.random.default_rng(0)) for _ in range(2))
    for speech in (first := next(made), next(made)):
        level = np.sqrt(uniform_filter1d(speech.samples.astype(float) ** 2, RATE // 20).clip(0))
        offsets = np.arange(-0.3, 0.3, 0.01)
        around = np.interp(speech.stresses[:, None] + offsets, np.arange(len(level)) / RATE, level).mean(axis=0)
        assert offsets[around.argmax()] == pytest.approx(0, abs=0.08)
    np.testing.assert_array_equal(next(again).samples, first.samples)


@needs_espeak
def test_the_command_makes_clips_that_score_with_their_lag(capsys, tmp_path):
    command = "simulate", "--out", tmp_path / "set", "--clips", 3, "--hands", "beats", "--lag", 0.5, "--jobs", 1
    assert evaluator(capsys, *command)[0] == 0
    table = tmp_path / "set/clips.csv"
    assert [row["kind"] for row in read_records(table, ["kind"])] == ["simulated"] * 3
    _, records, _ = evaluator(capsys, "score", "--pairs", table, "--json", "--jobs", 1)
    assert [record["lag"] for record in records] == pytest.approx([0.5] * 3, abs=0.15)
    _, records, _ = evaluator(capsys, "validate", table, "--json", "--jobs", 1)
    assert {record["group"] for record in records} == {"simulated"}

    before = table.read_bytes()
    code, _, error = evaluator(capsys, *command)
    assert (code, table.read_bytes()) == (1, before)
    assert "exists already" in error


@pytest.mark.parametrize(
    ("options", "words"), [(["--lag", "nan"], "limits"), (["--urdf", "none.urdf"], "No such file")]
)
def test_bad_input_leaves_nothing_behind(capsys, tmp_path, options, words):
    code, _, error = evaluator(capsys, "simulate", "--out", tmp_path / "set", *options)
    assert (code, list(tmp_path.iterdir())) == (1, [])
    assert words in error
