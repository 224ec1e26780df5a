"""Branches and loops, and the variables that flow through them.

Variables hold values directly. Where paths meet, those that differ are joined into one shape. A
loop is translated on the guess that little changes in it, and again until the guess holds.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeAlias

from statesearch.jit.errors import Unreachable, Unsupported
from statesearch.jit.ir.arena import Arena, Effects
from statesearch.jit.ir.builder import LIKELY, Block, Builder, Ref
from statesearch.jit.ir.facts import Facts
from statesearch.jit.ir.value import NEVER, NONE, Value, Word, ref_of

Variables: TypeAlias = dict[Hashable, Value]
Code: TypeAlias = Callable[[], Value | None]

_RESULT = "result"
_MAX_TRIES = 30


@dataclass(eq=False, slots=True)
class OpenPath:
    """A path that waits to be joined with others. Its block has no last instruction yet.

    target: the paths among which it waits.
    commuting: the operation that was under way when it was left.
    """

    block: Block
    variables: Variables
    target: object = None
    commuting: Hashable = None
    undone: bool = False
    is_open: bool = True


class Flow(Builder, ABC):
    """Adds variables and structured control flow to the builder."""

    def __init__(self, facts: Facts) -> None:
        super().__init__()
        self.facts = facts
        self.variables: Variables = {}
        self.call_site = 0  # the site of the call that is being inlined
        self.nesting = 0  # the branches and loops around the present instruction
        self.commuting: Hashable = None  # the operation under way, if its order does not matter
        self._visits: dict[Hashable, int] = {}
        self._visited: list[Hashable] = []
        self.paths: list[OpenPath] = []
        self.effects = Effects()
        self.arena = Arena(self)

    @abstractmethod
    def join(self, first: Value, second: Value) -> Value:
        """The shape that holds the values of both shapes."""

    @abstractmethod
    def coerce(self, value: Value, shape: Value) -> Value:
        """A storable value in a shape that `join` made from its own."""

    @abstractmethod
    def storable(self, value: Value) -> Value:
        """`Value.storable`."""

    def note_reads(self, *keys: Hashable) -> None:
        self.effects.reads += keys
        self.effects.uses += [(key, self.commuting) for key in keys]

    def note_writes(self, *keys: Hashable) -> None:
        self.effects.writes += keys
        self.effects.uses += [(key, self.commuting) for key in keys]

    def join_all(self, values: Iterable[Value]) -> Value:
        nothing: Value = NEVER
        return reduce(self.join, (value.shape() for value in values), nothing)

    def site(self, node: Hashable) -> int:
        """A number for this translation of `node`, the same in every pass."""
        key = self.call_site, node
        turn = self._visits[key] = self._visits.get(key, 0) + 1
        self._visited.append(key)
        sites = self.facts.sites
        return sites.setdefault((key, turn), len(sites) + 1)

    def savepoint(self) -> Callable[[], None]:
        """A function that undoes all that is translated from now on."""
        block, variables, where = self.block, dict(self.variables), self.where
        paths, visited, nesting = len(self.paths), len(self._visited), self.nesting
        # Translating only adds to these lists, so undoing cuts them back.
        growing: list[list[Any]] = [block.lines, self.function.blocks, *vars(self.effects).values()]
        logs = [(log, len(log)) for log in growing]

        def undo() -> None:
            for path in self.paths[paths:]:
                path.undone = True
            for key in self._visited[visited:]:
                self._visits[key] -= 1
            del self.paths[paths:], self._visited[visited:]
            for log, length in logs:
                del log[length:]
            self.block, self.variables = block, dict(variables)
            self.where, self.nesting = where, nesting

        return undo

    def leave(self, exits: list[OpenPath], value: Value | None = None) -> Unreachable:
        """End this path at `exits`. The caller raises what this returns."""
        self.variables[_RESULT] = value or NONE
        exits.append(OpenPath(self.block, self.variables, exits, self.commuting))
        self.paths.append(exits[-1])
        return Unreachable()

    def run(self, exits: list[OpenPath], code: Code) -> None:
        """Translate `code`, and if control gets to its end, leave by `exits`."""
        where, nesting = self.where, self.nesting
        try:
            self.leave(exits, code())
        except Unreachable:
            self.where, self.nesting = where, nesting

    def fork(self, flag: Ref, likely: bool = False) -> OpenPath:
        """Go on where `flag` holds. Gives the path on which it does not."""
        yes, no = self.new_block(), self.new_block()
        self.do(f"br i1 {flag}, label %{yes.label}, label %{no.label}{LIKELY if likely else ''}")
        other = OpenPath(no, dict(self.variables))
        self.block = yes
        return other

    def resume(self, path: OpenPath) -> None:
        self.block, self.variables = path.block, path.variables

    def choose(self, flag: Ref, yes: Code, no: Code = lambda: None, likely: bool = False) -> Value:
        """The value of `yes() if flag else no()`."""
        if isinstance(flag, int):
            return (yes() if flag else no()) or NONE
        exits: list[OpenPath] = []
        other = self.fork(flag, likely)
        self.nesting += 1
        self.run(exits, yes)
        self.resume(other)
        self.run(exits, no)
        self.nesting -= 1
        return self.land(exits)

    def choose_flag(self, flag: Ref, yes: Callable[[], Ref], no: Callable[[], Ref]) -> Ref:
        return ref_of(self.choose(flag, lambda: Word(yes(), "i1"), lambda: Word(no(), "i1")))

    def leave_if(self, flag: Ref, exits: list[OpenPath], value: Value | None = None) -> None:
        if flag == 1:
            raise self.leave(exits, value)
        if flag != 0:
            other = self.fork(flag)
            self.leave(exits, value)
            self.resume(other)

    def land(self, exits: list[OpenPath]) -> Value:
        """Go on from where these paths meet, with the value that they carry."""
        exits = [path for path in exits if not path.undone]
        for path in exits:
            path.is_open = False
        if not exits:
            raise Unreachable
        return self.meet(exits) if len(exits) > 1 else self.reopen(exits[0])

    def reopen(self, path: OpenPath) -> Value:
        """Go on along a path that has been left, with the value that it carries."""
        self.resume(path)
        return self.variables.pop(_RESULT)

    def results(self, exits: list[OpenPath]) -> list[Value]:
        return [path.variables[_RESULT] for path in exits]

    def meet(self, exits: list[OpenPath]) -> Value:
        same, differing = _compared([path.variables for path in exits])
        stored = [self._stored(path, differing) for path in exits]
        shapes = {key: self.join_all(values[key] for values in stored) for key in differing}
        meeting = self.new_block()
        arrivals = [
            self._arrive(path.block, values, shapes, meeting)
            for path, values in zip(exits, stored, strict=True)
        ]
        self.block = meeting
        for key, shape in shapes.items():
            refs = []
            for number, (kind, _) in enumerate(shape.leaves()):
                sources = [(leaves[key][number], label) for leaves, label in arrivals]
                alike = all(ref == sources[0][0] for ref, _ in sources)
                refs.append(sources[0][0] if alike else self.emit(_phi(kind, sources)))
            same[key] = shape.rebuilt(iter(refs))
        return self.reopen(OpenPath(meeting, same))

    def _stored(self, path: OpenPath, keys: Iterable[Hashable]) -> Variables:
        self.resume(path)
        return {key: self.storable(path.variables[key]) for key in keys}

    def _arrive(
        self, block: Block, values: Variables, shapes: Variables, target: Block
    ) -> tuple[dict[Hashable, list[Ref]], str]:
        """Close a path. Gives its leaves in these shapes, and the block that they come from."""
        self.block, self.variables = block, {}
        try:
            coerced = {key: self.coerce(values[key], shape) for key, shape in shapes.items()}
        except Unreachable:
            raise Unsupported("mixes floats with an int above 2**53") from None
        self.do(f"br label %{target.label}")
        leaves = {key: [ref for _, ref in value.leaves()] for key, value in coerced.items()}
        return leaves, self.block.label

    def repeat(self, site: int, body: Code, changing: Iterable[Hashable] = ()) -> None:
        """Translate `while True: body()`; `land` goes on from where the body left it.

        `changing` are variables that the body is known to set, which saves a try.
        """
        carried = self.facts.carried.setdefault(site, {})
        for key in changing:
            carried.setdefault(key, NEVER)
        undo = self.savepoint()
        for _ in range(_MAX_TRIES):
            if self._try_loop(carried, body):
                return
            undo()
        raise Unsupported("changes the kind of a variable on every turn of a loop")

    def _try_loop(self, carried: Variables, body: Code) -> bool:
        before = OpenPath(self.block, self.variables)
        first = self._stored(before, [key for key in carried if key in self.variables])
        shapes = {key: self.join(carried[key], first[key].shape()) for key in first}
        for shape in shapes.values():
            shape.escape()
        header = self.new_block()
        arrivals = [self._arrive(before.block, first, shapes, header)]
        names = {key: [self.name() for _ in shape.leaves()] for key, shape in shapes.items()}
        top = before.variables | {key: shapes[key].rebuilt(iter(names[key])) for key in shapes}
        self.block, self.variables = header, dict(top)
        phis = self.placeholder()
        turns: list[OpenPath] = []
        end_turn = self.arena.begin_turn(shapes.values())
        self.nesting += 1
        self.run(turns, body)
        self.nesting -= 1

        for turn in turns:
            turn.is_open = False
            after = top | turn.variables
            changed = [key for key in top if after[key] is not top[key] and after[key] != top[key]]
            last = self._stored(OpenPath(turn.block, after), dict.fromkeys([*shapes, *changed]))
            guessed_right = True
            for key, value in last.items():
                known = shapes.get(key) or self.storable(top[key]).shape()
                if (shape := self.join(known, value.shape())) != shapes.get(key):
                    carried[key], guessed_right = shape, False
            if not guessed_right:
                return False
            self.block = turn.block
            end_turn()
            arrivals.append(self._arrive(self.block, last, shapes, header))
        for key, shape in shapes.items():
            for number, ((kind, _), name) in enumerate(
                zip(shape.leaves(), names[key], strict=True)
            ):
                sources = [(refs[key][number], label) for refs, label in arrivals]
                phis.lines.append(f"{name} = {_phi(kind, sources)}")
        return True


def _compared(paths: list[Variables]) -> tuple[Variables, list[Hashable]]:
    """Of the variables that all paths have, those that are the same on all, and the others."""
    same, differing = {}, []
    first, *others = paths
    for key, value in first.items():
        for other in others:
            if other.get(key) is not value:
                break
        else:
            same[key] = value
            continue
        if all(key in other for other in others):
            if all(other[key] == value for other in others):
                same[key] = value
            else:
                differing.append(key)
    return same, differing


def _phi(kind: str, sources: list[tuple[Ref, str]]) -> str:
    return f"phi {kind} " + ", ".join(f"[{ref}, %{label}]" for ref, label in sources)
