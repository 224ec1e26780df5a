"""Chooses which parts of a state are numbered: elements of sets, names, and wide masks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Sequence
from typing import Any

from statesearch.jit.binding.layout import NUMBER_BITS, Layout
from statesearch.jit.binding.numbering import Numbering
from statesearch.jit.binding.universe import Universe
from statesearch.jit.ir.rows import Encoder
from statesearch.jit.ir.value import NEVER, NONE, Value
from statesearch.jit.kinds.bit_sets import BitSet
from statesearch.jit.kinds.enums import Member
from statesearch.jit.kinds.numbered import Numbered, with_fields
from statesearch.jit.kinds.numbers import Bool, Int
from statesearch.jit.kinds.strings import TEXT, Character, Text
from statesearch.jit.kinds.tables import Table
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.unions import Union
from statesearch.jit.kinds.wide import WideInt

# Not tuples of any length, such as towers of blocks: there are too many of those.
_PLAIN = (Int, Bool, Member, Character, Text, Tuple, Union)
_MOST_VALUES = 3 << NUMBER_BITS - 2  # a packed field keeps a quarter of its range for negative ints
_MOST_ELEMENT_WORDS = 16
_USUAL_WIDTH, _MOST_WIDTH = 4, 16  # of a bit set, in words
_LEAST_REPEATS = 8  # texts that the examples repeat so often are names, and not boards
_LEAST_MASK_WORDS = 16  # fewer are quicker to store than to look up


class _Seen(list[Any]):
    """Stands for a numbering, to collect the values that the examples have in some fields."""

    def encode(self, value: Any) -> int:
        self.append(value)
        return 0


def number_parts(layout: Layout, examples: Sequence[Any]) -> None:
    """Fields of one shape share a numbering. The examples must fit the layout."""
    seen: dict[Value, _Seen] = defaultdict(_Seen)

    def watched(part: Value) -> Value:
        return Numbered(part, seen[part]) if isinstance(part, Table | Text) else part

    watching = with_fields(layout.shape, watched)
    for example in examples if seen else ():
        watching.encode(example, Encoder(exact=False))
    layout.may_number = True
    names = seen.get(TEXT, _Seen())
    if names and _LEAST_REPEATS * len(set(names)) <= len(examples):
        numbering = Numbering(_layout_of(TEXT, names), _MOST_VALUES, len(layout.numberings))
        layout.numberings += (numbering,)
    _number_sets_and_masks(layout, seen, ())
    if layout.numberings:
        layout.room = Layout.LEAST_ROOM
        layout.widen(layout.shape, examples)


def number_new_parts(layout: Layout, earlier: Value) -> None:
    """After the shape has widened: masks may be wider, and sets that were empty have elements."""
    if layout.may_number:
        settled = {part.key for part in earlier.parts() if isinstance(part, Table)}
        if NEVER not in settled:
            settled = {part.key for part in layout.shape.parts() if isinstance(part, Table)}
        _number_sets_and_masks(layout, {}, settled | {each.shape for each in layout.numberings})


def _number_sets_and_masks(
    layout: Layout, seen: dict[Value, _Seen], settled: Container[Value]
) -> None:
    """settled: the shapes of the elements and masks that are to stay as they are."""
    universes: dict[Value, Universe | None] = {}
    masks: list[WideInt] = []

    def choose(part: Value) -> Value:
        if isinstance(part, WideInt):
            masks.append(part)
        if not isinstance(part, Table) or part.cls is not frozenset or part.key in settled:
            return part
        if part not in universes:
            universes[part] = _universe_for(part.key, seen.get(part, []), len(layout.numberings))
            layout.numberings += tuple(filter(None, [universes[part]]))
        return BitSet.blank(universes[part]) if universes[part] else part

    shape = with_fields(layout.shape, choose)
    if len(masks) > 2 and sum(len(mask.words) for mask in masks) >= _LEAST_MASK_WORDS:
        for mask in dict.fromkeys(masks):
            if mask not in settled:
                numbering = Numbering(_layout_of(mask, []), _MOST_VALUES, len(layout.numberings))
                layout.numberings += (numbering,)
    layout.shape = shape


def _universe_for(shape: Value, sets: list[frozenset[Any]], position: int) -> Universe | None:
    """The examples show only some of the elements, so there is room for thrice as many."""
    parts = [part for part in shape.parts() if part is not NONE]
    if not parts or not all(isinstance(x, _PLAIN) and x.faithful(False) for x in parts):
        return None
    elements = list(frozenset().union(*sets))
    # A bit set should not be much longer than the list of its elements.
    most_words = min(max(max(map(len, sets), default=0) // 4, _USUAL_WIDTH), _MOST_WIDTH)
    needed_words = 3 * len(elements) // 64 + 1
    if needed_words > 2 * most_words:
        return None
    layout = _layout_of(shape, elements)
    if not 0 < layout.size <= _MOST_ELEMENT_WORDS:
        return None
    return Universe(layout, 64 * min(needed_words, most_words), position, 64 * most_words)


def _layout_of(shape: Value, examples: list[Any]) -> Layout:
    layout = Layout("part of a state")
    layout.widen(shape, examples)
    layout.room, layout.assumes = 2 * layout.room, False
    return layout
