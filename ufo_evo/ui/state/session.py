"""The runs that one window goes through. Each has a folder of its own, and only one is in memory."""

from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ufo_evo.errors import InputError
from ufo_evo.network import NeuralNetwork
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios import known_scenarios
from ufo_evo.store.brain import Brain, read_brain
from ufo_evo.store.config import Setup, make_setup
from ufo_evo.store.files import LOGS
from ufo_evo.store.folder import RunFolder
from ufo_evo.store.layout import START
from ufo_evo.store.resume import resume
from ufo_evo.ui.state.search import Search

MOST_LEFT = 100  # runs of one scenario that can be returned to


class Session:
    run: LiveRun
    """What is shown. Under CMA-ES it is only a flight of the best brain so far, and is not kept."""
    search: Search | None = None

    def __init__(self, folder: RunFolder, out: Path | None = None, keeps_seed: bool = False) -> None:
        """Later runs get their folders inside `out`. Unless `keeps_seed`, each gets a new seed."""
        self.folder, self.parent = folder, out or LOGS
        self.seed = folder.setup.settings.seed if keeps_seed else None
        self.left: dict[str, deque[Path]] = defaultdict(lambda: deque(maxlen=MOST_LEFT))
        """By scenario, the folders of the runs that were left. The last is the next to return to."""

    @property
    def scenario(self) -> str:
        return self.run.settings.scenario

    @property
    def kept_run(self) -> Run:
        """The one that evolves, and that the folder holds."""
        return self.folder.run

    @property
    def champion(self) -> Brain:
        return self.search.best if self.search else Brain._champion_of(self.run)

    def save(self) -> None:
        if not self.search:  # which saves itself
            self.folder.save()

    def keep_up(self, is_paused: bool) -> str | None:
        """Called in each frame. Returns an urgent notice."""
        if not self.search:
            return self.folder.save_if_due()
        best = self.search.best
        notice = self.search.catch_up(is_paused)
        if self.search.best is not best:
            self.run.hand_over(self.search.best.weights)
        return notice

    def close(self) -> None:
        (self.search.stop if self.search else self.folder.close)()

    def start(self, behind_splash: Callable[[Callable[[], Any]], Any]) -> None:
        """Starting a run may compile for many seconds, so `behind_splash` is given that work to do."""
        self.behind_splash = behind_splash
        self._take_up(self.folder)

    def begin(self, setup: Setup) -> None:
        """Save this run and start another. If either fails, this one goes on."""
        self.save()
        self._leave_for(RunFolder.create(setup, parent=self.parent))

    def return_to(self, scenario: str) -> None:
        """Save this run, and resume the one of `scenario` that was left last."""
        self.save()
        left, is_same = self.left[scenario], scenario == self.scenario
        path = left.pop()
        try:
            self._leave_for(resume(path))
        except InputError:
            if path.exists():  # it may be free again later; until then it must not bar the way to the others
                left.appendleft(path)
            raise
        if is_same:  # the run just left goes last, so that going back again and again visits every run
            left.rotate()

    def reopen(self, path: Path) -> None:
        """Save this run, and resume the one in `path`."""
        self.save()
        self._leave_for(resume(path))
        for left in self.left.values():
            for same in [other for other in left if other.resolve() == path.resolve()]:
                left.remove(same)

    def _leave_for(self, folder: RunFolder) -> None:
        before, search, scenario = self.folder, self.search, self.scenario
        self._take_up(folder)
        if search:
            self.behind_splash(search.stop)
        before.release()
        self.left[scenario].append(before.path)

    def _take_up(self, folder: RunFolder) -> None:
        try:
            self.behind_splash(folder.start)
        except InputError:
            folder.release()
            raise
        run, search = folder.run, None
        if not isinstance(run, LiveRun):
            search = Search(folder)
            run = LiveRun(run.settings.replace(optimizer="ga", frozen=True))
            run.adopt(search.best.weights)
            self.behind_splash(run.warm_up)
        self.folder, self.run, self.search = folder, run, search

    def again(self) -> Setup:
        """This run from the start, with the settings now in force and the brain that it began from."""
        run, brain = self.run, self.folder.setup.brain
        if not brain and self.search:
            brain = read_brain(start) if (start := self.folder.path / START).exists() else None
        elif not brain and run.ga.founder is not None:  # a resumed run has only the weights
            founder = NeuralNetwork(run.topology, run.ga.founder)
            brain = replace(Brain._champion_of(run), _network=founder, _origin={})
        return Setup(self.kept_run.settings.replace(seed=self.seed), brain)

    def setup_for(self, scenario: str) -> Setup:
        return make_setup(("the window", {"scenario": scenario, "seed": self.seed}))

    def setup_with(self, brain: Brain) -> Setup:
        """The settings now in force, but for those that `brain` brings. Refuses another scenario's brain."""
        values = self.kept_run.settings.model_dump(exclude=set(brain._values) - {"scenario"})
        return make_setup(("the window", values | {"brain": brain, "seed": self.seed}))

    def next_scenario(self) -> str:
        names = list(known_scenarios())
        return names[(names.index(self.scenario) + 1) % len(names)]
