"""The `--set` keys that a plugin declares, and the conversion of their texts into values."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Any

from statesearch.errors import OptionError, brief, suggest
from statesearch.inputs.scalars import parse_bool

_EXPECTED: dict[object, str] = {int: "a whole number", float: "a number"}


class _Default(Enum):
    REQUIRED = "required"


@dataclass(frozen=True)
class Option:
    """A `--set` key of a plugin.

    convert: makes the value from the text, and raises ValueError for a bad one. `bool` reads
        true or false, yes or no, on or off, 1 or 0.
    default: the value when the key is not given; it may be None. Without one, the key is required.
    help: one line, for `statesearch info` and for completion.
    choices: the values that are allowed, after conversion.
    aliases: other keys that mean the same.

    Raises TypeError for an argument of the wrong kind.
    """

    convert: Callable[[str], Any] = str
    default: Any = _Default.REQUIRED
    help: str = ""
    _: KW_ONLY
    choices: Collection[Any] | None = None
    aliases: Collection[str] = ()

    def __post_init__(self) -> None:
        if not callable(self.convert):
            raise TypeError("the first argument of an Option converts its text, as int or str do")
        for listed in (self.choices or (), self.aliases):
            if isinstance(listed, str) or not isinstance(listed, Collection):
                raise TypeError(f"choices and aliases must be lists, not {brief(listed)}")

    @property
    def required(self) -> bool:
        """Whether it has no default."""
        return self.default is _Default.REQUIRED


def choices_of(option: Option) -> list[str]:
    """The texts that a user may choose from; none if the value is free."""
    free = (True, False) if option.convert is bool else ()
    return [as_typed(choice) for choice in option.choices or free]


def as_typed(value: object) -> str:
    """A value as it is written after `--set KEY=`."""
    if isinstance(value, Enum):
        value = value.value
    return str(value).lower() if isinstance(value, bool) else str(value)


def convert_options(declared: Mapping[str, Option], given: Mapping[str, object]) -> dict[str, Any]:
    """The values of the keys that are given. Raises OptionError for a bad or a missing one."""
    values: dict[str, Any] = {}
    for key, text in given.items():
        name = _declared_name(declared, key)
        if name in values:
            raise OptionError(f"--set {name} is given twice, once as {key}")
        values[name] = _value(declared[name], key, as_typed(text))
    for name, option in declared.items():
        if option.required and name not in values:
            about = f" ({option.help})" if option.help else ""
            form = "|".join(choices_of(option)) or "VALUE"
            raise OptionError(f"--set {name}={form} is required{about}")
    return values


def _declared_name(declared: Mapping[str, Option], key: str) -> str:
    if key in declared:
        return key
    for name, option in declared.items():
        if key.lower() in map(str.lower, (name, *option.aliases)):
            return name
    raise OptionError(f"unknown --set key {key!r}; {suggest(key, list(declared))}")


def _value(option: Option, key: str, text: str) -> object:
    try:
        value = parse_bool(text) if option.convert is bool else option.convert(text)
    except (ValueError, TypeError, LookupError, ArithmeticError, OSError) as error:
        expected = _EXPECTED.get(option.convert)
        cause = f"it must be {expected}" if expected else str(error) or "it is not valid"
    else:
        if not option.choices or value in list(option.choices):
            return value
    if choices := choices_of(option):
        listed = ", ".join(choices if len(choices) <= 20 else [*choices[:3], "...", choices[-1]])
        cause = f"choose from {listed}"
    raise OptionError(f"--set {key} is {brief(text)}; {cause}")
