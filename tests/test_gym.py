import gc
import json
import pickle
import shutil
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

import ufo_evo
from tests.helpers import SAMPLES, fingerprint, lines_in, run_of
from tests.test_train import logs_in
from ufo_evo.errors import InputError
from ufo_evo.registry import LOADED
from ufo_evo.scenarios.gym import goal
from ufo_evo.scenarios.gym.goal import reaches
from ufo_evo.scenarios.gym.world import gym_task
from ufo_evo.store.checkpoint import read_checkpoint, write_checkpoint
from ufo_evo.ui.state import commands

gymnasium = pytest.importorskip("gymnasium")
spaces = gymnasium.spaces
Box, Discrete = spaces.Box, spaces.Discrete
POLE = "gym:CartPole-v1"


class Guess(gymnasium.Env):
    """Earns 1 for each action that has the sign of what it sees."""

    def __init__(self, seen=None, actions=None, is_seeded=True, reward=1.0):
        self.observation_space, self.action_space = seen or Box(-0.01, 0.01, (1,)), actions or Discrete(2)
        self.is_seeded, self.reward = is_seeded, reward

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed if self.is_seeded else None)
        return self._look(), {}

    def _look(self):
        self.seen = self.np_random.uniform(-0.01, 0.01, 1).astype(np.float32)
        return self.seen

    def step(self, action):
        assert self.action_space.contains(action)
        is_right = (np.ravel(action)[0] > 0) == (self.seen[0] > 0)
        return self._look(), self.reward * is_right, False, False, {}


class Echo(gymnasium.Env):
    """Shows one of two observations, and earns 1 for the action that goes with it."""

    def __init__(self, seen, shown, actions, right):
        self.observation_space, self.shown, self.action_space, self.right = seen, shown, actions, right

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self._look(), {}

    def _look(self):
        self.which = self.np_random.integers(2)
        return self.shown[self.which]

    def step(self, action):
        assert self.action_space.contains(action)
        given, right = (spaces.flatten(self.action_space, one) for one in (action, self.right[self.which]))
        return self._look(), float(np.array_equal(given, right)), False, False, {}


class Worn(Guess):
    """It remembers its steps through a reset, as BipedalWalker's physics does. It ends its own episodes."""

    def __init__(self, opened, sees_nan_at=None):
        super().__init__()
        self.wear, self.opened, self.sees_nan_at = 0, opened(), sees_nan_at
        self.opened.add(id(self))

    def step(self, action):
        self.wear += 1
        seen, reward, *_ = super().step(action)
        is_over = self.wear >= 12 and self.np_random.random() < 0.3
        return seen * (np.nan if self.wear == self.sees_nan_at else 1), reward * self.wear, is_over, False, {}

    def close(self):
        self.opened.remove(id(self))


@pytest.fixture(autouse=True)
def forget_tasks():
    yield
    LOADED.clear()
    gymnasium.registry.pop("test/Guess-v0", None)


def guess(steps=5, threshold=4.0, make=Guess, **options):
    gymnasium.register("test/Guess-v0", make, threshold, max_episode_steps=steps, kwargs=options)
    return "gym:test/Guess-v0"


def test_default_training_solves_cart_pole_and_says_so(cli, monkeypatch):
    monkeypatch.setattr(goal, "BATCHES", (3, 7))
    outcome = cli(f"train --scenario {POLE} --seed 1001 --out run")
    assert "Solved" in outcome.err and f"--scenario {POLE}" in outcome.out
    result = cli(f"evaluate run --scenario {POLE} --trials 5 --json").json
    assert result["score"] >= result["threshold"] == 475
    assert [one["score"] < 100 for one in result["baselines"].values()] == [True, True]
    assert "reward threshold 475" in cli(f"evaluate random --scenario {POLE} --trials 2").out
    file = json.loads(Path("run/champion.json").read_text())
    assert file["inputs"] == ["obs[0]", "obs[1]", "obs[2] / 0.42", "obs[3]"]
    assert file["outputs"] == ["action 0 if largest", "action 1 if largest"]


@pytest.mark.parametrize("actions", [Discrete(3, start=-1), Box(-3, 5, (2, 2)), Box(-2, 2, (1,), np.int64)])
def test_each_kind_of_action_is_learned(actions):
    result = ufo_evo.evolve(guess(actions=actions), seed=1)
    assert len(result.history) < 100
    assert ufo_evo.evaluate(result, trials=20)["score"] > 3.5


PAIR = Discrete(2), [0, 1]


@pytest.mark.parametrize(
    ("seen", "actions", "inputs", "outputs"),
    [
        ((Discrete(2, start=3), [3, 4]), PAIR, "obs == 4", "action 1 if largest"),
        ((Box(0, 600, (1,)), [[290], [420]]), PAIR, "(obs[0] - 300) / 300", None),
        ((Box(-1, 1, (2, 2)), [np.eye(2), -np.eye(2)]), PAIR, "obs[1][1]", None),
        ((spaces.Tuple([Discrete(2), Discrete(2)]), [(0, 0), (0, 1)]), PAIR, "obs[1] == 1", None),
        ((spaces.Dict(z=Discrete(2), a=Box(0, 9)), [{"z": z, "a": [4]} for z in (0, 1)]), PAIR, None, None),
        (PAIR, (spaces.MultiDiscrete([2, 3]), np.array([[0, 2], [1, 0]])), None, "action[1] = 2 if largest"),
        (PAIR, (spaces.MultiBinary(2), [[0, 1], [1, 0]]), None, "action[1] = 1 if above 0"),
        (PAIR, (spaces.Dict(go=Discrete(2)), [{"go": 0}, {"go": 1}]), None, "action['go'] = 1 if largest"),
    ],
)
def test_each_kind_of_space_is_learned_and_labelled(cli, seen, actions, inputs, outputs):
    name = guess(make=lambda: Echo(*seen, *actions), threshold=5)
    assert "Solved" in cli(f"train --scenario {name} --seed 1 --out a").err
    assert cli(f"evaluate a --scenario {name} --trials 5 --no-baselines --json").json["score"] == 5
    file, code = json.loads(Path("a/champion.json").read_text()), cli("export a --to python").out
    assert inputs in (None, file["inputs"][-1]) and outputs in (None, file["outputs"][-1])
    assert "gymnasium.spaces.flatten" in code and file["inputs"][-1] in code


def test_the_label_of_each_input_is_its_formula():
    from ufo_evo.scenarios.gym.spaces import Observations

    wide = Box(np.float32([[-0.05, 100], [-np.inf, -8]]), np.float32([[0.05, 101], [np.inf, 8]]))
    space = spaces.Dict(z=spaces.MultiDiscrete([2, 3], start=[1, 0]), a=spaces.Tuple([wide, Discrete(2)]))
    space.seed(1)
    seen, observations = Observations(space, shrinks=True), [space.sample() for _ in range(5)]
    by_labels = [[eval(label, {"obs": one}) for label in seen.labels] for one in observations]
    assert seen.inputs(observations) == pytest.approx(np.array(by_labels, float), abs=1e-4)


def test_a_generation_shares_its_starts_and_plays_more_episodes_as_it_goes():
    run, seeds = run_of(gym_task(guess()), population=4, episodes=2, add_episode_every=2), []
    for _ in range(7):
        (seed,) = {episode.seed for episode in run.world.episodes}
        seeds.append(seed)
        run.advance(5)
    assert len(set(seeds)) == 7
    assert [run.history[index]["ticks"] for index in range(run.generation)] == [10, 20, 35]


def test_an_entry_point_may_return_a_wrapper():
    name = guess(make=lambda: gymnasium.wrappers.TransformReward(Guess(), lambda reward: reward / 2))
    assert ufo_evo.evolve(name, seed=1, generations=3).history[-1]["best_fitness"] == 2.5


def test_a_task_that_ends_its_own_episodes_has_a_limit_that_is_a_setting(cli):
    name, causes = guess(None, make=lambda: Worn(set)), set()
    ufo_evo.evolve(name, generations=2, seed=1, fitness=lambda ufo: causes.add(ufo.cause_of_death) or 0)
    assert causes - {None} == {"terminated"}
    summary = cli(f"train --scenario {name} --generations 1 --max-episode-steps 3 --json").json
    assert summary["recent"]["mean_steps"] == 3


def test_a_task_that_remembers_resumes_exactly_and_every_environment_is_closed(cli):
    opened = set()
    flags = f"--scenario {guess(None, make=lambda: Worn(lambda: opened))} --seed 1 --population 4"
    cli(f"train {flags} --seconds 3 --out whole")
    cli(f"train {flags} --seconds 1.1 --out parts")
    cli(f"train {flags} --seconds 3 --resume parts")
    assert logs_in("parts") == logs_in("whole")
    gc.collect()
    assert not opened


def test_a_nan_observation_is_named_and_the_run_can_go_on(cli):
    flag = f"--scenario {guess(None, make=lambda: Worn(set, sees_nan_at=11))} --seed 1 --generations 1"
    outcome = cli(f"train {flag} --out parts")
    assert (outcome.status, "an observation cannot be nan" in outcome.err) == (2, True)
    gymnasium.registry.pop("test/Guess-v0")
    guess(None, make=lambda: Worn(set))
    cli(f"train {flag} --resume parts")
    cli(f"train {flag} --out whole")
    assert logs_in("parts") == logs_in("whole")


def test_cma_has_the_same_default_budget_and_says_how_it_ended(cli):
    flags = (
        f"--scenario {guess(steps=1, threshold=2)} --optimizer cma --cma-candidates 4 --hidden none --json"
    )
    outcome = cli(f"train {flags} --add-episode-every 0")
    assert (outcome.json["generation"], "No brain has reached" in outcome.err) == (100, True)
    gymnasium.registry.pop("test/Guess-v0")
    assert "Solved" in cli(f"train --scenario {guess()} --optimizer cma --seed 1").err


def test_a_stored_run_goes_on_with_its_own_scaling_and_starts(cli, monkeypatch):
    shutil.copytree(SAMPLES / "gym_v2", "old")
    monkeypatch.syspath_prepend("old")
    flag = "--scenario gym:far:Far-v0"
    assert cli(f"evaluate old {flag} --no-baselines --json").json["score"] == pytest.approx(14.86)
    cli(f"train --config old/settings.toml {flag} --seconds 6 --out again")
    cli(f"train --resume old {flag} --generations 6")
    assert lines_in("old/ga_log.txt") == lines_in("again/ga_log.txt")
    assert lines_in("old/ga_log.txt")[3:] == ["4: 15.833333", "5: 15.166667", "6: 16.000000"]
    assert ufo_evo.load_brain("old", "gym:far:Far-v0").inputs == ("obs[0]",)


def test_outputs_stretch_to_the_bounds_as_their_labels_say():
    task = gym_task(guess(actions=Box(np.float32([-1, -2, 0]), np.float32([1, 2, 10])))).scenario.task
    assert task.outputs == ("action[0]", "action[1] / 2", "(action[2] - 5) / 5")
    assert task.action([0.5, -1, 1]).tolist() == [0.5, -2, 10]


def test_luck_does_not_pass_for_a_solution():
    assert reaches(1, lambda count: [2.0] * count) == 2
    assert reaches(1, lambda count: [2.0 if count == 5 else 0.9] * count) is None
    assert reaches(1, lambda count: np.resize([9.0, -6.5], count).tolist()) is None  # 1.3, but not surely


def test_a_task_that_is_never_solved_ends_and_says_so():
    with pytest.warns(RuntimeWarning, match="No brain has reached the task's threshold of 6"):
        assert (
            len(ufo_evo.evolve(guess(threshold=6), seed=1, population=3, add_episode_every=0).history) == 100
        )


@pytest.mark.parametrize("optimizer", ["ga", "cma"])
def test_a_resumed_run_has_the_history_of_an_unbroken_one(cli, optimizer):
    name = guess()
    train = f"train --scenario {name} --seed 2 --optimizer {optimizer} --cma-candidates 4"
    cli(f"{train} --generations 4 --out whole")
    folder = cli(f"{train} --generations 2 --json").json["folder"]
    assert folder.endswith("-gym-test-Guess-v0")
    assert cli(f"train --resume {folder} --scenario {name} --generations 4").status == 0
    assert len(lines_in("whole/history.csv")) == 5
    assert logs_in(folder) == logs_in("whole")


def test_a_checkpoint_holds_episodes_that_are_under_way():
    run = run_of(gym_task(POLE))
    run.advance(9)
    write_checkpoint(Path(), run)
    revived = read_checkpoint(Path()).revive()
    for one in (run, revived):
        one.advance(300)
    assert fingerprint(revived) == fingerprint(run)


def test_compare_runs_in_workers(cli):
    flags = "--generations 1 --population 4 --seeds 2 --trials 2 --jobs 2 --json"
    result = cli(f"compare --scenario {POLE} --vary pool_size=2 {flags}").json
    assert [one["generations"] for one in result["variants"]] == [[1, 1], [1, 1]]


def test_settings_carry_their_task():
    settings = run_of(gym_task(POLE)).settings
    LOADED.clear()
    assert pickle.loads(pickle.dumps(settings)).scenario.scenario.threshold == 475


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"seen": spaces.Dict(a=spaces.Text(2))}, "obs['a'] is a Text"),
        ({"seen": spaces.Sequence(Discrete(2))}, "obs is a Sequence"),
        ({"seen": Box(0, 1, (5000,))}, "too large"),
        ({"actions": Box(-np.inf, 1, (1,))}, "unbounded"),
        ({"is_seeded": False}, "one seed differ"),
        ({"reward": None}, "TypeError"),
    ],
)
def test_an_unfit_task_is_refused(cli, options, words):
    assert cli(f"train --scenario {guess(**options)}").is_refusal(words)
    assert not Path("logs").exists()


@pytest.mark.parametrize("name", ["gym:", "gym:Nothing-v0", "gym:no_such_module:Task-v0"])
def test_an_unknown_name_is_refused(cli, name):
    assert cli(f"train --scenario {name}").is_refusal(name)


def test_the_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    assert cli(f"train --scenario {POLE}").is_refusal('".[gym]"')


def test_commands_that_cannot_work_are_refused(cli):
    flag = f"--scenario {guess()}"
    cli(f"train {flag} --generations 1 --out run")
    assert cli(f"mend run {flag} --out mended.json").is_refusal("mend is not for")
    assert cli(f"tournament run {flag} --watch").is_refusal("--watch")
    assert cli(f"train {flag} --map hall").is_refusal("no map")
    assert cli(f"train {flag} --brain champion").is_refusal("no champion")


def test_a_file_cannot_cause_an_import(cli, monkeypatch):
    Path("own_tasks.py").write_text("open('imported', 'w').close()")
    monkeypatch.syspath_prepend(Path.cwd())
    name = "gym:own_tasks:CartPole-v1"
    assert cli(f"train --scenario {name} --generations 1 --population 2 --out run").status == 0
    Path("imported").unlink()
    del sys.modules["own_tasks"]
    for command in ("evaluate run", "train --resume run", "train --config run/settings.toml"):
        assert cli(command).is_refusal(name, "only when you name it")
    assert cli(f"evaluate run --scenario {POLE}").is_refusal(name)
    with pytest.raises(InputError, match="only when you name it"):
        ufo_evo.load_brain("run")
    assert not Path("imported").exists()


def test_the_window_shows_the_task_and_changes_nothing(open_app):
    app = open_app(gym_task(POLE))
    app.press("P")
    for _ in range(3):
        app.advance(15)
        app.frame()
    assert app.screen.gui.surface.get_at(np.subtract(app.state.camera.viewport.center, 150))[:3] == (255,) * 3
    app.click(app.view._bars.center)
    assert app.follower.slot == 15
    assert "Output: action 0 if largest" in app.words()
    app.press("S", "G")
    assert "mend is not for" in app.refusal("M")
    unseen = run_of(gym_task(POLE))
    unseen.advance(app.run.ticks)
    assert fingerprint(app.run) == fingerprint(unseen)
    assert "every UFO has the brain" in app.press("L")
    app.press("R")
    assert pygame.display.get_init()


def test_a_task_with_no_picture_has_a_window_too(open_app):
    assert "This task has no picture" in open_app(gym_task(guess())).words()


def test_a_saved_score_is_not_given_the_unit_of_another_scenario(open_app):
    app = open_app(gym_task(guess()))
    app.advance(50)
    app.state.do(lambda: commands.save(app.state))
    commands.switch(app.state, "classic")
    app.settle()
    assert "top performer (fitness " in app.notice and "gym-test-Guess" in app.notice
