"""Making an instance of a class, as calling the class does."""

from __future__ import annotations

import dataclasses
import enum
import inspect
from collections.abc import Sequence
from functools import lru_cache
from types import FunctionType
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.exceptions import UNCAUGHT
from statesearch.jit.ir.value import UNSET, Keywords, Value, with_article
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.enums import Member
from statesearch.jit.kinds.instances import Instance, NewInstance
from statesearch.jit.kinds.numbers import Int
from statesearch.jit.kinds.tuples import Tuple

# The keyword under which a call passes a dict whose keys may vary at run time.
SPREAD = "**"


@lru_cache(maxsize=256)
def _signature(function: Any) -> inspect.Signature:
    """The signature without annotations, which Python 3.14 would evaluate on reading."""
    bare = FunctionType(function.__code__, {}, None, function.__defaults__, function.__closure__)
    bare.__kwdefaults__ = function.__kwdefaults__
    return inspect.signature(bare)


def construct(t: Context, cls: type, args: Sequence[Value], keywords: Keywords) -> Value:
    """`cls(*args, **keywords)`, for a class that is not built in."""
    what = with_article(cls.__name__)
    call = classes.look_up(t, type(cls), "__call__")
    if call is vars(enum.EnumType)["__call__"] and len(args) == 1 and not keywords:
        return args[0].split(t, lambda value: Member.with_value(t, cls, value))
    if call is not vars(type)["__call__"]:
        raise Unsupported(f"builds {what}, whose metaclass has its own __call__")
    new, init = (classes.look_up(t, cls, name) for name in ("__new__", "__init__"))
    if classes.is_named_tuple(cls) and classes.is_generated(new) and init is object.__init__:
        given = _bound(t, cls, new.__func__, args, keywords)
        return Tuple(tuple([_argument(t, given, name, new.__func__) for name in given]), cls)
    if new is not object.__new__ or inspect.isabstract(cls) or hasattr(cls, "__del__"):
        raise Unsupported(f"builds {what}, which is no NamedTuple, dataclass or plain class")
    new = NewInstance.of(t, Instance(cls))
    if classes.is_generated(init):
        _initialize(t, new, init, args, keywords)
    elif init is not object.__init__:
        t.call(classes.member(t, new, cls, "__init__"), *args, **keywords)
    elif args or keywords:
        raise t.fail(f"builds {what} from the wrong arguments")
    if not classes.is_generated(classes.look_up(t, cls, "__setattr__")):
        return new
    instance = new.storable(t)  # it is frozen
    del t.variables[new.site]
    return instance


def _bound(
    t: Context, cls: type, function: Any, args: Sequence[Value], keywords: Keywords
) -> dict[str, Value]:
    """Each parameter after the first, with UNSET where its default holds."""
    signature = _signature(function)
    if table := keywords.get(SPREAD):  # it must have just the fields that are not given otherwise
        keywords = {name: value for name, value in keywords.items() if name != SPREAD}
        names = [
            name for name in list(signature.parameters)[1 + len(args) :] if name not in keywords
        ]
        t.check(t.holds("==", t.length(table), Int(len(names))), "gives only some fields by **")
        with t.exceptions.handled_by(UNCAUGHT):
            keywords |= {name: t.get_item(table, t.objects.constant(name)) for name in names}
    try:
        given = signature.bind(UNSET, *args, **keywords).arguments
    except TypeError:
        raise t.fail(f"builds {with_article(cls.__name__)} from the wrong arguments") from None
    return {name: given.get(name, UNSET) for name in list(signature.parameters)[1:]}


def _argument(t: Context, given: Keywords, name: str, function: Any) -> Value:
    default = _signature(function).parameters[name].default
    return t.objects.constant(default) if given[name] is UNSET else given[name]


def _initialize(
    t: Context, new: NewInstance, init: Any, args: Sequence[Value], keywords: Keywords
) -> None:
    """What the `__init__` of a dataclass does."""
    given = _bound(t, new.cls, init, args, keywords)
    fields = classes.generated_fields(new.cls, "__init__") or ()
    frozen = classes.is_generated(classes.look_up(t, new.cls, "__setattr__"))
    for field in fields:
        if given.get(field.name, UNSET) is UNSET and callable(field.default_factory):
            value = t.call(t.objects.constant(field.default_factory))
        elif field.init:
            value = _argument(t, given, field.name, init)
        elif field.default is not dataclasses.MISSING:
            value = t.objects.constant(field.default)
        else:
            continue
        (new.set_plainly if frozen else new.set_attribute)(t, field.name, value)
    if "__post_init__" in init.__code__.co_names:
        only_given = [name for name in given if name not in {field.name for field in fields}]
        more = [_argument(t, given, name, init) for name in only_given]
        t.call(t.attribute(new, "__post_init__"), *more)
