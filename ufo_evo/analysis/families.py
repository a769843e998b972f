"""A run's census of families, as a table for a Muller plot."""

from colorsys import hsv_to_rgb
from typing import Self

import numpy as np

from ufo_evo.history import clock_text
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.milestones import TAKEN_OVER
from ufo_evo.runs.timeline import MOST_FAMILIES
from ufo_evo.sim.fleet import Doubles, Ints

LEAST_LEAD = 0.15  # of the fleet
# Hues far apart for neighbouring numbers, strong and pale in turn. Orange is left to mean "hurt".
_HUES = (hsv_to_rgb((4 + (7 * n + 2) % 20) / 24, 0.68 if n % 2 else 0.36, 255) for n in range(20))
FAMILY_COLOURS = [(int(red), int(green), int(blue)) for red, green, blue in _HUES]
OTHERS_COLOUR = (50, 62, 94)


def colour_of_family(name: int) -> tuple[int, int, int]:
    return FAMILY_COLOURS[name % len(FAMILY_COLOURS)] if name else OTHERS_COLOUR


class Families:
    """The last row, whose name is 0, holds all the families that were too small to count."""

    def __init__(self, census: Ints, population: int, tick_rate: int) -> None:
        ticks, times = np.unique(census[:, 0], return_inverse=True)
        names, families = np.unique(census[:, 1], return_inverse=True)
        peaks = np.zeros(len(names), np.int64)
        np.maximum.at(peaks, families, census[:, 2])
        peaks[families[times == len(ticks) - 1][0]] = population  # The present leader is always kept.
        kept = np.sort(np.argsort(-peaks, kind="stable")[:MOST_FAMILIES])
        is_kept, sizes = np.isin(families, kept), np.zeros((len(kept) + 1, len(ticks)))
        sizes[np.searchsorted(kept, families[is_kept]), times[is_kept]] = census[is_kept, 2]
        sizes[-1] = population - sizes.sum(axis=0)
        self.seconds: Doubles = ticks / tick_rate
        self.names: list[int] = [*names[kept].tolist(), 0]
        self.shares: Doubles = sizes / population
        """(family, time): its share of the fleet."""
        self.leader = int(self.shares[:-1, -1].argmax())
        """The row of the family that is the largest at the end."""

    @classmethod
    def of(cls, run: LiveRun) -> Self:
        """The run's families, up to this tick."""
        past, now = run.timeline.census, [(run.ticks, *family) for family in run.timeline.count_families()]
        return cls(np.vstack([past[past[:, 0] < run.ticks], now]), len(run.fleet), run.settings.tick_rate)

    def verdict(self) -> str:
        """Which family has won or leads, and since when."""
        name, shares = self.names[self.leader], self.shares[self.leader]
        if shares[-1] < LEAST_LEAD:
            return "No family stands out."
        lead = np.flatnonzero(shares < self.shares[:-1].max(axis=0)).max(initial=-1) + 1
        # The last column is the present, which moves on, so a date comes only from those before it.
        seconds, past, now = self.seconds[lead:-1], shares[lead:-1], shares[-1]
        if now >= TAKEN_OVER and (past >= TAKEN_OVER).any():
            return f"Family {name} took over at {clock_text(seconds[past >= TAKEN_OVER][0])}."
        leads = f"has led since {clock_text(seconds[0])}" if len(seconds) else "leads"
        return f"Family {name} {leads}, and is {now:.0%} of the fleet."
