"""What the shared machinery relies on, held for the built-in problems and the course's files."""

import subprocess
import sys
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulejudge
from campaign import crosscheck
from rulejudge.generation.strategies import strategies
from rulejudge.packs.opening import open_pack
from rulejudge.problems import PROBLEMS, find_problem
from rulejudge.running.settings import Limits
from rulejudge.runtime import comparator
from rulejudge.runtime.answer import Test
from rulejudge.runtime.tolerance import Tolerance
from rulejudge.schema.simplify import simpler_inputs
from tests.oracle.define.files import COURSE, NAMES
from tests.support import CASES, compare

FILES = {name: COURSE / f"{name}.py" for name in NAMES}
built_in = pytest.mark.parametrize("problem", PROBLEMS, indirect=True)


@pytest.fixture(params=[*PROBLEMS, *FILES], scope="module")
def problem(request):
    return find_problem(FILES.get(request.param, request.param))


@pytest.fixture(scope="module")
def sample(problem):
    return str(problem.question().sample())


def small_inputs(problem):
    return st.one_of(*islice(strategies(problem.question().input).values(), 2))


@settings(max_examples=40)
@given(st.data())
def test_generated_inputs_are_legal_and_survive_their_text(problem, draws):
    data = draws.draw(st.one_of(*strategies(problem.question().input).values()))
    text = str(data)
    assert not data.violations
    assert str(problem.question().input.parse(text)) == text


@built_in
@settings(max_examples=100)
@given(st.data())
def test_fast_is_right_or_refuses_an_unfair_input(problem, draws):
    assert crosscheck(problem.question(), draws.draw(small_inputs(problem))).disagreement is None


@settings(max_examples=15)
@given(st.data())
def test_an_assessment_holds_the_references_answer_which_check_accepts(problem, draws):
    data = draws.draw(small_inputs(problem))
    answer = problem.question().assess(data, 9).answer
    if answer is None:
        with pytest.raises(rulejudge.NoAnswerError):
            problem.question().jury().solve(data, 9)
    else:
        assert answer == problem.question().jury().solve(data, 9)
        assert rulejudge.check(str(data), str(answer), problem).accepted
        stored = problem.question().read_answer(Test.of(data, answer))
        assert (stored.rows, stored.freedoms) == (answer.rows, answer.freedoms)
        assert list(map(type, stored.values)) == list(map(type, answer.values))
        last = stored.token_at(len(stored.values) - 1)
        assert stored.label_at(last.line, last.position) == answer.label_at(last.line, last.position) != ""
        assert all(0 <= step.line < len(answer.rows) for step in problem.question().jury().explain(data))


@settings(max_examples=10)
@given(st.data())
def test_smaller_inputs_differ_and_do_not_grow(problem, draws):
    data = draws.draw(small_inputs(problem))
    text = str(data)
    for simpler in islice(simpler_inputs(data), 200):
        assert str(simpler) != text
        assert len(str(simpler).split()) <= len(text.split())


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.replace(" ", "\t"),
        lambda text: "\n" + text.replace("\n", " \n\n"),
        lambda text: text.rstrip(),
    ],
    ids=["crlf", "cr", "mark", "tabs", "blank lines", "no last line end"],
)
def test_a_file_as_users_save_it_reads_as_the_clean_one(problem, sample, resave):
    assert str(problem.question().input.parse(resave(sample))) == sample


@settings(max_examples=150)
@given(st.data())
def test_a_damaged_input_is_solved_or_refused_in_one_line(problem, sample, draws):
    start = draws.draw(st.integers(0, len(sample)))
    junk = draws.draw(st.text("0123456789 \n-+.e,x\x00\u0663", max_size=4))
    try:
        rulejudge.solve(
            sample[:start] + junk + sample[start + draws.draw(st.integers(0, 3)) :], problem, fast=True
        )
    except rulejudge.RulejudgeError as error:
        assert str(error).isprintable()


def test_names_are_distinct_and_explained(problem):
    plan, mistakes = problem.question().jury().plan, problem.question().jury().mistakes
    assert plan[0].group == "sample"
    assert len({case.name for case in plan}) == len(plan)
    assert len({mistake.name for mistake in mistakes}) == len(mistakes) >= (2 if problem.file else 10)
    assert all(case.why.endswith(".") for case in plan)
    assert all(mistake.description and mistake.advice for mistake in mistakes)
    patterns = [replace(case, catches=pattern) for case in plan for pattern in case.catches.split()]
    assert [case.catches for case in patterns if not case.targets(mistakes)] == []


@pytest.fixture(scope="module")
def default_pack(problem, tmp_path_factory):
    built = rulejudge.pack(tmp_path_factory.mktemp("default"), problem, seed=1)
    assert not built.dropped
    return built.pack.root


@built_in
@pytest.mark.slow
def test_the_default_pack_reaches_every_limit_and_catches_every_mistake_three_times(default_pack):
    report = rulejudge.verify(default_pack)
    assert report.ok, report.faults
    assert [bound for bound, tests in report.bounds.items() if not tests] == []
    assert [name for name, tests in report.mistakes.items() if len(tests) < 3] == []


@pytest.mark.slow
@pytest.mark.parametrize("problem", ["onerule"], indirect=True)
def test_habitual_guards_and_library_trees_pass_the_default_pack(default_pack):
    programs = [CASES / "guarded.py", CASES / "with_library_trees.py"]
    book = rulejudge.judge(default_pack, programs, sandbox=False, limits=Limits(seconds=60))
    assert [(grade.verdict, grade.message) for grade in book.grades] == [("accepted", "")] * 2


@built_in
@pytest.mark.slow
def test_the_fast_path_passes_the_default_pack(problem, default_pack):
    pack = open_pack(default_pack)
    for test in pack.tests:
        output = rulejudge.solve(pack.input_path(test).read_text(), problem, fast=True)
        finding = compare(output.encode(), pack.answer_path(test).read_bytes(), Tolerance(abs="1e-5"))
        assert finding.verdict == comparator.ACCEPTED, test.case


@built_in
def test_solving_fast_loads_nothing_heavy(problem, sample):
    script = (
        "import sys; from rulejudge.cli.main import main\n"
        f"main(['solve', '--fast', '--problem', '{problem.name}'], standalone_mode=False)\n"
        "print(sorted({'mpmath', 'hypothesis', 'rich', 'matplotlib', 'loky', 'sklearn'} & set(sys.modules)))"
    )
    output = subprocess.check_output([sys.executable, "-c", script], input=sample, text=True)
    assert output.splitlines()[-1] == "[]"
