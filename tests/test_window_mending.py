"""Mending the followed UFO's brain, and the replay that follows."""

import numpy as np

import ufo_evo
from tests.helpers import fingerprint, wait_until
from ufo_evo.scenarios.course.tick import CRASHED


def test_m_mends_in_the_background_and_replays_the_clip_with_both_brains(open_app):
    app = open_app("course", map="river")
    assert "nothing to mend" in app.press("P", "M")
    while not (crashed := np.flatnonzero(app.run.fleet.state == CRASHED).tolist()):
        app.advance(1)
    app.follow(crashed[0])
    old, before = app.run.fleet.genes[:, crashed[0]].copy(), fingerprint(app.run)
    app.press("Z")
    app.click("M")
    assert "still being mended" in app.press("M")
    wait_until(lambda: app.frame() or not app.state.mending, pause=0.1)
    mode = app.mode
    assert not app.is_watching, app.notice
    mode.advance(mode.clip.ticks - mode.ticks)
    assert [bool(flight.replay.failure) for flight in mode.flights] == [True, False]
    assert (mode.flights[0].genome == old).all()
    assert (ufo_evo.load_brain(mode.path).weights == mode.flights[1].genome).all()
    assert "The mended brain: gets through" in app.words()
    assert f"In this replay it {mode.clip.what}. The mended brain gets through it." in app.words()
    app.press("P", "R")
    assert (app.mode, mode.ticks) == (mode, 0)
    app.press("Esc")
    assert (app.is_watching, app.state.running, fingerprint(app.run)) == (True, True, before)


def test_a_death_that_was_watched_can_be_mended_at_any_speed(open_app):
    app = open_app(preset="original")
    app.press("P")
    app.follow(0)
    app.advance(3000)
    app.press("Z")
    clip = app.follower.failure_clip
    assert "M" in app.controls
    assert clip.fails(app.follower.ufo.brain.genome)
