"""Each species of a user's world is a `World` with its own fleet. They all share one `Arena`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
from numpy.random import PCG64, Generator

from ufo_evo.errors import InputError
from ufo_evo.evolution.genetic import random_genome
from ufo_evo.maps.grid import Map
from ufo_evo.network import Floats, Topology, trait_from
from ufo_evo.scenarios.own import kernels
from ufo_evo.scenarios.own.fleet import ScriptedWorld
from ufo_evo.scenarios.own.flight import Flight, Snapshot, checked
from ufo_evo.scenarios.own.rules import Rules
from ufo_evo.scenarios.own.scene import FLYING, LATE, Scene
from ufo_evo.scenarios.own.settings import NO_NETWORK, OwnMapSettings, OwnSettings
from ufo_evo.scenarios.own.state import Arrays, packed, unpacked
from ufo_evo.scenarios.own.things import Placed
from ufo_evo.settings import STROKE, Settings
from ufo_evo.sim.fleet import COLLISION, FINISH, TIME_UP, Doubles
from ufo_evo.world.base import World
from ufo_evo.world.pen import Pen

OUTCOMES = np.array([0, COLLISION, FINISH, TIME_UP], np.int8)  # for each of `OwnFleet.end`
SLICE = 400_000  # UFOs x ticks: some milliseconds


@dataclass
class Arena:
    """What the species share."""

    worlds: list[Any] = field(default_factory=list)
    snapshot: Snapshot = field(default_factory=lambda: Snapshot({}, {}, 0, {}))
    seed: int = 0
    is_begun: bool = False
    scratch_rng: Generator = field(default_factory=lambda: Generator(PCG64(0)))


class OwnSpecies(ScriptedWorld):
    rules: ClassVar[Rules]
    name: ClassVar[str]
    kinds: ClassVar[dict[str, type[Any]]]
    """The class for each species, by its name."""
    settings: OwnSettings

    def __init__(self, settings: Settings, rng: Generator, arena: Arena | None = None) -> None:
        """Makes the other species too. If `settings` choose one, those are opponents that do not evolve."""
        self.arena = arena or Arena()
        self.is_opponent = settings.species not in ("", self.name)
        saved = OwnSettings.of(settings).saved_opponent(self.name) if self.is_opponent else None
        self.pilot = getattr(settings, f"{self.name}_pilot") if self.is_opponent and not saved else ""
        """The baseline that flies this species, or "" for its brains."""
        shape = saved.model_dump(exclude={"weights"}) if saved else {}
        super().__init__(settings.replace(species=self.name, **shape) if self.name else settings, rng)
        if saved and len(saved.weights) != self.topology.size:
            raise InputError(f"settings: {self.name}_pilot_network {NO_NETWORK}")
        if saved:
            self.fleet.genes.T[:] = saved.weights
        self.fleet.row += self.scene.rows[self.name].start
        if not arena:
            self.arena.worlds = [
                self if kind is type(self) else kind(settings, rng, self.arena)
                for kind in self.kinds.values()
            ]
            self._start_flight()
            self._begin_if_due()

    @classmethod
    def topology_for(cls, settings: Settings) -> Topology:
        return replace(super().topology_for(settings), gains=cls.rules.traits)

    def __reduce__(self) -> tuple[Any, ...]:
        return _blank_world, (self.settings,), vars(self)

    @property
    def species(self) -> Sequence[Self]:
        return [world for world in self.arena.worlds if not world.is_opponent]

    def configure(self, settings: Settings) -> None:
        s, kind = OwnSettings.of(settings), self.rules.kind
        self.settings, self.size, grid = s, (float(kind.size[0]), float(kind.size[1])), None
        if isinstance(s, OwnMapSettings):
            self.size, grid = Map.of(s.map).size(s.cell_side), s.map
        parameters = {key: getattr(s, key) for key in self.rules.parameters}
        longest = np.repeat([s.life_ticks(name) for name in s.counts], [*s.counts.values()])
        unseen = [name for name in self.rules.instincts if not getattr(s, f"sees_{name}")]
        self.scene = Scene(
            s.tick_rate, s.counts, longest, parameters, self.size, float(kind.radius), grid,
            self.rules.causes, s.placed_things, unseen,
        )  # fmt: skip

    def goes_on_after(self, key: str) -> bool:
        if key in self.rules.parameters:
            return self.rules.has_on_change
        if key == STROKE:
            return bool(self.rules.tools or self.rules.instincts)
        return key in (*self.settings.keys_with("parameter"), *self.settings.other_changes)

    def adapt(self) -> list[str]:
        if self is self.species[-1] and self.arena.is_begun:  # By then all the species have the new settings.
            with self.rules.reporting("on_change"):
                flight = self._flight_between_ticks()
                flight.adapt()
            self.arena.snapshot = flight.snapshot
            for world in self.arena.worlds:
                world.fleet.position[:] = flight.world.position[world.fleet.row].T
                world._think()
        return []

    def placed_near(self, point: Doubles, reach: float) -> Placed | None:
        """The thing that the user has placed whose edge is now nearest to `point`, within `reach` px."""
        gaps: list[tuple[float, int, Placed | None]] = [(reach, -1, None)]
        for kind in self.rules.tools:
            placed = [one for one in self.scene.placed if one.kind == kind]
            for one, row in zip(placed, self.arena.snapshot.values["things"][kind], strict=False):
                gaps.append((np.hypot(*(row[:2] - point)) - row[4], len(gaps), one))
        return min(gaps)[2]

    def reset_fitness(self) -> None:
        super().reset_fitness()
        self.fleet.past_counters[kernels.REWARD] += self.fleet.counters[kernels.REWARD]
        self.fleet.counters[kernels.REWARD] = 0

    @property
    def traits(self) -> Doubles:
        """(trait, UFO): each one's factor."""
        fleet, names, s = self.fleet, self.rules.traits, self.settings
        genes = fleet.genes[self.topology.size - len(names) :]
        if getattr(s, "same_bodies", False):
            return np.ones(genes.shape)
        if baseline := self.rules.species[self.name].baselines.get(self.pilot):
            return np.outer([baseline.traits.get(name, 1) for name in names], np.ones(len(fleet)))
        return trait_from(genes)

    @property
    def has_living(self) -> bool:
        return any(FLYING in world.fleet.end for world in self.species)

    @property
    def slice_ticks(self) -> int:
        return min(super().slice_ticks, max(SLICE // (self.scene.count + 2000), 1))

    def restart(self) -> None:
        super().restart()
        if self.rules.is_continuous:
            self._restart_with_the_last()

    def place(self, slot: int) -> None:
        """In a generational world, placing slot 0 starts the whole fleet's flight."""
        fleet, arena = self.fleet, self.arena
        if self.pilot == "random" and arena.worlds:
            fleet.genes[:, slot] = random_genome(self.topology, self.settings, self.species[0].rng)
        if not self.rules.is_continuous and not slot:
            self._restart_with_the_last()
        elif self.rules.is_continuous and arena.is_begun:  # the user's `born` has set it up already
            fleet.position[:, slot] = arena.snapshot.values["position"][fleet.row[slot]]
            fleet.end[slot], fleet.fitness[slot] = FLYING, 0
            if not fleet.outcome.any():  # once for all of a tick's births
                self._think()

    def _restart_with_the_last(self) -> None:
        """Starts the next flight if this is the last species to restart, as all have been ranked by then."""
        if self.arena.worlds and self is self.species[-1]:
            self._start_flight()
            # The next tick raises any error, since a run cannot be saved between two generations.
            with suppress(InputError):
                self._begin_if_due()

    def _start_flight(self) -> None:
        for world in self.arena.worlds:
            if world.is_opponent:
                world.restart()
        if not self.has_living:  # an unfinished flight restarts from its seed
            self.arena.seed = int(self.rng.integers(2**63))
        self.arena.is_begun = False
        for world in self.arena.worlds:
            world.fleet.end[:], world.fleet.fitness[:] = FLYING, 0

    def _begin_if_due(self) -> None:
        if (arena := self.arena).is_begun:
            return

        def start() -> Flight:
            blank = Snapshot({}, PCG64(arena.seed).state, 0, {})
            flight = Flight(self.rules, self.scene, blank, arena.scratch_rng)
            flight.start()
            return flight

        self.rules.outside_state.check()
        with self.rules.reporting("start", start):
            flight = start()
        arena.snapshot, arena.is_begun = flight.snapshot, True
        for world in arena.worlds:
            world.fleet.position[:] = flight.world.position[world.fleet.row].T
            world._think()
            world.starts_differ = bool(np.ptp([*world.fleet.position, *world.fleet.sensed], axis=1).any())

    def end_lives(self) -> None:
        for world in self.arena.worlds:
            world.fleet.end[world.fleet.end == FLYING] = LATE
            world.fleet.outcome[:] = OUTCOMES[world.fleet.end]

    def advance(self, ticks: int) -> int:
        self._begin_if_due()
        arena, first = self.arena, self.arena.snapshot.ticks
        try:
            with self.rules.reporting("step", lambda: self._tick(self._flight())):
                flight = self._flight()
                for _ in range(ticks):
                    if self._tick(flight):
                        if self._note_deaths():
                            break
                        self._give_traits(flight)  # An opponent may have been born.
        except InputError:
            if arena.snapshot.ticks == first:  # otherwise the ticks so far count, and the next call raises
                raise
        return arena.snapshot.ticks - first

    def _flight(self) -> Flight:
        flight = Flight(self.rules, self.scene, self.arena.snapshot, self.arena.scratch_rng)
        self._give_traits(flight)
        return flight

    def _give_traits(self, flight: Flight) -> None:
        for world in self.arena.worlds if self.rules.traits or self.rules.instincts else ():
            flight.give_traits(world.fleet.row, world.traits)

    def _tick(self, flight: Flight) -> bool:
        """Returns whether any life has ended."""
        arena, rows = self.arena, flight.rows
        for world in arena.worlds:
            kernels.gather(world.arrays, world.fleet.counters, rows, True)
            if world.pilot:
                world._steer_by_rule(rows.outputs)
        has_ended = flight.tick()
        arena.snapshot = flight.snapshot
        for world in arena.worlds:
            kernels.record_tick(world.arrays, world.bodies, world.lives, rows, self.scene.tick_rate)
            world._think()
        return has_ended

    def _steer_by_rule(self, outputs: Doubles) -> None:
        if baseline := self.rules.species[self.name].baselines.get(self.pilot):
            answer, what = self._answer_of(baseline.rule), f"what the baseline {self.pilot} returns"
            outputs[self.fleet.row] = checked("", what, answer, self.fleet.end, len(self.outputs)).clip(-1, 1)

    def _answer_of(self, rule: Callable[..., Any]) -> Any:
        return rule(self.fleet.sensed.T.astype(float))

    def _note_deaths(self) -> bool:
        """Sets the outcomes and replaces dead opponents. Returns whether the caller has dead to replace."""
        if not self.rules.is_continuous:
            if is_over := not self.has_living:
                self.end_lives()
            return is_over
        for world in self.arena.worlds:
            world.fleet.outcome[:] = OUTCOMES[world.fleet.end]
            if world.is_opponent:
                world.respawn_dead()
        return any(world.fleet.outcome.any() for world in self.species)

    def _think(self) -> None:
        senses = self.arena.snapshot.senses[self.name]
        kernels.think(self.arrays, senses, self.scene.rows[self.name].start, self.brains)

    def wished_velocity(self, slot: int) -> Floats:
        """Only the user knows what the outputs mean, so this is the velocity that they led to."""
        return self.fleet.velocity[:, slot].copy()

    def _flight_between_ticks(self) -> Flight:
        """Its `world` is a copy of the user's object."""
        flight = self._flight()
        for world in self.arena.worlds:
            kernels.gather(world.arrays, world.fleet.counters, flight.rows, False)
        return flight

    def draw(self, pen: Pen, lag: float = 0) -> None:
        """A world with `things` is drawn as it was `lag` seconds ago, so that it moves between two ticks."""
        with self.rules.reporting("draw"):
            world = self._flight_between_ticks().world
            if lag and (self.rules.instincts or self.rules.tools):
                for one in self.arena.worlds:
                    world.position[one.fleet.row] -= lag * one.fleet.velocity.T
                for rows in world.things.values():
                    rows[:, :2] = rows[:, :2] - lag * rows[:, 2:4]
            world.draw(pen)

    def steer_by_hand(self, slot: int, push: Doubles) -> None:
        """Sets the outputs of `slot` for the next tick, by the user's `player`."""
        fleet, world = self.fleet, self._flight_between_ticks().world
        with self.rules.reporting("player"):
            answer = np.ravel(world.player(push, fleet.row.item(slot)))[None]
            outputs = checked("player", "what player returns", answer, fleet.end[[slot]], len(self.outputs))
        fleet.orders[:, slot] = np.nan_to_num(outputs[0]).clip(-1, 1)

    def redrawn(self) -> str | None:
        """Moves the UFOs out of a new wall. The world's other things stay where they are."""
        arena, scene = self.arena, self.scene
        position = arena.snapshot.values["position"].copy()
        cells = (position // scene.ground.cell_width).astype(int)
        floor = np.pad(scene.ground.floor, 1, constant_values=True)
        columns, rows = (cells + 1).clip(0, np.subtract(floor.shape[::-1], 1)).T
        for row in np.flatnonzero(~floor[rows, columns]):
            position[row] = scene.free_cell_near(position[row])
        arena.snapshot = arena.snapshot._replace(values=arena.snapshot.values | {"position": position})
        for world in arena.worlds:
            world.fleet.position[:] = position[world.fleet.row].T
        return None

    def excerpt(self, slots: Sequence[int]) -> Self:
        """The other species are copied whole, as opponents that keep their brains."""
        scratch, arena = super().excerpt(slots), replace(self.arena, scratch_rng=Generator(PCG64(0)))
        arena.worlds = [
            scratch if world is self else World.excerpt(world, range(len(world.fleet)))
            for world in arena.worlds
        ]
        for world in arena.worlds:
            world.arena, world.is_opponent = arena, world is not scratch
        if len(arena.worlds) > 1:  # Opponents may draw random numbers from it.
            scratch.rng = deepcopy(self.rng)
        return scratch

    def state(self) -> dict[str, Any]:
        arena, arrays = self.arena, Arrays()
        values, rng_state, ticks, senses = arena.snapshot
        flight = packed((values, rng_state, ticks, arena.seed, arena.is_begun), arrays, "world.")
        state = {"world": flight, **arrays, "starts_differ": self.starts_differ}
        for world in arena.worlds:
            if self.rules.is_continuous or self.rules.instincts:
                state[f"senses.{world.name}"] = senses[world.name]
            if world.is_opponent:
                state |= world.fleet.stored(f"opponent.{world.name}.")
        return state

    def restore(self, state: dict[str, Any]) -> None:
        arena = self.arena
        values, rng_state, ticks, arena.seed, arena.is_begun = unpacked(state["world"], state)
        arena.snapshot, self.starts_differ = Snapshot(values, rng_state, ticks, {}), state["starts_differ"]
        for world in arena.worlds:
            if self.rules.is_continuous or self.rules.instincts:
                arena.snapshot.senses[world.name] = state[f"senses.{world.name}"]
            if world.is_opponent:
                for key, array in world.fleet.stored(f"opponent.{world.name}.").items():
                    array[...] = state[key]


def _blank_world(settings: OwnSettings) -> OwnSpecies:
    return object.__new__(settings.scenario.scenario.of_species(settings.species))  # type: ignore[attr-defined]
