"""Sorts an input into rows, statements, titles and labels, and skips answers and explanations."""

from __future__ import annotations

import re
from collections.abc import Iterator

from statesearch.reading.items import CUT_OFF, Fault, Item, Label, Row, Title
from statesearch.reading.labels import Found
from statesearch.reading.lines import Lines, bullet, declares_grid, without_remark
from statesearch.reading.literals import Statement

_ELISION = re.compile(
    r"^\W{0,3}\.\.\.|truncated|omitted|more (?:lines|rows|char)|view (?:all|more)"
)

_SIZES = re.compile(r"(?!1\D++1\b)[1-9][0-9]*+\D++[1-9]")  # a header, and no row of 0 and 1
_POINT = re.compile(r"\( ?[0-9]")  # as a path begins: (0,0) -> (0,1)


class Scanner:
    """The items of a text, in order."""

    def __init__(self, lines: Lines, max_depth: int) -> None:
        self._lines = lines
        self._max_depth = max_depth
        self._seen_data = False
        self._labelled = False  # whether the latest case stood under `Input`
        self._answer_word = ""  # which stood above the latest answer

    def __iter__(self) -> Iterator[Item]:
        lines = self._lines
        while lines.advance():
            at, gap = lines.at, lines.gap
            if label := lines.label():
                yield Label(label.kind, at)
                self._follow(label)
            elif lines.is_row(line := lines.rest()):
                self._seen_data, lines.answered = True, False
                drawn = lines.is_drawn(line)
                yield Row(line if drawn else without_remark(line), at, drawn=drawn, gap=gap)
                lines.leave_row(line)
            elif lines.skip_filler(line):
                pass
            elif self._seen_data and len(line) < 60 and _ELISION.search(line.lower()):
                raise Fault(CUT_OFF, at)
            elif lines.is_statement(line):
                yield from self._statement(at + bullet(line))
            else:
                yield Title(line, at, gap)
                lines.leave()

    def _statement(self, at: int) -> Iterator[Item]:
        lines = self._lines
        statement = Statement(lines.text, at, lines.names, self._max_depth)
        for item in statement.read():
            if isinstance(item, Row):
                item.gap = lines.gap
            self._seen_data, lines.answered, lines.gap = True, False, False
            yield item
        lines.move(statement.end)

    def _follow(self, label: Found) -> None:
        """Move past a label, and past what it introduces unless that is input."""
        self._lines.move(label.end)
        self._lines.gap = False
        if label.kind in ("input", "case"):
            self._labelled = label.kind == "input"
            return
        if label.word == "stdout" and self._skip_log():
            return
        if label.kind == "answer":
            self._answer_word, self._lines.answered = label.word, True
            if self._go_to_case_behind():
                return
        may_hold_grids = label.kind != "answer" or self._skip_answer()
        if may_hold_grids and self._seen_data:
            self._skip_explanation()
        else:
            self._skip_prose()

    def _go_to_case_behind(self) -> bool:
        """Pass an answer that has a case behind it on its line, if this is one."""
        lines, start = self._lines, self._lines.at
        if lines.rest() and lines.advance() and (at := lines.case_behind(lines.rest())):
            lines.move(at)
            return True
        lines.at = start
        return False

    def _unlabelled_lines(self) -> Iterator[str]:
        """Each line up to the next label. One is passed only when the next is asked for."""
        lines = self._lines
        while lines.advance() and not lines.label():
            line = lines.rest()
            if lines.is_row(line) or not lines.skip_filler(line):
                yield line
                lines.leave_prose()

    def _skip_log(self) -> bool:
        """Pass what a solution printed, if a judge's panel shows that above the answer."""
        lines, start = self._lines, self._lines.at
        for _ in self._unlabelled_lines():
            pass
        label = lines.label() if lines.at < len(lines.text) else None
        if label and label.kind == "answer" and label.word != "stdout":
            return True
        lines.move(start)
        lines.gap = False
        return False

    def _skip_answer(self) -> bool:
        """Pass an answer, or a list of them. True if it is a grid, which may go on."""
        lines = self._lines
        # "Output 1" may be a heading, but "Output: 1" is the whole answer.
        is_whole = bool(lines.rest()) and not lines.text[lines.at - 1].isspace()
        begun = False
        for line in self._unlabelled_lines():
            is_lone = len(line.split(None, 1)) == 1 and line[0] not in "[{"
            if not begun:
                if not is_lone and lines.opens_grid(line):
                    return True
                begun = True
            elif is_whole or lines.gap or not is_lone:
                break
            elif len(line) > 1 and lines.cells.of_characters(line):  # 10 may be an answer or a row
                raise _doubt(lines.at)
        return False

    def _skip_prose(self) -> None:
        """Pass what follows an answer, up to the next data."""
        lines = self._lines
        for line in self._unlabelled_lines():
            if lines.is_row(line) or (lines.is_statement(line) and not _POINT.match(line)):
                return

    def _skip_explanation(self) -> None:
        """A grid here may be a picture. It is a case only if an answer of its own follows."""
        lines = self._lines
        first: int | None = None  # where the first grid begins
        doubtful: int | None = None  # and the first that nothing shows to be a picture
        unexplained: int | None = None  # the same, leaving out bare rows in the first paragraph
        declared = False  # whether a later paragraph has one in a statement, as no picture is
        introduced, parted = True, False  # by a colon; from the label, by a blank line
        for line in self._unlabelled_lines():
            parted |= lines.gap
            if not lines.opens_grid(line):
                introduced = line.endswith(":")
                continue
            first = first or lines.at
            declared |= parted and declares_grid(line)
            if parted or not (introduced or self._labelled):
                is_first, doubtful = not doubtful, doubtful or lines.at
                if parted or not lines.is_row(line) or (is_first and _SIZES.match(line)):
                    unexplained = unexplained or doubtful
        label = lines.label() if lines.at < len(lines.text) else None
        if label and label.kind == "answer" and first:
            if not doubtful or label.word != self._answer_word:
                raise _doubt(first)
            lines.move(doubtful)
        elif unexplained and (declared or not (self._labelled and label)):
            raise _doubt(unexplained)


def _doubt(at: int) -> Fault:
    cause = "this could belong to the answer above, or be another case"
    return Fault(f"{cause}; take it out, or put Input: above it", at)
