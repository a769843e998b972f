"""A living fleet joined to a genetic algorithm. The window and `train` drive the same object."""

from bisect import insort
from collections.abc import Callable

import numpy as np

from ufo_evo.evolution.custom import Custom
from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual
from ufo_evo.network import Genome
from ufo_evo.runs.base import Run
from ufo_evo.runs.candidates import Candidates, Era
from ufo_evo.runs.continuous import Continuous
from ufo_evo.runs.forgetting import Forgetting
from ufo_evo.runs.generational import Generational
from ufo_evo.runs.packing import (
    State,
    pack_individual,
    pack_individuals,
    unpack_individual,
    unpack_individuals,
)
from ufo_evo.runs.ranking import Ranking, fittest
from ufo_evo.runs.replacement import Replacement
from ufo_evo.runs.stall import GenerationWait
from ufo_evo.runs.validation import ChampionTest
from ufo_evo.scenarios import scenario_of
from ufo_evo.scenarios.base import Advice, Scenario
from ufo_evo.scenarios.mapped import STROKE
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Change, Settings
from ufo_evo.sim.fleet import Doubles, Fleet


def _replacement_for(world: Scenario) -> type[Replacement]:
    if world.generational:
        return Generational
    return Forgetting if world.keeps_changing else Continuous


class LiveRun(Run):
    """The evolution of one species. The runs of those that share its world advance and change with it."""

    species: list["LiveRun"]
    world: Scenario

    def __init__(
        self, recipe: Settings, custom: Custom | None = None, first: "LiveRun | None" = None
    ) -> None:
        """The run of a world's first species makes those of the others, and passes itself as `first`."""
        if first:
            self.species, self.world = first.species, first.world.species[len(first.species)]
        else:
            scenario, rng = scenario_of(recipe), stream(recipe.seed, Purpose.WORLD)
            self.species, self.world = [], scenario(recipe.replace(changes=[]), rng)
        super().__init__(recipe, self.world.settings, custom)
        rng = stream(recipe.seed, Purpose.BREEDING, *([len(self.species)] if first else []))
        self.species.append(self)
        self.ga = GeneticAlgorithm(self.topology, self.settings, rng, custom)
        self.ranking = Ranking(self.world, self.ga.custom.get("fitness"))
        self.replacement = _replacement_for(self.world)(self.world, self.ga, self.ranking)
        self.planned = sorted(self.recipe.changes, key=lambda change: change.tick)
        self.on_deaths: Callable[[list[int]], None] | None = None
        """Called with the seats of a tick's dead, before any is replaced."""
        self.candidates = Candidates(self.replacement, self.history)
        self._stroke_notice: str | None = None
        self._seat_newcomers()
        while not first and len(self.species) < len(self.world.species):
            LiveRun(recipe, custom, self)

    @property
    def fleet(self) -> Fleet:
        """The first `population` seats evolve. A seat after them is a guest's, and never enters the pool."""
        return self.world.fleet

    @property
    def eras(self) -> list[Era]:
        return self.candidates.eras

    def advance(self, ticks: int, last_generation: int | None = None) -> None:
        """Run `ticks` ticks, or until `last_generation` ends. How ticks are batched changes nothing."""
        end = self.ticks + ticks
        self._replace_the_dead(last_generation)
        while self.ticks < end and len(self.history) != last_generation:
            for run in self.species:
                run._apply_due_changes()
            ticks = (min(end, self.planned[0].tick) if self.planned else end) - self.ticks
            for run in self.species:
                ticks = run.replacement.limit(run.ticks, ticks)
            done = self.world.advance(ticks)
            for run in self.species:
                run.ticks += done
                run.replacement.advanced(run.ticks)
            self._replace_the_dead(last_generation)

    def _replace_the_dead(self, last_generation: int | None = None) -> None:
        for run in self.species:
            run._replace_own_dead(last_generation if run is self else None)

    def _replace_own_dead(self, last_generation: int | None) -> None:
        def finish_generation() -> bool:
            self._finish_generation()
            return self.generation == last_generation

        dead = self.world.dead_seats()
        if dead and self.on_deaths:
            self.on_deaths(dead)
        if dead and self.generation != last_generation:
            self.replacement.replace(dead, self.ticks, finish_generation)

    def end_generation(self) -> None:
        """Breed now, in a generational scenario."""
        self.world.end_lives()
        self._replace_the_dead()

    def _finish_generation(self) -> None:
        self.ga.children_this_generation = 0
        self.candidates.note_era(self.generation + 1, self.ticks)
        self._record(*self._figures())
        if self.generation == 1 and (given := self.champions.present) and given.validation_score is None:
            given.fitness = self.history[0]["best_fitness"]  # A loaded brain has had its first lives.
        if self.tests_champion:
            self.champions.due += self.candidates.tests_on_the_way()

    def _figures(self) -> list[float]:
        pool = self.ga.pool
        best = pool.members[0].fitness if pool.members else 0.0
        return [pool.average, best, pool.diversity, *self.recent().values()]

    def present_row(self) -> dict[str, float]:
        values = self.generation, self.ticks, self.seconds, *self._figures()
        return dict(zip(self.history.columns, values, strict=True)) if self.ticks else {}

    def _seat_newcomers(self) -> None:
        self.replacement.fill(range(self.settings.population), self.ga.newcomer)
        self.world.brains_changed()
        if self.settings.frozen:
            self.replacement.record_best()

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

    def fittest_seat(self) -> int:
        return self.ranking.leading_seats(self.fleet, 1)[0]

    def fittest_life(self) -> Individual:
        """Returns the best life of the whole run or, before any can be ranked fairly, the present leader."""
        life = self.replacement.fittest_life() or self.ranking.provisional
        life = life or self.ranking.leader(self.fleet)
        assert life
        return life

    @property
    def tests_champion(self) -> bool:
        return self.settings.champion_by == "test" and "fitness" not in self.custom

    def champion_test(self) -> ChampionTest | None:
        if not self.ticks:
            return None
        return self.candidates.test(self.settings, 0 if self.is_hurried() else self.ticks)

    def _test_before_a_change(self) -> None:
        """The best brain of the old world becomes the champion, before the new world's lives push it out."""
        if self.tests_champion and self.generation > self.candidates.tested_generation:
            self.champions.due.append(self.candidates.test(self.settings, ticks=0))

    def untested_best(self) -> Individual:
        return self.fittest_life()

    def best_at_hand(self) -> Genome:
        tested = self.champions.present if self.tests_champion else None
        best = tested or fittest(self.ranking.best, *self.ga.pool.members[:1])
        return (best or self.fleet.individual(0, 0)).genome

    def remember(self, champion: Individual, generation: int) -> None:
        if self.tests_champion:
            self.champions.crown(champion)
            self.candidates.tested_generation = generation
        elif generation > self.generation:  # The checkpoint is older than the champion's file.
            self.ranking.offer(champion)

    @property
    def pool_average(self) -> float:
        return self.ga.pool.average

    def wait(self) -> GenerationWait:
        ends = [0, 0, *(int(self.history[index]["ticks"]) for index in range(self.generation)[-2:])]
        ticks, usual = self.ticks - ends[-1], ends[-1] - ends[-2]
        return GenerationWait(
            self.settings, self.world.generational, ticks, usual, self.ga.children_this_generation
        )

    def _advice(self) -> Advice | None:
        wait = self.wait()
        return wait.advice() if wait.is_stall else super()._advice()

    @property
    def deadline(self) -> int | None:
        s, wait = self.settings, self.wait()
        if self.budget[0] is not None or wait.is_bounded:
            return self.budget[0]
        # The wait counts from the last change, even a planned one, since any change may end the stall.
        wait_start = max([self.ticks - wait.ticks, *(change.tick for change in self.recipe.changes)])
        return wait_start + s.ticks(s.stall_seconds)

    def totals(self) -> Doubles:
        return self.replacement.totals()

    def recent_counts(self) -> dict[str, float]:
        return self.world.counts(self.replacement.recent())

    def recent(self) -> dict[str, float]:
        return self.world.measure(self.recent_counts())

    def adopt(self, genome: Genome) -> None:
        """Give every UFO `genome` and a new life. The pool is emptied, or its old parents would take over."""
        if self.ticks:
            self.replacement.record_best()
            self.replacement.abandon_lives()
        else:
            self.ranking.best = None
            self.champions.crown(Individual(genome))
        self.ranking.provisional = None
        self.ga.pool.clear()
        self.ga.children_this_generation = 0
        self.hand_over(genome)

    def hand_over(self, genome: Genome) -> None:
        """Give every UFO `genome`, in mid-flight."""
        self.ga.founder = genome
        self._seat_newcomers()

    def change(self, **values: bool | float | str) -> None:
        """Give live settings new values from now on, and record it."""
        self.settings.replace(**values)  # refuses bad values before any is applied
        for key, value in values.items():
            if any(value != getattr(run.settings, key) for run in self.species):
                self.plan(Change(tick=self.ticks, key=key, value=value))

    def draw(self, stroke: str) -> str | None:
        """Change the map from now on, and record it. Returns what that did to the fleet, if anything."""
        change = Change(tick=self.ticks, key=STROKE, value=stroke)
        self.settings.after(change, "the pencil")  # refuses a bad one before it is recorded
        self.plan(change)
        return self._stroke_notice

    def plan(self, change: Change) -> None:
        self._replace_the_dead()  # a change comes after a tick's births, as it will when the run is repeated
        recipe = self.recipe.replace(changes=[*self.recipe.changes, change])
        for run in self.species:
            run.recipe = recipe
            insort(run.planned, change, key=lambda planned: planned.tick)
            run._apply_due_changes()

    def _apply_due_changes(self) -> None:
        while self.planned and self.planned[0].tick <= self.ticks:
            self._apply(self.planned.pop(0))

    def _apply(self, change: Change) -> None:
        if change.key in self.settings.other_changes:
            return self._apply_stroke(change)
        old = getattr(self.settings, change.key)
        if is_parameter := change.key in self.settings.keys_with("parameter"):
            self._test_before_a_change()
        toggles_evolution = change.key == "frozen" and change.value != old
        if toggles_evolution and self.ticks:
            self.replacement.record_best()
        self.settings = self.settings.after(change)
        self.world.configure(self.settings)
        self.ga.configure(self.settings)
        if toggles_evolution and old and self.ticks and self.world.immortal_when_frozen:
            self._respawn_all()
        if is_parameter:
            self.ranking.forget_best()
            self.take_on_new_rules()
        self.log_event(f"{change.key}: {old} to {change.value}".lower())

    def _apply_stroke(self, change: Change) -> None:
        self._test_before_a_change()
        self.settings = self.settings.after(change)
        self.world.configure(self.settings)
        self._stroke_notice = self.world.redrawn()
        if self.world.ends_one_by_one:
            self.ranking.forget_best()
        self.log_event("the map was redrawn")

    def _respawn_all(self) -> None:
        """Respawns everyone. Lives that could not end would fill the pool with unbeatable scores."""
        self.ranking.provisional = None
        for seat in range(self.settings.population):
            self.world.spawn(seat)
        self.world.brains_changed()

    def take_on_new_rules(self) -> None:
        self.replacement.abandon_lives()
        self.world.brains_changed()

    def train_a_little(self) -> None:
        ticks, deadline = self.world.slice_ticks, self.deadline
        self.advance(ticks if deadline is None else min(ticks, deadline - self.ticks), self.budget[1])

    def warm_up(self) -> None:
        self.world.excerpt([0]).advance(1)

    def state(self) -> State:
        fleet = self.fleet.take(range(self.settings.population))
        founder = None if self.ga.founder is None else Individual(self.ga.founder)
        return {
            **{f"fleet.{name}": array for name, array in fleet.arrays.items()},
            **pack_individuals("pool", self.ga.pool.members),
            **pack_individual("founder", founder),
            **self.world.state(),
            **self.ranking.state(),
            **self.champions.state(),
            **self.replacement.state(),
            "eras": np.array([era[:2] for era in self.eras], np.int64),
            "eras.genomes": np.array([era.genome for era in self.eras], np.float32),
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
        self.world.use(self.fleet)  # drops all that the world had worked out from the old arrays
        for member in unpack_individuals("pool", state):
            self.ga.pool.add(member)
        founder = unpack_individual("founder", state)
        self.ga.founder = founder.genome if founder else None
        eras = zip(state["eras"].tolist(), state["eras.genomes"], strict=True)
        self.eras[:] = [Era(generation, ticks, genome) for (generation, ticks), genome in eras]
        self.world.restore(state)
        self.ranking.restore(state)
        self.champions.restore(state)
        self.replacement.restore(state)
        self.world.rng.bit_generator.state = state["world_rng"]
        self.ga.rng.bit_generator.state = state["breeding_rng"]
        self.ga.births = state["births"]
        self.ga.children_this_generation = state["children_this_generation"]
        self.planned = [Change(**change) for change in state["planned"]]
