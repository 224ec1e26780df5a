"""A dict or a list that is data, and that the code fills on demand. See `frontend.memos`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import field, replace

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.arena import KEPT
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.facts import ListType
from statesearch.jit.ir.value import CHANGES_DATA, CHILD, NONE, Value
from statesearch.jit.kinds import lists
from statesearch.jit.kinds.numbers import Int
from statesearch.jit.kinds.tables import Table
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.library import dict_methods, hash_table
from statesearch.jit.memory import KEPT_START

# In the kept arena, after its own two words, each cache has the headers of its dict.
_KEPT_WORDS = lists.HEADER + hash_table.HEADER
MOST_CACHED = (KEPT_START - 2) // _KEPT_WORDS


def kept_dict(t: Context, site: Hashable) -> Table:
    """A dict that lasts from call to call."""
    number = t.facts.caches.setdefault(site, len(t.facts.caches))
    if number >= MOST_CACHED:
        raise Unsupported("uses too many cached functions")
    t.arena.keeps_results = True
    header = t.offset(t.load_word("%heap", KEPT, "ptr"), 2 + number * _KEPT_WORDS)
    entries = lists.List(header, t.facts.lists.setdefault(site, ListType(t.facts, None)))
    index = t.emit(f"ptrtoint ptr {t.offset(header, lists.HEADER)} to i64")
    return Table(entries, Int(index), NONE, dict)


class Cache(Value):
    """New entries go in a kept dict. Python's own object stays as it is.

    known: the entries that it had when it was converted.
    site: of the kept dict.
    depth: how many indexes lead to an entry; 0 in code that is not known to use it as a cache.
    path: those that have been applied already, as in `memo[row]`.
    """

    known: Value = field(metadata=CHILD)
    site: Hashable
    depth: int = 0
    path: tuple[Value, ...] = field(default=(), metadata=CHILD)

    def types(self) -> Sequence[type]:
        return self.known.types()

    def refusal(self, t: Context, message: str = "") -> Exception:
        return Value.refusal(self, t, CHANGES_DATA + "; it is also used other than as a cache")

    def _on_entry(
        self, t: Context, function: Callable[..., object], index: Value, *more: Value
    ) -> Value:
        """The call is outlined, so that a loop over a set does not take it for a change."""
        if not self.depth or not all(issubclass(cls, dict | list) for cls in self.types()):
            raise self.refusal(t)

        def body(*given: Value) -> Value:
            return t.run_library(function, kept_dict(t, self.site), *given)

        return t.call_outlined((function, self.site), body, Tuple((*self.path, index)), *more)

    def _recall(self, t: Context, index: Value, otherwise: Callable[[], Value]) -> Value:
        found = self._on_entry(t, dict_methods.recalled, index)
        return found.split(t, lambda x: otherwise() if x is NONE else t.get_item(x, Int(0)))

    def get_item(self, t: Context, index: Value) -> Value:
        if len(self.path) + 1 < self.depth:
            return replace(self, known=t.get_item(self.known, index), path=(*self.path, index))
        return self._recall(t, index, lambda: t.get_item(self.known, index))

    def py_get(self, t: Context, key: Value, default: Value = NONE, /) -> Value:
        return self._recall(t, key, lambda: t.call(t.attribute(self.known, "get"), key, default))

    def contains(self, t: Context, item: Value) -> Ref:
        if not isinstance(self.known, Table):
            raise self.refusal(t)
        is_new = t.truth(self._on_entry(t, dict_methods.recalled, item))
        return t.choose_flag(is_new, lambda: 1, lambda: t.contains(self.known, item))

    def set_item(self, t: Context, index: Value, value: Value) -> None:
        self._on_entry(t, dict_methods.keep, index, value)

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        raise self.refusal(t)


class Tally(Cache):
    """A dict or a list of counters, as in `stats["calls"] += 1`. Any other use is refused."""

    def refusal(self, t: Context, message: str = "") -> Exception:
        return Value.refusal(self, t, CHANGES_DATA + "; it is also used other than for counting")

    def _on_entry(
        self, t: Context, function: Callable[..., object], index: Value, *more: Value
    ) -> Value:
        raise self.refusal(t)
