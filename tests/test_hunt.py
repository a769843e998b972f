"""hunt: its rules, what it learns, and the report of its eras."""

from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import fingerprint, run_of, settings_of
from ufo_evo.analysis.evaluate import Exam
from ufo_evo.scenarios import hunt
from ufo_evo.scenarios.hunt import distance_to_nearest
from ufo_evo.store.checkpoint import read_checkpoint, write_checkpoint

RATES = {"prey": "deaths_per_minute", "hunter": "catches_per_minute"}


def exam_of(species, **values):
    return Exam.of(settings_of("hunt", species=species, seconds=15, **values), 1)


def test_a_copy_made_from_the_last_release_still_runs(tmp_path):
    imports = "from ufo_evo.scenarios.own.base import OwnWorld\nfrom ufo_evo.scenarios.own.pen import Pen"
    source = Path(hunt.__file__).read_text("utf-8")
    now = "from ufo_evo import OwnWorld, Parameter, Pen"
    assert now in source
    (copy := tmp_path / "mine.py").write_text(
        source.replace(now, f"{imports}\nfrom ufo_evo import Parameter"), "utf-8"
    )
    assert ufo_evo.evolve(copy, seed=1, seconds=1, champion_by="fitness").champion.scenario == "own.Hunt"


def test_the_arena_grows_with_the_fleet():
    assert (run_of("hunt").world.size, run_of("hunt", population=368).world.size) == (
        (1600, 900),
        (3200, 1800),
    )


def test_each_catch_is_one_death_and_a_hunter_rests_after_it():
    prey = exam_of("prey", prey_population=90, hunter_population=2).world(0)
    hunters, pilot, catches = prey.arena.worlds[1], prey.baselines["still"](prey), []
    for _ in range(300):
        pilot.fly(1)
        catches.append(hunters.counts(hunters.fleet.take([0]).totals())["catches"])
    assert np.diff(np.flatnonzero(np.diff(catches))).min() >= 30
    assert prey.counts(prey.fleet.totals())["deaths"] == hunters.counts(hunters.fleet.totals())["catches"]


def test_evaluate_sets_each_champion_beside_its_written_rules(cli):
    prey, hunter = (
        cli("evaluate champion --scenario hunt --seconds 10 --trials 1 --json").json["species"].values()
    )
    deaths = {name: one[RATES["prey"]] for name, one in prey["baselines"].items()}
    catches = {name: one[RATES["hunter"]] for name, one in hunter["baselines"].items()}
    assert max(prey[RATES["prey"]], deaths["flee"], deaths["sidestep"]) < 0.7 * deaths["still"]
    assert min(hunter[RATES["hunter"]], catches["chase"], catches["lead"]) > 2 * catches["random"]


@pytest.mark.real_test_flights
def test_both_sides_learn_in_three_minutes():
    run = run_of("hunt")
    run.advance(180 * 30)
    prey, hunter = (
        [
            exam_of(name).run("", genome).measures[rate]
            for genome in (one.eras[0].genome, one.champion().genome)
        ]
        for one, (name, rate) in zip(run.species, RATES.items(), strict=True)
    )
    assert prey[1] < min(prey[0] / 2, 250)
    assert hunter[1] > max(hunter[0] * 2, 80)


@pytest.mark.parametrize("hidden", [[], [3]])
def test_an_era_is_the_pools_mean_unless_it_has_hidden_neurons(hidden):
    run = run_of("hunt", hidden=hidden)
    run.advance(150)
    genomes = np.array([member.genome for member in run.ga.pool.members])
    assert len(genomes) > 2
    assert np.array_equal(
        run.replacement.pool_champion().genome, genomes[0] if hidden else genomes.mean(axis=0)
    )


def test_a_checkpoint_keeps_the_eras_and_batching_changes_nothing():
    run = run_of("hunt")
    run.advance(900)
    write_checkpoint(Path(), run)
    resumed = read_checkpoint(Path()).revive()
    run.advance(240)
    for _ in range(240):
        resumed.advance(1)
    assert all(len(one.eras) > 1 for one in run.species)
    assert [*map(fingerprint, run.species)] == [*map(fingerprint, resumed.species)]


def test_report_flies_every_era_against_every_era(cli, monkeypatch):
    monkeypatch.setattr("ufo_evo.analysis.eras.SECONDS", 2.0)
    ufo_evo.evolve("hunt", seed=1, seconds=50, out="a")
    eras = cli("report a --eras 3 --json").json["eras"]
    assert np.shape(eras["table"]) == (3, 3)
    assert Path(eras["chart"]).exists()
    assert {name: one["measure"] for name, one in eras["species"].items()} == RATES
    exam = cli("evaluate a --species hunter --prey-pilot a --seed 1 --seconds 2 --trials 1 --json").json
    assert eras["table"][-1][-1] == exam["species"]["hunter"][RATES["hunter"]]


def test_a_huge_fleet_finds_the_same_gaps_as_a_small_one():
    places, hunters = np.random.default_rng(1).uniform(0, 1000, (2, 1000, 2))
    assert distance_to_nearest(places, hunters)[:9] == pytest.approx(distance_to_nearest(places[:9], hunters))


def test_the_help_names_the_log_of_the_species_that_is_shown(open_app):
    app = open_app("hunt")
    app.press("H")
    log = app.folder / "prey" / "ga_log.txt"
    assert log.exists() and str(log) in " ".join(app.words())
