"""How `solve` uses its parameters: as a choice of mode, or in a guarantee that narrows their limits."""

import ast
from collections.abc import Collection, Iterator, Mapping

from rulejudge.define.source import ProblemSource


def guarantees_on(source: ProblemSource, parameters: Collection[str]) -> list[str]:
    """The sentences of the guarantees that depend on these fields alone, as `2 * k < n` does."""
    sentences = []
    for node in ast.walk(source.tree):
        match node:
            case ast.Call(ast.Name("require"), [condition, ast.Constant(str(sentence))]):
                names = {each.id for each in ast.walk(condition) if isinstance(each, ast.Name)}
                if names <= {*parameters, "min", "max", "abs", "math"}:
                    sentences.append(sentence)
    return sentences


def is_switch(source: ProblemSource, name: str) -> bool:
    """Whether `solve` uses a field only to branch or to look something up, itself or in its functions."""
    functions = {each.name: each for each in source.tree.body if isinstance(each, ast.FunctionDef)}
    uses = list(_uses(functions, source.entry, name, set()))
    return bool(uses) and all(uses)


def _uses(
    functions: Mapping[str, ast.FunctionDef], function: str, name: str, seen: set[tuple[str, str]]
) -> Iterator[bool]:
    """For each use of a parameter, whether it selects something."""
    if function not in functions or (function, name) in seen:
        return
    seen.add((function, name))
    for parent in ast.walk(functions[function]):
        for node in ast.iter_child_nodes(parent):
            value = node.value if isinstance(node, ast.keyword) else node
            if not (isinstance(value, ast.Name) and value.id == name) or isinstance(parent, ast.keyword):
                continue
            if isinstance(parent, ast.Call) and (called := getattr(parent.func, "id", "")) in functions:
                for parameter in _parameters_given(functions[called], parent, node):
                    yield from _uses(functions, called, parameter, seen)
            else:
                yield _selects(parent, node)


def _parameters_given(function: ast.FunctionDef, call: ast.Call, argument: ast.AST) -> list[str]:
    if isinstance(argument, ast.keyword):
        return [argument.arg or ""]
    pairs = zip(function.args.args, call.args, strict=False)
    return [parameter.arg for parameter, each in pairs if each is argument]


def _selects(parent: ast.AST, node: ast.AST) -> bool:
    match parent:
        case ast.Compare(left, _, comparators):
            others = [each for each in (left, *comparators) if each is not node]
            names = [name.id for each in others for name in ast.walk(each) if isinstance(name, ast.Name)]
            return all(name.isupper() for name in names)
        case ast.If(test) | ast.IfExp(test) | ast.Match(test) | ast.Subscript(_, test):
            return node is test
    return isinstance(parent, ast.BoolOp | ast.FormattedValue) or isinstance(
        getattr(parent, "op", None), ast.Not
    )
