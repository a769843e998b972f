"""Each crowd library, in its real runtime. Unless a test says otherwise, radii and top speeds are 1."""

import subprocess
from contextlib import closing
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from benchmarks.runtimes import RECIPES, STRICT, agents_at, agents_of, start
from tests.helpers import need, settings_of
from ufo_evo.export.languages import LANGUAGES
from ufo_evo.maps.grid import Map
from ufo_evo.scenarios.crowd import Crowd
from ufo_evo.scenarios.crowd.agents import STAY
from ufo_evo.scenarios.crowd.lessons import open_floor, two_rooms
from ufo_evo.scenarios.crowd.scene import Role, Scene
from ufo_evo.scenarios.crowd.sight import GOLDEN_ANGLE
from ufo_evo.scenarios.pilots import Pilot

TOLERANCE, SHARE = (
    0.002,
    0.99,
)  # of the top speed, in this share of the steps: a threshold may flip in the rest
DT = 0.3
MAIN_RUNTIMES = [name for name in RECIPES if not name.startswith("Lua 5.") or name == "Lua 5.4"]


@pytest.fixture(scope="module", params=MAIN_RUNTIMES)
def running(request, tmp_path_factory):
    need(*RECIPES[request.param].programs)
    brain = ufo_evo.load_brain("champion", "crowd")
    with closing(start(request.param, brain, tmp_path_factory.mktemp("export"))) as runtime:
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


def part(start, goal=None, radius=1, speed=1, yields=True):
    return Role(12 * start, goal and 12 * goal, 12 * radius, 72 * speed, yields)


# The battery: each stage's floor, and its agents.
RING = np.exp(2j * np.pi * (np.arange(10) + np.arange(10) ** 2 / 97) / 10)
CUP = 20 + 15j + 5 * np.exp(1j * np.linspace(-1.7, 1.7, 8))
SWAPPERS = [
    part(15 + 15j + 12 * u, 15 + 15j - 11 * u, 1 + k % 3 / 5, 1 + k % 2 / 9) for k, u in enumerate(RING)
]
BYSTANDERS = [
    part(20 + 3 * k + 1j * (2 + k * 1.7 % 5), None if k % 2 else 3 + 1j * (1.5 + k)) for k in range(6)
]
STAGES = {
    "swap": ((30, 30), SWAPPERS),
    "heap": ((40, 30), [part(4 + k // 4 * 2.6 + 2.3j * (k % 4 + 3), 20 + 12.3j) for k in range(12)]),
    "cup": ((40, 30), [part(12 + 15.4j, 35 + 15j), *(part(post, yields=False) for post in CUP)]),
    "wedge": (
        (30, 14),
        [part(8 + 2.5j, 25 + 2j), *(part(15 + 1.2j + 2.2j * k, yields=False) for k in range(4))],
    ),
    "tunnel": ((40, 3), [part(10 + 1.4j, 35 + 1.5j), part(7 + 1.6j, 31 + 1.5j), part(16 + 1.5j, 2 + 1.5j)]),
    "dead end": ((8, 3), [part(1.2 + 1.4j, 6.5 + 1.5j), part(6 + 1.6j, 1.5 + 1.5j)]),
    "charge": ((99, 9), [part(2 + 4.1j, 97 + 4j, 1.3, 1.3, yields=False), *BYSTANDERS]),
    "one point": ((20, 20), [part(10 + 10j, 10 + 10j + 6 * u) for u in RING[::2]]),
}


def record(brain, stage, ticks):
    """The walls, and for each step the agents before it and the simulation's velocities after it."""
    shape = {
        "hidden": list(brain.layers[1:-1]),
        "activation": brain._values["activation"],
        "bias": brain._values["bias"],
    }
    settings, rng = settings_of("crowd", frozen=True, tick_rate=25, **shape), np.random.default_rng(0)
    if stage == "door":
        world = Crowd(
            settings.replace(map=Map(two_rooms(12, 14, 4, 2)).text, cell=12, population=10, tick_rate=30), rng
        )
    else:
        floor, roles = STAGES[stage]
        world = Crowd(
            settings.replace(population=len(roles)), rng, Scene.staged(Map(open_floor(*floor)), 12, roles)
        )
        world.fleet.agents["errand"] = STAY
    fleet, them, dt, steps = world.fleet, world.fleet.agents, 1 / world.settings.tick_rate, []
    them["age"], them["piloted"] = dt * (np.arange(len(them)) * GOLDEN_ANGLE % 1) / 2, ~them["yields"]
    fleet.wish[:] = fleet.velocity[:] = (
        np.array([them["preferred"].real, them["preferred"].imag]) * them["piloted"]
    )
    Pilot(world, brain.weights)
    assert world.rules.steps == 1
    for _ in range(ticks):
        before = agents_of(world, goal=them["goal"], has_goal=stage != "door")
        world.advance(1)
        steps.append((before, them["granted"].copy()))
        turned_back = (them["preferred"] * before["wish"].conj()).real <= 0
        if stage == "door" and (turned_back != (them["goal"] != before["goal"])).any():
            break  # a library knows of a new trip only by its wish turning back, and here the two differ
    assert len(steps) >= 80
    return world.scene.ground.walls.segments, dt, steps


@cache
def champions(stage):
    return record(ufo_evo.load_brain("champion", "crowd"), stage, 100 if stage == "one point" else 240)


def share_that_matches(crowd, recording):
    walls, dt, steps = recording
    crowd.reset(walls)
    errors = []
    for before, velocities in steps:
        crowd.step(agents := before.copy(), dt)
        errors += (abs(agents["velocity"] - velocities) / agents["max_speed"])[agents["yields"] == 1].tolist()
    return np.mean(np.array(errors) < TOLERANCE)


@pytest.mark.parametrize("name", sorted(RECIPES.keys() - set(MAIN_RUNTIMES)))
def test_older_luas_pass_the_battery_and_the_four_cases(name, tmp_path):
    need(*RECIPES[name].programs)
    with closing(start(name, ufo_evo.load_brain("champion", "crowd"), tmp_path)) as crowd:
        for test, arguments in (
            (test_it_steers_as_the_simulation_does, ()),
            (test_it_goes_round_a_row_that_stands, ["goal"]),
            (test_those_sent_to_one_point_gather_and_rest, (3, 3.5)),
            (test_those_that_start_on_one_point_part_within_their_top_speed, ()),
            (test_it_steps_aside_for_a_player, (0, True)),
        ):
            crowd.reset()
            test(crowd, *arguments)


def test_it_steers_as_the_simulation_does(crowd):
    shares = {stage: share_that_matches(crowd, champions(stage)) for stage in ["door", *STAGES]}
    assert min(shares.values()) >= SHARE, shares


@pytest.mark.parametrize("name", MAIN_RUNTIMES)
@pytest.mark.parametrize(
    "shape",
    [{}, {"activation": "relu", "hidden": [5, 4], "bias": False}, {"activation": "tanh", "hidden": [3]}],
    ids=["flat", "relu", "tanh"],
)
def test_so_does_a_brain_of_another_shape(name, shape, tmp_path):
    need(*RECIPES[name].programs)
    brain = ufo_evo.evolve("crowd", seed=1, seconds=2, population=5, **shape).champion
    with closing(start(name, brain, tmp_path)) as crowd:
        assert share_that_matches(crowd, record(brain, "charge", 80)) >= SHARE


@pytest.mark.parametrize("by", ["goal", "wish"])
def test_it_goes_round_a_row_that_stands(crowd, by):
    agents = agents_at([-10, -2.2j, 0, 2.2j], goal=10, has_goal=by == "goal", yields=[1, 0, 0, 0])
    for _ in fly(crowd, agents, 33):
        agents["wish"] = 10 - agents["place"]
        assert least_gap(agents) >= 0
    assert abs(agents["place"][0] - 10) < 0.5
    assert agents["place"][1:].tolist() == [-2.2j, 0, 2.2j]


@pytest.mark.parametrize(("count", "farthest"), [(3, 3.5), (20, 8)])
def test_those_sent_to_one_point_gather_and_rest(crowd, count, farthest):
    agents = flown(crowd, agents_at(12 * np.exp(2j * np.pi * np.arange(count) / count), goal=0), 75)
    assert abs(agents["place"]).max() < farthest
    assert not agents["velocity"].any()


def test_those_that_start_on_one_point_part_within_their_top_speed(crowd):
    agents = agents_at([0] * 4)
    assert max(abs(agents["velocity"]).max() for _ in fly(crowd, agents, 6)) <= 1 + 1e-6
    assert least_gap(agents) >= -0.001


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


@pytest.mark.parametrize("name", ["C", "Mono"])
def test_a_steady_step_allocates_nothing(name, tmp_path):
    need(*RECIPES[name].programs)
    walls, dt, steps = champions("door")
    with closing(start(name, ufo_evo.load_brain("champion", "crowd"), tmp_path)) as crowd:
        crowd.reset(walls)
        allocated = [(crowd.step(before.copy(), dt), crowd.allocated)[1] for before, _ in steps]
    assert allocated[0] > 0 == sum(allocated[1:])


def test_the_header_is_clean_cpp_too_and_a_brain_may_be_too_large(cli):
    ufo_evo.evolve("crowd", seed=1, seconds=0, population=1, hidden=[100, 51]).champion.save("large.json")
    assert cli("export large.json --to lua").is_refusal("large.json", "hidden", "150", "smaller")
    need("g++")
    assert cli("export champion --scenario crowd --out crowd.h").status == 0
    Path("game.cpp").write_text('#include "crowd.h"\n#include "crowd.h"\n')
    subprocess.run(["g++", "-fsyntax-only", *STRICT, "game.cpp"], check=True)


def test_the_gdscript_parses_as_godot_4s(cli):
    parser = pytest.importorskip("gdtoolkit.parser").parser
    assert parser.parse(cli("export champion --scenario crowd --to gdscript").out).children


def test_every_language_has_a_runtime():
    assert {recipe.language for recipe in RECIPES.values()} == set(LANGUAGES)
    assert all(language.supports("crowd") for language in LANGUAGES.values())
