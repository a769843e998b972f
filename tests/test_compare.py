"""What compare keeps and draws, and where it examines champions."""

import csv
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from tests.helpers import ROOT, lines_in
from ufo_evo.analysis import charts as curves
from ufo_evo.analysis.compare import CONTROL, Variant, with_controls
from ufo_evo.registry import LOADED
from ufo_evo.store.config import make_setup, read_config

WAGES = """
import numpy as np, ufo_evo
class Wages(ufo_evo.OwnWorld):
    inputs = outputs = ("x",)
    settings = {"population": 4, "tick_rate": 1, "life_seconds": 1}
    parameters, measures = {"pay": 1}, {"paid": "$"}
    def sense(self):
        return np.ones(self.count)
    def step(self, outputs):
        self.measure("paid", np.ones(self.count))
        return np.full(self.count, self.parameters["pay"])
"""
BUDGET = ("the test", {"generations": 1})
QUICK = "--scenario w.py --seeds 2 --trials 1 --jobs 1 --out a"


@pytest.fixture(autouse=True)
def figures(in_empty_folder, monkeypatch):
    """The figures by their files' names. Drawing them is slow, and another test does that."""
    Path("w.py").write_text(WAGES)
    kept = {}

    def keep(figure, draft, **options):
        kept[draft.name.split(".")[1]] = figure
        Image.new("1", (1, 1)).save(draft, "png")

    monkeypatch.setattr(Figure, "savefig", keep)
    yield kept
    LOADED.clear()


@pytest.mark.parametrize("variants", ["--vary pay=2,5", "=low.toml high.toml"])
def test_a_varied_world_has_its_own_exam_control_and_baselines(cli, figures, variants):
    Path("=low.toml").write_text("pay = 2")
    Path("high.toml").write_text("pay = 5")
    result = cli(f"compare {variants} {QUICK} --generations 3 --json").json
    assert [(one["world"]["pay"], one["score"]) for one in result["variants"]] == [(2, 2), (5, 5)] * 2
    assert result["variants"][1]["against_control"] == "within the noise"
    assert result["baselines"]["still, pay=5"]["score"] == 5
    assert "each examined with the pay that it evolved with" in lines_in("a/table.txt")[0]
    rows = list(csv.DictReader(lines_in("a/histories.csv")))
    assert (len(rows), rows[0]["format_version"], rows[-1]["recent_mean_reward"]) == (24, "1", "5.0")
    assert rows[0]["variant"] in ("pay=2", "'=low")
    score, paid = figures["curves"].axes
    assert [line.get_ydata()[-1] for line in score.lines] == [2, 5, 2, 5]
    assert (paid.get_ylabel(), paid.get_xlabel()) == ("Paid, $", "Generation")


def test_a_flag_gives_all_one_exam(cli):
    result = cli(f"compare --vary pay=2,5 --pay 3 {QUICK} --generations 1 --json").json
    assert [one["score"] for one in result["variants"]] == [3, 3, 3]
    assert "all with pay=3" in " ".join(lines_in("a/table.txt"))


def test_species_evolve_together_or_one_alone(cli):
    Path("w.py").write_text((ROOT / "tests/tag.py").read_text())
    command = f"compare defaults {QUICK} --seconds 10 --exam-seconds 2 --json"
    both = cli(command).json["species"]
    assert [one["opponents"] for one in both.values()] == [{"chaser": "chase"}, {"runner": "random"}]
    cli("train --scenario w.py --seed 1 --seconds 10 --out run")
    exams = cli("evaluate run --scenario w.py --trials 1 --seconds 2 --json").json["species"]
    for name, one in both.items():
        assert one["variants"][0]["scores"][0] == exams[name]["score"]
        kept = [line for line in lines_in(f"a/{name}/histories.csv") if line.startswith("defaults,1,")]
        assert kept == [f"defaults,1,{line}" for line in lines_in(f"run/{name}/history.csv")[1:]] != []
    assert [*cli(f"{command} --species chaser --out b").json["species"]] == ["chaser"]
    assert Path("b/curves.png").exists()
    Path("a/table.txt").unlink()
    assert cli(command).is_refusal("already")
    assert cli(f"{command} --vary species=runner,chaser").is_refusal("--vary cannot be")


def test_a_time_per_death_is_drawn_on_a_log_axis_to_the_end_of_training(cli, figures):
    cli("compare original --seconds 20 --seeds 2 --trials 1 --exam-seconds 1 --jobs 1")
    (axis,) = figures["curves"].axes
    assert (axis.get_yscale(), axis.get_xlabel()) == ("log", "Simulated time, s")
    assert [line.get_xdata()[-1] for line in axis.lines] == [20, 20]


def test_a_curve_is_drawn_only_where_most_seeds_have_one():
    runs = [np.array(run, float).reshape(-1, 2) for run in ([0, 0, 4, 4], [2, 4, 6, 8], [])]
    curves._draw_band(axis := Figure().subplots(), runs, {"color": "red"})
    assert axis.lines[0].get_xydata().tolist() == [[2, 3], [4, 5]]


@pytest.mark.parametrize(
    ("flags", "seconds"),
    [
        ("--vary optimizer=ga,cma --seconds 15", [24, 24, 24]),
        ("--vary optimizer=cma,ga --generations 2", [48, 48, 48]),
        ("--vary cma_candidates=4,7 --optimizer cma --seconds 1", [20, 21, 21]),
    ],
)
def test_every_variant_gets_the_same_time(cli, flags, seconds):
    variants = cli(f"compare {flags} {QUICK} --json").json["variants"]
    assert [one["seconds"] for one in variants] == [[each, each] for each in seconds]
    rows = list(csv.DictReader(lines_in("a/results.csv")))
    assert (float(rows[0]["simulated_seconds"]), float(rows[0]["living_fleet"])) == (seconds[0], 1)
    assert "Simulated s" in Path("a/table.txt").read_text()


def test_the_control_is_tested_if_any_variant_is():
    for names, picked_by in [(["original"], "fitness"), (["original", "tuned"], "test")]:
        variants = with_controls({name: Variant(make_setup(read_config(name), BUDGET), {}) for name in names})
        assert variants[CONTROL].setup.settings.champion_by == picked_by


def test_the_table_fits_100_columns_and_has_no_absurd_interval(cli):
    flags = "--config original --seconds 60 --seeds 2 --trials 1 --exam-seconds 20 --jobs 1 --out a"
    result = cli(f"compare --vary mutation=swap,gaussian --vary sense_walls_alone=false {flags} --json").json
    assert max(map(len, lines_in("a/table.txt"))) <= 100
    intervals = [one["interval"] for one in result["variants"]]
    assert [None, None] in intervals
    assert all(low is None or high < 100 * low for low, high in intervals)
