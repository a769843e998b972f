"""A language is a folder of templates/ that holds a language.toml. docs/export.md lists its other files."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from string import Template
from textwrap import indent

from ufo_evo.export.translator.target import Target
from ufo_evo.store.brain import shortest

TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class Language:
    """A language's folder, and the keys of its language.toml. Most values are `str.format` patterns."""

    folder: Path
    title: str
    suffixes: list[str]
    comment: str
    activations: dict[str, str]  # each as an expression in x
    forms: dict[str, str]  # the translator's forms, where they differ from templates/forms.toml
    steer_forms: dict[str, str] = field(default_factory=dict)  # further changes, for exports of `steer`
    is_indented: bool = False  # whether it takes the [indented] forms of forms.toml
    number: str = "{}"  # takes a weight
    input: str = "i{}"  # takes the index of one of the network's inputs, in an unrolled network
    store: str = ""  # takes that index, if the template copies each input into an array
    sum: str = "x = {};"  # assigns to x an expression that may span lines
    local: str = ""  # declares a variable: takes a name and an expression
    layer: str = ""  # set if a hidden layer runs faster as a loop over a table
    vector: str = ""  # set if neurons run faster in pairs, as built-in vectors: takes x and y
    transform: str = ""  # takes the two columns of a matrix
    vector_activations: dict[str, str] = field(default_factory=dict)  # applied to both neurons of a pair
    constant: str = "{}"  # takes the name of an enumeration's member, and the brain's name as `macro`
    row: str = "[{}],"  # takes one neuron's weights
    matrix: str = "[\n{}\n],"  # takes one layer's rows
    exports: str = ""  # takes the names that a module offers
    exports_by_suffix: dict[str, str] = field(default_factory=dict)
    think_exports: dict[str, str] = field(default_factory=dict)  # by suffix, or "": takes the brain's name

    def path_of(self, template: str | Path) -> Path:
        """A string names a template in this language's folder. A path is a scenario's folder of templates."""
        if isinstance(template, Path):
            return template / f"{self.folder.name}.txt"
        return self.folder / f"{template}.txt"

    def target(self, for_steer: bool = False) -> Target:
        tables = tomllib.loads(_read(TEMPLATES / "forms.toml"))
        usual = tables["usual"] | (tables["indented"] if self.is_indented else {}) | {"comment": self.comment}
        return Target(usual | self.forms | (self.steer_forms if for_steer else {}))

    def fill(self, template: str | Path, **values: str) -> str:
        """Substitutes `values` into `template`. Any other $x is replaced by the template helpers/x.txt.

        If a placeholder begins an indented line, every line of its value gets that indent.
        """
        text = _read(self.path_of(template))
        helpers = [name for name in Template(text).get_identifiers() if name not in values]
        values |= {name: self.fill(f"helpers/{name}", **values) for name in helpers}
        for margin, name in re.findall(r"^( +)\$(\w+)", text, re.MULTILINE):
            values[name] = indent(values[name], margin).removeprefix(margin)
        return Template(text).substitute(values)

    def numbers(self, values: Iterable[float]) -> str:
        return ", ".join(self.number.format(repr(shortest(value))) for value in values)

    def commented(self, text: str) -> str:
        return "\n".join(self.comment.format(line).rstrip() for line in text.splitlines())


def find_languages(templates: Path) -> dict[str, Language]:
    return {
        record.parent.name: Language(record.parent, **tomllib.loads(_read(record)))
        for record in sorted(templates.glob("*/language.toml"))
    }


def notes(package: str, **values: object) -> str:
    """Returns the text that heads each export of the scenario in `package`, and says how to use it."""
    return Template((files(package) / "export_notes.txt").read_text(encoding="utf-8")).substitute(values)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


LANGUAGES = find_languages(TEMPLATES)
