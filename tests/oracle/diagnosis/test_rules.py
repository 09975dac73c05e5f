"""What each rule of the catalogue makes of a piece of code."""

import ast
import pkgutil
from importlib import import_module

import pytest

from rulejudge.define.source import ProblemSource
from rulejudge.diagnosis import rules
from rulejudge.diagnosis.rules import CATALOGUE, mutations
from rulejudge.diagnosis.rules.sites import Inputs, Rule
from tests.oracle.define.files import COURSE, NAMES

HEAD = "import math\nimport numpy as np\ndef solve(m, n, steps, rate, decay, x, y):\n"
INPUTS = Inputs(sizes=["m", "n", "steps"], reals=["rate", "decay"], caps={"steps": 50})
TOTALS = "for row in x:\n total = 0\n for value in row:\n  total += value\n yield total"
DESCENT = "w = 0\nfor _ in range(steps):\n slope = w - y\n w -= rate * slope\nreturn w"

# Each has a rule, the body of a solution, and a body that the rule must make of it.
EXAMPLES = [
    ("repeated-index", "np.add.at(x, y, rate)", "x[y] += rate"),
    ("lost-keepdims", "return x - x.max(axis=1, keepdims=True)", "return x - x.max(axis=1)"),
    ("wrong-axis", "return x.sum(axis=0)", "return x.sum(axis=1)"),
    ("wrong-axis", "return np.sum(x, 1)", "return np.sum(x, None)"),
    ("degrees-of-freedom", "return x.var()", "return x.var(ddof=1)"),
    ("degrees-of-freedom", "return np.cov(x)", "return np.cov(x, ddof=0)"),
    ("number-for-identity", "return x + rate * np.eye(n)", "return x + rate * 1"),
    ("unweighted", "return np.average(x, weights=y)", "return np.average(x)"),
    ("end-for-middle", "return (x + y) / 2", "return y"),
    ("sum-for-mean", "return x.mean()", "return x.sum()"),
    ("mean-for-sum", "return np.sum(x)", "return np.mean(x)"),
    ("transpose", "return x @ y.T", "return x @ y"),
    ("elementwise-product", "return x @ y", "return x * y"),
    ("complemented-parameter", "return decay * x", "return (1 - decay) * x"),
    ("swapped-parameters", "return rate * x + decay", "return decay * x + rate"),
    ("update-in-place", "x, y = y, x + y", "x = y\ny = x + y"),
    ("overwritten-sum", "x += y", "x = y"),
    ("stuck-counter", "x[y] += 1", "x[y] = 1"),
    (
        "hoisted-initialiser",
        TOTALS,
        "total = 0\nfor row in x:\n pass\n for value in row:\n  total += value\n yield total",
    ),
    ("alias-for-copy", "old = x.copy()", "old = x"),
    ("alias-for-copy", "return [[0] * n for _ in range(m)]", "return [[0] * n] * m"),
    ("logarithm-base", "return math.log2(x)", "return math.log(x)"),
    ("missing-root", "return x.std()", "return x.var()"),
    ("missing-absolute-value", "return abs(x - y)", "return x - y"),
    ("wrong-sign", "return x - y", "return y - x"),
    ("factor-of-two", "return 2 * x", "return x"),
    ("falsy-zero", "return x is None", "return not x"),
    ("boundary", "return x < y", "return x <= y"),
    ("opposite-choice", "return x.argmin()", "return x.argmax()"),
    ("state-not-stored", "self.w = self.w + x\nreturn self.w", "self_w = self.w + x\nreturn self_w"),
    ("ignored-parameter", "return rate * x", "return 1 * x"),
    ("wrong-size", "return x / m", "return x / n"),
    ("not-sorted", "return sorted(x)", "return list(x)"),
    ("repeats", "return len(set(x))", "return len(list(x))"),
    ("missing-case", "return x if y else 0", "return x"),
    ("other-fallback", "return x / y if y else 0", "return x / (y or 1)"),
    ("extra-penalty", "x -= rate * y", "x -= rate * y + rate * decay * x"),
    ("function-of-sum", "return np.sum(x ** 2)", "return np.sum(x) ** 2"),
    ("order-of-steps", "x += y\ny *= x", "y *= x\nx += y"),
    ("reset-in-loop", "t = 0\nfor v in x:\n t += v", "t = 0\nfor v in x:\n t = 0\n t += v"),
    (
        "computed-once",
        DESCENT,
        "w = 0\nslope = w - y\nfor _ in range(steps):\n pass\n w -= rate * slope\nreturn w",
    ),
    ("wrong-index", "return x[m][n]", "return x[n][m]"),
    ("wrong-start", "best = math.inf", "best = 0"),
    ("off-by-one", "return range(m)", "return range(1, m)"),
    ("missing-function", "return np.tanh(x)", "return x"),
    ("misplaced-brackets", "return x / (y + rate)", "return x / y + rate"),
    ("wrong-power", "return x ** 2", "return abs(x)"),
    ("dropped-term", "return x + y", "return x"),
    ("dropped-factor", "return x * y", "return x"),
    ("scaled-parameter", "return rate * x", "return rate / m * x"),
    ("missing-step", "x.append(y)", "pass"),
    ("indented", "for v in x:\n y += v\ny /= m", "for v in x:\n y += v\n y /= m"),
    ("dedented", "for v in x:\n y += v\n yield y", "for v in x:\n y += v\nyield y"),
    ("stale-variable", "z = x - y\nreturn z", "z = x - y\nreturn x"),
    ("later-value", "z = np.exp(x)\nreturn x", "z = np.exp(x)\nreturn z"),
    ("overwritten-variable", "z = x / y\nreturn z, x", "x = z = x / y\nreturn z, x"),
    ("mixed-up-variables", "a, b = x\nreturn a", "a, b = x\nreturn b"),
    ("integer-type", "return np.zeros(m)", "return np.zeros(m, dtype=int)"),
    ("wrong-rounding", "return math.floor(x)", "return math.ceil(x)"),
    ("wrong-constant", "return x * 3", "return x * 4"),
    ("wrong-operation", "return x / y", "return y / x"),
    ("wrong-condition", "return x and y", "return x or y"),
    ("epsilon", "return x / y", "return x / (y + 1e-6)"),
    ("clip", "return x - y", "return abs(x - y)"),
    ("early-rounding", "return x / y", "return np.round(x / y, 2)"),
    ("short-batch", "return range(0, m, n)", "return range(0, m - n + 1, n)"),
    ("power-of-parameter", "return x / decay", "return x / decay ** 2"),
    ("moving-average", "return decay * x + y", "return decay * x + (1 - decay) * y"),
    ("old-values", "for i in y:\n x[i] += x[i - 1]", "_old = x.copy()\nfor i in y:\n x[i] += _old[i - 1]"),
    ("swapped-weights", "return (1 - x) * y + x * m", "return x * y + (1 - x) * m"),
    ("wrong-norm", "return np.abs(x).sum()", "return (x ** 2).sum() ** 0.5"),
    ("wrong-direction", "return reversed(range(m))", "return range(m)"),
    ("early-stop", "return range(steps)", "return range(min(steps, 50))"),
]


def program(body):
    return HEAD + "".join(f"    {line}\n" for line in body.splitlines())


def rewrites(text):
    """The rule's name and the code of each mutant, formatted by `ast.unparse`."""
    source = ProblemSource("task.py", text)
    return [
        (each.rule.name, ast.unparse(ast.parse(source.edited(each.edit).text)))
        for each in mutations(source, source.tree.body, INPUTS)
    ]


@pytest.mark.parametrize(("rule", "right", "wrong"), EXAMPLES)
def test_a_rule_makes_its_mistake(rule, right, wrong):
    assert (rule, ast.unparse(ast.parse(program(wrong)))) in rewrites(program(right))


def test_the_catalogue_has_every_rule_once_and_each_has_an_example():
    modules = [
        import_module(f"{rules.__name__}.{each.name}") for each in pkgutil.iter_modules(rules.__path__)
    ]
    written = {value for module in modules for value in vars(module).values() if isinstance(value, Rule)}
    assert sorted(rule.name for rule in written) == sorted(rule.name for rule in CATALOGUE)
    assert {rule.name for rule in written} == {name for name, _, _ in EXAMPLES}


def test_a_mistake_is_also_made_in_all_its_places_at_once():
    made = rewrites(program("return x.sum(axis=0), y.max(axis=0)"))
    assert ("wrong-axis", ast.unparse(ast.parse(program("return x.sum(axis=1), y.max(axis=1)")))) in made


def test_labels_and_guarantees_are_left_alone():
    assert rewrites(program('require(x + 1 < y)\nyield reals(f"row {x + 1}", [], first=1)')) == []


@pytest.mark.parametrize("name", NAMES)
def test_every_mutant_of_an_example_is_python_and_quotes_only_the_inputs_names(name):
    source = ProblemSource(name, (COURSE / f"{name}.py").read_text(encoding="utf-8")).reduced()
    found = mutations(source, source.solution(), INPUTS)
    assert len(found) > 30
    for mutation in found:
        ast.parse(source.edited(mutation.edit).text)
    assert {name for each in found for name in each.description.arguments.values()} <= {
        "rate",
        "decay",
        "steps",
    }
