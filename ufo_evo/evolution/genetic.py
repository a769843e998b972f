"""The genetic algorithm: it keeps the fittest individuals in a pool, and breeds children from them."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ufo_evo.evolution.crossover import CROSSOVERS, copy_mother
from ufo_evo.evolution.custom import Custom, checked
from ufo_evo.evolution.mutation import MUTATIONS
from ufo_evo.evolution.pool import Individual, Pool, State, pack, unpack
from ufo_evo.evolution.selection import SELECTIONS
from ufo_evo.network import MAX_WEIGHT, Genome, Topology
from ufo_evo.settings import Settings


def random_genome(topology: Topology, settings: Settings, rng: Generator) -> Genome:
    genome = rng.uniform(-settings.weight_range, settings.weight_range, topology.size).astype(np.float32)
    genome[topology.biases] *= settings.bias_scale
    return genome


class GeneticAlgorithm:
    def __init__(
        self, topology: Topology, settings: Settings, rng: Generator, custom: Custom | None = None
    ) -> None:
        self.topology = topology
        self.rng = rng
        self.custom = {role: checked(role, function) for role, function in (custom or {}).items()}
        self.pool = Pool(settings.pool_size)
        self.founder: Genome | None = None  # a loaded brain, from which the run goes on evolving
        self.locked: dict[str, Genome] = {}  # the instincts that every child gets, whoever its parents are
        self.births = 0
        self.children_this_generation = 0
        self.on_parents: Callable[[int, int], None] = lambda first, second: None
        """Called with the ranks of each pair that is picked, so that the window can show a birth."""
        self.configure(settings)

    def configure(self, settings: Settings) -> None:
        self.settings = settings
        self.select = self.custom.get("selection", SELECTIONS[settings.selection](settings, self.pool))
        self.cross = self.custom.get("crossover", CROSSOVERS[settings.crossover](self.topology))
        self.mutate = self.custom.get("mutation", MUTATIONS[settings.mutation](settings, self.topology))

    def newcomer(self) -> Individual:
        """An individual without parents: a copy of the founder if there is one, or else random."""
        return self._born(self._random()) if self.founder is None else self._born(self.founder, family=1)

    def breed(self) -> Individual:
        """Select two parents, cross them, and perhaps mutate the child."""
        if len(self.pool.members) < 2:
            return self.newcomer()
        self.children_this_generation += 1
        if self.select is None:  # With selection "none", every child is random.
            return self._born(self._random())
        first, second = self.select(self.pool.fitness, self.rng)
        self.on_parents(first, second)
        mother, father = self.pool.members[first], self.pool.members[second]
        genome = self.cross(mother.genome, father.genome, self.rng)
        if is_mutated := self.mutate is not None and self.rng.random() < self.settings.mutation_chance:
            genome = self._mutated(genome)
        child = self._born(genome, mother.family)
        child.parents = (mother.serial, 0 if self.cross is copy_mother else father.serial)
        child.mutated = is_mutated
        return child

    def _mutated(self, genome: Genome) -> Genome:
        """Traits get noise of their own, since a step that suits a weight would hardly change a body."""
        assert self.mutate
        genome = self.mutate(genome, self.rng).clip(-MAX_WEIGHT, MAX_WEIGHT)
        traits, sigma = len(self.topology.gains), getattr(self.settings, "trait_sigma", 0)
        if traits and sigma and "mutation" not in self.custom:
            genome[-traits:] += self.rng.normal(0, sigma, traits)
        return genome

    @property
    def generation_is_over(self) -> bool:
        return self.children_this_generation > self.pool.size

    def state(self) -> State:
        founder = None if self.founder is None else Individual(self.founder)
        return {
            **pack("pool", *self.pool.members),
            **pack("founder", founder),
            "breeding_rng": self.rng.bit_generator.state,
            "births": self.births,
            "children_this_generation": self.children_this_generation,
        }

    def restore(self, state: State) -> None:
        self.pool.update([], unpack("pool", state))
        self.founder = next((one.genome for one in unpack("founder", state)), None)
        self.rng.bit_generator.state = state["breeding_rng"]
        self.births, self.children_this_generation = state["births"], state["children_this_generation"]

    def _random(self) -> Genome:
        return random_genome(self.topology, self.settings, self.rng)

    def _born(self, genome: Genome, family: int | None = None) -> Individual:
        for instinct, genes in self.locked.items():
            genome = genome.copy()
            genome[self.topology.genes_of(instinct)] = genes
        self.births += 1
        return Individual(genome, self.births, family=family or self.births)
