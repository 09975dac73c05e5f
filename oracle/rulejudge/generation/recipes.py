"""Drawing an input of any format from a recipe: its scale, its traits, and the bounds that it must reach."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rulejudge.arithmetic.stream import Stream
from rulejudge.runtime.errors import RulejudgeError
from rulejudge.schema.drawing import Drawing, Vocabulary, draw_block, has_room
from rulejudge.schema.fields.base import Field
from rulejudge.schema.format import Rows, blocks
from rulejudge.schema.input import Data, Input, counting_sizes
from rulejudge.schema.ragged import cells_of
from rulejudge.schema.shapes import shape_of, shapes_by_order
from rulejudge.schema.traits import ALL_DECIMALS, Traits

Bounds = Sequence[Sequence[Any]]
"""Names of fields, each with a least and a most, such as [["m", 12, 12], ["x", 3, 5]]."""

POWERS = (0.3, 0.3, 0.5, 0.7)
TRIES, PINNED_TRIES = 500, 25


class NoRoomError(RulejudgeError):
    """The limits leave a field no value. The message is that field's name."""

    def __init__(self, name: str, fields: Mapping[str, Any]) -> None:
        super().__init__(name)
        self.fields = fields
        """The parameters before that field, in the last attempt."""


def draw_input(
    kind: type[Data],
    stream: Stream,
    power: float | None = None,
    reach: Sequence[str] = (),
    mixed: bool = False,
    bounds: Bounds = (),
    **options: Any,
) -> Data:
    """A random input.

    Sizes pass their least by up to this power of their range. The options are fields of `Traits`.

    Each item of `reach` is a bound of a limit, a size or an order, as "x = -100", "m = 4" or "m < n". The
    length of all ragged rows is "every k = 9". The input may miss what the limits forbid, and may be illegal.
    `bounds` replaces the limits of the fields that it names, which may take them past the format's.
    """
    traits = replace(Traits.mixed(stream) if mixed else Traits(), **options)
    pins: dict[str, str] = {}
    for goal in reach:
        if shapes := shapes_by_order(kind).get(goal):
            pins = {name: str(size) for name, size in stream.choice(shapes).items()} | pins
        else:
            symbol, _, value = goal.partition(" = ")
            pins[symbol] = value
    traits = replace(traits, power=stream.choice(POWERS) if power is None else power)
    vocabulary = Vocabulary()
    try:
        fields = draw_parameters(kind, stream, pins, traits, vocabulary, bounds)
    except NoRoomError:
        fields, pins = draw_parameters(kind, stream, {}, traits, vocabulary, bounds), {}
    for _ in range(PINNED_TRIES):
        drawing = Drawing(traits, fields, stream, vocabulary)
        drawn = kind.of(_with_tables(_bounded_blocks(kind, bounds), pins, drawing))
        # A repair may drop a class, and with it a pinned size.
        if shape_of(data := drawn.repaired()) == shape_of(drawn) or not (pins or bounds):
            break
    return data


def _bounded_blocks(kind: type[Input], bounds: Bounds) -> list[Rows]:
    limits = {name: {"least": least, "most": most} for name, least, most in bounds}

    def bounded(name: str, field: Field) -> Field:
        return replace(field, **limits[name]) if name in limits else field

    return [
        block.with_fields({name: bounded(name, field) for name, field in block.fields.items()})
        for block in blocks(kind.FORMAT)
    ]


def _with_tables(format: Sequence[Rows], pins: Mapping[str, str], drawing: Drawing) -> dict[str, Any]:
    fields, stream = dict(drawing.fields), drawing.stream
    for block in format:
        aimed, traits = _aimed(block, fields, pins, drawing.traits)
        tables = draw_block(aimed, Drawing(traits, fields, stream, drawing.vocabulary))
        for name, field in block.fields.items():
            pin = pins.get(field.symbol_for(name))
            if pin is not None and name in tables and (cells := cells_of(tables[name])).size:
                field.move_to(pin, cells, fields, stream)
        fields |= tables
    return fields


def _aimed(
    block: Rows, fields: Mapping[str, Any], pins: Mapping[str, str], traits: Traits
) -> tuple[Rows, Traits]:
    """The block and the traits with which its tables are likely to reach their pinned bounds."""
    aimed = dict(block.fields)
    for name, field in block.fields.items():
        if name in fields:
            continue
        if (length := pins.get(f"every {name}")) is not None:
            aimed[name] = replace(field, least=length, most=length)
        elif f"decimals of {name}" in pins:
            traits = replace(traits, decimals_lost=_decimals_lost(name, pins, traits), copied_rows=0)
        elif (pin := pins.get(field.symbol_for(name))) is not None:
            aimed[name], traits = field.aimed_at(pin, traits)
    return block.with_fields(aimed), traits


def _decimals_lost(name: str, pins: Mapping[str, str], traits: Traits) -> int:
    if (decimals := pins.get(f"decimals of {name}")) is None:
        return traits.decimals_lost
    return ALL_DECIMALS if decimals == "0" else 0


def draw_parameters(
    kind: type[Input],
    stream: Stream,
    pins: Mapping[str, str],
    traits: Traits,
    vocabulary: Vocabulary,
    bounds: Bounds = (),
) -> dict[str, Any]:
    """The fields that stand alone on a line. Where they leave no room for the rest, the sizes grow."""
    declared = [(block, *each) for block in _bounded_blocks(kind, bounds) for each in block.fields.items()]
    sizes = counting_sizes(kind)
    of_parameters = Traits(traits.power, traits.least_span, magnitudes=traits.magnitudes)
    for attempt in range(PINNED_TRIES if pins else TRIES):
        fields: dict[str, Any] = {}
        power = min(traits.power + (1 - traits.power) * max(attempt % PINNED_TRIES - 5, 0) / 15, 1)
        for block, name, field in declared:
            pin = pins.get(field.symbol_for(name))
            if not has_room(block, name, field if pin is None else field.pinned(pin), fields):
                break
            if block.is_alone(name):
                own = replace(of_parameters, decimals_lost=_decimals_lost(name, pins, traits))
                drawing = Drawing(own, fields, stream, vocabulary)
                fields[name] = field.draw_parameter(drawing, pin, name in sizes, power)
        else:
            return fields
    raise NoRoomError(name, fields)
