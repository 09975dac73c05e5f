"""Choosing the top-level statements that some names depend on: a backward slice of a student's work.

A statement is kept if it may bind or change a global that those names reach. Doubt keeps it, since a needless
statement only costs time, while a missing one fails right work.
"""

from __future__ import annotations

import ast
import builtins
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from rulejudge.runtime.functions.effects import INTERPRETER, Effects, Scope, packages_of
from rulejudge.runtime.functions.statements import Statement

PRACTICE_FUNCTION = "practice_tests"
"""The function that the starter's own cells define and call."""
BIND_ANY_NAME = {"exec", "globals", "vars", "locals"}
READ_ANY_NAME = {"eval", *BIND_ANY_NAME}
LITERAL_NODES = (ast.Constant, ast.Tuple, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load)
IMPORTS = (ast.Import, ast.ImportFrom)
DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


class Step(NamedTuple):
    statement: Statement
    scope: Scope


def needed_steps(
    statements: Sequence[Statement], wanted: Collection[str], asked: Collection[str], own: Collection[str]
) -> list[Step]:
    """The statements to run for the `wanted` names, in order.

    The tests will call those that are `asked` for. `own` has the names of the student's modules.
    """
    steps = [step for statement in statements if (step := _step(statement))]
    bound = {name for step in steps if not step.statement.is_spare for name in step.scope.now.binds}
    steps = [step for step in steps if not (step.statement.is_spare and step.scope.now.binds <= bound)]
    return _Slice(steps, set(asked), own).steps_for(wanted)


def _step(statement: Statement) -> Step | None:
    try:
        scope = Scope([statement.node])
    except RecursionError:  # A sum of a thousand terms is too deep to visit, but not to run.
        scope = Scope(each for each in ast.walk(statement.node) if isinstance(each, ast.Name))
        scope.now.binds.add(getattr(statement.node, "name", "*"))
    is_practice = PRACTICE_FUNCTION in scope.now.reads | scope.now.binds
    return None if is_practice else Step(statement, scope)


class _Slice:
    def __init__(self, steps: Sequence[Step], asked: set[str], own: Collection[str]) -> None:
        self._steps, self._asked, self._own = steps, asked, {"", *own}
        self._sources: dict[str, set[str]] = defaultdict(set)
        """For each name, those from which it is made, or which its functions use."""
        self._users: dict[str, set[str]] = defaultdict(set)
        self._packages: dict[str, str] = {}
        """The package of each imported name."""
        self._plain: set[str] = set()
        """The names bound by imports, definitions and literals, which take no time to speak of."""
        self._unchanging: set[str] = set()
        """The names of functions, modules, built-ins and constants, which only an assignment changes."""
        self._index()
        self._callers = _closure(asked, self._users)

    def _index(self) -> None:
        changing = set()
        for (node, *_), scope in self._steps:
            reads = scope.now.reads | scope.later.reads
            for name in scope.now.binds | scope.now.stores:
                self._sources[name] |= reads
            for name in reads:
                self._users[name] |= scope.now.binds
            for each in scope.imports:
                names = (alias.asname or alias.name.partition(".")[0] for alias in each.names)
                self._packages |= dict.fromkeys(scope.now.binds.intersection(names), packages_of(each)[0])
            if isinstance(node, (*IMPORTS, *DEFINITIONS)) or _is_literal(node):
                self._plain |= scope.now.binds
            if isinstance(node, ast.ImportFrom) and packages_of(node)[0] in self._own:
                changing |= scope.now.binds
            elif not (_is_literal(node) or (isinstance(node, ast.FunctionDef) and not node.decorator_list)):
                changing |= scope.now.binds - self._packages.keys()
        self._unchanging = {*self._plain, *self._packages, *vars(builtins)} - changing

    def steps_for(self, wanted: Iterable[str]) -> list[Step]:
        needed = {INTERPRETER, *wanted}
        chosen: set[int] = set()
        while True:
            needed = _closure(needed, self._sources)
            if needed & READ_ANY_NAME:
                needed = _closure(needed | self._plain, self._sources)
            found = set(self._bearing_on(needed)) - chosen
            if not found:
                return [self._steps[index] for index in sorted(chosen)]
            chosen |= found
            for index in found:
                now, later = self._steps[index].scope.now, self._steps[index].scope.later
                if now.aliases & (needed - self._unchanging):
                    needed |= now.binds
                needed |= now.reads | later.reads

    def _bearing_on(self, needed: set[str]) -> Iterable[int]:
        """The index of each statement that may bind or change one of these names."""
        mutable = needed - self._unchanging
        packages = self._own | {self._packages[name] for name in needed & self._packages.keys()}

        def changes(effects: Effects) -> bool:
            return bool(
                needed & (effects.binds | effects.stores)
                or mutable & effects.receivers
                or "*" in effects.binds
                or BIND_ANY_NAME & effects.calls
            )

        def shares(effects: Effects) -> bool:
            return bool(mutable & effects.shares)

        # What an asked-for function changes, it changes again when a test calls it.
        changers, sharers = (
            _closure(
                (name for _, scope in self._steps if does(scope.later) for name in scope.now.binds),
                self._users,
                barrier=self._asked,
            )
            for does in (changes, shares)
        )
        for index, ((node, *_), scope) in enumerate(self._steps):
            now = scope.now
            started = now.calls | (now.shares & self._plain)
            # Code that tries the asked-for functions out hands them its data only to be read.
            is_trial = bool(now.calls & self._callers)
            if (
                changes(now)
                or started & changers
                or (not is_trial and (shares(now) or started & sharers))
                or self._is_setting(node, now, packages)
                or self._is_imported_for_effect(node, now)
            ):
                yield index

    def _is_imported_for_effect(self, node: ast.stmt, effects: Effects) -> bool:
        """Whether a statement imports a module of the student's that nothing here uses, as a plug-in is."""
        is_own = isinstance(node, ast.Import) and not self._own.isdisjoint(packages_of(node))
        return is_own and effects.binds.isdisjoint(self._users)

    def _is_setting(self, node: ast.stmt, effects: Effects, packages: set[str]) -> bool:
        """Whether a statement sets up one of the packages, as `getcontext().prec = 50` does."""
        if not isinstance(node, (ast.Expr, ast.Assign)) or effects.binds:
            return False
        has_data = any(name in self._sources for name in effects.reads - self._unchanging - effects.calls)
        return not (has_data or effects.calls & self._callers) and any(
            self._packages.get(name) in packages for name in effects.calls | effects.stores
        )


def _is_literal(node: ast.stmt) -> bool:
    if not isinstance(node, (ast.Assign, ast.AnnAssign)) or node.value is None:
        return False
    return all(isinstance(each, LITERAL_NODES) for each in ast.walk(node.value))


def _closure(starts: Iterable[str], edges: Mapping[str, set[str]], barrier: Collection[str] = ()) -> set[str]:
    found: set[str] = set()
    waiting = list(starts)
    while waiting:
        name = waiting.pop()
        if name not in found and name not in barrier:
            found.add(name)
            waiting += edges.get(name, ())
    return found
