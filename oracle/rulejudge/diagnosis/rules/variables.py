"""The rules that take one variable, size, index or parameter for another."""

import ast
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import combinations, permutations, product

from rulejudge.define.source import Edit
from rulejudge.diagnosis.rules.dataflow import assignments, first_lines, read_by, running_indices
from rulejudge.diagnosis.rules.patterns import pattern
from rulejudge.diagnosis.rules.sites import Change, Finder, Inputs, Rule, Site, called, merged, name_of

MAX_SOURCES = 3
"""The most variables that a value may be made of and still be a later form of one of them."""
MAX_SIBLINGS = 4


@lru_cache(16)
def _steps(function: Site) -> list[tuple[str, str]]:
    """The pairs of variables of which the second is made from the first."""
    others = {*function.sizes, *function.inputs.reals}
    variables = {name for name in first_lines(function) if name.removeprefix("self.") not in others}
    pairs = []
    for name, value in assignments(function.node):
        indices = (each.slice for each in ast.walk(value) if isinstance(each, ast.Subscript))
        sources = (read_by(value) & variables).difference(*map(read_by, indices))
        if name in variables and len(sources) <= MAX_SOURCES:
            pairs += [(source, name) for source in sorted(sources - {name})]
    return pairs


@lru_cache(16)
def _siblings(function: Site) -> list[tuple[str, str]]:
    """The pairs of variables that are assigned together, or by expressions of one form."""
    groups: dict[object, list[str]] = defaultdict(list)
    for name, value in assignments(function.node):
        form = [
            type(each) for each in ast.walk(value) if isinstance(each, ast.Call | ast.ListComp | ast.operator)
        ]
        groups[type(value), *form].append(name)
    for node in ast.walk(function.node):
        if isinstance(node, ast.Tuple) and isinstance(node.ctx, ast.Store):
            groups[node] = [each.id for each in node.elts if isinstance(each, ast.Name)]
    distinct = (sorted(set(names) - {*function.sizes, "_"}) for names in groups.values())
    return [pair for names in distinct if len(names) <= MAX_SIBLINGS for pair in permutations(names, 2)]


def _replacements(site: Site, pairs: Iterable[tuple[str, str]]) -> Iterator[Change]:
    """The variable that is read here, replaced by each of its partners that has a value by now."""
    for old, new in pairs:
        if old == site.read_name and first_lines(site.function)[new] < getattr(site.node, "lineno", 0):
            yield Change(site.renamed(new), f"{old} {new}")


def _earlier_values(site: Site) -> Iterator[Change]:
    if site.read_name:
        yield from _replacements(site, ((after, before) for before, after in _steps(site.function)))


def _later_values(site: Site) -> Iterator[Change]:
    if site.read_name:
        yield from _replacements(site, _steps(site.function))


def _like_values(site: Site) -> Iterator[Change]:
    if site.read_name:
        yield from _replacements(site, _siblings(site.function))


def _other_indices(site: Site) -> Iterator[Change]:
    """The variable of one loop, replaced by that of another that is running, or as an offset by 1."""
    if site.read_name and site.read_name in (indices := running_indices(site)):
        yield from (Change(site.renamed(other)) for other in indices if other != "_")
        if isinstance(site.holder, ast.BinOp) and site.node is site.holder.right:
            yield Change(site.renamed("1"))


def _other_sizes(site: Site) -> Iterator[Change]:
    if site.read_name in site.sizes:
        for other in site.sizes:
            yield Change(site.renamed(other), f"{site.read_name} {other}")
    elif called(site.node) == "len" and isinstance(site.holder, ast.BinOp):
        for other in site.inputs.sizes:
            yield Change(site.renamed(other), f"{site.text_of(site.node)} {other}")


def _everywhere(site: Site, replacements: dict[str, str]) -> Iterator[Change]:
    """At the root of the code, the change of every use of some inputs."""
    uses = [] if site.parent else [each for each in site.inner if each.read_name in replacements]
    if edits := [each.renamed(replacements[each.read_name]) for each in uses]:
        yield Change(
            merged(site.source, edits), names=dict(zip(("name", "other"), replacements, strict=False))
        )


def inputs_as(chosen: Callable[[Inputs], Iterable[str]], *values: str) -> Finder:
    """A finder that puts another value for each of some inputs. `{}` in a value stands for the input."""

    def find(site: Site) -> Iterator[Change]:
        for name in chosen(site.inputs):
            for value in values:
                yield from _everywhere(site, {name: value.format(name)})

    return find


def _swapped_parameters(site: Site) -> Iterator[Change]:
    """Swap two parameters everywhere, or put one for the other in one place."""
    for first, second in combinations(site.inputs.reals, 2):
        yield from _everywhere(site, {first: second, second: first})
    if (name := site.read_name.removeprefix("self.")) in site.inputs.reals:
        for other in site.inputs.reals:
            edit = site.renamed(site.read_name.removesuffix(name) + other)
            yield Change(edit, names={"name": name, "other": other})


def _scaled_parameters(site: Site) -> Iterator[Change]:
    if site.read_name in site.inputs.reals:
        for size in site.sizes:
            for operator in "*/":
                text = f"({site.read_name} {operator} {size})"
                yield Change(site.renamed(text), text, {"name": site.read_name})


def _written_over_source(site: Site) -> Iterator[Change]:
    """Also store a value in the variable that stands first in it."""
    if isinstance(site.node, ast.Assign):
        first = site.node.value
        while isinstance(first, ast.BinOp):
            first = first.left
        if (name_of(first), name_of(site.node.targets[0])) in _steps(site.function):
            start, _ = site.source.span(site.node)
            yield Change(Edit(start, start, f"{name_of(first)} = "), type(first).__name__)


def _kept_locally(site: Site) -> Iterator[Change]:
    """Put an attribute's next value in a local variable, which the rest of the method uses."""
    match site.node:
        case ast.Assign([ast.Attribute() as target], value) if name_of(target) in read_by(site.function.node):
            name, (_, end) = name_of(target), site.source.span(value)
            local = name.replace(".", "_")
            uses = [each.renamed(local) for each in site.function.inner if each.read_name == name]
            later_uses = [each for each in uses if each.start > end]
            yield Change(Edit(*site.source.span(target), local), "local", further_edits=later_uses)


def _penalised(site: Site) -> Iterator[Change]:
    """Make a step of gradient descent also shrink its variable, by a parameter that the step lacks."""
    match site.node:
        case ast.AugAssign(target, ast.Sub(), step) | ast.Assign([target], ast.BinOp(_, ast.Sub(), step)):
            used = [name for name in site.inputs.reals if name in read_by(step)]
            unused = [name for name in site.inputs.reals if name not in used]
            for rate, weight in product(used, unused):
                for divisor in ["", *(f" / {size}" for size in site.sizes)]:
                    term = f"{rate} * {weight} * {site.text_of(target)}{divisor}"
                    edit = Edit(*site.source.span(step), f"({site.text_of(step)} + {term})")
                    yield Change(edit, names={"name": weight})


EXTRA_PENALTY = Rule(
    "applies the penalty {name} to a value that the statement leaves out of it",
    "Check which parameters are regularised. A bias often is not.",
    _penalised,
    name="extra-penalty",
)
IGNORED_PARAMETER = Rule(
    "makes no use of the parameter {name}",
    "Find where the statement uses that parameter, and use it there.",
    inputs_as(lambda inputs: inputs.reals, "0", "1"),
    inputs_as(lambda inputs: inputs.arrays, "(0 * {})", "(0 * {} + 1)"),
    name="ignored-parameter",
)
COMPLEMENTED_PARAMETER = Rule(
    "takes 1 - {name} for {name}",
    "See which term the statement weighs by that parameter, and which by the rest.",
    inputs_as(lambda inputs: inputs.reals, "(1 - {})"),
    name="complemented-parameter",
)
POWER_OF_PARAMETER = Rule(
    "takes the square, the root or the inverse of {name} for {name} itself",
    "Check what the statement says that this parameter is, such as a variance or a standard deviation.",
    inputs_as(lambda inputs: [*inputs.reals, *inputs.arrays], "({} ** 2)", "({} ** 0.5)", "(1 / {})"),
    name="power-of-parameter",
)
SWAPPED_PARAMETERS = Rule(
    "mixes up the parameters {name} and {other}",
    "Check the order in which you take the parameters, and the part that each plays.",
    _swapped_parameters,
    name="swapped-parameters",
)
SCALED_PARAMETER = Rule(
    "multiplies or divides the term with {name} by a size, where the statement does not",
    "Check which terms are inside a sum or a mean over the data, and which are added once.",
    _scaled_parameters,
    name="scaled-parameter",
)
OVERWRITTEN_VARIABLE = Rule(
    "stores a result over the value that it is made from, which is needed again",
    "Give a corrected, scaled or transformed value a variable of its own, and keep the original.",
    _written_over_source,
    name="overwritten-variable",
)
STATE_NOT_STORED = Rule(
    "works out an object's next state, but does not store it for the next call",
    "Assign to the attribute whatever the next call must find.",
    _kept_locally,
    name="state-not-stored",
)
WRONG_SIZE = Rule(
    "takes one size for another",
    "Check each count, bound and divisor: is it the number of rows, of columns, or of something else?",
    _other_sizes,
    pattern("A.shape[0]", "A.shape[1]", "A.size"),
    pattern("A.shape[1]", "A.shape[0]"),
    pattern("A.shape[-1]", "A.shape[0]"),
    *(
        pattern(mean, f"{mean} * A.shape[I] / A.shape[1 - I]")
        for mean in (
            "A.mean(axis=I)",
            "A.mean(axis=I, keepdims=True)",
            "mean(A, axis=I)",
            "mean(A, axis=I, keepdims=True)",
        )
    ),
    *(pattern(mean, f"{mean} * A.size / len(A)") for mean in ("A.mean()", "mean(A)")),
    pattern("A.size", "len(A)"),
    pattern("len(A)", "len(A[0])"),
    name="wrong-size",
)
WRONG_INDEX = Rule(
    "takes the index of one loop for that of another",
    "In nested loops, check which index goes with which list, and their order.",
    _other_indices,
    pattern("A[I][J]", "A[J][I]"),
    pattern("A[I, J]", "A[J, I]"),
    name="wrong-index",
)
STALE_VARIABLE = Rule(
    "uses a value from before some step, where the result of that step is due",
    "Follow each value through the statement's steps, and check that you go on with its latest form.",
    _earlier_values,
    name="stale-variable",
)
LATER_VALUE = Rule(
    "uses the result of some step, where the value from before it is due",
    "Where the statement needs a value again after a step that changes it, keep both forms.",
    _later_values,
    name="later-value",
)
MIXED_UP_VARIABLES = Rule(
    "takes one of two similar quantities for the other",
    "Where two formulas look alike, check each name in them against the statement.",
    _like_values,
    name="mixed-up-variables",
)
