"""What a problem states about itself, and all that is derived from that."""

from rulejudge.define.answer import Answer, Values, integers, reals
from rulejudge.define.formats import Category, Int, Line, Measure, Real, Rows, Rule
from rulejudge.define.inputs import Input, Integers, require
from rulejudge.define.problem import Assessment, Case, Jury, Mistake, Problem, Status, Step

__all__ = [
    "Answer",
    "Assessment",
    "Case",
    "Category",
    "Input",
    "Int",
    "Integers",
    "Jury",
    "Line",
    "Measure",
    "Mistake",
    "Problem",
    "Real",
    "Rows",
    "Rule",
    "Status",
    "Step",
    "Values",
    "integers",
    "reals",
    "require",
]
