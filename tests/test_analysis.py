import csv
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ufo_evo
from tests.helpers import lines_in, one_species, run_of, settings_of
from ufo_evo.analysis.charts import chart
from ufo_evo.analysis.evaluate import Exam
from ufo_evo.analysis.statistics import mean_interval, time_per_event, verdict
from ufo_evo.registry import scenario_named
from ufo_evo.store.logs import read_ga_log


def test_intervals_match_the_tables():
    assert mean_interval([1, 2, 3, 4, 5]) == pytest.approx((1.037, 4.963), abs=1e-3)
    assert time_per_event(100, [2] * 5) == (10, pytest.approx((100 / 18.39, 100 / 4.795), rel=1e-3))
    assert time_per_event(300, [0, 0]) == (
        pytest.approx(100.14, abs=0.01),
        (pytest.approx(100.14, abs=0.01), None),
    )


def test_the_interval_covers_the_truth_even_when_deaths_come_in_pairs():
    intervals = [
        time_per_event(500, events)[1]
        for events in (2 * np.random.default_rng(0).poisson(5, (1000, 5))).tolist()
    ]
    assert np.mean([low <= 10 <= (high or np.inf) for low, high in intervals]) > 0.93


def test_verdicts():
    assert [verdict(row, 0) for row in ([1, 2, 1.5], [-1, -2, -1.5], [5, -4, 1], [0, 0])] == [
        "better", "worse", "within the noise", "within the noise",
    ]  # fmt: skip


@one_species
def test_evaluate_puts_a_brain_beside_the_baselines(cli, scenario):
    command = f"evaluate champion --scenario {scenario} --seconds 10 --trials 2 --population 8"
    result = cli(f"{command} --json").json
    assert result == cli(f"{command} --json").json != cli(f"{command} --json --seed 1").json
    assert result["interval"][0] <= result["score"] == result[scenario_named(scenario).measures[0].key]
    assert set(result["baselines"]) | {"orca"} == set(scenario_named(scenario).baselines) | {"orca"}
    text = cli(command).out
    assert all(name in text for name in ("95% interval", *result["baselines"]))


def test_lives_still_going_count_and_no_deaths_is_a_bound(cli):
    result = cli("evaluate still --population 1 --seconds 60 --json").json
    assert (result["is_bound"], result["interval"][1], result["mean_speed"]) == (True, None, 0)
    assert result["score"] == pytest.approx(300 / 2.9957, rel=1e-4)
    assert "over 100.1" in cli("evaluate still --population 1 --seconds 60").out


def test_classic_baselines_rank_as_they_should():
    random, still, flee = (ufo_evo.evaluate(name, trials=2) for name in ("random", "still", "flee"))
    assert random["score"] < 50 < 500 < still["score"] < 1500 < flee["score"]
    assert still["wall_deaths"] == still["jitter"] == 0


def test_the_exam_never_starts_as_training_does():
    assert not np.array_equal(Exam.of(settings_of()).world(0).fleet.position, run_of().fleet.position)


def test_the_tuned_champion_keeps_off_the_walls_and_outlives_the_still_fleet():
    ours, still = (ufo_evo.evaluate(name, population=200, trials=1) for name in ("champion", "still"))
    assert ours["wall_deaths"] == 0
    assert ours["interval"][0] > still["interval"][1]


@pytest.mark.real_test_flights
def test_compare_adds_the_control_and_tells_signal_from_noise(cli):
    Path("=same$_$.toml").write_text("recent_seconds = 5")
    command = "compare defaults =same$_$.toml --scenario seek --generations 4 --seeds 3 --trials 10 --json"
    result = cli(f"{command} --out a --jobs 2").json
    first, same, control = result["variants"]
    assert same["against_first"] == "within the noise"
    assert control["variant"].startswith("control")
    assert first["interval"][0] < first["score"] < first["interval"][1]
    rows = list(csv.DictReader(lines_in("a/results.csv")))
    assert len(rows) == 9
    assert rows[3]["variant"] == "'=same$_$"
    assert "within the noise" in Path("a/table.txt").read_text()
    assert Image.open("a/curves.png").width > Image.open("a/chart.png").width > 500
    assert cli(f"{command} --out b --jobs 1").json["variants"] == result["variants"]
    assert cli(f"{command} --out a").is_refusal("already")


def test_compare_varies_one_setting(cli):
    result = cli("compare --vary hidden=4,4x4 --seconds 5 --seeds 2 --exam-seconds 2 --jobs 1 --json").json
    assert [variant["variant"] for variant in result["variants"]][:2] == ["hidden=4", "hidden=4x4"]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n\r\n")])
def test_report_reads_appended_runs_however_they_were_saved(cli, encoding, newline):
    Path("ga_log.txt").write_bytes(
        newline.join(["1: 1.5", "2: 3.000000", "1: -2", "1: 4 ", "2: 1e1"]).encode(encoding)
    )
    assert read_ga_log(Path("ga_log.txt")) == [{1: 1.5, 2: 3}, {1: -2}, {1: 4, 2: 10}]
    assert [run["last"] for run in cli("report ga_log.txt --json").json["runs"]] == [3, -2, 10]
    assert Image.open("ga_log_report.png").width > 500


@pytest.mark.parametrize(
    ("text", "word"), [("", "no generation"), ("1: 2\n2: nan", "line 2"), ("1: 2,5", "line 1")]
)
def test_report_names_a_bad_line(cli, text, word):
    Path("ga_log.txt").write_text(text)
    assert cli("report ga_log.txt").is_refusal("ga_log.txt", word)


def test_report_on_a_folder_shows_the_measure_that_can_fall(cli):
    cli("train --generations 4 --out a")
    history = Path("a/history.csv")  # as a spreadsheet saves it, with a column of the user's own
    history.write_bytes(history.read_text().replace("\n", ",note\r\n").encode("utf-8-sig") + b",,,\r\n")
    assert "UFO-seconds per death (recent)" in cli("report a").out
    assert Path("a/report.png").exists()


def test_contacts_per_delivery_are_a_dash_without_a_delivery(cli):
    world = "--scenario traffic --max-speed 1 --population 2 --seed 1"
    for command in (
        f"train {world} --ageing 100 --generations 1 --out a",
        "report a",
        f"evaluate a {world} --seconds 1 --no-baselines",
        f"train {world} --optimizer cma --trial-seconds 0.2 --validation-rounds 1 --generations 1 --reach 1",
    ):
        assert re.search(r"(?i)contacts per 1,?000.* -$", cli(command).out, re.MULTILINE), command


def test_a_log_axis_shows_plain_numbers(tmp_path):
    with chart(tmp_path / "chart.png", 4, 4) as figure:
        axes = figure.subplots()
        axes.loglog([1, 100], [1, 100])
    for labels in (axes.get_xticklabels(), axes.get_yticklabels()):
        assert {"1", "10", "100"} <= {label.get_text() for label in labels}
