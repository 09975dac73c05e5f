"""What the tests for pytest run. They are plain processes, as the handout's are."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from rulejudge.runtime.errors import CompileError, InputError
from rulejudge.runtime.functions.definitions import defined_names
from rulejudge.runtime.functions.launch import asked_names
from rulejudge.runtime.handout.checker import Checker, launch_of
from rulejudge.runtime.handout.config import HandoutConfig
from rulejudge.runtime.handout.solution import read_solution
from rulejudge.runtime.language import language_of
from rulejudge.runtime.messages import Message
from rulejudge.runtime.notebooks import is_notebook
from rulejudge.runtime.observations import TIME_LIMIT
from rulejudge.runtime.printable import printable
from rulejudge.runtime.shipped_questions import calls_of
from rulejudge.runtime.wording import excerpt, failure_text

USUAL_NAMES = ("solution", "main")


class Suite:
    """One submission under a pack's tests. One that cannot be built fails them all, with the reason."""

    def __init__(self, library: Path, name: str, paths: Sequence[Path], scratch: Path) -> None:
        """Build the submission. Given a folder or no path, it is the file there that is called `name`."""
        self._config = config = HandoutConfig.read(library)
        self._calls, say = calls_of(config.questions), config.wording
        self._timed_out: dict[str, str] = {}
        self._refusal = ""
        main, *others = paths or [Path()]
        try:
            main = self._main_file(main, name) if main.is_dir() else main
            launch = launch_of([main, *others], scratch, config)
            self._checker = Checker(config, library.with_name("tests"), launch, scratch)
        except CompileError as error:
            log = excerpt(error.log or say.translate(error.message))
            self._refusal = say("Your solution does not compile.") + f"\n{log}"
        except InputError as error:
            self._refusal = printable(say.translate(error.message))

    def failure(self, test: str) -> str:
        """How the submission fails a test. It is empty for a pass."""
        say, group = self._config.wording, self._config.tests[test]
        if self._refusal:
            return self._refusal
        if group in self._timed_out:
            return say("Not run, since test {test} ran out of time.", test=self._timed_out[group])
        failure = self._checker.failure(test)
        if failure and failure.verdict == TIME_LIMIT and self._calls:
            self._timed_out[group] = test
        return failure_text(failure, say, is_call=bool(self._calls), is_practice=False) if failure else ""

    def _main_file(self, folder: Path, name: str) -> Path:
        """The submission's file in a folder.

        Of a starter's two files, it is the one that is filled in. No guess is made between rivals.
        """
        stems = [name, *USUAL_NAMES]
        found = [
            path
            for path in sorted(folder.iterdir())
            if path.stem.lower() in map(str.lower, stems)
            and path.is_file()
            and (is_notebook(path.name) or language_of(path, self._config.languages))
        ]
        counts = {path: self._count_defined(path) for path in found}
        best = [path for path in found if counts[path] == max(counts.values())]
        if not best:
            names = ", ".join(f"{stem}.*" for stem in stems)
            raise InputError(
                Message("There is no {names}; name the file with --submission=PATH.", names=names)
            )
        if len(best) > 1 and (counts[best[0]] or not self._calls):
            names = ", ".join(path.name for path in best)
            raise InputError(Message("Choose among {names} with --submission=PATH.", names=names))
        return best[0]

    def _count_defined(self, path: Path) -> int:
        with suppress(InputError):
            code = read_solution([path.resolve()], self._config.languages).all_text()
            return len(defined_names(code, asked_names(self._calls)))
        return 0
