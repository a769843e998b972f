"""A run in which a genetic algorithm evolves a fleet as it flies. The window and `train` both use it."""

from bisect import insort
from collections.abc import Callable
from functools import partial

from ufo_evo.evolution.custom import Custom
from ufo_evo.evolution.genetic import GeneticAlgorithm
from ufo_evo.evolution.pool import Individual, State, fittest
from ufo_evo.network import Genome
from ufo_evo.registry import scenario_of
from ufo_evo.replacement.base import Ranking
from ufo_evo.runs.base import Run
from ufo_evo.runs.champion import Candidates, ChampionTest, Era
from ufo_evo.runs.instincts import apply_locks, change_instincts
from ufo_evo.runs.stall import GenerationWait
from ufo_evo.runs.timeline import Timeline
from ufo_evo.scenario import Advice, Scenario
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import STROKE, Change, Settings
from ufo_evo.sim.fleet import Fleet


class LiveRun(Run):
    """The evolution of one species. If several share a world, each has a run, and all advance together."""

    species: list["LiveRun"]
    world: Scenario
    aftermath: str | None = None
    """A note on what the last change did to the fleet, if anything."""

    def __init__(
        self, first_settings: Settings, custom: Custom | None = None, first: "LiveRun | None" = None
    ) -> None:
        """The run of a world's first species makes those of the others, and passes itself as `first`."""
        if first:
            self.species, self.world = first.species, first.world.species[len(first.species)]
        else:
            scenario, rng = scenario_of(first_settings), stream(first_settings.seed, Purpose.WORLD)
            self.species, self.world = [], scenario(first_settings.replace(changes=[]), rng)
        super().__init__(first_settings, self.world.settings, custom)
        rng = stream(first_settings.seed, Purpose.BREEDING, *([len(self.species)] if first else []))
        self.species.append(self)
        self.ga = GeneticAlgorithm(self.topology, self.settings, rng, custom)
        self.ranking = Ranking(self.world, self.ga.custom.get("fitness"))
        self.replacement = self.scenario.replacement(self.world, self.ga, self.ranking)
        self.planned = sorted(self.first_settings.changes, key=lambda change: change.tick)
        self.on_deaths: Callable[[list[int]], None] = lambda slots: None
        """Called with the slots of a tick's dead, before any is replaced."""
        self.lineage, self.timeline = self.replacement.lineage, Timeline(self.world)
        self.candidates = Candidates(self.world, self.replacement, self.history)
        self._add_newcomers()
        while not first and len(self.species) < len(self.world.species):
            LiveRun(first_settings, custom, self)

    @property
    def fleet(self) -> Fleet:
        return self.world.fleet

    @property
    def eras(self) -> list[Era]:
        return self.candidates.eras

    def advance(self, ticks: int, last_generation: int | None = None) -> None:
        """The main loop: it replaces the dead with children, and flies the world on to the next death.

        It stops after `ticks` ticks, or when generation `last_generation` ends. Many short calls give the
        same history as one long call.
        """
        end = self.ticks + ticks
        while True:
            for run in self.species:
                last = last_generation if run is self else None
                if dead := run.world.dead_slots():
                    run.on_deaths(dead)
                    if run.generation != last:
                        run.replacement.replace(dead, run.ticks, partial(run._log_generation, last))
            if self.ticks >= end or self.generation == last_generation:
                return
            self._advance_world(end)

    def _advance_world(self, end: int) -> None:
        """Runs ticks until a life ends, something else is due, or the run is at tick `end`."""
        for run in self.species:
            run._apply_due_changes()
        ticks = (min(end, self.planned[0].tick) if self.planned else end) - self.ticks
        for run in self.species:
            ticks = run.replacement.limit(run.ticks, min(ticks, run.timeline.next_tick - run.ticks))
        done = self.world.advance(ticks)
        for run in self.species:
            run.ticks += done
            run.replacement.advanced(run.ticks)
            if run.ticks >= run.timeline.next_tick:
                run.timeline.sample(run.ticks, run.generation, run.recent_counts())

    def _log_generation(self, last_generation: int | None) -> bool:
        """Records the generation that has just ended. Returns whether it was `last_generation`."""
        self.ga.children_this_generation = 0
        self.candidates.note_era(self.generation + 1, self.ticks)
        self._record(*self._figures())
        if self.generation == 1 and (given := self.champions.present) and given.validation_score is None:
            given.fitness = self.history[0]["best_fitness"]  # A loaded brain has had its first lives.
        if self.tests_champion:
            self.champions.due += self.candidates.tests_on_the_way()
        return self.generation == last_generation

    def end_generation(self) -> None:
        """In a generational scenario, ends every life now and breeds the next generation."""
        self.world.end_lives()
        self.advance(0)

    def _figures(self) -> list[float]:
        pool = self.ga.pool
        best = pool.members[0].fitness if pool.members else 0.0
        return [pool.average, best, pool.diversity, *self.recent().values()]

    def present_row(self) -> dict[str, float]:
        values = self.generation, self.ticks, self.seconds, *self._figures()
        return dict(zip(self.history.columns, values, strict=True)) if self.ticks else {}

    def _add_newcomers(self) -> None:
        self.replacement.fill(range(self.settings.population), self.ga.newcomer, self.ticks)
        apply_locks(self.ga, self.fleet)
        self.world.brains_changed()
        if self.settings.frozen:
            self.replacement.record_best()

    def fittest_slot(self) -> int:
        return self.ranking.leading_slots(self.fleet, 1)[0]

    def fittest_life(self) -> Individual:
        """Returns the best life of the whole run or, before any can be ranked fairly, the present leader."""
        life = self.replacement.fittest_life() or self.ranking.provisional
        life = life or self.ranking.leader(self.fleet)
        assert life
        return life

    def best_of_pool(self) -> Genome:
        """The untested brain that stands for the fleet as it is now."""
        if self.ga.pool.members:
            return self.replacement.pool_champion().genome
        return self.fittest_life().genome if self.ga.founder is None else self.ga.founder

    @property
    def tests_champion(self) -> bool:
        return self.settings.champion_by == "test" and "fitness" not in self.custom

    def champion_test(self) -> ChampionTest | None:
        if not self.ticks:
            return None
        return self.candidates.test(self.settings, 0 if self.is_hurried() else self.ticks)

    def _test_before_a_change(self) -> None:
        """Plans a test in the old world, since lives in the new one will push its best out of the pool."""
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
        ends = [0, 0, *(int(row["ticks"]) for row in self.history.rows(-2))]
        ticks, usual = self.ticks - ends[-1], ends[-1] - ends[-2]
        births = self.ga.children_this_generation
        return GenerationWait(self.settings, self.replacement.generational, ticks, usual, births)

    def trouble(self) -> Advice | None:
        changed = next((event.tick for event in reversed(self.history.events) if not event.is_speed), 0)
        return self.world.trouble(self.recent_counts(), (self.ticks - changed) / self.settings.tick_rate)

    def _advice(self) -> Advice | None:
        wait = self.wait()
        return self.trouble() or (wait.advice() if wait.is_stall else super()._advice())

    @property
    def deadline(self) -> int | None:
        s, wait = self.settings, self.wait()
        if self.budget[0] is not None or wait.is_bounded:
            return self.budget[0]
        # The wait counts from the last change, even a planned one, since any change may end the stall.
        wait_start = max([self.ticks - wait.ticks, *(change.tick for change in self.first_settings.changes)])
        return wait_start + s.ticks(s.stall_seconds)

    def recent_counts(self) -> dict[str, float]:
        return self.world.counts(self.replacement.recent())

    def recent(self) -> dict[str, float]:
        return self.world.measure(self.recent_counts())

    def adopt(self, genome: Genome) -> None:
        """Gives every UFO `genome` and a new life. It empties the pool, or old parents would take over."""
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
        """Gives every UFO `genome` without ending its life."""
        self.ga.founder, self.ga.locked = genome, {}
        self._add_newcomers()

    def change(self, **values: bool | float | str) -> None:
        """Gives live settings new values from now on, and records the changes."""
        self.settings.replace(**values)  # This refuses bad values before any is applied.
        for key, value in values.items():
            if any(value != getattr(run.settings, key) for run in self.species):
                self.plan(Change(tick=self.ticks, key=key, value=value))

    def edit(self, key: str, value: str) -> str | None:
        """Makes and records a change that is not a setting, such as a stroke. Returns the `aftermath`."""
        change = Change(tick=self.ticks, key=key, value=value)
        self.settings.after(change, "the window")  # This refuses a bad one before it is recorded.
        self.plan(change)
        return self.aftermath

    def plan(self, change: Change) -> None:
        """Records `change`, and applies it when its tick comes, which may be now."""
        self.advance(0)  # A change comes after a tick's births, as it will when the run is repeated.
        first_settings = self.first_settings.replace(changes=[*self.first_settings.changes, change])
        for run in self.species:
            run.first_settings = first_settings
            insort(run.planned, change, key=lambda planned: planned.tick)
            run._apply_due_changes()

    def _apply_due_changes(self) -> None:
        while self.planned and self.planned[0].tick <= self.ticks:
            self._apply(self.planned.pop(0))

    def _apply(self, change: Change) -> None:
        before, key = self.settings, change.key
        is_parameter = key in before.keys_with("parameter")
        is_stroke = key == STROKE and not is_parameter
        toggles_evolution = key == "frozen" and change.value != before.frozen and self.ticks > 0
        if is_parameter or key in before.other_changes:
            self._test_before_a_change()
        if key in before.other_changes or key in before.world_keys():
            self.timeline.changed_at = self.ticks
        if toggles_evolution:
            self.replacement.record_best()
        self.settings = before.after(change)
        self.world.configure(self.settings)
        self.ga.configure(self.settings)
        if toggles_evolution and before.frozen:
            self.replacement.unfreeze()
        self.aftermath = self.world.redrawn() if is_stroke else None
        self.log_event(before.words_for(change))
        apply_locks(self.ga, self.fleet)
        if self.world.goes_on_after(key):
            self._go_on_after(change)
        elif is_parameter:
            self.ranking.forget_best()
            self.take_on_new_rules()
        elif is_stroke and self.replacement.ends_one_by_one:
            self.ranking.forget_best()

    def _go_on_after(self, change: Change) -> None:
        """The flight goes on in the changed world, in which old records no longer count."""
        new_kinds = self.world.adapt()
        if renewed := change_instincts(self.ga, self.fleet, change, new_kinds):
            self.aftermath = f"Each brain has a new random {' and '.join(renewed)} instinct".replace("_", " ")
        if not change.key.startswith("lock_"):
            self.replacement.forget_records()
        self.world.brains_changed()

    def take_on_new_rules(self) -> None:
        self.replacement.abandon_lives()
        self.world.brains_changed()

    def train_a_little(self) -> None:
        ticks, deadline = self.world.slice_ticks, self.deadline
        last = self.generation + 1 if self.goal else self.budget[1]  # Any generation may reach a goal.
        self.advance(ticks if deadline is None else min(ticks, deadline - self.ticks), last)

    def warm_up(self) -> None:
        self.world.excerpt([0]).advance(1)

    def state(self) -> State:
        state = self.fleet.stored("fleet.") | self.world.state() | self.ga.state() | self.ranking.state()
        state |= self.champions.state() | self.replacement.state() | self.candidates.state()
        state |= self.lineage.state() | self.timeline.state()
        planned = [change.model_dump() for change in self.planned]
        return state | {"world_rng": self.world.rng.bit_generator.state, "planned": planned}

    def restore(self, state: State) -> None:
        self.world.configure(self.settings)
        self.ga.configure(self.settings)
        for name, array in self.fleet.stored("fleet.").items():
            array[...] = state[name]
        self.world.use(self.fleet)  # This drops all that the world had worked out from the old arrays.
        for part in (self.world, self.ga, self.ranking, self.champions, self.replacement, self.candidates):
            part.restore(state)
        self.lineage.restore(state)
        self.timeline.restore(state)
        self.ga.locked = {}
        apply_locks(self.ga, self.fleet)
        self.world.rng.bit_generator.state = state["world_rng"]
        self.planned = [Change(**change) for change in state["planned"]]
