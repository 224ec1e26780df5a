"""The kinds of target that a benchmark can set."""

from harness import Target


def seconds(one, limit):
    return _at_most(f"{one.name}: {limit} s", [one], lambda: one.seconds, limit, "s")


def megabytes(one, limit):
    return _at_most(f"{one.name}: {limit} MB", [one], lambda: one.megabytes, limit, "MB")


def fact(one, key, limit, unit):
    return _at_most(f"{limit} {unit}", [one], lambda: one.facts[key], limit, unit)


def within(one, times, peer):
    text = f"at most {times} times the time of {peer.name}"
    return _at_most(text, [one, peer], lambda: one.seconds / peer.seconds, times, "times")


def faster(one, times, peer):
    def judge():
        ratio = peer.seconds / one.seconds
        return f"{ratio:.2f} times", ratio >= times

    return Target(f"{one.name}: at least {times} times as fast as {peer.name}", [one, peer], judge)


def compiled(one):
    return Target(
        "compiled", [one], lambda: (one.facts["engine"], one.facts["engine"] == "compiled")
    )


def _at_most(text, needs, figure, limit, unit):
    return Target(text, needs, lambda: (f"{figure():.3g} {unit}", figure() <= limit))
