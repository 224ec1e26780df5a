"""Runs networkx's own search on the live graph, and moves to a copy if the search proves far.

Each costly step waits until networkx has spent longer than that step takes. So whatever the queries
and the edits between them, the total stays within twice the time of networkx alone.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from math import inf
from time import thread_time
from typing import TYPE_CHECKING, Any, ClassVar

import networkx as nx
from networkx.classes.coreviews import AdjacencyView

from statesearch.errors import StateSearchError
from statesearch.graphs.query import Query, read_query

if TYPE_CHECKING:
    from statesearch.graphs.snapshot import Snapshot

NODE_WORK = 20  # work is counted in arcs, and expanding a node takes as long as this many
REVIEW_WORK = 1000  # the work between two looks at the clock
COMPILE_SECONDS = 0.8  # to import the compiler and compile one kind of search
COPY_SECONDS = 1.5e-6  # for each node and arc, until a copy has been timed
ANSWER_SECONDS = 2e-6  # for each node in the answer
# A search is far after this long, plus this share of the time to copy the graph. That is about
# twice as long as it takes to search the whole copy and compare it with the graph.
FAR_SECONDS, FAR_SHARE = 0.003, 1 / 12

# For each kind of search, how many more seconds of far searches must pass before it is compiled.
_compile_debts: defaultdict[object, float] = defaultdict(lambda: COMPILE_SECONDS)


def view_of(graph: Any, **attributes: object) -> Any:
    """A view with some attributes replaced. networkx's own views take far longer to make."""
    view = object.__new__(type(graph))
    vars(view).update(vars(graph), _graph=graph, __networkx_cache__=None, **attributes)
    return view


@dataclass
class _Account:
    """What is known of a graph, for one weight and direction.

    paid: the seconds of the far searches on the live graph since a copy was last made.
    patience: a search waits so many times `far_seconds` before it tries the copy. It doubles after
        a try in vain, and is 0 after an answer, which saved enough time to risk the next try.
    """

    copy_seconds: float
    copy: Snapshot | None = None
    paid: float = 0
    patience: int = 1

    @property
    def far_seconds(self) -> float:
        return FAR_SECONDS + FAR_SHARE * self.copy_seconds


class Transient(dict[object, Any]):
    """A dict for a graph's cache, which a pickle or a deep copy of the graph leaves empty."""

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, ()


def _account_of(graph: Any, query: Query) -> _Account | None:
    """It is kept in the cache, if any, which networkx clears when nodes or edges come or go."""
    # networkx does not clear the cache of a view, so find the graph that owns the rows.
    while any(
        query.rows is getattr(getattr(graph, "_graph", None), name, None)
        for name in ("_adj", "_pred")
    ):
        graph = graph._graph
    cache = getattr(graph, "__networkx_cache__", None)
    if cache is None or not nx.config.cache_converted_graphs:
        return None
    if not isinstance(accounts := cache.get("statesearch"), Transient):
        accounts = cache["statesearch"] = Transient()
    key = (query.rows is graph._adj, query.is_weighted, query.weight)
    size = 4 * len(query.rows)  # a guess, since it takes time to count the arcs
    account: _Account = accounts.setdefault(key, _Account(COPY_SECONDS * size))
    return account


class _Answered(Exception):
    """Ends networkx's search with the copy's answer, which is None if there is no path."""


class LiveSearch:
    """One call of a search function of networkx."""

    copies_at_once: ClassVar[bool] = (
        False  # for tests, whose graphs are too small to be copied otherwise
    )

    def __init__(self, function: Any, graph: Any, args: Any, kwargs: Any) -> None:
        self._function, self._graph, self._args, self._kwargs = function, graph, args, kwargs
        self._account: _Account | None = None
        self._began = thread_time()
        self.work = 0
        self.next_review: float = 0 if self.copies_at_once else REVIEW_WORK

    def run(self) -> Any:
        graph = self._graph
        # A filtered view, or a class with its own idea of neighbours, is never copied.
        if type(getattr(graph, "_adj", None)) is not dict or not isinstance(
            graph.adj, AdjacencyView
        ):
            return self._function(graph, *self._args, **self._kwargs)
        try:
            return self._on_rows(graph._adj, getattr(graph, "_pred", graph._adj))
        except _Answered as answered:
            (answer,) = answered.args
        finally:
            self._pay()
        if answer is None:  # without edges, networkx raises its own error at once
            return self._on_rows(defaultdict(dict), defaultdict(dict))
        return answer

    def _on_rows(self, outgoing: dict[Any, Any], incoming: dict[Any, Any]) -> Any:
        succ, pred = _CountedRows(outgoing, self), _CountedRows(incoming, self)
        view = view_of(
            self._graph, _adj=succ, _succ=succ, _pred=pred, adj=succ, succ=succ, pred=pred
        )
        return self._function(view, *self._args, **self._kwargs)

    def review(self) -> None:
        """Raises _Answered, or returns for the live search to go on."""
        self.next_review = inf
        if self._account is None:
            query = read_query(self._function, self._graph, self._args, self._kwargs)
            if not (query and (account := _account_of(self._graph, query))):
                return
            self._query, self._account = query, account
        query, account, seconds = self._query, self._account, thread_time() - self._began
        # A* or a bidirectional search may be near although the copy's Dijkstra is far.
        patience = account.patience if query.is_plain_dijkstra else max(account.patience, 1)
        if seconds < max(patience, 1) * account.far_seconds and not self.copies_at_once:
            self.next_review = self.work + REVIEW_WORK
            if patience:
                return
        try:
            if copy := account.copy or self._new_copy(account, query):
                self._try(copy, account, query, seconds / max(self.work, 1))
        except StateSearchError:  # an edit, weights that it cannot take, no compiler, or no memory
            account.copy, account.patience = None, 1
        self._began = thread_time() - seconds  # only time in networkx counts towards making a copy

    def _try(self, copy: Snapshot, account: _Account, query: Query, rate: float) -> None:
        """Search the copy first: that is quick, and shows whether it is worth comparing.

        rate: networkx's seconds for a unit of work.
        """
        account.patience = 2 * account.patience or 1
        found = copy.search(query)
        work = found.stats.expanded * NODE_WORK + found.stats.generated
        saved = work * rate - copy.nodes_in(found) * ANSWER_SECONDS
        if saved >= account.far_seconds or self.copies_at_once:
            weights = copy.compare(query)
            if copy.agrees_with_networkx(query, found):
                account.patience = 0 if query.is_plain_dijkstra else 1
                raise _Answered(copy.answer(query, found, weights))

    def _new_copy(self, account: _Account, query: Query) -> Snapshot | None:
        if not self._is_worth_copying(account, query):
            return None
        size = len(query.rows) + sum(map(len, query.rows.values()))
        account.copy_seconds = max(account.copy_seconds, COPY_SECONDS * size)
        if not self._is_worth_copying(account, query):
            return None
        from statesearch.graphs.snapshot import Snapshot  # near queries need none of its imports

        account.paid = _compile_debts[query.kind] = 0
        began = thread_time()
        account.copy = copy = Snapshot(self._graph, query)
        account.copy_seconds = thread_time() - began
        return copy

    def _is_worth_copying(self, account: _Account, query: Query) -> bool:
        if _compile_debts[query.kind] > 0:
            # If the caller named this backend and set no priority, compile without waiting.
            priority: Any = nx.config.backend_priority
            return self.copies_at_once or "statesearch" not in priority.algos
        return self.copies_at_once or account.paid >= 2 * account.copy_seconds

    def _pay(self) -> None:
        account, seconds = self._account, thread_time() - self._began
        if account and not account.copy and seconds >= account.far_seconds:
            if _compile_debts[self._query.kind] > 0:
                _compile_debts[self._query.kind] -= seconds
            else:
                account.paid += seconds


class _CountedRows:
    """Stands in for a graph's dict of neighbours, and counts the work of the search on it."""

    def __init__(self, rows: dict[Any, Any], search: LiveSearch) -> None:
        self._rows, self._search = rows, search

    def __getitem__(self, node: object) -> Any:
        search, row = self._search, self._rows[node]
        if search.work >= search.next_review:
            search.review()
        search.work += NODE_WORK + len(row)
        return row
