"""The training loop, and what `evolve` adds to it: a progress line, a clean interrupt and a `Result`."""

import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from math import inf
from typing import TYPE_CHECKING

from ufo_evo.analysis.families import Families
from ufo_evo.analysis.report import Report
from ufo_evo.errors import InputError
from ufo_evo.jobs import Stopped
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.store.brain import Brain, HasChampion
from ufo_evo.store.folder import RunFolder, after_grace

if TYPE_CHECKING:  # it is slow to load
    from matplotlib.figure import Figure

QUIET_SECONDS, REFRESH_SECONDS = 2.0, 0.5  # before the progress line shows, and between its updates
PAUSE_SECONDS = 1.0  # after an interrupt, so that a second can stop a loop of runs


def train_in_steps(run: Run, folder: RunFolder | None, must_stop: Callable[[], bool]) -> Iterator[str | None]:
    """Trains until the budget is spent. Yields after each step: a notice if saving has begun to fail."""
    should_stop = after_grace(must_stop)
    for one in run.species:
        one.should_stop, one.is_hurried = should_stop, must_stop
    with suppress(Stopped):
        while run.progress < 1 and not must_stop():
            run.train_a_little()
            yield folder.save_if_due() if folder else None


@contextmanager
def noted_interrupts() -> Iterator[list[int]]:
    """Notes the first Ctrl-C in the list, and raises at the second, unless the caller has a handler."""
    interrupts: list[int] = []

    def note(number: int, frame: object) -> None:
        interrupts.append(number)
        if len(interrupts) > 1:
            raise KeyboardInterrupt

    with ExitStack() as cleanup:
        is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if is_usual and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, note)
            cleanup.callback(signal.signal, signal.SIGINT, signal.default_int_handler)
        yield interrupts


def _is_watched() -> bool:
    """Whether stderr is a terminal, or a notebook's stream, which handles a carriage return too."""
    return bool(sys.stderr) and (sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel"))


class ProgressLine:
    """Shows the progress as plain text, because rich's bar would need widgets in a notebook."""

    def __init__(self, run: Run, wanted: bool | None) -> None:
        """If `wanted` is None, it shows once the run proves long, and only where someone is watching."""
        self.run, self._began, self._width = run, time.monotonic(), 0
        self._due = self._began if wanted else inf
        if wanted is None and _is_watched():
            self._due = self._began + QUIET_SECONDS

    def update(self) -> None:
        if (now := time.monotonic()) >= self._due:
            self._due, done = now + REFRESH_SECONDS, self.run.progress
            self._write(f", about {(now - self._began) * (1 / done - 1):,.0f} s left" if 0 < done < 1 else "")

    def close(self) -> None:
        """Leave the last figures standing, and end the line. A later `update` begins another."""
        if self._width:
            self._write("", end="\n")
            self._width = 0

    def _write(self, tail: str, end: str = "") -> None:
        run = self.run
        text = (
            f"evolve: {int(100 * min(run.progress, 1))}%, generation {run.generation:,}, "
            f"pool average {run.pool_average:,.2f}{tail}"
        )
        self._width = max(self._width, len(text))
        print(f"\r{text:<{self._width}}", end=end, file=sys.stderr, flush=True)


def _warn(text: str | None) -> None:
    if text:  # The stack level makes the warning point at the caller of `evolve`.
        warnings.warn(f"evolve: {text}", RuntimeWarning, stacklevel=4)


@dataclass(frozen=True, repr=False)
class Result(HasChampion):
    """What `evolve` returns. A function that takes a brain takes this too, and uses its champion."""

    seed: int
    history: list[dict[str, float]]
    """A row for each generation, with the columns of history.csv."""
    final: dict[str, float] = field(default_factory=dict, kw_only=True)
    """The same figures as the run ended, which may be long after its last generation did."""
    interrupted: bool = field(default=False, kw_only=True)
    _families: Families | None = field(default=None, kw_only=True, compare=False)

    def __repr__(self) -> str:
        return f"<Result of {self._summary()}>"

    def _summary(self) -> str:
        count = "1 generation" if len(self.history) == 1 else f"{len(self.history):,} generations"
        title = self.champion.scenario if self.species else self.champion._title
        text = f"{title}, seed {self.seed}: {count}"
        return f"{text}, interrupted" if self.interrupted else text

    def chart(self) -> "Figure":
        """What `report` draws, as a new figure that pyplot knows nothing of."""
        from ufo_evo.analysis.charts import draw_report

        reports = {name: one._report() for name, one in (self.species or {"": self}).items()}
        return draw_report(reports, self._summary())

    def _report(self) -> Report:
        columns = {key: [row[key] for row in self.history] for key in self.history[0]} if self.history else {}
        averages = {int(row["generation"]): row["pool_average"] for row in self.history}
        return Report([averages], columns, measures=self.champion._scenario.measures, families=self._families)


def train(run: Run, folder: RunFolder | None, interrupts: list[int], progress: bool | None) -> Result:
    is_cut, champions = False, dict[str, Brain]()
    try:
        with closing(ProgressLine(run, progress)) as line:
            for notice in train_in_steps(run, folder, lambda: is_cut or bool(interrupts)):
                line.update()
                if notice:
                    line.close()
                    _warn(notice)
    except KeyboardInterrupt:  # perhaps in the middle of a tick, which no checkpoint may hold
        is_cut = True
    except InputError:  # in the user's own world, whose tick has changed nothing
        if folder and run.scenario.code_digest:
            with suppress(InputError):
                folder.save(with_test=False)
        raise
    with suppress(Stopped, KeyboardInterrupt):
        if folder:
            folder.champions = champions  # Forget earlier saves, so that none is taken for the final one.
            try:
                for one in run.species if is_cut else ():
                    folder.save_champion(one)
                if not is_cut:
                    folder.save()
            except InputError as error:  # To raise it would lose the result too.
                _warn(str(error))
        for one in run.species:
            if one.settings.species not in champions and len(interrupts) < 2:
                champions[one.settings.species] = _champion_or_stand_in(one)
    if len(interrupts) > 1:
        raise KeyboardInterrupt

    is_interrupted = is_cut or bool(interrupts) or len(champions) < len(run.species)
    again = " Interrupt again at once to stop the program." if interrupts else ""
    interrupted = f"Interrupted at generation {run.generation:,}, so the result is unfinished.{again}"
    _warn(interrupted if is_interrupted else run.shortfall())
    if interrupts:
        time.sleep(PAUSE_SECONDS)
    results = {one.settings.species: _result(one, champions, is_interrupted) for one in run.species}
    return replace(results[run.settings.species], species=results if run.species[1:] else {})


def _champion_or_stand_in(run: Run) -> Brain:
    """A mistake in the user's world that only the test meets must not lose the result."""
    try:
        return Brain._champion_later(run, run.tests_until_now())()
    except InputError as error:
        _warn(f"The champion could not be tested. {error}")
        return Brain._champion_later(run, [], is_quick=True)()


def _result(run: Run, champions: dict[str, Brain], is_interrupted: bool) -> Result:
    origin = {"seed": run.settings.seed, "generation": run.generation, "fitness": None}
    champion = champions.get(run.settings.species) or Brain._of(run.settings, run.best_at_hand(), origin)
    seed, history = run.settings.seed or 0, list(run.history.rows())
    families = Families.of(run) if isinstance(run, LiveRun) else None
    return Result(
        champion, seed, history, final=run.present_row(), interrupted=is_interrupted, _families=families
    )
