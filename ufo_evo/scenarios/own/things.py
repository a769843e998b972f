"""The things that a user has placed: as the text of the setting `things`, and as rows of a world's arrays.

A thing's row is x, y, vx, vy and radius, in px and px/s.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ufo_evo.scenarios.own.declarations import Tool
from ufo_evo.sim.fleet import Doubles

COLUMNS = 5
MOST_PLACED, FASTEST = 100, 2000  # things, and px/s
_THING = re.compile(r"([a-z][a-z0-9_ ]*?)((?: [-+]?(?:\d+\.?\d*|\.\d+)){2}){1,2}")


class Placed(NamedTuple):
    """Its place is in percent of the arena, so that it stays put when a larger fleet makes the arena grow."""

    kind: str
    x: float
    y: float
    vx: float = 0
    vy: float = 0

    def __str__(self) -> str:
        numbers = self[1:] if self.vx or self.vy else self[1:3]
        return " ".join([self.kind, *(np.format_float_positional(float(one), trim="-") for one in numbers)])

    def row(self, size: tuple[float, float], radius: float) -> Doubles:
        return np.array([self.x * size[0] / 100, self.y * size[1] / 100, self.vx, self.vy, radius])


def things_text(things: Sequence[Placed]) -> str:
    return "; ".join(map(str, things))


def read_things(text: str, kinds: Collection[str]) -> list[Placed]:
    """Reads text such as "fuel 50 50; meteor 0 50 200 0". Raises a ValueError that says what is wrong."""
    entries = [
        entry for part in re.split(r"[;\n]", text) if (entry := " ".join(part.replace(",", " ").split()))
    ]
    if len(entries) > MOST_PLACED:
        raise ValueError(f"the limit is {MOST_PLACED} placed things; erase one first")
    return [_read_thing(entry, tuple(kinds)) for entry in entries]


@lru_cache(maxsize=4 * MOST_PLACED)
def _read_thing(entry: str, kinds: tuple[str, ...]) -> Placed:
    found = _THING.fullmatch(entry.lower()) if len(entry) < 100 else None
    if found and (kind := found[1].replace(" ", "_")) in kinds:
        thing = Placed(kind, *map(float, entry[found.end(1) :].split()))
        if 0 <= thing.x <= 100 and 0 <= thing.y <= 100 and np.hypot(thing.vx, thing.vy) <= FASTEST:
            return thing
    raise ValueError(
        f"a thing cannot be {entry!r:.60}; give one of {', '.join(kinds)}, then x and y in percent of the "
        f'arena, and perhaps a velocity of up to {FASTEST} px/s, as in "{kinds[0]} 10 50 200 0"'
    )


def rearrange(
    things: dict[str, Doubles], before: Sequence[Placed], after: Sequence[Placed], tools: Mapping[str, Tool],
    size: tuple[float, float],
) -> None:  # fmt: skip
    """Makes the first rows of each array those of `after`. A thing that was there `before` keeps its row."""
    for kind, tool in tools.items():
        had, rows = [one for one in before if one.kind == kind], defaultdict(list)
        for one, row in zip(had, things[kind], strict=False):
            rows[one].append(row)
        wanted = (one for one in after if one.kind == kind)
        placed = [rows[one].pop(0) if rows[one] else one.row(size, tool.radius) for one in wanted]
        things[kind] = np.vstack([*placed, things[kind][len(had) :]])
