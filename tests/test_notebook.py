import base64
import io
import os
import re
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import nbformat
import numpy as np
import pytest
from matplotlib.figure import Figure
from nbclient import NotebookClient
from PIL import Image

import ufo_evo
from tests.helpers import ROOT
from ufo_evo import training
from ufo_evo.replacement.continuous import Continuous
from ufo_evo.runs.cma import CmaRun
from ufo_evo.store.checkpoint import read_checkpoint

AFTERWARDS = """
import sys, pygame, ufo_evo.training
assert "matplotlib.pyplot" not in sys.modules and not pygame.display.get_init()
ufo_evo.training.QUIET_SECONDS = 0
ufo_evo.evolve("traffic", seconds=1);
"""


def test_the_example_shows_one_chart_and_one_film(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    for name in ("DISPLAY", "SDL_VIDEODRIVER", "PYGAME_HIDE_SUPPORT_PROMPT"):
        monkeypatch.delenv(name, raising=False)
    notebook = nbformat.read(ROOT / "examples" / "notebook.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    with_pyplot = "%matplotlib inline\nresult.chart()"
    notebook.cells += map(nbformat.v4.new_code_cell, (AFTERWARDS, with_pyplot))
    NotebookClient(notebook, timeout=600).execute()
    cells = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    result, (chart,), (film,), exams, afterwards, (second_chart,) = cells
    assert result[-1].data["text/plain"].startswith("<Result of traffic, seed 1: ")
    assert "image/png" in chart.data and "image/png" in second_chart.data
    gif = Image.open(io.BytesIO(base64.b64decode(re.search('base64,(.*)"', film.data["text/html"])[1])))
    assert (gif.width, gif.n_frames) == (480, 80)
    assert "".join(output.text for output in exams).count("deliveries") == 3
    assert "evolve: 100%" in "".join(output.text for output in afterwards)


def test_the_chart_is_of_the_history_even_if_there_is_none():
    result = ufo_evo.evolve("seek", seed=1, generations=3)
    figure = result.chart()
    assert isinstance(figure, Figure)
    assert [row["pool_average"] for row in result.history] in [
        list(line.get_ydata()) for axis in figure.axes for line in axis.lines
    ]
    assert "Families, %" in [axis.get_ylabel() for axis in figure.axes]
    empty = ufo_evo.Result(result.champion, 7, [])  # as the first release made one
    assert repr(empty) == "<Result of seek, seed 7: 0 generations>"
    assert empty.chart()._repr_png_().startswith(b"\x89PNG")


def test_a_film_repeats_and_replaces_nothing(scenario):
    film, again = (ufo_evo.film("champion", scenario=scenario, seconds=0.2, pixels=200) for _ in range(2))
    assert film.gif == again.gif
    assert len(repr(film)) < 60
    film.save("a.gif")
    with Image.open("a.gif") as gif:
        assert gif.n_frames > 1
    with pytest.raises(ufo_evo.InputError, match="exists already"):
        film.save("a.gif")


@pytest.mark.parametrize("values", [{"speed": 0}, {"speed": "2"}, {"pixels": np.nan}, {"seconds": 1e6}])
def test_a_film_that_cannot_be_made_is_refused(values):
    with pytest.raises(ufo_evo.InputError, match=f"film: .*{next(iter(values))}"):
        ufo_evo.film("champion", **values)


@pytest.mark.parametrize(
    ("is_terminal", "is_long", "wanted", "shows"),
    [
        (True, True, None, True),
        (True, False, None, False),
        (False, True, None, False),
        (True, True, False, False),
        (False, False, True, True),
    ],
)
def test_progress_shows_only_where_it_is_of_use(capsys, monkeypatch, is_terminal, is_long, wanted, shows):
    monkeypatch.setattr(training, "QUIET_SECONDS", 0 if is_long else 1000)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    ufo_evo.evolve("seek", seed=1, generations=2, progress=wanted)
    out, err = capsys.readouterr()
    assert out == ""
    assert re.search(r"\revolve: 100%, generation 2, .*\n$", err) if shows else err == ""


def press_ctrl_c(monkeypatch, owner, method, at_call, times=1):
    real, calls = getattr(owner, method), count(1)

    def pressed(*arguments):
        for _ in range(times if next(calls) == at_call else 0):
            signal.raise_signal(signal.SIGINT)
        return real(*arguments)

    monkeypatch.setattr(owner, method, pressed)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    """With Python's usual handler, which a job in the background lacks."""
    monkeypatch.setattr(training, "PAUSE_SECONDS", 0)
    monkeypatch.setattr("ufo_evo.store.folder.GRACE_SECONDS", 0)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


@pytest.mark.parametrize(
    ("values", "place"),
    [
        ({"seconds": 120}, (Continuous, "_offer_to_pool", 100)),
        (
            {"optimizer": "cma", "generations": 4, "trial_seconds": 1, "validation_rounds": 1},
            (CmaRun, "_search", 3),
        ),
    ],
)
def test_an_interrupt_returns_the_start_of_the_run_which_resumes_unbroken(cli, monkeypatch, values, place):
    whole = ufo_evo.evolve(seed=1, out="whole", **values)
    press_ctrl_c(monkeypatch, *place)
    with pytest.warns(RuntimeWarning, match="Interrupted at generation") as warned:
        part = ufo_evo.evolve(seed=1, out="part", **values)
    assert warned[0].filename == __file__
    assert (part.interrupted, whole.interrupted) == (True, False)
    assert repr(part).endswith("interrupted>")
    assert 0 < len(part.history) < len(whole.history)
    assert part.history == whole.history[: len(part.history)]
    assert part.champion.layers == whole.champion.layers
    assert cli("train --resume part").status == 0
    for name in ("history.csv", "champion.json"):
        assert Path("part", name).read_text() == Path("whole", name).read_text()


def test_a_second_interrupt_raises_and_saves_no_half_tick(monkeypatch):
    monkeypatch.setattr("ufo_evo.store.folder.CHECKPOINT_SECONDS", 1000)
    press_ctrl_c(monkeypatch, Continuous, "_offer_to_pool", 100, times=2)
    with pytest.raises(KeyboardInterrupt):
        ufo_evo.evolve(seed=1, out="run")
    assert read_checkpoint(Path("run")).revive().ticks == 0


def test_a_second_interrupt_in_the_pause_stops_a_loop(monkeypatch):
    press_ctrl_c(monkeypatch, Continuous, "_offer_to_pool", 1)
    press_ctrl_c(monkeypatch, training.time, "sleep", 1)
    with pytest.raises(KeyboardInterrupt), pytest.warns(RuntimeWarning, match="Interrupt again"):
        [ufo_evo.evolve(seed=seed, seconds=30) for seed in range(2)]


def test_an_interrupt_from_a_users_function_returns_too(monkeypatch):
    monkeypatch.setattr("ufo_evo.store.folder.CHECKPOINT_SECONDS", 1000)
    calls = count()

    def fitness(ufo):
        if next(calls) > 3000:
            raise KeyboardInterrupt
        return ufo.age

    with pytest.warns(RuntimeWarning, match="Interrupted"):
        result = ufo_evo.evolve(seed=1, fitness=fitness, out="run")
    assert result.interrupted and result.history
    with np.load("run/checkpoint.npz") as checkpoint:
        assert not checkpoint["fleet.tally"].any()


def test_another_thread_can_evolve():
    with ThreadPoolExecutor(1) as thread:
        assert len(thread.submit(ufo_evo.evolve, "seek", generations=1).result().history) == 1
