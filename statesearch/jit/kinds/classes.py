"""Python's look-up of attributes and special methods on a user's class.

It is done on the real class, and the code is tied to what it finds. Whatever is not modelled,
such as a descriptor of another type or `__getattribute__`, is refused.
"""

from __future__ import annotations

import dataclasses
import functools
from collections import namedtuple
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat
from types import (
    BuiltinFunctionType,
    FunctionType,
    MemberDescriptorType,
    MethodDescriptorType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import UNSET, BoundMethod, Value, with_article

ABSENT = object()
CACHED = type(functools.cache(len))
FIELD_GETTER = type(namedtuple("Sample", "field").field)  # type: ignore[attr-defined]

_BUILT_IN = (WrapperDescriptorType, MethodDescriptorType)
# The special methods that a NamedTuple may have and still act as a plain tuple.
_HARMLESS = {"__repr__", "__str__", "__format__", "__new__", "__getnewargs__", "__annotate_func__"}


def declared(cls: type, name: str, after: type | None = None) -> Any:
    """What the first class in the MRO has under this name, with no descriptor applied."""
    bases = cls.__mro__[cls.__mro__.index(after) + 1 :] if after else cls.__mro__
    return next((vars(base)[name] for base in bases if name in vars(base)), ABSENT)


def look_up(t: Context, cls: type, name: str) -> Any:
    return t.objects.require(t.objects.constant(cls), "declared", name)


def is_generated(method: object) -> bool:
    """Whether dataclasses or namedtuple wrote this method."""
    function = getattr(method, "__func__", method)
    if not isinstance(function, FunctionType):
        return False
    home = str(function.__globals__.get("__name__"))
    return (
        function.__code__.co_qualname.startswith("__create_fn__.")
        or home.startswith("namedtuple_")
        or function.__code__.co_qualname.startswith("namedtuple.<locals>.")
    )


def generated_fields(cls: type, name: str) -> tuple[dataclasses.Field[Any], ...] | None:
    """The fields of the dataclass for which this method of `cls` was generated."""
    home = next((base for base in cls.__mro__ if name in vars(base)), object)
    generated = "__dataclass_fields__" in vars(home) and is_generated(vars(home)[name])
    return dataclasses.fields(home) if generated else None


def is_written_in_python(cls: type) -> bool:
    """Whether an instance is no more than its attributes."""
    in_c = (
        base
        for base in cls.__mro__[:-1]
        if "__module__" not in vars(base) or "__new__" in vars(base)
    )
    return cls is SimpleNamespace or not any(
        isinstance(vars(base).get("__new__", len), BuiltinFunctionType) for base in in_c
    )


def is_named_tuple(cls: type) -> bool:
    return issubclass(cls, tuple) and isinstance(getattr(cls, "_fields", None), tuple)


def acts_as_tuple(cls: type) -> bool:
    """Whether code that takes this NamedTuple for a plain tuple still does the right thing."""
    own = (vars(base).items() for base in cls.__mro__ if base not in (tuple, object))
    return not any(
        name in ("index", "count") or (name.startswith("__") and name not in _HARMLESS)
        for members in own
        for name, member in members
        if (callable(member) or name == "__hash__") and name != "__replace__"
    )


def is_inherited(found: object, name: str, *bases: type) -> bool:
    """Whether this is the built-in method of that name, of `object` or one of `bases`."""
    return (
        isinstance(found, _BUILT_IN)
        and found.__name__ == name
        and found.__objclass__ in (object, *bases)
    )


def special(t: Context, owner: Value, cls: type, name: str, *bases: type) -> Value | None:
    """A special method that somebody wrote. None if the kind's own meaning holds."""
    found = look_up(t, cls, name)
    if found is ABSENT or is_generated(found) or is_inherited(found, name, *bases):
        return None
    if found is None:
        raise t.fail(f"uses {name} of {with_article(cls.__name__)}, which has none")
    return _bind(t, owner, cls, name, found)


def attribute(
    t: Context, owner: Value, cls: type, name: str, own: Callable[[str], Value], base: type = tuple
) -> Value | None:
    """None for a built-in or generated method. `own` gives an instance's attribute, or UNSET."""
    if not is_inherited(
        look_up(t, cls, "__getattribute__"), "__getattribute__", base, SimpleNamespace
    ):
        raise Unsupported(f"uses {with_article(cls.__name__)}, which has its own __getattribute__")
    found = look_up(t, cls, name)
    if name == "__class__" and found is vars(object)[name]:
        return t.objects.constant(cls)
    is_slot = isinstance(found, MemberDescriptorType) and found.__name__ == name
    if not is_slot and any(hasattr(type(found), hook) for hook in ("__set__", "__delete__")):
        return _bind(t, owner, cls, name, found)
    held = own(name)
    if held is UNSET and (is_generated(found) or isinstance(found, _BUILT_IN)):
        return None

    def from_class() -> Value:
        if found is not ABSENT and not is_slot:
            return _bind(t, owner, cls, name, found)
        raise Unsupported(f"reads {name} of {with_article(cls.__name__)}, which has none")

    if UNSET not in held.alternatives():
        return held
    return held.split(t, lambda each: from_class() if each is UNSET else each)


def member(t: Context, owner: Value, cls: type, name: str) -> Value:
    """What the class gives for an instance that has no attributes of its own."""
    return _bind(t, owner, cls, name, look_up(t, cls, name))


def inherited(t: Context, owner: Value, cls: type, after: type, name: str) -> Value:
    """`super(after, owner).name`."""
    found = t.objects.require(t.objects.constant(cls), "inherited", (name, after))
    if found is ABSENT:
        raise Unsupported(f"reads {name} of super(), which has none")
    return _bind(t, owner, cls, name, found)


def _bind(t: Context, owner: Value, cls: type, name: str, found: Any) -> Value:
    """What a class's member gives for an instance."""
    kind = type(found)
    if kind in (FunctionType, CACHED) or found is object.__init__ or found is object.__setattr__:
        return BoundMethod(t.objects.constant(found), owner)
    if kind is property and found.fget:
        return t.call(t.objects.constant(found.fget), owner)
    if kind is functools.cached_property:
        return t.call(t.objects.constant(found.func), owner)
    if kind is staticmethod:
        return t.objects.constant(found.__func__)
    if kind is classmethod:
        return BoundMethod(t.objects.constant(found.__func__), t.objects.constant(cls))
    if kind is FIELD_GETTER:
        return owner.get_item(t, t.objects.constant(found.__reduce__()[1][0]))
    if not hasattr(kind, "__get__") and found is declared(cls, name):
        return t.objects.read(t.objects.constant(cls), "attribute", name, constant=True)
    what = with_article(cls.__name__)
    raise Unsupported(f"uses {name} of {what}, which is {with_article(kind.__name__)}")


def is_equal_by_identity(cls: type) -> bool:
    return declared(cls, "__eq__") is object.__eq__ and cls.__hash__ is not None


class Missing:
    """Stands for an attribute or a key that an object lacks."""


MISSING = Missing()


def stored_names(cls: type, objects: Sequence[Any]) -> list[str]:
    """The attributes that any of these instances may have of its own."""
    bases = (base for base in reversed(cls.__mro__) if "__slots__" in vars(base))
    members = chain.from_iterable(vars(base).items() for base in bases)
    slots = [name for name, member in members if isinstance(member, MemberDescriptorType)]
    return list(dict.fromkeys(chain(slots, *_dicts(cls, objects))))


def stored(cls: type, objects: Sequence[Any], name: str) -> list[Any]:
    """That attribute of each, or MISSING, with no code of the class run."""
    member = declared(cls, name)
    if isinstance(member, MemberDescriptorType) and "__slots__" in vars(member.__objclass__):
        return [_slot(member, each) for each in objects]
    if not cls.__dictoffset__:
        return [MISSING] * len(objects)
    return list(map(dict.get, _dicts(cls, objects), repeat(name), repeat(MISSING)))


def _dicts(cls: type, objects: Sequence[Any]) -> Iterable[Any]:
    return map(object.__getattribute__, objects, repeat("__dict__")) if cls.__dictoffset__ else ()


def _slot(member: Any, obj: object) -> object:
    try:
        return member.__get__(obj)
    except AttributeError:
        return MISSING
