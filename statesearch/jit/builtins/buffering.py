"""Generators that must be run to their end at once, where Python takes an item at a time.

That gives the same items only if the generator changes nothing that was there before it, and
nothing that it read changes until its items are taken. Anything else is refused.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from statesearch.jit.errors import Unreachable, Unsupported
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.facts import ListType
from statesearch.jit.ir.value import Value
from statesearch.jit.kinds.lists import List

_INTERLEAVES = "changes what a generator uses, when that is zipped or chosen at run time"


class Buffering:
    """Watches over the generators that are run early."""

    def __init__(self, t: Context) -> None:
        self._t = t
        self._read: list[Hashable] = []
        self._since = 0

    def drain(self, items: Value) -> List:
        t, effects = self._t, self._t.effects
        reads, writes, births = len(effects.reads), len(effects.writes), len(effects.births)
        before = set(t.variables)
        result = List.collect(t, items)
        fresh = effects.births[births:]

        def is_old(key: Hashable) -> bool:
            if isinstance(key, ListType):
                return key not in fresh or key in effects.births[:births]
            return key in before

        if any(map(is_old, effects.writes[writes:])):
            raise Unsupported(_INTERLEAVES)
        self._read += filter(is_old, effects.reads[reads:])
        self._since = len(effects.writes)
        return result

    @contextmanager
    def items_in_use(self) -> Iterator[None]:
        """Around the loop over the items."""
        try:
            yield
        except Unreachable:
            self._check()
            raise
        self._check()

    def _check(self) -> None:
        if any(key in self._read for key in self._t.effects.writes[self._since :]):
            raise Unsupported(_INTERLEAVES)
