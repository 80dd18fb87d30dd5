import re
from dataclasses import replace

import numpy as np
import pytest

from evaluator_ros.core.model.windows import WINDOW, State
from evaluator_ros.core.verdict.results import LagCurve, Result, Utterance, Verdict
from evaluator_ros.core.verdict.wording import worded
from evaluator_ros.report.result import write_recording_report

START = 1.8e9  # as in a bag
LAGS = np.linspace(-1, 1, 41)
VERDICT = worded(
    Verdict(0.6, 0.1, 0.01, 0.5, 0.2, 100, 0.1, verdict="late", lag_curve=LagCurve(LAGS, 5 * np.cos(LAGS - 0.5), 3.0))
)


def result(seconds, verdict=VERDICT):
    windows = np.zeros(seconds * 20, WINDOW)
    windows["time"] = START + np.arange(len(windows)) / 20
    windows["score"] = windows["f0"] = windows["hand_speed"] = np.random.default_rng(0).random(len(windows))
    windows["state"][:20], windows["score"][:20] = State.STILL, np.nan
    scores = [0.5, 0.9, np.nan, 0.2] if seconds else []
    return Result(
        "a model", verdict, windows, [Utterance(START + 40 * at, 2.5, score, 0) for at, score in enumerate(scores)]
    )


@pytest.fixture
def report(tmp_path):
    def report(result, title="take", notes=()):
        write_recording_report(tmp_path / "report.html", title, replace(result, notes=notes))
        return (tmp_path / "report.html").read_text()

    return report


def test_a_report_is_one_small_file_however_long_the_recording(report):
    page = report(result(10 * 3600), title="<script>alert(1)</script>", notes=["<b>cut short</b>"])
    assert "come 0.50 s late" in page
    assert "a model" in page
    assert re.search(r"Best.*0:40\.0.*0:42\.5.*0\.900.*Worst.*2:00\.0.*0\.200", page, re.DOTALL)
    assert page.count("<img") == 2
    assert not re.search('<script|<b>|(src|href)="(?!data:)', page)
    assert "&lt;b&gt;cut short" in page
    assert len(page) < 1_500_000


def test_logged_scores_have_no_lag_curve_and_their_clock_may_jump(report):
    logged = result(10, replace(VERDICT, lag_curve=None))
    logged.windows["time"][50:] -= START
    logged.windows["time"][150:] += START
    page = report(logged)
    assert "There is no lag curve" in page
    assert page.count("<img") == 1


def test_nothing_measured_shows_its_cause_and_no_numbers(report):
    page = report(result(0, worded(Verdict(cause="no speech was heard"))))
    assert "no speech was heard" in page
    assert ">nan<" not in page
