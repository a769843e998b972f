"""The shipped traffic brain against ORCA, on the same unseen starts. It needs the `orca` extra."""

import sys
import time
from collections.abc import Callable
from statistics import median

from ufo_evo.analysis.evaluate import Exam
from ufo_evo.network import Genome
from ufo_evo.scenarios.pilots import Pilot
from ufo_evo.scenarios.traffic.pilots import Orca
from ufo_evo.store.config import make_setup

CASES = [("random", 80), ("random", 200), ("ring", 36), ("ring", 80), ("streams", 80)]
TIMED_TICKS = 3600


def steering_time(pilot: Pilot, prepare: Callable[[], None], steer: Callable[[], None]) -> float:
    """Median nanoseconds a UFO for `steer`, called once on each tick of the pilot's own flight."""
    times = []
    for _ in range(TIMED_TICKS):
        prepare()
        began = time.perf_counter()
        steer()
        times.append(time.perf_counter() - began)
        pilot.fly(1)
    return median(times) / len(pilot.world.fleet) * 1e9


def compare_times(exam: Exam, genome: Genome) -> None:
    """Ours pays for a fresh neighbour search and the calls from Python. ORCA pays for its C++ step alone."""
    brain, orca = Pilot(exam.world(0), genome), Orca(exam.world(0))
    ours = steering_time(brain, lambda: None, brain.world.observe)
    theirs = steering_time(orca, orca.brief, orca.rvo.do_step)
    print(f"  steering: {ours:.0f} ns a UFO, ORCA {theirs:.0f} ns: {ours / theirs:.2f} of its time")


def main(brain: str = "champion") -> None:
    for layout, population in CASES:
        setup = make_setup(
            ("", {"scenario": "traffic", "brain": brain, "layout": layout, "population": population})
        )
        exam = Exam.of(setup.settings)
        assert setup.genome is not None
        print(f"{layout}, {population} UFOs")
        for score in (exam.run("brain", setup.genome), exam.run("orca"), exam.run("straight")):
            print(
                f"  {score.pilot:<9}",
                *(f"{key} {value:.2f} " for key, value in score.measures.items()),
                flush=True,
            )
        if layout == "random":
            compare_times(exam, setup.genome)


if __name__ == "__main__":
    main(*sys.argv[1:])
