"""`--config original`, held to figures of the original program. docs/findings.md has the comparison."""

from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import SAMPLES
from ufo_evo.store.config import make_setup, read_config

# The original's pool average by generation: the geometric mean of 101 seeds, and the range of 21.
MEANS = {10: 12.12, 25: 20.49, 50: 32.13}
RANGES = {10: (10.2, 16.1), 25: (18.2, 23.9), 50: (28.2, 40.8), 100: (45.3, 243.2)}
# At generation 50 our other departures cost about 3%, and with the `neuron` cut about 8%.
TOLERANCE = 0.06


def curve(seed, generations):
    result = ufo_evo.evolve(config="original", seed=seed, generations=generations)
    return [row["pool_average"] for row in result.history]


@pytest.mark.parametrize(("config", "pool_average"), [("original", 131.398750), ("cures", 74.297500)])
def test_a_seed_gives_the_history_that_it_gave_when_these_rules_were_the_default(config, pool_average):
    history = ufo_evo.evolve(config=config, seed=1, seconds=900).history
    assert round(history[-1]["pool_average"], 6) == pool_average


def test_files_of_version_1_keep_the_original_s_values():
    Path("old.toml").write_text("format_version = 1\nsmoothing = 0.5")
    original = make_setup(read_config("original"), ("", {"smoothing": 0.5})).settings
    assert make_setup(read_config("old.toml")).settings == original
    assert make_setup(read_config("old.toml"), ("", {"scenario": "classic", "brain": "champion"})).brain
    brain = make_setup(("", {"brain": SAMPLES / "v1" / "classic"})).settings
    flight = set(brain.keys_with("flight"))
    assert brain.model_dump(include=flight) == original.replace(smoothing=0).model_dump(include=flight)


def test_a_learner_gets_the_original_s_senses_unless_it_asks():
    pytest.importorskip("pettingzoo")
    limits = [
        ufo_evo.parallel_env(**values).observation_space("ufo_0").high.max()
        for values in ({}, {"preset": "default"})
    ]
    assert limits == [1, 5]


def test_the_curve_follows_the_original_program():
    long = [curve(seed, 100) for seed in range(1, 10)]
    for generation, (low, high) in RANGES.items():
        assert low <= np.median([one[generation - 1] for one in long]) <= high, generation
    curves = long + [curve(seed, 50) for seed in range(10, 61)]
    for generation, original in MEANS.items():
        ours = np.exp(np.mean(np.log([one[generation - 1] for one in curves])))
        assert abs(ours / original - 1) < TOLERANCE, generation
