"""Judge generated classes of C++ submissions on a pack, and show how time and memory grow with the class."""

import resource
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import click

import rulejudge
from example_programs import example_folder
from rulejudge.cli.display import showing_progress
from rulejudge.cli.options import workers_options
from rulejudge.packs.opening import open_pack


def write_class(solutions: Path, folder: Path, size: int) -> None:
    """Write `size` submissions, three right to one wrong. No two are alike, so that no result is reused."""
    right, wrong = solutions / "accepted/plain.cpp", sorted(solutions.glob("wrong_answer/*.cpp"))
    for number in range(size):
        source = wrong[number // 4 % len(wrong)] if wrong and number % 4 == 3 else right
        (folder / f"{number:04}.cpp").write_text(f"// {number} of {size}\n{source.read_text()}")


@click.command(help=__doc__)
@click.argument("pack")
@click.argument("sizes", nargs=-1, type=int)
@workers_options
def main(pack: str, sizes: tuple[int, ...], **workers: Any) -> None:
    solutions = example_folder(open_pack(pack).problem.name)
    click.echo("| Submissions | Seconds | Each | Caller's peak, MB | Verdicts |\n|---|---|---|---|---|")
    for size in sorted(sizes or (20, 50, 200)):
        with tempfile.TemporaryDirectory() as folder, showing_progress("judging") as progress:
            write_class(solutions, Path(folder), size)
            start = time.perf_counter()
            grades = rulejudge.judge(pack, folder, fresh=True, progress=progress, **workers).grades
            seconds = time.perf_counter() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        verdicts = ", ".join(f"{count} {name}" for name, count in Counter(g.verdict for g in grades).items())
        click.echo(f"| {size} | {seconds:.0f} | {seconds / size:.2f} | {peak:.0f} | {verdicts} |")


if __name__ == "__main__":
    main()
