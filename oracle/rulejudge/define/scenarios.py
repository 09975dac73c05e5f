"""The public part of a function question: its parameters, what it asks for, and its scenario's code."""

import ast
import inspect
from collections.abc import Callable, Collection, Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

from rulejudge.define.names import bound_names
from rulejudge.define.source import ProblemSource, is_definition
from rulejudge.runtime.functions.calls import WRAPPERS, Parameter
from rulejudge.schema.fields.choice import Choice
from rulejudge.schema.layout import Layout


def parameters_of(
    function: Callable[..., Any], layouts: Mapping[str, Layout], by_keyword: bool = False
) -> tuple[Parameter, ...]:
    """The fields that a function takes. They go by position, until one is skipped or is keyword-only."""
    found: list[Parameter] = []
    for each in inspect.signature(function).parameters.values():
        if each.kind is each.VAR_KEYWORD:
            taken = {parameter.name for parameter in found}
            found += [parameter_of(layout, True) for name, layout in layouts.items() if name not in taken]
        elif each.name in layouts:
            found.append(parameter_of(layouts[each.name], by_keyword or each.kind is each.KEYWORD_ONLY))
        else:
            by_keyword = True
    return tuple(found)


def parameter_of(layout: Layout, is_keyword: bool = False) -> Parameter:
    field, depth = layout.field, len(layout.axes) - layout.rank
    types = set(map(type, field.values)) if isinstance(field, Choice) else {field.value_type}
    if not layout.rank or str in types:
        return Parameter(layout.name, is_keyword=is_keyword)
    dtype = "bool_" if types == {bool} else "int64" if types <= {bool, int} else "float64"
    return Parameter(
        layout.name, dtype, tuple(str(size) for size, _ in layout.axes[depth:]), depth, is_keyword
    )


def scenario_source(source: ProblemSource, asks_for: Collection[str], secret: Mapping[str, str]) -> str:
    """A scenario with what it needs. `secret` has each solution and each function that supports one."""
    # What only a guarantee uses is as secret as the guarantee.
    whole = source.statements_for(source.tree, [source.entry], leaving_out=asks_for)
    public = replace(source, text=code_of([_WithoutGuarantees().visit(deepcopy(each)) for each in whole]))
    statements = public.statements_for(public.tree, [source.entry])
    for name in (name for each in statements if is_definition(each) for name in bound_names(each)):
        if name in secret:
            role = "a solution" if secret[name] == name else f"a part of the solution `{secret[name]}`"
            fault = f"the scenario `{source.entry}` is public, but uses `{name}`, which is {role}"
            cure = "add that to `asks_for`, or give the scenario a function of its own"
            raise source.error(source.line_of(source.entry), f"{fault}; {cure}")
    return code_of(statements)


def code_of(statements: list[ast.stmt]) -> str:
    """The statements as text, with two blank lines about each definition."""
    texts = [
        f"\n\n{ast.unparse(each)}\n\n" if is_definition(each) else ast.unparse(each) for each in statements
    ]
    return "\n".join(texts).replace("\n" * 5, "\n" * 3).strip() + "\n"


class _WithoutGuarantees(ast.NodeTransformer):
    """Removes each `require`, which often states a formula of the solution."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if getattr(getattr(node.value, "func", None), "id", None) == "require" else node

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        if getattr(node, "body", None) == []:
            node.body = [ast.Pass()]  # type: ignore[attr-defined]
        return node


def result_names(function: ast.FunctionDef) -> tuple[str, ...]:
    """The names of the parts of the tuple that a function returns last, or the keys of its dictionary."""
    last = function.body[-1]
    match _unwrapped(last.value) if isinstance(last, ast.Return) else None:
        case ast.Tuple(parts):
            names = [getattr(_unwrapped(part), "id", "") for part in parts]
            return tuple(
                name if name and names.count(name) == 1 else f"result[{index}]"
                for index, name in enumerate(names)
            )
        case ast.Dict(keys):
            return tuple(str(key.value) for key in keys if isinstance(key, ast.Constant))
    return ()


def _unwrapped(node: ast.expr | None) -> ast.expr | None:
    match node:
        case ast.Call(ast.Name(name), [inner, *_]) if name in (*WRAPPERS, "float", "int"):
            return inner
    return node
