"""The instructions that call a function in Python. `binding.callbacks` is the other side."""

from __future__ import annotations

import inspect
from collections.abc import Sequence

from statesearch.jit.binding import row_code
from statesearch.jit.binding.callbacks import DONE, LATE, OWN, Fetched, PythonCall, Values
from statesearch.jit.binding.layout import MAX_WORDS, Layout
from statesearch.jit.errors import NotPlain, Unsupported
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.arena import CALLBACK, MAILBOX, TICKS
from statesearch.jit.ir.value import Keywords, Value
from statesearch.jit.kinds.dropped import Dropped
from statesearch.jit.kinds.hosts import FIXED, Host
from statesearch.jit.kinds.instances import Instance
from statesearch.jit.kinds.iteration import Stream
from statesearch.jit.kinds.numbers import Int
from statesearch.jit.kinds.spans import load, store
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.memory import TICKS_PER_SLICE

_ARGUMENT_ROOM = 64  # in words. The search runs again in Python if the arguments need more.


def call_in_python(
    t: SyntaxWalker, callee: Host, args: Sequence[Value], keywords: Keywords
) -> Value:
    """The arguments and the result each travel as a row. Raises NotPlain if they cannot."""
    function, given = callee.obj, [callee, *args, *keywords.values()]
    values = Tuple(tuple([t.storable(each) for each in given if not isinstance(each, Host)]))
    for part in values.parts():
        if isinstance(part, Dropped):
            raise part.refusal(t)
    try:
        if function.__name__ in ("__init__", "__post_init__"):
            raise Unsupported("changes its argument")
        arguments, words = _arguments(t, values)
        result = _result(t.lessons.results.get(function.__code__, []))
    except Unsupported as refusal:
        raise NotPlain(f"calls {function.__qualname__}, which {refusal.cause}") from None
    sources = [_source(each) if isinstance(each, Host) else OWN for each in given]
    reason = f"{function.__qualname__}, as {t.facts.in_python[function.__code__]}"
    t.python_calls.append(PythonCall(sources, tuple(keywords), arguments, result, reason))

    mailbox, callback = (t.load_word("%heap", word, "ptr") for word in (MAILBOX, CALLBACK))
    t.store_word(mailbox, 0, 0)
    store(t, t.offset(mailbox, 1), words)
    t.do(f"call void {callback}(i64 {len(t.python_calls) - 1})")
    status = t.load_word(mailbox)
    t.check(t.icmp("sge", status, DONE), f"calls {function.__qualname__}, which fails")
    ticks = t.load_word("%heap", TICKS)
    t.store_word("%heap", TICKS, t.select(t.icmp("eq", status, LATE), TICKS_PER_SLICE + 1, ticks))
    if not isinstance(result.shape, Instance):  # it has not been seen yet, so Python has failed
        raise t.fail(f"calls {function.__qualname__}, whose result is not known")
    row = load(t, t.offset(mailbox, 1), Tuple((Int(0),) * result.size))
    assert isinstance(row, Tuple)
    [value] = row_code.value_of(t, result, row).children()
    return Stream.of(t, t.items(value)) if inspect.isgeneratorfunction(function) else value


def _source(host: Host) -> object:
    return host.obj if host.read_number in (None, FIXED) else Fetched(host.read_number)


def _arguments(t: SyntaxWalker, values: Value) -> tuple[Layout, Value]:
    """A layout for them, and their words."""
    layout = Layout("call", exact=True, may_differ=True)
    layout.room, layout.assumes = _ARGUMENT_ROOM, False
    layout.may_grow = False
    was_stale = t.facts.stale
    words = row_code.words_of(t, layout, Instance(Values, ("held",), (values,)))
    t.facts.stale = was_stale  # no other code has this layout
    if any({set, frozenset} & set(part.types()) for part in layout.shape.parts()):
        raise Unsupported("takes a set, whose order a copy would not keep")
    if not (layout.faithful and layout.keeps_all):
        raise Unsupported("takes a value whose type a copy would not keep")
    return layout, words


def _result(examples: list[object]) -> Layout:
    layout = Layout("result", [Values(each) for each in examples], exact=True, may_differ=True)
    layout.room = min(2 * layout.room, MAX_WORDS - layout.size + layout.tail_size)
    return layout
