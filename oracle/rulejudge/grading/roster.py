"""Which rows of a sheet of grades belong to whose work. Where that is in doubt, none does."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rulejudge.grading.downloads import MOODLE, Owner, moodle_name, run_together
from rulejudge.grading.submissions import Submission
from rulejudge.grading.worksheets import System, Worksheet

Rows = frozenset[int]
"""These are the places of one student's row, or of one team's."""


class RowMatch(NamedTuple):
    rows: Rows = frozenset()
    reason: str = ""
    """It says why there are none."""


class Roster:
    """The students and teams of a sheet, under the names that the course system gives their downloads."""

    def __init__(self, sheet: Worksheet, submissions: Sequence[Submission]) -> None:
        self._sheet = sheet
        self._download_name = moodle_name if sheet.system is System.MOODLE else run_together
        self._by_id = self._index(lambda row: [sheet.id_of(row)])
        self._by_name = self._index(lambda row: map(self._download_name, sheet.names_of(row)))
        self._by_alias = self._index(lambda row: map(run_together, sheet.aliases_of(row)))

        # Teams and students have numbers from different series, so the names tell which a download holds.
        owners = [each.owner for each in submissions if each.owner and _is_downloaded(each)]
        names = [self._download_name(owner.student) for owner in owners]
        self._teams = max(
            map(self._teams_in, sheet.team_columns), key=lambda teams: _count(names, teams), default={}
        )
        team_count, student_count = _count(names, self._teams), _count(names, self._by_name)
        self._has_teams = team_count >= max(student_count, 1)
        all_ids_agree = sum(bool(self._student(owner)) for owner in owners) == student_count
        self._has_students = student_count > team_count or (student_count == team_count and all_ids_agree)

    def _index(self, keys_of: Callable[[list[str]], Iterable[str]]) -> dict[str, set[int]]:
        places = defaultdict(set)
        for place, row in enumerate(self._sheet.rows):
            for key in filter(None, keys_of(row)):
                places[key].add(place)
        return dict(places)

    def _teams_in(self, column: int) -> dict[str, set[Rows]]:
        """The teams by their name in a download, which several may share."""
        teams = defaultdict(set)
        for name, places in self._index(lambda row: [row[column]]).items():
            teams[moodle_name(name)].add(frozenset(places))
        return dict(teams)

    def _student(self, owner: Owner) -> Rows:
        named = self._by_name.get(self._download_name(owner.student), set())
        return frozenset(named & self._by_id.get(owner.id, set()))

    def match(self, submission: Submission) -> RowMatch:
        owner = submission.owner or Owner("")
        name = owner.student or Path(submission.path).stem
        fitting = set(self._teams.get(moodle_name(name), ()) if self._has_teams else ())
        if not _is_downloaded(submission):
            fitting |= self._known_as(name)
        elif self._has_students and (own := self._student(owner)):
            fitting.add(own)
        if len(fitting) != 1:
            return RowMatch(reason=self._shared_name(fitting) if fitting else self._why_none(owner))
        (rows,) = fitting
        namesakes = {
            other for mailed in submission.mailed for other in self._known_as(mailed) if not other <= rows
        }
        return RowMatch(reason=self._shared_name({rows, *namesakes})) if namesakes else RowMatch(rows)

    def _known_as(self, name: str) -> set[Rows]:
        return {frozenset([place]) for place in self._by_alias.get(run_together(name), ())}

    def _shared_name(self, fitting: set[Rows]) -> str:
        return (
            f"the name fits more than one student or team: {self._sheet.listed(frozenset().union(*fitting))}"
        )

    def _why_none(self, owner: Owner) -> str:
        if self._has_teams and not self._has_students:
            return "no team in the sheet has this name"
        if not owner.id:
            return "no row has this name, login or address"
        if places := self._by_id.get(owner.id):
            return f"the row with this id is that of {self._sheet.listed(places)}; check the id and the name"
        return "no row has this id; check the id and the name"


def _is_downloaded(submission: Submission) -> bool:
    """Whether the course system named it. Only Moodle's default group gets no id there."""
    return bool(submission.owner and submission.owner.id) or bool(
        MOODLE.fullmatch(Path(submission.path).name)
    )


def _count(names: Sequence[str], known: Container[str]) -> int:
    return sum(name in known for name in names)
