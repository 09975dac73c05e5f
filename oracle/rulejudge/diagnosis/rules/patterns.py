"""The words in which rules give their patterns and rewrites.

Both are Python. A capital letter stands for any expression, and a function for itself in any module. A
pattern such as `A + B` also finds `A += B`. A rewrite may use `np`, and then applies only where the file
imports NumPy; `greater`, `lesser` and `rounded` are `max`, `min` and `round` for numbers or arrays.
"""

import ast
from collections.abc import Callable, Iterator, Mapping
from copy import copy

from rulejudge.define.source import Edit
from rulejudge.diagnosis.rules.sites import ATOMS, Change, Finder, Site, called

Holes = dict[str, ast.AST]
Condition = Callable[[Site, Holes], object]
ELEMENTWISE = {"greater": ("max", "maximum"), "lesser": ("min", "minimum"), "rounded": ("round", "round")}


def pattern(old: str, *rewrites: str, where: Condition = lambda site, holes: True) -> Finder:
    """A finder that gives each of the rewrites wherever the code fits the pattern."""
    model = _parsed(old)

    def find(site: Site) -> Iterator[Change]:
        node = site.node
        if isinstance(node, ast.AugAssign) and isinstance(model, ast.BinOp):
            node = ast.BinOp(node.target, node.op, node.value)
        holes: Holes = {}
        is_written = isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        if not is_written and _fits(model, node, holes) and where(site, holes):
            for rewrite in rewrites:
                if edit := rewritten(site, rewrite, holes):
                    lost = [ast.unparse(part) for name, part in holes.items() if name not in rewrite]
                    # A student may drop one divisor everywhere, or every divisor of one form.
                    yield Change(edit, " ".join([old, rewrite, *lost]))
                    yield Change(edit, f"{old} {rewrite} anywhere")

    return find


def rewritten(site: Site, rewrite: str, holes: Mapping[str, ast.AST]) -> Edit | None:
    """The edit that puts a rewrite at a site, or None if the rewrite needs NumPy and the file has none."""
    numpy = site.modules.get("numpy")
    if "np." in rewrite and not numpy:
        return None
    words = {name: f"{numpy}.{array}" if numpy else plain for name, (plain, array) in ELEMENTWISE.items()}
    filling: Holes = {name: ast.Name(text) for name, text in {**words, "np": numpy or ""}.items()}
    # These keep their own text, so that a diff shows nothing but the change.
    for name, part in holes.items():
        filling[name] = ast.Name(site.text_of(part)) if isinstance(part, ATOMS) else part
    new = _Filling(filling).visit(_parsed(rewrite))
    if isinstance(site.node, ast.AugAssign) and isinstance(new, ast.expr):
        new = _assigned(site, site.node.target, new)
    return site.edit(new)


def _assigned(site: Site, target: ast.expr, value: ast.expr) -> ast.stmt:
    """The statement that gives the target this value, in place if it can."""
    name = site.text_of(target)
    if ast.unparse(value) == name:
        return ast.Pass()
    if isinstance(value, ast.BinOp) and ast.unparse(value.left) == name:
        return ast.AugAssign(ast.Name(name), value.op, value.right)
    return ast.Assign([ast.Name(name)], value)


def _parsed(text: str) -> ast.AST:
    [statement] = ast.parse(text).body
    return statement.value if isinstance(statement, ast.Expr) else statement


class _Filling(ast.NodeTransformer):
    def __init__(self, holes: Holes) -> None:
        self._holes = holes

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._holes.get(node.id, node)


def _fits(model: object, node: object, holes: Holes) -> bool:
    """Whether a node has the form of a pattern. The holes are filled on the way."""
    if isinstance(model, ast.Name) and model.id.isupper():
        if not isinstance(node, ast.expr) or isinstance(node, ast.Slice | ast.Starred):
            return False
        known = holes.setdefault(model.id, node)
        return known is node or ast.unparse(known) == ast.unparse(node)
    if type(model) is not type(node):
        return False
    if isinstance(model, ast.Call) and isinstance(model.func, ast.Name):
        assert isinstance(node, ast.Call)
        holes[model.func.id] = node.func
        arguments = [model.args, model.keywords], [node.args, node.keywords]
        return called(node) == model.func.id and _fits(*arguments, holes)
    if isinstance(model, ast.AST):
        fields = (name for name in model._fields if name != "ctx")
        return all(_fits(getattr(model, name), getattr(node, name), holes) for name in fields)
    if isinstance(model, list):
        assert isinstance(node, list)
        return len(model) == len(node) and all(_fits(*pair, holes) for pair in zip(model, node, strict=True))
    return model == node


def within(holds: Callable[[Site], object], *rewrites: str) -> Finder:
    """A finder that rewrites any expression, as `A`, at the sites where something holds."""
    return pattern("A", *rewrites, where=lambda site, holes: holds(site))


def is_argument(*functions: str) -> Callable[[Site], bool]:
    """A test for the only positional argument of one of these functions."""
    return lambda site: called(site.holder) in functions and getattr(site.holder, "args", None) == [site.node]


def renamed(*pairs: tuple[str, str]) -> Finder:
    """A finder that calls another function or method of the same module or object."""

    def find(site: Site) -> Iterator[Change]:
        for old, new in pairs:
            if isinstance(site.node, ast.Call) and called(site.node) == old:
                start, end = site.source.span(site.node.func)
                yield Change(Edit(start, end, site.text_of(site.node.func).removesuffix(old) + new), old)

    return find


def with_keyword(site: Site, name: str, value: str | None) -> Edit:
    """The edit that gives the call at a site a keyword argument, or with None takes it away."""
    call = copy(site.node)
    assert isinstance(call, ast.Call)
    call.keywords = [each for each in call.keywords if each.arg != name]
    call.keywords += [ast.keyword(name, ast.Name(value))] if value else []
    return site.edit(call)


def keyword_of(site: Site, name: str) -> str | None:
    """The text of a keyword argument of the call at a site."""
    keywords = site.node.keywords if isinstance(site.node, ast.Call) else []
    return next((ast.unparse(each.value) for each in keywords if each.arg == name), None)


def without_keyword(name: str) -> Finder:
    return lambda site: [Change(with_keyword(site, name, None), name)] if keyword_of(site, name) else []
