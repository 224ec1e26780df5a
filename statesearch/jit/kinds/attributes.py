"""The dict of attributes of a networkx node or edge, with only those that the code names."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import field

from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import CHILD, NONE, UNSET, Value, ref_of
from statesearch.jit.kinds.strings import known_text


class Attributes(Value):
    """Any use but a look-up of these names translates again, with more of the data.

    fields: UNSET where a dict lacks the name.
    """

    names: tuple[str, ...]
    fields: tuple[Value, ...] = field(metadata=CHILD)
    cls = dict

    def refusal(self, t: Context, message: str) -> Exception:
        return t.objects.select(self.names, None)

    def special(self, t: Context, name: str) -> Value | None:
        if name in ("__getitem__", "__contains__"):
            return None
        raise self.refusal(t, "")

    def _look_up(self, t: Context, key: Value, use: Callable[[Value], Value]) -> Value:
        name = known_text(key) or t.objects.pin_text(key)
        if name not in self.names:
            raise t.objects.select(self.names, name)
        return self.fields[self.names.index(name)].split(t, use)

    def get_item(self, t: Context, index: Value) -> Value:
        def present(value: Value) -> Value:
            t.exceptions.raise_unless(int(value is not UNSET), KeyError, "looks up a missing key")
            return value

        return self._look_up(t, index, present)

    def py_get(self, t: Context, key: Value, default: Value = NONE, /) -> Value:
        return self._look_up(t, key, lambda value: default if value is UNSET else value)

    def contains(self, t: Context, item: Value) -> Ref:
        return ref_of(self._look_up(t, item, lambda value: t.flag(int(value is not UNSET))))
