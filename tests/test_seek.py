import numpy as np
import pytest

import ufo_evo
from tests.helpers import run_of


def test_turning_straight_at_the_target_scores_what_the_rule_sheet_says():
    run = run_of("seek")
    run.scenario.baselines["straight"](run.world).fly(299)
    run.world.advance(1)
    assert run.fleet.fitness[0] == pytest.approx(-68.6, abs=0.1)


def test_the_fittest_stays_and_the_others_are_its_mutated_copies():
    run = run_of("seek")
    run.advance(100)
    slot = run.fittest_slot()
    fittest = run.fleet.individual(slot, 0)
    run.end_generation()
    assert run.generation == 1
    assert np.array_equal(run.fleet.genes[:, slot], fittest.genome)
    assert np.delete(run.fleet.pedigree[1:4], slot, axis=1).T.tolist() == [[fittest.serial, 0, 1]] * 9
    assert {ufo.position for ufo in run.fleet} == {(384, 192)}
    assert not run.fleet.heading.any()


def test_the_timer_can_be_turned_off():
    run = run_of("seek", generation_seconds=0)
    run.advance(2000)
    assert run.generation == 0


def test_30_generations_reach_minus_70_and_unseen_targets():
    results = [ufo_evo.evolve("seek", seed=seed, generations=30) for seed in range(1, 11)]
    assert sum(result.history[-1]["best_fitness"] >= -70 for result in results) >= 9
    assert np.median([ufo_evo.evaluate(result.champion)["reached_percent"] for result in results]) > 90
