"""Standing still wins classic. Write your own fitness, and it no longer does."""

import ufo_evo


def alive_and_moving(ufo: ufo_evo.Ufo) -> float:
    """Seconds alive, in full only for a UFO that averages 40 px/s."""
    return min(ufo.age, ufo.distance / 40)


# With no dead zone, a UFO can move for its own sake.
for name, fitness in [("alive", None), ("alive and moving", alive_and_moving)]:
    result = ufo_evo.evolve(seed=1, seconds=1800, dead_zone=0, fitness=fitness)
    exam = ufo_evo.evaluate(result.champion, trials=2)
    print(f"{name}: {exam['seconds_per_death']:.0f} s per death, at {exam['mean_speed']:.0f} px/s")
