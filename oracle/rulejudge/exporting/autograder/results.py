"""The contents of results.json, all of which the student sees."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from rulejudge.exporting.autograder.config import Config, Part
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.failures import Failure
from rulejudge.runtime.messages import prefixed
from rulejudge.runtime.scoring import mark
from rulejudge.runtime.wording import Wording, advice_paragraphs, excerpt, failure_text, first_failure


@dataclass
class Findings:
    """What grading has found so far. Of a secret test it holds the verdict alone."""

    not_run: str | None = None
    """Why the files make no program, if they make none."""
    unjudged: str | None = None
    """Set where this machine is at fault, to the reason if that is safe to tell."""
    compiler_log: str | None = None
    practice: dict[str, Failure | None] = field(default_factory=dict)
    """The failure of each practice test that was run, or None for a pass."""
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    mistakes: list[tuple[str, str]] = field(default_factory=list)
    """The description and advice of each mistake that matches."""
    is_cut_short: bool = False


def deciding_tests(config: Config, findings: Findings) -> list[str]:
    """The tests that have not been run, and could still earn points."""
    verdicts = findings.verdicts
    failed = {config.tests[name] for name, verdict in verdicts.items() if verdict is not Verdict.ACCEPTED}
    open_groups = {
        group
        for group, scoring in config.scoring.items()
        if scoring.points and not (scoring.all_or_nothing and group in failed)
    }
    return [name for name, group in config.tests.items() if group in open_groups and name not in verdicts]


def results(config: Config, findings: Findings) -> dict[str, Any]:
    say = config.wording
    # The default format of the top level renders HTML.
    common = {"output_format": "text", "visibility": "visible", "stdout_visibility": "hidden"}
    for heading, detail in [
        (say("Nothing was run:"), findings.not_run),
        (
            say("Your work could not be judged, so this is not its mark. Tell your teacher."),
            findings.unjudged,
        ),
        (say("Your solution does not compile."), findings.compiler_log),
    ]:
        if detail is not None:
            return {"score": 0, "output": f"{heading}\n{excerpt(say.translate(detail))}".rstrip(), **common}

    verdicts = findings.verdicts
    passed = Counter(config.tests[name] for name, verdict in verdicts.items() if verdict is Verdict.ACCEPTED)
    notes = advice_paragraphs(findings.mistakes, say)
    unrun = len(config.tests) - len(verdicts)
    if findings.is_cut_short and deciding_tests(config, findings):
        notes.append(
            say(
                "Time ran out (tests not run: {count}), so your mark may be higher. Tell your teacher.",
                count=unrun,
            )
        )
    elif findings.is_cut_short and unrun:
        notes.append(
            say("Time ran out (tests not run: {count}), which could not change your mark.", count=unrun)
        )
    questions = {part.question.call.name for part in config.parts if part.question.call}
    groups = []
    for group, scoring in config.scoring.items():
        own = [verdicts[name] for name in sorted(verdicts) if config.tests[name] == group]
        lines = [say("Tests passed: {passed} of {tests}.", passed=passed[group], tests=scoring.tests)]
        if verdict := first_failure(own):
            lines.append(say("First failure: {verdict}.", verdict=say.name(verdict)))
            if scoring.all_or_nothing and scoring.points:
                lines.append(say("The group gives its points only if every test passes."))
        groups.append(
            {
                "name": group if group in questions else say.group(group),
                "score": mark({group: scoring}, passed),
                "max_score": scoring.points,
                "status": "passed" if passed[group] == scoring.tests else "failed",
                "output": " ".join(lines),
            }
        )
    tests = [*groups, *(_practice(part, findings, say) for part in config.parts)]
    return {"score": mark(config.scoring, passed), "output": "\n\n".join(notes), **common, "tests": tests}


def _practice(part: Part, findings: Findings, say: Wording) -> dict[str, str]:
    call = part.question.call
    outcomes = [findings.practice[name] for name in part.practice if name in findings.practice]
    failure = next(filter(None, outcomes), None)
    is_passed = not failure and len(outcomes) == len(part.practice)
    if failure:
        output = failure_text(failure, say, is_call=bool(call))
    elif is_passed:
        output = say("Your solution fails none of the practice tests.")
    else:
        output = say(
            "Time ran out. The practice tests that ran all passed ({count} in all).", count=len(outcomes)
        )
    name = prefixed(call.name, say("Practice tests")) if call else say("Practice tests")
    return {"name": name, "status": "passed" if is_passed else "failed", "output": output}
