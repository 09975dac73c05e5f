"""The students and teams of a sheet, under the names that the course system gives their downloads."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from rulejudge.submissions.downloads import Owner, moodle_name, run_together
from rulejudge.submissions.worksheet_parser import System, Worksheet

Rows = frozenset[int]
"""The places of one student's row, or of one team's."""


class Roster:
    def __init__(self, sheet: Worksheet) -> None:
        self.sheet = sheet
        self.download_name = moodle_name if sheet.system is System.MOODLE else run_together
        self._by_id = self._index(lambda row: [sheet.id_of(row)])
        self._by_name = self._index(lambda row: map(self.download_name, sheet.names_of(row)))
        self._by_alias = self._index(lambda row: map(run_together, sheet.aliases_of(row)))

    def _index(self, keys_of: Callable[[list[str]], Iterable[str]]) -> dict[str, Rows]:
        places = defaultdict(set)
        for place, row in enumerate(self.sheet.rows):
            for key in filter(None, keys_of(row)):
                places[key].add(place)
        return {key: frozenset(each) for key, each in places.items()}

    def with_id(self, owner: Owner) -> Rows:
        return self._by_id.get(owner.id, frozenset())

    def with_name(self, owner: Owner) -> Rows:
        return self._by_name.get(self.download_name(owner.student), frozenset())

    def student(self, owner: Owner) -> Rows:
        """The row where a download's name and id both agree."""
        return self.with_name(owner) & self.with_id(owner)

    def known_as(self, name: str) -> Rows:
        """The rows that a teacher may mean by a file's name."""
        return self._by_alias.get(run_together(name), frozenset())

    def teams_in(self, column: int) -> dict[str, set[Rows]]:
        """The teams by their name in a download. Rows of one name but not of one status are two teams."""
        teams = defaultdict(set)
        for key, places in self._index(lambda row: [f"{row[column]}\0{self.sheet.status_of(row)}"]).items():
            teams[moodle_name(key.partition("\0")[0])].add(places)
        return {name: each for name, each in teams.items() if name}
