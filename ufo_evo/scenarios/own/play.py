"""An own world in Play: the player flies one UFO, through the world's `player`."""

from collections.abc import Mapping

import numpy as np
from numpy.random import Generator

from ufo_evo.registry import scenario_of
from ufo_evo.runs.trials import smaller_fleet
from ufo_evo.scenario import Scenario
from ufo_evo.scenarios.own.kernels import REWARD
from ufo_evo.scenarios.own.scenario import Own
from ufo_evo.scenarios.own.scene import CRASHED, FLYING
from ufo_evo.scenarios.own.settings import OwnSettings
from ufo_evo.settings import Settings
from ufo_evo.store.brain import SHAPE, Brain
from ufo_evo.ui.player import Controls, Round
from ufo_evo.world.pilots import Pilot

FULL_PUSH_AT = 4  # radii from the pointer, at which a UFO is pushed with full strength
ARRIVED_AT = 0.6  # the push below which it has reached the pointer
LONGEST_LIFE = 30  # seconds
REACTION_SECONDS, MOST_STARTS = 2, 8  # A start that kills sooner is drawn again, up to this many times.


class OwnControls(Controls):
    world: Own

    def steer(self) -> None:
        push, reach = self._push, FULL_PUSH_AT * self.world.scene.radius
        if self.target is not None:
            push = (self.target - self.world.fleet.position[:, self.slot]) / reach
            if np.hypot(*push) < ARRIVED_AT:  # Otherwise it would circle a resting pointer.
                self.target = None
        self.world.steer_by_hand(self.slot, push / max(np.hypot(*push), 1))


class OwnRound(Round):
    """One life. With a goal, the player is the only one of its species. Without, it must beat the rest."""

    world: Own

    def __init__(self, settings: Settings, brains: Mapping[str, Brain], role: str, rng: Generator) -> None:
        super().__init__(settings, brains, role, rng)
        s, scenario = OwnSettings.of(smaller_fleet(settings)).replace(species=""), scenario_of(settings)
        assert issubclass(scenario, Own)
        self._goal = scenario.rules.goals.get(role)
        self.task = self._goal[0] if self._goal else "Earn more than the average brain"
        self.seconds = LONGEST_LIFE if self._goal else min(s.life_ticks(role) / s.tick_rate, LONGEST_LIFE)

        def key_of(species: str, key: str) -> str:
            return f"{species}_{key}" if key in s.by_species else key

        values = {key_of(name, key): brain._values[key] for name, brain in brains.items() for key in SHAPE}
        if self._goal:  # The goal was set for the default populations.
            values |= {key: s.default(key) for key in (f"{name}_population" for name in s.all_species)}
            values |= {key_of(role, "population"): 1, key_of(role, "life_seconds"): float(self.seconds)}
        s = s.replace(frozen=True, optimizer="ga", changes=[], **values)
        for _ in range(MOST_STARTS):
            worlds = {world.name: world for world in scenario.of_species("")(s, rng).species}
            for name, brain in brains.items():
                Pilot(worlds[name], brain.weights)
            self.world = worlds[role]
            if self._is_fair():
                break
        self.controls = OwnControls(self.world, 0)

    def _is_fair(self) -> bool:
        """Whether a player who is slow to react would live through the first seconds."""
        world = self.world.twin()
        for _ in range(world.settings.ticks(REACTION_SECONDS)):
            OwnControls(world, 0).steer()
            world.advance(1)
            if world.fleet.end[0] != FLYING:
                return world.fleet.end[0] != CRASHED
            world.respawn_dead()
        return True

    @classmethod
    def roles(cls, scenario: type[Scenario]) -> dict[str, list[str]]:
        assert issubclass(scenario, Own)
        if not scenario.rules.has_player:
            return {}
        names, goals = [*scenario.kinds], scenario.rules.goals
        return {role: [name for name in names if name != role or not goals] for role in goals or names}

    def tick(self) -> None:
        self.controls.steer()
        self.ticks += self.world.advance(1)
        if not self.is_over:
            self.on_deaths(self.world.dead_slots())
            for world in self.world.species:
                world.respawn_dead()

    @property
    def is_over(self) -> bool:
        has_ended = self.world.fleet.end[0] != FLYING
        if self.world.replacement.generational and not self._goal:  # the others may still catch up
            has_ended = not self.world.has_living
        return has_ended or self.elapsed >= self.seconds

    @property
    def progress(self) -> float:
        if self._goal:
            return self.score / self._goal[1]
        fleet = self.world.fleet
        others = (fleet.counters + fleet.past_counters)[REWARD, 1:]
        return float(self.score > round(others.sum() / max(len(others), 1), 1))

    @property
    def is_won(self) -> bool:
        """A goal is won when it is reached. Without one, the others may catch up until the end."""
        return super().is_won and (bool(self._goal) or self.is_over)

    @property
    def score(self) -> float:
        return round(self.world.fleet.counters.item(REWARD, 0), 1)

    def score_text(self, score: float | None) -> str:
        return f"{score:zg} {self.world.fitness_unit}"
