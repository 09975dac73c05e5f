"""Build a pack: `python scripts/make_pack.py [DIR] [OPTIONS]`, with the options of `rulejudge pack`."""

import sys

from rulejudge.cli.main import main

if __name__ == "__main__":
    arguments = sys.argv[1:]
    if not arguments or arguments[0].startswith("-"):
        arguments.insert(0, "pack")
    main(["pack", *arguments], prog_name="rulejudge")
