"""Java ties a file's name to its public class, and starts a program by the name of a class."""

import re
from itertools import pairwise
from typing import NamedTuple

COMMENT_OR_LITERAL = re.compile(
    r'//[^\r\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?', re.DOTALL
)
TOKEN = re.compile(r"[\w$.]+|[{};]")
TYPE_WORDS = {"class", "interface", "enum", "record"}
MAX_NAME_CHARS = 100


class JavaNames(NamedTuple):
    file_stem: str
    main_class: str


def java_names(source: str) -> JavaNames:
    tokens = TOKEN.findall(COMMENT_OR_LITERAL.sub(" ", source))
    package, current, public, main = "", "Main", "", ""
    depth, is_public = 0, False
    for token, following in pairwise(tokens):
        depth += (token == "{") - (token == "}")
        if depth == 1 and (token, following) == ("void", "main") and (not main or current == public):
            main = current
        elif depth > 0 or len(following) > MAX_NAME_CHARS:
            continue
        elif token == "package":
            package = following + "."
        elif token == "public":
            is_public = True
        elif token in TYPE_WORDS:
            current = following
            public = current if is_public else public
            is_public = False
    return JavaNames(public or "Main", package + (main or public or "Main"))
