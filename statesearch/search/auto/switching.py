"""Moves a search from the interpreter to compiled code, and back if that fails or is slower."""

from __future__ import annotations

import gc
import warnings
from contextlib import closing
from math import inf
from time import perf_counter
from typing import TYPE_CHECKING

from statesearch.core.budget import Budget, LimitReached
from statesearch.core.context import (
    AuditFailed,
    FellBack,
    Found,
    NotCompiled,
    Outgrown,
    SearchContext,
    Terms,
)
from statesearch.core.costs import CostDomain
from statesearch.core.model import Model, callers_level
from statesearch.core.settings import NO_LIMITS, EngineUsed, Settings
from statesearch.engines.algorithms import BUILT_IN, AlgorithmSpec
from statesearch.errors import CompileRefused, SpaceError
from statesearch.result import Reason
from statesearch.search.algorithm import is_shared
from statesearch.search.attempt import Attempt
from statesearch.search.auto.engine_choice import EngineChooser
from statesearch.space import Cost
from statesearch.support.gc_pauses import short_pauses

if TYPE_CHECKING:
    from statesearch.engines.compiled.engine import Prepared
    from statesearch.search.auto.changes import CallLog, DataSnapshot

# A trial runs under no limit, so it is short: states may double in size with each move.
TRIAL_EXPANSIONS = 4
MOST_RECOMPILES = 12
TRIAL_SECONDS = 0.1
AUDIT_WARNING = (
    "{}. The search runs again in Python. If a functools.cache is stale, clear it;"
    " otherwise this is a fault in statesearch's compiler"
)


class Overtaken(BaseException):
    """Ends a translation that is no longer needed, with the search's goal or its error.

    It is no `Exception`, which the translator would take for a fault of its own.
    """


class EngineSwitch:
    """Holds the attempt that is under way.

    context, engine: those of the latest attempt, also after it has been closed.
    earlier_bound: the best lower bound that the attempts before it proved.
    """

    def __init__(self, terms: Terms) -> None:
        self.attempt: Attempt | None = None
        self.compile_seconds = 0.0
        self._recompiles = 0
        self._reserve: Attempt | None = None  # the interpreter, while compiled code is on probation
        self._pending: Prepared | None = None  # while LLVM works on it
        self._data_may_change = False
        self._target = inf  # the count of expansions at which the caller wants control back
        self._was_left = False  # whether the caller has had a chance to change the data
        self._calls: CallLog | None = None
        self._snapshot: DataSnapshot | None = None
        self.begin_again(terms)

    def begin_again(self, terms: Terms) -> None:
        """Forget all attempts, as when the costs turn out to be of another kind."""
        self.close()
        self._terms, self.chooser = terms, EngineChooser(terms.settings.engine)
        self.context = self._new_context()
        self.engine: EngineUsed = "compiled" if self.chooser.forced else "interpreted"
        self.earlier_bound: Cost = terms.costs.lowest

    @property
    def reason(self) -> str:
        return self.chooser.reason.value.format(self.chooser.detail)

    def enter(self, expansions: float, data_may_change: bool) -> None:
        """The caller asks for so many more expansions."""
        self._target, self._data_may_change = self.context.expanded + expansions, data_may_change
        self.check_data(only_if_cheap=True)

    def has_had_its_turn(self) -> bool:
        """If so, the caller is about to run, and may change data that has been converted."""
        if not self.attempt or self.context.expanded < self._target:
            return False
        self._was_left, self._pending = True, None
        return True

    def step(self, spec: AlgorithmSpec, model: Model) -> Found | None:
        """Run a slice in the engine that suits. Raises what `Attempt.step` does."""
        attempt = self.attempt or self._interpret(spec, spec.view(model))
        if self.chooser.is_due(attempt, attempt.seconds) or self._must_wait():
            if found := self._compile(spec, spec.view(model)):
                return found
            self._terms.budget.skip_growth()
        return self._run_slice(self.attempt) if self.attempt else None

    def _run_slice(self, attempt: Attempt) -> Found | None:
        try:
            found = attempt.step(self._target)
        except Outgrown:
            self._recompile(attempt)
        except FellBack as fault:
            self._give_up(attempt, Reason.FELL_BACK, str(fault))
            if isinstance(fault, AuditFailed):
                warnings.warn(AUDIT_WARNING.format(fault), stacklevel=callers_level())
        else:
            if found:
                self.check_data()
            else:
                self._review(attempt)
            return found
        # The interpreter has only the rest of the caller's expansions to catch up in.
        resumed_at = self.attempt.context.expanded if self.attempt else 0
        self._target -= max(attempt.context.expanded - resumed_at, 0)
        return None

    def _new_context(self) -> SearchContext:
        return SearchContext(self._terms, lower_bound=self._terms.costs.lowest)

    def _interpret(self, spec: AlgorithmSpec, model: Model) -> Attempt:
        """Every search begins here, even one that is compiled before its first slice."""
        context, chooser = self._new_context(), self.chooser
        chooser.begin(spec, model, context)
        if self._data_may_change and chooser.is_open and not chooser.forced:
            from statesearch.search.auto.changes import CallLog

            self._calls = CallLog(model)
            model = self._calls.model
        return self._switch_to(Attempt("interpreted", context, spec.start(model, context)))

    def _compile(self, spec: AlgorithmSpec, model: Model) -> Found | None:
        """Move to compiled code, or towards that. The interpreter may reach a goal meanwhile."""
        chooser = self.chooser
        try:
            with short_pauses():  # a full collection would walk all the user's data
                self._take_over(self._prepare(spec, model))
        except NotCompiled as refusal:
            if chooser.forced:
                _raise_protocol_error(model, self._terms.costs)
                raise CompileRefused(str(refusal)) from None
            chooser.failed(Reason.NOT_COMPILED, str(refusal))
        except FellBack as fault:
            chooser.failed(Reason.FELL_BACK, str(fault))
        except Overtaken as overtaken:
            outcome: Found | BaseException = overtaken.args[0]
            if isinstance(outcome, BufferError):  # the translator had the buffer locked
                outcome.__traceback__ = overtaken.__traceback__ = self.attempt = None
                chooser.failed(Reason.NOT_COMPILED, "the search resizes an array or a bytearray")
                gc.collect()  # which frees the translator's views of it
                return None
            chooser.back_off()
            if isinstance(outcome, Found):
                return outcome
            raise outcome from outcome.__cause__
        if self._calls and (self.engine == "compiled" or not chooser.is_open):
            self._calls.discard()
            self._calls = None
        return None

    def _review(self, attempt: Attempt) -> None:
        """After a slice: note the interpreter's speed, or hold compiled code to it."""
        if attempt.engine == "interpreted":
            self.chooser.count(attempt)
        elif self._reserve and not self.chooser.is_on_probation(attempt, self._reserve):
            self._drop_reserve()
        elif self._reserve and self.chooser.is_slower(attempt):
            self._give_up(attempt, Reason.SLOWER)

    def _give_up(self, compiled: Attempt, reason: Reason, detail: str = "") -> None:
        """The interpreter is to go on from where it stopped, or else from the start."""
        self.check_data()
        self.chooser.failed(reason, detail, compiled.seconds)
        self._leave_compiled(compiled)

    def _recompile(self, compiled: Attempt) -> None:
        """The interpreter is to go on, as at first, until there is code with wider fields."""
        self.check_data()
        self._recompiles += 1
        if self._recompiles > MOST_RECOMPILES:
            self.chooser.failed(Reason.FELL_BACK, "the states keep growing", compiled.seconds)
        else:
            self.chooser.found_no_code()
        self._leave_compiled(compiled)

    def _leave_compiled(self, compiled: Attempt) -> None:
        compiled.close()
        reserve, self._reserve, self.attempt, self._snapshot = self._reserve, None, None, None
        if reserve:
            self._switch_to(reserve)

    def check_data(self, only_if_cheap: bool = False) -> None:
        """Raise SpaceError if the caller has changed the data under compiled code."""
        if self._snapshot and self._was_left and self.attempt:
            if only_if_cheap:
                self._snapshot.check_if_cheap(self.attempt.seconds)
            else:
                self._snapshot.check()

    def close(self) -> None:
        """End the attempt, and free its tables."""
        if self.attempt:
            self.chooser.ended(self.attempt, on_probation=self._reserve is not None)
            self.attempt.close()
        self._drop_reserve()
        self.attempt = self._pending = self._snapshot = self._calls = None

    def _switch_to(self, attempt: Attempt) -> Attempt:
        self.earlier_bound = max(self.earlier_bound, self.context.lower_bound)
        self.attempt, self.context, self.engine = attempt, attempt.context, attempt.engine
        return attempt

    def _drop_reserve(self) -> None:
        if self._reserve:
            self._reserve.close()
            self._reserve = None

    def _must_wait(self) -> bool:
        """Whether to wait for LLVM: by choice, or because no more calls can be logged."""
        if self._calls is not None and self._calls.is_full:
            return True
        return self.attempt is not None and self.chooser.should_wait(self.attempt)

    def _take_turn(self) -> None:
        """Called often while code is prepared: let the interpreter go on, and keep the time."""
        attempt, budget = self.attempt, self._terms.budget
        while attempt and self.chooser.is_overspent and attempt.context.expanded < self._target:
            budget.skip_growth()
            if found := self._run_slice(attempt):
                raise Overtaken(found)
        budget.check_time()

    def _prepare(self, spec: AlgorithmSpec, model: Model) -> Prepared | None:
        terms = self._terms
        chooser = self.chooser
        wait, since = chooser.forced or self._must_wait() or terms.settings.cluster, 0.0

        def resume() -> float:
            chooser.resume_preparing()
            return perf_counter()

        def pause() -> None:
            chooser.pause_preparing()
            self.compile_seconds += perf_counter() - since

        def check() -> None:
            nonlocal since
            pause()
            try:
                self._take_turn()
            except (Exception, LimitReached) as error:
                raise Overtaken(error) from None
            finally:
                since = resume()

        since = resume()
        try:
            try:
                from statesearch.engines.compiled.engine import prepare
            except ImportError as error:  # as when `ulimit -v` leaves no room for a C library
                raise FellBack(f"the compiled engine cannot be loaded ({error})") from error

            build = chooser.may_build or bool(wait)
            kernel = f"sharded.{spec.kernel}" if is_shared(spec, terms.settings) else spec.kernel
            prepared = self._pending or prepare(str(kernel), model, build, terms, check)
            if prepared and not self._pending:
                chooser.expect_catching_up(prepared.setup_seconds)
                check()
            if prepared and (wait or prepared.loading.ready()):
                prepared.finish(check)
                self._pending = None
            else:
                self._pending = prepared
            return prepared
        finally:
            pause()

    def _take_over(self, prepared: Prepared | None) -> None:
        if prepared is None:
            self.chooser.found_no_code()
        elif self._pending:
            self.chooser.prepared(prepared.setup_seconds, prepared.loading)
        elif self._calls and self._was_left and not self._calls.still_holds():
            self.chooser.prepared(prepared.setup_seconds)
            self.chooser.close(Reason.DATA_CHANGED)
        else:
            began = perf_counter()
            if self._data_may_change:
                from statesearch.search.auto.changes import DataSnapshot

                self._snapshot, self._was_left = DataSnapshot(prepared.read_data), False
            self.chooser.prepared(prepared.setup_seconds + perf_counter() - began)
            self.chooser.started()
            context, self._reserve = self._new_context(), self.attempt
            if (
                self._terms.settings.cluster
            ):  # it was asked for its memory, however fast the interpreter is
                self._drop_reserve()
            self._switch_to(Attempt("compiled", context, prepared.start(context)))


def _raise_protocol_error(model: Model, costs: CostDomain) -> None:
    """Code may fail to compile because it breaks the protocol, which is the better thing to say."""
    spec = BUILT_IN["acyclic" if costs.is_signed else "astar"]
    context = SearchContext(Terms(Settings(), costs, Budget(NO_LIMITS)), TRIAL_EXPANSIONS)
    context.pause_by = perf_counter() + TRIAL_SECONDS
    with closing(spec.start(model, context)) as trial:
        try:
            next(trial, None)
        except SpaceError as error:
            raise error from None
        except Exception:
            return  # the space's own error is for a real search to report
