"""One line of progress on standard error, on a terminal only, once there has been a wait."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from time import monotonic
from typing import TYPE_CHECKING

from statesearch.cli.messages import show_warning
from statesearch.cli.process import columns
from statesearch.render.phrases import number

if TYPE_CHECKING:
    from statesearch.cases.folders import CaseLocation
    from statesearch.result import Progress

DELAY_SECONDS = 1.0
REDRAW_SECONDS = 0.1
BAR_WIDTH = 16
ERASE = "\r\x1b[K"


class ProgressLine:
    """It never hides the cursor, so an abrupt exit leaves the terminal usable."""

    def __init__(self, files: int) -> None:
        self.wanted = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._files = files
        self._began: float | None = None
        self._due = 0.0
        self._shown = False
        self._done: CaseLocation | None = None

    def finished(self, place: CaseLocation) -> None:
        """Note that a case has been reported."""
        if self._done is None or place.file >= self._done.file:
            self._done = place
        self.update()

    def update(self, search: Progress | None = None) -> None:
        """Redraw, if it is time to."""
        if not self.wanted or (now := monotonic()) < self._due:
            return
        # The clock starts here, so that a wait for the user to type is not counted.
        self._began = self._began or now - (search.seconds if search else 0)
        if now - self._began < DELAY_SECONDS:
            return
        self._due = now + REDRAW_SECONDS
        long_search = search is not None and search.seconds >= DELAY_SECONDS
        done = self._done
        pieces = []
        if self._files > 1 or (done and (done.case > 1 or long_search)):
            pieces.append(self._position(short=long_search))
        if search and long_search:
            pieces.append(_search_text(search))
        elif pieces or not (search or done):
            pieces.append(_clock(now - self._began))
        if pieces:
            self._shown = True
            _write(ERASE + "  ".join(pieces)[: columns(sys.stderr) - 1])

    def erase(self) -> None:
        """Make way for other output. A signal handler may call this."""
        if self._shown:
            self._shown, self._due = False, 0.0
            _write(ERASE)

    def close(self) -> None:
        self.erase()

    def warn(self, message: Warning | str, *_: object, **__: object) -> None:
        """Stands in for `warnings.showwarning`."""
        self.erase()
        show_warning(message)

    def _position(self, short: bool) -> str:
        """A bar of the files, and the number of the case; an input's total is not known ahead."""
        files = self._files
        file, case = (self._done.file, self._done.case) if self._done else (0, 0)
        if files == 1:
            return f"case {case:,}"
        width = BAR_WIDTH // 2 if short else BAR_WIDTH
        filled = (file - 1 if case > 1 else file) * width // files
        text = f"[{'#' * filled:-<{width}}] file {file:,}/{files:,}"
        return f"{text} case {case:,}" if case > 1 else text


def _search_text(search: Progress) -> str:
    rate = search.expanded / search.seconds
    lower, upper = number(search.lower_bound), number(search.upper_bound)
    bounds = f"bound {lower}" if "inf" in upper else f"{lower} to {upper}"
    return (
        f"{_rounded(search.expanded)} states, {_rounded(rate)}/s,"
        f" {bounds}, {search.memory / 1e6:,.0f} MB"
        f"  {_clock(search.seconds)}"
    )


def _rounded(amount: float) -> str:
    for letter, unit in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if amount >= unit:
            return f"{amount / unit:.1f}{letter}"
    return f"{amount:.0f}"


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def _write(text: str) -> None:
    """Unbuffered, since a signal may come in the middle of another write."""
    with suppress(OSError):
        os.write(sys.stderr.fileno(), text.encode("ascii", "replace"))
