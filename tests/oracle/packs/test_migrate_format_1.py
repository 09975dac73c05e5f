"""A pack of format 1 whose test 003 was fair by that release's rule, and is not by the bound."""

import shutil

import pytest

import rulejudge
from rulejudge.exporting.export import FORMATS
from rulejudge.packs.opening import open_pack
from rulejudge.problems.onerule import QUESTION
from rulejudge.runtime.files import sha256
from tests.support import CASES, run, with_jury

GUARDED = CASES / "guarded.py"


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(CASES / "pack-v1-unfair", tmp_path / "pack")


def hashes(folder):
    return [test.input_sha256 for test in open_pack(folder).tests]


def test_it_opens_whole_and_verify_names_the_cure(stored, threads):
    assert open_pack(stored).manifest_sha256 == sha256((stored / "manifest.json").read_bytes())
    unfair, cure = rulejudge.verify(stored, **threads).faults
    assert unfair.startswith("test 003: it is fragile")
    assert "`rulejudge pack DIR` replaces" in cure


def test_judge_leaves_the_unfair_test_out_of_the_score_and_says_so(stored):
    before = (stored / "manifest.json").read_bytes()
    result = run("judge", "--pack", stored, GUARDED, "--no-sandbox", "-j1")
    assert (result.exit_code, "2/2" in result.stdout) == (0, True)
    assert "003" in result.stderr
    assert "left out of the score" in result.stderr
    assert (stored / "manifest.json").read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("format", FORMATS)
def test_an_export_leaves_it_out_and_says_so(stored, tmp_path, format):
    exported = rulejudge.export(stored, tmp_path / "onerule", format)
    files = {path.read_bytes() for path in exported.path.rglob("*") if path.is_file()}
    assert [(stored / f"tests/{name}.in").read_bytes() in files for name in ("002", "003")] == [True, False]
    assert any("003" in note for note in exported.notes)


def test_adding_keeps_it_void_and_building_replaces_only_it(stored, threads):
    first, second, unfair = hashes(stored)
    added = rulejudge.pack(stored, add=[CASES / "pack-v1/tests/003.in"], **threads).pack
    assert (hashes(stored)[:3], list(added.void)) == ([first, second, unfair], ["003"])

    built = rulejudge.pack(stored, with_jury(QUESTION, plan=QUESTION.jury().plan[:4]), **threads)
    assert (built.replaced, built.pack.void) == (["003"], {})
    assert [old == new for old, new in zip(added.tests, built.pack.tests, strict=True)] == [
        True,
        True,
        False,
        True,
    ]
    assert rulejudge.verify(stored, **threads).faults == []
