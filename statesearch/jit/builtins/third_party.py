"""The calls of NumPy and networkx that searches make most, without importing either."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir import arithmetic
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import NONE, Keywords, Value
from statesearch.jit.kinds.arrays import cell_shape
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.numbers import Bool, Float, Int, Number
from statesearch.jit.library import graph_views

_EDGE_VIEWS = {"EdgeView": False, "OutEdgeView": False, "InEdgeView": True}  # whether it is inward
# By their numbers of arguments. Others, such as `sin`, may round otherwise than the C library.
_UFUNCS = {"absolute": 1, "sqrt": 1, "hypot": 2}
_INT64, _FLOAT64 = (cell_shape(code, numpy=True).flavor for code in "qd")


def call(t: Context, callee: Host, args: Sequence[Value], keywords: Keywords) -> Value | None:
    """None if this is no such call."""
    cls = type(callee.obj)
    if (cls.__module__, cls.__name__) == ("numpy", "ufunc"):
        name = t.objects.require(callee, "name")
        if keywords or _UFUNCS.get(name) != len(args) or not all(map(_is_full_width, args)):
            raise Unsupported(f"calls NumPy's {name}")
        return _ufunc(t, name, [each for each in args if isinstance(each, Number)])
    is_view = cls.__module__ == "networkx.classes.reportviews" and cls.__name__ in _EDGE_VIEWS
    if is_view and args and not {type(None), list, set, dict} & set(args[0].types()):
        named = {"data": Bool(0), "default": NONE} | dict(keywords)
        adjacency = t.attribute(callee, "_adjdict")  # no dict in the view of a subgraph
        if len(args) == 1 and len(named) == 2 and adjacency.types() == (dict,):
            given = adjacency, args[0], Bool(int(_EDGE_VIEWS[cls.__name__]))
            return t.run_library(graph_views.edges_at, *given, **named)
    return None


def _is_full_width(value: Value) -> bool:
    """From a bool or a narrow number, NumPy computes a narrow float."""
    if not isinstance(value, Number) or isinstance(value, Bool):
        return False
    return not (value.flavor.single or value.flavor.maybe_bool) and value.flavor.low < -(1 << 31)


def _ufunc(t: Context, name: str, numbers: list[Number]) -> Value:
    def absolute(number: Number) -> Value:
        size = t.unary("abs", number)
        if number.flavor.maybe_other_type or not isinstance(size, Int | Float):
            raise Unsupported("calls NumPy's absolute")
        return replace(size, flavor=_INT64 if isinstance(size, Int) else _FLOAT64)

    if name == "absolute":
        return numbers[0].cases(t, absolute)
    return Float(arithmetic.c_function(t, name, *(x.as_double(t) for x in numbers)), _FLOAT64)
