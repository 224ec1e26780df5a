"""One pass over a function and all that it calls. This puts the parts together."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial

from statesearch.jit.binding.reader import ObjectReader
from statesearch.jit.builtins.buffering import Buffering
from statesearch.jit.frontend import calls, expressions, statements
from statesearch.jit.frontend.outlining import Outliner
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.facts import Facts
from statesearch.jit.ir.flow import OpenPath
from statesearch.jit.ir.value import Each, Value
from statesearch.jit.kinds import joins
from statesearch.jit.kinds.iteration import Stream, Unroll, iterate
from statesearch.jit.kinds.numbers import Bool


class Translator(SyntaxWalker):
    """Supplies what the lower layers declare, and cannot import because it is built on them."""

    evaluate = expressions.evaluate
    test = expressions.test
    execute = statements.execute
    assign = statements.assign
    call_host = calls.call_host
    coerce = joins.coerce
    join = staticmethod(joins.join)
    flag = staticmethod(Bool)

    def __init__(self, facts: Facts, reader: ObjectReader) -> None:
        super().__init__(facts, reader.recipe.lessons, reader)
        reader.t = self
        self.refusals, self.python_calls = [], []
        self.memos = {}
        self._outliner = Outliner(self)

    def call_outlined(self, key: Hashable, body: Callable[..., Value], *args: Value) -> Value:
        return self._outliner.call(key, body, *args)

    def finish(self) -> None:
        """Fill the placeholders that depend on the whole pass."""
        for finisher in (*self._outliner.finishers, *self.effects.finishers):
            finisher()

    def meet(self, exits: list[OpenPath]) -> Value:
        """Iterators of different paths cannot be joined, but lists of their items can."""
        results = self.results(exits)
        has_iterator = any(isinstance(each, Stream) for each in results)
        if not has_iterator or all(each is results[0] for each in results):
            return super().meet(exits)
        buffering = Buffering(self)
        drained: list[OpenPath] = []
        for path in exits:
            items = self.reopen(path)
            keep = buffering.drain if isinstance(items, Stream) else self.storable
            self.run(drained, partial(keep, items))
        whole = self.land(drained)

        def feed(each: Each, unroll: Unroll) -> None:
            with buffering.items_in_use():
                iterate(self, whole, each, unroll)

        return Stream.of(self, feed, maybe_collection=True)
