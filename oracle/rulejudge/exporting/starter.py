"""The starter of a function pack, as a module and as a notebook that carries its own practice tests."""

import base64
import json
import re
import sys
import textwrap
import zipfile
import zlib
from collections.abc import Sequence
from typing import Any

from rulejudge.define import Problem
from rulejudge.exporting.assignment import Assignment
from rulejudge.exporting.contents import Files
from rulejudge.exporting.markup import render
from rulejudge.exporting.write import zipped
from rulejudge.reports.translations import wording_for
from rulejudge.runtime.bundling import module_with_imports
from rulejudge.runtime.wording import Wording

TESTING_FUNCTION = "practice_tests"
"""The name of the notebook's function that runs the practice tests.

By its prefix the judge knows the statements that it need not run.
"""
TAKEN_NAMES = {*sys.stdlib_module_names, "check", "numpy", "scipy", "matplotlib", "sklearn", "pandas"}
COMMENT_CHARS = 98
SIMPLE_FORMULA = re.compile(r"(?<!\$)\$(-?[\w.]+)\$(?!\$)")
BREAK_IN_PROSE = re.compile(r"^([^\s#|].*)\n(?=[^\W\d])", re.MULTILINE)
COLLAPSED = {"cellView": "form", "jupyter": {"source_hidden": True}}
"""The metadata that collapses a cell: first for Colab, and second for JupyterLab and VS Code."""
NOTEBOOK_METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python"},
}


def starter_name(problem: Problem) -> str:
    """The problem's name, unless a file so named would hide a library from the notebook beside it."""
    return f"my_{problem.name}" if problem.name.lower() in TAKEN_NAMES else problem.name


def starter_files(problem: Problem) -> tuple[str, str]:
    return f"{starter_name(problem)}.py", f"{starter_name(problem)}.ipynb"


def module_text(assignment: Assignment) -> str:
    parts = [_comment(assignment.title, assignment.story, assignment.limits), assignment.imports]
    for each in assignment.exercises:
        parts += [_comment(each.heading, each.markdown), each.stubs]
        parts += [f"{_comment(each.scenario_note)}\n{each.scenario}"] if each.scenario else []
    # Python would take a title such as "Huffman coding: trees" for the file's encoding.
    return "# coding: utf-8\n" + "\n\n\n".join(filter(None, parts)) + "\n"


def notebook_text(assignment: Assignment, practice: Files) -> str:
    """The notebook. `practice` has the practice tests and their configuration."""
    cells = [
        _markdown(f"# {_escaped(assignment.title)}", assignment.story, assignment.limits),
        _code(_practice_cell(practice, wording_for(assignment.language)), COLLAPSED),
        _code(assignment.imports),
    ]
    for each in assignment.exercises:
        cells += [
            _markdown(f"## {_escaped(each.heading)}", each.markdown),
            _code(each.stubs),
            _markdown(each.scenario_note),
            _code(each.scenario),
            _code(f'{TESTING_FUNCTION}("{each.name}")'),
        ]
    filled = [cell for cell in cells if cell["source"]]
    notebook = {
        "cells": [{**cell, "id": f"cell-{number}"} for number, cell in enumerate(filled, start=1)],
        "metadata": NOTEBOOK_METADATA,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


def _practice_cell(practice: Files, say: Wording) -> str:
    library = module_with_imports("rulejudge.runtime.handout.cell")
    files = {
        "start.py": render("practice_start.txt"),
        **{path: source.decode() for path, source in library.items()},
        **practice,
    }
    # Many small files shrink far more together than one by one.
    packed = base64.b64encode(zlib.compress(zipped(files, zipfile.ZIP_STORED), 9)).decode()
    return render("practice_cell.txt", packed=packed, say=say, function=TESTING_FUNCTION)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_<>\[\]$&#])", r"\\\1", text)


def _comment(*paragraphs: str) -> str:
    """Markdown as a comment, with its prose wrapped anew and its simplest formulas as plain text."""
    text = SIMPLE_FORMULA.sub(r"\1", "\n\n".join(filter(None, paragraphs))).replace("$10^{-12}$", "1e-12")
    # Every other piece lies between the fences of some code.
    pieces = text.split("```")
    pieces[::2] = [BREAK_IN_PROSE.sub(r"\1 ", piece) for piece in pieces[::2]]
    text = "```".join(pieces)
    lines = (part for line in text.splitlines() for part in _wrapped(line))
    return "\n".join(f"# {line}".rstrip() for line in lines)


def _wrapped(line: str) -> Sequence[str]:
    hanging = "  " if line.startswith("- ") else ""
    options: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
    return textwrap.wrap(line, COMMENT_CHARS, subsequent_indent=hanging, **options) or [""]


def _markdown(*paragraphs: str) -> dict[str, Any]:
    text = "\n\n".join(filter(None, paragraphs))
    return {"cell_type": "markdown", "metadata": {}, "source": text.strip().splitlines(keepends=True)}


def _code(text: str, metadata: dict[str, Any] | None = None) -> dict[str, Any]:
    empty: dict[str, Any] = {"execution_count": None, "outputs": []}
    return {**_markdown(text), "cell_type": "code", "metadata": metadata or {}, **empty}
