"""The pencil, and opening and saving maps in the window."""

from pathlib import Path

import pygame
import pytest
from PIL import Image, ImageDraw

from tests.helpers import fingerprint
from ufo_evo.maps.formats import SHIPPED
from ufo_evo.maps.grid import Map
from ufo_evo.ui.views.map_layer import WALL_COLOUR

WITH_STATIONS = ("course", "crowd")


def row(app, index):
    return app.run.settings.map.split()[index]


def tile(app, label):
    return next(name for name in app.controls if name.startswith(f"map {label}"))


@pytest.fixture(params=["hunt", "course", "crowd"])
def drawing(request, open_app):
    app = open_app(request.param, population=20)
    app.press("P", "D")
    app.click(tile(app, "empty"))
    return app


def test_walls_are_drawn_erased_and_undone(drawing):
    blank = row(drawing, 2)
    drawing.drag((5, 2), (11, 2))
    assert row(drawing, 2)[4:13] == ".#######."
    drawing.drag((8, 2), button=3)
    assert row(drawing, 2)[4:13] == ".##...##."
    drawing.press("U")
    assert row(drawing, 2)[4:13] == ".#######."
    drawing.send(pygame.KEYDOWN, key=pygame.K_z, unicode="", scancode=0, mod=pygame.KMOD_LCTRL)
    assert row(drawing, 2) == blank
    assert "nothing to undo" in drawing.press("U")


@pytest.mark.parametrize("drawing", WITH_STATIONS, indirect=True)
def test_a_slanting_wall_is_tight_and_cutting_off_a_station_is_a_notice(drawing):
    rows = len(drawing.run.settings.map.split())
    assert drawing.drag((6, 0), (17, rows)).endswith(drawing.run.world.map_trouble())
    drawing.advance(200)
    assert "can be reached" in drawing.press("U")


def test_a_station_is_dragged_but_never_off_the_map_nor_walled_over(drawing):
    middle = len(drawing.run.settings.map.split()) // 2
    drawing.drag((0, middle), (5, middle))
    assert row(drawing, middle).startswith("#111##.")
    drawing.click("tip station")
    drawing.drag((2, middle), (9, -30))
    assert row(drawing, 0)[7:12] == ".111."
    assert drawing.run.settings.map.count("1") == 9


def test_a_click_adds_a_station_or_removes_it_unless_the_scenario_needs_just_its_own(drawing):
    drawing.click("tip station")
    for stations in ("123", "12"):
        drawing.drag((10, 3))
        expected = drawing.run.settings.fixed_stations or stations
        assert "".join(Map.of(drawing.run.settings.map).stations) == expected


def test_a_saved_map_opens_by_the_flags_given_by_a_drop_and_by_its_key(drawing, cli):
    rows = len(drawing.run.settings.map.split())
    for end in (5, rows):  # finished, and with a station cut off
        drawing.drag((9, 0), (9, end))
        text, flags = drawing.run.settings.map, drawing.press("S").partition(" with ")[2]
        assert cli(f"train {flags} --seconds 0 --out {end}").status == 0
        assert Path(f"{end}/map.txt").read_text() == text
    drawing.click(tile(drawing, "empty"))
    drawing.send(pygame.DROPFILE, file=flags.split()[3])
    assert drawing.run.settings.map == text
    drawing.click(tile(drawing, "empty"))
    drawing.press("L")
    assert drawing.run.settings.map == text


def test_a_drawing_that_was_not_saved_outlasts_restart_tab_and_quit(drawing, open_app):
    drawing.drag((9, 0), (9, 5))
    scenario, text = drawing.run.settings.scenario, drawing.run.settings.map
    drawing.press("R")
    assert drawing.run.settings.map == text
    drawing.press("U")
    drawing.drag((12, 0), (12, 5))
    drawing.advance(50)
    text, before = drawing.run.settings.map, fingerprint(drawing.run)
    drawing.click("classic")
    drawing.click("more…")
    drawing.click(scenario)
    assert (drawing.run.settings.map, fingerprint(drawing.run)) == (text, before)
    later = open_app(scenario)
    later.press("D")
    later.click(tile(later, "unsaved"))
    assert later.run.settings.map == text


def test_a_map_dropped_in_a_scenario_without_one_opens_in_one_that_has(open_app):
    app = open_app()
    assert "no map" in app.press("D")
    Path("bad.txt").write_text("#?#")
    app.send(pygame.DROPFILE, file="bad.txt")
    assert ("line 1, column 2" in app.notice, app.run.settings.scenario) == (True, "classic")
    app.send(pygame.DROPFILE, file=str(SHIPPED["hall"]))
    assert app.run.settings.title == "crowd on hall"


def test_a_map_that_is_opened_grows_to_hold_the_crowd(open_app):
    app = open_app("crowd", population=500)
    app.press("D")
    app.click(tile(app, "doors"))
    assert (app.run.settings.title, app.run.settings.drawn) == ("crowd on doors", False)


def test_a_map_past_the_limit_is_not_drawn_on(open_app):
    app = open_app("crowd", map="".join(["." * 130 + "\n"] * 130))
    assert "limit for drawing is 10,000" in app.press("D")
    app.drag((5, 5), (20, 5))
    assert not app.run.settings.drawn


def test_the_draw_button_stays_under_the_pointer_and_hides_no_notice(drawing):
    place = drawing.controls["D"].rect
    drawing.click("D")
    assert (drawing.is_watching, drawing.controls["D"].rect) == (True, place)
    assert drawing.actions["D"].help not in drawing.words()
    drawing.send(pygame.MOUSEMOTION, pos=(place.centerx + 1, place.centery))
    assert drawing.actions["D"].help in drawing.words()


@pytest.mark.parametrize("drawing", WITH_STATIONS, indirect=True)
def test_the_run_tab_says_when_a_station_is_cut_off(drawing):
    drawing.drag((6, 0), (17, len(drawing.run.settings.map.split())))
    drawing.press("D")
    assert drawing.run.world.map_trouble() in drawing.words()


def test_saving_a_brain_saves_its_drawing_once(drawing):
    drawing.drag((5, 2), (11, 2))
    assert "your map" in drawing.press("D", "S")
    assert "your map" not in drawing.press("S")
    assert [path.read_text() for path in Path("logs/maps").iterdir()] == [drawing.run.settings.map]


def test_craft_on_solid_wall_wait_for_the_first_stroke(open_app):
    app = open_app("course")
    app.press("D")
    app.click(tile(app, "solid"))
    app.advance(50)
    assert (app.run.ticks, app.notice[:16]) == (0, "Drag from 1 to 2")
    app.drag((4, 12), (20, 12))
    app.advance(50)
    assert app.run.ticks >= 50
    app.press("K")
    app.click("tick 0")
    app.click("tick 1")
    app.click("Race")
    assert "course on drawing" in app.words()
    assert not any("solid" in text for text in app.words())


def test_a_click_on_a_pictured_lap_starts_a_new_run_there(open_app):
    picture = Image.new("L", (100, 60), 255)
    ImageDraw.Draw(picture).ellipse((4, 4, 95, 55), outline=0, width=8)
    picture.save("ring.png")
    app = open_app("course", map="ring.png")
    first, folder = app.run.world.track, app.folder
    rows, columns = first.grid.cells.shape
    app.press("P", "D")
    app.click("tip station")
    app.drag((columns // 2, rows // 2))
    assert app.folder == folder
    for cell in [(3, rows // 2), (columns // 2, rows - 4)]:
        assert "A new run" in app.drag(cell)
        track = app.run.world.track
        assert abs(track.start / app.cell - complex(*cell)) < 5
        assert track.length == pytest.approx(first.length, rel=0.05)
    assert app.run.settings.title == "course on ring"


def test_the_list_names_the_map_of_each_run(open_app):
    app = open_app("course", map="river")
    app.press("R", "D")
    app.drag((5, 2), (11, 2), button=3)
    app.press("K")
    assert {one.map_name for one in app.brain_list.entries if one.kind == "run"} == {
        "river",
        "a drawing",
    }


def test_a_wall_that_was_drawn_is_on_the_screen(drawing):
    def colour():
        drawing.words()
        place = drawing.state.camera.to_screen((8.5 * drawing.cell, 2.5 * drawing.cell))
        return drawing.display.surface.get_at(place.astype(int).tolist())[:3]

    assert colour() != WALL_COLOUR
    drawing.drag((5, 2), (11, 2))
    assert colour() == WALL_COLOUR
