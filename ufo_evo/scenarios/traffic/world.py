"""The traffic scenario: its tick, its births and the lessons that CMA-ES trains on."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from ufo_evo.network import Floats, Genome, Topology
from ufo_evo.scenarios.arena import BASE_SIZE
from ufo_evo.scenarios.base import Measure, Scenario
from ufo_evo.scenarios.traffic import brain
from ufo_evo.scenarios.traffic.brain import steer
from ufo_evo.scenarios.traffic.fleet import TrafficFleet
from ufo_evo.scenarios.traffic.layouts import LAYOUTS, anywhere
from ufo_evo.scenarios.traffic.physics import Flags, Routes, deliver, drain, draw_waypoint, move, touch
from ufo_evo.scenarios.traffic.pilots import Orca, Straight
from ufo_evo.scenarios.traffic.settings import Rules, TrafficSettings
from ufo_evo.scenarios.traffic.vacancies import NOWHERE, Vacancies
from ufo_evo.settings import Settings
from ufo_evo.sim.fleet import Doubles, Fleet, Ints
from ufo_evo.sim.kernel import kernel
from ufo_evo.sim.neighbours import find_neighbours, search_plan

BIRTH_TRIES = 1000
LIGHT_TRAFFIC = 80 / (1920 * 1080)  # UFOs a square px


@kernel
def run_ticks(
    ticks: int, position: Floats, velocity: Floats, wish: Floats, waypoint: Floats, origin: Floats,
    route: Routes, touching: Flags, energy: Doubles, fitness: Doubles, fate: Flags, tally: Doubles,
    genes: Floats, clones: bool, plan: Ints, signals: Floats, rules: Rules,
) -> int:  # fmt: skip
    reuse, radius = search_plan(len(fate), ticks, rules.search_radius, rules.max_speed * rules.dt)
    starts = others = np.empty(0, np.uint32)
    done, death = 0, False
    while done < ticks and not death:
        move(position, velocity, wish, waypoint, fitness, tally, rules)
        deliver(position, waypoint, origin, route, tally, rules)
        if done % reuse == 0:
            starts, others = find_neighbours(position, radius)
        touch(position, starts, others, touching, tally, rules)
        steer(position, velocity, waypoint, starts, others, genes, clones, plan, signals, wish, rules)
        death = drain(touching, energy, fate, rules)
        done += 1
    return done


class Traffic(Scenario):
    settings: TrafficSettings
    fleet: TrafficFleet
    settings_class = TrafficSettings
    fleet_class = TrafficFleet
    inputs = brain.INPUTS
    outputs = brain.OUTPUTS
    tallies = ("deliveries", "contacts", "wall_contacts", "crowding")
    measures = (
        Measure("deliveries_per_minute", "Deliveries per UFO-minute", 2),
        Measure("contacts_per_1000", "Contacts per 1,000 deliveries", 1, per="deliveries"),
        Measure("wall_contacts", "Wall contacts", 0),
        Measure("mean_acceleration", "Acceleration, px/s²", 0),
    )
    fitness_unit = "px"
    baselines: ClassVar = {"straight": Straight, "orca": Orca}
    immortal_when_frozen = True
    batch = brain.BLOCK
    exam_seconds = 120
    cma_generations = 600

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        return replace(super().topology_for(settings), gains=brain.GAINS)

    def configure(self, settings: Settings) -> None:
        s = self.settings = TrafficSettings.of(settings)
        self.size, self.sight, self.rules = s.size, s.sight, Rules.of(s)
        self.vacancies: Vacancies | None = None
        """Shared by the births between two ticks."""

    def use(self, fleet: Fleet) -> None:
        super().use(fleet)
        self.vacancies = None
        self.clones = False
        """True if every UFO is known to have the same genome, which allows a faster forward pass."""

    def restart(self) -> None:
        self.fleet.position[:], self.vacancies = NOWHERE, None
        super().restart()

    def place(self, seat: int) -> None:
        fleet, s, rng = self.fleet, self.settings, self.rng
        vacancies = self.vacancies = self.vacancies or Vacancies(fleet.position, self.size, s.start_spacing)
        if self.rules.shuttle:
            spot, fleet.waypoint[:, seat] = LAYOUTS[s.layout](s, seat, rng)
            fleet.origin[:, seat] = spot
        else:
            spot = anywhere(self.size, s.birth_margin, rng)
            fleet.route[seat] = rng.bit_generator.random_raw()
            draw_waypoint(fleet.waypoint, fleet.route, seat, self.rules)
        for _ in range(BIRTH_TRIES):
            if vacancies.has_room(seat, spot):
                break
            spot = anywhere(self.size, s.birth_margin, rng)
        vacancies.move(seat, spot)
        fleet.energy[seat], fleet.fitness[seat], fleet.touching[seat] = s.energy, 0, 0
        self.clones = self.clones and bool((fleet.genes[:, seat] == fleet.genes[:, seat - 1]).all())

    def brains_changed(self) -> None:
        self.clones = bool((self.fleet.genes == self.fleet.genes[:, :1]).all())
        super().brains_changed()

    def advance(self, ticks: int) -> int:
        f, self.vacancies = self.fleet, None
        return run_ticks(
            ticks, f.position, f.velocity, f.wish, f.waypoint, f.origin, f.route, f.touching, f.energy,
            f.fitness, f.fate, f.tally, f.genes, self.clones, self.plan, self.signals, self.rules,
        )  # fmt: skip

    def observe(self) -> None:
        self._steer(len(self.fleet))

    def _steer(self, count: int) -> int:
        f = self.fleet
        starts, others = find_neighbours(f.position, self.rules.search_radius + np.float32(1))
        return steer(
            f.position, f.velocity, f.waypoint, starts[: count + 1], others, f.genes, self.clones, self.plan,
            self.signals, f.wish, self.rules,
        )  # fmt: skip

    def senses(self) -> Floats:
        pairs = self._steer(1)
        return self.signals[0, : len(self.inputs), :pairs].T.copy()

    def measure(self, counts: Mapping[str, float]) -> dict[str, float]:
        return {
            "deliveries_per_minute": 60 * counts["deliveries"] / counts["ufo_seconds"],
            "contacts_per_1000": 1000 * counts["contacts"] / max(counts["deliveries"], 1),
            "wall_contacts": counts["wall_contacts"],
            "mean_acceleration": counts["velocity_change"] / counts["ufo_seconds"],
        }

    @classmethod
    def constants(cls, settings: Settings) -> dict[str, float]:
        senses = {name: float(getattr(brain, name)) for name in ("TIGHT", "LANE", "WALL_DEPTH", "TINY")}
        return super().constants(settings) | senses

    @classmethod
    def first_guess(cls, topology: Topology) -> Genome:
        """No pushes, a full pull and as much drag: straight at the waypoint."""
        genome = super().first_guess(topology)
        genome[-len(brain.GAINS) :] = 1
        return genome

    @classmethod
    def lessons(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """Small arenas: light traffic, a dense crowd for long enough to jam, a knot and a squeeze."""
        knot = str(rng.choice(["hub", "crossing", "depot"]))
        return [
            _trial(settings, "random", 24, (1050, 650), 1),
            _trial(settings, "random", 72, (980, 700), 2),
            _trial(settings, knot, 32, (900, 800), 1),
            _trial(settings, "funnel", int(rng.integers(8, 21)), (1000, 800), 0.6),
        ]

    @classmethod
    def validations(cls, settings: Settings, rng: Generator) -> list[Settings]:
        """The full arena too: some brains gridlock only in a large crowd, and only after a while."""
        full_size = [_trial(settings, "random", count, BASE_SIZE, 8) for count in (80, 200)]
        return [*full_size, *cls.lessons(settings, rng)[2:]]

    def lesson_score(self) -> float:
        """Progress as a share of full speed, less crowding, contacts and acceleration."""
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
    """`size` is for a radius of 25, and `length` multiplies trial_seconds."""
    width, height = (extent * TrafficSettings.of(settings).radius / 25 for extent in size)
    seconds = min(length * settings.trial_seconds, settings.limits("trial_seconds")[1])
    return settings.replace(
        layout=layout, population=population, width=width, height=height, trial_seconds=seconds
    )
