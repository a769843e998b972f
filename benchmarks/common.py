"""What the benchmarks share."""

import json
import os
import subprocess
import sys
from tempfile import TemporaryDirectory
from typing import Any

from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios import make_settings


def live_run(**values: Any) -> LiveRun:
    run = LiveRun(make_settings(("the benchmark", {"seed": 1} | values)))
    run.warm_up()
    return run


def train(**flags: Any) -> dict[str, Any]:
    """What the real `train --json` prints, and the peak memory of its process as `megabytes` (Linux)."""
    words = [word for key, value in flags.items() for word in (f"--{key}", str(value))]
    with TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "ufo_evo", "train", "--json", *words]
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert process.stdout
        summary = json.loads(process.stdout.read())
        return summary | {"megabytes": os.wait4(process.pid, 0)[2].ru_maxrss / 1024}
