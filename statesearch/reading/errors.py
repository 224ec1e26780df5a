"""The errors of the grid reader, and the pieces of their messages."""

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
    text = text if len(text) <= 30 else text[:27] + "..."
    return text if text.isprintable() and text.split() == [text] else repr(text)


def counted(count: int, noun: str) -> str:
    """Such as "1 row" or "2 rows"."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
