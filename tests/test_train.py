import csv
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import ufo_evo
from tests.helpers import launch, lines_in, one_species, wait_until
from ufo_evo.registry import scenario_named

FILES = ("ga_log.txt", "history.csv", "final.csv", "champion.json")


def contents(folder):
    return [Path(folder, name).read_text() for name in FILES]


def logs_in(folder):
    """All but the champion. After a break, that may be the one which was saved at the break."""
    return contents(folder)[:-1]


@one_species
def test_train_leaves_a_summary_and_a_folder(cli, scenario):
    summary = cli(f"train --scenario {scenario} --generations 3 --json").json
    assert {"ticks", "simulated_seconds", "wall_seconds", "best_fitness"} <= summary.keys()
    (folder,) = Path("logs").glob(f"*-{scenario}")
    log, rows = lines_in(folder / "ga_log.txt"), list(csv.DictReader(lines_in(folder / "history.csv")))
    assert [re.fullmatch(r"(\d): -?\d+\.\d{6}", line)[1] for line in log] == ["1", "2", "3"]
    assert log[-1] == f"{summary['generation']}: {summary['pool_average']:.6f}"
    assert float(rows[-1]["pool_average"]) == pytest.approx(summary["pool_average"])
    assert f"recent_{scenario_named(scenario).measures[0].key}" in rows[0]
    assert ufo_evo.load_brain(folder / "champion.json").scenario == scenario
    assert lines_in("logs/ga_log.txt") == (log if scenario == "classic" else [])


def test_the_first_limit_reached_stops_the_run(cli):
    assert cli("train --seconds 2 --generations 99 --json").json["ticks"] == 120
    assert cli("train --seconds 999 --generations 2 --json").json["generation"] == 2
    assert cli("train --scenario seek --json").json["simulated_seconds"] == 3600


@one_species
def test_a_seed_that_was_not_given_is_printed_and_settings_toml_repeats_the_run(cli, scenario):
    first = cli(f"train --scenario {scenario} --brain champion --seconds 80 --mutation gaussian --out a")
    assert re.search(r"Seed +(\d+)", first.out)[1] in Path("a/settings.toml").read_text()
    cli("train --config a/settings.toml --out b")
    assert contents("a") == contents("b")
    assert not Path("logs").exists()


def test_no_run_overwrites_another(cli):
    for _ in range(3):
        cli("train --generations 1")
    assert len(list(Path("logs").glob("*-classic"))) == len(lines_in("logs/ga_log.txt")) == 3
    cli("train --generations 1 --out a")
    before = contents("a")
    assert cli("train --out a").is_refusal("a:", "--resume")
    assert contents("a") == before


IMPORTS = """
import sys, ufo_evo.api
slow = {"scipy.stats", "scipy.special", "scipy.ndimage", "scipy.linalg"}  # Numba imports the bare package
assert not slow & sys.modules.keys()
from ufo_evo.cli import main
assert main(["train", "--seconds=1"]) == 0
assert "pygame" not in sys.modules
import ufo_evo.ui.app
assert "gymnasium" not in sys.modules
"""


def test_scipys_slow_parts_pygame_and_gymnasium_are_not_imported_without_need():
    subprocess.run([sys.executable, "-c", IMPORTS], check=True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_champion_and_a_busy_folder_is_refused(cli, stop):
    with launch("train", "--seconds", 1e8, "--out", "a", "--json") as process:
        try:
            wait_until(lambda: len(lines_in("a/ga_log.txt")) > 5)
            assert cli("train --resume a").is_refusal("another ufo_evo")
        finally:
            process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + stop
    assert f'"generation": {len(lines_in("a/ga_log.txt"))},' in Path("a/champion.json").read_text()


@pytest.mark.parametrize("command", ["", "train", "evaluate", "compare", "report", "record", "export"])
def test_every_command_has_help(cli, capsys, command):
    with pytest.raises(SystemExit, match="0"):
        cli(f"{command} --help")
    assert f"usage: python -m ufo_evo {command}" in capsys.readouterr().out


def test_the_folder_and_the_result_have_the_figures_at_the_end(cli):
    summary = cli("train --seed 4 --seconds 120 --out a --json").json
    final, result = cli("report a --json").json["final"], ufo_evo.evolve(seed=4, seconds=120)
    assert result.history[-1]["simulated_seconds"] < 61 < result.final["simulated_seconds"] == 120
    assert final == pytest.approx(result.final, abs=1e-6)
    assert final["recent_seconds_per_death"] == pytest.approx(summary["recent"]["seconds_per_death"])
    assert "At the end" in cli("report a").out
    early = Path("a/final.csv").read_text()
    cli("train --resume a --seconds 600")
    Path("a/final.csv").write_text(early)  # as a kill between two saves leaves it
    assert "At the end" not in cli("report a").out
