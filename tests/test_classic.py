import numpy as np
import pytest

import ufo_evo
from tests import rules
from tests.helpers import run_of, settings_of
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.sim.fleet import TICKS

CURED = {"smoothing": 0.8, "sense_walls_alone": True, "activation": "tanh", "wall_sight": 300.0}


def still_world(*places):
    world = run_of(population=len(places)).world
    world.fleet.position.T[:] = places
    Pilot(world)
    return world


@pytest.mark.parametrize("cures", [{}, CURED])
def test_the_compiled_tick_follows_the_rules(cures):
    run, fates = run_of(**cures), set()
    fleet = run.fleet
    for _ in range(150):
        wish = fleet.wish.T * (fleet.tally[TICKS, :, None] > 0)
        before = fleet.position.T, fleet.velocity.T, wish, fleet.energy
        *expected, fate = rules.classic_tick(*before, rules.brains_of(fleet), run.settings)
        run.world.advance(1)
        for got, wanted in zip(
            (fleet.position.T, fleet.velocity.T, fleet.wish.T, fleet.energy), expected, strict=True
        ):
            np.testing.assert_allclose(got, wanted, atol=0.05)
        assert np.array_equal(fleet.fate, fate)
        fates |= set(fate)
        run.advance(0)  # replaces the dead
    assert fates == {0, 1, 2}


def test_two_on_one_spot_sense_no_direction_and_die_after_one_second():
    world = still_world((500, 500), (500, 500))
    assert world.senses()[0, :3].tolist() == [0, 0, 1]
    assert world.advance(1000) == 60
    assert [(ufo.cause_of_death, ufo.fitness) for ufo in world.fleet] == [("collision", 1.0)] * 2


def test_the_limits_of_sight_damage_and_the_wall_are_strict():
    world = still_world((500, 500), (600, 500), (50, 900), (100, 900), (1000, 49.9))
    assert not world.senses().any()
    world.advance(1)
    assert world.fleet.energy.tolist() == [100] * 5
    assert [ufo.cause_of_death for ufo in world.fleet] == [None] * 4 + ["wall"]


def test_the_arena_grows_to_keep_the_density_of_200():
    assert settings_of(population=200).size == (1920, 1080)
    assert settings_of(population=800).size == (3840, 2160)
    assert settings_of(population=800, width=2000, height=1000).size == (2000, 1000)


def test_the_curve_lies_inside_the_range_of_the_original_program():
    runs = [ufo_evo.evolve(seed=seed, generations=100).history for seed in range(1, 10)]
    for generation, (low, high) in {
        10: (10.2, 16.1),
        25: (18.2, 23.9),
        50: (28.2, 40.8),
        100: (45.3, 243.2),
    }.items():
        assert low <= np.median([history[generation - 1]["pool_average"] for history in runs]) <= high
