"""One line of progress on standard error, on a terminal only, once there has been a wait."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

DELAY_SECONDS = 1.0
REDRAW_SECONDS = 0.1

_shown: list[Progress] = []  # the line that is on the screen, if one is


class ProgressLine:
    """Some text, and the time so far. With a `total`, a bar stands before them."""

    def __init__(self, total: int | None = None) -> None:
        self.wanted = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self.total = total
        self._began: float | None = None
        self._due = 0.0

    def show(self, text: str, done: int = 0, seconds: float = 0) -> None:
        """Redraw, if it is time to. The first call starts the clock, at `seconds`."""
        if not self.wanted:
            return
        now = monotonic()
        self._began = self._began or now - seconds
        if now >= max(self._due, self._began + DELAY_SECONDS):
            self._due = now + REDRAW_SECONDS
            display = _shown[0] if _shown else self._start()
            display.update(display.task_ids[0], description=text, completed=done, refresh=True)

    def _start(self) -> Progress:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TimeElapsedColumn

        bar = [BarColumn(16)] if self.total else []
        display = Progress(
            *bar,
            "{task.description}",
            TimeElapsedColumn(),
            console=Console(stderr=True),
            auto_refresh=False,  # a second thread would make the memory limit less exact
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        display.add_task("", total=self.total)
        display.tasks[0].start_time = self._began
        _shown.append(display)
        display.start()
        display.console.show_cursor()  # so that an abrupt exit leaves the terminal usable
        return display


def erase_progress() -> None:
    """Make way for other output."""
    with suppress(OSError, RuntimeError):  # Ctrl-C may come in the middle of a write
        if _shown:
            _shown.pop().stop()
