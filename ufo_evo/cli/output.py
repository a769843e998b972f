"""Output. Results go to stdout or to files. Progress goes to stderr, so that --json stays clean."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from textwrap import fill
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

from ufo_evo.errors import InputError
from ufo_evo.store.files import LOGS, check_output, claim_name, csv_text, existing, write_text

WIDTH = 100  # characters
VERSION = 1
TABLE, RESULTS, CHART = "table.txt", "results.csv", "chart.png"


def remark(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def progress_bar() -> Progress:
    columns = (
        BarColumn(20),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.description}", markup=False),
    )
    return Progress(*columns, console=Console(stderr=True), redirect_stdout=False, refresh_per_second=4)


def table_text(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Returns a Markdown table. It is never narrowed to fit the terminal, which would cut digits off."""
    table = Table(box=box.MARKDOWN, show_edge=False, pad_edge=False)
    for index, title in enumerate(header):
        table.add_column(title, justify="right" if index else "left")
    for row in rows:
        table.add_row(*row)
    console = Console(width=10_000, markup=False, emoji=False, color_system=None)
    with console.capture() as capture:
        console.print(table)
    return "\n".join(line.rstrip() for line in capture.get().splitlines())


def table_of_rows(rows: Sequence[Mapping[str, str]], width: float = WIDTH) -> str:
    """Returns a table whose titles are the keys of the first row. Later rows may lack some.

    Columns that would pass `width` go into another table, which repeats the first column.
    """

    def text(titles: list[str]) -> str:
        return table_text(titles, ([row.get(title, "") for title in titles] for row in rows))

    titles = list(rows[0])
    parts = [titles[:2]]
    for title in titles[2:]:
        if max(map(len, text([*parts[-1], title]).splitlines())) > width:
            parts.append(titles[:1])
        parts[-1].append(title)
    return "\n\n".join(map(text, parts))


def wrapped(text: str) -> str:
    """Breaks the lines of `text` that pass WIDTH, other than those of a table."""
    return "\n".join(
        line if " | " in line else fill(line, WIDTH, break_on_hyphens=False) for line in text.split("\n")
    )


def table_of_columns(columns: Mapping[str, Mapping[str, str]]) -> str:
    """Returns a table with a row for each key that the columns have."""
    first, *_ = columns.values()
    return table_text(["", *columns], ([key, *(one[key] for one in columns.values())] for key in first))


def claim_results(out: Path | None, command: str, *others: str) -> Path:
    """Returns `out`, or else a new folder. A file that is in the way is refused before the long work."""
    out = out or claim_name(LOGS, command, "", Path.mkdir)
    if taken := existing(out, TABLE, RESULTS, CHART, *others):
        raise InputError(f"{out}: it holds results already ({taken[0]}); choose another --out")
    check_output(out / RESULTS)
    return out


def write_results(out: Path, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
    write_text(out / TABLE, table + "\n")
    write_csv(out / RESULTS, rows[0], (row.values() for row in rows))


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    write_text(path, csv_text([[*header, "format_version"], *([*row, VERSION] for row in rows)]))
