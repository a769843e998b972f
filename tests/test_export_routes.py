"""A crowd library's routes and statuses. Agents have a radius of 0.5 and a top speed of 3.

They run in Node.js, and test_export_rules.py holds the other languages to it.
"""

from unittest.mock import Mock

import numpy as np
import pytest
from scipy import ndimage

from benchmarks.runtimes import agents_at
from tests.test_export_crowd import box, champions_code, started, wall_gap

DT = 0.05


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with started("Node.js", tmp_path_factory.mktemp("routes")) as runtime:
        yield runtime


def walkers(places, **values):
    return agents_at(places, **{"radius": 0.5, "max_speed": 3} | values)


def walk(crowd, agents, seconds, dt=DT):
    """Returns how long it took until all were at rest, and no longer `moving`."""
    for step in range(round(seconds / dt)):
        crowd.step(agents, dt)
        if "moving" not in crowd.statuses and not agents["velocity"].any():
            return step * dt
    return np.inf


def door_wall(x, *doors):
    """From y = -20 to 20, with doors (middle, width)."""
    ends = [-20, *(middle + side * width / 2 for middle, width in doors for side in (-1, 1)), 20]
    return x + 1j * np.reshape(ends, (-1, 2))


OBSTACLES = {
    "a crate": (5 + box(1), 5),
    "a wall": ([[5 - 1j, 5 + 1j]], 5),
    "a post": ([[5, 5]], 5),
    "a slanted wall": ([[3 - 4j, 7 + 3j]], 6),
    "a cross": ([[3 - 2j, 7 + 2j], [3 + 2j, 7 - 2j]], 6),
    "a cup": ([[-2 - 2j, 3 - 2j], [3 - 2j, 3 + 2j], [3 + 2j, -2 + 2j]], 8),
    "walls that overlap": ([[5 - 3j, 5 + 1j], [5 + 3j, 5 - 1j], [5 - 3j, 5 + 1j]], 6),
}


@pytest.mark.parametrize("name", OBSTACLES)
@pytest.mark.parametrize(("size", "origin"), [(1, 0), (1e-3, 0), (300, -1e9 + 1e8j)])
def test_a_goal_is_reached_round_an_obstacle(node, name, size, origin):
    walls, seconds = OBSTACLES[name]
    node.reset(origin + size * np.array(walls))
    agents = walkers([origin], goal=origin + 10 * size, radius=size / 2, max_speed=3 * size)
    assert walk(node, agents, 10) < seconds + 1.5
    assert node.statuses == ["arrived"]
    assert abs(agents["place"] - agents["goal"]) < 0.1 * size


def test_each_takes_the_nearest_door_that_it_fits(node):
    node.reset([*box(40), *door_wall(0, (0, 1.05), (6, 2.1), (14, 4))])
    agents = walkers([-5, -9, -14], goal=[5, 9, 14], radius=[0.5, 1, 1.1])
    doors = np.zeros(3)
    for _ in range(400):
        node.step(agents, DT)
        doors = np.where(agents["place"].real < 0, agents["place"].imag, doors)
    assert doors == pytest.approx([0, 6, 14], abs=1.2)
    assert set(node.statuses) == {"arrived"}


@pytest.mark.parametrize(("gap", "status"), [(1.05, "arrived"), (0.95, "blocked")])
def test_a_gap_between_an_end_and_the_middle_of_a_wall_is_measured_exactly(node, gap, status):
    node.reset(np.exp(0.4j) * np.array([*box(20), [-10j, (10 - gap) * 1j]]))
    assert walk(node, walkers([-5], goal=5), 20) < 20
    assert node.statuses == [status]


@pytest.mark.parametrize("count", [1, 12])
def test_sent_into_a_closed_square_they_rest_at_the_nearest_point_until_it_opens(node, count):
    node.reset(walls := 10 + box(8))
    agents = walkers(1.5j * np.arange(count) - 8j, goal=10 + 2j)
    assert walk(node, agents, 40) < 40
    assert set(node.statuses) == {"blocked"}
    assert abs(agents["place"] - (10 + 4.5j)).min() < 0.6
    node.set_walls([*walls, [30, 31]])
    assert walk(node, agents, 1) == 0  # other walls may change
    node.set_walls(walls[:3])
    assert walk(node, agents, 40) < 40
    assert set(node.statuses) == {"arrived"}
    assert abs(agents["place"] - agents["goal"]).max() < 4


@pytest.mark.parametrize(("goal", "status"), [(-0.1 + 0.2j, "arrived"), (7.9, "blocked"), (-30, "blocked")])
def test_it_rests_where_walls_keep_it_from_its_goal_until_they_go(node, goal, status):
    node.reset([[-8 - 1j, -8 + 1j], [-8 - 1j, 8], [-8 + 1j, 8]])
    agents = walkers([-5], goal=goal, radius=0.4)
    assert walk(node, agents, 10) < 10
    assert node.statuses == [status]
    node.set_walls([[9j, 10j]])
    assert walk(node, agents, 12) < 12
    assert node.statuses == ["arrived"]


def test_an_agent_says_how_it_stands(node):
    node.reset()
    agents = walkers([0, 5j, 10j, 15j, 20j], goal=3 + 10j, has_goal=[0, 0, 1, 0, 0], wish=[0, 1, 0, 0, 0])
    agents["target"][3:] = 0, 9  # there is no agent 9
    agents["yields"][0] = 0
    node.step(agents, DT)
    assert node.statuses.tolist() == ["idle", "moving", "moving", "moving", "idle"]
    walk(node, agents, 8)
    assert node.statuses.tolist() == ["idle", "moving", "arrived", "arrived", "idle"]


def test_it_finds_its_way_again_wherever_it_is_put(node):
    node.reset([*box(40), *door_wall(-5, (-15, 2)), *door_wall(5, (15, 2))])
    agents = walkers([0], goal=10)
    for place in (2j, -10 + 10j, -4.4 + 18j, 12 - 12j):
        walk(node, agents, 1)
        agents["place"] = place
    assert walk(node, agents, 10) < 6
    agents["place"] = -5.6
    assert walk(node, agents, 30) < 23


def test_chasers_follow_a_target_round_a_wall_while_other_walls_change(node):
    node.reset()
    agents = walkers([4, *(1.5j * np.arange(5) - 9)], target=0, yields=[0, 1, 1, 1, 1, 1])
    for step in range(240):
        node.set_walls([[-9j, 9j], [30, 31 + 1j * step]])
        agents["place"][0] = 4 + 3j * np.sin(step / 40)
        node.step(agents, DT)
    assert (abs(agents["place"] - agents["place"][0]) < 3.5).all()


def test_walls_that_never_stop_changing_do_not_keep_it_from_a_route(node):
    crates = [side for k in range(200) for side in 3 * (k % 20) + 3j * (k // 20) + 30j + box(1)]
    node.reset()
    agents = walkers([0], goal=10)
    for step in range(100):  # their mesh takes more than a step to build
        node.set_walls([*OBSTACLES["a cup"][0], *crates, [-9, -9 + 0.1j * step]])
        node.step(agents, 0.1)
    assert node.statuses == ["arrived"]


def test_a_formation_that_is_shut_out_comes_to_rest(node):
    node.reset(15 + box(10))
    slots = 1.3 * (np.arange(24) % 6 + 1j * (np.arange(24) // 6)) - 3 - 2j
    assert walk(node, walkers(slots, goal=15 + slots), 45, dt=0.1) < 45
    assert set(node.statuses) == {"blocked"}


def test_more_than_a_room_holds_come_to_rest_at_its_door(node):
    node.reset([*box(4)[[0, 1, 3]], [-2 - 2j, -2 - 0.7j], [-2 + 0.7j, -2 + 2j]])
    agents = walkers(-5 - 1.3 * (np.arange(30) // 6) + 1.3j * (np.arange(30) % 6), goal=1)
    assert walk(node, agents, 45, dt=0.1) < 45
    assert set(node.statuses) == {"arrived"}
    assert (abs(agents["place"]) < 2).sum() > 5


def test_everyone_with_a_goal_of_their_own_crosses_a_field_of_tiles(node):
    rng = np.random.default_rng(0)
    is_wall = rng.random((40, 40)) < 0.25
    rooms = ndimage.label(~is_wall)[0]
    rows, columns = np.nonzero(rooms == np.bincount(rooms[rooms > 0]).argmax())
    spots = rng.permutation(3 * (columns + 1j * rows + 0.5 + 0.5j))
    node.reset()
    node.set_tiles(is_wall, 3)
    agents = walkers(spots[:30], goal=spots[30:60], radius=rng.uniform(0.4, 0.7, 30))
    assert walk(node, agents, 90, dt=0.25) < 90
    assert set(node.statuses) == {"arrived"}


def test_a_way_may_have_more_edges_than_an_agent_keeps(node):
    teeth = [[2 * k + (-3j if k % 2 else 3j), 2 * k + (0.1j if k % 2 else -0.1j)] for k in range(1, 110)]
    node.reset(walls := np.array([[-1 - 3j, -1 + 3j], [-1 - 3j, 230 - 3j], [-1 + 3j, 230 + 3j], *teeth]))
    agents = walkers([0], goal=225)
    assert walk(node, agents, 130, dt=0.5) < 130
    assert node.statuses == ["arrived"]
    assert wall_gap(agents, walls) > 0


@pytest.mark.parametrize(("doors", "status"), [([(-3, 2), (3, 2)], "arrived"), ([(-3, 2)], "blocked")])
def test_one_who_stands_in_a_door_sends_the_others_to_another_until_it_leaves(node, doors, status):
    node.reset([*box(40), *door_wall(0, *doors)])
    agents = walkers([-7 - 3j, -3j], goal=7 - 3j, radius=[0.4, 0.9], yields=[1, 0])
    assert walk(node, agents, 25) < 25
    assert node.statuses[0] == status
    assert node.find_path(-7, 7, 0.4).reaches == (status == "arrived")
    agents["place"][1] = 15 + 15j
    assert walk(node, agents, 10) < 10
    assert node.statuses[0] == "arrived"


def test_a_plug_can_still_be_chased(node):
    node.reset([*box(40), *door_wall(0, (0, 2))])
    agents = walkers([-4, 0, 19], goal=7, radius=[0.4, 0.9, 0.4], yields=[1, 0, 1])
    walk(node, agents[:2], 20)
    agents["target"][2] = 1
    for _ in range(200):
        node.step(agents, DT)
    assert node.statuses.tolist() == ["blocked", "idle", "arrived"]


@pytest.mark.parametrize(("radius", "speed", "dt"), [(0.4, 3, 40), (0.01, 300, 1 / 60)])
def test_a_step_that_is_too_long_slows_it_down_but_never_turns_it_back(node, radius, speed, dt):
    node.reset()
    agents = walkers([0], wish=speed, radius=radius, max_speed=speed)
    for share in [1e-3, *[1] * 20, 1e-3, 1]:
        node.step(agents, share * dt)
        assert agents["velocity"].real > 0 == agents["velocity"].imag


def test_a_path_is_what_an_agent_walks_and_asking_for_one_changes_nothing(node):
    def walked(asks):
        node.reset(walls)
        agents, length = walkers([-10], goal=10), 0
        for _ in range(500):
            node.step(agents, DT)
            length += DT * abs(agents["velocity"][0])
            if asks:
                node.find_path(15j, 9, 0.3)
        return length

    node.reset(walls := np.array([*box(40), *door_wall(-5, (-15, 2)), *door_wall(5, (15, 1.5))]))
    points, length, reaches = node.find_path(-10, 10, 0.5)
    assert (points[0], points[-1], reaches) == (-10, 10, True)
    assert length == pytest.approx(abs(np.diff(points)).sum()) == pytest.approx(walked(False), rel=0.03)
    assert wall_gap(walkers(np.linspace(points[:-1], points[1:], 200).ravel()), walls) > 0
    assert walked(True) == walked(False)
    points, _, reaches = node.find_path(-10, 10, 0.8)
    assert (points[-1], reaches) == (pytest.approx(5), False)
    assert node.find_path(np.nan, 10, 0.5).points.size == 0
    node.reset()
    assert node.find_path(0, 3 + 4j, 0.5).length == 5


def test_a_long_straight_path_keeps_clear_of_the_corners_along_it(node):
    node.reset(walls := 3 * np.arange(60)[:, None] + [0, 6j])
    points = node.find_path(-2 + 5j, 180 + 5j, 0.5).points
    assert wall_gap(walkers(np.linspace(points[:-1], points[1:], 400).ravel()), walls) > 0


def test_a_huge_pile_parts_and_never_overlaps_those_around_it(node):
    node.reset()
    around = 2.2 * np.exp(2j * np.pi * np.arange(6) / 6)
    agents = walkers([*around, *[0] * 450])
    for _ in range(30):
        node.step(agents, DT)
        assert np.sort(abs(agents["place"][:6, None] - agents["place"]))[:, 1].min() >= 1
    assert np.median(abs(agents["place"])) > 1


@pytest.fixture
def library():
    exec(champions_code("Python"), names := {})
    return names


def test_work_on_routes_is_bounded_shared_and_only_for_goals(library):
    def searches_and_work(goals):
        crowd = library["Crowd"]()
        crowd.set_tiles(np.indices((21, 21)).prod(axis=0) % 2 == 1, 3)
        planner, works = crowd._world.planner, []
        agents = [library["Agent"](1.5, 1.5 + 3 * k, wish_x=0.01, goal=goal) for k, goal in enumerate(goals)]
        for _ in range(40):
            crowd.step(agents, 1e-3)
            works.append(planner.one_mesh.work + planner.other_mesh.work)
        assert all(agent._route.has_path == bool(agent.goal) for agent in agents)
        return planner.search.wave, works

    assert searches_and_work([None] * 8) == (0, [0] * 40)
    assert searches_and_work([(61, 61.7)] * 8)[0] == 1
    searches, works = searches_and_work([(61, 61 - 3 * k) for k in range(8)])
    assert searches > 4
    assert max(works) < 2.2 * library["ROUTE_WORK"] < sum(works) / 4


def counted(library, name):
    """Replaces a function of the library with one that counts its calls."""
    library[name] = Mock(wraps=library[name])
    return library[name]


def test_only_a_bullet_itself_pays_for_its_speed(library):
    decide, crowd = counted(library, "decide"), library["Crowd"]()
    agents = [library["Agent"](2 * k, 0, wish_x=1) for k in range(20)]
    crowd.step([*agents, agents[0], library["Agent"](500, 0, 0.05, 30, wish_x=30)], 1 / 60)
    assert decide.call_count == 20 + 32


def test_the_work_on_a_pile_grows_only_with_its_size(library):
    library["MOST_EXCESS"], see = 1000, counted(library, "see_agent")
    library["Crowd"]().step([library["Agent"]() for _ in range(500)], 1 / 60)
    assert see.call_count < 500 * 12


def test_routes_go_on_while_a_new_mesh_is_built(library):
    def steps_for_a_trip(toggles):
        crowd, tiles = library["Crowd"](), np.indices((41, 41)).prod(axis=0) % 2 == 1
        crowd.set_tiles(tiles, 3)
        crowd.find_path((1.5, 1.5), (7.5, 1.5), 0.5)
        agent = library["Agent"](1.5, 4.5, goal=(7.5, 4.5))
        for step in range(200):
            tiles[39, 39] ^= toggles and step % 5 == 0
            crowd.set_tiles(tiles, 3) if toggles and step % 5 == 0 else None
            crowd.step([agent], 0.1)
            if agent.status == "arrived":
                return step

    assert steps_for_a_trip(True) <= steps_for_a_trip(False) + 2


def test_going_back_to_a_save_keeps_the_mesh_and_repeats_the_steps(library):
    crowd, agents = library["Crowd"]([(5, -2, 5, 2)]), [library["Agent"](goal=(10, 0))]
    crowd.step(agents, 0.1)
    saved, build, ends = crowd.save(agents), counted(library, "build_piece"), []
    for _ in range(2):
        for _ in range(20):
            crowd.step(agents, 0.1)
        ends.append((agents[0].x, agents[0].y))
        agents = crowd.restore(saved)
    assert (ends[0], build.call_count) == (ends[1], 0)
