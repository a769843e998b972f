"""A crowd brain beside ORCA and the guard alone, on seeds that neither training nor tuning uses.

It prints Markdown, and needs the `orca` extra. Times are in moments, in which an agent covers its radius.
"""

import argparse
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, geometric_mean

import crowd_flights as flights
from common import rvo_time
from crowd_cases import CASES, PLAIN
from crowd_flights import LIGHT, TRIP_MOMENTS, TRIPS, Counts, Entrant, acceleration, fly_for, total
from crowd_timing import our_times
from joblib import Parallel, delayed, parallel_config
from numpy.random import Generator

from ufo_evo.maps.formats import SHIPPED, read_map
from ufo_evo.scenarios.crowd.pilots import Orca
from ufo_evo.scenarios.crowd.scenario import PUZZLES, Crowd
from ufo_evo.seeds import Purpose, stream
from ufo_evo.store.config import make_setup

RATES, USUAL_RATE, RATE_CASES = (10, 15, 30, 120, 240), 60, ("open80", "door5", "door3")
GUARD = Entrant()
TIMES = "mean_time", "last_time"


def orca(tuning: str) -> Entrant:
    return Entrant(tuning=flights.stored_tunings()[tuning])


def table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n{title}\n")
    for row in (head, ["---", *["--:"] * (len(head) - 1)], *rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)


def ratio(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2f}" if theirs else "-"


def overlaps(counts: Counts) -> str:
    """With their mean depth in radii."""
    return f"{counts['overlaps']:,.1f} ({flights.mean_depth(counts):.3f})" if counts["overlaps"] else "0"


@dataclass(frozen=True)
class Benchmark:
    brain: Entrant
    rules: Entrant  # the written rules, with a brain that never pushes
    seed: int
    trials: int
    puzzle_count: int
    map_text: str | None

    def rng(self, trial: int) -> Generator:
        return stream(self.seed, Purpose.EXAM, trial)

    def mean(self, fly: Callable[..., Counts], *arguments: object) -> Counts:
        """Over the trials."""
        flown = Parallel()(delayed(fly)(*arguments, self.rng(trial)) for trial in range(self.trials))
        return {key: value / self.trials for key, value in total(flown).items()}

    def case(self, entrant: Entrant, name: str) -> Counts:
        return self.mean(fly_for, entrant, CASES[name].settings, CASES[name].seconds)

    def cases(self) -> None:
        flow, contacts, means = [], [], []
        for name, case in CASES.items():
            entrants = self.brain, orca(name), Entrant(ghosts=True), self.rules, GUARD
            ours, theirs, *_ = flown = [self.case(entrant, name) for entrant in entrants]
            means.append([counts["deliveries"] for counts in flown])
            head = case.title, case.settings.population
            flow.append([*head, *(f"{value:,.0f}" for value in means[-1]), ratio(*means[-1][:2])])
            touches = (f"{counts['touches']:.1f}" for counts in (ours, theirs, flown[-1]))
            changes = (f"{acceleration(counts):.2f}" for counts in (ours, theirs))
            contacts.append([case.title, *map(overlaps, (ours, theirs, flown[-1])), *touches, *changes])
        overall = [geometric_mean(max(value, 1) for value in column) for column in zip(*means, strict=True)]
        flow.append(["Geometric mean", "", *(f"{value:,.0f}" for value in overall), ratio(*overall[:2])])
        names = "Brain", "ORCA, tuned for the case", "Ghosts", "Written rules alone", "Guard alone"
        table("Deliveries", ["Case", "Agents", *names, "Brain / tuned ORCA"], flow)
        head = [
            "Case", "Overlaps: brain", "ORCA", "guard", "Touches: brain", "ORCA", "guard",
            "Acceleration: brain", "ORCA",
        ]  # fmt: skip
        table("In a trial: overlaps (mean depth in radii), touches and acceleration", head, contacts)

    def puzzles(self) -> None:
        entrants = {
            "Brain": self.brain,
            "ORCA, tuned for fewest stuck": orca("stuck"),
            "ORCA, tuned for light crowds": orca("light"),
            "Written rules alone": self.rules,
            "Guard alone": GUARD,
        }
        results = {
            name: Parallel()(
                delayed(flights.fly_puzzle)(entrant, k, self.rng(k)) for k in range(self.puzzle_count)
            )
            for name, entrant in entrants.items()
        }
        rows = []
        for name, flown in results.items():
            kinds = [total(flown[kind :: len(PUZZLES)])["failed"] for kind in range(len(PUZZLES))]
            rows.append([name, sum(kinds), *kinds, overlaps(total(flown))])
        title = f"Cases with an agent stuck, of {self.puzzle_count:,}"
        table(title, ["Pilot", "All", *map(str.title, PUZZLES), "Overlaps"], rows)

        rows = []
        for name in list(entrants)[1:]:
            pairs = zip(results["Brain"], results[name], strict=True)
            if both := [pair for pair in pairs if pair[0]["light"] and not total(pair)["failed"]]:
                ours, theirs = (fmean(pair[side]["mean_time"] for pair in both) for side in (0, 1))
                rows.append([name, len(both), f"{ours:.1f}", f"{theirs:.1f}", ratio(ours, theirs)])
        title = (
            f"Mean time to arrive, where under {LIGHT:.0%} of the floor is covered and both solved the case"
        )
        table(title, ["Against", "Cases", "Brain", "The other", "Ratio"], rows)

    def trips(self) -> None:
        if not self.map_text:
            print("\nRandom trips: skipped, because there is no --map")
            return
        entrants = {"Brain": self.brain, "ORCA": orca("trips"), "Written rules": self.rules, "Guard": GUARD}
        results = {
            name: self.mean(flights.fly_trips, entrant, self.map_text) for name, entrant in entrants.items()
        }
        rows = [
            [name, f"{counts['not_arrived']:.1f}"]
            + [f"{counts[key]:.0f} ({ratio(counts[key], results['ORCA'][key])})" for key in TIMES]
            + [overlaps(counts)]
            for name, counts in results.items()
        ]
        title = f"{TRIPS} random trips. One who has not arrived counts as {TRIP_MOMENTS:,} moments"
        table(title, ["Pilot", "Not arrived", "Mean time (over ORCA's)", "Last arrival", "Overlaps"], rows)

    def rates(self) -> None:
        rows = []
        for name in RATE_CASES:
            title, settings, seconds = CASES[name]
            for pilot, entrant in {"brain": self.brain, "ORCA": orca(name), "guard": GUARD}.items():
                usual, *others = flown = [
                    *(
                        self.mean(fly_for, entrant, settings.replace(tick_rate=rate), seconds)
                        for rate in (USUAL_RATE, *RATES)
                    ),
                    self.mean(flights.fly_unevenly, entrant, settings, seconds),
                ]
                shares = (ratio(counts["deliveries"], usual["deliveries"]) for counts in others)
                rows.append(
                    [f"{title}: {pilot}", f"{usual['deliveries']:.0f}", *shares, overlaps(total(flown))]
                )
        head = ["Case", f"At {USUAL_RATE} Hz", *(f"{rate} Hz" for rate in RATES), "Uneven", "Overlaps in all"]
        table(
            f"Deliveries, as a share of those at {USUAL_RATE} Hz. Uneven steps are 1/240 to 1/10 s",
            head,
            rows,
        )

    def acceleration(self) -> None:
        entrants = {
            "Brain": self.brain,
            "ORCA, tuned for deliveries": orca("open80"),
            "ORCA, tuned for calm": orca("calm"),
            "Written rules alone": self.rules,
            "Guard alone": GUARD,
        }
        results = {name: self.case(entrant, "open80") for name, entrant in entrants.items()}
        ours = acceleration(results["Brain"])
        rows = [
            [
                name,
                f"{counts['deliveries']:.0f}",
                f"{acceleration(counts):.3f}",
                ratio(ours, acceleration(counts)),
            ]
            for name, counts in results.items()
        ]
        title = "Mean acceleration in the open with 80, in top speeds per moment"
        table(title, ["Pilot", "Deliveries", "Acceleration", "Brain / this"], rows)

    def timing(self) -> None:
        rows = []
        for name in ("open80", "open200", "pillars", "corridor"):
            title, settings, seconds = CASES[name]
            ticks = settings.ticks(seconds)
            ours, whole = our_times(self.brain.board(settings, self.rng(0)), ticks)
            theirs = rvo_time(orca(name).board(settings, self.rng(0)), ticks)
            times = (f"{time:,.0f}" for time in (ours, theirs, whole))
            rows.append([title, settings.population, *times, ratio(ours, theirs)])
        title = (
            "Median ns for each agent. Ours is neighbour search, walls, brain and guard, called from Python"
        )
        table(title, ["Case", "Agents", "Ours", "ORCA's C++ step", "Our whole tick", "Ours / ORCA"], rows)

    def maps(self) -> None:
        rows = []
        for path in (SHIPPED[name] for name in sorted(PLAIN.offered)):
            settings = PLAIN.replace(map=path)
            rivals = [orca(name) for name in ("all-round", "door5", "door3", "stuck")]
            ours, rules, guard, *theirs = (
                self.mean(fly_for, entrant, settings, Crowd.exam_seconds)
                for entrant in (self.brain, self.rules, GUARD, *rivals)
            )
            best = max(theirs, key=lambda counts: counts["deliveries"])
            flows = [counts["deliveries"] for counts in (ours, best, rules, guard)]
            stuck = (f"{counts['stuck']:.1f}" for counts in (ours, best))
            rows.append(
                [
                    path.stem,
                    *(f"{flow:.0f}" for flow in flows),
                    ratio(*flows[:2]),
                    *stuck,
                    *map(overlaps, (ours, best)),
                ]
            )
        head = [
            "Map", "Brain", "ORCA, best of 4 tunings", "Written rules alone", "Guard alone", "Brain / ORCA",
            "Stuck: brain", "ORCA", "Overlaps: brain", "ORCA",
        ]  # fmt: skip
        title = f"Deliveries on the maps that ship, by {PLAIN.population} agents in {Crowd.exam_seconds} s"
        table(title, head, rows)


SECTIONS = ("cases", "puzzles", "trips", "rates", "acceleration", "maps", "timing")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default, all")
    parser.add_argument("--brain", default="champion")
    parser.add_argument("--map", help="the map for trips, such as MovingAI's room-64-64-8.map")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--trials", type=int, default=4, help="for each mean")
    parser.add_argument("--puzzles", type=int, default=1000)
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}; use {', '.join(SECTIONS)}")
    if lack := Orca.missing():
        parser.error(lack)
    setup = make_setup(("--brain", {"scenario": "crowd", "brain": options.brain}))
    map_text = options.map and read_map(options.map, "--map").text
    shape = setup.settings.model_dump(include={"hidden", "activation", "bias"})
    brain, rules = (
        Entrant(setup.brains[0].weights, shape),
        Entrant(Crowd.first_guess(Crowd.topology_for(PLAIN))),
    )
    benchmark = Benchmark(brain, rules, options.seed, options.trials, options.puzzles, map_text)
    print(f"Brain: {options.brain}. Seed {options.seed}, means of {options.trials} trials.")
    with parallel_config(n_jobs=-1):
        for section in options.sections or SECTIONS:
            getattr(benchmark, section)()


if __name__ == "__main__":
    main()
