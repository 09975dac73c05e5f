"""A Gradescope autograder. It ships the judge's own modules, so it builds, runs and marks as `judge` does."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pprint import pformat
from typing import Any

from rulejudge.define.questions import Question, question_of
from rulejudge.diagnosis.behaviours import behaviour_of
from rulejudge.exporting.autograder.config import Config, Part
from rulejudge.exporting.autograder.grading import PRACTICE_FRACTION, USABLE_FRACTION
from rulejudge.exporting.autograder.mistakes import encode_behaviours
from rulejudge.exporting.contents import Contents, Files
from rulejudge.exporting.handout import test_files
from rulejudge.exporting.library import library, portable_languages
from rulejudge.exporting.markup import render
from rulejudge.exporting.settings import TOOLCHAINS, ExportSettings
from rulejudge.exporting.write import Script
from rulejudge.grading.judge import parts_of
from rulejudge.packs.manifest import Pack
from rulejudge.packs.practice import practice_pool
from rulejudge.reports.translations import wording_for
from rulejudge.running.settings import LEAST_MEMORY_MB, Channel, Limits
from rulejudge.runtime.answer import Test
from rulejudge.runtime.scoring import Scoring
from rulejudge.runtime.shipped_questions import ShippedQuestion
from rulejudge.workers import local_processes, map_in_order, no_progress

PARTS = ("runtime", "running", "submissions", "exporting/autograder", "archives.py", "search_paths.py")
"""All of ours that the autograder imports. Of these it takes only what keeps to Python 3.10."""
DEFAULT_CPUS = 0.5
START_COST_BYTES = 10_000
"""The assumed cost of starting a test, in bytes of input."""


def lay_out(contents: Contents) -> Files:
    pack = contents.pack
    tests = list(map(pack.read_test, pack.scored))
    with local_processes() as workers:
        pool = practice_pool(pack, workers)
        work = partial(stored_behaviours, pack.questions)
        outputs = map_in_order(workers, work, tests, no_progress)
    toolchains = ["python"] if pack.problem.calls else contents.settings.toolchains
    packages = " ".join(TOOLCHAINS[name] for name in toolchains)
    config = _config(contents, tests, pool)._asdict()
    fields = {name: pformat(value, compact=True, sort_dicts=False) for name, value in config.items()}
    return {
        "setup.sh": Script(render("setup.sh", packages=packages)),
        "run_autograder": Script(render("run_autograder")),
        "grade.py": render("grade.txt", config=fields),
        **test_files("tests", tests),
        **test_files("practice", pool),
        **{f"mistakes/{test.name}.json": each for test, each in zip(tests, outputs, strict=True)},
        **library(*PARTS),
    }


def _config(contents: Contents, tests: list[Test], pool: list[Test]) -> Config:
    pack, settings = contents.pack, contents.settings
    return Config(
        settings.timeout,
        Limits(settings.time_limit, max(settings.memory_limit, LEAST_MEMORY_MB)),
        str(Channel.FILES if settings.files else Channel.EITHER),
        list(_parts(contents, tests, pool)),
        pack.scoring(),
        {test.name: test.group for test in _cheapest_points_first(tests, pack.scoring())},
        wording_for(contents.language),
        portable_languages(),
    )


def _parts(contents: Contents, tests: list[Test], pool: list[Test]) -> Iterator[Part]:
    pack = contents.pack
    for own, trial in parts_of(pack, tests):
        question = question_of(pack.questions, own[0].input)
        practice = [test for test in pool if not question.call or test.group == question.name]
        say = wording_for(contents.language, question).translate
        yield Part(
            ShippedQuestion(question.comparator, question.call),
            [test.name for test in own],
            [test.name for test in trial],
            [test.name for test in practice],
            {each.name: (say(each.description), say(each.advice)) for each in question.jury().mistakes},
        )


def _cheapest_points_first(tests: list[Test], scoring: Mapping[str, Scoring]) -> list[Test]:
    """The tests by group, starting with the group that pays most for its cost.

    A group pays only when it is finished, so a slow solution that runs out of time has whole groups.
    """
    costs = Counter[str]()
    for test in tests:
        costs[test.group] += START_COST_BYTES + len(test.input)

    def rank(test: Test) -> tuple[float, str, int]:
        return -scoring[test.group].points / costs[test.group], test.group, len(test.input)

    return sorted(tests, key=rank)


def notes_on(pack: Pack, settings: ExportSettings) -> list[str]:
    """What the teacher must know to set the assignment up."""
    if pack.problem.calls:  # A call takes milliseconds, and a question ends at its first time-out.
        return [f"give the assignment {pack.total_points:g} autograder points"]
    # A solution may keep the time limit and still not get through all the tests.
    tests = len(pack.scored)
    seconds = (USABLE_FRACTION - PRACTICE_FRACTION) * 60 * settings.timeout * DEFAULT_CPUS / tests
    if seconds >= settings.time_limit:
        return []
    return [
        f"on Gradescope's default half CPU, {settings.timeout} minutes allow about {seconds:.2g} s a test; "
        "a slower solution gets the points of the groups that it finishes. For more, raise --timeout"
    ]


def stored_behaviours(questions: Sequence[Question[Any]], test: Test) -> str:
    """The file that says what each mistake does on a test."""
    question = question_of(questions, test.input)
    jury, data = question.jury(), question.load(test.input.decode())
    variants, comparator = jury.diagnostics.variants, question.comparator
    return encode_behaviours(
        {each.name: behaviour_of(each.run, variants, data, comparator) for each in jury.mistakes}
    )
