"""The runs that one window goes through, each with a folder of its own."""

from collections.abc import Callable
from pathlib import Path

from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios import SCENARIOS
from ufo_evo.store.brain import Brain
from ufo_evo.store.config import Setup, make_setup
from ufo_evo.store.files import LOGS
from ufo_evo.store.folder import RunFolder


class Session:
    run: LiveRun

    def __init__(self, folder: RunFolder, out: Path | None = None, keeps_seed: bool = False) -> None:
        """Later runs get their folders inside `out`. Unless `keeps_seed`, each gets a new seed."""
        self.folder, self.parent = folder, out or LOGS
        self.seed = folder.setup.settings.seed if keeps_seed else None
        self._setups: dict[str, Setup] = {}

    def start(self, wait_for: Callable[[Callable[[], object]], None]) -> None:
        """Starting a run may compile for many seconds, so `wait_for` is given that work to do."""
        self._wait_for = wait_for
        self.run = self._started(self.folder)

    def _started(self, folder: RunFolder) -> LiveRun:
        self._wait_for(folder.start)
        assert isinstance(folder.run, LiveRun)
        return folder.run

    def begin(self, setup: Setup) -> None:
        """Save this run and start another. If either fails, this one goes on."""
        self.folder.save()
        folder = RunFolder.create(setup, parent=self.parent)
        run = self._started(folder)
        self._setups[self.run.settings.scenario] = self.again()
        self.folder.release()
        self.folder, self.run = folder, run

    def again(self) -> Setup:
        """This run from the start, with the settings now in force."""
        return Setup(self.run.settings.replace(seed=self.seed), self.folder.setup.brain)

    def setup_for(self, scenario: str) -> Setup:
        """The scenario as it was last played here, or else with its defaults."""
        return self._setups.get(scenario) or make_setup(
            ("the window", {"scenario": scenario, "seed": self.seed})
        )

    def next_scenario(self) -> str:
        names = list(SCENARIOS)
        return names[(names.index(self.run.settings.scenario) + 1) % len(names)]

    def setup_with(self, brain: Brain) -> Setup:
        """The settings now in force, but for those that `brain` brings. Refuses another scenario's brain."""
        values = self.run.settings.model_dump(exclude=set(brain._values) - {"scenario"})
        return make_setup(("the window", values | {"brain": brain, "seed": self.seed}))
