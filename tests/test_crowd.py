import numpy as np
import pytest

import ufo_evo
from tests.helpers import run_of, settings_of
from ufo_evo.maps.grid import FLOOR, WALL, Map
from ufo_evo.network import MAX_WEIGHT
from ufo_evo.scenarios.crowd.scenario import PUZZLES, Crowd, open_floor, puzzle
from ufo_evo.scenarios.crowd.scene import Role, Scene
from ufo_evo.seeds import Purpose, stream
from ufo_evo.sim.kernel import entry
from ufo_evo.world.pilots import Pilot


@pytest.fixture
def champion():
    return ufo_evo.load_brain("champion", "crowd")


def settings_for(brain, **values):
    return settings_of("crowd", frozen=True, hidden=list(brain.layers[1:-1]), **values)


def on_open_floor(*roles):
    scene = Scene.staged(Map(open_floor(99, 20)), 10, roles)
    return Crowd(settings_of("crowd", frozen=True, population=len(roles)), np.random.default_rng(0), scene)


def least_gaps(world, cells, cell):
    """Between two that yield, and from anyone to a wall. It shares no code with the guard."""
    (x, y), agents = world.fleet.position.astype(float), world.fleet.agents
    radius, yields = agents["radius"], agents["yields"]
    between = np.hypot(x - x[:, None], y - y[:, None]) - radius - radius[:, None]
    rows, columns = np.array(np.nonzero(np.pad(cells == WALL, 1, constant_values=True)))[..., None] - 0.5
    dx, dy = (np.maximum(abs(at - middle * cell) - cell / 2, 0) for at, middle in ((x, columns), (y, rows)))
    assert (cells[(y // cell).astype(int), (x // cell).astype(int)] == FLOOR).all()
    pairs = yields & yields[:, None] & ~np.eye(len(x), dtype=bool)
    return between[pairs].min(initial=np.inf), (np.hypot(dx, dy) - radius).min()


@pytest.mark.parametrize("seed", range(40))
def test_no_brain_map_size_or_step_makes_an_overlap(seed):
    rng = np.random.default_rng(seed)
    cells = np.where(rng.random(rng.integers(3, 9, 2)) < rng.uniform(0, 0.35), WALL, FLOOR).astype(np.uint8)
    cells[0, 0] = FLOOR
    cell, free = 10 ** rng.uniform(0, 3), np.argwhere(cells == FLOOR)
    spots = (free @ (1j, 1) + 0.5 + 0.5j) * cell
    roles = [
        Role(
            start,
            rng.choice(spots),
            cell * rng.uniform(0.15, 0.47),
            cell * rng.uniform(0.5, 4),
            rng.random() < 0.9,
            priority=int(start.real) % 3 * (seed % 2),
        )
        for start in rng.permutation(spots)[: max(int(0.8 * len(spots)), 1)]
    ]
    settings = settings_of("crowd", frozen=True, population=len(roles), hidden=[4], activation="none")
    world = Crowd(settings, rng, Scene.staged(Map(cells), cell, roles))
    world.fleet.genes[:] = rng.normal(0, rng.choice([0.3, 5, MAX_WEIGHT / 9]), world.fleet.genes.shape)
    world.fleet.agents["piloted"] = rng.random(len(roles)) < 0.3
    piloted = world.fleet.agents["piloted"]
    for _ in range(150):
        world.fleet.wish[:, piloted] = rng.normal(0, 100 * cell, (2, piloted.sum()))
        world._rules = world._rules_for(10 ** rng.uniform(-3, 0.3))  # a tick of that many seconds
        world.advance(1)
        assert min(least_gaps(world, cells, cell)) >= 0
        assert (np.hypot(*world.fleet.velocity) <= 1.00001 * world.fleet.agents["top_speed"]).all()
    counts = world.counts(world.fleet.totals())
    assert counts["overlaps"] == 0 < counts["distance"]


def test_the_guard_gives_the_nearest_velocity_that_keeps_to_half_the_gap():
    world = on_open_floor(Role(100 + 100j, 900 + 100j, 10, 60), Role(121 + 100j, None, 10, 60))
    world.fleet.agents["piloted"], world.fleet.wish[:] = True, [[40, 0], [30, 0]]
    world.advance(1)
    assert world.fleet[0].velocity == pytest.approx(((1 - 0.2) / 2 * 60, 30))


def test_a_whole_number_in_a_first_call_does_not_make_a_kernel_cut_later_ones():
    def cell_of(routes: tuple):
        return routes.cell

    routes, compiled = run_of("crowd").world.scene.ground.routes, entry(cell_of)
    assert (compiled(routes._replace(cell=2)), compiled(routes._replace(cell=2.5))) == (2, 2.5)


def test_overlaps_and_touches_are_counted_once_with_their_depth():
    parked, unyielding = Role(150 + 115j, None, 10, 60), Role(220 + 100j, None, 10, 60, False)
    world = on_open_floor(Role(100 + 100j, 300 + 100j, 10, 60), parked, unyielding)
    world.fleet.agents["piloted"] = world.fleet.agents["unguarded"] = True
    world.fleet.wish[:] = [[60, 0, 0], [0, 0, 0]]
    world.advance(200)
    scores = world.measure(world.counts(world.fleet.totals()))
    assert (scores["overlaps"], scores["touches"], scores["overlap_depth"]) == (2, 1, pytest.approx(0.5))


def test_one_brain_serves_any_units(champion):
    def deliveries(scale, haste):
        values = {"radius": 12.0 * scale, "max_speed": 72.0 * scale * haste, "tick_rate": 30 * haste}
        world = Crowd(settings_for(champion, **values), np.random.default_rng(1))
        Pilot(world, champion.weights).fly(1500)
        return world.counts(world.fleet.totals())["deliveries"]

    assert deliveries(1, 1) == deliveries(8, 1) == deliveries(0.125, 4) > 100


def test_a_body_that_ends_a_life_in_a_jam_starts_elsewhere_and_clear_of_all():
    run, jammed = run_of("crowd"), []
    run.on_deaths = lambda slots: jammed.extend(filter(run.world.ended_in_jam, slots))
    while len(jammed) < 10:
        before, known = run.fleet.position.copy(), len(jammed)
        run.advance(1)
        assert np.flatnonzero(np.hypot(*(run.fleet.position - before)) > 2).tolist() == jammed[known:]
    assert run.recent()["overlaps"] == 0


def test_a_new_brain_takes_over_a_body_where_it_is():
    run = run_of("crowd", patience_seconds=3600)
    for tick in range(500):
        before = run.fleet.position.copy()
        run.change(frozen=50 <= tick < 60)
        run.advance(1)
        assert np.hypot(*(run.fleet.position - before)).max() <= run.fleet.agents["top_speed"].max() / 59
    assert run.generation > 1


def test_three_minutes_of_live_evolution_turn_a_jam_into_flow():
    run, control = (run_of("crowd", tick_rate=30, selection=how) for how in ("tournament", "none"))
    for each in (run, control):
        each.advance(180 * 30)
    assert run.recent()["deliveries_per_minute"] > 1.6 * control.recent()["deliveries_per_minute"]


def test_the_champion_leaves_nobody_stuck(champion):
    stuck = 0
    for index in range(100):
        rng = stream(1, Purpose.EXAM, index)
        world = Crowd(puzzle(settings_for(champion), rng, PUZZLES[index % 4]), rng)
        assert world.not_arrived
        Pilot(world, champion.weights).fly(world.settings.ticks(world.settings.trial_seconds))
        stuck += world.not_arrived
    assert stuck == 0


def test_the_flow_is_the_brains(champion):
    exam = {"scenario": "crowd", "trials": 1, "seconds": 40}
    ours, guard = (ufo_evo.evaluate(pilot, **exam) for pilot in (champion, "guard"))
    world = Crowd(settings_for(champion), stream(0, Purpose.EXAM, 0))
    Pilot(world, Crowd.first_guess(world.topology)).fly(40 * 60)
    rules_alone = world.measure(world.counts(world.fleet.totals()))["deliveries_per_minute"]
    assert ours["deliveries_per_minute"] > 1.5 * rules_alone > 1.5 * guard["deliveries_per_minute"]
    assert ours["overlaps"] == guard["overlaps"] == ours["stuck"] == 0 < guard["stuck"]


@pytest.mark.parametrize("tick_rate", [10, 240])
def test_the_flow_hardly_depends_on_the_step(champion, tick_rate):
    usual, other = (
        ufo_evo.evaluate(champion, trials=1, seconds=30, tick_rate=rate)["score"] for rate in (60, tick_rate)
    )
    assert other > 0.8 * usual
