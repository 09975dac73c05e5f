"""A pack beside a problem file that is edited, copied or renamed."""

import shlex
import shutil

import pytest

import rulejudge
from rulejudge.problems import find_problem, name_of_file
from rulejudge.runtime.tolerance import Tolerance
from tests.oracle.define.files import WHOLE, problem_file, short_searches
from tests.programs import write
from tests.support import run

SUM = 'yield integers("the sum", sum(x))'
EDITED = SUM.replace("sum(x)", "sum(x) + 1")


@pytest.fixture
def build(tmp_path, threads):
    def built(path, **options):
        with short_searches():
            return rulejudge.pack(tmp_path / "pack", path, **{"seed": 1, **options}, **threads)

    return built


@pytest.mark.parametrize(
    "command",
    [
        "judge --pack pack mine.py --no-sandbox -j1",
        "stress mine.py --pack pack --tests 1 --no-sandbox -j1",
        "verify pack -j1",
        "tolerance pack -j1",
        "export pack out.zip --format cats",
        "pack pack -j1",
        "pack pack --void 2 unclear -j1",
    ],
)
def test_an_edit_stops_every_command_and_the_stored_version_can_be_kept(
    tmp_path, build, monkeypatch, command
):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "mine.py", "print(sum(map(int, open(0).read().split()[1:])))")
    build(problem_file(tmp_path, SUM, WHOLE), tests=3)
    path = problem_file(tmp_path, EDITED, WHOLE)
    kept = run(*command.split(), "--problem", "pack/task.py")
    assert kept.exit_code == 0, kept.stderr
    result = run(*command.split())
    assert result.exit_code == 2
    assert f"`rulejudge pack pack --problem {path}`" in result.stderr
    assert "--problem pack/task.py" in result.stderr


def test_the_command_in_the_message_rebuilds_even_under_an_earlier_name(tmp_path, build, threads):
    """Format 2 packs of files with Cyrillic names are all called "problem"."""
    path = problem_file(tmp_path, SUM, WHOLE, name="моя сумма.py")
    root = build(find_problem(path).renamed("problem"), tests=2).pack.root
    problem_file(tmp_path, EDITED, WHOLE, name=path.name)
    assert run(*shlex.split(run("verify", root).stderr.split("`")[1])[1:], "-j1").exit_code == 0
    assert (root / "problem.py").read_text() == path.read_text()
    assert rulejudge.verify(root, **threads).ok


def test_only_the_packs_own_file_outdates_it(tmp_path, build, threads):
    (tmp_path / "next year").mkdir()
    path = problem_file(tmp_path, SUM, WHOLE)
    root = shutil.move(build(path, tests=2).pack.root, tmp_path / "this year/pack")
    path = shutil.move(path, tmp_path / "this year")
    for copy in (path, shutil.copy(path, tmp_path / "next year"), shutil.copy(path, root.with_name("b.py"))):
        find_problem(copy)
    problem_file(tmp_path / "next year", EDITED, WHOLE)
    problem_file(root.parent, EDITED, WHOLE, name="b.py")
    (own := root.with_name("task.py")).write_bytes(own.read_bytes().replace(b"\n", b"\r\n"))
    assert rulejudge.verify(root, **threads).ok


@pytest.mark.parametrize(
    "names", [("сумма", "среднее"), ("задача1", "тест1"), ("一", "医"), ("a" * 40, "a" * 41)]
)
def test_one_file_never_takes_anothers_pack(tmp_path, build, names):
    root = build(problem_file(tmp_path, SUM, WHOLE, name=f"{names[0]}.py"), tests=2).pack.root
    with pytest.raises(rulejudge.RulejudgeError, match="choose another folder"):
        build(problem_file(tmp_path, EDITED, WHOLE, name=f"{names[1]}.py"))
    assert rulejudge.verify(root, jobs=1).ok


def test_a_name_is_readable_and_the_same_on_every_system(tmp_path):
    assert name_of_file(tmp_path / "K Means.py") == "k-means"
    assert name_of_file(tmp_path / "Мой тест.py").startswith("moy-test-")
    assert name_of_file(tmp_path / "мой.py") == name_of_file(tmp_path / "мои\u0306.py")


@pytest.mark.slow
def test_voids_and_the_tolerance_outlast_an_edited_limit_and_another_seed(tmp_path, build):
    path = problem_file(tmp_path, SUM, WHOLE)
    (test,) = [each for each in build(path, tolerance="0.01").pack.tests if each.case == "most-everything"]
    build(path, void={test.name: "It is too long."})
    problem_file(tmp_path, SUM, WHOLE.replace("30", "40"))
    for seed in (1, 2):
        built = build(path, seed=seed)
        (void,) = [each for each in built.pack.tests if each.void]
        assert (void.case, void.void, built.lost_voids) == ("most-everything", "It is too long.", [])
        assert built.pack.input_path(void).read_text().startswith("40\n")
        assert built.pack.tolerance == Tolerance(abs="0.01", rel="1e-5")


def test_a_void_whose_case_is_gone_is_named(tmp_path, build):
    path = problem_file(tmp_path, SUM, WHOLE)
    (test,) = [each for each in build(path).pack.tests if each.case == "negatives"]
    build(path, void={test.name: "Not taught."})
    problem_file(tmp_path, SUM, WHOLE.replace("-100", "0"))
    result = run("pack", tmp_path / "pack", "--problem", path, "--tests", 3, "-j1")
    assert f"{test.name} (negatives: Not taught.) no longer exists" in result.stderr


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_an_edit_is_seen_after_the_course_has_been_moved(tmp_path, threads, carry):
    (old := tmp_path / "old").mkdir()
    with short_searches():
        rulejudge.pack(old / "pack", problem_file(old, SUM, WHOLE), tests=2, **threads)
    new = carry(old, tmp_path / "new")
    write(new / "task.py", "print('a solution')")
    assert rulejudge.verify(new / "pack", **threads).ok
    problem_file(new, EDITED, WHOLE)
    with pytest.raises(rulejudge.RulejudgeError, match=r"another version of \S*new/task"):
        rulejudge.verify(new / "pack", **threads)


def test_an_added_test_that_an_edit_makes_illegal_stops_the_rebuild_and_is_kept(tmp_path, build):
    path = problem_file(tmp_path, SUM, WHOLE)
    pack = build(path, tests=2, add=[write(tmp_path / "own.in", "1\n-7\n")]).pack
    problem_file(tmp_path, SUM, WHOLE.replace("-100", "0"))
    result = run("pack", pack.root, "--problem", path, "-j1")
    assert (result.exit_code, "move its file out of the pack" in result.stderr) == (2, True)
    pack.input_path(pack.tests[-1]).unlink()
    assert "added" not in build(path).pack.groups()
