"""A search near a brain's weights, by CMA-ES, on fresh trials and on replays of its failures."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ufo_evo.evolution.cma import CmaOptimiser
from ufo_evo.jobs import ShouldStop, in_parallel
from ufo_evo.mending.clips import Clip
from ufo_evo.network import Floats, Genome, NeuralNetwork
from ufo_evo.registry import scenario_of
from ufo_evo.runs.trials import as_genome, fly_episode
from ufo_evo.scenario import Scenario
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles

MOST_WEIGHTS = 1000  # In a larger brain, only this many weights nearest the outputs may change.
MOST_DIRECTIONS = 40
MOST_INPUTS = 300
NUDGE = 0.01
WEAK = 0.03  # A direction with less than this share of the strongest effect is scaled up no further.
NEGLIGIBLE = 1e-3  # A direction with less than this share of the strongest effect is dropped.
CANDIDATES = 16
REPLAYS = 8  # in a generation
MEMORY = 64  # clips; older ones are of habits that the search has left behind
STEPS = (0.01, 0.03, 0.1, 0.3)  # the first step sizes that are tried for CMA-ES
VARIATIONS = 8
AVERAGED = 8  # generations


def sensed(slots: Iterable[tuple[Scenario, int]]) -> Floats:
    """Returns the inputs (sample, input) that the networks in these slots are given."""
    rows = np.concatenate(
        [world.excerpt(np.roll(range(len(world.fleet)), -slot).tolist()).senses() for world, slot in slots]
    )
    return rows[:: len(rows) // MOST_INPUTS + 1]


def directions(network: NeuralNetwork, inputs: Floats) -> Doubles:
    """Returns (direction, gene). A unit step on any changes the outputs for `inputs` by about their size.

    A step of one size in every weight changes some habits wildly and others hardly at all. A search along
    these directions is gentler, and has few dimensions however large the brain is.
    """
    topology, genome = network.topology, network.genome
    weights = topology.size - len(topology.gains)
    free = range(max(weights - MOST_WEIGHTS, 0), weights)
    if not len(inputs):
        inputs = np.eye(topology.layers[0], dtype=np.float32)

    def outputs(gene: int, change: float) -> Floats:
        nudged = genome.copy()
        nudged[gene] += change
        return NeuralNetwork(topology, nudged)(inputs).ravel()

    with np.errstate(all="ignore"):  # huge weights overflow
        effects = np.array([outputs(gene, NUDGE) - outputs(gene, -NUDGE) for gene in free]) / (2 * NUDGE)
        effects, usual = (np.nan_to_num(one).astype(float) for one in (effects, network(inputs)))
    vectors, strengths, _ = np.linalg.svd(effects, full_matrices=False)
    if strengths[0]:
        count = min(np.count_nonzero(strengths > NEGLIGIBLE * strengths[0]), MOST_DIRECTIONS)
        size = max(float(np.linalg.norm(usual)), 0.1 * usual.size**0.5)
        vectors = vectors[:, :count] * size / np.maximum(strengths[:count], WEAK * strengths[0])
    steps = np.zeros((min(vectors.shape[1], MOST_DIRECTIONS), topology.size))
    steps[:, free] = vectors.T[:MOST_DIRECTIONS]
    gains = np.zeros((len(topology.gains), topology.size))
    gains[:, weights:] = np.diag(np.maximum(abs(genome[weights:]), 0.1))
    return np.concatenate([steps, gains])


class LocalSearch:
    def __init__(self, settings: Settings, genome: Genome, steps: Doubles, rng: Generator, jobs: int) -> None:
        """`steps` (direction, gene) are the directions in which the search may move from `genome`."""
        self.settings, self.scenario = settings, scenario_of(settings)
        self.origin, self.directions, self.rng, self.jobs = genome, steps, rng, jobs
        self.cure: Callable[[Genome], Genome] = lambda genome: genome
        self.clips: list[Clip] = []
        self.focus: list[Clip] = []
        """A clip that must be mended, and then its variations."""
        self.cma: CmaOptimiser | None = None
        self.means: deque[Doubles] = deque(maxlen=AVERAGED)

    def genome_at(self, place: Doubles) -> Genome:
        return self.cure(as_genome(self.origin + place[: len(self.directions)] @ self.directions))

    @property
    def genome(self) -> Genome:
        """The average of the last few generations' means, since noise makes each wander around the best."""
        return self.genome_at(np.mean(self.means, axis=0))

    def focus_on(self, clip: Clip) -> None:
        """Trains on `clip`, and on variations in which a slightly different brain flies its first part."""
        close_up = clip.close_up()
        self.focus = [close_up if close_up.repeats() else clip]
        for _ in range(VARIATIONS):
            replay = close_up.replay(self.genome_at(self.rng.normal(0, STEPS[-1], len(self.directions))))
            replay.advance(int(self.rng.uniform(0, clip.ticks / 4)))
            if not replay.is_over and not replay.world.fleet.outcome.any():
                self.focus.append(replace(close_up, start=replay.world))

    def advance(self) -> None:
        """Runs one generation of CMA-ES."""
        cma = self.cma = self.cma or self._begin()
        places = cma.ask()
        cma.tell(places, self._merits(places))
        self.means.append(cma.mean)

    def _begin(self) -> CmaOptimiser:
        """Starts CMA-ES with the step whose best samples do best: small for a good brain, else large."""
        dimensions = max(len(self.directions), 2)  # the fewest that the library takes
        tries = np.multiply.outer(STEPS, self.rng.normal(size=(CANDIDATES, dimensions)))
        merits = np.sort(self._merits(tries.reshape(-1, dimensions)).reshape(len(STEPS), -1))
        step = STEPS[merits[:, -CANDIDATES // 4 :].mean(axis=1).argmax()]
        cma = CmaOptimiser(np.zeros(dimensions), step, CANDIDATES)
        cma.seed(int(self.rng.integers(2**32)))
        return cma

    def _merits(self, places: Doubles) -> Doubles:
        """Scores each candidate. Trials and replays count alike; in a replay, not failing beats fitness."""
        trials = self.scenario.mending_trials(self.settings, self.rng)
        starts = list(map(self.scenario, trials, self.rng.spawn(len(trials))))
        clips = self.focus[:1] + self._sample(self.focus[1:], REPLAYS // 2 - 1)
        clips += self._sample(self.clips[-MEMORY:], REPLAYS - len(clips))

        def fly(genome: Genome, should_stop: ShouldStop) -> tuple[float, list[tuple[float, float]]]:
            score = sum(fly_episode(start, genome, should_stop).episode_score() for start in starts)
            return score, [_outcome(clip, genome) for clip in clips]

        scores, outcomes = zip(*in_parallel(fly, map(self.genome_at, places), self.jobs), strict=True)
        merits = _z_scores(np.array(scores))
        if clips:
            costs, fitness = np.array(outcomes).transpose(2, 0, 1)
            merits += _z_scores((_z_scores(fitness) / 8 - costs).sum(axis=1))
        return merits

    def _sample(self, clips: Sequence[Clip], count: int) -> list[Clip]:
        return [clips[index] for index in self.rng.permutation(len(clips))[:count]]


def _outcome(clip: Clip, genome: Genome) -> tuple[float, float]:
    replay = clip.flown_by(genome)
    return replay.cost, replay.world.fleet.fitness[clip.slot]


def _z_scores(values: Doubles) -> Doubles:
    """Returns `values` in standard deviations from the mean over the candidates, the first axis."""
    return (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-9)
