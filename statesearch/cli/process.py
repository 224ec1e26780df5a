"""What a command does to its process: signals, standard output, and exiting."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import NoReturn, TextIO

from statesearch.cases.failure import ExitCode

# Whether the process is ours alone, so that it may be ended without tidying up.
_is_program = False


def is_program() -> bool:
    """Whether statesearch owns the process, and is not called from another program or a test."""
    return _is_program


def run_as_program(main: Callable[[], object]) -> NoReturn:
    """Run `main`, and end the process."""
    global _is_program
    _is_program = True
    gc.set_threshold(50_000)  # imports and reading make little garbage, and many live objects
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        if getattr(sys, name) is None:  # closed by the shell, as with 2>&-
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            setattr(sys, name, os.fdopen(descriptor, "w"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":  # where a console obeys escape codes only if it is asked to
        import colorama

        colorama.just_fix_windows_console()
    try:
        main()
    except KeyboardInterrupt:
        leave(ExitCode.INTERRUPTED)
    finally:
        gc.freeze()  # so that the collector does not walk every live object at exit
    sys.exit(0)


def leave(code: ExitCode) -> NoReturn:
    """End now. An orderly exit would free each state in turn, which can take seconds."""
    if _is_program:
        os._exit(code)
    sys.exit(code)


@contextmanager
def abrupt_interrupt(before_exit: Callable[[], object]) -> Iterator[None]:
    """Make Ctrl-C end the program where it stands, since unwinding a search frees its tables."""

    def interrupt(*_: object) -> None:
        try:
            before_exit()
        finally:
            leave(ExitCode.INTERRUPTED)

    if not _is_program or signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        yield
        return
    before = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


@contextmanager
def private_stdout() -> Iterator[TextIO]:
    """Standard output, for the caller alone. What a plugin prints goes to standard error."""
    stream = sys.stdout
    with ExitStack() as undo:
        if _is_program:
            # C code and child processes write to the descriptor, not to `sys.stdout`.
            stream.flush()
            stream = os.fdopen(os.dup(1), "w", encoding=stream.encoding, errors=stream.errors)
            undo.callback(_give_back, stream)
            os.dup2(2, 1)
        undo.enter_context(redirect_stdout(sys.stderr))
        yield stream
        stream.flush()


@contextmanager
def shared_stdout(stream: TextIO) -> Iterator[None]:
    """Undo `private_stdout` for a moment, so that /dev/stdout means what the user expects."""
    stream.flush()
    with ExitStack() as undo:
        if _is_program:
            os.dup2(stream.fileno(), 1)
            undo.callback(os.dup2, 2, 1)
        yield


def _give_back(stream: TextIO) -> None:
    sys.stdout.flush()
    os.dup2(stream.fileno(), 1)
    with suppress(OSError):  # the write that failed has been reported
        stream.close()


def columns(stream: TextIO) -> int:
    """The width of the window that shows a stream. `shutil` would ask descriptor 1 instead."""
    with suppress(KeyError, ValueError):
        if (chosen := int(os.environ["COLUMNS"])) > 0:
            return chosen
    with suppress(OSError, ValueError):
        return os.get_terminal_size(stream.fileno()).columns or 80
    return 80
