"""A cursor over the lines of an input, which tells what kind of line it is at."""

from __future__ import annotations

import re

from statesearch.reading.cells import Cells
from statesearch.reading.items import Fault
from statesearch.reading.labels import Found, announces_answer, label_at
from statesearch.reading.literals import TARGETS
from statesearch.reading.names import Names, Role
from statesearch.reading.numbers import DIMENSIONS

# Each label on a line has the rest of it looked at again, so a bound keeps the time linear.
MAX_STOPS = 60

_TEXT = re.compile(r"\S|\Z")
_NUMBERS = re.compile(r"""[-+.,;|"' \t]*+[0-9][-+.,;|"' \t0-9eE]*+|""" + DIMENSIONS)
_FENCE = re.compile(r"(?:```++|~~~++) ?[\w+#-]*+")
_RULE = re.compile(r"""[-=_*~,;|:+"' \t]++""")  # or a spreadsheet's empty row
_COMMENT = re.compile(r"//|/\*|<!--|[#%>]|(?:\*|--)(?!\S)")
_SHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]{3,9}[!?]|#*+[,;\t]++[0-9])")  # as in #DIV/0!
_NOT_A_ROW = re.compile(r"-- |[0-9]{4}-[0-9][0-9]-[0-9][0-9]$")  # a comment, or a date
_REMARK = re.compile(r"[ \t](?:#|//)")
_ANNOTATED = re.compile(  # as in `7 4 (N M)`
    r"[0-9]++(?:[ \t,]++[0-9]++){1,3}(?=[ \t]++(?:\([^\W0-9][^()]*+\)$|<-|\u2190))"
)
_BULLET = re.compile(r"[-,;\u2022][ \t]*+(?![-+.,;\s0-9])|[1-9][0-9]?[.)] ++(?=[^\W0-9])")
_OPENING = re.compile(r"""`?(?:[{}\])]|(?!\[[0-9]++\] ?[^\W0-9])[\[(]\s*+(?:[-+0-9"'\[({#/]|$))""")
_LIST = re.compile(r"""\{|\[\s*+(?:[\[0-9"']|$)""")
_NESTED = re.compile(
    r"""[\[{(]\s*+(?:(?:new )?[\w.!]{1,40}+(?:\[\])? ?)?[\[{(]\s*+[-0-9"']|\[\s*+["']|[\[{(]$"""
)
_ASSIGNMENT = re.compile(
    r"""[`"'$]?[^\W0-9][\w \t.:<>&*"'\[\]]{0,100}+(?:,\][\w ]{0,40}+)?(?<![<>])=(?!=)"""
)
_UPDATE = re.compile(r"(?:[-+*/%]|//|<<|>>)=|\+\+|--;?$")  # as in k += 1
_WORD_CELLS = re.compile(r"^\[ ?\]$|[\[{]\s*+[\[{]\s*+(?i:true|false|none|null|nan)\b")
_CODE = re.compile(r"(?:new |\w{1,40}+: ?)?[\w.!]{0,40}+[\[({]")
_NAMED = re.compile(r"""[`"']?([^\W0-9]\w{0,40}+)[`"']?[ \t]*+(:?)[ \t,;]*+""")
_ANSWER = re.compile(r"(?:-?[0-9]++|[Tt]rue|[Ff]alse)[ \t,;]++")
_INLINE_LABEL = re.compile(r"(?:Input|Explanation)\**+:")


class Lines:
    """`at` is the place reached, and `gap` whether a blank line, or the like, was just passed."""

    def __init__(self, text: str, names: Names, cells: Cells) -> None:
        self.text = text
        self.names = names
        self.cells = cells
        self.at = 0
        self.gap = False
        self.answered = False  # whether an answer has come since the last data
        self._end = -1  # of the line
        self._stops = 0

    def advance(self) -> bool:
        """Move to the next text that is not a space; False if there is none."""
        text, start = self.text, self.at
        found = _TEXT.search(text, start)
        self.at = at = found.start() if found else start
        self.gap |= text.count("\n", start, at) > 1
        if at > self._end:
            end = text.find("\n", at)
            self._end, self._stops = (len(text) if end < 0 else end), 0
        return at < len(text)

    def move(self, at: int) -> None:
        """Go to another place, which may be on this line."""
        self._stops += 1
        if self._stops > MAX_STOPS:
            raise Fault("this line has too many labels or comments; break it up", at)
        if at < self.at:
            self._end = -1
        self.at = at

    def rest(self) -> str:
        """What is left of the line."""
        return self.text[self.at : self._end].rstrip()

    def leave(self) -> None:
        """Go to the end of the line."""
        self.at, self.gap = self._end, False

    def leave_row(self, line: str) -> None:
        """Go to the end of the line, or to a comment on it that introduces the answer."""
        remark = _REMARK.search(line) if line.endswith(":") else None
        if remark and announces_answer(line[remark.start() + 1 :]):
            self.at, self.gap = self.at + remark.start(), False
        else:
            self.leave()

    def leave_prose(self) -> None:
        """Go to the end of the line, or to a label within it."""
        inline = _INLINE_LABEL.search(self.text, self.at + 1, self._end)
        if inline:
            self.move(inline.start())
        else:
            self.leave()

    def label(self) -> Found | None:
        """The label here."""
        text, at = self.text, self.at
        if text[at].isdigit():
            return None
        mark = _COMMENT.match(text, at)
        label = label_at(text, mark.end() if mark else at)
        if label is None or self.names.is_wanted(label.word):
            return None
        if label.kind == "note" and not self.answered:  # elsewhere it is a mere title
            return None
        # Behind a comment mark a heading counts, but an old input or answer does not.
        return None if mark and text[label.end : self._end].strip() else label

    def skip_filler(self, line: str) -> bool:
        """Pass a comment, a fence or a rule, if `line` is one. It parts rows like a blank line."""
        if line.startswith(("/*", "<!--")):
            closer = "*/" if line[0] == "/" else "-->"
            end = self.text.find(closer, self.at + 2)
            self.move(len(self.text) if end < 0 else end + len(closer))
        elif _COMMENT.match(line) or _FENCE.fullmatch(line) or _RULE.fullmatch(line):
            self.leave()
        else:
            return False
        self.gap = True
        return True

    def is_row(self, line: str) -> bool:
        """Whether `line` is a row, a header or bare numbers."""
        if self.is_drawn(line) or (line[0] in "#*" and self._is_marked_row(line)):
            return True
        return not _NOT_A_ROW.match(line) and _NUMBERS.fullmatch(without_remark(line)) is not None

    def is_drawn(self, line: str) -> bool:
        """Whether `line` is a row of characters, even with wrong ones among them."""
        characters = self.cells.characters
        if line[0] not in characters or " " in line:
            return False
        return not line[0].isalnum() or set(line) <= set(characters)

    def is_statement(self, line: str) -> bool:
        """Whether `line` begins code, JSON or a named value."""
        line = line[bullet(line) :]
        if _OPENING.match(line) or _assigns(line) or _NESTED.search(line):
            return True
        if _WORD_CELLS.search(line):  # no grid, but as a title it would be passed over
            return True
        named = _NAMED.match(line)
        if named is None:
            return False
        meaning, rest = self.names.meaning(named[1]), without_remark(line[named.end() :])
        is_wanted = isinstance(meaning, str)
        if not rest:
            return is_wanted
        if is_wanted and _UPDATE.match(rest):
            return True
        if _NUMBERS.fullmatch(rest):
            return is_wanted or bool(named[2])
        return bool(named[2]) and (is_wanted or meaning in (Role.ROWS, Role.COLS, Role.SIDE))

    def opens_grid(self, line: str) -> bool:
        """Whether `line` begins as a grid would, unlike prose that only mentions one."""
        if self.is_row(line) or _LIST.match(line):
            return True
        return declares_grid(line) or bool(_NESTED.search(line) and _CODE.match(line))

    def case_behind(self, line: str) -> int | None:
        """Where the next case begins, if it is on the line of an answer: `2, grid = ...`."""
        answer = _ANSWER.match(line)
        named = _NAMED.match(line, answer.end()) if answer else None
        if named is None or not declares_grid(line[named.start() :]):
            return None
        meaning = self.names.meaning(named[1])
        return self.at + named.start() if meaning is Role.GRID or isinstance(meaning, str) else None

    def _is_marked_row(self, line: str) -> bool:
        """Whether what looks like a comment is rather a row with such a mark for a cell."""
        if _SHEET_ERROR.match(line):
            return True
        if not self.cells.of_characters(re.sub(r"[\s,]", "", line.replace(line[0], "1"))):
            return False
        reach = len(line) + 200
        above = self.text[max(self.at - reach, 0) : self.at].rsplit("\n", 2)[-2:-1]
        below = self.text[self._end + 1 : self._end + reach].split("\n", 1)[:1]
        others = (other.strip() for other in above + below)
        return any(len(other) == len(line) and _NUMBERS.fullmatch(other) for other in others)


def declares_grid(line: str) -> bool:
    """Whether `line` gives a name to a nested list, which may begin on the next line."""
    line = line[bullet(line) :]
    if _ASSIGNMENT.match(line) and line.endswith("="):
        return True
    return bool(_NESTED.search(line) and _assigns(line))


def _assigns(line: str) -> bool:
    return bool(_ASSIGNMENT.match(line) or TARGETS.match(line))


def without_remark(line: str) -> str:
    """A line of numbers without the comment behind it."""
    if len(line) < 100 and (numbers := _ANNOTATED.match(line)):
        return numbers[0]
    remark = _REMARK.search(line) if "#" in line or "//" in line else None
    return (line[: remark.start()].rstrip() if remark else line).strip("`")


def bullet(line: str) -> int:
    """The length of the list mark, or the leading comma, with which a line begins."""
    mark = _BULLET.match(line)
    return mark.end() if mark else 0
