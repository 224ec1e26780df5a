"""What the kinds of value may ask of the translator, and Python's rules for finding an operation.

Each rule takes the alternatives of a value one by one, tries a special method that is written in
Python, and then the kind's own instructions, as the interpreter would try a type's slots.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import partial, reduce
from typing import Any, NamedTuple, Protocol, cast

from statesearch.jit.ir.arena import TICKS
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.exceptions import Exceptions
from statesearch.jit.ir.facts import Facts, ListType
from statesearch.jit.ir.flow import Flow, Variables
from statesearch.jit.ir.value import (
    CHANGES_DATA,
    COMPARISONS,
    NONE,
    OPERATORS,
    Items,
    Observation,
    Value,
    Word,
    ref_of,
)
from statesearch.jit.lessons import Lessons
from statesearch.jit.library.sequences import has_item
from statesearch.jit.temporarily import temporarily

# A call that goes round its loops this often is a fault, since Ctrl-C cannot reach machine code.
MAX_TICKS = 1 << 26

_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_UNARY = {"-": "__neg__", "+": "__pos__", "~": "__invert__", "abs": "__abs__"}


class OpenLoop(NamedTuple):
    """A loop around the present instruction, whether it is unrolled or not."""

    site: int
    turns: int | None  # their number, if it could be unrolled
    unrolled: bool
    writes: int  # the length of `effects.writes` before it


class SetLoop(NamedTuple):
    """A turn of a loop whose items may come in a set's order. See `kinds.set_order`."""

    is_ordered: Ref  # whether they come in Python's order after all
    variables: Variables  # as the turn began
    births: int  # the lengths of those logs of `effects` then
    uses: int


class Objects(Protocol):
    """Brings Python's objects into the code. `binding.reader` does that.

    texts: short texts that the code or its data has, which may be the names of attributes.
    """

    texts: set[str]
    roster: Any

    def constant(self, obj: object) -> Value:
        """A Python object that the code itself fixes."""

    def ours(self, obj: object) -> Value:
        """An object of statesearch's own, which never changes and needs no guard."""

    def read(self, host: Any, fetch: str, key: Any = None, constant: bool = False) -> Value:
        """What is fetched from a `Host` before the code runs; see `binding.recipe`."""

    def require(self, host: Any, fetch: str, key: Any = None) -> Any:
        """A fact about a `Host`, to which the code is then tied."""

    def pin(self, observed: Observation) -> int:
        """Tie the code to a value that follows from the data."""

    def pin_text(self, value: Value) -> str | None:
        """Tie the code to a text that is data. None for any other value."""

    def is_data(self, value: Value) -> bool:
        """Whether this is the whole of something that was fetched."""

    def select(self, names: tuple[str, ...], more: str | None) -> Exception:
        """Convert one more attribute of a graph, or with None all. Gives the Restart to raise."""

    def make_cache(self, value: Value) -> None:
        """If this is a dict or a list of data, start again with a `Cache` in its place."""

    def tally(self, value: Value) -> Any:
        """If this is a dict or a list that is data, the host to which `counter` can add items."""

    def counter(self, host: Any, place: str, name: str) -> int:
        """The position of a word that is added to that variable after each call."""


class Context(Flow):
    """One pass over a function and all that it calls. It is `t` everywhere."""

    wrapping = False  # whether ints wrap around here, and loops go uncounted
    checks_arrays = True  # whether an index into a `memory.Array` is checked here
    in_our_code = True
    is_hashing = False  # whether this is a `__hash__`, whose result only has to be consistent

    def __init__(self, facts: Facts, lessons: Lessons, objects: Objects) -> None:
        super().__init__(facts)
        self.lessons = lessons
        self.objects = objects
        self.exceptions = Exceptions(self)
        self.loops: list[OpenLoop] = []
        self.set_loops: list[SetLoop] = []

    def commuting_as(self, operation: Hashable) -> AbstractContextManager[None]:
        """Around an operation that commutes with itself, unless it is part of a larger such one."""
        return temporarily(self, commuting=self.commuting or operation)

    def in_loop(
        self, site: int, turns: int | None, unrolled: bool = False
    ) -> AbstractContextManager[None]:
        loop = OpenLoop(site, turns, unrolled, len(self.effects.writes))
        return temporarily(self, loops=[*self.loops, loop])

    def tick(self, count: Ref = 1) -> None:
        """Count turns of a loop."""
        ticks = self.unchecked("add", self.load_word("%heap", TICKS), count)
        self.store_word("%heap", TICKS, ticks)
        self.check(self.icmp("slt", ticks, MAX_TICKS), "loops for too long in one call")

    def int_bits(self) -> int:
        """The width of what `<<` and `**` give here."""
        return max(self.facts.int_bits, self.lessons.needed_bits.get(self.where, 0))

    def is_older(self, lists: ListType, loop: SetLoop) -> bool:
        """Whether some of these lists may have been made before that turn."""
        births = self.effects.births
        return lists in births[: loop.births] or lists not in births[loop.births :]

    def runs_in_order(self, loops: Iterable[SetLoop]) -> Ref:
        return reduce(self.both, (loop.is_ordered for loop in loops), cast(Ref, 1))

    @abstractmethod
    def call_host(self, callee: Any, args: Sequence[Value], keywords: dict[str, Value]) -> Value:
        """Call a Python function or class."""

    @abstractmethod
    def call_outlined(self, key: Hashable, body: Callable[..., Value], *args: Value) -> Value:
        """`body(*args)` as an outlined function, shared by calls with this key and these shapes."""

    @abstractmethod
    def flag(self, ref: Ref) -> Value:
        """A bool."""

    def storable(self, value: Value) -> Value:
        return value.storable(self)

    def call(self, callee: Value, *args: Value, **keywords: Value) -> Value:
        return callee.call(self, args, keywords)

    def run_library(
        self, function: Callable[..., object], *args: Value, **keywords: Value
    ) -> Value:
        """Call a built-in, or a function of ours that is written in the subset."""
        return self.call_host(self.objects.ours(function), args, keywords)

    def user_error_unless(self, holds: Ref, cls: type, cause: str) -> None:
        """`raise_unless` in the user's code. In ours it is a fault: Python may not raise there."""
        if self.in_our_code:
            self.check(holds, cause)
        else:
            self.exceptions.raise_unless(holds, cls, cause)

    def note(self, *fact: Hashable) -> bool:
        """Remember something for all passes. True if it was not known."""
        news = fact not in self.facts.notes
        self.facts.notes.add(fact)
        return news

    def knows(self, *fact: Hashable) -> bool:
        return fact in self.facts.notes

    def dispatch(
        self, value: Value, name: str, native: Callable[[Value], Value | None], *args: Value
    ) -> Value:
        """For each alternative, its special method `name` if Python code has one; else `native`."""

        def apply(each: Value) -> Value | None:
            method = each.special(self, name)
            return self.call(method, *args) if method else native(each)

        return value.split(self, apply)

    def truth(self, value: Value) -> Ref:
        def test(each: Value) -> Value:
            method = each.special(self, "__bool__") or each.special(self, "__len__")
            return Word(self.truth(self.call(method)) if method else each.truth(self), "i1")

        return ref_of(value.split(self, test))

    def hash(self, value: Value) -> Ref:
        return ref_of(value.split(self, lambda each: Word(each.hash(self))))

    def text(self, value: Value) -> Value:
        return value.split(self, lambda each: each.text(self))

    def attribute(self, owner: Value, name: str) -> Value:
        return owner.split(self, lambda each: each.attribute(self, name))

    def length(self, value: Value) -> Value:
        return self.dispatch(value, "__len__", lambda each: each.length(self))

    def items(self, value: Value) -> Items:
        method = value.special(self, "__iter__")
        return self.items(self.call(method)) if method else value.items(self)

    def get_item(self, owner: Value, index: Value) -> Value:
        return self.dispatch(owner, "__getitem__", lambda each: each.get_item(self, index), index)

    def get_slice(self, owner: Value, bounds: Sequence[Value]) -> Value:
        def sliced(each: Value) -> Value:
            if each.special(self, "__getitem__"):
                raise each.refusal(self, "slices {}")
            return each.get_slice(self, bounds)

        return owner.split(self, sliced)

    def set_item(self, owner: Value, index: Value, value: Value) -> None:
        self.dispatch(owner, "__setitem__", lambda o: o.set_item(self, index, value), index, value)

    def contains(self, items: Value, item: Value) -> Ref:
        def native(each: Value) -> Value:
            found = each.contains(self, item)
            return self.run_library(has_item, each, item) if found is None else self.flag(found)

        return self.truth(self.dispatch(items, "__contains__", native, item))

    def unary(self, symbol: str, value: Value) -> Value:
        return self.dispatch(value, _UNARY[symbol], lambda each: each.unary(self, symbol))

    def identical(self, left: Value, right: Value) -> Ref:
        """`left is right`."""

        def test(first: Value, second: Value) -> Value:
            answers = first.identical(self, second), second.identical(self, first)
            known = [answer for answer in answers if answer is not None]
            if not known and not _types_differ(first, second):
                raise first.refusal(self, "asks whether {} is another; == would compile")
            return Word(known[0] if known else 0, "i1")

        return ref_of(self._split_both(left, right, test))

    def _split_both(self, left: Value, right: Value, use: Callable[[Value, Value], Value]) -> Value:
        return left.split(self, lambda first: right.split(self, lambda second: use(first, second)))

    def operate(self, symbol: str, left: Value, right: Value, in_place: bool = False) -> Value:
        """A binary operator or a comparison."""
        rule = self._compare if symbol in COMPARISONS else self._operate
        if in_place:
            name = f"__i{OPERATORS[symbol]}__"

            def rebind(each: Value) -> Value:
                if any(hasattr(cls, name) for cls in each.types()):  # Python would change it
                    raise each.refusal(self, CHANGES_DATA)
                return self.operate(symbol, each, right)

            return self.dispatch(left, name, rebind, right)
        return self._split_both(left, right, lambda first, second: rule(symbol, first, second))

    def holds(self, symbol: str, left: Value, right: Value) -> Ref:
        return self.truth(self.operate(symbol, left, right))

    def _operate(self, symbol: str, left: Value, right: Value) -> Value:
        name = OPERATORS[symbol]
        forward, backward = left.special(self, f"__{name}__"), right.special(self, f"__r{name}__")
        tries = [
            lambda: self.call(forward, right) if forward else left.binary(self, symbol, right),
            lambda: self.call(backward, left) if backward else right.reflected(self, symbol, left),
        ]
        if backward and left.types() == right.types():
            del tries[1]
        elif backward and _right_goes_first(left, right, f"__r{name}__", bool(forward)):
            tries.reverse()

        def refuse() -> Value:
            message = f"applies {symbol} to {left.describe()} and {right.describe()}"
            raise _culprit(left, right).refusal(self, message)

        return self._first_implemented(tries, refuse)

    def _compare(self, symbol: str, left: Value, right: Value) -> Value:
        def attempt(symbol: str, ours: Value, theirs: Value) -> Value | None:
            method = ours.special(self, f"__{COMPARISONS[symbol]}__")
            return self.call(method, theirs) if method else ours.binary(self, symbol, theirs)

        def by_default() -> Value:
            if symbol not in ("==", "!="):
                message = f"orders {left.describe()} and {right.describe()}"
                raise _culprit(left, right).refusal(self, message)
            same = self.identical(left, right)
            return self.flag(same if symbol == "==" else self.negate(same))

        tries = [
            lambda: attempt(symbol, left, right),
            lambda: attempt(_MIRRORED[symbol], right, left),
        ]
        if _is_subclass(right, left):
            tries.reverse()
        return self._first_implemented(tries, by_default)

    def _first_implemented(
        self, tries: Sequence[Callable[[], Value | None]], otherwise: Callable[[], Value]
    ) -> Value:
        if not tries:
            return otherwise()
        result, missing = tries[0](), self.objects.ours(NotImplemented)
        if result is None or missing in result.alternatives():
            rest = partial(self._first_implemented, tries[1:], otherwise)
            return (result or missing).split(self, lambda each: rest() if each == missing else each)
        return result


def _culprit(left: Value, right: Value) -> Value:
    return right if right is NONE else left


def _types_differ(first: Value, second: Value) -> bool:
    ours, theirs = first.types(), second.types()
    return bool(ours and theirs and set(ours).isdisjoint(theirs))


def _is_subclass(child: Value, parent: Value) -> bool:
    ours, theirs = child.types(), parent.types()
    return len(ours) == len(theirs) == 1 and theirs[0] in ours[0].__mro__[1:]


def _right_goes_first(left: Value, right: Value, name: str, left_is_written: bool) -> bool:
    """A subclass that overrides the reflected method is asked first.

    So is any class on the right of a built-in sequence, whose `+` and `*` are a last resort.
    """
    if not left_is_written and all(issubclass(cls, tuple | list | str) for cls in left.types()):
        return name != "__rmod__"
    if not _is_subclass(right, left):
        return False
    return getattr(right.types()[0], name) is not getattr(left.types()[0], name, None)
