"""Looks for an input on which someone's solution and a plugin disagree."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import count
from math import inf
from time import monotonic

from statesearch.cases.comparison import Answer, Comparison, Mismatch
from statesearch.errors import InputError, LimitError, OptionError, PluginError, SpaceError, brief
from statesearch.inputs.source import Source
from statesearch.plugin.loaded import Plugin
from statesearch.result import Result
from statesearch.verify import input_search
from statesearch.verify.answers import answers_to, printed, source_of
from statesearch.verify.input_search import InputSearch
from statesearch.verify.programs.child import ProgramError, ProgramRun

# A generator's inputs cannot be shrunk, so after a difference it is asked for some more.
MORE_SEEDS = 50
# Under --solvable, a generator gets this many seeds for each input that is to be tried.
SEEDS_PER_RUN = 10
# This many more inputs test whether the answers are always off by one amount.
OFFSET_RUNS = 30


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
    solvable: whether to try only inputs whose every case has a path.
    offsets: for each input with a wrong answer, by how much it was too high, if by a number.
    right: the inputs with right answers.
    """

    plugin: Plugin
    solution: Callable[[str], ProgramRun]
    options: Mapping[str, str] = field(default_factory=dict)
    tolerance: float = 0
    on_run: Callable[[int, Difference | None], object] | None = None
    solvable: bool = False
    offsets: dict[str, Decimal | None] = field(default_factory=dict)
    right: set[str] = field(default_factory=set)

    @property
    def offset(self) -> Decimal | None:
        """The amount by which every wrong answer so far was too high, if there is one."""
        amounts = set(self.offsets.values())
        return amounts.pop() if len(amounts) == 1 else None

    def with_strategy(self, runs: int, seed: int) -> tuple[int, Difference | None]:
        """Try inputs from the plugin's `inputs()`."""
        plugin = self.plugin
        if plugin.problem.inputs is None:
            cause = "has no inputs() strategy, so there is nothing to feed; give --generator"
            raise OptionError(f"{plugin.name} {cause}")

        def sample(text: str) -> None:
            self.compare(text)
            if not self.offset:
                more.stop()

        wanted = self._is_wanted if self.solvable else None
        search = InputSearch(plugin, self.compare, runs, seed, self.on_run, wanted)
        more: InputSearch[Difference] = replace(search, test=sample, runs=OFFSET_RUNS, on_run=None)
        difference = search.run()
        if self.offset:  # shrinking has shown only inputs that are alike
            more.run()
        return search.tried, difference

    def with_generator(
        self, generate: Callable[[int], str], runs: int, seed: int
    ) -> tuple[int, Difference | None]:
        """Try what `generate` makes of `seed`, `seed + 1` and so on."""
        smallest, tried, deadline, seen = None, 0, inf, set()
        last = seed + runs * (SEEDS_PER_RUN if self.solvable else 1) - 1
        for number in count(seed):
            if number > last or monotonic() > deadline or (tried == runs and smallest is None):
                break
            text = generate(number)
            if not self._is_wanted(text, number):
                continue
            tried += smallest is None
            is_shorter = smallest is None or len(text) < len(smallest.text)
            if hash(text) not in seen and (is_shorter or self.offset):
                seen.add(hash(text))
                found = self.compare(text, number)
                if found and smallest is None:
                    last = min(last, number + MORE_SEEDS)
                    deadline = monotonic() + input_search.SHRINK_SECONDS
                if found and is_shorter and found.kind == (smallest or found).kind:
                    smallest = found
            if self.on_run:
                self.on_run(tried, smallest)
        if tried > 1 and len(seen) == 1:
            message = "the generator gave the same input each time; its last argument is the seed"
            warnings.warn(f"{message}, unless it has {{seed}}", stacklevel=1)
        return tried, smallest

    def compare(self, text: str, seed: int | None = None) -> Difference | None:
        """Run the solution on an input, which the generator made if it has a `seed`."""
        program = self.solution(text)
        comparison = Comparison(self.plugin, program.output, self.tolerance)
        answers = self._answers(text, seed, comparison)
        mismatches = [each for each in comparison.finish() if not _same_array(each)]
        if program.trouble is None and not mismatches:
            self.right.add(text)
            return None
        found = Difference(text, printed(self.plugin, answers), answers, mismatches, program, seed)
        self.offsets[text] = self._offset_of(found)
        return found

    def _is_wanted(self, text: str, seed: int | None = None) -> bool:
        answers = self._answers(text, seed, Comparison(self.plugin, "")) if self.solvable else []
        return all(map(_has_a_way, answers))

    def _answers(self, text: str, seed: int | None, comparison: Comparison) -> list[Answer]:
        plugin = self.plugin
        source = source_of(plugin, text, "<generated>", self.options)
        if seed is not None:
            source = Source(text, f"<the generator's input for seed {seed}>", options=self.options)
        try:
            return answers_to(plugin, source, comparison)
        except (PluginError, SpaceError, LimitError) as error:
            raise type(error)(f"{error}; the input was {brief(text)}") from error
        except InputError as error:
            if seed is not None:
                raise ProgramError(f"{error}; the generator printed:", text) from error
            if self.options:
                raise  # they are the user's, and may be what is wrong
            cause = f"parse refuses {brief(text)}, which inputs() gave: {error.cause}"
            raise plugin.fault(plugin.problem.inputs, cause) from error

    def _offset_of(self, found: Difference) -> Decimal | None:
        amounts = set()
        for case, ours, theirs, _ in found.mismatches:
            before, after = map(str.strip, self.plugin.around_answer(case))
            numbers = (text.removeprefix(before).removesuffix(after) for text in (ours, theirs))
            try:
                right, given = map(Decimal, numbers)
                # A -1 stands for no path, so it is no amount.
                is_amount = _has_a_way(found.answers[case - 1]) and given != -1
                amounts.add(given - right if is_amount and given.is_finite() else None)
            except ArithmeticError:
                return None
        return amounts.pop() if len(amounts) == 1 and not found.program.trouble else None


def _has_a_way(answer: Answer) -> bool:
    return not isinstance(answer.result, Result) or answer.result.solved


def _same_array(mismatch: Mismatch) -> bool:
    """Whether both are the same array, which each language spaces and quotes in its own way."""
    with suppress(ValueError):
        theirs = json.loads(mismatch.theirs)
        return type(theirs) is list and (
            str(theirs) == mismatch.ours or theirs == json.loads(mismatch.ours)
        )
    return False
