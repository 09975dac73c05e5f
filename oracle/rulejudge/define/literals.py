"""Reading a function's result as a user writes it: in JSON, or as `repr` shows it. No code is run."""

import ast
import math
import re
import warnings
from contextlib import suppress
from typing import Any

from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import decode
from rulejudge.runtime.functions.results import Array, Members, decode_result, json_text, key_of

MAX_LITERAL_CHARS = 5_000_000
"""The longest text to read. Python's parser takes over a hundred times a text's size in memory."""
CONSTANTS = {"nan": math.nan, "inf": math.inf, "True_": True, "False_": False}
WRAPPER = re.compile(r"(float|u?int)\d+|str_|Counter|OrderedDict")
"""The names of the calls that stand in a `repr` around the value itself."""
UNREADABLE = "the result is neither JSON nor a Python literal; write what `repr(result)` gives"


def encode_written_result(written: bytes) -> bytes:
    """A written result as a student's process would have encoded it."""
    text = decode(written).strip()
    with suppress(ValueError):
        decode_result(encoded := text.encode())
        return encoded
    if len(text) > MAX_LITERAL_CHARS:
        raise InputError(f"a result of over {MAX_LITERAL_CHARS:,} characters must be JSON")
    try:
        with warnings.catch_warnings(action="ignore"):
            return json_text(_data(ast.parse(text, mode="eval").body)).encode()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(UNREADABLE) from None


def _data(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(None | bool() | int() | float() | str() as value):
            return value
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            if type(number := _data(operand)) in (int, float):
                return -number if isinstance(sign, ast.USub) else number
        case ast.List(items):
            return list(map(_data, items))
        case ast.Tuple(items):
            return tuple(map(_data, items))
        case ast.Set(items):
            return Members(map(_data, items))
        case ast.Dict(keys, values):
            return {key_of(_data(key)): _data(each) for key, each in zip(keys, values, strict=True)}
        case ast.Name(name) | ast.Attribute(attr=name) if name in CONSTANTS:
            return CONSTANTS[name]
        case ast.Call(ast.Name("set"), []):
            return Members()
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [argument]):
            if name == "array" or WRAPPER.fullmatch(name):
                content = _data(argument)
                return Array(content) if type(content) is list else content
    raise ValueError(node)
