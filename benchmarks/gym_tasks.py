"""Three Gymnasium tasks with default settings, beside neat-python (pip install neat-python). One core.

Both get the same inputs, one episode for each brain, and the same rule for stopping. Steps and seconds
include that rule's tests. Each champion then plays 100 unseen episodes, outside either library.
"""

import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import process_time
from typing import Any

import neat
from gymnasium.wrappers import TimeLimit

import ufo_evo
from ufo_evo.runs.episodes import CONTENDERS, DEFAULT_GENERATIONS, reaches
from ufo_evo.scenarios.gym_task import Task

TASKS = ("gym:CartPole-v1", "gym:Acrobot-v1", "gym:MountainCarContinuous-v0")
SEEDS = range(1, 11)  # both were tuned on seeds from 1000 up
UNSEEN = range(2**31, 2**31 + 100)  # training draws only smaller seeds
Policy = Callable[[list[float]], Sequence[float]]

# The rates are those of neat-python's pole-balancing example. It starts fully connected, with tanh.
NEAT_SETTINGS = {"population": 30, "spread": 1.0}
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
num_hidden = 0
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
compatibility_threshold = 3.0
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


def play(task: Task, policy: Policy, seed: int) -> float:
    env, total, is_over = task.spare[0], 0.0, False
    observation, _ = env.reset(seed=seed)
    while not is_over:
        outputs = policy((observation / task.scales).tolist())
        observation, reward, has_ended, is_late, _ = env.step(task.action(outputs))
        total, is_over = total + float(reward), has_ended or is_late
    return total


def with_ufo_evo(task: Task, seed: int) -> Policy:
    brain = ufo_evo.evolve(task.name, seed=seed, progress=False).champion
    return lambda inputs: brain(inputs).tolist()


def neat_config(task: Task, seed: int, population: int, spread: float) -> neat.Config:
    genes = {
        "weight": (0, spread, 0.8, 0.5, 0.1, -30, 30),
        "bias": (0, 1, 0.7, 0.5, 0.1, -30, 30),
        "response": (1, 0, 0, 0, 0, -30, 30),
    }
    lines = [
        f"{gene}_{key} = {value}" for gene in genes for key, value in zip(GENE_KEYS, genes[gene], strict=True)
    ]
    lines += [f"{gene}_init_type = gaussian" for gene in genes]
    sizes = {"inputs": len(task.inputs), "outputs": len(task.outputs), "population": population}
    with TemporaryDirectory() as folder:
        (path := Path(folder, "config")).write_text(
            NEAT_CONFIG.format(seed=seed, genes="\n".join(lines), **sizes)
        )
        parts = neat.DefaultGenome, neat.DefaultReproduction, neat.DefaultSpeciesSet, neat.DefaultStagnation
        return neat.Config(*parts, str(path))


def with_neat(task: Task, seed: int) -> Policy:
    population, starts = neat.Population(neat_config(task, seed, **NEAT_SETTINGS)), random.Random(seed)
    ranked: list[tuple[Any, Policy]] = []
    tested = set()

    def rewards(policy: Policy, episodes: int) -> list[float]:
        return [play(task, policy, starts.randrange(2**31)) for _ in range(episodes)]

    def score(genomes: list[tuple[int, Any]], config: neat.Config) -> None:
        ranked[:] = [(one, neat.nn.FeedForwardNetwork.create(one, config).activate) for _, one in genomes]
        for genome, policy in ranked:
            (genome.fitness,) = rewards(policy, 1)
        ranked.sort(key=lambda entry: -entry[0].fitness)

    for _ in range(DEFAULT_GENERATIONS):
        population.run(score, 1)
        for genome, policy in ranked[:CONTENDERS]:
            if genome.fitness >= task.threshold and genome.key not in tested:
                tested.add(genome.key)
                if reaches(task.threshold, partial(rewards, policy)) is not None:
                    return policy
    return ranked[0][1]


def row(task: Task, learn: Callable[[Task, int], Policy], seeds: range, steps: Steps) -> str:
    counts, seconds, scores = [], [], []
    for seed in seeds:
        steps.count, began = 0, process_time()
        policy = learn(task, seed)
        counts.append(steps.count)
        seconds.append(process_time() - began)
        scores.append(mean(play(task, policy, start) for start in UNSEEN))
    solved = sum(score >= task.threshold for score in scores)
    return (
        f"{solved} of {len(seeds)} | {min(scores):.1f} | {median(counts):,.0f} ({mean(counts):,.0f}) | "
        f"{median(seconds):.1f} ({mean(seconds):.1f})"
    )


def main() -> None:
    ufo_evo.evolve(TASKS[0], generations=1, seed=0)  # loads the compiled code
    steps = Steps()
    print("| Task | By | Solved | Worst score | Steps: median (mean) | CPU seconds |\n" + "| --- " * 6 + "|")
    for task in map(Task, TASKS):
        for name, learn in (("ufo_evo", with_ufo_evo), ("neat-python", with_neat)):
            print(f"| {task.name} | {name} | {row(task, learn, SEEDS, steps)} |", flush=True)


if __name__ == "__main__":
    main()
