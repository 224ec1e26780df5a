"""When `auto` compiles, and when it gives compiled code up.

The aim is never to be much slower than the interpreter. Time that goes to translating and to
converting data is lost if the search then ends, so it is held to a share of the time that the
interpreter has had, plus a small allowance. Beyond that, the two take turns. A large search leaves
a note in the disk cache, and the next process compiles that code at once.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from time import perf_counter, thread_time
from types import CodeType
from typing import TYPE_CHECKING, Any

from statesearch.core.context import SearchContext
from statesearch.core.costs import CostDomain
from statesearch.core.model import Model
from statesearch.core.settings import Engine
from statesearch.engines.algorithms import AlgorithmSpec
from statesearch.errors import CompileRefused
from statesearch.result import Reason, Result
from statesearch.search.attempt import Attempt

if TYPE_CHECKING:
    from statesearch.jit.backend.loader import Loading

# A search proves large at this many edges, or after this long with costly ones.
LARGE_EDGES = 20_000
LARGE_SECONDS = 0.2
# With code that has been large before, and so is likely to be on the disk, after this long.
PROMISING_SECONDS = 0.003
# A run of small searches does so at this many.
LARGE_RUN_EDGES = 100_000

OVERHEAD_SHARE = 0.22
# Work that takes longer is on large data. That slows the interpreter too, by crowding the caches,
# and compiled code is slow to catch up. So beyond these seconds of the interpreter it gets less.
LONG_SECONDS, LONG_OVERHEAD_SHARE = 2, 0.12
# That catching up is lost too if the search then ends. It takes about this share of converting.
CATCHING_UP = 0.5
ALLOWANCE_SECONDS = 0.16  # for the whole process
ALLOWANCE_REFILL = 0.03  # seconds a second
# What it takes to start compiled code that has no data to convert, and what is too little to mind.
START_SECONDS = 0.0002
NEGLIGIBLE_SECONDS = 0.001
# Compiled code must take at most this share of the interpreter's time, give or take MOST_LOSS.
# It begins again from the starts, so a small gain would not make up for the work that is lost.
WORTHWHILE = 0.5
MOST_LOSS = 0.04
PROBATION_SECONDS = 0.25
LEAST_WORK = 1000  # before this, the time goes to setting up and to the first audit
# Compiling has paid once a search would have taken the interpreter this long.
PROVEN_SECONDS = 0.5
# LLVM ends with the process, so searches that are shorter than its work would never get their code.
# With a note from an earlier process, one waits for it once it is large, or has taken this long.
WAITING_SECONDS = 0.1
TYPICAL_RATE = 1e-6  # the interpreter's seconds for a unit of work, where it has not been timed
# The notes that one process leaves for the next.
WORTH_COMPILING, CAME_TO_NOTHING = b"worth compiling", b"came to nothing"


def missed_compilation(result: Result[Any]) -> bool:
    """Whether a search deserved the compiled engine, and its space kept it from that."""
    large = result.stats.generated >= LARGE_EDGES or result.stats.seconds >= LARGE_SECONDS
    return large and result.stats.engine_reason.startswith(("not compiled", "fell back"))


class _Allowance:
    """The seconds that may be risked on compiling before the interpreter has earned them."""

    def __init__(self) -> None:
        self._seconds, self._updated = ALLOWANCE_SECONDS, perf_counter()

    def add(self, seconds: float = 0) -> float:
        """Change it, and return what is left."""
        before, self._updated = self._updated, perf_counter()
        refill = (self._updated - before) * ALLOWANCE_REFILL
        self._seconds = min(self._seconds + refill + seconds, ALLOWANCE_SECONDS)
        return self._seconds


@dataclass
class _History:
    """What earlier searches with the same code have shown."""

    code: tuple[Any, ...] = ()
    proven: bool = False  # whether compiling has paid in this process
    _note_left: bytes | None = None
    # What the interpreter has done since the last try at compiling.
    edges: int = 0
    seconds: float = 0
    rate: float | None = None  # its seconds for a unit of `Attempt.work`
    loading: Loading | None = None  # the machine code that LLVM is still working on
    setup_seconds: float | None = None  # to start compiled again; None until that has worked
    paid_off: bool = False  # whether the last search gained by being compiled
    loss: float = 0  # the seconds that recent compiled searches have lost
    # After a failure, the interpreter has `wait` seconds before the next try.
    failure: tuple[Reason, str] | None = None
    failures: int = 0
    wait: float = 0

    @property
    def earned(self) -> float:
        """The seconds of overhead that the interpreter has paid for since the last try."""
        early = min(self.seconds, LONG_SECONDS)
        return early * OVERHEAD_SHARE + (self.seconds - early) * LONG_OVERHEAD_SHARE

    @cached_property
    def note(self) -> bytes | None:
        """What an earlier process has left in the disk cache."""
        from statesearch.jit.backend import disk

        return disk.read(self._note_name())

    def is_proven(self) -> bool:
        """Whether compiling this code is known to pay."""
        return (self.proven or self.note == WORTH_COMPILING) and not self.failures

    def leave_note(self, note: bytes) -> None:
        from statesearch.jit.backend import disk

        if note != (self._note_left or self.note):
            self._note_left = note
            disk.write(self._note_name(), note)

    def _note_name(self) -> str:
        from statesearch.jit.backend import disk

        parts = [
            (code.co_qualname, code.co_names, code.co_code) if isinstance(code, CodeType) else code
            for code in self.code
        ]
        return disk.digest(repr(parts).encode())


_allowance = _Allowance()
_histories: dict[object, _History] = {}


def _history(kernel: str, costs: CostDomain, model: Model) -> _History:
    if len(_histories) > 256:
        _histories.clear()
    methods: tuple[Any, ...] = (model.successors, model.is_goal, model.heuristic, model.dominance)
    methods += (getattr(model.successors, "__wrapped__", None),)
    codes = [getattr(method, "__code__", type(method)) for method in methods]
    # Equal code in two files is not the same code.
    key = (kernel, type(costs).__name__, getattr(codes[0], "co_filename", None), *codes)
    return _histories.get(key) or _histories.setdefault(key, _History(key))


class EngineChooser:
    """Decides for one search, and keeps the reason.

    is_open: whether compiling is still a possibility.
    may_build: whether the search is worth new code, or only code that is at hand.
    """

    def __init__(self, wanted: Engine) -> None:
        self.forced = self.may_build = wanted == "compiled"
        self.is_open = wanted != "interpreted"
        self.reason, self.detail = Reason.SMALL if wanted == "auto" else Reason.ASKED_FOR, ""
        self._history = _History()
        self._large = self._looked = self._expects_long = self._is_timed = False
        self._counted = (0, 0.0)  # the attempt's edges and seconds that are in the history
        self._overhead = 0.0  # the seconds spent on preparing, in this try
        self._resumed = 0.0

    def begin(self, spec: AlgorithmSpec, model: Model, context: SearchContext) -> None:
        """An interpreted attempt starts. Raises CompileRefused if it was to be compiled."""
        self._counted, self._looked = (0, 0.0), False
        # Neither kind of search is likely to end before compiling has paid.
        terms = context.terms
        self._is_timed = terms.budget.limits.max_seconds is not None
        self._expects_long = bool(terms.settings.cluster) or (spec.is_anytime and self._is_timed)
        if not self.is_open:
            return
        if spec.kernel is None:
            if self.forced:
                raise CompileRefused(Reason.NO_KERNEL.format(spec.name))
            self.close(Reason.NO_KERNEL, spec.name)
        elif terms.record and not spec.stores_states:
            self.close(Reason.NOT_RECORDED)
        elif not model.starts:
            self.close(Reason.NO_STARTS)
        else:
            self._history = _history(spec.kernel, terms.costs, model)

    def close(self, reason: Reason, detail: str = "") -> None:
        """Stay in the interpreter."""
        self.is_open, self.reason, self.detail = False, reason, detail

    def count(self, attempt: Attempt) -> None:
        """Note what the interpreter has done since this was last called."""
        history, (edges, seconds) = self._history, self._counted
        self._counted = attempt.context.generated, attempt.seconds
        history.edges += attempt.context.generated - edges
        history.seconds += attempt.seconds - seconds
        if attempt.context.expanded and (
            history.rate is None or attempt.seconds > NEGLIGIBLE_SECONDS
        ):
            history.rate = attempt.seconds / attempt.work

    def is_due(self, attempt: Attempt, seconds: float) -> bool:
        """Whether to prepare compiled code now, in a search that has taken `seconds`."""
        if not self.is_open or attempt.engine == "compiled":
            return False
        if self.forced:
            return True
        history = self._history
        self._large = attempt.context.generated >= LARGE_EDGES or seconds >= LARGE_SECONDS
        self._large |= attempt.seconds >= PROMISING_SECONDS and history.is_proven()
        if history.loading:
            if not history.loading.ready():
                self.reason = Reason.NOT_READY
                return False
            self.may_build = self._large
            return True
        if history.seconds < history.wait:
            if self._large and history.failure:
                self.reason, self.detail = history.failure
            return False
        self.may_build = self._large or history.edges >= LARGE_RUN_EDGES
        if (setup := history.setup_seconds) is None:
            return self.may_build
        # Even code that is at hand takes time to start, which a short search would not win back.
        if not history.paid_off:
            head_start = setup / OVERHEAD_SHARE
        else:
            head_start = setup * OVERHEAD_SHARE if setup > NEGLIGIBLE_SECONDS else 0
        return attempt.seconds >= head_start and (self.may_build or not self._looked)

    def should_wait(self, attempt: Attempt) -> bool:
        """Whether the interpreter is to stop until LLVM has done."""
        history = self._history
        if not (self.is_open and history.loading) or self._is_timed:
            return False
        is_long = attempt.seconds >= WAITING_SECONDS or attempt.context.generated >= LARGE_EDGES
        return is_long and history.note == WORTH_COMPILING and not history.failures

    def resume_preparing(self) -> None:
        """The clock of the overhead runs from here to `pause_preparing`."""
        self._resumed = thread_time()
        if self.may_build and not self.forced:
            self.reason = Reason.NOT_READY

    def pause_preparing(self) -> None:
        self._overhead += thread_time() - self._resumed

    def expect_catching_up(self, converting_seconds: float) -> None:
        """New code is about to begin again from the starts, on data that took so long."""
        if self._history.setup_seconds is None:
            self._overhead += CATCHING_UP * converting_seconds

    @property
    def is_overspent(self) -> bool:
        """Whether it is the interpreter's turn. Ask it while preparing is paused."""
        earned = self._history.earned
        if self.forced or self._expects_long or self._overhead <= earned + max(_allowance.add(), 0):
            return False
        return not self._history.is_proven()

    def found_no_code(self) -> None:
        """There was none at hand, and the search is not yet worth new code."""
        self._looked, self._history.loading = True, None

    def prepared(self, setup_seconds: float, loading: Loading | None = None) -> None:
        """There is code that takes so long to start again, or will be once it has loaded."""
        history, self._looked = self._history, True
        history.setup_seconds, history.loading = setup_seconds + START_SECONDS, loading
        history.wait, history.failure = 0, None
        self._settle()

    def started(self) -> None:
        """A compiled attempt takes over."""
        if not self.forced:
            self.reason = Reason.LARGE if self._large else Reason.EARLIER_LARGE

    def failed(self, reason: Reason, detail: str = "", lost: float = 0) -> None:
        """Compiling came to nothing, after `lost` seconds in compiled code."""
        self.back_off(lost)
        if self._history.note:
            self._history.leave_note(CAME_TO_NOTHING)
        self._history.failure, self._history.setup_seconds = (reason, detail), None
        self.close(reason, detail)

    def back_off(self, lost: float = 0) -> None:
        """Each try that comes to nothing doubles the wait before the next."""
        history = self._history
        history.failures += 1
        history.wait = (self._settle() + lost) * 3 * 2 ** min(history.failures, 20)
        history.loading, history.loss = None, 0

    def is_on_probation(self, compiled: Attempt, interpreted: Attempt) -> bool:
        """Later on, a slow stretch more likely shows costly moves than poor code.

        A search that is shared takes time to set up, which says nothing of its code.
        """
        if self.forced or compiled.context.cores > 1:
            return False
        return compiled.seconds < PROBATION_SECONDS + interpreted.seconds

    def is_slower(self, compiled: Attempt) -> bool:
        is_judged = compiled.work >= LEAST_WORK or compiled.seconds > PROBATION_SECONDS / 2
        return is_judged and self._history.loss + self._loss(compiled) > MOST_LOSS

    def ended(self, attempt: Attempt, on_probation: bool) -> None:
        """Note for the next search what this one has gained or lost."""
        history = self._history
        if attempt.engine == "interpreted":
            self.count(attempt)
            history.paid_off = False
            # Otherwise code that is slow to translate would be overtaken in every process.
            if self.reason is Reason.NOT_READY and self._large and history.note is None:
                history.leave_note(WORTH_COMPILING)
            return
        if attempt.work * (history.rate or TYPICAL_RATE) >= PROVEN_SECONDS:
            history.leave_note(WORTH_COMPILING)
            history.proven = True
        if not self.forced:
            loss = self._loss(attempt)
            history.paid_off = loss + (history.setup_seconds or 0) < 0 or not on_probation
            history.loss = max(history.loss + loss, 0) if on_probation else 0
            if history.paid_off:
                history.failures = 0
                _allowance.add(max(-loss, 0))

    def _loss(self, compiled: Attempt) -> float:
        """By how many seconds it misses being worthwhile; negative for a gain."""
        rate = self._history.rate
        return 0 if rate is None else compiled.seconds - WORTHWHILE * rate * compiled.work

    def _settle(self) -> float:
        """Charge the overhead of this try to the interpreter's share, then to the allowance."""
        history, overhead, self._overhead = self._history, self._overhead, 0
        if not self.forced:
            _allowance.add(min(history.earned - overhead, 0))
        history.edges, history.seconds = 0, 0
        return overhead
