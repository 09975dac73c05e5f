import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import rulejudge
from rulejudge.arithmetic.stream import Stream
from rulejudge.define.questions import Case
from rulejudge.generation.cases import drawn_recipe
from rulejudge.packs.opening import open_pack
from rulejudge.packs.store import LOCK
from rulejudge.problems.onerule import QUESTION
from rulejudge.runtime.files import sha256
from tests.support import CASES, drawn_table, with_jury


def tiny_plan():
    return [
        Case("sample", "sample", "The sample.", {"kind": "sample"}),
        Case("first", "random", "Noise.", drawn_recipe(m=30, n=5, k=4, x=(3, 5))),
        Case("second", "limits", "The least m.", drawn_recipe(m=10, n=5, k=4, x=(3, 5))),
    ]


TINY = with_jury(QUESTION, plan=tiny_plan(), mistakes=[])


def build(folder, problem=TINY, **options):
    with ThreadPoolExecutor(1) as executor:
        return rulejudge.pack(folder, problem, executor=executor, **options)


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != LOCK]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def own_input(tmp_path):
    path = tmp_path / "own.in"
    text = str(drawn_table("own", m=50, n=5, k=4, x=(3, 6)))
    path.write_text(text.replace("\n", "\r\n"), encoding="utf-16")
    return path


def test_the_stream_never_changes():
    stream = Stream("onerule", 1)
    assert stream.integers(1000, 4).tolist() == [561, 155, 499, 606]
    assert stream.permutation(5).tolist() == [3, 2, 4, 1, 0]


def test_a_seed_gives_the_same_bytes_for_any_worker_count_and_version(tmp_path):
    for jobs in (1, 3):
        rulejudge.pack(tmp_path / str(jobs), TINY, seed=7, jobs=jobs)
    assert contents(tmp_path / "1") == contents(tmp_path / "3")
    assert sha256((tmp_path / "1/tests/002.in").read_bytes())[:16] == "2f2ba7f6c3d3706c"
    assert sha256((tmp_path / "1/tests/002.ans").read_bytes())[:16] == "30e7c1fc943d8fd0"


def test_without_a_seed_the_secret_tests_are_secret(tmp_path):
    first, second = (build(tmp_path / name).pack.tests for name in "ab")
    assert [a.input_sha256 == b.input_sha256 for a, b in zip(first, second, strict=True)] == [
        True,
        False,
        False,
    ]


def test_a_larger_pack_changes_no_test_of_the_plan(tmp_path):
    planned, larger = (build(tmp_path / str(size), seed=1, tests=size).pack.tests for size in (3, 6))
    assert [test.group for test in larger] == ["sample", *["random"] * 4, "limits"]
    assert {test.input_sha256 for test in planned} < {test.input_sha256 for test in larger}


def test_a_case_without_a_fair_draw_is_dropped_and_named(tmp_path, monkeypatch):
    monkeypatch.setattr("rulejudge.generation.draw.MAX_DRAWS", 10)
    twins = Case(
        "twins",
        "random",
        "Always tied.",
        drawn_recipe(m=30, n=5, k=5, x=(3, 5), equal_columns=1),
    )
    built = build(tmp_path, with_jury(TINY, plan=[*tiny_plan(), twins]), seed=1)
    assert (built.dropped, len(built.pack.tests)) == (["twins"], 3)


def test_added_inputs_are_cleaned_and_outlive_a_rebuild(tmp_path, own_input):
    first = build(tmp_path / "pack", tests=2, tolerance="1e-6", add=[own_input, own_input]).pack
    assert [test.group for test in first.tests].count("added") == 1
    assert b"\r" not in first.input_path(first.tests[-1]).read_bytes()
    assert build(first.root).pack == first
    assert build(first.root, seed=2).pack.tests[-1].input_sha256 == first.tests[-1].input_sha256


def own_inputs(folder, count):
    paths = [folder / f"own-{number}.in" for number in range(count)]
    for path in paths:
        path.write_text(str(drawn_table(path.name, m=80, n=5, k=4, x=(3, 4))))
    return paths


def test_adding_keeps_every_stored_byte_and_draws_nothing(tmp_path, own_input, monkeypatch):
    build(tmp_path / "pack", seed=1)
    before = contents(tmp_path / "pack/tests")
    monkeypatch.delattr("rulejudge.generation.draw.draw")
    assert len(build(tmp_path / "pack", add=[own_input]).pack.tests) == 4
    assert before.items() < contents(tmp_path / "pack/tests").items()


def test_a_pack_that_dropped_a_case_keeps_its_size_and_tolerance(tmp_path, monkeypatch):
    monkeypatch.setattr("rulejudge.generation.draw.MAX_DRAWS", 5)
    twins = Case("twins", "small", "Always tied.", drawn_recipe(m=30, n=5, k=5, x=(3, 5), equal_columns=1))
    problem = with_jury(TINY, plan=[*tiny_plan(), twins])
    first = build(tmp_path, problem, seed=1, tests=5, tolerance="1e-5").pack
    assert len(first.tests) == 4
    assert [build(tmp_path, problem, **again).pack for again in ({}, {"seed": 1}, {})] == [first] * 3


@pytest.mark.slow
def test_commands_on_one_folder_at_once_lose_no_test(tmp_path):
    build(tmp_path / "pack", seed=1)
    command = [sys.executable, "-m", "rulejudge", "pack", tmp_path / "pack", "-j1", "--add"]
    runs = [subprocess.Popen([*command, path]) for path in own_inputs(tmp_path, 3)]
    assert [run.wait() for run in runs] == [0] * 3
    assert len(open_pack(tmp_path / "pack").groups()["added"]) == 3


@pytest.mark.parametrize("name", [".DS_Store", "tests/Thumbs.db", "tests/._001.in", ".gitattributes"])
def test_litter_is_no_fault_and_outlives_a_build(tmp_path, name):
    build(tmp_path, seed=1)
    (tmp_path / name).write_text("litter")
    assert faults(tmp_path) == []
    assert build(tmp_path, seed=2).pack.seed == 2
    assert (tmp_path / name).read_text() == "litter"


@pytest.mark.parametrize(
    ("name", "error", "reason"),
    [
        ("sample.in", rulejudge.RejectedError, "illegal: line 1: n = 4"),
        ("tied.in", rulejudge.NoAnswerError, "tied.*round 1"),
        ("fragile.in", rulejudge.NoAnswerError, "fragile.*round 3"),
        ("divergent.in", rulejudge.NoAnswerError, "divergent.*round 4"),
        ("sample.ans", rulejudge.InputError, "line 1"),
    ],
)
def test_an_illegal_or_unfair_input_is_refused_with_the_reason(tmp_path, name, error, reason):
    with pytest.raises(error, match=f"{name}: .*{reason}"):
        build(tmp_path / "pack", add=[CASES / name])
    assert not (tmp_path / "pack").exists()


@pytest.mark.parametrize("name", ["notes.txt", "tests/999.in", "tests/002.in", "manifest.json"])
@pytest.mark.parametrize("over_a_pack", [False, True])
def test_a_file_that_we_did_not_make_is_never_overwritten(tmp_path, name, over_a_pack):
    if over_a_pack:
        build(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(rulejudge.RulejudgeError, match="left as it is"):
        build(tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("method", "call"), [("write_bytes", 1), ("write_bytes", 7), ("rename", 1), ("rename", 2), ("replace", 2)]
)
def test_an_interrupt_leaves_a_whole_pack(tmp_path, monkeypatch, method, call):
    build(tmp_path, seed=1)
    original, calls = getattr(Path, method), []

    def interrupting(*arguments):
        calls.append(arguments)
        if len(calls) == call:
            raise KeyboardInterrupt
        return original(*arguments)

    monkeypatch.setattr(Path, method, interrupting)
    with pytest.raises(KeyboardInterrupt):
        build(tmp_path, seed=2)
    assert open_pack(tmp_path).seed == (1 if method == "write_bytes" else 2)
    assert sorted(path.name for path in tmp_path.iterdir()) == [LOCK, "manifest.json", "tests"]


@pytest.fixture
def stored(tmp_path):
    """A pack as format version 1 wrote it."""
    return shutil.copytree(CASES / "pack-v1", tmp_path / "pack")


def faults(folder):
    with ThreadPoolExecutor(1) as executor:
        return rulejudge.verify(folder, executor=executor).faults


def test_a_pack_of_format_version_1_opens_whole(stored):
    assert len(open_pack(stored).tests) == 3
    assert faults(stored) == []


def test_verify_finds_damaged_files(stored):
    (stored / "tests/001.in").write_bytes((stored / "tests/001.in").read_bytes().replace(b"\n", b"\r\n"))
    (stored / "tests/002.ans").write_text("0")
    (stored / "tests/003.in").rename(stored / "tests/004.in")
    assert sorted(faults(stored)) == [
        "tests/001.in has had its line ends changed to CRLF",
        "tests/002.ans differs from its recorded hash",
        "tests/003.in is missing",
        "tests/004.in is not in the manifest",
    ]
    with pytest.raises(rulejudge.RejectedError, match="damaged"):
        open_pack(stored)


def edit_manifest(folder, edit):
    manifest = json.loads((folder / "manifest.json").read_text())
    edit(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("given", "answer", "fault"),
    [
        ("tied.in", "tied.ans", "it is tied"),
        ("sample.in", "sample.ans", "n = 4 is outside"),
        ("sample.in", "sample.printed.out", "line 1 of its answer is not the reference's"),
    ],
)
def test_verify_does_not_trust_matching_hashes(stored, given, answer, fault):
    for source, suffix, key in ((given, "in", "input_sha256"), (answer, "ans", "answer_sha256")):
        digest = {key: sha256(shutil.copy(CASES / source, stored / f"tests/002.{suffix}").read_bytes())}
        edit_manifest(stored, lambda manifest, digest=digest: manifest["tests"][1].update(digest))
    assert any(line.startswith("test 002") and fault in line for line in faults(stored))


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda manifest: manifest.update(format_version=4), "upgrade rulejudge"),
        (lambda manifest: manifest.update(problem="os"), "no problem 'os'"),
        (lambda manifest: manifest.update(tolerance="NaN"), "tolerance must be"),
        (lambda manifest: manifest.update(tests=[]), "1 to 999 tests"),
        (lambda manifest: manifest["tests"][0]["margins"].update(values=1e999), "malformed"),
        (lambda manifest: manifest.pop("seed"), "missing required field `seed`"),
        (
            lambda manifest: manifest["tests"][1].update(why=7),
            r"Expected `str`, got `int` - at `..tests.1..why`",
        ),
        (lambda manifest: manifest["tests"][0].update(name="../../secret"), "test 001: its name"),
        (lambda manifest: manifest["tests"][0].update(group="../up"), "test 001: its group"),
    ],
)
def test_a_bad_manifest_is_refused(stored, edit, message):
    edit_manifest(stored, edit)
    with pytest.raises(rulejudge.RulejudgeError, match=f"manifest.json: .*{message}"):
        open_pack(stored)


def test_a_link_out_of_the_pack_is_damage(stored, tmp_path):
    outside = (stored / "tests/001.in").rename(tmp_path / "outside")
    (stored / "tests/001.in").symlink_to(outside)
    assert faults(stored) == ["tests/001.in is a link out of the pack"]
