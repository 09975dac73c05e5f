"""A Jupyter notebook as a program: its code cells, less what only IPython understands."""

import json
import re
from pathlib import PurePosixPath
from typing import Any

from rulejudge.errors import InputError
from rulejudge.files import decode

CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)\n?")
RUN_AS_CODE = ("time", "capture", "prun", "python", "python3")
WRITE_FILE = ("writefile", "file")
MAGIC_LINE = re.compile(
    r"([ \t]*)(?![ \t])(?:%time[ \t]+(?P<timed>.*)|[%!?].*|[\w.]+\?\??[ \t]*|[\w, ]+=[ \t]*[%!][\w/.].*"
    r"|(?:pip3?|conda) install .*)(?:(?<=\\)\n.*)*$",
    re.MULTILINE,
)
CELL_TOKEN = re.compile(
    r"""\#.* | "{3}(?:\\[\s\S]|[^\\])*?(?:"{3}|\Z) | '{3}(?:\\[\s\S]|[^\\])*?(?:'{3}|\Z)
    | "(?:\\[\s\S]|[^"\\\n])*"? | '(?:\\[\s\S]|[^'\\\n])*'? | \\\n | [][(){}\n]""",
    re.VERBOSE,
)
DISPLAY = "def display(*shown, **options): pass\n"
"""A notebook has this function without importing it, and what it shows is not standard output."""


def notebook_files(name: str, data: bytes) -> dict[str, bytes]:
    """The code is named after the notebook, as "a.ipynb.py". Files that cells write lie beside it."""
    try:
        notebook = json.loads(decode(data))
        suffix = notebook.get("metadata", {}).get("language_info", {}).get("file_extension") or ".py"
        cells = [_text(cell) for cell in notebook["cells"] if cell["cell_type"] == "code"]
        if not re.fullmatch(r"\.\w{1,9}", suffix):
            raise ValueError
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{name} is not a notebook that can be read") from None
    files: dict[str, str] = {}
    code = []
    for cell in cells:
        magic = CELL_MAGIC.match(cell)
        body = cell[magic.end() :] if magic else cell
        if not magic or magic[1] in RUN_AS_CODE:
            code.append(_without_magics(body) if suffix == ".py" else body)
        elif magic[1] in WRITE_FILE and (words := re.findall(r"[\w.+-]+", magic[2])) and words[-1].strip("."):
            path = str(PurePosixPath(name).with_name(words[-1]))
            files[path] = (files.get(path, "") if {"-a", "--append"} & set(words) else "") + body
    text = "\n".join(code)
    files[name + suffix] = DISPLAY + text if suffix == ".py" and "display(" in text else text
    return {path: content.encode(errors="replace") for path, content in files.items()}


def _text(cell: Any) -> str:
    return "".join(cell["source"]).replace("\r\n", "\n").removesuffix("\n") + "\n"


def _without_magics(cell: str) -> str:
    """Only a statement can be a magic. In a string or in brackets, a line may start with % or != too."""
    pieces, start = [], 0
    while start < len(cell):
        if magic := MAGIC_LINE.match(cell, start):
            # A block must not be left empty.
            pieces.append(magic[1] + (magic["timed"] or ("pass" if magic[1] else "")) + "\n")
            start = magic.end() + 1
            continue
        depth, end = 0, len(cell)
        for token in CELL_TOKEN.finditer(cell, start):
            depth += (token[0] in "([{") - (token[0] in ")]}")
            if token[0] == "\n" and depth <= 0:
                end = token.end()
                break
        pieces.append(cell[start:end])
        start = end
    return "".join(pieces)
