from tests.helpers import run_of, settings_of
from ufo_evo.world.pilots import Pilot


def still_world(*places):
    world = run_of(population=len(places)).world
    world.fleet.position.T[:] = places
    Pilot(world)
    return world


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
