"""The list of brains, and races."""

from pathlib import Path

import numpy as np
import pygame
import pytest

import ufo_evo
from tests.helpers import fingerprint, settings_of, wait_until
from ufo_evo.analysis.evaluate import Exam
from ufo_evo.ui.figures import brief
from ufo_evo.ui.state import race
from ufo_evo.ui.state.race import TeamWorld
from ufo_evo.world.pilots import Pilot


@pytest.fixture
def short_rounds(monkeypatch):
    monkeypatch.setattr(race, "ROUND_SECONDS", 4)
    monkeypatch.setattr(race, "HEATS", 2)


def row_of(app, name):
    return next(index for index, entry in enumerate(app.brain_list.entries) if entry.name == name)


def finish(app):
    while not app.mode.race.is_over:
        app.advance(200)
        app.frame()
    return app.mode.race


def test_teams_of_one_brain_fly_as_one_fleet_of_it_does(scenario):
    brain = ufo_evo.load_brain("champion", scenario, species="prey" if scenario == "hunt" else "")
    settings = settings_of(**brain._values, population=12, frozen=True)
    heat = TeamWorld(settings, [(settings, brain.weights)] * 3, np.arange(12) % 3, 0)
    alone = Exam.of(settings).world(0)
    Pilot(alone, brain.weights).fly(50)
    for _ in range(50):
        heat.tick()
    np.testing.assert_allclose(heat.world.fleet.position, alone.fleet.position, atol=0.01)


def test_brains_of_other_shapes_and_senses_meet_in_one_arena(open_app, short_rounds):
    app = open_app(population=40, width=700.0, height=500.0)
    app.press("P", "K")
    before = fingerprint(app.run)
    app.click("Race")
    assert "Select two" in app.notice
    app.click("tick 0")
    app.click("tick 1")
    app.click("Race")
    standings = finish(app).standings()
    assert len({brain.layers for brain in app.mode.race.brains.values()}) == 2
    assert standings[0].name == "champion"
    assert standings[1].counts["collision_deaths"] > standings[0].counts["collision_deaths"]
    assert "champion wins" in app.words()
    app.press("Esc")
    assert (app.is_watching, fingerprint(app.run)) == (True, before)


def test_two_clicks_on_race_in_one_frame_start_one_race(open_app):
    app = open_app("seek")
    app.press("K")
    app.click("tick 0")
    app.click("tick 1")
    for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP) * 2:
        pygame.event.post(pygame.Event(kind, pos=app.controls["Race"].rect.center, button=1))
    app.frame()
    app.frame()
    assert (len(app.modes), app.mode.race.number) == (2, 0)
    app.press("R")
    assert app.mode.race.number == 1


def test_a_save_is_named_and_never_replaces_another(open_app):
    app = open_app("seek")
    app.press("P", "K")

    def save_as(name):
        app.click("name")
        app.brain_list.name = ""
        app.press("R")  # typed, and no shortcut
        app.send(pygame.TEXTINPUT, text=name)
        app.send(pygame.KEYDOWN, key=pygame.K_RETURN)
        return app.notice

    assert "Saved" in save_as("Zoë 2")
    assert "exists already" in save_as("Zoë 2")
    assert "cannot be" in save_as("../up")
    assert [path.name for path in Path("logs/brains").iterdir()] == ["Zoë 2-seek.json"]
    app.click(f"Load {row_of(app, 'Zoë 2')}")
    assert (app.run.ga.founder == ufo_evo.load_brain("logs/brains/Zoë 2-seek.json").weights).all()


def test_an_earlier_run_is_reopened_where_it_stopped(open_app):
    ufo_evo.evolve("seek", generations=3, out="class/monday")
    Path("notes.json").write_text("[1]")
    ufo_evo.evolve("classic", seconds=1, out="class/tuesday")
    app = open_app("seek")
    app.press("K", "Esc", "R", "K")
    names = [entry.name for entry in app.brain_list.entries]
    assert sorted(names) == ["champion", "monday", "seed 1, generation 0", "seed 1, generation 0 (2)"]
    app.click(f"Reopen {row_of(app, 'monday')}")
    assert (app.run.settings.scenario, app.run.generation, app.folder) == ("seek", 3, Path("class/monday"))
    assert app.state.pacer.paused


def test_a_dropped_folder_is_listed_and_ticked_but_for_a_foreign_brain(open_app):
    for name, scenario in {"ada": "seek", "bo": "seek", "cy": "classic"}.items():
        ufo_evo.load_brain("champion", scenario).save(f"class/b/{name}.json")
    app = open_app()
    app.send(pygame.DROPFILE, file="class/b")
    app.click("Race")
    assert (app.mode.race.names, app.mode.race.settings.scenario) == (["ada", "bo"], "seek")


def test_the_list_gives_this_scenarios_brains_the_score_of_evaluate(open_app):
    app = open_app("seek")
    app.press("P", "K")
    wait_until(lambda: app.frame() or "..." not in app.words(), pause=0.1)
    for entry in app.brain_list.entries:
        assert brief(ufo_evo.evaluate(entry.path)["score"]) in app.words()


def test_the_list_promises_no_score_for_a_species_that_is_not_shown(open_app):
    app = open_app("hunt")
    app.press("P", "O", "K")  # The Run tab has dots of its own.
    entries = app.brain_list.entries
    app.brain_list.entries = [one for one in entries if one.species == "hunter"]
    assert "..." not in app.words()


def test_an_edited_top_speed_wins_no_race(open_app, short_rounds):
    ufo_evo.load_brain("champion", "seek").save("class/ada.json")
    Path("class/bo.json").write_text(Path("class/ada.json").read_text().replace('"step": 3.0', '"step": 9.0'))
    app = open_app("seek")
    app.send(pygame.DROPFILE, file="class")
    app.click("Race")
    assert len({one.merits[0] for one in finish(app).standings()}) == 1
    assert app.mode.race.out_of_place == ["bo"]


def test_typing_after_k_names_the_brain_and_fires_no_shortcut(open_app):
    app = open_app()
    folder = app.folder
    app.press("K")
    for letter in "kurt":
        app.press(letter)
        app.send(pygame.TEXTINPUT, text=letter)
    app.send(pygame.KEYDOWN, key=pygame.K_RETURN)
    assert (app.folder, Path("logs/brains/kurt-classic.json").exists()) == (folder, True)
