"""Function questions for tests, and a student's verdict on them."""

from rulejudge.problems import find_problem
from rulejudge.runtime.functions.calls import run_call
from rulejudge.runtime.functions.results import encode_result
from tests.oracle.define.files import function_file

REAL = "Real(-5, 5, decimals=2)"
VECTOR = f'@given(n=Int(1, 6), x=Array("n", of={REAL}))'


def question_in(folder, text):
    return find_problem(function_file(folder, text)).questions[-1]


def verdict(question, text, **names):
    """The comparison for a student's definitions on one input."""
    data = question.load(text)
    given = str(data).encode()
    result = encode_result(run_call(question.call, names, given))
    return question.compare(result, question.assess(data).answer, given)
