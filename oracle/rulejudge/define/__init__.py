"""What a problem states about itself, and all that is derived from that."""

from rulejudge.define.options import given, question
from rulejudge.define.problem import Problem
from rulejudge.define.questions import Assessment, Case, Jury, Mistake, Question, Status, Step
from rulejudge.define.wrappers import unordered, up_to_renaming, up_to_sign
from rulejudge.runtime.answer import Answer, Values, integers, reals, words
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.containers import Array, List
from rulejudge.schema.fields.category import Category
from rulejudge.schema.fields.choice import Choice
from rulejudge.schema.fields.integer import Int
from rulejudge.schema.fields.real import Real
from rulejudge.schema.fields.word import Word
from rulejudge.schema.format import Line, Measure, Rows, Rule
from rulejudge.schema.input import Input, Integers, require

__all__ = [
    "Answer",
    "Array",
    "Assessment",
    "Case",
    "Category",
    "Choice",
    "Input",
    "Int",
    "Integers",
    "Jury",
    "Line",
    "List",
    "Measure",
    "Mistake",
    "Problem",
    "Question",
    "Real",
    "Rows",
    "Rule",
    "Status",
    "Step",
    "Tolerance",
    "Values",
    "Word",
    "given",
    "integers",
    "question",
    "reals",
    "require",
    "unordered",
    "up_to_renaming",
    "up_to_sign",
    "words",
]
