"""The conditions under which a submission runs."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.files import StrPath
from rulejudge.runtime.functions.calls import Call

MB = 2**20
LEAST_MEMORY_MB = 32


class Channel(str, Enum):  # noqa: UP042
    """How a submission gets its input and gives its output."""

    __str__ = str.__str__  # The autograder runs on Python 3.10, which has no StrEnum.

    EITHER = "either"
    STREAMS = "streams"
    FILES = "files"


@dataclass(frozen=True)
class Limits:
    """The limits for one test, over the program and all its children."""

    seconds: float = 10.0
    """Seconds of CPU time. A program may also sleep for this long."""
    memory_mb: int = 512
    output_mb: int = 16

    def __post_init__(self) -> None:
        for name, value, least, most in [
            ("time limit, in seconds,", self.seconds, 0.1, 3600),
            ("memory limit, in MB,", self.memory_mb, LEAST_MEMORY_MB, 2**16),
            ("output limit, in MB,", self.output_mb, 1, 256),
        ]:
            if not least <= value <= most:
                raise RulejudgeError(f"the {name} must be from {least} to {most}, not {value}")


DEFAULT_LIMITS = Limits()


@dataclass(frozen=True)
class Settings:
    limits: Limits = DEFAULT_LIMITS
    io: Channel = Channel.EITHER
    sandbox: bool = True
    hidden: tuple[str, ...] = ()
    """Absolute paths that stay out of sight even where they lie inside a toolchain's folder."""
    calls: tuple[Call, ...] = ()
    """The calls to make, where a submission is functions. A run's output is then an encoded result."""


def make_settings(
    limits: Limits, io: str, sandbox: bool, hidden: Iterable[StrPath], calls: Iterable[Call] = ()
) -> Settings:
    if io not in list(Channel):
        raise RulejudgeError(f"io must be one of {', '.join(Channel)}, not {io!r}")
    paths = tuple(str(Path(path).absolute()) for path in hidden)
    return Settings(limits, Channel(io), sandbox, paths, tuple(calls))
