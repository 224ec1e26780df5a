"""Lists that compiled code makes and changes. Each place in the code has memory of its own."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from typing import TYPE_CHECKING

from statesearch.jit import iteration, library, native, sequences
from statesearch.jit.errors import Restart, Unsupported
from statesearch.jit.flow import Exit
from statesearch.jit.shapes import join, shape_of, without_local
from statesearch.jit.storage import as_seq, coerce, item_pointer, load_item, settled, store, widen
from statesearch.jit.values import NEVER, Int, List, Number, Opaque, Seq, Tuple, Value, describe

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

# The room for a list that grows at run time. Only what is used is ever backed by memory.
GROWING_WORDS = 1 << 21


def new(t: Translator) -> List:
    site = t.site("list")
    # A pass over a loop that was undone may have left a list at this site.
    t.lists[site] = fresh = List(site, t.name(), t.lessons.items.get(site, NEVER))
    t.env[site] = Int(0)
    return fresh


def collected(t: Translator, items: Value, unroll: int = 0) -> List:
    """`list(items)`."""
    fresh = new(t)
    extend(t, fresh, items, unroll)
    if count := iteration.expected_count(t, items):
        has_length(t, fresh, count)
    if isinstance(items, List | Seq):
        fresh.guess = items.guess
    return fresh


def has_length(t: Translator, target: List, count: Int) -> None:
    """Where a length follows from the data, a tuple or a row can later be made of the list."""
    length = as_seq(t, target).length.ref
    if count.hint and not isinstance(length, int):
        t.check(t.compare("eq", length, count.ref), "changes a list while copying it")
        t.env[target.site] = count


def extend(t: Translator, target: List, items: Value, unroll: int = 32) -> None:
    if items is target:
        items = as_seq(t, target)
    iteration.iterate(t, items, lambda item: append(t, target, item), unroll)


def append(t: Translator, target: List, value: Value) -> None:
    value = _admit(t, target, _row(t, value) if isinstance(value, List) else value)
    seq = as_seq(t, target)
    length = seq.length.ref
    room = GROWING_WORDS // max(len(target.item.leaves()), 1)
    t.check(t.compare("slt", length, room), f"makes a list of more than {room:,} items")
    if isinstance(length, int) and target.longest is not None:
        target.longest = max(target.longest, length + 1)
    else:
        target.longest, target.guess = None, target.guess or t.trips
    store(t, item_pointer(t, seq, length), value)
    t.env[target.site] = Int(t.plain("add", length, 1))


def _row(t: Translator, inner: List) -> Value:
    """A list moves into another one whole, and must not be used under its old name."""
    if inner.shared:
        raise Unsupported("nests a list that was chosen at run time")
    length = as_seq(t, inner).length
    known = isinstance(length.ref, int) or length.hint
    count = None if known else inner.guess
    items = sequences.fixed_items(t, inner, count, "nests lists of differing lengths")
    t.changed.append(inner.site)
    if not items or holds_rows(inner):
        raise Unsupported("nests lists that are empty, or more than two deep")
    t.env[inner.site] = Opaque("")
    return Tuple(items, list)


def holds_rows(target: List) -> bool:
    return isinstance(target.item, Tuple) and target.item.cls is list


def _is_labelled(t: Translator, value: Tuple) -> bool:
    """Whether this looks like a state, a cost and a label, whose length must not be guessed."""
    match value.items, t.subject:
        case (Tuple(ours), Number(), Seq(home="local")), Tuple(theirs):
            return len(ours) == len(theirs)
        case (Seq(kind="tuple"), Number(), Seq(home="local")), Tuple():
            return True
        case (Number(), Number(), Seq(home="local")), Number():
            return True
    return False


def _admit(t: Translator, target: List, value: Value) -> Value:
    """`value` in the shape of the list's items, which widens if it must."""
    if target.shared:
        raise Unsupported("changes a list that was chosen at run time")
    value = t.storable(value)
    if isinstance(value, Tuple) and _is_labelled(t, value):
        first = settled(t, value.items[0], t.subject)
        value = replace(value, items=(first, *value.items[1:]))
    else:
        value = settled(t, value, target.item)
    lost = Opaque("puts in a list something whose length is known only at run time", t.where)
    item = without_local(join(target.item, shape_of(value)), lost)
    t.changed.append(target.site)
    widen(t, target, item)
    return coerce(t, value, item)


def wants_to_change(t: Translator, owner: Value) -> None:
    """A list that several paths made can be changed if, next time, they are moved into one."""
    if (
        isinstance(owner, Seq)
        and (owner.kind, owner.home) == ("list", "local")
        and not t.lessons.moves_lists
    ):
        t.lessons.moves_lists = True
        raise Restart


def move_together(t: Translator, exits: list[Exit], key: Hashable) -> None:
    """If each path has another list under `key`, they all get a new one, and lose the old."""
    values = [path.env.get(key) for path in exits]
    sources = [each for each in values if isinstance(each, List) and not holds_rows(each)]
    if len(sources) < len(exits) or len(set(sources)) == 1 or any(each.shared for each in sources):
        return
    t.env = exits[0].env
    target = new(t)
    for path, source in zip(exits, sources, strict=True):
        t.block, t.env = path.block, path.env
        t.env[target.site] = Int(0)
        extend(t, target, source)
        t.env[key], t.env[source.site] = target, Opaque("")
        t.changed.append(source.site)
        path.block, path.env = t.block, t.env


def changeable(t: Translator, owner: Value) -> List:
    owner = t.usable(owner)
    if not isinstance(owner, List):
        wants_to_change(t, owner)
        raise Unsupported(f"changes {describe(owner)} that is data, or was chosen at run time")
    if owner.shared or holds_rows(owner):
        raise Unsupported("changes a list of lists, or one that was chosen at run time")
    return owner


def set_item(t: Translator, owner: Value, index: Value, value: Value) -> None:
    if isinstance(owner, Seq) and owner.home == "array":
        native.set_item(t, owner, index, value)
        return
    if isinstance(owner, Seq) and owner.kind == "row":
        if t.rows_shared:
            raise Unsupported("changes a list of lists after zipping or choosing a generator")
        t.changed.append(None)
        seq, value = owner, t.storable(value)
        if join(seq.item, shape_of(value)) != seq.item:
            raise Unsupported(f"puts {describe(value)} in an inner list of another kind of item")
        value = coerce(t, value, seq.item)
    else:
        target = changeable(t, owner)
        value = _admit(t, target, value)
        seq = as_seq(t, target)
    store(t, item_pointer(t, seq, sequences.position(t, index, seq.length.ref).ref), value)


def set_slice(t: Translator, owner: Value, bounds: list[Value], items: Value) -> None:
    target = changeable(t, owner)
    places = t.call_library(library.slice_range, as_seq(t, target).length, *bounds)
    t.call_library(library.overwrite, target, places, collected(t, items))


def pop_last(t: Translator, owner: Value) -> Value:
    target = changeable(t, owner)
    seq = as_seq(t, target)
    last = sequences.position(t, Int(-1), seq.length.ref)
    t.env[target.site] = last
    t.changed.append(target.site)
    return load_item(t, seq, last.ref)


def allocate(t: Translator) -> int:
    """Give each list its memory: the stack if it is short, else scratch. Returns scratch bytes."""
    used = 0
    for each in t.lists.values():
        words = GROWING_WORDS if each.longest is None else each.longest * len(each.item.leaves())
        if words <= 512:
            t.entry.insert(0, f"{each.pointer} = alloca i64, i64 {words}")
        else:
            t.entry.insert(0, f"{each.pointer} = getelementptr i64, ptr %scratch, i64 {used}")
            used += words + 72  # so that the heads of two lists do not share a cache set
    return 8 * used
