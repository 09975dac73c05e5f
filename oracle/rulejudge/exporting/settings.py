"""What a setter may choose about a package."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rulejudge.reports.translations import LANGUAGES
from rulejudge.runtime.errors import RulejudgeError

DEFAULT_TIME_LIMIT = 10
DEFAULT_MEMORY_LIMIT = 512
DEFAULT_TIMEOUT = 10
TOOLCHAINS = {
    "python": "python3-numpy python3-scipy python3-ipython python3-matplotlib",
    "c": "gcc libc6-dev",
    "c++": "g++",
    "java": "default-jdk-headless",
    "javascript": "nodejs",
    "rust": "rustc",
    "go": "golang-go",
    "c#": "mono-mcs libmono-system-numerics4.0-cil",
    "r": "r-base-core",
    "pascal": "fp-compiler",
}
"""Ubuntu's packages for each language."""
DEFAULT_TOOLCHAINS = ("python", "c", "c++", "java")
INPUT_FILE = "input.txt"
OUTPUT_FILE = "output.txt"
MAX_NAME_CHARS = 200  # The most that CATS stores of a title or an author.


@dataclass(frozen=True)
class ExportSettings:
    language: str | None
    title: str | None
    author: str | None
    time_limit: int
    """The time limit in whole seconds, as CATS and Kattis know no others."""
    memory_limit: int
    """The memory limit in MiB."""
    files: bool
    """Whether solutions use files instead of the standard streams."""
    timeout: int = DEFAULT_TIMEOUT
    """The minutes that Gradescope gives the autograder for a submission."""
    toolchains: Sequence[str] = DEFAULT_TOOLCHAINS
    """The languages whose tools the autograder installs."""

    def __post_init__(self) -> None:
        if self.language not in (None, *LANGUAGES):
            raise RulejudgeError(
                f"there is no language {self.language!r}; choose from {', '.join(LANGUAGES)}"
            )
        _check_name("title", self.title)
        _check_name("author", self.author)
        _check_limit("time limit", self.time_limit, 1, 600, "seconds")
        _check_limit("memory limit", self.memory_limit, 16, 65536, "megabytes")
        _check_limit("timeout", self.timeout, 1, 40, "minutes")
        for name in self.toolchains:
            if name not in TOOLCHAINS:
                raise RulejudgeError(f"there is no toolchain {name!r}; choose from {', '.join(TOOLCHAINS)}")


def short_name(name: str) -> str:
    """A problem's name in a-z and 0-9 alone, which every judge takes."""
    return re.sub("[^a-z0-9]", "", name.lower()) or "problem"


def _check_name(what: str, name: str | None) -> None:
    if name is not None and not (name.isprintable() and 1 <= len(name) <= MAX_NAME_CHARS):
        raise RulejudgeError(f"the {what} must be 1 to {MAX_NAME_CHARS} printable characters")


def _check_limit(what: str, value: int, least: int, most: int, unit: str) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise RulejudgeError(
            f"the {what} must be a whole number of {unit} from {least} to {most}, not {value}"
        )
