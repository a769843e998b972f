"""Write a brain as one readable file with no dependency: its sensing, its network and its output scaling."""

from pathlib import Path

from ufo_evo.cli.flags import SOURCE, Parser
from ufo_evo.cli.terminal import remark
from ufo_evo.errors import InputError
from ufo_evo.export.languages import LANGUAGES
from ufo_evo.export.saving import save
from ufo_evo.export.source import source_code
from ufo_evo.store.config import make_setup
from ufo_evo.store.layout import refuse_to_replace

SUFFIXES = {suffix: name for name, language in LANGUAGES.items() for suffix in language.suffixes}


def main(arguments: list[str]) -> int:
    parser = Parser("export", __doc__, "BRAIN --to LANGUAGE --out FILE")
    parser.add_argument("brain", metavar="BRAIN", help="a brain file, a run's folder or `champion`")
    parser.add_argument("--to", choices=LANGUAGES, help="the language (from the suffix of FILE)")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help=f"where to write (stdout): {', '.join(SUFFIXES)}"
    )
    parser.add_argument("--scenario", metavar="NAME", help="whose champion (classic)")
    parser.add_argument("--species", metavar="NAME", help="whose brain, in a world with species")
    options = parser.read(arguments)
    out = options.out
    suffix = out.suffix.lower() if out else ""
    language = options.to or SUFFIXES.get(suffix)
    if not language:
        raise InputError(f"{SOURCE}: the language is missing; add --to {'|'.join(LANGUAGES)}")
    given = {key: value for key in ("brain", "scenario", "species") if (value := getattr(options, key))}
    brain = make_setup((SOURCE, given)).only_brain("export")
    code = source_code(brain, LANGUAGES[language], suffix)
    if not out:
        print(code, end="")
        return 0
    refuse_to_replace(out, brain._source)
    if suffix == ".json":
        raise InputError(
            f"{out}: code must not take the place of a brain; give --out a name such as brain.py"
        )
    if kept := save(code, out):
        remark(f"{out} was not an untouched export, so it is kept as {kept}.")
    print(f"{out}: the {brain.scenario} brain in {language}. Its header says how to use it.")
    return 0
