"""Change a right Python SOLUTION in every small way, and print the mutants that pass the pack in DIR."""

import ast
import copy
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import click

from rulejudge.cli.display import print_table, showing_progress
from rulejudge.cli.options import workers_options
from rulejudge.errors import RejectedError
from rulejudge.files import StrPath, read_bytes
from rulejudge.packs.manifest import open_pack
from rulejudge.running.programs import Program, Runner, build
from rulejudge.running.results import JudgeConfig, Test, judge_run
from rulejudge.running.settings import Limits, Settings
from rulejudge.running.sources import read_source
from rulejudge.running.verdicts import Verdict
from rulejudge.workers import Progress, map_in_order, no_progress, workers_for

PATIENT = Limits(seconds=60)
"""A mutant should die of its mistake, not of a busy machine."""
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Mult],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.USub: [ast.UAdd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt, ast.NotEq],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt, ast.NotEq],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Is: [ast.IsNot],
}
BOUNDS = ["range(1, {})", "range({} - 1)", "range({} + 1)"]
NUDGES = ["({}) + 1e-9", "({}) * (1 + 1e-7)", "round({}, 8)", "abs({})", "min({}, 100)", "max({}, -100)"]


class Mutant(NamedTuple):
    line: int
    before: str
    after: str
    source: str


def mutants(source: str) -> list[Mutant]:
    """Each program that differs from the source in one operator, constant, bound, value or statement."""
    found = {}
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.expr | ast.stmt):
            for change in _changes(node):
                # The copy takes the change wherever it would have copied the node.
                text = ast.unparse(copy.deepcopy(tree, {id(node): change}))
                found[text] = Mutant(node.lineno, ast.unparse(node), ast.unparse(change), text)
    return sorted(found.values())


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.BinOp(left, operator, right):
            yield from (ast.BinOp(left, other(), right) for other in OPERATORS.get(type(operator), []))
            yield from (left, right)
            yield from _wrapped(node, NUDGES)
        case ast.UnaryOp(operator, operand):
            yield from (ast.UnaryOp(other(), operand) for other in OPERATORS.get(type(operator), []))
        case ast.BoolOp(operator, values):
            yield from (ast.BoolOp(other(), values) for other in OPERATORS[type(operator)])
        case ast.Compare(left, [operator], rights):
            yield from (ast.Compare(left, [other()], rights) for other in OPERATORS.get(type(operator), []))
            if isinstance(operator, ast.Lt | ast.LtE | ast.Gt | ast.GtE):
                for right in _wrapped(rights[0], ["({}) + 1e-12", "({}) - 1e-12"]):
                    yield ast.Compare(left, [operator], [right])
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + step) for step in (-1, 1))
        case ast.Call(ast.Name("range"), [bound]):
            yield from _wrapped(bound, BOUNDS)
        case ast.Call(ast.Name("sum" | "sorted" | "len"), [items]):
            yield ast.Call(node.func, list(_wrapped(items, ["list({})[1:]"])), [])
            yield from _wrapped(items, ["list({})"] if ast.unparse(node.func) == "sorted" else [])
        case ast.AugAssign(target, operator, value):
            yield ast.copy_location(ast.Assign([target], value), node)
            yield from (ast.AugAssign(target, other(), value) for other in OPERATORS.get(type(operator), []))
            yield ast.Pass()
        case ast.Assign() | ast.Expr(ast.Call()):
            yield ast.Pass()


def _wrapped(node: ast.expr, patterns: Sequence[str]) -> Iterator[ast.expr]:
    return (ast.parse(pattern.format(ast.unparse(node)), mode="eval").body for pattern in patterns)


def survivors(
    solution: StrPath,
    directory: StrPath,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Progress = no_progress,
) -> tuple[list[Mutant], int]:
    """The mutants that pass every test of a pack, and how many there were in all."""
    pack, source = open_pack(directory), read_source(solution)
    config = JudgeConfig(pack.problem, pack.tolerance, Settings(PATIENT))
    tests = [
        Test(test.name, test.group, read_bytes(pack.input_path(test)), read_bytes(pack.answer_path(test)))
        for test in pack.tests
    ]
    passes = partial(_passes, config, sorted(tests, key=lambda test: len(test.input)))
    program, changed = build(source, config.settings), mutants(source.content.decode())
    if not passes(program):
        raise RejectedError(f"{solution} fails the pack as it is, so its mutants would show nothing")
    programs = [replace(program, files=dict.fromkeys(program.files, one.source.encode())) for one in changed]
    with workers_for(executor, jobs) as workers:
        passed = map_in_order(workers, passes, programs, progress)
    return [mutant for mutant, alive in zip(changed, passed, strict=True) if alive], len(changed)


def _passes(config: JudgeConfig, tests: Sequence[Test], program: Program) -> bool:
    with Runner(program, config.settings) as runner:
        return all(
            judge_run(config, runner.run(q.input), q.answer, q.input).verdict is Verdict.ACCEPTED
            for q in tests
        )


@click.command(help=__doc__)
@click.argument("directory", metavar="DIR")
@click.argument("solution", type=click.Path(exists=True, dir_okay=False))
@workers_options
def main(directory: str, solution: str, **workers: Any) -> None:
    with showing_progress("mutants") as progress:
        alive, count = survivors(solution, directory, progress=progress, **workers)
    print_table(["line", "was", "became"], [(mutant.line, mutant.before, mutant.after) for mutant in alive])
    click.echo(f"{len(alive)} of {count} mutants pass every test")


if __name__ == "__main__":
    main()
