"""Test OneRule's bound: run real programs and many spellings on inputs drawn close to the fairness boundary.

Each of PROGRAMS, which are the accepted examples unless you name others, is made to print 17 decimals. None
may exceed an input's bound. They run without isolation, so name only your own.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from absolute_error import absolute_error
from audit.boundary import Example, examples
from audit.programs import Solver, solvers
from audit.spellings import spellings
from example_programs import example_folder
from rulejudge.arithmetic.digits import DEFAULT_TOLERANCE
from rulejudge.cli.display import print_table, showing_progress
from rulejudge.cli.options import jobs_option, say
from rulejudge.define import Status
from rulejudge.precision.figures import figure
from rulejudge.problems.onerule import QUESTION
from rulejudge.runtime.comparator import read_output
from rulejudge.workers import local_processes, map_in_order

BATCH = 250
PRINTING = 2e-13
"""The error allowed for printing.

Some languages print only 16 significant digits, and leaves are below 1,000.
"""


class Trial(NamedTuple):
    example: Example
    errors: dict[str, float]

    def share(self, name: str) -> float:
        """The fraction of the bound that a solution uses, or 0 where there is no bound."""
        bound = self.example.assessment.bound
        return 0.0 if bound is None else self.errors[name] / (bound + PRINTING)


def run_batch(programs: Mapping[str, Solver], seed: int, batch: tuple[int, int]) -> list[Trial]:
    first, size = batch
    drawn: list[Example] = []
    for number in count():
        drawn += examples(seed, first, number)[: size - len(drawn)]
        if len(drawn) == size:
            break
    outputs = {name: solve([example.text for example in drawn]) for name, solve in programs.items()}
    trials = []
    for place, example in enumerate(drawn):
        answer, data = example.assessment.answer, QUESTION.load(example.text)
        assert answer is not None
        errors = {name: absolute_error(answer, read_output(each[place])) for name, each in outputs.items()}
        errors |= {name: absolute_error(answer, solver(data)) for name, solver in spellings().items()}
        trials.append(Trial(example, errors))
    return trials


@click.command(help=__doc__)
@click.argument("paths", metavar="[PROGRAMS]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--inputs", default=5000, type=click.IntRange(1), show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option(
    "--keep", type=click.Path(path_type=Path), help="A new folder for inputs whose bound is exceeded."
)
@jobs_option
def main(paths: Sequence[Path], inputs: int, seed: int, keep: Path | None, jobs: int | None) -> None:
    if keep:
        keep.mkdir()
    batches = [(first, min(BATCH, inputs - first)) for first in range(0, inputs, BATCH)]
    with (
        TemporaryDirectory() as builds,
        local_processes(jobs) as workers,
        showing_progress("batches") as shown,
    ):
        programs = solvers(paths or sorted(example_folder("onerule").glob("accepted/*.*")), Path(builds))
        results = map_in_order(workers, partial(run_batch, programs, seed), batches, shown)
    trials = [trial for batch in results for trial in batch]
    names, tolerance = list(trials[0].errors), float(DEFAULT_TOLERANCE.abs)
    fragile = [trial for trial in trials if trial.example.assessment.status == Status.FRAGILE]
    rows = [
        [
            name,
            figure(max(trial.share(name) for trial in trials)),
            sum(trial.share(name) > 1 for trial in trials),
            sum(trial.errors[name] > tolerance for trial in fragile),
        ]
        for name in names
    ]
    print_table(["solution", "most of the bound used", "bounds exceeded", "fragile inputs failed"], rows)

    unsafe = [trial for trial in trials if max(map(trial.share, names)) > 1]
    bounded = sum(trial.example.assessment.bound is not None for trial in trials)
    harmless = sum(max(trial.errors.values()) <= tolerance for trial in fragile)
    say("")
    say(f"{len(trials) - len(fragile)} inputs are fair; {len(unsafe)} of {bounded} bounds are exceeded")
    say(f"{harmless} of {len(fragile)} fragile inputs pass every solution")
    for number, trial in enumerate(unsafe if keep else [], start=1):
        Path(str(keep), f"{number:03}.in").write_text(trial.example.text)
    raise SystemExit(1 if unsafe else 0)


if __name__ == "__main__":
    main()
