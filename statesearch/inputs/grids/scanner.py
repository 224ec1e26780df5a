"""Sorts an input into rows, statements, titles and labels, and skips answers and explanations."""

from __future__ import annotations

import re
from collections.abc import Iterator

from statesearch.inputs.grids.errors import CUT_OFF, ParseError
from statesearch.inputs.grids.items import CaseLabel, Item, TextRow, Title
from statesearch.inputs.grids.labels import LabelMatch
from statesearch.inputs.grids.lines import LineCursor, bullet_length, declares_grid, without_comment
from statesearch.inputs.grids.literals import StatementParser

# As in `... 20 more rows` or `(truncated)`.
_TRUNCATION = re.compile(
    r"^\W{0,3}\.\.\.|truncated|omitted|more (?:lines|rows|char)|view (?:all|more)"
)

_SIZES = re.compile(r"(?!1\D++1\b)[1-9][0-9]*+\D++[1-9]")  # a header, not a row of 0s and 1s
_POINT = re.compile(r"\( ?[0-9]")  # as a path begins: (0,0) -> (0,1)


class Scanner:
    """The items of a text, in order."""

    def __init__(self, lines: LineCursor, max_depth: int) -> None:
        self._lines = lines
        self._max_depth = max_depth
        self._seen_data = False
        self._labelled = False  # whether the latest case had the label `Input`
        self._answer_word = ""  # the label of the latest answer

    def __iter__(self) -> Iterator[Item]:
        lines = self._lines
        while lines.advance():
            pos, after_gap = lines.pos, lines.after_gap
            if label := lines.label():
                yield CaseLabel(label.kind, pos)
                self._skip_label(label)
            elif lines.is_row(line := lines.rest()):
                self._seen_data, lines.answered = True, False
                drawn = lines.is_character_row(line)
                text = line if drawn else without_comment(line)
                yield TextRow(text, pos, of_characters=drawn, after_gap=after_gap)
                lines.skip_row(line)
            elif lines.skip_filler(line):
                continue
            elif self._seen_data and len(line) < 60 and _TRUNCATION.search(line.lower()):
                raise ParseError(CUT_OFF, pos)
            elif lines.is_statement(line):
                yield from self._statement(pos + bullet_length(line))
            else:
                yield Title(line, pos, after_gap)
                lines.skip_line()

    def _statement(self, pos: int) -> Iterator[Item]:
        lines = self._lines
        statement = StatementParser(lines.text, pos, lines.names, self._max_depth)
        for item in statement.read():
            if isinstance(item, TextRow):
                item.after_gap = lines.after_gap
            self._seen_data, lines.answered, lines.after_gap = True, False, False
            yield item
        lines.move(statement.end)

    def _skip_label(self, label: LabelMatch) -> None:
        """Move past a label, and past what it introduces unless that is input."""
        self._lines.move(label.end)
        self._lines.after_gap = False
        if label.kind in ("input", "case"):
            self._labelled = label.kind == "input"
            return
        if label.word == "stdout" and self._skip_log():
            return
        if label.kind == "answer":
            self._answer_word, self._lines.answered = label.word, True
            if self._go_to_case_on_line():
                return
        may_hold_grids = label.kind != "answer" or self._skip_answer()
        if may_hold_grids and self._seen_data:
            self._skip_explanation()
        else:
            self._skip_prose()

    def _go_to_case_on_line(self) -> bool:
        """If the next case follows this answer on the same line, go to it."""
        lines, start = self._lines, self._lines.pos
        if lines.rest() and lines.advance() and (pos := lines.case_on_line(lines.rest())):
            lines.move(pos)
            return True
        lines.pos = start
        return False

    def _unlabelled_lines(self) -> Iterator[str]:
        """Yield each line up to the next label. The cursor stays on the line last yielded."""
        lines = self._lines
        while lines.advance() and not lines.label():
            line = lines.rest()
            if lines.is_row(line) or not lines.skip_filler(line):
                yield line
                lines.skip_prose()

    def _skip_log(self) -> bool:
        """Skip a solution's printed output, if a judge's panel shows it above the answer."""
        lines, start = self._lines, self._lines.pos
        for _ in self._unlabelled_lines():
            pass
        label = lines.label()
        if label and label.kind == "answer" and label.word != "stdout":
            return True
        lines.move(start)
        lines.after_gap = False
        return False

    def _skip_answer(self) -> bool:
        """Skip an answer, or a list of them. Stop and return True if the answer is a grid."""
        lines = self._lines
        # "Output 1" may be a heading, but "Output: 1" is the whole answer.
        is_whole = bool(lines.rest()) and not lines.text[lines.pos - 1].isspace()
        begun = False
        for line in self._unlabelled_lines():
            is_one_word = len(line.split(None, 1)) == 1 and line[0] not in "[{"
            if not begun:
                if not is_one_word and lines.opens_grid(line):
                    return True
                begun = True
            elif is_whole or lines.after_gap or not is_one_word:
                break
            elif len(line) > 1 and lines.cells.of_characters(line):  # 10 may be an answer or a row
                raise _answer_or_case(lines.pos)
        return False

    def _skip_prose(self) -> None:
        """Skip what follows an answer, up to the next data."""
        lines = self._lines
        for line in self._unlabelled_lines():
            if lines.is_row(line) or (lines.is_statement(line) and not _POINT.match(line)):
                return

    def _skip_explanation(self) -> None:
        """Skip an explanation. A grid in it is an illustration, unless its own answer follows."""
        lines = self._lines
        first: int | None = None  # where the first grid begins
        doubtful: int | None = None  # the first that is not clearly an illustration
        unexplained: int | None = None  # the same, ignoring bare rows in the first paragraph
        declared = False  # whether a later paragraph assigns a grid, as only a case would
        introduced = True  # whether the latest prose ended with a colon
        later_paragraph = False
        for line in self._unlabelled_lines():
            later_paragraph |= lines.after_gap
            if not lines.opens_grid(line):
                introduced = line.endswith(":")
                continue
            first = first or lines.pos
            declared |= later_paragraph and declares_grid(line)
            if later_paragraph or not (introduced or self._labelled):
                is_first, doubtful = not doubtful, doubtful or lines.pos
                if later_paragraph or not lines.is_row(line) or (is_first and _SIZES.match(line)):
                    unexplained = unexplained or doubtful
        label = lines.label()
        if label and label.kind == "answer" and first:
            if not doubtful or label.word != self._answer_word:
                raise _answer_or_case(first)
            lines.move(doubtful)
        elif unexplained and (declared or not (self._labelled and label)):
            raise _answer_or_case(unexplained)


def _answer_or_case(pos: int) -> ParseError:
    cause = "this could belong to the answer above, or be another case"
    return ParseError(f"{cause}; take it out, or put Input: above it", pos)
