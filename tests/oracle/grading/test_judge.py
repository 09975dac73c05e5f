import csv
import io
import shutil
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal

import pytest

import rulejudge
from rulejudge.grading import tasks
from rulejudge.grading.gradebook import Grade, Gradebook
from rulejudge.problems import find_question
from rulejudge.running.scheduler import Task, interleave
from rulejudge.running.settings import Limits
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.errors import InputError, RejectedError
from tests.programs import PLAIN, SOLUTIONS, needs, plain_with, run_file, write
from tests.support import case

pytestmark = needs("bwrap")

TESTS = 12
REUSES = (SOLUTIONS / "wrong_answer" / "reuses_features.py").read_text()


@pytest.mark.slow
def test_a_class_gets_every_verdict(small_pack, tmp_path, threads):
    sources = {
        "a/right.py": PLAIN,
        "b/right.py": PLAIN,
        "comma.py": "print('0,405')",
        "crash.py": plain_with("    y = [row", "    assert n == 4\n    y = [row"),
        "other.odd": "",
        "reuses.py": REUSES,
        "syntax.py": "def",
        "notes.txt": "",
        "__MACOSX/._right.py": "",
    }
    for name, text in sources.items():
        write(tmp_path / "class" / name, text)
    (tmp_path / "class/link.py").symlink_to(small_pack / "tests/001.ans")
    table = write(tmp_path / "odd.toml", '[odd]\nsuffixes = [".odd"]\nrun = "no-such-tool {source}"')

    book = rulejudge.judge(small_pack, tmp_path / "class", languages=table, **threads)

    right, twin, comma, crash, odd, reuses, syntax = book.grades
    assert (right.verdict, right.passed, right.groups) == (Verdict.ACCEPTED, TESTS, book.groups)
    assert 0 < right.cpu_seconds < 1 < right.memory_mb < 50
    assert (twin, book.reused) == (replace(right, submission=str(tmp_path / "class/b/right.py")), 0)
    assert "assert n == 4" in crash.traceback
    assert (comma.verdict, comma.failing_test, comma.mistakes) == (Verdict.BAD_FORMAT, "001", [])
    assert (crash.verdict, crash.failing_test, crash.passed, crash.groups["sample"]) == (
        Verdict.CRASH,
        "002",
        1,
        1,
    )
    assert (odd.verdict, odd.message) == (
        Verdict.JURY_FAILURE,
        "no-such-tool is not installed, or is not on PATH",
    )
    assert reuses.verdict is Verdict.WRONG_ANSWER
    assert reuses.message.startswith("round 3, the feature: line 4, token 1: expected 2, found 0")
    assert (syntax.verdict, "line 1" in syntax.compiler_log) == (Verdict.COMPILE_ERROR, True)
    assert ["link.py" in book.ignored[0], "notes.txt" in book.ignored[1], len(book.ignored)] == [
        True,
        True,
        2,
    ]


@pytest.mark.slow
def test_only_a_hopeless_submission_is_spared_its_time_outs(small_pack, tmp_path, threads):
    spin = "import time\nwhile time.process_time() < 20 and {}: pass\n"
    always = write(tmp_path / "always.py", spin.format(True))
    once = write(tmp_path / "once.py", spin.format("open('input.txt').read(7) == '10 4 4\\n'") + PLAIN)
    hopeless, slow = rulejudge.judge(small_pack, [always, once], limits=Limits(seconds=0.3), **threads).grades
    assert (hopeless.verdict, hopeless.failing_test) == (Verdict.TIME, "001")
    assert [result.verdict for result in hopeless.results].count(Verdict.SKIPPED) == TESTS - 4
    assert (slow.verdict, slow.passed) == (Verdict.TIME, TESTS - 1)


def test_an_interrupted_run_resumes(small_pack, tmp_path, threads, monkeypatch):
    def interrupt(done, total):
        if done:
            raise KeyboardInterrupt

    path = write(tmp_path / "a.py", PLAIN)
    with pytest.raises(KeyboardInterrupt), monkeypatch.context() as patch:
        patch.setattr(tasks, "TASK_SECONDS", 0)
        rulejudge.judge(small_pack, path, progress=interrupt, **threads)
    resumed = rulejudge.judge(small_pack, path, **threads)
    assert (resumed.reused, resumed.grades[0].passed) == (1, TESTS)

    with ThreadPoolExecutor() as closed:
        pass
    assert rulejudge.judge(small_pack, path, executor=closed).grades == resumed.grades


@pytest.mark.slow
def test_nothing_changed_is_served_from_old_results(small_pack, tmp_path, threads):
    def reused(pack=small_pack, **options):
        return rulejudge.judge(pack, path, **{"command": str(wrapper), **options}, **threads).reused

    path, wrapper = write(tmp_path / "a.any", "1"), write(tmp_path / "wrapper", "#!/bin/sh\nexit 1")
    wrapper.chmod(0o700)
    other = shutil.copytree(small_pack, tmp_path / "other")
    write(other / "manifest.json", (other / "manifest.json").read_text().replace('"0.001"', '"0.01"'))
    assert [reused(), reused()] == [0, TESTS]
    assert reused(other) == 0
    for change in [{"fresh": True}, {"io": "files"}, {"sandbox": False}, {"command": "false"}]:
        assert reused(**change) == 0
    for limit in [{"seconds": 9}, {"memory_mb": 500}, {"output_mb": 9}]:
        assert reused(limits=Limits(**limit)) == 0
    for changed in (path, wrapper):
        write(changed, changed.read_text() + "2")
        assert [reused(), reused()] == [0, TESTS]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-9],
        lambda data: b"[[], []]",
        lambda data: data.replace(b'"001"', b'"00l"'),
        lambda data: data.replace(b"accepted", b"crash", 1),
    ],
)
def test_a_damaged_entry_is_redone(small_pack, threads, private_cache, damage):
    rulejudge.judge(small_pack, SOLUTIONS / "accepted/plain.py", **threads)
    (entry,) = private_cache.rglob("results/*.json")
    entry.write_bytes(damage(entry.read_bytes()))
    book = rulejudge.judge(small_pack, SOLUTIONS / "accepted/plain.py", **threads)
    assert (book.reused, book.grades[0].passed) == (0, TESTS)


@pytest.mark.parametrize("packages", ["lib/python3.11/site-packages", "lib/python3/dist-packages"])
def test_installing_a_package_runs_the_tests_again(small_pack, tmp_path, threads, packages):
    def reused():
        return rulejudge.judge(small_pack, path, command=str(tool), **threads).reused

    path, tool = write(tmp_path / "a.py", ""), write(tmp_path / "prefix/bin/python", "#!/bin/sh")
    tool.chmod(0o700)
    write(tmp_path / "prefix" / packages / "old.py", "")
    assert [reused(), reused()] == [0, TESTS]
    write(tmp_path / "prefix" / packages / "new.py", "")
    assert reused() == 0


def test_a_wrong_output_is_confirmed_in_a_fresh_process(small_pack, tmp_path, threads):
    only_in_a_fork = "import gc\nif gc.get_freeze_count() > 5000: print(1)\n"
    path = write(tmp_path / "a.py", only_in_a_fork + PLAIN)
    assert run_file(path, case("sample.in").encode(), forking=True).output.startswith(b"1\n")
    assert rulejudge.judge(small_pack, path, **threads).all_accepted


@pytest.mark.parametrize(("text", "command"), [("exit 127", "sh"), ("import not_installed", None)])
def test_a_jury_failure_is_not_remembered(small_pack, tmp_path, threads, text, command):
    path = write(tmp_path / "a.py", text)
    for _ in range(2):
        book = rulejudge.judge(small_pack, path, command=command, **threads)
        assert (book.grades[0].verdict, book.reused) == (Verdict.JURY_FAILURE, 0)


def test_a_verdict_on_a_file_names_it(small_pack, tmp_path, threads):
    path = write(tmp_path / "a.py", "print(1); open('output.txt', 'w').write('Ответ: 1')")
    message = rulejudge.judge(small_pack, path, **threads).grades[0].message
    assert message.startswith("output.txt: the starting score: line 1, token 1: 'Ответ:' is not a number")


def test_a_damaged_pack_is_refused(small_pack, tmp_path):
    pack = shutil.copytree(small_pack, tmp_path / "pack")
    write(pack / "tests/001.ans", case("tied.ans"))
    with pytest.raises(RejectedError, match="damaged"):
        rulejudge.judge(pack, SOLUTIONS)


@pytest.mark.parametrize(("name", "words"), [("missing.py", "no such file"), (".", "no submissions")])
def test_a_wrong_path_is_refused(small_pack, tmp_path, name, words):
    with pytest.raises(InputError, match=words):
        rulejudge.judge(small_pack, tmp_path / name)


@pytest.mark.slow
def test_the_gradebook_names_and_counts_mistakes(small_pack, tmp_path, threads):
    paths = [write(tmp_path / f"{number}.py", f"{REUSES}# {number}") for number in range(2)]
    book = rulejudge.judge(small_pack, [*paths, write(tmp_path / "odd.py", "print(123.4)")], **threads)
    known = {mistake.name: mistake for mistake in find_question("onerule").jury().mistakes}
    assert any("reuse" in known[name].name for name in book.mistakes)
    assert set(book.mistakes.values()) == {2}
    assert book.grades[0].mistakes[0].advice == known[book.grades[0].mistakes[0].name].advice
    assert book.grades[2].mistakes == []


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(1)", " =1", "\t=1", "a;=1", "a\n=1", 'a;"=1'])
def test_a_csv_cell_is_never_a_formula(text):
    grade = Grade(text, "python", Verdict.CRASH, text)
    book = Gradebook("pack", "onerule", Decimal(1), Decimal(0), Limits(), 1, {"sample": 1}, [grade], {})
    for delimiter in ",;":
        _, row = csv.reader(io.StringIO(book.csv()), delimiter=delimiter)
        assert not any(cell.strip().startswith(tuple("=+-@")) for cell in row)


def test_a_jury_failure_has_no_score_in_the_csv():
    grades = [Grade("a", "", verdict, "") for verdict in (Verdict.JURY_FAILURE, Verdict.COMPILE_ERROR)]
    book = Gradebook("pack", "onerule", Decimal(1), Decimal(0), Limits(), 1, {"sample": 1}, grades, {})
    assert [row["passed"] for row in csv.DictReader(io.StringIO(book.csv()))] == ["", "0"]


def test_only_a_few_jobs_are_held_at_once(threads):
    class Payload:
        pass

    alive, counts = weakref.WeakSet(), []

    def job(stages):
        alive.add(payload := Payload())
        for _ in range(stages):
            yield [Task(lambda: len(alive), counts.append)] * 2
        del payload

    interleave(threads["executor"], (job(number % 3) for number in range(300)), width=4)
    assert (len(counts), max(counts)) == (600, 4)
