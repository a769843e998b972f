"""Train variants on the same seeds and for the same time, and say which champions really differ.

A variant is a settings file, or one value of --vary. The first is the reference. A control with no selection
is added. --config and the flags apply to all, and also set the world in which champions are examined.
If the world is varied, as by --vary food=20,40, each is examined in its own, unless a flag gives that key.
"""

import json
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ufo_evo.analysis import compare
from ufo_evo.analysis.compare import Comparison, Outcome, Summary, Variant
from ufo_evo.analysis.evaluate import Exam
from ufo_evo.cli import output
from ufo_evo.cli.evaluate import bound_note, describe, score_cells
from ufo_evo.cli.flags import SOURCE, Parser, layers_of, parse_value, within
from ufo_evo.cli.output import CHART, RESULTS, TABLE, table_of_rows
from ufo_evo.cli.signals import run_in_workers
from ufo_evo.errors import InputError
from ufo_evo.registry import scenario_in
from ufo_evo.scenario import Measure
from ufo_evo.settings import Layer, Settings
from ufo_evo.store.config import Setup, make_setup, read_config, training_setup
from ufo_evo.store.files import write_text

HISTORIES, CURVES = "histories.csv", "curves.png"
COMMON = ("population", "map", "map_name")  # These may vary in training, but all variants share one exam.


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
        arguments, "scenario", "species", "population", "seconds", "generations", seed="the first seed (1)"
    )
    options = parser.read(arguments)
    *config, flags = layers_of(options)
    setups = _setups(options, config, flags)
    first = next(iter(setups.values())).settings
    common = [("the variants", {"scenario": first.scenario, "species": first.species}), *config, flags]
    world = make_setup(*common).settings
    keys = [key for key in _world_keys(options.vary, setups, world) if key not in flags[1]]
    variants = {
        name: Variant(one, {key: getattr(one.settings, key, None) for key in keys})
        for name, one in setups.items()
    }
    variants = compare.with_controls(variants)
    worlds = {variant.place: variant for variant in variants.values()}
    exams = {place: _exams(options, *common, ("the variants", one.world)) for place, one in worlds.items()}
    first_seed = 1 if world.seed is None else world.seed
    seeds = range(first_seed, first_seed + options.seeds)
    out = output.claim_results(options.out, "compare", HISTORIES, CURVES, *world.evolving_species)

    batches = compare.batches(variants)
    runs = [partial(compare.train_and_examine, batch, seed, exams) for batch in batches for seed in seeds]
    flights = [  # For each species, each baseline in each world.
        {
            worlds[place].placed(name): partial(each[index].run, name)
            for place, each in exams.items()
            for name in each[index].baselines()
        }
        for index in range(len(world.evolving_species) or 1)
    ]
    tasks: list[Callable[[], Any]] = [*runs, *(task for own in flights for task in own.values())]
    results = run_in_workers(tasks, options.jobs, "training and examining")
    outcomes = [result[name] for name in variants for result in results[: len(runs)] if name in result]
    scores = iter(results[len(runs) :])
    texts, by_species = [], {}
    for index, species in enumerate(world.evolving_species or [world.species]):
        own = {place: each[index] for place, each in exams.items()}
        folder = out / species if world.evolving_species else out
        baselines = [replace(next(scores), pilot=name) for name in flights[index]]
        comparison = Comparison(variants, [each[index] for each in outcomes], baselines, own)
        text, by_species[species] = _report(comparison, seeds, folder)
        texts.append(text)
    text, files = "\n\n".join(texts), f"{TABLE}, {RESULTS}, {HISTORIES}, {CHART} and {CURVES} are in {out}"
    if world.evolving_species:
        write_text(out / TABLE, text + "\n")
        files += ", in a folder for each species"
    result = {"format_version": output.VERSION, "folder": str(out), "seeds": list(seeds)}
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
            (
                f"{name} {key}={text}".strip(),
                [*layers, ("--vary", {key: parse_value(scenario_in(*layers).settings_class, key, text)})],
            )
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
    """Returns an exam for each species that evolves."""
    world = make_setup(*layers).settings.replace(seconds=options.exam_seconds, seed=None)
    each = [world.replace(species=name) for name in world.evolving_species] or [world]
    return [Exam.of(one, options.trials) for one in each]


def _report(comparison: Comparison, seeds: range, out: Path) -> tuple[str, dict[str, Any]]:
    """Writes one species' files, and returns its table and its part of the JSON."""
    variants, outcomes, exam = comparison.variants, comparison.outcomes, comparison.exam
    summaries = compare.summarise(comparison)
    text = _in_words(comparison, summaries, seeds)
    output.write_results(out, text, [_csv_row(one, exam.scenario.measures[0].key) for one in outcomes])
    rows = (
        [one.variant, one.seed, *(round(value, 6) for value in row.values())]
        for one in outcomes
        for row in one.history.rows()
    )
    output.write_csv(out / HISTORIES, ["variant", "seed", *outcomes[0].history.columns], rows)
    from ufo_evo.analysis.charts import draw_comparison, draw_curves

    draw_comparison(comparison, summaries, _examined_in(variants, exam), out / CHART)
    draw_curves(comparison, _trained_in(variants, exam), out / CURVES)
    return text, {
        "variants": [summary.as_dict() for summary in summaries],
        "baselines": {score.pilot: score.as_dict() for score in comparison.baselines},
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


def _csv_row(one: Outcome, score: str) -> dict[str, Any]:
    training = {key: getattr(one, key) for key in ("variant", "seed", "generation", "pool_average")}
    exam = {"score": one.exam.score, "is_bound": int(one.exam.is_bound)} | one.exam.measures
    return training | exam | {"simulated_seconds": one.seconds, "living_fleet": one.recent.get(score, "")}


def _in_words(comparison: Comparison, summaries: list[Summary], seeds: range) -> str:
    variants, baselines, exam = comparison.variants, comparison.baselines, comparison.exam
    score, *others = measures = exam.scenario.measures
    champions, fleets, rest, notes = [], [], [], []
    for one in [*summaries, *baselines]:
        name = {"Variant": one.pilot if isinstance(one, Summary) else f"baseline: {one.pilot}"}
        cells = score_cells(one, measures)
        champions.append(name | {"Score": cells[score.label], "95% interval": cells["95% interval"]})
        rest.append(name | {measure.label: cells[measure.label] for measure in others})
        if isinstance(one, Summary):
            champions[-1] |= {"Against first": one.against_first, "Against control": one.against_control}
            rest[-1] |= {"Examined with": variants[one.pilot].place} if one.world else {}
            fleets.append(name | _training_cells(one, score))
            if why := [stall for stall in one.stalls if stall]:
                notes.append(f"{one.pilot} stalled on {len(why)} of {len(seeds)} seeds. The first: {why[0]}")
    paragraphs = [
        f"Champions of seeds {seeds[0]} to {seeds[-1]}, {_where(comparison)}",
        f"The score is {score.label}: the {'geometric ' if exam.scenario.failures else ''}mean of the seeds. "
        "The control's champion is the best of its random brains.",
        table_of_rows(champions),
        f"The living fleet's recent score as training ended. {_about_time(variants)}",
        table_of_rows(fleets),
        "The champions' other measures:",
        table_of_rows(rest),
        'The other figures are medians. A difference is "within the noise" unless a paired t test at 95% '
        f"tells it from zero.{bound_note(baselines)}",
        *notes,
    ]
    return output.wrapped("\n\n".join(paragraphs))


def _training_cells(one: Summary, score: Measure) -> dict[str, str]:
    def spread(values: Sequence[float]) -> str:
        return " to ".join(dict.fromkeys(f"{end(values):,.0f}" for end in (min, max)))

    return {
        "Living fleet": score.text(one.recent),
        "Against control": one.recent_against_control,
        "Simulated s": spread(one.seconds),
        "Generations": spread(one.generations),
        "Pool average": f"{one.pool_average:,.1f}",
    }


def _about_time(variants: dict[str, Variant]) -> str:
    if compare.counts_generations(variants):
        return (
            "The budget was in generations, which need not take the same time. For that, give only --seconds."
        )
    if len(compare.batches(variants)) > 1:
        return "All trained for the same time."
    return "On each seed, all trained for as long as the longest took to end a generation, within a tenth."


def _where(comparison: Comparison) -> str:
    variants, exam = comparison.variants, comparison.exam
    if not (keys := next(iter(variants.values())).world):
        return f"examined in {describe(exam)}{_all_with(variants, exam)}"
    places = "".join(f"  {place}: {describe(one)}\n" for place, one in comparison.exams.items())
    flags = " and ".join(f"--{key.replace('_', '-')}" for key in keys)
    return (
        f"each examined with the {' and '.join(keys)} that it evolved with:\n{places}"
        f'"Against first" therefore compares worlds too. To examine all in one world, give {flags}.'
    )


def _all_with(variants: dict[str, Variant], exam: Exam) -> str:
    """The exam's values for the keys of the world in which the variants differ, other than `COMMON`."""
    each = [variant.setup.settings for variant in variants.values()]
    keys = [key for key in exam.settings.world_keys() if len({getattr(one, key) for one in each}) > 1]
    place = compare.place_of({key: getattr(exam.settings, key) for key in keys if key not in COMMON})
    return f", all with {place}" if place else ""
