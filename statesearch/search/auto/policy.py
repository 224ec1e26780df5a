"""When `auto` compiles. It aims at no more than 1.3 times the interpreter's time, plus 0.6 s.

1. Once a search, or a run of small ones, has been interpreted for `WAIT`, translate. Use cached
   code at once.
2. Converting large data may take only a `SHARE` of the interpreter's time.
3. After a refusal, a fault or no gain, double the wait.

Nothing here reads a clock or compiles: `switching` does, and reports the seconds.
"""

from __future__ import annotations

from enum import Enum, auto

WAIT = 0.05
# A search that is over sooner than this does not look for cached code, which takes longer to load.
GLANCE = 0.003
SHARE = 0.25
# What may be risked beyond that share: on converting data, and on code that turns out to be slow.
RISK = 0.2


def repays_risk(searched: float) -> bool:
    return SHARE * searched > RISK


class Stage(Enum):
    NEW = auto()  # the disk has not been asked whether an earlier process compiled this code
    UNCOMPILED = auto()  # the wait counts all the searches since the last try
    COMPILED = auto()  # the wait is for one search


class History:
    """What the searches with one piece of code have shown, in this process.

    interpreted: the seconds that the interpreter has had since the last try at compiling.
    rate: its seconds for a unit of `Attempt.work`.
    setup: the seconds that it took to convert the data and start the code, the last time.
    failure: why the last try came to nothing, if it did.
    tries_again: a brief search has lost once, perhaps only since the processor's caches were cold.
    """

    def __init__(self) -> None:
        self.stage, self.wait = Stage.NEW, GLANCE
        self.interpreted = self.rate = self.setup = 0.0
        self.failure, self.tries_again = "", False

    def is_due(self, searched: float) -> bool:
        """Whether to try now, in a search that has been interpreted for so long."""
        if self.stage is not Stage.COMPILED:
            return self.interpreted >= self.wait
        # A run of short searches tries again too, as the last try may have been slow by chance.
        has_waited = self.interpreted >= max(WAIT, self.wait / SHARE)
        return searched >= self.wait or has_waited or self.tries_again

    def stepped(self, seconds: float, searched: float, work: int) -> None:
        """The interpreter has run a slice, of a search that has now done so much work."""
        self.interpreted += seconds
        # A short search has fixed costs in its rate, so it can only show that ours is too high.
        if work and (searched > GLANCE or not 0 < self.rate * work <= searched):
            self.rate = searched / work

    def looked_on_disk(self, has_paid: bool) -> None:
        self.stage, self.wait = Stage.UNCOMPILED, 0 if has_paid else WAIT
        self.setup = RISK if has_paid else 0  # so converting may take twice the usual risk

    def converting_seconds(self) -> float:
        """How long this try may spend on converting data."""
        return self.setup + max(RISK, SHARE * self.interpreted)

    def compiled(self, setup: float) -> None:
        if self.stage is not Stage.COMPILED:
            self.stage, self.wait = Stage.COMPILED, setup
        self.interpreted, self.setup, self.failure = 0, setup, ""

    def ended(self, work: int, seconds: float) -> None:
        """A compiled search has done so much work. The next may be too short to repay its setup."""
        has_lost = 2 * self.setup + seconds > work * self.rate
        self.tries_again = has_lost and not self.tries_again and self.setup + seconds < GLANCE
        if self.tries_again:
            return
        if has_lost:
            self.wait = max(2 * self.wait, self.setup / SHARE)
        else:  # it has gained enough to pay for the next setup, which only a long one waits for
            self.wait = self.setup if self.setup > GLANCE else 0

    def missed(self) -> None:
        """The code at hand does not fit this search, which must earn its own."""
        self.stage, self.wait = Stage.UNCOMPILED, max(self.wait, WAIT)

    def outgrown(self, times: int, work: int) -> None:
        """The states have outgrown their rows. The compiled work shows the search's size too."""
        self.stage, self.wait = Stage.UNCOMPILED, WAIT * 2**times
        self.interpreted = WAIT + work * self.rate

    def failed(self, reason: str, lost: float) -> None:
        """A try has come to nothing, after so many seconds."""
        self.stage, self.wait = Stage.UNCOMPILED, 2 * max(self.wait, WAIT, lost / SHARE)
        self.interpreted, self.failure = 0, reason
