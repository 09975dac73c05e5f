import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

import rulejudge
from rulejudge.problems import find_problem
from rulejudge.runtime.garbage import collect_less_often
from tests.support import quick_plan, with_jury

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
collect_less_often()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs all that the tests need, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))
    return folder


@pytest.fixture
def shared_cache(private_cache, tmp_path_factory, monkeypatch):
    """One cache for all the tests of a run that ask for it, on whichever core they run."""
    own = tmp_path_factory.getbasetemp()
    folder = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "shared-cache"))


@pytest.fixture
def threads():
    """Spares each test the start of worker processes."""
    with ThreadPoolExecutor(1) as executor:
        yield {"executor": executor, "jobs": 1}


@pytest.fixture(scope="session")
def small_pack_of(tmp_path_factory):
    """The folder of a dozen small tests of a problem, by its name. Copy it before changing it."""

    @cache
    def build(name):
        folder = tmp_path_factory.mktemp(name) / "pack"
        problem = with_jury(find_problem(name), plan=quick_plan(name))
        rulejudge.pack(folder, problem, seed=1, tests=12)
        return folder

    return build


@pytest.fixture(scope="session")
def small_pack(small_pack_of):
    return small_pack_of("onerule")
