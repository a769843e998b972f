"""Play, and the calm of the first screens."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pygame
import pytest

import ufo_evo
from tests.helpers import SAMPLES, fingerprint, settings_of, wait_until
from ufo_evo.analysis.evaluate import Exam
from ufo_evo.runs.champion import Era
from ufo_evo.scenarios.course import play as rounds
from ufo_evo.store.brain import Brain
from ufo_evo.ui import sounds
from ufo_evo.ui.figures import brief

STRAIGHT = "#" * 22 + "\n" + f"#1{'.' * 18}2#\n" * 3 + "#" * 22 + "\n"


def start(app):
    """Ends the countdown."""
    game = app.mode.game
    while game.countdown:
        game.advance(1)
    return game


def finish(app, each_tick=lambda: None):
    game = start(app)
    while not game.is_over:
        each_tick()
        app.advance(1)
    app.frame()
    return game


def hunt_with_the_pointer(game):
    me, prey = (world.fleet.position.T for world in (game.round.world, game.round.world.arena.worlds[0]))
    game.round.controls.target = prey[np.hypot(*(prey - me).T).argmin()].astype(float)


def test_the_levels_are_the_runs_past_and_play_leaves_the_run_alone(open_app):
    app = open_app("course")
    app.press("Space")
    app.run.advance(10**6, 12)
    before = fingerprint(app.run)
    app.click("Play")
    levels = app.mode.game.levels[""]
    names = [level.name for level in levels]
    assert (names[0], names[-2:], len(names)) == ("Generation 1", ["Generation 12", "Shipped champion"], 6)
    assert (levels[0].brains[""].weights == app.run.eras[0].genome).all()
    finish(app)
    app.press("Esc")
    assert (app.is_watching, fingerprint(app.run)) == (True, before)


def test_a_hunter_who_chases_wins_the_first_level_and_has_a_best_to_beat(open_app):
    app = open_app()
    shutil.copy(SAMPLES / "v1" / "records.json", "logs")
    app.press("Enter")
    assert (app.run.settings.scenario, "none yet" in app.words()) == ("hunt", True)
    game = finish(app, lambda: hunt_with_the_pointer(app.mode.game))
    score = game.round.score
    assert {"You win!", f"{score:g} caught: your best yet"} <= {*app.words()}
    assert [*json.loads(Path("logs/records.json").read_text())["best"].values()] == [30.0, 131.5, score]
    app.press("R")
    assert (game.countdown, game.best_at(game.level)) == (3, score)
    app.press("Esc", "Enter")
    game = app.mode.game
    assert game.number == 1
    app.press("X")
    assert (game.role, game.number, len(game.round.world.fleet)) == ("prey", 0, 1)


@pytest.mark.parametrize(("scenario", "keys"), [("hunt", ""), ("hunt", "X"), ("course", "")])
def test_doing_nothing_loses_even_with_the_pointer_in_the_arena(open_app, scenario, keys):
    app = open_app(scenario, **({"map": STRAIGHT} if scenario == "course" else {}))
    app.press("Enter", *keys)
    app.send(pygame.MOUSEMOTION, pos=(500, 300))
    assert not finish(app).is_won
    assert ("You lose" in app.words(), Path("logs/records.json").exists()) == (True, False)


def test_a_prey_has_time_to_react(open_app):
    app = open_app("hunt")
    app.press("Enter", "X")
    for _ in range(12):
        start(app).advance(59)
        assert not app.mode.game.is_over
        app.press("R")


def test_a_drive_is_won_under_par_and_a_crash_starts_it_again(open_app):
    app = open_app("course", map=STRAIGHT)
    app.press("Enter")
    game = start(app)
    first_place = game.round.world.fleet[1].position
    app.send(pygame.KEYDOWN, key=pygame.K_LEFT)
    game.advance(5)
    app.send(pygame.KEYUP, key=pygame.K_LEFT, unicode="", scancode=0, mod=0)
    while "crash" not in game.sounds:
        game.advance(1)
    assert (game.round.world.fleet[1].position, game.round.elapsed, game.is_over) == (first_place, 0, False)
    assert "Crashed" in app.words()
    slow = finish(app).round.score
    app.press("Enter")
    assert game.level.name == "Shipped champion"
    app.send(pygame.CONTROLLERAXISMOTION, axis=pygame.CONTROLLER_AXIS_LEFTY, value=-32768)
    assert finish(app).is_won
    assert game.best_at(game.level) == game.round.score < slow
    app.send(pygame.CONTROLLERBUTTONDOWN, button=pygame.CONTROLLER_BUTTON_B)
    assert game.countdown
    app.send(pygame.CONTROLLERBUTTONDOWN, button=pygame.CONTROLLER_BUTTON_DPAD_LEFT)
    assert game.round.controls.pushes == {(-1, 0)}
    app.send(pygame.CONTROLLERBUTTONUP, button=pygame.CONTROLLER_BUTTON_DPAD_LEFT)
    assert not game.round.controls.pushes


def test_a_long_track_is_cut_to_one_round(open_app):
    app = open_app("course", map="hairpins", step=2.0)
    app.press("Enter")
    attempt = app.mode.game.round
    assert (attempt.seconds, attempt.task) == (rounds.LONGEST_DRIVE, "Drive 21% of the track in 55 seconds")


def test_a_broken_file_of_records_is_a_notice_and_is_kept(open_app):
    app = open_app("course", map=STRAIGHT)
    Path("logs/records.json").write_text("{oops")
    assert "records.json" in app.refusal("Enter")
    app.send(pygame.KEYDOWN, key=pygame.K_UP)
    assert finish(app).is_won
    assert Path("logs/records.json").read_text() == "{oops"


@pytest.mark.parametrize("driver", ["dummy", "none-such"])
def test_sounds_are_quiet_and_can_be_muted_and_need_no_device(open_app, monkeypatch, capfd, driver):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    pygame.mixer.quit()
    app = open_app("course")
    app.press("Enter", "M")

    def is_heard():
        if pygame.mixer.get_init():
            pygame.mixer.stop()
        app.mode.game.sounds.append("win")
        app.frame()
        return bool(pygame.mixer.get_init() and pygame.mixer.get_busy())

    assert not is_heard()
    app.press("M")
    assert (is_heard(), capfd.readouterr().err) == (driver == "dummy", "")
    assert max(abs(sounds.wave(notes)).max() for notes in sounds.TUNES.values()) < 0.2 * 2**15


def test_a_first_screen_has_five_figures_at_most_and_space_pauses_but_in_seek(open_app, scenario):
    app = open_app(scenario)
    app.run.advance(app.run.settings.ticks(4))
    app.frame()
    app.state.dismiss_notice()
    axes_and_signs = re.compile(r"highest|lowest|^10*(,000)* s$|^\d$")
    figures = [text for text in app.words() if re.search(r"\d", text) and not axes_and_signs.search(text)]
    assert len(figures) <= 5, figures
    app.press("Space")
    assert app.state.pacer.paused == (scenario != "seek")


def test_the_other_scenarios_are_one_step_away(open_app):
    app = open_app()
    assert {"hunt", "course", "crowd", "seek", "traffic"} - {*app.controls} == {"crowd", "seek", "traffic"}
    app.click("more…")
    app.click("seek")
    assert app.run.settings.scenario == "seek"


def test_each_side_of_hunt_is_charted_by_the_score_that_evaluate_gives(open_app):
    app = open_app("hunt", population=12)
    app.press("Space")
    app.run.advance(10**6, 1)
    (era,) = app.run.eras
    exam = Exam.of(app.run.settings.replace(seed=None, seconds=30.0), 1)
    figure = brief(exam.run("", era.genome).measures["deaths_per_minute"])
    wait_until(
        lambda: app.frame() or {figure, "deaths per minute in generation 1"} <= {*app.words()}, pause=0.1
    )


@pytest.mark.parametrize("leave", ["Esc", "+", "Enter", "close"])
def test_a_goal_that_is_reached_is_won_and_recorded_however_the_round_is_left(open_app, leave):
    app = open_app("hunt")
    app.press("Space", "Enter")
    game = start(app)
    level = game.level
    while game.round.score < 9:
        hunt_with_the_pointer(game)
        app.advance(1)
    assert (game.is_over, game.has_won("hunter", level)) == (False, True)
    app.modes.close_above(app.modes[0]) if leave == "close" else app.press(leave)
    assert [*json.loads(Path("logs/records.json").read_text())["best"].values()] == [9]


@pytest.mark.evolves_levels
def test_a_young_run_gets_levels_from_a_copy_that_evolves_on_the_spot(open_app):
    app = open_app("course")
    app.press("Space")
    before = fingerprint(app.run)
    app.press("Enter")
    assert any(text.startswith("Evolving your levels") for text in app.words())
    while not hasattr(app.mode, "game"):
        app.advance(5000)
    names = [level.name for level in app.mode.game.levels[""]]
    assert (names[0], names[-2], len(names)) == ("Generation 1", "Generation 20", 6)
    app.press("Esc", "Enter")
    assert ([level.name for level in app.mode.game.levels[""]], fingerprint(app.run)) == (names, before)


@pytest.mark.evolves_levels
@pytest.mark.parametrize(("scenario", "species", "role"), [("hunt", "hunter", "prey"), ("course", "", "")])
@pytest.mark.parametrize("is_dropped", [True, False])
def test_a_brain_file_is_a_challenge(open_app, scenario, species, role, is_dropped):
    shipped = ufo_evo.load_brain("champion", scenario, species=species)
    brain = Brain._of(settings_of(scenario, species=species), shipped.weights / 2)
    brain.save("from Ada.json")
    app = open_app() if is_dropped else open_app(scenario, brain="from Ada.json")
    app.send(pygame.DROPFILE, file="from Ada.json") if is_dropped else app.press("Enter")
    game = app.mode.game
    assert (game.role, "Against from Ada.json" in app.words()) == (role, True)
    assert (game.level.brains[species].weights == brain.weights).all()


def test_a_side_that_passes_a_written_rule_is_a_milestone(open_app):
    app = open_app("hunt")
    app.press("Space")
    hunters, examiner = app.run.species[1], app.state.examiner
    good = ufo_evo.load_brain("champion", "hunt", species="hunter").weights
    hunters.eras[:] = [Era(1, 10, 0 * good), Era(2, 20, good), Era(3, 30, good)]
    wait_until(lambda: app.frame() or hunters.timeline.milestones.found, pause=0.1)
    (tick, _, words), *_ = hunters.timeline.milestones.found
    rule = examiner.score(examiner.era_exam(hunters), words.split("“")[1][:-1])
    assert (tick, examiner.era_scores(hunters)[1][1].score > rule.score) == (20, True)
