"""What strategy and horde games ask of a crowd: the C export beside tuned RVO2 and the last release.

It prints Markdown, and needs the `orca` extra and gcc. RVO2 is tuned for each case in the same run, on
another seed. Agents have radius 0.5 and top speed 3, at 60 Hz, unless a case says otherwise.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from crowd import ratio, table
from crowd_cases import CASES
from crowd_exports import RELEASE, running
from crowd_game_cases import DT, FORMATION_SECONDS, Figures, Library, door, formation, horde, ranks
from numpy.random import Generator
from numpy.typing import ArrayLike
from release import ROOT, checked_out, python
from runtimes import Agents
from tune_crowd_orca import DEEPEST

from ufo_evo.seeds import Purpose, stream

TRIALS = 4
ENOUGH_TOUCHES = 0.9  # of the frames, for a tuning to count as a horde at all
# Run in a checkout, so that each brings its own simulation.
FLOW = """
import json, sys
sys.path.append(sys.argv[1])
import ufo_evo
from crowd_cases import CASES
from crowd_flights import Entrant, acceleration, fly_for, fly_puzzle, total
from ufo_evo.seeds import Purpose, stream
brain = ufo_evo.load_brain("champion", "crowd")
entrant = Entrant(brain.weights, {"hidden": list(brain.layers[1:-1])})
rngs = lambda count: [stream(0, Purpose.EXAM, k) for k in range(count)]
flown = {name: total(fly_for(entrant, *case[1:], rng) for rng in rngs(16)) for name, case in CASES.items()}
puzzles = total(fly_puzzle(entrant, k, rng) for k, rng in enumerate(rngs(1000)))
print(json.dumps({name: counts["deliveries"] / 16 for name, counts in flown.items()} | {
    "Stuck cases in 1,000": puzzles["failed"],
    "Overlaps in all": puzzles["overlaps"] + total(flown.values())["overlaps"],
    "Acceleration in the open with 80": acceleration(flown["open80"]),
}))
"""

Case = Callable[[Library, Generator], Figures]


class Rvo:
    """RVO2 behind the calls of an export. It heads for a target's place, and slows down near a goal."""

    def __init__(self, horizon: float, sight: float, eagerness: float) -> None:
        """In seconds, radii and top speeds."""
        self.horizon, self.sight, self.eagerness = horizon, sight, eagerness

    def __str__(self) -> str:
        return f"RVO2: horizon {self.horizon} s, sight {self.sight}, eagerness {self.eagerness}"

    def reset(self, walls: ArrayLike = ()) -> None:
        import pyrvo

        self.rvo, self.rng = pyrvo.RVOSimulator(), np.random.default_rng(0)
        self.rvo.set_time_step(DT)

    def step(self, agents: Agents, dt: float) -> None:
        rvo, yields = self.rvo, agents["yields"] > 0
        if rvo.get_num_agents() == 0:
            for it in agents:
                place, sight = (it["place"].real, it["place"].imag), self.sight * agents["radius"].max()
                rvo.add_agent(place, sight, 10, self.horizon, self.horizon, it["radius"], it["max_speed"])
            self.noise = np.exp(1j * self.rng.normal(0, 0.02, len(agents)))  # against perfect symmetry
        goals = np.where(agents["target"] >= 0, agents["place"][agents["target"].astype(int)], agents["goal"])
        way = (goals - agents["place"]) * self.noise
        wishes = way * self.eagerness * agents["max_speed"] / np.maximum(abs(way), 2 * agents["radius"])
        for slot, wish in enumerate(wishes.tolist()):
            rvo.set_agent_pref_velocity(slot, (wish.real, wish.imag))
        for slot in np.flatnonzero(~yields).tolist():
            place, velocity = agents["place"][slot], agents["velocity"][slot]
            rvo.set_agent_position(slot, (place.real, place.imag))
            rvo.set_agent_velocity(slot, (velocity.real, velocity.imag))
        rvo.do_step()
        chosen = np.array([rvo.get_agent_velocity(slot).to_tuple() for slot in range(len(agents))]) @ (1, 1j)
        agents["velocity"][yields] = chosen[yields]
        agents["place"][yields] += dt * chosen[yields]


def tuned(case: Case, cost: Callable[[Figures], tuple[float, ...]]) -> Rvo:
    def judge(rvo: Rvo) -> tuple[float, ...]:
        figures = case(rvo, stream(0, Purpose.TRAINING))
        return figures["Deepest overlap, radii"] > DEEPEST, *cost(figures)

    return min((Rvo(*values) for values in product((0.1, 0.3, 1, 2), (3, 6), (1, 3))), key=judge)


def compare(title: str, entries: dict[str, tuple[Case, Library]], trials: int = TRIALS) -> None:
    rows = []
    for name, (case, library) in entries.items():
        flown = [case(library, stream(0, Purpose.EXAM, trial)) for trial in range(trials)]
        columns = np.array([list(figures.values()) for figures in flown]).T
        rows.append([name, *(f"{it.mean():.3g} ({it.min():.3g} to {it.max():.3g})" for it in columns)])
    table(f"{title}. Mean and range of {trials}", ["Library", *flown[0]], rows)


@contextmanager
def exports(release: Path) -> Iterator[tuple[Library, Library]]:
    with running("C") as now, running("C", release) as then:
        yield now, then


def hordes(release: Path) -> None:
    rvo = tuned(horde, lambda it: (-min(it["Frames with a touch"], ENOUGH_TOUCHES), it["Reversals a second"]))
    by_goal = partial(horde, by_goal=True)
    with exports(release) as (now, then):
        entries: dict[str, tuple[Case, Library]] = {
            "Given a target": (horde, now),
            "Given its place as a goal": (by_goal, now),
            "The release, given that goal": (by_goal, then),
            str(rvo): (horde, rvo),
        }
        compare("60 chase a player who walks at 0.5", entries)


def formations(release: Path) -> None:
    rvo = tuned(formation, lambda it: (it["Seconds to rest"], it["Off their slots"]))
    with exports(release) as (now, then):
        entries: dict[str, tuple[Case, Library]] = {
            name: (formation, library)
            for name, library in {"Now": now, "Release": then, str(rvo): rvo}.items()
        }
        compare(f"40 large go to slots behind 90 small, for {FORMATION_SECONDS} s at most", entries)


def rank(release: Path) -> None:
    with exports(release) as (now, then):
        compare("A tank of higher priority", {"Now": (ranks, now), "Release": (ranks, then)})


def doors(release: Path) -> None:
    with exports(release) as (now, then):
        compare("350 of mixed sizes at one door, both ways", {"Now": (door, now), "Release": (door, then)}, 1)


def flow(release: Path) -> None:
    now, then = (json.loads(python(it, "-c", FLOW, str(it / "benchmarks"))[1]) for it in (ROOT, release))
    for figures in (now, then):
        figures["Geometric mean of the ten"] = geometric_mean(figures[name] for name in CASES)
    rows = [[name, f"{now[name]:.4g}", f"{then[name]:.4g}", ratio(now[name], then[name])] for name in now]
    table(
        "The simulation: deliveries as means of 16. crowd.py has ORCA's",
        ["", "Now", "Release", "Ratio"],
        rows,
    )


def main() -> None:
    sections = {section.__name__: section for section in (hordes, formations, rank, doors, flow)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(sections)}; by default, all")
    chosen = parser.parse_args().sections or list(sections)
    if unknown := set(chosen) - set(sections):
        parser.error(f"there is no section {min(unknown)}; use {', '.join(sections)}")
    with checked_out(RELEASE) as release:
        for name in chosen:
            sections[name](release)


if __name__ == "__main__":
    main()
