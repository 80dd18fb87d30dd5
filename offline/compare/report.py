"""The report on a comparison."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from evaluator_ros.offline.compare import tables
from evaluator_ros.offline.compare.kinematics import ACCELERATION_BIN, BINS, SPEED_BIN
from evaluator_ros.offline.compare.measure import pooled_counts
from evaluator_ros.offline.compare.ranking import Comparison, System
from evaluator_ros.offline.compare.ratings import Agreement, Ratings, mean_rating
from evaluator_ros.report.page import BLUE, GREY, Chart, Section, Table, as_text, write_page

DRAWN_CLIPS = 200  # a system; more would only darken the plot
LONGEST_LABEL = 40


def write_comparison_report(
    path: Path, comparison: Comparison, ratings: Ratings, agreements: Sequence[Agreement]
) -> None:
    systems = comparison.systems
    sections = [_ranking(comparison)]
    if len(systems) > 1:
        method = (
            "Differences in synchrony on the same clips, with 95 % intervals. The p-values are corrected for all "
            "pairs by Holm's method, and two systems are told apart below 0.05."
        )
        sections.append(Section("Pairwise differences", [method, _table(tables.difference_table(comparison))]))
    sections.append(_motion(comparison))
    for question, answers in ratings.items():
        caption = f"Each system's synchrony, with its 95 % interval, against its mean {_words(question)}."
        chart = Chart("ratings", caption, partial(_draw_ratings, systems, question, answers))
        method = (
            "Kendall's tau, its p-value and Spearman's rho are over the systems' means; clip kendall is over every "
            "system's every clip. For errors and distances, agreement is negative."
        )
        table = _table(tables.agreement_table([each for each in agreements if each.rating == question]))
        sections.append(Section(f"Agreement with {_words(question)}", [chart, method, table]))
    title = "How well each system's gestures fit the speech"
    write_page(
        path,
        title,
        sections,
        summary=tables.summary(comparison),
        notes=tables.notes(comparison),
        model=comparison.model,
    )


def _ranking(comparison: Comparison) -> Section:
    systems = comparison.systems
    caption = "Mean synchrony with its 95 % bootstrap interval. Grey dots are single clips; 0 is chance."
    chart = Chart("ranking", caption, partial(_draw_ranking, systems), height=0.8 + 0.28 * len(systems))
    method = "Synchrony is the score minus what the same motion gets at wrong times. It judges timing alone."
    method += " It forgives a small steady lag. The verdict and the lag come from all of a system's clips together."
    if comparison.reference is not None:
        method += f" Preference is the score of {comparison.reference} minus the system's."
    return Section("Ranking", [chart, _table(tables.ranking_table(comparison)), method])


def _motion(comparison: Comparison) -> Section:
    method = "Means over the tracked points in the body's frame, in metres and seconds, at 20 frames a second."
    if comparison.reference is not None:
        method += f" Position error and the Hellinger distances are against {comparison.reference}."
    caption = "How speed and acceleration are distributed, over all clips."
    height = max(2.6, 0.2 * len(comparison.systems))
    chart = Chart("distributions", caption, partial(_draw_histograms, comparison), height)
    return Section("Motion statistics", [method, _table(tables.motion_table(comparison)), chart])


def _draw_ranking(systems: Sequence[System], figure: Figure) -> None:
    axes = figure.subplots()
    axes.axvline(0, color=GREY, linestyle="--", linewidth=0.8)
    for row, system in enumerate(systems):
        clips = [measures.metrics["synchrony"] for measures in system.clips.values()]
        clips = clips[:: math.ceil(len(clips) / DRAWN_CLIPS)]
        axes.plot(clips, row + np.linspace(-0.25, 0.25, len(clips)), ".", color=GREY, alpha=0.35, markeredgewidth=0)
        axes.plot([system.low, system.high], [row, row], color=BLUE, linewidth=2)
        axes.plot(system.metrics["synchrony"], row, "o", color=BLUE, markerfacecolor=BLUE if system.gesturing else "w")
    axes.set_yticks(range(len(systems)), [_shortened(tables.label(system)) for system in systems])
    axes.set(xlabel="Synchrony", ylim=(len(systems) - 0.4, -0.6))


def _draw_histograms(comparison: Comparison, figure: Figure) -> None:
    panels = (
        ("speed", SPEED_BIN, "Speed (m/s)"),
        ("acceleration", ACCELERATION_BIN, "Acceleration (m/s\N{SUPERSCRIPT TWO})"),
    )
    for axes, (quantity, width, title) in zip(figure.subplots(1, 2), panels, strict=True):
        axes.set_prop_cycle(cycler(linestyle=["-", "--", ":"]) * rcParams["axes.prop_cycle"])
        filled, tallest = 2, 0.0
        for system in comparison.systems:
            counts = pooled_counts([measures.kinematics for measures in system.clips.values()], quantity)
            shares = counts / max(counts.sum(), 1)
            style = {"color": "black", "linewidth": 2, "zorder": 3} if system.name == comparison.reference else {}
            axes.plot((np.arange(BINS) + 0.5) * width, shares, **style)
            filled = max(filled, int(np.searchsorted(shares.cumsum(), 0.97)) + 1)
            tallest = max(tallest, shares.max() * system.gesturing)  # a frozen system's spike would dwarf the rest
        axes.set(xlabel=title, ylabel="Share of frames", xlim=(0, filled * width), ylim=(0, 1.1 * tallest or 1))
    names = [_shortened(system.name) for system in comparison.systems]
    axes.legend(list(axes.lines), names, loc="upper left", bbox_to_anchor=(1, 1))


def _draw_ratings(
    systems: Sequence[System], question: str, answers: Mapping[tuple[str, str], float], figure: Figure
) -> None:
    axes = figure.subplots()
    axes.axhline(0, color=GREY, linestyle="--", linewidth=0.8)
    for system in systems:
        point = mean_rating(answers, system), system.metrics["synchrony"]
        if not math.isnan(point[0]):
            axes.plot([point[0]] * 2, [system.low, system.high], color=BLUE, alpha=0.4)
            axes.plot(*point, "o", color=BLUE)
            axes.annotate(_shortened(system.name), point, xytext=(5, 3), textcoords="offset points")
    axes.set(xlabel=f"Mean {_shortened(_words(question))}", ylabel="Synchrony")


def _table(table: tables.Rows) -> Table:
    header, rows = table
    return Table([_words(name) for name in header], rows)


def _words(name: str) -> str:
    return name.replace("_", " ")


def _shortened(text: str) -> str:
    return as_text(text if len(text) <= LONGEST_LABEL else "\N{HORIZONTAL ELLIPSIS}" + text[1 - LONGEST_LABEL :])
