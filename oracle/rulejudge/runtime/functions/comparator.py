"""The comparison of a function's result with the one that is due."""

from __future__ import annotations

import json
import math
import warnings
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from rulejudge.runtime.answer import Answer, LabelledAnswer
from rulejudge.runtime.comparator import (
    ACCEPTED,
    BAD_FORMAT,
    JURY_FAILURE,
    WRONG_ANSWER,
    Comparator,
    Comparison,
    match,
)
from rulejudge.runtime.equivalence import ORDER, RENAMING
from rulejudge.runtime.functions.answer import Result
from rulejudge.runtime.functions.calls import parameters_from
from rulejudge.runtime.functions.results import (
    SEQUENCES,
    Array,
    Free,
    Members,
    Opaque,
    decode_result,
    key_of,
    map_scalars,
    python_text,
    shape_and_cells,
)
from rulejudge.runtime.functions.shapes import CHARS_SHOWN, ShapeError, not_as_due
from rulejudge.runtime.messages import Message
from rulejudge.runtime.teacher_check import why_rejected
from rulejudge.runtime.tokens import Value

INFINITIES = ("inf", "-inf")
REALS = (float, Decimal)


class ResultComparator(Comparator):
    """An output is a result in JSON. Once it has the shape that is due, its values compare as a program's."""

    def read_answer(self, text: bytes, types: bytes = b"") -> LabelledAnswer:
        return Result.read(text, types) if text else LabelledAnswer([])

    def read_output(self, output: bytes) -> Answer:
        try:
            return Result(map_scalars(decode_result(output), _without_objects))
        except (ValueError, TypeError, RecursionError):
            return Answer([])

    def compare(self, output: bytes, answer: Answer, given: bytes = b"") -> Comparison:
        """The verdict on an encoded result, with its first fault."""
        if not isinstance(answer, Result):
            return Comparison(JURY_FAILURE, Message("the answer is empty"))
        try:
            data = decode_result(output)
            if self.check:
                return self._checked_result(Result(map_scalars(data, _without_objects)), answer, given)
            found = answer.shaped_data(data)
        except ShapeError as error:
            return Comparison(WRONG_ANSWER, error.args[0], expected=answer.token_at(0))
        except (ValueError, TypeError, RecursionError):
            return Comparison(BAD_FORMAT, Message("the result cannot be read"), expected=answer.token_at(0))
        if len(found.values) != len(answer.values):
            fault = not_as_due("result", data, answer.data)
            return Comparison(WRONG_ANSWER, fault, expected=answer.token_at(0))
        places, due, errors = match(found, answer, self.tolerance.errors)
        if (worst := max(errors)) <= 1:
            return Comparison(ACCEPTED, Message("the result is right"), worst)
        index = next(index for index, error in enumerate(errors) if error > 1)
        message = _wrong_value(found, index, answer, places[index], due[index])
        is_not_finite = _is_not_finite(found.values[index])
        token = answer.token_at(places[index])
        return Comparison(WRONG_ANSWER, message, errors[index], token, index, is_not_finite)

    def _checked_result(self, found: Result, answer: Result, given: bytes) -> Comparison:
        for index, value in enumerate(found.values):
            if _is_not_finite(value) and value not in answer.values:
                place, scalar = found.scalar_at(index)
                message = Message("`{place}` is {found}", place=place, found=python_text(scalar, CHARS_SHOWN))
                return Comparison(WRONG_ANSWER, message, is_not_finite=True)
        reason = self.rejection(found, answer, given.decode())
        if reason:
            return Comparison(WRONG_ANSWER, reason)
        return Comparison(ACCEPTED, Message("the result is right"), 0.0)

    def rejection(self, found: Answer, answer: Answer, given: str) -> str | None:
        assert isinstance(answer, Result)
        if not isinstance(found, Result) and len(found.values) != len(answer.values):
            return Message("the result cannot be read")
        data = found.data if isinstance(found, Result) else answer.data_with(found.values)

        def arguments(parameters: Sequence[Sequence[Any]]) -> dict[str, Any]:
            fields = json.loads(given)
            return {each.name: each.value(fields) for each in parameters_from(parameters)}

        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            values = _as_objects(data, answer.data), _as_objects(answer.data, answer.data)
            return why_rejected(self.check, *values, arguments)


def _without_objects(scalar: Any) -> Any:
    return python_text(scalar, CHARS_SHOWN) if type(scalar) is Opaque else scalar


def _is_not_finite(value: Value) -> bool:
    return value in INFINITIES or (type(value) is float and math.isnan(value))


def _wrong_value(found: Result, index: int, answer: Result, place_due: int, due: Value | None) -> Message:
    """What to say of the found value at an index, which stands for the answer's value at `place_due`."""
    (place, scalar), expected = found.scalar_at(index), answer.scalar_at(place_due)[1]
    kinds = [each.kind for each in answer.freedoms if each.start <= place_due < each.end]
    if not kinds:
        return not_as_due(place, scalar, expected)
    fault = Message("`{place}` is {found}", place=place, found=python_text(scalar, CHARS_SHOWN))
    if kinds[0] == ORDER:
        return Message("{fault}, and no order of the items is right", fault=fault)
    if kinds[0] == RENAMING:
        return Message("{fault}, and no renaming of the labels is right", fault=fault)
    fault = not_as_due(place, scalar, due)
    return Message("{fault}, and the opposite signs are not right either", fault=fault)


def _as_objects(data: Any, model: Any) -> Any:
    """Plain data as a check gets it: in the containers that the teacher's result has, where they fit."""
    data, model = (each.content if type(each) is Free else each for each in (data, model))
    if type(data) is dict:
        models = model if type(model) is dict else {}
        return {key: _as_objects(item, models.get(key)) for key, item in data.items()}
    if type(data) not in (*SEQUENCES, Members):
        is_whole = type(data) is float and data.is_integer() and type(model) is int
        return int(data) if is_whole else float(data) if type(data) is Decimal else data
    kind = type(model) if type(model) in (*SEQUENCES, Members) else type(data)
    if kind is Members:
        return set(map(key_of, data))
    own = list(model) if type(model) in SEQUENCES else []
    models_of_items = own if len(own) == len(data) else (own or [None])[:1] * len(data)
    items = list(map(_as_objects, data, models_of_items))
    if kind is Array and set(map(type, shape_and_cells(items)[1])) <= {bool, int, float, str}:
        import numpy as np

        return np.array(items, float if type(next(iter(shape_and_cells(own)[1]), None)) in REALS else None)
    return tuple(items) if kind is tuple else items
