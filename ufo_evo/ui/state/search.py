"""CMA-ES behind the window. Another process resumes the run's folder, as `train` would, and reports back.

A thread would share Python's lock with the drawing, and both would crawl.
"""

import time
from contextlib import closing, suppress
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.jobs import PATIENCE, Job, Report, ShouldStop, Stopped, Worker, cpu_count
from ufo_evo.runs.base import Run
from ufo_evo.store.brain import Brain
from ufo_evo.store.folder import RunFolder, after_grace
from ufo_evo.store.resume import resume

VALIDATION_SHARE = 0.2  # At most this share of the time goes to finding the brain to show.


class BackgroundSearch:
    def __init__(self, folder: RunFolder) -> None:
        """Takes over `folder`, which has been started."""
        self.path, self.best = folder.path, _best_so_far(folder.run)
        self.run = folder.run
        """This copy of the run does not evolve. Only its history is kept up to date."""
        self.is_on, self.ending = True, ""
        """`ending` says why the search is over, once it is."""
        folder.release()
        self._is_held = False
        self._job = Job(self._supervise)

    def _supervise(self, report: Report, should_stop: ShouldStop) -> None:
        def report_and_hold(message: object) -> None:
            report(message)
            while self._is_held and not should_stop():
                time.sleep(PATIENCE)

        worker, scenario = Worker(must_save=True), self.run.settings.scenario
        try:
            worker.run_once(report_and_hold, should_stop, _search, self.path, scenario)
        except InputError as error:
            report(error)

    def stop(self) -> None:
        """Stops the search, and waits until it has been saved."""
        self._job.cancel()
        self._job.wait()

    def update(self, is_paused: bool) -> str | None:
        """Reads the other process's messages, and returns a notice."""
        self._is_held, is_over, notice = is_paused or not self.is_on, self._job.wait(0), None
        for message in self._job.progress():
            if isinstance(message, dict):
                self.run.history.values.extend(message.values())
                self.run.ticks = message["ticks"]
            elif isinstance(message, Brain):
                self.best = max(self.best, message, key=lambda brain: brain._origin["fitness"])
            else:
                notice = str(message)
        if is_over and not self.ending:
            stopped = f"has stopped: {notice or 'its process ended'}"
            why = "has reached its limit" if self.run.progress >= 1 else stopped
            notice = self.ending = f"The search {why}. S saves its best brain, and R starts another."
        return notice


def _best_so_far(run: Run) -> Brain:
    """Tests for the best brain without making it the champion, which must not depend on the window."""
    test = run.champion_test()
    assert test
    best = test.winner(run.champions, run.should_stop)
    origin = {"seed": run.settings.seed, "generation": run.generation, "fitness": best.fitness}
    return Brain._of(run.settings, best.genome, origin)


def _search(report: Report, should_stop: ShouldStop, path: Path, scenario: str) -> None:
    """Runs in the other process. Passing `scenario` makes that process load a user's own world."""
    if should_stop():
        return
    with closing(resume(path, ("the window", {"scenario": scenario}))) as folder:
        run, due = folder.start(jobs=max(cpu_count() - 1, 1)), 0.0  # One core is the window's.
        run.should_stop = after_grace(should_stop)
        with suppress(Stopped):
            while run.progress < 1 and not should_stop():
                run.train_a_little()
                report(run.history[-1])
                if (began := time.monotonic()) >= due or run.progress >= 1:
                    report(_best_so_far(run))
                    due = began + (time.monotonic() - began) / VALIDATION_SHARE
                if notice := folder.save_if_due():
                    report(notice)
