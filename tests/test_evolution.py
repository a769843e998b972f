from collections import Counter

import numpy as np
import pytest

from tests.helpers import settings_of
from ufo_evo.evolution.crossover import CROSSOVERS
from ufo_evo.evolution.genetic import GeneticAlgorithm, random_genome
from ufo_evo.evolution.mutation import MUTATIONS
from ufo_evo.evolution.pool import Individual, Pool
from ufo_evo.evolution.selection import SELECTIONS
from ufo_evo.network import MAX_WEIGHT, Topology

TOPOLOGY = Topology((7, 10, 10, 2))
DRAWS = 20_000


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def shares(items, size):
    return np.bincount(items, minlength=size) / len(items)


def ga_with_pool(rng, **values):
    ga = GeneticAlgorithm(TOPOLOGY, settings_of(**values), rng)
    for fitness in range(1, 41):
        member = ga.newcomer()
        member.fitness = fitness
        ga.pool.add(member)
    return ga


def test_the_tables_hold_exactly_the_choices_of_the_settings():
    for key, table in {"selection": SELECTIONS, "crossover": CROSSOVERS, "mutation": MUTATIONS}.items():
        assert tuple(table) == settings_of().choices(key)


def test_the_pool_keeps_the_best_and_a_tie_favours_the_earlier():
    pool = Pool(3)
    for serial, fitness in enumerate([1, 5, 3, 5, 2]):
        pool.add(Individual(np.float32([serial]), serial, fitness=fitness))
    assert [member.serial for member in pool.members] == [1, 3, 2]
    assert pool.average == pytest.approx(13 / 3)
    assert pool.diversity == pytest.approx(np.std([1, 2, 3]))
    assert not pool.admits(3)


def test_roulette_is_proportional_to_fitness_without_replacement(rng):
    select, chance = SELECTIONS["roulette"](settings_of(), Pool(2)), np.array([0.4, 0.3, 0.2, 0.1])
    first, second = np.array([select(chance * 10, rng) for _ in range(DRAWS)]).T
    after = [sum(chance[i] * chance[j] / (1 - chance[i]) for i in range(4) if i != j) for j in range(4)]
    np.testing.assert_allclose(shares(first, 4), chance, atol=0.012)
    np.testing.assert_allclose(shares(second, 4), after, atol=0.012)


@pytest.mark.parametrize(
    "fitness", [[0, 0, 0], [-1, -5, -90], [4, 0, -4], [3, 0, 0], [-7, -7, -7], [1e300, 1, 1]]
)
@pytest.mark.parametrize("name", ["roulette", "tournament", "best"])
def test_any_fitness_gives_two_different_parents_and_never_favours_the_worst(name, fitness, rng):
    select = SELECTIONS[name](settings_of(), Pool(2))
    pairs = np.array([select(np.array(fitness, float), rng) for _ in range(2000)])
    assert (pairs[:, 0] != pairs[:, 1]).all()
    assert set(pairs.flat) <= {0, 1, 2}
    assert shares(pairs[:, 0], 3)[0] >= shares(pairs[:, 0], 3)[2] - 0.05


def test_a_tournament_is_the_best_of_three(rng):
    select = SELECTIONS["tournament"](settings_of(tournament_size=3), Pool(2))
    first = [select(np.arange(5.0)[::-1], rng)[0] for _ in range(DRAWS)]
    np.testing.assert_allclose(shares(first, 5), -np.diff((np.arange(5, -1, -1) / 5) ** 3), atol=0.012)


@pytest.mark.parametrize(
    ("name", "places"),
    [
        ("neuron", [*range(8, 81, 8), *range(91, 202, 11)]),
        ("before_bias", [*range(7, 80, 8), *range(90, 212, 11)]),
    ],
)
def test_a_crossover_cuts_once_and_evenly_at_its_places(rng, name, places):
    cross, cuts = CROSSOVERS[name](TOPOLOGY), Counter()
    for _ in range(DRAWS):
        child = cross(np.zeros(212, np.float32), np.ones(212, np.float32), rng)
        assert (np.diff(child) >= 0).all()
        cuts[int(child.argmax())] += 1
    assert sorted(cuts) == places
    np.testing.assert_allclose(list(cuts.values()), DRAWS / len(places), rtol=0.12)


def test_uniform_crossover_tosses_a_coin_for_each_gene(rng):
    cross = CROSSOVERS["uniform"](TOPOLOGY)
    children = np.array([cross(np.zeros(212), np.ones(212), rng) for _ in range(2000)])
    np.testing.assert_allclose(children.mean(axis=0), 0.5, atol=0.05)
    assert children.sum(axis=1).var() == pytest.approx(212 / 4, rel=0.1)


def test_swap_makes_0_to_105_swaps_of_two_different_genes(rng):
    swap, genome = MUTATIONS["swap"](settings_of(), None), np.arange(212, dtype=np.float32)
    children = np.array([swap(genome, rng) for _ in range(5000)])
    assert (np.sort(children) == genome).all()
    in_place = np.mean(1 / 212 + 211 / 212 * (1 - 2 / 211) ** np.arange(106))
    assert (children == genome).mean() == pytest.approx(in_place, abs=0.008)
    assert (children == genome).all(axis=1).mean() == pytest.approx(1 / 106, abs=0.004)
    unchanged = [(swap(genome[:4], rng) == genome[:4]).all() for _ in range(4000)]
    assert np.mean(unchanged) == pytest.approx(0.5, abs=0.03)  # one swap always changes something


def test_mixed_flips_redraws_grows_and_shrinks_at_the_stated_rates(rng):
    genes = MUTATIONS["mixed"](settings_of("seek"), None)(np.full(200_000, 1000, np.float32), rng)
    kinds = [genes == -1000, abs(genes) <= 1, genes > 1000, (genes > 1) & (genes < 1000), genes == 1000]
    np.testing.assert_allclose([kind.mean() for kind in kinds], [0.04, 0.04, 0.1, 0.1, 0.72], atol=0.003)
    assert genes[kinds[2]].mean() == pytest.approx(1500, rel=0.01)
    assert genes[kinds[3]].mean() == pytest.approx(500, rel=0.02)


def test_gaussian_has_the_stated_rate_and_spread(rng):
    genes = MUTATIONS["gaussian"](settings_of(), Topology((1, 1)))(np.zeros(100_000, np.float32), rng)
    assert (genes != 0).mean() == pytest.approx(0.4, abs=0.005)
    assert genes[genes != 0].std() == pytest.approx(0.3, rel=0.02)


def test_one_child_in_ten_is_mutated_and_the_parents_are_untouched(rng):
    ga = ga_with_pool(rng)
    before = [member.genome.copy() for member in ga.pool.members]
    assert np.mean([ga.breed().mutated for _ in range(5000)]) == pytest.approx(0.1, abs=0.012)
    assert np.array_equal(before, [member.genome for member in ga.pool.members])


def test_a_generation_passes_with_the_41st_child(rng):
    ga = ga_with_pool(rng)
    assert [bool(ga.breed()) and ga.generation_is_over for _ in range(41)] == [False] * 40 + [True]


def test_without_selection_or_parents_a_child_is_random(rng):
    for ga in (ga_with_pool(rng, selection="none"), GeneticAlgorithm(TOPOLOGY, settings_of(), rng)):
        children = [ga.breed() for _ in range(100)]
        assert {child.parents for child in children} == {(0, 0)}
        assert np.std([child.genome for child in children]) == pytest.approx(
            ga.settings.weight_range / 3**0.5, rel=0.02
        )


def test_weights_cannot_grow_past_what_a_brain_file_holds(rng):
    ga = ga_with_pool(rng, mutation="mixed", mutation_chance=1.0, grow_limit=100.0)
    for member in ga.pool.members:
        member.genome[:] = MAX_WEIGHT
    assert ga.breed().genome.max() == MAX_WEIGHT


def test_bias_scale_shrinks_new_biases_and_their_mutations(rng):
    topology, s = Topology((1, 5000)), settings_of(bias_scale=0.1, mutation_rate=1.0, weight_range=1.0)
    noise = MUTATIONS["gaussian"](s, topology)(np.zeros(topology.size, np.float32), rng)
    for genome in (random_genome(topology, s, rng), noise):
        weights, biases = genome.reshape(-1, 2).std(axis=0)
        assert biases / weights == pytest.approx(0.1, rel=0.1)
