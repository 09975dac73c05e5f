from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from rulejudge.cli.display import output_width, print_json, print_table, showing_progress
from rulejudge.cli.options import (
    json_option,
    note,
    say,
    set_problem_option,
    tolerance_option,
    workers_options,
)
from rulejudge.cli.screen import COLUMNS, in_full, screen
from rulejudge.generation.surviving_mutants import SurvivingMutant
from rulejudge.packs.verification import Verification
from rulejudge.packs.verify import verify
from rulejudge.precision.figures import counted
from rulejudge.reports.verification import actions, verdict
from rulejudge.runtime.errors import RejectedError, RulejudgeError
from rulejudge.runtime.files import sha256, write_atomically

UNUSED_NAMED = 5
WIDEST_MATRIX = 100


@click.command("verify")
@click.argument("directory", metavar="DIR")
@set_problem_option
@tolerance_option
@click.option("--verbose", "-v", is_flag=True, help="Show every finding, and which tests catch what.")
@click.option("--out", metavar="GAPS", help="Save the inputs that expose surviving mutants in this folder.")
@workers_options
@json_option
def command(directory: str, verbose: bool, out: str | None, as_json: bool, **options: Any) -> None:
    """Recheck a pack, and say whether it is fit to grade with and what to do if not.

    It checks hashes, limits, answers and fairness, and that wrong solutions fail. With --problem, DIR may be
    your own tests: a folder or zip of them, or a judge system's package.

    \b
    Examples:
      rulejudge verify course
      rulejudge verify last-year.zip --problem onerule --verbose
    """
    if out is not None and Path(out).resolve().is_relative_to(Path(directory).resolve()):
        raise RulejudgeError(f"--out must be outside {directory}, which `verify` never changes")
    with showing_progress("verifying") as progress:
        report = verify(directory, every_catch=verbose or as_json, progress=progress, **options)
    if report.unused:
        named = report.unused if verbose else report.unused[:UNUSED_NAMED]
        rest = f" and {len(report.unused) - len(named)} more" if report.unused[len(named) :] else ""
        note(f"not used, as no part of a test: {', '.join(named)}{rest}")
    heading = verdict(report, directory)
    if as_json:
        print_json(report)
    elif verbose:
        for line in [*in_full(heading, actions(report)), ""]:
            say(line)
        _print_details(report)
    else:
        for line in screen(heading, actions(report), min(output_width(), COLUMNS)):
            say(line)
    if out is not None:
        _save_inputs(report.surviving_mutants, Path(out))
    if not report.ok:
        raise SystemExit(RejectedError.exit_status)


def _save_inputs(mutants: Sequence[SurvivingMutant], folder: Path) -> None:
    """Save the input of each surviving mutant in a folder.

    A file is named by its content, so one that is there already is this input, or a user's edit of it.
    """
    for mutant in mutants:
        content = mutant.input.encode()
        path = folder / f"{sha256(content)[:12]}.in"
        if not path.exists():
            write_atomically(path, content)
        note(f"{path} is the input for {mutant.name}")
    if not mutants:
        note(f"no mutant is listed, so nothing is saved in {folder}")


def _print_details(report: Verification) -> None:
    _print_findings(report)
    if report.bounds:
        _print_matrix("limit or order reached", report.bounds, report.tests)
    if report.extremes:
        ends = [
            (name, f"{e.least:.4g}", e.least_test, f"{e.most:.4g}", e.most_test)
            for name, e in report.extremes.items()
        ]
        print_table(["quantity", "least", "in test", "most", "in test"], ends)
        say("")
    if report.mistakes:
        _print_matrix("mistake caught", report.mistakes, report.tests)
    basis = "the measured error" if report.measured else "the proven bound"
    for kind, margin in report.least_margins.items():
        if margin is not None:
            say(f"least margin in {kind}: {margin:.3g}-fold, over {basis}")


def _print_findings(report: Verification) -> None:
    """Print why each faulty or void test is so, and the mistakes that pass, a row a family."""
    rows = [(f"{each.test} {each.file}".lstrip(), str(each.fault), each.reason) for each in report.findings]
    if not report.findings:
        rows += [(test, "void", reason) for test, reason in report.void.items()]
    for advice, names in report.families.items():
        rows.append((counted(len(names), "mistake"), "not caught", f"{', '.join(names)}. {advice}"))
    if rows:
        print_table(["where", "finding", "details"], rows)
        say("")


def _print_matrix(heading: str, hits: Mapping[str, Sequence[str]], tests: int) -> None:
    """Print which tests hit each subject, with a row a subject and a column a test."""
    shown = range(1, min(tests, WIDEST_MATRIX) + 1)
    rows = [
        (subject, len(names) or "none", "".join("x" if f"{number:03}" in names else "." for number in shown))
        for subject, names in hits.items()
    ]
    print_table([heading, "tests", f"tests 1 to {shown[-1]}"], rows)
    say("")
