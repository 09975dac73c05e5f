"""Each format's own description of the package."""

import re
from xml.etree import ElementTree

import pytest
import yaml

import rulejudge
from rulejudge.problems import PROBLEMS
from tests.oracle.exporting.packs import AWKWARD_TITLE, GROUPS, exported, grouped_pack, quick_pack

CHOICES = {"title": AWKWARD_TITLE, "author": "A & <B>", "time_limit": 7, "memory_limit": 300}


def xml(folder):
    return ElementTree.parse(folder / "problem.xml").getroot()


def load(path):
    return yaml.safe_load(path.read_bytes())


@pytest.mark.parametrize("problem", PROBLEMS)
def test_cats_names_files_and_objects_that_exist(problem):
    folder, pack = exported("cats", problem), quick_pack(problem)
    root = xml(folder).find("Problem")
    assert list(folder.rglob("*.xml")) == [folder / "problem.xml"]
    assert all((folder / element.get("src")).is_file() for element in root.iterfind(".//*[@src]"))
    names = [element.get("name") for element in root.iterfind("*[@name]")]
    assert len(names) == len(set(names))
    assert root.find("Checker").get("style") == "testlib"
    assert (root.get("inputFile"), root.get("outputFile")) == ("*STDIN", "*STDOUT")

    assert [int(test.get("rank")) for test in root.iter("Test")] == list(range(1, len(pack.tests) + 1))
    assert root.find("Sample/SampleIn").get("src") == root.find("Test/In").get("src")
    sample, *others = (given.get("validate") for given in root.iter("In"))
    assert (sample, set(others)) == (None, {root.find("Validator").get("name")})
    assert sum(int(group.get("points", 0)) for group in root.iter("Testset")) == 100
    assert root.find("Testset[@name='sample']").get("comment") == "The example in the statement"


@pytest.mark.slow
def test_groups_that_are_not_in_one_piece(tmp_path):
    pack = grouped_pack()
    cats = xml(rulejudge.export(pack.root, tmp_path / "cats", "cats").path)
    assert [(each.get("tests"), each.get("points")) for each in cats.iter("Testset")] == [
        ("1-1", "0"),
        ("2-3,5-5", "33"),
        ("4-4", "33"),
        ("6-6", "34"),
        ("sample,one,two,three", None),
    ]
    polygon = rulejudge.export(pack.root, tmp_path / "polygon", "polygon").path
    assert [test.get("group") for test in xml(polygon).iter("test")] == sorted(GROUPS, key=GROUPS.index)
    assert (polygon / "tests" / "04.a").read_bytes() == pack.answer_path(pack.tests[4]).read_bytes()


@pytest.mark.slow
def test_cats_keeps_the_choices():
    root = xml(exported("cats", language="ru", files=True, **CHOICES)).find("Problem")
    assert root.attrib == {
        "title": AWKWARD_TITLE,
        "author": "A & <B>",
        "lang": "ru",
        "tlimit": "7",
        "mlimit": "300M",
        "inputFile": "input.txt",
        "outputFile": "output.txt",
    }
    assert root.find("InputFormat//code").text == "input.txt"


def test_polygon_keeps_the_choices():
    folder = exported("polygon", files=True, **CHOICES)
    root = xml(folder)
    assert [name.get("value") for name in root.iter("name")] == [AWKWARD_TITLE] * 2
    assert root.find("judging").get("input-file") == "input.txt"
    assert (root.findtext(".//time-limit"), root.findtext(".//memory-limit")) == ("7000", "314572800")
    assert all((folder / element.get("path")).is_file() for element in root.iterfind(".//*[@path]"))
    assert [each.get("tag") for each in root.iter("solution")][:3] == ["main", "accepted", "wrong-answer"]
    assert [test.get("sample") for test in root.iter("test")] == ["true", None, None, None, None]
    for tag in "test", "group":
        assert sum(float(each.get("points")) for each in root.iter(tag)) == 100


def test_ejudge_finds_the_english_statement_where_there_is_no_russian_one():
    folder = exported("polygon", language="en")
    entry = xml(folder).find("statements/statement[@language='russian']")
    assert "OneRule boosting" in (folder / entry.get("path")).read_text()


@pytest.mark.slow
def test_kattis_keeps_the_choices():
    folder = exported("kattis", **CHOICES)
    metadata = load(folder / "problem.yaml")
    assert (metadata["name"], metadata["rights_owner"]) == (AWKWARD_TITLE, "A & <B>")
    assert (metadata["limits"], load(folder / ".timelimit")) == ({"memory": 300}, 7)
    assert metadata["uuid"] == load(exported("icpc") / "problem.yaml")["uuid"]


def test_icpc_keeps_the_choices():
    folder = exported("icpc", language="ru", **CHOICES)
    metadata = load(folder / "problem.yaml")
    assert (metadata["name"], metadata["limits"]) == ({"ru": AWKWARD_TITLE}, {"time_limit": 7, "memory": 300})
    assert [path.name for path in (folder / "statement").iterdir()] == ["problem.ru.tex"]


def test_domjudge_has_what_its_importer_looks_for():
    folder = exported("domjudge", **CHOICES)
    metadata = load(folder / "problem.yaml")
    assert (metadata["name"], metadata["validation"]) == (AWKWARD_TITLE, "custom")
    assert (folder / "domjudge-problem.ini").read_text() == "timelimit = 7\n"
    assert len(list(folder.glob("output_validators/*/*"))) == 1
    inputs = [path.read_bytes() for path in sorted(folder.glob("data/s*/*.in"))]
    assert inputs == [quick_pack().input_path(test).read_bytes() for test in quick_pack().tests]

    page = ElementTree.parse(folder / "problem.html")
    assert page.findtext(".//title") == page.findtext(".//h1") == AWKWARD_TITLE
    assert re.fullmatch(r"Time limit: 7 s\. Memory limit: 300 MB\.", page.findtext(".//p"))
    assert page.findtext(".//pre").encode() == inputs[0]


def test_dmoj_keeps_the_choices():
    folder = exported("dmoj", **CHOICES)
    assert load(folder / "site.yml") == {
        "name": AWKWARD_TITLE,
        "time_limit": 7,
        "memory_limit": 307200,
        "partial": True,
    }
    assert [batch["points"] for batch in load(folder / "init.yml")["test_cases"]] == [50, 50, 0]
