"""Finds code that fills an entry on demand, and goes on alike whether or not it had to.

    if key not in cache:                   if key in cache:
        cache[key] = ...                       return cache[key]
    ... cache[key] ...                     ...
                                           cache[key] = result
                                           return result

The test may also be of `cache.get(key)` or `cache[key]`, or be a `try`.
"""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from statesearch.jit.frontend.scope import own_nodes

_Block: TypeAlias = Sequence[ast.stmt]
_END = ast.Pass()  # follows the last statement of a miss


@dataclass(eq=False)
class Memo:
    """One such use of a cache.

    miss: the statements that run if the entry is not there.
    result: the variable that holds the entry afterwards.
    returns: whether the entry is returned, so that the rest of the block belongs to the miss.
    nodes: the stores, and each mention of the cache that is part of this use.
    """

    function: ast.AST
    entry: ast.Subscript
    miss: _Block = ()
    result: str | None = None
    returns: bool = False
    nodes: list[ast.AST] = field(default_factory=list)

    def looks_up(self, node: ast.expr | None) -> bool:
        """Whether this gives the entry. If so, its mention of the cache is accepted."""
        match node:
            case ast.Name(name):
                return name == self.result
            case ast.NamedExpr(ast.Name(name), value) if self.looks_up(value):
                self.result = name
                return True
            case ast.Subscript(owner, key) | ast.Call(ast.Attribute(owner, "get"), [key], []):
                return self._is_entry(owner, key)
        return False

    def _is_entry(self, owner: ast.expr, key: ast.expr) -> bool:
        is_same = ast.unparse(ast.Subscript(owner, key, ast.Load())) == ast.unparse(self.entry)
        if is_same:
            self.nodes.append(root_of(owner)[0])
        return is_same

    def is_tested_by(self, test: ast.expr) -> bool:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self.is_tested_by(operand)
            case ast.Compare(key, [ast.In() | ast.NotIn()], [owner]):
                return self._is_entry(owner, key)
            case ast.Compare(left, [_], [blank]):
                return not assigned_in(self.function) & names_in(blank) and self.looks_up(left)
        return self.looks_up(test)

    def is_taken_by(self, node: ast.stmt) -> bool:
        """Whether this statement only returns the entry, or puts it in a variable."""
        match node:
            case ast.Return(value) if self.looks_up(value):
                self.returns = True
                return True
            case ast.Assign([ast.Name(name)], value) if self.looks_up(value):
                is_first = self.result in (None, name)
                self.result = name
                return is_first
        return False

    def stores_in(self, block: _Block) -> list[ast.Assign]:
        entry = ast.unparse(self.entry)
        nodes = (node for statement in block for node in ast.walk(statement))
        assignments = (node for node in nodes if isinstance(node, ast.Assign))
        return [node for node in assignments if entry in map(ast.unparse, node.targets)]

    def ends_well(self, store: ast.Assign, following: ast.stmt | None) -> bool:
        """Whether a miss ends with this store, and gives just what a hit would."""
        same = [store.value] if isinstance(store.value, ast.Name | ast.Constant) else []
        texts = {ast.unparse(each) for each in (*store.targets, *same)}
        for target in store.targets:  # there may be several, as in `d[a, b] = d[b, a] = ...`
            self.nodes += [store, root_of(target)[0]] if isinstance(target, ast.Subscript) else []
        match following:
            case ast.Return(ast.expr() as value) if self.returns:
                self.looks_up(value)
                return ast.unparse(value) in texts
            case ast.Assign([ast.Name(name)], ast.Subscript() as value) if not self.returns:
                return following is self.miss[-1] and name == self.result and self.looks_up(value)
        return following is _END and not self.returns and self.result in (None, *texts)


@lru_cache(maxsize=1024)
def memos_in(function: ast.AST) -> dict[ast.AST, Memo]:
    """By its `if` or `try`, and by each of its `nodes`."""
    assignments = (node for node in own_nodes(function) if isinstance(node, ast.Assign))
    entries = [x for node in assignments for x in node.targets if isinstance(x, ast.Subscript)]
    found: dict[ast.AST, Memo] = {}
    for block in _blocks(function) if entries else ():
        for at, node in enumerate(block):
            for entry in entries if isinstance(node, ast.If | ast.Try) else ():
                if _matches(memo := Memo(function, entry), block, at):
                    found |= dict.fromkeys((node, *memo.nodes), memo)
                    break
    return found


def _matches(memo: Memo, block: _Block, at: int) -> bool:
    rest = block[at + 1 :]
    if at and isinstance(block[at - 1], ast.Assign):
        memo.is_taken_by(block[at - 1])
    match block[at]:
        case ast.If(test, hit, miss) if memo.is_tested_by(test):
            if memo.stores_in(hit):
                hit, miss = miss, hit
        case ast.Try([_] as hit, [ast.ExceptHandler(body=miss)], [], []):
            pass
        case _:
            return False
    if not hit and rest and isinstance(rest[0], ast.Return):
        memo.is_taken_by(rest[0])
    counts_hits = all(isinstance(node, ast.AugAssign) for node in hit[:-1])
    if hit and not (counts_hits and memo.is_taken_by(hit[-1])):
        return False
    memo.miss = [*miss, *rest] if memo.returns else miss
    if memo.returns and not (memo.miss and isinstance(memo.miss[-1], ast.Return)):
        return False
    stores, key_names = memo.stores_in(memo.miss), names_in(memo.entry)
    following = dict(_followers(memo.miss, _END))
    inner = (node for statement in memo.miss for node in ast.walk(statement))
    if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in inner):
        return False
    if key_names & assigned_in(*memo.miss) or memo.result in assigned_in(*hit[:-1]):
        return False
    for statement in () if memo.returns else rest:
        if key_names & assigned_in(statement):
            break
        for node in ast.walk(statement):
            if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
                memo.looks_up(node)
    return bool(stores) and all(memo.ends_well(store, following.get(store)) for store in stores)


def _followers(block: _Block, last: ast.stmt | None) -> Iterator[tuple[ast.stmt, ast.stmt | None]]:
    """Each statement with the one that runs next, or with None if that cannot be told."""
    for node, following in zip(block, [*block[1:], last], strict=False):
        yield node, following
        for inner in (getattr(node, "body", ()), getattr(node, "orelse", ())):
            yield from _followers(inner, following if isinstance(node, ast.If) else None)


def _blocks(function: ast.AST) -> list[_Block]:
    owners = (function, *(x for x in own_nodes(function) if not isinstance(x, ast.FunctionDef)))
    blocks = (getattr(node, name, None) for node in owners for name in ("body", "orelse"))
    return [block for block in blocks if isinstance(block, list)]


def root_of(node: ast.expr) -> tuple[ast.expr, int]:
    """For `memo[i][j]`, the node of `memo` and 2."""
    depth = 0
    while isinstance(node, ast.Subscript):
        node, depth = node.value, depth + 1
    return node, depth


def names_in(*roots: ast.AST) -> set[str]:
    return {node.id for root in roots for node in ast.walk(root) if isinstance(node, ast.Name)}


def assigned_in(*roots: ast.AST) -> set[str]:
    nodes = [node for root in roots for node in ast.walk(root)]
    names = {x.id for x in nodes if isinstance(x, ast.Name) and not isinstance(x.ctx, ast.Load)}
    return names | {node.arg for node in nodes if isinstance(node, ast.arg)}
