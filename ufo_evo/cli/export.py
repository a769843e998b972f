"""Write a brain as one readable file with no dependency: its sensing, its network and its output scaling.

For a world of your own it is the network alone, or its instincts. The world's file is not run.
"""

from pathlib import Path

from ufo_evo.cli.flags import SOURCE, Parser
from ufo_evo.cli.output import remark
from ufo_evo.errors import InputError
from ufo_evo.export.languages import LANGUAGES
from ufo_evo.export.saving import save
from ufo_evo.export.source import only_thinks, source_code, think_code
from ufo_evo.registry import DEFAULT, LOADERS, is_own, scenario_named
from ufo_evo.store.brain import BrainFile, read_brain_file
from ufo_evo.store.brain_lookup import brain_paths
from ufo_evo.store.config import make_setup
from ufo_evo.store.files import refuse_to_replace

SUFFIXES = {suffix: name for name, language in LANGUAGES.items() for suffix in language.suffixes}


def main(arguments: list[str]) -> int:
    parser = Parser("export", __doc__, "BRAIN --to LANGUAGE --out FILE")
    parser.add_argument("brain", metavar="BRAIN", help="a brain file, a run's folder or `champion`")
    parser.add_argument("--to", choices=LANGUAGES, help="the language (from the suffix of FILE)")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help=f"where to write (stdout): {', '.join(SUFFIXES)}"
    )
    parser.add_argument("--scenario", metavar="NAME", help=f"whose champion ({DEFAULT})")
    parser.add_argument("--species", metavar="NAME", help="whose brain, in a world with species")
    options = parser.read(arguments)
    out = options.out
    suffix = out.suffix.lower() if out else ""
    language = options.to or SUFFIXES.get(suffix)
    if not language:
        raise InputError(f"{SOURCE}: the language is missing; add --to {'|'.join(LANGUAGES)}")
    path, file = _chosen(options.brain, options.scenario, options.species)
    if only_thinks(file.scenario):
        code = think_code(path, file, LANGUAGES[language], suffix)
    else:
        code = source_code(make_setup((SOURCE, {"brain": path})).brains[0], LANGUAGES[language], suffix)
    if not out:
        print(code, end="")
        return 0
    refuse_to_replace(out, path)
    if suffix == ".json":
        raise InputError(
            f"{out}: code must not take the place of a brain; give --out a name such as brain.py"
        )
    if kept := save(code, out):
        remark(f"{out} was not an untouched export, so it is kept as {kept}.")
    title = f"{file.scenario} {file.species}".strip()
    print(f"{out}: the {title} brain in {language}. Its header says how to use it.")
    return 0


def _chosen(brain: str, world: str | None, species: str | None) -> tuple[Path, BrainFile]:
    """Finds the one brain that the options name. If `world` is a file, the brain of any own world will do."""
    if world and not is_own(world) and not world.startswith(tuple(LOADERS)):
        scenario_named(world, SOURCE)  # refuses an unknown one
    paths = brain_paths(brain, Path(world or DEFAULT).name, SOURCE)
    files = [(path, read_brain_file(path)) for path in paths]
    names = "|".join(file.species for _, file in files)
    chosen = [(path, file) for path, file in files if not species or file.species == species]
    if not chosen:
        cure = f"use {names}" if names else "its world has none"
        raise InputError(f"{SOURCE}: species cannot be {species!r:.40} for {brain}; {cure}")
    if chosen[1:]:
        raise InputError(
            f"{brain}: it has a brain for each species, and export takes one; add --species {names}"
        )
    path, file = chosen[0]
    if world and world != file.scenario and not (is_own(world) and only_thinks(file.scenario)):
        raise InputError(
            f"{path}: this brain's scenario is {file.scenario!r:.80}, not {world}; leave out --scenario"
        )
    return path, file
