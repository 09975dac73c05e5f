"""Checking that a problem file's limits leave some input, and none too large to prove."""

from collections.abc import Mapping
from typing import Any

from rulejudge.arithmetic.stream import Stream
from rulejudge.define import Input, Rows
from rulejudge.define.format_checks import field_error
from rulejudge.define.source import ProblemSource
from rulejudge.generation.recipes import NoRoomError, draw_parameters
from rulejudge.schema.bounds import evaluate, names_in
from rulejudge.schema.drawing import Vocabulary, extreme_widths, length_without_room
from rulejudge.schema.fields.base import Field
from rulejudge.schema.parser import MAX_ROWS
from rulejudge.schema.structures import STRUCTURES
from rulejudge.schema.traits import Traits

MAX_CELLS = 500_000


def check_limits(source: ProblemSource, kind: type[Input]) -> None:
    """Some input must keep the limits, and even the largest must be one that can be read and proven."""
    for end in ("least", "most"):
        pins = {
            field.symbol_for(name): str(getattr(field, end))
            for block, name, field in kind.declared()
            if block.is_alone(name)
        }
        try:
            _check_sizes(source, kind, _extreme_parameters(kind, pins, power=1 if end == "most" else 0))
        except NoRoomError as error:
            raise field_error(source, str(error), _lack_of_room(kind, error)) from None
        except (ArithmeticError, TypeError, ValueError) as error:
            cause = f"{type(error).__name__}: {error}"
            fault = f"an expression of {source.input_name} fails at the {end} sizes: {cause}"
            raise source.error(source.input_line, fault) from None


def _extreme_parameters(kind: type[Input], pins: Mapping[str, str], power: float) -> dict[str, Any]:
    """The parameters at their pinned bounds or, if those do not go together, any that do."""
    try:
        return draw_parameters(kind, Stream("limits"), pins, Traits(power=0), Vocabulary())
    except NoRoomError as error:
        block, name, field = _declared(kind, str(error))
        has_fixed_bounds = not names_in(field.least) and not names_in(field.most)
        # No other field can widen such bounds, so the statement would promise a size that cannot occur.
        if has_fixed_bounds and length_without_room(block, name, error.fields) is not None:
            raise
        return draw_parameters(kind, Stream("limits"), {}, Traits(power=power), Vocabulary())


def _declared(kind: type[Input], name: str) -> tuple[Rows, str, Field]:
    return next(each for each in kind.declared() if each[1] == name)


def _lack_of_room(kind: type[Input], error: NoRoomError) -> str:
    block, name, field = _declared(kind, str(error))
    if (width := min(extreme_widths(block, name, error.fields))) < 0:
        return f"can have a count of {width}; keep its count at 0 or more"
    if field.structure and (length := length_without_room(block, name, error.fields)) is not None:
        needs = STRUCTURES[field.structure].NEEDS
        fault = f'cannot be "{field.structure}" at a count of {length:,}'
        return f"{fault}; change that count's limits, or make its bounds allow {needs}"
    cure = "check that its least is not above its most, and that a table has room for it"
    return f"can have no value within the limits; {cure}"


def _check_sizes(source: ProblemSource, kind: type[Input], fields: Mapping[str, Any]) -> None:
    cells = 0
    for block, name, field in kind.declared():
        rows, columns = evaluate(block.count, fields), max(extreme_widths(block, name, fields))
        cells += rows * columns
        if not isinstance(rows, int) or rows < 0:
            raise field_error(
                source, name, f"can have {rows} rows; make its count a whole number of 0 or more"
            )
        if rows > MAX_ROWS or cells > MAX_CELLS:
            most = f"{MAX_ROWS:,} rows and {MAX_CELLS:,} values in all"
            fault = f"can be {rows:,} x {columns:,}, which is too large to prove in reasonable time"
            raise field_error(source, name, f"{fault}; lower the limits to {most}")
        if field.structure and rows > (longest := STRUCTURES[field.structure].longest):
            fault = f'can have {rows:,} rows, too many to check exactly that it is "{field.structure}"'
            raise field_error(source, name, f"{fault}; lower the limit to {longest}")
        if size_fault := field.size_fault(rows * columns, fields):
            raise field_error(source, name, size_fault)
