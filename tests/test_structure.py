"""The shape of the package: a small core, scenarios that plug in, and one kind of background job."""

import os
import re
import signal
import subprocess
import sys
import time
import traceback
from pathlib import Path
from threading import Event

import numpy as np
import pygame
import pytest

import ufo_evo
from tests.helpers import ROOT, run_of, wait_until
from ufo_evo import registry
from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.jobs import Job, Stopped, Worker
from ufo_evo.sim import kernel
from ufo_evo.ui.app import App
from ufo_evo.ui.screen import draw_splash

LAUNCH = """
import sys
from ufo_evo.cli import main
main(sys.argv[1:])
print(*sys.modules)
"""
HOMING = '''
import numpy as np
from ufo_evo import OwnWorld

class Homing(OwnWorld):
    """Fly to the corner."""

    inputs, outputs = ["x", "y"], ["x", "y"]

    def sense(self):
        return self.position / 500

    def step(self, outputs):
        self.position += outputs
        return -np.hypot(*self.position.T) * self.dt
'''


def modules_after(*arguments):
    environment = os.environ | {"SDL_VIDEODRIVER": "dummy"}
    output = subprocess.check_output([sys.executable, "-c", LAUNCH, *arguments], env=environment, text=True)
    return output.split()


def scenarios_among(modules):
    return {name.split(".")[2] for name in modules if name.startswith("ufo_evo.scenarios.")} - {"shared"}


def test_the_default_launch_imports_few_modules_and_no_other_scenario():
    modules = modules_after("--seconds", "0.2")
    assert sum(name.startswith("ufo_evo") for name in modules) <= 120
    assert scenarios_among(modules) == {"classic"}


def test_a_launch_from_the_cache_does_not_import_the_compiler():
    _, modules = (modules_after("train", "--seconds", "1") for _ in range(2))
    assert "ufo_evo.sim.kernel" in modules
    assert not {"numba.np.arraymath", "scipy.linalg"} & {*modules}


def test_a_scenario_that_is_named_comes_alone():
    assert scenarios_among(modules_after("train", "--scenario", "seek", "--turn", "4", "--seconds", "1")) == {
        "seek"
    }


def test_only_the_table_names_a_scenario():
    """import-linter holds the imports, and this holds the names in quotes."""
    core = [path for path in (ROOT / "ufo_evo").rglob("*.py") if "scenarios" not in path.parts]
    name = re.compile(f'"({"|".join(registry.SCENARIOS)})"')
    assert [path.name for path in core if name.search(path.read_text(encoding="utf-8"))] == ["registry.py"]


def test_one_file_and_one_line_add_a_scenario(cli, open_app, monkeypatch):
    Path("homing.py").write_text(HOMING)
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setitem(registry.SCENARIOS, "homing", "homing:Homing")

    assert cli("train --scenario homing --seed 1 --generations 8 --life-seconds 2 --out a").status == 0
    result = cli("evaluate a --trials 2 --json").json
    assert result["score"] > result["baselines"]["still"]["score"]
    assert "def think" in cli("export a --to python").out
    assert "Fly to the corner" in open_app("homing").words()


def test_a_birth_is_four_calls_below_the_main_loop(open_app, monkeypatch):
    app, calls, breed = open_app(), [], GeneticAlgorithm.breed

    def note_calls(ga):
        if ga is app.run.ga:
            calls[:], app.state.running = [frame.name for frame in traceback.extract_stack()], False
        return breed(ga)

    monkeypatch.setattr(GeneticAlgorithm, "breed", note_calls)
    monkeypatch.setattr(App, "close", lambda app: None)
    app.state.pacer.speed = 100
    app.main_loop()
    monkeypatch.undo()
    assert calls[calls.index("main_loop") + 1 :] == ["advance", "advance", "replace", "note_calls"]


@pytest.mark.parametrize("scenario", [*registry.SCENARIOS, ROOT / "examples/foraging.py"])
def test_help_is_short_and_has_the_scenarios_own_flags(cli, capsys, monkeypatch, scenario):
    monkeypatch.setenv("COLUMNS", "80")
    texts = []
    for flag in ("--help", "--help-all"):
        with pytest.raises(SystemExit):
            cli(["train", "--scenario", str(scenario), flag])
        texts.append(capsys.readouterr().out)
    own = {"classic": "smoothing", "hunt": "prey-pilot", "course": "generated", "crowd": "parked"}
    own |= {"seek": "target-x", "traffic": "layout", "sandbox": "meteor-speed"}
    assert len(texts[0].splitlines()) < 80
    assert f"--{own.get(scenario, 'food')}" in texts[0]
    assert ["--swap-share" in text for text in texts] == [False, True]


@pytest.mark.parametrize("spoil", [lambda array: array.astype(np.float64), np.asfortranarray])
def test_these_tests_catch_a_kernel_that_gets_another_type_or_order(spoil):
    world = run_of().world
    world.bodies = world.bodies._replace(position=spoil(world.fleet.position))
    with pytest.raises(TypeError, match="run_ticks takes arrays"):
        world.advance(1)


def test_the_splash_shows_how_much_has_been_compiled(open_app, monkeypatch):
    class Function:
        signatures = ()

    functions = [Function() for _ in range(4)]
    monkeypatch.setattr(kernel, "_BY_FOLDER", {"new": functions, "unused": [Function()]})
    app, shares, done = open_app(), [], Event()

    def compile_one_in_each_frame(gui, seconds, why, share):
        draw_splash(gui, seconds, why, share)
        shares.append(share)
        functions[len(shares) - 1].signatures = ["compiled"]
        if len(shares) == 4:
            done.set()

    monkeypatch.setattr("ufo_evo.ui.app.draw_splash", compile_one_in_each_frame)
    app.state.session.behind_splash(done.wait)
    assert shares == [0, 0.25, 0.5, 0.75]


def test_an_escape_during_a_long_wait_does_not_quit_afterwards(open_app, monkeypatch):
    monkeypatch.setattr("ufo_evo.ui.app.LONG_WAIT", 0)
    app, done = open_app(), Event()
    monkeypatch.setattr("ufo_evo.ui.app.draw_splash", lambda *arguments: done.set())
    pygame.event.post(pygame.Event(pygame.KEYDOWN, key=pygame.K_ESCAPE))
    app.state.session.behind_splash(done.wait)
    assert not pygame.event.peek(pygame.KEYDOWN)


def count_up(report, should_stop, limit):
    for number in range(limit):
        report(number)
        if should_stop():
            raise Stopped
    return os.getpid()


@pytest.mark.parametrize("in_process", [False, True])
def test_a_job_has_progress_and_a_result_and_can_be_cancelled(in_process):
    worker = Worker()
    via = [worker.run] * in_process
    job = Job(*via, count_up, 3)
    assert (job.result() != os.getpid(), job.progress()) == (in_process, [0, 1, 2])
    with pytest.raises(TypeError):
        Job(*via, count_up, "three").result()
    job = Job(*via, count_up, 10**12)
    wait_until(job.progress)
    job.cancel()
    with pytest.raises(Stopped):
        job.result()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
def test_ctrl_c_does_not_kill_a_worker_that_is_still_importing(capfd):
    worker = Worker()
    job = Job(worker.run_once, count_up, 1)
    pid = wait_until(lambda: worker._process.pid)
    while not job.wait(0) and not job._reports.qsize():
        os.kill(pid, signal.SIGINT)
        time.sleep(0.005)
    assert (job.result(), capfd.readouterr().err) == (pid, "")


def test_a_worker_that_dies_is_one_message():
    worker = Worker()
    job = Job(worker.run_once, count_up, 10**12)
    wait_until(job.progress)
    worker._process.kill()
    with pytest.raises(ufo_evo.InputError, match="process has ended"):
        job.result()
