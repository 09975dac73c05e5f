"""The layout of an answer."""

from collections.abc import Iterable


def layout(errors: Iterable[str], fitted: Iterable[str]) -> str:
    return "".join(f"{error}\n" for error in errors) + " ".join(fitted) + "\n"


def float_layout(errors: Iterable[float], fitted: Iterable[float], digits: int) -> str:
    decimals = f"{{:z.{digits}f}}".format
    return layout(map(decimals, errors), map(decimals, fitted))


def name_token(line: int, position: int, last: bool) -> str:
    if last:
        return f"the fitted value of row {position + 1}"
    return f"tree {line + 1}, the sum of squared residuals"
