"""What `verify` found, as a verdict and a list of things to do, the gravest first."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulejudge.generation.strength import FILL
from rulejudge.generation.surviving_mutants import SurvivingMutant
from rulejudge.packs.audit import summary
from rulejudge.packs.verification import Cause, Verification
from rulejudge.precision.figures import counted, sentence

PACK_OWN_SET = "`rulejudge pack NEW --problem PROBLEM --add DIR --fill`"
SUBJECTS = {Cause.DAMAGED: "damaged file", Cause.UNSOUND: "test error", Cause.UNFAIR: "unfair test"}
CURES = {
    Cause.DAMAGED: "Restore the pack from a copy. Or move each such file away, and run `rulejudge pack DIR`.",
    Cause.UNSOUND: "Delete each such test's files and run `rulejudge pack DIR`, which draws it again.",
    Cause.UNFAIR: "Run `rulejudge pack DIR` for fair ones. Until then, `judge` and `export` leave them out.",
}


class Action(NamedTuple):
    finding: str
    """What was found. It may be long, and starts with what matters most."""
    cure: str
    is_failure: bool = True
    diff: Sequence[str] = ()


def verdict(report: Verification, name: str) -> str:
    if not report.ok:
        return f"FAILED: do not grade with {name} until its faults are fixed."
    tests = counted(report.tests - len(report.void), "legal, fair test")
    void = f", and {len(report.void)} void" if report.void else ""
    measured = " Fairness is measured, not proven." if report.measured else ""
    return f"OK: {name} has {tests} with proven answers{void}.{measured}"


def actions(report: Verification) -> list[Action]:
    return [*_failures(report), *_warnings(report)]


def _filling(report: Verification) -> str:
    return PACK_OWN_SET if report.is_own_set else "`rulejudge pack DIR --fill`"


def _failures(report: Verification) -> Iterator[Action]:
    yield from _of_weaknesses(report)
    for cause, faults in report.faults_by_cause.items():
        yield Action(f"{counted(len(faults), SUBJECTS[cause])}: {'; '.join(faults)}", CURES[cause])
    if findings := report.findings:
        files = "; ".join(f"{each.file}: {each.fault}" for each in findings)
        yield Action(
            f"{counted(len(findings), 'fault')} in your tests ({summary(findings)}): {files}",
            f"--verbose gives each reason. {PACK_OWN_SET} keeps the fair tests, with proven answers.",
        )
    if survivors := report.survivors:
        cure = f"Run {_filling(report)}, which adds the tests that are lacking."
        if report.measured:
            cure += " If a mistake still passes, `--add` an input that shows it, or take it out of MISTAKES."
        yield Action(
            f"{counted(len(survivors), 'named mistake')} that no test catches: {', '.join(survivors)}", cure
        )


def _of_weaknesses(report: Verification) -> Iterator[Action]:
    """The actions for a pack's weaknesses. Those that share a cure are one finding."""
    by_cure: dict[str, list[str]] = {}
    for each in report.weaknesses:
        by_cure.setdefault(each.cure, []).append(each.fault)
    for cure, faults in by_cure.items():
        count = f"{len(faults)} ways to earn points without solving the problem: " if faults[1:] else ""
        is_for_pack = report.is_own_set and cure == FILL
        advice = (
            f"Run {PACK_OWN_SET}, which adds the tests that are lacking." if is_for_pack else sentence(cure)
        )
        yield Action(count + "; ".join(faults), advice)


def _warnings(report: Verification) -> Iterator[Action]:
    """What a better pack would not have, though it fails nothing."""
    gaps = [each for each in report.surviving_mutants if each.is_gap]
    yield from (_of_mutant(each, report.is_own_set) for each in gaps)
    if unreached := [bound for bound, tests in report.bounds.items() if not tests]:
        yield Action(
            f"{counted(len(unreached), 'limit')} never reached: {', '.join(unreached)}",
            f"Run {_filling(report)}. It reaches each, or says why no fair test can.",
            is_failure=False,
        )
    if tolerated := report.tolerated:
        mistakes = counted(len(tolerated), "mistake")
        yield Action(
            f"{mistakes} caught only at the default tolerance: {', '.join(tolerated)}",
            "Nothing, if such small errors may pass. If not, build at the default tolerance.",
            is_failure=False,
        )
    yield from (_of_mutant(each, report.is_own_set) for each in report.surviving_mutants[len(gaps) :])


def _of_mutant(mutant: SurvivingMutant, is_own_set: bool) -> Action:
    if mutant.is_gap:
        finding = "is wrong on a fair input"
        adding = "put it among your tests" if is_own_set else "run `rulejudge pack DIR --add GAPS`"
        cure = f"Save that input with `--out GAPS`, and {adding}."
    else:
        # It passes, so its error must not be rounded up to the whole.
        finding = f"errs by {min(mutant.error, 0.99):.0%} of the tolerance"
        cure = "If it should fail, save its worst input with `--out GAPS`, make that harsher, and add it."
    return Action(
        f"a change to the solution ({mutant.name}) passes, but {finding}:",
        cure,
        is_failure=False,
        diff=mutant.change.splitlines(),
    )
