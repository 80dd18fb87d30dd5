"""The feature study as a page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.statistics import ratio
from evaluator_ros.files.output import write_text
from evaluator_ros.offline.dataset.clips import Clip
from evaluator_ros.offline.study import measure
from evaluator_ros.offline.study.correlation import LAGS, SHIFTS, chance_level, moments, over_speakers, pearson
from evaluator_ros.offline.study.measure import MOTION_NAMES, SPEECH_NAMES, Series
from evaluator_ros.report.blocks import Chart, Section, Table
from evaluator_ros.report.charts import BLUE, GREY, ORANGE
from evaluator_ros.report.page import render_page

LABELS = {1: "matched", 0: "mismatched"}
EXAMPLE_FRAMES = 20 * FPS
LAG_LABEL = "seconds by which the motion comes after the speech"


def write_study(path: Path, title: str, clips: Mapping[Clip, Series], seed: int, notes: Sequence[str]) -> str:
    """Write the page and return its finding."""
    rng, sums = np.random.default_rng(seed), dict[str, FloatArray]()
    for clip, series in clips.items():
        sums[clip.speaker] = sums.get(clip.speaker, 0) + moments(*series, rng)
    by_speaker = {speaker: pearson(sums[speaker]) for speaker in sorted(sums)}
    overall, delays = over_speakers(list(by_speaker.values())), measure.peak_delays(clips, seed)
    finding, clip_counts = _finding(overall, list(by_speaker.values())), Counter(clip.speaker for clip in clips)
    strongest = [
        [name, *_peak(overall[0, row, 0]), *_peak(overall[0, row, 1]), chance_level(overall[:, row])]
        for row, name in enumerate(SPEECH_NAMES)
    ]
    rows = [SPEECH_NAMES.index(name) for name in ("F0", "loudness")]
    speakers = [
        [
            speaker,
            clip_counts[speaker],
            *(cell for row in rows for cell in _peak(r[0, row, 0])),
            chance_level(r[:, rows, 0]),
        ]
        for speaker, r in by_speaker.items()
    ]
    gaps = [
        [
            LABELS[label],
            len(values),
            ratio(float(np.abs(values).sum()), len(values)),
            ratio(float(values.sum()), len(values)),
        ]
        for label, values in delays.items()
    ]
    longest = max(clips, key=lambda clip: len(clips[clip].speech))
    sections = [
        Section(
            "Cross-correlation",
            [
                "Pearson's r within clips, averaged over the speakers. At a positive time, the speech comes first. "
                f"Chance is the strongest r in that row with the motion shifted in {SHIFTS} ways. Pitch is the "
                "strongest spectral peak.",
                Chart("correlation", "Speech features against the hands, by lag.", partial(_heat_map, overall[0]), 4.0),
                Table(
                    ("feature", "peak r with speed", "at (s)", "peak r with acceleration", "at (s)", "chance"),
                    strongest,
                ),
            ],
        ),
        Section(
            "Hand speed, by speaker",
            [
                Table(
                    ("speaker", "clips", "peak r with F0", "at (s)", "peak r with loudness", "at (s)", "chance"),
                    speakers,
                )
            ],
        ),
        Section(
            "Peak delays",
            [
                "From each peak of F0 to the nearest peak of hand speed, with peaks at least 200 ms apart. Mismatched "
                "motion comes from the same speaker. Where the rows agree, peaks alone cannot tell the pairs apart.",
                Table(("pairs", "peaks", "mean distance (s)", "mean delay (s)"), gaps),
                Chart("delays", "Delay of the nearest peak of hand speed.", partial(_histogram, delays)),
                Chart("peaks", f"Peaks in {longest.recording.audio.name}.", partial(_example, clips[longest])),
            ],
        ),
    ]
    write_text(path, render_page(title, sections, summary=finding, notes=notes))
    return finding


def _finding(overall: FloatArray, by_speaker: Sequence[FloatArray]) -> str:
    if np.isnan(overall[0]).all():
        return "Nothing can be correlated: the hands never move, or the speech never varies."
    place = speech, motion, lag = np.unravel_index(np.nanargmax(np.abs(overall[0])), overall[0].shape)
    r, chance, seconds = overall[0][place], chance_level(overall), LAGS[lag] / FPS
    order = f"{abs(seconds):.2f} s {'after' if seconds > 0 else 'before'}" if seconds else "together with"
    agreeing = sum(r * own[0][place] > 0 for own in by_speaker)
    return (
        f"The strongest link is of {SPEECH_NAMES[speech]} and {MOTION_NAMES[motion]}: r = {r:+.3f}, "
        f"with the motion {order} the speech. That is {'beyond' if abs(r) > chance else 'within'} chance, "
        f"which reaches {chance:.3f}. It has that sign for {agreeing} of {len(by_speaker)} speakers."
    )


def _peak(by_lag: FloatArray) -> tuple[float, float]:
    if np.isnan(by_lag).all():
        return np.nan, np.nan
    best = np.nanargmax(np.abs(by_lag))
    return float(by_lag[best]), float(LAGS[best] / FPS)


def _heat_map(overall: FloatArray, figure: Figure) -> None:
    panels, limit = figure.subplots(1, 2, sharey=True), np.abs(np.nan_to_num(overall)).max() or 1
    for column, axes in enumerate(panels):
        mesh = axes.pcolormesh(LAGS / FPS, SPEECH_NAMES, overall[:, column], cmap="RdBu_r", vmin=-limit, vmax=limit)
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.set_title(MOTION_NAMES[column])
    panels[0].invert_yaxis()
    figure.supxlabel(LAG_LABEL, fontsize="medium")
    if bar := figure.colorbar(mesh, ax=panels, label="r").solids:
        bar.set_rasterized(False)


def _histogram(delays: Mapping[int, FloatArray], figure: Figure) -> None:
    axes, edges = figure.subplots(), np.arange(-10.5, 11) / FPS
    for label, values in delays.items():
        axes.stairs(np.histogram(values, edges)[0] / max(len(values), 1), edges, label=LABELS[label])
    axes.set(xlabel=LAG_LABEL, ylabel="share of peaks")
    axes.legend()


def _example(series: Series, figure: Figure) -> None:
    curves = (series.speech[:, 0], "F0 (Hz)", BLUE), (series.motion[:, 0], "hand speed (m/s)", ORANGE)
    for axes, (whole, name, colour) in zip(figure.subplots(2, sharex=True), curves, strict=True):
        values = whole[:EXAMPLE_FRAMES]
        axes.plot(np.arange(len(values)) / FPS, values, color=colour)
        axes.plot(measure.peaks(values) / FPS, values[measure.peaks(values)], "x", color=GREY, markersize=4)
        axes.set_ylabel(name)
    axes.set_xlabel("seconds")
