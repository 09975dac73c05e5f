"""The top-level statements of a module, a notebook or an exported script, less those that do not parse."""

from __future__ import annotations

import ast
import linecache
import os
import re
from collections.abc import Iterator, Sequence
from copy import copy
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from rulejudge.runtime.functions.faults import FailedStatement, Place
from rulejudge.runtime.functions.magics import magic_of, python_for, rewrite_magic
from rulejudge.runtime.ipython_code import needs_ipython

CELL_MARKER = re.compile(r"^#\f cell ([0-9]{1,9}).*\n", re.MULTILINE)
STATEMENT_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
FIRST_INDENT = re.compile(r"(?:[ \t]*(?:#.*)?\n)*([ \t]*)")
DEFINED_NAME = re.compile(r"^(?:[ \t]*(?:def|class)[ \t]+(\w+)|(\w+) *=)", re.MULTILINE)
MAIN_GUARD = re.compile(r"__name__ == '__main__'|'__main__' == __name__")


class Statement(NamedTuple):
    node: ast.stmt
    place: Place
    is_spare: bool = False
    """Whether it only supplies a name that nothing else does. Python or Jupyter would not have run it."""


class StatementReader:
    """Gathers the statements of a file, with those of the files that it gives to `%run`."""

    def __init__(self, root: Path, failures: list[FailedStatement], is_entry: bool) -> None:
        self.files: list[Path] = []
        self._root = root
        self._failures = failures
        self._is_entry = is_entry
        self._open: list[Path] = []
        self._runs_as_main = False

    def read(self, path: Path) -> list[Statement]:
        content = path.read_bytes()
        self._runs_as_main = self._runs_as_main or needs_ipython(content)
        script, *parts = CELL_MARKER.split(_decoded(content))
        file = path.relative_to(self._root).as_posix() if path.is_relative_to(self._root) else path.name
        notebook = "" if self._is_entry and not self._open else path.stem
        cells = [(Place(notebook, int(number), 0), text) for number, text in zip(parts[::2], parts[1::2])]
        self.files.append(path)
        self._open.append(path)
        statements = []
        for start, text in cells or [(Place(file, 0, 0), script)]:
            linecache.cache[start.code_name] = (len(text), None, text.split("\n"), start.code_name)
            statements += self._statements(text, start)
        self._open.pop()
        return statements

    def _statements(self, text: str, start: Place) -> list[Statement]:
        nodes, failures = _parse(_unindented(text).split("\n"), start)
        self._failures += failures
        is_spare = bool(start.cell and failures)
        return [each for node in nodes for each in self._flattened(node, start, is_spare)]

    def _flattened(self, node: ast.stmt, start: Place, is_spare: bool) -> Iterator[Statement]:
        """The smallest parts of a statement that can run, or fail, each by itself."""
        place = start._replace(line=node.lineno)
        name, line, cell = magic_of(node)
        if name == "run":
            yield from self._run(line)
        elif name:
            yield from self._statements("\n" * (node.lineno - 1) + python_for(name, line, cell), start)
        elif isinstance(node, ast.If) and _is_main_guard(node.test):
            for body, runs in ((node.body, self._runs_as_main), (node.orelse, not self._runs_as_main)):
                for each in body:
                    yield from self._flattened(each, start, is_spare or not runs)
        elif isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                single = copy(node)
                single.names = [alias]
                yield Statement(single, place, is_spare)
        else:
            yield Statement(node, place, is_spare)

    def _run(self, line: str) -> list[Statement]:
        name = re.sub(r"^(?:-\w +)*", "", line.strip()).strip("'\"")
        for folder in (self._open[-1].parent, self._root):
            for path in (folder / f"{name}.py", folder / name, folder / name.partition(" ")[0]):
                is_script = path.suffix == ".py" and os.path.isfile(path)  # noqa: PTH113
                if is_script and path.resolve() not in self._open:
                    return self.read(path.resolve())
        return []


def _is_main_guard(test: ast.expr) -> bool:
    return isinstance(test, ast.Compare) and bool(MAIN_GUARD.fullmatch(ast.unparse(test)))


def _decoded(content: bytes) -> str:
    try:
        return decode_source(content)
    except (SyntaxError, ValueError):
        return re.sub(r"\r\n?", "\n", content.decode("cp1251", "replace"))


def _unindented(text: str) -> str:
    """A cell without its first line's indentation, since IPython lets a whole cell be indented."""
    first = FIRST_INDENT.match(text)
    return re.sub(f"(?m)^{first[1]}", "", text) if first and first[1] else text


def _parse(lines: list[str], start: Place) -> tuple[list[ast.stmt], list[FailedStatement]]:
    """The statements that parse, and a failure for each of the others. Magics are rewritten on the way."""
    nodes: list[ast.stmt] = []
    failures = []
    first, end = 0, len(lines)
    error: tuple[int, str] | None = None
    while first < len(lines):
        try:
            nodes += ast.parse("\n" * first + "\n".join(lines[first:end]) + "\n").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as raised:
            number = min(max((getattr(raised, "lineno", None) or end) - 1, first), end - 1)
            if not rewrite_magic(lines, number):
                # The broken statement starts at the last place before which all parses.
                error = number, f"{type(raised).__name__}: {getattr(raised, 'msg', raised)}"
                starts = (each for each in range(number, first, -1) if _starts_statement(lines, each))
                end = next(starts, first)
            continue
        first, end = end, len(lines)
        if error and lines[first].startswith('"""'):
            lines[first] = "r" + lines[first]  # Colab quotes a cell of text without escaping its backslashes.
        elif error:
            after = next((each for each in range(first + 1, end) if _starts_statement(lines, each)), end)
            names = [one or other for one, other in DEFINED_NAME.findall("\n".join(lines[first:after]))]
            failures.append(FailedStatement(start._replace(line=error[0] + 1), error[1], names))
            first = after
        error = None
    return nodes, failures


def _starts_statement(lines: Sequence[str], number: int) -> bool:
    return bool(STATEMENT_START.match(lines[number])) and not lines[number - 1].startswith("@")
