"""Speech and motion become the same frames however they are cut, and at whatever rate."""

import os
import signal
from dataclasses import replace
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from performances import RATE, Performance

from evaluator_ros.core.model.spec import ModelSpec
from evaluator_ros.core.pipeline.driver import frame_motion, frame_speech
from evaluator_ros.core.pipeline.evaluation import score_frames
from evaluator_ros.core.signals import reaper
from evaluator_ros.core.signals.features import SPEECH_FEATURES
from evaluator_ros.core.signals.frames import Frames
from evaluator_ros.core.signals.motion import HANDS, Motion
from evaluator_ros.core.signals.motion_stream import MotionStream
from evaluator_ros.core.timing.grid import whole_frames
from evaluator_ros.core.verdict.session import Session
from evaluator_ros.files.audio import open_audio
from evaluator_ros.files.model_file import load_model

SPEC = ModelSpec("test", "towers", (), ("velocity",))
SHORT = Performance(seconds=6)


def speech_of(chunks, rate=RATE, features=("loudness", "periodicity")):
    return frame_speech(replace(SPEC, speech_features=tuple(features)), chunks, rate)


def cuts(length):
    return st.lists(st.integers(1, length - 1), max_size=30, unique=True).map(sorted)


def tone(hertz, rate=RATE, harmonics=range(1, 6)):
    return sum(0.1 * np.sin(2 * np.pi * hertz * k * np.arange(rate) / rate) / k for k in harmonics).astype(np.float32)


@given(cuts(6 * RATE))
def test_chunks_of_audio_never_change_its_frames(places):
    whole, chunked = speech_of([SHORT.audio()]), speech_of(np.split(SHORT.audio(), places))
    for ours, theirs in zip(whole, chunked, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-2)


@given(cuts(180))
def test_chunks_of_motion_never_change_its_frames(places):
    times, points = np.arange(180) / 30, SHORT.hands()
    points[60:80] = np.nan
    stream, parts = MotionStream(["velocity"], HANDS), []
    for chunk in np.split(np.arange(180), places):
        stream.write(Motion(times[chunk], points[chunk]))
        known_until = times[: chunk[-1] + 1][np.isfinite(points[: chunk[-1] + 1, 0, 0])][-1]
        if frames := whole_frames(known_until) - stream.frames_read:
            parts.append(stream.read(frames).features)
    chunked = np.concatenate(parts)
    np.testing.assert_allclose(chunked, frame_motion(SPEC, Motion(times, points))[0][: len(chunked)], atol=1e-5)


@given(cuts(400))
def test_batches_of_frames_never_change_the_result(places):
    model, played = load_model(), Performance(seconds=20)
    motion = frame_motion(model.spec, Motion(np.arange(600) / 30, played.hands()))
    frames = Frames.pair(speech_of([played.audio()], features=model.spec.speech_features), motion)
    whole = score_frames(Session(model), [frames])
    batched = score_frames(Session(model), map(frames.cut, [0, *places], [*places, 400]))
    np.testing.assert_array_equal(batched.windows["state"], whole.windows["state"])
    np.testing.assert_allclose(batched.windows["score"], whole.windows["score"], atol=1e-5)
    for figure in ("synchrony", "p_value", "lag", "correlation"):
        assert getattr(batched.verdict, figure) == pytest.approx(getattr(whole.verdict, figure), abs=1e-4)
    assert [each.duration for each in batched.utterances] == [each.duration for each in whole.utterances]


@given(st.floats(60, 700), st.sampled_from([8000, 11025, 16000, 22050, 44100, 48000]))
def test_pitch_and_level_of_a_tone_at_any_rate(hertz, rate):
    frames = speech_of([tone(hertz, rate)], rate)
    np.testing.assert_allclose(frames.f0[2:-2], hertz, rtol=0.02)
    np.testing.assert_allclose(frames.features[2:-2, 0], speech_of([tone(hertz)]).features[2:-2, 0], atol=0.3)


def test_a_voice_without_its_fundamental_keeps_its_pitch():
    np.testing.assert_allclose(speech_of([tone(110, harmonics=range(3, 9))]).f0[2:-2], 110, rtol=0.02)


@pytest.mark.parametrize("fill", [0, np.nan, np.inf, 1e30, 0.5])
def test_what_is_not_sound_is_unvoiced(fill):
    frames = speech_of([np.full(RATE, fill, np.float32)])
    assert not frames.voiced[2:-2].any()
    assert np.isfinite(frames.features).all()


def test_noise_is_unvoiced_and_so_is_a_hum_between_words():
    assert not speech_of([np.random.default_rng(0).normal(size=RATE).astype(np.float32)]).voiced.any()
    voiced = speech_of([0 * tone(150), tone(150), tone(100) / 100]).voiced
    assert voiced[22:38].all()
    assert not voiced[42:].any()


@given(st.integers(10, 1000), st.floats(-1, 1))
def test_steady_motion_has_its_true_velocity_at_any_rate(hertz, metres_a_second):
    times = np.sort(np.arange(2 * hertz) + np.random.default_rng(0).uniform(0, 0.8, 2 * hertz)) / hertz
    frames = frame_motion(SPEC, Motion(times, times[:, None, None] * [[0, 0, metres_a_second]]))
    np.testing.assert_allclose(frames.features[1:-4, [2, 5]], metres_a_second, atol=1e-4)
    np.testing.assert_allclose(frames.speed[1:-4], abs(metres_a_second), atol=1e-4)


def test_every_speech_feature_gives_one_row_a_frame():
    pytest.importorskip("pyreaper")
    frames = speech_of([tone(140)], features=list(SPEECH_FEATURES))
    assert len(frames.features) == 20
    assert np.isfinite(frames.features).all()


def test_reaper_gives_the_same_in_any_chunks_and_survives_its_own_death(capfd):
    pytest.importorskip("pyreaper")
    voice = open_audio(files("evaluator_ros.demo") / "voice.ogg")
    samples = voice.read()[: 4 * voice.rate]
    whole = speech_of([samples], voice.rate, ["reaper_f0"])
    both = (whole.features[:, 0] > 0) & whole.voiced
    assert np.median(whole.features[both, 0] / whole.f0[both]) == pytest.approx(1, abs=0.02)
    os.kill(reaper._worker().process.pid, signal.SIGSEGV)
    chunked = speech_of(np.array_split(samples, 77), voice.rate, ["reaper_f0"])
    np.testing.assert_array_equal(chunked.features, whole.features)
    assert not speech_of([np.zeros(RATE, np.float32)], features=["reaper_f0"]).features.any()
    assert capfd.readouterr() == ("", "")
