"""Every id in the source has its Russian, with the same fields, and no table keeps another."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import rulejudge
from rulejudge.define.questions import ADDED_GROUP
from rulejudge.packs.audit import SECRET_GROUP
from rulejudge.problems import PROBLEMS, find_problem, find_question
from rulejudge.reports.translations import read_table, wording_for
from rulejudge.runtime.messages import Message
from tests.oracle.define.files import COURSE
from tests.students import fair_tests

PACKAGE = Path(rulejudge.__file__).parent
CYRILLIC = re.compile("[\u0430-\u044f]")


def ids_in(path):
    """The literal texts that a module or a template gives as ids."""
    text = path.read_text(encoding="utf-8")
    if path.suffix != ".py":
        yield from re.findall(r'\bsay\(\s*"([^"]+)"', text)
        return
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in (
            "Message",
            "say",
            "Clue.of",
            "Claim",
            "Rule",
        ):
            yield from (each.value for each in node.args if isinstance(each, ast.Constant))


def ids_under(folder):
    paths = [path for path in folder.rglob("*") if path.suffix in (".py", ".html", ".txt")]
    return {id for path in paths for id in ids_in(path) if has_words(id)}


def ids_of(text):
    assert isinstance(text, Message), text
    yield text.id
    for argument in text.arguments.values():
        yield from ids_of(argument) if isinstance(argument, Message) else ()


def has_words(id):
    return any(re.search("[a-z]", words) for words, *_ in Formatter().parse(id))


def fields(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


def assert_translates(table, ids):
    assert set(table) == ids
    assert [id for id, text in table.items() if fields(id) != fields(text)] == []
    assert [id for id, text in table.items() if not CYRILLIC.search(text) and has_words(text)] == []


def test_the_messages_of_the_judge():
    # The command line speaks only English, through a `say` of its own.
    others = [path for path in PACKAGE.iterdir() if path.name not in ("cli", "diagnosis", "problems")]
    ids = {id for path in others for id in (ids_in(path) if path.suffix == ".py" else ids_under(path))}
    ids = set(filter(has_words, ids))
    assert_translates(wording_for("ru").templates, ids)
    assert all(id in ids and fields(id) == fields(text) for id, text in wording_for("en").templates.items())


def test_every_group_is_put_in_words_of_its_own():
    groups = {case.group for name in [*PROBLEMS, COURSE / "ridge.py"] for case in plan_of(name)}
    groups |= {ADDED_GROUP, SECRET_GROUP, "searched", "large"}
    english, russian = wording_for("en").groups, wording_for("ru").groups
    assert groups <= english.keys() == russian.keys()
    assert len({*english.values(), *russian.values()}) == 2 * len(english)
    assert all(map(CYRILLIC.search, russian.values()))


def plan_of(problem):
    return find_problem(problem).question().jury().plan


def test_any_other_group_is_named_and_not_taken_for_a_verdict():
    assert wording_for("en").group("week-2") == "Tests of the group “week-2”"
    assert wording_for("ru").group("crash") == "Тесты группы «crash»"


def test_the_clues_of_any_problem():
    assert_translates(read_table(PACKAGE / "diagnosis", "ru"), ids_under(PACKAGE / "diagnosis"))


def quoted(question):
    """The texts of the catalogue, and the labels, steps, nouns and quantities that a clue may hold."""
    jury = question.jury()
    yield from (text for each in jury.mistakes for text in (each.description, each.advice))
    for test in fair_tests(question.name):
        answer = question.read_answer(test)
        yield from (
            answer.label_at(line, at) for line, row in enumerate(answer.rows) for at in range(len(row))
        )
        yield from jury.quantities(question.load(test.input.decode()))
    for step in jury.explain(question.sample()):
        yield from [step.name, *step.printed_as] if step.printed_as else ()
    yield from (field.noun for *_, field in question.input.declared() if field.noun and not field.is_flag)


@pytest.mark.parametrize("name", PROBLEMS)
def test_the_texts_of_a_problem(name):
    question = find_question(name)
    folder = question.jury().diagnostics.translations
    ids = ids_under(folder) | {id for text in quoted(question) for id in ids_of(text) if has_words(id)}
    # A check's circumstances are constants that end as a sentence does.
    for node in ast.parse((folder / "diagnostics.py").read_text(encoding="utf-8")).body:
        if isinstance(node, ast.Assign) and str(getattr(node.value, "value", "")).endswith("."):
            ids.add(node.value.value)
    assert_translates(read_table(folder, "ru"), ids)
