"""What strategy and horde games ask of a crowd: the C export beside tuned RVO2.

It prints Markdown, and needs the `orca` extra and gcc. RVO2 is tuned for each case in the same run, on
another seed. Agents have radius 0.5 and top speed 3, at 60 Hz, unless a case says otherwise.
"""

import argparse
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np
from crowd import table
from crowd_exports import running
from crowd_game_cases import DT, FORMATION_SECONDS, Figures, Library, door, formation, horde, ranks
from numpy.random import Generator
from numpy.typing import ArrayLike
from runtimes import Agents
from tune_crowd_orca import DEEPEST

from ufo_evo.seeds import Purpose, stream

TRIALS = 4
ENOUGH_TOUCHES = 0.9  # of the frames, for a tuning to count as a horde at all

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


def hordes(export: Library) -> None:
    rvo = tuned(horde, lambda it: (-min(it["Frames with a touch"], ENOUGH_TOUCHES), it["Reversals a second"]))
    entries: dict[str, tuple[Case, Library]] = {
        "Given a target": (horde, export),
        "Given its place as a goal": (partial(horde, by_goal=True), export),
        str(rvo): (horde, rvo),
    }
    compare("60 chase a player who walks at 0.5", entries)


def formations(export: Library) -> None:
    rvo = tuned(formation, lambda it: (it["Seconds to rest"], it["Off their slots"]))
    title = f"40 large go to slots behind 90 small, for {FORMATION_SECONDS} s at most"
    compare(title, {"C export": (formation, export), str(rvo): (formation, rvo)})


def rank(export: Library) -> None:
    compare("A tank of higher priority", {"C export": (ranks, export)})


def doors(export: Library) -> None:
    compare("350 of mixed sizes at one door, both ways", {"C export": (door, export)}, 1)


def main() -> None:
    sections = {section.__name__: section for section in (hordes, formations, rank, doors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(sections)}; by default, all")
    chosen = parser.parse_args().sections or list(sections)
    if unknown := set(chosen) - set(sections):
        parser.error(f"there is no section {min(unknown)}; use {', '.join(sections)}")
    for name in chosen:
        with running("C") as export:
            sections[name](export)


if __name__ == "__main__":
    main()
