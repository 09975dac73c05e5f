"""Every command tells the teacher, and no student, of a pack that a lazy solution passes."""

import json
import shutil

import pytest

import rulejudge
from rulejudge.packs import weakness
from rulejudge.runtime.errors import InputError
from tests.oracle.cli.test_verify import assert_fits
from tests.oracle.define.files import REALS, WHOLE, column, problem_file
from tests.support import CASES, run

pytestmark = pytest.mark.slow

PACK = CASES / "weak-pack"
"""An earlier release built it. Every answer is within the tolerance of 0."""
PROBLEM = CASES / "weak/likelihood/likelihood.py"
ZERO = CASES / "weak/likelihood/wrong/zero.py"
FAULT = "a solution that always prints 0 passes every test"


def own_set(folder, *columns):
    folder.mkdir()
    for number, values in enumerate(columns):
        (folder / f"{number}.in").write_text(column(*values))
    return folder


def test_verify_fails_it_and_gives_the_line_that_cures_it():
    result = run("verify", PACK, "--problem", PROBLEM, "-j1")
    lines = result.stdout.splitlines()
    assert_fits(lines)
    assert result.exit_code == 1 and lines[0].startswith("FAILED")
    assert f"Fault: {FAULT}" in result.stdout and "`@question(tolerance=Tolerance(" in result.stdout


def test_verify_fails_a_setters_own_weak_set_and_its_cure_works(tmp_path, threads):
    problem = problem_file(tmp_path, 'yield integers("the sum", sum(x))', WHOLE)
    own = own_set(tmp_path / "own", [1, 2], [-99, 7, 3])
    report = rulejudge.verify(own, problem, **threads)
    assert (report.ok, report.faults) == (False, [])
    assert [each.name for each in report.weaknesses] == ["prints 0 when m > 15"]
    assert "--add DIR --fill`" in run("verify", own, "--problem", problem, "-j1").stdout
    built = rulejudge.pack(tmp_path / "new", problem, seed=1, add=[own], fill=True, **threads)
    report = rulejudge.verify(built.pack.root, **threads)
    assert report.ok
    assert [bound for bound, tests in report.bounds.items() if not tests] == list(built.unreached)


def test_damage_is_not_taken_for_weakness(tmp_path, threads):
    damaged = shutil.copytree(PACK, tmp_path / "pack")
    (damaged / "tests/002.in").unlink()
    report = rulejudge.verify(damaged, PROBLEM, **threads)
    assert (report.faults, report.weaknesses) == (["tests/002.in is missing"], [])


def test_judge_grades_and_warns_the_teacher_alone(tmp_path):
    pages = ["--html", tmp_path / "book.html", "--feedback", tmp_path / "pages"]
    result = run("judge", "--pack", PACK, "--problem", PROBLEM, ZERO, "--no-sandbox", "--json", "-j1", *pages)
    book = json.loads(result.stdout)
    assert (result.exit_code, book["grades"][0]["points"]) == (0, 100)
    assert book["weaknesses"][0]["fault"].startswith(FAULT)
    assert FAULT in result.stderr and FAULT in (tmp_path / "book.html").read_text()
    (page,) = (tmp_path / "pages").glob("*.html")
    assert "always prints" not in page.read_text()


def test_judge_checks_each_content_once(tmp_path, monkeypatch, threads, private_cache):
    checked, check = [], weakness.pack_weaknesses
    monkeypatch.setattr(weakness, "pack_weaknesses", lambda pack: checked.append(pack) or check(pack))

    def found(pack):
        return rulejudge.judge(pack, ZERO, problem=PROBLEM, sandbox=False, **threads).weaknesses

    copy = shutil.copytree(PACK, tmp_path / "copy")
    assert found(PACK) == found(copy) != [] and len(checked) == 1
    for path in private_cache.rglob("weaknesses/*"):
        path.write_bytes(b"\xff[")
    assert found(copy) and len(checked) == 2
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["tests"][-1] |= {"void": "By hand.", "void_by_hand": True}
    (copy / "manifest.json").write_text(json.dumps(manifest))
    assert found(copy) and len(checked) == 3


def test_judge_still_grades_where_the_check_fails(monkeypatch, threads):
    def fail(pack):
        raise InputError("no luck")

    monkeypatch.setattr(weakness, "pack_weaknesses", fail)
    book = rulejudge.judge(PACK, ZERO, problem=PROBLEM, sandbox=False, **threads)
    assert book.grades[0].points == 100 and "no luck" in book.weaknesses[0].fault


@pytest.mark.parametrize("format", ["student", "gradescope"])
def test_export_notes_it_outside_the_package(tmp_path, format):
    package = rulejudge.export(PACK, tmp_path / "out", format, problem=PROBLEM)
    assert any(FAULT in note for note in package.notes)
    files = [path for path in package.path.rglob("*") if path.is_file()]
    assert files and not any(FAULT.encode() in path.read_bytes() for path in files)


def test_tolerance_never_calls_it_safe():
    result = run("tolerance", PACK, "--problem", PROBLEM, "-j1")
    assert result.exit_code == 1 and f"is not safe for this pack: {FAULT}" in result.stdout
    assert "The window is empty." in result.stdout and "To do: " in result.stdout


def test_the_window_ends_where_a_lazy_solution_starts_to_pass(tmp_path, threads):
    problem = problem_file(tmp_path, 'yield reals("it", [sum(x) / 1000])', REALS)
    own = own_set(tmp_path / "own", [90, 80], [-99, -7, -3], [1] * 20)

    def report(tolerance):
        return rulejudge.tolerance(own, problem, tolerance, relative_tolerance=0, **threads)

    sound = report("0.001")
    assert sound.safe and sound.loosest.tolerance == pytest.approx(0.02)
    assert (sound.loosest.lazy, sound.loosest.test) == ("prints 0 when m > 15", "003")
    assert report("0.019").weaknesses == []
    loose = report("0.021")
    assert not loose.safe and [each.name for each in loose.weaknesses] == [sound.loosest.lazy]
    assert loose.loosest.tolerance == pytest.approx(0.02)
