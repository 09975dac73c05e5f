"""Finding the tests in a setter's own set: loose files, or a judge system's package."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree

import msgspec
import yaml

from rulejudge.archives import Archive, open_archive
from rulejudge.packs.manifest import MAX_TESTS
from rulejudge.runtime.errors import InputError
from rulejudge.runtime.files import StrPath, error_prefix
from rulejudge.runtime.tokens import REAL, tokens

LOOSE_NAMES = [
    (r"(.*)\.in(\.txt|)", [r"\1.ans\2", r"\1.out\2", r"\1.a\2"]),
    (r"(.*)\.in([-_.]?\d[^/]*)", [r"\1.out\2", r"\1.ans\2"]),
    (r"(.*?)input/input([^/]*)", [r"\1output/output\2"]),
    (r"(.*/|)in(put|)([-_.]?\d[-_.\d]*(?:\.txt)?)", [r"\1out\2\3"]),
    (r"(.*/\d+|\d+)", [r"\1.a"]),
]
"""The patterns for an input's name, each with the names that its answer may have."""
SAMPLE_NAME = re.compile(r"(?:^|/)[-_. \d]*(?:sample|example)s?(?:[-_. ]?(?:tests?|\d))*[./]")
"""The pattern for a sample's path.

The word is a folder's or a file's whole name, but for numbers: "counterexample.in" is no sample.
"""
PACKAGE_FOLDERS = ("data/sample/", "data/secret/")
"""The test folders of a Kattis, ICPC or DOMjudge package. Its others hold inputs meant to be invalid."""
TEST_SUFFIXES = (".in", ".ans", ".out", ".a", ".dat")
MAX_DESCRIPTION_BYTES = 2**20


class SetTest(NamedTuple):
    """One test of a set. A file is None where the set lacks it, as where a package would generate it."""

    name: str
    input: bytes | None
    answer: bytes | None
    is_sample: bool = False


class UnusedFile(NamedTuple):
    name: str
    is_test: bool
    """Whether it lies among the tests and looks like an input or an answer."""


class _DmojCase(msgspec.Struct, rename={"given": "in"}):
    given: str | None = None
    out: str | None = None


class _DmojBatch(_DmojCase):
    batched: list[_DmojCase] = []


def is_set(path: StrPath) -> bool:
    return Path(path).is_dir() or Path(path).suffix.lower() == ".zip"


def read_set(path: StrPath, on_unused: Callable[[UnusedFile], None] = lambda file: None) -> list[SetTest]:
    """The tests of a set. Each file that is no part of one, nor a list of them, goes to `on_unused`."""
    with error_prefix(path), ExitStack() as stack:
        archives = [stack.enter_context(open_archive(Path(path)))]

        def open_inner(name: str) -> Archive:
            with error_prefix(name):
                archives.append(stack.enter_context(open_archive(archives[0].read(name) or b"")))
            return archives[-1]

        tests = list(islice(_tests(archives[0], open_inner), MAX_TESTS + 1))
        if not tests:
            raise InputError("it holds no tests, such as 01.in with 01.ans, or input1.txt with output1.txt")
        if len(tests) > MAX_TESTS:
            raise InputError(f"it holds over {MAX_TESTS} tests")
        for archive in archives:
            for file in _unused(archive):
                on_unused(file)
    return tests


def _unused(archive: Archive) -> Iterator[UnusedFile]:
    """Yield the files that were not read, each with whether it looks like part of a test.

    A package keeps other data apart from its tests, but in a loose set any file may be meant as one.
    """
    used = set(archive.names) - archive.unread
    folders = {PurePosixPath(name).parent for name in used if not name.endswith(".xml")}
    is_package = any(name.endswith(".xml") or name.startswith(PACKAGE_FOLDERS) for name in used)
    for name in sorted(archive.unread):
        is_among_tests = (
            not is_package or name.startswith(PACKAGE_FOLDERS) or PurePosixPath(name).parent in folders
        )
        yield UnusedFile(name, is_among_tests and _is_test_data(archive, name))


def _is_test_data(archive: Archive, name: str) -> bool:
    if set(PurePosixPath(name.lower()).suffixes).intersection(TEST_SUFFIXES):
        return True
    try:
        first = [token.text for token in islice(tokens(archive.head(name)), 3)]
    except InputError:  # It is a link or too large, which matters only for a test.
        return False
    return bool(first) and all(map(REAL.fullmatch, first))


def _tests(archive: Archive, open_inner: Callable[[str], Archive]) -> Iterator[SetTest]:
    if "init.yml" in archive.names:
        return _dmoj(archive, open_inner)
    for name in archive.names:
        if re.fullmatch(r"[^/]*\.xml", name):
            try:
                root = ElementTree.fromstring(_description(archive, name))
            except (ElementTree.ParseError, LookupError, ValueError) as error:
                raise InputError(f"{name}: {error}") from None
            if layout := {"CATS": _cats, "problem": _polygon}.get(root.tag):
                return layout(archive, root)
            archive.unread.add(name)
    in_package = [name for name in archive.names if name.startswith(PACKAGE_FOLDERS)]
    return _loose(archive, in_package or archive.names)


def _description(archive: Archive, name: str) -> bytes:
    if len(content := archive.read(name) or b"") > MAX_DESCRIPTION_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_DESCRIPTION_BYTES // 2**20} MB")
    return content


def _loose(archive: Archive, names: list[str]) -> Iterator[SetTest]:
    spelled = {name.lower(): name for name in names}
    for name in sorted(names, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)):
        for pattern, templates in LOOSE_NAMES:
            if found := re.fullmatch(pattern, name.lower()):
                answer = next(filter(None, (spelled.get(found.expand(each)) for each in templates)), None)
                is_secret = "secret" in PurePosixPath(archive.folder, name).parts
                is_sample = bool(SAMPLE_NAME.search(name.lower())) and not is_secret
                yield SetTest(name, archive.read(name), archive.read(answer) if answer else None, is_sample)
                break


def _polygon(archive: Archive, root: ElementTree.Element) -> Iterator[SetTest]:
    for testset in root.iterfind("judging/testset"):
        for number, test in enumerate(testset.iterfind("tests/test"), start=1):
            given, answer = (
                _numbered(testset.findtext(f"{kind}-path-pattern", ""), r"%0?(\d?)d", number)
                for kind in ("input", "answer")
            )
            yield SetTest(given, archive.read(given), archive.read(answer), test.get("sample") == "true")


def _numbered(pattern: str, field: str, number: int) -> str:
    """Put a zero-padded number in place of the regular expression `field` in a path pattern.

    The field's group is a width, or as many zeros as the width has digits after the first.
    """
    return re.sub(field, lambda found: str(number).zfill(int(found[1] or 0) or len(found[1]) + 1), pattern)


def _cats(archive: Archive, root: ElementTree.Element) -> Iterator[SetTest]:
    def content(element: ElementTree.Element | None, rank: int) -> bytes | None:
        if element is not None and (source := element.get("src")):
            return archive.read(_numbered(source, r"%(0*)n", rank))
        return element.text.encode() if element is not None and element.text else None

    samples = {
        tuple((content(each.find("SampleIn"), rank) or b"").split())
        for each in root.iterfind("Problem/Sample")
        for rank in _ranks(each)
    }
    # One test's input and output may stand in different elements.
    parts = {
        (rank, part.tag): part
        for test in root.iterfind("Problem/Test")
        for rank in _ranks(test)
        for part in test
    }
    for rank in sorted({rank for rank, _ in parts}):
        given, answer = (content(parts.get((rank, tag)), rank) for tag in ("In", "Out"))
        yield SetTest(f"rank {rank}", given, answer, bool(given and tuple(given.split()) in samples))


def _ranks(element: ElementTree.Element) -> list[int]:
    """Return a CATS element's test numbers, written as "1,3-5,10-20-2", where a third number is a step."""
    ranks: set[int] = set()
    for part in "".join(element.get("rank", "").split()).split(","):
        if not (found := re.fullmatch(r"(\d{1,3})(?:-(\d{1,3})(?:-([1-9]\d{0,2}))?)?", part)):
            raise InputError(f"the rank {part[:20]!r} of a <{element.tag}> is not a number or a range")
        ranks.update(range(int(found[1]), int(found[2] or found[1]) + 1, int(found[3] or 1)))
    return sorted(ranks)


def _dmoj(archive: Archive, open_inner: Callable[[str], Archive]) -> Iterator[SetTest]:
    try:
        config = msgspec.convert(yaml.safe_load(_description(archive, "init.yml")), dict[str, object])
        listed = config.get("test_cases")
        entries = listed[: MAX_TESTS + 1] if isinstance(listed, list) else []
        batches = msgspec.convert(entries, list[_DmojBatch])
    except (yaml.YAMLError, msgspec.ValidationError, RecursionError, ValueError) as error:
        raise InputError("init.yml: " + " ".join(str(error).split())) from None
    cases = [case for batch in batches for case in batch.batched or [batch]]
    name = config.get("archive")
    return _listed(open_inner(str(name)) if name else archive, cases)


def _listed(archive: Archive, cases: list[_DmojCase]) -> Iterator[SetTest]:
    """Yield the tests that a DMOJ package lists. Without a list, find them by their names, as DMOJ does."""
    if not cases:
        yield from _loose(archive, archive.names)
    for number, case in enumerate(cases, start=1):
        given, answer = (archive.read(name) if name else None for name in (case.given, case.out))
        yield SetTest(case.given or f"case {number}", given, answer)
