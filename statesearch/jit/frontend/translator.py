"""One pass over a function and all that it calls. This puts the parts together."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from statesearch.jit.binding.reader import ObjectReader
from statesearch.jit.builtins.buffering import Buffering
from statesearch.jit.frontend import calls, expressions, statements
from statesearch.jit.frontend.outlining import Outliner
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.facts import Facts
from statesearch.jit.ir.flow import OpenPath
from statesearch.jit.ir.value import Each, Hint, Keywords, Value
from statesearch.jit.kinds import joins
from statesearch.jit.kinds.hosts import BoundMethod, Intrinsic
from statesearch.jit.kinds.iteration import Stream, Unroll, iterate
from statesearch.jit.kinds.numbers import Bool
from statesearch.jit.library import sequences


class Translator(SyntaxWalker):
    def __init__(self, facts: Facts, reader: ObjectReader) -> None:
        super().__init__(facts, reader.recipe.lessons)
        self._reader = reader
        self._outliner = Outliner(self)

    def evaluate(self, node: ast.expr) -> Value:
        return expressions.evaluate(self, node)

    def test(self, node: ast.expr) -> Ref:
        return expressions.test(self, node)

    def execute(self, body: Sequence[ast.stmt]) -> None:
        for node in body:
            statements.execute(self, node)

    def assign(self, target: ast.expr, value: Value) -> None:
        statements.assign(self, target, value)

    def call_host(self, host: Any, args: Sequence[Value], keywords: Keywords) -> Value:
        return calls.call_host(self, host, args, keywords)

    def call_outlined(self, key: Hashable, body: Callable[..., Value], *args: Value) -> Value:
        return self._outliner.call(key, body, args)

    def join(self, first: Value, second: Value) -> Value:
        return joins.join(first, second)

    def coerce(self, value: Value, shape: Value) -> Value:
        return joins.coerce(self, value, shape)

    def constant(self, obj: object) -> Value:
        return self._reader.constant(self, obj)

    def ours(self, obj: object) -> Value:
        return self._reader.ours(self, obj)

    def read(self, host: Any, fetch: str, key: Any = None, constant: bool = False) -> Value:
        return self._reader.read(self, host, fetch, key, constant)

    def require(self, host: Any, fetch: str, key: Any = None) -> Any:
        return self._reader.require(host, fetch, key)

    def pin(self, hint: Hint) -> int:
        return self._reader.pin(hint)

    def known_texts(self) -> set[str]:
        return self._reader.texts

    def bound(self, function: Value, owner: Value) -> Value:
        return BoundMethod(function, owner)

    def intrinsic(self, method: Callable[..., Value]) -> Value:
        return Intrinsic(method, method.__name__.removeprefix("py_"), is_method=True)

    def flag(self, ref: Ref) -> Value:
        return Bool(ref)

    def search(self, items: Value, item: Value) -> Ref:
        return self.truth(self.run_library(sequences.has_item, items, item))

    def meet(self, exits: list[OpenPath]) -> Value:
        """Iterators of different paths cannot be joined, but lists of their items can."""
        results = self.results(exits)
        if not any(isinstance(each, Stream) for each in results) or all(
            each is results[0] for each in results
        ):
            return super().meet(exits)
        buffering = Buffering(self)
        drained: list[OpenPath] = []
        for path in exits:
            items = self.reopen(path)
            self.run(
                drained,
                partial(buffering.drain, items)
                if isinstance(items, Stream)
                else partial(self.storable, items),
            )
        whole = self.land(drained)

        def feed(each: Each, unroll: Unroll) -> None:
            with buffering.items_in_use():
                iterate(self, whole, each, unroll)

        return Stream.of(self, feed, vague=True)
