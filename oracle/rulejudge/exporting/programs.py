"""The checkers of packages, each one self-contained file, as judges want them."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from rulejudge import runtime
from rulejudge.exporting.shipped.checker import input_key
from rulejudge.packs.manifest import Pack
from rulejudge.runtime.equivalence import Freedom

SHIPPED = Path(__file__).parent / "shipped"
COMPARING = (
    "messages",
    "printable",
    "tokens",
    "tolerance",
    "equivalence",
    "answer",
    "teacher_check",
    "wrong_tokens",
    "comparator",
)
CHECKER = [*(Path(runtime.__file__).with_name(f"{name}.py") for name in COMPARING), SHIPPED / "checker.py"]
PYTHON_3 = "#!/usr/bin/env python3\n"  # Kattis tells Python 2 from 3 by this line.
JOINED_IMPORT = re.compile(r"^from (?:__future__|rulejudge\S*) import (?:\([^)]*\)|.*)\n+", re.MULTILINE)


def python_checker(pack: Pack, protocol: Literal["kattis", "testlib"]) -> str:
    return program(_checker_modules(pack, protocol), "main(CHECKER)")


def dmoj_checker(pack: Pack) -> str:
    entry = "def check(*outputs, **given):\n    return check_with(CHECKER, *outputs, **given)\n"
    return joined([*_checker_modules(pack, "dmoj"), entry])


def cpp_checker(pack: Pack) -> str:
    source = source_of(SHIPPED / "check.cpp")
    return source.replace("@ABSOLUTE@", f"{pack.tolerance.abs:g}").replace(
        "@RELATIVE@", f"{pack.tolerance.rel:g}"
    )


def _checker_modules(pack: Pack, protocol: str) -> list[str]:
    freedoms = {input_key(given): own for given, own in pack.freedoms().items()}
    rows = [f"    {key!r}: [{', '.join(map(_freedom_code, own))}],\n" for key, own in freedoms.items()]
    table = "{\n" + "".join(rows) + "}" if any(freedoms.values()) else "{}"
    settings = f"FREEDOMS = {table}\nCHECKER = Checker({pack.question.comparator!a}, FREEDOMS)\n"
    return [*map(source_of, [*CHECKER, SHIPPED / f"{protocol}_protocol.py"]), settings]


def _freedom_code(freedom: Freedom) -> str:
    kind, start, lengths = freedom
    code = (
        f"[{lengths[0]}] * {len(lengths)}" if len(lengths) > 1 and len(set(lengths)) == 1 else list(lengths)
    )
    return f"Freedom({kind!r}, {start}, {code})"


def program(modules: Iterable[str], call: str) -> str:
    return f'{PYTHON_3}{joined(modules)}\n\nif __name__ == "__main__":\n    sys.exit({call})\n'


def joined(modules: Iterable[str]) -> str:
    """The modules as one source, without the imports by which each reaches those before it."""
    first, *rest = modules
    return "\n\n".join([first, *(JOINED_IMPORT.sub("", source) for source in rest)])


def source_of(path: Path) -> str:
    return path.read_text(encoding="utf-8")
