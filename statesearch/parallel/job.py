"""What to do to each item of a batch."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from statesearch.core.settings import Settings
from statesearch.result import Progress

if TYPE_CHECKING:
    from statesearch.parallel.sender import Packer


@dataclass(frozen=True)
class Job(ABC):
    """A function of one item, and the settings of the searches that it makes."""

    settings: Settings
    on_progress: Callable[[Progress], object] | None = field(default=None, kw_only=True)

    @abstractmethod
    def __call__(self, item: Any) -> Any: ...

    @abstractmethod
    def packer(self) -> Packer:
        """What sends this job, with each item, to another process."""

    def within(self, max_memory: int | None) -> Self:
        """The job with one worker's share of the memory, unless a limit has been chosen."""
        return replace(self, settings=self.settings.within(max_memory))


def outcome_of(job: Callable[[Any], object], item: object) -> Any:
    """What the job returns or raises. An item that is an exception is its own outcome."""
    if isinstance(item, Exception):
        return item
    try:
        return job(item)
    except Exception as error:
        return error
