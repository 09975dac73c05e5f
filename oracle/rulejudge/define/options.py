"""`@question`, which sets how a problem file's `solve` is judged."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from rulejudge.arithmetic.digits import checked_tolerance
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.tolerance import Tolerance

Function = TypeVar("Function", bound=Callable[..., Any])
ATTRIBUTE = "question_options"


@dataclass(frozen=True)
class Options:
    tolerance: Tolerance | None = None
    stable: bool = False
    check: Callable[..., Any] | None = None
    ties: str | None = None
    repair: Callable[..., Any] | None = None

    def __call__(self, function: Function) -> Function:
        setattr(function, ATTRIBUTE, self)
        return function


def question(function: Callable[..., Any] | None = None, /, **keywords: Any) -> Any:
    """A decorator for `solve`, with the keywords `tolerance`, `stable`, `check`, `ties` and `repair`."""
    known = [each.name for each in fields(Options)]
    for name in keywords:
        if name not in known:
            raise TypeError(f"`@question` on a program takes {', '.join(known)}, and not `{name}`")
    if function is not None and not callable(function):
        raise TypeError("`@question` takes only keywords, as in `tolerance=Tolerance(rel=1e-6)`")
    options = Options(**keywords)
    if options.tolerance is not None:
        if not isinstance(options.tolerance, Tolerance):
            raise TypeError(
                "write the tolerance as `Tolerance(abs=1e-6, rel=1e-6)`, with either part or both"
            )
        try:
            checked_tolerance(f"{options.tolerance.abs:g}", f"{options.tolerance.rel:g}")
        except RulejudgeError as error:
            raise ValueError(error) from None
    if not isinstance(options.stable, bool):
        raise TypeError("`stable` must be True or False")
    if not isinstance(options.ties or "", str):
        raise TypeError("`ties` must be a sentence")
    return options if function is None else options(function)


def options_of(function: Callable[..., Any]) -> Options:
    return getattr(function, ATTRIBUTE, Options())
