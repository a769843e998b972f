"""What a run's folder, or a bare ga_log.txt, has to say."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ufo_evo.history import Mark
from ufo_evo.store.layout import EVENTS, GA_LOG, HISTORY
from ufo_evo.store.logs import read_events, read_ga_log, read_history


@dataclass
class Report:
    runs: list[dict[int, float]]
    """The pool average by generation, for each run in the log."""
    history: dict[str, list[float]] = field(default_factory=dict)
    marks: list[Mark] = field(default_factory=list)

    @classmethod
    def read(cls, path: Path) -> "Report":
        if not path.is_dir():
            return cls(read_ga_log(path))
        return cls(
            read_ga_log(path / GA_LOG),
            read_history(path / HISTORY) if (path / HISTORY).exists() else {},
            read_events(path / EVENTS) if (path / EVENTS).exists() else [],
        )

    @property
    def recent_columns(self) -> list[str]:
        return [key for key in self.history if key.startswith("recent_")]

    def as_dict(self) -> dict[str, Any]:
        return {
            "format_version": 1,
            "runs": [
                {
                    "generations": max(run),
                    "first": run[min(run)],
                    "last": run[max(run)],
                    "highest": max(run.values()),
                }
                for run in self.runs
            ],
            "last_generation": {key: column[-1] for key, column in self.history.items()},
            "events": [mark._asdict() for mark in self.marks],
        }
