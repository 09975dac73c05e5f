from dataclasses import replace

import pytest

import rulejudge
from rulejudge.define import Answer
from rulejudge.define.problem import Problem
from rulejudge.define.questions import Mistake, Status
from rulejudge.fuzzing.reduce import smallest_failure
from rulejudge.fuzzing.search import PLANNED, Batch, search_with
from rulejudge.fuzzing.trials import Trials
from rulejudge.generation.cases import drawn_case
from rulejudge.problems.onerule import QUESTION
from rulejudge.running.programs import Run
from rulejudge.running.results import JudgeConfig
from rulejudge.running.settings import Settings
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.errors import NoAnswerError, RejectedError, RulejudgeError
from tests.programs import PLAIN, SOLUTIONS, needs, plain_with, write
from tests.support import CASES, case, drawn_table, quick_plan, with_jury

pytestmark = needs("bwrap")

CONFIG = JudgeConfig([QUESTION], Settings())
QUICK = with_jury(QUESTION, plan=quick_plan("onerule"))
UNFAIR = ["tied.in", "fragile.in", "divergent.in"]


class Crashing:
    """Stands for a program that crashes with the message that a function gives for its input."""

    def __init__(self, message):
        self.message = message

    def run(self, given):
        if message := self.message(QUESTION.input.parse(given.decode())):
            return Run(Verdict.CRASH, f"exit status 1: {message}", b"", 0, 0)
        return Run(None, "", rulejudge.solve(given.decode()).encode(), 0, 0)


def table(m, n):
    return drawn_table("stress", m=m, n=n, k=n, x=(3, 6))


@pytest.mark.slow
def test_a_logic_bug_is_found_reduced_explained_and_fit_for_a_pack(tmp_path, threads, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = rulejudge.stress(
        SOLUTIONS / "wrong_answer/reuses_features.py", seconds=600, seed=1, out="out", **threads
    )
    failure, data = report.failure, QUESTION.input.parse(report.failure.input)
    assert (failure.verdict, failure.minimal, failure.repeatable) == (Verdict.WRONG_ANSWER, True, True)
    assert data.m <= 15
    assert data.n == 5
    assert failure.expected == rulejudge.solve(failure.input)
    assert failure.parting.expected == failure.expected.splitlines()[failure.parting.step.line].split()
    assert failure.parting.found == failure.actual.splitlines()[failure.parting.step.line].split()
    assert any("reuse" in match.name for match in failure.mistakes)

    assert [(tmp_path / path).read_text() for path in report.saved] == [
        failure.input,
        failure.expected,
        failure.actual,
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    built = rulejudge.pack("pack", QUICK, seed=1, tests=2, add=[report.saved[0]], **threads)
    assert built.pack.input_path(built.pack.tests[-1]).read_text() == failure.input


def test_a_correct_solution_is_not_reported(threads):
    report = rulejudge.stress(SOLUTIONS / "accepted/plain.py", tests=40, only=["rows"], seed=1, **threads)
    assert (report.failure, report.tested) == (None, {"rows": 40})


def test_the_planned_cases_reach_the_limits(tmp_path, threads, monkeypatch):
    script = write(tmp_path / "a.py", plain_with("    y = [row", "    assert m < 1750\n    y = [row"))
    boundary = [case for case in QUESTION.jury().plan if case.name == "most-rows-least-features"]
    problem = with_jury(QUESTION, plan=boundary)
    monkeypatch.setattr("rulejudge.schema.simplify.simpler_inputs", lambda data: ())
    report = rulejudge.stress(script, problem, only=["planned"], seed=1, **threads)
    assert report.failure.input.startswith("1750 ")


def test_a_planned_case_is_drawn_again_until_it_exposes_its_target():
    def is_rare(data):
        return data.y[:5].all()

    def rarely_wrong(data):
        return None if is_rare(data) else QUESTION.jury().solve(data, 9)

    planned = drawn_case("small", "x", "", "rare", m=40, n=5, k=4, x=3)
    config = CONFIG._replace(
        questions=with_jury(QUESTION, mistakes=[Mistake("rare", "", "", rarely_wrong)]).questions
    )

    def search(case):
        return search_with(Trials(config, Crashing(is_rare)), Batch(PLANNED, 0, "1", [case]), 400, 600)

    assert search(planned)
    assert not search(replace(planned, catches=""))


@pytest.mark.parametrize("thorough", [False, True])
@pytest.mark.parametrize("name", UNFAIR)
def test_nobody_is_blamed_on_an_unfair_input(name, thorough):
    trials = Trials(CONFIG, Crashing(lambda data: "always"))
    assert trials.attempt(QUESTION.input.parse(case(name)), thorough) is None
    assert (trials.judged, trials.unfair) == (0, 1)


def test_the_reference_overrules_a_wrong_screen(tmp_path, threads):
    problem = Problem.of_program(replace(QUESTION, solve_fast=lambda *_: Answer([[9.9]])))
    report = rulejudge.stress(
        write(tmp_path / "a.py", PLAIN), problem, tests=3, only=["small"], seed=1, **threads
    )
    assert (report.failure, report.tested) == (None, {"small": 3})


def test_a_reduced_input_is_legal_fair_and_fails_in_the_same_way():
    trials = Trials(CONFIG, Crashing(lambda data: "IndexError: 17" if data.m >= 13 else "KeyError"))
    failure, finished = smallest_failure(trials, trials.attempt(table(200, 12)), 600)
    data = QUESTION.input.parse(failure.input)
    assert (finished, data.m, data.n, data.k, data.value_counts) == (True, 13, 5, 4, [3] * 5)
    assert "IndexError" in failure.result.message
    assert not data.violations
    assert QUESTION.assess(data, 9).status is Status.FAIR


def test_the_reducer_keeps_to_its_time():
    trials = Trials(CONFIG, Crashing(lambda data: "always"))
    failure = trials.attempt(table(30, 5))
    assert smallest_failure(trials, failure, 0) == (failure, False)


@pytest.mark.parametrize("name", UNFAIR)
def test_an_unfair_given_input_gets_no_verdict(tmp_path, name):
    with pytest.raises(NoAnswerError, match=name.removesuffix(".in") + ", so not a fair test"):
        rulejudge.stress(write(tmp_path / "a.py", ""), input=CASES / name)


@pytest.mark.slow
def test_an_illegal_given_input_is_refused_unless_it_is_the_sample(tmp_path, threads):
    script = write(tmp_path / "a.py", "")
    with pytest.raises(RejectedError, match="illegal"):
        rulejudge.stress(script, input=write(tmp_path / "wide.in", str(table(20, 61))))
    failure = rulejudge.stress(script, input=CASES / "sample.in", **threads).failure
    assert (failure.verdict, failure.legal) == (Verdict.BAD_FORMAT, False)


@pytest.mark.slow
def test_only_our_own_files_are_replaced(tmp_path, threads):
    def saved():
        return rulejudge.stress(script, input=CASES / "sample.in", out=tmp_path, **threads).saved[0]

    script = write(tmp_path / "a.py", "")
    assert saved() == saved() == str(tmp_path / "failing.in")
    write(tmp_path / "failing.in", "edited")
    assert saved() == str(tmp_path / "failing-2.in")
    assert (tmp_path / "failing.in").read_text() == "edited"


@pytest.mark.parametrize(
    "options", [{"seconds": 0}, {"seconds": float("nan")}, {"tests": -1}, {"only": ["x"]}, {"io": "x"}]
)
def test_a_wrong_call_is_refused(options, threads):
    with pytest.raises(RulejudgeError):
        rulejudge.stress(SOLUTIONS / "accepted/plain.py", **options, **threads)
