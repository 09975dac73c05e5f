"""The layout of an answer."""

from collections.abc import Iterable, Sequence

from rulejudge.problems.onerule.data import Dataset


def layout(start: str, rules: Iterable[tuple[int, Iterable[str]]]) -> str:
    return start + "\n" + "".join(f"{feature} {' '.join(leaves)}\n" for feature, leaves in rules)


def name_token(line: int, position: int, last: bool) -> str:
    if line == 0:
        return "the starting score"
    return f"round {line}, " + (f"leaf for value {position - 1}" if position else "the feature")


def features_chosen(data: Dataset, tokens: Sequence[str]) -> dict[int, int]:
    """The feature that an output names in each round, from 0, for as long as it makes sense."""
    chosen: dict[int, int] = {}
    position = 1
    for index in range(data.k):
        try:
            chosen[index] = int(tokens[position])
            position += 1 + data.value_counts[chosen[index]]
        except (IndexError, ValueError):
            break
    return chosen
