"""How far a fleet that must stay alive has come: its score, beside that of a control that flies unseen."""

import time
from math import sqrt

from ufo_evo.runs.live import LiveRun

FIRST_SECONDS = 3  # Before this, too few UFOs have died to give a figure.
EVIDENCE_SECONDS = 20  # The two fleets are compared only after this long.
ENOUGH_DEATHS = 10
LARGEST_CONTROL = 2000  # A control with more UFOs than this would slow the window.
CONTROL_WORK = 0.001  # The most seconds that a frame spends on the control.
CONTROL_STEP = 500  # UFOs x ticks between two looks at the clock


class Learning:
    """The control is the same run, but every child gets a random brain. Its points are saved with the run."""

    def __init__(self, run: LiveRun) -> None:
        self.run, self._began = run, run.timeline.changed_at
        self.control = self._new_control()

    def _new_control(self) -> LiveRun | None:
        s = self.run.settings
        return LiveRun(s.replace(selection="none", frozen=False)) if s.population <= LARGEST_CONTROL else None

    @property
    def points(self) -> list[list[float]]:
        """Seconds, and the recent UFO-seconds per death. The last point is the present."""
        run = self.run
        present = [run.seconds, run.recent()[run.scenario.measures[0].key]]
        return [point for point in (*run.timeline.scores, present) if point[0] >= FIRST_SECONDS]

    def claim(self) -> str | None:
        """The score as a multiple of the control's. With few deaths, it is the least that they prove."""
        run, control, counts = self.run, self.run.timeline.control, self.run.recent_counts()
        if not control or control[-1][0] < self._began / run.settings.tick_rate + EVIDENCE_SECONDS:
            return None
        deaths, at_least = sum(counts[cause] for cause in run.scenario.failures), ""
        if deaths < ENOUGH_DEATHS:  # This is about the 95% upper bound of a Poisson count.
            deaths, at_least = deaths + 1 + 2 * sqrt(deaths + 1), "over "
        times = counts["ufo_seconds"] / deaths / control[-1][1]
        return f"{at_least}{times:,.{1 if times < 10 else 0}f} x what luck gives"

    def update(self) -> None:
        """Called in each frame. A control that is flown again adds nothing until it has caught up."""
        run, stop, points = self.run, time.perf_counter() + CONTROL_WORK, self.run.timeline.control
        if self._began != run.timeline.changed_at:  # Luck learns nothing, so it can simply start again.
            self.control, self._began = self._new_control(), run.timeline.changed_at
        control, began = self.control, self._began / run.settings.tick_rate
        while control and (behind := run.ticks - self._began - control.ticks) > 0:
            control.advance(min(behind, max(CONTROL_STEP // run.settings.population, 1)))
            for seconds, score in control.timeline.scores:
                if seconds >= FIRST_SECONDS and (not points or began + seconds > points[-1][0]):
                    points.append([began + seconds, score])
            control.timeline.scores.clear()
            if time.perf_counter() > stop:
                break
