"""The examples that use a crowd export: the pygame game, and the page in real Chromium."""

import os
import re
import shutil
import subprocess
import sys
from ast import literal_eval
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import ROOT, need

EXAMPLES = ROOT / "examples"


@pytest.mark.parametrize(("path", "language"), [("game/crowd.py", "python"), ("web/crowd.js", "javascript")])
def test_no_examples_export_is_stale(cli, path, language):
    assert (EXAMPLES / path).read_text() == cli(f"export champion --scenario crowd --to {language}").out


def test_the_game_runs_without_ufo_evo():
    code = "import sys, rush_hour; print(rush_hour.play(frames=120)); assert 'ufo_evo' not in sys.modules"
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy", "PYTHONPATH": str(EXAMPLES / "game")}
    assert int(subprocess.check_output([sys.executable, "-c", code], env=environment).split()[-1]) > 0


@pytest.fixture(scope="module")
def browser():
    need("chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


class Visit:
    """The page, by mouse or by touch. Its frames come only when asked for, and its chance is seeded."""

    CLOCK = """
        let seed = 1, time = 0, next;
        Math.random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
        window.requestAnimationFrame = (callback) => { next = callback; };
        window.play = (seconds) => { for (let k = 0; k < 12 * seconds; k++) next(time += 1000 / 12); };
    """

    def __init__(self, browser, width, height, by_touch):
        self.page = page = browser.new_page(viewport={"width": width, "height": height}, has_touch=by_touch)
        self.by_touch, self.faults, self.requests = by_touch, [], []
        page.on("pageerror", lambda error: self.faults.append(error))
        page.on("request", lambda request: self.requests.append(request.url))
        page.add_init_script(self.CLOCK)
        page.goto((EXAMPLES / "web" / "index.html").as_uri())
        self.read, self.devtools = page.evaluate, page.context.new_cdp_session(page)

    def choose(self, name):
        button = self.page.locator("button", has_text=name).bounding_box()
        spot = button["x"] + button["width"] / 2, button["y"] + button["height"] / 2
        (self.page.touchscreen.tap if self.by_touch else self.page.mouse.click)(*spot)

    def drag(self, start, end, seconds=0):
        """Between two points of the hall. It holds at the end for `seconds`, and returns the player's x."""
        box = self.page.locator("canvas").bounding_box()
        a, b, left, top = self.read("[...'abef'].map((key) => fit()[key])")
        for kind, point in (("Start", start), ("Move", end)):
            spot = complex(box["x"] + left, box["y"] + top) + complex(a, b) * point
            if self.by_touch:
                points = [{"x": spot.real, "y": spot.imag}]
                self.devtools.send(
                    "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
                )
            else:
                self.page.mouse.move(spot.real, spot.imag)
                if kind == "Start":
                    self.page.mouse.down()
            self.page.wait_for_function(f"Math.abs(pointer?.x - {point.real}) < 0.2", polling=10)
            self.read("play(0.1)")
        player = self.read(f"play({seconds}), hall.player?.x")
        if self.by_touch:
            self.devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        else:
            self.page.mouse.up()
        return player


@pytest.mark.parametrize(("width", "height", "by_touch"), [(1366, 768, False), (375, 667, True)])
def test_each_tool_of_the_page_works(browser, width, height, by_touch):
    visit = Visit(browser, width, height, by_touch)
    read, size = visit.read, complex(*visit.read("[hall.columns, hall.rows]"))
    assert read("play(3), hall.trips") > 0
    x, y, radius = np.array(read("hall.agents.map((a) => [a.x, a.y, a.radius])")).T
    gaps = np.hypot(x - x[:, None], y - y[:, None]) - radius - radius[:, None]
    assert len(x) >= 200 and np.ptp(radius) > 0.15
    assert gaps[~np.eye(len(x), dtype=bool)].min() >= 0
    assert read("[document.body.scrollWidth, document.body.scrollHeight]") == [width, height]

    middle, walls = size / 2 + 0.1 + 0.1j, read("hall.crowd.walls.length")
    assert visit.drag(middle - 2, middle + 2, seconds=3) == pytest.approx(middle.real + 2, abs=0.2)
    visit.choose("Horde")
    visit.drag(middle, middle + 1j, seconds=8)
    assert read("hall.agents.filter((a) => a.target && distance(a, hall.player) < a.radius + 0.8).length") > 3
    visit.choose("Draw")
    visit.drag(middle - 2, middle + 2)
    assert read("hall.crowd.walls.length") > walls
    assert not read("play(1), hall.agents.some((a) => hall.isSolid(a.x, a.y))")
    visit.choose("Erase")
    visit.drag(middle + 2, middle - 2)
    assert read("hall.crowd.walls.length") == walls
    visit.choose("Send")
    visit.drag(middle - 1, middle + 1)
    sent = np.array(read("play(8), hall.sent.map((a) => [a.x, a.y])")) @ (1, 1j)
    assert len(sent) > 3 and np.median(abs(sent - middle - 1)) < 2.5
    visit.choose("Add")
    visit.drag(2 + 2j, 3 + 3j, seconds=1)
    assert read("hall.agents.length") > len(x) + 5
    visit.choose("Reset")
    assert read("[hall.trips, hall.columns, hall.rows]") == [0, size.real, size.imag]
    assert not visit.faults
    assert all(url.startswith("file:") for url in visit.requests)
    visit.page.close()


def test_the_page_says_why_nothing_happens_and_walls_stop_the_charger(browser):
    visit = Visit(browser, 700, 500, by_touch=False)
    read, hint = visit.read, visit.page.locator("#hint")
    wall = read("hall.columns") // 2
    read(f"for (let y = 0; y < hall.rows; y++) hall.paint({wall}, y, true)")
    here, beyond = wall - 2 + 6j, wall + 3 + 6j
    assert visit.drag(here, beyond, seconds=3) < wall - 0.69
    visit.choose("Send")
    visit.drag(here, beyond)
    read("play(6)")
    assert "walled off" in hint.inner_text()
    read(f"hall.agents = hall.sent.filter((agent) => agent.x < {wall})")
    visit.drag(read("hall.columns") - 1 + 1j, beyond)
    assert read("play(0.1), hall.sent.length") and "Nobody is near" in hint.inner_text()
    visit.drag(complex(*read("[hall.agents[0].x, hall.agents[0].y]")), wall - 3 - 0.6j)
    assert read("play(8), hall.meeting[1]") == 0.5 and "walled off" not in hint.inner_text()
    visit.choose("Dismiss")
    assert (read("play(0.1), hall.sent.length"), "walled off" in hint.inner_text()) == (0, False)
    visit.choose("Add")
    read("hall.agents.length = 0; while (!hall.isFull) hall.agents.push(new Agent()); showWords()")
    assert "full" in hint.inner_text()
    assert not visit.faults
    visit.page.close()


def test_one_stroke_of_the_eraser_opens_a_door_for_the_horde_s_leader(browser):
    visit = Visit(browser, 700, 500, by_touch=False)
    read, wall = visit.read, visit.read("hall.columns") // 2
    read(f"hall.agents.length = 0; for (let y = 0; y < hall.rows; y++) hall.paint({wall}, y, true)")
    visit.choose("Erase")
    visit.drag(wall - 1 + 6.3j, wall + 2 + 6.3j)
    assert read(f"play(0.1), hall.crowd.findPath([{wall - 2}, 6], [{wall + 3}, 6], 1.9).reaches")
    assert "library for games" in visit.page.inner_text("header")
    visit.page.close()


def test_a_small_phone_cuts_no_label_and_the_hall_turns_with_it(browser):
    visit, scales = Visit(browser, 320, 568, by_touch=True), []
    for width, height in ((320, 568), (568, 320)):
        visit.page.set_viewport_size({"width": width, "height": height})
        scales.append(visit.read("play(0.3), Math.hypot(fit().a, fit().b)"))
        is_cut = "(it) => it.scrollWidth > it.clientWidth || it.getBoundingClientRect().bottom > innerHeight"
        assert not visit.read(f"[...document.querySelectorAll('button, p, h1, body')].some({is_cut})")
    assert scales[1] > 0.85 * scales[0]
    visit.page.close()


def test_a_tap_straight_after_a_flick_is_not_lost(browser):
    visit = Visit(browser, 375, 667, by_touch=True)
    for tool in ("Draw", "Erase") * 4:
        visit.drag(2 + 2j, 12 + 12j)
        visit.choose(tool)
        assert visit.read("document.querySelector('[aria-pressed=true]').textContent") == tool
    visit.page.close()


def test_the_docs_bring_the_agents_through_the_door_and_find_a_path(cli):
    command, code, asking = re.findall(
        r"```\w+\n(.*?)```", (ROOT / "docs/crowd_library.md").read_text("utf-8"), re.DOTALL
    )[:3]
    assert cli(command.removeprefix("python -m ufo_evo")).status == 0
    places = literal_eval(subprocess.check_output([sys.executable, "-c", code], text=True))
    assert abs(np.array(places) - (10, 0)).max() <= 1
    assert subprocess.check_output([sys.executable, "-c", asking], text=True).startswith("True 17 ")


# It clicks, lets LÖVE's own loop run for 100 frames of 1/60 s, and says where the agent was drawn last.
PLAYER = """
local frames, circle, update = 0, love.graphics.circle, love.update
function love.update() update(1 / 60) end
function love.graphics.circle(mode, x, y, radius)
    circle(mode, x, y, radius)
    frames = frames + 1
    if frames == 100 then print(x, y); love.event.quit() end
end
function love.errorhandler(message) print(message) end
love.event.push("mousepressed", 110, 80)
"""


def test_the_snippet_of_the_docs_runs_in_love(cli):
    need("love", "xvfb-run")
    assert cli("export champion --scenario crowd --out crowd.lua").status == 0
    [snippet] = re.findall(
        r"```lua\n(.*?)```", (ROOT / "docs/crowd_library.md").read_text("utf-8"), re.DOTALL
    )
    Path("main.lua").write_text(snippet + PLAYER, "utf-8")
    Path("conf.lua").write_text(
        "function love.conf(t) t.window.width, t.window.height, t.modules.audio = 160, 120, false end"
    )
    environment = os.environ | {"SDL_VIDEODRIVER": "x11", "HOME": str(Path.cwd())}
    place = subprocess.check_output(["xvfb-run", "-a", "love", "."], env=environment, text=True, timeout=60)
    assert np.array(place.split(), float) == pytest.approx([110, 80], abs=3)
