"""Quitting at an awkward moment, and saves that fail."""

import os
import signal
import sys
import threading
from contextlib import closing
from pathlib import Path

import pygame
import pytest

from tests.helpers import fingerprint, launch, run_of, wait_until
from ufo_evo.store.folder import RunFolder
from ufo_evo.store.resume import resume
from ufo_evo.ui.app import Abandoned


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
def test_a_signal_does_not_wait_for_the_compiler(tmp_path):
    cold = os.environ | {"SDL_VIDEODRIVER": "dummy", "NUMBA_CACHE_DIR": str(tmp_path / "empty")}
    process = launch("--seed", 1, "--out", "my run", env=cold)
    wait_until(Path("my run/settings.toml").exists)
    process.send_signal(signal.SIGINT)
    last_words = process.communicate()[1].splitlines()[-1]
    assert process.returncode == 0
    assert last_words == "Saved in my run. Go on with: python -m ufo_evo --resume 'my run'"
    assert not Path("my run/checkpoint.npz").exists()
    with closing(resume(Path("my run"))) as folder:
        assert fingerprint(folder.start()) == fingerprint(run_of())


def test_closing_the_window_behind_the_splash_keeps_the_run_that_was_left(open_app, monkeypatch):
    app, compiled = open_app(), threading.Event()
    app.press("P")
    app.advance(900)

    def compile_slowly(folder):
        pygame.event.post(pygame.Event(pygame.QUIT))
        compiled.wait()
        folder.release()

    with monkeypatch.context() as patch:
        patch.setattr(RunFolder, "start", compile_slowly)
        with pytest.raises(Abandoned):
            app.press("Tab")
    compiled.set()
    app.state.session.folder.release()
    with closing(resume(app.folder)) as folder:
        assert fingerprint(folder.start()) == fingerprint(app.run)


def test_a_periodic_save_that_fails_is_a_notice_and_the_run_goes_on(open_app, monkeypatch):
    monkeypatch.setattr("ufo_evo.store.folder.CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr("ufo_evo.store.folder.CHECKPOINT_SHARE", 1)
    app = open_app()
    events = app.folder / "events.csv"
    events.unlink()
    events.mkdir()
    ticks = app.run.ticks
    app.frame()
    assert "events.csv" in app.notice
    assert app.state.notice.is_urgent
    assert (app.state.running, app.run.ticks) == (True, ticks + 1)
    events.rmdir()
    app.frame()
    assert events.is_file()
