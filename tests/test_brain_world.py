"""A brain is flown in the world that it was trained in, unless the user names another."""

import json
import shutil
from pathlib import Path

import pytest

import ufo_evo
from tests.helpers import SAMPLES
from ufo_evo.store.config import make_setup

ON_HAIRPINS = {"map": "hairpins", "cell": 44.0, "population": 7}


@pytest.fixture(scope="module")
def driver():
    return ufo_evo.evolve("course", seed=3, generations=2, **ON_HAIRPINS)


def world(brain, **flags):
    s = make_setup(("", flags | {"brain": brain})).settings
    return s.map_name, s.cell, s.population


def test_a_result_a_file_and_a_mended_brain_know_their_world(driver):
    driver.champion.save("copy.json")
    ufo_evo.mend(driver, generations=1, trials=2).brain.save("mended.json")
    assert {world(brain) for brain in (driver, "copy.json", "mended.json")} == {("hairpins", 44, 7)}
    assert ufo_evo.evaluate(driver, trials=1)["map_name"] == "hairpins"


def test_flags_change_only_what_they_name(driver):
    assert world(driver, map="hairpins") == ("hairpins", 44, 7)
    assert world(driver, map="river") == ("river", 44, 7)
    assert world(driver, population=3) == ("hairpins", 44, 3)


def test_a_map_that_is_named_takes_the_place_of_a_generated_world():
    brain = ufo_evo.evolve("course", seed=1, generations=0, generated=True)
    assert make_setup(("", {"brain": brain})).settings.generated
    assert not make_setup(("", {"brain": brain, "map": "river"})).settings.generated


def test_an_own_world_keeps_its_settings_and_an_older_champion_its_run_s(cli):
    own = f"--scenario {SAMPLES / 'own_v1' / 'world.py'}"
    cli(f"train {own} --life-seconds 3 --population 20 --generations 1 --out a")
    exam = cli(f"evaluate {shutil.copy('a/champion.json', 'b.json')} {own} --trials 1 --json").json
    assert (exam["population"], exam["mean_life"] <= 3) == (20, True)
    assert make_setup(("", {"brain": SAMPLES / "v1" / "classic"})).settings.population == 12


def test_a_tournament_is_held_where_its_entrants_agree_and_names_who_is_away(cli, driver):
    driver.champion.save("a.json")
    ufo_evo.evolve("course", seed=4, generations=1, **ON_HAIRPINS | {"population": 9}).champion.save("b.json")
    ufo_evo.evolve("course", seed=4, generations=1, map="river").champion.save("c.json")
    assert cli("tournament a.json b.json --trials 1 --jobs 1 --json").json["map_name"] == "hairpins"
    text = cli("tournament a.json c.json --trials 1 --jobs 1").out
    assert 'c: map_name "circuit", not "river"' in text


def test_the_window_loads_a_brain_into_its_world_unless_a_map_was_chosen(open_app, driver):
    driver.champion.save("logs/brains/a-course.json")
    for flags, expected in [({}, "hairpins"), ({"map": "river"}, "river")]:
        app = open_app("course", **flags)
        app.press("L")
        assert app.run.settings.map_name == expected


@pytest.mark.parametrize(
    ("values", "words"),
    [({"map": "notes.txt"}, ["world.map"]), ({"seed": 3}, ["world", "seed"]), ({"cell": "big"}, ["cell"])],
)
def test_a_bad_world_is_named(cli, driver, values, words):
    Path("b.json").write_text(json.dumps(json.loads(driver.champion._as_json()) | {"world": values}))
    assert cli("evaluate b.json").is_refusal("b.json", *words)
