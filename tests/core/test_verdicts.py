"""States, synchrony, p-value and lag, through the Python calls."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from performances import MOTION_FPS, RATE, Performance

from evaluator_ros.api import InputError, State, score_arrays, score_batch
from evaluator_ros.core.verdict.chance import wrong_pairings
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.motion import read_motion

PLAYED = Performance(seconds=40, lead=0.17)
NOISE = np.random.default_rng(0).normal(size=PLAYED.hands().shape)


def verdict(hands=None, audio=None, rate=RATE, fps=MOTION_FPS, **options):
    hands, audio = PLAYED.hands() if hands is None else hands, PLAYED.audio() if audio is None else audio
    return score_arrays(audio, rate, hands, fps, **options).verdict


@pytest.mark.parametrize("model", ["default", "open"])
def test_gestures_in_time_beat_gestures_of_other_speech(model):
    matched = verdict(model=model)
    others = score_batch(
        PLAYED.audio(), RATE, [Performance(40, seed).hands() for seed in range(1, 25)], 30, model=model
    )
    assert matched.p_value < 0.01
    assert matched.synchrony > 0.05 + max(other.verdict.synchrony for other in others)
    assert abs(np.mean([other.verdict.synchrony for other in others])) < 0.03
    assert matched.verdict == "in_time"


@pytest.mark.parametrize("late", [-0.9, -0.4, 0.43])
def test_a_late_robot_is_called_late(late):
    found = verdict(PLAYED.hands(late=late))
    assert found.lag - verdict().lag == pytest.approx(late, abs=0.03)
    assert f"s {'late' if late > 0 else 'early'}" in found.sentence


@pytest.mark.parametrize(
    "change",
    [
        {"audio": PLAYED.audio() / 100},
        {"audio": (PLAYED.audio() * 32767).astype(np.int16)},
        {"audio": (PLAYED.audio() * 127 + 128.5).astype(np.uint8)},
        {"audio": np.column_stack([PLAYED.audio(44100)] * 2), "rate": 44100},
        {"hands": PLAYED.hands() / 2},
        {"hands": PLAYED.hands()[:, ::-1] * [1, -1, 1]},
        {"hands": PLAYED.hands(120), "fps": 120},
    ],
    ids=["quiet", "16-bit", "8-bit", "stereo 44.1 kHz", "half the size", "mirrored", "120 fps"],
)
def test_what_must_not_move_the_score(change):
    assert verdict(**change).score == pytest.approx(verdict().score, abs=0.02)


def test_one_arm_is_enough():
    assert verdict(PLAYED.hands()[:, 1:]).p_value < 0.01


def test_fidgeting_looping_and_freezing_never_pay():
    honest = verdict().synchrony
    assert verdict(PLAYED.hands() + 0.02 * NOISE).synchrony < honest
    assert verdict(PLAYED.hands() * 3).synchrony < honest + 0.02
    assert abs(verdict(np.resize(PLAYED.hands()[:40], NOISE.shape)).synchrony) < honest / 4
    frozen = verdict(0 * NOISE)
    assert (frozen.synchrony, frozen.still_fraction, frozen.windows) == (0, 1, 0)
    assert math.isnan(frozen.score)
    half_frozen = verdict(PLAYED.hands() * (np.arange(len(NOISE)) < 600)[:, None, None])
    assert half_frozen.still_fraction == pytest.approx(0.5, abs=0.1)
    assert half_frozen.synchrony == pytest.approx(honest / 2, rel=0.3)


def test_starting_and_stopping_with_the_speech_is_not_synchrony():
    found = []
    for seed in range(20):
        random = np.random.default_rng(seed)
        talks = np.concatenate([[1] * random.integers(30, 120) + [0] * random.integers(25, 60) for _ in range(20)])[
            :1200
        ]
        animation = Performance(40, seed + 1).hands() + 0.05 * np.sin(np.arange(1200) / 9)[:, None, None]
        gate = talks[np.arange(40 * RATE) * MOTION_FPS // RATE]
        found.append(verdict(animation[np.cumsum(talks)], PLAYED.audio() * gate))
    assert abs(np.mean([each.synchrony for each in found])) < 0.02
    assert sum(each.p_value < 0.05 for each in found) <= 3


def test_a_clip_shorter_than_a_window_is_scored_and_padding_is_no_evidence():
    audio, hands = PLAYED.audio()[: 2 * RATE], PLAYED.hands()[:60]
    assert verdict(hands, audio).score > 0.5
    steady = np.linspace(0, 0.5, 60)[:, None, None] * np.ones((2, 3))
    assert verdict(steady, audio).score == pytest.approx(0.5, abs=0.03)


def test_short_gaps_are_bridged_and_long_ones_left_unscored():
    hands = PLAYED.hands()
    hands[100:104] = hands[300:450] = np.nan
    windows = score_arrays(PLAYED.audio(), RATE, hands, MOTION_FPS).windows
    lost = windows["time"][windows["state"] == State.NO_MOTION]
    assert lost[(lost > 1) & (lost < 39)][[0, -1]] == pytest.approx([10, 15], abs=0.11)
    assert (np.isfinite(windows["score"]) == (windows["state"] == State.OK)).all()


def test_silence_has_a_cause_and_no_figures():
    found = verdict(audio=np.zeros(40 * RATE))
    assert np.isnan([found.score, found.synchrony, found.p_value, found.lag, found.still_fraction]).all()
    assert found.sentence == "No verdict: no speech was heard."


def test_utterances_follow_the_pauses():
    utterances = score_arrays(PLAYED.audio(), RATE, PLAYED.hands(), MOTION_FPS).utterances
    for stress in PLAYED.stresses():
        assert any(each.start < stress < each.start + each.duration for each in utterances)
    assert not any(each.start < 8.6 < each.start + each.duration for each in utterances)


def test_a_session_of_several_stretches_gives_the_verdict_of_its_parts():
    long = verdict(np.tile(PLAYED.hands(late=0.5), (6, 1, 1)), np.tile(PLAYED.audio(), 6))
    short = verdict(PLAYED.hands(late=0.5))
    assert long.windows == pytest.approx(6 * short.windows, rel=0.02)
    assert (long.synchrony, long.lag) == pytest.approx((short.synchrony, short.lag), abs=0.02)


def test_lengths_may_differ_a_little_but_not_a_lot():
    assert len(score_arrays(PLAYED.audio(), RATE, PLAYED.hands()[:1110], MOTION_FPS).windows) == 37 * 20
    with pytest.raises(InputError, match=r"40\.0 s.*60\.0 s.*with fps"):
        verdict(fps=20)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hands": np.zeros((1200, 6))}, "hands must be shaped"),
        ({"audio": np.zeros((2, 40 * RATE))}, "samples first"),
        ({"audio": []}, "audio must be numbers"),
        ({"rate": 16}, "sample rate"),
        ({"fps": 0}, "fps"),
    ],
)
def test_bad_arrays_get_a_clear_error(change, message):
    with pytest.raises(InputError, match=message):
        verdict(**change)


@given(st.lists(st.integers(0, 5), min_size=1, max_size=200), st.floats(0, 0.999))
def test_a_wrong_pairing_uses_each_frame_once_and_within_its_class(classes, turn):
    true, wrong = wrong_pairings(np.array(classes), np.array([0, turn]))
    assert list(true) == sorted(wrong) == list(range(len(classes)))
    assert [classes[partner] for partner in wrong] == classes


def test_motor_noise_does_not_make_unrelated_motion_fit(shared):
    clip = shared / "corpus/zeroeggs/003_Neutral_2"
    speech, motion = open_audio(clip.with_suffix(".flac")).read(), read_motion(clip.with_suffix(".csv"))
    gains = []
    for turn in (0.3, 0.5, 0.7):
        hands = np.roll(motion.points, round(turn * len(motion.points)), axis=0)
        speed = np.linalg.norm(np.gradient(hands, axis=0), axis=2).mean(axis=1)
        noise = np.interp(np.arange(len(speech)) / RATE, motion.times, speed)
        noise *= np.random.default_rng(0).normal(size=len(speech))
        noisy = speech + noise * speech.std() / noise.std() / 3
        gains.append(verdict(hands, noisy, fps=60).synchrony - verdict(hands, speech, fps=60).synchrony)
    assert np.mean(gains) < 0.02
