"""A built-in problem's example solutions: the plain ones as stored, and the wrong ones as edits of those.

A teacher's problem gets its wrong solutions from its mistakes, which are edits of its text. Most built-in
mistakes, and all of OneRule's and trees', are functions with no text that a package could ship as a program.
Without `wrong.toml`, those packages would hold no wrong solution.
"""

from pathlib import Path

import msgspec

from rulejudge.runtime.errors import InputError

HEADINGS = {".py": '"""Wrong: {}"""', ".cpp": "// Wrong: {}"}


class _Edit(msgspec.Struct):
    old: str
    new: str


class _Wrong(msgspec.Struct):
    fault: str
    edits: list[_Edit]


def example_solutions(problem_folder: Path) -> dict[str, str]:
    """Each source, under a path such as "accepted/plain.py" or "wrong_answer/shrinkage.py"."""
    folder = problem_folder / "solutions"
    plain = {path.suffix: path.read_text(encoding="utf-8") for path in sorted(folder.glob("plain.*"))}
    sources = {f"accepted/plain{suffix}": source for suffix, source in plain.items()}
    table = msgspec.toml.decode((folder / "wrong.toml").read_bytes(), type=dict[str, _Wrong])
    for name, wrong in table.items():
        suffix = Path(name).suffix
        _heading, source = plain[suffix].split("\n", 1)
        for edit in wrong.edits:
            if edit.old not in source:
                raise InputError(f"{folder}: the edit for {name} finds no {edit.old!r} in plain{suffix}")
            source = source.replace(edit.old, edit.new)
        sources[f"wrong_answer/{name}"] = f"{HEADINGS[suffix].format(wrong.fault)}\n{source}"
    return sources
