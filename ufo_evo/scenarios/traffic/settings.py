"""The numbers of traffic's rules, for people and for the kernels."""

from math import pi
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from ufo_evo.settings import choice, setting
from ufo_evo.world.arena import ArenaSettings

MAX_COVER = 0.45  # discs dropped at random jam at about 0.55


class TrafficSettings(ArenaSettings):
    defaults: ClassVar = {
        "scenario": "traffic", "recent_seconds": 20.0, "hidden": [], "activation": "softsign",
        "weight_range": 2.0, "pool_size": 20, "selection": "tournament", "tournament_size": 6,
        "crossover": "uniform", "mutation": "gaussian", "mutation_chance": 0.9, "mutation_rate": 0.2,
        "mutation_sigma": 0.5, "cma_candidates": 40, "trial_seconds": 8.0, "validate_every": 25,
        "validation_rounds": 8,
    }  # fmt: skip
    # Three minutes of single, noisy lives are enough to fit 24 weights, but not 160.
    cma_defaults: ClassVar = {"hidden": [12]}
    main_keys: ClassVar = ("layout", "width", "height", "sight", "max_speed", "radius", "max_acceleration")

    layout: Literal["random", "hub", "crossing", "depot", "funnel", "ring", "streams"] = choice(
        "random", "Where UFOs start and go; in all but random, each shuttles between two points"
    )
    radius: float = setting(25.0, "A UFO's radius, px", 1, 1000, "flight")
    max_acceleration: float = setting(480.0, "Limit on the change of velocity, px/s²", 1, 1e6, "flight")
    reach: float = setting(30.0, "Coming this close to the waypoint is a delivery, px", 1, 1000, "flight")
    start_spacing: float = setting(56.0, "UFOs start at least this far apart, px", 0, 10_000)
    start_jitter: float = setting(
        0.0, "A fixed layout's starts stray up to this far, px; in evaluate, at least 1", 0, 100
    )
    birth_margin: float = setting(60.0, "UFOs start at least this far from the walls, px", 0, 10_000)
    waypoint_margin: float = setting(100.0, "Waypoints are at least this far from the walls, px", 0, 10_000)

    energy: float = setting(100.0, "ga: energy at birth", 0.001, 1e6, "training")
    ageing: float = setting(1.5, "ga: energy lost a second", 0, 1e6, "training")
    damage: float = setting(1500.0, "ga: energy lost a second while touching", 0, 1e6, "training")

    safety_margin: float = setting(
        1.5, "cma: a gap smaller than this counts as crowding, px", 0.1, 100, "training"
    )
    crowding_penalty: float = setting(
        12.0, "cma: cost of crowding, where full progress is worth 1", 0, 1e4, "training"
    )
    contact_penalty: float = setting(
        10.0, "cma: cost of a contact, in seconds of full progress", 0, 1e4, "training"
    )
    acceleration_penalty: float = setting(
        1.0, "cma: cost of full acceleration in light traffic", 0, 1e4, "training"
    )

    @model_validator(mode="after")
    def _check_arena(self) -> Self:
        self.check_room(
            self.search_radius, birth_margin=self.birth_margin, waypoint_margin=self.waypoint_margin
        )
        width, height = (extent - 2 * self.birth_margin + self.start_spacing for extent in self.size)
        if self.population * pi * self.start_spacing**2 / 4 > MAX_COVER * width * height:
            raise ValueError(
                f"a population of {self.population} cannot start {self.start_spacing:g} px apart; "
                "lower population or start_spacing, or raise width and height"
            )
        return self

    @property
    def search_radius(self) -> float:
        return max(self.sight, 2 * self.radius + self.safety_margin)


class Rules(NamedTuple):
    """The settings, as a kernel can take them."""

    width: np.float32
    height: np.float32
    radius: np.float32
    sight: np.float32
    search_radius: np.float32
    reach: np.float32
    waypoint_margin: np.float32
    safety_margin: np.float32
    max_speed: np.float32
    max_change: np.float32  # px/s in one tick
    stride: np.float32  # px in one tick
    dt: np.float32
    ageing_per_tick: float
    damage_per_tick: float
    evolving_slots: int  # only the slots below this number can die; 0 with evolution off
    shuttle: bool

    @classmethod
    def of(cls, s: TrafficSettings) -> "Rules":
        lengths = (*s.size, s.radius, s.sight, s.search_radius, s.reach, s.waypoint_margin, s.safety_margin)
        motion = (s.max_speed, s.max_acceleration / s.tick_rate, s.max_speed / s.tick_rate, 1 / s.tick_rate)
        drains = (s.ageing / s.tick_rate, s.damage / s.tick_rate)
        evolving_slots = 0 if s.frozen else s.population
        return cls._make([*map(np.float32, lengths + motion), *drains, evolving_slots, s.layout != "random"])
