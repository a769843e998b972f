"""Loading, restarting and switching never lose a run, and there is always a way back."""

import gc
import shutil
import weakref
from pathlib import Path

import pygame
import pytest

import ufo_evo
from tests.helpers import fingerprint, run_of
from ufo_evo.registry import SCENARIOS
from ufo_evo.store.folder import RunFolder
from ufo_evo.store.resume import resume


def trained(open_app, scenario="classic"):
    app = open_app(scenario)
    app.press("P")
    app.advance(app.run.settings.ticks(15))
    assert app.run.generation
    return app


def test_loading_leaves_the_run_whole_and_back_goes_on_with_it(open_app, scenario):
    app = trained(open_app, scenario)
    folder, before = app.folder, fingerprint(app.run)
    assert "B" not in app.controls
    assert "B goes back" in app.press("S", "L")
    assert (app.folder != folder, app.run.ticks) == (True, 0)
    app.advance(50)
    app.click("B")
    assert (app.folder, fingerprint(app.run)) == (folder, before)
    app.advance(300)
    straight = run_of(scenario)
    straight.advance(app.run.ticks)
    assert fingerprint(app.run) == fingerprint(straight)


def test_save_and_load_keep_both_sides_of_a_hunt(open_app):
    app = trained(open_app, "hunt")
    champions = [run.champion().genome.tolist() for run in app.run.species]
    app.press("S", "L")
    assert [run.ga.founder.tolist() for run in app.run.species] == champions


def test_back_visits_every_run_newest_first_and_only_one_is_in_memory(open_app):
    app, folders, runs = open_app(), [], []
    for key in "RR":
        folders.append(app.folder)
        app.press(key)
        runs.append(weakref.ref(app.run))
    folders.append(app.folder)
    for index in (1, 0, 2, 1):
        app.press("B")
        assert app.folder == folders[index]
    gc.collect()
    assert [run() for run in runs] == [None, None]


def test_tab_and_the_buttons_return_to_each_scenario_s_run(open_app):
    app = trained(open_app)
    classic = app.folder, fingerprint(app.run)
    app.press("Tab", "Tab")
    app.advance(400)
    hunt = app.folder, fingerprint(app.run)
    app.press(*["Tab"] * (len(SCENARIOS) - 2))
    assert (app.folder, fingerprint(app.run)) == classic
    assert "B" not in app.controls
    app.click("hunt")
    assert (app.folder, fingerprint(app.run)) == hunt


@pytest.mark.parametrize("way", ["dropped", "flag", "resumed"])
def test_restart_keeps_a_loaded_brain(open_app, cli, way):
    brain = ufo_evo.load_brain("champion", "seek")
    if way == "resumed":
        cli("train --scenario seek --brain champion --generations 2 --out a")
        app = open_app(folder=resume(Path("a")))
    elif way == "flag":
        app = open_app("seek", brain="champion")
    else:
        brain.save("brain.json")
        app = open_app("seek")
        app.send(pygame.DROPFILE, file="brain.json")
    assert "from the loaded brain" in app.press("P", "R")
    assert (brain.weights == app.run.fleet.genes.T).all()
    assert (ufo_evo.load_brain(app.folder / "start.json").weights == brain.weights).all()


def test_back_to_a_deleted_folder_is_a_notice(open_app):
    app = open_app()
    first = app.folder
    app.press("R")
    second = app.folder
    shutil.rmtree(first)
    assert "no run here" in app.refusal("B")
    assert (app.folder, "B" in app.controls, first.exists()) == (second, False, False)


def test_a_folder_in_use_is_a_notice_and_can_be_returned_to_later(open_app):
    app = open_app()
    first = app.folder
    app.press("Tab")
    rival = RunFolder(first)
    app.click("classic")
    assert "a new classic run" in app.notice
    assert "another ufo_evo" in app.refusal("B")
    assert (app.run.settings.scenario, app.folder != first) == ("classic", True)
    rival.release()
    app.press("B")
    assert app.folder == first
