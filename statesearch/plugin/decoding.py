"""From the bytes of a file to text, whatever saved it."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress

# The mark of UTF-32 begins with that of UTF-16, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# A legacy encoding matters only for the label above an answer, so it is told by such words.
_TELLTALES = {
    "cp949": ("입력", "출력", "예제", "정답"),
    "gb18030": ("输入", "输出", "答案", "示例"),
    "cp932": ("入力", "出力"),
    "cp1251": ("Вывод", "Ответ", "Выходные"),
}
# In East Asian encodings the second byte of a character may be a bracket. The first bytes that are
# left out are the quotes and the no-break space of cp1252, which may stand before a real one.
_FALSE_BRACKET = rb"[\x81-\x90\x95-\x9f\xa1-\xfe][\[\]{}]"
_CONTROLS = "".join(map(chr, (*range(9), *range(14, 26), *range(28, 32))))
_SAMPLE = 4096


def decode(data: bytes) -> str:
    """The text in `data`. Raises ValueError, with the cause, if it holds none."""
    if encoding := _wide_encoding(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            raise ValueError("the input is binary, or UTF-16 or UTF-32 that is cut off") from None
    else:
        text = _decode_narrow(data.removeprefix(codecs.BOM_UTF8))
    sample = text[:_SAMPLE]
    if "\0" in text or any(control in sample for control in _CONTROLS):
        hint = "; save a spreadsheet as CSV" if data.startswith((b"PK", b"\xd0\xcf")) else ""
        raise ValueError(f"the input is binary, not text{hint}")
    return text.removesuffix("\x1a")  # the end-of-file mark of DOS


def unify_line_ends(text: str) -> str:
    """The text with `\\n` line ends and no byte order mark."""
    if "\r" in text:
        # \r\r\n is what a Windows program makes of \r\n.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for end in "\x85\u2028\u2029":
        text = text.replace(end, "\n")
    return text.removeprefix("\ufeff")


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 4 > len(sample):  # most of an input is ASCII, whose high byte is 0
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _decode_narrow(data: bytes) -> str:
    with suppress(UnicodeDecodeError):
        return data.decode()
    for encoding, words in _TELLTALES.items():
        if any(word.encode(encoding) in data for word in words):
            with suppress(UnicodeDecodeError):
                return data.decode(encoding)
    for encoding in ("gb18030", "cp932") if re.search(_FALSE_BRACKET, data) else ():
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    return data.decode("cp1252", errors="replace")
