"""Test OneRule's fairness rule: run real programs on inputs drawn close to its boundary.

No input called fair may fail any of PROGRAMS, which are the accepted examples unless you name others.
They run without isolation, so name only your own.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from audit.boundary import Example, examples
from audit.programs import Solver, solvers
from example_programs import example_folder
from rulejudge import checker
from rulejudge.cli.display import print_table, showing_progress
from rulejudge.cli.options import jobs_option, say
from rulejudge.define.problem import Status
from rulejudge.numerics.digits import DEFAULT_TOLERANCE
from rulejudge.problems.onerule.fairness import MAX_SCORE
from rulejudge.workers import local_processes, map_in_order

BATCH = 250
BANDS = {10_000: "over 10,000", 100: "100 to 10,000", 10: "10 to 100", 1: "1 to 10", 0: "under 1"}
OVERFLOWING = f"any, with a score past {MAX_SCORE}"


class Trial(NamedTuple):
    example: Example
    failures: list[str]

    @property
    def band(self) -> str:
        if self.example.largest_score > MAX_SCORE:
            return OVERFLOWING
        return next(name for least, name in BANDS.items() if self.example.margin >= least)


def run_batch(programs: Mapping[str, Solver], seed: int, batch: tuple[int, int]) -> list[Trial]:
    first, size = batch
    drawn: list[Example] = []
    for number in count():
        drawn += examples(seed, first, number)[: size - len(drawn)]
        if len(drawn) == size:
            break
    trials = [Trial(example, []) for example in drawn]
    for name, solve in programs.items():
        for trial, output in zip(trials, solve([example.text for example in drawn]), strict=True):
            answer = str(trial.example.assessment.answer).encode()
            if checker.compare(output, answer, DEFAULT_TOLERANCE).verdict != checker.ACCEPTED:
                trial.failures.append(name)
    return trials


def tally(kinds: Mapping[str, Sequence[Trial]]) -> Iterator[list[object]]:
    for kind, trials in kinds.items():
        row: list[object] = [kind]
        for status in (Status.FAIR, Status.FRAGILE):
            called = [trial for trial in trials if trial.example.assessment.status == status]
            row += [len(called), sum(bool(trial.failures) for trial in called)]
        yield row


@click.command(help=__doc__)
@click.argument("paths", metavar="[PROGRAMS]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--inputs", default=5000, type=click.IntRange(1), show_default=True)
@click.option("--seed", default=0, show_default=True)
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder for fair inputs that fail.")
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

    families = sorted({trial.example.family for trial in trials})
    tables = {
        "family": {name: [t for t in trials if t.example.family == name] for name in families},
        "least margin": {
            name: [t for t in trials if t.band == name] for name in [*BANDS.values(), OVERFLOWING]
        },
    }
    for heading, kinds in tables.items():
        print_table([heading, "fair", "failing a program", "fragile", "failing a program"], tally(kinds))
        say("")
    fair = [trial for trial in trials if trial.example.assessment.status == Status.FAIR]
    fragile = [trial for trial in trials if trial.example.assessment.status == Status.FRAGILE]
    failed = [
        [name, *(sum(name in t.failures for t in some) for some in (fair, fragile))] for name in programs
    ]
    print_table(["program", "fair inputs failed", "fragile inputs failed"], failed)

    unsafe = [trial for trial in fair if trial.failures]
    say("")
    say(f"{len(unsafe)} of {len(fair)} fair inputs fail a program")
    say(f"{sum(not trial.failures for trial in fragile)} of {len(fragile)} fragile inputs pass them all")
    for number, trial in enumerate(unsafe if keep else [], start=1):
        Path(str(keep), f"{number:03}.in").write_text(trial.example.text)
    raise SystemExit(1 if unsafe else 0)


if __name__ == "__main__":
    main()
