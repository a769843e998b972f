"""The window's behaviour, on SDL's dummy driver. test_real_window.py drives a real one."""

import os
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from PIL import Image

import ufo_evo
from tests.helpers import fingerprint, launch, lines_in, run_of, wait_until
from ufo_evo.registry import SCENARIOS
from ufo_evo.ui.keys import shortcut


def test_looking_zooming_and_speed_do_not_change_the_history(open_app, scenario):
    app = open_app(scenario)
    app.click(app.place_of(3))
    assert app.follower
    app.send(pygame.MOUSEWHEEL, y=3)
    app.press(*"+++IAAG..PGO.PTZHHSC+I-")
    while app.run.seconds < 16:
        app.frame()
    headless = run_of(scenario)
    headless.advance(app.run.ticks)
    assert fingerprint(app.run) == fingerprint(headless)


@pytest.mark.parametrize("size", [(640, 400), (700, 1000), (3840, 2160)])
def test_controls_stay_inside_the_window_and_apart(open_app, scenario, size):
    app = open_app(scenario, size, ui_scale=4)
    for key in "TOQDWYI":
        app.press(key)
        rects = [control.rect for control in app.controls.values()]
        assert all(pygame.Rect((0, 0), size).contains(rect) for rect in rects)
        assert all(len(rect.collidelistall(rects)) == 1 for rect in rects)


def test_every_action_gives_a_notice_and_has_a_button(open_app, scenario):
    app, buttons = open_app(scenario), set()
    keys = {key for key, action in app.actions.items() if action.applies}
    app.press("Q")
    app.click("page milestones")
    app.state.camera.zoom = 2
    app.words()
    buttons |= set(app.controls)
    for key in [*(key for key in app.actions if key not in ("H", "Esc", "Enter", "Tab")), "Tab"]:
        assert app.press(key), key
        buttons |= set(app.controls)
        app.modes.close_above(app.modes[0])
    stand_ins = {"P": "Space", "Tab": "hunt", "I": "UFO", "T": "Tune", "Q": "Story", "E": "set evolution off"}
    stand_ins |= {"O": "page pool", "Enter": "Play", "W": "World", "Y": "Instincts"}
    assert [key for key in keys - {*"MN12345678"} if not buttons & {key, stand_ins.get(key)}] == []


def test_no_run_of_keys_and_clicks_within_one_frame_breaks_the_window(open_app):
    app, rng = open_app("seek"), np.random.default_rng(1)
    for _ in range(60):
        rects = [
            control.rect for name, control in app.controls.items() if name not in ("Esc", "Play", *SCENARIOS)
        ]
        for rect in [rects[index] for index in rng.integers(len(rects), size=2)] * 2:
            for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                pygame.event.post(pygame.Event(kind, pos=rect.center, button=1))
        while pygame.event.peek(pygame.MOUSEBUTTONUP):
            app.frame()
        assert not app.state.notice.is_urgent, app.notice


def test_pause_and_step(open_app):
    app = open_app()
    app.press("Space")
    ticks = app.run.ticks
    app.frame()
    app.press(".")
    assert app.run.ticks == ticks + 1


def test_a_brain_saved_in_one_launch_loads_in_the_next(open_app, scenario):
    first = open_app(scenario)
    assert "no saved" in first.press("P", "L")
    first.press("S")
    first.advance(900)
    first.press("S")
    assert len(list(Path("logs/brains").iterdir())) == 2 * len(first.run.species)
    second = open_app(scenario, seed=2)
    second.press("P", "L")
    assert (first.run.champion().genome == second.run.fleet.genes.T).all()


def test_a_dropped_file_loads_or_is_a_notice(open_app):
    app = open_app()
    ufo_evo.load_brain("champion", "seek").save("seek.json")
    ufo_evo.evolve(seconds=1, hidden=[3]).champion.save("small.json")
    app.send(pygame.DROPFILE, file="seek.json")
    assert "seek, not classic" in app.notice
    app.send(pygame.DROPFILE, file="small.json")
    assert app.run.topology.layers == (7, 3, 2)


def test_a_save_that_fails_is_a_notice(open_app):
    app = open_app()
    Path("logs/brains").touch()
    assert "cannot write" in app.refusal("S")
    assert app.state.running


def test_in_seek_space_breeds_and_a_click_moves_the_target(open_app):
    app = open_app("seek")
    app.press("Space")
    app.click(app.state.camera.to_screen((500, 60)))
    assert (app.run.generation, app.run.settings.target_x, app.run.settings.target_y) == (1, 500, 60)


def test_a_control_is_marked_and_kept(open_app):
    app = open_app()
    app.press("T")
    assert not {"gaussian", "roulette", "original"} & {*app.words()}
    app.click("More controls")
    app.click("mutation gaussian")
    app.click("Mutation chance")
    assert (app.run.settings.mutation, app.run.settings.mutation_chance) == ("gaussian", 0.5)
    assert "mutation: swap to gaussian" in (app.folder / "events.csv").read_text()
    assert 'value = "gaussian"' in (app.folder / "settings.toml").read_text()


def test_the_cause_of_death_stays(open_app):
    app = open_app()
    app.follow(5)
    app.run.fleet.position[:, 5] = 10, 500
    app.advance(300)
    app.frame()
    assert app.follower.outcome == "hit the wall"


@pytest.mark.parametrize("scenario", ["classic", "traffic"])
def test_the_player_flies_by_keys_or_mouse_under_the_speed_limit(open_app, scenario):
    app = open_app(scenario, population=1)
    app.press("P", "F")
    before, fleet = fingerprint(app.run), app.view.world.fleet
    fleet.position.T[:] = (200, 200), (900, 500)
    app.send(pygame.KEYDOWN, key=pygame.K_RIGHT)
    app.advance(30)
    assert fleet[1].velocity == pytest.approx((80, 0), abs=1)
    app.send(pygame.KEYUP, key=pygame.K_RIGHT)
    app.send(pygame.MOUSEMOTION, pos=tuple(app.view.camera.to_screen((900, 600))))
    app.advance(200)
    assert fleet[1].position == pytest.approx((900, 600), abs=2)
    app.press("F")
    assert (app.is_watching, fingerprint(app.run)) == (True, before)


def test_a_frozen_brain_is_shown_beside_the_baselines(open_app):
    app = open_app("seek", brain="champion", frozen=True)
    scores = app.state.examiner.scores
    wait_until(lambda: (app.words() and app.frame()) or len(scores) == 3)
    expected = ufo_evo.evaluate("champion", scenario="seek")["score"]
    assert [one.pilot for one in scores.values()] == ["this brain", "random", "straight"]
    assert f"{expected:.1f}" in app.words()
    app.state.examiner._worker._process.terminate()  # as a signal to the whole process group would
    assert app.press("E") == "Evolution is on"


def test_a_huge_fleet_can_be_drawn_zoomed_and_panned(open_app, scenario):
    app = open_app(scenario, population=10_000)
    app.send(pygame.MOUSEMOTION, pos=(300, 300))
    under_pointer = app.state.camera.to_world((300, 300))
    app.send(pygame.MOUSEWHEEL, y=5)
    np.testing.assert_allclose(app.state.camera.to_world((300, 300)), under_pointer, atol=0.01)
    app.send(pygame.MOUSEBUTTONDOWN, pos=(300, 300), button=1)
    app.send(pygame.MOUSEBUTTONUP, pos=(350, 330), button=1)
    np.testing.assert_allclose(app.state.camera.to_world((350, 330)), under_pointer, atol=0.01)


@pytest.mark.parametrize(
    ("typed", "place", "mod", "expected"),
    [
        ("a", pygame.KSCAN_Q, 0, "A"),  # AZERTY
        ("q", pygame.KSCAN_A, 0, "Q"),
        ("-", pygame.KSCAN_6, 0, "-"),
        (".", pygame.KSCAN_COMMA, pygame.KMOD_LSHIFT, "."),
        ("\N{CYRILLIC SMALL LETTER YERU}", pygame.KSCAN_S, 0, "S"),
        ("\N{CYRILLIC SMALL LETTER YU}", pygame.KSCAN_PERIOD, 0, "."),
        ("S", pygame.KSCAN_S, pygame.KMOD_CAPS, "S"),
        ("\t", pygame.KSCAN_TAB, pygame.KMOD_LALT, None),
    ],
)
def test_shortcuts_work_on_other_layouts(open_app, typed, place, mod, expected):
    app = open_app()
    assert (
        shortcut(
            pygame.Event(pygame.KEYDOWN, key=ord(typed), unicode=typed, scancode=place, mod=mod),
            app.actions,
        )
        == expected
    )


def without_display(**extra):
    return {
        key: value for key, value in os.environ.items() if "DISPLAY" not in key and "SDL" not in key
    } | extra


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_trains_and_an_explicit_driver_is_honoured():
    flags = "--seed", 1, "--seconds", 2, "--pool-size", 4
    assert "No display" in launch(*flags, "--out", "a", env=without_display()).communicate()[1]
    assert (
        "No display"
        not in launch(*flags, "--out", "b", env=without_display(SDL_VIDEODRIVER="dummy")).communicate()[1]
    )
    assert lines_in("a/ga_log.txt") == lines_in("b/ga_log.txt") != []
    assert (
        "SDL_VIDEODRIVER: nonsense"
        in launch(env=without_display(SDL_VIDEODRIVER="nonsense")).communicate()[1]
    )


def test_record_writes_a_moving_gif_and_leaves_the_run_alone(cli, scenario):
    cli(f"train --scenario {scenario} --seconds 5 --out a")
    checkpoint = Path("a/checkpoint.npz").read_bytes()
    assert (
        cli("record a.gif --resume a --seconds 2 --speed 4 --skip 3 --before-after --pixels 320").status == 0
    )
    with Image.open("a.gif") as gif:
        assert (gif.n_frames, gif.width) == (10, 646)
    assert Path("a/checkpoint.npz").read_bytes() == checkpoint


def test_closing_a_birth_or_a_followed_ufo_leads_back_to_the_run(open_app):
    app = open_app("seek")
    app.press("P", "G", "G")
    assert app.follower is None
    app.press("I", "G", "Esc")
    assert app.follower
    assert "birth G" not in app.controls
    app.press("Esc")
    assert (app.follower, app.state.running) == (None, True)
