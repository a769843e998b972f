from copy import deepcopy

import numpy as np
import pytest

import ufo_evo


@pytest.fixture(params=["classic", "traffic"])
def scenario(request):
    pytest.importorskip("pettingzoo")
    return request.param


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pettingzoo_own_tests_pass(scenario):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    parallel_api_test(ufo_evo.parallel_env(scenario=scenario, seconds=3), num_cycles=300)
    parallel_seed_test(lambda: ufo_evo.parallel_env(scenario=scenario, seconds=3))


def test_a_brain_flies_as_it_does_in_evaluate(scenario):
    world = {"population": 30, "width": 900, "height": 700, "seconds": 4}
    brain = ufo_evo.load_brain("champion", scenario)
    env = ufo_evo.parallel_env(scenario, brain=brain, **world)
    policy, (observations, _) = env.policy(brain), env.reset(seed=7, options={"exam": True})
    while env.agents:
        assert all(env.observation_space(agent).contains(observations[agent]) for agent in env.agents)
        observations, *_, truncations, _ = env.step(
            {agent: policy(observations[agent]) for agent in env.agents}
        )
    assert all(truncations.values())
    exam = ufo_evo.evaluate(brain, seed=7, trials=1, **world)
    for key, value in env.scores().items():
        if not (exam["is_bound"] and key == "seconds_per_death"):
            assert value == pytest.approx(exam[key], rel=0.02)


def test_flying_into_the_wall_costs_one(scenario):
    env = ufo_evo.parallel_env(scenario, population=1, seconds=40)
    env.reset(seed=1)
    while True:
        observations, rewards, _, _, infos = env.step({"ufo_0": [1, 0]})
        assert env.observation_space("ufo_0").contains(observations["ufo_0"])
        if infos["ufo_0"].get("wall_deaths") or infos["ufo_0"].get("wall_contacts"):
            break
    assert rewards["ufo_0"] == pytest.approx(-1, abs=0.002)


def test_rendering_gives_a_picture(scenario):
    env = ufo_evo.parallel_env(scenario, render_mode="rgb_array")
    env.reset()
    picture = env.render()
    assert (picture.shape, picture.dtype) == ((540, 960, 3), np.uint8)
    assert picture.std() > 10


def test_a_copy_goes_on_as_the_original_does(scenario):
    env = ufo_evo.parallel_env(scenario, population=3, render_mode="rgb_array")
    env.reset(seed=1)
    env.render()
    twin = deepcopy(env)
    assert not [value for value in vars(env).values() if type(value).__module__ == "itertools"]
    actions = dict.fromkeys(env.agents, (1, 0))
    np.testing.assert_equal(twin.step(actions), env.step(actions))
    np.testing.assert_equal(twin.reset(), env.reset())


def test_bad_input_is_named(scenario):
    with pytest.raises(ufo_evo.InputError, match="classic, traffic"):
        ufo_evo.parallel_env("seek")
    env = ufo_evo.parallel_env(scenario, population=1)
    env.reset()
    for actions in ({}, {"ufo_0": [1]}, {"ufo_0": [0, np.nan]}):
        with pytest.raises(ufo_evo.InputError, match="two finite numbers"):
            env.step(actions)
