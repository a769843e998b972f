"""Tracks that are given as pictures."""

from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image, ImageDraw

from tests.helpers import settings_of
from ufo_evo import load_brain
from ufo_evo.maps.grid import Map
from ufo_evo.runs import make_run
from ufo_evo.scenarios.course.tick import FINISHED

LAP = 5000  # px around the ring, whose road is 5 cells of 40 px wide


def ring(name="ring.png", road="black", ground="white", scale=1):
    picture = Image.new("RGB", (100 * scale, 60 * scale), ground)
    ImageDraw.Draw(picture).ellipse([scale * at for at in (5, 5, 94, 54)], outline=road, width=8 * scale)
    picture.save(name)
    return picture


def track_of(name="ring.png", **values):
    return settings_of("course", map=name, **values).track


def test_a_run_keeps_the_track_and_needs_the_picture_no_more(cli):
    ring()
    assert cli("train --scenario course --map ring.png --start 50,50 --generations 1 --out a").status == 0
    assert Path("a/map.txt").read_text() == track_of(start="50,50").grid.text
    assert cli("train --resume a --map ring.png --start 50,50").status == 0
    assert cli("train --resume a --map ring.png --start 50,8").is_refusal("map cannot change")
    Path("ring.png").unlink()
    assert cli("train --resume a --generations 2").status == 0
    assert cli("train --config a/settings.toml --out b").status == 0


def test_the_champion_drives_a_lap_of_a_ring():
    ring()
    settings = settings_of("course", map="ring.png", frozen=True, population=3)
    run = make_run(settings, load_brain("champion", "course").weights)
    while run.world.has_living:
        run.world.observe()
        run.world.advance(50)
    assert (run.world.fleet.state == FINISHED).all()


@pytest.mark.parametrize(
    ("name", "road", "ground", "scale"),
    [("a.png", "black", "white", 1), ("a.bmp", "white", "black", 1), ("a.jpg", "#333", "#3a3", 6)],
)
def test_a_loop_is_a_clockwise_lap_whatever_its_tones_and_size(name, road, ground, scale):
    ring(name, road, ground, scale)
    track = track_of(name)
    assert track.length == pytest.approx(LAP, rel=0.12) and not track.is_cut_off
    is_at_the_top = track.start.imag < track.grid.size(40)[1] / 2
    assert is_at_the_top == (np.cos(np.radians(track.heading)) > 0)


def test_outlines_and_markings_leave_the_same_lap():
    picture = ring(scale=5)
    ImageDraw.Draw(picture).line((230, 45, 250, 45), "white", 3)
    picture.save("marked.png")
    assert track_of("marked.png").grid.text == track_of().grid.text
    ImageDraw.Draw(picture).ellipse((27, 27, 468, 268), outline="white", width=36)
    picture.save("outlines.png")
    assert track_of("outlines.png").length == pytest.approx(LAP * 40 / 36, rel=0.12)


@pytest.mark.parametrize(
    ("start", "place", "heading"),
    [("8,30", 0.05 + 0.5j, 90), ("91,30", 0.95 + 0.5j, 270), ("50,51", 0.5 + 0.9j, 180),
     ("8,30,-80", 0.05 + 0.5j, 270), ("50, 51, 10", 0.5 + 0.9j, 0)],
)  # fmt: skip
def test_a_lap_starts_where_it_is_told_to(start, place, heading):
    ring()
    track = track_of(start=start)
    width, height = track.grid.size(40)
    assert abs(complex(track.start.real / width, track.start.imag / height) - place) < 0.12
    assert np.cos(np.radians(track.heading - heading)) > 0.7
    assert track.length == pytest.approx(LAP, rel=0.12)


def test_a_road_with_ends_keeps_a_thin_wall_between_its_stretches():
    road = np.zeros((121, 400), bool)
    road[20:101, 20:380] = True
    road[60, :340] = False
    Image.fromarray(road).save("u.png")
    there, back = track_of("u.png"), track_of("u.png", start="30,80")
    assert there.start.imag < back.start.imag
    assert min(there.length, back.length) > 1.5 * there.grid.size(40)[0]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--map ring.png --start 1,1", ["ring.png", "no road at pixel x 1, y 1"]),
        ("--map ring.png --start 50,30", ["ring.png", "no road at pixel x 50, y 30"]),
        ("--map ring.png --start 100,8", ["ring.png", "X,Y", "99,59"]),
        ("--map ring.png --start top", ["ring.png", "'top'", "X,Y"]),
        ("--map blank.png", ["blank.png", "no road", "--start"]),
        ("--map river --start 1,1", ["river", "start is for a picture"]),
    ],
)
def test_a_bad_start_or_road_is_named(cli, flags, words):
    ring()
    ring("blank.png", road="white")
    assert cli(f"train --scenario course {flags}").is_refusal(*words)


def test_a_dropped_picture_opens_as_a_track_with_the_tip_that_moves_its_start(open_app):
    ring("ring.jpg")
    app = open_app("course")
    app.send(pygame.DROPFILE, file="ring.jpg")
    assert Map.of(app.run.settings.map).stations == ["1", "2"]
    assert (app.run.settings.title, app.state.pencil.tip) == ("course on ring", "station")
    assert "drag 1" in app.notice
