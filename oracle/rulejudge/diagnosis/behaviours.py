"""Running a question's mistakes on tests, so that a submission's outputs can be matched with theirs."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from rulejudge.define.diagnostics import Variants
from rulejudge.define.questions import Mistake, Question
from rulejudge.diagnosis.mistakes import Run
from rulejudge.runtime.answer import Answer, Test
from rulejudge.runtime.comparator import Comparator
from rulejudge.runtime.matching import END, NOWHERE, Behaviour, Place, Printout, matching_mistakes
from rulejudge.runtime.observations import Observation
from rulejudge.runtime.tolerance import Tolerance

CACHED_OUTPUTS = 20_000
CACHED_INPUTS = 500
SETTLED_ERROR = 0.5
"""The fraction of the tolerance within which the variants of a mistake count as agreeing on a value."""


def mistakes_behind(question: Question[Any], observations: Sequence[Observation]) -> list[Mistake[Any]]:
    """The catalogued mistakes that match. Each is run only on the tests that it takes to refute it."""
    jury = question.jury()

    def behaviour(mistake: Mistake[Any], test: Test) -> Behaviour:
        data = parsed(question, test.input)
        return _cached_behaviour(mistake.run, jury.diagnostics.variants, data, question.comparator)

    return matching_mistakes(jury.mistakes, observations, behaviour)


def behaviour_of(run: Run[Any], variants: Variants[Any], data: Any, comparator: Comparator) -> Behaviour:
    """What a mistake does on an input. Its variants are run only if they are asked for."""
    whole = run(data)
    output = whole or next(iter(variants(run, data, whole)), Answer([]))

    def settled_until() -> Place:
        places = (
            _first_difference(output, each, comparator.tolerance) for each in variants(run, data, whole)
        )
        return min(places, default=NOWHERE)

    return Behaviour(Printout(str(output), output.freedoms, whole is None), settled_until, comparator)


_cached_behaviour = lru_cache(CACHED_OUTPUTS)(behaviour_of)


def _first_difference(output: Answer, other: Answer, tolerance: Tolerance) -> Place:
    errors = tolerance.errors(other.values, output.values)
    shared = min(len(output.values), len(other.values))
    index = next((index for index, error in enumerate(errors) if error > SETTLED_ERROR), shared)
    if index < len(output.values):
        token = output.token_at(index)
        return token.line, token.position
    return END if len(other.values) > shared else NOWHERE


def parsed(question: Question[Any], given: bytes) -> Any:
    """Return a test's parsed input, from a cache.

    A class shares its tests, so each worker keeps them, and what the mistakes print on them.
    """
    return _parsed(question.input.parse, given)


@lru_cache(CACHED_INPUTS)
def _parsed(parse: Callable[[str], Any], given: bytes) -> Any:
    return parse(given.decode())
