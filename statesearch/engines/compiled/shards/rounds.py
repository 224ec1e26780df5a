"""Leads a team of shards through a search, the cheapest layer first.

In a round all shards expand, and then all store. No move is on its way between two rounds, so the
lowest key that any shard holds is a lower bound, and a goal within it is an optimal one.
"""

from __future__ import annotations

from collections.abc import Generator
from math import ceil, inf
from typing import Any

from statesearch.core.budget import LimitReached
from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.model import Model
from statesearch.engines.compiled.host.audit import check_path
from statesearch.engines.compiled.host.readout import path_in
from statesearch.engines.compiled.kernels.sharded.base import WIDE_LAYER
from statesearch.engines.compiled.shards.shard import ShardReport
from statesearch.engines.compiled.shards.table import ShardedVisits
from statesearch.engines.compiled.shards.team import Team
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.nodes import ROOT
from statesearch.engines.compiled.storage.plan import Plan

STARTS = -1  # the key of the round that sends them
# Go back to one core if the rounds exceed FREE_ROUNDS + moves / WIDE_LAYER.
FREE_ROUNDS = 512
# A* may run straight to the goal through its last layer, with a round for each move. To waste
# little on the way, a shard expands this many nodes in a round, plus a share of those before.
FIRST_EXPANSIONS, SHARE = 1024, 1 / 64


class TooNarrow(Exception):
    """The rounds have been so small that one core would be faster."""


class Rounds:
    """One search by a team, as far as its first goal."""

    def __init__(
        self, team: Team, plan: Plan, model: Model, context: SearchContext, may_be_narrow: bool
    ) -> None:
        self._free_rounds = inf if may_be_narrow else FREE_ROUNDS
        self._team, self._plan, self._model, self._context = team, plan, model, context
        self._reports: list[ShardReport] = []
        self._limit: str | None = None
        self._visits = ShardedVisits(team, plan)
        self._nearest = (INFINITY, 0, ROOT)  # an estimate, a shard and a node

    def run(self) -> Slices:
        """Raises TooNarrow, and what the shards raise. Only recorded visits keep the team open."""
        context, is_kept = self._context, False
        try:
            limit = yield from self._search()
            if limit != "max_seconds":  # which may have left an index half built
                self._team.call("audit")
            context.closest = self._path_to(*self._nearest[1:]).copy
            if context.terms.record:
                self._team.finish()
                context.visits, is_kept = self._visits, True
            if limit:
                raise LimitReached(limit)
        finally:
            if not is_kept:
                self._team.close()

    def _search(self) -> Generator[Found | None, None, str | None]:
        """Returns the limit that has ended it, if any."""
        context, key = self._context, STARTS
        rounds, tested = 0, STARTS
        while True:
            rounds += 1
            if key > tested and not self._plan.kernel.TESTS_ON_EXPANSION:
                tested = key
                self._expand(key, only_test=True)
            if not any(report.goal for report in self._reports):
                self._expand(key)
            for shard, report in enumerate(self._reports):
                if report.goal:
                    node, cost = report.goal
                    path = self._path_to(shard, node)
                    check_path(self._model, context.terms.costs, path, cost)
                    yield Found(cost, path.copy)
                    raise RuntimeError("a shared search cannot go on to a second goal")
            if not self._limit:
                self._absorb()
            key = max(key, min(report.lowest_key for report in self._reports))
            if self._limit or key == INFINITY:
                return self._limit
            if rounds > self._free_rounds + context.generated // WIDE_LAYER:
                raise TooNarrow
            try:
                yield None
            except LimitReached as reached:
                return reached.limit

    def _expand(self, key: int, only_test: bool = False) -> None:
        context, team, before = self._context, self._team, self._reports
        most = FIRST_EXPANSIONS + int(SHARE * context.expanded / team.size)
        most = 0 if only_test else most if self._model.heuristic else 1 << 32
        self._note(team.call("expand", key, most))
        context.lower_bound = self._plan.costs.decode(key) if key > 0 else 0
        for shard, (old, new) in enumerate(zip(before, self._reports, strict=False)):
            self._visits.add(shard, new.visits - old.visits, new.visit_cost)
            if new.expanded > old.expanded and new.nearest[0] <= self._nearest[0]:
                self._nearest = new.nearest[0], shard, new.nearest[1]

    def _absorb(self) -> None:
        """Near `max_states` the shards take turns, so that each knows what room is left."""
        team, context = self._team, self._context
        moves = sum(report.sent for report in self._reports)
        if context.stored + moves <= context.terms.max_states:
            self._note(team.call("absorb", moves) if moves else self._reports)
            return
        for shard in range(team.size):
            reports = self._reports.copy()
            room = ceil(context.terms.max_states) - context.stored
            [reports[shard]] = team.call("absorb", room, only=shard)
            self._note(reports)

    def _note(self, reports: list[ShardReport]) -> None:
        context, self._reports = self._context, reports
        context.expanded = sum(report.expanded for report in reports)
        context.generated = sum(report.generated for report in reports)
        context.stored = sum(report.stored for report in reports)
        context.memory = self._team.memory([report.memory for report in reports])
        self._limit = next((report.limit for report in reports if report.limit), None)

    def _path_to(self, shard: int, node: int) -> list[Any]:
        rows = []
        while node != ROOT:
            [(row, shard, node)] = self._team.call("link", node, only=shard)
            rows.append(row)
        return (
            path_in(self._plan, self._model, list(zip(*rows, strict=True)), len(rows))
            if rows
            else []
        )
