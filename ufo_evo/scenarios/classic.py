"""classic: stay alive.

Each tick every UFO moves, senses the nearest other and the walls, thinks, and takes damage. It loses
energy for each UFO that is close, and dies at once near a wall. Fitness is seconds alive.
After "Experiments in AI: Evolution" by that games guy; docs/scenarios.md has the rules in full.
"""

from collections.abc import Mapping
from math import log
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import model_validator

from ufo_evo.network import Floats
from ufo_evo.scenarios.arena import ArenaSettings
from ufo_evo.scenarios.base import Measure, Scenario
from ufo_evo.scenarios.pilots import Pilot, RandomBrains
from ufo_evo.settings import Settings, choice, setting
from ufo_evo.sim.fleet import COLLISION, SPENT, TICKS, WALL, Doubles, Ints
from ufo_evo.sim.forward import ONE, ZERO, forward
from ufo_evo.sim.kernel import kernel
from ufo_evo.sim.motion import clamp, travel
from ufo_evo.sim.neighbours import Seats, find_neighbours, search_plan

WALL_DEATHS, COLLISION_DEATHS = 3, 4


class ClassicSettings(ArenaSettings):
    defaults: ClassVar = {"crossover": "before_bias"}

    birth_margin: float = setting(50.0, "UFOs are born at least this far from the walls, px", 0, 10_000)
    energy: float = setting(100.0, "Energy at birth", 0.001, 1e6)
    damage: float = setting(100.0, "Energy lost a second for each UFO within damage_range", 0, 1e6)
    damage_range: float = setting(50.0, "Centres closer than this hurt each other, px", 0, 10_000)
    wall_margin: float = setting(50.0, "A centre closer than this to a wall dies, px", 0, 10_000)
    output_gain: float = setting(1400 / 60, "Velocity for an output of 1, px/s", 0, 10_000, "flight")
    smoothing: float = setting(
        0.0, "Share of its velocity that a UFO keeps each tick", 0, 0.99, "live", "flight"
    )
    sense_walls_alone: bool = choice(False, "Sense the walls even with no UFO in sight", "flight")
    wall_sight: float | None = setting(
        None, "Wall inputs fall to 0 at this distance, px (the arena's extent)", 1, 100_000, "flight"
    )
    wall_penalty: float = setting(1.0, "cma: a wall death counts as this many deaths", 0, 1000)
    jitter_penalty: float = setting(0.0, "cma: the score is seconds per death / jitter to this power", 0, 10)

    @model_validator(mode="after")
    def _check_arena(self) -> Self:
        reach = max(self.sight, self.damage_range)
        self.check_room(reach, birth_margin=self.birth_margin, wall_margin=self.wall_margin)
        return self


class Rules(NamedTuple):
    """Mostly float32: one float64 would halve the width of a vector loop."""

    width: np.float32
    height: np.float32
    wall_sight_x: np.float32
    wall_sight_y: np.float32
    sight: np.float32
    damage_range: np.float32
    wall_margin: np.float32
    output_gain: np.float32
    max_speed: np.float32
    smoothing: np.float32
    dt: np.float32
    tick_rate: float
    damage_per_tick: float
    sense_walls_alone: bool


@kernel
def move(position: Floats, velocity: Floats, wish: Floats, tally: Doubles, rules: Rules) -> None:
    for axis in range(2):
        for i in range(position.shape[1]):
            asked = clamp(wish[axis, i], rules.max_speed)
            smoothed = rules.smoothing * velocity[axis, i] + (ONE - rules.smoothing) * asked
            wish[axis, i] = smoothed if tally[TICKS, i] else ZERO  # a newborn has not sensed yet
    travel(position, velocity, wish, tally, rules.dt)


@kernel
def sense(
    position: Floats, starts: Seats, others: Seats, signals: Floats, crowd: Floats, rules: Rules
) -> None:
    """Fill the inputs, and count in `crowd` the UFOs that are close enough to hurt."""
    count, sight_squared = position.shape[1], rules.sight * rules.sight
    for i in range(count):
        nearest, least, close = i, sight_squared, 0
        for k in range(starts[i], starts[i + 1]):
            dx, dy = position[0, others[k]] - position[0, i], position[1, others[k]] - position[1, i]
            squared = dx * dx + dy * dy
            close += squared < rules.damage_range * rules.damage_range
            nearest += (others[k] - nearest) * (squared < least)  # an `if` here is too often mispredicted
            least = min(least, squared)
        signals[0, 0, i] = position[0, nearest] - position[0, i]
        signals[0, 1, i] = position[1, nearest] - position[1, i]
        signals[0, 2, i], crowd[i] = least, close
    for i in range(count):
        seen, distance = signals[0, 2, i] < sight_squared, np.sqrt(signals[0, 2, i])
        signals[0, 0, i] /= max(distance, np.float32(1e-20))
        signals[0, 1, i] /= max(distance, np.float32(1e-20))
        signals[0, 2, i] = ONE - distance / rules.sight if seen else ZERO
        signals[0, 3, i] = ONE if seen | rules.sense_walls_alone else ZERO
    for axis in range(1, -1, -1):  # y first: until x overwrites it, row 3 says whether walls are sensed
        extent, reach = (rules.height, rules.wall_sight_y) if axis else (rules.width, rules.wall_sight_x)
        for i in range(count):
            sensed = signals[0, 3, i]
            signals[0, 3 + 2 * axis, i] = sensed * max(ONE - position[axis, i] / reach, ZERO)
            signals[0, 4 + 2 * axis, i] = sensed * max(ONE - (extent - position[axis, i]) / reach, ZERO)


@kernel
def think(genes: Floats, plan: Ints, signals: Floats, wish: Floats, rules: Rules) -> None:
    forward(genes, plan, signals, wish.shape[1])
    for axis in range(2):
        for i in range(wish.shape[1]):
            wish[axis, i] = clamp(signals[len(plan), axis, i] * rules.output_gain, rules.max_speed)


@kernel
def take_damage(
    position: Floats, crowd: Floats, energy: Doubles, tally: Doubles, fate: NDArray[np.int8], rules: Rules
) -> bool:
    """Returns whether anyone died."""
    deaths = 0
    for i in range(len(energy)):
        x, y = position[0, i], position[1, i]
        at_wall = min(x, y, rules.width - x, rules.height - y) < rules.wall_margin
        energy[i] -= crowd[i] * rules.damage_per_tick
        fate[i] = WALL if at_wall else COLLISION if energy[i] < SPENT else 0
        deaths += fate[i]
    if deaths:
        for i in range(len(energy)):
            tally[WALL_DEATHS, i], tally[COLLISION_DEATHS, i] = fate[i] == WALL, fate[i] == COLLISION
    return deaths > 0


@kernel
def run_ticks(
    ticks: int, position: Floats, velocity: Floats, wish: Floats, energy: Doubles, fitness: Doubles,
    fate: NDArray[np.int8], tally: Doubles, genes: Floats, plan: Ints, signals: Floats, rules: Rules,
) -> int:  # fmt: skip
    step = np.float32(1.4143) * rules.max_speed * rules.dt  # the limit is for each axis
    reuse, radius = search_plan(len(fate), ticks, max(rules.sight, rules.damage_range), step)
    crowd = np.empty(len(fate), np.float32)
    starts = others = np.empty(0, np.uint32)
    done, death = 0, False
    while done < ticks and not death:
        move(position, velocity, wish, tally, rules)
        if done % reuse == 0:
            starts, others = find_neighbours(position, radius)
        sense(position, starts, others, signals, crowd, rules)
        think(genes, plan, signals, wish, rules)
        death = take_damage(position, crowd, energy, tally, fate, rules)
        done += 1
    for i in range(len(fate)):
        fitness[i] = tally[TICKS, i] / rules.tick_rate
    return done


class Flee(Pilot):
    """Fly straight away from the nearest UFO in sight, at full speed; otherwise stand still."""

    steers = True
    settings: ClassicSettings

    def steer(self) -> None:
        np.multiply(self.world.signals[0, :2], -self.settings.max_speed, out=self.fleet.wish)


class Classic(Scenario):
    settings: ClassicSettings
    settings_class = ClassicSettings
    inputs = ("nearest x", "nearest y", "closeness", "left wall", "right wall", "top wall", "bottom wall")
    outputs = ("velocity x", "velocity y")
    tallies = ("wall_deaths", "collision_deaths")
    measures = (
        Measure("seconds_per_death", "UFO-seconds per death", 1),
        Measure("wall_deaths", "Wall deaths", 0),
        Measure("collision_deaths", "Collision deaths", 0),
        Measure("mean_speed", "Mean speed, px/s", 1),
        Measure("jitter", "Jitter, px/s²", 0),
    )
    fitness_unit = "s"
    baselines: ClassVar = {"still": Pilot, "random": RandomBrains, "flee": Flee}
    shares_classic_log = True
    exam_seconds = 600
    failures = tallies

    def configure(self, settings: Settings) -> None:
        s = self.settings = ClassicSettings.of(settings)
        self.size, self.sight = s.size, s.sight
        lengths = (*s.size, *(s.wall_sight or extent for extent in s.size), s.sight, s.damage_range)
        motion = (s.wall_margin, s.output_gain, s.max_speed, s.smoothing, 1 / s.tick_rate)
        self.rules = Rules._make(
            [
                *map(np.float32, lengths + motion),
                float(s.tick_rate),
                s.damage / s.tick_rate,
                s.sense_walls_alone,
            ]
        )

    def place(self, seat: int) -> None:
        fleet, margin = self.fleet, self.settings.birth_margin
        for axis, extent in enumerate(self.size):
            fleet.position[axis, seat] = margin + self.rng.random() * (extent - 2 * margin)
        fleet.energy[seat], fleet.fitness[seat] = self.settings.energy, 0

    def advance(self, ticks: int) -> int:
        f = self.fleet
        return run_ticks(
            ticks, f.position, f.velocity, f.wish, f.energy, f.fitness, f.fate, f.tally, f.genes,
            self.plan, self.signals, self.rules,
        )  # fmt: skip

    def observe(self) -> None:
        fleet, crowd = self.fleet, np.empty(len(self.fleet), np.float32)
        sense(
            fleet.position,
            *find_neighbours(fleet.position, self.rules.sight),
            self.signals,
            crowd,
            self.rules,
        )
        think(fleet.genes, self.plan, self.signals, fleet.wish, self.rules)

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        wall, collision, seconds = counts["wall_deaths"], counts["collision_deaths"], counts["ufo_seconds"]
        return {
            "seconds_per_death": seconds / max(wall + collision, 1),
            "wall_deaths": wall,
            "collision_deaths": collision,
            "mean_speed": counts["distance"] / seconds,
            "jitter": counts["velocity_change"] / seconds,
        }

    def lesson_score(self) -> float:
        """The logarithm of UFO-seconds per death, so that one lucky trial cannot outweigh the rest."""
        counts = self.counts(self.fleet.totals())
        deaths = counts["collision_deaths"] + self.settings.wall_penalty * counts["wall_deaths"]
        jitter = counts["velocity_change"] / counts["ufo_seconds"]
        return log(counts["ufo_seconds"] / (deaths + 1)) - self.settings.jitter_penalty * log(1 + jitter)
