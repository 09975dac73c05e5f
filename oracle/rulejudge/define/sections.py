"""A statement's Markdown, split at its headings."""

import re
from typing import NamedTuple

FENCE_OR_HEADING = re.compile(r"^```.*?^```|^##? +([^\n]*)$", re.MULTILINE | re.DOTALL)


class Section(NamedTuple):
    heading: str
    markdown: str

    def ending_with(self, *paragraphs: str) -> "Section":
        return Section(self.heading, "\n\n".join(filter(None, [self.markdown, *paragraphs])))


def sections(markdown: str) -> list[Section]:
    """Each `#` or `##` heading with its text. A comment in a block of code is no heading."""
    headings = [match for match in FENCE_OR_HEADING.finditer(markdown) if match[1] is not None]
    ends = [*(match.start() for match in headings[1:]), len(markdown)]
    return [
        Section(match[1].strip(), markdown[match.end() : end].strip())
        for match, end in zip(headings, ends, strict=False)
    ]
