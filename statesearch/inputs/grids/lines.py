"""A cursor over the lines of an input, which tells what kind of line it is at."""

from __future__ import annotations

import re

from statesearch.inputs.cleaning import FENCE
from statesearch.inputs.grids.case import DIMENSIONS
from statesearch.inputs.grids.cells import CellValues
from statesearch.inputs.grids.errors import ParseError
from statesearch.inputs.grids.labels import LabelMatch, announces_answer, label_at
from statesearch.inputs.grids.literals import TARGETS
from statesearch.inputs.grids.names import SIZE_ROLES, Vocabulary

# The rest of a line is scanned again after each label on it. This bound keeps the time linear.
MAX_MOVES_ON_A_LINE = 60

_TEXT = re.compile(r"\S|\Z")
# As in `0, 1, -2` or `7 x 4`.
_NUMBERS = re.compile(r"""[-+.,;|"' \t]*+[0-9][-+.,;|"' \t0-9eE]*+|""" + DIMENSIONS)
_FENCE = re.compile(FENCE)
_RULE = re.compile(r"""[-=_*~,;|:+"' \t]++""")  # or a spreadsheet's empty row
# As in `// note` or `# note` or `> quoted`.
_COMMENT = re.compile(r"//|/\*|<!--|[#%>]|(?:\*|--)(?!\S)")
_SHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]{3,9}[!?]|#*+[,;\t]++[0-9])")  # as in #DIV/0!
_NOT_A_ROW = re.compile(r"-- |[0-9]{4}-[0-9][0-9]-[0-9][0-9]$")  # a comment, or a date
_TRAILING_COMMENT = re.compile(r"[ \t](?:#|//)")  # as in `0 1 # row`
_ANNOTATED = re.compile(  # as in `7 4 (N M)`
    r"[0-9]++(?:[ \t,]++[0-9]++){1,3}(?=[ \t]++(?:\([^\W0-9][^()]*+\)$|<-|\u2190))"
)
# As in `- k = 1` or `2) grid`.
_BULLET = re.compile(r"[-,;\u2022][ \t]*+(?![-+.,;\s0-9])|[1-9][0-9]?[.)] ++(?=[^\W0-9])")
# As in `[0, 1],` or `};`.
_OPENING = re.compile(r"""`?(?:[{}\])]|(?!\[[0-9]++\] ?[^\W0-9])[\[(]\s*+(?:[-+0-9"'\[({#/]|$))""")
_LIST = re.compile(r"""\{|\[\s*+(?:[\[0-9"']|$)""")  # as in `[[0, 1]]` or `{"k": 1}`
# As in `[[0` or `{new int[] {0` or `["01"`.
_NESTED = re.compile(
    r"""[\[{(]\s*+(?:(?:new )?[\w.!]{1,40}+(?:\[\])? ?)?[\[{(]\s*+[-0-9"']|\[\s*+["']|[\[{(]$"""
)
# As in `k = 1` or `vector<int> row = {0}`.
_ASSIGNMENT = re.compile(
    r"""[`"'$]?[^\W0-9][\w \t.:<>&*"'\[\]]{0,100}+(?:,\][\w ]{0,40}+)?(?<![<>])=(?!=)"""
)
_UPDATE = re.compile(r"(?:[-+*/%]|//|<<|>>)=|\+\+|--;?$")  # as in k += 1
# As in `[[true, false]]` or `[]`.
_WORDS = re.compile(r"^\[ ?\]$|[\[{]\s*+[\[{]\s*+(?i:true|false|none|null|nan)\b")
_CODE = re.compile(r"(?:new |\w{1,40}+: ?)?[\w.!]{0,40}+[\[({]")  # as in `np.array(` or `new int[`
# As in `k: 3` or `"k", 3`.
_NAMED = re.compile(r"""[`"']?([^\W0-9]\w{0,40}+)[`"']?[ \t]*+(:?)[ \t,;]*+""")
_ANSWER = re.compile(r"(?:-?[0-9]++|[Tt]rue|[Ff]alse)[ \t,;]++")  # as in `2, grid = ...`
_INLINE_LABEL = re.compile(r"(?:Input|Explanation)\**+:")  # as in `Example 1: Input: ...`


class LineCursor:
    """`pos` is the current offset; `after_gap`, whether a blank line or comment was just passed."""

    def __init__(self, text: str, names: Vocabulary, cells: CellValues) -> None:
        self.text = text
        self.names = names
        self.cells = cells
        self.pos = 0
        self.after_gap = False
        self.answered = False  # whether an answer has come since the last data
        self._line_end = -1
        self._moves = 0

    def advance(self) -> bool:
        """Move to the next text that is not a space; False if there is none."""
        text, start = self.text, self.pos
        found = _TEXT.search(text, start)
        self.pos = pos = found.start() if found else start
        self.after_gap |= text.count("\n", start, pos) > 1
        if pos > self._line_end:
            end = text.find("\n", pos)
            self._line_end, self._moves = (len(text) if end < 0 else end), 0
        return pos < len(text)

    def move(self, pos: int) -> None:
        """Go to another offset, which may be on this line."""
        self._moves += 1
        if self._moves > MAX_MOVES_ON_A_LINE:
            raise ParseError("this line has too many labels or comments; break it up", pos)
        if pos < self.pos:
            self._line_end = -1
        self.pos = pos

    def rest(self) -> str:
        """What is left of the line."""
        return self.text[self.pos : self._line_end].rstrip()

    def skip_line(self) -> None:
        """Go to the end of the line."""
        self.pos, self.after_gap = self._line_end, False

    def skip_row(self, line: str) -> None:
        """Go to the end of the line, or to a comment on it that introduces the answer."""
        comment = _TRAILING_COMMENT.search(line) if line.endswith(":") else None
        if comment and announces_answer(line[comment.start() + 1 :]):
            self.pos, self.after_gap = self.pos + comment.start(), False
        else:
            self.skip_line()

    def skip_prose(self) -> None:
        """Go to the end of the line, or to a label within it."""
        inline = _INLINE_LABEL.search(self.text, self.pos + 1, self._line_end)
        if inline:
            self.move(inline.start())
        else:
            self.skip_line()

    def label(self) -> LabelMatch | None:
        """The label that begins at the cursor, if there is one."""
        text, pos = self.text, self.pos
        if pos == len(text) or text[pos].isdigit():
            return None
        mark = _COMMENT.match(text, pos)
        label = label_at(text, mark.end() if mark else pos)
        if label is None or self.names.is_wanted(label.word):
            return None
        if label.kind == "note" and not self.answered:  # before an answer, it is only a title
            return None
        # In a comment, a label alone counts. With data after it, it is commented-out input.
        return None if mark and text[label.end : self._line_end].strip() else label

    def skip_filler(self, line: str) -> bool:
        """Skip `line` if it is a comment, a code fence or a rule. It counts as a blank line."""
        if line.startswith(("/*", "<!--")):
            closer = "*/" if line[0] == "/" else "-->"
            end = self.text.find(closer, self.pos + 2)
            self.move(len(self.text) if end < 0 else end + len(closer))
        elif _COMMENT.match(line) or _FENCE.fullmatch(line) or _RULE.fullmatch(line):
            self.skip_line()
        else:
            return False
        self.after_gap = True
        return True

    def is_row(self, line: str) -> bool:
        """Whether `line` is a row, a header or bare numbers."""
        if self.is_character_row(line) or (line[0] in "#*" and self._is_row_like_comment(line)):
            return True
        return not _NOT_A_ROW.match(line) and _NUMBERS.fullmatch(without_comment(line)) is not None

    def is_character_row(self, line: str) -> bool:
        """Whether `line` is a row of characters, even with wrong ones among them."""
        characters = self.cells.characters
        if line[0] not in characters or " " in line:
            return False
        return not line[0].isalnum() or set(line) <= set(characters)

    def is_statement(self, line: str) -> bool:
        """Whether `line` begins code, JSON or a named value."""
        line = line[bullet_length(line) :]
        # A list of words is no grid, but it must be refused and not skipped as a title.
        if _OPENING.match(line) or _assigns(line) or _NESTED.search(line) or _WORDS.search(line):
            return True
        named = _NAMED.match(line)
        if named is None:
            return False
        meaning, rest = self.names.meaning(named[1]), without_comment(line[named.end() :])
        is_wanted = isinstance(meaning, str)
        if not rest:
            return is_wanted
        if is_wanted and _UPDATE.match(rest):
            return True
        if _NUMBERS.fullmatch(rest):
            return is_wanted or bool(named[2])
        return bool(named[2]) and (is_wanted or meaning in SIZE_ROLES)

    def opens_grid(self, line: str) -> bool:
        """Whether `line` begins as a grid would, unlike prose that only mentions one."""
        if self.is_row(line) or _LIST.match(line):
            return True
        return declares_grid(line) or bool(_NESTED.search(line) and _CODE.match(line))

    def case_on_line(self, line: str) -> int | None:
        """Where the next case begins, if it is on the line of an answer: `2, grid = ...`."""
        answer = _ANSWER.match(line)
        named = _NAMED.match(line, answer.end()) if answer else None
        if named is None or not declares_grid(line[named.start() :]):
            return None
        starts_case = self.names.is_grid(named[1]) or self.names.is_wanted(named[1])
        return self.pos + named.start() if starts_case else None

    def _is_row_like_comment(self, line: str) -> bool:
        """Whether a line that begins like a comment is really a row with `#` or `*` as a cell."""
        if _SHEET_ERROR.match(line):
            return True
        if not self.cells.of_characters(re.sub(r"[\s,]", "", line.replace(line[0], "1"))):
            return False
        window = len(line) + 200
        above = self.text[max(self.pos - window, 0) : self.pos].rsplit("\n", 2)[-2:-1]
        below = self.text[self._line_end + 1 : self._line_end + window].split("\n", 1)[:1]
        others = (other.strip() for other in above + below)
        return any(len(other) == len(line) and _NUMBERS.fullmatch(other) for other in others)


def declares_grid(line: str) -> bool:
    """Whether `line` gives a name to a nested list, which may begin on the next line."""
    line = line[bullet_length(line) :]
    if _ASSIGNMENT.match(line) and line.endswith("="):
        return True
    return bool(_NESTED.search(line) and _assigns(line))


def _assigns(line: str) -> bool:
    return bool(_ASSIGNMENT.match(line) or TARGETS.match(line))


def without_comment(line: str) -> str:
    """A line of numbers without its trailing comment."""
    if len(line) < 100 and (numbers := _ANNOTATED.match(line)):
        return numbers[0]
    comment = _TRAILING_COMMENT.search(line) if "#" in line or "//" in line else None
    return (line[: comment.start()].rstrip() if comment else line).strip("`")


def bullet_length(line: str) -> int:
    """The length of the list mark, or the leading comma, with which a line begins."""
    mark = _BULLET.match(line)
    return mark.end() if mark else 0
