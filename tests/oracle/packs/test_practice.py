import gzip
from dataclasses import replace

import pytest

import rulejudge
from rulejudge.diagnosis.mistakes import caught, errors_of
from rulejudge.packs.manifest import Pack
from rulejudge.packs.opening import open_pack
from rulejudge.packs.practice import practice_pool
from rulejudge.problems import PROBLEMS, find_problem
from rulejudge.runtime.tolerance import Tolerance
from tests.support import quick_plan, with_jury

TOLERANCE = Tolerance(abs="0.001")


@pytest.fixture
def problem():
    whole = find_problem("onerule")
    return with_jury(whole, plan=quick_plan("onerule")[:5], mistakes=whole.question().jury().mistakes[:5])


@pytest.fixture
def pool_of(problem, threads, tmp_path):
    def build(**options):
        built = rulejudge.pack(tmp_path / "pack", problem, **options, **threads)
        return built.pack, practice_pool(replace(built.pack, problem=problem), threads["executor"])

    return build


def test_no_seed_shows_in_the_pool_and_only_the_sample_is_shared(pool_of, monkeypatch, tmp_path):
    pools = []
    for seed in (0, 7):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache-{seed}"))
        pack, pool = pool_of(seed=seed)
        held = {pack.input_path(test).read_bytes() for test in pack.tests}
        assert [test.group for test in pool if test.input in held] == ["sample"]
        pools.append(pool)
    assert pools[0] == pools[1]
    assert len(pools[0]) == 5


def test_a_practice_test_that_joins_the_pack_leaves_the_pool_and_the_rest_keep_their_names(pool_of, tmp_path):
    _, before = pool_of(seed=7)
    heading, *rows = before[2].input.decode().splitlines()
    (tmp_path / "mine.in").write_text("\n".join([heading, *reversed(rows)]))
    assert pool_of(add=[tmp_path / "mine.in"])[1] == [*before[:2], *before[3:]]


def empty_pack(root, problem, seed=1, tolerance=TOLERANCE):
    return Pack(root, problem, seed, (problem.question().at(tolerance),), ())


def test_a_case_that_every_seed_draws_alike_is_left_out_without_a_gap(threads, tmp_path):
    covers = find_problem("covers")
    plan = [case for case in covers.question().jury().plan if case.name in ("sample", "single-one", "tiny")]
    pool = practice_pool(empty_pack(tmp_path, with_jury(covers, plan=plan)), threads["executor"])
    assert [(test.name, test.group) for test in pool] == [("01", "sample"), ("02", "small")]


def test_the_pool_is_drawn_once_unless_the_problem_changes_or_the_copy_is_damaged(
    problem, threads, tmp_path, private_cache
):
    def is_drawn(**changes):
        calls = []
        pack = empty_pack(tmp_path, **{"problem": problem, **changes})
        assert practice_pool(pack, threads["executor"], lambda *figures: calls.append(figures))
        return bool(calls)

    assert (is_drawn(), is_drawn(seed=2)) == (True, False)
    [path] = private_cache.rglob("*.gz")
    whole = path.read_bytes()
    forged = gzip.compress(gzip.decompress(whole).replace(b"small", b"large"))[:-8] + whole[-8:]
    for damaged in (whole[:100], forged, b""):
        path.write_bytes(damaged)
        assert is_drawn()
    assert is_drawn(problem=replace(problem, questions=[replace(problem.question(), code_digest="edited")]))
    assert is_drawn(tolerance=Tolerance(abs="0.01"))


def test_a_problem_needs_no_mistakes(problem, threads, tmp_path):
    pack = empty_pack(tmp_path, with_jury(problem, mistakes=[]))
    assert len(practice_pool(pack, threads["executor"])) == 5


@pytest.mark.slow
@pytest.mark.parametrize("name", PROBLEMS)
def test_the_whole_pool_is_fair_sorted_and_exposes_most_mistakes(name, small_pack_of, threads):
    pack = open_pack(small_pack_of(name))
    problem, pool = pack.question, practice_pool(pack, threads["executor"])
    left = problem.jury().mistakes
    for test in pool:
        data = problem.load(test.input.decode())
        assessment = problem.assess(data)
        assert (assessment.status, assessment.answer.encode()) == ("fair", test.answer)
        assert test.group == "sample" or not data.violations
        exposed = caught(errors_of(problem, left, data, assessment.answer))
        left = [each for each in left if each.name not in exposed]
    assert len(left) <= 0.1 * len(problem.jury().mistakes)
    assert pool == sorted(pool, key=lambda test: len(test.input))
