"""How far a fleet that must stay alive has come: its score beside the control's, and its milestones."""

import time

import numpy as np

from ufo_evo.runs.live import LiveRun
from ufo_evo.sim.fleet import COLLISION, FAMILY, WALL, Ints

FIRST_SECONDS = 3  # Before this, too few UFOs have died to give a figure.
LARGEST_CONTROL = 2000  # A control with more UFOs than this would slow the window.
CONTROL_WORK = 0.001  # The most seconds that a frame spends on the control.
STOPPED_DYING = "The fleet has stopped dying"
CROWDED = 200  # The size of fleet that is offered once this one has stopped dying.
CALM_SECONDS = 30  # The fleet has stopped dying after this long with no death.


class Curve:
    """A run's recent UFO-seconds per death, against simulated seconds."""

    def __init__(self, run: LiveRun) -> None:
        self.run, self.key = run, run.scenario.measures[0].key
        columns = [run.history.columns.index(key) for key in ("simulated_seconds", f"recent_{self.key}")]
        rows = run.history.outline(200)[:, columns].tolist()
        self.points = [(seconds, score) for seconds, score in rows if seconds >= FIRST_SECONDS]

    @property
    def level(self) -> float | None:
        return self.points[-1][1] if self.points else None

    def note(self) -> None:
        """Adds a point if one is due. Points get further apart, so that a long run has few."""
        last = self.points[-1][0] if self.points else 0
        if self.run.seconds >= max(last + 0.5, 1.005 * last, FIRST_SECONDS):
            self.points.append((self.run.seconds, self.run.recent()[self.key]))


class Learning:
    def __init__(self, run: LiveRun, milestones: dict[str, float]) -> None:
        self.run, self.curve = run, Curve(run)
        self.milestones = milestones
        """The simulated second at which each was passed."""
        self.control: Curve | None = None
        """The same run, but every child gets a random brain."""
        if run.settings.population <= LARGEST_CONTROL:
            self.control = Curve(LiveRun(run.settings.replace(selection="none", frozen=False)))
        self._last_death = dict.fromkeys((WALL, COLLISION), run.seconds)
        self._new_milestone: str | None = None

    @property
    def times_control(self) -> float | None:
        ours = self.curve.level and self.run.recent()[self.curve.key]
        theirs = self.control and self.control.level
        return ours / theirs if ours and theirs else None

    def families(self) -> tuple[Ints, Ints]:
        """Returns the families of the living UFOs and their sizes, the largest first."""
        names, sizes = np.unique(self.run.fleet.pedigree[FAMILY], return_counts=True)
        order = np.argsort(-sizes, kind="stable")
        return names[order], sizes[order]

    def note_deaths(self, slots: list[int]) -> None:
        self._check_calm()  # This comes first, since at high speed a calm can begin and end in one frame.
        for outcome in self._last_death.keys() & map(self.run.fleet.outcome.item, slots):
            self._last_death[outcome] = self.run.seconds

    def update(self) -> str | None:
        """Called in each frame. Returns a milestone that has just been passed."""
        self._advance_control()
        known = len(self.curve.points)
        self.curve.note()
        if len(self.curve.points) > known:
            self._check_calm()
            self._check_evolution()
        milestone, self._new_milestone = self._new_milestone, None
        return milestone

    def _advance_control(self) -> None:
        control, stop = self.control, time.perf_counter() + CONTROL_WORK
        while control and control.run.ticks < self.run.ticks and time.perf_counter() < stop:
            step = max(LARGEST_CONTROL // self.run.settings.population, 1)
            control.run.advance(min(self.run.ticks - control.run.ticks, step))
            control.note()

    def _check_calm(self) -> None:
        since = {outcome: self.run.seconds - second for outcome, second in self._last_death.items()}
        self._reach("Ten seconds with no wall death", since[WALL] >= 10)
        self._reach("Ten seconds with no death at all", min(since.values()) >= 10)
        self._reach(STOPPED_DYING, min(since.values()) >= CALM_SECONDS)

    def _check_evolution(self) -> None:
        """Checks the milestones of evolution, unless a brain was loaded: its clones begin with them all."""
        if self.run.ga.founder is None and self.run.seconds >= 10:
            for words, times in {"Half": 2, "A tenth of": 10}.items():
                self._reach(f"{words} the deaths of luck alone", (self.times_control or 0) >= times)
            largest, fleet = self.families()[1][0], self.run.settings.population
            self._reach("One family is half of the fleet", 2 * largest >= fleet > 2)

    def _reach(self, milestone: str, is_passed: bool) -> None:
        if is_passed and milestone not in self.milestones:
            self.milestones[milestone], self._new_milestone = self.run.seconds, milestone
