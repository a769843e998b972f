"""Gymnasium tasks with default settings, beside neat-python (pip install neat-python Box2D). One core.

    python benchmarks/gym_tasks.py [TASK ...] [ufo_evo | neat-python]

Both get the same inputs, shared starts, about as many episodes, and the same rule for stopping. Steps and
seconds include all tests. Each champion then plays 100 unseen episodes, outside either library.
"""

import random
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any, NamedTuple

import neat
from gymnasium.wrappers import TimeLimit

from ufo_evo.network import NeuralNetwork
from ufo_evo.registry import make_settings, scenario_of
from ufo_evo.runs import make_run
from ufo_evo.scenarios.gym.goal import CONTENDERS, Solving, reaches
from ufo_evo.scenarios.gym.task import Task
from ufo_evo.scenarios.gym.world import gym_task
from ufo_evo.settings import Settings

TASKS = ("CartPole-v1", "Acrobot-v1", "MountainCarContinuous-v0", "Pendulum-v1", "LunarLander-v3")
MOST_STEPS = 2_700_000  # No generation begins after this, so that a run and its test stay within 3 million.
SEEDS = range(1, 11)  # both were tuned on seeds from 1000 up
UNSEEN = range(2**31, 2**31 + 100)  # training draws only smaller seeds
Policy = Callable[[list[float]], Sequence[float]]


class Neat(NamedTuple):
    """The rates of neat-python's pole-balancing example. It starts fully connected, with tanh."""

    population: int = 30
    hidden: int = 0
    species_distance: float = 3
    weight_spread: float = 1
    mutation_share: float = 1
    """Of the example's rates for weights and biases."""
    adds_episodes: bool = True


# It needs more than those for Pendulum. These were the best of eleven tries.
NEAT_TUNED = {"gym:Pendulum-v1": Neat(100, 6, 6, 0.7, 0.19, adds_episodes=False)}
NEAT_CONFIG = """
[NEAT]
pop_size = {population}
seed = {seed}
fitness_criterion = max
fitness_threshold = 0
no_fitness_termination = True
reset_on_extinction = True
[DefaultGenome]
num_inputs = {inputs}
num_outputs = {outputs}
num_hidden = {hidden}
initial_connection = full_direct
feed_forward = True
compatibility_disjoint_coefficient = 1.0
compatibility_weight_coefficient = 0.6
conn_add_prob = 0.2
conn_delete_prob = 0.2
node_add_prob = 0.2
node_delete_prob = 0.2
single_structural_mutation = False
structural_mutation_surer = default
activation_default = tanh
activation_options = tanh
activation_mutate_rate = 0
aggregation_default = sum
aggregation_options = sum
aggregation_mutate_rate = 0
enabled_default = True
enabled_mutate_rate = 0.01
enabled_rate_to_true_add = 0
enabled_rate_to_false_add = 0
{genes}
[DefaultSpeciesSet]
compatibility_threshold = {species_distance}
[DefaultStagnation]
species_fitness_func = max
max_stagnation = 20
species_elitism = 2
[DefaultReproduction]
elitism = 2
survival_threshold = 0.2
min_species_size = 2
"""
GENE_KEYS = (
    "init_mean",
    "init_stdev",
    "mutate_rate",
    "mutate_power",
    "replace_rate",
    "min_value",
    "max_value",
)


class Steps:
    """Counts the steps of every environment, whoever takes them."""

    count = 0

    def __init__(self) -> None:
        step = TimeLimit.step

        def counted(env: TimeLimit, action: Any) -> Any:
            self.count += 1
            return step(env, action)

        TimeLimit.step = counted


STEPS = Steps()


class Player:
    """Plays a policy with as little overhead as a user of neat-python would have."""

    def __init__(self, settings: Settings) -> None:
        self.task: Task = scenario_of(settings).task
        self.env, seen = self.task.make(), self.task.observations[True]
        self.middles, self.halves = seen.middles, seen.halves

    def play(self, policy: Policy, seed: int) -> float:
        total, is_over = 0.0, False
        observation, _ = self.env.reset(seed=seed)
        while not is_over:
            outputs = policy(((observation - self.middles) / self.halves).tolist())
            observation, reward, has_ended, is_late, _ = self.env.step(self.task.action(outputs))
            total, is_over = total + float(reward), has_ended or is_late
        return total


def with_ufo_evo(settings: Settings) -> Policy:
    """What `train` does."""
    run, generation = make_run(settings), 0
    while run.progress < 1 and (STEPS.count < MOST_STEPS or run.generation == generation):
        generation = run.generation
        run.train_a_little()
        run.champion_later(run.champions.take_due())()
    network = NeuralNetwork(run.topology, run.champion().genome)
    return lambda inputs: network(inputs).tolist()


def neat_config(s: Settings, tuning: Neat) -> neat.Config:
    """Its biases are as small as ours, which matters much in LunarLander."""
    share = tuning.mutation_share
    genes = {
        "weight": (0, tuning.weight_spread, 0.8 * share, 0.5, 0.1 * share, -30, 30),
        "bias": (0, 2 * s.bias_scale, 0.7 * share, s.bias_scale, 0.1 * share, -30, 30),
        "response": (1, 0, 0, 0, 0, -30, 30),
    }
    lines = [
        f"{gene}_{key} = {value}" for gene in genes for key, value in zip(GENE_KEYS, genes[gene], strict=True)
    ]
    lines += [f"{gene}_init_type = gaussian" for gene in genes]
    sizes = {"inputs": len(scenario_of(s).inputs), "outputs": len(scenario_of(s).outputs)}
    with TemporaryDirectory() as folder:
        (path := Path(folder, "config")).write_text(
            NEAT_CONFIG.format(seed=s.seed, genes="\n".join(lines), **sizes, **tuning._asdict())
        )
        parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        return neat.Config(*parts, str(path))


def with_neat(settings: Settings) -> Policy:
    tuning = NEAT_TUNED.get(settings.scenario, Neat())
    population, rng = neat.Population(neat_config(settings, tuning)), random.Random(settings.seed)
    player, threshold = Player(settings), scenario_of(settings).threshold
    ranked: list[tuple[Any, Policy]] = []
    winners: list[Policy] = []
    tested = set()

    def starts(count: int) -> list[int]:
        return [rng.randrange(2**31) for _ in range(count)]

    def rewards(policy: Policy, seeds: list[int]) -> list[float]:
        return [player.play(policy, seed) for seed in seeds]

    def score(genomes: list[tuple[int, Any]], config: neat.Config) -> None:
        ranked[:] = [(one, neat.nn.FeedForwardNetwork.create(one, config).activate) for _, one in genomes]
        shared = starts(settings.episodes_in(population.generation) if tuning.adds_episodes else 1)
        for genome, policy in ranked:
            genome.fitness = mean(rewards(policy, shared))
        ranked.sort(key=lambda entry: -entry[0].fitness)

    while population.generation < Solving.most_generations and STEPS.count < MOST_STEPS:
        population.run(score, 1)
        winners.append(ranked[0][1])
        for genome, policy in ranked[:CONTENDERS]:
            if threshold is not None and genome.fitness >= threshold and genome.key not in tested:
                tested.add(genome.key)
                if reaches(threshold, lambda count, one=policy: rewards(one, starts(count))) is not None:
                    return policy
    # Its champion is tested too, on about as many episodes as ours.
    left = [*(policy for _, policy in ranked[:8]), *winners[::-5][:8]]
    for kept, seeds in ((4, starts(15)), (1, starts(50))):
        left = sorted(left, key=lambda policy, seeds=seeds: -mean(rewards(policy, seeds)))[:kept]
    return left[0]


def row(name: str, learn: Callable[[Settings], Policy]) -> str:
    counts, seconds, scores = [], [], []
    for seed in SEEDS:
        settings = make_settings(("the benchmark", {"scenario": gym_task(f"gym:{name}"), "seed": seed}))
        make_run(settings)  # This loads the compiled code.
        STEPS.count, began = 0, process_time()
        policy = learn(settings)
        counts.append(STEPS.count)
        seconds.append(process_time() - began)
        scores.append(mean(map(partial(Player(settings).play, policy), UNSEEN)))
        print(f"seed {seed}: {scores[-1]:.1f} in {counts[-1]:,} steps", file=sys.stderr, flush=True)
    threshold = scenario_of(settings).threshold
    solved = "" if threshold is None else f"{sum(score >= threshold for score in scores)} of {len(SEEDS)}"
    return (
        f"{solved} | {median(scores):.0f} | {min(scores):.0f} | {median(counts):,.0f} | {median(seconds):.1f}"
    )


def main(words: list[str]) -> None:
    learners = {"ufo_evo": with_ufo_evo, "neat-python": with_neat}
    print("| Task | By | Solved | Score | Worst score | Steps | CPU seconds |\n" + "| --- " * 7 + "|")
    for task in [word for word in words if word not in learners] or TASKS:
        for name in [word for word in words if word in learners] or learners:
            print(f"| {task} | {name} | {row(task, learners[name])} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
