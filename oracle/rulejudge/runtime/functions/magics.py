"""IPython's magics and shell escapes, as far as definitions can depend on them. IPython is never started."""

from __future__ import annotations

import ast
import re
from pathlib import Path

MAGIC_LINE = re.compile(
    r"(?P<indent>[ \t]*)(?P<target>[\w, ]+= *)?"
    r"(?:%(?P<cell>%?)(?P<name>\w+)(?P<rest>.*)|!.*|\?.*|[\w.*]+\?+ *)"
)
PLAIN_MAGICS = ("time", "prun", "capture", "python", "python3")
"""The magics that run their code once, among the notebook's own variables."""
PYLAB = "import numpy; import numpy as np; from numpy import *; from pylab import *"


def rewrite_magic(lines: list[str], number: int) -> bool:
    """Turn the magic at an index into Python, as nbconvert would, and tell whether there was one."""
    match = MAGIC_LINE.fullmatch(lines[number])
    if not match:
        return False
    name, rest, end = match["name"], (match["rest"] or "").strip(), number + 1
    if match["cell"] and name not in PLAIN_MAGICS:
        while end < len(lines) and lines[end]:  # An exported cell holds no empty line.
            end += 1
        body = "\n".join([*lines[number + 1 : end], ""])
        code = f"get_ipython().run_cell_magic({name!r}, {rest!r}, {body!r})"
    elif name in PLAIN_MAGICS:
        code = "None" if match["cell"] else rest
    else:
        while end < len(lines) and lines[end - 1].endswith("\\"):
            end += 1
        code = f"get_ipython().run_line_magic({name!r}, {rest!r})" if name else "[]"
    lines[number:end] = [match["indent"] + (match["target"] or "") + code, *[""] * (end - number - 1)]
    return True


def magic_of(node: ast.stmt) -> tuple[str, str, str]:
    """The name, the line and the cell of the magic that a statement calls. They are empty for any other."""
    call = node.value if isinstance(node, (ast.Expr, ast.Assign)) else None
    if isinstance(call, ast.Call) and getattr(call.func, "attr", "") in ("run_line_magic", "run_cell_magic"):
        name, line, cell, *_ = [*(str(getattr(each, "value", "")) for each in call.args), "", "", ""]
        if isinstance(node, ast.Expr):
            return name, line, cell
        if isinstance(node, ast.Assign) and name in PLAIN_MAGICS:
            return name, f"{ast.unparse(node.targets[0])} = {line}", cell
    return "", "", ""


def python_for(name: str, line: str, cell: str) -> str:
    """The code that does what a magic does for later definitions, if anything."""
    argument = line.strip("'\" ")
    if name in PLAIN_MAGICS:
        return cell or line
    if name == "cd" and not Path(argument).is_absolute():
        return f"import sys; sys.path.insert(0, {argument!r})"
    if name in ("writefile", "file") and argument:
        mode = "a" if argument.startswith("-") else "w"
        file = Path(argument.split()[-1]).name
        return f"with open({file!r}, {mode!r}, encoding='utf-8') as _file: _file.write({cell!r})"
    return PYLAB if name == "pylab" else ""


class IdleShell:
    """What `get_ipython()` and `display()` give: any use of it does nothing."""

    def __call__(self, *arguments: object, **options: object) -> IdleShell:
        return self

    def __getattr__(self, name: str) -> IdleShell:
        if name.startswith("__"):
            raise AttributeError(name)
        return self
