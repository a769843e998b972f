"""Finds what each UFO's instincts have in sight, among the things of a user's object."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from ufo_evo.scenarios.own.base import GAPS, NEAREST, OwnWorld
from ufo_evo.scenarios.own.blocks import FLOAT
from ufo_evo.scenarios.own.declarations import UFO, WALL
from ufo_evo.scenarios.own.instinct_kernels import IS_SEEN, Found, find_things
from ufo_evo.scenarios.own.instincts import OWN_COLUMNS, THING_COLUMNS
from ufo_evo.scenarios.own.rules import BadResult, Rules
from ufo_evo.scenarios.own.scene import Scene
from ufo_evo.scenarios.own.things import COLUMNS
from ufo_evo.sim.fleet import Doubles

KNOWN = "_known"  # an attribute with a bit for each kind of thing that has been in the world, and not unseen


class Sensing:
    def __init__(self, rules: Rules, scene: Scene) -> None:
        self.names, instincts = [*rules.instincts], rules.instincts.values()
        table = [
            (one.sight, one.number, one.moves, one.fades, one.walls_hide and scene.has_inner_walls,
             name not in scene.unseen, name == UFO, name == WALL)
            for name, one in rules.instincts.items()
        ]  # fmt: skip
        self.kinds = np.array(table, float)
        """(kind, column): the instincts, as the kernels take them."""
        self.columns = OWN_COLUMNS + THING_COLUMNS * sum(one.number for one in instincts)
        self._most = max(one.number for one in instincts)
        wall_sight = rules.instincts[WALL].sight if WALL in rules.instincts else 0
        self._ground = scene.ground_for(wall_sight / 2 + scene.radius)  # A UFO's size may double its radius.
        self._always = sum(1 << kind for kind, name in enumerate(self.names) if name in (UFO, WALL))
        self._seen = sum(1 << kind for kind in np.flatnonzero(self.kinds[:, IS_SEEN]).tolist())

    def sense(self, world: OwnWorld, needs: Any) -> Doubles:
        """Returns the senses (UFO, column), and tells `world` what is nearest. Its `sense` gave `needs`."""
        given, values, present = world._given, vars(world), self._always
        count, parts = given.scene.count, [things_of(world, name) for name in self.names]
        ufos = np.empty((count, COLUMNS))
        ufos[:, :2], ufos[:, 2:4] = world.position, world._rows("velocity", world.velocity, 2)
        ufos[:, 4] = given.scene.radius * given.traits.get("size", 1)
        starts = np.array([*accumulate(map(len, parts), initial=count)])
        things, shape = np.concatenate([ufos, *parts]), (len(self.names), count)
        found = Found(np.empty((count, self.columns)), np.empty(shape, np.int64), np.empty(shape))
        find_things(
            things, starts, things[:, 0].argsort(kind="stable"), self.kinds, self._needs(world, needs),
            given.ends, self._ground, found, np.empty(self._most + len(things), np.int64),
            np.empty(self._most),
        )  # fmt: skip
        for kind, part in enumerate(parts):
            present |= bool(len(part)) << kind
        values[NEAREST], values[GAPS] = found.row, found.gap
        values[KNOWN] = values.get(KNOWN, 0) | (present & self._seen)
        return found.senses

    def _needs(self, world: OwnWorld, given: Any) -> Doubles:
        needs = np.zeros((len(self.names), world.count))
        if not isinstance(given, Mapping) or given.keys() - self.names:
            cure = f"with instincts, return a dict whose keys are among {', '.join(self.names)}"
            raise BadResult("sense", None, f"sense cannot return {given!r:.40}", cure)
        for name, need in given.items():
            needs[self.names.index(name)] = world._rows("a need", need)
        return needs


def things_of(world: OwnWorld, kind: str) -> Doubles:
    """Returns `world.things[kind]` as an array (thing, 5), or raises."""
    rows: Any = world.things.get(kind)
    if type(rows) is np.ndarray and rows.dtype is FLOAT and rows.shape[1:] == (COLUMNS,):
        return rows
    if np.ndim(rows) != 2 or np.shape(rows)[1] != COLUMNS:
        cure = "give it a row of x, y, vx, vy and radius for each thing, in shape (n, 5)"
        raise BadResult("step", "things", f"self.things[{kind!r}] has shape {np.shape(rows)}", cure)
    return np.asarray(rows, float)


sensing_for = lru_cache(maxsize=16)(Sensing)
