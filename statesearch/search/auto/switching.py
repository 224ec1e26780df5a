"""Moves a search from the interpreter to compiled code, and back if that fails or is slower."""

from __future__ import annotations

import warnings
from math import inf
from time import perf_counter, thread_time
from typing import TYPE_CHECKING

from statesearch.core.budget import LimitReached
from statesearch.core.context import (
    AuditFailed,
    FellBack,
    Found,
    NotCompiled,
    Outgrown,
    SearchContext,
    Terms,
    TooMuchData,
)
from statesearch.core.model import Model, callers_level
from statesearch.core.settings import EngineUsed
from statesearch.engines.algorithms import AlgorithmSpec
from statesearch.errors import CompileRefused
from statesearch.result import Reason
from statesearch.search.algorithm import is_shared
from statesearch.search.attempt import Attempt
from statesearch.search.auto import histories, policy
from statesearch.search.auto.policy import History, Stage
from statesearch.search.auto.trial import raise_protocol_error
from statesearch.space import Cost
from statesearch.support.gc_pauses import short_pauses

if TYPE_CHECKING:
    from statesearch.engines.compiled.engine import Prepared
    from statesearch.search.auto.changes import DataSnapshot, DataWatch

MOST_RECOMPILES = 12
AUDIT_WARNING = (
    "{}. The search runs again in Python. If a cache is stale, or its key leaves"
    " something out, fix that; otherwise this is a fault in statesearch's compiler"
)


class EngineSwitch:
    """Holds the attempt that is under way. `policy` says when to change it.

    context, engine: those of the latest attempt, also after it has been closed.
    reason: why that engine runs.
    earlier_bound: the best lower bound that the attempts before it proved.
    """

    def __init__(self, terms: Terms) -> None:
        self.compile_seconds = 0.0
        self._attempt: Attempt | None = None
        self._reserve: Attempt | None = None  # the interpreter, until compiled code has proved fast
        self._watch: DataWatch | None = None
        self._target = inf  # the count of expansions at which the caller wants control back
        self._copied: DataSnapshot | None = None  # the data of compiled code that calls Python
        self._recompiles = 0
        self.begin_again(terms)

    def begin_again(self, terms: Terms) -> None:
        """Forget all attempts, as when the costs turn out to be of another kind."""
        self.close()
        wanted = terms.settings.engine
        self._terms, self._is_forced = terms, wanted == "compiled"
        self._may_compile = wanted != "interpreted"
        self.engine: EngineUsed = "compiled" if self._is_forced else "interpreted"
        self.reason: str = Reason.SMALL if wanted == "auto" else Reason.ASKED_FOR
        self.context, self._has_begun = self._new_context(), False
        self.earlier_bound: Cost = terms.costs.lowest

    def amend(self, terms: Terms) -> None:
        self._terms = self.context.terms = terms
        if self._reserve:
            self._reserve.context.terms = terms

    def enter(self, expansions: float, data_may_change: bool) -> None:
        """The caller asks for so many more expansions."""
        self._target = self.context.expanded + expansions
        if data_may_change and self._may_compile and not self._watch:
            from statesearch.search.auto.changes import DataWatch

            self._watch = DataWatch()
        if self._watch and self._attempt:
            self._watch.check_if_cheap(self._attempt.seconds)

    def step(self, spec: AlgorithmSpec, model: Model) -> Found | None:
        """Run a slice in the engine that suits. Raises what `Attempt.step` does."""
        attempt = self._attempt or self._interpret(spec, spec.view(model))
        if self._may_compile and attempt.engine == "interpreted" and self._is_due(attempt):
            attempt = self._compile(spec, spec.view(model), attempt)
        if attempt.engine == "compiled":
            return self._run_compiled(attempt)
        before = attempt.seconds
        try:
            return attempt.step(self._target)
        finally:
            self._history.stepped(attempt.seconds - before, attempt.seconds, attempt.work)

    def has_had_its_turn(self) -> bool:
        """If so, the caller is about to run, and may change the data."""
        is_over = bool(self._attempt) and self.context.expanded >= self._target
        if is_over and self._watch:
            self._watch.was_left = True
        return is_over

    def check_data(self) -> None:
        """Raise SpaceError if the caller has changed the data under compiled code."""
        if self._watch:
            self._watch.check()

    def close(self) -> None:
        """End the attempt, and free its tables."""
        if attempt := self._attempt:
            if attempt.engine == "compiled" and not self._is_forced:
                self._history.ended(attempt.work, attempt.seconds)
            elif self._history.failure == Reason.MUCH_DATA and policy.repays_risk(attempt.seconds):
                histories.note(self._key, pays=True)  # the next process will risk more
            attempt.close()
        self._drop_reserve()
        self._attempt = self._copied = None
        if self._watch:
            self._watch.stop()

    def _interpret(self, spec: AlgorithmSpec, model: Model) -> Attempt:
        """Every search begins here, even one that is compiled before its first slice."""
        self._history = History()
        if self._may_compile and (obstacle := _obstacle(spec, model, self._terms)):
            self._may_compile, self.reason = False, obstacle
        if self._may_compile:
            self._key = histories.key_of(str(spec.kernel), self._terms.costs, model)
            self._history = histories.history_of(self._key)
            if self._watch and not self._is_forced:
                model = self._watch.logging(model)
        # The first context has served only to report no work, and so is as good as new.
        context = self._new_context() if self._has_begun else self.context
        self._has_begun = True
        return self._switch_to(Attempt("interpreted", context, spec.start(model, context)))

    def _is_due(self, interpreted: Attempt) -> bool:
        history = self._history
        if history.stage is Stage.NEW and history.is_due(interpreted.seconds):
            history.looked_on_disk(histories.has_paid(self._key))
        if history.failure and interpreted.seconds >= policy.GLANCE:
            self.reason = history.failure
        return self._is_urgent() or history.is_due(interpreted.seconds)

    def _is_urgent(self) -> bool:
        return self._is_forced or bool(self._watch and self._watch.is_full)

    def _compile(self, spec: AlgorithmSpec, model: Model, interpreted: Attempt) -> Attempt:
        """The attempt to go on with."""
        began, worked, history = perf_counter(), thread_time(), self._history
        try:
            with short_pauses():  # a full collection would walk all the user's data
                prepared = self._prepare(spec, model, interpreted)
        except TooMuchData as excess:
            history.failed(Reason.MUCH_DATA, history.converting_seconds() + excess.args[0])
            return interpreted
        except (NotCompiled, FellBack) as refusal:
            if self._is_forced and isinstance(refusal, NotCompiled):
                raise_protocol_error(model, self._terms.costs)
                raise CompileRefused(str(refusal)) from None
            kind = Reason.NOT_COMPILED if isinstance(refusal, NotCompiled) else Reason.FELL_BACK
            self._give_up(kind.format(refusal), perf_counter() - began)
            return interpreted
        finally:
            self.compile_seconds += perf_counter() - began
            self._terms.budget.skip_growth()
        if prepared is None:
            history.missed()
            return interpreted
        return self._take_over(prepared, interpreted, worked)

    def _prepare(self, spec: AlgorithmSpec, model: Model, interpreted: Attempt) -> Prepared | None:
        try:
            from statesearch.engines.compiled.engine import prepare
            from statesearch.engines.meeting import with_goals_as_starts
        except ImportError as error:  # as when `ulimit -v` leaves no room for a C library
            raise FellBack(f"the compiled engine cannot be loaded ({error})") from error
        terms, history = self._terms, self._history
        kernel = f"sharded.{spec.kernel}" if is_shared(spec, terms.settings) else str(spec.kernel)
        may_build = self._is_urgent() or history.interpreted >= policy.WAIT
        # A cluster is asked for because of its memory, however fast the interpreter is.
        is_needed = self._is_urgent() or terms.settings.cluster
        seconds = inf if is_needed else history.converting_seconds()
        if "goals" in spec.needs:
            model = with_goals_as_starts(model)
        return prepare(kernel, model, terms, may_build, seconds, interpreted.recent_states)

    def _take_over(self, prepared: Prepared, interpreted: Attempt, began: float) -> Attempt:
        """`began` is in processor time, or one pause on a busy machine would end all compiling."""
        if self._history.stage is not Stage.COMPILED:
            if not self._is_forced:
                prepared.loading.optimize()
            histories.note(self._key, pays=True)
            began = thread_time() - prepared.converting_seconds  # the rest is not done again
        self._history.compiled(thread_time() - began)
        # Replaying the log is no part of the setup: it grows with the wait, which the setup sets.
        if self._watch and not self._watch.hand_over(prepared.read_data):
            self._may_compile, self.reason = False, Reason.DATA_CHANGED
            return interpreted
        by_size = Reason.LARGE if interpreted.seconds >= policy.GLANCE else Reason.EARLIER_LARGE
        self.reason = Reason.ASKED_FOR if self._is_forced else by_size
        self._copied = None
        if prepared.in_python:
            self._note_python_calls(prepared)
        self._reserve, context = interpreted, self._new_context()
        if self._terms.settings.cluster:
            self._drop_reserve()
        return self._switch_to(Attempt("compiled", context, prepared.start(context)))

    def _note_python_calls(self, prepared: Prepared) -> None:
        from statesearch.search.auto.changes import DataSnapshot

        self.reason += Reason.IN_PYTHON.format("; ".join(prepared.in_python))
        self._copied = DataSnapshot(prepared.read_data)

    def _step_compiled(self, compiled: Attempt) -> Found | None:
        """Raises FellBack in place of an answer, if a call into Python has changed the data."""
        try:
            if found := compiled.step(self._target):
                self._check_copy()
        except (StopIteration, LimitReached):
            self._check_copy()
            raise
        return found

    def _check_copy(self) -> None:
        self.check_data()
        if self._copied and self._copied.has_changed():
            raise FellBack("a function that is called in Python changes shared data")

    def _run_compiled(self, compiled: Attempt) -> Found | None:
        try:
            found = self._step_compiled(compiled)
            if found or self._is_fast_enough(compiled):
                return found
            self._give_up(Reason.SLOWER, compiled.seconds)
        except Outgrown:
            self._recompiles += 1
            self._history.outgrown(self._recompiles, compiled.work)
            if self._recompiles > MOST_RECOMPILES:
                self._give_up(Reason.FELL_BACK.format("the states keep growing"), compiled.seconds)
        except FellBack as fault:
            self.check_data()  # a change would explain a failed audit
            self._give_up(Reason.FELL_BACK.format(fault), compiled.seconds)
            if isinstance(fault, AuditFailed):
                warnings.warn(AUDIT_WARNING.format(fault), stacklevel=callers_level())
        self._resume_interpreter(compiled)
        return None

    def _is_fast_enough(self, compiled: Attempt) -> bool:
        """It is judged once. A slow stretch later on more likely shows costly moves."""
        trial = policy.WAIT if self._copied else policy.RISK  # calls into Python may well not pay
        if not self._reserve or compiled.seconds < max(trial, self._reserve.seconds):
            return True
        rate = self._history.rate
        # The time that a team takes to set up says nothing of the code.
        is_judged = rate and compiled.context.cores == 1 and not self._is_forced
        if is_judged and compiled.seconds > rate * compiled.work:
            return False
        self._drop_reserve()
        return True

    def _give_up(self, reason: str, lost: float) -> None:
        self._may_compile, self.reason = False, reason
        self._history.failed(reason, lost)
        histories.note(self._key, pays=False)
        if self._watch:
            self._watch.stop_logging()

    def _resume_interpreter(self, compiled: Attempt) -> None:
        """It goes on from where it stopped, or else from the starts."""
        self.check_data()
        if self._watch:
            self._watch.stop()
        compiled.close()
        reserve, self._reserve, self._attempt, self._copied = self._reserve, None, None, None
        # It has only the rest of the caller's expansions to catch up in.
        resumed_at = self._switch_to(reserve).context.expanded if reserve else 0
        self._target -= max(compiled.context.expanded - resumed_at, 0)

    def _new_context(self) -> SearchContext:
        return SearchContext(self._terms, lower_bound=self._terms.costs.lowest)

    def _switch_to(self, attempt: Attempt) -> Attempt:
        self.earlier_bound = max(self.earlier_bound, self.context.lower_bound)
        self._attempt, self.context, self.engine = attempt, attempt.context, attempt.engine
        return attempt

    def _drop_reserve(self) -> None:
        if self._reserve:
            self._reserve.close()
            self._reserve = None


def _obstacle(spec: AlgorithmSpec, model: Model, terms: Terms) -> str:
    """Why this search cannot be compiled, whatever its code. Raises CompileRefused."""
    if spec.kernel is None:
        if terms.settings.engine == "compiled":
            raise CompileRefused(Reason.NO_KERNEL.format(spec.name))
        return Reason.NO_KERNEL.format(spec.name)
    if terms.record and not spec.stores_states:
        return Reason.NOT_RECORDED
    return "" if model.starts else Reason.NO_STARTS
