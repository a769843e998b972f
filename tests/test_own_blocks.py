"""The building blocks of a user's own world, each beside a plain statement of it."""

from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import ROOT, run_of
from ufo_evo.maps.grid import Map
from ufo_evo.registry import LOADED
from ufo_evo.scenarios.own.loading import own_world


@pytest.fixture
def world():
    """An object of the user's class on the map `doors`, with random places and headings."""
    run = run_of(own_world(ROOT / "examples/foraging.py", "the test"), map="doors", population=40)
    world = run.world._flight_between_ticks().world
    world.heading = world.rng.uniform(0, 360, world.count)
    yield world
    LOADED.clear()


def is_in_wall(world, points):
    scene = world._given.scene
    column, row = (points // scene.ground.cell_width).astype(int).T
    floor = Map.of(scene.map).floor
    return ~floor[row.clip(0, len(floor) - 1), column.clip(0, floor.shape[1] - 1)].T


def towards(degrees):
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], -1)


@pytest.mark.parametrize("sight", [60, 1000.0])
@pytest.mark.parametrize("kind", ["points", "all", "some", "none"])
def test_nearest_gives_the_nearest_in_the_ufos_own_frame(world, sight, kind):
    world.crash(np.arange(40) == 7)
    mask = np.arange(40) % 3 == 1
    things = {"points": world.food, "all": None, "some": mask, "none": []}[kind]
    points = {"points": world.food, "none": np.full((3, 2), 1e9)}.get(kind, world.position)
    offsets = (points[None] - world.position[:, None]) @ (1, 1j)
    distance = abs(offsets)
    if kind in ("all", "some"):
        distance[np.eye(40, dtype=bool) | ~world.alive | (~mask if kind == "some" else False)] = np.inf
    distance[distance >= sight] = distance[7] = np.inf
    order = distance.argsort(axis=1)[:, :3]
    distance, offsets = (np.take_along_axis(array, order, 1) for array in (distance, offsets))
    is_seen = np.isfinite(distance)
    direction = np.where(is_seen, offsets / distance, 0) * np.exp(-1j * np.radians(world.heading))[:, None]
    senses = np.stack([direction.real, direction.imag, np.where(is_seen, 1 - distance / sight, 0)], -1)

    three, one = world.nearest(things, sight, number=3), world.nearest(things, sight)
    assert (three.index == np.where(is_seen, order, -1)).all()
    assert three.distance == pytest.approx(distance)
    assert three.senses == pytest.approx(senses.reshape(40, 9))
    assert (one.index == three.index[:, 0]).all()
    assert one.senses == pytest.approx(senses[:, 0])


def test_walls_hide_things_only_if_asked(world):
    world.position[:] = 330, 45
    behind, far = (450, 45), (100, 45)
    assert world.nearest([behind, far]).index[0] == 0
    assert world.nearest([behind, far], walls_hide=True).index[0] == 1


def test_a_whisker_ends_at_the_first_wall(world):
    angles, steps = np.array([-60, 0, 20]), np.arange(0, 150, 0.05)
    for k, closeness in enumerate(world.whiskers(angles, 150).T):
        along = world.position[:, None] + steps[:, None] * towards(world.heading + angles[k])[:, None]
        hits = is_in_wall(world, along)
        assert closeness == pytest.approx(
            np.where(hits.any(1), 1 - steps[hits.argmax(1)] / 150, 0), abs=0.002
        )


@pytest.mark.parametrize("speed", [100, 30_000])
def test_nobody_enters_a_wall_at_any_speed(world, speed):
    rim, touches = 0.98 * world.radius * towards(np.arange(0, 360, 30)), 0
    for _ in range(200):
        touched = world.fly(world.rng.uniform(-1, 1, (world.count, 3)), speed, 900)
        assert not is_in_wall(world, world.position[:, None] + rim).any()
        touches += touched.sum()
    assert touches > 100


def test_a_ufo_turns_right_and_slides_along_a_wall(world):
    world.position[:], world.heading[:] = (200, 42), 270
    assert world.fly((0.5, 0), 120, 90 / world.dt).all()
    assert world.heading[0] == 315
    assert world.velocity[0] == pytest.approx([60 / 2**0.5, 0])
    assert world.in_own_frame((1, 0))[0] == pytest.approx([0.5**0.5, 0.5**0.5])
    assert world.touches_wall().all()
    assert world.touches_wall([(200, 43), (5, 5), (-99, 0)]).tolist() == [False, True, True]


def test_free_places_cover_the_floor_and_touch_no_wall(world):
    places = world.free_places(5000)
    assert not world.touches_wall(places).any()
    assert len(np.unique(places // 30, axis=0)) == Map.of(world._given.scene.map).floor.sum()


def test_a_world_with_walls_gets_a_map_and_the_pencil(open_app):
    app = open_app(own_world(ROOT / "examples/foraging.py", "the test"), map="doors")
    app.press("P", "D")
    row = app.run.fleet.position[1, 0] // 30
    app.run.edit("stroke", f"{row + 1:.0f},1:{'#' * 26}")
    app.frame()
    assert row not in app.run.fleet.position[1] // 30
    assert "Pencil".upper() in app.words()
    LOADED.clear()


def test_the_example_learns_to_forage():
    result = ufo_evo.evolve(ROOT / "examples/foraging.py", seed=1, generations=12, tick_rate=15)
    random = ufo_evo.evaluate("random", scenario=result.champion.scenario, trials=2, tick_rate=15)
    assert ufo_evo.evaluate(result, trials=2)["meals"] > 3 * random["meals"] > 0
    LOADED.clear()


def test_a_map_file_is_found_beside_the_world():
    Path("far").mkdir()
    Path("far/room.txt").write_text("....\n.#..\n")
    Path("far/w.py").write_text(
        (ROOT / "examples/foraging.py").read_text().replace('"pillars"', '"room.txt"')
    )
    assert run_of(own_world("far/w.py", "the test")).world.size == (120, 60)
    LOADED.clear()
