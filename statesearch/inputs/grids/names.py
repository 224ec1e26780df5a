"""What the names in an input stand for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum


class Role(Enum):
    """What a name means if it is not one of the plugin's numbers. Each value lists its names."""

    GRID = "grid maze map board matrix mat arr array cells field"
    ROWS = "rows height h r nrows numrows"
    COLS = "cols columns width w c ncols numcols"
    SIDE = "n m size"  # Baekjoon has N rows, and LeetCode has m
    ANSWER = (
        "output out expected expect expectedoutput expectedresult want answer ans result res"
        " explanation solution"
    )
    METADATA = (
        "id name title label problem case test testcase index seed date description comment note"
        " source url author version tags meta metadata dtype difficulty level puzzle page time year"
        " question tc boj baekjoon leetcode code points score hidden status timelimit memorylimit"
    )


SIZE_ROLES = (Role.ROWS, Role.COLS, Role.SIDE)
_ROLES = {name: role for role in Role for name in role.value.split()}
# Compounds such as problem_id and expectedAnswer.
_COMPOUNDS = {
    Role.ANSWER: re.compile(r"expected[_A-Z]|.*(?:_answer|_output|[a-z]Answer|[a-z]Output)$"),
    Role.METADATA: re.compile(r".*(?:_(?:id|name|title|slug)|[a-z](?:Id|ID|Name|Title|Slug))$"),
}


class Vocabulary:
    """The numbers that a plugin wants, under all their spellings."""

    def __init__(self, wanted: Sequence[str], aliases: Mapping[str, Iterable[str]]) -> None:
        self.wanted = wanted
        spellings = {alias: name for name in wanted for alias in aliases.get(name, ())}
        self._exact = spellings | {name: name for name in wanted}
        self._folded = {_folded(spelling): name for spelling, name in self._exact.items()}

    def meaning(self, word: str) -> str | Role | None:
        """The wanted number, or else the role, that `word` names."""
        if word in self._exact:
            return self._exact[word]
        for key in (_folded(word), stem(word)):
            if found := self._folded.get(key) or _ROLES.get(key):
                return found
        return next((role for role, name in _COMPOUNDS.items() if name.match(word)), None)

    def is_wanted(self, word: str) -> bool:
        """Whether `word` names one of the plugin's numbers."""
        return isinstance(self.meaning(word), str)

    def is_grid(self, word: str) -> bool:
        """Whether `word` is a usual name for a grid."""
        return self.meaning(word) is Role.GRID

    def is_ignored(self, word: str) -> bool:
        """Whether `word` names something that is no part of the problem."""
        return self.meaning(word) in (Role.ANSWER, Role.METADATA)


def stem(word: str) -> str:
    """A name in lower case, without a trailing number: `grid` for `Grid_2`."""
    return _folded(word).rstrip("0123456789")


def _folded(word: str) -> str:
    return word.lower().replace("_", "").replace("-", "").replace(" ", "")
