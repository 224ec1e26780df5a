"""Call expressions, and what calling each sort of Python object means."""

from __future__ import annotations

import ast
import copy
import enum
import functools
import inspect
import operator
from collections.abc import Sequence
from types import FunctionType, MethodDescriptorType, MethodType

from statesearch.jit.binding.reader import is_method_of_data
from statesearch.jit.builtins import iterators, third_party
from statesearch.jit.builtins.construction import SPREAD, construct
from statesearch.jit.builtins.introspection import Super
from statesearch.jit.builtins.registry import meaning_of
from statesearch.jit.builtins.unpacking import unpacked
from statesearch.jit.errors import Unsupported
from statesearch.jit.frontend import displays
from statesearch.jit.frontend.functions import KeywordDict, call_function
from statesearch.jit.frontend.walker import SyntaxWalker
from statesearch.jit.ir.value import BoundMethod, Keywords, Value, with_article
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.dropped import Dropped
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.iteration import FOR_TUPLE, fixed_items
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.numbers import Int
from statesearch.jit.kinds.tables import Table
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.library import dict_methods, iterables

_READING_METHODS = {"get", "items", "keys", "values", "index", "count"}
_COPYING = (list, tuple, copy.copy, copy.deepcopy)
_ADVICE = {
    "print": "take it out for a large search",
    "hash": "use the value itself, in a tuple",
    "id": "number the objects instead",
}


def evaluate(t: SyntaxWalker, node: ast.Call) -> Value:
    match node:
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name() as name, [number], []), "count"),
            [ast.Constant("1")],
            [],
        ) if _is(t, name, bin):
            return t.call(t.attribute(t.evaluate(number), "bit_count"))
        case ast.Call(
            ast.Name() as name,
            [ast.Starred(ast.BinOp(ast.List([one]) | ast.Tuple([one]), ast.Mult(), size))],
            [],
        ) if isinstance(one, ast.Call) and _is(t, one.func, iter) and _is(t, name, zip):
            # `zip(*[iter(items)] * size)`, the idiom for cutting into rows.
            return t.run_library(iterables.full_batches, t.evaluate(one), t.evaluate(size))
        case ast.Call(ast.Name("super") as name, [], []) if _is(t, name, super):
            return _super(t)
        case ast.Call(ast.Attribute(owner, method)) if method in _READING_METHODS:
            callee = t.attribute(displays.read_only(t, owner), method)
        case _:
            callee = t.evaluate(node.func)
    args: list[Value] = []
    for position, arg in enumerate(node.args):
        if not isinstance(arg, ast.Starred):
            args.append(t.evaluate(arg))
            continue
        items = displays.iterable(t, arg.value, lazily=True)
        if (fixed := fixed_items(t, items, FOR_TUPLE)) is not None:
            args += fixed
        elif many := _of_any_number(t, callee):
            whole = List.collect(t, Tuple(tuple(args)))
            whole.py_extend(t, items)
            whole.py_extend(t, displays.tuple_of(t, node.args[position + 1 :]))
            callee, args = many, [whole]
            break
        else:
            missing = _positional_count(callee) - len(args) - len(node.args[position + 1 :])
            args += unpacked(t, items, max(missing - len(node.keywords), 0))
    keywords = _keywords(t, node)
    t.at(node)
    where = t.where
    result = callee.call(t, args, keywords)
    t.where = where if t.scope.file else t.where
    return result


def _is(t: SyntaxWalker, name: ast.expr, obj: object) -> bool:
    found = isinstance(name, ast.Name) and t.evaluate(name)
    return isinstance(found, Host) and found.obj is obj


def _super(t: SyntaxWalker) -> Value:
    code = t.scope.function.obj.__code__
    if t.scope.parent or "__class__" not in code.co_freevars or not code.co_argcount:
        raise Unsupported("calls super() outside a method")
    cls = t.get("__class__")
    assert isinstance(cls, Host)
    return Super(t.get(code.co_varnames[0]), cls.obj)


def _of_any_number(t: SyntaxWalker, callee: Value) -> Value | None:
    if isinstance(callee, BoundMethod) and (many := _of_any_number(t, callee.function)):
        return BoundMethod(many, callee.owner)
    for obj, function in iterators.OF_ANY_NUMBER.items():
        if isinstance(callee, Host) and callee.obj is obj:
            return t.objects.ours(function)
    return None


def _positional_count(callee: Value) -> int:
    """How many arguments a function takes, for a `*items` whose length may vary at run time."""
    if isinstance(callee, BoundMethod):
        return _positional_count(callee.function) - 1
    obj = getattr(callee, "obj", None)
    if isinstance(obj, type):
        is_named = classes.is_named_tuple(obj)
        return (
            _positional_count(
                Host(obj.__new__ if is_named else classes.declared(obj, "__init__"), None)
            )
            - 1
        )
    if isinstance(obj, MethodType):
        return _positional_count(Host(obj.__func__, None)) - 1
    if isinstance(obj, FunctionType) and not obj.__code__.co_flags & inspect.CO_VARARGS:
        return obj.__code__.co_argcount - len(obj.__defaults__ or ())
    signature = getattr(getattr(callee, "node", None), "args", None)
    if signature and not signature.vararg:
        return len(signature.posonlyargs + signature.args) - len(signature.defaults)
    raise Unsupported("spreads out items whose number is known only at run time")


def _keywords(t: SyntaxWalker, node: ast.Call) -> Keywords:
    pairs: list[tuple[str, Value]] = []
    for keyword in node.keywords:
        value = t.evaluate(keyword.value)
        if keyword.arg:
            pairs.append((keyword.arg, value))
        elif isinstance(value, KeywordDict):
            pairs += zip(value.names, value.values, strict=True)
        elif isinstance(value, Table) and issubclass(value.cls, dict):
            pairs.append((SPREAD, value))
        else:
            raise value.refusal(t, "passes {} as **keywords")
    if len(dict(pairs)) < len(pairs):
        raise Unsupported("may pass a keyword twice")
    return dict(pairs)


def call_host(t: SyntaxWalker, callee: Host, args: Sequence[Value], keywords: Keywords) -> Value:
    obj = callee.obj
    if len(args) == 1 and isinstance(args[0], Dropped) and any(obj is each for each in _COPYING):
        return args[0]
    if obj is hash and t.is_hashing and len(args) == 1:
        return Int(t.emit(f"lshr i64 {t.hash(args[0])}, 24"))  # with room for sums and products
    if meaning := meaning_of(obj):
        if isinstance(obj, FunctionType):
            t.objects.require(callee, "code")
        if SPREAD in keywords and obj.__name__ not in ("replace", "replaced"):
            raise Unsupported("passes a dict as **keywords; name them instead")
        return meaning.call(t, args, keywords)
    if isinstance(obj, FunctionType):
        return call_function(t, callee, args, keywords)
    if isinstance(obj, MethodType):
        owner = t.objects.read(callee, "attribute", "__self__")
        return t.objects.read(callee, "attribute", "__func__").call(t, [owner, *args], keywords)
    if is_method_of_data(obj):
        owner = t.objects.read(callee, "attribute", "__self__")
        return t.attribute(owner, t.objects.require(callee, "name")).call(t, args, keywords)
    if isinstance(obj, MethodDescriptorType) and args and args[0].types() == (obj.__objclass__,):
        return t.attribute(args[0], obj.__name__).call(t, args[1:], keywords)  # as `str.upper`
    if isinstance(obj, classes.CACHED):
        return _call_cached(t, callee, args, keywords)
    if type(obj) is functools.partial:
        count, *names = t.objects.require(callee, "partial form")
        given = [t.objects.read(callee, "partial", position) for position in range(count)]
        gaps = [n for n, x in enumerate(obj.args) if x is getattr(functools, "Placeholder", callee)]
        if len(args) < len(gaps):
            raise t.fail("calls a function with the wrong arguments")
        for position, arg in zip(gaps, args, strict=False):
            given[position] = arg
        args = args[len(gaps) :]
        named = {name: t.objects.read(callee, "partial", name) for name in names}
        return t.objects.read(callee, "attribute", "func").call(
            t, [*given, *args], named | keywords
        )
    if type(obj) in (operator.itemgetter, operator.attrgetter):
        positions = range(t.objects.require(callee, "getter form"))
        keys = [t.objects.read(callee, "getter", position, constant=True) for position in positions]
        return t.run_library(type(obj), *keys).call(t, args, keywords)
    if isinstance(obj, type):
        if not classes.is_written_in_python(obj) and not issubclass(obj, tuple | enum.Enum):
            raise Unsupported(f"builds {with_article(obj.__name__)}")
        return construct(t, obj, args, keywords)
    if result := third_party.call(t, callee, args, keywords):
        return result
    if method := callee.special(t, "__call__"):
        return method.call(t, args, keywords)
    advice = _ADVICE.get(callee.describe())
    raise callee.refusal(t, "calls {}" + (f"; {advice}" if advice else ""))


def _call_cached(t: SyntaxWalker, callee: Host, args: Sequence[Value], keywords: Keywords) -> Value:
    """An object that is fixed before the code runs, such as `self`, need not be in the key."""
    function = t.objects.read(callee, "attribute", "__wrapped__")
    names = tuple(keywords)

    def body(*given: Value) -> Value:
        key = Tuple(tuple([each for each in given if not isinstance(each, Host)]))
        named = dict(zip(names, given[len(args) :], strict=True))
        return t.run_library(dict_methods.cached_call, function, key, *given[: len(args)], **named)

    given = (*args, *keywords.values())
    return t.call_outlined((callee, len(args), names), body, *given)
