"""The text of a problem file, and the part of it that is the algorithm."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import dataclass, replace
from difflib import unified_diff
from functools import cached_property
from typing import NamedTuple

from rulejudge.define.names import bound_names, global_names, names_in
from rulejudge.runtime.errors import ProblemFileError
from rulejudge.runtime.functions.calls import Call
from rulejudge.schema.format import INPUT_WORDS

DECLARATIONS = ("INPUT", "SAMPLE", "TIES", "MISTAKES", "TRANSLATIONS")
DECLARING_WORDS = (*INPUT_WORDS, "Array", "List", "Mistake", "Tolerance", "given", "question")
RUNNING_WORDS = ("integers", "reals", "words", "unordered", "up_to_sign", "up_to_renaming", "require")
PROGRAM_ENTRY = "solve"
ASSIGNMENTS = ast.Assign | ast.AugAssign | ast.AnnAssign
OUR_MODULE = "rulejudge.define"


class Edit(NamedTuple):
    """A replacement for the text between two offsets."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class ProblemSource:
    path: str
    text: str
    edited_lines: range = range(0)
    """The lines on which a mistake or a mutant differs from the teacher's text."""
    entry: str = PROGRAM_ENTRY
    """The function that a run calls. Each function question has a view of the file with its own."""
    result_names: tuple[str, ...] | None = None
    """What messages call the parts of that function's result. A program has None."""
    call: Call | None = None
    is_reduced: bool = False
    """Whether a run needs every statement, so that none has to be traced."""

    @property
    def is_program(self) -> bool:
        return self.result_names is None

    @property
    def input_name(self) -> str:
        """What messages call the declaration of the fields."""
        return "INPUT" if self.is_program else "`@given`"

    @property
    def input_line(self) -> int:
        return self.line_of("INPUT" if self.is_program else self.entry)

    def error(self, line: int, message: str) -> ProblemFileError:
        return ProblemFileError(f"{self.path}, line {line}: {message}" if line else f"{self.path}: {message}")

    def place(self, line: int) -> str:
        return f"line {line} of {self.path}" if line else "the output"

    def parse(self) -> ast.Module:
        with warnings.catch_warnings(action="ignore"):  # A statement's TeX is full of unknown escapes.
            return ast.parse(self.text)

    @cached_property
    def tree(self) -> ast.Module:
        try:
            return self.parse()
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            cause = getattr(error, "msg", None) or str(error) or "it is nested too deeply"
            raise self.error(getattr(error, "lineno", 0) or 0, f"this is not Python: {cause}") from None

    def line_of(self, name: str) -> int:
        """The line on which a top-level name is first bound, or 0."""
        return next((each.lineno for each in self.tree.body if name in bound_names(each)), 0)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text)), len(self.text)]

    def offset(self, line: int, column: int) -> int:
        """The offset in the text of a place in the tree, which counts columns in bytes."""
        start, end = self._line_starts[line - 1 : line + 1]
        return start + len(self.text[start:end].encode()[:column].decode())

    def span(self, node: ast.stmt | ast.expr) -> tuple[int, int]:
        assert node.end_lineno is not None and node.end_col_offset is not None
        start = self.offset(node.lineno, node.col_offset)
        if decorators := getattr(node, "decorator_list", None):
            start = self.offset(decorators[0].lineno, node.col_offset)
        return start, self.offset(node.end_lineno, node.end_col_offset)

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def edited(self, edit: Edit) -> "ProblemSource":
        text = self.text[: edit.start] + edit.text + self.text[edit.end :]
        first = self.line_at(edit.start)
        return replace(self, text=text, edited_lines=range(first, first + edit.text.count("\n") + 1))

    def reduced(self) -> "ProblemSource":
        """The source with blank lines for all that a run does not need. It compiles several times faster."""
        statements = self.algorithm(self.tree)
        needed = {line for statement in statements for line in self._lines_of(statement)}
        # A statement that is not needed may share a line with one that is, and must then stay whole.
        sharing = (each for each in self.tree.body if not is_definition(each))
        touching = [each for each in sharing if needed.intersection(self._lines_of(each))]
        needed = needed.union(*map(self._lines_of, touching))
        lines = enumerate(self.text.split("\n"), start=1)
        text = "\n".join(line if number in needed else "" for number, line in lines)
        return replace(self, text=text, is_reduced=all(each in statements for each in touching))

    def _lines_of(self, statement: ast.stmt) -> range:
        start, end = self.span(statement)
        return range(self.line_at(start), self.line_at(end) + 1)

    def diff(self, edit: Edit) -> str:
        start = self.text.rfind("\n", 0, edit.start) + 1
        end = self._line_starts[self.line_at(edit.end)]
        before, after = (
            self.text[start:end],
            self.text[start : edit.start] + edit.text + self.text[edit.end : end],
        )
        lines = list(unified_diff(before.splitlines(), after.splitlines(), lineterm="", n=0))[2:]
        return "\n".join(line for line in lines if not line.startswith("@@"))

    @cached_property
    def _own_names(self) -> set[str]:
        """The names that the file binds at its top level. They may shadow those of `rulejudge.define`."""
        return _top_level_names(self.tree)

    def defines(self, name: str) -> bool:
        return name in self._own_names

    def algorithm(self, tree: ast.Module, entry: str = "") -> list[ast.stmt]:
        """The statements that a function needs, by default the one that a run calls."""
        if self.is_reduced and not entry:
            return list(self._runnable(tree))
        return self.statements_for(tree, [entry or self.entry])

    def solution(self) -> list[ast.stmt]:
        """The functions and classes that a student's work stands in for."""
        entries = self.call.asks_for if self.call else [self.entry]
        return list(filter(is_definition, self.statements_for(self.tree, entries)))

    def statements_for(
        self, tree: ast.Module, entries: Collection[str], leaving_out: Collection[str] = ()
    ) -> list[ast.stmt]:
        """The statements that some functions reach, but for the named ones and what only those reach.

        A program keeps all that is no definition, since its file holds nothing else that could need it.
        """
        statements = [each for each in self._runnable(tree) if bound_names(each).isdisjoint(leaving_out)]
        kept = [each for each in statements if not is_definition(each) and self._is_always_kept(each)]
        needed = {*entries}.union(*map(self._names_used, kept))
        while more := [each for each in statements if each not in kept and bound_names(each) & needed]:
            kept += more
            needed = needed.union(*map(self._names_used, more))
        return [each for each in statements if each in kept]

    def _is_always_kept(self, statement: ast.stmt) -> bool:
        is_unnamed_import = isinstance(statement, ast.ImportFrom) and (
            statement.module == "__future__" or statement.names[0].name == "*"
        )
        return self.is_program or is_unnamed_import

    def _runnable(self, tree: ast.Module) -> Iterator[ast.stmt]:
        """The statements that are no declarations, without our decorators."""
        declaring = set(DECLARING_WORDS) - _top_level_names(tree)
        dropped = {*DECLARATIONS, *declaring}
        for statement in loaded_statements(tree):
            if not is_definition(statement) and dropped & names_in([statement]):
                dropped |= bound_names(statement) if isinstance(statement, ASSIGNMENTS) else set()
            elif not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
                yield _without_decorators(statement, declaring)

    def _names_used(self, statement: ast.stmt) -> set[str]:
        """The top-level names that a statement may read. A definition's own variables are not among them."""
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            return names_in([statement])
        text = self.text[self.offset(statement.lineno, 0) : self.span(statement)[1]]
        return names_in(statement.decorator_list) | global_names(text)

    def functions_used_by(self, entry: str) -> set[str]:
        """The names of a function and of the functions and classes that it needs."""
        definitions = filter(is_definition, self.algorithm(self.tree, entry))
        return {name for each in definitions for name in bound_names(each)}


def loaded_statements(tree: ast.Module) -> Iterator[ast.stmt]:
    """The statements that loading runs: all but imports of `rulejudge.define` and the `__main__` block."""
    for statement in tree.body:
        if not (
            is_main(statement) or (isinstance(statement, ast.ImportFrom) and statement.module == OUR_MODULE)
        ):
            yield statement


def _top_level_names(tree: ast.Module) -> set[str]:
    return {name for statement in loaded_statements(tree) for name in bound_names(statement)}


def _without_decorators(statement: ast.stmt, ours: Collection[str]) -> ast.stmt:
    """A function without `@question` and `@given`, which are no part of the algorithm."""
    if not isinstance(statement, ast.FunctionDef) or not statement.decorator_list:
        return statement
    bare = copy(statement)
    bare.decorator_list = [each for each in statement.decorator_list if not is_decorator(each, *ours)]
    return bare


def is_decorator(decorator: ast.expr, *names: str) -> bool:
    name = decorator.func if isinstance(decorator, ast.Call) else decorator
    return isinstance(name, ast.Name) and name.id in names


def is_definition(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef | ast.ClassDef)


def is_main(statement: ast.stmt) -> bool:
    """Whether a statement is the `if __name__ == "__main__"` block, which holds the teacher's own trials."""
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'"
