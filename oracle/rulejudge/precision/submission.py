"""Running a submission for the tolerance analysis, which otherwise needs no isolation."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rulejudge.precision.allowance import ProgramOutput
from rulejudge.running.programs import Runner, build
from rulejudge.running.settings import Settings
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
        with Runner(self.program, self.settings) as runner:
            run = runner.run(text.encode())
        return ProgramOutput(run.output, f"{run.fault}, {run.message}" if run.fault else None)
