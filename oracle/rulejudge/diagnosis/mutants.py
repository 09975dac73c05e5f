"""The wrong solutions that follow from a problem file: its named mistakes, and its mutants."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from rulejudge.arithmetic.noisy import Lean, Noisy
from rulejudge.arithmetic.numbers import Arithmetic
from rulejudge.arithmetic.rounded import Rounded
from rulejudge.define import Answer, Input, Mistake
from rulejudge.define.algorithm import Algorithm
from rulejudge.define.declarations import Declarations
from rulejudge.define.prover import Prover
from rulejudge.define.questions import Mutant
from rulejudge.define.rewrite import SELECTING_METHODS, keeps_the_best
from rulejudge.define.source import ProblemSource
from rulejudge.define.trace import Int32
from rulejudge.diagnosis.mistakes import TIE_MUTANT
from rulejudge.diagnosis.rules import mutations
from rulejudge.diagnosis.rules.conditions import BOUNDARY
from rulejudge.diagnosis.rules.sites import Inputs, called
from rulejudge.runtime.messages import Message
from rulejudge.schema.fields.base import Field
from rulejudge.schema.fields.choice import Choice

FLOAT32_BITS = 24
MAX_MUTANTS = 3000
OTHER_TIES = "Its ties go the other way. Between computed reals, no fair test can hold a solution to TIES."


def named_mistakes(declared: Declarations, prover: Prover) -> list[Mistake[Any]]:
    """Return the problem file's named mistakes, ready to run.

    A student reads the description, so by default it quotes none of the teacher's code.
    """
    return [
        replace(
            mistake,
            description=mistake.description or Message("makes the mistake {name}", name=mistake.name),
            run=partial(_answer, prover, Algorithm(source), Arithmetic),
        )
        for mistake, source in declared.mistakes
    ]


def mutants(prover: Prover, input_kind: type[Input], has_ties: bool = False) -> list[Mutant[Any]]:
    """The solution in other arithmetic, and then under each rule at each place, in the catalogue's order."""
    source = prover.source.reduced()
    found = list(_in_other_arithmetic(prover, has_ties))
    changes = mutations(source, source.solution(), _inputs(source, input_kind))
    for number, (rule, edit, description) in enumerate(changes[:: len(changes) // MAX_MUTANTS + 1], start=1):
        run = partial(_answer, prover, Algorithm(source.edited(edit)), Arithmetic)
        name = f"mutant {number}, line {source.line_at(edit.start)}"
        found.append(Mutant(name, description, rule.advice, run, rule=rule.name, change=source.diff(edit)))
    return found


def _in_other_arithmetic(prover: Prover, has_ties: bool) -> Iterator[Mutant[Any]]:
    same = partial(_answer, prover, prover.program)
    yield Mutant(
        "float32",
        Message("works in 32-bit floats"),
        Message("Keep every real number in 64 bits: double, not float."),
        partial(same, lambda: Rounded(FLOAT32_BITS)),
        rule="float32",
        change="Every real is a float32.",
    )
    yield Mutant(
        "int32",
        Message("holds integers in 32 bits, where they overflow"),
        Message("Use 64-bit integers for sums and products."),
        partial(_answer, prover, Algorithm(prover.source, True), Int32),
        rule="int32",
        change="Every sum and product of integers wraps around at 32 bits.",
    )
    places = {lines[0]: lines for lines in _choices(prover.source)} if has_ties else {}
    for first, lines in sorted(places.items()):
        yield Mutant(
            f"{TIE_MUTANT} {first}",
            Message("breaks ties the other way"),
            BOUNDARY.advice,
            partial(same, partial(Noisy, "", lean=Lean.LESS, lines=lines)),
            rule="other-ties",
            change=OTHER_TIES,
        )


def _inputs(source: ProblemSource, input_kind: type[Input]) -> Inputs:
    """The fields of the input that the solution takes."""
    taken = {node.arg for each in source.solution() for node in ast.walk(each) if isinstance(node, ast.arg)}
    declared = list(input_kind.declared())
    alone = {name: kind for block, name, kind in declared if block.is_alone(name) and name in taken}
    whole = {name: kind.most for name, kind in alone.items() if kind.is_whole}
    reals = [name for name, kind in alone.items() if _is_real(kind)]
    counts = {str(count) for block, _, kind in declared for count in (block.count, kind.count)}
    # The plan's large tests catch a cap on a size, but only slow convergence shows one on a number of steps.
    caps = {name: most // 2 for name, most in whole.items() if isinstance(most, int) and name not in counts}
    arrays = [name for _, name, kind in declared if name in taken - {*alone} and _is_real(kind)]
    return Inputs(list(whole), reals, caps, () if source.is_program else arrays)


def _is_real(kind: Field) -> bool:
    if isinstance(kind, Choice):
        return any(isinstance(value, float) for value in kind.values)
    return kind.is_number and not kind.is_whole


def _answer(
    prover: Prover, program: Algorithm, arithmetic: Callable[[], Arithmetic], data: Input
) -> Answer | None:
    return program.answer(data, arithmetic(), prover.allowance(data))


def _choices(source: ProblemSource) -> Iterator[range]:
    """The lines of each place that picks or orders items."""
    for node in (node for statement in source.algorithm(source.tree) for node in ast.walk(statement)):
        if isinstance(node, ast.Call):
            name = called(node)
            if name in SELECTING_METHODS or (name in ("min", "max", "sorted") and len(node.args) == 1):
                yield range(node.lineno, (node.end_lineno or 0) + 1)
        elif isinstance(node, ast.If) and any(keeps_the_best(each, node) for each in ast.walk(node.test)):
            yield range(node.lineno, node.body[0].lineno + 1)
