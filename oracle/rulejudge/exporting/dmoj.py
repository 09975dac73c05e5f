"""A problem's folder on a DMOJ judge, with a statement to paste into the site."""

import re
from typing import Any

from rulejudge.exporting import programs
from rulejudge.exporting.contents import Contents, Files, Group
from rulejudge.exporting.markup import as_yaml, render
from rulejudge.exporting.settings import ExportSettings
from rulejudge.exporting.validator import validator
from rulejudge.runtime.errors import RulejudgeError

MAX_SECONDS = 60
MAX_MEGABYTES = 1024
MAX_TITLE_CHARS = 100
REFUSED_CHARS = "\u201c\u201d\u2018\u2019\u2212\ufb00\ufb01\ufb02\ufb03\ufb04"
"""Characters that the site's form refuses: curly quotes, the minus sign and ligatures."""


def check_form(settings: ExportSettings, code: str | None) -> None:
    """Refuse what the site's form would refuse, with its default settings."""
    title = settings.title or ""
    for is_refused, rule in [
        (
            code is not None and not re.fullmatch("[a-z0-9]{1,20}", code),
            "1 to 20 of a-z and 0-9 as the folder's name",
        ),
        (settings.time_limit > MAX_SECONDS, f"a time limit of up to {MAX_SECONDS} seconds"),
        (settings.memory_limit > MAX_MEGABYTES, f"a memory limit of up to {MAX_MEGABYTES} megabytes"),
        (len(title) > MAX_TITLE_CHARS, f"a title of up to {MAX_TITLE_CHARS} characters"),
        (set(title) & set(REFUSED_CHARS), "a title without curly quotes, ligatures or the sign U+2212"),
    ]:
        if is_refused:
            raise RulejudgeError(f"a DMOJ site takes only {rule}")


def lay_out(contents: Contents) -> Files:
    settings, statement = contents.settings, contents.statements[0]
    # After a failed test that has no points, DMOJ skips all the rest, so those go last.
    groups = sorted(contents.groups, key=lambda group: not group.points)
    config = {
        "checker": "checker.py",
        "test_cases": [case for group in groups for case in _cases(group)],
    }
    # The judge has no place for these: they are typed into the site's form.
    form = {
        "name": statement.title,
        "time_limit": settings.time_limit,
        "memory_limit": settings.memory_limit * 1024,
        "partial": True,
    }
    return {
        "init.yml": as_yaml(config),
        "site.yml": as_yaml(form),
        "statement.md": render("dmoj.md", statement=statement, samples=contents.samples),
        "checker.py": programs.dmoj_checker(contents.pack),
        "validator.py": validator(contents.pack.question.input.FORMAT),
        **contents.solution_files("solutions"),
        **contents.all_test_files(),
    }


def _cases(group: Group) -> list[dict[str, Any]]:
    tests = [{"in": f"tests/{test.name}.in", "out": f"tests/{test.name}.ans"} for test in group.tests]
    if group.all_or_nothing:
        return [{"points": group.points, "batched": tests}]
    return [{"points": group.points / len(tests), **test} for test in tests]
