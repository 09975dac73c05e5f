"""A part of the runtime as a package of its own, for where the whole would be too large."""

from __future__ import annotations

import re
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).parents[2]
OWN_IMPORT = re.compile(rb"(?m)^ *from (rulejudge\.runtime\.[\w.]+) import")


def module_with_imports(module: str) -> dict[str, bytes]:
    """The files of a module and of all of ours that it imports. The packages around them are left empty."""
    files = {}
    modules = [module]
    for name in modules:
        path = PurePosixPath(name.replace(".", "/") + ".py")
        files.update({f"{folder}/__init__.py": b"" for folder in path.parents if folder.name})
        source = files[str(path)] = (ROOT / path).read_bytes()
        modules += sorted({each.decode() for each in OWN_IMPORT.findall(source)}.difference(modules))
    return files
