"""Which rows of a sheet of grades belong to whose work. Where that is in doubt, none does."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rulejudge.submissions.downloads import ANONYMOUS, MOODLE, Owner, moodle_name, run_together
from rulejudge.submissions.find import Submission
from rulejudge.submissions.roster import Roster, Rows
from rulejudge.submissions.worksheet_parser import System


class RowMatch(NamedTuple):
    rows: Rows = frozenset()
    note: str = ""
    """Why there are no rows, or how they were found if that was not by the name."""


class Matcher:
    """A finder of the rows that belong to each submission.

    Teams and students have numbers from different series, so the names tell which a download holds.
    """

    def __init__(self, roster: Roster, submissions: Sequence[Submission]) -> None:
        self._roster, self._sheet = roster, roster.sheet
        owners = [each.owner for each in submissions if each.owner and _is_downloaded(each)]

        def count_in(teams: dict[str, set[Rows]]) -> int:
            return sum(moodle_name(owner.student) in teams for owner in owners)

        self._teams = max(map(roster.teams_in, self._sheet.team_columns), key=count_in, default={})
        teams, students = count_in(self._teams), sum(bool(roster.with_name(owner)) for owner in owners)
        all_ids_agree = sum(bool(roster.student(owner)) for owner in owners) == students
        self._has_teams = teams >= max(students, 1)
        self._has_students = students > teams or (students == teams and all_ids_agree)

    def match(self, submission: Submission) -> RowMatch:
        owner = submission.owner or Owner("")
        name = owner.student or Path(submission.path).stem
        fitting = set(self._teams.get(moodle_name(name), ()) if self._has_teams else ())
        if not _is_downloaded(submission):
            fitting |= {frozenset([place]) for place in self._roster.known_as(name)}
        elif self._has_students and (own := self._roster.student(owner)):
            fitting.add(own)
        if not fitting:
            return RowMatch(note=self._why_none(owner))
        listed = self._sheet.listed(frozenset().union(*fitting))
        if len(fitting) > 1:
            return RowMatch(note=f"the name fits more than one student or team: {listed}")
        is_plain = _is_downloaded(submission) or run_together(listed).startswith(run_together(name))
        return RowMatch(fitting.pop(), "" if is_plain else f"taken for the work of {listed}")

    def _why_none(self, owner: Owner) -> str:
        is_canvas = self._sheet.system is System.CANVAS
        if self._has_teams and not self._has_students:
            return "no team in the sheet has this name"
        if not owner.id:
            return "no row has this name, login or address"
        if is_canvas and owner.student == ANONYMOUS:
            return "it is anonymous, and the gradebook does not hold anonymous ids"
        if places := self._roster.with_id(owner):
            group = ", or enter a group's mark by hand" if is_canvas else ""
            whose = self._sheet.listed(places)
            return f"the row with this id is that of {whose}; check the id and the name{group}"
        return "no row has this id; check the id and the name, and that the sheet is this assignment's"


def _is_downloaded(submission: Submission) -> bool:
    """Whether the course system named it. Only Moodle's default group gets no id there."""
    has_id = bool(submission.owner and submission.owner.id)
    return has_id or bool(MOODLE.fullmatch(Path(submission.path).name))
