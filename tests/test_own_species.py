"""A user's own world with species, continuous lives, parameters, measures and baselines."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import ROOT, fingerprint, lines_in, run_of
from ufo_evo import Pen
from ufo_evo.registry import LOADED
from ufo_evo.scenarios.own.loading import own_world
from ufo_evo.store.checkpoint import read_checkpoint

TAG = (ROOT / "tests/tag.py").read_text()
W = "--scenario w.py"
QUICK = "--trials 2 --seconds 5"
GENERATIONAL = TAG.replace("continuous = True", "").replace("def born", "def unused")


@pytest.fixture(autouse=True)
def tag(in_empty_folder):
    Path("w.py").write_text(TAG)
    yield
    LOADED.clear()


def world():
    return own_world("w.py", "the test")


def logs(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).glob("*/*")}


@pytest.mark.parametrize("text", [TAG, GENERATIONAL], ids=["continuous", "generational"])
@pytest.mark.parametrize("species", ["", "chaser"])
def test_batches_copies_and_the_species_that_is_advanced_change_no_history(text, species):
    Path("w.py").write_text(text)
    whole, single = run_of(world(), species=species), run_of(world(), species=species)
    whole.advance(120)
    for tick in range(120):
        run = single.species[tick % len(single.species)]
        run.advance(1)
        run.world.draw(Pen(run.world.scene.count))
        run.world.excerpt([1]).advance(3)
    assert [*map(fingerprint, single.species)] == [*map(fingerprint, whole.species)]
    assert all(run.generation > 1 for run in whole.species)
    twin, sent = whole.world.twin(), pickle.loads(pickle.dumps(whole.world))
    assert twin.advance(1) == sent.advance(1) == whole.world.advance(1)
    assert (twin.fleet.counters == whole.fleet.counters).all()
    assert (sent.fleet.counters == whole.fleet.counters).all()


@pytest.mark.parametrize("text", [TAG, GENERATIONAL], ids=["continuous", "generational"])
def test_each_species_has_its_own_files_and_resumes_exactly(cli, text):
    Path("w.py").write_text(text)
    summary = cli(f"train {W} --seed 4 --seconds 20 --out whole --json").json
    cli(f"train {W} --seed 4 --generations 2 --out parts")
    assert cli(f"train --resume parts {W} --seconds 20").status == 0
    cli(f"train --config whole/settings.toml {W} --out again")
    assert logs("whole") == logs("again")
    assert {path for path, text in logs("parts").items() - logs("whole").items()} <= {
        Path(name, "champion.json") for name in ("runner", "chaser")
    }
    assert {name: one["population"] for name, one in summary["species"].items()} == {"runner": 9, "chaser": 3}
    layers = [ufo_evo.load_brain("whole", "w.py", species=name).layers for name in ("runner", "chaser")]
    assert layers == [(4, 6, 2), (3, 2)]
    assert "recent_tags_per_minute" in lines_in("whole/chaser/history.csv")[0]
    assert "tags" not in lines_in("whole/runner/history.csv")[0]


def test_a_change_and_a_resumed_opponent_repeat(cli):
    flags = f"{W} --seed 2 --species chaser"
    cli(f"train {flags} --seconds 7 --out parts")
    cli(f"train --resume parts {W} --seconds 20 --reach 50 --mutation-sigma 0.1")
    cli(f"train --config parts/settings.toml {W} --out again")
    assert lines_in("again/history.csv") == lines_in("parts/history.csv")
    assert "reach: 30 to 50" in Path("parts/events.csv").read_text()


def test_a_flag_is_for_every_species_and_a_population_scales_them():
    runs = run_of(world(), population=24, life_seconds=1.0, runner_hidden=[2]).species
    found = [(run.settings.population, run.settings.life_seconds, run.topology.layers) for run in runs]
    assert found == [(18, 1, (4, 2, 2)), (6, 1, (3, 2))]
    runs[1].change(mutation_chance=0.5)
    assert [run.ga.settings.mutation_chance for run in runs] == [0.5, 0.5]
    assert runs[0].shared_settings.population == 24


def test_each_death_is_replaced_at_once_and_set_up_by_born():
    run = run_of(world())
    run.advance(200)
    lives = sum(one.fleet.totals()[one.fleet.counter_names.index("lives")] for one in run.species)
    newborn = sum(np.count_nonzero(one.fleet.counters[0] == 0) for one in run.species)
    assert run.world.arena.snapshot.values["births"] == lives + newborn - 12 > 80
    assert [max(ufo.age for ufo in one.fleet) < limit for one, limit in zip(run.species, (3, 2), strict=True)]
    assert (run.world.arena.snapshot.values["position"][:9].astype("f") == run.fleet.position.T).all()


def test_the_pool_forgets_and_judges_a_brain_on_all_its_lives():
    class Fading(ufo_evo.OwnWorld):
        inputs = outputs = ("x",)
        continuous, settings = True, {"population": 10, "life_seconds": 1, "tick_rate": 1}

        def sense(self):
            return np.ones(self.count)

        def step(self, outputs):
            return outputs[:, 0] * (10 if self.time < 60 else -1) + self.rng.normal(0, 0.5, self.count)

    early, late = (ufo_evo.evolve(Fading, seed=1, seconds=seconds) for seconds in (50, 600))
    assert early.champion([1]) > 0.9
    assert late.champion([1]) < -0.9
    assert late.history[-1]["best_fitness"] < 1.5  # single lives reach 2.5 by luck


def test_each_species_is_examined_against_fixed_opponents(cli):
    cli(f"train {W} --seed 1 --seconds 5 --out a")
    both = cli(f"evaluate a {W} {QUICK} --json").json["species"]
    assert {name: (one["opponents"], [*one["baselines"]]) for name, one in both.items()} == {
        "runner": ({"chaser": "chase"}, ["still", "random"]),
        "chaser": ({"runner": "random"}, ["still", "random", "chase"]),
    }
    rules = both["chaser"]["baselines"]
    assert rules["chase"]["tags_per_minute"] > 2 * rules["still"]["tags_per_minute"] > 0
    assert rules["chase"]["tags_per_minute"] == pytest.approx(rules["chase"]["mean_reward"] * 3 * 3 * 12)
    for command in ("a --species chaser", "a/chaser", "a/chaser/champion.json"):
        found = cli(f"evaluate {command} {W} {QUICK} --json").json["species"]
        assert found == {"chaser": both["chaser"] | {"pilot": command.split()[0]}}
    assert [*cli(f"evaluate chase {W} {QUICK} --json").json["species"]] == ["chaser"]
    assert "Flown, px" in cli(f"evaluate a {W} {QUICK}").out
    result = ufo_evo.evolve("w.py", seed=1, seconds=5)
    assert (
        ufo_evo.evaluate(result, trials=2, seconds=5)["species"]["runner"]["score"] == both["runner"]["score"]
    )
    assert result.species["chaser"].champion.species == "chaser"


def test_a_command_that_needs_one_brain_asks_for_a_species(cli, brief_mend):
    for seed, name in enumerate("ab"):
        cli(f"train {W} --seed {seed} --seconds 9 --out runs/{name}")
    for command in ("mend runs/a --out m.json", "tournament runs", "train --optimizer cma"):
        assert cli(f"{command} {W}").is_refusal("--species runner|chaser")
    assert cli(f"evaluate runs/a {W} --species cat").is_refusal("species cannot be 'cat'", "runner or chaser")
    assert cli("train --species cat").is_refusal("species cannot be 'cat'")
    ranking = cli(f"tournament runs {W} --species chaser {QUICK} --jobs 1 --json").json["ranking"]
    assert sorted(one["name"] for one in ranking) == ["a", "b"]
    assert cli(f"mend runs/a {W} --species runner --generations 1 {QUICK} --out m.json --jobs 1").status == 0
    cma = "--optimizer cma --cma-candidates 4 --generations 1 --trial-seconds 2 --validation-rounds 1"
    assert cli(f"train {W} --species chaser {cma}").status == 0
    assert cli(f"record a.gif --brain runs/a {W} --seconds 0.2").status == 0
    cli(f"train {W} --brain runs/a --seed 1 --seconds 9 --out on")
    cli(f"train {W} --config on/settings.toml --out again")
    assert logs("on") == logs("again")
    report = cli("report runs/a --eras 2").out
    assert "Tags per minute (recent)" in report
    assert "Flown, px (recent)" in report


def test_a_parameter_is_a_setting_that_a_brain_remembers(cli):
    Path("far.toml").write_text("reach = 90")
    by_flag = cli(f"evaluate chase {W} {QUICK} --reach 90 --json").json
    assert by_flag == cli(f"evaluate chase {W} {QUICK} --config far.toml --json").json
    assert by_flag != cli(f"evaluate chase {W} {QUICK} --json").json
    assert ufo_evo.evolve("w.py", seconds=1, reach=90).champion._world["reach"] == 90
    assert cli(f"train {W} --reach far").is_refusal("reach cannot be 'far'", "a whole number")
    assert cli(f"train {W} --raech 3").is_refusal("did you mean --reach?")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"chaser": 3}', '"Chaser": 3}', "line 11: species cannot be"),
        ('"chaser": 3}', '"chaser": 0}', "chaser_population cannot be 0"),
        ('{"hidden": [],', '{"tick_rate": 3,', "a species cannot have its own tick_rate"),
        ('{"reach": 30}', '{"reach": 30, "seed": 1}', "the parameter seed has the name of a setting"),
        ('"flown": "px"', '"reward": "px"', "measures cannot be"),
        ('self.measure("tags"', 'self.measure("tgas"', "'tgas' is not among the measures"),
        ('tags = self.is_a("chaser")', 'tags = self.is_a("cat")', "'cat' is not among the species"),
        ('"runner": runners, ', "", "what sense returns for runner is None"),
        ("5 * inputs[:, 1], ", "", "what the baseline chase returns has shape (3, 1)"),
        ("continuous = True", "", "nothing calls born"),
        ("120, 300", "120, outputs", "turn has shape (12, 2), and must fit (12,)"),
    ],
)
def test_a_mistake_is_one_message(cli, old, new, words):
    assert old in TAG
    Path("w.py").write_text(TAG.replace(old, new, 1))
    assert cli(f"train {W} --seconds 1").is_refusal("w.py, line", words)


def test_a_run_whose_measures_have_changed_is_refused_but_its_brains_fit(cli):
    cli(f"train {W} --seconds 3 --out a")
    edited = TAG.replace('"flown": "px"', '"flown": "px", "more": ""').replace('{"reach": 30}', "{}")
    Path("w.py").write_text(edited.replace('self.parameters["reach"]', "30"))
    assert cli(f"train --resume a {W}").is_refusal("'more'", "start a new run")
    assert cli(f"evaluate a {W} {QUICK}").status == 0


def test_a_world_may_keep_things_of_its_own_under_the_new_names():
    class Old(ufo_evo.OwnWorld):
        inputs = outputs = ("x",)
        species, measures = 3, [1, 2]

        def start(self):
            self.age, self.heading, self.fly, self.nearest = 0, "north", self.species, self.measures[0]

        def sense(self):
            return np.full(self.count, self.fly + self.nearest)

        def step(self, outputs):
            self.age += 1
            return self.age * (self.heading == "north")

    run = run_of(own_world(Old, "the test"))
    run.advance(3)
    assert (run.fleet[0].fitness, run.world.size, run.world.scene.map) == (6, (1000, 600), None)


def test_the_window_shows_every_species_and_follows_either(open_app):
    app = open_app(world())
    app.press("P")
    app.advance(65)
    chaser = app.run.species[1]
    app.click("species chaser")
    assert app.run is chaser
    app.click("More figures")
    assert "Tags per minute" in app.words()
    app.click("species runner")
    chaser.fleet.position[:, 0] = 1, 1
    app.click(app.state.camera.to_screen((1, 1)))
    assert (app.run, app.follower.slot) == (chaser, 0)
    assert "wall" not in app.words()
    app.press("G", "Esc", "Esc", "W")
    app.click("Reach")
    assert [run.settings.reach for run in chaser.species] == [38, 38]
    app.press("S", "R")
    assert len(app.run.species) == 2
    app.press("K")
    assert sum("chaser" in entry.name for entry in app.brain_list.entries) == 3


def test_a_saved_brain_can_be_the_fixed_opponent(cli):
    cli(f"train {W} --seed 1 --seconds 10 --runner-hidden 3 2 --out first")
    Path("in").mkdir()
    Path("in/mine.toml").write_text('runner_pilot = "runner.json"')
    brain = ufo_evo.load_brain("first", "w.py", species="runner")
    brain.save("in/runner.json")
    flags = f"{W} --species chaser --seed 2 --seconds"
    cli(f"train {flags} 20 --runner-pilot first --out whole")
    cli(f"train {flags} 7 --config in/mine.toml --out parts")
    cli(f"train {flags} 20 --out random")
    Path("in/runner.json").unlink()
    cli(f"train --resume parts {W} --seconds 20")
    cli(f"train --config parts/settings.toml {W} --out again")
    whole, *same, other = (lines_in(f"{name}/history.csv") for name in ("whole", "parts", "again", "random"))
    assert same == [whole, whole] and whole != other
    runners, _ = read_checkpoint(Path("again")).revive().world.arena.worlds
    assert (brain.weights == runners.fleet.genes.T).all()
    exam = ufo_evo.evaluate("whole", scenario="w.py", runner_pilot=brain, trials=1, seconds=1)
    assert exam["species"]["chaser"]["opponents"] == {"runner": "a brain"}
    assert cli(f"train {flags} 1 --runner-pilot rnadom").is_refusal("runner_pilot", "random", "brain file")
    assert cli(f"train {flags} 1 --runner-pilot whole").is_refusal("runner_pilot", "chaser")
