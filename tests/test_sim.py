import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest

from tests.helpers import ROOT, fingerprint, run_of
from ufo_evo.sim.kernel import cache_folder
from ufo_evo.sim.neighbours import GRID_FROM, all_pairs, cell_grid, plain_neighbours

RNG = np.random.default_rng(5)
CROWDS = {
    "even": RNG.uniform(0, 2000, (2, 700)),
    "one": np.array([[5.0], [5.0]]),
    "one spot": np.full((2, 70), 300.0),
    "a line": np.stack([np.arange(300) * 50.0, np.zeros(300)]),
    "exactly at the radius": np.indices((20, 20)).reshape(2, -1) * 100.0,
    "far apart and negative": np.hstack([RNG.normal(-9e4, 90, (2, 90)), RNG.normal(9e4, 90, (2, 90))]),
}


@pytest.mark.parametrize("crowd", CROWDS)
@pytest.mark.parametrize("radius", [1, 100, 100.01, 5000])
def test_both_searches_find_exactly_the_pairs_in_range(crowd, radius):
    position, radius = np.ascontiguousarray(CROWDS[crowd], np.float32), np.float32(radius)
    dx, dy = position[:, None] - position[:, :, None]
    near = (dx * dx + dy * dy < radius * radius) & ~np.eye(len(dx), dtype=bool)
    for search in (all_pairs, cell_grid):
        starts, others = search(position, radius)
        assert np.array_equal(np.diff(starts), near.sum(axis=1))
        assert np.array_equal(others, near.nonzero()[1])
    assert plain_neighbours(position, 0, radius) == near[0].nonzero()[0].tolist()


@pytest.mark.parametrize("scenario", ["classic", "traffic"])
def test_a_fleet_on_the_grid_does_not_depend_on_batching(scenario):
    singly, batched = (run_of(scenario, population=GRID_FROM + 50) for _ in range(2))
    for _ in range(200):
        singly.advance(1)
    batched.advance(200)
    assert fingerprint(singly) == fingerprint(batched)


def test_a_ufo_is_a_view_that_carries_a_network():
    run = run_of(preset="original")
    run.advance(30)
    ufo = max(run.fleet, key=lambda ufo: ufo.age)
    assert (ufo.age, ufo.cause_of_death) == (0.5, None)
    wish = (ufo.brain(run.world.signals[0, :7, ufo.slot]) * 1400 / 60).clip(-80, 80)
    np.testing.assert_allclose(wish, run.fleet.wish[:, ufo.slot], atol=1e-3)


CALLER = """
from ufo_evo.sim.helper import helper
from ufo_evo.sim.kernel import kernel

@kernel
def caller():
    return helper()
"""


def test_the_cache_does_not_hide_an_edit_to_a_helper_in_another_file(tmp_path):
    sim = (
        shutil.copytree(ROOT / "ufo_evo", tmp_path / "ufo_evo", ignore=shutil.ignore_patterns("__pycache__"))
        / "sim"
    )
    (sim / "caller.py").write_text(CALLER)

    def call(value, cache, first="pass"):
        (sim / "helper.py").write_text(
            f"from ufo_evo.sim.kernel import kernel\n@kernel\ndef helper(): return {value}"
        )
        code = (
            f"{first}; from ufo_evo.sim.caller import caller; print(caller(), len(caller.stats.cache_hits))"
        )
        environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        return subprocess.check_output([sys.executable, "-B", "-c", code], env=environment, text=True).split()

    assert call(1, tmp_path / "cache") == ["1", "0"]
    assert call(1, tmp_path / "cache") == ["1", "1"]  # so the cache is in use
    assert call(2, tmp_path / "cache") == ["2", "0"]
    assert call(3, sim / "caller.py" / "unwritable") == ["3", "0"]
    if sys.platform != "win32":
        full_disk = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
        assert call(4, tmp_path / "cache", full_disk) == ["4", "0"]


def test_caches_that_have_long_been_unused_are_removed(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    for name, days in {"0" * 16: 40, "1" * 16: 20, "somebody else's": 40}.items():
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (time.time() - days * 86_400,) * 2)
    ours = cache_folder.__wrapped__(ROOT / "ufo_evo" / "sim")
    assert {path.name for path in tmp_path.iterdir()} == {ours.name, "1" * 16, "somebody else's"}
