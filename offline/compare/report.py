"""The report on a comparison."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib import rcParams
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from evaluator_ros.files.output import write_text
from evaluator_ros.offline.compare import paper, tables
from evaluator_ros.offline.compare.kinematics import ACCELERATION_BIN, BINS, SPEED_BIN
from evaluator_ros.offline.compare.measure import pooled_counts
from evaluator_ros.offline.compare.ranking import Comparison, System
from evaluator_ros.offline.compare.ratings import Agreement, Ratings, mean_rating
from evaluator_ros.report.blocks import Block, Chart, Section, Table
from evaluator_ros.report.charts import BLUE, GREY
from evaluator_ros.report.labels import chart_label, chart_labels
from evaluator_ros.report.page import render_page
from evaluator_ros.report.tables import WINDOW_MEANINGS

DRAWN_CLIPS = 200  # a system; more would only darken the plot
MARKERS = "osD^v"
MEANINGS = {
    **WINDOW_MEANINGS,
    "speed": "Its mean, in m/s",
    "acceleration": "Its mean size, in m/s\N{SUPERSCRIPT TWO}",
    "jerk": "Its mean size, in m/s\N{SUPERSCRIPT THREE}. Smooth motion has little",
    "beat_consistency": "How near each onset in the audio is to a dip in speed, from 0 to 1. Jitter raises it",
    "diversity": "The mean L1 distance of a pose from its clip's mean pose, in metres",
    "sample_diversity": "The mean L1 distance between two samples' poses at one moment, in metres",
    "frechet_pose": "How far the distribution of poses is from the reference's, in m\N{SUPERSCRIPT TWO}",
    "frechet_motion": "The same for velocities, in (m/s)\N{SUPERSCRIPT TWO}",
    "fgd": "The same for the features of your encoder",
    "preference": "The reference's score minus the system's",
    "position_error": "The mean distance from the reference's points, in metres",
    "speed_hellinger": "How far the distribution of speeds is from the reference's: 0 is alike, 1 disjoint",
    "acceleration_hellinger": "The same for accelerations",
}


def write_comparison_report(
    path: Path, comparison: Comparison, ratings: Ratings, agreements: Sequence[Agreement]
) -> None:
    systems = comparison.systems
    sections = [_ranking(comparison)]
    if len(systems) > 1:
        method = (
            "Differences in synchrony on the same clips. The p-values are corrected for all pairs by Holm's method, "
            "and two systems are told apart below 0.05. Each 95 % interval is for its own pair, without correction."
        )
        differences = _table(tables.difference_table(comparison))
        sections.append(Section("Pairwise differences", [tables.real_differences(comparison), differences, method]))
    results = Table(paper.header(comparison), paper.plain_rows(comparison))
    sections += [Section("For a paper", [results, paper.caption(comparison, "*")]), _motion(comparison)]
    for question, answers in ratings.items():
        caption = f"Each system's synchrony, with its 95 % interval, against its mean {_words(question)}."
        chart = Chart(
            f"ratings-{question}", caption, partial(_draw_ratings, systems, question, answers), _legend_height(systems)
        )
        method = (
            "Kendall's tau, its p-value and Spearman's rho are over the systems' means; clip kendall is over every "
            "system's every clip. For errors and distances, agreement is negative."
        )
        own = [each for each in agreements if each.rating == question]
        blocks: list[Block] = [
            tables.agreement_sentence(own),
            chart,
            _agreement_table(own),
            method,
        ]
        sections.append(Section(f"Agreement with {_words(question)}", blocks))
    meanings = [(_words(name), meaning) for name, meaning in MEANINGS.items() if name in systems[0].metrics]
    sections.append(Section("The other metrics", [Table(("metric", "meaning"), meanings)]))
    title = "How well each system's gestures fit the speech"
    summary, notes = tables.summary(comparison), tables.notes(comparison)
    write_text(path, render_page(title, sections, summary=summary, notes=notes, model=comparison.model))


def _ranking(comparison: Comparison) -> Section:
    systems = comparison.systems
    caption = "Mean synchrony with its 95 % bootstrap interval. Grey dots are single clips; 0 is chance."
    chart = Chart("ranking", caption, partial(_draw_ranking, systems), height=0.8 + 0.28 * len(systems))
    method = "Synchrony is the score minus what the same motion gets at wrong times. It judges timing alone."
    method += " It forgives a small steady lag. The verdict and the lag come from all of a system's clips together."
    if comparison.reference is not None:
        method += f" The reference is {comparison.reference}."
    return Section("Ranking", [chart, _table(tables.ranking_table(comparison)), method])


def _motion(comparison: Comparison) -> Section:
    method = "Means over the tracked points in the body's frame, in metres and seconds, at 20 frames a second."
    if comparison.reference is not None:
        method += f" Position error and the Hellinger distances are against {comparison.reference}."
    caption = "How speed and acceleration are distributed, over all clips."
    chart = Chart("distributions", caption, partial(_draw_histograms, comparison), _legend_height(comparison.systems))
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
    axes.set_yticks(range(len(systems)), chart_labels(list(map(tables.label, systems))))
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
            counts = pooled_counts(system.clips.values(), quantity)
            shares = counts / max(int(counts.sum()), 1)
            style = {"color": "black", "linewidth": 2, "zorder": 3} if system.name == comparison.reference else {}
            axes.plot((np.arange(BINS) + 0.5) * width, shares, **style)
            filled = max(filled, int(np.searchsorted(shares.cumsum(), 0.97)) + 1)
            tallest = max(tallest, shares.max() * system.gesturing)  # a frozen system's spike would dwarf the rest
        axes.set(xlabel=title, ylabel="Share of frames", xlim=(0, filled * width), ylim=(0, 1.1 * tallest or 1))
    names = chart_labels([system.name for system in comparison.systems])
    axes.legend(list(axes.lines), names, loc="upper left", bbox_to_anchor=(1, 1))


def _draw_ratings(
    systems: Sequence[System], question: str, answers: Mapping[tuple[str, str], float], figure: Figure
) -> None:
    axes = figure.subplots()
    axes.axhline(0, color=GREY, linestyle="--", linewidth=0.8)
    axes.set_prop_cycle(cycler(marker=list(MARKERS)) * rcParams["axes.prop_cycle"])
    dots = {}
    for system, label in zip(systems, chart_labels([system.name for system in systems]), strict=True):
        rating = mean_rating(answers, system)
        (dot,) = axes.plot(rating, system.metrics["synchrony"], linestyle="")  # unrated too, so that colours stay
        if not math.isnan(rating):
            dots[label] = dot
            axes.vlines(rating, system.low, system.high, color=dot.get_color(), alpha=0.4)
    axes.legend(dots.values(), dots, loc="upper left", bbox_to_anchor=(1, 1))
    axes.set(xlabel=f"Mean {chart_label(_words(question))}", ylabel="Synchrony")


def _legend_height(systems: Sequence[System]) -> float:
    return max(2.6, 0.2 * len(systems))


def _agreement_table(agreements: Sequence[Agreement]) -> Table:
    header, rows = tables.agreement_table(agreements)
    return _table((header[1:], [[_words(str(metric)), *figures] for _, metric, *figures in rows]))


def _table(table: tables.Rows) -> Table:
    header, rows = table
    return Table([_words(name) for name in header], rows)


def _words(name: str) -> str:
    return name.replace("_", " ")
