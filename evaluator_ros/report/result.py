"""The report on one recording or bag: its verdict, timeline, lag curve, and best and worst utterances."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from evaluator_ros.arrays import FloatArray, RecordArray
from evaluator_ros.core.model.windows import State
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.results import LagCurve, Result, Utterance, Verdict
from evaluator_ros.core.verdict.wording import clock
from evaluator_ros.report.page import BLUE, GREEN, GREY, ORANGE, RED, Chart, Section, Table, write_page

TIMELINE_POINTS = 1500  # a longer recording is averaged down to this, so that the page stays small
LISTED_UTTERANCES = 5
LONGEST_IN_SECONDS = 300  # beyond this the time axis is in minutes
LONGEST_PAUSE = 3600  # seconds between windows; more is a jump of the clock
LEAST_TOP_SPEED = 0.1  # m/s on the axis, or the rounding errors of a frozen body would look like strokes
MISSING = (State.NO_AUDIO, State.NO_MOTION)


def write_recording_report(path: Path, title: str, result: Result) -> None:
    """Times in the report count from the first window, whatever clock stamped it."""
    verdict, windows = result.verdict, result.windows
    starts = [*windows["time"][:1], *(utterance.start for utterance in result.utterances[:1])]
    start = float(min(starts, default=0.0))
    parts = [Table(("Part", "Synchrony", "Lag (s)", "Tracked"), result.part_rows())] if result.tracked else []
    sections = [
        Section("Verdict", [_figures(verdict), *parts]),
        *_events(verdict),
        Section("Timeline", _timeline(windows, start)),
        Section("Lag", [_lag(verdict)]),
        *_utterances(result.utterances, start),
    ]
    write_page(path, title, sections, summary=verdict.sentence, notes=result.notes, model=result.model)


def _figures(verdict: Verdict) -> Table:
    rows = [
        ("Synchrony", verdict.synchrony, "The score minus that of the same motion at wrong times; 0 is chance"),
        ("p-value", verdict.p_value, "How seldom unrelated gestures ever fit the speech this well, at any lag"),
        ("Lag (s)", verdict.lag, "How much later (+) or earlier (-) than natural timing the gestures come"),
        ("Lag from (s)", verdict.lag_low, "Its 95 % interval"),
        ("Lag to (s)", verdict.lag_high, ""),
        ("Score", verdict.score, "The mean probability that the motion belongs to the speech; 0.5 is no evidence"),
        ("Correlation", verdict.correlation, "Pearson's r of pitch and the speed of the hands, or of a head alone"),
        ("Still fraction", verdict.still_fraction, "The share of the speech without motion"),
        ("Windows", verdict.windows, f"Scored windows, {FPS} a second"),
    ]
    return Table(("Figure", "Value", "Meaning"), rows)


def _events(verdict: Verdict) -> list[Section]:
    rows = [(clock(one.since), clock(one.time), one.verdict.replace("_", " "), one.lag) for one in verdict.events]
    return [Section("Changes", [Table(("Since", "Noticed", "Verdict", "Lag (s)"), rows)])] if len(rows) > 1 else []


def _timeline(windows: RecordArray, start: float) -> list[str | Table | Chart]:
    if not len(windows):
        return ["There are no windows to show."]
    counts = np.bincount(windows["state"], minlength=len(State))
    shares = ", ".join(f"{state.name} {counts[state] / len(windows):.0%}" for state in State if counts[state])
    caption = (
        "Pitch, speed and score over time. Orange marks speech without motion, and red missing input. "
        f"States of the windows: {shares}."
    )
    return [Chart("timeline", caption, partial(_draw_timeline, windows, start), height=4.2)]


def _draw_timeline(windows: RecordArray, start: float, figure: Figure) -> None:
    # Where the clock jumps, as in a looping bag, the parts are laid end to end.
    steps = np.diff(windows["time"], prepend=start)
    elapsed = np.cumsum(np.where((steps < 0) | (steps > LONGEST_PAUSE), 1 / FPS, steps))
    step = math.ceil((elapsed[-1] * FPS + 1) / TIMELINE_POINTS) / FPS
    bins = ((elapsed + 0.5 / FPS) / step).astype(int)
    unit, seconds = ("min", 60) if elapsed[-1] > LONGEST_IN_SECONDS else ("s", 1)
    times = (np.arange(bins[-1] + 1) * step + (step - 1 / FPS) / 2) / seconds

    def averaged(values: FloatArray) -> FloatArray:
        known = np.isfinite(values)
        counts = np.bincount(bins, known)
        return np.bincount(bins, np.where(known, values, 0)) / np.where(counts, counts, np.nan)

    pitch, speed, score = figure.subplots(3, sharex=True, gridspec_kw={"height_ratios": (1, 1, 1.4)})
    pitch.plot(times, averaged(windows["f0"]), ".", color=GREY, markersize=2)
    pitch.set(ylabel="Pitch (Hz)")
    speed.plot(times, averaged(windows["hand_speed"]), color=GREEN, linewidth=0.9)
    speed.set(ylabel="Speed (m/s)", ylim=(0, max(speed.get_ylim()[1], LEAST_TOP_SPEED)))
    scores = averaged(windows["score"])
    score.plot(times, scores, color=BLUE)
    score.fill_between(times, 0.5, scores, color=BLUE, alpha=0.2, linewidth=0)
    score.axhline(0.5, color=GREY, linestyle="--", linewidth=0.8, label="no evidence")
    for states, colour in (([State.STILL], ORANGE), (MISSING, RED)):
        marked = averaged(np.isin(windows["state"], states).astype(float)) > 0.5
        score.fill_between(times, 0, 1, where=marked, color=colour, alpha=0.25, linewidth=0)
    score.set(ylabel="Score", ylim=(0, 1), xlabel=f"Time ({unit})", xlim=(0, max(times[-1], step)))
    score.legend(loc="lower right")
    figure.align_ylabels()


def _lag(verdict: Verdict) -> str | Chart:
    if verdict.lag_curve is None:
        return "There is no lag curve. It needs enough speech with motion, and cannot be drawn from logged scores."
    found = "No lag stands out." if math.isnan(verdict.lag) else f"The best fit is at {verdict.lag:+.2f} s."
    caption = f"How well the motion fits at each lag. Unrelated motion seldom leaves the grey band. {found}"
    return Chart("lag", caption, partial(_draw_lag, verdict.lag_curve, verdict.lag), height=2.4)


def _draw_lag(curve: LagCurve, lag: float, figure: Figure) -> None:
    axes = figure.subplots()
    axes.axhspan(-curve.threshold, curve.threshold, color=GREY, alpha=0.18, linewidth=0)
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.plot(curve.lags, curve.fit, color=BLUE)
    if not math.isnan(lag):
        axes.plot(lag, np.interp(lag, curve.lags, curve.fit), "o", color=RED)
    axes.set(xlabel="Gestures early (-) or late (+), in seconds", ylabel="Fit (standard deviations)")
    axes.margins(x=0)


def _utterances(utterances: Sequence[Utterance], start: float) -> list[Section]:
    scored = sorted((each for each in utterances if not math.isnan(each.score)), key=lambda each: -each.score)
    if not scored:
        return [Section("Utterances", ["No utterance was scored."])]

    def table(chosen: Sequence[Utterance]) -> Table:
        rows = [
            (
                clock(each.start - start, 1),
                clock(each.start + each.duration - start, 1),
                each.score,
                each.still_fraction,
            )
            for each in chosen
        ]
        return Table(("From", "To", "Score", "Still fraction"), rows)

    count = min(LISTED_UTTERANCES, len(scored) // 2)
    if not count:
        return [Section("Utterances", [table(scored)])]
    return [
        Section("Best utterances", [table(scored[:count])]),
        Section("Worst utterances", [table(scored[: -count - 1 : -1])]),
    ]
