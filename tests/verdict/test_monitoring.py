"""The verdict over time: what must never fool it, and what it must notice."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from talker import RATE, ROBOT, poses, score, session, talk

from evaluator_ros.api import Motion, load_model, score_files
from evaluator_ros.core.model.windows import Windows
from evaluator_ros.core.pipeline.driver import frame_recording
from evaluator_ros.core.pipeline.evaluation import score_frames
from evaluator_ros.core.signals.activity import NoiseFloor
from evaluator_ros.core.verdict.belief import Belief
from evaluator_ros.core.verdict.conclusion import over_all
from evaluator_ros.core.verdict.judgement import is_ruled_out
from evaluator_ros.core.verdict.lags import LAGS
from evaluator_ros.core.verdict.monitor import Monitor
from evaluator_ros.core.verdict.results import FOLLOWING, Verdict
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.core.verdict.trials import Trial


def acts(*doings, first=0):
    return [(talk(number), poses(talk(number), *doing)) for number, doing in enumerate(doings, first)]


def findings(verdict):
    return [event.verdict for event in verdict.events]


def with_hum(speech, hertz=100):
    hum = sum(np.sin(2 * np.pi * hertz * k * np.arange(len(speech.samples)) / RATE) / k for k in (1, 2, 3))
    return replace(speech, samples=speech.samples + (0.1 * speech.samples.std() * hum / hum.std()).astype(np.float32))


@pytest.mark.parametrize(("lag", "finding"), [(0, "in_time"), (0.15, "in_time"), (2.4, "late"), (-2.4, "early")])
def test_a_steady_robot_gets_one_verdict_and_an_interval_around_its_lag(lag, finding):
    verdict = score(*session(*acts(*[("beats", lag)] * 2))[:3]).verdict
    assert (verdict.verdict, findings(verdict)) == (finding, [finding])
    assert lag - 0.15 < verdict.lag_low < lag < verdict.lag_high < lag + 0.15
    assert verdict.events[0].since < 3
    assert verdict.p_value < 0.001


@pytest.mark.parametrize(
    ("fault", "finding", "within"),
    [
        (("beats", 0.6), "late", 40),
        (("random_beats",), "unrelated", 45),
        (("canned",), "unrelated", 55),
        (("still",), "still", 20),
    ],
)
def test_a_change_and_the_recovery_are_named_and_dated(fault, finding, within):
    *played, starts = session(*acts(("beats",), ("beats",), fault, ("beats",)))
    verdict = score(*played).verdict
    first, change, recovery = (event for event in verdict.events if event.verdict != "undecided")
    assert [verdict.verdict, first.verdict, change.verdict, recovery.verdict] == [
        "mixed",
        "in_time",
        finding,
        "in_time",
    ]
    assert starts[2] < change.time < starts[2] + within
    assert (change.since, recovery.since) == pytest.approx(starts[2:], abs=12)
    assert verdict.sentence.startswith("The verdict changed: in time from 0:0")


@pytest.mark.parametrize(("stood", "finding"), [(20, "in_time"), (200, "mixed")])
def test_only_a_brief_verdict_can_be_taken_back(stood, finding):
    monitor = Monitor(load_model(), steady=False)
    monitor._earliest = 0.0
    monitor._announce(Verdict(verdict="late", since=0.0), 30)
    monitor._announce(Verdict(verdict="in_time", since=0.0), 30 + stood)
    assert over_all([*monitor.last_readings, monitor.reading], monitor.events).verdict == finding


def test_lost_tracking_ends_a_verdict_and_accuses_nobody():
    speech, times, angles, starts = session(*acts(("beats",), ("beats",)))
    angles[times > starts[1]] = np.nan
    verdict = score(speech, times, angles).verdict
    assert (verdict.verdict, findings(verdict)) == ("mixed", ["in_time", "undecided"])
    assert "Tracking is lost during 4" in verdict.sentence


@pytest.mark.parametrize("hum", [False, True])
@pytest.mark.parametrize("doing", [("random_beats",), ("canned",), ("canned", 0.7)])
def test_moving_only_while_speaking_is_never_called_a_fit(doing, hum):
    for seed, retraction in enumerate((0.5, np.inf)):
        speech, *motion, _ = session(
            *((talk(n), poses(talk(n), *doing, seed=seed + 2 * n, retraction=retraction)) for n in range(4))
        )
        assert not {*findings(score(with_hum(speech) if hum else speech, *motion).verdict)} & {*FOLLOWING}


@pytest.mark.parametrize("seed", range(4))
def test_a_repeated_script_counts_once(seed):
    script = replace(talk(0), samples=talk(0).samples[: round(21.31 * RATE)])
    act = script, poses(script, "random_beats", seed=seed)
    once, often = (score(*session(*[act] * count)[:3]).verdict for count in (2, 16))
    assert not {*findings(often)} & {*FOLLOWING}
    assert often.p_value > once.p_value / 2
    assert often.verdict == "unrelated" or "repeating itself" in often.sentence


def test_a_repeated_script_that_goes_wrong_and_is_mended_is_followed():
    good, late = (acts(doing)[0] for doing in (("beats",), ("beats", 0.6)))
    assert findings(score(*session(good, good, late, late, good)[:3]).verdict) == ["in_time", "late", "in_time"]


def test_a_repeated_script_that_drifts_late_little_by_little_is_noticed():
    script = replace(talk(0), samples=talk(0).samples[: round(32.7 * RATE)])
    loops = [(script, poses(script, lag=0.05 * number)) for number in range(16)]
    assert findings(score(*session(*loops)[:3]).verdict) == ["in_time", "late"]


def test_strokes_to_a_metronome_fit_at_many_lags_so_the_verdict_waits():
    stress, period = talk(0).stresses[8], 0.8
    cut = round((stress - 0.4) * RATE)
    word = talk(0).samples[cut : cut + round(period * RATE)]
    speech = replace(talk(0), samples=np.tile(word, 50), stresses=0.4 + period * np.arange(50))
    assert score(*session((speech, poses(speech)))[:3]).verdict.verdict == "undecided"


@pytest.mark.parametrize("hertz", [50, 100, 120])
def test_hum_is_no_voice(hertz):
    speech, *motion, _ = session(*acts(("beats",)))
    clean, humming = score(speech, *motion), score(with_hum(speech, hertz), *motion)
    assert len(humming.utterances) == pytest.approx(len(clean.utterances), abs=1)
    assert humming.verdict.windows == pytest.approx(clean.verdict.windows, rel=0.05)
    assert humming.verdict.verdict == "in_time"


@given(st.lists(st.integers(1, 699), unique=True, max_size=8))
def test_the_floor_follows_the_room_up_and_down_however_the_sound_is_cut_up(cuts):
    room = np.repeat([-60.0, -40, -40, -70], [200, 150, 150, 200]).astype(np.float32)
    speaking = (np.arange(700) % 100 < 60) | (np.arange(700) // 150 == 2)
    levels, floor = np.where(speaking, -30 + 25 * np.random.default_rng(0).random(700), room), NoiseFloor()
    found = np.concatenate([floor.follow(part) for part in np.split(levels, sorted(cuts))])
    assert found[[199, 299, 499, 699]].tolist() == [-60, -40, -40, -70]
    assert found.tolist() == NoiseFloor().follow(levels).tolist()


def test_a_long_first_vowel_is_not_taken_for_the_room():
    vowel = np.concatenate([np.linspace(-22, -20, 12), np.random.default_rng(0).uniform(-28, -15, 18)])
    assert NoiseFloor().follow(vowel.astype(np.float32)).max() < -100
    assert NoiseFloor().follow(np.full(12, -40, np.float32))[-1] == -40


@pytest.mark.parametrize(("doing", "finding"), [("beats", "in_time"), ("still", "still")])
def test_walking_is_no_gesture_in_a_table_of_the_wrists(doing, finding, tmp_path):
    speech, times, angles, _ = session(*acts((doing,)))
    wrists = ROBOT.points(angles)[:, :2] + [0.3, 0, 1] + np.outer(0.8 * times, [0.6, 0.8, 0])[:, None]
    header = ",".join(["time", *(f"{side}_wrist.{axis}" for side in ("left", "right") for axis in "xyz")])
    np.savetxt(
        tmp_path / "a.csv", np.column_stack([times, wrists.reshape(-1, 6)]), "%.5f", ",", header=header, comments=""
    )
    soundfile.write(tmp_path / "a.wav", speech.samples, RATE)
    assert score_files(tmp_path / "a.wav", tmp_path / "a.csv").verdict.verdict == finding


@pytest.fixture(scope="module")
def watched():
    speech, times, angles, _ = session(*acts(("beats",), ("still",), ("beats", 0.6)))
    kept, motion = Session(load_model(), keeps=True), Motion(times, ROBOT.points(angles), ROBOT.tracked)
    result = score_frames(kept, frame_recording(kept.model.spec, [speech.samples], RATE, motion))
    return kept.model, Windows.join(kept.runs[0]), result.verdict.events


@settings(max_examples=6)
@given(st.integers(1, 900))
def test_the_events_do_not_depend_on_how_the_windows_are_cut_up(watched, size):
    model, windows, events = watched
    live = Session(model)
    for start in range(0, len(windows.speaking), size):
        live.add(windows.cut(start, start + size))
    live.end_run()
    assert findings(live.summary()) == ["in_time", "still", "undecided", "late"]
    assert repr(live.summary().events) == repr(events)
    assert "This began about" in live.current().sentence


def test_a_model_that_cannot_try_lags_says_so_and_still_has_a_p_value():
    pytest.importorskip("pyreaper")
    verdict = score(*session(*acts(("beats",)))[:3], model="thesis").verdict
    assert (verdict.verdict, verdict.doubt) == ("undecided", "this model cannot try the motion at other lags")
    assert 0 < verdict.p_value <= 1


@pytest.mark.parametrize(
    ("audio", "motion"),
    [("robot/voice", "robot/random_beats"), ("sound/clean", "sound/gated"), ("sound/hum", "sound/gated")],
)
def test_another_authors_unrelated_robots_get_no_positive_verdict(shared, audio, motion):
    files = shared / f"faults/{audio}.flac", shared / f"faults/{motion}.csv"
    verdict = score_files(*files, urdf=shared / "samples/robots/pepper.urdf").verdict
    assert not {*findings(verdict)} & {*FOLLOWING}
    assert verdict.p_value > 0.05
    assert np.isnan(verdict.lag)


def test_a_fit_that_is_faint_but_beyond_chance_is_not_ruled_out():
    beliefs = [Belief(1, steady=True) for _ in range(2)]
    for belief, size in zip(beliefs, (0.0, 0.25), strict=True):
        for block in range(70):
            belief.add(
                Trial(3 * size * 0.3**0.5 * (LAGS == 0)[None], np.full((1, len(LAGS)), 0.9), 3.0),
                block,
                np.ones(1, bool),
            )
    assert [is_ruled_out(belief, np.nan) for belief in beliefs] == [True, False]
