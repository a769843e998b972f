"""What was trained is never lost to a life that was not lived on equal terms."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import SAMPLES, fingerprint, one_species, run_of
from tests.test_resume import CMA
from ufo_evo.jobs import Stopped
from ufo_evo.store.checkpoint import read_checkpoint

FLIGHT = 300


@pytest.fixture
def seeker():
    run = run_of("seek", champion_by="fitness")
    run.advance(50 * FLIGHT)
    return run


def is_flying(run, individual):
    return (individual.genome == run.fleet.genes.T).all(axis=1).any()


def fitness_in(folder):
    return json.loads(Path(folder, "champion.json").read_text())["origin"]["fitness"]


@pytest.mark.parametrize("ticks", [0, 1, 2, 5, 29])
@pytest.mark.parametrize("target_x", [224.0, 390.0])
def test_lives_that_have_barely_begun_outrank_nobody(seeker, ticks, target_x):
    champion = seeker.champion()
    seeker.change(target_x=target_x)
    for _ in range(4):
        seeker.advance(ticks)
        assert seeker.champion() is champion
        seeker.end_generation()
    assert (seeker.generation, seeker.history[-1]["best_fitness"]) == (54, champion.fitness)
    assert seeker.champion() is champion
    assert is_flying(seeker, champion)


@pytest.mark.parametrize("population", [2, 10])
def test_breeding_in_mid_flight_improves_a_champion_that_is_judged_on_whole_flights(population):
    run = run_of("seek", population=population, champion_by="fitness")
    run.advance(FLIGHT)
    scores = [run.champion().fitness]
    for _ in range(40):
        run.advance(40)
        run.end_generation()
        scores.append(run.champion().fitness)
        assert is_flying(run, run.champion())
    assert scores == sorted(scores)
    assert scores[0] < scores[-1]
    alone = run_of("seek")
    alone.adopt(run.champion().genome)
    alone.advance(FLIGHT)
    assert alone.history[-1]["best_fitness"] == pytest.approx(scores[-1])


def test_a_timer_too_short_to_show_anything_cannot_crown_a_worse_brain(seeker):
    before = seeker.champion().fitness
    seeker.change(generation_seconds=0.1)
    seeker.advance(90)
    assert before <= seeker.champion().fitness < -60


def test_the_champion_follows_a_target_that_is_harder_to_reach(seeker):
    seeker.change(target_x=0.0)
    seeker.advance(FLIGHT)
    assert seeker.champion().fitness == seeker.history[-1]["best_fitness"] < -150


def test_a_run_that_stops_just_after_a_generation_keeps_its_best():
    result = ufo_evo.evolve("seek", seed=1, generations=5, target_x=390, champion_by="fitness")
    assert result.champion._origin["fitness"] == result.history[-1]["best_fitness"]


def test_a_newborn_is_no_champion():
    result = ufo_evo.evolve(config="original", seed=1, generations=2, fitness=lambda ufo: -ufo.distance)
    assert result.champion._origin["fitness"] < 0


def test_lives_that_could_not_end_enter_neither_the_pool_nor_the_championship():
    run = run_of("traffic", population=20, pool_size=5, ageing=20, champion_by="fitness")
    longest = 5 * run.settings.max_speed  # px, in the 5 s that ageing allows
    run.advance(600)
    run.change(frozen=True)
    before = run.champion().fitness
    run.advance(65 * 60)
    assert run.fleet.fitness.max() > longest > run.champion().fitness == before
    run.change(frozen=False)
    run.advance(3000)
    assert before < run.ga.pool.members[0].fitness <= run.champion().fitness < longest


@pytest.mark.parametrize("first", [0, 100, 950])
@one_species
def test_the_best_life_never_falls_while_evolution_is_off(scenario, first):
    run = run_of(scenario, population=10, frozen=not first, champion_by="fitness")
    run.advance(first)
    run.change(frozen=True)
    scores = []
    for _ in range(150):
        scores.append(run.champion().fitness)
        run.advance(11)
    assert scores == sorted(scores)


@pytest.mark.parametrize("timer", [10.0, 0.0, 7.0, 25.0])
def test_a_perfect_seeker_always_reads_100_percent(timer):
    run = run_of("seek", frozen=True)
    run.adopt(ufo_evo.load_brain("champion", "seek").weights)
    run.advance(FLIGHT)
    run.change(generation_seconds=timer)
    for step in range(300):
        run.advance(7)
        if step in (100, 101, 104):
            run.end_generation()
        counts = run.recent_counts()
        assert counts["arrivals"] == counts["lives"] > 0


def test_a_resumed_seek_run_of_the_last_release_keeps_its_champion():
    run = read_checkpoint(SAMPLES / "v1" / "seek").revive()
    run.end_generation()
    assert run.fittest_life().fitness == fitness_in(SAMPLES / "v1" / "seek")


@pytest.mark.parametrize("kept", ["champion.json", "history.csv"])
def test_a_run_without_checkpoints_is_not_started_over(cli, kept):
    cli("train --seconds 10 --out a")
    for path in Path("a").iterdir():
        if path.name not in ("settings.toml", kept):
            path.unlink()
    before = Path("a", kept).read_bytes()
    assert cli("train --resume a").is_refusal("missing", "--config")
    assert Path("a", kept).read_bytes() == before


@pytest.mark.parametrize(
    "flags", ["--champion-by fitness", "--scenario seek --champion-by fitness", f"--scenario seek {CMA}"]
)
def test_an_older_checkpoint_does_not_cost_the_better_champion(cli, flags):
    cli(f"train {flags} --seed 1 --generations 1 --out a")
    early = fitness_in("a")
    cli("train --resume a --generations 12")
    best = ufo_evo.load_brain("a").weights, fitness_in("a")
    Path("a/checkpoint.npz").write_bytes(b"rot")
    for _ in range(2):
        assert cli("train --resume a --generations 1 --json").json["champion_fitness"] == best[1] > early
        assert np.array_equal(ufo_evo.load_brain("a").weights, best[0])


def test_cma_never_ends_below_the_brain_that_it_was_given(cli):
    flags = "--scenario seek --optimizer cma --brain champion --cma-sigma 50 --validation-rounds 2 --seed 1"
    cli(f"train {flags} --generations 0 --out a")
    given = fitness_in("a")
    shutil.copytree("a", "b")
    assert cli(f"train {flags} --generations 3 --json").json["champion_fitness"] >= given
    assert cli("train --resume b --generations 3 --json").json["champion_fitness"] >= given


@pytest.mark.parametrize("polls", [0, 20, 78])
def test_a_cma_generation_that_is_stopped_leaves_no_trace(polls):
    values = {"optimizer": "cma", "trial_seconds": 1, "validate_every": 2, "validation_rounds": 4}
    whole, stopped = run_of("seek", **values), run_of("seek", **values)
    whole.train_a_little()
    stopped.train_a_little()
    answers = iter([False] * polls)  # 78 lasts into the validation
    stopped.should_stop = lambda: next(answers, True)
    with pytest.raises(Stopped):
        stopped.train_a_little()
    assert fingerprint(stopped) == fingerprint(whole)
    stopped.should_stop = whole.should_stop
    whole.train_a_little()
    stopped.train_a_little()
    assert fingerprint(stopped) == fingerprint(whole)


def test_train_report_and_the_file_agree_on_the_champion(cli):
    summary = cli("train --seed 1 --seconds 660 --crossover neuron --out a --json").json
    report = cli("report a --json").json
    assert summary["champion_fitness"] == report["champion_fitness"] == fitness_in("a")
    assert report["last_generation"]["best_fitness"] < fitness_in("a")
    text = cli("report a").out
    assert f"Champion's fitness: {fitness_in('a'):.2f}" in text
    assert "Best fitness in the pool" in text
