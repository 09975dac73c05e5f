"""Running a submission for the tolerance analysis, which otherwise needs no isolation."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rulejudge.precision.allowance import ProgramOutput
from rulejudge.running.programs import Runner, build
from rulejudge.running.settings import Settings
from rulejudge.running.verdicts import Verdict
from rulejudge.runtime.building.commands import Program
from rulejudge.runtime.files import StrPath, error_prefix
from rulejudge.runtime.functions.launch import asked_names
from rulejudge.runtime.language import Language
from rulejudge.submissions.assemble import read_program


@dataclass(frozen=True)
class BuiltSubmission:
    name: str
    program: Program
    settings: Settings

    @classmethod
    def built(cls, path: StrPath, languages: Sequence[Language], settings: Settings) -> "BuiltSubmission":
        source = read_program(Path(path), languages, asks_for=asked_names(settings.calls))
        with error_prefix(path):
            return cls(str(path), build(source, settings), settings)

    def attempt(self, text: str) -> ProgramOutput:
        return self.attempts([text.encode()])[0]

    def attempts(self, inputs: Sequence[bytes]) -> list[ProgramOutput]:
        """The submission's output on each input.

        A function's work is loaded once for all. After a time-out, the other inputs are not run.
        """
        outputs = []
        with Runner(self.program, self.settings) as runner:
            for given in inputs:
                run = runner.run(given)
                outputs.append(
                    ProgramOutput(run.output, f"{run.fault}, {run.message}" if run.fault else None)
                )
                if run.fault is Verdict.TIME:
                    break
        return outputs + [ProgramOutput(b"", "not run, after a time-out")] * (len(inputs) - len(outputs))
