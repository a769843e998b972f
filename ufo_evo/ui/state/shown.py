"""The state being shown: a run, and what the window keeps beside it."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ufo_evo.errors import InputError
from ufo_evo.evolution.births import Births
from ufo_evo.runs.live import LiveRun
from ufo_evo.store.config import Setup
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.state.examiner import Examiner
from ufo_evo.ui.state.learning import CROWDED, STOPPED_DYING, Learning
from ufo_evo.ui.state.pacer import Pacer
from ufo_evo.ui.state.session import Session

if TYPE_CHECKING:  # These are loaded when they are first used.
    from ufo_evo.ui.state.mending import Mending
    from ufo_evo.ui.state.pencil import Pencil

NOTICE_SECONDS, URGENT_SECONDS = 4, 12
LETTERS_A_SECOND = 12  # A long notice stays until it can have been read.


class Notice(NamedTuple):
    """A line of text over the arena."""

    text: str = ""
    is_urgent: bool = False
    until: float = 0.0

    @property
    def is_showing(self) -> bool:
        return time.monotonic() < self.until


class State:
    camera: Camera
    learning: Learning | None
    births: dict[str, Births]
    """The recent births of each species."""
    mending: "Mending | None" = None
    pencil: "Pencil | None" = None

    def __init__(
        self, session: Session, seconds: float | None = None, generations: int | None = None
    ) -> None:
        """`running` turns false at `seconds` or `generations`."""
        self.session, self.pacer, self.notice = session, Pacer(), Notice()
        self.last_second, self.last_generation = seconds, generations
        self.ui_scale = self.run.settings.ui_scale
        self.running = self.shows_field = True
        self.is_muted = self.shows_all_scenarios = False
        self.levels_won: set[tuple[str, str]] = set()
        self.on_new_run: Callable[[], None] = lambda: None
        """Called when another run, or another species of this one, is to be shown."""
        self._milestones: dict[Path, dict[str, float]] = defaultdict(dict)  # They are kept by run folder.
        self._show_run()

    @property
    def run(self) -> LiveRun:
        return self.session.run

    @property
    def is_evolution_off(self) -> bool:
        return not self.session.search.is_on if self.session.search else self.run.settings.frozen

    @property
    def shows_clones(self) -> bool:
        """True if the fleet is frozen clones of one brain, so that there is no fittest to point out."""
        return self.run.settings.frozen and self.run.ga.founder is not None and not self.run.ga.pool.members

    @property
    def shows_exam(self) -> bool:
        return self.shows_clones and not self.session.search

    @property
    def can_breed(self) -> bool:
        return self.run.replacement.generational and not self.session.search

    @property
    def can_crowd(self) -> bool:
        return bool(self.learning) and self.run.settings.population < CROWDED

    @property
    def has_map(self) -> bool:
        return bool(self.run.settings.grid)

    @property
    def can_go_back(self) -> bool:
        return bool(self.session.left[self.session.scenario])

    @contextmanager
    def changing_run(self) -> Iterator[Session]:
        """Lets the block change the session's run, and then shows whichever run it has."""
        yield self.session
        self.examiner.close()
        self._show_run()

    def begin(self, setup: Setup, discard: bool = False) -> None:
        """Saves or discards this run, and shows a new one."""
        with self.changing_run() as session:
            session.begin(setup, discard)

    def _show_run(self) -> None:
        run, self.learning = self.run, None
        self.camera, self.examiner = Camera(run.world.size), Examiner(run.species[0].settings)
        self.births = {one.settings.species: Births(one.ga) for one in run.species}
        if run.scenario.failures and not self.session.search:
            self.learning = Learning(run, self._milestones[self.session.folder.path])
        if self.pencil:
            self.pencil.sketch = None
        self.on_new_run()

    def show_species(self, name: str) -> None:
        """Turns the panels, the inspector and the keys to the species `name`."""
        self.run.on_deaths = lambda slots: None
        self.session.run = next(run for run in self.run.species if run.settings.species == name)
        self.on_new_run()

    def do(self, command: Callable[[], str | None]) -> None:
        """Carry out a command and show its notice. Bad input is a notice too, and the run goes on."""
        try:
            self.notify(command())
        except InputError as error:
            self.notify(str(error), is_urgent=True)

    def notify(self, text: str | None, is_urgent: bool = False) -> None:
        if text:
            seconds = URGENT_SECONDS if is_urgent else max(NOTICE_SECONDS, len(text) / LETTERS_A_SECOND)
            self.notice = Notice(text, is_urgent, time.monotonic() + seconds)

    def dismiss_notice(self) -> None:
        self.notice = Notice()

    def update(self) -> None:
        """Collects the results of background work. It is called in each frame."""
        self.notify(self.session.update(self.pacer.paused), is_urgent=True)
        while self.session.pending and self.session.pending[0].job.wait(0):
            self.do(self.session.finish_oldest)
        if not self.examiner.is_for(settings := self.run.species[0].settings):
            self.examiner.close()
            self.examiner = Examiner(settings)
        self.do(self.examiner.update)
        milestone = self.learning and self.learning.update()
        # A milestone must not hide another notice. The Run tab lists it too.
        if milestone and (not self.notice.is_showing or self.notice.text.startswith("Milestone")):
            can_go_on = milestone == STOPPED_DYING and self.can_crowd
            self.notify(f"Milestone: {milestone}" + f". N continues with {CROWDED} UFOs" * can_go_on)

    def close(self) -> None:
        self.running = False
        self.examiner.close()
        if self.mending:
            self.mending.job.cancel()
            self.mending.job.wait()
        self.session.close()
