"""Splits the text of a table into rows of cells, and sets its comments aside."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from sys import intern
from typing import NamedTuple

from statesearch import Source

SPACES = " "  # as a separator: any run of white space, or tabs on a line that has them
TUPLE = r"\((?:[^(),]|\([^()]*\))*,(?:[^()]|\([^()]*\))*\)"  # as in `(0, 1)` or `((0, 1), 2)`
WORD = re.compile(rf'{TUPLE}(?!\S)|"[^"]*"(?!\S)|\S+')  # as in `(0, 1)` or `"New York"` or `Rome`
# As in `np.float64(1.5)`.
SCALAR = re.compile(r"""\b(?:(?:np|numpy)\.[a-z]+\d*_?|float)\(['"]?([^()'"\[]*)['"]?\)""")
DECIMAL_COMMA = re.compile(r"[^\s,]+\s+[^\s,]+(\s+[^\s,]+)*\s+\d+,\d+")  # as in `a b 1,5`
ASSIGNMENT = r"(?:[\w.]+(?:: [^=\n]+)? *= *)?"  # as in `edges = `, or nothing
# As JSON, Python and NumPy print rows.
BRACKETED = re.compile(rf"\s*{ASSIGNMENT}(?:[\w.]+\()?\[(?=(?:\s|#.*)*+[\[(])")
# As in `{'weight': 2}` or `((0, 1), (0, 2))`, which no row of a table holds.
NESTED = re.compile(r"\{|[\[(]\s*[\[(]")
LOOSE_TUPLES = re.compile(r"\s*\([^()]*\),[ \t]*\n\s*\(")  # as in `('a', 'b'),` on each line
ARROW_LINE = re.compile(r"(?m)^\w+ *(<?-+>|<-+) *\w+(:? [\d.]+)?$")  # as in `a->b: 2`
RULE = re.compile(r"[-=:|+,;\s]*[-=]{3}[-=:|+,;\s]*")  # as under the header of a Markdown table
NO_EDGE = ("null", "None", "math.inf", "np.inf")
# How much of a file is looked at to tell its form.
SAMPLE_LINES, SAMPLE_CHARACTERS = 200, 1 << 17


class FileRow(NamedTuple):
    line: int
    cells: tuple[str, ...]


class TableRows(NamedTuple):
    """`comments` are the comment lines above the first row."""

    rows: list[FileRow]
    separator: str
    comments: list[FileRow]


def is_list_of_rows(text: str) -> bool:
    opening = BRACKETED.match(text)
    return opening is not None and not NESTED.search(text, opening.end(), SAMPLE_CHARACTERS)


def split_table(source: Source, text: str) -> TableRows:
    if "np." in text or "numpy." in text or "float(" in text:
        text = SCALAR.sub(r"\1", text)
    if LOOSE_TUPLES.match(text):
        text = f"[{text}]"
    elif ARROW_LINE.search(text, 0, 1000):
        text = re.sub(r"(<?-+>|<-+)|:(?=\s)", r" \1 ", text)
    if opening := BRACKETED.match(text):
        return TableRows(list(_bracketed_rows(source, text, opening.end())), "", [])
    if declared := re.match(r'(\s*)"?sep=(.)"?[,;]*$', text, re.IGNORECASE | re.MULTILINE):
        separator, text = declared[2], declared[1] + text[declared.end() :]  # as Excel reads it
    else:
        separator = find_separator(text)
    rows, marked = [], []
    for row in _all_rows(source, text, separator):
        if row.cells[0].startswith(("#", "%")):
            marked.append(row)
        elif not (row.cells[-1][-1:] in "-=:+" and RULE.fullmatch("".join(row.cells))):
            rows.append(row)
    if edges := _marked_edges(source, marked, rows, separator):
        rows = sorted(rows + edges)
    comments = [row for row in marked if not rows or row.line < rows[0].line]
    return TableRows(
        _without_empty_columns(rows) if separator != SPACES else rows, separator, comments
    )


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are neither blank nor comments, with their numbers."""
    for line, content in enumerate(io.StringIO(text), 1):
        if (content := content.strip()) and content[0] not in "#%":
            yield line, content


def find_separator(text: str) -> str:
    """The character that splits most lines into the same number of cells."""
    head = text[:SAMPLE_CHARACTERS]
    lines = [line for _, line in islice(content_lines(head), SAMPLE_LINES)] or head.split("\n")
    lines = [re.sub(rf'"[^"]*"|{TUPLE}', "x", line) for line in lines]
    if all(DECIMAL_COMMA.fullmatch(line) for line in lines if "," in line):
        lines = [line.replace(",", ".") for line in lines]

    def agreement(separator: str) -> tuple[int, int, bool]:
        counts = Counter(filter(None, (line.count(separator) for line in lines)))
        count, agreeing = max(counts.items(), key=lambda pair: pair[::-1], default=(0, 0))
        only_decimals = separator == "," and not any(re.search(r"\D,|,\D", line) for line in lines)
        return agreeing, count, not only_decimals

    best = max(",;\t|", key=agreement)
    holding = [line for line in lines if best in line]
    by_spaces = sum(len(line.split()) > 1 for line in lines if best not in line)
    in_names = best == "|" and all(
        len(line.split()) > max(line.count("|"), 1) and " | " not in line for line in holding
    )
    only_in_title = best not in lines[-1] and by_spaces >= len(holding)
    return SPACES if only_in_title or in_names else best


def split_words(text: str) -> list[str]:
    """The cells of a line that white space separates. A tuple or a quoted name is one cell."""
    if "#" in text[1:]:
        text = re.split(r"(?<=\S)\s+#(?:\s|$)", text)[0]
    if "\t" in text:  # between tabs, a name may have spaces
        return [cell.strip() for cell in text.split("\t") if cell.strip()]
    if "(" in text or '"' in text:
        return [word[1:-1] if word[0] == word[-1] == '"' else word for word in WORD.findall(text)]
    return text.split()


def _all_rows(source: Source, text: str, separator: str) -> Iterator[FileRow]:
    if separator == SPACES or (separator == "\t" and _tabs_only_align(text)):
        for line, content in enumerate(io.StringIO(text), 1):
            if cells := split_words(content.strip()):
                yield FileRow(line, tuple(map(intern, cells)))
        return
    # A comment is kept from the CSV reader, to which a quote in it would open a cell.
    lines = (each.replace('"', "") if each[:2] == "# " else each for each in io.StringIO(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        for cells in map(_tuples_joined, reader) if separator == "," and "(" in text else reader:
            if any(row := tuple(map(intern, map(str.strip, cells)))):
                yield FileRow(reader.line_num, row)
    except csv.Error as error:
        raise source.error(f"not CSV: {error}", reader.line_num) from None


def _bracketed_rows(source: Source, text: str, start: int) -> Iterator[FileRow]:
    end, line = start, 1 + text.count("\n", 0, start)
    # As in `, [0, 1, 'a']`.
    row = re.compile(
        r"""(?:[\s,]|#.*)*+[\[(](?!\s*[,\])])((?:"[^"]*"|'[^']*'|[^\[\]()"'])+)[\])]"""
    )
    while found := row.match(text, end):
        line += text.count("\n", start, found.start(1))
        start, end = found.start(1), found.end()
        cells = map("".join, re.findall(r"""'([^']*)'|"([^"]*)"|([^\s,]+)""", found[1]))
        yield FileRow(line, tuple("inf" if cell in NO_EDGE else cell for cell in cells))
    # As in `], dtype=int)`.
    if not re.compile(r"(?:[\s,]|#.*)*+\](, *dtype=[\w.]+)?\)?(?:[\s;]|#.*)*+").fullmatch(
        text, end
    ):
        raise source.error("expected one list of rows, such as [[0, 1], [1, 0]]", line)


def _tabs_only_align(text: str) -> bool:
    """Whether tabs are mere white space, or else each ends a cell, which may be empty."""
    lines = [line for line in text[:SAMPLE_CHARACTERS].split("\n")[:SAMPLE_LINES] if line.strip()]
    counts = {line.count("\t") for line in lines if line.lstrip()[0] not in "#%"} - {0}
    has_empty = any(re.search(r"^\t|\t\t|\t$", line) for line in lines)
    return '"' not in "".join(lines) and (len(counts) > 1 or not has_empty)


def _tuples_joined(cells: list[str]) -> list[str]:
    """`(0` and `1)` are one name, which was written without quotes."""
    joined: list[str] = []
    for at, cell in enumerate(cells):
        is_open = joined and joined[-1][:1] == "(" and joined[-1].count("(") > joined[-1].count(")")
        if is_open and any(later.rstrip().endswith(")") for later in cells[at:]):
            joined[-1] += f", {cell}"
        else:
            joined.append(cell)
    return joined


def _marked_edges(
    source: Source, marked: list[FileRow], rows: list[FileRow], separator: str
) -> list[FileRow]:
    """The rows that begin like a comment, but with a name such as `#tea`."""
    comments = source.options.get("comments")
    width = len(rows[-1].cells) if rows else None
    fitting = [
        row
        for row in marked
        if width in (None, len(row.cells)) and re.match(r"[#%][^\s#%]", row.cells[0])
    ]
    if comments or not fitting:
        return []
    if comments is False or separator in ",;":
        return fitting
    names = {source.options.get("source"), source.options.get("target")}
    names.update(cell for row in rows for cell in row.cells[:2])
    signs = {str(name)[0] for name in names if name}
    if edges := [row for row in fitting if row.cells[0][0] in signs]:
        cause = (
            f"this line may be a comment or an edge, as a name begins with {edges[0].cells[0][0]}"
        )
        raise source.error(f"{cause}; give --set comments=true or false", edges[0].line)
    return []


def _without_empty_columns(rows: list[FileRow]) -> list[FileRow]:
    width = max((len(row.cells) for row in rows), default=0)
    empty = {
        at for at in range(width) if not any(at < len(row.cells) and row.cells[at] for row in rows)
    }
    if not empty:
        return rows
    return [
        FileRow(line, tuple(cell for at, cell in enumerate(cells) if at not in empty))
        for line, cells in rows
    ]
