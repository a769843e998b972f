"""The figures in docs/mend.md: python benchmarks/mend.py [default] [original] [alone] [others]

Nothing was tuned on these seeds; the method was tuned on the champions of seeds 101 to 116.
"""

import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import ufo_evo
from ufo_evo.cli.output import table_text
from ufo_evo.registry import scenario_named

SEEDS = range(1, 11)
FRESH_SEED = 2026  # of an exam that had no say even in whether the mended brain was kept
WEAK = {"traffic": 10, "crowd": 5}  # generations of training


def mend(brain: ufo_evo.Brain) -> tuple[dict[str, Any], ufo_evo.Brain, float]:
    """What the real `mend --json` prints and writes, and its seconds with the start-up."""
    with TemporaryDirectory() as folder:
        old, new = Path(folder, "old.json"), Path(folder, "new.json")
        brain.save(old)
        start = time.perf_counter()
        command = [sys.executable, "-m", "ufo_evo", "mend", str(old), "--out", str(new), "--json"]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        return report, ufo_evo.load_brain(new), time.perf_counter() - start


def champion(seed: int, preset: str = "original") -> ufo_evo.Brain:
    return ufo_evo.evolve(preset=preset, seed=seed).champion


def judge(title: str, pairs: list[tuple[dict[str, Any], dict[str, Any]]]) -> None:
    for key in ("wall_deaths", "collision_deaths", "score", "jitter"):
        before, after = (median(pair[side][key] for pair in pairs) for side in (0, 1))
        print(f"{title}: median {key} {before:,.0f} > {after:,.0f}")
    falls = [100 * (1 - new["wall_deaths"] / max(old["wall_deaths"], 1)) for old, new in pairs]
    print(
        f"{title}: median {median(falls):.2f}% fewer wall deaths ({min(falls):.2f} to {max(falls):.2f}); "
        f"{sum(not new['wall_deaths'] for _, new in pairs)} of {len(pairs)} with none; "
        f"{sum(new['score'] < old['score'] for old, new in pairs)} live shorter"
    )


def classic(preset: str) -> None:
    times, own, cured, fresh = [], [], [], []
    for seed in SEEDS:
        report, new, wall = mend(old := champion(seed, preset))
        before, after = report["before"], report["after" if report["is_better"] else "before"]
        own.append((before, after))
        cured.append((before, report["cure_alone"] or before))
        fresh.append((ufo_evo.evaluate(old, seed=FRESH_SEED), ufo_evo.evaluate(new, seed=FRESH_SEED)))
        times.append(wall)
    print(f"mend: median {median(times):.1f} s")
    judge("mend", own)
    judge(f"mend, on exam seed {FRESH_SEED}", fresh)
    judge("The known cure alone", cured)


def alone() -> None:
    pairs = []
    for seed in SEEDS:
        brain = ufo_evo.load_brain(champion(seed))
        with patch.object(scenario_named(brain.scenario).faults, "cure", ""):
            mended = ufo_evo.mend(brain)
        pairs.append(
            (mended.before.as_dict(), (mended.after if mended.is_better else mended.before).as_dict())
        )
    judge("The search alone", pairs)


def others() -> None:
    brains = {
        f"{name}, {generations} generations": ufo_evo.evolve(name, seed=1, generations=generations).champion
        for name, generations in WEAK.items()
    }
    for name in ("seek", "course", "traffic", "crowd"):
        brains[f"{name}, shipped"] = ufo_evo.load_brain("champion", name)
    rows = []
    for title, brain in brains.items():
        report, _, wall = mend(brain)
        exams = report["before"], report["after"]
        failures = " > ".join(f"{exam['failures']:,}" for exam in exams)
        scores = " > ".join(f"{exam['score']:,.2f}" for exam in exams)
        rows.append([title, failures, scores, str(report["is_better"]), f"{wall:.1f}"])
    print(table_text(["Brain", "Failures", "Score", "Better", "Wall s"], rows))


if __name__ == "__main__":
    parts = {name: partial(classic, name) for name in ("default", "original")} | {
        "alone": alone,
        "others": others,
    }
    for part in sys.argv[1:] or parts:
        parts[part]()
