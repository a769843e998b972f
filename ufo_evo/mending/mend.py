"""A mend from start to end: survey the brain, search near it, pick one try, and examine that one."""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from ufo_evo.analysis.evaluate import Exam
from ufo_evo.mending.directions import directions, sensed
from ufo_evo.mending.faults import Faults, faults_of
from ufo_evo.mending.moments import Moment
from ufo_evo.mending.result import Marks, Mended
from ufo_evo.mending.search import Search
from ufo_evo.mending.survey import Flight, Plan, findings, survey
from ufo_evo.network import Genome, NeuralNetwork
from ufo_evo.runs.trials import as_genome, in_threads
from ufo_evo.scenarios import scenario_named
from ufo_evo.scenarios.base import Scenario
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings

ROUND = 8  # generations between two surveys
MOMENTS = 32  # from one survey
QUICK_SHARE = 0.5  # of the generations, when somebody waits for one moment to be mended
QUICK_SECONDS = 60  # and the longest trial of the exam then
SURVEYS, SEARCH = range(2)  # streams of the seed


def mend_brain(
    settings: Settings,
    genome: Genome,
    *,
    moment: Moment | None = None,
    generations: int | None = None,
    seconds: float | None = None,
    trials: int | None = None,
    jobs: int | None = None,
    on_progress: Callable[[float, str], None] = lambda share, words: None,
) -> Mended:
    """Mend `genome` in the world of `settings`, whose `seed` picks every start and whose budget is ignored.

    With a `moment`, it trains on that too, prefers a brain that gets through it, and is quicker. `seconds`
    and `trials` are the exam's. `on_progress` gets the share that is done, from 0 to 1, and a few words.
    """
    scenario = scenario_named(settings.scenario)
    faults = faults_of(scenario)
    if moment and seconds is None:
        seconds = float(min(scenario.exam_seconds, QUICK_SECONDS))
    exam = Exam.of(settings.replace(seconds=seconds), trials)
    if generations is None:
        generations = round(faults.generations * (QUICK_SHARE if moment else 1))
    mender = _Mender(exam, genome, jobs or cpu_count())
    # Linear algebra split over threads would round differently on a different number of cores.
    with threadpool_limits(1):
        return mender.mend(moment, generations, on_progress)


class _Mender:
    def __init__(self, exam: Exam, genome: Genome, jobs: int) -> None:
        self.exam, self.genome, self.jobs = exam, genome, jobs
        self.faults = faults_of(exam.scenario)
        self.topology = exam.scenario.topology_for(exam.settings)
        whole = exam.settings.ticks(exam.scenario.exam_seconds)
        self.lengths = [max(round(share * whole), 1) for share in self.faults.surveys]
        self.starts = [self._start(trial) for trial in range(len(self.lengths))]
        """Of the surveys, which feed the search and pick among its tries. The exam has its own."""

    def mend(self, moment: Moment | None, generations: int, tell: Callable[[float, str], None]) -> Mended:
        tell(0, "looking for failures")
        flights = self._survey(self.genome)
        best = self.genome
        # Where the scenario does not say what a failure is, there may still be a score to raise.
        if any(flight.failures for flight in flights) or moment or self.faults is Faults:
            best = self._search(flights, moment, generations, tell)
        tell(0.85, "sitting the exam")
        before, *others = self._examine([self.genome] if best is self.genome else [self.genome, best])
        after = others[0] if others else before
        is_better = after.beats(before)
        kept = best if is_better else self.genome
        survives = not moment.fails(kept) if moment else None
        tell(1, "done")
        found = findings(before.ways, self.faults.noun)
        return Mended(kept, is_better, found, self.faults.noun, self.exam, before, after, survives)

    def _search(
        self,
        flights: list[Flight],
        moment: Moment | None,
        generations: int,
        tell: Callable[[float, str], None],
    ) -> Genome:
        search = self._begin_search(flights, moment)
        old = Marks.of("old", flights)

        def rank(genome: Genome, marks: Marks) -> tuple[float, ...]:
            survives = moment is not None and not moment.fails(genome)
            return marks.is_no_worse_than(old), survives, -marks.failures, marks.score.score

        best, best_rank = self.genome, rank(self.genome, old)
        if not np.array_equal(aided := self._first_aid(self.genome), self.genome):
            aided_flights = self._survey(aided)
            if (new_rank := rank(aided, Marks.of("new", aided_flights))) > best_rank:
                best, best_rank, flights, search.cure = aided, new_rank, aided_flights, self._first_aid
        for generation in range(1, generations + 1):
            tell(
                0.85 * generation / (generations + 1), f"searching, generation {generation} of {generations}"
            )
            search.moments += [one for flight in flights for one in flight.moments]
            flights = []
            search.advance()
            if generation % ROUND == 0 or generation == generations:
                genome = search.genome
                flights = self._survey(genome)
                if (new_rank := rank(genome, Marks.of("new", flights))) >= best_rank:
                    best, best_rank = genome, new_rank
        return best

    def _begin_search(self, flights: list[Flight], moment: Moment | None) -> Search:
        worlds = [*self.starts[:5], *(flight.world for flight in flights[:5])]
        seats = [(world, seat) for world in worlds for seat in range(min(len(world.fleet), 16))]
        moments = [*([moment] if moment else []), *(one for flight in flights for one in flight.moments)]
        inputs = sensed(seats + [(one.start, one.seat) for one in moments])
        ways = directions(NeuralNetwork(self.topology, self.genome), inputs)
        settings = self.exam.settings
        search = Search(settings, self.genome, ways, stream(settings.seed, Purpose.MEND, SEARCH), self.jobs)
        if moment:
            search.focus_on(moment)
        return search

    def _first_aid(self, genome: Genome) -> Genome:
        return as_genome(self.faults.first_aid(NeuralNetwork(self.topology, genome)))

    def _start(self, trial: int) -> Scenario:
        scenario, settings = self.exam.scenario, self.exam.settings
        rng = stream(settings.seed, Purpose.MEND, SURVEYS, trial)
        return scenario(scenario.exam(settings, rng), rng)

    def _survey(self, genome: Genome) -> list[Flight]:
        plans = [
            Plan(start, genome, ticks, ceil(MOMENTS * ticks / sum(self.lengths)))
            for start, ticks in zip(self.starts, self.lengths, strict=True)
        ]
        return in_threads(survey, plans, self.jobs)

    def _examine(self, genomes: Sequence[Genome]) -> list[Marks]:
        exam = self.exam
        starts = [exam.world(trial) for trial in range(exam.trials)]
        plans = [Plan(start, genome, exam.ticks) for start in starts for genome in genomes]
        flights = in_threads(survey, plans, self.jobs)
        names = ("before", "after")[: len(genomes)]
        return [Marks.of(name, flights[index :: len(genomes)]) for index, name in enumerate(names)]
