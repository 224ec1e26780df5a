"""Puts a whole plugin through the checks: its examples, and given or generated inputs."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from statesearch.cases.comparison import Comparison
from statesearch.cases.function_case import FunctionCall
from statesearch.core.settings import Settings
from statesearch.errors import InputError, LimitError, OptionError, PluginError, SpaceError, brief
from statesearch.inputs.source import Source
from statesearch.limits import Limits
from statesearch.plugin.loaded import Plugin, is_function
from statesearch.plugin.problem import Example
from statesearch.result import Result, Status
from statesearch.search.algorithm import is_signed
from statesearch.search.solve import FirstResult
from statesearch.support import gc_pauses
from statesearch.support.text import counted
from statesearch.verify.answers import LIMITS, answers_to, printed, source_of
from statesearch.verify.budget import CheckBudget
from statesearch.verify.checks import check_within
from statesearch.verify.input_search import InputSearch
from statesearch.verify.int_versus_str import ComparisonProbe
from statesearch.verify.report import SCOPE, Finding, Report, merge, record

# Stop after this many spaces that are too large: each takes seconds, and changes no verdict.
MOST_TOO_LARGE = 3
# The plugin's own algorithm may be IDA*, which can take exponential time.
OWN_EXPANSIONS = 2000
# Once one space has proved endless, the next is taken to be so past this many states.
ENDLESS_SAMPLE = 2000
# Comparisons are watched in this many inputs, and then for as long as one of them is suspect.
PROBED_INPUTS = 25
GENERATED = "the generated input"


@dataclass
class CheckedInput:
    """One input and its report.

    text: None for a file of the user's, which need not be shown or saved.
    space, settings: those of the case that failed.
    error: an exception in the plugin's code.
    """

    source: Source
    text: str | None = None
    report: Report = field(default_factory=Report)
    space: Any = None
    settings: Settings = field(default_factory=Settings)
    error: PluginError | None = None

    @property
    def kind(self) -> str:
        """The check that failed first; empty if none did."""
        if self.error:
            return "exception"
        return self.report.failures[0].check if self.report.failures else ""


class PluginCheck:
    """The checks of one plugin.

    counterexample: the smallest input that failed.
    """

    def __init__(self, plugin: Plugin, limits: Limits | None = None) -> None:
        self.plugin = plugin
        self.counterexample: CheckedInput | None = None
        self._limits = limits or Limits()
        self._failed: list[CheckedInput] = []
        self._rest = Report()
        self._done: list[str] = []
        self._too_large = 0
        self._ran_out = False  # of time or memory; only the user's next file is still tried
        self._is_endless = False
        self._probed = 0
        self._budget = CheckBudget(limits)  # that of the latest space
        chosen = {name: getattr(self._limits, name) for name in ("max_seconds", "max_memory")}
        self._answer_limits = replace(LIMITS, **{n: v for n, v in chosen.items() if v is not None})

    @property
    def report(self) -> Report:
        """One report for all inputs, with the counterexample's findings first."""
        report = Report()
        for case in sorted(self._failed, key=lambda case: case is not self.counterexample):
            merge(report, case.report, case.source.name)
        merge(report, self._rest)
        if self._probed:
            report.notes += [
                Finding("comparisons", text, "warning") for text in self._probe.warnings()
            ]
        return report

    def __str__(self) -> str:
        return f"{self.plugin.name}: {', '.join(self._done)}\n{self.report}\n{SCOPE}"

    def check_examples(self, *, expand: bool = True) -> None:
        """Each example must give its answer; with `expand`, its spaces are checked as well."""
        examples = self.plugin.problem.examples
        for number, example in enumerate(examples, 1):
            if self._ran_out:
                examples = examples[: number - 1]
                break
            source = source_of(self.plugin, example.text, f"example {number}", example.options)
            case = CheckedInput(source, example.text)
            self._guard(case, "examples", partial(self._example, example, expand))
            self._keep(case)
        self._done.append(counted(len(examples), "example"))
        if not examples:
            message = "there are none, so nothing has checked the rules"
            record(self._rest, [Finding("examples", message, "note")])

    def check_files(self, sources: Iterable[Source]) -> None:
        """Check the inputs that the user gave. A bad one is the user's error, not a finding."""
        count = 0
        for source in sources:
            case, self._too_large = CheckedInput(source), 0
            self._ran_out = self._is_endless = False
            self._cross_check(case)
            self._keep(case)
            count += 1
        self._done.append(counted(count, "input"))

    def check_generated(
        self,
        runs: int,
        seed: int,
        options: Mapping[str, str],
        on_run: Callable[[int, CheckedInput | None], object] | None = None,
    ) -> None:
        """Check inputs from the plugin's strategy, and shrink the first that fails."""
        if self.plugin.problem.inputs is None:
            if not self.plugin.problem.examples:
                cause = "has no examples and no inputs() strategy; add one, or name an INPUT"
                raise OptionError(f"nothing to check: {self.plugin.name} {cause}")
            if options:
                raise OptionError("--set needs an INPUT here: examples have their own options")
            message = "there is no inputs() strategy, so only the examples were tried"
            record(self._rest, [Finding("inputs", message, "note")])
            return
        if self._ran_out:
            return

        def test(text: str) -> CheckedInput | None:
            if self._ran_out or self._too_large >= MOST_TOO_LARGE:
                search.stop()
            case = CheckedInput(source_of(self.plugin, text, GENERATED, options), text)
            self._guard(case, "inputs", self._cross_check)
            if case.kind:
                return case
            self._keep(case)
            return None

        self._too_large = 0
        search = InputSearch(self.plugin, test, runs, seed, on_run)
        if smallest := search.run():
            self._keep(smallest)
        self._done.append(f"{counted(search.tried, 'generated input')} (--seed {seed})")

    def _guard(self, case: CheckedInput, check: str, work: Callable[[CheckedInput], None]) -> None:
        """Report an error as the plugin's fault, since the plugin supplied the input."""
        case.report.checked.add(check)
        try:
            work(case)
        except PluginError as error:
            case.error = error
        except OptionError as error:
            if check == "inputs":
                raise  # the options are the user's
            record(case.report, [Finding(check, str(error))])
        except InputError as error:
            if check == "inputs" and case.source.options:
                raise  # the options are the user's, and may be what is wrong
            place = f" at line {error.line}" if error.line else ""
            record(case.report, [Finding(check, f"parse refuses it{place}: {error.cause}")])

    def _example(self, example: Example, expand: bool, case: CheckedInput) -> None:
        if expand:
            self._cross_check(case)
        if self._ran_out:
            return
        comparison = Comparison(self.plugin, example.answer)
        try:
            answers = answers_to(self.plugin, case.source, comparison, self._answer_limits)
        except LimitError as error:
            self._ran_out = True
            record(case.report, [Finding("examples", str(error), "not checked")])
        except SpaceError as error:
            record(case.report, [Finding("examples", str(error))])
        else:
            if comparison.finish():
                answer = printed(self.plugin, answers)
                message = f"the answer is {brief(answer)}, but should be {brief(example.answer)}"
                record(case.report, [Finding("examples", message)])
                if (
                    case.space is None
                    and len(answers) == 1
                    and isinstance(answers[0].result, Result)
                ):
                    case.space, case.settings = answers[0].result.space, self.plugin.settings

    def _cross_check(self, case: CheckedInput) -> None:
        """Check each space of an input, as far as the first that fails."""
        for number, each in enumerate(self.plugin.spaces(case.source), 1):
            gc_pauses.catch_up()
            place = f"case {number}" if number > 1 else ""
            if is_function(each):
                self._check_function(case, place, each)
            else:
                self._check_space(case, place, each, self.plugin.settings, as_run=True)
            if self._is_settled(case):
                break
        if not self._ran_out and (self._probed < PROBED_INPUTS or self._probe.is_undecided):
            self._probed += 1
            self._probe.run(self.plugin, case.source, self._budget)

    @cached_property
    def _probe(self) -> ComparisonProbe:
        module = sys.modules.get(self.plugin.module)
        code = getattr(self.plugin.problem.parse, "__code__", None)
        files = (getattr(module, "__file__", None), code and code.co_filename)
        return ComparisonProbe(filter(None, files))

    def _is_settled(self, case: CheckedInput) -> bool:
        too_large = not case.report.ok and self._too_large >= MOST_TOO_LARGE
        return bool(case.report.failures) or too_large or self._ran_out

    def _check_space(
        self, case: CheckedInput, place: str, space: Any, settings: Settings, as_run: bool = False
    ) -> None:
        if self._is_settled(case):
            return
        budget = self._budget = CheckBudget(self._limits)
        with self.plugin.blamed():
            endless_past = ENDLESS_SAMPLE if self._is_endless else budget.max_states
            report = check_within(space, settings, budget, endless_past)
        if report.ok and as_run:
            self._answer(space, report, budget)
        self._ran_out = budget.ran_out
        self._is_endless |= budget.states >= budget.max_states
        merge(case.report, report, place)
        if report.failures:
            case.space, case.settings = space, settings
        elif not report.ok:
            self._too_large += 1

    def _check_function(self, case: CheckedInput, place: str, function: Any) -> None:
        """Check each space as the function searches it, since it may change the space later."""
        call = FunctionCall(self._answer_limits, on_space=partial(self._check_space, case, place))
        report = Report()
        try:
            self.plugin.answer(call.run(self.plugin, function))
        except LimitError as error:
            record(report, [Finding("algorithms", str(error), "not checked")])
        except SpaceError as error:
            record(report, [Finding("algorithms", f"a search of the function's: {error}")])
        except PluginError:
            if not case.report.failures:  # if there are any, they are the likely cause
                raise
        if not case.report.failures:
            merge(case.report, report, place)

    def _answer(self, space: Any, report: Report, budget: CheckBudget) -> None:
        """Do as `run` would: the plugin's own algorithm must apply, and its `answer` must work."""
        limits = replace(budget.for_search(), max_states=self._limits.max_states)
        own = replace(self.plugin.settings, limits=limits)
        surest = own if is_signed(own) else replace(own, algorithm="auto")
        try:
            with self.plugin.blamed():
                result = FirstResult(space, own).advance(OWN_EXPANSIONS)
                result = result or FirstResult(space, surest).run()
        except SpaceError as error:
            record(report, [Finding("algorithms", f"the plugin's own, {own.algorithm}: {error}")])
        else:
            if result.status is not Status.LIMIT:
                self.plugin.answer(result)

    def _keep(self, case: CheckedInput) -> None:
        if not case.kind:
            merge(self._rest, case.report, case.source.name)
            return
        self._failed.append(case)
        self.counterexample = min(self._failed, key=_priority)


def _priority(case: CheckedInput) -> tuple[bool, int]:
    """A sort key that puts first the inputs on which the plugin raised an exception."""
    return case.error is None, len(case.text or "")
