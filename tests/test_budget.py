"""A run gets the budget that was asked for, or says why not."""

import re
from pathlib import Path

import pytest

import ufo_evo
from tests.helpers import SAMPLES, run_of

SLOW_SEEK = "--scenario seek --population 2 --generation-seconds 1000"
NOBODY_DIES = "--config original --brain champion --population 2"


def test_generations_outlast_the_default_hour(cli):
    assert cli(f"train {SLOW_SEEK} --out a --json").json["generation"] == 3
    assert cli("train --resume a --generations 5 --json").json["generation"] == 5
    assert cli("train --config a/settings.toml --json").json["generation"] == 5
    result = ufo_evo.evolve("seek", population=2, generation_seconds=4000, generations=2)
    assert len(result.history) == 2


def test_seconds_outlast_the_default_generations_of_cma():
    assert run_of("seek", optimizer="cma").budget == (None, 200)
    assert run_of("seek", optimizer="cma", seconds=1e6).budget == (30_000_000, None)


def test_settings_that_the_last_release_stored_still_stop_at_its_hour(cli):
    text = (SAMPLES / "v1" / "seek" / "settings.toml").read_text()
    text = text.replace("generations = 3", "generations = 5")
    Path("old.toml").write_text(text.replace("generation_seconds = 10.0", "generation_seconds = 1000.0"))
    repeat = cli("train --config old.toml --json")
    assert (repeat.json["generation"], repeat.json["simulated_seconds"]) == (3, 3600)
    assert "Raise --seconds" in repeat.err
    assert cli("train --config old.toml --generations 4 --json").json["generation"] == 4
    Path("mine.toml").write_text("format_version = 1\ngenerations = 4")
    assert cli(f"train {SLOW_SEEK} --config mine.toml --json").json["generation"] == 4


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (NOBODY_DIES, "stopped dying"),
        ("--scenario traffic --population 2 --frozen", "Evolution is off"),
        ("--scenario seek --generation-seconds 0", "timer is off"),
    ],
)
def test_a_run_without_generations_ends_and_says_why(cli, flags, cause):
    outcome = cli(f"train {flags} --generations 9 --stall-seconds 50 --out a --json")
    assert outcome.json["simulated_seconds"] == 50
    assert cause in outcome.json["stall"]
    assert "generation 0 of 9" in outcome.err
    assert cause in outcome.err
    assert cli("report a").is_refusal("no generation", cause)
    assert cli("train --resume a --stall-seconds 70 --json").json["simulated_seconds"] == 70


def test_a_cure_gives_a_stalled_run_new_hope(cli):
    cli("train --scenario seek --frozen --generations 2 --stall-seconds 50 --out a")
    assert cli("train --resume a --no-frozen --json").json["generation"] == 2


def test_a_healthy_run_does_not_stall(scenario):
    run = run_of(scenario)
    for _ in range(20):
        run.advance(60)
        assert run.stall() is None


def test_evolve_warns_of_a_stall():
    with pytest.warns(RuntimeWarning, match="generation 0 of 9.*a success") as caught:
        ufo_evo.evolve(config="original", brain="champion", population=2, generations=9, stall_seconds=50)
    assert caught[0].filename == __file__


def test_compare_shows_the_generations_that_each_variant_got(cli):
    flags = f"{SLOW_SEEK} --generations 4 --stall-seconds 50 --seeds 2 --trials 1 --jobs 1"
    live, frozen, _ = cli(f"compare --vary frozen=false,true {flags} --out a --json").json["variants"]
    assert (live["generations"], live["stalls"], frozen["generations"]) == ([4, 4], [None, None], [0, 0])
    assert re.search("frozen=true stalled on 2 of 2.*Evolution is off", Path("a/table.txt").read_text())
