import shlex
from functools import partial
from typing import Any

import click

from rulejudge.cli.classes import class_options
from rulejudge.cli.display import print_json, print_table, say_wrapped, showing_progress
from rulejudge.cli.options import (
    json_option,
    note,
    question_option,
    say,
    set_problem_option,
    tolerance_option,
    workers_options,
)
from rulejudge.cli.running import running_options, say_diagnosis, say_traceback
from rulejudge.counterexamples.classes import Attempt, ClassReport
from rulejudge.counterexamples.findings import Counterexample, FirstDifference, StressReport
from rulejudge.counterexamples.stress import stress
from rulejudge.define.questions import STORED_NAME
from rulejudge.precision.figures import counted
from rulejudge.runtime.errors import CompileError, RejectedError, RulejudgeError

INPUT_LINES_SHOWN = 30
CANDIDATES_SHOWN = 6
INCOMPLETE = "the search ended before it had tried every family; allow it more, or leave out the limit"
REPLAYED = (
    "problem",
    "tolerance",
    "relative_tolerance",
    "time_limit",
    "memory_limit",
    "output_limit",
    "io",
    "command",
    "languages",
    "out",
)


@click.command("stress")
@click.argument("submission")
@click.option(
    "--pack", metavar="DIR", help="Take SUBMISSION as a class, and try the work that this pack accepts."
)
@class_options
@click.option(
    "--seconds",
    type=float,
    metavar="N",
    help="How long to search.  [default: 30, or until every family is tried]",
)
@click.option("--tests", type=int, metavar="N", help="Stop after N inputs.")
@click.option("--input", metavar="FILE", help="Reduce this failing input instead of searching.")
@click.option("--out", default="stress", metavar="DIR", show_default=True, help="Where failing.in is saved.")
@click.option("--only", multiple=True, metavar="FAMILY", help="Search one family of inputs; may be repeated.")
@click.option("--seed", type=int, metavar="N", help="Fixes the inputs.  [default: a new one]")
@tolerance_option
@set_problem_option
@question_option
@running_options
@json_option
@workers_options
def command(submission: str, as_json: bool, **options: Any) -> None:
    """Search for a fair input on which SUBMISSION fails, and reduce it to a small one.

    \b
    Examples:
      rulejudge stress mine.cpp
      rulejudge stress mine.py --input course/tests/031.in
      rulejudge stress mine.ipynb --problem layers.py --question softmax
      rulejudge stress submissions.zip --pack course
    """
    try:
        with showing_progress("stress testing") as progress:
            report: StressReport | ClassReport = stress(
                submission,
                progress=progress,
                on_failure=_announce,
                **options,
            )
    except CompileError as error:
        for line in error.log.expandtabs(4).splitlines():
            note(line)
        raise RejectedError(f"{submission} does not compile: {error}") from None

    if isinstance(report, ClassReport):
        (print_json if as_json else partial(_show_class, pack=options["pack"]))(report)
        if stopped := sum(bool(each.jury_failure) for each in report.accepted):
            raise RulejudgeError(
                f"{stopped} of {len(report.accepted)} accepted submissions could not be tried here"
            )
        raise SystemExit(RejectedError.exit_status if report.failed else 0)
    if as_json:
        print_json({**vars(report), "replay": _replay(report) if report.saved else None})
    elif report.questions and (report.failure or not options["input"]):
        _show_questions(report)
    elif report.failure:
        _show_failure(report, report.failure)
    elif options["input"]:
        say(f"{submission} passes {options['input']}")
    else:
        families = ", ".join(f"{family} {count}" for family, count in report.tested.items())
        say(f"no failure on {sum(report.tested.values())} inputs ({families}) in {report.seconds:.0f} s")
        say(f"{report.unfair} more were set aside as unfair; seed {report.seed}")
        if not report.complete:
            note(INCOMPLETE)
    if report.failure:
        raise SystemExit(RejectedError.exit_status)


def _announce(text: str) -> None:
    if named := STORED_NAME.match(text.encode()):
        note(f"a call of {named[1].decode()} fails; reducing it")
    else:
        note(f"an input of {counted(len(text.splitlines()), 'line')} fails; reducing it")


def _show_questions(report: StressReport) -> None:
    rows = [
        (
            each.question,
            sum(each.tested.values()),
            each.unfair,
            each.failure.verdict if each.failure else "no failure",
        )
        for each in report.questions
    ]
    print_table(["question", "inputs", "set aside as unfair", "result"], rows)
    for each in report.questions:
        if failure := each.failure:
            say("")
            say_wrapped(f"{each.question}: {failure.message}")
            if each.saved:
                _show_call(failure)
                say_diagnosis(failure.diagnosis, "  ")
                if not failure.repeatable:
                    say_wrapped(
                        "it passed a second run of this call, so it is random or close to a limit", "  "
                    )
                say(f"  replay: {_replay(each)}")
    say("")
    say(f"the search took {report.seconds:.0f} s; seed {report.seed}")
    if words := [word for each in report.questions if each.saved for word in ("--add", each.saved[0])]:
        say(f"add to a pack: {shlex.join(['rulejudge', 'pack', 'DIR', *words])}")
    if not report.complete:
        note(INCOMPLETE)


def _show_call(failure: Counterexample) -> None:
    """Print a failed call and its results. Nothing is wrapped, so that the call can be pasted."""
    say_traceback(failure.traceback, "    ")
    say("")
    for line in failure.call.splitlines():
        say(f"    {line}".rstrip())
    say("")
    if failure.actual:
        say(f"  returned  {failure.actual}")
    say(f"  expected  {failure.expected}")
    if not failure.minimal:
        say("  time ran out before the call was fully reduced")


def _show_class(report: ClassReport, pack: str) -> None:
    def who(each: Attempt) -> str:
        return f"{each.name}, {each.question}" if each.question else each.name

    rows = [
        (who(each), each.tested, each.failure.verdict if each.failure else each.jury_failure or "no failure")
        for each in report.accepted
    ]
    if rows:
        print_table(["accepted work", "inputs", "result"], rows)
    inputs: dict[str, str] = {}
    for each in report.accepted:
        if failure := each.failure:
            say("")
            say_wrapped(f"{who(each)}: {failure.verdict} on {each.saved[0]}")
            say_wrapped(failure.message, "  ")
            if failure.call:
                _show_call(failure)
            say_diagnosis(failure.diagnosis, "  ")
            if not failure.repeatable:
                say_wrapped("it passed a second run on this input", "  ")
            elif failure.legal:
                inputs.setdefault(failure.input, each.saved[0])
    say("")
    counts = f"{len(report.accepted)} of {counted(report.submissions, 'submission')}"
    if any(each.question for each in report.accepted):
        counts = f"{counted(len(report.accepted), 'function')} in {counted(report.submissions, 'submission')}"
    say(f"the pack accepts {counts}, and {len(report.failed)} of those failed; seed {report.seed}")
    if inputs:
        words = [word for path in inputs.values() for word in ("--add", path)]
        say(f"add to the pack: {shlex.join(['rulejudge', 'pack', pack, *words])}")
    if not report.complete:
        note(INCOMPLETE)


def _show_failure(report: StressReport, failure: Counterexample) -> None:
    say_wrapped(f"{failure.verdict}: {failure.message}")
    say_traceback(failure.traceback, "  ")
    if not failure.repeatable:
        say_wrapped(
            "it passed a second run on this input, so it is random, reads unset memory or is close to a limit"
        )
    lines = failure.input.splitlines()
    say("")
    reduced = f", reduced from {failure.original_lines}" if failure.original_lines > len(lines) else ""
    say(
        f"input of {counted(len(lines), 'line')}{reduced}"
        + ("" if failure.minimal else " before time ran out")
        + ":"
    )
    for line in lines if len(lines) <= INPUT_LINES_SHOWN else [lines[0], "..."]:
        say(f"  {line}")
    if failure.parting:
        say("")
        _show_difference(failure.parting)
    if failure.mistakes or failure.clues:
        say("")
        say_diagnosis(failure.diagnosis)
    say("")
    say("saved: {}, with the expected output in {} and the actual in {}".format(*report.saved))
    say(f"replay: {_replay(report)}")
    if failure.legal:
        say(f"add to a pack: rulejudge pack DIR --add {shlex.quote(report.saved[0])}")


def _show_difference(difference: FirstDifference) -> None:
    step = difference.step
    say(f"the outputs first differ at {step.name}" + (f", {step.note}:" if step.note else ":"))
    say(f"  expected  {' '.join(difference.expected)}")
    say(f"  found     {' '.join(difference.found)}")
    width = max(map(len, step.errors), default=0)
    for rank, (candidate, error) in enumerate(step.errors.items()):
        role = {difference.chosen: "  <- the submission's choice", step.winner: "  <- winner"}.get(
            candidate, ""
        )
        if role or rank < CANDIDATES_SHOWN:
            say(f"  {candidate:{width}}  error {error}{role}")


def _replay(report: StressReport) -> str:
    """The command that repeats this one on the saved input."""
    context = click.get_current_context()
    words = ["rulejudge", "stress", report.submission, "--input", report.saved[0]]
    for name in REPLAYED:
        if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            words += [f"--{name.replace('_', '-')}", str(context.params[name])]
    words += [word for name in context.params["entry"] for word in ("--entry", name)]
    return shlex.join([*words, "--no-sandbox"] if context.params["no_sandbox"] else words)
