"""What turns a kernel into a shard: one that stores only the places that hash to it.

A shard takes two kinds of step. In one it expands its part of the cheapest layer, and writes each
move into the outbox for the shard that owns it. In the other it receives and stores such moves.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from statesearch.core.context import OneCore, SearchContext
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import GO_ON, LOOKAHEAD, KernelState
from statesearch.engines.compiled.storage.index import hash_of
from statesearch.engines.compiled.storage.nodes import ROOT
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import (
    TICKS_PER_SLICE,
    HalfWords,
    Record,
    Words,
    read_words,
    record,
    ticks,
    unchecked,
    within,
    wrapping,
    write_words,
)

# More reasons to come back to Python.
STEP_OVER, OUTBOX_FULL, NEEDS_TICKET = range(100, 103)
OWNER_BITS = 16
RECEIVED_AT_ONCE = 512  # there is always room for so many pending moves
# Sharing pays once the average layer has this many moves for each core.
WIDE_LAYER = 2048

# A mixin cannot inherit a record, or it would hide the fields of the class that it is mixed into.
if TYPE_CHECKING:
    Mixin = KernelState
else:
    Mixin = object


@wrapping
def owner_of(key: tuple[int, ...], shards: int) -> int:
    """The shard of a place. It goes by the low bits of the hash, and the index by the high."""
    return (hash_of(key) & (1 << OWNER_BITS) - 1) * shards >> OWNER_BITS


def is_wide(context: SearchContext, layers: int) -> bool:
    return context.generated >= WIDE_LAYER * max(context.terms.settings.cores, 4) * max(layers, 1)


@record
class Exchange(Record):
    """The moves that leave and reach a shard. A message is a parent, perhaps a cost, and a row."""

    shards: int  # 0 while the search has one core
    layers: int  # how many it has begun in that time
    outbox: Words  # a part for each shard
    part: int  # the words of each part
    filled: Words  # by shard: the words that are in its part
    nearly_full: int  # a part that has this many words ends the step
    stop_at: int  # so does this count of expansions
    receiving: int
    inbox: Words
    read: int  # the words of the inbox that have been received
    codes: Words  # by message, of those that are being received: the hash of its place
    rivals: Words  # and the node that is most likely there
    sender: int
    senders: HalfWords  # by node: the shard that has its parent


class Sharded(Mixin):
    """What the shards of all searches by layers do. The `step` of a received move is its cost."""

    CAN_SHARE = True
    exchange: Exchange

    def take_from_layer(self, model: Model, plan: Plan) -> int:
        """As `take`, but STEP_OVER once the layer has no more nodes here."""
        raise NotImplementedError

    def is_regular(self, move: Move) -> bool:
        """Whether a move may be sent with no further check."""
        return True

    @wrapping
    def take(self, model: Model, plan: Plan) -> int:
        if not self.exchange.shards:
            before = self.bound
            outcome = super().take(model, plan)
            self.exchange.layers += self.bound != before
            return outcome
        if self.expanded >= self.exchange.stop_at or ticks() > TICKS_PER_SLICE:
            return STEP_OVER
        return self.take_from_layer(model, plan)

    def try_fast_path(self, model: Model, plan: Plan, move: Move) -> bool:
        if self.exchange.shards:
            move = plan.packed(move)
            return move.fits and self.is_regular(move) and self.send(model, plan, move) == GO_ON
        return super().try_fast_path(model, plan, move)

    def may_batch(self, model: Model) -> bool:
        return not self.exchange.shards and super().may_batch(model)

    @unchecked
    @wrapping
    def send(self, model: Model, plan: Plan, move: Move) -> int:
        exchange = self.exchange
        if self.COMPARES_COSTS:
            cost, is_float = self.nodes.cost_after(plan, move)
            message = (2 * move.parent + is_float, cost, *move.row)
        else:
            is_float = self.nodes.is_float(plan, move.parent) | move.is_float
            message = (2 * move.parent + is_float, *move.row)
        owner = owner_of(plan.key(model, move), exchange.shards)
        filled = exchange.filled[owner]
        if filled >= exchange.nearly_full:
            exchange.stop_at = 0
            if filled + len(message) > exchange.part:
                return OUTBOX_FULL
        write_words(exchange.outbox, owner * exchange.part + filled, message)
        exchange.filled[owner] = filled + len(message)
        return GO_ON

    @unchecked
    @wrapping
    def receive(self, model: Model, plan: Plan) -> bool:
        """Most moves are repeats, and to find that out takes two cache misses: a slot and a row.

        So three steps follow one another through the messages, and each fetches what the next
        will read. Fetches made in a burst would be dropped by the processor.
        """
        exchange, header = self.exchange, 2 if self.COMPARES_COSTS else 1
        if (
            not exchange.receiving
            or exchange.read == len(exchange.inbox)
            or ticks() > TICKS_PER_SLICE
        ):
            return False
        size = header + plan.packing.size
        count = min(RECEIVED_AT_ONCE, (len(exchange.inbox) - exchange.read) // size)

        def move_in(number: int) -> Move:
            message = read_words(exchange.inbox, exchange.read + number * size, size)
            row, cost = message[header:], message[1] if self.COMPARES_COSTS else 0
            return Move(message[0] >> 1, row, cost, message[0] & 1 > 0)

        for first in range(count + 2 * LOOKAHEAD):
            if first < count:
                exchange.codes[first] = code = hash_of(plan.key(model, move_in(first)))
                self.index.prefetch_slot(code)
            if within(second := first - LOOKAHEAD, count):
                code = exchange.codes[second]
                exchange.rivals[second] = self.fetch_rival(plan, code) if self.index.hashed else -1
            if (third := first - 2 * LOOKAHEAD) >= 0:
                move = move_in(third)
                if not self._is_repeat(model, plan, move, exchange.rivals[third]):
                    self.pending.push(move, self.generated, exchange.codes[third])
        exchange.read += count * size
        return True

    def _is_repeat(self, model: Model, plan: Plan, move: Move, rival: int) -> bool:
        """Whether `rival` shows that `offer` would turn the move away."""
        if model.dominance is not None or rival < 0 or self.nodes.row(plan, rival) != move.row:
            return False
        return not self.COMPARES_COSTS or self.nodes.costs[rival] <= move.step

    def as_start(self, move: Move) -> Move:
        """A shard cannot read another's nodes, so it stores a move as a start with a cost."""
        return move._replace(parent=ROOT if self.exchange.shards else move.parent)

    @wrapping
    def adopt(self, node: int, parent: int) -> None:
        """Note where a move that was stored as a start really came from."""
        if self.exchange.shards:
            self.nodes.parents[node], self.exchange.senders[node] = parent, self.exchange.sender

    # Set-up and readout, which run in Python.

    def begin_shard(self, model: Model, plan: Plan) -> None:
        """Set up what a shard needs beside `begin`."""

    def open_layer(self, plan: Plan, key: int) -> None:
        """No shard has a node with a lower key than this."""
        raise NotImplementedError

    def lowest_key(self, plan: Plan) -> int:
        """That of the nodes that wait here; INFINITY if there are none."""
        raise NotImplementedError

    def report(self, plan: Plan, context: SearchContext, outcome: int) -> None:
        super().report(plan, context, outcome)
        has_fast_path = not plan.resources.size or self.index.is_ranked
        if has_fast_path and not self.index.hashed and not context.terms.settings.cluster:
            context.one_core = OneCore.DENSE
        else:
            context.one_core = None if is_wide(context, self.exchange.layers) else OneCore.NARROW
