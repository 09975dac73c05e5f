"""The lazy solutions that pass a stored pack."""

from rulejudge.generation.strength import Weakness, weaknesses
from rulejudge.packs.manifest import Pack


def pack_weaknesses(pack: Pack) -> list[Weakness]:
    paid = [group for group, scoring in pack.scoring().items() if scoring.points]
    return weaknesses(pack.question, list(map(pack.read_test, pack.scored)), paid)
