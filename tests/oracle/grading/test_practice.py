import pytest

from rulejudge.grading import tasks
from rulejudge.grading.practice import Practice, practise
from rulejudge.problems import find_question
from rulejudge.running import results
from rulejudge.running.languages import load_languages
from rulejudge.running.programs import build
from rulejudge.running.settings import Limits, Settings
from rulejudge.running.sources import read_source
from rulejudge.runtime.answer import Test
from tests.programs import PLAIN, needs, write

pytestmark = needs("bwrap")


@pytest.fixture
def practice_of(small_pack, tmp_path):
    files = sorted(small_pack.glob("tests/*.in"), key=lambda path: path.stat().st_size)[:4]
    pool = [
        Test(f"{number:02}", "small", path.read_bytes(), path.with_suffix(".ans").read_bytes())
        for number, path in enumerate(files, start=1)
    ]

    def run(source, seconds=10):
        settings = Settings(Limits(seconds))
        config = results.JudgeConfig([find_question("onerule")], settings)
        program = build(read_source(write(tmp_path / "main.py", source), load_languages()), settings)
        return practise(config, program, pool)

    run.pool = pool
    return run


def test_a_right_solution_fails_none(practice_of):
    assert practice_of(PLAIN) == Practice(4, None)


def test_the_smallest_failure_comes_with_its_output_and_its_place(practice_of):
    least = len(practice_of.pool[0].input)
    failure = practice_of(f"{PLAIN}\nif len(open('input.txt').read()) > {least}: print('more')").failure
    test = next(test for test in practice_of.pool if len(test.input) > least)
    assert (failure.test, failure.input, failure.verdict) == (test.name, test.input.decode(), "bad format")
    assert failure.output.split()[failure.token :] == ["more"]


def test_a_crash_comes_with_its_traceback(practice_of):
    failure = practice_of("print(1)\n1 / 0").failure
    assert (failure.test, failure.verdict, failure.token, failure.output) == ("01", "crash", None, "1\n")
    assert "ZeroDivisionError" in failure.traceback


def test_an_endless_loop_is_not_run_on_the_larger_tests(practice_of, monkeypatch):
    from rulejudge.running.programs import Runner

    inputs, attempt = set(), Runner.attempt
    monkeypatch.setattr(Runner, "attempt", lambda *each: inputs.add(each[1]) or attempt(*each))
    assert practice_of("while True: pass", seconds=0.2).failure.verdict == "time limit"
    assert inputs - {b""} == {practice_of.pool[0].input}


def test_a_missing_library_is_no_failure_of_the_student(practice_of):
    assert practice_of("import a_library_that_is_not_here") is None


def test_only_the_first_failures_must_run_again_for_their_outputs(small_pack, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks, "TASK_SECONDS", 600)
    tests = [Test.read(small_pack / "tests", path.stem) for path in sorted(small_pack.glob("tests/*.in"))]
    settings = Settings(Limits(10))
    program = build(read_source(write(tmp_path / "main.py", "print(7)"), load_languages()), settings)
    runs = tasks.run_tests(results.JudgeConfig([find_question("onerule")], settings), program, tests, True)
    assert len(runs.results) == len(tests) == 12
    assert [(each.test, each.output) for each in runs.observations] == [(test, b"7\n") for test in tests[8:]]
