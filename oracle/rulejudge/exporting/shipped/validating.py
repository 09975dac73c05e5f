"""The validator's command line: `[FILE] [--group NAME]`, with standard input where there is no file."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import Callable

from rulejudge.define.validator import InvalidInputError, Reader


def main(
    rules: Callable[[Reader], None], limits: dict[str, tuple[int, int]], valid: int, invalid: int
) -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--group")
    parser.add_argument("--testset")  # Polygon passes it.
    arguments = parser.parse_args()
    data = arguments.file.read_bytes() if arguments.file else sys.stdin.buffer.read()
    reader = Reader(data, limits, sample=arguments.group == "sample")
    try:
        rules(reader)
        reader.end()
    except InvalidInputError as error:
        print(error, file=sys.stderr)
        return invalid
    return valid
