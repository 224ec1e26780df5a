"""Notices data that changes between two calls of `Search.advance`.

The interpreter reads a space's data as it is at each move. Two things would give another answer.
Compiled code reads a copy of the data, which `DataSnapshot` watches. And a change of engine starts
the search again, as if the data had always been as it is now, which `CallLog` rules out.
"""

from __future__ import annotations

import pickle
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from hashlib import sha1
from itertools import chain, islice
from time import perf_counter
from types import FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

from statesearch.core.model import Model
from statesearch.errors import SpaceError

# Checking may take this share of the time since the last check, or this long in any case.
CHECK_SHARE = 0.1
FREE_CHECK_SECONDS = 0.0003
# A log holds about this many edges, and this many of one state, whose moves may be endless.
MOST_EDGES = 300_000
MOST_EDGES_OF_A_STATE = 1 << 12

# Fetches each object that compiled code reads, and whether it is known to be immutable. Gives None
# if a function or a constant that is part of the code has changed.
DataReader = Callable[[], list[tuple[object, bool]] | None]


class DataWatch:
    """Logs an interpreted search, and takes a snapshot once compiled code takes over.

    was_left: whether the caller has had a chance to change the data.
    """

    def __init__(self) -> None:
        self.was_left = False
        self._log: CallLog | None = None
        self._snapshot: DataSnapshot | None = None

    @property
    def is_full(self) -> bool:
        """Whether the engine must change now, if it ever is to."""
        return bool(self._log and self._log.is_full)

    def logging(self, model: Model) -> Model:
        self._log = CallLog(model)
        return self._log.model

    def hand_over(self, read: DataReader) -> bool:
        """Whether compiled code may begin the search again."""
        is_same = not (self._log and self.was_left) or self._log.still_holds()
        self.stop_logging()
        if is_same:
            self._snapshot, self.was_left = DataSnapshot(read), False
        return is_same

    def check(self) -> None:
        if self._snapshot and self.was_left:
            self._snapshot.check()

    def check_if_cheap(self, searched: float) -> None:
        if self._snapshot and self.was_left:
            self._snapshot.check_if_cheap(searched)

    def stop_logging(self) -> None:
        if self._log:
            self._log.discard()
        self._log = None

    def stop(self) -> None:
        self.stop_logging()
        self._snapshot = None


class DataSnapshot:
    """The data of a compiled search, as it was when it was converted."""

    def __init__(self, read: DataReader) -> None:
        began = perf_counter()
        self._read = read
        self._then = [(obj, None if fixed else _digest(obj)) for obj, fixed in read() or ()]
        self._checked = perf_counter()
        self._seconds = self._checked - began
        self._searched = 0.0

    def check_if_cheap(self, searched: float) -> None:
        """`check`, but for large data only once the search has run for much longer than that."""
        if self._seconds <= max(FREE_CHECK_SECONDS, (searched - self._searched) * CHECK_SHARE):
            self._searched = searched
            self.check()

    def check(self) -> None:
        """Raise SpaceError if the data has changed."""
        began = perf_counter()
        if self.has_changed():
            raise SpaceError(
                "the space's data changed between two calls of advance(), and the compiled engine"
                ' works on a copy of it; start a new Search, or use engine="interpreted"'
            )
        self._seconds = min(self._seconds, perf_counter() - began)

    def has_changed(self) -> bool:
        now = self._read()
        return now is None or not all(map(_is_same, now, self._then))


def _is_same(now: tuple[object, bool], then: tuple[object, bytes | None]) -> bool:
    old, digest = then
    if digest is None and now[0] is old:
        return True
    return _digest(now[0]) == (digest or _digest(old))


def _digest(data: object) -> bytes:
    """A hash of the contents. `pickle` walks large containers far faster than Python can."""
    digest = sha1(usedforsecurity=False)
    pickler = _ContentPickler(SimpleNamespace(write=digest.update), protocol=5)
    pickler.met = []
    pickler.dump(data)
    for obj in pickler.met:
        pickler.dump(list(_contents(obj)))
    return digest.digest()


class _ContentPickler(pickle.Pickler):
    """Writes an object without running its own pickling code.

    met: the objects whose contents are to follow. A graph may be too deep to recurse through.
    """

    met: list[object]

    def reducer_override(self, obj: Any) -> Any:
        if obj is list:
            return NotImplemented
        if isinstance(obj, type | FunctionType | MethodType | ModuleType):
            return list, ((id(obj),),)
        self.met.append(obj)
        return list, ((id(type(obj)),),)


def _contents(obj: Any) -> Iterator[object]:
    if isinstance(obj, defaultdict) and obj.default_factory:
        default = obj.default_factory()  # a mere look-up adds such an entry
        yield [item for item in obj.items() if item[1] != default]
    elif isinstance(obj, dict):
        yield list(obj.items())
    elif isinstance(obj, list | tuple | set | frozenset | deque):
        yield list(obj)
    elif isinstance(obj, int | float | complex | str | range):
        yield repr(obj)
    with suppress(TypeError, ValueError), memoryview(obj) as view:
        yield view.shape, sha1(view if view.c_contiguous else view.tobytes()).digest()
    with suppress(TypeError):  # an object of an extension type may have nothing to show
        yield object.__getstate__(obj)


class CallLog:
    """The calls that an interpreted search makes of `model`, and what they gave."""

    def __init__(self, model: Model) -> None:
        self._calls: list[tuple[Callable[..., Any], tuple[Any, ...], Any]] | None = []
        self._successors = model.successors
        self._edges = 0
        tests: Any = {name: getattr(model, name) for name in ("is_goal", "heuristic", "dominance")}
        logged = {name: self._logged(method) for name, method in tests.items() if method}
        self.model = replace(model, successors=self._logged_edges(), **logged)

    @property
    def is_full(self) -> bool:
        return self._edges > MOST_EDGES

    def discard(self) -> None:
        self._calls = None

    def still_holds(self) -> bool:
        """Whether each call gives what it gave before."""
        try:
            return self._calls is not None and all(
                _moves(method(*arguments)) == _moves(then)
                if method is self._successors
                else method(*arguments) == then
                for method, arguments, then in self._calls
            )
        except Exception:
            return False  # it did not raise before

    def _logged(self, method: Callable[[Any], Any]) -> Any:
        @wraps(method, updated=())
        def call(state: object) -> object:
            value = method(state)
            if self._calls is not None:
                self._calls.append((method, (state,), value))
            return value

        return call

    def _logged_edges(self) -> Any:
        method = self._successors

        @wraps(method, updated=())
        def call(*arguments: object) -> object:
            edges = method(*arguments)
            if self._calls is None or not hasattr(edges, "__iter__"):
                return edges
            first = list(islice(rest := iter(edges), MOST_EDGES_OF_A_STATE))
            self._calls.append((method, arguments, first))
            self._edges += len(first) + 1
            return first if len(first) < MOST_EDGES_OF_A_STATE else chain(first, rest)

        return call


def _moves(edges: Any) -> list[tuple[Any, Any]]:
    return [(edge[0], edge[1]) for edge in islice(edges, MOST_EDGES_OF_A_STATE)]
