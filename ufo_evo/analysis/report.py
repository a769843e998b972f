"""Reads a run's folder, or a bare ga_log.txt, for `report`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ufo_evo.analysis.families import Families
from ufo_evo.errors import InputError
from ufo_evo.history import Event
from ufo_evo.runs.live import LiveRun
from ufo_evo.scenario import CRASHED, FINISHED, LIFE, REWARD, Measure
from ufo_evo.store.brain import read_brain_file
from ufo_evo.store.checkpoint import read_checkpoint, stored_measures, stored_story
from ufo_evo.store.files import CHAMPION, EVENTS, FINAL, GA_LOG, HISTORY, is_species_folder, of_each_species
from ufo_evo.store.logs import read_events, read_ga_log, read_history


@dataclass
class Report:
    runs: list[dict[int, float]]
    """The pool average by generation, for each run in the log."""
    history: dict[str, list[float]] = field(default_factory=dict)
    final: dict[str, float] = field(default_factory=dict)
    """The history's columns as the run ended."""
    events: list[Event] = field(default_factory=list)
    champion_fitness: float | None = None
    """From champion.json. The history's best is the pool's, which holds only lives that have ended."""
    measures: Sequence[Measure] = ()
    """Those of its scenario, if that is known."""
    families: Families | None = None
    milestones: list[Event] = field(default_factory=list)

    @classmethod
    def read_each(cls, path: Path) -> dict[str, "Report"]:
        """A report for each species in a run's folder, or else one under the name ""."""
        logs = of_each_species(path / GA_LOG)
        if logs == [path / GA_LOG]:
            return {"": cls.read(path)}
        return {log.parent.name: cls.read(log.parent) for log in logs}

    @classmethod
    def read(cls, path: Path) -> "Report":
        log = path / GA_LOG if path.is_dir() else path
        if not (runs := read_ga_log(log)):
            raise InputError(f"{log}: it holds no generation. {_why_none(log)}")
        folder, species = (path.parent, path.name) if is_species_folder(path) else (path, "")
        census, milestones = stored_story(folder, species)
        report = cls(runs, measures=stored_measures(folder), milestones=milestones)
        report.families = Families(*census) if census else None
        if (path / HISTORY).exists():
            report.history = read_history(path / HISTORY)
        final = read_history(path / FINAL) if (path / FINAL).exists() else {}
        if final and final["ticks"] >= report.history.get("ticks", [])[-1:]:  # After a kill, it may be older.
            report.final = {key: column[-1] for key, column in final.items()}
        if (path / EVENTS).exists():
            report.events = read_events(path / EVENTS)
        with suppress(InputError):  # the logs are worth a report without it
            report.champion_fitness = read_brain_file(path / CHAMPION).origin.get("fitness")
        return report

    @property
    def recent_columns(self) -> list[str]:
        return [key for key in self.history if key.startswith("recent_")]

    def measure_in(self, column: str) -> Measure | None:
        """The measure that a column of history.csv holds, if it holds one."""
        return next((one for one in self.measures if column == f"recent_{one.key}"), None)

    def title_of(self, column: str) -> str:
        if measure := self.measure_in(column):
            return f"{measure.label} (recent)"
        return column.replace("best_fitness", "best fitness in the pool").replace("_", " ").capitalize()

    @property
    def charted_columns(self) -> list[str]:
        """The first two measures, and all that a user's world counts itself."""
        usual, keys = {f"recent_{one.key}" for one in (REWARD, LIFE, CRASHED, FINISHED)}, self.recent_columns
        own = [key for key in keys if key not in usual] if usual <= {*keys} else []
        return [*dict.fromkeys([*keys[:2], *own, "diversity"])] if self.history else []

    def as_dict(self) -> dict[str, Any]:
        runs = []
        for run in self.runs:
            ends = {"first": run[min(run)], "last": run[max(run)]}
            runs.append({"generations": max(run), **ends, "highest": max(run.values())})
        return {
            "format_version": 1,
            "runs": runs,
            "last_generation": {key: column[-1] for key, column in self.history.items()},
            "final": self.final,
            "champion_fitness": self.champion_fitness,
            "events": [event._asdict() for event in self.events],
            "milestones": [event._asdict() for event in self.milestones],
        }


def _why_none(log: Path) -> str:
    with suppress(InputError):
        run = read_checkpoint(log.parent).revive() if log.name == GA_LOG else None
        if run and run.generation:
            return "Its run has some; --resume writes the file anew."
        if isinstance(run, LiveRun):
            return run.wait().advice().text(in_window=False)
    return "Its run stopped before the first, too few UFOs died, or evolution was off; train says which."


def counts_behind(row: Mapping[str, float], measures: Sequence[Measure]) -> dict[str, float]:
    """Guesses which counters were 0, since a history's row lacks them: a counter is 0 if its rate is."""
    rates = {key.removeprefix("recent_").partition("_per_")[0]: row[key] for key in row}
    return {measure.per: rates.get(measure.per, 1) for measure in measures}
