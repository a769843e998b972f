"""Train variants on the same seeds and budget, examine every champion, and say which differences are real.

A variant is a settings file, or one value of --vary. The first is the reference. A control with no selection
is added. --config and the flags apply to all, and also set the world in which champions are examined.
If the world is varied, as by --vary food=20,40, each is examined in its own, unless a flag gives that key.
"""

import json
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ufo_evo.analysis.compare import (
    Outcome,
    Summary,
    Variant,
    place_of,
    summarise,
    train_and_examine,
    with_controls,
)
from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.cli.evaluate import bound_note, describe, score_cells
from ufo_evo.cli.flags import SOURCE, Parser, layers_of, parse_value, within
from ufo_evo.cli.results import CHART, RESULTS, TABLE, VERSION, claim_results, write_csv, write_results
from ufo_evo.cli.signals import run_in_workers
from ufo_evo.cli.terminal import table_of_rows
from ufo_evo.errors import InputError
from ufo_evo.settings import Layer, Settings
from ufo_evo.store.config import Setup, make_setup, read_config, training_setup
from ufo_evo.store.files import write_text

HISTORIES, CURVES = "histories.csv", "curves.png"
COMMON = ("population", "map", "map_name")  # these are varied to find the better training for one exam


def main(arguments: list[str]) -> int:
    parser = Parser("compare", __doc__, "[FILE.toml ...] [--vary KEY=A,B,...]")
    parser.add_argument(
        "files", nargs="*", metavar="FILE.toml", help="a variant each; `defaults` changes nothing"
    )
    parser.add_argument(
        "--vary", action="append", default=[], metavar="KEY=A,B", help="such as mutation=swap,gaussian"
    )
    parser.add_argument(
        "--seeds", type=within(int, 2, 1000), default=10, metavar="N", help="runs a variant (10)"
    )
    parser.add_argument(
        "--exam-seconds", type=within(float, 1, 1e6), metavar="N", help="as evaluate's --seconds"
    )
    parser.add_results_options("compare")
    parser.add_settings(
        ("scenario", "species", "population", "seconds", "generations"), seed="the first seed (1)"
    )
    options = parser.read(arguments)
    *config, flags = layers_of(options)
    setups = _setups(options, config, flags)
    first = next(iter(setups.values())).settings
    common = [("the variants", {"scenario": first.scenario, "species": first.species}), *config, flags]
    world = make_setup(*common).settings
    keys = [key for key in _world_keys(options.vary, setups, world) if key not in flags[1]]
    variants = with_controls(
        {
            name: Variant(one, {key: getattr(one.settings, key, None) for key in keys})
            for name, one in setups.items()
        }
    )
    worlds = {variant.place: variant for variant in variants.values()}
    exams = {place: _exams(options, *common, ("the variants", one.world)) for place, one in worlds.items()}
    first_seed = 1 if world.seed is None else world.seed
    seeds = range(first_seed, first_seed + options.seeds)
    out = claim_results(options.out, "compare", HISTORIES, CURVES, *world.evolving_species)

    runs = [
        partial(train_and_examine, name, variant.setup, seed, exams[variant.place])
        for name, variant in variants.items()
        for seed in seeds
    ]
    outcomes = run_in_workers(runs, options.jobs, "training and examining")
    texts, by_species = [], {}
    for index, species in enumerate(world.evolving_species or [world.species]):
        own = {place: each[index] for place, each in exams.items()}
        folder = out / species if world.evolving_species else out
        baselines = _baselines(worlds, own, options.jobs)
        text, by_species[species] = _report(
            [each[index] for each in outcomes], variants, baselines, own, folder
        )
        texts.append(text)
    text, files = "\n\n".join(texts), f"{TABLE}, {RESULTS}, {HISTORIES}, {CHART} and {CURVES} are in {out}"
    if world.evolving_species:
        write_text(out / TABLE, text + "\n")
        files += ", in a folder for each species"
    result = {"format_version": VERSION, "folder": str(out), "seeds": list(seeds)}
    result |= {"species": by_species} if world.all_species else by_species[""]
    print(json.dumps(result) if options.json else f"{text}\n\n{files}")
    return 0


def _setups(options: Namespace, config: list[Layer], flags: Layer) -> dict[str, Setup]:
    """Every file, with every combination of the varied values."""
    if not options.files and not options.vary:
        raise InputError(
            f"{SOURCE}: there is nothing to compare; give settings files, or --vary mutation=swap,gaussian"
        )
    stems = [Path(file).stem for file in options.files]
    names = stems if len(set(stems)) == len(stems) else options.files
    variants: list[tuple[str, list[Layer]]] = [
        (name, [*config, *([] if file == "defaults" else [read_config(file)]), flags])
        for name, file in zip(names, options.files, strict=True)
    ] or [("", [*config, flags])]
    for vary in options.vary:
        key, texts = _key_of(vary), vary.partition("=")[2]
        values = [text.strip() for text in texts.split(",")]
        if not texts or key in ("seed", "scenario", "species", "seconds", "generations"):
            raise InputError(
                f"{SOURCE}: --vary cannot be {vary!r:.60}; vary a setting, as in mutation=swap,gaussian"
            )
        variants = [
            (f"{name} {key}={text}".strip(), [*layers, ("--vary", {key: parse_value(key, text)})])
            for name, layers in variants
            for text in values
        ]
    if len(dict(variants)) < len(variants):
        raise InputError(f"{SOURCE}: two variants are the same; give each only once")
    return {name: training_setup(*layers) for name, layers in variants}


def _key_of(vary: str) -> str:
    return vary.partition("=")[0].strip().replace("-", "_")


def _world_keys(varies: list[str], setups: dict[str, Setup], world: Settings) -> list[str]:
    """The keys of the world that --vary names, and the parameters that a variant's file changes."""
    changed = [
        key
        for key in world.keys_with("parameter")
        if any(getattr(one.settings, key, None) != getattr(world, key) for one in setups.values())
    ]
    keys = dict.fromkeys([*map(_key_of, varies), *changed])
    return [key for key in keys if key in world.world_keys() and key not in COMMON]


def _exams(options: Namespace, *layers: Layer) -> list[Exam]:
    """One for each species that evolves."""
    world = make_setup(*layers).settings.replace(seconds=options.exam_seconds, seed=None)
    each = [world.replace(species=name) for name in world.evolving_species] or [world]
    return [Exam.of(one, options.trials) for one in each]


def _baselines(worlds: dict[str, Variant], exams: dict[str, Exam], jobs: int | None) -> list[Score]:
    flights = {
        worlds[place].placed(name): partial(exam.run, name)
        for place, exam in exams.items()
        for name in exam.baselines()
    }
    scores = run_in_workers(list(flights.values()), jobs, "baselines")
    return [replace(score, pilot=name) for name, score in zip(flights, scores, strict=True)]


def _report(
    outcomes: list[Outcome],
    variants: dict[str, Variant],
    baselines: list[Score],
    exams: dict[str, Exam],
    out: Path,
) -> tuple[str, dict[str, Any]]:
    """Writes one species' files, and returns its table and its part of the JSON. `exams` are by place."""
    exam = next(iter(exams.values()))
    summaries = summarise(outcomes, variants, exam)
    text = _in_words(summaries, variants, baselines, exams, range(outcomes[0].seed, outcomes[-1].seed + 1))
    write_results(out, text, [_csv_row(outcome) for outcome in outcomes])
    rows = (
        [one.variant, one.seed, *(round(value, 6) for value in one.history[index].values())]
        for one in outcomes
        for index in range(one.generation)
    )
    write_csv(out / HISTORIES, ["variant", "seed", *outcomes[0].history.columns], rows)
    from ufo_evo.analysis.charts import draw_comparison
    from ufo_evo.analysis.curves import draw_curves

    draw_comparison(summaries, baselines, exam, _examined_in(variants, exam), out / CHART)
    draw_curves(outcomes, variants, exam.scenario, _trained_in(variants, exam), out / CURVES)
    return text, {
        "variants": [summary.as_dict() for summary in summaries],
        "baselines": {score.pilot: score.as_dict() for score in baselines},
    } | ({"opponents": exam.opponents} if exam.opponents else {})


def _examined_in(variants: dict[str, Variant], exam: Exam) -> str:
    where = exam.first_trial.title + "".join(f" against {name}: {by}" for name, by in exam.opponents.items())
    if keys := next(iter(variants.values())).world:
        return f"{where}, each with its own {' and '.join(keys)}"
    return where + _all_with(variants, exam)


def _trained_in(variants: dict[str, Variant], exam: Exam) -> str:
    each = [variant.setup.settings for variant in variants.values()]
    titles = {one.replace(species=exam.settings.species).title: None for one in each}
    return " or ".join(titles) + (", while the other species evolve too" if each[0].evolving_species else "")


def _csv_row(one: Outcome) -> dict[str, Any]:
    training = {key: getattr(one, key) for key in ("variant", "seed", "generation", "pool_average")}
    return training | {"score": one.exam.score, "is_bound": int(one.exam.is_bound)} | one.exam.measures


def _in_words(
    summaries: list[Summary],
    variants: dict[str, Variant],
    baselines: list[Score],
    exams: dict[str, Exam],
    seeds: range,
) -> str:
    exam = next(iter(exams.values()))
    measures, rows, stall_notes = exam.scenario.measures, [], ""
    for one in summaries:
        fewest, most = min(one.generations), max(one.generations)
        verdict = f" ({one.recent_against_control})" if one.recent_against_control else ""
        remarks = {
            "Against the first": one.against_first,
            "Against the control": one.against_control,
            "Living fleet": measures[0].text(one.recent) + verdict,
            "Pool average": f"{one.pool_average:,.1f}",
            "Generations": f"{fewest:,} to {most:,}" if fewest < most else f"{most:,}",
        }
        place = {"Examined with": variants[one.pilot].place} if one.world else {}
        rows.append({"Variant": one.pilot} | place | score_cells(one, measures, **remarks))
        if why := [stall for stall in one.stalls if stall]:
            stall_notes += f"\n\n{one.pilot} stalled on {len(why)} of {len(seeds)} seeds. The first: {why[0]}"
    rows += [{"Variant": f"baseline: {one.pilot}"} | score_cells(one, measures) for one in baselines]
    where = f"examined in {describe(exam)}{_all_with(variants, exam)}"
    if keys := summaries[0].world:
        where = f"each examined with the {' and '.join(keys)} that it evolved with:\n"
        where += "".join(f"  {place}: {describe(one)}\n" for place, one in exams.items())
        where += (
            '"Against the first" therefore compares worlds as well as brains. To examine all in one, give '
        )
        where += " and ".join(f"--{key.replace('_', '-')}" for key in keys) + " too."
    return (
        f"Champions of seeds {seeds[0]} to {seeds[-1]}, {where}\n\n"
        f"{table_of_rows(rows)}\n\n"
        f"The score is the {'geometric ' if exam.scenario.failures else ''}mean over seeds; "
        "the other figures are medians.\n"
        '"Living fleet" is the recent score as training ended, and how that stands against the control.\n'
        'A difference is "within the noise" unless a paired t test at 95% tells it from zero.'
        f"{bound_note(baselines)}{stall_notes}"
    )


def _all_with(variants: dict[str, Variant], exam: Exam) -> str:
    """The exam's values for the keys of the world in which the variants differ, other than `COMMON`."""
    each = [variant.setup.settings for variant in variants.values()]
    keys = [key for key in exam.settings.world_keys() if len({getattr(one, key) for one in each}) > 1]
    place = place_of({key: getattr(exam.settings, key) for key in keys if key not in COMMON})
    return f", all with {place}" if place else ""
