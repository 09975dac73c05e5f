from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulejudge.define.literals import encode_written_result
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.functions.results import encode_result, result_text

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
VALUES = st.recursive(
    SCALARS | st.sets(st.integers(), max_size=1),
    lambda items: (
        st.lists(items) | st.lists(items).map(tuple) | st.dictionaries(st.integers(), items, max_size=1)
    ),
    max_leaves=8,
)


def read(text):
    return result_text(encode_written_result(text.encode()))


@given(VALUES)
def test_a_repr_is_read_as_its_value(value):
    assert read(repr(value)) == result_text(encode_result(value))


@pytest.mark.parametrize(
    "value",
    [
        (np.float64(0.5), np.array([[1.5, -2], [np.inf, np.nan]])),
        np.array([1, 2], dtype=np.int8),
        [np.True_, np.int64(-3), np.str_("a")],
        Counter(a=2),
    ],
    ids=repr,
)
def test_numpy_and_counters_are_read_as_they_are_shown(value):
    assert read(repr(value)) == result_text(encode_result(value))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ['{"a": [1.5, true]}', "  {'a': [1.5,\r\n True]}\r\n\r\n"])
def test_a_file_is_read_however_it_is_saved(text, encoding):
    assert result_text(encode_written_result(text.encode(encoding))) == "{'a': [1.5, True]}"


@pytest.mark.parametrize(
    "text", ["", "[1. 2.]", "[1. -2.]", "array([1, ..., 2])", "abs(1)", "{**{}}", "-'a'", "(" * 999]
)
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="neither JSON nor a Python literal"):
        read(text)
