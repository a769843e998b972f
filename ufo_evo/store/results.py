"""The folder for the table, the CSV and the chart of a comparison or a tournament."""

import os
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.store.files import LOGS, check_writable, claim_name
from ufo_evo.store.layout import refuse_to_replace

TABLE, RESULTS, CHART = FILES = "table.txt", "results.csv", "chart.png"


def claim_results(out: Path | None, command: str, noun: str, *inputs: str | Path | None) -> Path:
    """`out`, or else a new folder. It is refused now, before the long work, if a file is in the way."""
    out = out or claim_name(LOGS, command, "", Path.mkdir)
    for name in FILES:
        refuse_to_replace(out / name, *inputs)
    check_writable(out / RESULTS)
    if taken := [name for name in FILES if os.path.lexists(out / name)]:
        raise InputError(f"{out}: it holds a {noun} already ({taken[0]}); choose another --out")
    return out
