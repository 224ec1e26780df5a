"""What is asked about each case, and what is found out, as plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from statesearch.cases.failure import Failure
from statesearch.cases.values import json_cost, json_value
from statesearch.render.phrases import totals_along
from statesearch.result import Result, Stats, Status
from statesearch.support.text import long_numbers, plain


@dataclass(frozen=True)
class Request:
    """The flags of `run` that bear on one case. `picture` is a suffix, such as ".svg"."""

    json: bool = False
    path: bool = False
    stats: bool = False
    count: bool = False
    top: int | None = None
    tradeoffs: bool = False
    draw: bool = False
    color: bool = False
    columns: int | None = None
    picture: str | None = None


@dataclass
class CaseReport:
    """All that is to be shown for one case.

    lines: what follows the answer; `record` takes their place under `--json`.
    notes: for standard error.
    advice: for standard error too, but printed only once in a batch.
    """

    answer: str | None = None
    lines: list[str] = field(default_factory=list)
    record: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    advice: str | None = None
    failures: list[Failure] = field(default_factory=list)
    picture: bytes | None = None

    def as_json(self, name: str, case: int) -> str:
        import json

        unknown = {"status": "error", "cost": None, "optimal": False, "stats": None}
        record = {"input": name, "case": case, "answer": self.answer, **unknown, **self.record}
        if self.failures:
            record["error"] = "; ".join(failure.message for failure in self.failures)
        with long_numbers():
            return json.dumps(record, allow_nan=False)


def outcome_record(result: Result[Any]) -> dict[str, Any]:
    return {
        "status": str(result.status),
        "cost": json_cost(result.cost),
        "optimal": result.optimal,
        "stats": vars(result.stats),
        "lower_bound": json_cost(result.lower_bound),
        "upper_bound": json_cost(result.upper_bound),
        "limit": result.limit,
    }


def function_record(stats: Stats, limit: str | None) -> dict[str, Any]:
    """The same keys for a case that is a function, which has no one cost."""
    status = Status.LIMIT if limit else Status.SOLVED
    bounds = {"lower_bound": None, "upper_bound": None}
    return {"status": str(status), "stats": vars(stats), **bounds, "limit": limit}


def path_record(result: Result[Any]) -> dict[str, Any]:
    record = {"path": [json_value(state) for state in _described(result)]}
    if any(step.label is not None for step in result.steps):
        record["labels"] = [json_value(step.label) for step in result.steps]
    return record


def path_lines(result: Result[Any]) -> list[str]:
    """For each state: the state, the cost so far, and the label of the move to it, if any."""
    totals = totals_along(result)
    labels = [None, *(step.label for step in result.steps)]
    return [
        f"{plain(state)}\t{plain(total)}" + ("" if label is None else f"\t{plain(label)}")
        for state, total, label in zip(_described(result), totals, labels, strict=False)
    ]


def _described(result: Result[Any]) -> list[Any]:
    describe = getattr(result.space, "describe", None)
    return list(map(describe, result.path)) if callable(describe) else result.path
