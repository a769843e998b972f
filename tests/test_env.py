from copy import deepcopy

import numpy as np
import pytest

import ufo_evo
from ufo_evo.registry import make_settings
from ufo_evo.scenarios.crowd.interface import CrowdInterface
from ufo_evo.scenarios.crowd.scenario import Crowd
from ufo_evo.world.pilots import Pilot

pytest.importorskip("pettingzoo")
IN_AN_ARENA = pytest.mark.parametrize("scenario", ["classic", "traffic"])


@pytest.fixture(params=["classic", "traffic", "crowd"])
def scenario(request):
    return request.param


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_pettingzoo_own_tests_pass(scenario):
    from pettingzoo.test import parallel_api_test, parallel_seed_test

    world = {"seconds": 3, "population": 12} | ({"unyielding": 2, "parked": 2} if scenario == "crowd" else {})
    parallel_api_test(ufo_evo.parallel_env(scenario, **world), num_cycles=300)
    parallel_seed_test(lambda: ufo_evo.parallel_env(scenario, **world))


@IN_AN_ARENA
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


@IN_AN_ARENA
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
    assert (picture.shape[1:], picture.dtype) == ((960, 3), np.uint8)
    assert len(picture) == 540 or scenario == "crowd"  # whose map has its own shape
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
    for other in ("seek", "course"):
        with pytest.raises(ufo_evo.InputError, match="classic, crowd, traffic"):
            ufo_evo.parallel_env(other)
    env = ufo_evo.parallel_env(scenario, population=1)
    env.reset()
    for actions in ({}, {"ufo_0": [1]}, {"ufo_0": [0, np.nan]}):
        with pytest.raises(ufo_evo.InputError, match="two finite numbers"):
            env.step(actions)


def test_a_crowd_observation_holds_all_that_a_brain_with_no_past_knows():
    values = {"scenario": "crowd", "frozen": True, "hidden": [4], "unyielding": 6, "radius_spread": 1.5}
    rng = np.random.default_rng(3)
    world = Crowd(make_settings(("", values)), rng)
    interface = CrowdInterface(world)
    for _ in range(5):  # to give everyone a velocity
        interface.ask(rng.uniform(-1, 1, (len(interface.slots), 2)))
        world.advance(1)
    observations, genome = interface.observations(), rng.normal(size=world.topology.size).astype(np.float32)
    actions = [interface.act(genome, observation) for observation in observations]

    agents = world.fleet.agents
    agents["piloted"], agents["intent"] = False, agents["preferred"]
    Pilot(world, genome)
    wishes = (world.fleet.wish / agents["top_speed"]).T[interface.slots]
    np.testing.assert_allclose(actions, wishes, atol=1e-3)
    assert observations[:, -interface.PER_WALL * 5].any()  # some see two walls


def test_crowd_pays_for_deliveries_and_its_guard_stops_all_overlap():
    env = ufo_evo.parallel_env("crowd", population=30, seconds=15, tick_rate=10)
    observations, _ = env.reset(seed=1)
    deliveries = 0
    while env.agents:
        assert all(env.observation_space(agent).contains(observations[agent]) for agent in env.agents)
        observations, rewards, *_, infos = env.step({agent: observations[agent][2:4] for agent in env.agents})
        delivered = {agent for agent, info in infos.items() if info["deliveries"]}
        assert delivered == {agent for agent, reward in rewards.items() if reward > 0.9}
        deliveries += len(delivered)
    assert deliveries == pytest.approx(env.scores()["deliveries_per_minute"] * 30 / 4)
    assert deliveries > 0
    assert env.scores()["overlaps"] == 0


def test_a_crowd_brain_flies_from_observations_on_any_map_and_step():
    env = ufo_evo.parallel_env("crowd", map="1.#.2\n1...2\n", population=1, seconds=10, tick_rate=20)
    policy, (observations, _) = env.policy("champion"), env.reset(seed=1)
    while env.agents:
        observations, *_ = env.step({"ufo_0": policy(observations["ufo_0"])})
    assert env.scores()["deliveries_per_minute"] > 12


def test_those_who_do_not_yield_are_not_the_learners():
    env = ufo_evo.parallel_env("crowd", population=5, unyielding=2, parked=1)
    assert list(env.reset()[0]) == env.agents == env.possible_agents == ["ufo_0", "ufo_1", "ufo_4"]
    env = ufo_evo.parallel_env("crowd", population=8, puzzle="row")
    for seed in range(3):
        assert set(env.reset(seed)[0]) == set(env.agents) < set(env.possible_agents)
    with pytest.raises(ufo_evo.InputError, match="no agent yields"):
        ufo_evo.parallel_env("crowd", population=2, unyielding=2)
