"""Each crowd library, in its real runtime. Unless a test says otherwise, radii and top speeds are 1."""

import re
import subprocess
from contextlib import closing
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from benchmarks.runtimes import RECIPES, STRICT, TESTED, Godot, agents_at, code_for, start
from tests.helpers import need
from tests.levels import with_constants
from tests.recordings import EVERY_BRANCH, STAGES, champions, mismatches, record
from ufo_evo.export.languages import LANGUAGES

DT = 0.3
C = "C, sanitized"
OLDER_LUAS = ["Lua 5.1", "Lua 5.2", "Lua 5.3"]
MAIN_RUNTIMES = [name for name in TESTED if name not in OLDER_LUAS]


@cache
def champions_code(name):
    return code_for(name, ufo_evo.load_brain("champion", "crowd"))


def started(name, folder, code=None):
    need(*RECIPES[name].programs)
    return closing(start(name, code or champions_code(name), folder))


@pytest.fixture(scope="module", params=MAIN_RUNTIMES)
def running(request, tmp_path_factory):
    with started(request.param, tmp_path_factory.mktemp("export")) as runtime:
        yield runtime


@pytest.fixture
def crowd(running):
    running.reset()
    return running


def fly(crowd, agents, moments, dt=DT):
    """Yields after each step. It moves those that do not yield, as a game would."""
    for _ in range(round(moments / dt)):
        crowd.step(agents, dt)
        agents["place"] += dt * agents["velocity"] * (1 - agents["yields"])
        yield


def flown(crowd, agents, moments, dt=DT):
    list(fly(crowd, agents, moments, dt))
    return agents


def least_gap(agents):
    place, radius = agents["place"], agents["radius"]
    return (abs(place - place[:, None]) - radius - radius[:, None])[~np.eye(len(agents), dtype=bool)].min()


def wall_gap(agents, walls):
    start, line = walls[:, :1] - agents["place"], walls[:, 1:] - walls[:, :1]
    nearest = start + line * (-start / np.where(line, line, 1)).real.clip(0, 1)
    return (abs(nearest) - agents["radius"]).min()


def box(side):
    corners = side / 2 * np.array([1 + 1j, 1j - 1, -1 - 1j, 1 - 1j])
    return np.column_stack([corners, np.roll(corners, 1)])


# The rules are translated alike, so what they make of a situation is tested in one runtime.
in_c = pytest.mark.parametrize("running", [C], indirect=True)


def without_plugs(code):
    """The simulation's routes know nothing of those who stand in the way."""
    return with_constants(code, {"PLUGGED_AFTER": 1e9})


@pytest.mark.parametrize("name", TESTED)
def test_it_steers_as_the_simulation_does(name, tmp_path):
    stages = ["door", *STAGES] if name == C else EVERY_BRANCH
    with started(name, tmp_path, without_plugs(champions_code(name))) as crowd:
        wrong = {stage: mismatches(crowd, champions(stage)) for stage in stages}
    excused = isinstance(crowd, Godot)  # one step in a recording: its vectors of 32 bits may flip a threshold
    assert max(map(len, wrong.values())) <= excused, wrong


@cache
def brain_of_shape(shape):
    shapes = {"flat": {}, "relu": {"hidden": [5, 4], "bias": False}, "tanh": {"hidden": [3]}}
    values = shapes[shape] | ({"activation": shape} if shapes[shape] else {})
    brain = ufo_evo.evolve("crowd", seed=1, seconds=2, population=5, **values).champion
    return brain, record(brain, "charge", 80)


@pytest.mark.parametrize("name", [name for name in MAIN_RUNTIMES if name != "LuaJIT"])
@pytest.mark.parametrize("shape", ["flat", "relu", "tanh"])
def test_so_does_a_brain_of_another_shape(name, shape, tmp_path):
    brain, recording = brain_of_shape(shape)
    with started(name, tmp_path, code_for(name, brain)) as crowd:
        assert not mismatches(crowd, recording)


@in_c
@pytest.mark.parametrize("by", ["goal", "wish"])
def test_it_goes_round_a_row_that_stands(crowd, by):
    agents = agents_at([-10, -2.2j, 0, 2.2j], goal=10, has_goal=by == "goal", yields=[1, 0, 0, 0])
    for _ in fly(crowd, agents, 33):
        agents["wish"] = 10 - agents["place"]
        assert least_gap(agents) >= 0
    assert abs(agents["place"][0] - 10) < 0.5
    assert agents["place"][1:].tolist() == [-2.2j, 0, 2.2j]


@in_c
@pytest.mark.parametrize(("count", "farthest"), [(3, 3.5), (20, 8)])
def test_those_sent_to_one_point_gather_and_rest(crowd, count, farthest):
    agents = flown(crowd, agents_at(12 * np.exp(2j * np.pi * np.arange(count) / count), goal=0), 75)
    assert abs(agents["place"]).max() < farthest
    assert not agents["velocity"].any()


@in_c
@pytest.mark.parametrize("by", ["target", "goal"])
def test_chasers_keep_still_and_in_touch_with_a_player_who_sways(crowd, by):
    agents = agents_at([0, 9, 9 + 3j, 12], yields=[0, 1, 1, 1], has_goal=by == "goal")
    agents["target"][1:] = 0 if by == "target" else -1
    for step in range(200):
        agents["goal"] = agents["place"][0] = 0.002 * (-1) ** step
        crowd.step(agents, DT)
    assert abs(agents["place"][1:]) == pytest.approx(2.05, abs=0.05)
    assert abs(agents["velocity"][1:]).max() < 0.02


@in_c
def test_those_that_start_on_one_point_part_within_their_top_speed(crowd):
    agents = agents_at([0] * 4)
    assert max(abs(agents["velocity"]).max() for _ in fly(crowd, agents, 6)) <= 1 + 1e-6
    assert least_gap(agents) >= -0.001


@in_c
@pytest.mark.parametrize("wish", [0, 1])
@pytest.mark.parametrize("tells_velocity", [True, False])
def test_it_steps_aside_for_a_player(crowd, wish, tells_velocity):
    agents = agents_at([0, 20], wish=wish, yields=[1, 0], velocity=[0, -1.5 * tells_velocity])
    for _ in range(40):
        crowd.step(agents, 0.6)
        agents["place"][1] -= 0.9
        assert least_gap(agents) > 0


@pytest.mark.parametrize(("size", "haste", "origin"), [(1, 1, 0), (1e-3, 500, 0), (300, 1e-3, -1e9 + 1e8j)])
def test_nothing_overlaps_whatever_the_units_steps_and_changes(crowd, size, haste, origin):
    rng = np.random.default_rng(0)
    spots = (np.arange(-2, 2) + 1j * np.arange(-2, 2)[:, None]).ravel() * 4 + 2 + 2j
    radii, speeds = rng.uniform(0.4, 1.9, 16), rng.uniform(0.5, 1.5, 16)
    everyone = agents_at(origin + size * spots, radius=size * radii, max_speed=size * haste * speeds)
    walls = origin + size * np.vstack([box(16), [0, 5], [4j, 4j], [-4 - 4j, -4 + 8j]])
    crowd.reset(walls)
    travelled = 0
    for step in range(60):
        if step % 15 == 0:
            everyone["wish"] = 3 * size * haste * np.exp(2j * np.pi * rng.random(16))
        everyone = rng.permutation(everyone)
        crowd.step(everyone, dt := 10 ** rng.uniform(-2, 0.5) / haste)
        travelled += abs(everyone["velocity"]).mean() * dt / size
        assert min(least_gap(everyone), wall_gap(everyone, walls)) >= 0
        assert (abs(everyone["velocity"]) <= 1.000001 * everyone["max_speed"]).all()
    assert travelled > 5


@in_c
def test_a_hitch_is_split_and_the_velocity_covers_all_of_it(crowd):
    agents = agents_at([-5, 5 + 0.1j], goal=[30, -30], radius=0.5, max_speed=3)
    for _ in range(8):
        before = agents["place"].copy()
        crowd.step(agents, 0.5)
        np.testing.assert_allclose(agents["place"], before + 0.5 * agents["velocity"], atol=1e-5)
    assert (agents["place"].real * [1, -1] > 6).all()


@pytest.mark.parametrize("dt", [0, -1, np.nan, np.inf])
def test_a_step_of_no_time_does_nothing(crowd, dt):
    agents = agents_at([0, 1], wish=1, velocity=1j)
    crowd.step(after := agents.copy(), dt)
    assert after.tolist() == agents.tolist()
    crowd.step(agents[:0], DT)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1e300])
def test_one_bad_agent_or_wall_never_spoils_the_rest(crowd, bad):
    def outcome(walls=(), **values):
        crowd.reset(walls)
        agents = agents_at([-3, 3 + 0.3j, 2.5j], wish=[1, -1, 0])
        for name, value in values.items():
            agents[name][2] = value
        crowd.step(agents, DT)
        return [(crowd.step(agents, DT), agents["place"][:2].tolist())[1] for _ in range(12)]

    idle, standing, absent = outcome(), outcome(yields=0), outcome(place=1e3)
    assert idle != standing != absent
    assert outcome(place=bad) == outcome(radius=bad) == outcome(radius=0) == absent
    assert outcome(velocity=bad) == outcome(wish=bad) == outcome(goal=bad, has_goal=1) == idle
    assert outcome(max_speed=bad) == outcome(max_speed=0) == standing
    assert outcome(walls=[[0, bad]]) == idle


def test_extremes_are_harmless_too(crowd):
    crowd.reset([[-1e11 - 9j, 1e11 - 9j], [1e25, 1e25]])
    agents = agents_at([0, 50, 1e5j], wish=[-1j, 1e12, 0], radius=[1, 1e-6, 5e3], max_speed=[1, 1e12, 1])
    assert flown(crowd, agents, 12, dt=2)["place"][0] == pytest.approx(-8j, abs=0.1)
    crowd.step(agents, 1e20)
    assert np.isfinite(agents["place"]).all()


@pytest.mark.parametrize("wall", [[-5, 5], [-5 + 0.4j, 5], [0, 0]])
def test_it_leaves_a_wall_that_is_put_on_it(crowd, wall):
    agents = flown(crowd, agents_at([0]), 1)
    crowd.set_walls([wall])
    assert wall_gap(flown(crowd, agents, 3), np.array([wall], complex)) > -0.001


def test_walls_and_agents_may_come_and_go(crowd):
    crowd.reset([[5 - 50j, 5 + 50j]])
    agents = flown(crowd, agents_at([0, 20j], wish=1), 9)
    assert agents["place"].real == pytest.approx(4, abs=0.05)
    crowd.set_walls([])
    agents = np.concatenate([agents[1:], agents_at([4], id=2, wish=1)])
    assert (flown(crowd, agents, 9)["place"].real > 11).all()


@pytest.mark.parametrize(
    ("rows", "reaches"),
    [
        (["1111", "1011", "1101", "1111"], False),
        (["1111", "1001", "1101", "1111"], True),
        (["XXXX", "XS*X", "X#FX", "XXXX"], False),
        (["####", "#1 #", "##2#", "####"], True),
        (["####", "#.?#", "##.#", "####"], None),
        (["####", "#00#", "##0#", "####"], None),
    ],
)
def test_tiles_are_read_as_maps_are_and_an_unknown_one_changes_nothing(crowd, rows, reaches):
    crowd.set_walls([[3, 4j]])
    before = crowd.find_path(1.5 + 1.5j, 2.5 + 2.5j, 0.5).length
    crowd.set_tiles(rows, 1)
    path = crowd.find_path(1.5 + 1.5j, 2.5 + 2.5j, 0.5)
    assert path.length == before if reaches is None else (path.length != before and path.reaches == reaches)


def test_a_sprite_as_wide_as_a_tile_walks_a_corridor_and_a_door(crowd):
    crowd.set_tiles(["#########", "#...#...#", "#...#...#", "#.#...#.#", "#########"], 16)
    agents = agents_at([26 + 27j], goal=120 + 56j, radius=8, max_speed=60)
    assert flown(crowd, agents, 7, dt=0.04)["place"] == pytest.approx(120 + 56j, abs=1.3)
    assert crowd.statuses == ["arrived"]


def test_a_saved_crowd_goes_on_exactly(crowd, request):
    """It is saved while its mesh is built, in the middle of searches, on the way, and as walls change."""
    side = 11 if request.node.callspec.params["running"] in ("Python", "Lua 5.4", "Godot 3") else 31
    pillars = np.indices((side, side)).prod(axis=0) % 2 == 1

    def flight(restores):
        crowd.reset()
        crowd.set_tiles(pillars, 3)
        places = 1.5 + 1.5j + 3j * np.arange(8)
        agents = agents_at(
            places, goal=3 * side * (1 + 1j) - places, target=[-1] * 7 + [0], priority=range(8)
        )
        for step in range(16):
            crowd.step(agents, DT)
            if step == 10:
                crowd.set_tiles(pillars[:, :-1], 3)
            if step == 10 or (restores and step % 2 == 0):  # A save drops the mesh of the old walls.
                crowd.save_and_restore()
        return agents.tolist()

    assert flight(restores=True) == flight(restores=False)


def test_no_velocity_outlives_the_step_that_gave_it(crowd):
    for change in ({"yields": 0}, {"max_speed": 0}):
        crowd.reset()
        agents = flown(crowd, agents_at([0], wish=1), 3)
        for name, value in change.items():
            agents[name] = value
        crowd.step(agents, DT)
        assert agents["velocity"] == 0
        friends = np.concatenate([agents, agents_at(agents["place"] + 2.5, id=1)])
        assert not flown(crowd, friends, 3)["velocity"].any()


@pytest.mark.parametrize("running", [C, "Mono"], indirect=True)
def test_a_steady_step_allocates_nothing(crowd):
    walls, dt, steps = champions("door")
    crowd.reset(walls)
    allocated = [(crowd.step(before.copy(), dt), crowd.allocated)[1] for before, _ in steps]
    assert allocated[0] > 0 == sum(allocated[1:])


def test_no_buffer_in_c_depends_on_a_constant_that_a_user_may_edit(tmp_path):
    code = champions_code(C)
    for name, value in {"CELL": 1, "FAR_SIGHT": 40, "WALL_SIGHT": 9}.items():
        code, edits = re.subn(rf"(?<=#define CROWD_{name} )\S+", str(value), code)
        assert edits == 1
    agents = agents_at(3 * np.arange(12) - 16, wish=1j, yields=np.arange(12) % 3 == 0)
    with started(C, tmp_path, code) as crowd:
        crowd.reset(box(40))
        assert (flown(crowd, agents, 6)["place"][::3].imag > 1).all()


def test_a_brain_may_be_too_large(cli):
    ufo_evo.evolve("crowd", seed=1, seconds=0, population=1, hidden=[100, 51]).champion.save("large.json")
    assert cli("export large.json --to lua").is_refusal("large.json", "hidden", "150", "smaller")


def test_the_header_is_clean_cpp_too_and_leaves_a_game_its_names(cli):
    need("g++")
    Path("crowd.h").write_text(code := champions_code(C))
    own = "namespace cv {}\nstruct Agent {}; struct Grid {}; struct World {};\n#define near\n#define far\n"
    Path("game.cpp").write_text(own + '#include "crowd.h"\n' * 2)
    subprocess.run(["g++", "-fsyntax-only", *STRICT, "game.cpp"], check=True)
    names = re.findall(r"^#define (\w+)|^static [^(]*?(\w+)\(|^(?:typedef .*|}) (\w+);$", code, re.MULTILINE)
    assert len(names) > 100
    assert [name for name in map("".join, names) if not name.lower().startswith("crowd")] == [
        "UFO_EVO_CROWD_H"
    ]


def test_the_gdscript_parses_as_godot_4s_and_leaves_a_game_its_class_names():
    code = champions_code("Godot 3")
    assert pytest.importorskip("gdtoolkit.parser").parser.parse(code).children
    assert {name[:5] for name in re.findall(r"^class (\w+)", code, re.MULTILINE)} == {"Crowd"}


def test_lua_leaves_a_game_room_for_a_hundred_functions(cli):
    need("lua5.1")
    own = "".join(f"local function own_{k}() end\n" for k in range(100))
    Path("crowd.lua").write_text(champions_code("Lua 5.1").replace("return Crowd\n", f"{own}return Crowd\n"))
    assert subprocess.run(["lua5.1", "crowd.lua"]).returncode == 0


def test_every_language_has_a_runtime():
    assert {RECIPES[name].language for name in TESTED} == set(LANGUAGES)
