"""The built-ins that ask about classes and attributes."""

from __future__ import annotations

import enum
import inspect
from abc import ABCMeta
from collections.abc import Callable, Iterable
from functools import partial
from types import UnionType
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import NONE, UNSET, Value, ref_of
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.enums import Member, members_of
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.instances import Instance, NewInstance
from statesearch.jit.kinds.iteration import Stream
from statesearch.jit.kinds.numbers import Bool, Int, Number
from statesearch.jit.kinds.references import Reference
from statesearch.jit.kinds.spans import AnyTuple
from statesearch.jit.kinds.strings import known_text
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.unions import Union
from statesearch.jit.library import primitives, sequences
from statesearch.jit.library.table_classes import DataMapping


def class_of(t: Context, value: Value) -> type:
    types = value.types()
    if (
        len(types) != 1
        or types[0] in (AnyTuple, DataMapping)
        or (isinstance(value, Number) and value.flavor.hides_type)
    ):
        raise value.refusal(t, "asks for the type of {} that may have several")
    return types[0]


def _by_type(t: Context, value: Value, use: Callable[[Value], Value]) -> Value:
    """As `split`, and also for an int and a float apart."""
    return value.split(t, lambda x: x.cases(t, use) if isinstance(x, Number) else use(x))


def _type(t: Context, value: Value, /) -> Value:
    return _by_type(t, value, lambda each: t.objects.constant(class_of(t, each)))


def _classes(value: Value) -> Iterable[type]:
    if isinstance(value, Tuple):
        return [cls for each in value.fields for cls in _classes(each)]
    obj: Any = getattr(value, "obj", None)
    wanted = obj.__args__ if isinstance(obj, UnionType) else [obj]
    if not all(type(cls) in (type, ABCMeta, enum.EnumType) for cls in wanted):
        raise Unsupported("calls isinstance with something other than plain classes")
    return wanted


def _isinstance(t: Context, value: Value, wanted: Value, /) -> Value:
    def test(each: Value, among: tuple[type, ...]) -> Value:
        types = each.types()
        if isinstance(each, Stream) and not each.maybe_collection:
            types = (type(iter(())),) if all(type(cls) is type for cls in among) else ()
        has_unknown_type = isinstance(each, Number) and (
            each.flavor.numpy or each.flavor.maybe_other_type
        )
        if has_unknown_type and any(map(_may_be_number, among)):
            broad = {int, float} <= set(among) and not each.flavor.numpy  # type: ignore[attr-defined]
            types = types if broad else ()
        if AnyTuple in types and any(issubclass(cls, tuple) and cls is not tuple for cls in among):
            types = ()
        if DataMapping in types:
            types = ()
        answers = {issubclass(cls, among) for cls in types}
        if len(answers) != 1:
            raise each.refusal(t, "asks for the type of {} that may have several")
        return Bool(int(answers.pop()))

    return wanted.split(t, lambda x: _by_type(t, value, partial(test, among=tuple(_classes(x)))))


def _may_be_number(cls: type) -> bool:
    return issubclass(cls, int | float) or type(cls) is ABCMeta or cls.__module__ == "numpy"


def _by_name(
    t: Context,
    name: Value,
    owner: Value,
    use: Callable[[str], Value | None],
    absent: Value | None = None,
) -> Value:
    """`use` an attribute's name. If it comes from data, each name that it may be is tried.

    absent: the result where the owner has no attribute of that name.
    """
    if (known := known_text(name)) is not None:
        return use(known) or NONE
    texts, names = t.objects.texts | {""}, _attribute_names(t, owner)
    likely = [
        each
        for each in names
        if not each.startswith("__")
        and any(each[:cut] in texts and each[cut:] in texts for cut in range(len(each)))
    ]
    if not likely:
        raise owner.refusal(t, "asks for an attribute of {} by a name that is put together")
    choices = Tuple(tuple(map(t.objects.constant, likely)))

    def among_likely() -> Value:
        tag = t.run_library(sequences.index_of, choices, name)
        chosen = Union(ref_of(tag), tuple(map(Int, range(len(likely)))))
        return chosen.split(t, lambda position: use(likely[int(ref_of(position))]))

    def otherwise() -> Value | None:
        others = Tuple(tuple([t.objects.constant(each) for each in names if each not in likely]))
        t.check(t.negate(t.contains(others, name)), "asks for an attribute by an unforeseen name")
        return absent

    if absent is None or not _lists_all_attributes(class_of(t, owner)):
        return among_likely()
    return t.choose(t.contains(choices, name), among_likely, otherwise)


def _lists_all_attributes(cls: type) -> bool:
    return not hasattr(cls, "__getattr__") and classes.declared(cls, "__dir__") is object.__dir__


def _by_value(t: Context, owner: Value) -> Value:
    if isinstance(owner, Reference):
        return owner.by_value(t)
    return owner.now(t) if isinstance(owner, NewInstance) else owner


def _attribute_names(t: Context, owner: Value) -> list[str]:
    held = _by_value(t, owner)
    if isinstance(held, Host):
        return list(t.objects.require(held, "attribute names"))
    own = held.names if isinstance(held, Instance) else ()
    return list(dict.fromkeys((*own, *dir(class_of(t, held)))))


def _has(t: Context, owner: Value, name: str) -> Value:
    if isinstance(owner, Host):
        return Bool(int(t.objects.require(owner, "has", name)))
    cls, held = class_of(t, owner), _by_value(t, owner)
    found = classes.look_up(t, cls, name)
    if hasattr(cls, "__getattr__") or isinstance(owner, Member):
        raise owner.refusal(t, "asks whether {} has an attribute")
    if found is not classes.ABSENT and not inspect.ismemberdescriptor(found):
        return Bool(1)
    own = held.own(name) if isinstance(held, Instance) else UNSET
    return own.split(t, lambda each: Bool(int(each is not UNSET)))


def _getattr(t: Context, obj: Value, name: Value, default: Value | None = None, /) -> Value:
    def get(owner: Value, known: str) -> Value:
        present = t.truth(_has(t, owner, known)) if default else 1
        return t.choose(present, lambda: t.attribute(owner, known), lambda: default)

    return obj.split(t, lambda owner: _by_name(t, name, owner, partial(get, owner), default))


def _hasattr(t: Context, obj: Value, name: Value, /) -> Value:
    return obj.split(t, lambda owner: _by_name(t, name, owner, partial(_has, t, owner), Bool(0)))


def _setattr(t: Context, obj: Value, name: Value, value: Value, /) -> Value:
    return _by_name(t, name, obj, lambda known: obj.set_attribute(t, known, value))


def _set_plainly(t: Context, obj: Value, name: Value, value: Value, /) -> Value:
    if not isinstance(obj, NewInstance):
        return _setattr(t, obj, name, value)
    return _by_name(t, name, obj, lambda known: obj.set_plainly(t, known, value))


class Super(Value):
    """What `super()` gives."""

    owner: Value
    after: type

    def attribute(self, t: Context, name: str) -> Value:
        cls = class_of(t, self.owner)
        if not issubclass(cls, self.after):
            raise Unsupported("calls super() in a class method")
        return classes.inherited(t, self.owner, cls, self.after, name)

    def storable(self, t: Context) -> Value:
        raise Unsupported("keeps super() for later")


def _any_class(t: Context, first: Host, second: Value) -> Value:
    """`int | str`."""
    if second is not NONE and not isinstance(second, Host):
        raise first.refusal(t, "applies | to {}")
    return t.objects.ours(first.obj | getattr(second, "obj", None))


INTRINSICS: dict[object, Callable[..., Value]] = {
    callable: lambda t, value, /: Bool(int("__call__" in dir(class_of(t, value)))),
    getattr: _getattr,
    hasattr: _hasattr,
    isinstance: _isinstance,
    setattr: _setattr,
    type: _type,
    object.__init__: lambda t, obj, /: NONE,
    object.__setattr__: _set_plainly,
    primitives.any_class: _any_class,
    primitives.members: lambda t, cls: Tuple(tuple(map(t.objects.constant, members_of(cls.obj)))),
}
