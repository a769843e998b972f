"""A mend from start to end: examine the brain, search near it, pick one candidate, and examine that."""

from collections.abc import Callable
from math import ceil

from threadpoolctl import threadpool_limits

from ufo_evo.analysis.evaluate import Exam
from ufo_evo.jobs import ShouldStop, cpu_count, in_parallel
from ufo_evo.mending.clips import Clip, SurveyFlight, survey
from ufo_evo.mending.result import FlightResults, Mended, findings
from ufo_evo.mending.search import LocalSearch, directions, sensed
from ufo_evo.network import Genome, NeuralNetwork
from ufo_evo.registry import scenario_of
from ufo_evo.runs.trials import as_genome
from ufo_evo.scenario import Scenario
from ufo_evo.seeds import Purpose, stream
from ufo_evo.settings import Settings

ROUND = 8  # generations between two surveys
CLIPS = 32  # the most that one survey keeps
# When the user waits for one clip to be mended, the search has QUICK_SHARE of the usual generations. It goes
# on for up to LONGEST_SHARE of them while no candidate gets through the clip.
QUICK_SHARE, LONGEST_SHARE = 0.5, 2
QUICK_SECONDS = 60  # the longest trial of the exam in such a mend
SURVEYS, SEARCH = range(2)  # streams of the seed


def mend_brain(
    settings: Settings,
    genome: Genome,
    trials: int | None = None,
    jobs: int | None = None,
    clip: Clip | None = None,
    on_progress: Callable[[float, str], None] = lambda share, words: None,
) -> Mended:
    """Mends `genome` in the world of `settings`. `on_progress` gets the share that is done, and a few words.

    The settings' `seed` picks every start, `generations` limits the search, and the exam has `trials` of
    `seconds` each. With a `clip`, it keeps to shorter limits of its own, trains on that clip too, and prefers
    a brain that gets through it.
    """
    scenario, jobs = scenario_of(settings), jobs or cpu_count()
    faults = scenario.faults
    least = most = faults.generations if settings.generations is None else settings.generations
    if clip:
        settings = settings.replace(seconds=float(min(scenario.exam_seconds, QUICK_SECONDS)))
        least, most = round(QUICK_SHARE * faults.generations), LONGEST_SHARE * faults.generations
    exam = Exam.of(settings, trials)

    def examine(name: str, genome: Genome) -> FlightResults:
        starts = map(exam.world, range(exam.trials))
        flights = in_parallel(lambda start, stop: survey(start, genome, exam.ticks, 0, stop), starts, jobs)
        return FlightResults.of(name, flights)

    on_progress(0, "looking for failures")
    best, cured_genome, before = genome, None, examine("before", genome)
    # Where the scenario does not say what a failure is, there may still be a score to raise.
    if before.failures or clip or not faults.are_known:
        # Linear algebra split over threads would round differently on a different number of cores.
        with threadpool_limits(1):
            mender = Mender(exam.settings, genome, clip, jobs)
            for generation in range(1, most + 1):
                last = least if generation <= least else most
                on_progress(0.1 + 0.8 * min(generation / least, 1), f"generation {generation} of {last}")
                mender.search.advance()
                if generation % ROUND == 0 or generation in (least, most):
                    mender.consider(mender.search.genome)
                    if clip and generation >= least and not clip.fails(mender.best):
                        break
        best, cured_genome = mender.best, mender.cured_genome
    on_progress(0.9, "sitting the exam")
    after = before if best is genome else examine("after", best)
    cured = None
    if cured_genome is not None:
        cured = after if cured_genome is best else examine("cured", cured_genome)
        # The search can undo the cure, by more than its short surveys show.
        if _cost(cured, cured_genome, clip) < _cost(after, best, clip):
            best, after = cured_genome, cured
    is_better = after.beats(before)
    kept = best if is_better else genome
    cured = cured if is_better else None
    survives = not clip.fails(kept) if clip else None
    on_progress(1, "done")
    found = findings(before.by_kind, faults.noun)
    return Mended(kept, is_better, found, faults.noun, exam, before, after, cured, survives)


def _cost(results: FlightResults, genome: Genome, clip: Clip | None) -> float:
    """Returns the cost of `results`, doubled if `genome` fails in the user's own clip."""
    return results.cost() * (2 if clip and clip.fails(genome) else 1)


class Mender:
    """Runs surveys, which give the search its clips and pick among its brains. The exam has other starts."""

    def __init__(self, settings: Settings, genome: Genome, clip: Clip | None, jobs: int) -> None:
        self.settings, self.clip, self.jobs = settings, clip, jobs
        self.scenario = scenario_of(settings)
        self.faults, self.topology = self.scenario.faults, self.scenario.topology_for(settings)
        self.starts = [self._start(index) for index in range(len(self.faults.surveys))]
        flights = self._survey(genome)
        self.old = FlightResults.of("old", flights)
        self.best, self.rank = genome, self._rank(genome, flights)
        self.search = self._search_near(genome, flights)
        self.search.clips += _clips_of(flights)
        self.cured_genome: Genome | None = None
        """The brain after the known cure alone, if the search uses that cure."""
        if self.faults.cure and self.topology.bias:
            self.consider(cured_genome := self._known_cure(genome))
            if self.best is cured_genome:
                self.cured_genome, self.search.cure = cured_genome, self._known_cure
                del self.search.clips[: len(_clips_of(flights))]  # they are of the habit that is cured
        if clip:
            self.search.focus_on(clip)

    def consider(self, genome: Genome) -> None:
        flights = self._survey(genome)
        self.search.clips += _clips_of(flights)
        if (rank := self._rank(genome, flights)) >= self.rank:
            self.best, self.rank = genome, rank

    def _rank(self, genome: Genome, flights: list[SurveyFlight]) -> tuple[float, ...]:
        results = FlightResults.of("new", flights)
        survives = self.clip is not None and not self.clip.fails(genome)
        is_no_worse = results.is_no_worse_than(self.old)
        return is_no_worse, survives, -results.cost(weighted=True), *results.score.sort_key

    def _search_near(self, genome: Genome, flights: list[SurveyFlight]) -> LocalSearch:
        worlds, clips = [*self.starts[:5], *(flight.world for flight in flights[:5])], _clips_of(flights)
        slots = [(world, slot) for world in worlds for slot in range(min(len(world.fleet), 16))]
        slots += [(one.start, one.slot) for one in (*clips, self.clip) if one]
        steps = directions(NeuralNetwork(self.topology, genome), sensed(slots))
        rng = stream(self.settings.seed, Purpose.MEND, SEARCH)
        return LocalSearch(self.settings, genome, steps, rng, self.jobs)

    def _known_cure(self, genome: Genome) -> Genome:
        return as_genome(self.faults.known_cure(NeuralNetwork(self.topology, genome)))

    def _start(self, index: int) -> Scenario:
        rng = stream(self.settings.seed, Purpose.MEND, SURVEYS, index)
        return self.scenario(self.scenario.exam(self.settings, rng), rng)

    def _survey(self, genome: Genome) -> list[SurveyFlight]:
        shares, whole = self.faults.surveys, self.settings.ticks(self.scenario.exam_seconds)

        def fly(index: int, should_stop: ShouldStop) -> SurveyFlight:
            ticks, clips = ceil(shares[index] * whole), ceil(CLIPS * shares[index] / sum(shares))
            return survey(self.starts[index], genome, ticks, clips, should_stop)

        return in_parallel(fly, range(len(shares)), self.jobs)


def _clips_of(flights: list[SurveyFlight]) -> list[Clip]:
    return [clip for flight in flights for clip in flight.clips]
