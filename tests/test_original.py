"""`--config original` is kept whole. benchmarks/original.py compares it with the original program."""

from pathlib import Path

import pytest

import ufo_evo
from tests.helpers import SAMPLES
from ufo_evo.store.config import make_setup, read_config


@pytest.mark.parametrize(("config", "pool_average"), [("original", 131.398750), ("cures", 74.297500)])
def test_a_seed_gives_the_history_that_it_gave_when_these_rules_were_the_default(config, pool_average):
    history = ufo_evo.evolve(config=config, seed=1, seconds=900).history
    assert round(history[-1]["pool_average"], 6) == pool_average


def test_files_of_version_1_keep_the_original_s_values():
    Path("old.toml").write_text("format_version = 1\nsmoothing = 0.5")
    original = make_setup(read_config("original"), ("", {"smoothing": 0.5})).settings
    assert make_setup(read_config("old.toml")).settings == original
    assert make_setup(read_config("old.toml"), ("", {"scenario": "classic", "brain": "champion"})).brains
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
