"""Loading a student's work for its definitions, a statement at a time, so that none can spoil the others."""

from __future__ import annotations
import __future__

import ast
import builtins
import os
import re
import sys
import traceback
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from rulejudge.runtime.functions.definitions import defined_names
from rulejudge.runtime.functions.effects import packages_of
from rulejudge.runtime.functions.faults import FailedStatement, Place, journal_entry
from rulejudge.runtime.functions.magics import IdleShell
from rulejudge.runtime.functions.slicing import Step, needed_steps
from rulejudge.runtime.functions.statements import Reader

MODULE_NAME = "submission"
JUPYTER_RECURSION_LIMIT = 3000
UNDEFINED_NAME = re.compile(r"(?:NameError: name|AttributeError: .* attribute) '(\w+)'")
IMPORTED_NAMES = re.compile(r"""\bimport[ \t]*(\([^()]*|(?:\\\n|.)*)|[."'](\w+)""")


class LoadedWork:
    """The entry's globals, with what went wrong on the way to them.

    Making one runs the student's code in this process. Their own modules are loaded as their entry is.
    """

    def __init__(
        self,
        root: Path,
        files: Sequence[Path],
        asked: Collection[str],
        skipped: Collection[str] = (),
        journal: Callable[[str], object] = str,
    ) -> None:
        """The entry is the first of the `files`. `journal` gets an entry before each statement runs."""
        self.files = files
        self.failures: list[FailedStatement] = []
        self.code_names: set[str] = set()
        """The student's frames have these in a traceback."""
        self._root, self._asked, self._skipped, self._journal = root, asked, skipped, journal
        self._running: list[Place | None] = [None]
        self._own = {part for file in files for part in file.relative_to(root).with_suffix("").parts}
        self._prepare_interpreter()
        self.names = dict(self._load_entry(files[0], MODULE_NAME))
        for number, file in enumerate(files[1:]):
            missing = [name for name in asked if not callable(self.names.get(name))]
            if supplied := missing and defined_names(_text(file), missing):
                names = self._load_entry(file, f"{MODULE_NAME}_{number}")
                self.names |= {name: names.get(name) for name in supplied}

    def cause_of(self, error: str, names: Sequence[str]) -> FailedStatement | None:
        """The failed statement that is likely to lie behind an error in using some names."""
        cause = None
        for _ in self.failures:
            suspects = [*UNDEFINED_NAME.findall(error), *names]
            found = next((each for name in suspects for each in self.failures if name in each.binds), None)
            if not found:
                break
            cause, error, names = found, found.error, ()
        return cause

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """The hook by which an import of the student's own module comes here."""
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and Path(spec.origin).resolve() in self.files:
            spec.loader = _OwnLoader(name, spec.origin, self._load_module)
        return spec

    def _prepare_interpreter(self) -> None:
        os.environ["MPLBACKEND"] = "agg"
        sys.setrecursionlimit(max(sys.getrecursionlimit(), JUPYTER_RECURSION_LIMIT))
        for name in ("get_ipython", "display"):
            vars(builtins).setdefault(name, IdleShell())
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def _load_entry(self, file: Path, name: str) -> dict[str, Any]:
        sys.path[:0] = [str(folder) for folder in file.parents if folder.is_relative_to(self._root)]
        module = sys.modules[name] = ModuleType(name)
        module.__file__, module.__package__ = str(file), ".".join(file.relative_to(self._root).parent.parts)
        self._load(file, vars(module), self._asked)
        return vars(module)

    def _load_module(self, file: Path, module: ModuleType) -> None:
        """Load what any other file may take from a module."""
        wanted = set(self._asked)
        for text in (_text(other) for other in self.files if other != file):
            taken = " ".join(map(" ".join, IMPORTED_NAMES.findall(text)))
            wanted.update(re.findall(r"\w+", text if "*" in taken else taken))
        self._load(file, vars(module), {*wanted, "__all__"})

    def _load(self, file: Path, names: dict[str, Any], wanted: Collection[str]) -> None:
        statements = Reader(self._root, self.failures, is_entry=file == self.files[0]).read(file)
        steps = needed_steps(statements, wanted, self._asked, self._own)
        definitions: dict[str, Any] = {}
        for step in steps:
            self.code_names.add(step.statement.place.code_name)
            if (error := self._run(step.statement.node, step.statement.place, names)) is not None:
                self.failures.append(
                    FailedStatement(step.statement.place, error, sorted(step.scope.now.binds))
                )
            # `softmax = softmax(z)` tries a definition out, and is no new one.
            definitions |= {name: names[name] for name in self._asked if callable(names.get(name))}
        names.update(definitions)
        for step in steps:
            self._import_ahead(step)

    def _import_ahead(self, step: Step) -> None:
        """Import the libraries that a definition would, so that each test need not."""
        if isinstance(step.statement.node, (ast.FunctionDef, ast.ClassDef)):
            for node in step.scope.imports:
                if {"", *self._own}.isdisjoint(packages_of(node)):
                    self._run(node, step.statement.place._replace(line=node.lineno), {})

    def _run(self, node: ast.stmt, place: Place, names: dict[str, Any]) -> str | None:
        """Run a statement, and return its error if it fails. That of a skipped one is empty."""
        if journal_entry(place) in self._skipped:
            return ""
        self._running.append(place)
        self._journal(journal_entry(place))
        try:
            flags = __future__.annotations.compiler_flag  # An annotation may name a missing library.
            exec(compile(ast.Module([node], []), place.code_name, "exec", flags, dont_inherit=True), names)
        except BaseException as error:
            return error_line(error)
        finally:
            self._running.pop()
            self._journal(journal_entry(self._running[-1]))
        return None


class _OwnLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, load: Callable[[Path, ModuleType], None]) -> None:
        super().__init__(name, path)
        self._load = load

    def exec_module(self, module: ModuleType) -> None:
        self._load(Path(self.path).resolve(), module)


def load_work(path: str | Path, asks_for: Collection[str]) -> LoadedWork:
    """Load one file in this process. It imports any others as Python does."""
    entry = Path(path).resolve()
    return LoadedWork(entry.parent, [entry], asks_for)


def error_line(error: BaseException) -> str:
    """An error as the last line of its traceback gives it."""
    with suppress(Exception):
        if not isinstance(error, SyntaxError):
            return traceback.format_exception_only(type(error), error)[0].strip()
    return f"{type(error).__name__}: {getattr(error, 'msg', '')}"


def _text(file: Path) -> str:
    return file.read_bytes().decode(errors="replace")
