"""A plugin that has been loaded. Everything that calls a plugin's code goes through here."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from statesearch.errors import PluginError, StateSearchError
from statesearch.plugin.problem import Problem
from statesearch.plugin.source import Source
from statesearch.result import Result


@dataclass(frozen=True)
class Plugin:
    """A problem, its name, and the distribution or file that it came from."""

    name: str
    problem: Problem
    origin: str

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn an exception in the plugin's code into a PluginError that names the place."""
        try:
            yield
        except StateSearchError:
            raise
        except Exception as error:
            raise PluginError(f"plugin {self.name}: {error!r}") from error

    def spaces(self, source: Source) -> Iterator[Any]:
        """The space of each case in `source`."""
        with self.blamed():
            parsed = self.problem.parse(source)
            for space in [parsed] if hasattr(parsed, "successors") else parsed:
                source.refuse_unread_options()
                yield space

    def answer(self, result: Result[Any]) -> str:
        """What the judge prints for a search that was not cut short."""
        with self.blamed():
            answer = self.problem.answer(result)
        return str(answer).lower() if isinstance(answer, bool) else str(answer)
