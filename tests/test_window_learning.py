"""What the window shows of classic's learning, and the test of the top performer behind it."""

from pathlib import Path
from threading import Event

import numpy as np
import pytest

import ufo_evo
from tests.helpers import fingerprint, run_of
from ufo_evo.runs.champion import ChampionTest
from ufo_evo.store.brain_lookup import newest_kept
from ufo_evo.store.config import make_setup
from ufo_evo.store.folder import RunFolder
from ufo_evo.ui.state import commands


def watch(app, seconds):
    """Until the control has caught up too."""
    app.state.pacer.paused = True
    for _ in range(seconds):
        app.advance(60)
        app.state.update()
    while app.state.learning.control.ticks < app.run.ticks:
        app.state.update()


def test_the_first_screen_has_the_score_and_its_control_and_no_expert_s_figures(open_app):
    app = open_app()
    watch(app, 30)
    control = run_of(selection="none")
    control.advance(round(60 * app.run.timeline.control[-1][0]))
    level = control.recent()["seconds_per_death"]
    assert f"{app.run.recent()['seconds_per_death'] / level:.1f} x what luck gives" in app.words()
    experts = {"Jitter, px/s²", "Diversity of the pool", "Pool average"}
    assert not experts & set(app.words())
    app.click("More figures")
    assert experts <= set(app.words())


def test_a_fleet_that_stops_dying_is_told_so_and_goes_on_with_200(open_app):
    app = open_app(brain="champion", population=5, mutation="none")
    app.state.dismiss_notice()
    watch(app, 20)
    assert (app.notice, "N" in app.controls) == ("", False)
    watch(app, 20)
    assert app.notice == "Milestone: The fleet has stopped dying. N continues with 200 UFOs"
    app.words()
    app.click("N")
    assert (ufo_evo.load_brain("champion").weights == app.run.fleet.genes.T).all(axis=1).sum() == 200
    app.press("B")
    assert "The fleet has stopped dying" in app.words()


def test_then_and_now_flies_the_first_brains_and_the_present_ones_from_one_start(open_app):
    app = open_app()
    watch(app, 90)
    before, first = fingerprint(app.run), run_of().fleet
    app.press("V")
    mode = app.mode
    mode.rewind()
    then, now = (flight.run.fleet for flight in mode.flights)
    assert np.array_equal(then.genes, first.genes) and np.array_equal(now.genes, app.run.fleet.genes)
    assert np.array_equal(then.position, first.position) and np.array_equal(now.position, first.position)
    app.advance(900)
    old, new = (len(flight.deaths) for flight in mode.flights)
    assert old > 2 * new
    assert {"Then: generation 1", f"{old} deaths", f"{new} deaths"} <= set(app.words())
    app.press("V")
    assert (app.is_watching, fingerprint(app.run)) == (True, before)


def test_frames_go_on_while_the_top_performer_is_tested(open_app, monkeypatch):
    app, may_end, pick = open_app(), Event(), ChampionTest.winner
    watch(app, 20)
    expected = app.run.champion().genome
    monkeypatch.setattr(ChampionTest, "winner", lambda *given: may_end.wait(60) and pick(*given))
    app.is_patient = False
    assert app.press("S") == "Testing the top performer..."
    folder = app.folder
    app.press("R")
    assert (app.folder != folder, newest_kept("classic")) == (True, None)
    may_end.set()
    app.settle()
    assert "standing still had" in app.notice
    for saved in (newest_kept("classic"), folder):
        assert np.array_equal(ufo_evo.load_brain(saved).weights, expected)
    assert "Back at" in app.press("B")


@pytest.mark.parametrize(
    ("seconds", "out", "is_kept"), [(5, None, False), (40, None, True), (0, "mine", True)]
)
def test_loading_leaves_no_empty_run_behind(open_app, seconds, out, is_kept):
    ufo_evo.load_brain("champion").save("logs/brains/old-classic.json")
    app = open_app(folder=RunFolder.create(make_setup(("", {"seed": 1})), out and Path(out)))
    watch(app, seconds)
    first = app.folder
    assert ("B goes back" in app.press("L"), first.exists(), "B" in app.controls) == (is_kept,) * 3


def test_one_control_gives_the_original_and_help_names_the_log(open_app):
    app = open_app()
    app.press("P", "T")
    app.click("More controls")
    app.click("rules original")
    app.advance(600)
    original = run_of(preset="original")
    original.advance(600)
    assert fingerprint(app.run) == fingerprint(original)
    app.press("H")
    assert any(str(app.folder / "ga_log.txt") in text for text in app.words())


def test_one_measure_has_one_figure_in_both_tabs(open_app):
    app = open_app(seed=4)
    watch(app, 120)
    now, old = app.run.recent()["seconds_per_death"], app.run.history[-1]["recent_seconds_per_death"]
    assert now > 5 * old
    for _ in ("Run", "Tune"):
        assert {f"{now:.1f}", "recent: ufo-seconds per death"} <= {word.lower() for word in app.words()}
        assert not any(f"{old:.1f}" in word for word in app.words())
        app.press("T")


def test_the_chart_is_the_one_that_was_left(open_app):
    app = open_app()
    watch(app, 70)

    def chart():
        return app.state.learning.points, [*app.run.timeline.control], app.state.learning.claim()

    before, folder = chart(), app.folder
    app.press("N", "S", "L")
    app.state.do(lambda: commands.reopen(app.state, folder))
    app.frame()
    assert (chart(), len(before[0]) > 40) == (before, True)


def test_no_claim_is_made_before_there_is_evidence(open_app):
    app = open_app(brain="champion")
    watch(app, 15)
    assert not [text for text in app.words() if "luck gives" in text]
    watch(app, 10)
    seconds, deaths = app.run.recent_counts()["ufo_seconds"], app.run.recent()["collision_deaths"]
    claim = app.state.learning.claim().split()
    assert claim[0] == "over"
    assert float(claim[1]) < seconds / (deaths + 2.9) / app.run.timeline.control[-1][1]
