import numpy as np
import pytest

import ufo_evo
from tests.helpers import run_of, settings_of
from ufo_evo.analysis.evaluate import Exam
from ufo_evo.scenarios.traffic.tick import DELIVERIES, WALL_CONTACTS
from ufo_evo.scenarios.traffic.world import Traffic
from ufo_evo.sim.vacancies import NOWHERE, Vacancies
from ufo_evo.store.config import make_setup
from ufo_evo.world.pilots import Pilot

HELD_OUT = ("ring", "streams")


@pytest.fixture
def champion():
    return ufo_evo.load_brain("champion", "traffic")


def distances(fleet):
    """(UFO, other), infinite from a UFO to itself."""
    return np.hypot(*(fleet.position[:, None] - fleet.position[:, :, None])) + np.diag([np.inf] * len(fleet))


@pytest.mark.parametrize("layout", settings_of("traffic").choices("layout"))
@pytest.mark.parametrize("population", [1, 30, 200])
def test_starts_and_waypoints_keep_their_distances(layout, population):
    run = run_of("traffic", layout=layout, population=population)
    fleet = run.fleet
    assert distances(fleet).min() >= 55.999
    assert run.settings.wall_distances(fleet.position).min() >= 59.999
    assert run.settings.wall_distances(fleet.waypoint).min() >= 99.999


def test_a_brain_knows_nothing_of_ufos_out_of_sight_or_of_others_waypoints():
    run = run_of("traffic", population=200)
    run.advance(100)
    world, fleet = run.world, run.fleet
    slot = int((distances(fleet) < 100).sum(axis=1).argmax())
    distance = distances(fleet)[slot]
    world.observe()
    alone = world.excerpt([slot, *(distance < 100).nonzero()[0]])
    alone.fleet.waypoint[:, 1:], alone.fleet.genes[:, 1:] = 0, 0
    alone.observe()
    assert np.array_equal(alone.wished_velocity(0), world.wished_velocity(slot))


def test_a_brain_of_zeros_does_no_steering():
    world = run_of("traffic", frozen=True).world
    Pilot(world).fly(60)
    assert not world.fleet.velocity.any()


def test_the_fast_path_for_clones_changes_nothing(champion):
    values = {"frozen": True, "population": 200, "hidden": list(champion.layers[1:-1])}
    fast, slow = (run_of("traffic", **values).world for _ in range(2))
    for world in (fast, slow):
        Pilot(world, champion.weights)
    slow.use(slow.fleet)  # which forgets that they are clones
    assert (fast.pairs.clones, slow.pairs.clones) == (True, False)
    assert fast.advance(200) == slow.advance(200)
    assert np.array_equal(fast.fleet.position, slow.fleet.position)


def test_flying_straight_gives_what_the_rule_sheet_says():
    score = ufo_evo.evaluate("straight", scenario="traffic", trials=2)
    assert score["deliveries_per_minute"] == pytest.approx(7.0, abs=0.25)
    assert score["contacts_per_1000"] == pytest.approx(3260, rel=0.1)


def test_three_minutes_of_live_evolution_turn_chaos_into_traffic():
    run = run_of("traffic")
    run.advance(10 * 60)
    before = run.recent()
    run.advance(170 * 60)
    assert run.recent()["deliveries_per_minute"] > 2 * before["deliveries_per_minute"]
    assert run.recent()["contacts_per_1000"] < before["contacts_per_1000"] / 5


@pytest.mark.parametrize(("population", "times_orca", "most_contacts"), [(80, 1, 5), (200, 2, 100)])
def test_the_champion_beats_orca(champion, population, times_orca, most_contacts):
    pytest.importorskip("pyrvo")
    ours, orca = (ufo_evo.evaluate(pilot, population=population, trials=1) for pilot in (champion, "orca"))
    assert orca["contacts_per_1000"] <= 5
    assert orca["deliveries_per_minute"] >= {80: 5.7, 200: 1.8}[population]  # a weakened rival proves nothing
    assert ours["deliveries_per_minute"] >= times_orca * orca["deliveries_per_minute"]
    assert ours["contacts_per_1000"] <= most_contacts
    assert ours["wall_contacts"] == 0
    assert population == 200 or ours["mean_acceleration"] <= 2 * orca["mean_acceleration"]


def test_training_never_sees_the_held_out_layouts():
    rng = np.random.default_rng(0)
    seen = {one.layout for _ in range(30) for one in Traffic.training_episodes(settings_of("traffic"), rng)}
    assert seen == set(settings_of("traffic").choices("layout")) - set(HELD_OUT)


@pytest.mark.parametrize("layout", HELD_OUT)
@pytest.mark.parametrize("population", [2, 4, 16, 36, 80])
def test_the_champion_does_not_deadlock(champion, layout, population):
    world = Exam.of(
        make_setup(("", {"brain": champion, "layout": layout, "population": population})).settings
    ).world(0)
    Pilot(world, champion.weights).fly(60 * 60)
    assert world.fleet.counters[DELIVERIES].min() >= 1
    assert world.fleet.counters[WALL_CONTACTS].sum() == 0


def test_the_grid_finds_room_where_testing_everyone_does():
    rng, size = np.random.default_rng(1), np.array([900, 500])
    position = rng.uniform(-100, size + 100, (70, 2)).T.astype(np.float32, order="C")  # some have strayed
    position[:, :10] = NOWHERE
    vacancies, answers = Vacancies(position, tuple(size), 56), set()
    for _ in range(2000):
        slot, spot = int(rng.integers(70)), rng.uniform(0, size)
        room = np.hypot(*(np.delete(position, slot, axis=1) - spot[:, None])).min() >= 56
        assert vacancies.has_room(slot, spot) == room
        answers.add(room)
        vacancies.move(slot, spot)
    assert answers == {True, False}


def test_the_exam_breaks_the_symmetry_that_would_deadlock_orca():
    pytest.importorskip("pyrvo")
    assert ufo_evo.evaluate("orca", layout="ring", population=36, trials=1)["deliveries_per_minute"] > 3.5


def test_the_shortest_trials_allowed_can_be_flown():
    assert ufo_evo.evolve(
        "traffic", optimizer="cma", trial_seconds=0.1, validation_rounds=1, generations=1
    ).history
