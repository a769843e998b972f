"""Output. Results go to stdout; progress and remarks go to stderr, so that --json stays clean."""

import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.table import Table

from ufo_evo.analysis.statistics import Interval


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


def interval_text(interval: Interval, decimals: int) -> str:
    low, high = interval
    if low is None:
        return "too few to tell"
    return f"{low:,.{decimals}f} " + ("or more" if high is None else f"to {high:,.{decimals}f}")
