"""What the champion's test adds to the whole of `train`, against the same command with no test."""

from pathlib import Path
from statistics import median

from common import seconds_for, train

from ufo_evo.cli.output import table_text

FORAGING = Path(__file__).resolve().parent.parent / "examples" / "foraging.py"
SEEDS = range(1, 4)
RUNS = {
    "classic, 2 minutes": {"seconds": 120},
    "classic, an hour": {},
    "course, 40 generations": {"scenario": "course", "generations": 40},
    "seek, an hour": {"scenario": "seek"},
    "traffic, 10 minutes": {"scenario": "traffic", "seconds": 600},
    "crowd, 3 minutes": {"scenario": "crowd", "seconds": 180},
    "hunt, 45 s": {"scenario": "hunt", "seconds": 45},
    "hunt, 15 minutes": {"scenario": "hunt", "seconds": 900},
    "foraging, 20 generations": {"scenario": FORAGING, "generations": 20},
    "foraging, 100 generations": {"scenario": FORAGING, "generations": 100},
}


def timed(flags: dict[str, object], seed: int, champion_by: str) -> float:
    return seconds_for(lambda: train(**flags, seed=seed, **{"champion-by": champion_by}))


def main() -> None:
    rows = []
    for name, flags in RUNS.items():
        train(**flags | {"seconds": 1})  # This compiles it.
        pairs = [(timed(flags, seed, "test"), timed(flags, seed, "fitness")) for seed in SEEDS]
        ratio = median(tested / untested for tested, untested in pairs)
        rows.append([name, f"{median(tested for tested, _ in pairs):.1f}", f"{ratio:.2f}"])
    print(table_text(["Run", "Seconds", "Over no test"], rows))


if __name__ == "__main__":
    main()
