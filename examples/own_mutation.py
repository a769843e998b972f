"""Write your own mutation, and see how it does beside the original's."""

import numpy as np
from numpy.typing import NDArray

import ufo_evo


def nudge_one_gene(genome: NDArray[np.float32], rng: np.random.Generator) -> NDArray[np.float32]:
    """`genome` is yours to change. Draw only from `rng`, so that one seed still gives one history."""
    genome[rng.integers(len(genome))] += rng.normal(0, 1)
    return genome


for name, mutation in [("swap", "swap"), ("nudge one gene", nudge_one_gene)]:
    result = ufo_evo.evolve(seed=1, seconds=1200, mutation=mutation, mutation_chance=0.5)
    score = ufo_evo.evaluate(result.champion, trials=2)["seconds_per_death"]
    print(f"{name}: a fleet of the champion lives {score:.0f} s per death")
print("One seed proves little: try more before you believe it.")
