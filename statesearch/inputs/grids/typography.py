"""Removes what word processors, web pages and comments add to an input, keeping line numbers."""

from __future__ import annotations

import re

_SPACES = "\v\f\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_REPLACEMENTS = {
    **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys("\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d", '"'),
    **dict.fromkeys("\u2212\u2013", "-"),
    "\u2026": "...",
    "\u3001": ",",
    "\u3002": " ",
    "\xd7": "x",
    "&nbsp;": " ",
    "&quot;": '"',
    "\\[": " [",  # as Markdown escapes them
    "\\]": " ]",
}
# As in `<pre>` or `</code>`.
_TAG = r"</?(?:pre|code|strong|b|em|p|span|div|br)(?: [^<>\n]{0,200}+)?>"
_QUOTED_INPUT = r'("[Ii]nput" ?: ?)"([^"\n]*+)"'  # as in `"input": "[[0]]"`
# Patterns to replace with spaces. Each is tried only if the text has all the strings of its key.
_WRAPPINGS: dict[tuple[str, ...], str] = {
    ("</",): _TAG,
    # A bold name.
    ("**",): r"(?<![\w*])\*\*(?=[^\W0-9]\w{0,40}+\*\*)|(?<=\w)\*\*(?= ?[=:] ?[\[0-9])",
    # Python's prompts, where a list goes on below one.
    (">>> ", "\n... "): r"(?m)^>>> |^\.\.\. (?= *+[\[(\])])",
    # Escaped line ends, as LeetCode's editor plugins list a case.
    ("]\\n",): r"(?<=\])\\n(?=[0-9])|(?<=[0-9])\\n(?=\n|\Z)",
    # A string that begins on the line of the first row.
    **{
        (quote,): rf"(?m)^(?:[\w \t]{{1,40}}+= ?)?{quote}(?=[0-9][0-9 ,]*+$)|(?<=[0-9]){quote};?$"
        for quote in ('"""', "'''", "`")
    },
}
# What begins or ends a line of a comment, such as `//`, `#`, `>` or `*/`.
_COMMENT_MARK = r"(?m)^[ \t]*+(?://++!?|#++|/\*++|\*++(?![^\s/])/?|>++|--(?!\S)|%++|<!--)|\*/|-->"


def normalized(text: str) -> str:
    """The text with ASCII spaces, digits and punctuation, and without HTML tags and the like."""
    for odd, usual in _REPLACEMENTS.items():
        if _has(text, odd):
            text = text.replace(odd, usual)
    if _has(text, 'nput"'):
        text = re.sub(_QUOTED_INPUT, _unquoted, text)
    for signs, wrapping in _WRAPPINGS.items():
        if all(_has(text, sign) for sign in signs):
            text = re.sub(wrapping, _blank, text)
    return text


def _has(text: str, part: str) -> bool:
    """`part in text`, but first the much quicker search for each of its characters."""
    return all(each in text for each in part) and part in text


def infinities_as_numerals(text: str) -> str:
    """The text with a numeral that overflows for each of `inf`, `np.inf` and `float("inf")`."""
    if "inf" not in text.lower() and "\u221e" not in text:
        return text
    return re.sub(
        r"""(?i)float\(['"]inf\w*['"]\)|\b(?:\w++\.)?inf(?:inity)?\b|\u221e""", "9e999", text
    )


def uncommented(text: str) -> str:
    """The text with spaces in place of one layer of comment marks."""
    return re.sub(_COMMENT_MARK, _blank, text)


def _unquoted(match: re.Match[str]) -> str:
    """Data sets keep a case as one JSON string; put it in brackets, so that it parses."""
    if "[[" not in match[2]:
        return match[0]
    return match[1] + "(" + match[2].replace("\\n", ", ") + ")"


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
