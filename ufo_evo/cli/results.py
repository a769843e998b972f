"""The table, the CSV file and the chart that compare and tournament leave in a folder."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ufo_evo.errors import InputError
from ufo_evo.store.files import LOGS, claim_name, csv_text, write_text
from ufo_evo.store.layout import check_output, existing

VERSION = 1
TABLE, RESULTS, CHART = "table.txt", "results.csv", "chart.png"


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
