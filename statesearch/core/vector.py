"""The arithmetic of costs that are tuples."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any


def _itemwise(operation: Callable[[Any, Any], Any]) -> Any:
    return lambda ours, theirs: CostVector(map(operation, ours, _spread(theirs, ours)))


def _in_order(comparison: Callable[[Any, Any], bool]) -> Any:
    return lambda ours, theirs: comparison(ours, _spread(theirs, ours))


def _spread(value: Any, like: tuple[Any, ...]) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,) * len(like)


class CostVector(tuple[Any, ...]):
    """A tuple that adds item by item, and compares as tuples do.

    A number stands for that number in every item. So 0 and `math.inf` mean what they do beside
    plain costs, and no algorithm needs to know about tuples.

    >>> 0 + CostVector((1, 5)) + CostVector((1, -9)), CostVector((1, -9)) > 0
    ((2, -4), True)
    """

    __slots__ = ()

    __add__ = __radd__ = _itemwise(operator.add)
    __sub__ = _itemwise(operator.sub)
    __rsub__ = _itemwise(lambda ours, theirs: theirs - ours)
    __mul__ = __rmul__ = _itemwise(operator.mul)
    __truediv__ = _itemwise(operator.truediv)
    __lt__ = _in_order(tuple.__lt__)
    __le__ = _in_order(tuple.__le__)
    __gt__ = _in_order(tuple.__gt__)
    __ge__ = _in_order(tuple.__ge__)

    def __neg__(self) -> CostVector:
        return CostVector(map(operator.neg, self))
