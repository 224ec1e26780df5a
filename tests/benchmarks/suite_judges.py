"""Whole processes with default flags, against the judges' limits."""

import re
from functools import partial

import generators
import targets
from harness import HERE, Benchmark, Target, product, script


def maze(workshop, kind):
    side = workshop.scaled(1000)
    rows = generators.snake(side) if kind == "snake" else generators.random_walls(side, 0.3)
    return side, rows, f"{side} x {side}, {'a snake maze' if kind == 'snake' else '30% walls'}"


def dense_walls(workshop, breaks):
    side = workshop.scaled(1000)
    lines = generators.digit_grid(generators.random_walls(side, 0.38), side, side, breaks)
    return workshop.file(f"walls-{breaks}.txt", lines), f"{side} x {side}, 38% walls"


def warm_and_cold(*arguments):
    return (product(f"{cache} cache", *arguments, cache=cache) for cache in ("warm", "cold"))


def wall_break_once(workshop, kind):
    side, rows, work = maze(workshop, kind)
    path = workshop.file(f"once-{kind}.txt", generators.digit_grid(rows, side, side))
    warm, cold = warm_and_cold("wall-break-once", path)
    python = script("Python by hand, nested lists", "by_hand", "walls_by_rows", path)
    flat = script("Python by hand, one flat list", "by_hand", "walls", path)
    return Benchmark(
        work,
        [warm, cold, python, flat, workshop.cpp("walls", path)],
        [targets.seconds(cold, 2), targets.megabytes(cold, 192), targets.faster(warm, 4, python)],
    )


def health_walk(workshop, kind):
    side, rows, work = maze(workshop, kind)
    path = workshop.file(f"health-{kind}.txt", generators.json_grid(rows, side))
    warm, cold = warm_and_cold("health-walk", path)
    python = script("Python by hand, nested lists", "by_hand", "health_by_rows", path)
    return Benchmark(
        f"{work}, health {side}",
        [warm, cold, python, script("Python by hand, one flat list", "by_hand", "health", path)],
        [targets.seconds(cold, 2), targets.megabytes(cold, 192), targets.faster(warm, 4, python)],
    )


def k_eliminations(workshop):
    _, rows, work = maze(workshop, "random")
    path = workshop.file("eliminations.txt", generators.json_grid(rows, 3))
    warm, cold = warm_and_cold("k-eliminations", path)
    python = script("Python by hand, nested lists", "by_hand", "eliminations_by_rows", path)
    return Benchmark(
        f"{work}, k = 3",
        [warm, cold, python],
        [targets.megabytes(cold, 192), targets.faster(warm, 4, python)],
    )


def wall_break_k(workshop):
    path, work = dense_walls(workshop, 10)
    warm, cold = warm_and_cold("wall-break-k", path)
    return Benchmark(
        f"{work}, K = 10",
        [warm, cold, workshop.cpp("walls", path)],
        [targets.seconds(cold, 2), targets.megabytes(cold, 512)],
    )


def k_that_cannot_bind(workshop):
    side, _, work = maze(workshop, "random")

    def with_breaks(breaks):
        lines = generators.digit_grid(maze(workshop, "random")[1], side, side, breaks)
        return workshop.file(f"unbound-{breaks}.txt", lines)

    straight = [str(2 * side - 1)]
    many = product(f"K = {2 * side}", "wall-break-k", with_breaks(2 * side), expected=straight)
    one = product("K = 1", "wall-break-k", with_breaks(1))
    peer = workshop.cpp("walls", with_breaks(1))
    return Benchmark(work, [one, many, peer], [targets.within(many, 1.1, one)])


def questions(workshop):
    def first_line(output, _errors):
        return output.split()[:1], {}

    side, rows, work = maze(workshop, "random")
    path = workshop.file("once-random.txt", generators.digit_grid(rows, side, side))
    asked = ("", "--tradeoffs", "--count", "--top 3")
    contestants = [
        product(
            flags or "the answer alone", "wall-break-once", path, *flags.split(), read=first_line
        )
        for flags in asked
    ]
    return Benchmark(work, [*contestants, workshop.cpp("walls", path)])


def start_up(workshop):
    def read_imports(output, errors):
        heavy = re.findall(r"\| +(llvmlite|networkx|hypothesis)$", errors, re.MULTILINE)
        return output.split(), {"heavy_imports": ", ".join(heavy) or "none"}

    def judge():
        return traced.facts["heavy_imports"], traced.facts["heavy_imports"] == "none"

    path = HERE.parent.parent / "examples" / "walls.txt"
    traced = product("with -X importtime", "wall-break-once", path, cache=None, read=read_imports)
    traced.command[1:1] = ["-X", "importtime"]
    plain = product("statesearch", "wall-break-once", path, cache=None)
    return Benchmark(
        "a sample-sized input",
        [plain, traced, script("Python by hand", "by_hand", "walls", path)],
        [Target("imports none of llvmlite, networkx and Hypothesis", [traced], judge)],
    )


BENCHMARKS = {
    "once-random": partial(wall_break_once, kind="random"),
    "once-snake": partial(wall_break_once, kind="snake"),
    "health-random": partial(health_walk, kind="random"),
    "health-snake": partial(health_walk, kind="snake"),
    "k-eliminations": k_eliminations,
    "wall-break-k": wall_break_k,
    "unbound-k": k_that_cannot_bind,
    "questions": questions,
    "start-up": start_up,
}
