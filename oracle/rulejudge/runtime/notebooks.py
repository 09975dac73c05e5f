"""A Jupyter notebook as files: its code cells, and what those write."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import encoding_of, too_large
from rulejudge.runtime.messages import Message

NOTEBOOK_NAME = re.compile(r"(?i)\.ipynb(?:\.txt|\.json)?$")
"""The end of a notebook's name. A browser may add a suffix as it saves one."""
MAX_NOTEBOOK_CHARS = 32 * 2**20
"""The limit on a notebook without its outputs."""
OUTPUT_DEPTH = 5
"""The depth of an output: in the notebook, its list of cells, a cell and that cell's list of outputs."""
UP_TO_BRACKET = re.compile(r'(?:[^"\[\]{}]+|"[^"]*")*')
KERNEL_SUFFIXES = {
    **dict.fromkeys(["python", "ipython"], ".py"),
    **dict.fromkeys(["r", "ir"], ".r"),
    "c": ".c",
    "c++": ".cpp",
    "c#": ".cs",
    "go": ".go",
    "java": ".java",
    "javascript": ".js",
    "rust": ".rs",
}
CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)\n")
RUNNING_MAGICS = ("time", "timeit", "prun", "capture", "python", "python3")
IDLE_LINE = re.compile(r"\s*(?:(?:#|!(?!mkdir)|%(?:cd +/|ls\b|pip\b|matplotlib\b)).*)?")
PYTHON_CELL = "#\f cell {number}{flag}\n{text}"
"""A cell under the comment at which the runner splits the cells. No editor types a form feed."""
R_CELL = '.run_cell({number}, r"-----(\n{text})-----")\n'
R_RUNNER = """\
.run_cell <- function(number, text) {
  failed <- function(line) function(error) base::message(base::sprintf("Code cell %d, line %d", number, line))
  text <- base::substring(text, 2)
  code <- base::tryCatch(base::parse(text = text, keep.source = TRUE), error = base::identity)
  if (base::inherits(code, "error")) {
    failed(base::as.integer(base::sub("<text>:([0-9]+).*", "\\\\1", code$message)))(code)
    base::stop(code)
  }
  for (place in base::seq_along(code)) {
    line <- base::attr(code, "srcref")[[place]][1]
    base::withCallingHandlers(base::eval(code[[place]], .GlobalEnv), error = failed(line))
  }
}
"""
"""The R function that runs a cell. Like Jupyter and unlike Rscript, it does not print a bare value."""


class CodeCell(NamedTuple):
    number: int
    text: str
    tags: list[str]


def is_notebook(name: str) -> bool:
    return bool(NOTEBOOK_NAME.search(name))


def notebook_files(name: str, chunks: Iterator[bytes]) -> dict[str, bytes]:
    """The files that cells write, and last the code, which is named after the notebook, as "a.ipynb.py"."""
    try:
        first = next(chunks, b"")
        text = codecs.iterdecode(chain([first], chunks), encoding_of(first), "replace")
        notebook = json.loads(_without_outputs(name, text))
        suffix = _kernel_suffix(notebook.get("metadata", {}))
        cells = [cell for cell in _code_cells(notebook) if "skip-execution" not in cell.tags]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(Message("{name} is not a notebook that can be read", name=name)) from None
    files: dict[str, str] = {}
    code = []
    for cell in cells:
        magic = CELL_MAGIC.match(cell.text)
        if magic and magic[1] in ("writefile", "file"):
            _write(files, name, magic[2], cell.text[magic.end() :])
        elif not magic or magic[1] in RUNNING_MAGICS:
            code.append(cell)
    files.pop(name + suffix, None)
    files[name + suffix] = _joined(code, suffix)
    return {path: content.encode(errors="replace") for path, content in files.items()}


def _without_outputs(name: str, chunks: Iterable[str]) -> str:
    """The JSON with 0 for each object as deep as an output, so that outputs are never held in memory."""
    kept: list[str] = []
    size = depth = 0
    skipped_at = None
    for piece, bracket in _split_at_brackets(chunks):
        if skipped_at is None:
            if bracket == "{" and depth + 1 >= OUTPUT_DEPTH:
                skipped_at = depth
            kept.append(piece + (bracket if skipped_at is None else "0"))
            size += len(kept[-1]) + 1
            if size > MAX_NOTEBOOK_CHARS:
                raise too_large(name, MAX_NOTEBOOK_CHARS)
        if bracket:
            depth += 1 if bracket in "[{" else -1
        if depth == skipped_at:
            skipped_at = None
    return "".join(kept)


def _split_at_brackets(chunks: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each piece of a JSON text, with the bracket that follows it. The last piece of a chunk has none."""
    carried = ""  # It stands for an open string, and for an escape that the chunk's end has cut.
    for chunk in chunks:
        text, start = carried + chunk, len(carried)
        masked = text.replace("\\\\", "__").replace('\\"', "__")
        position = 0
        while True:
            found = UP_TO_BRACKET.match(masked, position)
            assert found
            stop = masked[found.end() : found.end() + 1]
            if stop in ("", '"'):
                break
            yield text[start : found.end()], stop
            start = position = found.end() + 1
        yield text[start:], ""
        carried = stop + ("\\" if masked.endswith("\\") else "")


def _kernel_suffix(metadata: Any) -> str:
    """The suffix of a notebook's language.

    The kernel counts first, since `language_info` is only what some kernel once reported.
    """
    kernel, info = metadata.get("kernelspec") or {}, metadata.get("language_info") or {}
    language, kernel_name, reported = (
        (name or "").lower().rstrip("0123456789.")
        for name in (kernel.get("language"), kernel.get("name"), info.get("name"))
    )
    language = language or (kernel_name if kernel_name in KERNEL_SUFFIXES else reported)
    if language in KERNEL_SUFFIXES:
        return KERNEL_SUFFIXES[language]
    extension = info.get("file_extension") if reported in ("", language) else None
    suffix: str = extension or f".{language or 'py'}"
    return suffix if re.fullmatch(r"\.\w{1,20}", suffix) else ".unknown"


def _code_cells(notebook: Any) -> Iterator[CodeCell]:
    cells = (cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    for number, cell in enumerate(cells, start=1):
        text = "".join(cell["source"]).replace("\r\n", "\n")
        tags = list(cell.get("metadata", {}).get("tags") or [])
        yield CodeCell(number, text if text.endswith("\n") else text + "\n", tags)


def _write(files: dict[str, str], notebook: str, arguments: str, body: str) -> None:
    """Add to `files` the file that a cell writes.

    A path outside the notebook's folder was one of the student's own machine, so only its name is kept.
    """
    words = [word.strip("'\"") for word in arguments.split()]
    path = PurePosixPath(words[-1] if words else "")
    parts = path.parts[-1:] if path.is_absolute() or ".." in path.parts else path.parts
    if parts and all(re.fullmatch(r"\w[\w.+-]*", part) for part in parts):
        name = str(PurePosixPath(notebook).parent.joinpath(*parts))
        is_appended = "-a" in words or "--append" in words
        files[name] = (files.get(name, "") if is_appended else "") + body


def _joined(cells: list[CodeCell], suffix: str) -> str:
    """The cells as one text, which is empty if none of them does anything."""
    if suffix not in (".py", ".r"):
        return "".join(cell.text for cell in cells)
    if suffix == ".r":
        texts = [R_CELL.format(number=number, text=text) for number, text, _ in cells if text.strip()]
        return R_RUNNER + "".join(texts) if texts else ""
    texts = [
        PYTHON_CELL.format(number=number, flag=" may fail" if "raises-exception" in tags else "", text=text)
        for number, text, tags in cells
        if not all(map(IDLE_LINE.fullmatch, text.split("\n")))
    ]
    return "# coding: utf-8\n" + "".join(texts) if texts else ""
