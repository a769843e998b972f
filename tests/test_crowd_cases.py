"""What people report of other crowd libraries, each with others of its kind. Lengths are in radii."""

import numpy as np
import pytest

import ufo_evo
from tests.helpers import settings_of
from ufo_evo.maps.grid import Map
from ufo_evo.scenarios.crowd.agents import DELIVERIES
from ufo_evo.scenarios.crowd.scenario import Crowd, open_floor, two_rooms
from ufo_evo.scenarios.crowd.scene import Role, Scene
from ufo_evo.world.pilots import Pilot

RADIUS, SPEED = 12, 72


class Stage:
    """An open floor with its middle at 0, flown by the shipped brain. Time is in moments."""

    def __init__(self, *roles, size=(120, 120), tick_rate=40):
        self.middle = complex(*size) / 2
        roles = [
            Role(
                self.px(start),
                None if goal is None else self.px(goal),
                radius * RADIUS,
                speed * SPEED,
                *others,
            )
            for start, goal, radius, speed, *others in roles
        ]
        brain = ufo_evo.load_brain("champion", "crowd")
        values = {"population": len(roles), "hidden": list(brain.layers[1:-1]), "tick_rate": tick_rate}
        scene = Scene.staged(Map(open_floor(*size)), RADIUS, roles)
        self.world = Crowd(settings_of("crowd", frozen=True, **values), np.random.default_rng(0), scene)
        self.pilot = Pilot(self.world, brain.weights)

    def px(self, point):
        return (point + self.middle) * RADIUS

    def fly(self, moments):
        self.pilot.fly(self.world.settings.ticks(moments * RADIUS / SPEED))
        return self

    @property
    def places(self):
        return (1, 1j) @ self.world.fleet.position / RADIUS - self.middle

    @property
    def speeds(self):
        return np.hypot(*self.world.fleet.velocity) / SPEED

    def film(self, moments):
        """Returns the places, velocities and headings, each as (tick, agent)."""
        fleet, frames = self.world.fleet, []
        for _ in range(self.world.settings.ticks(moments * RADIUS / SPEED)):
            self.pilot.fly(1)
            frames.append((self.places, (1, 1j) @ fleet.velocity / SPEED, fleet.agents["heading"].copy()))
        return map(np.array, zip(*frames, strict=True))

    def count(self, name):
        return self.world.counts(self.world.fleet.totals())[name]


def agent(start, goal=None, radius=1, speed=1, yields=True, priority=0, target=None):
    return start, goal, radius, speed, yields, priority, target


def block(columns, rows, spacing):
    slots = spacing * (np.arange(columns)[:, None] + 1j * np.arange(rows)).ravel()
    return slots - slots.mean()


def posts(places):
    return [agent(place, yields=False) for place in places]


ROWS = {
    "three": ([-2.2j, 0, 2.2j], 30),
    "one": ([0], 25),
    "gaps too narrow": (3.9j * np.arange(-2, 3), 45),
    "long": (2.2j * np.arange(-10, 11), 80),
    "slanted": (2.2 * np.exp(1.1j) * np.arange(-6, 7), 80),
    "a cup": (-3 + 6 * np.exp(1j * np.linspace(-1.7, 1.7, 10)), 60),
    "a deep cup": (
        [*(2.2j * np.arange(-3, 4)), *(side * 6.6j - 2.2 * k for side in (1, -1) for k in range(1, 10))],
        150,
    ),
}


@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("tick_rate", [10, 60])
def test_it_goes_round_a_row_that_stands(row, tick_rate):
    places, moments = ROWS[row]
    stage = Stage(agent(-10, 10), *posts(places), tick_rate=tick_rate).fly(moments)
    assert (stage.world.not_arrived, stage.count("touches")) == (0, 0)
    np.testing.assert_allclose(stage.places[1:], places, atol=1e-3)


@pytest.mark.parametrize("side", [1, -1])
def test_it_finds_the_open_end_of_a_row_that_meets_the_wall(side):
    row = posts(side * 1j * (14 - 2.2 * np.arange(11)))
    assert Stage(agent(-10 + side * 8j, 10 + side * 8j), *row, size=(40, 30)).fly(120).world.not_arrived == 0


@pytest.mark.parametrize(("count", "farthest"), [(2, 3), (3, 3.5), (20, 8), (60, 14)])
@pytest.mark.parametrize("shape", ["ring", "line", "block"])
def test_those_sent_to_one_point_gather_closely_and_come_to_rest(count, farthest, shape):
    slots = np.arange(count)
    starts = {
        "ring": max(10, 0.5 * count) * np.exp(2j * np.pi * slots / count),
        "line": -10 - 2.4 * (slots % 20) + 2.4j * (slots // 20),
        "block": 20 + 3 * (slots % 6) + 3j * (slots // 6),
    }[shape]
    stage = Stage(*(agent(start, 0) for start in starts)).fly(100 + 2 * count)
    assert abs(stage.places).max() < farthest
    assert abs(stage.places).min() < 2
    assert not stage.speeds.any()


@pytest.mark.parametrize("count", [1, 8])
def test_they_gather_round_one_who_stands_on_their_goal(count):
    stage = Stage(*(agent(-10 + 3j * slot, 0) for slot in range(count)), *posts([0])).fly(100)
    assert abs(stage.places).max() < 5.5
    assert not stage.speeds.any()


@pytest.mark.parametrize("count", [2, 4, 30])
@pytest.mark.parametrize("goal", [None, 30])
def test_those_that_start_on_one_point_part_within_their_top_speed(count, goal):
    stage = Stage(*[agent(0, goal, radius=1 + slot % 3 / 4) for slot in range(count)])
    for _ in range(20 + 7 * count):
        assert stage.fly(0.15).speeds.max() <= 1 + 1e-6
    radii = stage.world.fleet.agents["radius"] / RADIUS
    gaps = abs(stage.places - stage.places[:, None]) - radii - radii[:, None]
    assert gaps[~np.eye(count, dtype=bool)].min() >= 0


@pytest.mark.parametrize("goal", [None, 40, -40, 30j])
@pytest.mark.parametrize(
    ("speed", "radius", "offset"), [(1.5, 1, 0), (1.5, 1, 0.7), (1.5, 2, 0), (2.5, 1, 0)]
)
@pytest.mark.parametrize("tick_rate", [10, 60])
def test_it_steps_aside_for_a_player_who_comes_dead_ahead(goal, speed, radius, offset, tick_rate):
    player = agent(20 + offset * 1j, -55 + offset * 1j, radius, speed, yields=False)
    stage = Stage(agent(0, goal), player, tick_rate=tick_rate).fly(65)
    assert stage.count("touches") == 0
    assert abs(stage.places[0] - (goal or 0)) < 0.5


@pytest.mark.parametrize("side", [1, -1])
def test_beside_a_wall_it_steps_to_the_side_that_has_room(side):
    player = agent(20 + side * 3.5j, -25 + side * 3.5j, speed=1.5, yields=False)
    assert Stage(agent(side * 3.9j), player, size=(60, 10)).fly(30).count("touches") == 0


def test_an_idle_crowd_is_exactly_still_and_returns_to_that():
    homes = [complex(x, y) * 2.6 for x in range(-3, 4) for y in range(-3, 4)]
    stage = Stage(*map(agent, homes), agent(-30, 30)).fly(10)
    assert not stage.speeds[:-1].any()
    assert not stage.fly(200).speeds.any()
    np.testing.assert_allclose(stage.places, [*homes, 30], atol=0.3)


def reversals(speeds):
    """Returns how often in a moment an agent's speed, given as (tick, agent), changes sides."""
    changes = [np.count_nonzero(np.diff(np.sign(its[abs(its) > 0.01]))) for its in speeds.T]
    return np.mean(changes) / (0.15 * len(speeds))


@pytest.mark.parametrize("yields", [True, False])
@pytest.mark.parametrize("speed", [0, 0.17, 0.4])
def test_a_horde_surrounds_its_target_and_keeps_calmly_in_touch(speed, yields):
    target = agent(-40, 55 if speed else None, speed=speed or 1, yields=yields)
    stage = Stage(target, *(agent(-40 + 25j + start, target=0) for start in block(10, 6, 3))).fly(60)
    places, velocities, headings = stage.film(120)
    ways = places[:, :1] - places[:, 1:]
    assert (abs(ways).min(axis=1) < 2.2).all()
    assert np.histogram(np.angle(ways[-1]), 4, (-np.pi, np.pi))[0].min() >= 5
    assert reversals((velocities[:, 1:] * abs(ways) / ways).imag) < 0.1 / 6
    assert abs(np.diff(np.unwrap(headings, axis=0), axis=0)).max() < 0.3
    assert abs(places[-1, 0] - (-40 + 180 * speed)) < 3  # it neither flees nor is held
    assert stage.count("overlaps") == 0


def test_two_who_chase_each_other_meet_and_stand():
    stage = Stage(agent(-10, target=1), agent(10 + 3j, speed=0.6, target=0)).fly(60)
    assert abs(np.diff(stage.places)) < 2.1
    assert not stage.speeds.any()


def test_the_heading_follows_the_way_and_is_kept_at_rest():
    stage = Stage(agent(0, -20 + 20j))
    for moments in (10, 60):
        assert stage.fly(moments).world.fleet.agents["heading"] == pytest.approx(0.75 * np.pi, abs=0.01)
    assert not stage.speeds.any()


@pytest.mark.parametrize("offset", [0, 1j])
def test_a_scout_goes_round_an_idle_tank(offset):
    stage = Stage(agent(0, radius=3, priority=1), agent(-15 + offset, 15, speed=1.5))
    places, _, _ = stage.film(50)
    assert not places[:, 0].any()
    assert stage.world.not_arrived == 0


@pytest.mark.parametrize("spacing", [2.5, 5])
def test_a_tank_goes_straight_through_infantry(spacing):
    homes = block(6, 6, spacing) + 0.4j
    stage = Stage(agent(-30, 50, radius=3, speed=0.7, priority=2), *(agent(it, priority=1) for it in homes))
    places, _, _ = stage.film(90)
    assert abs(places[:, 0].imag).max() < 0.01
    assert places[-1, 0].real > 28
    np.testing.assert_allclose(stage.fly(100).places[1:], homes, atol=0.3)
    assert stage.count("overlaps") == 0


@pytest.mark.parametrize("spacing", [2.25, 2.5, 3])
def test_a_formation_comes_to_rest_on_its_slots(spacing):
    small, large = block(9, 10, spacing), block(5, 8, 2 * spacing)
    stage = Stage(*map(agent, small), *(agent(it - 30, it + 28, radius=2) for it in large)).fly(360)
    np.testing.assert_allclose(stage.places, [*small, *(large + 28)], atol=0.4)
    assert not stage.speeds.any()


def test_large_agents_get_their_turn_at_a_crowded_door():
    brain, door = ufo_evo.load_brain("champion", "crowd"), Map(two_rooms(14, 20, 1, 1))
    values = {"map": door.text, "cell": 30, "population": 130, "tick_rate": 50}
    settings = settings_of("crowd", frozen=True, hidden=list(brain.layers[1:-1]), radius_spread=1, **values)
    world = Crowd(settings, np.random.default_rng(0))
    world.fleet.agents["radius"][20:] = 5.5
    Pilot(world, brain.weights).fly(settings.ticks(300))
    assert world.fleet.counters[DELIVERIES].min() >= 2  # so each has passed the door
