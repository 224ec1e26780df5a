"""Finds or makes the machine code for a search."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from importlib import import_module
from time import perf_counter

from statesearch.core.edges import first_line
from statesearch.core.model import Model
from statesearch.core.run import FellBack, NotCompiled, SearchContext, Slices
from statesearch.engines.compiled import loop
from statesearch.engines.compiled.slices import slices
from statesearch.engines.compiled.work import Plan, Work
from statesearch.jit.errors import HUGE_INT, Unsupported
from statesearch.jit.layout import Layout
from statesearch.jit.program import Call, Program, compile_call
from statesearch.jit.reads import Converted
from statesearch.space import Cost

MAX_PROGRAMS = 128
MAX_WEIGHT = 1 << 53

# By algorithm, type of weight, code of `successors` and shape of the starts; the latest last.
_programs: list[tuple[object, Program, Plan]] = []
_building = threading.Lock()


@dataclass(frozen=True)
class Prepared:
    """`setup_seconds` is about what it will take to prepare the next such search."""

    call: Call
    plan: Plan
    model: Model
    setup_seconds: float

    def start(self, run: SearchContext) -> Slices:
        return slices(self.call, self.plan, self.model, run)


def prepare(kernel: str, model: Model, build: bool, weight: Cost = 1) -> Prepared | None:
    """None if there is no code for it yet, and `build` is false. Raises NotCompiled or FellBack."""
    if type(weight) not in (int, float) or weight > MAX_WEIGHT:
        raise NotCompiled(f"the weight is not an int or a float of at most {MAX_WEIGHT}")
    weighting = None if weight == 1 else type(weight)
    memo: dict[int, Converted] = {}
    try:
        states = Layout("state", model.starts)
        key = (kernel, weighting, getattr(model.successors, "__code__", None), states.shape)
        if (prepared := _reuse(key, model, memo)) or not build:
            return prepared
        with _building:
            plan = _new_plan(kernel, states, weighting)
            return _reuse(key, model, memo) or _build(key, plan, model, memo)
    except Unsupported as refusal:
        # A huge int is an overflow like any other, though it is met before the first step.
        kind = FellBack if HUGE_INT in refusal.cause else NotCompiled
        refusal.where = refusal.where or first_line(model.successors)  # the starts have no line
        raise kind(str(refusal)) from None
    except RecursionError:
        raise NotCompiled("the code is nested too deeply") from None


def _new_plan(kernel: str, states: Layout, weighting: type | None) -> Plan:
    module = import_module(f"statesearch.engines.compiled.{kernel}")
    steps = (module.take, module.visit, module.dispatch, module.offer, module.reindex)
    costs = Layout("cost", [0.0] if weighting is float else [], floats=True)
    layouts = (states, Layout("place"), Layout("resource", floats=True), costs)
    return Plan(kernel, *steps, *layouts, weighted=weighting is not None)


def _reuse(key: object, model: Model, memo: dict[int, Converted]) -> Prepared | None:
    began = perf_counter()
    for known, program, plan in _programs[::-1]:
        if known == key and (call := program.bind([model], memo)):
            return Prepared(call, plan, model, perf_counter() - began)
    return None


def _build(key: object, plan: Plan, model: Model, memo: dict[int, Converted]) -> Prepared:
    call = compile_call(loop.run, [model], [plan, Work], memo)
    _programs[:] = [*_programs[1 - MAX_PROGRAMS :], (key, call.program, plan)]
    return Prepared(call, plan, model, 0.0)
