"""A living fleet joined to a genetic algorithm. The window and `train` drive the same object."""

from bisect import insort
from collections.abc import Callable

import numpy as np

from ufo_evo.evolution.custom import Custom
from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual
from ufo_evo.history import Meter
from ufo_evo.network import Genome
from ufo_evo.runs.base import Run, State
from ufo_evo.runs.packing import pack_individuals, unpack_individuals
from ufo_evo.runs.stall import stall
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Change, Settings
from ufo_evo.sim.fleet import TIME_UP, Doubles, Fleet


class LiveRun(Run):
    def __init__(self, settings: Settings, custom: Custom | None = None) -> None:
        super().__init__(settings, custom)
        settings, self.default_budget = self.settings, {"seconds": 3600}
        self.world = self.scenario(settings, stream(settings.seed, Purpose.WORLD))
        self.ga = GeneticAlgorithm(self.topology, settings, stream(settings.seed, Purpose.BREEDING), custom)
        self.meter = Meter(settings.ticks(settings.recent_seconds), self.fleet.totals())
        self.planned = sorted(self.recipe.changes, key=lambda change: change.tick)
        self.former_champion: Individual | None = None
        self.on_deaths: Callable[[list[int]], None] | None = None
        """Called with the seats of a tick's dead, before any is replaced."""
        self._totals = (0, self.fleet.totals())
        self._seat_newcomers()

    @property
    def fleet(self) -> Fleet:
        """The first `population` seats evolve. A seat after them is a guest's, and never enters the pool."""
        return self.world.fleet

    def advance(self, ticks: int, last_generation: int | None = None) -> None:
        """Run `ticks` ticks, or until `last_generation` ends. How ticks are batched changes nothing."""
        end = self.ticks + ticks
        self._replace_the_dead(last_generation)
        while self.ticks < end and len(self.history) != last_generation:
            self._apply_due_changes()
            snapshot = self.meter.next_tick(self.ticks)
            pause = min(end, snapshot, self.planned[0].tick if self.planned else end)
            self.ticks += self.world.advance(pause - self.ticks)
            if self.ticks == snapshot:
                self.meter.snapshots.append(self.totals())
            self._replace_the_dead(last_generation)

    def _replace_the_dead(self, last_generation: int | None = None) -> None:
        world, ga = self.world, self.ga
        fleet, frozen = world.fleet, self.settings.frozen
        dead = fleet.fate.nonzero()[0].tolist()
        if dead and self.on_deaths:
            self.on_deaths(dead)
        if dead and world.generational:
            return self._replace_everyone()
        for seat in dead:
            if last_generation is not None and len(self.history) == last_generation:
                return  # the rest of this tick's dead wait for the next `advance`
            if not frozen and seat < self.settings.population:
                self._offer_to_pool(seat)
                fleet.seat(seat, ga.breed())
            world.spawn(seat)
            if ga.generation_is_over:
                self._finish_generation()

    def _replace_everyone(self) -> None:
        """The fittest stays as it is, and every other seat gets a child of this generation."""
        if not self.settings.frozen:
            self.ga.pool.clear()
            for seat in range(len(self.fleet)):
                self._offer_to_pool(seat)
            fittest = self.fittest_seat()
            for seat in range(len(self.fleet)):
                if seat != fittest:
                    self.fleet.seat(seat, self.ga.breed())
            self._finish_generation()
        self.world.restart()
        self.world.brains_changed()

    def end_generation(self) -> None:
        """Breed now, in a generational scenario."""
        self.fleet.fate[:] = TIME_UP
        self._replace_the_dead()

    def _offer_to_pool(self, seat: int) -> None:
        fitness = self.fitness(seat)
        if self.ga.pool.admits(fitness):
            self.ga.pool.add(self.fleet.individual(seat, fitness))

    def _finish_generation(self) -> None:
        pool = self.ga.pool
        self.ga.children_this_generation = 0
        self._record(pool.average, pool.members[0].fitness, pool.diversity, *self.recent().values())

    def _seat_newcomers(self) -> None:
        for seat in range(self.settings.population):
            self.fleet.seat(seat, self.ga.newcomer())
        self.world.brains_changed()

    def admit_guest(self) -> int:
        """Add a seat with an empty brain, for a pilot who writes its wish before each tick."""
        guest = self.settings.population
        self.world.use(self.fleet.take([*range(guest), 0]))
        self.fleet.seat(guest, Individual(np.zeros(self.topology.size, np.float32)))
        self.world.spawn(guest)
        self.fleet.past_tally[:, guest] = 0
        return guest

    def dismiss_guest(self) -> None:
        self.world.use(self.fleet.take(range(self.settings.population)))

    def fitness(self, seat: int) -> float:
        own = self.ga.custom.get("fitness")
        return own(self.fleet[seat]) if own else self.world.fleet.fitness.item(seat)

    def fittest_seat(self) -> int:
        seats = range(self.settings.population)
        if "fitness" in self.custom:
            return max(seats, key=self.fitness)
        return int(self.fleet.fitness[: len(seats)].argmax())

    def champion(self) -> Individual:
        """The top performer of the whole run. The living count too."""
        seat = self.fittest_seat()
        former = [self.former_champion] if self.former_champion else []
        rivals = [*former, *self.ga.pool.members[:1], self.fleet.individual(seat, self.fitness(seat))]
        return max(rivals, key=lambda individual: individual.fitness)

    @property
    def pool_average(self) -> float:
        return self.ga.pool.average

    def stall(self) -> str | None:
        return stall(self.world, self.ga, self.history, self.ticks)

    def totals(self) -> Doubles:
        # Summed once a tick at most: a huge fleet ends many generations in one.
        if self._totals[0] != self.ticks:
            self._totals = (self.ticks, self.fleet.totals(slice(self.settings.population)))
        return self._totals[1]

    def recent_counts(self) -> dict[str, float]:
        return self.world.counts(self.meter.recent(self.totals()))

    def recent(self) -> dict[str, float]:
        return self.world.measure(self.recent_counts())

    def adopt(self, genome: Genome) -> None:
        """Give every UFO `genome` and a new life. The pool is emptied, or its old parents would take over."""
        if self.ticks:
            self.former_champion = self.champion()
            self.world.restart()
        self.ga.pool.clear()
        self.ga.children_this_generation = 0
        self.ga.founder = genome
        self._seat_newcomers()

    def change(self, **values: bool | float | str) -> None:
        """Give live settings new values from now on, and record it."""
        self.settings.replace(**values)  # refuses bad values before any is applied
        for key, value in values.items():
            if value != getattr(self.settings, key):
                self.plan(Change(tick=self.ticks, key=key, value=value))

    def plan(self, change: Change) -> None:
        self._replace_the_dead()  # a change comes after a tick's births, as it will when the run is repeated
        self.recipe = self.recipe.replace(changes=[*self.recipe.changes, change])
        insort(self.planned, change, key=lambda planned: planned.tick)
        self._apply_due_changes()

    def _apply_due_changes(self) -> None:
        while self.planned and self.planned[0].tick <= self.ticks:
            self._apply(self.planned.pop(0))

    def _apply(self, change: Change) -> None:
        old = getattr(self.settings, change.key)
        self.settings = self.settings.model_copy(update={change.key: type(old)(change.value)})
        self.world.configure(self.settings)
        self.ga.configure(self.settings)
        self.mark(f"{change.key}: {old} to {change.value}".lower())

    def train_a_little(self) -> None:
        ticks, generation = self.budget
        slice_ticks = self.world.slice_ticks
        self.advance(slice_ticks if ticks is None else min(slice_ticks, ticks - self.ticks), generation)

    def warm_up(self) -> None:
        self.world.excerpt([0]).advance(1)

    def state(self) -> State:
        fleet = self.fleet.take(range(self.settings.population))
        founder = [] if self.ga.founder is None else [Individual(self.ga.founder)]
        return {
            **{f"fleet.{name}": array for name, array in fleet.arrays.items()},
            **pack_individuals("pool", self.ga.pool.members),
            **pack_individuals("founder", founder),
            **pack_individuals("former_champion", [self.former_champion] if self.former_champion else []),
            "meter": np.array(self.meter.snapshots),
            "world_rng": self.world.rng.bit_generator.state,
            "breeding_rng": self.ga.rng.bit_generator.state,
            "births": self.ga.births,
            "children_this_generation": self.ga.children_this_generation,
            "planned": [change.model_dump() for change in self.planned],
        }

    def restore(self, state: State) -> None:
        self.world.configure(self.settings)
        self.ga.configure(self.settings)
        for name, array in self.fleet.arrays.items():
            array[...] = state[f"fleet.{name}"]
        for member in unpack_individuals("pool", state):
            self.ga.pool.add(member)
        self.ga.founder = next((founder.genome for founder in unpack_individuals("founder", state)), None)
        self.former_champion = next(iter(unpack_individuals("former_champion", state)), None)
        self.meter.snapshots.clear()
        self.meter.snapshots.extend(state["meter"])
        self.world.rng.bit_generator.state = state["world_rng"]
        self.ga.rng.bit_generator.state = state["breeding_rng"]
        self.ga.births = state["births"]
        self.ga.children_this_generation = state["children_this_generation"]
        self.planned = [Change(**change) for change in state["planned"]]
