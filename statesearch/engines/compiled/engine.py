"""Finds or makes the machine code for a search."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from inspect import unwrap
from math import inf
from types import CodeType
from typing import Any, NamedTuple

from statesearch.core.context import (
    FellBack,
    NotCompiled,
    OneCore,
    Outgrown,
    SearchContext,
    Slices,
    Terms,
    TooMuchData,
)
from statesearch.core.costs import CostDomain, TupleCosts
from statesearch.core.edges import first_line
from statesearch.core.keys import without_key
from statesearch.core.model import Model
from statesearch.engines.compiled.host.runner import run_compiled
from statesearch.engines.compiled.kernels import loop
from statesearch.engines.compiled.storage.plan import LESSONS, Plan
from statesearch.engines.passes import passes
from statesearch.jit.backend import loader
from statesearch.jit.binding import program_cache
from statesearch.jit.binding.call import Call, Program
from statesearch.jit.binding.converter import OutOfTime
from statesearch.jit.binding.layout import Layout
from statesearch.jit.binding.recipe import Conversions
from statesearch.jit.errors import TooLarge, Unsupported
from statesearch.jit.interrupts import checking, checkpoint
from statesearch.jit.ir.value import Value
from statesearch.support.processes import process_lock

MAX_PROGRAMS = 128
MAX_WEIGHT = 1 << 53


class _Key(NamedTuple):
    """What must be the same for code to be worth trying again."""

    kernel: str
    costs: CostDomain
    weight_type: type | None
    successors: CodeType | None
    starts: Value  # their shape
    has_negative_zero: bool

    @property
    def name(self) -> tuple[object, ...]:
        """The part of it that another process can tell."""
        return self.kernel, type(self.costs), self.weight_type, self.successors


_programs: list[tuple[_Key, Program, Plan]] = []  # the latest last
_outgrown: dict[_Key, Plan] = {}  # what a plan has learnt, where states have outgrown it
_fetched: set[object] = set()  # the names whose programs have been read from the disk


@dataclass(eq=False, repr=False)
class Prepared:
    """Machine code with its data converted."""

    call: Call
    plan: Plan
    model: Model
    conversions: Conversions

    def __post_init__(self) -> None:
        self.call.use_numberings(self.plan.states.numberings)

    @property
    def loading(self) -> loader.Loading:
        return self.call.program.loading

    @property
    def converting_seconds(self) -> float:
        """What the data will take again in the next such search."""
        return sum(each.seconds or 0 for each in self.conversions.done.values())

    @property
    def in_python(self) -> list[str]:
        """The functions that the code calls in Python, each with the reason."""
        return list(dict.fromkeys(call.reason for call in self.call.program.python_calls))

    def start(self, context: SearchContext) -> Slices:
        try:
            if self.plan.kernel.CAN_SHARE and not self.in_python:
                from statesearch.engines.compiled.shards.sharing import run_shared

                yield from run_shared(self.call, self.plan, self.model, context)
            else:
                context.cannot_share = OneCore.CALLS_PYTHON if self.in_python else None
                run = partial(run_compiled, self.call, self.plan, self.model, context)
                yield from passes(self.model, context, run) if self.plan.kernel.IS_PASS else run()
        except Outgrown as outgrown:
            for key, program, plan in _programs:
                if program is self.call.program:
                    _outgrown[key] = plan.outgrown(outgrown.args[0])
            _forget(self.call.program)
            self.loading.cancel()
            raise

    def read_data(self) -> list[tuple[object, bool]] | None:
        """Each object that the code takes as data, as it is now, and whether it is immutable.

        None if a function or a constant that is part of the code has changed.
        """
        data = self.call.program.recipe.data([self.model])
        immutable = {
            key for key, converted in self.conversions.done.items() if converted.seconds is None
        }
        if data is None:
            return None
        values = self.conversions.roster.values
        fixed = (
            values(obj) if x.fetch == "column" else obj for obj, x in data if x.guard == "data"
        )
        return [(obj, id(obj) in immutable) for obj in fixed]


def prepare(
    kernel: str,
    model: Model,
    terms: Terms,
    may_build: bool = True,
    converting_seconds: float = inf,
    seen: Callable[[], list[Any]] = list,
) -> Prepared | None:
    """None if there is no code for it, and it may not build any.

    converting_seconds: the most to spend on the data.
    seen: gives states that the interpreter has reached, by which new code sizes its rows.

    Raises NotCompiled, FellBack, TooMuchData and LimitReached.
    """
    weight, costs = terms.weight, terms.costs
    if type(weight) not in (int, float) or MAX_WEIGHT < weight < inf:
        raise NotCompiled(f"the weight is not an int or a float of at most {MAX_WEIGHT}")
    weighting = None if weight in (1, inf) else type(weight)
    if weighting is float and isinstance(costs, TupleCosts):
        raise NotCompiled("with costs that are tuples, the weight must be an int")
    conversions = Conversions(converting_seconds)
    with _explained(model), checking(terms.budget.check_time):
        states = Layout("state", model.starts, starts=len(model.starts), roster=conversions.roster)
        if states.has_objects and terms.settings.cluster:
            raise Unsupported("has states that are equal by identity, which a cluster cannot share")
        code = getattr(unwrap(model.successors), "__code__", None)
        key = _Key(kernel, costs, weighting, code, states.shape, states.has_negative_zero)
        prepared = _reuse(key, model, conversions)
        if not prepared:
            with _building():
                _fetch_stored(key)
                prepared = _reuse(key, model, conversions)
                if may_build and not prepared:
                    prepared = _build(key, model, conversions, seen())
        if prepared and prepared.in_python:
            _refuse_repeated_lists([*model.starts, *seen()])
        if prepared:
            _wait_for_llvm(prepared.call.program)
        return prepared


def _refuse_repeated_lists(states: list[Any]) -> None:
    """Python would get separate lists from the row, and `deepcopy` can tell the difference."""
    from statesearch.jit.binding.callbacks import repeats_a_list  # most programs call no Python

    if states and repeats_a_list(list(map(without_key, states))):
        raise Unsupported("calls Python, and has a state that holds one list twice")


@contextmanager
def _building() -> Iterator[None]:
    """One thread at a time, so that the others find the code that it has made."""
    loader.require()
    lock = process_lock("building")
    while not lock.acquire(timeout=0.01):
        checkpoint()
    try:
        yield
    finally:
        lock.release()


def _wait_for_llvm(program: Program) -> None:
    try:
        program.loading.result(checkpoint)
    except BaseException:
        _forget(program)
        raise


@contextmanager
def _explained(model: Model) -> Iterator[None]:
    """Turn the translator's refusals into the engine's."""
    try:
        yield
    except Unsupported as refusal:
        # Neither a huge int nor a want of memory for LLVM says that the code is outside the subset.
        passing = isinstance(refusal, TooLarge | loader.BackendFailure)
        kind = FellBack if passing else NotCompiled
        refusal.where = refusal.where or first_line(model.successors)  # the starts have no line
        # Since Python 3.12 its traceback is in a cycle, which would keep the user's buffers locked.
        refusal.__traceback__ = None
        raise kind(str(refusal)) from None
    except OutOfTime as late:
        raise TooMuchData(*late.args) from None
    except RecursionError as error:
        error.__traceback__ = None
        raise NotCompiled("the code is nested too deeply") from None


def _forget(program: Program) -> None:
    _programs[:] = [entry for entry in _programs if entry[1] is not program]


def _reuse(key: _Key, model: Model, conversions: Conversions) -> Prepared | None:
    for known, program, plan in _programs[::-1]:
        if (
            known == key
            and (own := plan.for_one_search().with_roster(conversions.roster)).states.holds(
                model.starts
            )
            and (call := program.bind([model], conversions))
        ):
            return Prepared(call, own, model, conversions)
    return None


def _fetch_stored(key: _Key) -> None:
    if key.name not in _fetched:
        _fetched.add(key.name)
        for program, (known, plan) in program_cache.fetch(key.name, LESSONS):
            _programs.append((known, program, plan))


def _build(key: _Key, model: Model, conversions: Conversions, seen: list[Any]) -> Prepared:
    loader.warm_up()
    # A warm run needs neither.
    from statesearch.engines.compiled.storage.sampling import exercise, new_plan
    from statesearch.jit.frontend.program import compile_call

    kernel = import_module(f"statesearch.engines.compiled.kernels.{key.kernel}").KERNEL
    plan = new_plan(
        kernel, model, key.costs, key.weight_type, _outgrown.get(key), seen, conversions.roster
    )
    sample = partial(exercise, model, key.costs, seen)
    call = compile_call(loop.run, [model], [plan, plan.kernel], conversions, False, LESSONS, sample)
    own = plan.for_one_search().with_roster(conversions.roster)
    plan.states.roster = plan.places.roster = None  # it would keep the user's objects alive
    _programs[:] = [*_programs[1 - MAX_PROGRAMS :], (key, call.program, plan)]
    home = getattr(unwrap(model.successors), "__module__", None)
    program_cache.store(key.name, call.program, (key, replace(plan, sample=())), home)
    return Prepared(call, own, model, conversions)
