"""LeetCode 818: the shortest sequence of Accelerate and Reverse that reaches the target."""

from statesearch import Space


def make(size):
    target = {"small": 75, "large": 10_922}[size]

    def drive(state):
        position, speed = state
        if 0 <= position + speed <= 2 * target:
            yield (position + speed, speed * 2), 1, "A"
        yield (position, -1 if speed > 0 else 1), 1, "R"

    return Space([(0, 1)], drive, lambda state: state[0] == target)
