"""Taking tests out of the score by hand, and keeping them out when a pack is rebuilt."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rulejudge.packs.manifest import Pack, PackTest
from rulejudge.runtime.errors import RulejudgeError


def with_tests_void(pack: Pack, reasons: Mapping[str, str], restored: Iterable[str]) -> Pack:
    """Return the pack with the tests in `reasons` voided, and those in `restored` counted again.

    The tests keep their files and numbers. One that is unfair stays void for that reason.
    """
    changed: dict[str, PackTest] = {}
    for number in restored:
        test = _find_test(pack, number)
        if not test.void_by_hand:
            state = "unfair, so it cannot count" if test.void else "not void"
            raise RulejudgeError(f"test {test.name} is {state}")
        changed[test.name] = replace(test, void=None, void_by_hand=False)
    for number, reason in reasons.items():
        test = _find_test(pack, number)
        if test.name in changed or (test.void and not test.void_by_hand):
            state = "named twice" if test.name in changed else "void already, as it is unfair"
            raise RulejudgeError(f"test {test.name} is {state}")
        if not reason.strip():
            raise RulejudgeError(f"give a reason for voiding test {test.name}")
        changed[test.name] = replace(test, void=" ".join(reason.split()), void_by_hand=True)
    result = replace(pack, tests=tuple(changed.get(test.name, test) for test in pack.tests))
    if not result.scored:
        raise RulejudgeError("that would leave no test to score")
    return result


def is_same_test(old: PackTest, new: PackTest) -> bool:
    """Whether a rebuilt test stands for an old one. Another limit or seed gives a case another input."""
    return old.case == new.case or old.input_sha256 == new.input_sha256


def lost_voids(earlier: Pack, rebuilt: Pack) -> list[str]:
    """A line for each test that was voided by hand, and for which no rebuilt test stands."""
    return [
        f"{old.name} ({old.case}: {old.void})"
        for old in earlier.tests
        if old.void_by_hand
        and not any(is_same_test(old, new) for new in rebuilt.tests if new.question == old.question)
    ]


def _find_test(pack: Pack, number: str) -> PackTest:
    for test in pack.tests:
        if test.name == str(number).zfill(len(test.name)):
            return test
    raise RulejudgeError(f"there is no test {number!r}; the tests are 001 to {pack.tests[-1].name}")


def void_note(void: Mapping[str, str]) -> str:
    return (
        f"void, and so left out of the score: {', '.join(void)}; `rulejudge verify` says why, "
        "and `rulejudge pack DIR` replaces any that you did not void yourself"
    )
