import pickle

import numpy as np

from tests.helpers import fingerprint, run_of
from ufo_evo.mending.moments import Lookback


def follow(run, seats=range(10), seconds=60):
    """As the window does, until one of `seats` fails."""
    lookbacks = [Lookback(run.world, seat) for seat in seats]
    run.on_deaths = lambda dead: [lookback.moment() for lookback in lookbacks]
    while run.seconds < seconds:
        run.advance(min(10, *(lookback.ticks_until_due for lookback in lookbacks)))
        for lookback in lookbacks:
            if moment := lookback.moment():
                return moment
            lookback.note()


def test_a_followed_failure_is_repeated_by_its_replay_and_the_run_is_unchanged(scenario):
    values = {"population": 60, "unyielding": 20} if scenario == "crowd" else {}
    run, unwatched = run_of(scenario, **values), run_of(scenario, **values)
    moment = pickle.loads(pickle.dumps(follow(run)))
    unwatched.advance(run.ticks)
    assert fingerprint(run) == fingerprint(unwatched)

    start = moment.start.fleet.position.copy()
    replay = moment.replay(moment.genome)
    assert replay.failure is None
    for _ in range(moment.ticks):
        replay.advance(1)
    assert replay.failure == moment.what
    assert np.array_equal(moment.start.fleet.position, start)
