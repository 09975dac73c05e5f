"""What of a teacher's file the starter shows. Every name with `secret` in it must stay out."""

import ast
import textwrap

import pytest

from rulejudge.define.source import ProblemSource
from rulejudge.define.starter import starter_of
from rulejudge.runtime.functions.calls import Call, Parameter


def code_of(text, *calls):
    """The whole starter, which must run."""
    starter = starter_of(ProblemSource("file.py", textwrap.dedent(text)), calls or [Call("f", ("f",), ())])
    code = "\n".join([starter.imports, *(each for part in starter.questions.values() for each in part)])
    exec(code, {"__name__": "builtins"})
    assert "secret" not in code
    return "\n".join(filter(None, code.splitlines()))


def test_a_function_keeps_its_signature_its_docstring_and_what_those_need():
    text = '''
        from math import pi, exp as secret_exp
        from functools import cache
        from rulejudge.define import Int, given, question
        TURN = 2 * pi
        secret_rate = 3

        @question(points=2)
        @given(n=Int(1, 5))
        @cache
        def f(n: int, /, *, angle: float = TURN) -> float:  # secret
            """Return $\\alpha$.

            More.
            """
            require(n, "secret")
            return secret_exp(secret_rate)
    '''
    assert code_of(text).splitlines() == [
        "from functools import cache",
        "from math import pi",
        "TURN = 2 * pi",
        "@cache",
        "def f(n: int, /, *, angle: float=TURN) -> float:",
        '    r"""Return $\\alpha$.',
        "    More.",
        '    """',
        "    raise NotImplementedError",
    ]


@pytest.mark.parametrize(
    "definition",
    [
        "def value(): return 'secret'",
        "value = lambda: 'secret'",
        "def secret(): pass\nvalue = secret()",
        "value = []\nfor secret in 'ab': value.append(secret)",
        "value = {}\nvalue[1] = 'secret'",
        "value = 1\nvalue += len('secret')",
        "if 'secret': value = 1",
        "value = [Mistake('secret')]",
        "class value:\n def secret(self): pass",
    ],
)
def test_a_signature_loses_what_would_show_a_supporting_function(definition):
    text = f"{definition}\n@value\ndef f(x: value = value, *, y=value) -> value: return 'secret'"
    assert code_of(text) == "def f(x=..., *, y=...):\n    raise NotImplementedError"


def test_a_class_keeps_its_fields_and_its_public_methods_with_those_that_it_inherits():
    text = """
        from dataclasses import dataclass, field
        from enum import Enum
        from typing import NamedTuple

        class Mode(Enum):
            FAST = 1

        class Fit(NamedTuple):
            slope: float
            def secret_method(self): pass

        class Base:
            def __call__(self, x): return 'secret'

        @dataclass
        class Model(Base):
            "A model."
            STEPS = 5
            secret_constant = 7
            mode: Mode = Mode.FAST
            seen: list = field(default_factory=list)
            _secret: int = 0
            def fit(self, steps=STEPS) -> Fit: return self._secret_step()
            def _secret_step(self): pass
            @property
            def size(self): return 'secret'
    """
    code = code_of(text, Call("use", ("Model",), (), "def use(): return Model()"))
    assert [node.name for node in ast.parse(code).body[4:]] == ["Base", "Mode", "Fit", "Model", "use"]
    for line in [
        "__call__(self, x):",
        "slope: float",
        "STEPS = 5",
        "field(default_factory=list)",
        "@property",
    ]:
        assert line in code


def test_each_name_is_defined_once_and_before_it_is_needed():
    text = "def relu(x): return 'secret'\ndef layer(x, activation=relu): return 'secret'"
    scenario = "import math\ndef twice(x): return 2 * x\ndef {}(x): return up_to_sign(twice(layer(x)))"
    array = (Parameter("x", "float64", ("2",)),)
    calls = [Call(name, ("layer",), array, scenario.format(name)) for name in ("one", "two")]
    imports, definitions = code_of(text, *calls, Call("relu", ("relu",), array)).split("\ndef ", 1)
    assert imports == "import numpy as np\nimport math"
    names = [node.name for node in ast.parse(f"def {definitions}").body]
    assert names == ["relu", "layer", "up_to_sign", "twice", "one", "two"]
