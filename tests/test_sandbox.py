"""The sandbox: what it learns, changes to it as it runs, and its window."""

import numpy as np
import pygame
import pytest

from tests.helpers import fingerprint, run_of, settings_of
from ufo_evo.scenarios.own.things import MOST_PLACED
from ufo_evo.sim.fleet import TICKS
from ufo_evo.store.checkpoint import read_checkpoint
from ufo_evo.store.config import make_setup, read_config
from ufo_evo.store.records import game_key


def things(run, kind):
    return run.world.arena.snapshot.values["things"][kind]


def test_the_fleet_learns_what_luck_does_not():
    evolved, control = run_of("sandbox"), run_of("sandbox", selection="none")
    evolved.advance(2400)
    control.advance(400)
    assert evolved.recent()["seconds_per_death"] > 5 * control.recent()["seconds_per_death"]


def test_holding_still_loses_to_both_rules(cli):
    scores = cli("evaluate champion --scenario sandbox --seconds 25 --trials 1 --json").json
    still = scores["baselines"]["still"]
    assert still["score"] < 15 and still["hunger_deaths"] > 0 < still["meteor_deaths"]
    repel, lookahead = (scores["baselines"][rule]["score"] for rule in ("repel", "lookahead"))
    assert 5 * still["score"] < repel < min(scores["score"], lookahead) / 1.5


def test_a_change_keeps_the_flight_and_drops_the_records():
    run = run_of("sandbox")
    run.advance(200)
    place, ages, meteors = run.fleet.position.copy(), run.fleet.counters[TICKS].copy(), things(run, "meteor")
    run.change(meteors=12, fuel=8)
    assert (run.fleet.position == place).all() and (run.fleet.counters[TICKS] == ages).all()
    assert (things(run, "meteor")[:6, :2] == meteors[:, :2]).all()
    assert (len(things(run, "meteor")), len(things(run, "fuel"))) == (12, 8)
    assert run.ga.pool.fitness.tolist() == [0] * 40 and not run.fleet.fitness.any()
    run.advance(20)
    assert run.fleet.fitness.max() == pytest.approx(1)


def test_hunts_parameters_change_it_in_mid_flight_and_its_old_records_keep_their_keys():
    run = run_of("hunt")
    run.advance(200)
    place = run.fleet.position.copy()
    run.change(hunter_speed=40.0)
    assert (run.fleet.position == place).all() and run.ga.pool.fitness.max() < 0.01
    run.advance(5)
    assert 30 < np.hypot(*run.species[1].fleet.velocity).max() < 40.1
    assert game_key(settings_of("hunt"), "") == "hunt on map 26574830, rules c6f4b3e9"
    assert game_key(run.settings, "") != game_key(settings_of("hunt"), "")


def test_fuel_does_not_pile_up_at_a_black_hole():
    run = run_of("sandbox", things="black_hole 50 50", fuel=400, population=2)
    run.advance(10)
    assert np.hypot(*(things(run, "fuel")[:, :2] - (960, 540)).T).min() > 100


def test_counts_of_things_grow_with_the_fleet_unless_they_are_given():
    s = settings_of("sandbox", population=800, fuel=100)
    assert (s.meteors, s.fuel, s.replace(seed=2).meteors) == (60, 100, 60)


@pytest.mark.parametrize(
    ("flag", "value", "words"),
    [
        ("things", "dragon 5 5", ("things", "'dragon 5 5'", "black_hole")),
        ("things", "fuel 500 5", ("things", "percent")),
        ("things", "fuel 5 5;" * 101, ("things", "limit is 100")),
        ("meteors", "100000", ("meteors", "up to 600")),
        ("hunger", "-1", ("hunger", "0 to 100")),
    ],
    ids=lambda one: str(one)[:12],
)
def test_bad_input_is_refused(cli, flag, value, words):
    assert cli(["train", "--scenario", "sandbox", f"--{flag}", value]).is_refusal(*words)


def test_things_are_read_as_people_type_them():
    typed, clean = " Black Hole 30, 40\n\nFUEL 5.5 .5;", "black_hole 30 40; fuel 5.5 0.5"
    assert (
        settings_of("sandbox", things=typed).placed_things
        == settings_of("sandbox", things=clean).placed_things
    )


def test_a_world_that_nobody_survives_runs_on_and_says_why(cli, monkeypatch):
    monkeypatch.setattr("ufo_evo.scenarios.own.survival.FAIR_CHANCE", 10)
    summary = cli(
        "train --config famine --fuel 0 --hunger 30 --population 10 --seed 1 --seconds 20 --json"
    ).json
    assert summary["simulated_seconds"] == 20 and "of the dead starved" in summary["stall"]


def use(app, tool, *points, button=1):
    """Drags through `points`, which are in the arena's px."""
    app.click(f"tool {tool}")
    points = [tuple(app.state.camera.to_screen(point)) for point in points]
    pygame.event.post(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=points[0], button=button))
    for point in points[1:]:
        app.send(pygame.MOUSEMOTION, pos=point)
    app.send(pygame.MOUSEBUTTONUP, pos=points[-1], button=button)
    return app.notice


def test_all_that_is_done_in_the_window_is_repeated_by_its_settings_and_resumes(open_app):
    app = open_app("sandbox", champion_by="fitness")
    app.press("P")
    app.advance(60)
    use(app, "meteor", (200, 200), (400, 200))
    assert things(app.run, "meteor")[0] == pytest.approx([200, 200, 300, 0, 30], abs=3)
    assert "new random black hole instinct" in use(app, "black_hole", (900, 500))
    for tool in ("fuel", "beacon", "hunter"):
        use(app, tool, (1500, 700))
    use(app, "wall", (600, 800), (900, 800))
    app.advance(20)
    assert "Erased: meteor" in use(app, "erase", things(app.run, "meteor")[0, :2])
    assert "Nothing that you placed" in use(app, "erase", (100, 1000))
    app.press("W")
    for control in ("Hunger", "Moving reward", "sees ufo", "bodies all alike", "Instincts"):
        app.click(control)
        app.advance(5)
    for control in ("Forget wall", "Lock fuel", "Take meteor"):
        app.click(control)
        app.advance(10)
    assert {"Cannot see other UFOs", "Steps aside from meteors, in good time"} <= {*app.words()}
    app.press("I")
    assert "Velocity (white arrow)" in app.words()
    app.state.session.save()

    s = app.run.settings
    assert (len(s.placed_things), s.map.count("#"), s.same_bodies, s.lock_fuel) == (4, 5, True, True)
    repeated = make_setup(read_config(app.folder / "settings.toml")).make_run()
    repeated.advance(app.run.ticks)
    resumed = read_checkpoint(app.folder).revive()
    for run in (app.run, repeated, resumed):
        run.advance(40)
    assert fingerprint(repeated) == fingerprint(app.run) == fingerprint(resumed)


def test_undo_takes_back_each_use_of_a_tool_and_the_limit_is_a_notice(open_app):
    app = open_app("sandbox", champion_by="fitness", things="fuel 1 1;" * (MOST_PLACED - 1))
    first = app.run.settings
    use(app, "wall", (600, 800), (900, 800))
    use(app, "beacon", (300, 300))
    assert "limit is 100 placed things" in use(app, "beacon", (400, 300))
    use(app, "beacon", (600, 800), button=3)
    app.click("Clear")
    assert (app.run.settings.things, app.run.settings.map.count("#")) == ("", 0)
    *_, last, nothing = (app.press("U") for _ in range(5))
    assert "drawn: wall" in last and "nothing to undo" in nothing
    assert (app.run.settings.placed_things, app.run.settings.map) == (first.placed_things, first.map)


def test_a_newcomer_is_led_from_classic_to_an_experiment(open_app):
    app = open_app("classic", seed=2)
    assert "▶ Sandbox" in app.words()
    while "The fleet has learned to park" not in app.run.timeline.milestones:
        assert app.run.seconds < 180
        app.state.dismiss_notice()
        app.advance(120)
        app.state.update()
    assert "They park. Try the sandbox" in app.words()
    app.click("Play")
    app.frame()
    assert "Pick a tool" in app.notice
    offered = [name for name in app.controls if name.startswith("experiment ")]
    assert len(offered) == 5
    for name in offered:
        app.click(name)
        assert app.run.settings.question in app.words()
    assert (app.run.settings.meteors, app.run.first_settings.changes[0].key) == (0, "meteors")
