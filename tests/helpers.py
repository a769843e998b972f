import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from numpy.lib.recfunctions import repack_fields

from ufo_evo.registry import SCENARIOS, make_settings, scenario_named
from ufo_evo.runs import make_run

ROOT = Path(__file__).parent.parent
SAMPLES = Path(__file__).parent / "samples"
# For tests that take a run to have one champion. test_hunt.py and test_own_species.py cover the others.
ONE_SPECIES = [name for name in SCENARIOS if not scenario_named(name).settings_class.all_species]
one_species = pytest.mark.parametrize("scenario", ONE_SPECIES)


def settings_of(scenario="classic", **values):
    return make_settings(("the test", {"scenario": scenario, "seed": 1} | values))


def run_of(scenario="classic", **values):
    return make_run(settings_of(scenario, **values))


def fingerprint(run):
    """Equal for two runs only if they will go on alike. Their champions and their controls may differ."""
    state = run.state() | {"history": run.history.table(), "ticks": run.ticks}
    # The padding between the fields of a crowd's records holds whatever was in that memory.
    return {
        key: repack_fields(value).tobytes() if isinstance(value, np.ndarray) else value
        for key, value in state.items()
        if not key.startswith(("champion.", "replaced.", "timeline.control"))
    }


def launch(*arguments, **options):
    command = [sys.executable, "-m", "ufo_evo", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_until(condition, seconds=120, pause=0.01):
    """A condition that draws a frame needs a longer `pause`, or it takes a core from what it waits for."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)
    return result


def lines_in(path):
    return Path(path).read_text().splitlines() if Path(path).exists() else []


def need(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        pytest.skip(f"{', '.join(missing)} is not installed")
