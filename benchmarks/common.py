"""What the benchmarks share."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from ufo_evo.registry import make_settings
from ufo_evo.runs.live import LiveRun
from ufo_evo.scenarios.shared.orca import RvoPilot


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


def seconds_for(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def rvo_time(pilot: RvoPilot, ticks: int) -> float:
    """The median ns an agent of RVO2's C++ step alone, without the calls that pass it the state."""
    times = []
    for _ in range(ticks):
        pilot.brief()
        times.append(seconds_for(pilot.rvo.do_step))
        pilot.fly(1)
    return 1e9 * median(times) / len(pilot.fleet)
