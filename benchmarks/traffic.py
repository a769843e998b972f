"""The shipped traffic brain against ORCA, on the same unseen starts. It needs the `orca` extra."""

import sys
from statistics import median

from common import rvo_time, seconds_for

from ufo_evo.analysis.evaluate import Exam
from ufo_evo.network import Genome
from ufo_evo.scenarios.traffic.pilots import Orca
from ufo_evo.store.config import make_setup
from ufo_evo.world.pilots import Pilot

CASES = [("random", 80), ("random", 200), ("ring", 36), ("ring", 80), ("streams", 80)]
TIMED_TICKS = 3600


def compare_times(exam: Exam, genome: Genome) -> None:
    """Ours pays for a fresh neighbour search and the calls from Python. ORCA pays for its C++ step alone."""
    brain, times = Pilot(exam.world(0), genome), []
    for _ in range(TIMED_TICKS):
        times.append(seconds_for(brain.world.observe))
        brain.fly(1)
    ours, theirs = 1e9 * median(times) / len(brain.fleet), rvo_time(Orca(exam.world(0)), TIMED_TICKS)
    print(f"  steering: {ours:.0f} ns a UFO, ORCA {theirs:.0f} ns: {ours / theirs:.2f} of its time")


def main(brain: str = "champion") -> None:
    for layout, population in CASES:
        setup = make_setup(
            ("", {"scenario": "traffic", "brain": brain, "layout": layout, "population": population})
        )
        exam = Exam.of(setup.settings)
        print(f"{layout}, {population} UFOs")
        for score in (exam.run("brain", setup.brains[0].weights), exam.run("orca"), exam.run("straight")):
            print(
                f"  {score.pilot:<9}",
                *(f"{key} {value:.2f} " for key, value in score.measures.items()),
                flush=True,
            )
        if layout == "random":
            compare_times(exam, setup.brains[0].weights)


if __name__ == "__main__":
    main(*sys.argv[1:])
