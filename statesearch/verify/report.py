"""What the checks found."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

# Every check, in the order of the report, with what it shows when it passes.
CHECKS = {
    "reference": "every reachable move is an edge of the graph, and the reverse, at one cost",
    "states": "hashable, and never mutated",
    "costs": "finite, and of the kind that the search needs",
    "repeatable": "a second call gives the same result",
    "heuristic": "never worse than the best that remains",
    "dominance": "a state with as much of every resource is never worse off",
    "state_key": "states with equal keys are equally far from a goal",
    "predecessors": "the mirror of successors, and goals() agrees with is_goal",
    "algorithms": "each exact one gives the cost that networkx gives, by a legal path",
    "compiles": "yes, and the compiled engine was checked too",
    "examples": "each gives its answer",
    "inputs": "parse accepts every generated input",
}
SCOPE = "networkx checks the engine and the hints. Only examples check the rules."


@dataclass(frozen=True)
class Finding:
    """One thing that a check has to say."""

    check: str
    message: str
    kind: Literal["failed", "not checked", "warning", "note"] = "failed"

    def __str__(self) -> str:
        return f"{self.check}: {self.kind}: {self.message}"


@dataclass
class Report:
    """The outcome of the checks. It is true when it is `ok`, and prints as a table.

    findings: what failed, and what could not be checked.
    notes: warnings, and what is no fault but worth knowing, such as an inconsistent heuristic.
    checked: the names of the checks that ran.
    """

    findings: list[Finding] = field(default_factory=list)
    notes: list[Finding] = field(default_factory=list)
    checked: set[str] = field(default_factory=set)

    @property
    def ok(self) -> bool:
        """Whether everything was checked, and passed."""
        return not self.findings

    @property
    def failures(self) -> list[Finding]:
        """The findings that are faults, rather than gaps."""
        return [finding for finding in self.findings if finding.kind == "failed"]

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        remarks = self.findings + self.notes
        gap = any(finding.check == "size" for finding in self.findings)
        rows: list[tuple[str, str, str]] = []
        for check in (*CHECKS, "comparisons", "size"):
            own = [remark for remark in remarks if remark.check == check]
            passed = check in self.checked and not any(remark in self.findings for remark in own)
            if passed and not gap and not (own and check == "compiles"):
                rows.append(("ok", check, CHECKS[check]))
            rows += [
                (remark.kind.replace("failed", "FAILED"), check, remark.message) for remark in own
            ]
        width = max((len(row[0]) for row in rows), default=0)
        return "\n".join(f"{kind:{width}}  {check:12}  {text}" for kind, check, text in rows)


def record(report: Report, findings: Iterable[Finding], place: str = "") -> None:
    """Add to a report the first finding of each check and kind; `place` names their input."""
    for finding in findings:
        kept = report.notes if finding.kind in ("warning", "note") else report.findings
        if not any((old.check, old.kind) == (finding.check, finding.kind) for old in kept):
            kept.append(
                replace(finding, message=f"{place}: {finding.message}") if place else finding
            )


def merge(report: Report, part: Report, place: str = "") -> None:
    """Add the report on one input to the report on many."""
    report.checked |= part.checked
    record(report, part.findings, place)
    record(report, part.notes)
