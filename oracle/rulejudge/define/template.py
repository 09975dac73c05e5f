"""A working problem file to start from."""

import os
from pathlib import Path

from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.files import StrPath, read_bytes, write_atomically

TEMPLATES = {"program": "template.txt", "functions": "function_template.txt"}


def new(name: StrPath, kind: str = "program") -> Path:
    """Write a problem file that works as it is, as NAME.py, and return its path.

    The kind is "program" or "functions".
    """
    if kind not in TEMPLATES:
        raise RulejudgeError(f"a problem is of the kind {' or '.join(TEMPLATES)}, not {kind!r}")
    if not Path(name).name:
        raise RulejudgeError("give the problem a name, as in `rulejudge new means`")
    path = Path(name) if Path(name).suffix == ".py" else Path(f"{Path(name)}.py")
    if os.path.lexists(path):
        raise RulejudgeError(f"{path} exists already, and is left as it is; choose another name")
    write_atomically(path, read_bytes(Path(__file__).with_name(TEMPLATES[kind])))
    return path
