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
from rulejudge.runtime.functions.statements import StatementReader

MODULE_NAME = "submission"
JUPYTER_RECURSION_LIMIT = 3000
REPEATABLE = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)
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
        """Load the `files`, the first as the entry. `journal` gets an entry before each statement runs."""
        self.files = files
        self.failures: list[FailedStatement] = []
        self.code_names: set[str] = set()
        """The names that the student's frames have in a traceback."""
        self._root, self._asked, self._skipped, self._journal = root, asked, skipped, journal
        self._read: list[Path] = []
        self._running: list[Place | None] = [None]
        self._own = {part for file in files for part in file.relative_to(root).with_suffix("").parts}
        self._prepare_interpreter()
        self.names = dict(self._load_entry(files[0], MODULE_NAME))
        self._add_from_other_files()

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

    def _add_from_other_files(self) -> None:
        """Take what the entry lacks from any other file, and replace its stubs from an unused one."""
        others = self.files[1:]
        missing = {name for name in self._asked if not callable(self.names.get(name))}
        used = self._read if others else []
        unwritten = set(self._asked).difference(*(defined_names(_text(file), self._asked) for file in used))
        for number, file in enumerate(others):
            if supplied := defined_names(_text(file), missing | unwritten):
                names = self._load_entry(file, f"{MODULE_NAME}_{number}")
                self.names |= {name: names[name] for name in supplied if name in names}
                missing, unwritten = missing - supplied, unwritten - supplied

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
        # It may change what it imports, as a plug-in fills a registry.
        wanted.update(re.findall(r"\w+", " ".join(names for names, _ in IMPORTED_NAMES.findall(_text(file)))))
        self._load(file, vars(module), {*wanted, "__all__"})

    def _load(self, file: Path, names: dict[str, Any], wanted: Collection[str]) -> None:
        reader = StatementReader(self._root, self.failures, is_entry=file == self.files[0])
        steps = needed_steps(reader.read(file), wanted, self._asked, self._own)
        self._read += reader.files
        self.code_names.update(step.statement.place.code_name for step in steps)
        early = self._run_steps(steps, names)
        # Cells need not have been run from top to bottom.
        while early:
            self.failures[:] = [each for each in self.failures if each not in early.values()]
            tried, early = len(early), self._run_steps(list(early), names)
            if len(early) == tried:
                break
        for step in steps:
            self._import_ahead(step)

    def _run_steps(self, steps: Sequence[Step], names: dict[str, Any]) -> dict[Step, FailedStatement]:
        """Run some statements, and return the definitions that may only have come before a name they use."""
        early: dict[Step, FailedStatement] = {}
        definitions: dict[str, Any] = {}
        for step in steps:
            (node, place, _), binds = step.statement, step.scope.now.binds
            error = self._run(node, place, names)
            if error is None:
                early = {each: failure for each, failure in early.items() if binds.isdisjoint(failure.binds)}
            else:
                self.failures.append(FailedStatement(place, error, sorted(binds)))
                if error.startswith("NameError") and isinstance(node, REPEATABLE):
                    early[step] = self.failures[-1]
            # `softmax = softmax(z)` tries a definition out, and is no new one.
            definitions |= {name: names[name] for name in self._asked if callable(names.get(name))}
        names.update(definitions)
        return early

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


def error_line(error: BaseException) -> str:
    """An error as the last line of its traceback gives it."""
    with suppress(Exception):
        if not isinstance(error, SyntaxError):
            return traceback.format_exception_only(type(error), error)[0].strip()
    return f"{type(error).__name__}: {getattr(error, 'msg', '')}"


def _text(file: Path) -> str:
    return file.read_bytes().decode(errors="replace")
