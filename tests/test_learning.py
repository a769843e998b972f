"""classic's default rules: a fleet that learns, goes on breeding, and has a top performer worth saving."""

import json
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import fingerprint, run_of, settings_of
from ufo_evo.evolution.pool import Individual, Pool
from ufo_evo.evolution.selection import SELECTIONS
from ufo_evo.runs.champion import Champions, pool_test
from ufo_evo.sim.fleet import FAMILY, SERIAL


def score_after(seconds, **values):
    runs = [run_of(seed=seed, **values) for seed in range(1, 8)]
    for run in runs:
        run.advance(60 * seconds)
    return np.median([run.recent()["seconds_per_death"] for run in runs])


def test_the_fleet_begins_in_chaos_and_soon_outlives_its_control():
    assert score_after(10) < 12
    assert score_after(120) > max(60, 5 * score_after(120, selection="none"))


@pytest.mark.parametrize("network", [{"hidden": []}, {"hidden": [10, 10]}, {"activation": "softsign"}])
def test_another_network_begins_as_restless(network):
    run = run_of(population=2000, sight=1, wall_sight=1, **network)
    assert 0.45 < run.fleet.wish.any(axis=0).mean() < 0.75
    assert settings_of(weight_range=0.5, **network).weight_range == 0.5


def test_the_pool_ranks_the_living_with_the_dead_and_holds_each_once():
    run = run_of()
    for _ in range(60):
        run.advance(150)
        serials = [member.serial for member in run.ga.pool.members]
        assert len(serials) == len(set(serials))
        assert (np.diff(run.ga.pool.fitness) <= 0).all()
    assert run.fleet.pedigree[SERIAL, run.fittest_slot()] in serials
    assert run.ga.pool.fitness[0] > run.fleet.fitness.max() - 6


def test_generations_keep_coming_when_nobody_dies_and_a_retirement_is_no_death(cli):
    summary = cli("train --brain champion --population 2 --mutation none --generations 3 --json").json
    assert (summary["generation"], summary["stall"]) == (3, None)
    assert summary["simulated_seconds"] == pytest.approx(3 * 41 * 5, abs=10)
    assert summary["recent"]["wall_deaths"] == summary["recent"]["collision_deaths"] == 0


def test_retirements_do_not_depend_on_batching_or_on_a_break(cli):
    whole, ragged = run_of(population=6), run_of(population=6)
    whole.advance(9000)
    for _ in range(9000 // 9):
        ragged.advance(9)
    assert fingerprint(whole) == fingerprint(ragged)
    cli("train --seed 1 --seconds 400 --out whole")
    cli("train --seed 1 --seconds 222.2 --out parts")
    cli("train --resume parts --seconds 400")
    for name in ("history.csv", "final.csv"):
        assert Path("whole", name).read_text() == Path("parts", name).read_text()


def test_the_father_is_the_member_most_like_the_mother_but_no_twin():
    pool = Pool(4)
    for fitness, gene in [(4, 0), (3, 9), (2, 0), (1, 1)]:
        pool.add(Individual(np.float32([gene]), fitness=fitness))
    select, rng = SELECTIONS["alike"](settings_of(tournament_size=1), pool), np.random.default_rng(0)
    assert {select(pool.fitness, rng) for _ in range(50)} == {(0, 3), (1, 3), (2, 3), (3, 0)}


def test_a_child_joins_its_mother_s_family():
    run, families = run_of(), {}
    for _ in range(1200):
        for serial, mother, _, _, family in run.fleet.pedigree.T.tolist():
            assert families.setdefault(serial, family) == families.get(mother, serial)
        run.advance(1)
    assert 1 < len(set(run.fleet.pedigree[FAMILY])) < 70


@pytest.mark.real_test_flights
def test_the_top_performer_is_the_same_everywhere_and_beats_standing_still(cli):
    summary = cli("train --seed 2 --seconds 300 --out a --json").json
    result = ufo_evo.evolve(seed=2, seconds=300)
    assert np.array_equal(result.champion.weights, ufo_evo.load_brain("a").weights)
    origin = json.loads(Path("a/champion.json").read_text())["origin"]
    assert 3 * origin["test_deaths"] < origin["still_deaths"] == summary["still_deaths"]
    ours, still = (ufo_evo.evaluate(pilot, trials=1)["score"] for pilot in (result, "still"))
    assert ours > 3 * still


@pytest.mark.real_test_flights
def test_the_test_passes_over_a_long_life_that_drifts():
    s = settings_of(hidden=[])
    dodger = np.float32([[-9, 0, 0, 9, -9, 0, 0, 0], [0, -9, 0, 0, 0, 9, -9, 0]])
    drifter = dodger * [1, 1, 1, 0, 0, 0, 0, 1] + [0, 0, 0, 0, 0, 0, 0, 3.1]  # 2 px/s, and blind to walls
    rivals = [Individual(np.float32(genes).ravel()) for genes in (drifter, 0 * dodger, dodger)]
    winner = pool_test(s, 0, rivals, flights=300).winner(Champions(), lambda: False)
    assert winner.genome is rivals[2].genome


def test_the_test_changes_no_history_and_a_user_s_fitness_needs_none():
    asked, left = run_of(), run_of()
    for _ in range(5):
        asked.advance(200)
        asked.champion()
    left.advance(1000)
    assert fingerprint(asked) == fingerprint(left)
    result = ufo_evo.evolve(seed=1, generations=2, fitness=lambda ufo: ufo.distance)
    assert result.champion._origin["fitness"] >= result.history[-1]["best_fitness"]
