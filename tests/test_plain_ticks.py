"""Each compiled tick is held to the plain statement of it, array by array."""

import os
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

from tests.helpers import run_of
from ufo_evo.sim.neighbours import GRID_FROM

SMALL = {"population": 18, "width": 600.0, "height": 500.0}
OTHER_CLASSIC = {
    "smoothing": 0.8, "sense_walls_alone": True, "activation": "tanh", "wall_sight": 300.0, "tick_rate": 20,
    "sight": 70.0, "damage_range": 90.0, "damage": 55.0, "wall_margin": 30.0, "max_speed": 200.0,
    "output_gain": 300.0, "bias": False,
}  # fmt: skip
OTHER_SEEK = {
    "turn": 12.0, "step": 7.0, "tick_rate": 10, "sample_every": 3, "reach": 60.0, "target_y": 20.0,
    "generation_seconds": 6.0, "activation": "none",
}  # fmt: skip
OTHER_TRAFFIC = {
    "radius": 15.0, "sight": 140.0, "reach": 80.0, "max_speed": 200.0, "max_acceleration": 900.0,
    "tick_rate": 20, "ageing": 40.0, "safety_margin": 9.0, "waypoint_margin": 20.0, "hidden": [5],
}  # fmt: skip
OTHER_COURSE = {
    "radius": 6.0, "cell": 20.0, "turn": 9.0, "step": 12.0, "side_angle": 80.0, "side_reach": 50.0,
    "front_angle": 5.0, "front_reach": 120.0, "headway": 20.0, "idle_seconds": 0.5, "life_seconds": 2.0,
    "tick_rate": 20, "hidden": [],
}  # fmt: skip
LANE = "1...2\n" * 3


def columns(fleet):
    """Each array, or each field of an array of records."""
    for name, array in fleet.arrays.items():
        yield from (
            ((field, array[field]) for field in array.dtype.names) if array.dtype.names else [(name, array)]
        )


def fly_both(run, ticks):
    """Returns which outcomes were met, and which counters grew."""
    plain_tick = import_module(f"ufo_evo.scenarios.{run.settings.scenario}.tick").tick
    fleet, outcomes = run.fleet, set()
    for _ in range(ticks):
        plain = fleet.take(range(len(fleet)))
        plain_tick(plain, run.settings, *[run.world.scene.ground] if hasattr(run.world, "scene") else [])
        run.world.advance(1)
        for (name, array), (_, wanted) in zip(columns(fleet), columns(plain), strict=True):
            if array.dtype.kind in "fc":
                np.testing.assert_allclose(array, wanted, rtol=1e-5, atol=0.01, err_msg=name)
            else:
                assert np.array_equal(array, wanted), name
        outcomes |= {ufo.cause_of_death for ufo in fleet}
        run.advance(0)  # replaces the dead
    return outcomes - {None}, {
        name for name, total in zip(fleet.counter_names, fleet.totals(), strict=True) if total
    }


@pytest.mark.parametrize(
    ("scenario", "values", "outcomes"),
    [
        ("classic", SMALL, {"wall", "collision"}),
        ("classic", SMALL | {"preset": "original"}, {"wall", "collision"}),
        ("classic", SMALL | OTHER_CLASSIC, {"wall", "collision"}),
        ("seek", {"generation_seconds": 4.0, "target_x": 420.0}, {"time"}),
        ("seek", OTHER_SEEK, {"time"}),
        ("traffic", SMALL, {"wall", "collision"}),
        ("traffic", SMALL | {"layout": "hub", "frozen": True, "max_speed": 300.0}, set()),
        ("traffic", SMALL | OTHER_TRAFFIC, {"wall", "collision", "time"}),
        ("course", {"map": LANE}, {"wall", "finish", "time"}),
        ("course", {"map": LANE} | OTHER_COURSE, {"wall", "finish", "time"}),
    ],
)
def test_the_compiled_tick_is_the_plain_one(scenario, values, outcomes):
    run = run_of(scenario, **values)
    assert fly_both(run, 130) == (outcomes, set(run.fleet.counter_names))  # so every rule was put to the test


@pytest.mark.parametrize(
    "values",
    [{"map": "1..#...\n.......\n...#..2\n", "parked": 2, "unyielding": 2}, {"puzzle": "row", "hidden": [5]}],
)
def test_so_is_crowds(values):
    run = run_of("crowd", population=9, tick_rate=12, life_seconds=2.0, **values)
    outcomes, counters = fly_both(run, 60)
    assert outcomes == {"time"}
    assert counters >= {"deliveries", "progress", "corrections"}


@pytest.mark.parametrize("scenario", ["classic", "traffic"])
def test_so_is_a_large_fleets(scenario):
    assert "distance" in fly_both(run_of(scenario, population=GRID_FROM + 1), 3)[1]


STEPPING = """
from ufo_evo.runs import make_run
from ufo_evo.registry import make_settings
for scenario in ("classic", "seek", "traffic", "crowd", "course"):
    for population in (21, {large}):
        values = dict(scenario=scenario, seed=1, population=population, hidden=[3])
        run = make_run(make_settings(("", values)))
        run.advance(3)
        print(*run.fleet.wish.sum(axis=1))
"""


def test_a_learner_can_step_through_the_kernels_uncompiled(capsys):
    code = STEPPING.format(large=GRID_FROM)
    printed = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}
    )
    exec(code, {})
    stepped, compiled = (np.loadtxt(text.splitlines()) for text in (printed, capsys.readouterr().out))
    np.testing.assert_allclose(stepped, compiled, rtol=1e-4, atol=0.01)
