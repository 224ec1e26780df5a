"""Missionaries and cannibals, written with the actions and results of a textbook."""


class State:
    def __init__(self, missionaries, cannibals, boat):
        self.missionaries = missionaries
        self.cannibals = cannibals
        self.boat = boat

    def __eq__(self, other):
        return (self.missionaries, self.cannibals, self.boat) == (
            other.missionaries,
            other.cannibals,
            other.boat,
        )

    def __hash__(self):
        return hash((self.missionaries, self.cannibals, self.boat))

    def __repr__(self):
        return f"State({self.missionaries}, {self.cannibals}, {self.boat!r})"


class RiverCrossing:
    def __init__(self, missionaries, cannibals, seats):
        self.m, self.c, self.seats = missionaries, cannibals, seats

    def actions(self):
        return [
            (m, c)
            for m in range(self.seats + 1)
            for c in range(self.seats + 1)
            if 1 <= m + c <= self.seats
        ]

    def result(self, state, action):
        m, c = action
        if state.boat == "left":
            return State(state.missionaries - m, state.cannibals - c, "right")
        else:
            return State(state.missionaries + m, state.cannibals + c, "left")

    def is_valid(self, state):
        banks = [
            (state.missionaries, state.cannibals),
            (self.m - state.missionaries, self.c - state.cannibals),
        ]
        for m, c in banks:
            if m < 0 or c < 0 or 0 < m < c:
                return False
        return True

    def starts(self):
        return [State(self.m, self.c, "left")]

    def successors(self, state):
        children = []
        for action in self.actions():
            child = self.result(state, action)
            if self.is_valid(child):
                children.append((child, 1, "{}M {}C to the {}".format(*action, child.boat)))
        return children

    def is_goal(self, state):
        return state == State(0, 0, "right")


def make(size):
    return RiverCrossing(*{"small": (14, 10, 3), "large": (300, 200, 4)}[size])
