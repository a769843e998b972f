"""Frame times of the real window while the pencil draws in a crowd of 500. It needs a display, such as:

xvfb-run -s "-screen 0 1366x768x24" python benchmarks/pencil.py
"""

import sys
import time
from contextlib import chdir, closing
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pygame
from frames import draw_frame

from ufo_evo.store.config import make_setup
from ufo_evo.store.folder import RunFolder
from ufo_evo.ui.app import App
from ufo_evo.ui.display import has_display
from ufo_evo.ui.state.session import Session

STROKES, FRAMES_BETWEEN = 40, 10
WORLDS: dict[str, dict[str, Any]] = {
    "crossing": {},
    "pillars, with no stations": {"map": "pillars", "cell": 50.0},
    "100 x 100, with no stations": {"map": "".join(["." * 100 + "\n"] * 100)},
}


def measure(name: str, values: dict[str, Any]) -> None:
    """Each stroke is a wall a fifth of the map long, through the middle of it, and is then undone."""
    setup = make_setup(("the benchmark", {"scenario": "crowd", "population": 500, "seed": 1} | values))
    rng, times = np.random.default_rng(1), {"idle": [], "dragging": [], "applied": []}
    with closing(App(Session(RunFolder.create(setup)))) as app:

        def frame(kind: str, *events: pygame.Event) -> None:
            began = time.perf_counter()
            for event in events:
                pygame.event.post(event)
            draw_frame(app)
            times[kind].append(1000 * (time.perf_counter() - began))
            app.state.pacer.wait_for_next_frame()

        app.modes.press("D")
        for _ in range(60):
            draw_frame(app)
        for _ in range(STROKES):
            start, way = rng.uniform(0.3, 0.7, 2), np.exp(2j * np.pi * rng.random()) / 5
            shares = np.linspace(start, start + np.array([way.real, way.imag]), FRAMES_BETWEEN)
            points = app.state.camera.to_screen(shares * app.state.run.world.size).tolist()
            frame("dragging", pygame.Event(pygame.MOUSEBUTTONDOWN, pos=points[0], button=1))
            for point in points:
                frame("dragging", pygame.Event(pygame.MOUSEMOTION, pos=point))
            frame("applied", pygame.Event(pygame.MOUSEBUTTONUP, pos=points[-1], button=1))
            for _ in range(FRAMES_BETWEEN):
                frame("idle")
            app.modes.press("U")
            frame("idle")
        print(f"{name}: {len(app.state.run.first_settings.changes)} changes")
    for kind, values in times.items():
        print(f"  {kind:<9} median {np.median(values):5.1f} ms, longest {max(values):5.1f} ms")


def main() -> None:
    if not has_display():
        sys.exit(__doc__)
    with TemporaryDirectory() as folder, chdir(folder):
        for name, values in WORLDS.items():
            measure(name, values)


if __name__ == "__main__":
    main()
