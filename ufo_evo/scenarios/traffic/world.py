"""The traffic scenario: its births, its measures and the training episodes that CMA-ES trains on."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.scenario import Measure
from ufo_evo.scenarios.shared.pairwise import PairwiseScenario
from ufo_evo.scenarios.traffic import brain
from ufo_evo.scenarios.traffic.kernels import FACT_ROWS, Trips, draw_waypoint, run_ticks, steer
from ufo_evo.scenarios.traffic.layouts import LAYOUTS, anywhere
from ufo_evo.scenarios.traffic.pilots import Orca, Straight
from ufo_evo.scenarios.traffic.settings import Rules, TrafficSettings
from ufo_evo.scenarios.traffic.tick import COUNTERS, TrafficFleet
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles, Fleet
from ufo_evo.world.arena import BASE_SIZE
from ufo_evo.world.faults import Failure, Faults

BIRTH_TRIES = 1000
LIGHT_TRAFFIC = 80 / (1920 * 1080)  # UFOs a square px


class TrafficFaults(Faults):
    are_known = True
    noun = "contacts"
    side_effect = "mean_acceleration"
    surveys = (0.5,) * 5

    def count(self) -> Doubles:
        return self.counters("wall_contacts", "contacts")

    def describe(self, slot: int, kind: int) -> Failure:
        other = "another UFO" if kind else f"the {self.nearest_side(slot)} wall"
        return Failure(f"touched {other}", f"with {other}", self.crowding(slot))


class Traffic(PairwiseScenario):
    settings: TrafficSettings
    fleet: TrafficFleet
    settings_class = TrafficSettings
    fleet_class = TrafficFleet
    inputs, outputs, counter_names = brain.INPUTS, brain.OUTPUTS, COUNTERS
    gains, fact_rows = brain.GAINS, FACT_ROWS
    measures = (
        Measure("deliveries_per_minute", "Deliveries per UFO-minute", 2),
        Measure("contacts_per_1000", "Contacts per 1,000 deliveries", 1, per="deliveries"),
        Measure("wall_contacts", "Wall contacts", 0),
        Measure("mean_acceleration", "Acceleration, px/s²", 0),
    )
    fitness_unit = "px"
    baselines: ClassVar = {"straight": Straight, "orca": Orca}
    faults = TrafficFaults
    exam_seconds = 120
    test_flights = 80
    cma_generations = 600

    def configure(self, settings: Settings) -> None:
        s = self.settings = TrafficSettings.of(settings)
        self.size, self.sight, self.rules = s.size, s.sight, Rules.of(s)
        self.spacing, self._vacancies = s.start_spacing, None

    def use(self, fleet: Fleet) -> None:
        super().use(fleet)
        f = self.fleet
        self.trips = Trips(f.waypoint, f.origin, f.route, f.touching)

    def place(self, slot: int) -> None:
        fleet, s, rng, vacancies = self.fleet, self.settings, self.rng, self.vacancies()
        if self.rules.shuttle:
            spot, fleet.waypoint[:, slot] = LAYOUTS[s.layout](s, slot, rng)
            fleet.origin[:, slot] = spot
            if s.start_jitter:
                dx, dy = rng.uniform(-s.start_jitter, s.start_jitter, 2)
                spot = spot[0] + dx, spot[1] + dy
        else:
            spot = anywhere(self.size, s.birth_margin, rng)
            fleet.route[slot] = rng.bit_generator.random_raw()
            draw_waypoint(self.trips, slot, self.rules)
        for _ in range(BIRTH_TRIES):
            if vacancies.has_room(slot, spot):
                break
            spot = anywhere(self.size, s.birth_margin, rng)
        vacancies.move(slot, spot)
        fleet.energy[slot], fleet.fitness[slot], fleet.touching[slot] = s.energy, 0, 0
        self.check_clones(slot)

    def advance(self, ticks: int) -> int:
        self._vacancies = None
        ticks, near = self.search.prepare(ticks, self.rules.search_radius, self.rules.stride)
        return run_ticks(
            ticks, self.bodies, self.trips, self.lives, self.brains, near, self.pairs, self.rules
        )

    def think(self, count: int) -> int:
        near = self.neighbours(count, self.rules.search_radius)
        return steer(self.bodies, self.fleet.waypoint, self.brains, near, self.pairs, self.rules)

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        return {
            "deliveries_per_minute": 60 * counts["deliveries"] / counts["ufo_seconds"],
            "contacts_per_1000": 1000 * counts["contacts"] / max(counts["deliveries"], 1),
            "wall_contacts": counts["wall_contacts"],
            "mean_acceleration": counts["velocity_change"] / counts["ufo_seconds"],
        }

    @classmethod
    def exam(cls, settings: Settings, rng: Generator) -> Settings:
        """Jitters the starts: real crowds are never perfectly symmetric, and ORCA deadlocks if one is."""
        return settings.replace(start_jitter=max(TrafficSettings.of(settings).start_jitter, 1))

    @classmethod
    def training_episodes(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """Returns small trials: light traffic, a dense crowd that can jam, meeting paths and a funnel."""
        meeting = str(rng.choice(["hub", "crossing", "depot"]))
        return [
            _trial(settings, "random", 24, (1050, 650), 1),
            _trial(settings, "random", 72, (980, 700), 2),
            _trial(settings, meeting, 32, (900, 800), 1),
            _trial(settings, "funnel", int(rng.integers(8, 21)), (1000, 800), 0.6),
        ]

    @classmethod
    def validations(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """Adds full-size arenas: some brains gridlock only in a large crowd, and only after a while."""
        full_size = [_trial(settings, "random", count, BASE_SIZE, 8) for count in (80, 200)]
        return [*full_size, *cls.training_episodes(settings, rng)[2:]]

    def episode_score(self) -> float:
        """Returns progress as a share of full speed, less costs for crowding, contacts and acceleration."""
        s, counts = self.settings, self.counts(self.fleet.totals())
        # A dense crowd needs hard manoeuvres; smoothness is asked for where there is room for it.
        roominess = min(1, LIGHT_TRAFFIC * self.size[0] * self.size[1] / s.population) ** 2
        return (
            self.fleet.fitness.sum() / s.max_speed
            - s.crowding_penalty * counts["crowding"] / s.tick_rate
            - s.contact_penalty * (counts["contacts"] + 4 * counts["wall_contacts"])
            - s.acceleration_penalty * roominess * counts["velocity_change"] / s.max_acceleration
        ) / counts["ufo_seconds"]


def _trial(
    settings: Settings, layout: str, population: int, size: tuple[float, float], length: float
) -> Settings:
    """Returns a trial's settings. `size` is for a radius of 25 px, and `length` multiplies trial_seconds."""
    width, height = (extent * TrafficSettings.of(settings).radius / 25 for extent in size)
    seconds = float(np.clip(length * settings.trial_seconds, *settings.limits("trial_seconds")))
    return settings.replace(
        layout=layout, population=population, width=width, height=height, trial_seconds=seconds
    )
