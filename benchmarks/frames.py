"""Frame times of the real window at 1x. It needs a display, such as:

xvfb-run -s "-screen 0 1920x1080x24" python benchmarks/frames.py [SCENARIO ...]
"""

import sys
import time
from contextlib import chdir, closing
from tempfile import TemporaryDirectory

import numpy as np

from ufo_evo.store.config import make_setup
from ufo_evo.store.folder import RunFolder
from ufo_evo.ui.app import App
from ufo_evo.ui.display import has_display
from ufo_evo.ui.state.session import Session

FRAMES = 900
POPULATIONS = {
    **dict.fromkeys(("classic", "traffic", "seek"), (80, 200, 10_000)),
    "sandbox": (80, 2000, 10_000),
    "hunt": (92, 2000, 10_000),
    "crowd": (100, 2000, 10_000),
}


def draw_frame(app: App) -> None:
    """One turn of the main loop, without its wait."""
    app.events.handle_waiting()
    for ticks in app.state.pacer.due_ticks(app.state.run.settings.tick_rate):
        app.modes.top.advance(ticks)
    app.finish_frame()


def measure(scenario: str, population: int) -> None:
    setup = make_setup(("the benchmark", {"scenario": scenario, "population": population, "seed": 1}))
    with closing(App(Session(RunFolder.create(setup)))) as app:
        times, began = [], time.perf_counter()
        for _ in range(FRAMES):
            before = time.perf_counter()
            draw_frame(app)
            times.append(1000 * (time.perf_counter() - before))
            app.state.pacer.wait_for_next_frame()
        seconds = time.perf_counter() - began
        print(
            f"{scenario} {population:>6,} UFOs at {app.display.window.size}: "
            f"median {np.median(times):.1f} ms, "
            f"99th percentile {np.percentile(times, 99):.1f} ms, {FRAMES / seconds:.1f} fps, "
            f"{app.state.run.seconds / seconds:.2f} x real time"
        )


def main() -> None:
    scenarios = sys.argv[1:] or list(POPULATIONS)
    if not has_display() or not POPULATIONS.keys() >= set(scenarios):
        sys.exit(__doc__)
    with TemporaryDirectory() as folder, chdir(folder):
        for scenario in scenarios:
            for population in POPULATIONS[scenario]:
                measure(scenario, population)


if __name__ == "__main__":
    main()
