"""What holds for every format: reproducible, whole, and harmless to what is already there."""

import shutil
import time
import zipfile
from dataclasses import replace

import pytest

import rulejudge
from rulejudge.exporting import export as export_module
from rulejudge.exporting import write
from rulejudge.exporting.export import FORMATS
from rulejudge.packs.layouts import read_set
from rulejudge.problems import PROBLEMS
from rulejudge.runtime.errors import RejectedError, RulejudgeError
from tests.oracle.exporting.packs import exported, pack_of, quick_pack, tree


@pytest.mark.slow
@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("format", FORMATS)
def test_a_package_holds_every_test_and_both_kinds_of_solution(format, problem):
    files = tree(exported(format, problem))
    assert {path.read_bytes() for path in quick_pack(problem).hashes()} <= set(files.values())
    for part in ["plain.py", "plain_py.py"], ["plain.cpp", "plain_cpp.cpp"]:
        assert any(name.endswith(tuple(part)) for name in files)
    assert any("wrong_answer" in name for name in files)


@pytest.mark.parametrize("format", FORMATS)
def test_a_zip_depends_on_neither_place_nor_time_and_equals_the_folder(format, tmp_path, monkeypatch):
    rulejudge.export(quick_pack().root, tmp_path / "first.zip", format)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    rulejudge.export(shutil.copytree(quick_pack().root, tmp_path / "moved"), tmp_path / "second.zip", format)
    assert (tmp_path / "first.zip").read_bytes() == (tmp_path / "second.zip").read_bytes()

    shutil.unpack_archive(tmp_path / "first.zip", tmp_path / "unpacked")
    top = "onerule" if format in ("kattis", "icpc") else ""
    assert tree(tmp_path / "unpacked" / top) == tree(exported(format))


@pytest.mark.parametrize("format", FORMATS)
def test_our_own_export_is_read_back_whole_and_without_a_fault(format, threads):
    pack, report = quick_pack(), rulejudge.verify(exported(format), "onerule", **threads)
    assert (report.tests, report.faults) == (len(pack.tests), [])
    answers = [pack.answer_path(test).read_bytes() for test in pack.tests]
    # DMOJ gets the sample last, because it has no points.
    expected = [*answers[1:], answers[0]] if format == "dmoj" else answers
    assert [test.answer for test in read_set(exported(format))] == expected


def test_a_damaged_pack_is_refused(tmp_path):
    pack = shutil.copytree(quick_pack().root, tmp_path / "pack")
    (pack / "tests" / "002.ans").write_text("0.5\n")
    with pytest.raises(RejectedError, match=r"damaged.*002\.ans"):
        rulejudge.export(pack, tmp_path / "out.zip", "cats")
    assert list(tmp_path.iterdir()) == [pack]


def test_a_pack_of_only_the_sample_is_refused(tmp_path):
    pack = pack_of("onerule", quick_pack().question.jury().plan[:1])
    with pytest.raises(RulejudgeError, match="only the sample"):
        rulejudge.export(pack.root, tmp_path / "out.zip", "cats")


@pytest.mark.parametrize("name", ["out.zip", "out"])
def test_an_interrupted_export_leaves_nothing(name, tmp_path, monkeypatch):
    def interrupt(path):
        raise KeyboardInterrupt

    monkeypatch.setattr(write, "read_bytes", interrupt)
    with pytest.raises(KeyboardInterrupt):
        rulejudge.export(quick_pack().root, tmp_path / name, "cats")
    assert list(tmp_path.iterdir()) == []


def test_our_own_zip_is_replaced_until_somebody_changes_it(tmp_path):
    out = tmp_path / "out.zip"
    rulejudge.export(quick_pack().root, out, "cats")
    rulejudge.export(quick_pack().root, out, "dmoj")
    with zipfile.ZipFile(out, "a") as archive:
        assert "init.yml" in archive.namelist()
        archive.writestr("notes.txt", "mine")
    before = out.read_bytes()
    with pytest.raises(RulejudgeError, match="already exists"):
        rulejudge.export(quick_pack().root, out, "cats")
    assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("mine", "out"),
    [("a.zip", "a.zip"), ("a", "a"), ("a/notes", "a"), ("a.zip/notes", "a.zip"), ("a", "a/b")],
)
def test_other_work_is_never_replaced(mine, out, tmp_path):
    (tmp_path / mine).parent.mkdir(exist_ok=True)
    (tmp_path / mine).write_text("mine")
    with pytest.raises(RulejudgeError, match=r"already exists|cannot write"):
        rulejudge.export(quick_pack().root, tmp_path / out, "cats")
    assert tree(tmp_path) == {mine: b"mine"}


def test_an_empty_folder_is_filled(tmp_path):
    rulejudge.export(quick_pack().root, tmp_path, "cats")
    assert tree(tmp_path) == tree(exported("cats"))


@pytest.mark.parametrize(
    ("format", "options", "message"),
    [
        ("spoj", {}, "no format 'spoj'"),
        ("cats", {"language": "de"}, "no language 'de'"),
        ("cats", {"time_limit": 1.5}, "whole number of seconds"),
        ("cats", {"memory_limit": 0}, "memory limit"),
        ("cats", {"title": " "}, "title"),
        ("cats", {"title": "a\x1b[0m"}, "title"),
        ("cats", {"author": "a" * 201}, "author"),
        ("domjudge", {"files": True}, "only the standard streams"),
        ("dmoj", {}, "1 to 20 of a-z"),
        ("kattis", {}, "only a-z and 0-9"),
    ],
)
def test_a_wrong_call_names_its_cause(format, options, message, tmp_path):
    with pytest.raises(RulejudgeError, match=message):
        rulejudge.export(quick_pack().root, tmp_path / "My-Problem", format, **options)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "options", [{"time_limit": 61}, {"memory_limit": 1025}, {"title": "a" * 101}, {"title": "\u201cA\u201d"}]
)
def test_what_a_dmoj_site_would_refuse_is_refused(options, tmp_path):
    with pytest.raises(RulejudgeError, match=r"a DMOJ site takes only a (time|memory|title)"):
        rulejudge.export(quick_pack().root, tmp_path / "onerule", "dmoj", **options)


@pytest.fixture
def export_with(monkeypatch, tmp_path):
    """Exports a pack whose problem has these fields changed."""

    def export(changes, format, **options):
        pack = replace(quick_pack(), problem=replace(quick_pack().problem, **changes))
        monkeypatch.setattr(export_module, "open_pack", lambda directory, problem: pack)
        monkeypatch.setattr(export_module, "shipped_solutions", lambda pack, settings, with_wrong: ([], []))
        return rulejudge.export(pack.root, tmp_path / "out.zip", format, **options)

    return export


@pytest.mark.parametrize("format", ["kattis", "cats"])
def test_a_problem_with_one_statement_is_exported_in_that_language(format, export_with):
    assert export_with({"languages": ("ru",)}, format).languages == ["ru"]
    with pytest.raises(RulejudgeError, match="onerule has no statement in en, only in ru"):
        export_with({"languages": ("ru",)}, format, language="en")


@pytest.mark.parametrize(("name", "short"), [("K-Means_2", "kmeans2"), ("регрессия", "problem")])
def test_the_short_name_is_one_that_kattis_takes(name, short, export_with):
    package = export_with({"name": name}, "kattis")
    with zipfile.ZipFile(package.path) as archive:
        assert {member.partition("/")[0] for member in archive.namelist()} == {short}
    assert package.problem == name
