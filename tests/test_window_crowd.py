"""What the window shows of a crowd: its map, its agents, the one that is followed, and the player."""

import numpy as np
import pygame
import pytest

from tests.helpers import run_of
from ufo_evo.maps.grid import Map
from ufo_evo.scenarios.crowd.follower import CrowdFollower
from ufo_evo.scenarios.crowd.giving_way import EMERGENCY
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.film import still
from ufo_evo.ui.gui import Gui
from ufo_evo.ui.sprites import PAINTED, PARKED, UNYIELDING
from ufo_evo.ui.state.examiner import Examiner
from ufo_evo.ui.theme import STATION_COLOURS
from ufo_evo.ui.views.map_layer import WALL_COLOUR, MapLayer
from ufo_evo.ui.views.view import view_of


@pytest.mark.parametrize("zoom", [1, 2.3, 5, 31])
def test_walls_are_drawn_where_they_are_at_any_zoom(zoom):
    grid = Map(np.random.default_rng(1).choice(list(b"#.."), (70, 100)).astype(np.uint8))
    camera, gui = Camera(grid.size(3.0)), Gui(pygame.Surface((500, 400), depth=32))
    camera.viewport, camera.zoom = pygame.Rect(20, 30, 430, 340), zoom
    map_layer = MapLayer(grid, 3.0)
    for middle in [(0, 0), (131, 77), (300, 210)]:
        camera.look_at(middle)
        map_layer.draw(gui, camera)
        places = camera.to_screen((np.indices(grid.cells.shape)[::-1].reshape(2, -1).T + 0.5) * 3.0)
        shown = [camera.viewport.inflate(-4, -4).collidepoint(place) for place in places.tolist()]
        pixels = pygame.surfarray.array3d(gui.surface)[tuple(places[shown].astype(int).T)]
        assert len(pixels) > 3
        assert ((pixels == WALL_COLOUR).all(axis=1) != grid.floor.ravel()[shown]).all()


def test_shape_tells_the_kind_and_colour_the_station():
    world = run_of("crowd", population=9, parked=2, unyielding=3).world
    skins, indices = view_of(world).skins(None)
    worn = [skins[one] for one in indices]
    assert [one.row for one in worn] == [PAINTED] * 4 + [UNYIELDING] * 3 + [PARKED] * 2
    stations = [STATION_COLOURS["1234"[one]] for one in world.fleet.agents["destination"][:4]]
    assert [one.colour for one in worn[:4]] == stations


@pytest.mark.parametrize("puzzle", ["box", "rooms", "row"])
def test_a_puzzle_can_be_followed_flown_and_pictured(open_app, puzzle):
    app = open_app("crowd", (640, 400), puzzle=puzzle, population=6)
    assert np.array(still(view_of(app.run.world), 200, 0)).std() > 5
    app.press("P", "F", "F", "I")
    app.advance(600)
    assert {"Steered by", "set out first"} <= set(app.words())


def test_the_follower_stays_with_the_body_and_no_death_is_drawn(open_app):
    app = open_app("crowd", population=5, patience_seconds=3600)
    app.press("P")
    app.follow(2)
    app.advance(400)
    assert not app.view.effects.showing
    serial = app.run.fleet.pedigree[0, 2]
    assert serial > 5
    assert f"UFO #{serial}" in app.words()
    assert app.follower.ufo.position == app.run.fleet[2].position


def test_the_inspector_names_the_written_rule(open_app):
    app = open_app("crowd", population=1)
    app.press("P", "I")
    me = app.run.fleet.agents[0]
    me.insisting = 1
    assert "its brain" in app.words()
    for field, value, rule in [
        ("settled", 1, "settled"),
        ("side", 1, "going round"),
        ("claim", 1, "insisting"),
        ("intent", 0, "giving way"),
        ("sidestep", 1, "making room"),
        ("claim", EMERGENCY, "parting"),
        ("dodging", True, "dodging"),
    ]:
        me[field] = value
        assert f"a written rule: {rule}" in app.words()


def test_the_excerpt_holds_all_that_is_sensed_and_arrows_stand_on_free_floor():
    run = run_of("crowd", population=40, unyielding=6, radius_spread=1.6)
    run.advance(200)
    world, arrows = run.world, 0
    position, radii = world.fleet.position.T, world.fleet.agents["radius"]
    for slot in range(34):
        follower, others = CrowdFollower(world, Camera(world.size), slot, {}), np.arange(40) != slot
        whole = world.excerpt([slot, *np.flatnonzero(others)])
        np.testing.assert_array_equal(follower.senses, whole.senses())
        points, _ = follower.field()
        columns, rows = (points // world.settings.cell_side).astype(int).T
        assert world.scene.space.map.floor[rows, columns].all()
        assert (radii[others] + radii[slot] < np.hypot(*(points[:, None] - position[others]).T).T).all()
        arrows += len(points)
    assert arrows > 34 * 10


def test_the_player_charges_is_credited_with_its_touches_and_stops_at_a_wall(open_app):
    app = open_app("crowd", population=1, parked=1, map="." * 20 + "\n", radius_spread=1.0, speed_spread=1.0)
    app.press("P", "F", "P")
    fleet, player = app.view.world.fleet, app.mode
    fleet.position.T[:] = (400, 15), (100, 15)  # in this corridor there is no room to step aside
    fleet.agents["goal"][0] = 400 + 15j
    player.controls.pushes = {(1, 0)}
    app.advance(10)
    assert fleet[1].velocity == pytest.approx((1.5 * app.run.settings.max_speed, 0))
    app.advance(600)
    own, others = player.counts()
    assert own["touches"] == others["touches"] > 0
    assert fleet[1].position[0] == pytest.approx(600 - 12, abs=1)


def test_a_large_crowd_s_exam_keeps_its_shares():
    run = run_of("crowd", population=1000, parked=500, unyielding=300)
    settings = Examiner(run.settings).exam(run.settings).settings
    assert (settings.population, settings.parked, settings.unyielding) == (200, 100, 60)
