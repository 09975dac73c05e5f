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
from rulejudge.define.rewrite import SELECTING_METHODS, keeps_the_best
from rulejudge.define.source import ProblemSource
from rulejudge.define.trace import Int32
from rulejudge.diagnosis.mistakes import TIE_MUTANT
from rulejudge.diagnosis.mutations import mutations
from rulejudge.runtime.messages import Message

FLOAT32_BITS = 24
MAX_MUTANTS = 1500
OTHER_TIES = "Its ties go the other way. Between computed reals, no fair test can hold a solution to TIES."


def named_mistakes(declared: Declarations, prover: Prover) -> list[Mistake[Any]]:
    """A student reads the description, so by default it quotes none of the teacher's code."""
    return [
        replace(
            mistake,
            description=mistake.description or Message("makes the mistake {name}", name=mistake.name),
            run=partial(_answer, prover, Algorithm(source), Arithmetic),
        )
        for mistake, source in declared.mistakes
    ]


def mutants(prover: Prover, input_kind: type[Input], has_ties: bool = False) -> list[Mistake[Any]]:
    source = prover.source
    functions = source.solution()
    alone = [(name, kind) for block, name, kind in input_kind.declared() if block.is_alone(name)]
    parameters = {node.arg for each in functions for node in ast.walk(each) if isinstance(node, ast.arg)}
    # A function's code knows only the sizes that it takes.
    whole = {
        name: kind.most
        for name, kind in alone
        if kind.is_whole and name in parameters
    }
    counts = {str(count) for block, _, kind in input_kind.declared() for count in (block.count, kind.count)}
    # The plan's large tests catch a cap on a size, but only slow convergence shows one on a number of steps.
    caps = {name: most // 2 for name, most in whole.items() if isinstance(most, int) and name not in counts}
    edits = mutations(source, functions, list(whole), caps)
    same = partial(_answer, prover, prover.program)
    # These go first, since a teacher would overlook them among the many harmless edits.
    found = [Mistake("float32", "Every real is a float32.", run=partial(same, lambda: Rounded(FLOAT32_BITS)))]
    wrapping = partial(_answer, prover, Algorithm(source, True), Int32)
    found.append(Mistake("int32", "Every sum and product of integers wraps around at 32 bits.", run=wrapping))
    for lines in sorted(set(_choices(source)), key=min) if has_ties else ():
        leaning = partial(Noisy, "", lean=Lean.LESS, lines=lines)
        found.append(Mistake(f"{TIE_MUTANT} {lines[0]}", OTHER_TIES, run=partial(same, leaning)))
    found += [
        Mistake(
            f"mutant {number}, line {source.line_at(edit.start)}",
            source.diff(edit),
            run=partial(_answer, prover, Algorithm(source.edited(edit)), Arithmetic),
        )
        for number, edit in enumerate(edits[:: len(edits) // MAX_MUTANTS + 1], start=1)
    ]
    return list({mutant.name: mutant for mutant in found}.values())


def _answer(
    prover: Prover, program: Algorithm, arithmetic: Callable[[], Arithmetic], data: Input
) -> Answer | None:
    return program.answer(data, arithmetic(), prover.allowance(data))


def _choices(source: ProblemSource) -> Iterator[range]:
    """The lines of each place that picks or orders items."""
    for node in (node for statement in source.algorithm(source.tree) for node in ast.walk(statement)):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if name in SELECTING_METHODS or (name in ("min", "max", "sorted") and len(node.args) == 1):
                yield range(node.lineno, (node.end_lineno or 0) + 1)
        elif isinstance(node, ast.If) and any(keeps_the_best(each, node) for each in ast.walk(node.test)):
            yield range(node.lineno, node.body[0].lineno + 1)
