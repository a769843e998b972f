import json
from pathlib import Path

import pytest

from tests.helpers import SAMPLES, settings_of
from ufo_evo.store.brain import read_brain
from ufo_evo.store.config import config_text, make_setup, read_config

BRAIN = (SAMPLES / "v1" / "classic" / "champion.json").read_text()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("trian", ["did you mean train"]),
        ("train --populaton 5", ["did you mean --population"]),
        ("train --population 100001", ["population", "from 1 to 100000"]),
        ("train --population many", ["population", "whole number"]),
        ("train --seconds nan", ["seconds", "a number"]),
        ("train --seconds inf", ["seconds"]),
        ("train --seed -1", ["seed"]),
        ("train --mutation swop", ["mutation", "swap, mixed"]),
        ("train --scenario pong", ["classic, sandbox, hunt"]),
        ("train --scenario seek --smoothing 0.5", ["smoothing", "seek"]),
        ("train --hidden 10,0", ["hidden"]),
        ("train --population 100000 --hidden 128,128", ["hidden", "limit"]),
        ("train --optimizer cma --hidden 100,100", ["hidden", "limit"]),
        ("train --optimizer cma --hidden 99 --cma-candidates 300", ["cma_candidates", "992", "127 or fewer"]),
        ("train --population 100000 --width 500 --height 500", ["population"]),
        ("train --wall-margin 600", ["wall_margin"]),
        ("train --scenario traffic --width 400 --height 400", ["population", "start_spacing"]),
        ("train --scenario seek --target-x 900", ["target_x", "width"]),
        ("train --map hall", ["classic has no map", "crowd"]),
        ("train --scenario crowd --map hal", ["hal:", "no such map", "hall"]),
        ("train --scenario crowd --map hall --population 2000", ["hall", "not 2,000", "raise cell"]),
        ("train --scenario crowd --cell 1", ["crossing", "31 cells wide", "raise cell to 2.5"]),
        ("train --scenario crowd --cell 10000 --radius 1", ["crossing", "20,000", "lower cell"]),
        ("compare --scenario crowd --vary map=hall,nowhere", ["nowhere", "no such map"]),
        ("train --config nowhere.toml", ["nowhere.toml", "check the path"]),
        ("train --brain nowhere.json", ["nowhere.json"]),
        ("train --brain champion --hidden 1", ["hidden", "classic.json"]),
        ("train --resume nowhere", ["nowhere"]),
        ("train --jobs 0", ["--jobs"]),
        ("evaluate", ["BRAIN"]),
        ("evaluate still --seconds 0", ["seconds"]),
        ("evaluate flee --scenario seek", ["classic", "seek", "straight"]),
        ("evaluate straight", ["--scenario"]),
        ("compare", ["--vary"]),
        ("compare --vary mutation=swap,swop", ["mutation", "swop"]),
        ("compare --vary mutation=swap,swap", ["once"]),
        ("compare --vary seconds=1,2", ["--vary"]),
        ("report nowhere.txt", ["nowhere.txt"]),
        ("record out.png", [".gif"]),
        ("record out.gif --seconds 1e6", ["limit"]),
        ("record out.gif --speed nan", ["speed"]),
        ("record out.gif --pixels 1", ["pixels"]),
        ("export champion", ["--to"]),
        ("export champion --to rust", ["python"]),
    ],
)
def test_a_bad_command_gets_one_message_and_writes_nothing(cli, command, words):
    assert cli(command).is_refusal(*words)
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("mutaton = 'swap'", ["mutaton", "did you mean mutation"]),
        ("mutation_chance = 1.5", ["mutation_chance", "from 0 to 1"]),
        ("Seed = 1\nseed = 2", ["seed", "twice"]),
        ("mutation_chance = nan", ["mutation_chance"]),
        ("mutation_chance = true", ["mutation_chance"]),
        ("population = 2.5", ["population"]),
        ("scenario = [1]", ["scenario"]),
        ("mutation = swap", ["line 1"]),
        ("grow_share = 0.9", ["grow_share", "add up"]),
        ("[evolution]\nmutation = 'swap'", ["[evolution]", "remove that header"]),
        ("[mutation]\nchance = 0.5", ["[mutation]", "remove that header"]),
        ("[[changes]]\ntick = 1\nkey = 'frozen'\nvalue = true\nseed = 1", ["seed", "above"]),
        ("brain = 3", ["brain"]),
        ("scenario = 'crowd'\nmap = 3", ["map cannot be 3", "hall"]),
        ("scenario = 'crowd'\nmap = ''", ["map cannot be empty"]),
        ("format_version = '1'", ["format_version", "use 3"]),
        ("format_version = 4", ["format_version", "upgrade"]),
        ("changes = [{tick = 1, key = 'hidden', value = 3}]", ["hidden", "cannot change"]),
        ("changes = [{tick = 1, key = 'smoothing', value = 3}]", ["smoothing"]),
        pytest.param("a = " + "[" * 5000, ["TOML"], id="deep"),
        pytest.param("#" * 2**21, ["limit"], id="huge"),
    ],
)
def test_a_bad_settings_file_is_named(cli, text, words):
    Path("mine.toml").write_text(text)
    assert cli("train --config mine.toml").is_refusal("mine.toml", *words)


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("format", "other", ["format"]),
        ("format_version", 4, ["upgrade"]),
        ("scenario", "pong", ["scenario"]),
        ("layers", [7, 10, 2], ["weights"]),
        ("layers", [7, 10**9, 2], ["hidden"]),
        ("inputs", ["x"], ["inputs"]),
        ("activation", "import os", ["activation"]),
        ("weights", [[[float("nan")]]], ["weights", "finite"]),
        ("weights", [[[1e39]]], ["weights"]),
        ("weights", [], ["weights"]),
        ("gains", {"pull": 1}, ["gains"]),
        ("settings", {"population": 5}, ["population"]),
        ("settings", {"smoothing": 7}, ["smoothing"]),
    ],
)
def test_a_bad_brain_is_named(cli, key, value, words):
    Path("b.json").write_text(json.dumps(json.loads(BRAIN) | {key: value}))
    assert cli("train --brain b.json").is_refusal("b.json", *words)


@pytest.mark.parametrize(
    "content", [b"", BRAIN.encode()[:900], b"[1]", b"\x80\x04pickle", b"[" * 10**5], ids=range(5)
)
def test_a_truncated_or_foreign_file_is_no_brain(cli, content):
    Path("b.json").write_bytes(content)
    assert cli("evaluate b.json").is_refusal("b.json")


def test_a_brain_in_the_wrong_scenario_names_both(cli):
    Path("b.json").write_text(BRAIN)
    assert cli("train --scenario seek --brain b.json").is_refusal("b.json", "classic", "seek")


@pytest.mark.parametrize(
    "command", ["train --out logs/a", "train", "record logs/a.gif", "export champion --out logs/a.py"]
)
def test_a_folder_that_cannot_be_made_is_named(cli, command):
    Path("logs").touch()
    assert cli(command).is_refusal("logs", "writable")


def test_files_saved_on_windows_read_like_clean_ones(scenario):
    settings = settings_of(scenario, hidden=[10, 10], changes=[{"tick": 5, "key": "frozen", "value": True}])
    grid = getattr(settings, "map", "")
    for name, text in {"a.toml": config_text(settings), "b.json": BRAIN, "map.txt": grid}.items():
        Path(name).write_bytes(("\n" + text + "\n").replace("\n", "\r\n\r\n").encode("utf-8-sig"))
    assert make_setup(read_config("a.toml")).settings == settings
    Path("clean.json").write_text(BRAIN)
    assert read_brain(Path("b.json"))._as_json() == read_brain(Path("clean.json"))._as_json()


def test_settings_in_another_letter_case_read_like_clean_ones(cli):
    text = "format_version = 3\nscenario = 'hunt'\nspecies = 'prey'\nmutation = 'swap'\nprey_sight = 99.0\n"
    text += "[[changes]]\ntick = 5\nkey = 'hunter_speed'\nvalue = 50.0"
    Path("clean.toml").write_text(text)
    Path("loud.toml").write_text(text.upper())
    assert make_setup(read_config("loud.toml")) == make_setup(read_config("clean.toml"))
    assert cli("train --scenario Seek --mutation Gaussian --seconds 0 --out run").status == 0
    assert {"scenario": "seek", "mutation": "gaussian"}.items() <= read_config("run/settings.toml")[1].items()


def test_an_own_world_keeps_the_letter_case_of_its_parameters(cli):
    Path("mine.py").write_text(
        "from ufo_evo.scenarios.sandbox import Sandbox as Base\n\n"
        "class Mine(Base):\n    parameters = Base.parameters | {'G': 1.0, 'g': 2.0}\n"
    )
    Path("mine.toml").write_text("G = 3.0\nHunger = 4.0")
    assert cli("train --scenario mine.py --config mine.toml --seconds 0 --out run").status == 0
    assert {"G": 3, "g": 2, "hunger": 4}.items() <= read_config("run/settings.toml")[1].items()
