"""One self-contained HTML page from sections of text, tables and charts. All text is escaped."""

import base64
import io
import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from evaluator_ros import __version__
from evaluator_ros.files.output import atomic_output

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#777777"
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = COLOURS
STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": "medium",
    "font.size": 9,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "pdf.fonttype": 42,  # publishers refuse the default Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "evaluator",
    "text.usetex": False,
}
WIDTH_INCHES = 7.2  # the text width of a two-column paper


@dataclass(frozen=True)
class Table:
    """Floats show three decimals; NaN and None show as a dash."""

    header: Sequence[str]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True)
class Chart:
    """`draw` gets an empty matplotlib figure in the reports' style. `name` is the file name for saving it."""

    name: str
    caption: str
    draw: Callable[[Figure], object]
    height: float = 3.0  # inches


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[str | Table | Chart]


def write_page(
    path: Path,
    title: str,
    sections: Sequence[Section],
    *,
    summary: str = "",
    notes: Sequence[str] = (),
    model: str = "",
) -> None:
    """`summary` is the finding, which stands at the top with the `notes`; `model` is the label of the model used."""
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals["version"] = __version__
    environment.filters.update(cell=_cell, images=_images)
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    page = template.render(title=title, sections=sections, summary=summary, notes=notes, model=model)
    with atomic_output(Path(path)) as partial:
        partial.write_text(page, "utf-8", errors="replace")


def _cell(value: object) -> str:
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return "\N{EN DASH}"
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def _images(chart: Chart) -> dict[str, str]:
    """The chart in each format, in base 64. Inside an <img>, an SVG can neither run nor fetch anything."""
    images = {}
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # the browser has fonts that matplotlib lacks
        figure = Figure((WIDTH_INCHES, chart.height), layout="constrained")
        chart.draw(figure)
        for kind, undated in (("svg", {"Date": None}), ("pdf", {"CreationDate": None})):
            file = io.BytesIO()
            figure.savefig(file, format=kind, metadata=undated)
            images[kind] = base64.b64encode(file.getvalue()).decode()
    return images
