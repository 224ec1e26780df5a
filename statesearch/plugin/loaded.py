"""A plugin that has been loaded. Everything that calls a plugin's code goes through here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from statesearch.core.model import REQUIRED
from statesearch.core.settings import Settings
from statesearch.errors import InputError, LimitError, PluginError, brief
from statesearch.inputs.source import Source, with_declared_options
from statesearch.plugin.blame import blamed, broken_at
from statesearch.plugin.option import convert_options
from statesearch.plugin.problem import Problem, as_printed
from statesearch.result import Result, Status


@dataclass(frozen=True)
class Plugin:
    """A problem, its name, the distribution or file that it came from, and its module's name."""

    name: str
    problem: Problem
    origin: str
    module: str = ""

    def blamed(self) -> AbstractContextManager[None]:
        """Turn an exception in the plugin's code into a PluginError that names the place."""
        return blamed(self.name, self.module)

    def fault(self, function: object, cause: str) -> PluginError:
        """An error to raise about one of the plugin's functions."""
        return broken_at(self.name, cause, function)

    @property
    def settings(self) -> Settings:
        problem = self.problem
        return Settings(problem.algorithm, maximize=problem.maximize, admissible=problem.admissible)

    def options(self, given: Mapping[str, object]) -> Mapping[str, Any]:
        """The values of the given `--set` keys. Raises OptionError for a bad or a missing one."""
        with self.blamed():
            return convert_options(self.problem.options, given) if self.problem.options else given

    def line(self, case: int, answer: str) -> str:
        """An answer as it is printed."""
        return self.problem.line.format(case=case, answer=answer)

    def around_answer(self, case: int) -> tuple[str, str]:
        """The texts that `line` puts before and after an answer."""
        before, _, after = self.line(case, "\0").partition("\0")
        return before, after

    def spaces(self, source: Source) -> Iterator[Any]:
        """The space or the function of each case in `source`. A bad case is raised."""
        for space in self.cases(source):
            if isinstance(space, InputError):
                raise space
            yield space

    def cases(self, source: Source) -> Iterator[Any]:
        """For each case its space, its function, or the InputError that `parse` yielded for it."""
        try:
            for case in self._parsed(source):
                if isinstance(case, InputError):  # a plugin may make one without the file's name
                    case.file = case.file or source.name
                yield case
        except InputError as error:
            error.file = error.file or source.name
            raise

    def _parsed(self, source: Source) -> Iterator[Any]:
        parse, empty = self.problem.parse, True
        if declared := self.problem.options:
            defaults = {key: each.default for key, each in declared.items() if not each.required}
            source = with_declared_options(source, self.options(source.options), defaults)
        with self.blamed():
            parsed = parse(source)
            if isinstance(parsed, InputError):
                raise parsed
            several = hasattr(parsed, "__iter__") and not _is_space(parsed)
            for space in parsed if several else [parsed]:
                if not (_is_space(space) or callable(space) or isinstance(space, InputError)):
                    cause = (
                        f"parse gave {brief(space)}; it must return a space (an object with"
                        f" the methods {', '.join(REQUIRED)}), or yield one for each case;"
                        " a case may also be a function of no arguments that returns its answer"
                    )
                    raise self.fault(parse, cause)
                source.refuse_unread_options()
                empty = False
                yield space
        if empty:
            raise source.error(f"{self.name} finds no case here")

    def answer(self, result: object) -> str:
        """What the judge prints for a `Result`, or for what a case's function returned.

        Raises LimitError for a search that was cut short.
        """
        if not isinstance(result, Result):
            with self.blamed():
                return as_printed(result)
        if result.status is Status.LIMIT:
            message = f"the search reached {result.limit} before it had an answer"
            raise LimitError(message, result.lower_bound)
        with self.blamed():
            answer = self.problem.answer(result)
            if answer is None:
                cause = f"answer returned None for a search that is {result.status}"
                raise self.fault(self.problem.answer, f"{cause}; return what the judge prints")
            return as_printed(answer)


def is_function(case: object) -> bool:
    """Whether a case is a function that returns its answer, and not a space."""
    return callable(case) and not _is_space(case)


def _is_space(value: object) -> bool:
    """Whether it has any method of a space. The engine reports those that are missing."""
    return any(hasattr(value, name) for name in REQUIRED)
