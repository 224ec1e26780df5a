"""The IPC Satellite domain: slew, power up, calibrate and take every requested image."""

from __future__ import annotations

import random
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Iterator, Optional


class Mode(Enum):
    INFRARED = auto()
    SPECTROGRAPH = auto()
    THERMOGRAPH = auto()


@dataclass(frozen=True)
class Instrument:
    name: str
    modes: tuple[Mode, ...]
    calibration_target: str


@dataclass(frozen=True)
class Status:
    pointing: str
    powered: Optional[Instrument] = None
    calibrated: bool = False
    images: frozenset[tuple[str, Mode]] = field(default_factory=frozenset)

    @property
    def usable_modes(self) -> tuple[Mode, ...]:
        return self.powered.modes if self.powered and self.calibrated else ()


class Mission:
    def __init__(self, bearings, instruments, wanted):
        self.bearings: dict[str, int] = bearings
        self.instruments: list[Instrument] = instruments
        self.wanted = frozenset(wanted)

    def slew_time(self, a: str, b: str) -> float:
        angle = abs(self.bearings[a] - self.bearings[b])
        return 1 + min(angle, 360 - angle) / 8

    def starts(self) -> list[Status]:
        return [Status(pointing="star0")]

    def successors(self, s: Status) -> Iterator[tuple[Status, float, str]]:
        for target in self.bearings.keys() - {s.pointing}:
            yield replace(s, pointing=target), self.slew_time(s.pointing, target), "turn_to"
        if s.powered is None:
            for instrument in self.instruments:
                yield replace(s, powered=instrument), 2, "switch_on"
        else:
            yield replace(s, powered=None, calibrated=False), 1, "switch_off"
            if not s.calibrated and s.powered.calibration_target == s.pointing:
                yield replace(s, calibrated=True), 5, "calibrate"
        for mode in s.usable_modes:
            if (shot := (s.pointing, mode)) in self.wanted - s.images:
                yield replace(s, images=s.images | {shot}), 7, "take_image"

    def is_goal(self, s: Status) -> bool:
        return s.images == self.wanted


def make(size: str) -> Mission:
    stars, shots = {"small": (3, 3), "large": (9, 10)}[size]
    rng = random.Random(2002)
    bearings = {f"star{i}": rng.randrange(360) for i in range(stars)}
    instruments = [
        Instrument("cam0", (Mode.INFRARED, Mode.THERMOGRAPH), "star1"),
        Instrument("cam1", (Mode.SPECTROGRAPH,), "star2"),
    ]
    return Mission(
        bearings, instruments, rng.sample([(t, m) for t in bearings for m in Mode], shots)
    )
