"""A CATS package: one XML file, and the files that it names."""

from collections.abc import Mapping
from functools import partial
from itertools import groupby

from rulejudge.exporting import programs
from rulejudge.exporting.contents import Contents, Files, Group
from rulejudge.exporting.markup import render
from rulejudge.exporting.settings import INPUT_FILE, OUTPUT_FILE
from rulejudge.exporting.validator import validator
from rulejudge.reports.translations import wording_for

COMPILER_CODES = {".py": 502, ".cpp": 102}


def lay_out(contents: Contents) -> Files:
    # CATS wants no gap in the ranks, which a void test would leave in the names.
    rank = {test.name: number for number, test in enumerate(contents.pack.scored, start=1)}
    description = render(
        "cats.xml",
        settings=contents.settings,
        statement=contents.statements[0],
        groups=contents.groups,
        say=wording_for(contents.statements[0].language),
        solutions=contents.solutions,
        streams=(INPUT_FILE, OUTPUT_FILE) if contents.settings.files else ("*STDIN", "*STDOUT"),
        rank=rank,
        ranks=partial(_ranks, rank),
        codes=COMPILER_CODES,
    )
    return {
        "problem.xml": description,
        "checker.py": programs.python_checker(contents.pack, "testlib"),
        "validator.py": validator(contents.pack.question.input.FORMAT),
        **contents.solution_files("solutions"),
        **contents.all_test_files(),
    }


def _ranks(rank: Mapping[str, int], group: Group) -> str:
    """A group's ranks as ranges, such as "2-7,9-9", because CATS stores only 200 characters of them."""
    numbered = enumerate(rank[test.name] for test in group.tests)
    runs = [[number for _, number in run] for _, run in groupby(numbered, lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" for run in runs)
