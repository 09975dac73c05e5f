"""Messages that keep their id and arguments, so that they can be said again in another language."""

from __future__ import annotations

from typing import Any, Mapping


class Message(str):
    """An English text of ours. As in gettext, its id is its template.

    A plain string is somebody else's text, which is never translated or formatted.
    """

    id: str
    arguments: Mapping[str, Any]
    """The template's arguments, each a message, a plain string or a number."""

    def __new__(cls, _id: str, **arguments: object) -> Message:
        kept = {
            name: value if isinstance(value, (str, int, float)) else str(value)
            for name, value in arguments.items()
        }
        message = super().__new__(cls, _id.format_map(kept))
        message.id, message.arguments = _id, kept
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], Mapping[str, Any]]:
        return (self.id,), self.arguments


def prefixed(prefix: object, text: str) -> Message:
    """A text after a file's name, or after whatever else it is about."""
    return Message("{prefix}: {text}", prefix=prefix, text=text)


def without_prefix(prefix: str, text: str) -> str:
    """The inverse of `prefixed`. A text with another prefix, or with none, stays whole."""
    if isinstance(text, Message) and text.arguments.get("prefix") == prefix:
        text = text.arguments["text"]
    return text
