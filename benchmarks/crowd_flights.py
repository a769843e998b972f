"""Single flights of a crowd, for the benchmark and for tuning ORCA. One `rng` gives every pilot one start."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from math import pi
from pathlib import Path
from typing import NamedTuple

from crowd_cases import MOMENT, PLAIN
from numpy.random import Generator

from ufo_evo.maps.grid import Map
from ufo_evo.maps.routes import centre
from ufo_evo.network import Genome
from ufo_evo.scenarios.crowd.pilots import GuardAlone, Orca, OrcaTuning
from ufo_evo.scenarios.crowd.puzzles import draw_sizes
from ufo_evo.scenarios.crowd.scenario import PUZZLES, Crowd, puzzle
from ufo_evo.scenarios.crowd.scene import Role, Scene
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.world.pilots import Pilot

TUNINGS_FILE = Path(__file__).with_name("crowd_orca.json")
LIGHT = 0.05  # a crowd is light if it covers less than this share of the floor
TRIPS, TRIP_MOMENTS = 80, 1500
SLOWEST_RATE, FASTEST_RATE = 10, 240  # Hz, of uneven steps

Counts = Mapping[str, float]


def stored_tunings() -> dict[str, OrcaTuning]:
    return {name: OrcaTuning(**values) for name, values in json.loads(TUNINGS_FILE.read_text()).items()}


class Entrant(NamedTuple):
    """A brain, or ORCA, or with neither the guard alone."""

    genome: Genome | None = None
    shape: Mapping[str, object] = {}  # the settings that the genome's network needs
    tuning: OrcaTuning | None = None
    ghosts: bool = False  # they follow their routes through each other, which no pilot can beat

    def board(self, settings: CrowdSettings, rng: Generator, scene: Scene | None = None) -> Pilot:
        world = Crowd(settings.replace(**self.shape), rng, scene)
        world.fleet.agents["unguarded"] = self.ghosts
        if self.tuning:
            return Orca(world, self.tuning)
        return GuardAlone(world) if self.genome is None else Pilot(world, self.genome)


def crowd_of(pilot: Pilot) -> Crowd:
    assert isinstance(pilot.world, Crowd)
    return pilot.world


def counts_of(pilot: Pilot) -> dict[str, float]:
    return crowd_of(pilot).counts(pilot.fleet.totals())


def total(flights: Iterable[Counts]) -> Counts:
    sums: Counter[str] = Counter()
    for counts in flights:
        sums.update(counts)
    return sums


def mean_depth(counts: Counts) -> float:
    """Of the overlaps, in radii."""
    return counts["overlap_depth"] / max(counts["overlaps"], 1)


def acceleration(counts: Counts) -> float:
    """In top speeds per moment."""
    return counts["velocity_change"] / counts["ufo_seconds"] * MOMENT / PLAIN.max_speed


def fly_for(entrant: Entrant, settings: CrowdSettings, seconds: float, rng: Generator) -> Counts:
    pilot = entrant.board(settings, rng)
    pilot.fly(settings.ticks(seconds))
    return counts_of(pilot)


def fly_unevenly(entrant: Entrant, settings: CrowdSettings, seconds: float, rng: Generator) -> Counts:
    """Each step has a new length, drawn evenly on a log scale. The pilot is set up for the longest."""
    pilot, clock = entrant.board(settings.replace(tick_rate=SLOWEST_RATE), rng), rng.spawn(1)[0]
    while seconds > 1e-6:
        step = min((SLOWEST_RATE / FASTEST_RATE) ** clock.random() / SLOWEST_RATE, seconds)
        if isinstance(pilot, Orca):
            pilot.rvo.set_time_step(step)
        pilot.steer()
        world = crowd_of(pilot)
        world._rules = world._rules_for(step)
        world.advance(1)
        seconds -= step
    return counts_of(pilot)


def fly_until_arrived(pilot: Pilot, seconds: float) -> Counts:
    """Adds `not_arrived`, `failed` (0 or 1), and the `mean_time` and `last_time` of arrival in moments."""
    world, s = crowd_of(pilot), pilot.settings
    travellers, ticks = world.not_arrived, s.ticks(seconds)
    while world.not_arrived and ticks > 0:
        pilot.fly(min(ticks, 20))
        ticks -= 20
    times = world.fleet.counters[world.fleet.counter_names.index("travelling")] / MOMENT
    return counts_of(pilot) | {
        "not_arrived": world.not_arrived,
        "failed": int(world.not_arrived > 0),
        "mean_time": times.sum() / max(travellers, 1),
        "last_time": times.max(),
    }


def board_puzzle(entrant: Entrant, number: int, rng: Generator) -> Pilot:
    """The kinds take turns by `number`."""
    return entrant.board(puzzle(PLAIN, rng, PUZZLES[number % len(PUZZLES)]), rng)


def is_light(world: Crowd) -> bool:
    floor = world.scene.space.map.floor.sum() * world.scene.ground.routes.cell**2
    return pi * (world.fleet.agents["radius"] ** 2).sum() < LIGHT * floor


def fly_puzzle(entrant: Entrant, number: int, rng: Generator) -> Counts:
    """Adds `light` (0 or 1)."""
    pilot = board_puzzle(entrant, number, rng)
    return {**fly_until_arrived(pilot, pilot.settings.trial_seconds), "light": int(is_light(crowd_of(pilot)))}


def draw_trips(map_text: str, rng: Generator) -> tuple[CrowdSettings, Scene]:
    """One trip each, with the default sizes and cell. No two starts or goals are in one cell."""
    s = PLAIN.replace(map=map_text, population=TRIPS, tick_rate=40)
    routes = Scene.on_map(s, rng).ground.routes
    cells = rng.choice(s.space.used_cells, (TRIPS, 2), replace=False)
    roles = [Role(centre(routes, start), centre(routes, goal), *draw_sizes(s, rng)) for start, goal in cells]
    return s, Scene.staged(Map.of(map_text), s.cell_side, roles)


def fly_trips(entrant: Entrant, map_text: str, rng: Generator, moments: float = TRIP_MOMENTS) -> Counts:
    settings, scene = draw_trips(map_text, rng)
    return fly_until_arrived(entrant.board(settings, rng, scene), moments * MOMENT)
