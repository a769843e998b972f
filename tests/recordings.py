"""Situations recorded from the crowd's simulation, for the exports to replay. Lengths are in radii."""

from functools import cache

import numpy as np

import ufo_evo
from benchmarks.runtimes import agents_of
from tests.helpers import settings_of
from ufo_evo.maps.grid import Map
from ufo_evo.scenarios.crowd.agents import STAY
from ufo_evo.scenarios.crowd.scenario import Crowd, open_floor, two_rooms
from ufo_evo.scenarios.crowd.scene import Role, Scene
from ufo_evo.scenarios.crowd.sight import GOLDEN_ANGLE
from ufo_evo.sim.walls import Walls
from ufo_evo.world.pilots import Pilot

TOLERANCE = 0.002  # of the top speed
SPEED = 71.9  # px/s; at 72, timers would run out exactly on a tick, and rounding would decide which


def part(start, goal=None, radius=1, speed=1, yields=True, **others):
    return Role(12 * start, goal and 12 * goal, 12 * radius, SPEED * speed, yields, **others)


# The battery: each stage's floor, and its agents.
RING = np.exp(2j * np.pi * (np.arange(10) + np.arange(10) ** 2 / 97) / 10)
CUP = 20 + 15j + 5 * np.exp(1j * np.linspace(-1.7, 1.7, 8))
SWAPPERS = [
    part(15 + 15j + 12 * u, 15 + 15j - 11 * u, 1 + k % 3 / 5, 1 + k % 2 / 9) for k, u in enumerate(RING)
]
BYSTANDERS = [
    part(20 + 3 * k + 1j * (2 + k * 1.7 % 5), None if k % 2 else 3 + 1j * (1.5 + k)) for k in range(6)
]
POSTS = 15.5 + 3.7j, 12.2 + 2.6j, 9.1 + 2.1j, 14.5 + 1.6j
STAGES = {
    "swap": ((30, 30), SWAPPERS),
    "heap": ((40, 30), [part(4 + k // 4 * 2.6 + 2.3j * (k % 4 + 3), 20 + 12.3j) for k in range(12)]),
    "cup": ((40, 30), [part(12 + 15.4j, 35 + 15j), *(part(post, yields=False) for post in CUP)]),
    "wedge": (
        (30, 14),
        [part(8 + 2.5j, 25 + 2j), *(part(15 + 1.2j + 2.2j * k, yields=False) for k in range(4))],
    ),
    "tunnel": ((40, 3), [part(10 + 1.4j, 35 + 1.5j), part(7 + 1.6j, 31 + 1.5j), part(16 + 1.5j, 2 + 1.5j)]),
    "dead end": ((8, 3), [part(1.2 + 1.4j, 6.5 + 1.5j), part(6 + 1.6j, 1.5 + 1.5j)]),
    "charge": (
        (99, 9),
        [part(2 + 4.1j, 97 + 4j, 1.3, 1.3, yields=False), *BYSTANDERS, part(60 + 4j, radius=1.5)],
    ),
    "one point": ((20, 20), [part(10 + 10j, 10 + 10j + 6 * u) for u in RING[::2]]),
    "queue": ((30, 3), [part(3 + 2.4 * k + (1.4 + k % 2 / 5) * 1j, 26 + 1.5j) for k in range(5)]),
    "in walls": (
        (60, 20),
        [part(start, start + 43) for start in (10 + 5j, 5 + 15j, 15.2 + 14.4j, 12 + 6.2j)],
    ),
    "nudged": (
        (13, 4),
        [part(6.8 + 1.5j), *(part(start, 10.1 + 1.4j) for start in (10.4 + 2j, 1.8 + 1.3j, 4.1 + 2.3j))],
    ),
    "taken goal": (
        (17, 6),
        [
            part(2.9 + 4.1j, 7.9 + 1.6j),
            part(9.1 + 4.5j, 7.9 + 1.6j),
            *(part(post, yields=False) for post in POSTS),
        ],
    ),
    "pack": (
        (40, 12),
        [
            part(17 + 2.6j, 38 + 2.9j, speed=0.2, yields=False),
            *(part(2 + k // 3 * 2.7 + (1.6 + k % 3 * 2.6 + k / 11) * 1j, target=0) for k in range(11)),
        ],
    ),
    "fight": (
        (30, 20),
        [
            part(8 + 10j, target=1),
            part(20 + 11j, speed=0.6, target=0),
            part(3 + 9j, target=0, priority=1),
            part(2 + 13j, target=0),
        ],
    ),
    "hunt": ((40, 12), [part(9 + 6j, 38 + 6j, speed=0.3), part(14 + 6.5j, target=0), part(3 + 5j, target=0)]),
    "swaying goal": ((30, 20), [part(start, 15 + 10j) for start in (9 + 9j, 6 + 10.3j, 22 + 13j)]),
    "ranks": (
        (30, 8),
        [
            part(3 + 4.1j, 27 + 4j, 1.5, 1.5, priority=1),
            *(part(9 + k // 3 * 2.3 + (1.6 + k % 3 * 2.3 + k / 23) * 1j) for k in range(6)),
        ],
    ),
}
TICKS = {
    "dead end": 1400,
    "fight": 120,
    "hunt": 80,
    "swaying goal": 120,
    "ranks": 120,
    "one point": 100,
    "in walls": 100,
    "queue": 400,
    "nudged": 300,
    "taken goal": 300,
}  # the rest take 240
# These are enough to take every branch of the rules both ways, as test_export_rules.py shows.
EVERY_BRANCH = [
    "door", "wedge", "dead end", "charge", "one point", "in walls", "nudged", "pack", "fight", "hunt",
    "swaying goal",
]  # fmt: skip
# Walls that a map cannot have: one through an agent's centre, a post, and a corner that overlaps an agent.
ODD_WALLS = 12 * np.array(
    [[7 + 5j, 11 + 5j], [11 + 5j, 13 + 5j], [5 + 15j, 5 + 15j], [12 + 15j, 17 + 15j], [17 + 15j, 17 + 12j]]
)


def record(brain, stage, ticks):
    """The walls, and for each step the agents before it and the simulation's velocities after it."""
    shape = {
        "hidden": list(brain.layers[1:-1]),
        "activation": brain._values["activation"],
        "bias": brain._values["bias"],
    }
    settings, rng = settings_of("crowd", frozen=True, tick_rate=25, **shape), np.random.default_rng(0)
    if stage == "door":
        world = Crowd(
            settings.replace(
                map=Map(two_rooms(12, 14, 4, 2)).text, cell=12, population=11, parked=1, tick_rate=30
            ),
            rng,
        )
    else:
        floor, roles = STAGES[stage]
        scene = Scene.staged(Map(open_floor(*floor)), 12, roles)
        if stage == "in walls":
            walls = Walls.of(ODD_WALLS, scene.size, scene.ground.walls.reach)
            scene = scene._replace(ground=scene.ground._replace(walls=walls))
        world = Crowd(settings.replace(population=len(roles)), rng, scene)
        world.fleet.agents["errand"] = STAY
    fleet, them, dt, steps = world.fleet, world.fleet.agents, 1 / world.settings.tick_rate, []
    them["age"], them["piloted"] = dt * (np.arange(len(them)) * GOLDEN_ANGLE % 1) / 2, ~them["yields"]
    fleet.wish[:] = fleet.velocity[:] = (
        np.array([them["preferred"].real, them["preferred"].imag]) * them["piloted"]
    )
    Pilot(world, brain.weights)
    assert world.rules.steps == 1
    for tick in range(ticks):
        # A library would find routes to goals among those walls, of which the simulation has no map.
        before = agents_of(
            world, goal=them["goal"], has_goal=(them["errand"] == STAY) & (stage != "in walls")
        )
        if stage == "swaying goal" and tick < 80:
            them["goal"] += 0.3 * np.exp(0.1j * tick)
        world.advance(1)
        steps.append((before, them["granted"].copy()))
        turned_back = (them["preferred"] * before["wish"].conj()).real <= 0
        if stage == "door" and (turned_back != (them["goal"] != before["goal"]))[:-1].any():
            break  # a library knows of a new trip only by its wish turning back, and here the two differ
    assert len(steps) >= 80
    return world.scene.ground.walls.segments, dt, steps


@cache
def champions(stage):
    return record(ufo_evo.load_brain("champion", "crowd"), stage, TICKS.get(stage, 240))


def mismatches(crowd, recording):
    """The steps in which an export gives any agent another velocity than the simulation did."""
    walls, dt, steps = recording
    crowd.reset(walls)
    errors = []
    for before, velocities in steps:
        crowd.step(agents := before.copy(), dt)
        errors.append(max(abs(agents["velocity"] - velocities) / agents["max_speed"] * agents["yields"]))
    return np.flatnonzero(~(np.array(errors) < TOLERANCE)).tolist()
