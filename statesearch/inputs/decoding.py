"""From the bytes of a file to text."""

from __future__ import annotations

# An input has few letters to go by, so each further candidate makes a wrong guess more likely.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1251", "cp1252", "cp1253", "cp1254", "cp932", "cp949", "gb18030"),
)


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text in `data`. Raises ValueError, with the cause, if it holds none."""
    data = data.removesuffix(b"\x1a")  # the end-of-file mark of DOS
    if encoding is None:
        import chardet  # slow to load, and a program that gives text has no use for it

        encoding = chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, compat_names=False
        )["encoding"]
    cause = "binary, not text; save a spreadsheet as CSV"
    try:
        # chardet names no encoding for text with escape codes, or that begins as a binary format
        # does, such as `PAR1,PAR2,5`.
        if "\0" not in (text := data.decode(encoding or "utf-8")):
            return text
    except UnicodeError:
        if encoding:
            cause = f"not {encoding}: it may be binary, or cut off"
    raise ValueError(f"the input is {cause}. If it is text, name its encoding with --encoding")


def unify_line_ends(text: str) -> str:
    """The text with `\\n` line ends and no byte order mark."""
    if "\r" in text:
        # \r\r\n is what a Windows program makes of \r\n.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for end in "\x85\u2028\u2029":
        text = text.replace(end, "\n")
    return text.removeprefix("\ufeff")
