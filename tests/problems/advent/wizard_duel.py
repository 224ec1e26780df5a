"""AoC 2015 day 22: beat the boss with the least mana spent."""

from dataclasses import dataclass, replace

SPELLS = {"missile": 53, "drain": 73, "shield": 113, "poison": 173, "recharge": 229}


@dataclass(frozen=True)
class Fight:
    hp: int
    mana: int
    boss: int
    shield: int = 0
    poison: int = 0
    recharge: int = 0

    def tick(self):
        return Fight(
            hp=self.hp,
            mana=self.mana + (101 if self.recharge else 0),
            boss=self.boss - (3 if self.poison else 0),
            shield=max(0, self.shield - 1),
            poison=max(0, self.poison - 1),
            recharge=max(0, self.recharge - 1),
        )

    def cast(self, spell):
        paid = replace(self, mana=self.mana - SPELLS[spell])
        match spell:
            case "missile":
                return replace(paid, boss=paid.boss - 4)
            case "drain":
                return replace(paid, boss=paid.boss - 2, hp=paid.hp + 2)
            case "shield":
                return replace(paid, shield=6)
            case "poison":
                return replace(paid, poison=6)
            case "recharge":
                return replace(paid, recharge=5)
            case _:
                raise ValueError(f"unknown spell {spell!r}")


class Duel:
    def __init__(self, hp, boss, damage):
        self.opening = Fight(hp, 500, boss)
        self.damage = damage

    def starts(self):
        return [self.opening]

    def successors(self, fight):
        if fight.boss <= 0:
            return
        fight = fight.tick()
        if fight.boss <= 0:
            yield fight, 0, "wait"
            return
        for spell, price in SPELLS.items():
            if price > fight.mana or getattr(fight, spell, 0):
                continue
            after = fight.cast(spell).tick()
            if after.boss > 0:
                armor = 7 if after.shield else 0
                after = replace(after, hp=after.hp - max(1, self.damage - armor))
            if after.hp > 0:
                yield after, price, spell

    def is_goal(self, fight):
        return fight.boss <= 0


def make(size):
    return Duel(*{"small": (25, 28, 8), "large": (90, 110, 8)}[size])
