"""LeetCode 752: turn the wheels of a lock from 0000 to a code, never showing one that jams it.

Input: the code, then the codes that jam.
"""

from statesearch import Example, Problem, Space, hookimpl

WHEELS = (1000, 100, 10, 1)


def parse(source):
    target, *codes = map(int, source.text.split())
    jams = set(codes)

    def turn(code):
        for wheel in WHEELS:
            digit = code // wheel % 10
            for way in (-1, 1):
                turned = code + ((digit + way) % 10 - digit) * wheel
                if turned not in jams:
                    yield turned, 1

    def turns_left(code):
        total, wanted = 0, target
        while code or wanted:
            code, digit = divmod(code, 10)
            wanted, other = divmod(wanted, 10)
            total += min((digit - other) % 10, (other - digit) % 10)
        return total

    return Space(
        starts=[] if 0 in jams else [0],
        successors=turn,
        is_goal=lambda code: code == target,
        heuristic=turns_left,
    )


@hookimpl
def statesearch_problem():
    return Problem(
        summary="Open a combination lock without jamming it",
        parse=parse,
        examples=[
            Example("0202\n0201 0101 0102 1212 2002\n", "6"),
            Example("0009\n8888\n", "1"),
            Example("5555\n0001 0009 0010 0090 0100 0900 1000 9000\n", "-1"),
        ],
    )
