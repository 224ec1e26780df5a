"""Code fences, titles and separators: what people put around and between their data."""

from __future__ import annotations

import re

from statesearch.inputs.source import Source

FENCE = r"(?:```++|~~~++) ?[\w+#-]*+"  # as in `~~~ python`
# A word of three letters, or of two in a script that needs no more.
_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]{2,}+(?<!\b[iI]nf)(?<!\b[nN]a[nN])|[\u3040-\ud7af])")


def is_title(line: str) -> bool:
    """Whether `line` has words, as a title does and a row of numbers does not. Raises nothing.

    >>> is_title("Sample Input 1"), is_title("1 x inf")
    (True, False)
    """
    return _WORD.search(line) is not None


def split_cells(line: str) -> list[str]:
    """The cells of `line`, unquoted; empty ones too, unless spaces part them. Raises nothing.

    >>> split_cells('"4",,5'), split_cells(" 4  5")
    (['4', '', '5'], ['4', '5'])
    """
    separator = next((mark for mark in ";,|\t" if mark in line), None)
    cells = list(map(str.strip, line.split(separator)))
    return [cell.strip('"') for cell in cells] if '"' in line else cells


def cleaned(source: Source, begins: str | None = None) -> Source:
    """`source` with only what its code fences hold, if it has any. Lines keep their numbers.

    begins: a regular expression for how the data begins. Titles above that line are dropped.

    Raises InputError if it has no text.

    >>> cleaned(Source("Roads\\n1 2\\n"), begins="[0-9]").text
    '\\n1 2\\n'
    """
    text = source.text
    if "```" in text or "~~~" in text:
        parts = re.split(rf"(?m)^[ \t]*{FENCE}[ \t]*$", text)
        if len(parts) > 1 and len(parts) % 2:
            parts[::2] = ["\n" * outside.count("\n") for outside in parts[::2]]
        # In a text with other tildes, a row of them may be water in a maze.
        if "```" in text or (text.count("~") == 6 and len(parts) == 3):
            text = "".join(parts)
    if begins and (first := re.search(rf"(?m)^[ \t\"]*(?:{begins})", text)):
        above = text[: first.start()].split("\n")
        if all(
            (is_title(line) and "=" not in line) or not re.search(r"\w", line) for line in above
        ):
            text = "\n" * (len(above) - 1) + text[first.start() :]
    return source if text == source.text else source.with_text(text)
