"""`--config original`, held to figures of the original program. docs/findings.md has the comparison."""

import numpy as np

import ufo_evo

# The original's pool average by generation: the geometric mean of 101 seeds, and the range of 21.
MEANS = {10: 12.12, 25: 20.49, 50: 32.13}
RANGES = {10: (10.2, 16.1), 25: (18.2, 23.9), 50: (28.2, 40.8), 100: (45.3, 243.2)}
# At generation 50 our other departures cost about 3%, and with the `neuron` cut about 8%.
TOLERANCE = 0.06


def curve(seed, generations):
    result = ufo_evo.evolve(config="original", seed=seed, generations=generations)
    return [row["pool_average"] for row in result.history]


def test_the_curve_follows_the_original_program():
    long = [curve(seed, 100) for seed in range(1, 10)]
    for generation, (low, high) in RANGES.items():
        assert low <= np.median([one[generation - 1] for one in long]) <= high, generation
    curves = long + [curve(seed, 50) for seed in range(10, 61)]
    for generation, original in MEANS.items():
        ours = np.exp(np.mean(np.log([one[generation - 1] for one in curves])))
        assert abs(ours / original - 1) < TOLERANCE, generation
