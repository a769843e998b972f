"""The state being shown: a run, and how the user is looking at it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.classic import Classic
from ufo_evo.scenarios.mapped import MapSettings
from ufo_evo.store.config import Setup
from ufo_evo.ui.camera import Camera, Point
from ufo_evo.ui.interactions.follower import Follower
from ufo_evo.ui.interactions.player import Player, PlayerControls
from ufo_evo.ui.looks import look_of
from ufo_evo.ui.state.birth_inspector import BirthInspector
from ufo_evo.ui.state.brain_list import BrainList
from ufo_evo.ui.state.examiner import Examiner
from ufo_evo.ui.state.learning import Learning
from ufo_evo.ui.state.mending import Mending
from ufo_evo.ui.state.mode import Mode
from ufo_evo.ui.state.notice import Notice
from ufo_evo.ui.state.pacer import Pacer
from ufo_evo.ui.state.pencil import Pencil
from ufo_evo.ui.state.progress import Progress
from ufo_evo.ui.state.session import Session

FIRST_TAB, PENCIL_TAB = "Run", "Draw"
FASTEST_EFFECTS = 30  # times real time; above it, minutes of deaths would be on the screen at once
CROWDED = 200  # UFOs: the next challenge for a fleet that has stopped dying


class State:
    camera: Camera
    follower: Follower | None
    mode: Mode | None
    brain_list: BrainList | None
    learning: Learning | None
    progress: list[Progress]
    birth_inspector: BirthInspector

    def __init__(
        self, session: Session, seconds: float | None = None, generations: int | None = None
    ) -> None:
        """`running` turns false at `seconds` or `generations`."""
        self.session, self._pacer = session, Pacer()
        self.last_second, self.last_generation = seconds, generations
        self.ui_scale = self.run.settings.ui_scale
        self.running, self.shows_help, self.shows_field = True, False, True
        self.is_muted = self.shows_all_scenarios = False
        self.levels_won: set[tuple[str, str]] = set()
        self.tab, self.notice = FIRST_TAB, Notice()
        self.player: Player | None = None
        self.pencil = Pencil()
        self.examiner: Examiner | None = None
        self.mending: Mending | None = None
        self.on_deaths: Callable[[list[int]], None] = lambda seats: None
        self._zoom_before_following = 1.0
        self._milestones: dict[Path, dict[str, float]] = defaultdict(dict)  # by run, for when it is back
        self._show_run()

    @property
    def run(self) -> LiveRun:
        return self.session.run

    @property
    def pacer(self) -> Pacer:
        return self.mode.pacer if self.mode else self._pacer

    @property
    def player_controls(self) -> PlayerControls | None:
        """The controls of whatever the user is flying, in a mode or in the run."""
        flier = self.mode or self.player
        return flier.player_controls if flier else None

    @property
    def shows_birth(self) -> bool:
        return self.birth_inspector.is_open and bool(self.follower)

    @property
    def has_something_open(self) -> bool:
        """True if something is shown over the arena, or in its place."""
        return self.is_drawing or self.shows_birth or bool(self.mode or self.brain_list)

    @property
    def shows_clones(self) -> bool:
        """True if the fleet is frozen clones of one brain, so that there is no fittest to point out."""
        return self.run.settings.frozen and self.run.ga.founder is not None and not self.run.ga.pool.members

    @property
    def shows_exam(self) -> bool:
        """False while drawing, since each stroke would start the exam anew."""
        return self.shows_clones and not self.session.search and not self.is_drawing

    @property
    def can_breed(self) -> bool:
        return self.run.world.generational and not self.session.search and not self.mode

    @property
    def can_crowd(self) -> bool:
        return bool(self.learning) and self.run.settings.population < CROWDED

    @property
    def has_map(self) -> bool:
        return isinstance(self.run.settings, MapSettings)

    @property
    def is_drawing(self) -> bool:
        return self.tab == PENCIL_TAB and not self.follower and not self.mode and not self.brain_list

    @property
    def awaits_a_track(self) -> bool:
        """True for a new run on solid wall. It waits, or its craft would be rewarded for going nowhere."""
        return self.is_drawing and not self.run.ticks and "." not in MapSettings.of(self.run.settings).map

    @property
    def can_go_back(self) -> bool:
        return bool(self.session.left[self.session.scenario])

    @contextmanager
    def changing_run(self) -> Iterator[Session]:
        """Lets the block change the session's run, and then shows whichever run it has."""
        self.land()  # a saved run has no seat for the player
        yield self.session
        self._show_run()

    def begin(self, setup: Setup, discard: bool = False) -> None:
        """Saves or discards this run, and shows a new one."""
        with self.changing_run() as session:
            session.begin(setup, discard)

    def _show_run(self) -> None:
        self.camera = Camera(self.run.world.size)
        self.follower = self.mode = self.brain_list = None
        self._birth_inspectors = {run.settings.species: BirthInspector(run) for run in self.run.species}
        self.pencil.sketch = self.learning = None
        self.progress = []
        self.show_species(self.run.settings.species)
        if self.run.scenario is Classic and not self.session.search:
            self.learning = Learning(self.run, self._milestones[self.session.folder.path])
        if self.is_drawing and not self.has_map:
            self.tab = FIRST_TAB

    def show_species(self, name: str) -> None:
        """The panels, the inspector and the keys are for one species at a time."""
        if self.follower:
            self.follow(None)
        for run in self.run.species:
            run.on_deaths = None
            if run.settings.species == name:
                self.session.run, run.on_deaths = run, self._note_deaths
        self.birth_inspector = self._birth_inspectors[name]

    def cell_at(self, point: Point) -> complex:
        """From window pixels to the map's cells, as x + yj."""
        return complex(*self.camera.to_world(point)) / MapSettings.of(self.run.settings).cell_side

    def clear_arena(self) -> None:
        """Closes everything but the run itself."""
        self.land()
        self.follow(None)
        self.mode = self.brain_list = None

    def close_birth(self) -> None:
        self.birth_inspector.is_open, self.birth_inspector.awaited = False, None
        if self.birth_inspector.chose_the_child:
            self.follow(None)

    def land(self) -> None:
        if self.player:
            self.player.land()
            self.player = None

    def do(self, command: Callable[[], str | None]) -> None:
        """Carry out a command and show its notice. Bad input is a notice too, and the run goes on."""
        try:
            self.notify(command())
        except InputError as error:
            self.notify(str(error), is_urgent=True)

    @contextmanager
    def pausing_on_mistakes(self) -> Iterator[None]:
        """Pauses on an error in a user's own world. The notice stays until another takes its place."""
        try:
            yield
        except InputError as error:
            text = f"{error}. The file is read only at the start, so then quit and --resume"
            self.pacer.paused, self.notice = True, Notice(text, True, inf)
            self.session.broken = self.session.folder.run

    def notify(self, text: str | None, is_urgent: bool = False) -> None:
        if text:
            self.notice = Notice.from_now(text, is_urgent)

    def dismiss_notice(self) -> None:
        self.notice = Notice()

    def advance(self, ticks: int) -> None:
        if self.mode:  # a player cannot steer behind the help page
            return None if self.shows_help and self.player_controls else self.mode.advance(ticks)
        if self.awaits_a_track:
            return
        run, search = self.run, self.session.search
        until = inf if self.last_second is None or search else run.settings.ticks(self.last_second)
        if search:  # which stops by itself
            is_over = bool(search.ending) and (self.last_second, self.last_generation) != (None, None)
        else:
            is_over = run.ticks >= until or (
                self.last_generation is not None and run.generation >= self.last_generation
            )
        ticks = int(min(ticks, until - run.ticks))
        if is_over:
            self.running = False
        elif self.player:
            for _ in range(ticks):
                self.player.advance(self.last_generation)
        else:
            self._advance_run(run.ticks + ticks)
        for inspector in self._birth_inspectors.values():
            inspector.forget_the_dead()

    def _advance_run(self, until: int) -> None:
        """Advances to tick `until`; in steps while a birth is awaited or a UFO's last seconds are kept."""
        run, births = self.run, self.birth_inspector
        while run.ticks < until and run.generation != self.last_generation:
            ticks = 1 if births.awaited is not None else until - run.ticks
            if self.follower and self.follower.recorder:
                ticks = min(self.follower.recorder.ticks_until_due, ticks)
            run.advance(ticks, self.last_generation)
            self._look_for_failure()
            if (seat := births.awaited_child()) is not None:
                self.follow(seat)
                self.pacer.paused, births.step = True, 1
                return self.dismiss_notice()

    def _look_for_failure(self) -> None:
        if self.follower and (failure_clip := self.follower.watch()):
            self.notify(f"#{self.follower.serial} {failure_clip.what}. M retrains its brain to avoid that")

    def follow(self, seat: int | None) -> None:
        if self.follower and seat is None:
            self.camera.zoom = self._zoom_before_following
            self.camera.keep_to_arena()
        elif not self.follower:
            self._zoom_before_following = self.camera.zoom
        kind, births = look_of(self.run.scenario).follower, self.birth_inspector.births
        self.follower = None if seat is None else kind(self.run.world, self.camera, seat, births)
        self.birth_inspector.awaited = None
        if self.follower:
            self.mode = self.brain_list = None
        else:
            self.birth_inspector.is_open = False

    def stop_workers(self) -> None:
        self.running = False
        if self.examiner:
            self.examiner.stop()
        if self.mending:
            self.mending.worker.kill()

    def _note_deaths(self, seats: list[int]) -> None:
        if self.pacer.speed <= FASTEST_EFFECTS:
            self.on_deaths(seats)
        if self.learning:
            self.learning.note_deaths(seats)
        if self.follower:
            self.follower.note_deaths(seats)
            self._look_for_failure()
        if self.player and self.player.seat in seats:
            self.notify(self.player.death_notice(), is_urgent=True)
