"""Counts the cases of an input, for a progress bar.

Reading ahead could disturb the case at hand, which may share variables with a `parse` that is
still running. So another process reads the input a second time.
"""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

from statesearch.cases.shipping import PluginJob
from statesearch.parallel.packing import Packer, Parcel
from statesearch.parallel.worker import Reply
from statesearch.parallel.workers import Processes
from statesearch.plugin.loaded import Plugin
from statesearch.plugin.source import Source


class Census:
    """Holds the count of the input that was last asked about."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self._source: Source | None = None
        self._asked: tuple[Processes, Parcel, Future[Reply | None]] | None = None
        self._count: int | None = None

    def count(self, source: Source) -> int | None:
        """The number of cases; None until it is known, or if it cannot be."""
        with suppress(Exception):  # a bar is not worth an error
            if self._asked and self._asked[2].done():
                _, parcel, future = self._asked
                self.close()
                reply = future.result()
                self._count = int(parcel.open_reply(reply.outcomes[0])) if reply else None
            if source is not self._source and not self._asked:
                self._source, self._count = source, None
                parcel = Packer(PluginJob(_counter, self._plugin)).pack(({}, source))
                helper = Processes(1, quiet=True)
                future = helper.submit([parcel.letter()], parcel.parts.values(), again=False)
                self._asked = helper, parcel, future
        return self._count if source is self._source else None

    def close(self) -> None:
        if self._asked:
            self._asked[0].close()
            self._asked = None


def _counter(plugin: Plugin) -> Callable[[Source], int]:
    return lambda source: sum(1 for _ in plugin.cases(source))
