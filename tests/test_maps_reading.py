"""Maps as people save them, and what is said of those that cannot be used."""

import re
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.helpers import run_of, settings_of
from ufo_evo.errors import InputError
from ufo_evo.maps.fit import capacity
from ufo_evo.maps.formats import SHIPPED, read_map
from ufo_evo.maps.grid import FLOOR, WALL, Map
from ufo_evo.maps.space import ELBOW_ROOM
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.sim.walls import clearance

CLEAN = "#########\n#1..#..2#\n#.......#\n#...#####\n#########\n"
PLAIN = re.sub(r"\d", ".", CLEAN)
DARK = ~Map.of(PLAIN).floor
HEADER = "type octile\nheight 5\nwidth 9\nmap\n"


def text_of(floor):
    return Map(np.where(floor, FLOOR, WALL).astype(np.uint8)).text


def read_back(text, name="mine.txt"):
    Path(name).write_bytes(text.encode())
    return read_map(name, "the test").text


def two_rooms(door, side=12):
    """The door begins at row 3 of the column `side`."""
    floor = np.ones((side, 2 * side + 1), bool)
    floor[:, side] = False
    floor[3 : 3 + door, side] = True
    return floor


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n\n" + text.replace("\n", "\n\n") + " \n",
        lambda text: text.replace("\n", "  \t\n").rstrip(),
        lambda text: "    " + text.replace("\n", "\n    "),
        lambda text: text.replace("...#####", "...#"),
    ],
    ids=["windows", "blank lines", "trailing spaces", "indented", "ragged"],
)
def test_a_map_as_people_save_it_reads_like_a_clean_one(saved):
    assert read_back(saved(CLEAN)) == CLEAN
    assert read_back(saved(HEADER + PLAIN).replace("#", "@"), "mine.map") == PLAIN


def test_spaces_are_floor_even_where_an_editor_has_stripped_them():
    assert read_back(CLEAN.replace(".", " ")) == CLEAN
    assert read_back("####\n# \n    \n \n####\n") == "####\n#...\n....\n####\n"


def test_every_letter_of_movingai():
    assert read_back("type octile\nheight 1\nwidth 7\nmap\n.GS@OTW\n") == "...####\n"


def test_a_picture_reads_the_same_in_every_mode():
    grey = Image.fromarray(np.where(DARK, 90, 170).astype(np.uint8))
    ink = np.zeros((*DARK.shape, 4), np.uint8)  # the floor is black too, but transparent
    ink[DARK, 3] = 255
    palette = Image.fromarray(DARK.astype(np.uint8))
    palette.putpalette([0, 0, 0, 0, 0, 99])
    deep = Image.fromarray(np.where(DARK, 9000, 50_000).astype(np.uint16))
    for picture, options in [
        *((grey.convert(mode), {}) for mode in ("L", "LA", "RGB", "P")),
        *((one, {}) for one in (Image.fromarray(~DARK), Image.fromarray(ink), deep)),
        (palette, {"transparency": 0}),
    ]:
        picture.save("mine.PNG", **options)
        assert read_map("mine.PNG", "the test").text == PLAIN, picture.mode


def test_a_large_picture_gets_the_smallest_pixels_that_leave_its_doors_wide():
    for door, cell in [(40, 4.5), (9, 9), (2, 36)]:
        Image.fromarray(two_rooms(door, side=150)).save("plan.png")
        assert settings_of("crowd", map=Path("plan.png")).cell_side == pytest.approx(cell)
    assert settings_of("crowd", map="plan.png", cell=20).cell_side == 20


@pytest.mark.parametrize(
    ("text", "flags", "words"),
    [
        ("\n\n  ###\n\n  #.x\n", "", ["line 5, column 5", "'x'", "1 to 9"]),
        (HEADER + PLAIN, "", ["line 5, column 1", "'#'", "@ O T W"]),
        (HEADER + "@@@\n", "", ["1 rows", "height is 5"]),
        (HEADER + "..........\n" * 5, "", ["line 5", "width of 9"]),
        ("type octile\n...\n", "", ["header", "height N"]),
        (" \n", "", ["empty"]),
        ("###\n", "", ["no floor"]),
        ("....\n..4.\n", "", ["station 4 at line 2, column 3", "second"]),
        ("1#2.3\n", "", ["station 1 at line 1, column 1", "cannot be reached"]),
        ("1.#\n.#.\n#.2\n", "", ["cannot be reached"]),
        ("\n" + CLEAN, "--cell 20", ["door at line 4, column 5", "station 2", "raise cell to 30.3"]),
        (text_of(two_rooms(2)), "--cell 8", ["door at line 4, column 13", "width is 2", "cell to 15.2"]),
        ("...\n", "--cell 20", ["too narrow", "2 x 2"]),
        (CLEAN, "", ["room for 9 agents", "not 100"]),
        ("." * 2049, "", ["2049 x 1", "2048 x 2048"]),
        ("type octile\nheight 9000\nwidth 9000\nmap\n", "", ["9000 x 9000"]),
    ],
    ids=range(16),
)
def test_a_bad_map_is_named_with_the_place(cli, text, flags, words):
    Path("mine.txt").write_text(text)
    assert cli(f"train --scenario crowd --map mine.txt {flags}").is_refusal("mine.txt", *words)
    assert list(Path().iterdir()) == [Path("mine.txt")]


def test_a_bad_picture_is_named(cli):
    Image.fromarray(two_rooms(1)).save("a.png")
    whole = Path("a.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", 50_000, 50_000) + whole[24:29]
    for content, words in [
        (whole, "door at pixel x 12, y 3"),
        (whole[:50], "not a whole PNG"),
        (CLEAN.encode(), "not a whole PNG"),
        (whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:], "50000 x 50000"),
    ]:
        Path("a.png").write_bytes(content)
        assert cli("train --scenario crowd --map a.png --cell 20").is_refusal("a.png", words)


def test_nooks_and_sealed_pockets_are_left_unused():
    floor = np.hstack([np.ones((12, 30), bool), np.zeros((12, 1), bool), np.ones((12, 12), bool)])
    floor[3, :4] = floor[:2, 3] = False  # a cupboard, whose door is too narrow
    space = settings_of("crowd", map=text_of(floor), cell=20, population=20).space
    assert space.used[6, 15] and not space.used[0, 0] and not space.used[:, 30:].any()


@pytest.mark.parametrize("values", [{"population": 900}, {"cell": 9}, {"cell": 1}, {"cell": 9000}])
def test_the_cell_that_a_message_advises_gets_past_it(values):
    values = {"map": "hall", "population": 2} | values
    with pytest.raises(InputError) as refusal:
        settings_of("crowd", **values)
    cell = float(re.search(r"cell to ([\d.]+)", str(refusal.value))[1])
    if values.get("cell") == 1:  # the map must be scaled to match
        values["map"] = text_of(np.ones((60, 60), bool))
    assert settings_of("crowd", **values | {"cell": cell}).cell_side == cell


def test_the_densest_benchmarks_fit():
    crossing = np.zeros((45, 45), bool)
    crossing[18:27] = crossing[:, 18:27] = True
    box = text_of(np.ones((43, 77)))
    assert capacity(box, 1, 1) >= 200
    assert capacity(box, 1, 1.65) >= 100
    assert capacity(text_of(np.ones((30, 40))), 1, 1) >= 75
    assert capacity(text_of(crossing), 1, 1) >= 36


@pytest.mark.parametrize("name", CrowdSettings.offered)
def test_a_shipped_map_takes_the_usual_crowd(name):
    settings = settings_of("crowd", map=name)
    assert (settings.map_name, settings.map) == (name, SHIPPED[name].read_text())
    assert np.array_equal(settings.space.used, settings.space.map.floor)


def test_the_usual_map_grows_with_the_crowd():
    assert settings_of("crowd", population=100_000).cell_side > 30 * settings_of("crowd").cell_side


@pytest.mark.parametrize("seed", range(12))
def test_as_many_agents_as_are_let_in_start_apart_and_off_the_walls(seed):
    rng = np.random.default_rng(seed)
    comb = np.ones((15, 24), bool)
    comb[1::2, 1:] = False
    floor = [comb, rng.random((16, 16)) > 0.3, np.ones(rng.integers(2, 6, 2), bool)][seed % 3]
    text, cell = text_of(floor), rng.uniform(2.1, 4) * 10
    most = capacity(text, cell, 10)
    world = run_of("crowd", map=text, cell=cell, radius=10, radius_spread=1, population=most).world
    spots = [1, 1j] @ world.fleet.position
    assert (abs(spots[:, None] - spots) + 99 * np.eye(most)).min() > 20
    assert min(clearance(world.scene.ground.walls, spot) for spot in spots) > 0.999 * ELBOW_ROOM * 10
