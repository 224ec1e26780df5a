"""Machine code for IR text: from this process's memory, from the disk, or else from LLVM.

New code is a *draft*, which LLVM makes quickly. Optimised code takes its place later.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from time import perf_counter
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from statesearch.jit.backend import disk, linker
from statesearch.jit.backend.linker import Code
from statesearch.jit.errors import BackendFailure, Unsupported

if TYPE_CHECKING:
    from statesearch.jit.backend.compiler import Compilation

__all__ = ["BackendFailure", "Code", "Loading", "load", "require", "start", "warm_up"]

# Unless the caller has ordered it sooner, optimised code is ordered once a draft has run so long.
DRAFT_SECONDS = 0.02
_CHECK_SECONDS = 0.01
# The address space of a thread's stack and glibc's heap for it. If those leave a new thread no
# room, Python waits for ever for it to start.
_THREAD_BYTES = 72 << 20

_loaded: WeakValueDictionary[str, Code] = WeakValueDictionary()
_compiling: WeakValueDictionary[str, Compilation] = WeakValueDictionary()


def require() -> None:
    """Raises Unsupported if this system can compile nothing, so that translating can be skipped."""
    linker.target()


def warm_up() -> None:
    """Have LLVM ready by the time that a translation ends. Raises Unsupported, as `require`."""
    from statesearch.jit.backend import compiler  # a warm run needs no subprocess

    require()
    compiler.warm_up()


def load(ir: str, check: Callable[[], object] | None = None) -> Code:
    """The machine code of `ir`, waiting for LLVM if need be. See `Loading.result`."""
    return start(ir).result(check)


def start(ir: str) -> Loading:
    """Begin to load `ir`, and return without waiting for LLVM. Raises Unsupported."""
    return Loading(ir)


class Loading:
    """Machine code on its way. If it is left alone, LLVM still finishes and fills the cache."""

    def __init__(self, ir: str, draft_will_do: bool = True) -> None:
        self._ir, self._is_draft = ir, False
        # The key covers all that the code depends on, so a cached entry cannot be stale.
        self._digest = disk.digest(f"{linker.target()}\n{ir}".encode())
        code = self._at_hand()
        if not code and draft_will_do:
            self._is_draft = True
            code = self._at_hand()
        self._work: Code | Compilation = code or self._compile()
        self._draft_seconds = 0.0
        self._optimized: Loading | None = None

    def run(self, first: int | None, second: int | None, third: int | None) -> int:
        """As `Code.run`. A draft gives way to optimised code, between two calls."""
        code, began = self.result(), perf_counter()
        outcome = code.run(first, second, third)
        self._draft_seconds += perf_counter() - began
        if self._is_draft and (self._optimized or self._draft_seconds > DRAFT_SECONDS):
            self.optimize()
        return outcome

    def optimize(self) -> None:
        """Order optimised code in place of a draft, or take it if it has come."""
        if not self._is_draft:
            return
        try:
            optimized = self._optimized = self._optimized or Loading(self._ir, draft_will_do=False)
            if not optimized.ready():
                return
            self._work = optimized.result()
        except Unsupported:
            pass  # the draft will do
        self._is_draft = False

    def ready(self) -> bool:
        """Whether LLVM has stopped, so that `result` need not wait for it."""
        return isinstance(self._work, Code) or not self._work.is_alive()

    def result(self, check: Callable[[], object] | None = None) -> Code:
        """Wait for the code. Raises Unsupported.

        `check` is called about every 10 ms. Whatever it raises stops LLVM, and so does Ctrl-C.
        """
        while not isinstance(compilation := self._work, Code):
            try:
                while compilation.is_alive():
                    if check:
                        check()
                    compilation.join(_CHECK_SECONDS)
            except BaseException:
                compilation.cancel()
                raise
            # Another search may have been waiting for the same code, and given up.
            self._work = (
                self._compile() if compilation.cancelled else self._link(compilation.image())
            )
        return compilation

    def cancel(self) -> None:
        """Stop LLVM at once, if it is still at work."""
        if not isinstance(self._work, Code):
            self._work.cancel()
        if self._optimized:
            self._optimized.cancel()

    @property
    def _key(self) -> str:
        return disk.digest(f"{self._digest} {self._is_draft}".encode())

    def _at_hand(self) -> Code | None:
        code = _loaded.get(self._key)
        if not code and (image := disk.read(self._key)):
            with suppress(Unsupported):  # a damaged entry is compiled again
                return self._link(image)
        return code

    def _compile(self) -> Compilation:
        from statesearch.jit.backend.compiler import Compilation

        key = self._key
        compilation = _compiling.get(key)
        if compilation is None or compilation.cancelled or not compilation.is_alive():
            linker.require_room(_THREAD_BYTES + 4 * len(self._ir))
            compilation = Compilation(self._ir, self._is_draft, key)
            _compiling[key] = compilation
        return compilation

    def _link(self, image: bytes) -> Code:
        code = _loaded[self._key] = linker.link(image, self._ir)
        return code
