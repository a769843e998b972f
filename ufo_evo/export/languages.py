"""A language is a folder of templates/ that holds a language.toml. docs/export.md lists its other files."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from string import Template

TEMPLATES = Path(__file__).parent / "templates"


@dataclass(frozen=True)
class Language:
    """A folder, and the keys of its language.toml. From `comment` to `matrix` they are `str.format` forms."""

    folder: Path
    title: str
    suffixes: list[str]
    comment: str
    number: str
    constant: str  # takes a name and a number
    row: str  # takes one neuron's numbers
    matrix: str  # takes one layer's rows
    activations: dict[str, str]  # each as an expression in x
    margin: str = ""  # the indent of all that the frame encloses
    exports: str = ""  # how a module offers `steer`
    exports_by_suffix: dict[str, str] = field(default_factory=dict)

    def supports(self, scenario: str) -> bool:
        return (self.folder / f"{scenario}.txt").is_file()

    def fill(self, template: str, **values: str) -> str:
        """`template`.txt with `values` in place, and with helpers/x.txt wherever it says $x."""
        helpers = {path.stem: _read(path) for path in self.folder.glob("helpers/*.txt")}
        return Template(_read(self.folder / f"{template}.txt")).substitute(helpers | values)

    def commented(self, text: str) -> str:
        return "\n".join(self.comment.format(line).rstrip() for line in text.splitlines())


def find_languages(templates: Path) -> dict[str, Language]:
    return {
        record.parent.name: Language(record.parent, **tomllib.loads(_read(record)))
        for record in sorted(templates.glob("*/language.toml"))
    }


def notes(scenario: str, tick_rate: int) -> str:
    """How to use an export, in any language."""
    return Template(_read(TEMPLATES / "notes" / f"{scenario}.txt")).substitute(tick_rate=tick_rate)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


LANGUAGES = find_languages(TEMPLATES)
