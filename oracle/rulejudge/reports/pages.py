"""Reports as single pages, which load nothing and run no script."""

from __future__ import annotations

import math
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup, escape

from rulejudge.precision.figures import bound_figure, counted, figure, sentence
from rulejudge.precision.pack_report import PackReport
from rulejudge.precision.questions import QuestionsReport
from rulejudge.precision.window_wording import describe_ends, span
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.files import StrPath, write_atomically
from rulejudge.runtime.printable import printable
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.search_paths import safe_search_paths

if TYPE_CHECKING:
    from rulejudge.grading.gradebook import Gradebook
    from rulejudge.precision.inputs import InputReport

SIGNATURE = '<!doctype html><html lang="{}"><meta charset="utf-8"><meta name="generator" content="rulejudge">'
"""The first line of every page, with its language to be filled in."""


class Scale(NamedTuple):
    """A logarithmic axis, between two powers of ten."""

    least: int
    most: int

    def percent(self, value: float) -> float:
        power = min(max(math.log10(value) if value else self.least, self.least), self.most)
        return round(100 * (power - self.least) / (self.most - self.least), 2)


def claim_page(path: StrPath) -> None:
    """Refuse a path that holds anything but an earlier page. Call it before the work, too."""
    if not os.path.lexists(path):
        return
    try:
        if Path(path).is_file():
            with Path(path).open("rb") as page:
                if re.fullmatch(SIGNATURE.format("..").encode(), page.read(len(SIGNATURE))):
                    return
    except OSError as error:
        raise RulejudgeError(f"cannot write {path}: {error.strerror}") from None
    raise RulejudgeError(f"{path} exists and is not a rulejudge page; choose another name, or remove it")


def write_tolerance_page(report: InputReport | PackReport | QuestionsReport, path: StrPath) -> None:
    if isinstance(report, QuestionsReport):
        write_page("questions.html", path, report=report)
        return
    with safe_search_paths():  # Matplotlib is slow to load, and at first runs `fc-list`.
        from rulejudge.reports import plots

    if isinstance(report, PackReport):
        window: dict[str, Any] = {
            "span": span(report.tightest, report.loosest),
            "ends": describe_ends(report),
            "scale": _window_scale(report),
        }
        write_page("pack.html", path, report=report, plots=plots, **window)
    else:
        write_page("input.html", path, report=report, plots=plots)


def write_gradebook_page(gradebook: Gradebook, path: StrPath) -> None:
    write_page("gradebook.html", path, report=gradebook)


def _window_scale(report: PackReport) -> Scale:
    marks = [
        float(report.tolerance or report.relative_tolerance),
        report.tightest.tolerance,
        report.loosest.tolerance,
    ]
    powers = [math.log10(mark) for mark in marks if 0 < mark < math.inf]
    return Scale(math.floor(min(powers) - 0.5), math.ceil(max(powers) + 1))


def with_code(text: object) -> Markup:
    """Text as HTML, in which whatever stands between backticks is set as code."""
    escaped = str(escape(printable(str(text))))  # On Markup, `re.sub` would escape the new tags too.
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", escaped))


def write_page(template: str, path: StrPath, language: str = "en", /, **context: Any) -> None:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Plots are Markup, and so are left alone.
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"figure": figure, "bound": bound_figure, "counted": counted, "sentence": sentence}
    environment.filters["with_code"] = with_code
    environment.filters["tolerance"] = lambda report: str(
        Tolerance(abs=report.tolerance, rel=report.relative_tolerance)
    )
    page = environment.get_template(template).render(context)
    claim_page(path)
    write_atomically(path, f"{SIGNATURE.format(language)}\n{page}".encode(errors="backslashreplace"))
