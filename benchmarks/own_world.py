"""How fast own worlds evolve, beside an earlier commit: python benchmarks/own_world.py COMMIT"""

import re
import sys
from pathlib import Path
from statistics import median

from release import ROOT, checked_out, python

SECONDS, TURNS = 200, 3
TIMED = """
import runpy, sys, time, ufo_evo
world, population = runpy.run_path(sys.argv[1])[sys.argv[2]], int(sys.argv[3])
ufo_evo.evolve(world, seconds=10)
began = time.process_time()
ufo_evo.evolve(world, seed=1, seconds={}, population=population)
print(time.process_time() - began)
"""


def main(commit: str) -> None:
    with checked_out(commit) as earlier:
        smallest, foraging = earlier / "smallest.py", ROOT / "examples/foraging.py"
        smallest.write_text(
            re.findall(r"```python\n(.*?)```", (ROOT / "docs/own_world.md").read_text(), re.S)[0]
        )
        by_hand = Path(__file__).with_name("foraging_by_hand.py").resolve()
        cases = {
            "The smallest world, then": (earlier, smallest, "Homing", 60),
            "The smallest world": (ROOT, smallest, "Homing", 60),
            "Foraging by hand, then": (earlier, by_hand, "Foraging", 60),
            "The same with coarse walls, then": (earlier, by_hand, "Coarse", 60),
            "Foraging with the blocks": (ROOT, foraging, "Foraging", 60),
            "The blocks with 600 UFOs": (ROOT, foraging, "Foraging", 600),
        }
        times: dict[str, list[float]] = {name: [] for name in cases}
        for _ in range(TURNS):  # in turns, so that a busy moment slows all
            for name, (source, *arguments) in cases.items():
                output = python(source, "-c", TIMED.format(SECONDS), *map(str, arguments))[1]
                times[name].append(float(output))
    seconds = [median(each) for each in times.values()]
    for name, taken in zip(cases, seconds, strict=True):
        print(f"{name}: {SECONDS / taken:,.0f} x real time")
    smallest_then, smallest_now, by_hand_then, coarse, blocks, tenfold = seconds
    print(f"\nThe smallest world is {smallest_then / smallest_now:.1f} x as fast as it was.")
    print(f"The blocks are {by_hand_then / blocks:.1f} x as fast as plain NumPy was.")
    print(f"They are {coarse / blocks:.1f} x as fast as it was with coarse walls.")
    print(f"Ten times the UFOs take {tenfold / blocks:.1f} x the time.")


if __name__ == "__main__":
    main(sys.argv[1])
