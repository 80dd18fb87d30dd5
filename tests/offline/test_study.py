"""The feature study's correlations."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluator_ros.offline.study.correlation import LAGS, chance_level, moments, over_speakers, pearson


def correlate(speech, motion):
    return pearson(moments(speech[:, None], motion[:, None], np.random.default_rng(0)))[:, 0, 0]


@given(st.integers(40, 200), st.integers(0, 99))
def test_it_is_pearsons_r_of_the_frames_that_overlap(frames, seed):
    speech, motion = np.random.default_rng(seed).exponential(size=(2, frames)) ** 3
    speech[::7] = np.nan
    for lag, r in zip(LAGS, correlate(speech, motion)[0], strict=True):
        heard = [at for at in range(frames) if 0 <= at + lag < frames and at % 7]
        expected = np.corrcoef(speech[heard], motion[np.add(heard, lag)])[0, 1] if len(heard) >= 20 else np.nan
        assert r == pytest.approx(expected, abs=1e-6, nan_ok=True)


def test_what_never_varies_has_no_correlation():
    speech, jitter = np.random.default_rng(0).normal(size=(2, 200))
    assert np.isnan(correlate(speech, 0.3 + 1e-12 * jitter)).all()


def test_unrelated_motion_seldom_beats_chance_and_related_motion_does():
    def beats_chance(seed, coupling):
        speech, other = np.random.default_rng(seed).normal(size=(2, 600))
        r = correlate(speech, other + coupling * np.roll(speech, 4))
        return np.abs(r[0]).max() > chance_level(r)

    assert sum(beats_chance(seed, 0) for seed in range(100)) <= 15
    assert all(beats_chance(seed, 0.5) for seed in range(10))


def test_a_speaker_who_talks_long_counts_no_more_than_another():
    long, short = (np.random.default_rng(0).normal(size=frames) for frames in (5000, 100))
    speakers = [correlate(long, long), correlate(short, -short), correlate(short, 0 * short)]
    assert over_speakers(speakers)[0, LAGS == 0] == pytest.approx(0)
