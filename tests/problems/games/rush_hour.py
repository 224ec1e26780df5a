"""Rush Hour: slide the cars a cell at a time until the first reaches the exit on the right."""

import random
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Car:
    row: int
    col: int
    length: int
    horizontal: bool

    @property
    def cells(self):
        if self.horizontal:
            return [(self.row, self.col + i) for i in range(self.length)]
        return [(self.row + i, self.col) for i in range(self.length)]

    def moved(self, by):
        return (
            replace(self, col=self.col + by)
            if self.horizontal
            else replace(self, row=self.row + by)
        )


class RushHour:
    def __init__(self, size, cars):
        self.size, self.cars = size, cars

    def fits(self, car, taken):
        return all(
            0 <= r < self.size and 0 <= c < self.size and (r, c) not in taken for r, c in car.cells
        )

    def starts(self):
        return [tuple(self.cars)]

    def successors(self, cars):
        occupied = {cell for car in cars for cell in car.cells}
        for i, car in enumerate(cars):
            others = occupied - set(car.cells)
            for by in (-1, 1):
                if self.fits(new := car.moved(by), others):
                    yield (*cars[:i], new, *cars[i + 1 :]), 1

    def is_goal(self, cars):
        return cars[0].col + cars[0].length == self.size


def make(size):
    side, count, seed = {"small": (5, 6, 1), "large": (7, 14, 1)}[size]
    rng = random.Random(seed)
    game = RushHour(side, [Car(2, 0, 2, True)])
    while len(game.cars) < count:
        car = Car(
            rng.randrange(side), rng.randrange(side), rng.choice([2, 2, 3]), rng.random() < 0.5
        )
        in_the_way = car.horizontal and car.row == 2
        if not in_the_way and game.fits(car, {cell for c in game.cars for cell in c.cells}):
            game.cars.append(car)
    return game
