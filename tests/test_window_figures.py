"""The numbers that the window writes mean what their labels say."""

from unittest.mock import patch

import numpy as np
import pytest

from tests.helpers import run_of
from ufo_evo.history import History
from ufo_evo.ui import gui
from ufo_evo.ui.film import film


def test_a_thinned_history_keeps_every_extreme_as_it_grows():
    history, rng = History(["score"]), np.random.default_rng(1)
    assert history.outline(20).shape == (0, 7)
    for _ in range(5):
        for row in rng.normal(size=(300, 6)):
            history.append(*row)
        outline, table = history.outline(20), history.table()
        assert (outline.max(axis=0) == table.max(axis=0)).all()
        assert (outline.min(axis=0) == table.min(axis=0)).all()
        assert len(outline) <= 20 + 2 * 6
        assert (np.diff(outline[:, 0]) > 0).all()


def test_the_chart_names_the_highest_and_lowest_of_the_whole_run(open_app):
    app = open_app()
    app.click("More figures")
    for generation in range(1000):
        app.run.history.append(0, 0, {3: 777, 4: -555}.get(generation, 1), *[1] * 7)
    assert {"highest 777", "lowest -555"} <= set(app.words())


def test_the_heading_gives_the_time_that_the_measures_cover(open_app):
    app = open_app()
    app.press("P")
    app.click("More figures")
    for seconds, heading in [
        (12, "SINCE THE START"),
        (71, "THE LAST 65 SECONDS"),
        (72, "THE LAST 60 SECONDS"),
    ]:
        app.advance(60 * seconds - app.run.ticks)
        assert heading in app.words()


def test_a_rate_with_nothing_to_divide_by_is_a_dash(open_app):
    app = open_app("traffic", population=1)
    app.press("F", "P")
    app.view.world.fleet.position.T[:] = (900, 500), (910, 500)
    app.advance(1)
    assert app.mode.counts()[0]["contacts"] == 1
    with patch.object(gui.Column, "row") as row:
        app.words()
    assert ("Contacts per 1,000 deliveries", "-", "-") in [call.args for call in row.call_args_list]


def test_a_film_s_caption_has_the_dash_too():
    with patch.object(gui, "lettering", wraps=gui.lettering) as lettering:
        next(film(run_of("traffic", population=2), 1, 1, 640))
    assert lettering.call_args.args[0].endswith("Contacts per 1,000 deliveries -")


@pytest.mark.parametrize(("scenario", "text"), [("seek", "10 of 10"), ("classic", "40 of 40")])
def test_a_full_pool_reads_as_full(open_app, scenario, text):
    app = open_app(scenario)
    app.advance(900)
    app.press("O")
    assert text in app.words()


def test_it_says_why_no_generation_comes(open_app):
    app = open_app(preset="original", brain="champion", population=5)
    app.press("P")
    app.click("More figures")
    app.advance(130 * 60)
    advice = app.run.stall(in_window=True)
    assert "a success; S saves" in advice
    assert advice in app.words()


def test_seek_s_measures_are_of_whole_flights_and_space_says_what_it_bred_from(open_app):
    app = open_app("seek", brain="champion", mutation="none")
    app.press("P")
    assert "THIS FLIGHT SO FAR" in app.words()
    app.advance(610 - app.run.ticks)
    assert {"THE LAST 10 SECONDS OF WHOLE FLIGHTS", "100"} <= set(app.words())
    assert "generation 3 from the same parents" in app.press("Space")
    app.advance(150)
    assert app.press("Space") == "Bred generation 4"
