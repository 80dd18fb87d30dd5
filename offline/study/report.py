"""The feature study as a page."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from evaluator_ros.arrays import FloatArray
from evaluator_ros.core.timing.grid import FPS
from evaluator_ros.core.verdict.statistics import ratio
from evaluator_ros.offline.dataset.clips import Clip
from evaluator_ros.offline.study import measure
from evaluator_ros.offline.study.measure import LAGS, MOTION_NAMES, SPEECH_NAMES, Correlations, Series
from evaluator_ros.report.page import BLUE, GREY, ORANGE, Chart, Section, Table, write_page

LABELS = {1: "matched", 0: "mismatched"}
EXAMPLE_FRAMES = 20 * FPS
LAG_LABEL = "seconds by which the motion comes after the speech"


def write_study(path: Path, title: str, clips: Mapping[Clip, Series], seed: int, notes: Sequence[str]) -> str:
    """Write the page and return its finding."""
    by_speaker: dict[str, list[Correlations]] = {}
    for clip, series in clips.items():
        by_speaker.setdefault(clip.speaker, []).append(measure.correlations(series))
    overall = _pooled([part for parts in by_speaker.values() for part in parts])
    delays = measure.peak_delays(clips, seed)
    speech, motion, lag = np.unravel_index(np.abs(overall).argmax(), overall.shape)
    finding = (
        f"The strongest link is of {SPEECH_NAMES[speech]} and {MOTION_NAMES[motion]}: "
        f"r = {overall[speech, motion, lag]:+.3f} with the motion at {LAGS[lag] / FPS:+.2f} s."
    )
    strongest = [[name, *_peak(overall[row, 0]), *_peak(overall[row, 1])] for row, name in enumerate(SPEECH_NAMES)]
    speakers = [
        [speaker, len(parts), *(cell for name in ("F0", "loudness") for cell in _peak(_speed_row(parts, name)))]
        for speaker, parts in sorted(by_speaker.items())
    ]
    gaps = [
        [LABELS[label], len(values), ratio(np.abs(values).sum(), len(values)), ratio(values.sum(), len(values))]
        for label, values in delays.items()
    ]
    longest = max(clips, key=lambda clip: len(clips[clip].speech))
    sections = [
        Section(
            "Cross-correlation",
            [
                "Pearson's r over all clips, each standardised by itself. Pitch is the strongest spectral peak.",
                Chart("correlation", "Speech features against the hands, by lag.", partial(_heat_map, overall), 4.0),
                Table(("feature", "peak r with speed", "at (s)", "peak r with acceleration", "at (s)"), strongest),
            ],
        ),
        Section(
            "Hand speed, by speaker",
            [Table(("speaker", "clips", "peak r with F0", "at (s)", "peak r with loudness", "at (s)"), speakers)],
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
    write_page(path, title, sections, summary=finding, notes=notes)
    return finding


def _pooled(parts: Sequence[Correlations]) -> FloatArray:
    products, counts = np.sum(parts, axis=0)
    return np.asarray(products / np.maximum(counts, 1))


def _speed_row(parts: Sequence[Correlations], feature: str) -> FloatArray:
    return _pooled(parts)[SPEECH_NAMES.index(feature), 0, :]


def _peak(by_lag: FloatArray) -> tuple[float, float]:
    best = np.abs(by_lag).argmax()
    return float(by_lag[best]), float(LAGS[best] / FPS)


def _heat_map(overall: FloatArray, figure: Figure) -> None:
    panels, limit = figure.subplots(1, 2, sharey=True), np.abs(overall).max()
    for column, axes in enumerate(panels):
        mesh = axes.pcolormesh(
            LAGS / FPS, SPEECH_NAMES, overall[:, column], cmap="RdBu_r", vmin=-limit, vmax=limit, rasterized=True
        )
        axes.axvline(0, color=GREY, linewidth=0.6)
        axes.set_title(MOTION_NAMES[column])
    panels[0].invert_yaxis()
    figure.supxlabel(LAG_LABEL, fontsize="medium")
    figure.colorbar(mesh, ax=panels, label="r")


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
