"""Rewriting a teacher's code, so that it counts its steps and runs on any kind of number."""

import ast
import warnings
from collections.abc import Iterable
from copy import deepcopy
from itertools import count
from types import CodeType

from rulejudge.arithmetic.numbers import FILENAME
from rulejudge.define.names import names_in

SELECTING_METHODS = ("sort", "index", "most_common")
CLIPPING = ("maximum", "minimum", "clip")
REDUCING = ("sum", "prod", "mean", "dot", "max", "min")
ORDERS = {ast.Lt: "lt", ast.LtE: "le", ast.Gt: "gt", ast.GtE: "ge"}
COMPARISONS = {**ORDERS, ast.Eq: "eq", ast.NotEq: "ne"}


def compile_rewritten(
    statements: Iterable[ast.stmt], is_native: bool, edited_lines: range = range(0), is_traced: bool = False
) -> CodeType:
    """The code of some statements, which are rewritten in place."""
    rewriter = (_Tracing if is_traced else _Counting if is_native else _Wrapping)(edited_lines)
    module = rewriter.visit(ast.Module(list(statements), []))
    with warnings.catch_warnings(action="ignore"):  # Some mutants are nonsense, such as `1[i]`.
        return compile(module, FILENAME, "exec", dont_inherit=True)


# Each new node gets its place as it is made. A pass to fill them in would cost a quarter of a mutant's time.
def _name(name: str, place: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Name(name, ast.Load()), place)


def _constant(text: str, place: ast.AST) -> ast.expr:
    return ast.copy_location(ast.Constant(text), place)


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(_name(name, arguments[0]), list(arguments), []), arguments[0])


def _step(place: ast.AST) -> ast.expr:
    return _call("_next", _name("_steps", place))


def _after_a_step(value: ast.expr) -> ast.expr:
    return ast.copy_location(ast.BoolOp(ast.And(), [_step(value), value]), value)


class _Counting(ast.NodeTransformer):
    """Makes code count its steps, which are passes through loops and calls.

    Unlike seconds, steps are the same on every machine.
    """

    def __init__(self, edited_lines: range) -> None:
        self._edited_lines, self._whiles = edited_lines, 0

    # Most nodes are leaves, and the default would look through their fields.
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return node

    def visit_For(self, node: ast.For | ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = _call("_counted", node.iter, _name("_steps", node.iter))
        return node

    visit_comprehension = visit_For

    def visit_While(self, node: ast.While) -> ast.AST:
        self._whiles += 1
        self.generic_visit(node)
        self._whiles -= 1
        node.test = _after_a_step(node.test)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.copy_location(ast.Expr(_step(node.body[0])), node.body[0]))
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.generic_visit(node)
        node.body = _after_a_step(node.body)
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        if node.type is None or ast.unparse(node.type) == "BaseException":
            node.type = _name("Exception", node)
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow):
            return _call("_power", node.left, node.right)
        node.right = self._operand(node.op, node.right)
        return node

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        may_grow = any(isinstance(each, ast.BinOp) for each in ast.walk(node.value))
        self.generic_visit(node)
        return [node, *(self._size_checks(*node.targets) if may_grow else ())]

    def _size_checks(self, *targets: ast.expr) -> list[ast.stmt]:
        """Return statements that check the size of the assigned variables, inside a `while` loop.

        In an endless loop, a growing integer would make each step slower than the last.
        """
        names = [each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)]
        return [
            ast.copy_location(ast.Expr(_call("_bounded", _name(each.id, each))), each)
            for each in names
            if self._whiles and isinstance(each.ctx, ast.Store)
        ]

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow):
            (base := deepcopy(node.target)).ctx = ast.Load()
            value = _call("_update", _name("_power", node), base, node.value)
            return ast.copy_location(ast.Assign([node.target], value), node)
        node.value = self._operand(node.op, node.value)
        return [node, *self._size_checks(node.target)]

    def _operand(self, operator: ast.operator, value: ast.expr) -> ast.expr:
        is_suspect = isinstance(operator, ast.Mult) and value.lineno in self._edited_lines
        return _call("_bounded", value) if is_suspect else value


class _Tracing(_Counting):
    """Makes each condition report its outcome, and each product, sum and delicate argument its value."""

    def __init__(self, edited_lines: range) -> None:
        super().__init__(edited_lines)
        self._places = count()

    def _place(self, node: ast.expr | ast.stmt) -> ast.expr:
        return _constant(f"{node.lineno}.{next(self._places)}", node)

    def _watched(self, value: ast.expr) -> ast.expr:
        return _call("_watch", value, self._place(value))

    def _condition(self, test: ast.expr) -> ast.expr:
        """Make a condition report its outcome. A comparison is left alone, as it reports by itself."""
        if isinstance(test, ast.BoolOp):
            return ast.copy_location(ast.BoolOp(test.op, list(map(self._condition, test.values))), test)
        if isinstance(test, ast.Compare | ast.Constant):
            return test
        return _call("_branch", test, self._place(test))

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.If | ast.IfExp | ast.While):
            node.test = self._condition(node.test)
        elif isinstance(node, ast.comprehension):
            node.ifs = list(map(self._condition, node.ifs))
        return super().generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        if len(node.ops) == 1 and type(node.ops[0]) in COMPARISONS:
            return _call("_compare", _function_of(node), node.left, node.comparators[0], self._place(node))
        return _call("_branch", node, self._place(node))

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        if name == "where" and node.args and not isinstance(node.args[0], ast.Starred):
            node.args[0] = self._condition(node.args[0])
        self.generic_visit(node)
        if name in CLIPPING:
            node.func = _call("_clipping", node.func, self._place(node))
        if name in REDUCING and isinstance(node.func, ast.Attribute):
            return self._watched(node)
        if node.keywords or not node.args or any(isinstance(each, ast.Starred) for each in node.args):
            return node
        if name in ("min", "max") and len(node.args) == 2:
            return _call("_pick", node.func, *node.args, self._place(node))
        if name in ("exp", "log", "log2", "sqrt"):
            node.args[0] = self._watched(node.args[0])
        return self._watched(node) if name in ("sum", "prod") else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        result = super().visit_BinOp(node)
        if isinstance(node.op, ast.Div):
            node.right = self._watched(node.right)
        is_product = isinstance(node.op, ast.Mult | ast.MatMult | ast.Div | ast.Pow)
        return self._watched(result) if is_product else result

    def visit_Assign(self, node: ast.Assign) -> list[ast.stmt]:
        is_sum = isinstance(node.value, ast.BinOp) and isinstance(node.value.op, ast.Add | ast.Sub)
        statements = super().visit_Assign(node)
        if is_sum:
            node.value = self._watched(node.value)
        return statements

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST | list[ast.stmt]:
        """Report the target's new value by reading it again, unless that could have an effect."""
        target = deepcopy(node.target)
        statements = super().visit_AugAssign(node)
        has_effect = any(isinstance(each, ast.Call | ast.NamedExpr) for each in ast.walk(target))
        if has_effect or not isinstance(statements, list):
            return statements
        (value := deepcopy(target)).ctx = ast.Load()
        return [*statements, ast.copy_location(ast.Assign([target], self._watched(value)), node)]


def _function_of(node: ast.Compare) -> ast.expr:
    """The function of `operator` that a comparison applies."""
    return ast.copy_location(
        ast.Attribute(_name("_operator", node), COMPARISONS[type(node.ops[0])], ast.Load()), node
    )


class _Wrapping(_Counting):
    """Makes every source of floats give the run's own reals instead, even `/` on two integers."""

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, float) or node.value == float("inf"):
            return node
        return _call("_literal", _constant(repr(node.value), node))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        result = super().visit_BinOp(node)
        if isinstance(node.op, ast.Mod) and isinstance(getattr(node.left, "value", None), str):
            node.right = _call("_for_showing", node.right)
        return result

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node

    def _operand(self, operator: ast.operator, value: ast.expr) -> ast.expr:
        return _call("_divisor", value) if isinstance(operator, ast.Div) else value

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr in SELECTING_METHODS:
            node.func = _call("_method", node.func.value, _constant(node.func.attr, node))
        return node

    def visit_If(self, node: ast.If) -> ast.AST:
        contests = {id(each) for each in ast.walk(node.test) if keeps_the_best(each, node)}
        self.generic_visit(node)
        node.test = _Contests(contests).visit(node.test)
        return node


class _Contests(ast.NodeTransformer):
    def __init__(self, contests: set[int]) -> None:
        self._contests = contests

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if id(node) not in self._contests:
            return node
        return _call("_contest", _function_of(node), node.left, node.comparators[0])


def keeps_the_best(test: ast.AST, branch: ast.If) -> bool:
    """Whether the branch moves one side of a comparison to the other, as in `if x > best: best = x`."""
    if not (isinstance(test, ast.Compare) and len(test.ops) == 1 and type(test.ops[0]) in ORDERS):
        return False
    left, right = names_in([test.left]), names_in(test.comparators)
    for statement in branch.body:
        if isinstance(statement, ast.Assign):
            targets, values = names_in(statement.targets), names_in([statement.value])
            if any(targets & own and values & (other - own) for own, other in [(left, right), (right, left)]):
                return True
    return False
