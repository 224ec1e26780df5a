"""Whole processes on published benchmarks, checked against the published answers."""

import json
from functools import partial

import generators
import targets
from harness import Benchmark, product, script

RCSP_FILES = (1, 3, 5, 7, 9, 11, 13, 14, 15, 17, 21, 23)


def with_stats(*arguments, cache="warm"):
    """statesearch with `--json`, to learn which engine did most of the work."""

    def read(output, _errors):
        answers, work = [], {"compiled": 0, "interpreted": 0}
        for case in map(json.loads, output.splitlines()):
            answers.append(case["answer"])
            work[case["stats"]["engine"]] += case["stats"]["expanded"]
        return answers, {"engine": max(work, key=work.get), "expanded": sum(work.values())}

    return product("statesearch", *arguments, "--json", cache=cache, read=read)


def published(path):
    return dict(line.split("\t") for line in path.read_text().splitlines()[1:])


def scenario(workshop, name, every=1):
    """The map, a scenario beside it, and the published lengths."""
    world = workshop.public(f"movingai/{name}.map")
    lines = workshop.public(f"movingai/{name}.map.scen").read_text().splitlines()[1:]
    lines = [line for line in lines if line.strip()]
    lines = lines[:: max(1, round(every / workshop.settings.scale**2))]
    world = workshop.file(world.name, world.read_text().splitlines())
    path = workshop.file(f"{name}-{every}.scen", ["version 1", *lines])
    return world, path, [line.split()[-1] for line in lines]


def on_map(name, lengths, contestants, goals=()):
    work = f"{len(lengths):,} searches on {name}"
    return Benchmark(work, contestants, list(goals), expected=lengths, tolerance=0.01)


def movingai(workshop, name, has_target=True):
    world, path, lengths = scenario(workshop, name)
    ours = with_stats("movingai", path, cache=None)  # too long to need an untimed run
    cpp = workshop.cpp("movingai", world, path)
    goals = [targets.compiled(ours), targets.within(ours, 1.5, cpp)] if has_target else []
    return on_map(name, lengths, [ours, cpp], goals)


def beside_pathfinding(workshop):
    world, path, lengths = scenario(workshop, "16room_000", every=100)
    peer = script("pathfinding", "with_pathfinding", "movingai", world, path, slow=True)
    return on_map("16room_000", lengths, [with_stats("movingai", path), peer])


def jobs(workshop):
    _, path, lengths = scenario(workshop, "16room_000")
    two, one = (
        product(f"--jobs {count}", "movingai", path, "--jobs", count, cache=None)
        for count in (2, 1)
    )
    return on_map("16room_000", lengths, [two, one], [targets.faster(two, 1.6, one)])


def korf(workshop):
    boards = workshop.public("korf100/korf100.txt").read_text().splitlines()
    lengths = published(workshop.public("korf100/answers.tsv")).values()
    cases = sorted(zip(lengths, boards, strict=True), key=lambda case: int(case[0]))
    lengths, boards = zip(*cases[: workshop.settings.korf], strict=True)
    path = workshop.file("korf.txt", boards)
    ours = with_stats("sliding-puzzle", path, "--set=goal=blank-first", "--set=heuristic=manhattan")
    cpp = workshop.cpp("korf", path)
    return Benchmark(
        f"the {len(boards)} of Korf's 100 boards with the shortest solutions",
        [ours, cpp],
        [targets.compiled(ours), targets.within(ours, 3, cpp)],
        expected=lengths,
        once=len(boards) > 20,
    )


def rcsp(workshop, name):
    path, answers = workshop.public(f"rcsp/{name}"), workshop.public("rcsp/answers.tsv")
    ours = product("cold cache", "rcsp", path, cache="cold")
    return Benchmark(
        name,
        [ours, script("cspy", "with_cspy", "rcsp", path, slow=True)],
        [targets.seconds(ours, 2)],
        expected=[published(answers)[name]],
        timeout=workshop.settings.timeout / 6,
    )


def keys(workshop):
    side = workshop.scaled(150)
    path = workshop.file("keys.txt", generators.keys(side, 8))
    ours = with_stats("keys-and-doors", path)
    python = script("Python by hand", "by_hand", "keys", path, slow=True)
    return Benchmark(f"{side} x {side}, 8 keys", [ours, python], [targets.compiled(ours)])


def dimacs(workshop):
    side = workshop.scaled(501)
    path = workshop.file("roads.gr", generators.roads(side))
    ours = product("statesearch", "graph", path, "--set", "source=1", "--set", f"target={side**2}")
    networkx, *others = (
        script(name, file, "dimacs", path, 1, side**2, slow=name != "networkx")
        for name, file in (
            ("networkx", "with_networkx"),
            ("scipy", "with_scipy"),
            ("Python by hand", "by_hand"),
        )
    )
    work = f"a DIMACS file of {4 * side * (side - 1):,} arcs"
    return Benchmark(work, [ours, networkx, *others], [targets.within(ours, 1, networkx)])


BENCHMARKS = {
    "movingai-arena": partial(movingai, name="arena", has_target=False),  # all start-up
    "movingai-rooms": partial(movingai, name="16room_000"),
    "movingai-random": partial(movingai, name="random512-10-0"),
    "movingai-pathfinding": beside_pathfinding,
    "korf": korf,
    **{f"rcsp-{number}": partial(rcsp, name=f"rcsp{number}.txt") for number in RCSP_FILES},
    "keys": keys,
    "dimacs": dimacs,
    "jobs": jobs,
}
