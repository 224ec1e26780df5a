"""Reads one statement of code or JSON: declarations, named values and nested lists.

Languages differ mostly in the words around their brackets. So words serve only to find a name,
and a bracket's meaning comes from its contents. An expression that computes is refused.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from statesearch.inputs.grids.errors import CUT_OFF, ParseError, excerpt
from statesearch.inputs.grids.items import DataItem, NestedList, PendingName, RawValue, TextRow
from statesearch.inputs.grids.labels import announces_answer, label_at
from statesearch.inputs.grids.names import Role, Vocabulary

# `int a[2][2] = {{0, 1}, {1, 0}};` is: word, word, assign, open, flat, comma, flat, close, comma.
_TOKEN = re.compile(
    r"""[ \t`]*+(?:
      (?P<bounds> (?:\[(?:[0-9]{0,9}+|\.\.\.)\]){1,4} (?=[ ]?=|[A-Za-z]) )
    | (?P<flat>   [\[{(] \s*+ [-+.0-9] [-+.,0-9\s]*+ [\]})] )
    | (?P<open>   [\[{(] )
    | (?P<close>  [\]})] )
    | (?P<comma>  [,;] )
    | (?P<line>   \\?\n\s*+ | \Z )
    | (?P<skip>   (?:\#|//)[^\n]*+ | \"\"\" | ''' | \.(?!\S) | as[ ]const\b
                | \.(?:tolist\(\)|astype\((?:np\.)?int(?:32|64)?\)) )
    | (?P<block>  /\* )
    | (?P<cut>    \.\.\. )
    | (?P<number> [-+]?\.?[0-9][-+.\w]*+ )
    | (?P<word>   [^\W0-9]\w*+ (?:\[[\w ,]{0,40}+\]){0,4} )
    | (?P<string> "[^"\\\n]*+(?:\\.[^"\\\n]*+)*" | '[^'\n]*+' )
    | (?P<other>  [<>=!]= )
    | (?P<mark>   :: | [<>.&*!?$] )
    | (?P<assign> := | => | [=:] )
    | (?P<symbol> . )
    )""",
    re.VERBOSE,
)
TARGETS = re.compile(r"((?:[^\W0-9]\w{0,40}+, ?){1,9}\w{1,40}+) ?:?=(?!=)")  # as in `n, m = 7, 4`
_KEY = re.compile(r"\s*+(?::|=>)")  # what follows the key in `"k": 1` or `"k" => 1`
_BOUNDS = re.compile(r"\[([0-9]{1,9})(?:\]\[|, ?)([0-9]{1,9})\]$")  # as in `a[7][4]` or `int[7, 4]`
# As in `array` or `listOf` or `vec`.
_CONTAINER = re.compile(r"array|list|vec|matrix|tensor|tuple|dict|^(?:of|mat|seq)$", re.IGNORECASE)
_NUMBER_TYPE = re.compile(r"(?:u?int|float)[0-9]*")  # as in `uint8` or `float64`
_CLOSERS = {"[": "]", "{": "}", "(": ")"}


@dataclass(slots=True)
class _Bracket:
    """An open bracket, or the statement itself."""

    opener: str
    pos: int
    items: list[DataItem] = field(default_factory=list)
    name: PendingName | None = None  # waits for its value
    words: list[RawValue] = field(default_factory=list)  # since the last value, name or comma
    declared: tuple[int, int] | None = None
    odd_word: RawValue | None = None  # the first word where a value should be
    has_value: bool = False  # whether a value has come since the last comma
    fallback: list[DataItem] | None = None  # a grid under an ignored key, used if there is no other


class StatementParser:
    """The statement that begins at `pos`. It ends with the first line that closes every bracket."""

    def __init__(self, text: str, pos: int, names: Vocabulary, max_depth: int) -> None:
        self._text = text
        self._names = names
        self._max_depth = max_depth
        self._brackets = [_Bracket("", pos)]
        self.end = pos

    def read(self) -> list[DataItem | PendingName]:
        """What the statement holds. Afterwards, `end` is where it stopped."""
        targets = TARGETS.match(self._text, self.end)
        if targets is None:
            return self._read()
        self.end = targets.end()
        items, names = self._read(), targets[1].split(",")
        if len(items) != len(names) or any(item.name for item in items):
            cause = "the names and the values on this line do not pair up"
            raise ParseError(cause, targets.start())
        for item, name in zip(items, names, strict=True):
            item.name = name.strip()
        return items

    def _read(self) -> list[DataItem | PendingName]:
        top = self._brackets[0]
        while token := _TOKEN.match(self._text, self.end):
            kind = str(token.lastgroup)
            text, pos = token[kind], token.start(kind)
            if len(self._brackets) == 1 and self._ends_at(kind, text, pos):
                self.end = pos
                break
            if not text:
                cause = f"{CUT_OFF}: the {self._brackets[1].opener} on this line is never closed"
                raise ParseError(cause, self._brackets[1].pos)
            self.end = token.end()
            self._take(kind, text, pos)
        if not top.name and len(top.words) == 1 and self._names.meaning(top.words[0].text):
            top.name, top.words = PendingName(top.words[0].text, top.words[0].pos), []
        if top.name and not top.words:
            return [*map(_strings_as_rows, top.items), top.name]
        self._end_item(top)
        if top.odd_word:
            raise _unexpected(top.odd_word)
        return [*map(_strings_as_rows, top.items)]

    def _ends_at(self, kind: str, text: str, pos: int) -> bool:
        top = self._brackets[0]
        if kind == "word" and top.items and not top.name and not top.words:
            return not self._names.is_wanted(text) and label_at(self._text, pos) is not None
        if kind == "skip":
            return announces_answer(text)
        if kind != "line" or text.startswith("\\"):
            return False
        below = self._text[pos + len(text) : pos + len(text) + 1]
        if top.name and top.words:  # C# puts the brace after `new int[,]` on a line of its own
            return not (below == "{" and top.words[0].text == "new")
        return not (top.name and self._names.is_wanted(top.name.name) and below.isdigit())

    def _take(self, kind: str, text: str, pos: int) -> None:
        bracket = self._brackets[-1]
        match kind:
            case "flat":
                self._open(text[0], pos)
                self._close(text[-1], self.end - 1, TextRow(text[1:-1], pos + 1, bracketed=True))
            case "open":
                self._open(text, pos)
            case "close":
                self._close(text, pos)
            case "comma":
                self._comma(bracket, text, pos)
            case "block":
                end = self._text.find("*/", self.end)
                self.end = len(self._text) if end < 0 else end + 2
            case "number":
                self._scalar(bracket, RawValue(text, pos))
            case "string" if text == '""' and not (bracket.opener or bracket.name or bracket.words):
                pass  # a spreadsheet's empty cell
            case "string" if not self._is_key(bracket, text[1:-1]):
                self._scalar(bracket, RawValue(text[1:-1], pos + 1, is_text=True))
            case "string":
                bracket.words = [RawValue(text[1:-1] or '""', pos)]
            case "word" | "bounds" | "mark":
                if bounds := _BOUNDS.search(text):
                    bracket.declared = int(bounds[1]), int(bounds[2])
                if len(bracket.words) > 40:
                    raise _unexpected(bracket.words[0])
                bracket.words.append(RawValue(text.partition("[")[0] or "[]", pos))
            case "assign":
                self._assign(bracket, text, pos)
            case "cut":
                raise ParseError(f"{CUT_OFF}: ... stands for a part that was not copied", pos)
            case "other" | "symbol":
                raise _unexpected(RawValue(text, pos))

    def _is_key(self, bracket: _Bracket, text: str) -> bool:
        """Whether a string names what follows: in an object, or in a spreadsheet's `"k",1`."""
        is_first = not (bracket.opener or bracket.name or bracket.words or bracket.items)
        return bool(_KEY.match(self._text, self.end)) or (is_first and self._names.is_wanted(text))

    def _comma(self, bracket: _Bracket, text: str, pos: int) -> None:
        if text == ";" and bracket.opener in ("[", "("):  # [0; 3] repeats, and [0 1; 1 0] does not
            raise _unexpected(RawValue(text, pos))
        is_empty = not (bracket.has_value or bracket.words or bracket.name)
        if bracket.opener and text == "," and is_empty:
            raise ParseError("a place in this list is empty", pos, exact=True)
        if bracket.opener or not self._is_bare_name(bracket):
            self._end_item(bracket)
        bracket.has_value = False

    def _is_bare_name(self, bracket: _Bracket) -> bool:
        """Whether the words are just a name, as in `k 3`."""
        words = bracket.words
        return not bracket.name and len(words) == 1 and self._names.is_wanted(words[0].text)

    def _assign(self, bracket: _Bracket, text: str, pos: int) -> None:
        words, bracket.words = bracket.words, []
        if not words:
            raise _unexpected(RawValue(text, pos))
        if bracket.name:  # either the words are a type, or the earlier name was a caption
            words = [RawValue(bracket.name.name, bracket.name.pos), *words]
        wanted = [word for word in words if self._names.is_wanted(word.text)]
        known = [word for word in words if self._names.meaning(word.text)]
        word = (wanted or known or (words[:1] if bracket.name else words))[-1]
        if bracket.name and self._names.is_ignored(bracket.name.name):
            word = words[0]
        elif self._names.meaning(words[-1].text) is Role.ANSWER:  # as in `k = Output: 3`
            word = words[-1]
        bracket.name = PendingName(word.text, word.pos)

    def _scalar(self, bracket: _Bracket, value: RawValue) -> None:
        if self._is_bare_name(bracket):
            bracket.name = PendingName(bracket.words.pop().text, value.pos)
        if bracket.words:
            raise _unexpected(bracket.words[0])
        self._add(bracket, [value])

    def _end_item(self, bracket: _Bracket) -> None:
        """End an item that has words but no value: they are a named text, or an error."""
        if bracket.name:
            first = bracket.words[0] if bracket.words else RawValue("", bracket.name.pos)
            text = first.text if len(bracket.words) < 2 else first.text + "..."
            self._add(bracket, [RawValue(text, first.pos, is_text=True)])
        elif bracket.words:
            is_argument = bracket.opener == "(" and bracket.items
            is_dtype = is_argument and _NUMBER_TYPE.fullmatch(bracket.words[-1].text)
            if not (bracket.odd_word or is_dtype):
                cells = (word for word in bracket.words if word.text.lower() in ("true", "false"))
                bracket.odd_word = next(cells, bracket.words[0])
            bracket.words = []

    def _add(self, bracket: _Bracket, data: list[DataItem]) -> None:
        name, bracket.name, bracket.words, bracket.has_value = bracket.name, None, [], True
        if name and self._names.is_ignored(name.name):
            # `test = {grid: ...}` wraps a case, but `expected = [[...]]` does not.
            if self._names.meaning(name.name) is not Role.METADATA or not _has_grid(data):
                if _has_grid([item for item in data if self._names.is_grid(item.name)]):
                    bracket.fallback = data
                return
        elif name and len(data) == 1 and not data[0].name:
            data[0].name = name.name
        elif name and self._names.is_wanted(name.name):
            raise ParseError(f"{name.name} is not a number", name.pos)
        if len(data) == 1 and isinstance(data[0], NestedList):
            data[0].declared = data[0].declared or bracket.declared
        bracket.declared = None
        bracket.items += data

    def _open(self, opener: str, pos: int) -> None:
        if len(self._brackets) > self._max_depth:
            cause = f"brackets nest deeper than the limit of {self._max_depth}"
            raise ParseError(f"{cause}; raise it with --max-depth", pos, exact=True)
        self._brackets.append(_Bracket(opener, pos))

    def _close(self, closer: str, pos: int, flat: TextRow | None = None) -> None:
        """Hand what a bracket holds to the one around it. `flat` is all of it, if only numbers."""
        bracket = self._pop(closer, pos)
        outer = self._brackets[-1]
        if not _has_grid(bracket.items):
            if bracket.fallback:
                bracket.items += bracket.fallback
            elif _is_other_call(bracket, outer):
                bracket.items = []
        if not flat and not bracket.items:  # a type such as [[Int]], or an empty list
            outer.words.append(bracket.odd_word or RawValue(bracket.opener + closer, bracket.pos))
            return
        is_code_block = bracket.opener == "{" and all(item.name for item in bracket.items)
        if bracket.odd_word and not is_code_block:
            raise _unexpected(bracket.odd_word)
        if outer.words and outer.words[0].text in "!*.<>?":  # an operator, as in `[0] * [1]`
            raise _unexpected(outer.words[0])
        data: list[DataItem] = [flat] if flat else _contents(bracket)
        if bracket.opener == "(" and outer.words:
            data = self._call_data(outer, bracket, data)
        self._add(outer, data)

    def _pop(self, closer: str, pos: int) -> _Bracket:
        """End the innermost bracket, which `closer` must match."""
        bracket = self._brackets[-1]
        if not bracket.opener:
            cause = f"this {closer} closes nothing; is the start cut off?"
            raise ParseError(cause, pos, exact=True)
        if closer != _CLOSERS[bracket.opener]:
            raise ParseError(f"a {bracket.opener} is closed by {closer}", pos, exact=True)
        self._end_item(bracket)
        return self._brackets.pop()

    def _call_data(self, outer: _Bracket, call: _Bracket, data: list[DataItem]) -> list[DataItem]:
        """The data in a call: a constructor's contents, or the arguments passed to a solution."""
        callee = next((word for word in reversed(outer.words) if word.text.isidentifier()), None)
        if callee is None:
            raise _unexpected(outer.words[0])
        first = data[0]
        if _NUMBER_TYPE.fullmatch(callee.text) and isinstance(first, TextRow) and not first.values:
            return [RawValue(first.text.strip(), first.pos)]
        if _CONTAINER.search(callee.text) or self._names.is_grid(callee.text):
            return call.items if len(call.items) == 1 and _is_row(call.items[0]) else data
        if outer.name and self._names.is_ignored(outer.name.name):
            return [RawValue("", call.pos)]
        if outer.name or len(data) == 1:
            cause = f"{excerpt(callee.text)}(...) cannot be worked out; write out its value"
            raise ParseError(cause, callee.pos, exact=True)
        return data


def _is_other_call(bracket: _Bracket, outer: _Bracket) -> bool:
    """Whether it is a call on variables in a block, as in `{ assertEquals(3, solve(grid, k)) }`."""
    is_call = bracket.opener == "(" and outer.opener == "{" and outer.words and not outer.name
    return bool(is_call and bracket.odd_word)


def _contents(bracket: _Bracket) -> list[DataItem]:
    """Turn a closed bracket's numbers into a row, or its rows into a nested list."""
    items = bracket.items
    values = [item for item in items if isinstance(item, RawValue) and not item.name]
    if len(values) == len(items):
        return [TextRow("", bracket.pos, bracketed=True, values=values)]
    rows = [item for item in items if isinstance(item, TextRow) and not item.name]
    if len(rows) == len(items):
        return [NestedList(rows, bracket.pos)]
    items = [*map(_strings_as_rows, items)]
    if any(map(_is_row, items)):
        odd = next(item for item in items if not _is_row(item))
        raise ParseError("a list mixes rows with something else", odd.pos, exact=True)
    if not isinstance(items[0], NestedList):
        items[0].starts_case |= _has_grid(items)
    return items


def _has_grid(items: list[DataItem]) -> bool:
    return any(isinstance(item, NestedList) for item in items)


def _is_row(item: DataItem) -> bool:
    return isinstance(item, TextRow) and not item.name


def _strings_as_rows(item: DataItem) -> DataItem:
    """Treat a list of strings that is not inside another list as the rows of a grid."""
    if isinstance(item, TextRow) and item.values and all(value.is_text for value in item.values):
        rows = [TextRow(value.text, value.pos) for value in item.values]
        return NestedList(rows, item.pos, item.name)
    return item


def _unexpected(word: RawValue) -> ParseError:
    if word.text in ("[]", "{}", "()"):
        cause = "a list is empty, but a grid needs cells in each row"
        return ParseError(cause, word.pos, exact=True)
    if word.text in ('"', "'"):
        return ParseError(f"{CUT_OFF}: this quote is never closed", word.pos, exact=True)
    cause = f"found {excerpt(word.text)} where a number or a list should be"
    return ParseError(cause, word.pos, exact=True)
