import json
import shutil

import pytest

from tests.oracle.exporting.packs import exported, quick_pack, tree
from tests.support import run


@pytest.mark.slow
def test_every_option_reaches_the_package(tmp_path):
    options = "--language ru --title T --author A --time-limit 7 --memory-limit 300 --files"
    result = run("export", quick_pack().root, tmp_path, "--format", "cats", *options.split())
    assert result.exit_code == 0
    assert "cats package of onerule, with 5 tests" in result.stdout
    same = exported("cats", language="ru", title="T", author="A", time_limit=7, memory_limit=300, files=True)
    assert tree(tmp_path) == tree(same)


@pytest.mark.slow
def test_json_goes_to_standard_output_and_notes_do_not(tmp_path):
    result = run("export", quick_pack().root, tmp_path / "week-3.zip", "--format", "kattis", "--json")
    report = json.loads(result.stdout)
    assert (report["path"], report["languages"]) == (str(tmp_path / "week-3.zip"), ["en", "ru"])
    assert "upload it as onerule.zip" in result.stderr


def test_exit_statuses(tmp_path):
    pack = shutil.copytree(quick_pack().root, tmp_path / "pack")
    (pack / "tests" / "001.in").unlink()
    damaged = run("export", pack, tmp_path / "out.zip", "--format", "cats")
    assert (damaged.exit_code, "001.in is missing" in damaged.stderr) == (1, True)
    absent = run("export", tmp_path, tmp_path / "out.zip", "--format", "cats")
    assert (absent.exit_code, "is not a pack" in absent.stderr) == (2, True)
