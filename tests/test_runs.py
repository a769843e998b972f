"""One battery over every scenario and every operator."""

from itertools import cycle

import numpy as np
import pytest

from tests.helpers import ONE_SPECIES, fingerprint, one_species, run_of, settings_of
from ufo_evo.evolution.crossover import CROSSOVERS
from ufo_evo.evolution.mutation import MUTATIONS
from ufo_evo.evolution.selection import SELECTIONS
from ufo_evo.network import ACTIVATIONS, MAX_WEIGHT
from ufo_evo.registry import SCENARIOS
from ufo_evo.runs import make_run

TABLES = {"selection": SELECTIONS, "crossover": CROSSOVERS, "mutation": MUTATIONS, "activation": ACTIVATIONS}
# This is long enough to breed. The sandbox's ticks cost most, and its first fleet dies soonest.
TICKS = dict.fromkeys(SCENARIOS, 950) | {"sandbox": 300}
# Each scenario's kernels apply the activation. The other operators know no scenario, so each runs in classic,
# where births are one by one, and in one other, by turns.
OTHERS = cycle(name for name in ONE_SPECIES if name != "classic")
OPERATORS = [
    (scenario, key, name)
    for key, table in TABLES.items()
    for name in table
    for scenario in (ONE_SPECIES if key == "activation" else ("classic", next(OTHERS)))
]


@pytest.mark.parametrize(("scenario", "key", "name"), OPERATORS)
def test_one_seed_gives_one_history_however_ticks_are_batched(scenario, key, name):
    hurry = {"pool_size": 12} if scenario == "classic" else {}
    singly, batched, ragged = (run_of(scenario, **{key: name} | hurry) for _ in range(3))
    for _ in range(TICKS[scenario]):
        singly.advance(1)
    batched.advance(TICKS[scenario])
    for end in np.sort(np.random.default_rng(0).integers(TICKS[scenario], size=40)).tolist():
        ragged.advance(end - ragged.ticks, ragged.generation + 1)
    ragged.advance(TICKS[scenario] - ragged.ticks)
    assert fingerprint(singly) == fingerprint(batched) == fingerprint(ragged)
    assert singly.generation >= (
        1 if singly.world.replacement.ends_one_by_one else 2
    )  # a race has no fixed length
    assert np.isfinite(singly.history.table()).all()


def test_another_seed_gives_another_history(scenario):
    assert not np.array_equal(run_of(scenario, seed=1).fleet.genes, run_of(scenario, seed=2).fleet.genes)


@pytest.mark.parametrize(
    "values", [{"population": 1}, {"population": 2}, {"hidden": []}, {"hidden": [4, 3, 5], "bias": False}]
)
def test_odd_shapes_and_sizes_run(scenario, values):
    run = run_of(scenario, **values)
    run.advance(TICKS[scenario])
    assert np.isfinite(run.champion().fitness)
    assert run.champion().genome.shape == (run.topology.size,)


def test_a_network_that_overflows_leaves_the_world_finite(scenario):
    run = run_of(scenario, hidden=[20] * 6, activation="none")
    run.adopt(
        np.random.default_rng(0).choice([-MAX_WEIGHT, MAX_WEIGHT], run.topology.size).astype(np.float32)
    )
    run.advance(100)
    assert np.isfinite(run.fleet.position).all()


def test_a_frozen_fleet_keeps_its_brains(scenario):
    run = run_of(scenario, frozen=True)
    genes = run.fleet.genes.copy()
    run.advance(TICKS[scenario])
    assert np.array_equal(run.fleet.genes, genes)
    assert run.generation == 0


@one_species
def test_the_living_count_for_the_championship(scenario):
    """In seek, once they have flown as long as a generation does."""
    run = run_of(scenario, **({"generation_seconds": 0} if scenario == "seek" else {}))
    run.advance(TICKS[scenario])
    run.fleet.fitness[3] = 1e6
    assert np.array_equal(run.fittest_life().genome, run.fleet.genes[:, 3])


@one_species
def test_evolution_goes_on_from_an_adopted_brain(scenario):
    run = run_of(scenario, mutation="none", champion_by="fitness")
    run.advance(TICKS[scenario])
    genome, best = run_of(scenario, seed=9).champion().genome, run.champion().fitness
    run.adopt(genome)
    assert run.champion().fitness >= best
    run.advance(TICKS[scenario])
    assert run.ga.pool.members
    assert (genome == run.fleet.genes.T).all()


def test_the_recipe_repeats_a_run_with_its_live_changes(scenario):
    run = run_of(scenario)
    run.advance(333)
    run.change(mutation="swap", mutation_chance=0.5)
    run.advance(1000)  # long enough for a lap of course, after which it breeds
    again, unchanged = make_run(run.first_settings), run_of(scenario)
    again.advance(run.ticks)
    unchanged.advance(run.ticks)
    assert fingerprint(again) == fingerprint(run) != fingerprint(unchanged)
    assert again.history.events[-1].text.endswith("to 0.5")


@one_species
def test_cma_gives_the_same_result_on_any_number_of_cores(scenario, few_puzzles):
    small = {"cma_candidates": 8, "trial_seconds": 1, "validate_every": 2, "validation_rounds": 2}
    settings = settings_of(scenario, optimizer="cma", **small)
    one, three = make_run(settings, jobs=1), make_run(settings, jobs=3)
    for _ in range(3):
        one.train_a_little()
        three.train_a_little()
    assert fingerprint(one) == fingerprint(three)
    assert np.array_equal(one.champion().genome, three.champion().genome)


def test_cma_learns_to_seek():
    run = run_of("seek", optimizer="cma")
    before = run.champion().fitness
    for _ in range(20):
        run.train_a_little()
    assert before < -300 < -100 < run.champion().fitness
