"""Problem files for tests, written from a format and the body of `solve`."""

import textwrap
from contextlib import contextmanager
from unittest.mock import patch

from rulejudge.generation import builder
from tests.support import ROOT

COURSE = ROOT / "examples" / "course"
NAMES = sorted(path.stem for path in COURSE.glob("*.py"))
REALS = '[Line(m=Int(1, 30)), Rows("m", x=Real(-100, 100, decimals=2))]'
WHOLE = '[Line(m=Int(1, 30)), Rows("m", x=Int(-100, 100))]'
HEAD = '''"""# Title

The story.

## Output

Some numbers.
"""
import math
from rulejudge.define import *
'''
FIRST_LINE = 13
"""The body of `solve` starts on this line, and INPUT stands two lines before it."""


def problem_file(folder, body, format=REALS, after="", parameters="m, x", name="task.py", before=""):
    """`before` stands between INPUT and `solve`, as a decorator does."""
    solve = f"{before}\ndef solve({parameters}):\n".lstrip() + textwrap.indent(
        textwrap.dedent(body).strip("\n"), "    "
    )
    (folder / name).write_text(f"{HEAD}INPUT = {format}\n{solve}\n{after}\n", encoding="utf-8")
    return folder / name


def function_file(folder, text, name="task.py"):
    """A file of function questions, whose text starts on line 4."""
    head = '"""# Title"""\nimport numpy as np\nfrom rulejudge.define import *\n'
    (folder / name).write_text(f"{head}{text.strip()}\n", encoding="utf-8")
    return folder / name


def column(*values):
    return "".join(f"{value}\n" for value in [len(values), *values])


@contextmanager
def short_searches():
    with patch.dict(builder.STEPS, {name: steps // 20 for name, steps in builder.STEPS.items()}):
        yield
