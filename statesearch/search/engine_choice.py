"""The choice of engine, and the reason for it."""

from __future__ import annotations

from dataclasses import dataclass
from time import perf_counter
from typing import Any

from statesearch.core.model import Model
from statesearch.core.run import FellBack, NotCompiled, SearchContext, Slices
from statesearch.engines.algorithms import BUILT_IN, AlgorithmSpec
from statesearch.errors import CompileRefused, OptionError, SpaceError, suggest
from statesearch.result import Reason, Result

ENGINES = ("auto", "compiled", "interpreted")

# A search proves large at this many edges, or after this long with costly ones.
LARGE_EDGES = 20_000
LARGE_SECONDS = 0.5
# A run of small searches does so at this many.
LARGE_RUN_EDGES = 100_000
# The trial runs under no limit, so it is short: states may double in size with each move.
TRIAL_EXPANSIONS = 4


def missed_compilation(result: Result[Any]) -> bool:
    """Whether a search deserved the compiled engine, and its space kept it from that."""
    large = result.stats.generated >= LARGE_EDGES or result.stats.seconds >= LARGE_SECONDS
    return large and result._reason in (Reason.NOT_COMPILED, Reason.FELL_BACK)


@dataclass
class _History:
    """What earlier searches with the same `successors` code have shown."""

    edges: int = 0  # interpreted since the last attempt to compile
    setup_seconds: float | None = None  # to start compiled again; None until that has worked
    failures: int = 0  # each doubles the wait before a run of small searches tries again

    def failed(self) -> None:
        self.setup_seconds, self.failures = None, self.failures + 1

    @property
    def due(self) -> bool:
        return self.edges >> self.failures >= LARGE_RUN_EDGES


_histories: dict[Any, _History] = {}


def _history(model: Model) -> _History:
    if len(_histories) > 256:
        _histories.clear()
    moves = model.successors
    code = getattr(moves, "__code__", None)
    return _histories.setdefault((code.co_filename, code) if code else type(moves), _History())


class Chooser:
    """Under `auto`, a search is interpreted until that has cost about what compiling would."""

    def __init__(self, wanted: str) -> None:
        if wanted not in ENGINES:
            raise OptionError(f"unknown engine {wanted!r}; {suggest(str(wanted), list(ENGINES))}")
        self.engine = "interpreted"
        self.reason = Reason.SMALL if wanted == "auto" else Reason.ASKED_FOR
        self.detail = ""
        self.compile_seconds = 0.0
        self._wanted = wanted
        self._open = wanted != "interpreted"  # whether compiling is still a possibility
        self._large = False
        self._history = _History()
        self._wait: float | None = None  # seconds until code that is at hand is worth starting
        self._counted = 0

    def compiled(self, method: AlgorithmSpec, model: Model, run: SearchContext) -> Slices | None:
        """The search in the compiled engine; None if it is to be interpreted for now."""
        self.engine = "interpreted"
        if not self._open:
            return None
        if method.kernel is None:
            self._refuse(Reason.NO_KERNEL, method.name)
            return None
        if run.record and not method.stores_states:
            self.reason = Reason.NOT_RECORDED
            return None
        if not model.starts:
            self.reason = Reason.NO_STARTS
            return None
        history = self._history = _history(model)
        build = self._wanted == "compiled" or self._large or history.due
        if not build:
            if history.setup_seconds is None:
                return None
            if history.setup_seconds > 0.001 and self._wait is None:
                self._wait = history.setup_seconds
                return None
        self._wait = None
        return self._start(method.kernel, model, run, build)

    def should_compile(self, run: SearchContext, seconds: float) -> bool:
        """Whether an interpreted search has gone on long enough to try the other engine."""
        if not self._open or self.engine == "compiled":
            return False
        self._large = run.generated >= LARGE_EDGES or seconds >= LARGE_SECONDS
        return self._large or (self._wait is not None and seconds >= self._wait)

    def fall_back(self, cause: str) -> None:
        """Compiled code has stopped half-way; the interpreter gives the answer or the traceback."""
        self._open = False
        self._history.failed()
        self.reason, self.detail = Reason.FELL_BACK, cause

    def account(self, run: SearchContext) -> None:
        """Count interpreted work towards a run of searches."""
        if self.engine == "interpreted":
            self._history.edges += max(run.generated - self._counted, 0)
            self._counted = run.generated

    def _start(self, kernel: str, model: Model, run: SearchContext, build: bool) -> Slices | None:
        began = perf_counter()
        if build:
            self._history.edges = 0
        try:
            from statesearch.engines.compiled.engine import prepare

            prepared = prepare(kernel, model, build, run.weight)
        except NotCompiled as refusal:
            self._history.failed()
            if self._wanted == "compiled":
                _raise_breach(model)
            self._refuse(Reason.NOT_COMPILED, str(refusal))
            return None
        except FellBack as fault:
            self.fall_back(str(fault))
            return None
        finally:
            self.compile_seconds += perf_counter() - began
        if prepared is None:
            return None
        self._history.setup_seconds = prepared.setup_seconds
        self.engine = "compiled"
        if self._wanted == "auto":
            self.reason = Reason.LARGE if self._large else Reason.EARLIER_LARGE
        return prepared.start(run)

    def _refuse(self, reason: Reason, detail: str) -> None:
        if self._wanted == "compiled":
            cause = detail if reason is Reason.NOT_COMPILED else reason.format(detail)
            raise CompileRefused(cause) from None
        self._open = False
        self.reason, self.detail = reason, detail


def _raise_breach(model: Model) -> None:
    """Code may fail to compile because it breaks the protocol, which is the better thing to say."""
    trial = BUILT_IN["astar"].start(model, SearchContext(pause_at=TRIAL_EXPANSIONS))
    try:
        next(trial, None)
    except SpaceError as breach:
        raise breach from None
    except Exception:
        return  # the space's own error is for a real search to report
    finally:
        trial.close()
