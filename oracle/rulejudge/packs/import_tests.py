"""Taking a setter's own inputs into a pack: single files, which must be fair, and whole sets."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from functools import partial
from typing import Any

from rulejudge.define.questions import Question, question_of
from rulejudge.generation import draw
from rulejudge.generation.draw import Draft
from rulejudge.packs.layouts import SetTest, UnusedFile, is_set, read_set
from rulejudge.runtime.errors import RejectedError, RulejudgeError
from rulejudge.runtime.files import StrPath, decode, error_prefix, read_text
from rulejudge.workers import Progress, map_in_order, no_progress


def import_tests(
    questions: Sequence[Question[Any]], paths: Iterable[StrPath], workers: Executor, progress: Progress
) -> tuple[list[Draft], list[str]]:
    """The drafts, and each test or file of a set that is left out, with the reason."""
    paths = list(paths)
    files = [(str(path), read_text(path)) for path in paths if not is_set(path)]
    drafts = map_in_order(workers, partial(_admit_file, questions), files, no_progress)
    left_out = []
    for path in filter(is_set, paths):
        unused: list[UnusedFile] = []
        tests = read_set(path, unused.append)
        results = map_in_order(workers, partial(_admit, questions), tests, progress)
        if not (fair := [each for each in results if isinstance(each, Draft)]):
            names = ", ".join(each.name for each in questions)
            raise RejectedError(f"{path} holds no fair test of {names}; the first is {results[0]}")
        drafts += fair
        left_out += [f"{path}: {each}" for each in results if isinstance(each, str)]
        left_out += [f"{path}: {file.name}: it is no part of a test" for file in unused]
    return drafts, left_out


def _admit_file(questions: Sequence[Question[Any]], named_text: tuple[str, str]) -> Draft:
    with error_prefix(named_text[0]):
        question = question_of(questions, named_text[1].encode())
    return draw.admit(question, named_text)


def _admit(questions: Sequence[Question[Any]], test: SetTest) -> Draft | str:
    if test.input is None:
        return f"{test.name}: the set does not hold its input"
    text, question = decode(test.input), questions[0]
    # The statement's sample may break the limits.
    if text.split() == str(question.sample()).split() and (
        sample := draw.draw(question, 0, question.jury().plan[0])
    ):
        return sample
    try:
        return _admit_file(questions, (test.name, text))
    except RulejudgeError as error:
        return str(error)
