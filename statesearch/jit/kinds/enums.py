"""Members of an Enum. A member is its position in its class; a Flag is its bits."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Iterator
from dataclasses import field
from functools import cache
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.arithmetic import BITWISE
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.exceptions import UNCAUGHT
from statesearch.jit.ir.rows import Columns, Encoder
from statesearch.jit.ir.value import I64, UNSET, Items, Value, ref_of
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.numbers import Int
from statesearch.jit.library import sequences


@cache
def members_of(cls: Any) -> tuple[Any, ...]:
    return tuple(cls)


@cache
def _positions(cls: Any) -> dict[int, int]:
    return {id(member): position for position, member in enumerate(members_of(cls))}


def code_of(member: Any) -> int:
    """What stands for a member in compiled code."""
    cls: Any = type(member)
    return int(member._value_ if issubclass(cls, enum.Flag) else _positions(cls)[id(member)])


def codes_of(cls: Any, members: Iterable[Any]) -> list[int]:
    """`code_of` for many members of one class."""
    if issubclass(cls, enum.Flag):
        return list(map(code_of, members))
    return list(map(_positions(cls).__getitem__, map(id, members)))


def _all_flags(cls: Any) -> int | None:
    """What `~` flips in a Flag. None unless each bit of each member is a member too."""
    if cls._flag_mask_ != cls._singles_mask_:
        return None
    return int((~cls(0))._value_) if isinstance(~cls(0), cls) else None


def column(cls: type, name: str | None) -> tuple[object, ...]:
    """An attribute of each member, or its `str`."""
    return tuple(str(each) if name is None else getattr(each, name) for each in members_of(cls))


class Member(Value):
    """A member of the Enum `cls`. `ref` is what `code_of` gives for it."""

    ref: Ref = field(metadata=I64)
    cls: Any

    @classmethod
    def with_value(cls, t: Context, kind: type, value: Value) -> Value:
        """`kind(value)`."""
        if value.types() == (kind,):
            return value
        if issubclass(kind, enum.Flag):
            bits, known = ref_of(t.run_library(int, value)), kind._flag_mask_  # type: ignore[attr-defined]
            t.check(t.holds("==", t.operate("&", Int(bits), Int(known)), value), "makes no flag")
            return cls(bits, kind)
        values = t.objects.read(t.objects.constant(kind), "members", "_value_", constant=True)
        is_plain = classes.look_up(t, kind, "_missing_") is vars(enum.Enum)["_missing_"]
        with t.exceptions.handled_by(t.exceptions.handlers if is_plain else UNCAUGHT):
            return cls(ref_of(t.run_library(sequences.index_of, values, value)), kind)

    @property
    def _is_flag(self) -> bool:
        return issubclass(self.cls, enum.Flag)

    @property
    def _base(self) -> type:
        """The type that is mixed in, as int is in an IntEnum; or `object`."""
        base: type = self.cls._member_type_
        return base

    def _column(self, t: Context, name: str | None) -> Value:
        if self._is_flag:
            if name != "_value_":
                raise self.refusal(t, f"reads {name or 'the text'} of {{}}")
            return Int(self.ref)
        if name and isinstance(self.ref, int):
            return t.objects.read(
                t.objects.constant(self.cls), "member", (self.ref, name), constant=True
            )
        return t.objects.read(
            t.objects.constant(self.cls), "members", name, constant=True
        ).get_item(t, Int(self.ref))

    def special(self, t: Context, name: str) -> Value | None:
        if getattr(classes.declared(self.cls, name), "__module__", None) == "enum":
            return None
        return classes.special(t, self, self.cls, name, self._base)

    def attribute(self, t: Context, name: str) -> Value:
        found = classes.look_up(t, self.cls, name)
        if name in ("name", "value") and found is vars(enum.Enum)[name]:
            return self._column(t, f"_{name}_")
        if name in self.cls.__members__:
            return t.attribute(t.objects.constant(self.cls), name)
        held = [name in vars(member) for member in members_of(self.cls)]
        if any(held) and not all(held):
            raise self.refusal(t, f"reads {name} of {{}}, which only some members have")
        if classes.is_inherited(found, name, self._base):
            return t.attribute(self.primitive(t), name)
        own = lambda _: self._column(t, name) if any(held) else UNSET  # noqa: E731
        return classes.attribute(t, self, self.cls, name, own, self._base) or Value.attribute(
            self, t, name
        )

    def primitive(self, t: Context) -> Value:
        if self._base is object:
            return self
        if self._base not in (int, float, str, tuple):
            raise self.refusal(t, f"uses {{}} as {self._base.__name__}")
        if self._is_flag:
            return Int(self.ref)
        return t.objects.read(t.objects.constant(self.cls), "mixed in", constant=True).get_item(
            t, Int(self.ref)
        )

    def _mixed_in(self, t: Context, what: str) -> Value:
        if self._base is object:
            raise self.refusal(t, f"{what} {{}}")
        return self.primitive(t)

    def truth(self, t: Context) -> Ref:
        if self._is_flag:
            return t.icmp("ne", self.ref, 0)
        return 1 if self._base is object else t.truth(self.primitive(t))

    def hash(self, t: Context) -> Ref:
        if self.special(t, "__eq__") or self.special(t, "__hash__"):
            raise self.refusal(t, "uses {} as a key, which has its own __eq__ or __hash__")
        return self.ref if self._base is object else t.hash(self.primitive(t))

    def identical(self, t: Context, other: Value) -> Ref | None:
        if isinstance(other, Member) and other.cls is self.cls:
            return t.icmp("eq", self.ref, other.ref)
        return None

    def text(self, t: Context) -> Value:
        plain = all(format(each) == str(each) for each in members_of(self.cls))
        return self._column(t, None) if plain and not self._is_flag else Value.text(self, t)

    def unary(self, t: Context, symbol: str) -> Value:
        if self._is_flag and symbol == "~":
            everything = _all_flags(self.cls)
            if everything is None:
                raise self.refusal(t, "applies ~ to {}, whose members are not single bits")
            beyond = t.operate("&", Int(self.ref), Int(~self.cls._flag_mask_))
            t.check(t.negate(t.truth(beyond)), "applies ~ to a flag with bits of no member")
            return Member(ref_of(t.operate("^", Int(self.ref), Int(everything))), self.cls)
        return t.unary(symbol, self._mixed_in(t, f"applies {symbol} to"))

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        alike = isinstance(other, Member) and other.cls is self.cls
        if alike and symbol in ("==", "!="):
            return t.operate(symbol, Int(self.ref), Int(ref_of(other)))
        if self._is_flag and symbol in BITWISE:
            if not alike or (symbol != "|" and _all_flags(self.cls) is None):
                raise self.refusal(t, f"applies {symbol} to {{}} and {other.describe()}")
            return Member(ref_of(t.operate(symbol, Int(self.ref), Int(ref_of(other)))), self.cls)
        return None if self._base is object else t.operate(symbol, self.primitive(t), other)

    def reflected(self, t: Context, symbol: str, other: Value) -> Value | None:
        if self._base is object or (self._is_flag and symbol in BITWISE):
            return self.binary(t, symbol, other) if self._is_flag else None
        return t.operate(symbol, other, self.primitive(t))

    def length(self, t: Context) -> Value:
        if self._is_flag:
            return Int(self.ref).py_bit_count(t)
        return t.length(self._mixed_in(t, "takes the length of"))

    def items(self, t: Context) -> Items:
        return t.items(self._mixed_in(t, "goes over"))

    def get_item(self, t: Context, index: Value) -> Value:
        return t.get_item(self._mixed_in(t, "indexes"), index)

    def contains(self, t: Context, item: Value) -> Ref:
        if self._is_flag:
            return t.holds("==", t.operate("&", self, item), item)
        return t.contains(self._mixed_in(t, "searches"), item)

    def check_row(self) -> None:
        if isinstance(classes.declared(self.cls, "__eq__"), type(code_of)):
            raise Unsupported(f"is {self.describe()}, which has its own __eq__")

    def encode(self, obj: Any, row: Encoder) -> None:
        if self._base is object and type(obj) is not self.cls:
            raise TypeError(obj)
        row.word(code_of(self.cls(obj)))

    def decode(self, columns: Columns) -> Iterator[Any]:
        return map(
            self.cls if self._is_flag else members_of(self.cls).__getitem__, columns.column()
        )
