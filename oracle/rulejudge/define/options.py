"""`@question`, which sets how a question is judged, and `@given`, which declares a function's inputs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeVar

from rulejudge.arithmetic.digits import checked_tolerance
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.runtime.tolerance import Tolerance

Function = TypeVar("Function", bound=Callable[..., Any])
ATTRIBUTE = "question_options"
FIELDS_ATTRIBUTE = "given_fields"
MAX_POINTS = 1000


@dataclass(frozen=True)
class Options:
    tolerance: Tolerance | None = None
    stable: bool = False
    check: Callable[..., Any] | None = None
    ties: str | None = None
    repair: Callable[..., Any] | None = None
    points: float | None = None
    asks_for: Sequence[Callable[..., Any]] = ()

    def __call__(self, function: Function) -> Function:
        setattr(function, ATTRIBUTE, self)
        return function


def question(function: Callable[..., Any] | None = None, /, **keywords: Any) -> Any:
    """A decorator for `solve` or for a function question. Its keywords are the fields of `Options`."""
    known = [each.name for each in fields(Options)]
    for name in keywords:
        if name not in known:
            raise TypeError(f"`@question` takes {', '.join(known)}, and not `{name}`")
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
    if options.points is not None and not is_points(options.points):
        raise TypeError(f"`points` must be a number from 0 to {MAX_POINTS}, with at most two decimals")
    if not isinstance(options.asks_for, list | tuple):
        raise TypeError("`asks_for` must be a list of functions and classes, as in `asks_for=[descend]`")
    return options if function is None else options(function)


def options_of(function: Callable[..., Any]) -> Options:
    return getattr(function, ATTRIBUTE, Options())


def is_points(value: object) -> bool:
    """Whether a question can be worth so much."""
    return isinstance(value, int | float) and 0 <= value <= MAX_POINTS and round(value, 2) == value


def given(*positional: object, **declared: Any) -> Callable[[Function], Function]:
    """A decorator that makes a function a question, and declares its inputs as INPUT does a program's."""
    if positional or not declared:
        raise TypeError(
            '`@given` takes each input by name, as in `@given(n=Int(1, 9), x=Array("n", of=...))`'
        )

    def declare(function: Function) -> Function:
        setattr(function, FIELDS_ATTRIBUTE, declared)
        return function

    return declare


def fields_of(function: Callable[..., Any]) -> dict[str, Any]:
    """The inputs that `@given` has declared."""
    return getattr(function, FIELDS_ATTRIBUTE, {})
