import copy
import pickle
from pathlib import PurePosixPath

import pytest

from rulejudge.define.diagnostics import Clue
from rulejudge.problems import find_question
from rulejudge.reports.translations import wording_for
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import error_prefix
from rulejudge.runtime.messages import Message, prefixed, without_prefix

RUSSIAN = wording_for("ru", find_question("onerule"))
EMPTY = Message("the output is empty")


@pytest.mark.parametrize("carry", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_message_in_an_error_keeps_its_parts(carry):
    with pytest.raises(InputError) as raised, error_prefix(PurePosixPath("{a}.txt")):
        raise InputError(EMPTY)
    error = carry(raised.value)
    assert str(error) == "{a}.txt: the output is empty"
    assert RUSSIAN.translate(error.message) == "{a}.txt: вывод пуст"


@pytest.mark.parametrize("text", ["the output is empty", "line 3, token 2", "{0.__class__} {", "feature"])
def test_other_peoples_text_is_neither_translated_nor_formatted(text):
    assert RUSSIAN.translate(text) == RUSSIAN.name(text) == text
    assert RUSSIAN.translate(prefixed(text, text)) == f"{text}: {text}"
    assert f"«{text}»" in RUSSIAN.translate(Clue.of("the quantity “{name}”", name=text).text)


def test_only_the_given_prefix_is_taken_off():
    message = prefixed("a.zip", EMPTY)
    assert without_prefix("a.zip", message) is EMPTY
    assert without_prefix("a", message) is message


def test_a_guards_size_is_carried_over():
    catalogue = {each.name: each for each in find_question("onerule").jury().mistakes}
    description = catalogue["chances-clipped-by-1e-7"].description
    assert description == "keeps F between 1e-7 and 1 - 1e-7"
    assert RUSSIAN.translate(description) == "ограничивает F отрезком от 1e-7 до 1 - 1e-7"
