"""Tabs, text sizes, clicks in the arena, following and flying."""

import numpy as np
import pygame
import pytest

from ufo_evo.ui.display import Display


@pytest.mark.parametrize("keys", ["", "T", "TI", "OI", "I"])
def test_a_click_opens_the_tab_that_was_clicked(open_app, keys):
    app = open_app()
    for tab in ("Run", "Tune", "Story", "UFO"):
        app.click("Run")
        app.press(*keys)
        app.click(tab)
        assert app.mode.tab == tab


def test_a_tab_s_key_opens_it_and_closes_it(open_app):
    app = open_app()
    for key, tab in zip("TITTOII", ["Tune", "UFO", "Tune", "Run", "Story", "UFO", "Story"], strict=True):
        app.press(key)
        assert app.mode.tab == tab


def test_the_wheel_scrolls_only_the_panel_that_is_shown(open_app):
    app = open_app()
    app.press("P")
    app.advance(900)
    best = f"#{app.run.ga.pool.members[0].serial}"
    app.send(pygame.MOUSEMOTION, pos=(1200, 300))
    app.send(pygame.MOUSEWHEEL, y=-1)
    app.press("O")
    assert best in app.words()
    app.send(pygame.MOUSEWHEEL, y=-1)
    assert best not in app.words()


@pytest.mark.parametrize("size", [(640, 400), (1843, 950)])
def test_every_text_size_on_offer_differs(open_app, size):
    app, heights = open_app(size=size), []
    app.press("T")
    for name in [name for name in app.controls if name.startswith("size ") and name != "size auto"]:
        app.click(name)
        heights.append(app.screen.gui.scale)
    assert heights == sorted(set(heights))
    assert app.screen.gui.scale > app.display.scale_for(4) / 1.1


def test_in_seek_empty_space_lets_go_before_it_moves_the_target(open_app):
    app = open_app("seek")
    app.press("P", "I")
    app.click(app.state.camera.to_screen((500, 100)))
    assert (app.follower, app.run.settings.target_x) == (None, 224)


@pytest.mark.parametrize("scenario", ["classic", "traffic"])
def test_the_dead_ufo_and_its_neighbour_stay_in_view(open_app, scenario):
    app = open_app(scenario, population=2)
    app.press("P")
    app.run.fleet.position.T[:] = (900, 500), (940, 500)
    app.run.fleet.energy[0] = 0.01
    app.follow(0)
    app.advance(1)
    assert app.follower.outcome == "was worn down by collisions"
    app.run.fleet.position.T[:] = (200, 200), (1700, 900)
    app.frame()

    def light(place):
        hull = pygame.Rect(0, 0, 16, 16).move_to(center=app.state.camera.to_screen(place).tolist())
        return np.median(pygame.surfarray.array3d(app.display.surface.subsurface(hull)).max(axis=2))

    assert min(light((900, 500)), light((940, 500))) > 100 > light((900, 800))


def test_the_camera_follows_out_of_seek_s_arena_and_comes_back(open_app):
    app = open_app("seek", (640, 400))
    app.press("P")
    camera, whole = app.state.camera, app.state.camera.frame()
    app.run.fleet.position[:, 3] = -500, 900
    app.follow(3)
    for _ in range(20):
        app.frame()
    assert camera.viewport.collidepoint(app.place_of(3).tolist())
    app.press("I")
    assert camera.frame() == whole


@pytest.mark.parametrize("values", [{}, {"max_acceleration": 20.0}, {"max_speed": 2000.0}, {"tick_rate": 2}])
def test_the_player_cannot_leave_traffic_s_arena(open_app, values):
    app = open_app("traffic", population=1, width=500.0, height=400.0, **values)
    app.press("F", "P")
    player, rng, places = app.mode, np.random.default_rng(1), []
    for way in [(1, 0), (0, 1), (-1, 0), (0, -1)]:
        for _ in range(40):  # zigzagging across the way takes thrust from the brakes
            player.controls.pushes = {way, tuple(rng.choice([-1, 1]) * np.flip(way))}
            app.advance(app.run.settings.ticks(0.5))
            places.append(app.view.world.fleet[1].position)
    assert np.min(places, axis=0) == pytest.approx((12.5, 12.5), abs=12)
    assert np.max(places, axis=0) == pytest.approx((487.5, 387.5), abs=12)


def test_the_player_slides_along_a_wall_and_leaves_it(open_app):
    app = open_app("traffic", population=1)
    app.press("F", "P")
    app.view.world.fleet.position[:, 1] = 30, 200
    app.mode.controls.pushes = {(-1, 0), (0, 1)}
    app.advance(240)
    assert app.view.world.fleet[1].velocity == pytest.approx((0, 80), abs=1)
    app.mode.controls.pushes = {(1, 0)}
    app.advance(30)
    assert app.view.world.fleet[1].velocity == pytest.approx((80, 0), abs=1)


def test_the_player_s_death_is_announced(open_app):
    app = open_app(population=1)
    app.press("F", "P")
    app.view.world.fleet.position[:, 1] = 10, 500
    app.advance(1)
    assert "Your saucer hit the wall" in app.notice


def test_with_two_pixels_to_a_point_the_layout_doubles_and_clicks_still_land(open_app, monkeypatch):
    app = open_app()
    app.press("P")
    tune = app.controls["Tune"].rect
    monkeypatch.setattr(Display, "surface", pygame.Surface((2620, 1350), depth=32))
    app.press("Z")
    app.click(tune.center)
    assert (app.screen.gui.scale, app.mode.tab) == (2, "Tune")
    app.click(app.place_of(7) / 2)
    assert app.follower.slot == 7
