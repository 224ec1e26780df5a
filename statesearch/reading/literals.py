"""Reads one statement of code or JSON: declarations, named values and nested lists.

The languages differ in the words around their brackets and little else. So words are kept only
to find a name, and a bracket is judged by what it holds. Anything that computes is refused.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from statesearch.reading.items import CUT_OFF, Datum, Fault, Name, Row, Table, Value, shown
from statesearch.reading.labels import announces_answer, label_at
from statesearch.reading.names import Names, Role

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
_KEY = re.compile(r"\s*+(?::|=>)")
_BOUNDS = re.compile(r"\[([0-9]{1,9})(?:\]\[|, ?)([0-9]{1,9})\]$")
_CONTAINER = re.compile(r"array|list|vec|matrix|tensor|tuple|dict|^(?:of|mat|seq)$", re.IGNORECASE)
_SCALAR = re.compile(r"(?:u?int|float)[0-9]*")
_CLOSERS = {"[": "]", "{": "}", "(": ")"}


@dataclass(slots=True)
class _Group:
    """An open bracket, or the statement itself."""

    opener: str
    at: int
    items: list[Datum] = field(default_factory=list)
    name: Name | None = None  # waits for its value
    words: list[Value] = field(default_factory=list)  # since the last value, name or comma
    declared: tuple[int, int] | None = None
    stray: Value | None = None  # a word that stood where a value should
    filled: bool = False  # whether a value has come since the last comma
    spare: list[Datum] | None = None  # `"result": {"grid": ...}` is the case if nothing else is


class Statement:
    """The statement that begins at `at`. It ends with the first line that closes every bracket."""

    def __init__(self, text: str, at: int, names: Names, max_depth: int) -> None:
        self._text = text
        self._names = names
        self._max_depth = max_depth
        self._groups = [_Group("", at)]
        self.end = at

    def read(self) -> list[Datum | Name]:
        """What the statement holds. Afterwards, `end` is where it stopped."""
        targets = TARGETS.match(self._text, self.end)
        if targets is None:
            return self._read()
        self.end = targets.end()
        items, names = self._read(), targets[1].split(",")
        if len(items) != len(names) or any(item.name for item in items):
            raise Fault("the names and the values on this line do not pair up", targets.start())
        for item, name in zip(items, names, strict=True):
            item.name = name.strip()
        return items

    def _read(self) -> list[Datum | Name]:
        top = self._groups[0]
        while token := _TOKEN.match(self._text, self.end):
            kind = str(token.lastgroup)
            text, at = token[kind], token.start(kind)
            if len(self._groups) == 1 and self._ends_at(kind, text, at):
                self.end = at
                break
            if not text:
                cause = f"{CUT_OFF}: the {self._groups[1].opener} on this line is never closed"
                raise Fault(cause, self._groups[1].at)
            self.end = token.end()
            self._take(kind, text, at)
        if top.name and not top.words:
            return [*map(_listed_strings, top.items), top.name]
        if not top.name and len(top.words) == 1 and self._names.meaning(top.words[0].text):
            return [*map(_listed_strings, top.items), Name(top.words[0].text, top.words[0].at)]
        self._separate(top)
        if top.stray:
            raise _unexpected(top.stray)
        return [*map(_listed_strings, top.items)]

    def _ends_at(self, kind: str, text: str, at: int) -> bool:
        top = self._groups[0]
        if kind == "word" and top.items and not top.name and not top.words:
            return not self._names.is_wanted(text) and label_at(self._text, at) is not None
        if kind == "skip":
            return announces_answer(text)
        if kind != "line" or text.startswith("\\"):
            return False
        below = self._text[at + len(text) : at + len(text) + 1]
        if top.name and top.words:  # C# puts the brace after `new int[,]` on a line of its own
            return not (below == "{" and top.words[0].text == "new")
        return not (top.name and self._names.is_wanted(top.name.name) and below.isdigit())

    def _take(self, kind: str, text: str, at: int) -> None:
        group = self._groups[-1]
        match kind:
            case "flat":
                self._open(text[0], at)
                self._close(text[-1], self.end - 1, Row(text[1:-1], at + 1, bracketed=True))
            case "open":
                self._open(text, at)
            case "close":
                self._close(text, at)
            case "comma":
                self._comma(group, text, at)
            case "block":
                end = self._text.find("*/", self.end)
                self.end = len(self._text) if end < 0 else end + 2
            case "number":
                self._scalar(group, Value(text, at))
            case "string" if text == '""' and not (group.opener or group.name or group.words):
                pass  # a spreadsheet's empty cell
            case "string" if not self._is_key(group, text[1:-1]):
                self._scalar(group, Value(text[1:-1], at + 1, is_text=True))
            case "string":
                group.words = [Value(text[1:-1] or '""', at)]
            case "word" | "bounds" | "mark":
                if bounds := _BOUNDS.search(text):
                    group.declared = int(bounds[1]), int(bounds[2])
                if len(group.words) > 40:
                    raise _unexpected(group.words[0])
                group.words.append(Value(text.partition("[")[0] or "[]", at))
            case "assign":
                self._assign(group, text, at)
            case "cut":
                raise Fault(f"{CUT_OFF}: ... stands for a part that was not copied", at)
            case "other" | "symbol":
                raise _unexpected(Value(text, at))

    def _is_key(self, group: _Group, text: str) -> bool:
        """Whether a string names what follows: in an object, or in a spreadsheet's `"k",1`."""
        is_first = not (group.opener or group.name or group.words or group.items)
        return bool(_KEY.match(self._text, self.end)) or (is_first and self._names.is_wanted(text))

    def _comma(self, group: _Group, text: str, at: int) -> None:
        if text == ";" and group.opener in ("[", "("):  # [0; 3] repeats, and [0 1; 1 0] does not
            raise _unexpected(Value(text, at))
        if group.opener and text == "," and not (group.filled or group.words or group.name):
            raise Fault("a place in this list is empty", at, exact=True)
        if group.opener or not self._spoken_name(group):
            self._separate(group)
        group.filled = False

    def _spoken_name(self, group: _Group) -> bool:
        """Whether the words are just a name, as in `k 3`."""
        words = group.words
        return not group.name and len(words) == 1 and self._names.is_wanted(words[0].text)

    def _assign(self, group: _Group, text: str, at: int) -> None:
        words, group.words = group.words, []
        if not words:
            raise _unexpected(Value(text, at))
        if group.name:  # the words were its type, or the name before was a caption
            words = [Value(group.name.name, group.name.at), *words]
        wanted = [word for word in words if self._names.is_wanted(word.text)]
        known = [word for word in words if self._names.meaning(word.text)]
        word = (wanted or known or (words[:1] if group.name else words))[-1]
        if group.name and self._names.is_ignored(group.name.name):
            word = words[0]
        elif self._names.meaning(words[-1].text) is Role.ANSWER:  # as in `k = Output: 3`
            word = words[-1]
        group.name = Name(word.text, word.at)

    def _scalar(self, group: _Group, value: Value) -> None:
        if self._spoken_name(group):
            group.name = Name(group.words.pop().text, value.at)
        if group.words:
            raise _unexpected(group.words[0])
        self._add(group, [value])

    def _separate(self, group: _Group) -> None:
        """Deal with words that no value followed."""
        if group.name:
            first = group.words[0] if group.words else Value("", group.name.at)
            text = first.text if len(group.words) < 2 else first.text + "..."
            self._add(group, [Value(text, first.at, is_text=True)])
        elif group.words:
            is_dtype = (
                group.opener == "(" and group.items and _SCALAR.fullmatch(group.words[-1].text)
            )
            cells = (word for word in group.words if word.text.lower() in ("true", "false"))
            group.stray = group.stray or (None if is_dtype else next(cells, group.words[0]))
            group.words = []

    def _add(self, group: _Group, data: list[Datum]) -> None:
        name, group.name, group.words, group.filled = group.name, None, [], True
        if name and self._names.is_ignored(name.name):
            # `test = {grid: ...}` wraps a case, but `expected = [[...]]` does not.
            if self._names.meaning(name.name) is not Role.REMARK or not _has_grid(data):
                if _has_grid([each for each in data if self._is_grid(each.name)]):
                    group.spare = data
                return
        elif name and len(data) == 1 and not data[0].name:
            data[0].name = name.name
        elif name and self._names.is_wanted(name.name):
            raise Fault(f"{name.name} is not a number", name.at)
        if len(data) == 1 and isinstance(data[0], Table):
            data[0].declared = data[0].declared or group.declared
        group.declared = None
        group.items += data

    def _is_grid(self, name: str) -> bool:
        return self._names.meaning(name) is Role.GRID

    def _open(self, opener: str, at: int) -> None:
        if len(self._groups) > self._max_depth:
            cause = f"brackets nest deeper than the limit of {self._max_depth}"
            raise Fault(f"{cause}; raise it with --max-depth", at, exact=True)
        self._groups.append(_Group(opener, at))

    def _close(self, closer: str, at: int, flat: Row | None = None) -> None:
        group = self._groups[-1]
        if not group.opener:
            raise Fault(f"this {closer} closes nothing; is the start cut off?", at, exact=True)
        if closer != _CLOSERS[group.opener]:
            raise Fault(f"a {group.opener} is closed by {closer}", at, exact=True)
        self._separate(self._groups.pop())
        outer = self._groups[-1]
        if group.spare and not _has_grid(group.items):
            group.items += group.spare
        is_call = group.opener == "(" and outer.opener == "{" and outer.words and not outer.name
        if is_call and group.stray and not _has_grid(group.items):
            group.items = []  # as in assertEquals(3, solve(grid, k))
        if not flat and not group.items:  # a type such as [[Int]], or an empty list
            outer.words.append(group.stray or Value(group.opener + closer, group.at))
            return
        is_block = group.opener == "{" and all(item.name for item in group.items)
        if group.stray and not is_block:  # a block of code may well call the solution
            raise _unexpected(group.stray)
        if outer.words and outer.words[0].text in "!*.<>?":
            raise _unexpected(outer.words[0])
        data: list[Datum] = [flat] if flat else _gathered(group)
        if group.opener == "(" and outer.words:
            data = self._called(outer, group, data)
        self._add(outer, data)

    def _called(self, outer: _Group, group: _Group, data: list[Datum]) -> list[Datum]:
        """The result of a call: that of a constructor, or the arguments given to a solution."""
        callee = next((word for word in reversed(outer.words) if word.text.isidentifier()), None)
        if callee is None:
            raise _unexpected(outer.words[0])
        first = data[0]
        if _SCALAR.fullmatch(callee.text) and isinstance(first, Row) and not first.values:
            return [Value(first.text.strip(), first.at)]
        if _CONTAINER.search(callee.text) or self._is_grid(callee.text):
            return group.items if len(group.items) == 1 and _is_row(group.items[0]) else data
        if outer.name and self._names.is_ignored(outer.name.name):
            return [Value("", group.at)]
        if outer.name or len(data) == 1:
            cause = f"{shown(callee.text)}(...) cannot be worked out; write out its value"
            raise Fault(cause, callee.at, exact=True)
        return data


def _gathered(group: _Group) -> list[Datum]:
    """Numbers make a row, and rows a table. Anything else is a record of separate items."""
    items = group.items
    values = [item for item in items if isinstance(item, Value) and not item.name]
    if len(values) == len(items):
        return [Row("", group.at, bracketed=True, values=values)]
    rows = [item for item in items if isinstance(item, Row) and not item.name]
    if len(rows) == len(items):
        return [Table(rows, group.at)]
    items = [*map(_listed_strings, items)]
    if any(map(_is_row, items)):
        odd = next(item for item in items if not _is_row(item))
        raise Fault("a list mixes rows with something else", odd.at, exact=True)
    if not isinstance(items[0], Table):
        items[0].opens |= _has_grid(items)
    return items


def _has_grid(items: list[Datum]) -> bool:
    return any(isinstance(item, Table) for item in items)


def _is_row(item: Datum) -> bool:
    return isinstance(item, Row) and not item.name


def _listed_strings(item: Datum) -> Datum:
    """A list of strings that is no row of a table is a table itself."""
    if isinstance(item, Row) and item.values and all(value.is_text for value in item.values):
        return Table([Row(value.text, value.at) for value in item.values], item.at, item.name)
    return item


def _unexpected(word: Value) -> Fault:
    if word.text in ("[]", "{}", "()"):
        return Fault("a list is empty, but a grid needs cells in each row", word.at, exact=True)
    if word.text in ('"', "'"):
        return Fault(f"{CUT_OFF}: this quote is never closed", word.at, exact=True)
    cause = f"found {shown(word.text)} where a number or a list should be"
    return Fault(cause, word.at, exact=True)
