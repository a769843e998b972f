"""The state being shown: a run, and what the window keeps beside it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from ufo_evo.errors import InputError
from ufo_evo.evolution.births import Births
from ufo_evo.registry import AFTER_DEFAULT, DEFAULT
from ufo_evo.runs.live import LiveRun
from ufo_evo.runs.milestones import PARKED, STOPPED_DYING
from ufo_evo.store.config import Setup
from ufo_evo.ui.camera import Camera
from ufo_evo.ui.state.examiner import Examiner
from ufo_evo.ui.state.learning import Learning
from ufo_evo.ui.state.pacer import Pacer
from ufo_evo.ui.state.session import Session

if TYPE_CHECKING:  # These are loaded when they are first used.
    from ufo_evo.ui.state.mending import Mending
    from ufo_evo.ui.state.pencil import Pencil

NOTICE_SECONDS, URGENT_SECONDS = 4, 12
CROWDED = 200  # The size of fleet that is offered once this one has stopped dying.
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
    older_copy: LiveRun | None
    """A copy of a young run that has evolved further, for the levels of Play."""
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
        self.greeted: set[str] = set()
        """The scenarios that have given their own welcome."""
        self.on_new_run: Callable[[], None] = lambda: None
        """Called when another run, or another species of this one, is to be shown."""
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
    def is_default(self) -> bool:
        """Whether this is the scenario that the program opens with, evolving live."""
        return self.session.scenario == DEFAULT and not self.session.search

    @property
    def can_crowd(self) -> bool:
        return self.is_default and self.run.settings.population < CROWDED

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
        run, self.learning, self.older_copy = self.run, None, None
        self.camera, self.examiner = Camera(run.world.size), Examiner(run.species[0].settings)
        self.births = {one.settings.species: Births(one.ga) for one in run.species}
        if run.scenario.failures and not self.session.search:
            self.learning = Learning(run)
        self._told = {event for one in run.species for event in one.timeline.milestones.found}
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
            self.examiner, self.older_copy = Examiner(settings), None
        self.do(self.examiner.update)
        if self.learning:
            self.learning.update()
        for run in self.run.species:
            if self.run.species[1:] and self.examiner.scores:  # The Run tab has begun to score the eras.
                self.examiner.note_passed_rules(run)
            for milestone in run.timeline.milestones.found:
                if milestone not in self._told:
                    self._told.add(milestone)
                    self._tell(run.settings.species, milestone.text)

    def _tell(self, species: str, milestone: str) -> None:
        """A milestone must not hide another notice. The Story tab lists it too."""
        offers = {STOPPED_DYING: f". N continues with {CROWDED} UFOs"} if self.can_crowd else {}
        if self.is_default:
            offers[PARKED] = (
                f", which is the right answer here. In the {AFTER_DEFAULT} it is not: Tab goes there"
            )
        if not self.notice.is_showing or self.notice.text.startswith("Milestone"):
            self.notify(f"Milestone{species and f' ({species})'}: {milestone}{offers.get(milestone, '')}")

    def close(self) -> None:
        self.running = False
        self.examiner.close()
        if self.mending:
            self.mending.job.cancel()
            self.mending.job.wait()
        self.session.close()
