"""The one table of traits, and what each does to every kind of field."""

from collections import Counter
from dataclasses import fields
from itertools import combinations

import numpy as np
import pytest
from hypothesis import find

from rulejudge.arithmetic.stream import Stream
from rulejudge.generation.recipes import draw_input
from rulejudge.generation.strategies import strategies
from rulejudge.schema.edit import mutate_cell, mutate_input
from rulejudge.schema.traits import TABLE, TRAITS, Needs, Trait, Traits, applicable_traits
from tests.oracle.schema.formats import MESSAGES, kind_of, values

WIDE = {"int": "Int(-10**6, 10**6{})", "real": "Real(-100, 100, decimals=4{})", "word": "Word(3, 8{})"}
NARROW = {"choice": 'Choice("a", "b", "c", "d"{})', "class": "Int(0, 3{})", "flag": "Int(0, 1{})"}
FIELDS = {**WIDE, **NARROW}
LAYOUTS = {
    "rows": lambda field: f'Rows("n", x={field.format("")})',
    "line": lambda field: f"""Line(x={field.format(', count="n"')})""",
}
SEEDS = range(10)
layouts = pytest.mark.parametrize("layout", LAYOUTS)


def drawn(blocks, trait, rows=60):
    kind = kind_of(f"[Line(n=Int(1, 1000)), {blocks}]")
    inputs = [draw_input(kind, Stream(seed), reach=[f"n = {rows}"], **TRAITS[trait][1]) for seed in SEEDS]
    assert [data for data in inputs if data.violations] == []
    return inputs


def columns(layout, field, trait):
    return [data.x.tolist() for data in drawn(LAYOUTS[layout](FIELDS[field]), trait)]


def test_the_table_sets_every_field_of_traits():
    settings = {setting for trait in TABLE.values() for setting in trait.settings}
    assert settings == {each.name for each in fields(Traits)} - {"power", "least_span"}


@pytest.mark.parametrize("name", TABLE)
def test_each_trait_has_a_case_and_comes_up_in_mixed_draws(name):
    why, options = TRAITS[name]
    assert why.endswith(".") and Traits(**options) != Traits()
    mixed = (vars(Traits.mixed(Stream(seed))) for seed in range(2000))
    assert any(options.items() <= each.items() for each in mixed)


def test_a_new_row_of_the_table_reaches_the_plan_the_mixture_and_the_strategies(monkeypatch):
    assert list(TRAITS) == list(TABLE)
    table = {"new": Trait("Every value is 0.", Needs.NUMBERS, 50, zeros=[100])}
    monkeypatch.setattr("rulejudge.schema.traits.TABLE", table)
    kind = kind_of('[Line(n=Int(20, 30)), Rows("n", x=Int(-1000, 1000))]')
    assert applicable_traits(kind) == ["new"]
    assert {draw_input(kind, Stream(seed), mixed=True).x.any() for seed in range(20)} == {True, False}
    assert find(strategies(kind)["small"], lambda data: not data.x.any())


@pytest.mark.parametrize(
    ("blocks", "some", "none"),
    [
        ("Line(a=Real(-1, 1))", "", " ".join(TABLE)),
        ('Rows("n", w=Word(1, 3))', "lone-last one-class", "zeros equal-columns copied-rows"),
        ('Rows("n", x=Real(0, 1, count=2))', "equal-columns short-decimals", "negatives one-class"),
        ('Rows("n", y=Category(1, 4))', "one-class", "empty-class"),
        ('Rows("n", x=Int(0, 1, count=3)), Rows("n", y=Int(-1, "n"))', "no-zero-rows empty-class", ""),
    ],
)
def test_a_trait_applies_where_it_can_show(blocks, some, none):
    applicable = set(applicable_traits(kind_of(f"[Line(n=Int(1, 9)), {blocks}]")))
    assert set(some.split()) <= applicable and not applicable & set(none.split())


@layouts
@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize(("trait", "row"), [("lone-first", 0), ("lone-last", -1)])
def test_a_lone_extreme_stands_in_its_row(layout, field, trait, row):
    for column in columns(layout, field, trait):
        assert column.count(column[row]) == 1
        assert field == "word" or column[row] in (min(column), max(column))


def test_a_lone_category_leaves_no_gap():
    for data in drawn('Rows("n", x=Category(3, 9, count=4), y=Category(2, 2))', "lone-last"):
        assert any((column == column[-1]).sum() == 1 for column in [*data.x.T, data.y])


@layouts
@pytest.mark.parametrize("field", FIELDS)
def test_values_are_distinct_as_far_as_the_range_allows(layout, field):
    most = {"choice": 4, "class": 4, "flag": 2}.get(field, 60)
    assert {len(set(column)) for column in columns(layout, field, "distinct-values")} == {most}


@layouts
@pytest.mark.parametrize("field", WIDE)
def test_a_wide_range_may_have_few_values(layout, field):
    assert {len(set(column)) for column in columns(layout, field, "few-values")} <= {2, 3}


@layouts
@pytest.mark.parametrize("field", NARROW)
def test_a_class_may_be_empty_or_the_only_one(layout, field):
    classes = 2 if field == "flag" else 4
    assert {len(set(column)) for column in columns(layout, field, "empty-class")} == {classes - 1}
    assert {len(set(column)) for column in columns(layout, field, "one-class")} == {1}


def test_one_class_leaves_the_other_fields_as_they_are():
    for data in drawn('Rows("n", x=Int(0, 10**6), y=Category(1, 5))', "one-class"):
        assert len(set(data.x)) > 30 and set(data.y) == {0}


@layouts
@pytest.mark.parametrize("field", ["int", "real"])
def test_values_may_be_large_and_of_one_sign(layout, field):
    half = 500_000 if field == "int" else 50
    assert min(map(min, columns(layout, field, "large-values"))) >= half
    assert max(map(max, columns(layout, field, "large-negatives"))) <= -half


@pytest.mark.parametrize("field", [*FIELDS.values(), "Category(3, 9{})"])
def test_two_columns_are_equal_within_a_field_or_between_two(field):
    for data in drawn(f'Rows("n", x={field.format(", count=3")})', "equal-columns"):
        assert sum((a == b).all() for a, b in combinations(data.x.T, 2)) == 1
    for data in drawn(f'Rows("n", x={field.format("")}, y={field.format("")})', "equal-columns"):
        assert data.x.tolist() == data.y.tolist()


def test_a_line_repeats_or_mirrors_an_earlier_one():
    lines = 'Line(x=Int(-999, 999, count="n")), Line(y=Int(-999, 999, count="n"))'
    assert all(data.x.tolist() == data.y.tolist() for data in drawn(lines, "equal-columns"))
    for data in drawn(lines, "opposite-columns"):
        assert (np.sign(np.diff(data.x)) == -np.sign(np.diff(data.y))).all()


def test_baskets_often_share_words():
    kind = kind_of(
        '[Line(n=Int(9, 9)), Rows("n", k=Int(2, 4), w=Word(4, 8, count="k", structure="distinct"))]'
    )
    commonest = [max(Counter(draw_input(kind, Stream(seed)).w.cells).values()) for seed in range(40)]
    assert sum(count >= 3 for count in commonest) > 30


@pytest.mark.parametrize("trait", TABLE)
def test_every_trait_keeps_the_limits_of_a_mixed_format(trait):
    kind = kind_of(MESSAGES)
    assert not any(draw_input(kind, Stream(seed), **TRAITS[trait][1]).violations for seed in SEEDS)


@pytest.mark.parametrize("mutate", [mutate_cell, mutate_input])
@pytest.mark.parametrize(
    "format",
    [
        '[Line(n=Int(1, 9), k=Int(0, 9), rate=Real(0, 1)), Line(x=Int(0, 9, count="n"))]',
        '[Line(a=Int(0, 99), b=Real(0, 1), c=Word(1, 5), d=Choice("p", "q"))]',
    ],
)
def test_a_mutation_reaches_every_field_of_a_line(mutate, format):
    data = draw_input(kind_of(format), Stream(1), reach=["n = 5"])
    before, mutated = values(data), [mutate(data, Stream(seed)) for seed in range(300)]
    assert {name for each in mutated for name, value in values(each).items() if value != before[name]} == {
        *before
    }
    assert sum(str(each) != str(data) and not each.violations for each in mutated) > 200


@layouts
@pytest.mark.parametrize("field", ["int", "real"])
def test_values_may_have_many_magnitudes_and_either_sign(layout, field):
    for column in columns(layout, field, "many-magnitudes"):
        assert len({int(np.log10(float(abs(value)))) for value in column if value}) >= 4
        assert min(column) < 0 < max(column)


def test_parameters_have_many_magnitudes_too():
    kind = kind_of("[Line(b=Int(1, 10**6), c=Real(0, 100))]")
    inputs = [draw_input(kind, Stream(seed), magnitudes=True) for seed in range(300)]
    assert sum(100 < data.b < 1000 and 0.0003 < data.c < 0.003 for data in inputs) >= 3


@pytest.mark.parametrize("known", ["count=40", 'count=200, structure="distinct"'])
def test_queries_often_misspell_the_earlier_words(known):
    def swaps(words):
        return {word[:at] + word[at + 1] + word[at] + word[at + 2 :] for word in words for at in range(7)}

    kind = kind_of(f"[Line(known=Word(8, 9, {known})), Line(asked=Word(8, 9, count=20))]")
    inputs = [values(draw_input(kind, Stream(seed))) for seed in range(100)]
    assert 15 < sum(bool(swaps(each["known"]) - {*each["known"]} & {*each["asked"]}) for each in inputs) < 60
