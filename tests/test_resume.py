import csv
import json
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import SAMPLES, launch, lines_in, one_species, wait_until
from tests.test_train import contents, logs_in
from ufo_evo.scenarios.crowd.scenario import Crowd
from ufo_evo.store.config import make_setup
from ufo_evo.store.folder import RunFolder
from ufo_evo.store.migrations import upgrade_checkpoint
from ufo_evo.store.resume import resume

CMA = "--optimizer cma --cma-candidates 6 --trial-seconds 1 --validate-every 2 --validation-rounds 1"


@one_species
def test_a_resumed_run_is_an_unbroken_one(cli, scenario):
    seconds = 25 if scenario in ("crowd", "sandbox") else 60  # Their seconds cost most.
    cli(f"train --scenario {scenario} --seed 4 --seconds {seconds} --out whole")
    for number, first in enumerate(["--seconds 7.3", "--generations 2", "--seconds 0"]):
        cli(f"train --scenario {scenario} --seed 4 {first} --out {number}")
        champions = [ufo_evo.load_brain(name).weights.tolist() for name in ("whole", str(number))]
        assert cli(f"train --resume {number} --seconds {seconds} --json").json["simulated_seconds"] == seconds
        assert logs_in(str(number)) == logs_in("whole"), first
        assert ufo_evo.load_brain(str(number)).weights.tolist() in champions, first


@one_species
def test_a_resumed_cma_run_is_an_unbroken_one(cli, scenario, few_puzzles):
    cli(f"train --scenario {scenario} {CMA} --seed 4 --generations 6 --out whole")
    cli(f"train --scenario {scenario} {CMA} --seed 4 --generations 3 --out parts")
    cli("train --resume parts --generations 6 --jobs 1")
    assert logs_in("parts") == logs_in("whole")
    parts, whole = (ufo_evo.load_brain(name)._origin["fitness"] for name in ("parts", "whole"))
    assert parts >= whole


def test_kill_9_leaves_no_gap_and_no_repeated_line(cli):
    flags = "--config original --seed 4 --selection none --generations 1000 --seconds 3600"
    cli(f"train {flags} --out whole")
    command = flags.split()
    for size in (0, 800, 3200):  # It is polled by size, since Windows cannot replace a file that is open.
        with launch("train", *command) as process:
            folder = wait_until(lambda: next(Path("logs").glob("*/settings.toml"), None)).parent
            log = folder / "ga_log.txt"
            wait_until(lambda log=log, size=size: not size or (log.exists() and log.stat().st_size >= size))
            process.kill()
        command = ["--resume", folder]
    cli(f"train --resume {folder}")
    assert contents(folder) == contents("whole")
    assert lines_in("logs/ga_log.txt") == lines_in("whole/ga_log.txt")


def test_a_run_killed_before_its_first_checkpoint_starts_over(cli):
    cli("train --seed 4 --seconds 20 --out whole")
    RunFolder.create(make_setup(("", {"seed": 4, "seconds": 20})), Path("a")).release()
    cli("train --resume a")
    assert contents("a") == contents("whole")


@pytest.mark.parametrize("how", ["flag", "edit", "config"])
def test_a_changed_mutation_setting_is_applied_and_recorded(cli, how):
    cli("train --seed 4 --seconds 60 --out unchanged")
    cli("train --seed 4 --seconds 20 --out a")
    Path("more.toml").write_text("mutation_chance = 0.9")
    if how == "edit":
        path = Path("a/settings.toml")
        path.write_text(path.read_text().replace("mutation_chance = 0.1", "mutation_chance = 0.9"))
    cli(
        "train --resume a --seconds 60 "
        + {"flag": "--mutation-chance 0.9", "config": "--config more.toml"}.get(how, "")
    )
    (event,) = csv.DictReader(lines_in("a/events.csv"))
    assert (event["tick"], event["event"]) == ("1200", "mutation_chance: 0.1 to 0.9")
    cli("train --config a/settings.toml --out again")
    assert logs_in("a") == logs_in("again") != logs_in("unchanged")


def test_a_change_between_two_deaths_of_one_tick_still_repeats(cli):
    cli("train --seed 4 --population 2000 --generations 20 --out a")
    cli("train --resume a --generations 40 --mutation-chance 1")
    cli("train --config a/settings.toml --out again")
    assert logs_in("a") == logs_in("again")


@pytest.mark.parametrize(
    "flag", ["hidden 5", "activation tanh", "population 9", "seed 5", "scenario seek", "brain champion"]
)
def test_what_cannot_change_is_refused_and_nothing_is_lost(cli, flag):
    cli("train --seed 4 --seconds 10 --out a")
    before = {path: path.read_bytes() for path in Path("a").glob("[!.]*")}
    assert cli(f"train --resume a --{flag}").is_refusal(flag.split()[0], "cannot change")
    assert {path: path.read_bytes() for path in Path("a").glob("[!.]*")} == before


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:5000], lambda data: data[:9000] + b"rot" + data[9003:]]
)
def test_a_damaged_checkpoint_falls_back_and_says_so(cli, damage):
    cli("train --seed 4 --seconds 60 --out whole")
    cli("train --seed 4 --seconds 20 --out a")
    cli("train --resume a --seconds 40")
    latest = Path("a/checkpoint.npz")
    latest.write_bytes(damage(latest.read_bytes()))
    assert "checkpoint.npz is damaged" in cli("train --resume a --seconds 60").err
    assert logs_in("a") == logs_in("whole")
    for name in ("checkpoint.npz", "checkpoint.previous.npz"):
        Path("a", name).write_bytes(b"rot")
    assert cli("train --resume a").is_refusal("both damaged", "--config")


def test_a_checkpoint_from_a_later_release_is_refused(cli):
    cli("train --seconds 1 --out a")
    later = json.dumps({"format_version": 4, "arrays": []}).encode()
    np.savez("a/checkpoint.npz", json=np.frombuffer(later, np.uint8))
    assert cli("train --resume a").is_refusal("format_version", "upgrade")


@pytest.mark.parametrize(
    "sample", sorted(SAMPLES.glob("v*/*/")), ids=lambda path: f"{path.parent.name}-{path.name}"
)
def test_what_earlier_releases_stored_still_opens(cli, sample):
    shutil.copytree(sample, "old")
    stored, log = json.loads((sample / "champion.json").read_text()), lines_in(sample / "ga_log.txt")
    weights = [weight for layer in stored["weights"] for neuron in layer for weight in neuron]
    assert np.array_equal(
        ufo_evo.load_brain("old").weights, np.float32([*weights, *stored["gains"].values()])
    )
    assert cli("report old --json").json["last_generation"]["generation"] == len(log)
    assert cli("train --config old/settings.toml --out again --json").json["generation"] == len(log)
    if sample.name == "classic":  # whose arithmetic is the same on every processor
        assert lines_in("again/ga_log.txt") == log
    assert cli("train --resume old --generations 5 --json").json["generation"] == 5
    assert lines_in("old/ga_log.txt")[: len(log)] == log
    assert lines_in("old/events.csv") == lines_in(sample / "events.csv")


def test_a_stored_crowd_keeps_what_its_agents_remember():
    with np.load(SAMPLES / "v1" / "crowd" / "checkpoint.npz") as file:
        stored = file["fleet.agents"]
    stored["turned_back"][0] = stored["left"][0] + 5  # it turned back 5 px further out
    state = {"format_version": 2, "recipe": {}, "settings": {}, "fleet.agents": stored}
    agents = upgrade_checkpoint(state, Crowd)["fleet.agents"]
    for name in set(stored.dtype.names) - {"turned_back"}:
        assert np.array_equal(agents[name.replace("course", "desired")], stored[name]), name
    assert agents[["turned_back", "detour"]][:2].tolist() == [(True, pytest.approx(-5)), (False, 0)]


def test_a_stored_hunt_goes_on_with_its_champions_as_candidates(cli):
    shutil.copytree(SAMPLES / "hunt_v2", "old")
    with closing(resume(Path("old"))) as folder:
        for run in folder.start().species:
            stored = ufo_evo.load_brain(SAMPLES / "hunt_v2", species=run.settings.species)
            assert np.array_equal(run.champions.present.genome, stored.weights)
    assert cli("train --resume old --seconds 40 --json").json["simulated_seconds"] == 40
    log = lines_in(SAMPLES / "hunt_v2/hunter/ga_log.txt")
    assert lines_in("old/hunter/ga_log.txt")[: len(log)] == log
