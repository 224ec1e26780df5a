"""A planar arm reaches for a point, a joint and a notch at a time, with the least effort."""

from itertools import accumulate
from math import cos, dist, pi, sin

from statesearch import Space

LINKS = [1.0, 0.8, 0.6, 0.4]
EFFORT = [2.5, 1.6, 0.9, 0.4]
POSTS = [((0.0, 1.9), 0.6), ((0.3, -1.7), 0.6)]
TARGET = (-1.9, 0.8)


def make(size):
    joints, notches = {"small": (3, 10), "large": (4, 20)}[size]
    notch = 2 * pi / notches

    def forward_kinematics(config):
        x = y = 0.0
        points = []
        for length, angle in zip(LINKS, accumulate(q * notch for q in config)):
            x += length * cos(angle)
            y += length * sin(angle)
            points.append((x, y))
        return points

    def successors(config):
        for joint in range(joints):
            for delta in (-1, 1):
                new = tuple(
                    (q + delta) % notches if j == joint else q for j, q in enumerate(config)
                )
                if all(dist(p, centre) > r for p in forward_kinematics(new) for centre, r in POSTS):
                    yield new, EFFORT[joint] * notch

    def reached(config):
        return dist(forward_kinematics(config)[-1], TARGET) < notch / 2

    return Space([(0,) * joints], successors, reached)
