"""Find ORCA's best settings for a layout and density: the most deliveries with few contacts.

The seeds are training seeds, so `evaluate` then measures ORCA on others, as it does a brain.
"""

import argparse
from itertools import product

import numpy as np
from joblib import Parallel, delayed

from ufo_evo.registry import make_settings
from ufo_evo.scenarios.traffic.pilots import Orca, OrcaTuning
from ufo_evo.scenarios.traffic.world import Traffic
from ufo_evo.seeds import Purpose, stream

MOST_CONTACTS = 5  # per 1,000 deliveries
SEEDS = 2
TUNINGS = [OrcaTuning(*mix) for mix in product((0.5, 1), (1, 2, 4, 8), (1, 2, 4), (0, 0.05))]


def fly(layout: str, population: int, tuning: OrcaTuning) -> dict[str, float]:
    settings = make_settings(
        ("", {"scenario": "traffic", "layout": layout, "population": population, "frozen": True})
    )
    totals = []
    for seed in range(SEEDS):
        rng = stream(seed, Purpose.TRAINING)
        world = Traffic(Traffic.exam(settings, rng), rng)
        Orca(world, tuning).fly(settings.ticks(Traffic.exam_seconds))
        totals.append(world.fleet.totals())
    return world.measure(world.counts(np.sum(totals, axis=0)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layout", default="random")
    parser.add_argument("--population", type=int, nargs="+", default=[80, 140, 200])
    options = parser.parse_args()
    for population in options.population:
        results = Parallel(n_jobs=-1)(delayed(fly)(options.layout, population, tuning) for tuning in TUNINGS)
        ranked = sorted(
            zip(TUNINGS, results, strict=True), key=lambda pair: -pair[1]["deliveries_per_minute"]
        )
        print(f"{population} UFOs: deliveries a minute, contacts per 1,000, wall contacts, acceleration")
        for tuning, result in ranked:
            safe = result["contacts_per_1000"] <= MOST_CONTACTS
            print(*(f"{value:8.2f}" for value in result.values()), tuning, "safe" if safe else "", flush=True)


if __name__ == "__main__":
    main()
