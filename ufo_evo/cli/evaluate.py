"""Clone a brain into a whole fleet and fly it beside the baselines, with evolution off, on unseen seeds."""

import json
from collections.abc import Iterable, Sequence
from itertools import starmap

from ufo_evo.analysis.evaluate import Candidate, Exam, Score, baselines_of, candidates, results_as_dict
from ufo_evo.cli.flags import Parser, layers_of
from ufo_evo.cli.output import progress_bar, remark, table_of_columns
from ufo_evo.cli.signals import quit_on_signal
from ufo_evo.scenario import Measure
from ufo_evo.settings import Settings
from ufo_evo.store.config import world_only


def main(arguments: list[str]) -> int:
    parser = Parser("evaluate", __doc__, "BRAIN")
    parser.add_argument("pilot", metavar="BRAIN", help="a file, a run's folder, `champion` or a baseline")
    parser.add_trials()
    parser.add_argument("--no-baselines", action="store_true", help="fly only BRAIN")
    parser.add_json()
    scenario = parser.add_settings(
        arguments,
        "scenario",
        "species",
        "population",
        seconds="simulated seconds in a trial (the scenario's usual length)",
        seed="picks the exam's starts, which training never uses (0)",
    )
    if scenario:
        names = ", ".join(sorted(baselines_of(scenario)))
        parser.description = f"{__doc__}\n\nThe baselines here are {names}."
    options = parser.read(arguments)
    found = candidates(options.pilot, *world_only(layers_of(options)))
    results = [_examine(one, options.trials, not options.no_baselines) for one in found]
    print(json.dumps(results_as_dict(results)) if options.json else "\n\n".join(starmap(_in_words, results)))
    return 0


def _examine(candidate: Candidate, trials: int | None, with_baselines: bool) -> tuple[Exam, list[Score]]:
    (settings, name, genome), exam = candidate, Exam.of(candidate.settings, trials)
    remark_on_exam(exam, settings, with_baselines)
    rivals = [rival for rival in exam.baselines() if rival != name and with_baselines]
    with progress_bar() as bar, quit_on_signal():
        task = bar.add_task("", total=exam.trials * (1 + len(rivals)))
        scores = []
        for pilot, weights in [(name, genome), *((rival, None) for rival in rivals)]:
            bar.update(task, description=f"flying {pilot}")
            scores.append(exam.run(pilot, weights, lambda: bar.advance(task)))
    return exam, scores


def remark_on_exam(exam: Exam, given: Settings, with_baselines: bool = True) -> None:
    if not exam.scenario.has_arena and given.seconds is not None:
        remark("Each episode is played to its end, so --seconds is not used.")
    elif exam.scenario.replacement.ends_one_by_one and given.seconds is not None:
        remark("Each flight is flown to its end, so --seconds is not used; --life-seconds limits a life.")
    if getattr(given, "drawn", False) and (trouble := exam.world(0).map_trouble()):
        remark(trouble)
    for rival, baseline in exam.scenario.baselines.items():
        if with_baselines and baseline.missing():
            remark(f"The baseline {rival} is left out: {baseline.missing()}")


def describe(exam: Exam) -> str:
    s, threshold = exam.first_trial, exam.scenario.threshold
    ending = f"evolution off, exam seed {s.seed}"
    if not exam.scenario.has_arena:
        goal = "the task has no reward threshold" if threshold is None else f"reward threshold {threshold:g}"
        return f"{s.title}: {exam.extent}, {ending}; {goal}"
    opponents = ", ".join(f"{name}: {pilot}" for name, pilot in exam.opponents.items())
    against = f" against {opponents}" if opponents else ""
    return f"{s.title}: {exam.extent} with {s.population:,} UFOs{against}, {ending}"


def score_cells(one: Score, measures: Sequence[Measure], **remarks: str) -> dict[str, str]:
    """Returns a table's cells by title: the score, its interval, any `remarks`, and the other measures."""
    first, *others = measures
    low, high = one.interval
    interval = "too few to tell"
    if low is not None:
        interval = first.text(low) + (" or more" if high is None else f" to {first.text(high)}")
    cells = {first.label: ("over " if one.is_bound else "") + first.text(one.score), "95% interval": interval}
    rest = {measure.label: measure.text(one.measures[measure.key], one.counts) for measure in others}
    return cells | remarks | rest


def bound_note(scores: Iterable[Score]) -> str:
    has_bound = any(one.is_bound for one in scores)
    return '\n\n"over": nobody died, so the score is a 95% lower bound.' if has_bound else ""


def _in_words(exam: Exam, scores: list[Score]) -> str:
    columns = {}
    for one in scores:
        name = one.pilot if len(one.pilot) < 24 else f"...{one.pilot[-20:]}"
        columns[name] = score_cells(one, exam.scenario.measures)
    return f"{describe(exam)}\n\n{table_of_columns(columns)}{bound_note(scores)}"
