"""Undoing the names that Canvas gives to files that are handed in again, under which no import finds them."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import PurePosixPath

from rulejudge.runtime.building.sources import as_text
from rulejudge.runtime.files import Readers
from rulejudge.runtime.language import Language
from rulejudge.submissions.unpack import UnpackedWork

RESUBMISSION_SUFFIX = re.compile(
    r"-(?:[0-9]{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=(?:\.[^-]*)?$)"
)
"""What Canvas adds to a name that is handed in again: a counter or, from the eighth time, a UUID."""


def with_own_names(files: Readers, languages: Sequence[Language], entry: Sequence[str]) -> Readers:
    """The files with "boost-1.py" as "boost.py". A "lab-2.h" stays if another file or `entry` calls it so."""
    bare = {name: RESUBMISSION_SUFFIX.sub("", name) for name in files}
    if all(name == each for name, each in bare.items()):
        return files
    with ExitStack() as stack:
        work = UnpackedWork(files, languages, stack)
        texts = {work.shown[name]: as_text(work.read(name)).lower() for name in work.code}

    def is_own(name: str) -> bool:
        path = PurePosixPath(name.lower())
        forms = path.name, f'{path.stem}"', f"{path.stem}'"
        users = [text for user, text in texts.items() if user != name] + [
            f"{each.lower()}'" for each in entry
        ]
        return any(form in text for form in forms for text in users)

    new = {name: name if bare[name] == name or is_own(name) else bare[name] for name in files}
    counts = Counter(new.values())
    return {new[name] if counts[new[name]] == 1 else name: reader for name, reader in files.items()}
