"""The table, the CSV file and the chart that compare and tournament leave in a folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ufo_evo.errors import InputError
from ufo_evo.store.files import LOGS, claim_name, csv_text, write_text
from ufo_evo.store.layout import check_output, existing

VERSION = 1
TABLE, RESULTS, CHART = "table.txt", "results.csv", "chart.png"


def claim_results(out: Path | None, command: str) -> Path:
    """Returns `out`, or else a new folder. A file that is in the way is refused before the long work."""
    out = out or claim_name(LOGS, command, "", Path.mkdir)
    if taken := existing(out, TABLE, RESULTS, CHART):
        raise InputError(f"{out}: it holds results already ({taken[0]}); choose another --out")
    check_output(out / RESULTS)
    return out


def write_results(out: Path, table: str, rows: Sequence[Mapping[str, Any]]) -> None:
    write_text(out / TABLE, table + "\n")
    lines = [[*row.values(), VERSION] for row in rows]
    write_text(out / RESULTS, csv_text([[*rows[0], "format_version"], *lines]))
