"""Exports a brain of instincts as `steer`, from its file alone. The templates copy instincts.py."""

import re
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.export.languages import Language
from ufo_evo.export.source import inert, names_of, need_template, network_in, whole_file
from ufo_evo.network import trait_from
from ufo_evo.scenarios.own import instincts
from ufo_evo.store.brain import CURE, BrainFile

HEADER = """A brain of instincts, evolved by ufo_evo. It needs no library.

World: {world}

Once a tick, give it its own position and velocity, and the things around it, in px and px/s. It answers with
the velocity that it asks for. It picks the nearest things of each kind, so you may give it all of them.
Leave out the UFO itself, and the kinds that it should not see. Its own radius is {radius:.3g} px.

The kinds of thing:
{kinds}"""
NOTES = {
    "wall": "give the nearest point of each wall that faces the UFO, with a radius of 0",
    "need": "its need runs from 0 to 1, where 1 is {}",
    "hidden": "leave out those behind a wall",
}


def steer_code(path: Path, file: BrainFile, language: Language, suffix: str = "") -> str:
    need_template(str(path), "steer", "instincts", language)
    if tuple(file.inputs) != instincts.INPUTS or not all(
        re.fullmatch("[a-z]+(_[a-z]+)*", k) for k in file.instincts
    ):
        raise InputError(f"{path}: its inputs or the names of its instincts have been altered; {CURE}")
    network, values, kinds = network_in(path, file), names_of(file), [*file.instincts]
    traits = {name: float(trait_from(gene)) for name, gene in file.gains.items()}
    numbers = {
        "speed": file.speed,
        "top_speed": file.speed * traits.get("top_speed", 1),
        "radius": file.radius * traits.get("size", 1),
        **{name.lower(): value for name, value in vars(instincts).items() if name.endswith("_GAIN")},
    }
    rows = ([one.sight, one.number, one.moves, one.fades] for one in file.instincts.values())
    constants = [kind.upper() for kind in kinds]
    values |= {name: language.numbers([value]) for name, value in numbers.items()} | {
        "kinds": ", ".join(map(inert, kinds)),
        "first_kind": kinds[0],
        "constants": ", ".join(language.constant.format(one, macro=values["macro"]) for one in constants),
        "first_constant": constants[0],
        "instincts": "\n".join(language.row.format(language.numbers(row)) for row in rows),
        "depth": str(len(file.layers) - 1),
        "exports": language.exports_by_suffix.get(suffix, language.exports).format("steer"),
    }
    header = HEADER.format(world=inert(file.scenario), radius=numbers["radius"], kinds=_described(file))
    return whole_file("instincts", header, network, language, values)


def _described(file: BrainFile) -> str:
    lines = []
    for kind, one in file.instincts.items():
        applies = {"wall": kind == "wall", "need": bool(one.need), "hidden": one.walls_hide}
        notes = "; ".join(NOTES[key].format(inert(one.need)) for key in NOTES if applies[key])
        lines.append(f"    {kind}: {notes}".removesuffix(": "))
    return "\n".join(lines)
