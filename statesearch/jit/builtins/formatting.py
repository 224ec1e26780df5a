"""f-strings, `format` and `%`. What cannot be formatted here may still serve as a label."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from string import Formatter

from statesearch.jit.builtins.showing import FORMAT, REPR, STR, shown
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import Opaque, Value
from statesearch.jit.kinds.numbers import PLAIN, Int
from statesearch.jit.kinds.strings import as_text, concatenate, known_text
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.wide import WideInt
from statesearch.jit.library import primitives, str_methods

_BASES = {"": 10, "d": 10, "b": 2, "o": 8, "x": 16}

# Matches "*>8", "+d" and "0{}b", where {} stands for a width that is given in a field.
_SPEC = (
    r"((?P<fill>[^{}])?(?P<side>[<>^]))?(?P<sign>\+?)(?P<zero>0?)"
    r"(?P<width>[0-9]*|\{\})(?P<base>[dbox]?)"
)


def _unknown(t: Context, what: str) -> Opaque:
    return Opaque(f"formats text with {what}; plain fields of ints and text would compile", t.where)


def assembled(t: Context, pieces: Sequence[Value]) -> Value:
    unknown = (
        part for piece in pieces for part in piece.alternatives() if isinstance(part, Opaque)
    )
    return next(unknown, None) or concatenate(t, [as_text(t, piece) for piece in pieces])


def field(t: Context, value: Value, spec: Sequence[Value], conversion: str | None = None) -> Value:
    """One replacement field. `spec` has the pieces of what follows the colon."""
    if conversion == "a" and not isinstance(value, Int):
        return _unknown(t, f"!{conversion}")
    known = [known_text(piece) for piece in spec]
    if all(each == "" for each in known):
        return shown(t, value, {None: FORMAT, "s": STR}.get(conversion, REPR))
    # A width may be given in a field of its own, as in f"{n:0{size}b}".
    widths = [piece for piece, each in zip(spec, known, strict=True) if each is None]
    form = re.fullmatch(_SPEC, "".join("{}" if x is None else x for x in known))
    is_int = isinstance(value, WideInt) or (isinstance(value, Int) and value.flavor == PLAIN)
    if not form or conversion or (form["side"] and form["zero"]):
        return _unknown(t, "a format that is not one of a width, a side, a sign and a base")
    if is_int:
        text = t.run_library(str_methods.digits, value, Int(_BASES[form["base"]]))
        text = t.run_library(_with_sign, text) if form["sign"] else text
    elif value.types() == (str,) and not (form["sign"] or form["zero"] or form["base"]):
        text = value
    else:
        return _unknown(t, f"a format for {value.describe()}")
    if not form["width"]:
        return text
    width = t.run_library(_width, widths[0]) if widths else Int(int(form["width"]))
    if form["zero"]:
        return t.call(t.attribute(text, "zfill"), width)
    fill, side = form["fill"] or " ", form["side"] or "<>"[is_int]
    return t.run_library(
        str_methods.aligned, text, width, t.objects.constant(fill), t.objects.constant(side)
    )


def _with_sign(digits: str) -> str:
    return digits if digits[0] == "-" else "+" + digits


def _width(field: str) -> int:
    if not field.isdigit() or (field[0] == "0" and len(field) > 1):
        raise ValueError("gives a format something other than a width")
    return int(field)


def _formatted(t: Context, template: Value, /, *args: Value, **keywords: Value) -> Value:
    if (known := known_text(template)) is None:
        return _unknown(t, "a template that is not a constant")
    pieces, unnamed = [], iter(range(len(args) + 1))
    given = {str(position): each for position, each in enumerate(args)} | keywords
    for plain, name, spec, conversion in Formatter().parse(known):
        pieces.append(t.objects.constant(plain))
        if name is not None:
            value = given.get(name or str(next(unnamed)))
            pieces.append(
                field(t, value, [t.objects.constant(spec)], conversion)
                if value
                else _unknown(t, name)
            )
    return assembled(t, pieces)


def _percent_field(t: Context, value: Value, spec: str) -> Value:
    return shown(t, value, STR) if spec == "s" else field(t, value, [t.objects.constant(spec)])


def _interpolated(t: Context, template: Value, values: Value) -> Value:
    given = list(values.fields) if isinstance(values, Tuple) else [values]
    # Splits "x=%03d, %s" into ["x=", "03d", ", ", "s", ""].
    parts = re.split(r"%(s|0?[0-9]*[dox])", known_text(template) or "%")
    is_tuple = not isinstance(values, Tuple) and any(issubclass(c, tuple) for c in values.types())
    if is_tuple or "%" in "".join(parts) or len(parts) != 2 * len(given) + 1:
        return _unknown(t, "this use of %")
    pieces = [t.objects.constant(parts[0])]
    for value, spec, plain in zip(given, parts[1::2], parts[2::2], strict=True):
        pieces += [
            _percent_field(t, value, spec),
            t.objects.constant(plain),
        ]
    return assembled(t, pieces)


INTRINSICS: dict[object, Callable[..., Value]] = {
    format: lambda t, value, *spec: field(t, value, spec),
    repr: lambda t, value, /: field(t, value, (), "r"),
    str: lambda t, value=None, /: shown(t, value, STR) if value else t.objects.constant(""),
    primitives.formatted: _formatted,
    primitives.interpolated: _interpolated,
}
