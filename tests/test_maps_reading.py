"""Maps as people save them, and what is said of those that cannot be used."""

import re
import struct
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.helpers import run_of, settings_of
from ufo_evo.errors import InputError
from ufo_evo.maps.fit import capacity
from ufo_evo.maps.formats import SHIPPED, read_map
from ufo_evo.maps.grid import Map
from ufo_evo.maps.space import ELBOW_ROOM
from ufo_evo.scenarios.crowd.settings import CrowdSettings
from ufo_evo.sim.walls import clearance

CLEAN = "#########\n#1..#..2#\n#.......#\n#...#####\n#########\n"
PLAIN = re.sub(r"\d", ".", CLEAN)
DARK = ~Map.of(PLAIN).floor
HEADER = "type octile\nheight 5\nwidth 9\nmap\n"


def text_of(floor):
    return Map.with_floor(floor).text


def read_back(text, name="mine.txt"):
    Path(name).write_bytes(text.encode())
    return read_map(name, "the test").text


def parted(text, separator, end=""):
    return "".join(f"{separator.join(row)}{end}\n" for row in text.splitlines())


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
        lambda text: "Level 1, by J. Doe\n======\n\n" + text,
    ],
    ids=["windows", "blank lines", "trailing spaces", "indented", "title"],
)
def test_a_map_as_people_save_it_reads_like_a_clean_one(saved):
    assert read_back(saved(CLEAN)) == CLEAN
    assert read_back(saved(HEADER + PLAIN).replace("#", "@"), "mine.map") == PLAIN


@pytest.mark.parametrize("floor", ". ")
@pytest.mark.parametrize("separator", ["", " ", "  ", ",", ", ", ";", "\t"])
@pytest.mark.parametrize("signs", ["#12", "XSF", "xsf", "*SG", "█SE"])
@pytest.mark.parametrize("title", ["", "# Type A, no. 2\n"])
def test_a_map_as_people_type_it_reads_like_a_clean_one(title, signs, separator, floor):
    typed = CLEAN.translate(str.maketrans("#12.", signs + floor))
    assert read_back(title + parted(typed, separator)) == CLEAN


def test_a_short_row_is_completed_with_wall():
    assert read_back(CLEAN.replace("...#####", "...#")) == CLEAN


def test_a_sheet_may_have_quotes_empty_cells_and_a_margin():
    assert read_back(re.sub(r"([^,\n])", r'"\1"', parted(CLEAN, ",")), "mine.csv") == CLEAN
    rows = parted(CLEAN, ";", ";;").replace(".", "").splitlines()
    assert read_back("My map;;;\n;;;\n" + "".join(f";{row}\n" for row in rows) + ";;;\n") == CLEAN


@pytest.mark.parametrize("separator", ["", " ", ","])
def test_in_a_grid_of_0_and_1_the_1s_are_wall(separator):
    assert read_back(parted(PLAIN.translate(str.maketrans("#.", "10")), separator)) == PLAIN
    assert read_back(parted(CLEAN.translate(str.maketrans("#.12", "10SF")), separator)) == CLEAN
    assert read_back(parted("00000\n01010\n00000\n", separator)) == ".....\n.#.#.\n.....\n"


def test_a_maze_whose_ways_are_spaces_is_not_taken_for_spaced_cells():
    maze = "#######\n" + "# # # #\n" * 5 + "#     #\n#######\n"
    assert read_back(maze) == maze.replace(" ", ".")


@pytest.mark.parametrize("line", [".\n", ".\r", "\n", "."])
def test_a_huge_file_is_refused_without_being_taken_apart(line):
    Path("huge.txt").write_text(line * 2_000_000, newline="")
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="2048 x 2048"):
            read_map("huge.txt", "the test")
        assert tracemalloc.get_traced_memory()[1] < 40e6
    finally:
        tracemalloc.stop()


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


@pytest.mark.parametrize("suffix", ["png", "jpg", "bmp", "pgm", "gif", "tif", "webp"])
@pytest.mark.parametrize(("wall", "floor"), [(0, 255), (160, 255), (125, 240), (20, 90)])
def test_wall_and_floor_are_a_pictures_own_tones(suffix, wall, floor):
    dark = DARK.repeat(5, 0).repeat(5, 1)
    Image.fromarray(np.where(dark, wall, floor).astype(np.uint8)).save(f"mine.{suffix}")
    assert read_map(f"mine.{suffix}", "the test").text == text_of(~dark)


def test_white_ink_on_nothing_is_wall_and_deep_tones_are_not_clipped():
    ink = np.full((*DARK.shape, 4), 255, np.uint8)
    ink[~DARK, 3] = 0
    deep, real = np.where(DARK, 9000, 50_000).astype(np.uint16), np.float32(~DARK)
    for name, pixels in {"a.png": ink, "a.pgm": deep, "a.tif": real}.items():
        Image.fromarray(pixels).save(name)
        assert read_map(name, "the test").text == PLAIN, name


def test_a_photograph_is_turned_upright():
    (exif := Image.Exif())[0x0112] = 6
    Image.fromarray(np.rot90(~DARK)).convert("L").save("a.jpg", exif=exif)
    assert read_map("a.jpg", "the test").text == PLAIN


@pytest.mark.parametrize("name", ["a.pgm", "a.jpg"])
@pytest.mark.parametrize("field", [1, 8, 200])
def test_the_grey_around_an_occupancy_map_is_wall(name, field):
    room = np.pad(np.full((20, 30), 254, np.uint8), 2)
    room[5:9, -2:] = 205  # a gap in the wall, where the robot has not looked
    Image.fromarray(tones := np.pad(room, field, constant_values=205)).save(name, quality=98)
    assert read_map(name, "the test").text == text_of(tones == 254)


def test_shading_within_black_walls_is_floor_and_a_black_speck_hides_no_grey_wall():
    shaded = np.pad(np.full((60, 60), 255, np.uint8), 1)
    shaded[1:30, 1:-1] = 200
    grey = np.pad(np.full((60, 60), 255, np.uint8), 3, constant_values=160)
    grey[:2, :4] = 0
    for tones, floor in [(shaded, shaded > 0), (grey, grey == 255)]:
        Image.fromarray(tones).save("a.png")
        assert read_map("a.png", "the test").text == text_of(floor)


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
        (HEADER + ".........\n" * 4 + "...\n", "", ["line 9 has 3 cells", "width of 9"]),
        (HEADER + "........\n" * 5, "", ["line 5 has 8 cells", "width of 9"]),
        ("##ab##\n#....#\n", "", ["line 1, column 3", "'a'"]),
        ("S..1..F\n", "", ["line 1, column 1", "'S'", "or else S and F"]),
        ("# # # #\n# .. #\n# # # #\n", "", ["line 2", "out of step"]),
        (". . .\n. . 4\n", "", ["station 4 at line 2, column 5"]),
        ("#,#,#\n#,..,#\n", "", ["line 2, column 2", "one character in each cell"]),
        ("0000\n0110\n0000\n", "", ["either could be the wall"]),
        (",,\n,,\n", "", ["empty"]),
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
    ids=range(25),
)
def test_a_bad_map_is_named_with_the_place(cli, text, flags, words):
    Path("mine.txt").write_text(text)
    assert cli(f"train --scenario crowd --map mine.txt {flags}").is_refusal("mine.txt", *words)
    assert list(Path().iterdir()) == [Path("mine.txt")]


def test_a_bad_picture_is_named(cli):
    Image.fromarray(two_rooms(1)).save("a.png")
    whole = Path("a.png").read_bytes()

    def claiming(side):
        header = b"IHDR" + struct.pack(">II", side, side) + whole[24:29]
        return whole[:12] + header + struct.pack(">I", zlib.crc32(header)) + whole[33:]

    for content, words in [
        (whole, "door at pixel x 12, y 3"),
        (whole[:50], "not a whole picture"),
        (CLEAN.encode(), "not a whole picture"),
        (claiming(10_000), "10000 x 10000"),
        (claiming(50_000), "2048 x 2048"),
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
