"""Every problem's packages, in the hands of the real judge systems."""

import re
import shutil

import pytest
import yaml

import rulejudge
from rulejudge.problems import PROBLEMS, find_problem
from tests.consumers.tools import dmoj_results, run_tool, verdicts, verifyproblem
from tests.oracle.define.files import COURSE
from tests.oracle.exporting.packs import AWKWARD_TITLE, exported, quick_pack

pytestmark = pytest.mark.consumers
every_problem = pytest.mark.parametrize("problem", [*PROBLEMS, "kmeans"])


def unzipped(problem, format, folder):
    package = rulejudge.export(quick_pack(problem).root, folder / "package.zip", format, title=AWKWARD_TITLE)
    shutil.unpack_archive(package.path, folder if format in ("kattis", "icpc") else folder / problem)
    return package


def expected(names):
    return sorted((name.split("/")[-1], "WA" if "wrong_answer" in name else "AC") for name in names)


@pytest.fixture(autouse=True)
def named_problem_file(shared_cache):
    """Name the file that a shared pack has a copy of, so that the copy may run."""
    find_problem(COURSE / "kmeans.py")


@every_problem
def test_verifyproblem_takes_kattis(problem, tmp_path):
    package = unzipped(problem, "kattis", tmp_path)
    report = verifyproblem(problem, tmp_path, "config", "data", "validators", "graders", "submissions")
    assert "0 errors, 0 warnings" in report, report
    assert verdicts(report) == expected(package.solutions), report


def test_verifyproblem_misses_only_a_uuid_in_domjudge(tmp_path):
    unzipped("onerule", "domjudge", tmp_path)
    report = verifyproblem("onerule", tmp_path, "config", "data", "validators")
    assert "0 errors, 1 warning" in report and "Missing uuid" in report, report


@every_problem
def test_bapctools_takes_icpc(problem, tmp_path):
    package = unzipped(problem, "icpc", tmp_path)
    report = "".join(
        run_tool("bapctools", "bt", *command, "-B", "-v", "--problem", problem, cwd=tmp_path)
        for command in [["validate"], ["run", "-a"]]
    )
    assert not re.search("WARNING|ERROR", report), report
    assert sorted(re.findall(r"/(\w+\.(?:py|cpp)): +(\w+) .*slowest", report)) == expected(package.solutions)


@every_problem
def test_p2d_turns_polygon_into_a_package_that_judges_rightly(problem, tmp_path):
    polygon = tmp_path / "polygon.zip"
    rulejudge.export(quick_pack(problem).root, polygon, "polygon", title=AWKWARD_TITLE)
    run_tool("p2d", "p2d", "--yes", "--code", "A", "--output", "converted.zip", polygon, cwd=tmp_path)
    folder = tmp_path / problem
    shutil.unpack_archive(tmp_path / "converted.zip", folder)
    assert yaml.safe_load((folder / "problem.yaml").read_bytes())["name"] == AWKWARD_TITLE
    assert len(list(folder.glob("data/*/*.ans"))) == len(quick_pack(problem).tests)

    # p2d carries over neither the statement nor the validator, so only the judging can be verified.
    report = verifyproblem(problem, tmp_path, "submissions")
    assert "0 errors" in report, report
    assert verdicts(report) == expected(
        path.name for path in exported("polygon", problem).glob("solutions/*")
    )


@every_problem
def test_dmoj_gives_the_expected_verdicts(problem, tmp_path):
    package = rulejudge.export(quick_pack(problem).root, tmp_path / "problems" / problem, "dmoj")
    for name in package.solutions:
        results = dmoj_results(package, package.path / "solutions" / name)
        assert set(results) - {"AC", "--"} == (set() if name.startswith("accepted") else {"WA"})
