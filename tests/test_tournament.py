import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ufo_evo
from tests.helpers import ROOT, one_species, settings_of
from ufo_evo.analysis.evaluate import Exam, Merit, Score
from ufo_evo.analysis.tournament import Entrant, distinct_names, fair_settings, overruled, rank
from ufo_evo.registry import scenario_named
from ufo_evo.store.brain import Brain
from ufo_evo.ui.app import App

QUICK = "--jobs 1 --trials 4 --seconds 3"


@pytest.fixture
def no_chart(monkeypatch):
    monkeypatch.setattr("ufo_evo.analysis.charts.draw_tournament", lambda *arguments: None)


def save_random(path, scenario="seek", seed=0, **values):
    settings = settings_of(scenario, **values)
    size = scenario_named(scenario).topology_for(settings).size
    Brain._of(settings, np.random.default_rng(seed).uniform(-1, 1, size).astype(np.float32)).save(path)


def save_champion(path, scenario="seek", **edits):
    ufo_evo.load_brain("champion", scenario).save(path)
    content = json.loads(Path(path).read_text())
    content["settings"] |= edits
    Path(path).write_text(json.dumps(content))


def by_name(result):
    return {one["name"]: one for one in result["ranking"]}


def test_a_class_is_ranked_and_its_bad_files_are_named(cli):
    save_champion("class/=1+1.json")
    save_champion("class/[bold]$x^{$ 李.json")
    save_random("class/deep.json", hidden=[5, 5])
    save_champion("class/foreign.json", "traffic")
    Path("class/cut.json").write_text(Path("class/deep.json").read_text()[:90])
    Path("class/late.json.txt").touch()
    outcome = cli("tournament class class/deep.json absent.json --out o --jobs 1 --trials 12 --seconds 4")
    assert outcome.status == 0
    for name in ("foreign.json", "cut.json", "late.json.txt", "absent.json"):
        assert name in outcome.err
        assert name in Path("o/table.txt").read_text("utf-8")
    assert "First place is a tie: =1+1, [bold]$x^{$ 李." in outcome.out
    rows = list(csv.DictReader(Path("o/results.csv").read_text("utf-8").splitlines()))
    assert [(row["name"], row["rank"], row["lowest_rank"]) for row in rows] == [
        ("'=1+1", "1", "2"),
        ("[bold]$x^{$ 李", "1", "2"),
        ("deep", "3", "3"),
        ("baseline: random", "", ""),
        ("baseline: straight", "", ""),
    ]
    with Image.open("o/chart.png") as chart:
        assert len(chart.getcolors(10**6)) > 10


def test_scores_are_evaluates_on_any_number_of_cores(cli, no_chart):
    save_random("a.json", "classic", hidden=[3], smoothing=0.5)
    one, two = (cli(f"tournament a.json champion {QUICK} --json --jobs {jobs}").json for jobs in (1, 2))
    assert one | {"folder": ""} == two | {"folder": ""}
    assert list(by_name(one)) == ["champion", "a"]
    assert list(one["baselines"]) == ["still", "random", "flee"]
    for name, brain in {"a": "a.json", "champion": "champion"}.items():
        alone = ufo_evo.evaluate(brain, trials=4, seconds=3)
        assert [by_name(one)[name][key] for key in ("score", "interval")] == [
            alone["score"],
            alone["interval"],
        ]


def test_editing_the_physics_in_a_file_gains_nothing(cli, no_chart):
    save_champion("honest.json")
    save_champion("cheat.json", step=9.0, turn=90.0)
    assert (
        ufo_evo.evaluate("cheat.json", trials=4)["score"] > ufo_evo.evaluate("honest.json", trials=4)["score"]
    )
    ranking = by_name(cli(f"tournament cheat.json honest.json {QUICK} --json --out o").json)
    assert ranking["cheat"]["score"] == ranking["honest"]["score"]
    assert (ranking["cheat"]["overruled"], ranking["honest"]["overruled"]) == ({"step": 9, "turn": 90}, {})
    assert "cheat: turn 5.0, not 90.0; step 3.0, not 9.0" in Path("o/table.txt").read_text()


@one_species
def test_a_brain_keeps_only_its_shape_and_style(scenario):
    brain, world = ufo_evo.load_brain("champion", scenario), settings_of(scenario)
    edited = Brain(brain._network, brain._values | dict.fromkeys(world.keys_with("flight"), 1), {})
    edited._values.update({key: brain._values[key] for key in world.keys_with("style")})
    assert fair_settings(edited, world) == fair_settings(brain, world)
    assert not overruled(brain, fair_settings(brain, world))
    assert set(world.keys_with("style")) <= {
        *("output_gain", "smoothing", "sense_walls_alone", "wall_sight", "side_angle", "front_angle"),
        *("dead_zone", "direction_gain", "wall_gain"),
    }


def test_a_flag_imposes_a_style_and_a_runs_settings_do_not(cli, no_chart):
    ufo_evo.evolve(seed=1, seconds=1, out="run", max_speed=90.0)
    for flags, expected in {
        "--smoothing 0": {"smoothing"},
        "--config run/settings.toml": {"max_speed"},
    }.items():
        result = cli(f"tournament champion {QUICK} --json {flags}").json
        assert result["ranking"][0]["overruled"].keys() == expected


def test_runs_and_folders_of_runs_enter_their_champions(cli, no_chart):
    ufo_evo.evolve("seek", seed=1, generations=1, out="runs/ada", brain="champion")
    shutil.copytree("runs/ada", "runs/champion")
    shutil.copytree("runs/ada", "more/ada")
    outcome = cli(f"tournament runs {QUICK} more/ada --json champion")
    assert set(by_name(outcome.json)) == {"runs/ada", "more/ada", "runs/champion", "champion"}
    assert (outcome.json["scenario"], outcome.json["skipped"]) == ("seek", [])


def test_names_are_short_distinct_and_printable():
    paths = [
        Path(name) for name in ("a/x/b.json", "c/x/b.json", "d.json", "e\n\x1b\udcff.json", "f.json", "f.txt")
    ]
    names = distinct_names(paths)
    assert names[:4] == ["a/x/b", "c/x/b", "d", "e\\n\\x1b\\udcff"]
    assert len(set(names)) == len(paths)


def test_the_scenario_can_be_that_of_the_few(cli, no_chart):
    for name, scenario in {"a": "classic", "b": "classic", "c": "seek"}.items():
        save_champion(f"{name}.json", scenario)
    result = cli(f"tournament . --scenario seek {QUICK} --json").json
    assert (list(by_name(result)), [one["file"] for one in result["skipped"]]) == (
        ["c"],
        ["a.json", "b.json"],
    )


def test_refusals_leave_everything_as_it_was(cli):
    Path("mine").mkdir()
    Path("mine/chart.png").write_text("mine")
    assert cli("tournament champion --out mine").is_refusal("mine", "chart.png", "--out")
    assert cli("tournament champion --hidden 3").is_refusal("hidden", "leave out")
    outcome = cli("tournament mine absent.json")
    assert (outcome.status, outcome.out) == (2, "")
    assert all(words in outcome.err for words in ("mine", "absent.json", "no brain to rank"))
    assert ([path.name for path in Path().rglob("*")], Path("mine/chart.png").read_text()) == (
        ["mine", "chart.png"],
        "mine",
    )


def places(scores, failures=()):
    entrants = [Entrant(score.pilot, None, None) for score in scores]
    return [(one.name, one.place) for one in rank(entrants, scores, [], failures)]


def scored(name, samples):
    return Score(
        name, np.mean(samples), (None, None), False, {}, {"ufo_seconds": 1}, [Merit(sum(samples), samples)]
    )


def test_ties_are_paired_by_start_and_do_not_chain():
    starts, noise = np.array([0, 100, 200, 300]), np.array([2, -2, 2, -2])
    scores = [scored("c", starts), scored("b", starts + 1 + noise), scored("a", starts + 2)]
    assert places(scores) == [("a", "tie 1-2"), ("b", "tie 1-3"), ("c", "tie 2-3")]
    assert places([scored("b", [1]), scored("a", [9])]) == [("a", "tie 1-2"), ("b", "tie 1-2")]


def test_no_death_leads_but_beats_only_many():
    def died(name, by_trial):
        counts = [{"ticks": 6000, "wall_deaths": n} for n in by_trial]
        return Exam.score_of(name, world, [np.array([one.get(key, 0) for key in keys]) for one in counts])

    world = Exam.of(settings_of()).world(0)
    keys, deaths = world.fleet.counter_names, world.failures

    never, once = died("never", [0] * 5), died("once", [1, 0, 0, 0, 0])
    assert never.score < once.score
    assert places([once, never], deaths) == [("never", "tie 1-2"), ("once", "tie 1-2")]
    assert places([died("five", [1] * 5), never], deaths)[0] == ("never", "tie 1-2")
    assert places([died("ten", [2] * 5), never], deaths) == [("never", "1"), ("ten", "2")]


def test_equal_shares_of_finishes_are_ranked_by_route_and_then_by_time():
    world = Exam.of(settings_of("course")).world(0)

    def drove(name, finishes, route, seconds):
        counts = {"lives": 1, "finishes": finishes, "route": route, "finish_seconds": seconds}
        return Exam.score_of(
            name, world, [np.array([counts.get(key, 0) for key in world.fleet.counter_names])] * 3
        )

    scores = [
        drove("near", 0, 0.2, 0),
        drove("slow", 1, 1, 30),
        drove("far", 0, 0.8, 0),
        drove("fast", 1, 1, 18),
    ]
    assert places(scores) == [("fast", "1"), ("slow", "2"), ("far", "3"), ("near", "4")]


def test_brains_of_a_users_world_need_its_file_named(cli, no_chart):
    world = str(ROOT / "examples" / "own_scenario.py")
    ufo_evo.evolve(world, seed=1, generations=0, population=4, hidden=[2]).champion.save("mine.json")
    outcome = cli("tournament mine.json")
    assert (outcome.status, "--scenario" in outcome.err) == (2, True)
    flags = ["--scenario", world, *["--jobs", "1", "--trials", "2", "--population", "4", "--json"]]
    assert list(by_name(cli(["tournament", "mine.json", *flags]).json)) == ["mine"]


def test_watch_races_the_best_eight_in_the_same_world(cli, no_chart, monkeypatch):
    modes = []

    def one_frame(app):
        app.finish_frame()
        modes.append(app.modes.top.race)
        app.close()

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(App, "main_loop", one_frame)
    for seed in range(9):
        save_random(f"{seed}.json", seed=seed, hidden=[seed + 1], step=9.0)
    result = cli(f"tournament . {QUICK} --json --watch --step 2").json
    assert modes[0].names == list(by_name(result))[:8]
    assert {settings.step for settings, _ in modes[0]._teams} == {2}
