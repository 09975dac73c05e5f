"""The text of a problem file, and the part of it that is the algorithm."""

import ast
import re
import symtable
import warnings
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from rulejudge.arithmetic.arrays import module_names
from rulejudge.define.standard_library import MODULES
from rulejudge.runtime.errors import ProblemFileError
from rulejudge.runtime.functions.calls import Call
from rulejudge.schema.format import INPUT_WORDS

DECLARATIONS = ("INPUT", "SAMPLE", "TIES", "MISTAKES", "TRANSLATIONS")
DECLARING_WORDS = (*INPUT_WORDS, "Array", "List", "Mistake", "Tolerance", "given", "question")
RUNNING_WORDS = ("integers", "reals", "words", "unordered", "up_to_sign", "up_to_renaming", "require")
PROGRAM_ENTRY = "solve"
ASSIGNMENTS = ast.Assign | ast.AugAssign | ast.AnnAssign
OUR_MODULE = "rulejudge.define"
CURES = {
    "numpy scipy sklearn pandas torch statistics decimal mpmath": "has numbers of its own, which no proof "
    "can follow; write it with lists and `math`, or with what the manual lists of NumPy, "
    "and give the other version to `pack --accepted`",
    "random secrets time datetime os uuid": "would give an input more than one answer; "
    "put whatever is random into the input",
}


class Edit(NamedTuple):
    """A replacement for the text between two offsets."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class ProblemSource:
    path: str
    text: str
    edited_line: int = 0
    """A mistake or a mutant differs from the teacher's text here."""
    entry: str = PROGRAM_ENTRY
    """A run calls this function. Each function question has a view of the file with its own."""
    result_names: tuple[str, ...] | None = None
    """Messages call the parts of that function's result so. A program has None."""
    call: Call | None = None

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
        """The tree counts columns in bytes."""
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
        return replace(self, text=text, edited_line=self.line_at(edit.start))

    def diff(self, edit: Edit) -> str:
        start = self.text.rfind("\n", 0, edit.start) + 1
        end = self._line_starts[self.line_at(edit.end)]
        before, after = (
            self.text[start:end],
            self.text[start : edit.start] + edit.text + self.text[edit.end : end],
        )
        signed = [sign + line for sign, text in [("-", before), ("+", after)] for line in text.splitlines()]
        return "\n".join(signed)

    @cached_property
    def _own_names(self) -> set[str]:
        """The names that the file binds at its top level. They may be the same as some of our words."""
        return {name for statement in loaded_statements(self.tree) for name in bound_names(statement)}

    def defines(self, name: str) -> bool:
        return name in self._own_names

    def algorithm(self, tree: ast.Module, entry: str = "") -> list[ast.stmt]:
        """The statements that a function needs, by default the one that a run calls."""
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
        declaring = set(DECLARING_WORDS) - self._own_names
        dropped = {*DECLARATIONS, *declaring}
        for statement in loaded_statements(tree):
            if not is_definition(statement) and dropped & _names([statement]):
                dropped |= bound_names(statement) if isinstance(statement, ASSIGNMENTS) else set()
            elif not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
                yield _without_decorators(statement, declaring)

    def _names_used(self, statement: ast.stmt) -> set[str]:
        """The top-level names that a statement may read. A definition's own variables are not among them."""
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            return _names([statement])
        text = self.text[self.offset(statement.lineno, 0) : self.span(statement)[1]]
        return _names(statement.decorator_list) | _global_names(text)

    def functions_used_by(self, entry: str) -> set[str]:
        """The names of a function and of the functions and classes that it needs."""
        definitions = filter(is_definition, self.algorithm(self.tree, entry))
        return {name for each in definitions for name in bound_names(each)}

    def check_imports(self) -> None:
        for node in (
            node for statement in self.tree.body if not _is_main(statement) for node in ast.walk(statement)
        ):
            if isinstance(node, ast.ImportFrom) and node.module == OUR_MODULE and node in self.tree.body:
                words = (*DECLARING_WORDS, *RUNNING_WORDS)
                for alias in node.names:
                    if alias.asname or alias.name not in (*words, "*"):
                        fault = (
                            f"a problem file imports only these, under their own names: {', '.join(words)}"
                        )
                        raise self.error(alias.lineno, fault)
            elif isinstance(node, ast.Import | ast.ImportFrom):
                modules = (
                    [node.module or "."] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
                )
                for module in modules:
                    if module not in MODULES and module not in module_names():
                        raise self.error(node.lineno, _refusal(module))


def _refusal(module: str) -> str:
    package = module.partition(".")[0]
    if package == "rulejudge":
        return f"write `from {OUR_MODULE} import ...`, at the top of the file"
    other = f"cannot be imported; a problem is one file, which may use numpy, {', '.join(MODULES[:-1])}"
    package = "random" if "random" in module else package
    return f"`{module}` " + next((cure for names, cure in CURES.items() if package in names.split()), other)


def loaded_statements(tree: ast.Module) -> Iterator[ast.stmt]:
    """Our own words come as built-ins, and the teacher's trials under `__main__` are left out."""
    for statement in tree.body:
        if not (
            _is_main(statement) or (isinstance(statement, ast.ImportFrom) and statement.module == OUR_MODULE)
        ):
            yield statement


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


def _is_main(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'"


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.id for each in nodes for node in ast.walk(each) if isinstance(node, ast.Name)}


@lru_cache(256)
def _global_names(definition: str) -> frozenset[str]:
    """The names that a function or a class looks up in its module. Most mutants leave most of these alone."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tables = [symtable.symtable(definition, "", "exec")]
    except SyntaxError:  # Compiling the file reports it.
        return frozenset()
    for table in tables:
        tables += table.get_children()
    symbols = ((table, symbol) for table in tables for symbol in table.get_symbols())
    # A class's body may read a global before it binds that name.
    return frozenset(
        symbol.get_name() for table, symbol in symbols if symbol.is_global() or table.get_type() == "class"
    )


def bound_names(statement: ast.stmt) -> set[str]:
    """The top-level names that a statement binds, or whose objects it may change."""
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Import(aliases) | ast.ImportFrom(_, aliases):
            return {each.asname or each.name.partition(".")[0] for each in aliases}
        case ast.Assign(targets):
            return _names(targets)
        case ast.AugAssign(target) | ast.AnnAssign(target) | ast.Expr(ast.Call(ast.Attribute(target))):
            return _names([target])
    inner = (each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.stmt))
    return _names([statement.target] if isinstance(statement, ast.For) else []).union(
        *map(bound_names, inner)
    )
