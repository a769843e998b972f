"""Course's rules, tracks and champion. test_plain_ticks.py holds its kernel to tick.py."""

import re
import runpy
from math import radians, sin
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import ROOT, SAMPLES, run_of, settings_of
from ufo_evo.runs import make_run
from ufo_evo.scenarios.course.generator import random_track
from ufo_evo.scenarios.course.tick import CRASHED, DEAD_END, DRIVING, FINISHED, IDLE, LATE
from ufo_evo.scenarios.course.world import Course
from ufo_evo.store.checkpoint import read_checkpoint

# 120 px wide. The start is at (20, 60), and the finish begins at x = 400.
LANE = "...........\n1.........2\n...........\n"
HALL = "...........\n" * 3 + "....1.....2\n" + "...........\n" * 3


def world_on(track, **values):
    settings = settings_of("course", **{"map": track, "population": 1, "varied_starts": False} | values)
    return Course(settings, np.random.default_rng(1))


def drive(world, turn, throttle):
    """Hold the controls until the life ends. Returns how and when it did."""
    ticks = 0
    while world.has_living:
        world.fleet.wish[:, 0] = turn, throttle
        ticks += world.advance(1)
    return world.fleet.state[0], ticks


def test_the_whiskers_feel_the_free_share_of_their_reach():
    world = world_on(LANE)
    world.fleet.position[:, 0], world.fleet.velocity[:, 0] = (20, 40), (150, 0)
    world.observe()
    left, front_left = 40 / sin(radians(50)) / 100, 40 / sin(radians(15)) / 300
    assert world.signals[0, :5, 0] == pytest.approx([left, front_left, 1, 1, 0.5], abs=1e-5)


def test_finishing_earns_100_and_more_for_speed():
    fast, slow = world_on(LANE), world_on(LANE)
    assert (drive(fast, 0, 1), drive(slow, 0, 0)) == ((FINISHED, 38), (FINISHED, 76))
    assert fast.fleet.fitness[0] == 200
    assert slow.fleet.fitness[0] == pytest.approx(100 + 100 * slow.track.length / 760)
    assert slow.measure(slow.counts(slow.fleet.totals())) == pytest.approx(
        {"finished_percent": 100, "route_percent": 100, "crashed_percent": 0, "finish_seconds": 76 / 30}
    )


def test_a_crash_is_a_touch_of_the_rim():
    world = world_on(LANE)
    world.fleet.heading[0], world.fleet.position[1, 0] = 90, 55
    assert drive(world, 0, 1) == (CRASHED, 5)
    assert (world.fleet[0].cause_of_death, world.fleet.fitness[0]) == ("wall", 0)


def test_circling_earns_only_the_first_turn_and_ends_the_life():
    world = world_on(HALL)
    assert drive(world, 1, 1) == (IDLE, 60)
    assert 0 < world.fleet.fitness[0] < 100 * 45 / world.track.length  # the circle's radius is 38


def test_a_life_has_a_limit():
    assert drive(world_on(LANE, life_seconds=1.0), 0, 0) == (LATE, 30)


def test_the_finish_stretches_across_its_corridor_but_not_across_a_hall():
    assert np.count_nonzero(world_on(LANE).track.line) == 3
    wide = "1.........2\n" + "...........\n" * 9
    assert np.count_nonzero(world_on(wide).track.line) == 1


@pytest.mark.parametrize(("track", "heading"), [("1..2\n", 0), ("2..1\n", 180), ("2\n.\n.\n1\n", 90)])
def test_craft_start_along_the_route(track, heading):
    assert world_on(track).fleet.heading[0] == pytest.approx(heading)


def test_every_generated_track_can_be_driven_from_every_start():
    rng = np.random.default_rng(1)
    for _ in range(30):
        world = world_on(random_track(rng), population=10, varied_starts=True)
        assert not world.track.is_cut_off and world.track.length > 400
        assert all(world.track.has_room(complex(*craft.position), 10) for craft in world.fleet)


def test_the_default_run_learns_its_track():
    run = run_of("course", seed=4)
    run.advance(10**9, 30)
    assert run.history[0]["recent_finished_percent"] == 0
    assert ufo_evo.evaluate("random", scenario="course", trials=2)["finished_percent"] < 5
    assert run.fittest_life().fitness > 150
    assert run.champion().validation_score > 150 and run.champion().fitness >= run.pool_average


@pytest.mark.parametrize("pilot", ["champion", "whiskers"])
def test_the_champion_and_the_rule_finish_tracks_that_they_never_saw(pilot):
    exam = ufo_evo.evaluate(pilot, scenario="course", generated=True, trials=20, population=2)
    assert exam["finished_percent"] >= 80


def test_a_run_is_examined_on_its_own_track_or_on_another(cli):
    Path("lane.txt").write_text(LANE)
    cli("train --scenario course --map lane.txt --seed 1 --generations 10 --out run")
    Path("lane.txt").unlink()
    own, other = (
        cli(f"evaluate run --trials 1 --no-baselines --json{flag}").json for flag in ("", " --map hairpins")
    )
    assert (own["map_name"], other["map_name"]) == ("lane", "hairpins")
    assert own["score"] == own["finished_percent"] > 50 > other["finished_percent"]


def test_the_output_names_the_track_that_is_driven(cli):
    flags = "--scenario course --generated --population 1"
    assert cli(f"evaluate champion {flags} --trials 1 --json").json["map_name"] == "generated tracks"
    assert "on generated tracks" in cli(f"evaluate champion {flags} --trials 1 --no-baselines").out
    assert "on circuit" in cli(f"train {flags} --frozen --seconds 1").err


def test_an_interval_of_a_share_stays_from_0_to_100(cli):
    Path("lane.txt").write_text(LANE)
    flags = "--scenario course --map lane.txt --seeds 2 --generations 1 --trials 1 --jobs 1 --json"
    variants = cli(f"compare --vary population=1,30 --champion-by fitness {flags}").json["variants"]
    assert [0, 100] in [variant["interval"] for variant in variants]


@pytest.mark.parametrize(
    ("track", "flags", "words"),
    [
        ("....2\n", "", "no station 1"),
        ("1....\n", "", "no station 2"),
        ("1.3.2\n", "", "a station 3"),
        ("1.#.2\n", "", "cannot be reached"),
        ("1..#1....2\n", "", "keep its cells together"),
        ("1.#.2\n.....\n", "--cell 15", "raise cell to 21"),
    ],
)
def test_a_bad_track_is_refused(cli, track, flags, words):
    Path("bad.txt").write_text(track)
    assert cli(f"train --scenario course --map bad.txt {flags}").is_refusal("bad.txt", words)


def test_a_step_that_could_pass_through_a_wall_is_refused(cli):
    assert cli("train --scenario course --step 21").is_refusal("step", "lower it to 20")


def test_a_wall_drawn_across_the_track_wrecks_those_under_it_and_becomes_the_goal():
    settings = settings_of("course", map=LANE, population=2, varied_starts=False, frozen=True)
    run = make_run(settings, ufo_evo.load_brain("champion", "course").weights)
    run.fleet.position[0, 1] = 260
    assert run.edit("stroke", "1,7:# 2,7:# 3,7:#") == "The new wall wrecked 1 craft."
    assert run.fleet.state.tolist() == [DRIVING, CRASHED]
    assert "cut off" in run.world.map_trouble()
    assert drive(run.world, 0, 1)[0] == DEAD_END
    assert run.world.measure(run.world.counts(run.fleet.totals()))["finished_percent"] == 0


@pytest.mark.parametrize(
    ("values", "cure"),
    [
        ({"life_seconds": 1.0}, "--life-seconds"),
        ({"map": "1..#2\n", "drawn": True}, "open a way"),
        ({"turn": 0.0}, "--population 100"),
    ],
)
def test_a_run_that_has_stopped_improving_says_what_to_try(values, cure):
    run = run_of("course", varied_starts=False, **values)
    run.advance(10**9, 20)
    assert run.stall() is None
    run.advance(10**9, 70)
    assert "stopped improving" in run.stall() and cure in run.stall()


@pytest.mark.real_test_flights
def test_a_run_without_mutation_is_cured_by_it():
    run = run_of("course", map="hairpins", mutation="none")
    run.advance(10**9, 60)
    assert "--mutation gaussian" in run.stall() and run.champion().fitness < 100
    run.change(mutation="gaussian")
    assert run.stall() is None
    run.advance(10**9, 90)
    assert run.champion().fitness > 100


def test_a_run_that_finishes_has_not_stalled():
    run = run_of("course", map=LANE)
    run.advance(10**9, 70)
    assert (run.champion().fitness, run.stall()) == (200, None)


def test_a_stored_run_keeps_what_was_drawn_on_it():
    sample = SAMPLES / "v1" / "course"
    run = read_checkpoint(sample).revive()
    assert [change.key for change in run.first_settings.changes] == ["stroke", "stroke"]
    assert run.settings.map == (sample / "drawing.txt").read_text() != run.first_settings.map


def test_the_game_in_the_docs_drives_the_export_to_the_finish(cli, monkeypatch, capsys):
    (game,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/course.md").read_text("utf-8"), re.DOTALL)
    Path("game.py").write_text(game)
    cli("export champion --scenario course --out driver.py")
    Path("track.txt").write_text(settings_of("course", map="river").map)
    monkeypatch.syspath_prepend(Path.cwd())
    runpy.run_path("game.py")
    assert capsys.readouterr().out.startswith("finished")
