"""Costs from their texts, with either decimal mark."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from statesearch import Source, parse_number

# A number as each convention writes it, with its thousands grouped or not.
WRITTEN = {
    # As in `1,234.5`.
    "point": re.compile(r"[+-]?([1-9]\d{0,2}([,\s'\u2019]\d{3})+|\d*)(\.\d*)?([eE][+-]?\d+)?"),
    # As in `1.234,5`.
    "comma": re.compile(r"[+-]?([1-9]\d{0,2}([.\s'\u2019]\d{3})+|\d*)(,\d+)?([eE][+-]?\d+)?"),
}


def number(text: str) -> float | None:
    """An int where the text is one, else a float, else None."""
    try:
        return parse_number(text)
    except ValueError:
        return None


def is_number(text: str) -> bool:
    """Whether the text is a number with either decimal mark."""
    return number(text) is not None or (
        text[-1:].isdecimal() and any(form.fullmatch(text) for form in WRITTEN.values())
    )


def cost_of(source: Source, text: str, line: int | None, what: str = "the cost") -> float:
    """A cost that a search can use, or infinity for a closed edge."""
    cost = number(text)
    overflowed = cost == math.inf and text[-1].isdecimal()
    if cost is None or not cost >= 0 or overflowed:
        raise source.error(f"{what} must be a finite number, 0 or more, not {text[:40]!r}", line)
    return cost


def with_decimal_points(
    source: Source, cells: Sequence[str], lines: Sequence[int | None], separator: str = ""
) -> Sequence[str]:
    """A column's numbers as Python writes them. The column as a whole shows its decimal mark."""
    mark = source.options.get("decimal")
    # Signs of a decimal comma or of grouping, as in `1,5`, `1 000` or `1.000.000`.
    signs = r"[,.'\u2019]|\d\s\d" if separator == ";" or mark else r"[,'\u2019]|\d\s\d|\.\d{3}\."
    if not re.search(signs, "|".join(cells)):
        return cells
    mark = mark or _decimal_mark(source, cells, lines)
    grouping = re.compile(r"[,\s'\u2019]" if mark == "point" else r"[.\s'\u2019]")
    plain = []
    for cell, line in zip(cells, lines, strict=True):
        if WRITTEN[mark].fullmatch(cell):
            cell = grouping.sub("", cell).replace(",", ".")
        elif is_number(cell) and re.search("[,.]", cell):
            raise source.error(f"{cell[:40]!r} is not a number with a decimal {mark}", line)
        plain.append(cell)
    return plain


def _decimal_mark(source: Source, cells: Sequence[str], lines: Sequence[int | None]) -> str:
    doubtful = []
    for cell, line in zip(cells, lines, strict=True):
        marks = [mark for mark, form in WRITTEN.items() if form.fullmatch(cell)]
        if len(marks) == 1:
            return marks[0]
        if marks and re.search("[,.]", cell):
            doubtful.append((cell, line))
    if not doubtful:
        return "point"
    cell, line = doubtful[0]
    sign = "comma" if "," in cell else "point"
    cause = f"the {sign} in {cell!r} may mark decimals or thousands"
    raise source.error(f"{cause}; give --set decimal=point or --set decimal=comma", line)
