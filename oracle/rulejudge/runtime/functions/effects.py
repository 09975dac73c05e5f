"""What a statement does to global names, as far as its text shows."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable

INTERPRETER = "<interpreter>"
"""A stand-in among the names for what all code depends on, such as the path of imports."""
INTERPRETER_SETTINGS = (
    *("sys.path", "sys.set", "sys.modules", "os.chdir", "os.environ", "os.mkdir", "os.makedirs"),
    *("np.seterr", "numpy.seterr", "warnings.filterwarnings", "warnings.simplefilter"),
)
FILE_NAME = re.compile(r"[\w-]{1,100}\.[a-z]{2,4}")
"""A file's name. It stands among the names too, since one statement may write what another reads."""
ONLY_READ_ARGUMENTS = ("print", "display", "len", "range", "str", "repr", "int", "float", "isinstance")


class Effects:
    def __init__(self) -> None:
        self.reads: set[str] = set()
        self.binds: set[str] = set()
        self.stores: set[str] = set()
        """The names of which an item or an attribute is assigned to."""
        self.calls: set[str] = set()
        """The names that are called, or have a method called."""
        self.receivers: set[str] = set()
        """The names that have a method called."""
        self.shares: set[str] = set()
        """The names that are passed to a function, or given another name, under which they may be changed."""
        self.aliases: set[str] = set()
        """The names that are given another name."""

    def include(self, other: Effects, local: Iterable[str] = ()) -> None:
        for kind, names in vars(other).items():
            vars(self)[kind] |= names.difference(local)


class Scope(ast.NodeVisitor):
    """The effects of some code: `now` as it runs, and `later` when the functions that it defines do."""

    def __init__(self, nodes: Iterable[ast.AST]) -> None:
        self.now, self.later = Effects(), Effects()
        self.declared_global: set[str] = set()
        self.imports: list[ast.Import | ast.ImportFrom] = []
        """The import statements, at any depth."""
        self._visit_all(nodes)

    def _visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def _inner(self, nodes: Iterable[ast.AST]) -> Scope:
        inner = Scope(nodes)
        self.imports += inner.imports
        return inner

    def visit_Name(self, node: ast.Name) -> None:
        (self.now.reads if isinstance(node.ctx, ast.Load) else self.now.binds).add(node.id)

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str) and FILE_NAME.fullmatch(node.value):
            self.now.reads.add(node.value)
            self.now.shares.add(node.value)

    def visit_MatchAs(self, node: ast.AST) -> None:
        self.now.binds.update(filter(None, [getattr(node, "name", None), getattr(node, "rest", None)]))
        self.generic_visit(node)

    visit_MatchStar = visit_MatchMapping = visit_MatchAs

    def visit_Global(self, node: ast.Global) -> None:
        self.declared_global.update(node.names)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        self.imports.append(node)
        self.now.binds.update(alias.asname or alias.name.partition(".")[0] for alias in node.names)
        self.now.reads.update(f"{package}.py" for package in packages_of(node))

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        self.visit_Import(node)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.now.stores |= _roots(node)
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):  # noqa: SIM102
            if f"{node.value.id}.{node.attr}".startswith(INTERPRETER_SETTINGS):
                self.now.shares.add(INTERPRETER)
        self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> None:
        self.visit_Attribute(node)

    def visit_Call(self, node: ast.Call) -> None:
        if isinstance(node.func, ast.Name):
            self.now.calls.add(node.func.id)
        else:
            self.now.calls |= _roots(node.func)
            self.now.receivers |= _roots(node.func)
        if getattr(node.func, "id", "") not in ONLY_READ_ARGUMENTS:
            self.now.shares.update(*map(_roots, [*node.args, *(each.value for each in node.keywords)]))
        self.generic_visit(node)

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign | ast.Return) -> None:
        self._alias(_roots(node.value))
        self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        self.visit_Assign(node)

    def visit_Return(self, node: ast.Return) -> None:
        self.visit_Assign(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.now.reads |= _roots(node.target)
        self.generic_visit(node)

    def visit_For(self, node: ast.For) -> None:
        self._alias(_roots(node.iter).union(*map(_roots, getattr(node.iter, "args", ()))))
        self.generic_visit(node)

    def _alias(self, names: set[str]) -> None:
        self.now.aliases |= names
        self.now.shares |= names

    def visit_FunctionDef(self, node: ast.FunctionDef) -> None:
        self._define(node)
        if node.decorator_list:  # Annotations are not evaluated, unless a decorator asks for them.
            self._visit_all([*node.args.args, node.returns])
        self._function(node.args, node.body)

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self.now.include(self._function(node.args, [node.body]))

    def _function(self, parameters: ast.arguments, body: Iterable[ast.AST]) -> Effects:
        defaults = [*parameters.defaults, *parameters.kw_defaults]
        self._visit_all(defaults)
        self.later.shares.update(*map(_roots, defaults))
        inner, effects = self._inner(body), Effects()
        local = {each.arg for each in ast.iter_child_nodes(parameters) if isinstance(each, ast.arg)}
        local |= inner.now.binds - inner.declared_global
        effects.include(inner.now, local)
        effects.include(inner.later, local)
        self.later.include(effects)
        return effects

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self._define(node)
        self._visit_all([*node.bases, *node.keywords])
        # A base or a metaclass may keep a list of its classes.
        makers = set().union(*map(_roots, [*node.bases, *(each.value for each in node.keywords)]))
        self.now.receivers |= makers
        self.now.calls |= makers
        attributes: set[str] = set()
        for statement in node.body:
            inner = self._inner([statement])
            bound, inner.now.binds = inner.now.binds, set()
            self.now.include(inner.now, attributes)
            self.later.include(inner.later)
            attributes |= bound

    def _define(self, node: ast.FunctionDef | ast.ClassDef) -> None:
        self.now.binds.add(node.name)
        self._visit_all(ast.Call(decorator, [], []) for decorator in node.decorator_list)

    def generic_visit(self, node: ast.AST) -> None:
        if isinstance(node, (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)):
            self.visit(node.generators[0].iter)
            inner = self._inner(ast.iter_child_nodes(node))
            local = Scope(each.target for each in node.generators).now.binds
            self.now.include(inner.now, local)
            self.later.include(inner.later, local)
        else:
            super().generic_visit(node)


def packages_of(node: ast.Import | ast.ImportFrom) -> list[str]:
    """The top-level packages that a statement imports from. That of a relative import has no name."""
    if isinstance(node, ast.ImportFrom):
        return ["" if node.level else (node.module or "").partition(".")[0]]
    return [alias.name.partition(".")[0] for alias in node.names]


def _roots(node: ast.AST | None) -> set[str]:
    """The names whose objects an expression may give, or give a part of."""
    if isinstance(node, ast.Name):
        return {node.id}
    if isinstance(node, (ast.Attribute, ast.Subscript, ast.Starred)):
        return _roots(node.value)
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        return _roots(node.func)
    if isinstance(node, (ast.Tuple, ast.List, ast.Dict, ast.IfExp, ast.BoolOp)):
        return set().union(*map(_roots, ast.iter_child_nodes(node)))
    return set()
