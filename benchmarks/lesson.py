"""The figures in docs/lesson.md, on five seeds, so that a teacher knows what other seeds may show."""

import warnings

from common import live_run

import ufo_evo

SEEDS = range(1, 6)
TRACKS = "river", "circuit", "hairpins"


def luck(seed: int) -> str:
    runs = {selection: live_run(seed=seed, selection=selection) for selection in ("alike", "none")}
    for run in runs.values():
        run.advance(run.settings.ticks(1200))
    return "; ".join(
        f"{name}: pool {run.pool_average:.0f}, recent {run.recent()['seconds_per_death']:.0f}"
        for name, run in runs.items()
    )


def bodies(seed: int) -> str:
    finals = {
        name: ufo_evo.evolve("sandbox", config=name, seed=seed, seconds=900, champion_by="fitness").final
        for name in ("storm", "famine")
    }
    return "; ".join(
        f"{name}: top speed {row['recent_top_speed']:.2f}, size {row['recent_size']:.2f}"
        for name, row in finals.items()
    )


def other_tracks(seed: int) -> str:
    driver = ufo_evo.evolve("course", seed=seed, generations=30, map="river")
    return ", ".join(
        f"{ufo_evo.evaluate(driver, map=name)['finished_percent']:.0f}% {name}" for name in TRACKS
    )


def tournament(seed: int) -> str:
    entries = {"default": {}, "no selection": {"selection": "none"}, "original": {"preset": "original"}}
    results = {name: ufo_evo.evolve(seed=seed, seconds=600, **values) for name, values in entries.items()}
    return "; ".join(
        f"{name}: fleet {one.final['recent_seconds_per_death']:.0f}, "
        f"exam {ufo_evo.evaluate(one)['score']:.0f}"
        for name, one in results.items()
    )


def main() -> None:
    warnings.simplefilter("ignore", RuntimeWarning)  # a stall is what some experiments show
    for experiment in luck, bodies, other_tracks, tournament:
        print(experiment.__name__)
        for seed in SEEDS:
            print(f"  seed {seed}: {experiment(seed)}")


if __name__ == "__main__":
    main()
