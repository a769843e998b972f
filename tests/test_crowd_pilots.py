import json
from pathlib import Path

import numpy as np
import pytest

from ufo_evo.maps.grid import Map
from ufo_evo.registry import make_settings
from ufo_evo.scenarios.crowd.pilots import ALL_ROUND, GuardAlone, Orca, OrcaTuning
from ufo_evo.scenarios.crowd.scenario import Crowd
from ufo_evo.scenarios.crowd.scene import Role, Scene

pytest.importorskip("pyrvo")

# A pillar, a spur, and walls that meet only at a corner, where two chains of the outline share a point.
AWKWARD = Map.of("""
    ...#.....
    ...#..#..
    .#...#...
    .........
    ..#...##.
    .#....#..
""")
BOX = Map.of("..........\n" * 5)


def crowd(seed=1, roles=None, **values):
    values = {"scenario": "crowd", "frozen": True, "population": len(roles or range(8))} | values
    scene = roles and Scene.staged(BOX, 36.0, roles)
    return Crowd(make_settings(("", {"map": AWKWARD.text} | values)), np.random.default_rng(seed), scene)


def counts(world):
    return world.counts(world.fleet.totals())


@pytest.mark.parametrize("tick_rate", [10, 60])
def test_orca_keeps_out_of_walls_that_it_is_driven_at(tick_rate):
    world = crowd(population=1, tick_rate=tick_rate)
    pilot = Orca(world, ALL_ROUND._replace(noise=3, padding=0.02))
    pilot.fly(world.settings.ticks(40))
    assert counts(world)["distance"] > 1000
    assert counts(world)["overlaps"] == 0


def test_orca_has_no_guard_and_its_overlaps_are_counted():
    world = crowd()
    Orca(world, ALL_ROUND._replace(neighbours=0)).fly(600)
    assert counts(world)["overlaps"] > 0
    assert counts(world)["corrections"] == 0


def test_orca_passes_head_on_where_the_guard_alone_stops():
    left, right = 50 + 90j, 310 + 90j
    roles = [Role(left, right, 12, 72), Role(right, left, 12, 72)]
    for pilot, stuck in ((Orca, 0), (GuardAlone, 2)):
        world = crowd(roles=roles)
        pilot(world).fly(600)
        assert world.not_arrived == stuck


def test_orca_does_not_steer_those_who_do_not_yield():
    roles = [Role(50 + 90j, 310 + 90j, 12, 72, yields=False), Role(180 + 95j, None, 12, 72)]
    world = crowd(roles=roles)
    Orca(world).fly(140)
    assert world.fleet[0].position == pytest.approx((50 + 140 * 72 / 60, 90), abs=0.01)
    assert world.fleet[1].distance > 12


def test_one_seed_gives_orca_one_history():
    ends = []
    for seed in (1, 1, 2):
        world = crowd(seed)
        Orca(world).fly(100)
        ends.append(world.fleet.position.tolist())
    assert ends[0] == ends[1] != ends[2]


def test_evaluate_uses_the_tuning_that_the_search_found():
    stored = json.loads((Path(__file__).parents[1] / "benchmarks" / "crowd_orca.json").read_text())
    assert OrcaTuning(**stored["all-round"]) == ALL_ROUND
