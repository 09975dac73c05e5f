"""One run of a teacher's `solve` or function question, in some arithmetic and within a number of steps."""

import inspect
import math
import operator
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from itertools import chain, repeat
from types import CodeType, FrameType
from typing import Any, NamedTuple, NoReturn

from rulejudge.arithmetic.numbers import FILENAME, Arithmetic
from rulejudge.arithmetic.signals import BrokenGuarantee, Misuse, OutOfSteps, Signal
from rulejudge.define import Answer, Input
from rulejudge.define.arguments import call_with_fields
from rulejudge.define.function_output import FunctionOutput
from rulejudge.define.output import Output, output_words
from rulejudge.define.rewrite import compile_rewritten
from rulejudge.define.source import ProblemSource
from rulejudge.define.standard_library import WITHHELD, ignore, standard_names
from rulejudge.runtime.functions.copies import with_copies

MAX_STEPS = 15_000_000
"""The most steps in one run. A run of that length takes about a minute to prove and measure."""
Watch = Callable[[Mapping[str, Any]], None]


class Execution(NamedTuple):
    output: Output | FunctionOutput
    steps: int
    error: BaseException | None = None
    line: int = 0
    """The line of the file that the error came from."""

    def answer(self, approximate: Callable[[Any], float]) -> Answer | None:
        """The output in floats, or None if the run failed or a real is not finite."""
        answer = None if self.error else self.output.answer(approximate)
        return answer if answer and all(map(math.isfinite, answer.reals)) else None


class Algorithm:
    def __init__(self, source: ProblemSource, is_traced: bool = False) -> None:
        self.source, self._is_traced = source, is_traced
        self._code: dict[bool, CodeType] = {}

    def code(self, is_native: bool) -> CodeType:
        if is_native not in self._code:
            statements = self.source.algorithm(self.source.parse())
            self._code[is_native] = compile_rewritten(
                statements, is_native, self.source.edited_lines, self._is_traced
            )
        return self._code[is_native]

    def run(
        self,
        data: Input,
        arithmetic: Arithmetic,
        most_steps: int = MAX_STEPS,
        requires: bool = False,
        watch: Watch | None = None,
    ) -> Execution:
        """Run the code once, in a module of its own. `watch` sees the variables at each line of output."""
        left = repeat(True, most_steps)
        result_names = self.source.result_names
        names = namespace(arithmetic, left, requires, may_print=not self.source.is_program)
        output = Output() if result_names is None else FunctionOutput(result_names, arithmetic)
        try:
            exec(self.code(arithmetic.is_native), names)
            if isinstance(output, Output):
                _run_program(names, data, arithmetic, output, watch)
            else:
                self._run_function(names, data, arithmetic, output, watch)
        except (Exception, Signal, SystemExit) as error:
            return Execution(output, most_steps - operator.length_hint(left), error, line_of(error))
        return Execution(output, most_steps - operator.length_hint(left))

    def _run_function(
        self,
        names: dict[str, Any],
        data: Any,
        arithmetic: Arithmetic,
        output: FunctionOutput,
        watch: Watch | None,
    ) -> None:
        call, built_in = self.source.call, names["__builtins__"]
        assert call is not None
        built_in |= output.wrappers()
        asked = {name: names[name] for name in call.asks_for} if call.scenario else {}
        function, array = names[call.name], built_in.get("_input_array")
        with (
            with_copies(asked, call.shared) as copying,
            _watching(function, watch) if watch else nullcontext(),
        ):
            names |= copying
            output.set(call.apply(function, lambda each: data.argument(each, arithmetic, array)))
        arithmetic.end_line()

    def answer(self, data: Input, arithmetic: Arithmetic, most_steps: int = MAX_STEPS) -> Answer | None:
        """The output in floats, or None where a student's program would crash, hang or print a NaN."""
        return self.run(data, arithmetic, most_steps).answer(arithmetic.approximate)


def _run_program(
    names: Mapping[str, Any], data: Input, arithmetic: Arithmetic, output: Output, watch: Watch | None
) -> None:
    for item in (generator := call_with_fields(names["solve"], data, arithmetic)):
        earlier = len(output.lines)
        try:
            output.add(item)
        except Misuse as error:
            generator.throw(error)  # The traceback then names the line of the `yield`.
        for _ in range(earlier, len(output.lines)):
            arithmetic.end_line()
            if watch:
                watch(generator.gi_frame.f_locals)


@contextmanager
def _watching(function: Callable[..., Any], watch: Watch) -> Iterator[None]:
    """Show a function's variables each time that it returns."""
    code, earlier = inspect.unwrap(function).__code__, sys.getprofile()

    def on_event(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code is code:
            watch(frame.f_locals)

    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(earlier)


def namespace(
    arithmetic: Arithmetic, steps_left: Iterator[bool], requires: bool, may_print: bool = False
) -> dict[str, Any]:
    """The globals of one run. Printing does nothing, and in a program is taken for a forgotten `yield`."""

    def require(condition: object, sentence: str) -> None:
        if requires and not condition:
            raise BrokenGuarantee(sentence)

    built_in = standard_names(arithmetic, chain(steps_left, iter(_out_of_steps, None)))
    built_in |= {**output_words(arithmetic), "require": require}
    if may_print:
        built_in["print"] = ignore
    # A dataclass looks for its module among those that are imported.
    return {"__builtins__": built_in, "__name__": "builtins"}


def _out_of_steps() -> NoReturn:
    raise OutOfSteps


def line_of(error: BaseException) -> int:
    frames = traceback.walk_tb(error.__traceback__)
    return [0, *(line for frame, line in frames if frame.f_code.co_filename == FILENAME)][-1]


def describe_error(error: BaseException) -> str:
    """An error of the teacher's code, in one line."""
    if isinstance(error, OutOfSteps):
        return "the loop does not end"
    if isinstance(error, Misuse):
        return str(error)
    if isinstance(error, NameError) and error.name in WITHHELD:
        return f"`{error.name}` is not available: {WITHHELD[error.name]}"
    return f"{type(error).__name__}: {error}".replace("'Number'", "'float'").removesuffix(": ")
