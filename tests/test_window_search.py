"""CMA-ES behind the window."""

from pathlib import Path

import ufo_evo
from tests.helpers import wait_until

SMALL = {"optimizer": "cma", "cma_candidates": 6, "validate_every": 3, "validation_rounds": 2}


def test_the_best_brain_flies_while_the_search_has_the_history_of_train(open_app):
    result = ufo_evo.evolve("seek", seed=1, generations=12, out="trained", **SMALL)
    app = open_app("seek", generations=12, **SMALL)
    search, first = app.state.session.search, app.run.fleet.genes.copy()
    app.press(*"TOIIF+")
    app.click(app.state.camera.to_screen((500, 60)))
    wait_until(lambda: app.frame() or search.ending, pause=0.1)
    assert "reached its limit" in app.notice
    for name in ("history.csv", "ga_log.txt", "champion.json"):
        assert (app.folder / name).read_text() == Path("trained", name).read_text()
    assert search.run.history[-1] == result.history[-1]
    assert (search.best.weights == app.run.fleet.genes.T).all()
    assert (app.run.fleet.genes != first).any()
    assert search.best._origin["fitness"] >= result.champion._origin["fitness"]
    app.press("S")
    assert (ufo_evo.load_brain(next(Path("logs/brains").iterdir())).weights == search.best.weights).all()


def test_a_search_that_is_left_is_saved_and_goes_on_later(open_app):
    app = open_app("seek", generations=10**6, **SMALL)
    wait_until(lambda: app.frame() or app.state.session.kept_run.generation > 3, pause=0.1)
    generation = app.state.session.kept_run.generation
    app.click("classic")
    assert app.state.session.search is None
    app.click("more…")
    app.click("seek")
    assert app.state.session.kept_run.generation >= generation
    assert "CMA-ES generation" in app.words()


def test_the_pencil_offers_a_run_that_can_be_drawn_in(open_app):
    app = open_app("course", map="river", **SMALL)
    app.press("D")
    app.click("Draw in a new run")
    assert (app.state.session.search, app.run.settings.map_name) == (None, "river")
    assert "tip wall" in app.controls
