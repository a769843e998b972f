"""Time and memory from 1,000 to 100,000 UFOs, and where the two neighbour searches cross."""

import time
import tracemalloc
from functools import partial
from timeit import repeat

import numpy as np
from common import live_run

from ufo_evo.sim.neighbours import all_pairs, cell_grid

SETTLE, TIMED = 120, 120  # ticks


def main() -> None:
    for scenario in ("classic", "traffic", "seek"):
        live_run(scenario=scenario)
        before = None
        for population in (1000, 10_000, 100_000):
            tracemalloc.start()  # sees NumPy's arrays and the kernels'
            run = live_run(scenario=scenario, population=population)
            run.advance(SETTLE)
            megabytes = tracemalloc.get_traced_memory()[1] / 2**20
            tracemalloc.stop()
            began = time.perf_counter()
            run.advance(TIMED)
            now = np.array([(time.perf_counter() - began) / TIMED * 1000, megabytes])
            growth = "" if before is None else " ({:.1f} x and {:.1f} x)".format(*now / before)
            print(
                f"{scenario} {population:>7,}: {now[0]:.2f} ms a tick with breeding, {now[1]:.1f} MB{growth}"
            )
            before = now
    for population in (100, 200, 400, 600, 800, 1600):
        position = live_run(population=population).fleet.position
        calls = [partial(search, position, np.float32(100)) for search in (all_pairs, cell_grid)]
        pairs, grid = (min(repeat(call, number=200)) / 200 * 1e6 for call in calls)
        print(f"search among {population}: all pairs {pairs:.0f} us, grid {grid:.0f} us")


if __name__ == "__main__":
    main()
