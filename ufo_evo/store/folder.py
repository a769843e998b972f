"""A run's folder: claims it, keeps its files up to date, and makes sure that only one process does."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Self

import numpy as np
from filelock import FileLock, Timeout

from ufo_evo.errors import InputError, quoted
from ufo_evo.evolution.custom import Custom
from ufo_evo.jobs import Stopped
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.settings import Settings
from ufo_evo.store import files
from ufo_evo.store.brain import Brain, world_of
from ufo_evo.store.checkpoint import write_checkpoint
from ufo_evo.store.config import Setup, config_text
from ufo_evo.store.logs import LOGS_OF_A_RUN, ga_log_line, history_line, lineage_text, log_text

CHECKPOINT_SECONDS = 5.0
CHECKPOINT_SHARE = 0.005  # Checkpoints take at most this share of the time, so a huge fleet has fewer.
GRACE_SECONDS = 2.0
Saves = list[Callable[[], object]]
Defer = Callable[[Callable[[], Brain], Callable[[Brain], None]], None]


def after_grace(is_asked_to_stop: Callable[[], bool]) -> Callable[[], bool]:
    """Returns a `Run.should_stop` that waits GRACE_SECONDS, so that a quick validation is still saved."""
    first_asked = cache(time.monotonic)
    return lambda: is_asked_to_stop() and first_asked() + GRACE_SECONDS <= time.monotonic()


class RunFolder:
    """Claimed at once, so that bad input is refused before anything compiles. `start` makes the run."""

    setup: Setup
    build: Callable[[int | None], Run]
    run: Run

    def __init__(self, path: Path) -> None:
        self.path = path
        self._shared_log: Path | None = None
        self._shared_until = 0
        self.warning: str | None = None
        self.drawing: str | None = None
        """What this process last wrote to drawing.txt."""
        self._written: Settings | None = None
        self._whole_logs: set[Path] = set()
        self._own_functions: list[str] = []
        self._due = 0.0
        self._failure: str | None = None
        self.champions: dict[str, Brain] = {}
        """The champions that this process last saved, by species."""
        self.on_disk: dict[str, Brain] = {}
        """What each species' champion.json holds, whoever wrote it."""
        self._backed_up: set[bytes] = set()
        self.defer: Defer = lambda work, then: then(work())
        """How the champion is worked out. The window does that in another thread."""
        self.is_disposable = False
        """True if this process made and named the folder, and the user has not yet used the run."""
        self._lock = FileLock(path / files.LOCK, timeout=0, thread_local=False)
        with files.writing(path):
            path.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise InputError(
                    f"{path}: another ufo_evo is running here; stop it, or use another folder"
                ) from None

    @classmethod
    def create(
        cls, setup: Setup, out: Path | None = None, custom: Custom | None = None, parent: Path = files.LOGS
    ) -> Self:
        """A folder for a new run: `out`, or else a new one in `parent`."""
        settings = (setup := setup.seeded()).settings
        maps = files.existing(out, files.MAP, files.DRAWING) if out else []
        if out and maps and settings.grid and not files.existing(out, *files.RUN_FILES):
            raise InputError(f"{out}: the run's map would replace its {maps[0]}; choose another --out")
        folder = cls(out or files.claim_name(parent, settings.scenario, "", Path.mkdir))
        places = ["", *(f"{name}/" for name in settings.evolving_species)]
        names = [place + name for place in places for name in files.RUN_FILES]
        if taken := files.existing(folder.path, *names):
            folder.release()
            raise InputError(
                f"{out}: it holds a run already ({taken[0]}); "
                f"choose another --out, or --resume {quoted(folder.path)}"
            )
        folder.is_disposable = out is None
        folder.begin_with(setup, custom)
        for brain in setup.brains:
            start = replace(brain, _world=world_of(settings))
            files.write_text(folder.place_of(brain.species) / files.START, start._as_json())
        folder._write_settings(settings)
        return folder

    def begin_with(self, setup: Setup, custom: Custom | None = None) -> None:
        self.setup, self._own_functions = setup, list(custom or ())
        self.build = partial(setup.make_run, custom)

    def place_of(self, species: str) -> Path:
        """The folder for a species' champion and logs."""
        return self.path / species if self.setup.settings.evolving_species else self.path

    @property
    def places(self) -> list[Path]:
        return [self.place_of(name) for name in self.setup.settings.evolving_species or ("",)]

    def start(self, jobs: int | None = None) -> Run:
        self.run = self.build(jobs)
        for run in self.run.species:
            run.on_generation = partial(self._append, self.place_of(run.settings.species))
        self._join_shared_log()
        self.save(with_test=False)
        return self.run

    def _join_shared_log(self) -> None:
        """A run in a folder that we named also appends to logs/ga_log.txt, as the original program does."""
        path = self.path.resolve()
        ours = path.parent.name == files.LOGS.name and re.fullmatch(r"\d{8}-[\d.]+-\w+", path.name)
        if ours and self.run.scenario.shares_log and self.run.settings.optimizer == "ga":
            self._shared_log = path.parent / files.GA_LOG
            with files.writing(self._shared_log):
                self._shared_log.open("a").close()
                # A resumed run repeats the generations since its checkpoint; they are in there already.
                own = path / files.GA_LOG
                if own.exists() and (lines := own.read_bytes().splitlines(keepends=True)):
                    has_last = lines[-1] in self._shared_log.read_bytes()
                    self._shared_until = len(lines) if has_last else len(lines) - 1

    def _append(self, place: Path, row: dict[str, float]) -> None:
        lines = {place / files.GA_LOG: ga_log_line(row), place / files.HISTORY: history_line(row)}
        if self._shared_log and row["generation"] > self._shared_until:
            lines[self._shared_log] = ga_log_line(row)
        for path, line in lines.items():
            try:
                with path.open("ab") as file:
                    file.write(line.encode())
            except OSError:  # this is the middle of a tick: the next `save` repairs it, or says why it cannot
                self._whole_logs.discard(path)

    def save_if_due(self) -> str | None:
        """Returns a notice if saving has begun to fail. It is tried again each time that it is due."""
        if time.monotonic() < self._due and not any(run.champions.due for run in self.run.species):
            return None
        known = self._failure
        try:
            self.save(with_test=False)
        except InputError as error:
            self._failure = str(error)
            return None if self._failure == known else f"{error}. The run goes on, and will try again."
        self._failure = None
        return None

    def save(self, with_test: bool = True) -> None:
        """Save every file that can be saved, and then raise for the first that could not.

        A periodic save must not test the champion, or the result would depend on the machine's speed.
        """
        self._due = time.monotonic() + CHECKPOINT_SECONDS
        failures = []
        saves: Saves = [
            lambda: self._write_settings(self.run.first_settings),
            self._save_checkpoint,
            self._save_drawing,
            *(partial(self._save_log, run, log) for run in self.run.species for log in LOGS_OF_A_RUN),
        ]
        if with_test:  # A large fleet's tree takes too long to write every few seconds.
            saves += [
                partial(self._save_lineage, run) for run in self.run.species if isinstance(run, LiveRun)
            ]
        champions: Saves = [partial(self.save_champion, run, with_test) for run in self.run.species]
        # The final test is slow, so it goes last. A periodic test goes first, as no checkpoint can hold it.
        for save in [*saves, *champions] if with_test else [*champions, *saves]:
            try:
                save()
            except InputError as error:
                failures.append(error)
        if failures:
            raise failures[0]

    def _save_checkpoint(self) -> None:
        began = time.monotonic()
        write_checkpoint(self.path, self.run)
        self._due = max(self._due, began + (time.monotonic() - began) / CHECKPOINT_SHARE)

    def _save_drawing(self) -> None:
        """Saves the map as the pencil has left it."""
        if (grid := self.run.settings.grid) != (self.drawing or self.run.first_settings.grid):
            self.back_up_edited_drawing(self.drawing or grid)
            files.write_text(self.path / files.DRAWING, grid)
            self.drawing = grid

    def back_up_edited_drawing(self, ours: str) -> Path | None:
        """Moves drawing.txt aside if it is not the map `ours`, and returns its new name."""
        path = self.path / files.DRAWING
        with files.writing(path):
            is_edited = path.exists() and path.read_bytes() != ours.encode()
            return path.replace(files.backup_name(path)) if is_edited else None

    def save_champion(self, run: Run, with_test: bool = True) -> Callable[[], Brain]:
        """Saves the champion of one species. Returns a cached function that gives that champion."""
        works = [Brain._champion_later(run, [test]) for test in run.champions.take_due()]
        last = cache(Brain._champion_later(run, run.tests_until_now() if with_test else [], not with_test))
        with suppress(Stopped):  # In a long test, the champion that was saved last stays.
            for work in works:
                self.defer(work, self._write_champion)
            self.defer(last, self._write_champion if with_test else self._write_if_new)
        return last

    def _write_if_new(self, brain: Brain) -> None:
        """A brain that has had no test of its own must not take the place of one that has."""
        old = self.on_disk.get(brain.species)
        is_kept = old and not old._is_stand_in and self.run.tests_champion
        if not (old and is_kept and (brain._is_stand_in or np.array_equal(brain.weights, old.weights))):
            self._write_champion(brain)

    def _write_champion(self, brain: Brain) -> None:
        """If the world has changed, the champion of the old one is kept as a backup first."""
        path, old = self.place_of(brain.species) / files.CHAMPION, self.on_disk.get(brain.species)
        self.champions[brain.species] = brain
        if old and not old._is_stand_in and old._is_of_another_world_than(brain) and path.exists():
            if old.weights.tobytes() not in self._backed_up:
                files.back_up(path)
            self._backed_up.add(old.weights.tobytes())
        files.write_text(path, brain._as_json())
        self.on_disk[brain.species] = brain

    def _save_log(self, run: Run, name: str) -> None:
        path = self.place_of(run.settings.species) / name
        if path not in self._whole_logs:
            files.write_text(path, log_text(name, run))
        if name in (files.GA_LOG, files.HISTORY):  # From now on, each generation appends its own line.
            self._whole_logs.add(path)

    def _save_lineage(self, run: LiveRun) -> None:
        files.write_text(self.place_of(run.settings.species) / files.LINEAGE, lineage_text(run))

    def _write_settings(self, first_settings: Settings) -> None:
        if first_settings.grid and not (self.path / files.MAP).exists():
            files.write_text(self.path / files.MAP, first_settings.grid)
        if first_settings != self._written:
            brain = files.START if (self.places[0] / files.START).exists() else None
            text = config_text(first_settings, brain, self._own_functions)
            files.write_text(self.path / files.SETTINGS, text)
            self._written = first_settings

    def release(self) -> None:
        self._lock.release()

    def discard(self) -> None:
        """Release the folder and remove it, unless it holds something that the run did not write."""
        self.release()
        with suppress(OSError):
            for place in dict.fromkeys([*self.places, self.path]):
                for name in (*files.RUN_FILES, files.MAP, files.LOCK):
                    (place / name).unlink(missing_ok=True)
                place.rmdir()

    def close(self, with_test: bool = True) -> None:
        try:
            if hasattr(self, "run"):
                self.save(with_test)
        finally:
            self.release()
