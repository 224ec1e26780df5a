"""The operators and methods of sets. A set that is built here keeps the order of arrival."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from statesearch.jit.library.hash_table import append, clear, find, pop_entry, remove_at, table_of
from statesearch.jit.library.primitives import (
    by_kind,
    combined,
    entries_of,
    frozen,
    hash_of,
    hashable,
    index_address,
    is_bit_set,
    looked_at,
    mixed,
    new_table,
)
from statesearch.jit.library.table_classes import KEYS
from statesearch.jit.memory import outlined, wrapping

ANY_ORDER = True  # each function here is as if marked `any_order`


def contains(table: Any, key: Any, /) -> bool:
    looked_at(table)
    return find(table, key) >= 0


def _is_set(value: Any) -> bool:
    return isinstance(value, (set, frozenset, KEYS))


def snapshot(elements: Any) -> Any:
    """As a frozenset, with no copy. Code for those can be shared, as their shapes are few."""
    return by_kind(_as_frozenset, elements)


def _as_frozenset(elements: Any) -> Any:
    if is_bit_set(elements):
        return elements
    if not _is_set(elements):
        elements = new_set(elements)
    looked_at(elements)
    return new_table(frozenset, frozen(entries_of(elements)), index_address(elements))


def _of_distinct(cls: type, elements: Iterable[Any]) -> Any:
    return table_of(cls, [(hashable(element), None) for element in elements])


def _like(model: Any, result: frozenset[Any]) -> Any:
    """A result has the class of the left operand."""
    return result if isinstance(model, frozenset) else _of_distinct(set, result)


def new_set(elements: Any = (), /) -> set[Any]:
    if _is_set(elements) or isinstance(elements, (dict, range)):
        return _of_distinct(set, elements)  # type: ignore[no-any-return]
    result: set[Any] = table_of(set, [])
    for element in elements:
        add(result, element)
    return result


def new_frozenset(elements: Any = (), /) -> Any:
    if isinstance(elements, frozenset):
        return elements
    return _of_distinct(frozenset, elements) if _is_set(elements) else snapshot(elements)


def add(elements: Any, element: Any, /) -> None:
    if find(elements, element) < 0:
        append(elements, element, None)


def discard(elements: Any, element: Any, /) -> None:
    if (position := find(elements, element)) >= 0:
        remove_at(elements, position)


def remove(elements: Any, element: Any, /) -> None:
    if (position := find(elements, element)) < 0:
        raise KeyError("removes from a set what is not in it")
    remove_at(elements, position)


@outlined
def _union(left: Any, right: Any) -> Any:
    entries = [(element, None) for element in left]
    entries.extend((element, None) for element in right if element not in left)
    return table_of(frozenset, entries)


@outlined
def _difference(left: Any, right: Any) -> Any:
    return _of_distinct(frozenset, (element for element in left if element not in right))


@outlined
def _intersection(left: Any, right: Any) -> Any:
    """As in CPython, the smaller set is gone over and gives the elements."""
    if len(left) < len(right):
        entries = [(element, None) for element in left if element in right]
    else:
        entries = [(element, None) for element in right if element in left]
    return table_of(frozenset, entries)


def _symmetric(left: Any, right: Any) -> Any:
    return _union(_difference(left, right), _difference(right, left))


@outlined
def _within(left: Any, right: Any) -> bool:
    return len(left) <= len(right) and all(element in right for element in left)


@outlined
def _disjoint(left: Any, right: Any) -> bool:
    if len(left) < len(right):
        return not any(element in right for element in left)
    return not any(element in left for element in right)


def on_tables(operation: Callable[..., Any], left: Any, right: Any) -> Any:
    return operation(left, snapshot(right))


def _fold(combine: Callable[..., Any], first: Any, others: tuple[Any, ...]) -> Any:
    result = snapshot(first)
    for other in others:
        result = combined(combine, result, other)
    return _like(first, result)


def _operator(combine: Callable[..., Any], left: Any, right: Any) -> Any:
    if not (_is_set(right) or isinstance(left, KEYS)):
        return NotImplemented
    result = combined(combine, left, right)
    return _like(right if isinstance(right, KEYS) else left, result)


def _compare(small: Any, large: Any, strictly: bool = False, equally: bool = False) -> Any:
    if not (_is_set(small) and _is_set(large)):
        return NotImplemented
    if (strictly and len(small) == len(large)) or (equally and len(small) != len(large)):
        return False
    return combined(_within, small, large)


def _unequal(left: Any, right: Any) -> Any:
    return not _compare(left, right, equally=True) if _is_set(right) else NotImplemented


def update(elements: Any, /, *others: Iterable[Any]) -> None:
    for other in others:
        for element in other:
            add(elements, element)


def _become(elements: Any, combine: Callable[..., Any], others: tuple[Any, ...]) -> None:
    result = _fold(combine, elements, others)
    clear(elements)
    for element in result:
        append(elements, element, None)


def difference_update(elements: Any, /, *others: Iterable[Any]) -> None:
    for other in others:
        for element in list(other):
            discard(elements, element)


def _in_place(elements: Any, change: Callable[..., Any], other: Any) -> Any:
    if not isinstance(other, (set, frozenset)):
        raise TypeError("applies an operator of sets to something else")
    change(other)
    return elements


@wrapping
def hash_of_set(elements: Iterable[Any]) -> int:
    code = 0
    for element in elements:
        code += mixed(mixed(1, hash_of(element)), 0)
    return code


KEYS_METHODS: dict[str, Callable[..., Any]] = {
    "__and__": lambda left, right: _operator(_intersection, left, right),
    "__contains__": contains,
    "__eq__": lambda left, right: _compare(left, right, equally=True),
    "__ge__": lambda left, right: _compare(right, left),
    "__gt__": lambda left, right: _compare(right, left, strictly=True),
    "__le__": lambda left, right: _compare(left, right),
    "__lt__": lambda left, right: _compare(left, right, strictly=True),
    "__ne__": _unequal,
    "__or__": lambda left, right: _operator(_union, left, right),
    "__sub__": lambda left, right: _operator(_difference, left, right),
    "__xor__": lambda left, right: _operator(_symmetric, left, right),
    "isdisjoint": lambda left, right, /: combined(_disjoint, left, right),
}
FROZEN_METHODS = KEYS_METHODS | {
    "copy": lambda elements, /: _like(elements, snapshot(elements)),
    "difference": lambda first, /, *others: _fold(_difference, first, others),
    "intersection": lambda first, /, *others: _fold(_intersection, first, others),
    "issubset": lambda left, right, /: combined(_within, left, right),
    "issuperset": lambda left, right, /: combined(_within, right, left),
    "symmetric_difference": lambda left, right, /: _fold(_symmetric, left, (right,)),
    "union": lambda first, /, *others: _fold(_union, first, others),
}
METHODS = FROZEN_METHODS | {
    "__iand__": lambda left, right: _in_place(left, left.intersection_update, right),
    "__ior__": lambda left, right: _in_place(left, left.update, right),
    "__isub__": lambda left, right: _in_place(left, left.difference_update, right),
    "__ixor__": lambda left, right: _in_place(left, left.symmetric_difference_update, right),
    "add": add,
    "clear": clear,
    "difference_update": difference_update,
    "discard": discard,
    "intersection_update": lambda elements, /, *others: _become(elements, _intersection, others),
    "pop": lambda elements, /: pop_entry(elements)[0],
    "remove": remove,
    "symmetric_difference_update": lambda left, right, /: _become(left, _symmetric, (right,)),
    "update": update,
}

FUNCTIONS: dict[object, Callable[..., Any]] = {set: new_set, frozenset: new_frozenset}


def _of_many(combine: Callable[..., Any], name: str) -> dict[object, Callable[..., Any]]:
    def unbound(sets: Any) -> Any:
        return _fold(combine, sets[0], sets[1:])

    bound: Callable[..., Any] = lambda first, others: _fold(combine, first, others)  # noqa: E731
    return {FROZEN_METHODS[name]: bound, vars(set)[name]: unbound, vars(frozenset)[name]: unbound}


# The methods that take any number of sets, given a list of those.
OF_ANY_NUMBER = {
    **_of_many(_difference, "difference"),
    **_of_many(_intersection, "intersection"),
    **_of_many(_union, "union"),
}
