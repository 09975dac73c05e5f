"""The pages' plots, as SVG. Titles and legends are left to the page, where they can wrap."""

import io
import math
from collections.abc import Callable, Iterable, Sequence

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rulejudge.define.questions import StepNumerics
from rulejudge.precision.bits import Rerun

BLUE, AMBER, RED, GREY = "#2160b8", "#c97a0a", "#c0362c", "#667085"
MIN_ERROR, MAX_ERROR = 1e-20, 1e6
MAX_MARKERS = 30
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "rulejudge",
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.edgecolor": "#c8cdd6",
    "axes.labelcolor": GREY,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e9ecf1",
    "xtick.color": "#c8cdd6",
    "xtick.labelcolor": GREY,
    "ytick.labelcolor": GREY,
    "ytick.major.size": 0,
    "lines.markersize": 3.5,
    "lines.linewidth": 1.6,
}


def bounds_by_step(steps: Sequence[StepNumerics], step_name: str, tolerance: float) -> Markup:
    def draw(axes: Axes) -> None:
        _rule(axes, tolerance, RED, "--")
        _error_line(axes, range(1, len(steps) + 1), [step.bound for step in steps], BLUE)

    return _plot(step_name, draw, 1, len(steps))


def gaps_by_step(steps: Sequence[StepNumerics], step_name: str) -> Markup:
    def draw(axes: Axes) -> None:
        numbers = range(1, len(steps) + 1)
        _line(axes, numbers, [_log(step.noise) for step in steps], GREY)
        _line(axes, numbers, [_log(step.gap) for step in steps], BLUE)
        _crosses(axes, [number for number in numbers if steps[number - 1].gap == 0], 0.03, RED)

    return _plot(step_name, draw, 1, len(steps))


def errors_by_bits(reruns: Sequence[Rerun], tolerance: float, needed: int | None) -> Markup:
    def draw(axes: Axes) -> None:
        bits = [rerun.bits for rerun in reruns]
        _rule(axes, tolerance, RED, "--")
        if needed:
            axes.axvspan(needed, bits[-1], color="#1d7a4b", alpha=0.07, linewidth=0)
        _error_line(axes, bits, [rerun.random for rerun in reruns], AMBER)
        _error_line(axes, bits, [rerun.nearest for rerun in reruns], BLUE)

    return _plot("bits", draw, reruns[0].bits, reruns[-1].bits)


def _plot(label: str, draw: Callable[[Axes], None], first: int, last: int) -> Markup:
    """A plot as SVG.

    Heights are drawn as powers of ten, so that any range fits and a missing value leaves a hole.
    """
    with matplotlib.style.context(["default", STYLE]):
        figure = Figure(figsize=(4.6, 3.1), layout="constrained")
        axes = figure.subplots()
        draw(axes)
        axes.set_xlabel(label)
        axes.margins(y=0.1)
        room = max((last - first) / 30, 0.2)
        axes.set_xlim(first - room, last + room)
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 3, 5, 10]))
        axes.yaxis.set_major_formatter(lambda power, _: f"1e{power:.0f}" if power else "1")
        text = io.StringIO()
        unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", transparent=True, metadata=unsigned)
    svg = text.getvalue()
    return Markup(svg[svg.index("<svg") :])


def _log(value: float | None) -> float:
    return math.log10(value) if value and value < math.inf else math.nan


def _errors(errors: Iterable[float]) -> list[float]:
    return [_log(max(error, MIN_ERROR)) if error <= MAX_ERROR else math.nan for error in errors]


def _error_line(axes: Axes, places: Sequence[int], errors: Sequence[float], colour: str) -> None:
    _line(axes, places, _errors(errors), colour)
    failures = [place for place, error in zip(places, errors, strict=True) if error > MAX_ERROR]
    # Two rows, so that one colour does not hide the other.
    _crosses(axes, failures, 1.0 if colour == AMBER else 0.955, colour)


def _line(axes: Axes, places: Sequence[int], heights: Sequence[float], colour: str) -> None:
    axes.plot(places, heights, color=colour, marker="o", markersize=3.5 if len(places) <= MAX_MARKERS else 2)


def _crosses(axes: Axes, places: Sequence[int], height: float, colour: str) -> None:
    """Draw crosses at these places, at a fixed fraction of the plot's height."""
    if places:
        along = axes.get_xaxis_transform()
        axes.plot(places, [height] * len(places), "x", color=colour, ms=5, transform=along, clip_on=False)


def _rule(axes: Axes, value: float, colour: str, dashes: str) -> None:
    axes.axhline(_log(value), color=colour, linestyle=dashes, linewidth=1.2)
