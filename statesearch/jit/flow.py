"""Branches and loops, and the variables that flow through them.

Variables hold values directly. Where paths meet, those that differ are joined into one shape. A
loop is translated on the guess that little changes in it, and again until the guess holds.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial

from statesearch.jit.errors import Unreachable, Unsupported
from statesearch.jit.ir import LIKELY, Block, Builder, Ref
from statesearch.jit.shapes import join, join_all, shape_of, without_local
from statesearch.jit.storage import coerce, settled
from statesearch.jit.values import NEVER, NONE, Host, Native, Opaque, Stream, Tuple, Value, View

Env = dict[Hashable, Value]
Code = Callable[[], Value | None]

_RESULT = "result"
_MAX_PASSES = 30
_CARRIED = Opaque("carries a new list, or a tuple of changing length, round a loop")


@dataclass
class Lessons:
    """What earlier passes have learnt. A site is a place in the code, after inlining."""

    sites: dict[Hashable, int] = field(default_factory=dict)
    carried: dict[int, Env] = field(default_factory=dict)  # by loop: the shapes of what changes
    items: dict[int, Value] = field(default_factory=dict)  # by list: the shape of its items
    unbound: set[Hashable] = field(default_factory=set)  # variables that not every path sets
    defaults: set[Hashable] = field(default_factory=set)  # how each defaultdict is used
    moves_lists: bool = False  # whether a list is changed after paths have chosen it


@dataclass(eq=False)
class Exit:
    """A path that waits to be joined with others. Its block is still open."""

    block: Block
    env: Env
    undone: bool = False


class Flow(Builder):
    """Adds variables and structured control flow to the builder."""

    def __init__(self, lessons: Lessons) -> None:
        super().__init__()
        self.lessons = lessons
        self.env: Env = {}
        self.trail = 0  # the site of the call that is being inlined
        self.subject: Value = NEVER  # the shape that the code works on, to guess lengths by
        self.looked: list[Hashable] = []  # the variables and lists that were read, in order
        self._seen: dict[Hashable, int] = {}
        self._exits: list[Exit] = []

    def site(self, node: Hashable) -> int:
        """A number for this translation of `node`, the same in every pass."""
        turn = self._seen[self.trail, node] = self._seen.get((self.trail, node), 0) + 1
        sites = self.lessons.sites
        return sites.setdefault((self.trail, node, turn), len(sites) + 1)

    def solid(self, host: Host) -> Value:
        """An object as data."""
        raise NotImplementedError

    def drain(self, items: Value) -> Value:
        """An iterator's items as a list, made before Python would make them."""
        raise NotImplementedError

    def resumed(self, items: Value, since: int) -> Value:
        """An iterator again, over what was drained since `looked` had this length."""
        raise NotImplementedError

    def move_together(self, exits: list[Exit], key: Hashable) -> None:
        """Make one list of those that the paths have under `key`."""
        raise NotImplementedError

    def storable(self, value: Value) -> Value:
        """`value` without what exists only while translating."""
        if isinstance(value, Host):
            return self.solid(value)
        if isinstance(value, Tuple):
            return replace(value, items=tuple(map(self.storable, value.items)))
        if isinstance(value, Native | Stream | View):
            vague = isinstance(value, Stream) and value.vague
            return Opaque("chooses a function or an iterator at run time", may_be_none=vague)
        return value

    def leave(self, exits: list[Exit], value: Value | None = None) -> Unreachable:
        """End this path at `exits`. The caller raises what this returns."""
        self.env[_RESULT] = value or NONE
        exits.append(Exit(self.block, self.env))
        self._exits.append(exits[-1])
        return Unreachable()

    def run(self, exits: list[Exit], code: Code) -> None:
        """Translate `code`, and if control gets to its end, leave by `exits`."""
        where = self.where
        try:
            self.leave(exits, code())
        except Unreachable:
            self.where = where

    def choose(self, flag: Ref, yes: Code, no: Code, likely: bool = False) -> Value:
        """The value of `yes() if flag else no()`."""
        if isinstance(flag, int):
            return (yes() if flag else no()) or NONE
        first, second, env = self.new_block(), self.new_block(), self.env
        self.do(f"br i1 {flag}, label %{first.label}, label %{second.label}{LIKELY * likely}")
        exits: list[Exit] = []
        self.block, self.env = first, dict(env)
        self.run(exits, yes)
        self.block, self.env = second, env
        self.run(exits, no)
        return self.land(exits)

    def leave_if(self, flag: Ref, exits: list[Exit]) -> None:
        def leave() -> None:
            raise self.leave(exits)

        self.choose(flag, leave, lambda: None)

    def land(self, exits: list[Exit]) -> Value:
        """Go on from where these paths meet, with the value that they carry."""
        exits = [path for path in exits if not path.undone]
        if not exits:
            raise Unreachable
        self.block, self.env = exits[0].block, exits[0].env
        if len(exits) > 1:
            results = [path.env[_RESULT] for path in exits]
            lazy = any(isinstance(result, Stream | View) for result in results)
            if lazy and results.count(results[0]) < len(results):
                return self._land_iterators(exits)
            if self.lessons.moves_lists:
                self._move_lists(exits)
            self._meet(exits)
        return self.env.pop(_RESULT)

    def _move_lists(self, exits: list[Exit]) -> None:
        aside = object()
        for path in exits:  # copying a list is a loop, whose own paths use _RESULT
            path.env[aside] = path.env.pop(_RESULT)
        for key in list(exits[0].env):
            self.move_together(exits, key)
        for path in exits:
            path.env[_RESULT] = path.env.pop(aside)

    def _land_iterators(self, exits: list[Exit]) -> Value:
        """Iterators of different paths cannot be joined, but lists of their items can."""
        since = len(self.looked)
        drained: list[Exit] = []
        for path in exits:
            self.block, self.env = path.block, path.env
            self.run(drained, partial(self.drain, self.env.pop(_RESULT)))
        return self.resumed(self.land(drained), since)

    def _meet(self, exits: list[Exit]) -> None:
        meeting, env = self.new_block(), {}
        shapes: Env = {}
        others = [path.env for path in exits[1:]]
        for key, value in exits[0].env.items():
            for other in others:
                if other.get(key) is not value:
                    break
            else:
                env[key] = value
                continue
            if all(key in other for other in others):
                values = [path.env[key] for path in exits]
                if values.count(value) == len(values):
                    env[key] = value
                else:
                    shapes[key] = join_all(shape_of(self.storable(each)) for each in values)
        arrivals = [self._arrive(path, shapes, meeting) for path in exits]
        self.block, self.env = meeting, env
        for key, shape in shapes.items():
            refs = []
            for number, (kind, _) in enumerate(shape.leaves()):
                sources = [(leaves[key][number], label) for leaves, label in arrivals]
                same = all(ref == sources[0][0] for ref, _ in sources)
                refs.append(sources[0][0] if same else self.emit(_phi(kind, sources)))
            env[key] = shape.rebuilt(iter(refs))

    def _arrive(
        self, path: Exit, shapes: Env, target: Block
    ) -> tuple[dict[Hashable, list[Ref]], str]:
        """Close a path: its leaves in the given shapes, and the block that they come from."""
        self.block, self.env = path.block, path.env
        try:
            values = {
                key: coerce(self, self.storable(path.env[key]), shape)
                for key, shape in shapes.items()
            }
        except Unreachable:
            raise Unsupported("mixes floats with an int above 2**53") from None
        self.do(f"br label %{target.label}")
        leaves = {key: [ref for _, ref in value.leaves()] for key, value in values.items()}
        return leaves, self.block.label

    def checkpoint(self) -> Callable[[], None]:
        """A function that undoes all that is translated from now on."""
        block, lines, env = self.block, len(self.block.lines), dict(self.env)
        blocks, exits, seen = len(self.blocks), len(self._exits), dict(self._seen)
        where = self.where

        def undo() -> None:
            for path in self._exits[exits:]:
                path.undone = True
            del block.lines[lines:], self.blocks[blocks:], self._exits[exits:]
            self.block, self.env, self._seen, self.where = block, dict(env), dict(seen), where

        return undo

    def repeat(self, site: int, body: Code, changing: Iterable[Hashable] = ()) -> None:
        """Translate `while True: body()`; `land` goes on from where the body left it.

        `changing` are variables that the body is known to set.
        """
        carried = self.lessons.carried.setdefault(site, {})
        for key in changing:
            carried.setdefault(key, NEVER)
        undo = self.checkpoint()
        for _ in range(_MAX_PASSES):
            if self._try_loop(carried, body):
                return
            undo()
        raise Unsupported("changes the kind of a variable on every turn of a loop")

    def _try_loop(self, carried: Env, body: Code) -> bool:
        shapes = {
            key: _carry(shape, self.storable(self.env[key]))
            for key, shape in carried.items()
            if key in self.env
        }
        header = self.new_block()
        arrivals = [self._arrive(Exit(self.block, self.env), shapes, header)]
        names = {key: [self.name() for _ in shape.leaves()] for key, shape in shapes.items()}
        top = self.env | {key: shape.rebuilt(iter(names[key])) for key, shape in shapes.items()}
        self.block, self.env = header, dict(top)
        turns: list[Exit] = []
        self.run(turns, body)

        guessed_right = True
        for turn in turns:
            self.block, self.env = turn.block, turn.env
            for key, before in top.items():
                after = turn.env.get(key, before)
                if key in shapes or (after is not before and after != before):
                    known = shapes.get(key) or shape_of(self.storable(before))
                    turn.env[key] = after = settled(self, self.storable(after), known, False)
                    if (shape := _carry(known, after)) != shapes.get(key):
                        carried[key], guessed_right = shape, False
            if guessed_right:
                arrivals.append(self._arrive(Exit(self.block, self.env), shapes, header))
        if guessed_right:
            header.lines[:0] = [
                f"{name} = {_phi(kind, [(refs[key][number], at) for refs, at in arrivals])}"
                for key, shape in shapes.items()
                for number, ((kind, _), name) in enumerate(
                    zip(shape.leaves(), names[key], strict=True)
                )
            ]
        return guessed_right


def _carry(shape: Value, value: Value) -> Value:
    return without_local(join(shape, shape_of(value)), _CARRIED)


def _phi(kind: str, sources: list[tuple[Ref, str]]) -> str:
    return f"phi {kind} " + ", ".join(f"[{ref}, %{label}]" for ref, label in sources)
