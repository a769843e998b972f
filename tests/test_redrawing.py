"""Strokes on the map of a running world. test_window_drawing.py has the pencil that makes them."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import fingerprint, run_of, settings_of
from ufo_evo.api import load_brain
from ufo_evo.errors import InputError
from ufo_evo.maps.grid import Map, stroke_between, with_stroke
from ufo_evo.runs import make_run
from ufo_evo.scenarios.crowd.agents import DELIVERIES, OVERLAPS, STAY
from ufo_evo.sim.walls import clearance
from ufo_evo.store.checkpoint import read_checkpoint, write_checkpoint

ROOMS = "".join(f"1{'.' * 8}{'.' if row in (1, 2, 7, 8) else '#'}{'.' * 8}2\n" for row in range(10))
TOP_DOOR, BOTTOM_DOOR = "2,10:# 3,10:#", "8,10:# 9,10:#"


def champions(**values):
    brain = load_brain("champion", "crowd")
    values = {"map": ROOMS, "population": 24, "frozen": True} | brain._values | values
    return make_run(settings_of(**values), brain.weights)


def scribble(grid, rng):
    """A block of anything, anywhere."""
    cells = grid.cells.copy()
    (top, left), (high, wide) = rng.integers(cells.shape), rng.integers(1, (cells.shape[0], 5))
    cells[top : top + high, left : left + wide] = rng.choice(list(b"#####...123"))
    return Map(cells)


def test_a_stroke_is_the_difference_between_two_maps():
    rng, before = np.random.default_rng(1), Map.of(ROOMS)
    for _ in range(50):
        after = scribble(scribble(before, rng), rng)
        assert with_stroke(before, stroke_between(before, after), "").text == after.text
        before = after


@pytest.mark.parametrize("stroke", ["0,1:#", "11,1:#", "1,19:##", "1,1:x", "3", "1,1"])
def test_a_bad_stroke_in_a_settings_file_is_named(cli, stroke):
    Path("rooms.txt").write_text(ROOMS)
    change = f'[[changes]]\ntick = 1\nkey = "stroke"\nvalue = "{stroke}"'
    Path("a.toml").write_text(f'scenario = "crowd"\nmap = "rooms.txt"\npopulation = 9\n{change}')
    assert cli("train --config a.toml").is_refusal("a.toml", "stroke", "10 lines and 19 columns")


def test_with_one_door_closed_the_crowd_takes_the_other():
    run = champions()
    run.advance(300)
    run.edit("stroke", TOP_DOOR)
    before, crossings = run.fleet.totals()[DELIVERIES], []
    for _ in range(1200):
        was_left = run.fleet.position[0] < run.world.size[0] / 2
        run.advance(1)
        crossings += run.fleet.position[
            1, was_left != (run.fleet.position[0] < run.world.size[0] / 2)
        ].tolist()
    assert min(crossings) > run.world.size[1] / 2
    assert run.fleet.totals()[DELIVERIES] - before > 15
    assert (run.world.map_trouble(), run.fleet.totals()[OVERLAPS]) == (None, 0)


def test_those_who_are_shut_in_wait_and_go_on_when_a_door_opens():
    run = champions()
    run.edit("stroke", f"{TOP_DOOR} {BOTTOM_DOOR}")
    waiting = run.fleet.agents["errand"] == STAY
    assert 0 < waiting.sum() < 24
    assert f"way out: {waiting.sum()} agents" in run.world.map_trouble()
    assert "No trip can reach station" in run.world.map_trouble()
    run.advance(300)
    assert run.fleet.counters[DELIVERIES, waiting].sum() == 0
    run.edit("stroke", TOP_DOOR.replace("#", "."))
    run.advance(1800)
    assert run.fleet.counters[DELIVERIES, waiting].all()


def test_a_moved_station_takes_its_travellers_along():
    run = champions()
    bound = run.fleet.agents["destination"] == 1
    run.edit("stroke", " ".join(f"{line},19:." for line in range(1, 11)) + " 5,14:22")
    assert (run.fleet.agents["destination"] == 1).tolist() == bound.tolist()
    goals = run.fleet.agents["goal"][bound] / run.settings.cell
    assert set(goals.round(3).tolist()) <= {13.5 + 4.5j, 14.5 + 4.5j}


def test_a_stroke_that_leaves_no_room_is_refused_and_changes_nothing():
    run = champions()
    before = fingerprint(run)
    with pytest.raises(InputError, match=r"room for \d+ agents, not 24"):
        run.edit("stroke", " ".join(f"{line},2:{'#' * 17}" for line in range(1, 11)))
    assert (fingerprint(run), run.first_settings.changes) == (before, [])


@pytest.mark.parametrize("values", [{}, {"cell": 16.0, "population": 8, "parked": 2, "unyielding": 1}])
def test_no_scribble_leaves_an_agent_in_a_wall(values):
    run, rng = champions(**values), np.random.default_rng(2)
    for _ in range(60):
        grid = Map.of(run.settings.map)
        try:
            run.edit("stroke", stroke_between(grid, scribble(grid, rng)))
        except InputError:
            continue
        run.advance(10)
        columns, rows = (run.fleet.position // run.settings.cell).astype(int)
        assert Map.of(run.settings.map).floor[rows, columns].all()
        for ufo, radius in zip(run.fleet, run.fleet.agents["radius"], strict=True):
            assert clearance(run.world.scene.ground.walls, complex(*ufo.position)) > 0.99 * radius
    assert len(run.first_settings.changes) > 20


@pytest.mark.parametrize("scenario", ["hunt", "course", "crowd"])
def test_a_run_that_was_drawn_on_resumes_and_repeats(scenario, tmp_path):
    run, rng = run_of(scenario, population=12), np.random.default_rng(3)
    first, resumed = Map.of(run.settings.map), []
    for turn in range(12):
        grid = Map.of(run.settings.map)
        stroke = stroke_between(grid, first if turn == 8 else scribble(grid, rng))
        for one in (run, *resumed):
            with suppress(InputError):
                one.edit("stroke", stroke)
            one.advance(100)
        if turn % 4 == 0:
            write_checkpoint(tmp_path, run)
            resumed.append(read_checkpoint(tmp_path).revive())
    repeated = make_run(run.first_settings)
    repeated.advance(run.ticks)
    assert len(run.first_settings.changes) > 5
    assert all(fingerprint(other) == fingerprint(run) for other in (repeated, *resumed))


def test_a_stroke_straight_after_a_resume_moves_the_agents_as_in_an_unbroken_run(tmp_path):
    run = champions()
    run.advance(200)
    write_checkpoint(tmp_path, run)
    resumed, wall = read_checkpoint(tmp_path).revive(), " ".join(f"{row},3:#####" for row in range(3, 8))
    assert run.edit("stroke", wall).startswith("Moved")
    resumed.edit("stroke", wall)
    assert fingerprint(resumed) == fingerprint(run)


def test_a_drawing_that_the_user_has_edited_is_kept(cli):
    stroke = f'[[changes]]\ntick = 5\nkey = "stroke"\nvalue = "{TOP_DOOR}"'
    Path("rooms.txt").write_text(ROOMS)
    Path("a.toml").write_text(f'scenario = "crowd"\nmap = "rooms.txt"\npopulation = 8\n{stroke}')
    cli("train --config a.toml --seconds 1 --out a")
    assert "kept" not in cli("train --resume a --seconds 2").err
    drawn = Path("a/drawing.txt").read_text()
    Path("a/drawing.txt").write_text(edited := drawn.replace("..", "##", 1))
    assert "drawing.txt.1.bak" in cli("train --resume a --seconds 3").err
    assert (Path("a/drawing.txt.1.bak").read_text(), Path("a/drawing.txt").read_text()) == (edited, drawn)
