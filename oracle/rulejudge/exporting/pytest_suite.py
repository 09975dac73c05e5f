"""A pack as plain tests for pytest. They build, run and compare as the handout does."""

import re
from collections.abc import Sequence

from rulejudge.exporting.contents import Contents, Files, Group
from rulejudge.exporting.handout import checking_files
from rulejudge.exporting.markup import render
from rulejudge.exporting.starter import starter_name
from rulejudge.runtime.building.work import HANDOUT_FOLDER


def lay_out(contents: Contents) -> Files:
    pack = contents.pack
    return {
        "conftest.py": render("conftest.txt", folder=HANDOUT_FOLDER, name=starter_name(pack.problem)),
        f"{_test_name(pack.problem.name)}.py": render("test_pack.txt", groups=_by_test_name(contents.groups)),
        **checking_files(contents, list(map(pack.read_test, pack.scored))),
    }


def _test_name(name: str) -> str:
    return "test_" + re.sub(r"\W", "_", name)


def _by_test_name(groups: Sequence[Group]) -> dict[str, Group]:
    """The groups, each under a test function's name of its own.

    Groups such as "a-b" and "a_b" must not share a function, which would drop the first one's tests.
    """
    named: dict[str, Group] = {}
    for group in groups:
        name = _test_name(group.name)
        while name in named:
            name += "_"
        named[name] = group
    return named
