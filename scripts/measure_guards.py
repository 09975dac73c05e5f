"""For each guard, print the finest size that the OneRule pack in DIR catches, and the next, which passes."""

import click

from rulejudge.building.manifest import open_pack
from rulejudge.cli.display import print_table
from rulejudge.files import read_text
from rulejudge.problems.onerule.data import parse
from rulejudge.problems.onerule.guards import GUARDS, finest_caught


@click.command(help=__doc__)
@click.argument("directory", metavar="DIR")
def main(directory: str) -> None:
    pack = open_pack(directory)
    # The hard tests come last, and trying them first saves time.
    tests = [(parse(read_text(pack.input_path(t))), read_text(pack.answer_path(t))) for t in pack.tests[::-1]]
    rows = [
        (
            name,
            guard.sizes.split()[-1],
            *("none" if x is None else f"{x:g}" for x in finest_caught(guard, tests)),
        )
        for name, guard in GUARDS.items()
    ]
    print_table(["guard", "catalogued", "caught", "passes"], rows)


if __name__ == "__main__":
    main()
