"""Charts. Import this late: matplotlib is slow to load."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil
from pathlib import Path
from textwrap import fill
from typing import Any

import numpy as np
from matplotlib import rcParams, style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator

from ufo_evo.analysis.compare import CONTROL, Comparison, Outcome, Summary, Variant, counts_generations
from ufo_evo.analysis.eras import ArmsRace
from ufo_evo.analysis.evaluate import Exam, Score
from ufo_evo.analysis.families import Families, colour_of_family
from ufo_evo.analysis.report import Report
from ufo_evo.analysis.tournament import Standing
from ufo_evo.sim.fleet import Doubles
from ufo_evo.store.files import replacing

BLUE, PALE_BLUE, ORANGE, GREY = "#0072b2", "#56b4e9", "#d55e00", "#777777"
LOOK = {
    "text.parse_math": False,  # labels hold users' file names
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
}
EVENT_LABEL: dict[str, Any] = {
    "rotation": 90,
    "va": "top",
    "ha": "right",
    "size": 8,
    "bbox": {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.5},  # it may cross the curve
}
MAX_LABELS, MAX_EVENTS, MAX_RANKED = 10, 100, 60
Row = tuple[str, Score, str]  # a name, its score and its colour
COLOURS = (BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", PALE_BLUE, "#000000", "#882255")
DASHES = ("-", "-.", ":")  # once the colours run out
POINTS = 300
TIME, GENERATION = "simulated_seconds", "generation"


class InlineFigure(Figure):
    """A Figure that a notebook shows as a picture even if pyplot has never been used."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png")
        return picture.getvalue()


@contextmanager
def chart(path: Path | None, width: float, height: float) -> Iterator[Figure]:
    """A figure, in inches, that is saved to `path`, if any, in the format of its suffix."""
    with style.context(["tableau-colorblind10", LOOK]):
        figure = InlineFigure((width, height), dpi=110, layout="constrained")
        yield figure
        for axis in figure.findobj(Axis):
            if axis.get_scale() == "log":  # its own labels are TeX, which LOOK turns off
                axis.set_major_locator(LogLocator(subs=(1, 3)))
                axis.set_major_formatter("{x:g}")
                axis.set_minor_formatter("")
        if path:
            with replacing(path) as draft, warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Glyph")  # a letter that the font lacks is drawn as a box
                figure.savefig(draft, format=path.suffix[1:].lower())


def draw_report(reports: Mapping[str, Report], title: str, path: Path | None = None) -> Figure:
    """`reports` are by species, and stand side by side."""
    rows = max(len(report.charted_columns) + 2 * bool(report.families) for report in reports.values())
    with chart(path, 2.5 + 5.5 * len(reports), 4 + 1.4 * rows) as figure:
        figure.suptitle(title[-80:])
        parts = figure.subfigures(1, len(reports), squeeze=False)[0]
        for part, (species, report) in zip(parts, reports.items(), strict=True):
            if report.families:
                part, below = part.subfigures(2, height_ratios=(rows + 1, 2), squeeze=False)[:, 0]
                _draw_families(below.subplots(), report.families)
            _draw_history(part, species, report)
    return figure


def _draw_families(axis: Axes, families: Families) -> None:
    colours = np.array([*map(colour_of_family, families.names)]) / 255
    axis.stackplot(families.seconds, 100 * families.shares, colors=colours, edgecolor=GREY, linewidth=0.2)
    axis.set(title=families.verdict(), xlabel="Simulated time, s", ylabel="Families, %", ylim=(0, 100))
    ends = 100 * families.shares[:, -1]
    for name, share, top in zip(families.names, ends, ends.cumsum(), strict=True):
        if name and share > 8:
            axis.text(families.seconds[-1], top - share / 2, f"{name} ", ha="right", va="center")
    axis.margins(x=0)
    axis.grid(False)


def _draw_history(figure: SubFigure, species: str, report: Report) -> None:
    columns = report.charted_columns
    ratios = [2] + [1] * len(columns)
    axes = figure.subplots(len(ratios), sharex=True, squeeze=False, height_ratios=ratios)[:, 0]
    for number, run in enumerate(report.runs, 1):
        marker = "." if len(run) < 30 else ""
        axes[0].plot(list(run), list(run.values()), marker=marker, label=f"run {number}")
    axes[0].set_title(f"{species}: pool average".removeprefix(": ").capitalize())
    if 1 < len(report.runs) <= MAX_LABELS:
        axes[0].legend()
    for axis, key in zip(axes[1:], columns, strict=True):
        axis.plot(report.history["generation"], report.history[key], color=ORANGE)
        axis.set_title(report.title_of(key))
    labelled = -np.inf
    for event in [event for event in report.events if not event.is_speed][-MAX_EVENTS:]:
        for axis in axes:
            axis.axvline(event.generation, color=GREY, linestyle=":")
        if event.generation - labelled > max(report.runs[-1]) / 40:  # room for a line of text
            labelled, place = event.generation, axes[0].get_xaxis_transform()
            axes[0].text(labelled, 0.98, event.text[:36], transform=place, **EVENT_LABEL)
    if generations := [event.generation for event in report.milestones]:
        top = axes[0].get_xaxis_transform()
        axes[0].plot(generations, [1] * len(generations), "v", color=COLOURS[2], transform=top, clip_on=False)
    axes[-1].set_xlabel("Generation")


def draw_arms_race(race: ArmsRace, title: str, path: Path) -> None:
    with chart(path, 13, 6.5) as figure:
        figure.suptitle(title[-80:])
        left, right = figure.subfigures(1, 2, squeeze=False)[0]
        curves, table = left.subplots(2), right.subplots()
        for axis, side, curve, baselines in zip(curves, race.sides, race.curves, race.baselines, strict=True):
            s, (opponent,) = side.exam.settings, side.exam.opponents.values()
            axis.plot([era.generation for era in side.eras], curve, "o-", color="black", label="evolved")
            for number, (name, value) in enumerate(baselines.items()):
                axis.axhline(value, color=f"C{number}", linestyle="--", label=name)
            axis.set_title(f"{s.species.capitalize()}: {side.measure.label.lower()}, against {opponent}")
            axis.set(xscale="log", xlabel="Generation")
            axis.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        _draw_era_table(table, race)


def _draw_era_table(axis: Axes, race: ArmsRace) -> None:
    values, measure = np.array(race.table), race.sides[1].measure
    axis.imshow(values, cmap="Oranges", origin="lower", aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        colour = "white" if value > values.min() + 0.6 * np.ptp(values) else "black"
        axis.text(column, row, f"{value:.3g}", color=colour, ha="center", va="center", size=8)
    for edge, side in zip((axis.xaxis, axis.yaxis), race.sides, strict=True):
        edge.set_ticks(range(len(side.eras)), [str(era.generation) for era in side.eras])
        edge.set_label_text(f"{side.exam.settings.species.capitalize()} generation")
    axis.set_title(f"Era against era: {measure.label.lower()}")
    axis.grid(False)


def draw_comparison(comparison: Comparison, summaries: Sequence[Summary], where: str, path: Path) -> None:
    colours = [GREY if one.pilot.startswith(CONTROL) else BLUE for one in summaries]
    rows = [(_shortened(one.pilot), one, colour) for one, colour in zip(summaries, colours, strict=True)]
    title = fill(f"Champions, examined in {where}", 90) + "\nA dot a seed, with the mean and its 95% interval"
    _draw_scores(title, rows, comparison.baselines, comparison.exam, path)


def draw_tournament(ranking: Sequence[Standing], baselines: Sequence[Score], exam: Exam, path: Path) -> None:
    rows = [
        (f"{_shortened(one.name)}  ({one.place})", one.score, BLUE if one.rank == 1 else PALE_BLUE)
        for one in ranking[:MAX_RANKED]
    ]
    best = f", the best {MAX_RANKED}" if len(ranking) > MAX_RANKED else ""
    title = f"{exam.settings.title}, {exam.extent}{best}: scores with their 95% intervals"
    _draw_scores(title, rows, baselines, exam, path)


def _draw_scores(title: str, rows: Sequence[Row], baselines: Sequence[Score], exam: Exam, path: Path) -> None:
    rows = [*rows, *((f"baseline: {one.pilot}", one, ORANGE) for one in baselines)]
    with chart(path, 9, 1.7 + 0.32 * len(rows)) as figure:
        axis = figure.subplots()
        if exam.scenario.failures:
            axis.set_xscale("log")
        for row, (_, score, colour) in enumerate(rows):
            axis.plot(np.array(score.interval, float), [row, row], color=colour, linewidth=2.5)
            axis.plot(score.score, row, "|" if score.is_bound else "o", color=colour, markeredgewidth=2)
            if isinstance(score, Summary):
                spread = np.linspace(-0.18, 0.18, len(score.scores))
                axis.plot(score.scores, row + spread, ".", color=colour, alpha=0.35)
        edge = axis.set_xlim(axis.get_xlim())[1]
        for row, (_, score, colour) in enumerate(rows):
            low, high = score.interval
            if low is not None and high is None:
                axis.plot([low, edge], [row, row], color=colour, linewidth=2.5)
                axis.plot(edge, row, ">", color=colour, markersize=8, clip_on=False)
        axis.set_yticks(range(len(rows)), [name for name, _, _ in rows])
        axis.set_ylim(len(rows) - 0.5, -0.5)
        axis.set_xlabel(f"{exam.scenario.measures[0].label} (higher is better)")
        figure.suptitle(title)


def _shortened(name: str) -> str:
    return name if len(name) <= 40 else f"{name[:19]}…{name[-20:]}"


def draw_curves(comparison: Comparison, title: str, path: Path) -> None:
    """Draws the learning curves: a panel for the score, and one for each of a user's own measures."""
    variants, outcomes, scenario = comparison.variants, comparison.outcomes, comparison.exam.scenario
    measures = [scenario.measures[0], *getattr(scenario, "own_measures", {}).values()]
    x, looks = _x_column(variants), _looks(variants)
    columns = 1 if len(measures) < 4 else 2
    rows, legend_columns = ceil(len(measures) / columns), 2 if max(map(len, variants)) < 45 else 1
    with chart(path, 5 + 3 * columns, 2.4 + 2 * rows + 0.22 * len(variants) / legend_columns) as figure:
        rcParams["savefig.dpi"] = 200  # for print; `chart` puts it back
        for index, measure in enumerate(measures):
            axis = figure.add_subplot(rows, columns, index + 1)
            for name, look in looks.items():
                runs = [_points(one, x, measure.key) for one in outcomes if one.variant == name]
                _draw_band(axis, runs, look)
            axis.set_ylabel(fill(measure.label, 28))
            axis.set_xlim(left=0)
            axis.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
            if not axis.lines:
                axis.text(0.5, 0.5, "No generation ended", ha="center", transform=axis.transAxes)
            elif scenario.failures and not index:
                axis.set_yscale("log")
                axis.set_ylabel(f"{measure.label} (log scale)")
                low, high = axis.get_ylim()
                axis.set_ylim(min(low, high / 10), high)  # a narrower range might have no tick
            if index >= len(measures) - columns:
                axis.set_xlabel("Simulated time, s" if x == TIME else "Generation")
        seeds = len(outcomes) // len(variants)
        figure.suptitle(fill(f"Learning in {title}", 80))
        figure.axes[0].set_title(
            f"Recent flights in training. Line: the median of {seeds} seeds. Band: their middle half", size=10
        )
        lines = [Line2D([], [], **look) for look in looks.values()]
        figure.legend(lines, list(looks), loc="outside lower center", ncols=legend_columns, frameon=False)
        figure.align_ylabels()


def _x_column(variants: dict[str, Variant]) -> str:
    """The budget's unit, so that all curves end together. Species share a clock, but no generations."""
    first = next(iter(variants.values())).setup.settings
    is_timed = first.seconds is not None or first.evolving_species or not counts_generations(variants)
    return TIME if is_timed else GENERATION


def _looks(variants: dict[str, Variant]) -> dict[str, dict[str, Any]]:
    """A control is dashed: in grey, or if worlds differ, in the colour of the first variant in its world."""
    looks, colours = {}, {"": GREY}
    for index, (name, variant) in enumerate(variants.items()):
        if name == variant.placed(CONTROL):
            looks[name] = {"color": colours[variant.place], "linestyle": "--", "linewidth": 1.2}
        else:
            colour, dashes = COLOURS[index % len(COLOURS)], DASHES[index // len(COLOURS) % len(DASHES)]
            looks[name] = {"color": colour, "linestyle": dashes, "linewidth": 2}
            colours.setdefault(variant.place, colour)
    return looks


def _points(run: Outcome, x: str, key: str) -> Doubles:
    """(point, 2): one for each generation and, against time, one for the end of training."""
    points = run.history.table()[:, [run.history.columns.index(name) for name in (x, f"recent_{key}")]]
    if x == TIME and len(points) and run.seconds > points[-1, 0]:
        return np.vstack([points, (run.seconds, run.recent[key])])
    return points


def _draw_band(axis: Axes, runs: Sequence[Doubles], look: dict[str, Any]) -> None:
    """Draws the median and quartiles. Generations end at different times, so the runs are interpolated."""
    if not len(places := np.unique(np.vstack(runs)[:, 0])):
        return
    places = np.union1d(places[:: ceil(len(places) / POINTS)], places[-1])
    values = np.array([np.interp(places, run[:, 0], run[:, 1], np.nan, np.nan) for run in runs if len(run)])
    if (is_known := 2 * np.isfinite(values).sum(axis=0) > len(runs)).any():
        low, median, high = np.nanpercentile(values[:, is_known], (25, 50, 75), axis=0)
        axis.plot(places[is_known], median, marker="o" if len(median) == 1 else "", **look)
        axis.fill_between(places[is_known], low, high, color=look["color"], alpha=0.15, linewidth=0)
