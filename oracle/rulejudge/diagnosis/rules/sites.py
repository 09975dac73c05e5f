"""A place in a solution's code, with what a rule needs to know of it, and the record of a rule."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rulejudge.define.source import Edit, ProblemSource
from rulejudge.runtime.messages import Message

ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.ListComp)
TIGHT = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Attribute, ast.Starred)
LOOPS = (ast.For, ast.While)


class Change(NamedTuple):
    """One way to apply a rule at a site."""

    edit: Edit
    habit: str = ""
    """A key under which one rule's changes are also made all at once, as a student repeats a mistake."""
    names: Mapping[str, str] = {}
    """The arguments of the rule's description. They are names from the statement."""
    further_edits: Sequence[Edit] = ()


Finder = Callable[["Site"], Iterable[Change]]


class Rule:
    """A kind of mistake: the patterns in which it can be made, with their rewrites, and the advice."""

    def __init__(self, description: str, advice: str, *finders: Finder, name: str) -> None:
        """Make a rule whose description completes "matches a solution that ...".

        Neither the description nor the advice may depend on the code.
        """
        self.name, self.description, self.advice, self.finders = name, description, Message(advice), finders


@dataclass(frozen=True)
class Inputs:
    """A solution's single numbers and arrays of reals, by the names that the statement gives them."""

    sizes: Sequence[str] = ()
    reals: Sequence[str] = ()
    caps: Mapping[str, int] = field(default_factory=dict)
    """Half of the limit of each number of steps."""
    arrays: Sequence[str] = ()
    """The names of a function's arrays. A program's are lists, which take no arithmetic."""


@dataclass(frozen=True, eq=False)
class Site:
    source: ProblemSource
    inputs: Inputs
    node: ast.AST
    parent: Site | None = None

    def walk(self) -> Iterator[Site]:
        """This site and those within it. Guarantees, labels and annotations reach no output."""
        node = self.node
        is_guarantee = (
            called(getattr(node, "value", None) if isinstance(node, ast.Expr) else node) == "require"
        )
        if is_guarantee or isinstance(node, ast.JoinedStr | ast.arguments | ast.Assert | ast.pattern):
            return
        yield self
        skipped = [getattr(node, "returns", None), getattr(node, "annotation", None)]
        skipped += getattr(node, "decorator_list", [])
        if isinstance(node, ast.Call) and called(node) in ("integers", "reals"):
            skipped += [
                *node.args[:1],
                *node.args[2:],
                *(each for each in node.keywords if each.arg != "values"),
            ]
        for child in ast.iter_child_nodes(node):
            if child not in skipped and not isinstance(child, ast.expr_context):
                yield from Site(self.source, self.inputs, child, self).walk()

    def ancestors(self) -> Iterator[Site]:
        """The sites that hold this one, from the nearest."""
        site = self.parent
        while site:
            yield site
            site = site.parent

    @property
    def holder(self) -> ast.AST | None:
        return self.parent.node if self.parent else None

    @cached_property
    def function(self) -> Site:
        """The outermost function that holds this site, or else the whole code."""
        chain = [self, *self.ancestors()]
        return next((each for each in reversed(chain) if isinstance(each.node, ast.FunctionDef)), chain[-1])

    @cached_property
    def inner(self) -> list[Site]:
        return list(self.walk())

    @cached_property
    def sizes(self) -> list[str]:
        """The names that hold sizes here: those of the input, and those taken from a length or a shape."""
        if self.function is not self:
            return self.function.sizes
        found = list(self.inputs.sizes)
        for site in self.inner:
            match site.node:
                case ast.Assign([target], value) if _is_extent(value):
                    targets = getattr(target, "elts", [target])
                    found += [each.id for each in targets if isinstance(each, ast.Name)]
        return list(dict.fromkeys(found))

    def is_count(self, node: ast.AST) -> bool:
        """Whether an expression is made of sizes and whole numbers."""
        match node:
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right):
                return self.is_count(left) and self.is_count(right)
            case ast.Name(name):
                return name in self.sizes
            case ast.Constant(value):
                return type(value) is int
        return _is_extent(node)

    @cached_property
    def modules(self) -> dict[str, str]:
        """The name under which the file imports each module."""
        if self.parent:
            return self.parent.modules
        imports = (node for node in ast.walk(self.source.tree) if isinstance(node, ast.Import))
        return {alias.name: alias.asname or alias.name for node in imports for alias in node.names}

    def text_of(self, node: ast.AST) -> str:
        assert isinstance(node, ast.expr | ast.stmt)
        return self.source.text[slice(*self.source.span(node))]

    def edit(self, new: ast.AST) -> Edit:
        """The edit that puts another node here."""
        assert isinstance(self.node, ast.expr | ast.stmt)
        text = ast.unparse(ast.copy_location(new, self.node) if isinstance(new, ast.stmt) else new)
        if isinstance(new, ast.For):  # On one line, it fits at any indentation.
            text = text.replace(":\n    ", ": ")
        is_subscripted = isinstance(self.holder, ast.Subscript) and self.node is self.holder.value
        is_tight = isinstance(self.holder, TIGHT) or is_subscripted
        return Edit(
            *self.source.span(self.node), f"({text})" if is_tight and not isinstance(new, ATOMS) else text
        )

    def renamed(self, name: str) -> Edit:
        return self.edit(ast.Name(name, ast.Load()))

    @cached_property
    def read_name(self) -> str:
        """The variable that is read here, or nothing."""
        return name_of(self.node) if isinstance(getattr(self.node, "ctx", None), ast.Load) else ""


def called(node: ast.AST | None) -> str | None:
    """The name of the function or method that a node calls, without its module or object."""
    if not isinstance(node, ast.Call):
        return None
    return getattr(node.func, "id", None) or getattr(node.func, "attr", None)


def name_of(node: ast.AST) -> str:
    """The variable that an expression is, or nothing. An attribute of `self` counts as one."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(ast.Name("self"), name):
            return f"self.{name}"
    return ""


def _is_extent(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(_, "shape" | "size") | ast.Subscript(ast.Attribute(_, "shape")):
            return True
        case ast.Tuple(items):
            return all(map(_is_extent, items))
    return called(node) == "len"


def merged(source: ProblemSource, edits: Iterable[Edit]) -> Edit:
    """One edit that makes several. One that overlaps an earlier one is left out."""
    first, *others = sorted(set(edits))
    end, text = first.end, first.text
    for edit in others:
        if edit.start >= end:
            end, text = edit.end, text + source.text[end : edit.start] + edit.text
    return Edit(first.start, end, text)
