"""Checks of `heuristic` and `dominance` against the true remaining costs.

Resources are compared here in a way of their own, so that a fault in the engines' way shows.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from math import inf
from typing import Any, NamedTuple

from statesearch.core.edges import blame, checked_estimate, unhashable
from statesearch.errors import brief
from statesearch.space import Bits, Cost
from statesearch.support.numbers import plain_number
from statesearch.verify.expansion import Expansion
from statesearch.verify.oracle import Oracle
from statesearch.verify.report import Finding
from statesearch.verify.walk import Walk

# So many states whose moves differ from those of another with their key are searched from.
MOST_TWINS = 50
# The first look for a path may reach this share of the states that a check may hold.
EARLY_SHARE = 1 / 8


def admissible(oracle: Oracle, heuristic: Callable[[Any], Any]) -> Iterator[Finding]:
    """Report a heuristic that overestimates, even where the answer happens to be right."""
    expansion, states = oracle.expansion, oracle.expansion.states
    estimates, domain = [], expansion.domain
    for number, state in enumerate(states):
        expansion.tick()
        estimates.append(checked_estimate(heuristic, state, domain))
        expansion.refuse_mutation(number, "heuristic")
    over = [n for n, value in enumerate(estimates) if oracle.exceeds(value, oracle.remaining[n])]
    if over:
        nearest = max if domain.is_gain else min  # the easiest to work out by hand
        number = nearest(over, key=oracle.remaining.__getitem__)
        truth = f"a goal can be reached from there {_at(oracle, oracle.remaining[number])}"
        if number in expansion.goals and oracle.remaining[number] == 0:
            truth = "it is a goal"
        fault = "underestimates the gain" if domain.is_gain else "overestimates"
        cause = (
            f"is {domain.outward(estimates[number])}, but {truth};"
            f" it {fault} at {len(over):,} of {len(states):,} states"
        )
        yield Finding("heuristic", str(blame(heuristic, "heuristic", states[number], cause)))
        return
    if domain.is_signed:
        return  # A* does not run, so consistency does not matter
    for tail, edges in enumerate(expansion.edges):
        expansion.tick()
        for head, (cost, _) in edges.items():
            before, after = estimates[tail], estimates[head]
            if inf not in (before, after) and oracle.exceeds(before, cost + after):
                message = (
                    f"inconsistent, so A* may expand a state twice: it falls from {before} at"
                    f" {brief(states[tail])} to {after} at {brief(states[head])},"
                    f" by a move that costs {cost}"
                )
                yield Finding("heuristic", message, "note")
                return


def early_overestimates(part: Expansion, heuristic: Callable[[Any], Any]) -> Iterator[Finding]:
    """Try the states near the starts, and then those on the path to which the heuristic leads."""
    for expansion in (part, _guided_path(part, heuristic)):
        findings = admissible(Oracle(expansion), heuristic) if expansion.goals else ()
        yield from (finding for finding in findings if finding.kind == "failed")


def _guided_path(part: Expansion, heuristic: Callable[[Any], Any]) -> Expansion:
    """The states from a start to the first goal that A* comes to; none if that takes long."""
    model, walk = part.model, Walk(part.model.starts, newest_first=True)
    paid: dict[Any, Cost] = dict.fromkeys(model.starts, 0)
    parents: dict[Any, Any] = {}
    path: list[Any] = []
    for turn, (state, _) in enumerate(walk):
        if max(turn, len(paid)) > EARLY_SHARE * part.max_states:
            break
        if model.is_goal(state):
            path.append(state)
            while path[-1] in parents:
                path.append(parents[path[-1]])
            break
        for child, step in part.fresh_moves(state).items():
            if (cost := paid[state] + step) < paid.get(child, inf):
                paid[child], parents[child] = cost, state
                walk.reach(child, cost + checked_estimate(heuristic, child, part.domain))
    within, from_start = {x: paid[x] for x in path}, replace(model, starts=tuple(path[-1:]))
    expansion = Expansion(from_start, part.budget, within=within, domain=part.domain)
    expansion.expand(past_goals=False)
    return expansion


def _at(oracle: Oracle, cost: Cost) -> str:
    domain = oracle.expansion.domain
    return f"with the gain {domain.outward(cost)}" if domain.is_gain else f"at the cost {cost}"


def keys_agree(oracle: Oracle) -> Iterator[Finding]:
    """Each state that was merged with another must be as far from a goal as that one."""
    expansion, tried = oracle.expansion, 0
    model, inside = expansion.model, expansion.within
    for twin in expansion.lookalikes:
        number = expansion.numbers[twin]
        is_goal, moves = bool(model.is_goal(twin)), expansion.moves_or_none(twin, may_fail=True)
        moves = {x: cost for x, cost in moves.items() if inside is None or x in inside}
        if (is_goal, moves) == (number in expansion.goals, expansion.recorded_moves(number)):
            for child in moves:  # a difference may show only many moves later
                expansion.note_lookalike(child, expansion.numbers[child])
            continue
        if (tried := tried + 1) > MOST_TWINS:
            return
        own = Expansion(
            replace(model, starts=(twin,)), expansion.budget, None, inside, expansion.domain
        )
        own.expand(past_goals=False)
        cost, known = Oracle(own).cost, oracle.remaining[number]
        # In a part of a space, a state may seem far from a goal because its best way leaves it.
        is_worse = inside is None and oracle.exceeds(cost, known)
        is_better = oracle.exceeds(known, cost) and (
            inside is None or oracle.exceeds(oracle.cost, inside[twin] + cost)
        )
        if is_worse or is_better:
            first, second = (
                "reaches no goal" if each == inf else f"reaches a goal {_at(oracle, each)}"
                for each in (known, cost)
            )
            message = (
                f"{brief(expansion.states[number])} and {brief(twin)} share the key"
                f" {brief(twin.key)}, but the first {first}, and the second {second};"
                " the key must cover everything that decides the remaining cost"
            )
            yield Finding("state_key", message)


class _Resources(NamedTuple):
    """Those of the state with this number: as they were given, and flattened."""

    number: int
    given: object
    amounts: tuple[Any, ...]
    sets: tuple[Any, ...]  # frozensets, or the masks of Bits

    def has_all_of(self, other: _Resources) -> bool:
        amounts = zip(self.amounts, other.amounts, strict=True)
        sets = zip(self.sets, other.sets, strict=True)
        return not any(a < b for a, b in amounts) and all(a | b == a for a, b in sets)


def sound(oracle: Oracle, dominance: Callable[[Any], Any]) -> Iterator[Finding]:
    """At each place, go from the states nearest to a goal to the farthest.

    Where only part of a space is checked, a state may seem far from a goal just because its best
    way leaves that part. So it is compared only with states on an optimal path that cost as much
    or more to reach.
    """
    states, paid = oracle.expansion.states, oracle.expansion.within
    for place, rivals in _places(oracle, dominance).items():
        # The minimal resources among the states nearer to a goal. Comparing with these is enough.
        minimal: list[_Resources] = []
        for equally_far in _by_distance(oracle, rivals):
            for rich in equally_far:
                oracle.expansion.tick()
                for poor in filter(rich.has_all_of, minimal):
                    if paid is None or paid[states[rich.number]] <= paid[states[poor.number]]:
                        yield Finding("dominance", _unsound(oracle, place, rich, poor))
                        return
            for new in equally_far:
                oracle.expansion.tick()
                if paid is not None:
                    total = paid[states[new.number]] + oracle.remaining[new.number]
                    if not oracle.exceeds(total, oracle.cost):
                        minimal.append(new)
                elif not any(map(new.has_all_of, minimal)):
                    minimal = [*(old for old in minimal if not old.has_all_of(new)), new]


def _by_distance(oracle: Oracle, rivals: list[_Resources]) -> list[list[_Resources]]:
    """Groups of states that are equally far from a goal, the nearest first."""
    ranks: dict[int, tuple[Cost, float]] = {}
    level: Cost = -1
    free_moves = any(cost <= 0 for cost in oracle.expansion.costs)
    for number in sorted((rival.number for rival in rivals), key=oracle.remaining.__getitem__):
        if not ranks or oracle.exceeds(oracle.remaining[number], level):
            level = oracle.remaining[number]
        ranks[number] = level, oracle.moves[number] if free_moves else 0

    def rank(rival: _Resources) -> tuple[Cost, float]:
        return ranks[rival.number]

    return [list(group) for _, group in groupby(sorted(rivals, key=rank), rank)]


def _places(oracle: Oracle, dominance: Callable[[Any], Any]) -> dict[Any, list[_Resources]]:
    places: dict[Any, list[_Resources]] = defaultdict(list)
    shapes: dict[Any, object] = {}
    for number, state in enumerate(oracle.expansion.states):
        oracle.expansion.tick()
        pair = dominance(state)
        oracle.expansion.refuse_mutation(number, "dominance")
        if not isinstance(pair, tuple) or len(pair) != 2:
            cause = f"returned {brief(pair)}; it must return (place, resources)"
            raise blame(dominance, "dominance", state, cause)
        place, given = pair
        if problem := unhashable(place):
            raise blame(dominance, "dominance", state, f"returned the place {problem}")
        amounts: list[Any] = []
        sets: list[Any] = []
        try:
            shape = _flatten(given, amounts, sets)
            if shapes.setdefault(place, shape) != shape:
                raise ValueError(f"they do not compare with {brief(places[place][0].given)}")
        except ValueError as error:
            cause = f"returned the resources {brief(given)}; {error}"
            raise blame(dominance, "dominance", state, cause) from None
        places[place].append(_Resources(number, given, tuple(amounts), tuple(sets)))
    return places


def has_as_much(ours: object, theirs: object) -> bool:
    """Whether the first resources are at least the second, in each part."""
    flat = []
    for given in (ours, theirs):
        amounts: list[Any] = []
        sets: list[Any] = []
        _flatten(given, amounts, sets)
        flat.append(_Resources(0, given, tuple(amounts), tuple(sets)))
    return flat[0].has_all_of(flat[1])


def _flatten(resources: object, amounts: list[Any], sets: list[Any]) -> object:
    """Sort resources into the two lists, and return their shape."""
    if isinstance(resources, tuple):
        return [_flatten(item, amounts, sets) for item in resources]
    if isinstance(resources, Bits):
        sets.append(resources.mask)
        return Bits
    if isinstance(resources, frozenset | set):
        sets.append(frozenset(resources))
        return frozenset
    if (amount := plain_number(resources)) is None:
        raise ValueError("they must be a number, a frozenset, Bits(mask), or a tuple of these")
    amounts.append(amount)
    return float


def _unsound(oracle: Oracle, place: object, rich: _Resources, poor: _Resources) -> str:
    far, near = oracle.remaining[rich.number], oracle.remaining[poor.number]
    if oracle.expansion.within is not None and oracle.exceeds(far, near):
        loss = f"the second reaches a goal {_at(oracle, near)}, and the first does not"
    elif far == inf:
        loss = f"the first reaches no goal, and the second does {_at(oracle, near)}"
    elif oracle.exceeds(far, near):
        loss = f"the first reaches a goal {_at(oracle, far)}, and the second {_at(oracle, near)}"
    else:
        loss = (
            f"{_at(oracle, near)} the first needs {oracle.moves[rich.number]} moves to a goal and"
            f" the second {oracle.moves[poor.number]}, which matters where moves can cost 0"
        )
    advice = "is something missing from the place?"
    if rich.amounts != poor.amounts:
        advice = (
            "is something missing from the place, is less better (negate it),"
            " or is the number a mask (use Bits)?"
        )
    first, second = (brief(oracle.expansion.states[each.number]) for each in (rich, poor))
    return (
        f"{first} would displace {second} at the place {brief(place)}, as {brief(rich.given)} is"
        f" at least {brief(poor.given)}; but {loss}; {advice}"
    )
