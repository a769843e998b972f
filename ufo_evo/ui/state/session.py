"""The runs that one window goes through. Each has a folder of its own, and only one is in memory."""

from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from ufo_evo.errors import InputError
from ufo_evo.jobs import Job
from ufo_evo.registry import scenario_names
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.store.brain import Brain, HasChampion, read_brain, world_of
from ufo_evo.store.config import Setup, make_setup
from ufo_evo.store.files import LOGS, START
from ufo_evo.store.folder import RunFolder
from ufo_evo.store.resume import resume
from ufo_evo.ui.state.search import BackgroundSearch

MOST_LEFT = 100  # runs of one scenario that can be returned to
BARELY_SECONDS = 30  # simulated


class Pending(NamedTuple):
    job: Job[Any]
    then: Callable[[Any], str | None]
    """It gets the job's result, in the window's thread, and returns a notice."""


class Session:
    run: LiveRun
    """The run on the screen. Under CMA-ES it only flies the best brain so far, and is not saved."""
    search: BackgroundSearch | None = None

    def __init__(self, folder: RunFolder, out: Path | None = None, keeps_seed: bool = False) -> None:
        """Later runs get their folders inside `out`. Unless `keeps_seed`, each gets a new seed."""
        self.folder, self.parent = folder, out or LOGS
        self.seed = folder.setup.settings.seed if keeps_seed else None
        self.left: dict[str, deque[Path]] = defaultdict(lambda: deque(maxlen=MOST_LEFT))
        """By scenario, the folders of the runs that were left. The last is the next to return to."""
        self.pending: deque[Pending] = deque()
        """Tests of the top performer, and what must wait for them. They are done in turn."""
        self.broken: Run | None = None
        """A run that has met a mistake in the user's world. Its champion's test would meet it too."""

    @property
    def scenario(self) -> str:
        return self.run.settings.scenario

    @property
    def kept_run(self) -> Run:
        """The run that evolves and is saved. In a world with species, it is that of the one on the screen."""
        return self.folder.run if self.search else self.run

    @property
    def is_barely_begun(self) -> bool:
        """True for a new run that the user has not named, changed, saved from or let evolve."""
        is_untouched = self.folder.is_disposable and not self.search and not self.run.first_settings.changes
        return is_untouched and self.run.seconds < BARELY_SECONDS

    def in_background(self, work: Callable[[], Any], then: Callable[[Any], str | None]) -> None:
        """Queues `work`, and then `then`. Frames go on, so `work` must not read what the window changes."""
        job = Job(lambda report, should_stop: work(), after=self.pending[-1].job if self.pending else None)
        self.pending.append(Pending(job, then))

    def afterwards(self, then: Callable[[], None]) -> None:
        """Calls `then` once all that is pending is done."""
        if self.pending:
            self.in_background(lambda: None, lambda _: then())
        else:
            then()

    def finish_oldest(self) -> str | None:
        job, then = self.pending.popleft()
        return then(job.result())

    def _finish_all(self) -> None:
        """Finishes every pending job, even if an earlier one fails."""
        if self.pending:
            try:
                self.finish_oldest()
            finally:
                self._finish_all()

    def with_champions(self, command: Callable[[list[Brain]], str]) -> str:
        """Calls `command` with each species' top performer, once they are tested. Returns a notice.

        The first is that of the species that is shown.
        """
        self.folder.is_disposable = False
        if self.search:
            return command([self.search.best])
        runs = sorted(self.run.species, key=lambda run: run is not self.run)
        works = [self.folder.save_champion(run) for run in runs]
        self.in_background(lambda: [work() for work in works], command)
        return "Testing the top performer..."

    def save(self, with_test: bool = True) -> None:
        if not self.search:  # A search saves itself.
            self.folder.save(with_test and self.broken is not self.folder.run)

    def finish_saving(self) -> None:
        """Waits for saves in the background. Call it before reading their files."""
        if self.pending:
            self.behind_splash(self.pending[-1].job.wait, "The top performer is still being tested.")
            self._finish_all()

    def update(self, is_paused: bool) -> str | None:
        """Called in each frame. Returns an urgent notice."""
        if not self.search:
            return self.folder.save_if_due()
        best = self.search.best
        notice = self.search.update(is_paused)
        if self.search.best is not best:
            self.run.hand_over(self.search.best.weights)
        return notice

    def close(self) -> None:
        with ExitStack() as cleanup:  # These run in reverse order, each even if another fails.
            cleanup.callback(self.search.stop if self.search else self.folder.release)
            cleanup.callback(self._finish_all)
            self.save()

    def start(self, behind_splash: Callable[..., Any]) -> None:
        """Starting a run may compile for many seconds, so `behind_splash` is given that work to do."""
        self.behind_splash = behind_splash
        self._start_folder(self.folder)

    def begin(self, setup: Setup, discard: bool = False) -> None:
        """Save or `discard` this run, and start another. If either fails, this one goes on."""
        if not discard:
            self.save()
        self._leave_for(RunFolder.create(setup, parent=self.parent), discard)

    def return_to(self, scenario: str) -> None:
        """Save this run, and resume the one of `scenario` that was left last."""
        self.finish_saving()
        self.save()
        left, is_same = self.left[scenario], scenario == self.scenario
        path = left.pop()
        try:
            self._leave_for(resume(path))
        except InputError:
            if path.exists():  # The folder may be free again later, so it moves to the back of the queue.
                left.appendleft(path)
            raise
        if is_same:  # The run just left goes to the back, so that pressing B repeatedly visits every run.
            left.rotate()

    def reopen(self, path: Path) -> None:
        """Save this run, and resume the one in `path`."""
        self.finish_saving()
        self.save()
        self._leave_for(resume(path))
        for left in self.left.values():
            for same in [other for other in left if other.resolve() == path.resolve()]:
                left.remove(same)

    def _leave_for(self, folder: RunFolder, discard: bool = False) -> None:
        before, search, scenario = self.folder, self.search, self.scenario
        self._start_folder(folder)
        if search:
            self.behind_splash(search.stop, "The search is being saved.")
        self.afterwards(before.discard if discard else before.release)
        if not discard:
            self.left[scenario].append(before.path)

    def _start_folder(self, folder: RunFolder) -> None:
        try:
            self.behind_splash(folder.start)
        except InputError:
            folder.release()
            raise
        run, search = folder.run, None
        if not isinstance(run, LiveRun):
            search = BackgroundSearch(folder)
            run = LiveRun(run.settings.replace(optimizer="ga", frozen=True))
            run.adopt(search.best.weights)
            self.behind_splash(run.warm_up)
        else:
            folder.defer = self.in_background
        self.folder, self.run, self.search = folder, run, search

    def again(self) -> Setup:
        """Returns the setup to restart this run: the settings now in force, and the brain it began from."""
        brains = self.folder.setup.brains
        if not brains and self.search:
            brains = [read_brain(start)] if (start := self.folder.path / START).exists() else []
        elif not brains:  # A resumed run has kept only the weights.
            founders = ((run.settings, run.ga.founder) for run in self.run.species)
            brains = [Brain._of(settings, genome) for settings, genome in founders if genome is not None]
        return Setup(self.kept_run.shared_settings.replace(seed=self.seed), brains)

    def setup_for(self, scenario: str, **values: Any) -> Setup:
        return make_setup(("the window", {"scenario": scenario, "seed": self.seed} | values))

    def setup_with(self, brain: Brain, *others: Brain) -> Setup:
        """The settings in force, with `brain`'s own, and its world where the user has chosen no other.

        `others` are for the world's other species.
        """
        now, loaded = self.kept_run.shared_settings, self.folder.setup.brains
        usual = {key: now.default(key) for key in now.world_keys()} | (loaded[0]._world if loaded else {})
        chosen = {key for key, value in world_of(now).items() if value != usual[key]}
        brought = set() if "map" in chosen else brain._world.keys() - chosen
        brains = {one.species: HasChampion(one) for one in (brain, *others)}
        own = [*brain._values, *(f"{species}_{key}" for species in brains for key in brain._values)]
        values = now.model_dump(exclude={*own, *brought} - {"scenario"})
        return make_setup(
            ("the window", values | {"brain": HasChampion(brain, species=brains), "seed": self.seed})
        )

    def next_scenario(self) -> str:
        names = scenario_names()
        return names[(names.index(self.scenario) + 1) % len(names)]
