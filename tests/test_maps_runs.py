"""A map's way through settings files, a run's folder and the commands."""

import shutil
from pathlib import Path

import pytest

import ufo_evo
from tests.helpers import settings_of
from tests.test_train import contents, logs_in
from ufo_evo.maps.formats import SHIPPED
from ufo_evo.store.config import make_setup, read_config

YARD = "1....#....2\n" + "...........\n" * 4
TRAIN = "train --scenario crowd --map yard.txt --population 8 --radius 2 --max-speed 12 --cell 4 --seed 1"


@pytest.fixture(autouse=True)
def yard(in_empty_folder):
    Path("yard.txt").write_text(YARD)


def test_a_run_keeps_its_map_and_needs_no_file_to_go_on(cli):
    assert "crowd on yard" in cli(f"{TRAIN} --seconds 20 --out whole").err
    cli(f"{TRAIN} --seconds 9 --out a")
    assert cli("train --resume a --map yard.txt --seconds 12").status == 0
    Path("yard.txt").unlink()
    Path("a/map.txt").unlink()
    assert cli("train --resume a --seconds 20 --json").json["map_name"] == "yard"
    assert Path("a/map.txt").read_text() == YARD
    assert 'map = "map.txt"' in Path("a/settings.toml").read_text()
    shutil.move("a", "moved")
    assert cli("train --config moved/settings.toml --out again --json").json["map_name"] == "yard"
    assert contents("whole") == contents("again") and logs_in("moved") == logs_in("whole")


def test_another_map_on_resume_is_refused_in_a_short_line(cli):
    cli(f"{TRAIN} --seconds 1 --out a")
    refusal = cli("train --resume a --map hall")
    assert refusal.is_refusal("map cannot change", "it is yard") and len(refusal.err) < 150
    Path("a/map.txt").write_text(edited := YARD.replace("#", "."))
    assert cli("train --resume a").is_refusal("map.txt", "map cannot change")
    assert Path("a/map.txt").read_text() == edited


def test_nothing_replaces_a_map(cli):
    cli(f"{TRAIN} --seconds 1 --out a")
    with pytest.raises(ufo_evo.InputError, match=r"map\.txt of the run"):
        ufo_evo.load_brain("a").save("a/map.txt", overwrite=True)
    Path("map.txt").write_text("mine")
    assert cli(f"{TRAIN} --seconds 1 --out .").is_refusal("map.txt", "--out")
    assert cli("train --seconds 1 --out .").status == 0
    assert Path("map.txt").read_text() == "mine"


def test_a_settings_file_finds_its_map_beside_itself():
    Path("far").mkdir()
    Path("far/yard.txt").write_text(YARD + "###########\n")
    Path("far/hall").mkdir()  # such as a run's folder, which must not hide the map that ships
    for given, text in [
        ("'yard.txt'", YARD + "###########\n"),
        ("'hall'", SHIPPED["hall"].read_text()),
        (f"'''\n{YARD}'''", YARD),
    ]:
        Path("far/a.toml").write_text(f"scenario = 'crowd'\npopulation = 8\nmap = {given}")
        assert make_setup(read_config("far/a.toml")).settings.map == text


def test_another_map_brings_its_own_name():
    hall = settings_of("crowd", map="hall", population=8)
    assert hall.replace(seed=2).map_name == "hall"
    assert hall.replace(map=Path("yard.txt")).map_name == "yard"
    assert hall.replace(map=YARD).map_name == "unnamed"


def test_a_runs_champion_is_examined_on_its_own_map_unless_another_is_given(cli):
    cli(f"{TRAIN} --seconds 1 --out a")
    Path("a/map.txt").unlink()
    exam = "--seconds 1 --trials 1 --no-baselines"
    for brain in ("a", "a/champion.json"):
        assert "crowd on yard: 1 x 1 s with 8 UFOs" in cli(f"evaluate {brain} {exam}").out
    assert "crowd on hall: 1 x 1 s with 8 UFOs" in cli(f"evaluate a --map hall {exam}").out
    assert ufo_evo.evaluate("a", seconds=1, trials=1)["map_name"] == "yard"
    assert "crowd on yard" in cli("record a.gif --brain a --seconds 0.1 --pixels 200").err


def test_compare_trains_on_each_map_and_examines_all_on_one(cli):
    flags = "--scenario crowd --population 8 --seconds 2 --seeds 2 --exam-seconds 1 --trials 1 --jobs 1"
    table = cli(f"compare --vary map=yard.txt,pillars --map hall {flags}").out
    assert all(words in table for words in ("map=yard.txt", "map=pillars", "examined in crowd on hall"))


@pytest.mark.parametrize("command", ["", "train", "evaluate", "compare", "record"])
def test_help_names_the_maps_and_draws_none(cli, capsys, command):
    with pytest.raises(SystemExit):
        cli(f"{command} --scenario crowd --help")
    text = capsys.readouterr().out
    assert all(word in text for word in ("--map", *SHIPPED)) and "##" not in text
