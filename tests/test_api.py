import inspect
import re
import runpy
import tomllib
from pathlib import Path

import numpy as np
import pytest

import ufo_evo
from tests.helpers import ROOT, lines_in, one_species
from tests.test_train import contents
from ufo_evo import jobs


def test_the_public_surface_keeps_its_names_and_arguments():
    arguments = {
        "evolve": "scenario brain config out fitness progress settings",
        "evaluate": "brain config trials settings",
        "mend": "brain config trials settings",
        "film": "brain speed pixels config settings",
        "load_brain": "path scenario species",
        "parallel_env": "scenario render_mode config settings",
    }
    assert set(ufo_evo.__all__) == {
        *arguments,
        *("Instinct", "Parameter", "Sight", "Tool"),
        "Brain",
        "InputError",
        "Mended",
        "Result",
        "Ufo",
        "OwnWorld",
        "Pen",
    }
    for name, names in arguments.items():
        assert list(inspect.signature(getattr(ufo_evo, name)).parameters) == names.split()


@one_species
def test_evolve_save_load_and_call(scenario):
    result = ufo_evo.evolve(scenario, generations=np.int64(2), hidden=(4,))
    assert not list(Path().iterdir())
    assert [row["generation"] for row in result.history] == [1, 2]
    assert ufo_evo.evolve(scenario, generations=2, hidden=[4], seed=result.seed).history == result.history
    result.champion.save("brain.json")
    brain = ufo_evo.load_brain("brain.json", scenario)
    assert np.array_equal(brain.weights, result.champion.weights)
    assert brain(np.ones((5, len(brain.inputs)))).shape == (
        5,
        *[7] * (scenario == "sandbox"),
        brain.layers[-1],
    )
    with pytest.raises(ufo_evo.InputError, match="exists already"):
        brain.save("brain.json")


def test_evolve_does_what_train_does(cli):
    ufo_evo.evolve(seed=2, seconds=20, out="a")
    cli("train --seed 2 --seconds 20 --out b")
    assert lines_in("a/history.csv") == lines_in("b/history.csv") != []


def test_evolve_tests_its_last_champion_once(monkeypatch):
    monkeypatch.setattr("ufo_evo.store.folder.CHECKPOINT_SECONDS", 1000)
    tested = []
    monkeypatch.setattr("ufo_evo.store.brain.beside_still", lambda *arguments: tested.append(1) or {})
    result = ufo_evo.evolve(seed=2, seconds=20, out="a")
    assert len(tested) == 1
    assert np.array_equal(result.champion.weights, ufo_evo.load_brain("a").weights)


def test_evaluate_ignores_the_budget_and_seed_of_a_runs_settings():
    ufo_evo.evolve("seek", seed=2, seconds=20, out="a")
    assert ufo_evo.evaluate("a", config="a/settings.toml", trials=2) == ufo_evo.evaluate("a", trials=2)


@one_species
def test_own_functions_are_used(cli, scenario):
    result = ufo_evo.evolve(
        scenario, seed=1, generations=12, mutation_chance=1, out="a",
        selection=lambda fitness, rng: (0, 0),
        crossover=lambda mother, father, rng: mother * 0 + 6,
        mutation=lambda genome, rng: genome + 1,
        fitness=lambda ufo: ufo.brain.genome.sum(),
    )  # fmt: skip
    assert set(result.champion.weights) == {7}
    assert cli("train --resume a").is_refusal("own Python")
    stored = Path("a/settings.toml").read_text()
    assert "does not repeat the run" in stored
    assert "mutation" not in tomllib.loads(stored)


@pytest.mark.parametrize(
    "own",
    [
        {"mutation": lambda genome, rng: None},
        {"mutation": lambda genome, rng: genome * np.nan},
        {"mutation": lambda genome, rng: [[1], [1, 2]]},
        {"crossover": lambda mother, father, rng: mother[1:]},
        {"selection": lambda fitness, rng: (0, 99)},
        {"fitness": lambda ufo: "long"},
        {"fitness": "age"},
        {"mutaton": "swap"},
    ],
)
def test_a_mistake_is_named(own):
    with pytest.raises(ufo_evo.InputError, match=next(iter(own))):
        ufo_evo.evolve(seed=1, generations=2, **own)


def test_a_result_goes_wherever_a_brain_does():
    result = ufo_evo.evolve("seek", seed=1, generations=2)
    assert ufo_evo.evaluate(result, trials=2) == ufo_evo.evaluate(result.champion, trials=2)
    assert ufo_evo.load_brain(result) is result.champion
    assert np.array_equal(ufo_evo.evolve(brain=result, seconds=0).champion.weights, result.champion.weights)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ufo_evo.evolve(config={"seed": 1}), "evolve: config.*keywords"),
        (lambda: ufo_evo.evolve(out=5), "evolve: out"),
        (lambda: ufo_evo.evolve(brain=[0.5]), "evolve: brain"),
        (lambda: ufo_evo.evolve({"seed": 1}), "evolve: scenario"),
        (lambda: ufo_evo.evaluate(None), "evaluate: brain"),
        (lambda: ufo_evo.evaluate(np.zeros(9)), "evaluate: brain"),
        (lambda: ufo_evo.evaluate("still", trials=np.ones(2)), "evaluate: trials"),
        (lambda: ufo_evo.load_brain("a\0"), "load_brain: brain"),
        (lambda: ufo_evo.load_brain("champion").save(None), "save: path"),
        (lambda: ufo_evo.load_brain("champion")("left"), "7 numbers"),
        (lambda: ufo_evo.load_brain("champion")([1, 2]), "7 numbers"),
    ],
)
def test_an_argument_of_the_wrong_type_is_named(call, words):
    with pytest.raises(ufo_evo.InputError, match=words):
        call()


def test_ctrl_c_in_a_cma_trial_stops_evolve_and_the_run_resumes_as_an_unbroken_one(cli, monkeypatch):
    values = {"optimizer": "cma", "seed": 1, "generations": 3, "validation_rounds": 1}
    ufo_evo.evolve("seek", out="whole", **values)
    wait = jobs.wait

    def interrupted(flights, timeout):
        if lines_in("a/ga_log.txt"):
            raise KeyboardInterrupt
        return wait(flights, timeout)

    with monkeypatch.context() as patch, pytest.warns(RuntimeWarning, match="Interrupted"):
        patch.setattr(jobs, "wait", interrupted)
        assert ufo_evo.evolve("seek", out="a", **values).interrupted
    cli("train --resume a")
    assert contents("a") == contents("whole")


@pytest.mark.parametrize(
    ("script", "words"), [("own_mutation.py", "nudge one gene"), ("own_fitness.py", "alive and moving")]
)
def test_the_examples_run(capsys, script, words):
    runpy.run_path(ROOT / "examples" / script, run_name="__main__")
    assert words in capsys.readouterr().out


@pytest.mark.parametrize("page", ["README.md", "docs/api.md", "docs/pettingzoo.md"])
def test_the_python_in_the_docs_runs(capsys, page):
    if "pettingzoo" in page:
        pytest.importorskip("pettingzoo")
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)), {})
    assert capsys.readouterr().out


def test_shared_code_does_not_branch_on_a_scenario_name():
    pattern = re.compile(r"""[=!]= ["'](classic|seek|course|traffic|crowd)["']""")
    assert [
        path for path in (ROOT / "ufo_evo").rglob("*.py") if pattern.search(path.read_text("utf-8"))
    ] == []


def test_a_suggested_command_works_for_a_folder_that_looks_like_a_flag(cli):
    command = cli("train --seconds 1 --out=-dash").out.split("python -m ufo_evo ")[-1]
    assert cli(f"{command} --seconds 1 --trials 1").status == 0
