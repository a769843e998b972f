"""The test that picks the champion, and the lives that selection judges a brain on."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import ufo_evo
from tests.helpers import fingerprint, one_species, run_of, settings_of
from tests.test_train import contents
from ufo_evo.evolution.pool import Individual
from ufo_evo.registry import LOADED
from ufo_evo.runs.champion import Champions, ChampionTest, cost_of
from ufo_evo.scenarios.own.loading import own_world
from ufo_evo.sim.fleet import SERIAL
from ufo_evo.store import folder
from ufo_evo.store.checkpoint import read_checkpoint, write_checkpoint
from ufo_evo.store.resume import resume

pytestmark = pytest.mark.real_test_flights
# A brain earns its output, and far more by the luck of its start.
LOTTERY = """
import numpy as np, ufo_evo
class Lottery(ufo_evo.OwnWorld):
    inputs = outputs = ("x",)
    settings = {"population": 24, "tick_rate": 1, "life_seconds": 1, "hidden": []}
    parameters = {"pay": 1}
    def start(self):
        self.position[:, 0] = self.rng.normal(500, 5, self.count)
    def sense(self):
        return np.ones(self.count)
    def step(self, outputs):
        return self.parameters["pay"] * outputs[:, 0] + self.position[:, 0] - 500
"""
W = "--scenario w.py"


@pytest.fixture(autouse=True)
def lottery(in_empty_folder):
    Path("w.py").write_text(LOTTERY)
    yield
    LOADED.clear()


def skill_of(path):
    return ufo_evo.load_brain(path, "w.py")([1]).item()


def winner_of(table, champion=None, final_starts=4):
    """Brain n scores `table[n]` on the starts in turn. Returns the winner's n, and the flights taken."""
    flights, champions = set(), Champions()

    def scores(genome, count, should_stop):
        flights.update((genome.item(), start) for start in range(count))
        return np.resize(table[genome.item()], count)

    brains = [Individual(np.array([n])) for n in range(len(table))]
    champions.present = None if champion is None else brains.pop(champion)
    test = ChampionTest(settings_of(), 0, SimpleNamespace(scores=scores), brains, 1, final_starts, 16, 1)
    return test.winner(champions, lambda: False).genome.item(), len(flights)


def test_a_lucky_first_start_does_not_win_and_the_cost_is_as_planned():
    table = [[0], [9, -9, -9, -9], [0], [2], [1], [0], [0], [0]]
    assert winner_of(table) == (3, cost_of(4))


@pytest.mark.parametrize(
    ("challenger", "expected"),
    [
        ([0], (0, 8)),  # a tie
        ([1, 1.1], (1, 8)),  # a clear lead
        ([5, -4, 1, 0, -2, -2, -2, -2], (0, 16)),  # a narrow lead that does not last
        ([5, -4], (0, 32)),  # one that lasts, but is within the noise
        ([5, -2], (1, 32)),  # and one that is not
    ],
)
def test_the_champion_changes_only_when_it_is_beaten(challenger, expected):
    assert winner_of([[0], challenger], champion=0) == expected


def test_training_on_never_makes_the_champion_worse(cli):
    cli(f"train {W} --seed 2 --generations 3 --weight-range 0.1 --out a")
    skills = [skill_of("a")]
    for generation in range(4, 16):
        cli(f"train --resume a {W} --generations {generation}")
        skills.append(skill_of("a"))
    assert skills == sorted(skills) and skills[0] < skills[-1]


def test_a_run_never_ends_below_the_brain_that_it_was_given():
    given = ufo_evo.evolve("w.py", seed=1, generations=20).champion
    result = ufo_evo.evolve(brain=given, seed=2, generations=5, selection="none", weight_range=0.1)
    assert np.array_equal(result.champion.weights, given.weights)


def test_the_old_champion_is_a_candidate_in_a_changed_world_and_is_kept(cli):
    cli(f"train {W} --seed 1 --generations 10 --out a")
    old, skill = Path("a/champion.json").read_text(), skill_of("a")
    assert cli(f"train --resume a {W} --pay 20 --json").json["champion_fitness"] > 20 * skill - 2 > 2
    assert (skill_of("a"), Path("a/champion.json.1.bak").read_text()) == (skill, old)
    cli(f"train --resume a {W} --pay -20 --generations 40")
    assert skill_of("a") < 0
    cli(f"train --resume a {W} --pay 20")
    assert skill_of("a") >= skill
    cli(f"train --config a/settings.toml {W} --out again")
    assert skill_of("again/champion.json.1.bak") > 0


@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_stroke_that_is_undone_does_not_cost_the_champion(cli, open_app, is_resumed):
    cli("train --scenario course --seed 3 --generations 40 --out a")
    old = ufo_evo.load_brain("a").weights
    app = open_app("course", seed=3, folder=resume(Path("a")) if is_resumed else None)
    app.press("P", "D")
    app.run.advance(10**6, last_generation=40)
    app.drag((3, 3), (3, 20))
    app.press("U")
    app.state.session.save()
    app.settle()
    assert len(app.run.first_settings.changes) == 2
    kept, now = (ufo_evo.load_brain(app.folder / name) for name in ("champion.json.1.bak", "champion.json"))
    assert np.array_equal(kept.weights, old) or not is_resumed
    assert ufo_evo.evaluate(now, trials=3)["score"] >= ufo_evo.evaluate(kept, trials=3)["score"] > 80


def test_the_clock_has_no_say_in_the_champion_of_a_long_run(cli, monkeypatch):
    monkeypatch.setattr("ufo_evo.runs.champion.LEAST_ON_THE_WAY", 3)
    cli(f"train {W} --seed 1 --generations 140 --out a")
    monkeypatch.setattr(folder.RunFolder, "_save_checkpoint", lambda self: None)
    monkeypatch.setattr(folder, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr("ufo_evo.scenarios.own.world.SLICE", 20_000)
    cli(f"train {W} --seed 1 --generations 140 --out b")
    assert contents("a") == contents("b")
    run = run_of(own_world("w.py", "the test"))
    run.advance(140)
    assert [test.generation for test in run.champions.due] == [64, 128]
    assert np.array_equal(run.champion().genome, ufo_evo.load_brain("a", "w.py").weights)


def test_a_young_hunt_does_not_crown_a_mean_of_unrelated_brains():
    # A hunt magnifies rounding, so one seed's figure differs from system to system.
    prey = [ufo_evo.evolve("hunt", seed=seed, seconds=45).species["prey"] for seed in (1, 2, 3)]
    exams = [ufo_evo.evaluate(one, trials=1, seconds=20)["species"]["prey"] for one in prey]
    deaths = np.mean([exam["deaths_per_minute"] for exam in exams])
    assert deaths < 500  # Random brains die 586 times, and the pool's mean 785.


@one_species
def test_testing_changes_no_history(scenario):
    asked, left = (run_of(scenario, population=10) for _ in range(2))
    for _ in range(2):
        asked.advance(350)
        assert asked.champion().validation_score is not None
    left.advance(700)
    assert fingerprint(asked) == fingerprint(left)


def test_a_brain_flies_several_ufos_only_where_starts_differ():
    run = run_of(own_world("w.py", "the test"), lives_per_brain=3)
    serials = run.fleet.pedigree[SERIAL].copy()
    rewards = run.fleet.orders[0] + run.fleet.position[0] - 500
    run.advance(1)
    means = sorted((rewards[serials == one].mean() for one in set(serials)), reverse=True)
    assert run.ga.pool.fitness == pytest.approx(means, abs=1e-3)
    assert np.unique(run.fleet.pedigree[SERIAL], return_counts=True)[1].tolist() == [3] * 8
    Path("w.py").write_text(LOTTERY.replace("500, 5, self.count", "500, 5"))
    run = run_of(own_world("w.py", "the test"))
    run.advance(2)
    assert len(set(run.fleet.pedigree[SERIAL])) == 24


def test_a_brain_is_judged_on_the_mean_of_its_episodes_even_across_a_break():
    run, rewards = run_of(own_world("w.py", "the test"), episodes=3, lives_per_brain=1), []
    for _ in range(3):
        assert run.generation == 0
        write_checkpoint(Path(), run)
        run = read_checkpoint(Path()).revive()
        rewards.append(run.fleet.orders[0] + run.fleet.position[0] - 500)
        run.advance(1)
    assert run.ga.pool.fitness == pytest.approx(np.sort(np.mean(rewards, axis=0))[::-1][:10], abs=1e-3)


def test_episodes_are_trials_for_cma_and_are_refused_where_lives_are_continuous(cli):
    flags = f"{W} --optimizer cma --cma-candidates 4 --generations 1 --episodes 3 --json"
    assert cli(f"train {flags}").json["simulated_seconds"] == 12
    assert cli("train --episodes 2").is_refusal("episodes", "classic")


def test_a_loaded_brain_that_stays_the_champion_has_the_fitness_of_its_lives():
    result = ufo_evo.evolve("course", brain="champion", seed=1, generations=3, selection="none", pool_size=2)
    assert np.array_equal(result.champion.weights, ufo_evo.load_brain("champion", "course").weights)
    assert result.champion._origin["fitness"] > 100
