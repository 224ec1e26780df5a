"""The errors of the grid reader, and the pieces of their messages."""

from statesearch.support.text import clipped

CUT_OFF = "the grid is cut off"


class ParseError(Exception):
    """Wrong or ambiguous input at an offset. With `exact`, the message gives the column too."""

    def __init__(self, cause: str, pos: int, *, exact: bool = False) -> None:
        super().__init__(cause)
        self.pos = pos
        self.exact = exact


class NoGridError(ParseError):
    """The text has no grid, unless one is commented out."""


def excerpt(text: str) -> str:
    """A piece of the input, fit for a one-line message."""
    text = clipped(text, 30)
    return text if text.isprintable() and text.split() == [text] else repr(text)
