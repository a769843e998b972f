"""A real window under Xvfb, driven with xdotool as a user would."""

import os
import subprocess
import time
from pathlib import Path

import pytest
from PIL import Image

from tests.helpers import launch, lines_in, need, wait_until


@pytest.fixture
def display():
    need("Xvfb", "xdotool", "setxkbmap")
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        # Importing pygame has set the window's class to this program's name, which a child would inherit.
        own = {"SDL_VIDEODRIVER": "x11", "SDL_VIDEO_X11_WMCLASS": "ufo_evo"}
        yield os.environ | own | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


class User:
    def __init__(self, environment, *arguments):
        self.environment = environment
        self.process = launch("--seed", 1, "--out", "run", *arguments, env=environment)

    def __enter__(self):
        wait_until(Path("run/history.csv").exists)
        self.window = self.do("search", "--sync", "--onlyvisible", "--class", "ufo_evo").split()[0]
        self.do("windowfocus", "--sync", self.window)
        self.click((1, 1))  # the first click only gives the window the focus
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()

    def do(self, *arguments):
        output = subprocess.check_output(
            ["xdotool", *map(str, arguments)], env=self.environment, text=True, timeout=60
        )
        time.sleep(0.2)
        return output

    def click(self, point):
        self.do("mousemove", "--window", self.window, *map(round, point), "sleep", 0.1, "click", 1)

    def screenshot(self):
        before = set(Path("logs/screenshots").glob("*.png"))
        self.do("key", "c")
        (path,) = wait_until(
            lambda: {p for p in Path("logs/screenshots").glob("*.png") if p.stat().st_size} - before
        )
        return Image.open(path).convert("RGB")


def test_select_tune_fly_save_load_and_quit(display, open_app):
    with User(display) as user:
        user.do("key", "p", "key", "r")  # paused at tick 0 of a new run, so the layout is known
        wait_until(lambda: list(Path("run").glob("*-classic/history.csv")))
        (folder,) = Path("run").glob("*-classic")
        before = user.screenshot()
        twin = open_app(size=before.size)
        twin.press("P", "R", "T")
        twin.click("More controls")
        where = {name: control.rect for name, control in twin.controls.items()}
        lit = where["UFO"].left + 3, where["UFO"].centery

        user.click(twin.place_of(7))
        assert user.screenshot().getpixel(lit)[2] > 200 > before.getpixel(lit)[2]
        user.click(where["Tune"].center)
        user.click(where["Fewer controls"].center)
        user.click(where["mutation gaussian"].center)
        user.do("key", "f", "keydown", "Left", "sleep", 0.5, "keyup", "Left", "key", "f")
        user.do("key", "p", "key", "plus", "key", "plus", "key", "plus")
        wait_until(lambda: len(lines_in(folder / "ga_log.txt")) >= 3)
        user.do("key", "s")
        (brain,) = wait_until(lambda: list(Path("logs/brains").glob("*.json")))
        user.click(where["L"].center)
        user.do("key", "Escape")
        assert user.process.wait(60) == 0
    events = (folder / "events.csv").read_text()
    for text in ("mutation: swap to gaussian", "speed: 10x"):
        assert text in events
    (start,) = Path("run").glob("*-classic/start.json")
    assert start.read_text() == brain.read_text()
    assert f"loaded {brain.name}" in start.with_name("events.csv").read_text()


def test_shortcuts_on_other_layouts_and_sigterm(display):
    with User(display) as user:
        for layout in ("fr", "ru"):
            subprocess.run(["setxkbmap", layout], env=display, check=True)
            user.do("key", "plus", "key", 39)  # the key that is S on a US keyboard
            (brain,) = wait_until(lambda: list(Path("logs/brains").glob("*.json")), 30)
            brain.unlink()
        user.process.terminate()
        assert user.process.wait(60) == 0
    assert all(f"speed: {speed}x" in Path("run/events.csv").read_text() for speed in (2, 5))
