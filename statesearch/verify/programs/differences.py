"""Looks for an input on which someone's solution and a plugin disagree."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from time import monotonic

from statesearch.cases.comparison import Answer, Comparison, Mismatch
from statesearch.errors import InputError, LimitError, OptionError, PluginError, SpaceError, brief
from statesearch.inputs.source import Source
from statesearch.plugin.loaded import Plugin
from statesearch.verify import input_search
from statesearch.verify.answers import answers_to, printed, source_of
from statesearch.verify.programs.child import ProgramRun

# A generator's inputs cannot be shrunk, so after a difference it is asked for some more.
MORE_SEEDS = 50


@dataclass(frozen=True)
class Difference:
    """An input on which the solution is wrong.

    answer: all that the plugin prints for it; `answers` has each case's.
    seed: the one from which the user's generator made it, if it did.
    """

    text: str
    answer: str
    answers: list[Answer]
    mismatches: list[Mismatch]
    program: ProgramRun
    seed: int | None = None

    @property
    def kind(self) -> str:
        return self.program.trouble[0] if self.program.trouble else "wrong answer"


@dataclass
class Stress:
    """Each way to search gives the number of inputs tried up to the first difference, and the
    smallest difference that it found.

    on_run: called after each input with the number tried, and the smallest difference so far.
    """

    plugin: Plugin
    solution: Callable[[str], ProgramRun]
    options: Mapping[str, str] = field(default_factory=dict)
    tolerance: float = 0
    on_run: Callable[[int, Difference | None], object] | None = None

    def with_strategy(self, runs: int, seed: int) -> tuple[int, Difference | None]:
        """Try inputs from the plugin's `inputs()`."""
        plugin = self.plugin
        if plugin.problem.inputs is None:
            cause = "has no inputs() strategy, so there is nothing to feed; give --generator"
            raise OptionError(f"{plugin.name} {cause}")

        def test(text: str) -> Difference | None:
            try:
                return self._compare(text, source_of(plugin, text, "<generated>", self.options))
            except InputError as error:
                if self.options:
                    raise  # they are the user's, and may be what is wrong
                cause = f"parse refuses {brief(text)}, which inputs() gave: {error.cause}"
                raise plugin.fault(plugin.problem.inputs, cause) from error

        search = input_search.InputSearch(plugin, test, runs, seed, self.on_run)
        difference = search.run()
        return search.tried, difference

    def with_generator(
        self, generate: Callable[[int], str], runs: int, seed: int
    ) -> tuple[int, Difference | None]:
        """Try what `generate` makes of `seed`, `seed + 1` and so on."""
        smallest, tried, deadline, seen = None, 0, 0.0, set()
        for number in range(runs):
            if smallest is None:
                tried, deadline = number + 1, monotonic() + input_search.SHRINK_SECONDS
            elif number >= tried + MORE_SEEDS or monotonic() > deadline:
                break
            text = generate(seed + number)
            if hash(text) not in seen and (smallest is None or len(text) < len(smallest.text)):
                seen.add(hash(text))
                name = f"<the generator's input for seed {seed + number}>"
                found = self._compare(text, Source(text, name, options=self.options))
                if found and (smallest is None or found.kind == smallest.kind):
                    smallest = replace(found, seed=seed + number)
            if self.on_run:
                self.on_run(tried, smallest)
        if tried > 1 and len(seen) == 1:
            message = "the generator gave the same input each time; its last argument is the seed"
            warnings.warn(message, stacklevel=1)
        return tried, smallest

    def _compare(self, text: str, source: Source) -> Difference | None:
        program = self.solution(text)
        comparison = Comparison(self.plugin, program.output, self.tolerance)
        try:
            answers = answers_to(self.plugin, source, comparison)
        except (PluginError, SpaceError, LimitError) as error:
            raise type(error)(f"{error}; the input was {brief(text)}") from error
        mismatches = comparison.finish()
        if program.trouble is None and not mismatches:
            return None
        return Difference(text, printed(self.plugin, answers), answers, mismatches, program)
