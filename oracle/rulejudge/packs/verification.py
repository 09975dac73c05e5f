"""The report of `verify`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from rulejudge.generation.strength import Weakness
from rulejudge.generation.surviving_mutants import SurvivingMutant
from rulejudge.packs.audit import AuditFinding
from rulejudge.packs.extremes import Extremes


class Cause(StrEnum):
    """The kinds of fault in a stored pack, each with a cure of its own."""

    DAMAGED = "damaged"
    """A file is missing, changed or unknown."""
    UNSOUND = "unsound"
    """A test is as it was stored, but is illegal or unfair, or has a wrong answer."""
    UNFAIR = "unfair"
    """A test of an older format was found unfair on opening, and is void."""


@dataclass(frozen=True)
class Verification:
    ok: bool
    problem: str
    tests: int
    faults: list[str]
    """The faults found: damaged files, broken limits, wrong answers and unfair tests."""
    least_margins: dict[str, float | None]
    bounds: dict[str, list[str]]
    """The tests that reach each bound of each limit, and each legal order of two sizes."""
    mistakes: dict[str, list[str]]
    """The tests that catch each catalogued mistake; without `every_catch`, only the first ones found."""
    survivors: list[str]
    tolerated: list[str]
    """Mistakes that pass because the tolerance is not the default, to which hard cases are tuned."""
    extremes: dict[str, Extremes]
    """The least and the greatest value in any test of each quantity that a solution works out."""
    void: dict[str, str]
    """The tests that are left out of the score, each with the reason."""
    families: dict[str, list[str]]
    """The survivors, grouped by the advice that they share."""
    findings: Sequence[AuditFinding] = ()
    """The faults in the tests of a setter's own set."""
    mutants: Mapping[str, str] = field(default_factory=dict)
    """The diff of each of `surviving_mutants`."""
    measured: bool = False
    """Whether fairness is measured, and not proven."""
    unused: Sequence[str] = ()
    """The files of a setter's own set that are no part of a test, and do not look like one."""
    is_own_set: bool = False
    faults_by_cause: Mapping[Cause, Sequence[str]] = field(default_factory=dict)
    surviving_mutants: Sequence[SurvivingMutant] = ()
    """At most five changes to a teacher's `solve` that pass every test, and that a fair input exposes."""
    weaknesses: Sequence[Weakness] = ()
    """The lazy solutions that pass every test, or earn a group's points. Any of them fails the pack."""


def combined(reports: Mapping[str, Verification]) -> Verification:
    """The reports on a pack's function questions as one. A mistake is caught if any question catches it."""
    parts = list(reports.values())

    def by_question(part: Callable[[Verification], Mapping[str, Any]]) -> dict[str, Any]:
        return {
            f"{name}: {key}": value for name, each in reports.items() for key, value in part(each).items()
        }

    def joined(part: Callable[[Verification], Mapping[Any, Sequence[str]]]) -> dict[Any, list[str]]:
        keys = dict.fromkeys(key for each in parts for key in part(each))
        return {
            key: list(dict.fromkeys(item for each in parts for item in part(each).get(key, ())))
            for key in keys
        }

    mistakes, faults = joined(lambda each: each.mistakes), [fault for each in parts for fault in each.faults]
    survivors = [name for name, tests in mistakes.items() if not tests]
    families = {
        advice: left
        for advice, names in joined(lambda each: each.families).items()
        if (left := [name for name in names if name in survivors])
    }
    weaknesses = [weakness for each in parts for weakness in each.weaknesses]
    mutants = [
        mutant._replace(name=f"{name}: {mutant.name}")
        for name, each in reports.items()
        for mutant in each.surviving_mutants
    ]
    return replace(
        parts[0],
        ok=not faults and not survivors and not weaknesses,
        tests=sum(each.tests for each in parts),
        faults=faults,
        least_margins={
            kind: min((x for each in parts if (x := each.least_margins[kind]) is not None), default=None)
            for kind in parts[0].least_margins
        },
        bounds=by_question(lambda each: each.bounds),
        mistakes=mistakes,
        survivors=survivors,
        extremes=by_question(lambda each: each.extremes),
        void={name: reason for each in parts for name, reason in each.void.items()},
        families=families,
        mutants={each.name: each.change for each in mutants},
        faults_by_cause=joined(lambda each: each.faults_by_cause),
        surviving_mutants=mutants,
        weaknesses=weaknesses,
    )
