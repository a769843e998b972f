"""How fast own worlds evolve, with the building blocks and in plain NumPy: python benchmarks/own_world.py"""

import re
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from launch import ROOT, python

SECONDS, TURNS = 200, 3
TIMED = """
import runpy, sys, time, ufo_evo
world, population = runpy.run_path(sys.argv[1])[sys.argv[2]], int(sys.argv[3])
ufo_evo.evolve(world, seconds=10)
began = time.process_time()
ufo_evo.evolve(world, seed=1, seconds={}, population=population)
print(time.process_time() - began)
"""


def main() -> None:
    with TemporaryDirectory() as folder:
        smallest, page = Path(folder, "smallest.py"), (ROOT / "docs/own_world.md").read_text("utf-8")
        smallest.write_text(re.findall(r"```python\n(.*?)```", page, re.S)[0], "utf-8")
        foraging, by_hand = ROOT / "examples/foraging.py", ROOT / "benchmarks/foraging_by_hand.py"
        cases = {
            "The smallest world": (smallest, "Homing", 60),
            "Foraging with the blocks": (foraging, "Foraging", 60),
            "Foraging in plain NumPy": (by_hand, "Foraging", 60),
            "Foraging in plain NumPy, with coarse walls": (by_hand, "Coarse", 60),
            "Foraging with the blocks and 600 UFOs": (foraging, "Foraging", 600),
        }
        times: dict[str, list[float]] = {name: [] for name in cases}
        for _ in range(TURNS):  # in turns, so that a busy moment slows all
            for name, arguments in cases.items():
                times[name].append(float(python("-c", TIMED.format(SECONDS), *map(str, arguments))[1]))
    seconds = [median(each) for each in times.values()]
    for name, taken in zip(cases, seconds, strict=True):
        print(f"{name}: {SECONDS / taken:,.0f} x real time")
    _, blocks, exact, coarse, tenfold = seconds
    print(f"\nThe blocks are {exact / blocks:.1f} x as fast as plain NumPy.")
    print(f"They are {coarse / blocks:.1f} x as fast as plain NumPy with coarse walls.")
    print(f"Ten times the UFOs take {tenfold / blocks:.1f} x the time.")


if __name__ == "__main__":
    main()
