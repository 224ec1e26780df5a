"""Making instances, and the built-ins that ask about classes and attributes."""

from __future__ import annotations

import copy
import dataclasses
import enum
import inspect
from abc import ABCMeta
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from types import FunctionType, UnionType
from typing import Any

from statesearch.jit.builtins.unpacking import unpacked
from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.flow import ref_of
from statesearch.jit.ir.value import NONE, UNSET, Keywords, Value, kind_of_value, with_article
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.enums import Member, members_of
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.instances import Draft, Instance
from statesearch.jit.kinds.iteration import Stream
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.numbers import Bool, Int, Number
from statesearch.jit.kinds.spans import AnyTuple
from statesearch.jit.kinds.text import known_text
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.unions import Union
from statesearch.jit.library import lists, primitives, sequences
from statesearch.jit.library.dicts import DataMapping

# The keyword under which a call passes a dict whose keys only a run can tell.
SPREAD = "**"


@lru_cache(maxsize=256)
def _signature(function: Any) -> inspect.Signature:
    """Of a copy with no annotations: since Python 3.14, reading those would evaluate them."""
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
    draft = Draft.of(t, Instance(cls))
    if classes.is_generated(init):
        _initialize(t, draft, init, args, keywords)
    elif init is not object.__init__:
        t.call(classes.member(t, draft, cls, "__init__"), *args, **keywords)
    elif args or keywords:
        raise t.fail(f"builds {what} from the wrong arguments")
    if not classes.is_generated(classes.look_up(t, cls, "__setattr__")):
        return draft
    instance = draft.storable(t)  # it is frozen
    del t.variables[draft.site]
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
        with t.handled_by((None,)):
            keywords |= {name: t.get_item(table, t.constant(name)) for name in names}
    try:
        given = signature.bind(UNSET, *args, **keywords).arguments
    except TypeError:
        raise t.fail(f"builds {with_article(cls.__name__)} from the wrong arguments") from None
    return {name: given.get(name, UNSET) for name in list(signature.parameters)[1:]}


def _argument(t: Context, given: Keywords, name: str, function: Any) -> Value:
    default = _signature(function).parameters[name].default
    return t.constant(default) if given[name] is UNSET else given[name]


def _initialize(
    t: Context, draft: Draft, init: Any, args: Sequence[Value], keywords: Keywords
) -> None:
    """What the `__init__` of a dataclass does."""
    given = _bound(t, draft.cls, init, args, keywords)
    fields = classes.generated_fields(draft.cls, "__init__") or ()
    frozen = classes.is_generated(classes.look_up(t, draft.cls, "__setattr__"))
    for field in fields:
        if given.get(field.name, UNSET) is UNSET and callable(field.default_factory):
            value = t.call(t.constant(field.default_factory))
        elif field.init:
            value = _argument(t, given, field.name, init)
        elif field.default is not dataclasses.MISSING:
            value = t.constant(field.default)
        else:
            continue
        (draft.set_plainly if frozen else draft.set_attribute)(t, field.name, value)
    if "__post_init__" in init.__code__.co_names:
        only_given = [name for name in given if name not in {field.name for field in fields}]
        more = [_argument(t, given, name, init) for name in only_given]
        t.call(t.attribute(draft, "__post_init__"), *more)


def _changes(t: Context, old: Keywords, changes: Keywords) -> Keywords:
    """The fields after `**changes`. A dict's value for a field must be of that field's sort."""
    table = changes.pop(SPREAD, None)
    if changes.keys() - old.keys():
        raise t.fail("replaces a field that is not there")
    if table is None:
        return old | changes
    used: Value = Int(0)
    for name in [name for name in old if name not in changes]:
        present = t.contains(table, key := t.constant(name))
        new = partial(lambda key, like: _like(t, t.get_item(table, key), like), key, old[name])
        changes[name] = t.choose(present, new, partial(old.get, name))
        used = t.operate("+", used, Bool(present))
    t.check(t.holds("==", used, t.length(table)), "replaces a field that is not there")
    return old | changes


def _like(t: Context, value: Value, model: Value) -> Value:
    def check(each: Value) -> Value:
        shapes = t.storable(model).shape(), t.storable(each).shape()
        if len(t.join(*shapes).alternatives()) > len(shapes[0].alternatives()) and all(
            s.leaves() for s in shapes
        ):
            raise t.fail("gives a field another kind of value, by a name that comes from data")
        return each

    return value.split(t, check)


def _replaced(t: Context, record: Value, /, **changes: Value) -> Value:
    """A NamedTuple's `_replace`."""
    assert isinstance(record, Tuple)
    if not classes.is_generated(classes.look_up(t, record.cls, "_make")):
        raise record.refusal(t, "copies {}, which has its own _make")
    old = dict(zip(record.cls._fields, record.fields, strict=True))  # type: ignore[attr-defined]
    return Tuple(tuple(_changes(t, old, changes).values()), record.cls)


def _replace(t: Context, obj: Value, /, **changes: Value) -> Value:
    def replace(each: Value) -> Value:
        cls = _class_of(t, each)
        if not dataclasses.is_dataclass(cls):
            raise t.fail("calls replace on something other than a dataclass")
        names = [field.name for field in dataclasses.fields(cls) if field.init]
        old = {name: UNSET if name in changes else t.attribute(each, name) for name in names}
        return construct(t, cls, (), _changes(t, old, dict(changes)))

    return obj.split(t, replace)


def _fields_of(t: Context, obj: Value) -> Keywords:
    """Those of a NamedTuple, or of a dataclass whose fields `astuple` would not copy."""
    cls: Any = _class_of(t, obj)
    if isinstance(obj, Tuple) and classes.is_named_tuple(cls):
        return dict(zip(cls._fields, obj.fields, strict=True))
    if not dataclasses.is_dataclass(cls):
        raise obj.refusal(t, "takes the fields of {}")
    values = {
        field.name: t.storable(t.attribute(obj, field.name)) for field in dataclasses.fields(cls)
    }
    if not all(map(_is_immutable, values.values())):
        raise obj.refusal(t, "takes the fields of {}, which holds objects or collections")
    return values


def _copy(t: Context, obj: Value, /) -> Value:
    hooks = ("__copy__", "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__")
    source = obj.now(t) if isinstance(obj, Draft) else t.storable(obj)
    if not isinstance(source, Instance):
        return t.call(t.attribute(obj, "copy"))
    if any(getattr(source.cls, name, None) is not getattr(object, name, None) for name in hooks):
        raise obj.refusal(t, "copies {}, which has its own way to be copied")
    return Draft.of(t, source)


def _deepcopy(t: Context, obj: Value, /) -> Value:
    """Python copies a list that is held twice only once, so this must see which lists are one."""
    obj = t.storable(obj)
    if _is_immutable(obj):
        return obj
    if obj.types() == (list,) and all(map(_is_immutable, obj.children())):
        return t.run_library(list, obj)
    if obj.types() in ((dict,), (set,)) and all(map(_is_immutable, obj.entries.children())):  # type: ignore[attr-defined]
        return t.call(t.attribute(obj, "copy"))
    if isinstance(obj, List) and obj.cls is list:
        [row] = obj.children()
        if isinstance(row, List) and all(map(_is_immutable, row.children())):
            return t.run_library(lists.copy_rows, obj)
    raise obj.refusal(t, "calls deepcopy on {}; copy by hand, as in [row[:] for row in rows]")


def _is_immutable(value: Value) -> bool:
    simple = (int, float, complex, str, bytes, tuple, type(None), enum.Enum)
    return all(
        isinstance(part, Union)
        or (part.types() and all(issubclass(c, simple) for c in part.types()))
        for part in value.parts()
    )


def _class_of(t: Context, value: Value) -> type:
    types = value.types()
    if (
        len(types) != 1
        or types[0] in (AnyTuple, DataMapping)
        or (isinstance(value, Number) and any(value.flavor[:3]))
    ):
        raise value.refusal(t, "asks for the type of {} that may have several")
    return types[0]


def _type(t: Context, value: Value, /) -> Value:
    def of_number(each: Value) -> Value:
        return t.constant(_class_of(t, each))

    return value.split(
        t, lambda x: x.cases(t, of_number) if isinstance(x, Number) else of_number(x)
    )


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
        if isinstance(each, Stream) and not each.vague:
            types = (type(iter(())),) if all(type(cls) is type for cls in among) else ()
        unsure = isinstance(each, Number) and (each.flavor.numpy or each.flavor.vague)
        if unsure and any(map(_may_be_number, among)):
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

    def by_cases(each: Value, among: Value) -> Value:
        ask = partial(test, among=tuple(_classes(among)))
        return each.cases(t, ask) if isinstance(each, Number) else ask(each)

    return wanted.split(t, lambda among: value.split(t, lambda each: by_cases(each, among)))


def _may_be_number(cls: type) -> bool:
    return issubclass(cls, int | float) or type(cls) is ABCMeta or cls.__module__ == "numpy"


def by_name(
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
    texts, names = t.known_texts() | {""}, _attribute_names(t, owner)
    likely = [
        each
        for each in names
        if not each.startswith("__")
        and any(each[:cut] in texts and each[cut:] in texts for cut in range(len(each)))
    ]
    if not likely:
        raise owner.refusal(t, "asks for an attribute of {} by a name that is put together")
    choices = Tuple(tuple(map(t.constant, likely)))

    def among_likely() -> Value:
        tag = t.run_library(sequences.index_of, choices, name)
        chosen = Union(ref_of(tag), tuple(map(Int, range(len(likely)))))
        return chosen.split(t, lambda position: use(likely[int(ref_of(position))]))

    def otherwise() -> Value | None:
        others = Tuple(tuple([t.constant(each) for each in names if each not in likely]))
        t.check(t.negate(t.contains(others, name)), "asks for an attribute by an unforeseen name")
        return absent

    if absent is None or not _lists_all_attributes(_class_of(t, owner)):
        return among_likely()
    return t.choose(t.contains(choices, name), among_likely, otherwise)


def _lists_all_attributes(cls: type) -> bool:
    return not hasattr(cls, "__getattr__") and classes.declared(cls, "__dir__") is object.__dir__


def _attribute_names(t: Context, owner: Value) -> list[str]:
    held = owner.now(t) if isinstance(owner, Draft) else owner
    if isinstance(held, Host):
        return list(t.require(held, "attribute names"))
    own = held.names if isinstance(held, Instance) else ()
    return list(dict.fromkeys((*own, *dir(_class_of(t, held)))))


def _has(t: Context, owner: Value, name: str) -> Value:
    if isinstance(owner, Host):
        return Bool(int(t.require(owner, "has", name)))
    cls, held = _class_of(t, owner), owner.now(t) if isinstance(owner, Draft) else owner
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

    return obj.split(t, lambda owner: by_name(t, name, owner, partial(get, owner), default))


def _hasattr(t: Context, obj: Value, name: Value, /) -> Value:
    return obj.split(t, lambda owner: by_name(t, name, owner, partial(_has, t, owner), Bool(0)))


def _setattr(t: Context, obj: Value, name: Value, value: Value, /) -> Value:
    return by_name(t, name, obj, lambda known: obj.set_attribute(t, known, value))


def _set_plainly(t: Context, obj: Value, name: Value, value: Value, /) -> Value:
    if not isinstance(obj, Draft):
        return _setattr(t, obj, name, value)
    return by_name(t, name, obj, lambda known: obj.set_plainly(t, known, value))


@kind_of_value
class Super(Value):
    """What `super()` gives."""

    owner: Value
    after: type

    def attribute(self, t: Context, name: str) -> Value:
        cls = _class_of(t, self.owner)
        if not issubclass(cls, self.after):
            raise Unsupported("calls super() in a class method")
        return classes.inherited(t, self.owner, cls, self.after, name)

    def storable(self, t: Context) -> Value:
        raise Unsupported("keeps super() for later")


def _any_class(t: Context, first: Host, second: Value) -> Value:
    """`int | str`."""
    if second is not NONE and not isinstance(second, Host):
        raise first.refusal(t, "applies | to {}")
    return t.ours(first.obj | getattr(second, "obj", None))


INTRINSICS: dict[object, Callable[..., Value]] = {
    callable: lambda t, value, /: Bool(int("__call__" in dir(_class_of(t, value)))),
    getattr: _getattr,
    hasattr: _hasattr,
    isinstance: _isinstance,
    setattr: _setattr,
    type: _type,
    object.__init__: lambda t, obj, /: NONE,
    object.__setattr__: _set_plainly,
    copy.copy: _copy,
    copy.deepcopy: _deepcopy,
    dataclasses.asdict: lambda t, obj, /: t.run_library(dict, **_fields_of(t, obj)),
    dataclasses.astuple: lambda t, obj, /: Tuple(tuple(_fields_of(t, obj).values())),
    dataclasses.replace: _replace,
    primitives.as_dict: lambda t, obj, /: t.run_library(dict, **_fields_of(t, obj)),
    primitives.any_class: _any_class,
    primitives.made: lambda t, cls, items: Tuple(unpacked(t, items, len(cls.obj._fields)), cls.obj),
    primitives.members: lambda t, cls: Tuple(tuple(map(t.constant, members_of(cls.obj)))),
    primitives.replaced: _replaced,
}
