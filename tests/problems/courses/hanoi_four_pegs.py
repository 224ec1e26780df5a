"""Towers of Hanoi with 4 pegs from a random position (intro to AI, lab 2)."""

import copy
import random


def to_tuple(pegs):
    result = []
    for peg in pegs:
        result.append(tuple(peg))
    return tuple(result)


class Hanoi:
    def __init__(self, pegs, numDisks):
        self.pegs = pegs
        self.numDisks = numDisks

    def starts(self):
        return [to_tuple(self.pegs)]

    def successors(self, state):
        pegs = [list(p) for p in state]
        children = []
        for i in range(0, 4):
            for j in range(0, 4):
                if i != j and len(pegs[i]) > 0:
                    if pegs[j] == [] or pegs[j][-1] > pegs[i][-1]:
                        newPegs = copy.deepcopy(pegs)
                        disk = newPegs[i].pop()
                        newPegs[j].append(disk)
                        text = "move disk " + str(disk) + " to peg " + str(j + 1)
                        children.append((to_tuple(newPegs), 1, text))
        return children

    def is_goal(self, state):
        if len(state[3]) == self.numDisks:
            return True
        else:
            return False


def make(size):
    if size == "small":
        n = 4
    else:
        n = 8
    random.seed(4)
    pegs = [[n], [], [], []]
    for disk in range(n - 1, 0, -1):
        pegs[random.randint(0, 3)].append(disk)
    return Hanoi(pegs, n)
