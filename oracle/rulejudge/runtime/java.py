"""Finding the file name and the main class of a Java source.

Java ties a file's name to its public class, and starts a program by the name of a class.
"""

import re
from typing import NamedTuple

COMMENT_OR_LITERAL = re.compile(
    r'//[^\r\n]*|/\*.*?(?:\*/|\Z)|""".*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?', re.DOTALL
)
TOKEN = re.compile(r"[\w$.]+|[{};()]")
TYPE_WORDS = {"class", "interface", "enum", "record"}
MAX_NAME_CHARS = 100
MAX_DEPTH = 10


class JavaNames(NamedTuple):
    file_stem: str
    main_class: str


def java_names(source: str) -> JavaNames:
    tokens = TOKEN.findall(COMMENT_OR_LITERAL.sub(" ", source))
    package, public, declared, is_public = "", "", "", False
    # Each open brace has the name of its class, or none if it opens anything else.
    scopes: list[str] = []
    mains: list[tuple[tuple[bool, bool, bool, int], str]] = []
    for place, token in enumerate(tokens[:-1]):
        following = tokens[place + 1]
        if token == "{":
            scopes.append(declared)
            declared = ""
        elif token == "}":
            del scopes[-1:]
        elif (token, following) == ("void", "main") and 0 < len(scopes) <= MAX_DEPTH and all(scopes):
            parameters = " ".join(tokens[place + 3 : place + 9]).partition(")")[0]
            rank = "String" not in parameters, bool(parameters), scopes[0] != public, len(scopes)
            mains.append((rank, "$".join(scopes)))
        elif len(following) > MAX_NAME_CHARS:
            continue
        elif token == "package":
            package = following + "."
        elif token == "public" and not scopes:
            is_public = True
        elif token in TYPE_WORDS and following[0] not in "{};()" and not declared:
            declared = following
            public = declared if is_public else public
            is_public = False
        elif token == ";":  # A variable may be named `record`.
            declared = ""
    main = min(mains, key=lambda each: each[0])[1] if mains else public or "Main"
    return JavaNames(public or "Main", package + main)
