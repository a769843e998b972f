"""Tune ORCA for each part of crowd's benchmark, and store the tunings in crowd_orca.json.

CMA-ES searches each case. Then every case tries every case's result on new seeds, and keeps the best.
The seeds are training seeds, so the benchmark measures ORCA on others, as it does a brain.
"""

import argparse
import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

import crowd_flights as flights
import numpy as np
from cmaes import CMA
from crowd_cases import CASES
from crowd_flights import TUNINGS_FILE, Counts, Entrant, acceleration, fly_for, stored_tunings, total
from joblib import Parallel, delayed, parallel_config

from ufo_evo.maps.formats import read_map
from ufo_evo.scenarios.crowd.pilots import OrcaTuning
from ufo_evo.seeds import Purpose, stream
from ufo_evo.sim.fleet import Doubles

LOWEST = OrcaTuning(0.002, 0.2, 0.15, 1, 0.01, 0.15, 2.5, 3, 0.02)
HIGHEST = OrcaTuning(0.2, 40, 8, 12, 1.5, 40, 20, 18, 2)
START = OrcaTuning(0.01, 3, 1.2, 3, 0.15, 2, 6, 5, 0.2)
SMOOTH = OrcaTuning(0.01, 6, 2, 1.5, 0.02, 20, 12, 12, 0.2)  # where the search for calm starts
DEEPEST = 0.1  # radii, on average. With no limit, the best way through a crowd is to ignore it
GENERATIONS, CANDIDATES, FINAL_SEEDS, PUZZLES_IN_A_TRIAL = 7, 8, range(1000, 1002), 24
CALM_FLOW = 555  # deliveries in the open with 80, which is within a few per cent of ORCA's best

Tuning = TypeVar("Tuning", bound=NamedTuple)
Judge = Callable[[Tuning, int], float]
"""A tuning's score on one seed; higher is better."""


def too_deep(counts: Counts) -> float:
    """A factor of 1 or more."""
    return max(flights.mean_depth(counts) / DEEPEST, 1) ** 2


def fly_case(name: str, tuning: OrcaTuning, seed: int) -> tuple[Counts, float]:
    """The counts, and the share of the case's time flown: half is enough where no walls make lasting jams."""
    _, settings, seconds = CASES[name]
    share = 0.5 if settings.space.map.floor.all() else 1
    return fly_for(Entrant(tuning=tuning), settings, share * seconds, stream(seed, Purpose.TRAINING)), share


def flow(name: str, tuning: OrcaTuning, seed: int) -> float:
    """A touch costs a delivery, or nothing would make it keep clear of those who do not yield."""
    counts, share = fly_case(name, tuning, seed)
    return max(counts["deliveries"] - counts["touches"], 1) / share / too_deep(counts)


def calm(tuning: OrcaTuning, seed: int) -> float:
    """The least acceleration that keeps up CALM_FLOW."""
    counts, share = fly_case("open80", tuning, seed)
    return -acceleration(counts) * max(CALM_FLOW * share / max(counts["deliveries"], 1), 1) ** 8


def puzzles(only_light: bool, tuning: OrcaTuning, seed: int) -> float:
    """The fewest stuck and then the quickest; in light crowds, the quickest."""
    pilots = (
        flights.board_puzzle(Entrant(tuning=tuning), k, stream(seed, Purpose.TRAINING, k)) for k in count()
    )
    chosen = (pilot for pilot in pilots if not only_light or flights.is_light(flights.crowd_of(pilot)))
    counts = total(
        flights.fly_until_arrived(pilot, pilot.settings.trial_seconds)
        for pilot in islice(chosen, PUZZLES_IN_A_TRIAL)
    )
    cost = counts["mean_time"] if only_light else 2000 * counts["failed"] + counts["last_time"]
    return -cost / PUZZLES_IN_A_TRIAL * too_deep(counts)


def trips(map_text: str, tuning: OrcaTuning, seed: int) -> float:
    counts = flights.fly_trips(Entrant(tuning=tuning), map_text, stream(seed, Purpose.TRAINING), moments=700)
    return -(100 * counts["not_arrived"] + counts["last_time"] + counts["mean_time"]) * too_deep(counts)


def scores(judge: Judge[Tuning], tunings: Sequence[Tuning], seeds: Sequence[int]) -> Doubles:
    """Each tuning's mean."""
    results = Parallel()(delayed(judge)(tuning, seed) for tuning in tunings for seed in seeds)
    return np.reshape(results, (len(tunings), -1)).mean(axis=1)


def search(judge: Judge[Tuning], start: Tuning, lowest: Tuning, highest: Tuning) -> Tuning:
    """On a log scale, from 0 at `lowest` to 1 at `highest`. Each generation has a new seed."""
    low, span = np.log(lowest), np.log(highest) - np.log(lowest)

    def tuning_at(point: Doubles) -> Tuning:
        return start._make(float(f"{value:.2g}") for value in np.exp(low + span * point.clip(0, 1)))

    cma = CMA((np.log(start) - low) / span, 0.22, seed=0, population_size=CANDIDATES)
    for generation in range(GENERATIONS):
        points = [cma.ask() for _ in range(CANDIDATES)]
        results = scores(judge, [tuning_at(point) for point in points], [generation])
        cma.tell(list(zip(points, -results, strict=True)))
    return tuning_at(cma.mean)


def write_tunings(path: Path, tunings: Mapping[str, NamedTuple]) -> None:
    lines = [f'  "{name}": {json.dumps(tuning._asdict())}' for name, tuning in tunings.items()]
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def store(name: str, tuning: OrcaTuning, score: float) -> None:
    print(f"{name:<11}{score:9.3f}  {tuning}", flush=True)
    write_tunings(TUNINGS_FILE, stored_tunings() | {name: tuning})


def tune_cases() -> None:
    """Also stores `all-round`, which has the best geometric mean."""
    found = [search(partial(flow, name), START, LOWEST, HIGHEST) for name in CASES]
    table = np.array([scores(partial(flow, name), found, FINAL_SEEDS) for name in CASES])
    for name, row in zip([*CASES, "all-round"], [*table, np.exp(np.log(table).mean(axis=0))], strict=True):
        store(name, found[row.argmax()], row.max())


def tune(name: str, judge: Judge, start: OrcaTuning) -> None:
    """What is stored already stays, unless it is beaten."""
    stored = stored_tunings()
    finalists = list(dict.fromkeys([search(judge, start, LOWEST, HIGHEST), start, stored.get(name, start)]))
    results = scores(judge, finalists, range(1000, 1003))
    store(name, finalists[results.argmax()], results.max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="of cases, calm, stuck, light and trips; by default, all")
    parser.add_argument("--map", help="the map for trips")
    options = parser.parse_args()
    judges: dict[str, Judge] = {
        "calm": calm,
        "stuck": partial(puzzles, False),
        "light": partial(puzzles, True),
    }
    if options.map:
        judges["trips"] = partial(trips, read_map(options.map, "--map").text)
    if unknown := set(options.parts) - {"cases", *judges}:
        parser.error(f"cannot tune {', '.join(sorted(unknown))}; trips needs --map")
    with parallel_config(n_jobs=-1):
        for part in options.parts or ["cases", *judges]:
            if part == "cases":
                tune_cases()
            else:
                start = SMOOTH if part == "calm" else stored_tunings()["all-round"]
                tune(part, judges[part], start)


if __name__ == "__main__":
    main()
