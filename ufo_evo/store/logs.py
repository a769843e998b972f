"""ga_log.txt, in the original program's format, and the CSV files beside it."""

import csv
import re
from collections.abc import Mapping
from contextlib import suppress
from math import isfinite
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.history import COLUMNS, Event
from ufo_evo.reading import read_text
from ufo_evo.runs.base import Run
from ufo_evo.runs.live import LiveRun
from ufo_evo.store.files import EVENTS, FINAL, GA_LOG, HISTORY, check_version, csv_text

VERSION = 1
MAX_MEGABYTES = 200
LOGS_OF_A_RUN = (EVENTS, GA_LOG, HISTORY, FINAL)
LINEAGE_COLUMNS: tuple[object, ...] = (
    "id", "ancestor_list", "origin_time", "destruction_time", "family", "depth", "mother", "father",
    "mutated", "fitness", "ending", "format_version",
)  # fmt: skip
LOG_LINE = re.compile(r"(\d{1,12})\s*:\s*([-+]?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)", re.ASCII)


def ga_log_line(row: Mapping[str, float]) -> str:
    return f"{row['generation']}: {row['pool_average']:.6f}\n"


def history_line(row: Mapping[str, float]) -> str:
    return ",".join(str(round(value, 6)) for value in row.values()) + f",{VERSION}\n"


def log_text(name: str, run: Run) -> str:
    """Returns the whole text of one of the `LOGS_OF_A_RUN`."""
    history = run.history
    if name == GA_LOG:
        return "".join(map(ga_log_line, history.rows()))
    if name == EVENTS:
        events = [(*event, VERSION) for event in history.events]
        return csv_text([("tick", "generation", "event", "format_version"), *events])
    rows = history.rows() if name == HISTORY else filter(None, [run.present_row()])
    return csv_text([(*history.columns, "format_version")]) + "".join(map(history_line, rows))


def lineage_text(run: LiveRun) -> str:
    """The family tree in the ALife data standard's format. Times are in simulated seconds.

    Most tools take only one tree, so the founders hang from a root with the id 0, which is no UFO.
    """
    rate = run.settings.tick_rate
    began = round(run.lineage.began / rate, 3)
    rows = [LINEAGE_COLUMNS, (0, "[none]", began, began, *[""] * (len(LINEAGE_COLUMNS) - 5), VERSION)]
    for life in run.lineage.tree():
        one, died = life.individual, round(life.died / rate, 3) if life.ending else ""
        standard = one.serial, f"[{life.ancestor}]", round(life.born / rate, 3), died
        birth = one.family, life.depth, *(parent or "" for parent in one.parents), int(one.mutated)
        rows.append((*standard, *birth, round(one.fitness, 6), life.ending, VERSION))
    return csv_text(rows)


def read_ga_log(path: Path) -> list[dict[int, float]]:
    """The pool average by generation, for each run in the file. A run ends where the count starts over."""
    runs: list[dict[int, float]] = []
    last = 0
    for number, line in enumerate(read_text(path, MAX_MEGABYTES).split("\n"), 1):
        if not line.strip():
            continue
        match = LOG_LINE.fullmatch(line.strip())
        if not match or not isfinite(float(match[2])):
            raise InputError(
                f"{path}: line {number} is {line!r:.40}; mend or remove it: lines read `12: 14.204394`"
            )
        if not runs or int(match[1]) <= last:
            runs.append({})
        last = int(match[1])
        runs[-1][last] = float(match[2])
    return runs


def _read_csv(path: Path, *needed: str) -> list[dict[str, str]]:
    lines = [line for line in read_text(path, MAX_MEGABYTES).split("\n") if line.strip(", \t")]
    try:
        reader = csv.DictReader(lines, restval="", skipinitialspace=True)
        rows = list(reader)
    except csv.Error as error:
        raise InputError(f"{path}: this is not CSV ({error}); --resume writes it anew") from None
    if missing := [key for key in (*needed, "format_version") if key not in (reader.fieldnames or ())]:
        raise InputError(
            f"{path}: the column {missing[0]} is missing; save it with commas, or --resume writes it anew"
        )
    for version in {row.pop("format_version").strip() for row in rows} - {""}:
        check_version(path, _number(path, "format_version", version), VERSION)
    return rows


def _number(path: Path, key: str, text: str) -> float:
    with suppress(TypeError, ValueError):
        if isfinite(value := float(text)):
            return value
    raise InputError(f"{path}: {key} cannot be {text!r:.40}; use a number, or --resume writes the file anew")


def read_history(path: Path) -> dict[str, list[float]]:
    """Our columns of history.csv by name. Any that a user has added are left alone."""
    rows = _read_csv(path, *COLUMNS)
    keys = [*COLUMNS, *(key for key in rows[0] if str(key).startswith("recent_"))] if rows else []
    return {key: [_number(path, key, row[key]) for row in rows] for key in keys}


def read_events(path: Path) -> list[Event]:
    events = []
    for row in _read_csv(path, "tick", "generation", "event"):
        tick, generation = (int(_number(path, key, row[key])) for key in ("tick", "generation"))
        events.append(Event(tick, generation, row["event"]))
    return events
