"""A brain as source code. Only numbers and this package's own text reach the output, never a file's text."""

from collections.abc import Iterable
from pathlib import Path
from string import Template
from textwrap import indent
from typing import NamedTuple

from ufo_evo.errors import InputError
from ufo_evo.scenarios import SCENARIOS, make_settings
from ufo_evo.store.brain import Brain, shortest

TEMPLATES = Path(__file__).parent / "templates"


class Language(NamedTuple):
    comment: str
    constant: str
    row: str
    matrix: str
    number_suffix: str
    activations: dict[str, str]
    depth: str = ""  # the indent of constants and weights

    def number(self, value: float) -> str:
        return f"{shortest(value)!r}{self.number_suffix}"

    def numbers(self, values: Iterable[float]) -> str:
        return self.row.format(", ".join(map(self.number, values)))


def _activations(tanh: str, absolute: str, maximum: str) -> dict[str, str]:
    return {
        "none": "x",
        "tanh": f"{tanh}(x)",
        "softsign": f"x / (1 + {absolute}(x))",
        "relu": f"{maximum}(x, 0)",
    }


LANGUAGES = {
    "python": Language("# ", "{} = {}", "[{}],", "[\n{}\n],", "", _activations("math.tanh", "abs", "max")),
    "javascript": Language(
        "// ", "const {} = {};", "[{}],", "[\n{}\n],", "", _activations("Math.tanh", "Math.abs", "Math.max")
    ),
    "csharp": Language(
        "// ", "public const float {} = {};", "new float[] {{ {} }},", "new float[][] {{\n{}\n}},", "f",
        _activations("(float)Math.Tanh", "Math.Abs", "Math.Max"), depth="    ",
    ),
}  # fmt: skip
COMMON_JS = 'if (typeof module !== "undefined") module.exports = { steer };'
ES_MODULE = "export { steer };"


def source_code(brain: Brain, language_name: str, es_module: bool = False) -> str:
    language, network = LANGUAGES[language_name], brain._network
    if not (TEMPLATES / language_name / f"{brain.scenario}.txt").exists():
        raise InputError(f"export: {brain.scenario} has no template; add one in {TEMPLATES / language_name}")
    settings = make_settings(("the brain", brain._values))
    values = SCENARIOS[brain.scenario].constants(settings) | network.gains
    constants = (
        language.constant.format(name.upper(), language.number(value)) for name, value in values.items()
    )
    padding = [] if network.topology.bias else [0.0]
    matrices = (
        language.matrix.format(
            indent("\n".join(language.numbers([*row, *padding]) for row in matrix), "    ")
        )
        for matrix in network.matrices
    )
    notes = _template("notes", brain.scenario).substitute(tick_rate=settings.tick_rate)
    steer = _template(language_name, brain.scenario).substitute(shapes=_template("csharp", "shapes").template)
    return _template(language_name, "frame").substitute(
        notes="\n".join((language.comment + line).rstrip() for line in notes.splitlines()),
        name=f"{brain.scenario.capitalize()}Brain",
        constants=indent("\n".join(constants), language.depth),
        weights=indent("\n".join(matrices), language.depth + "    "),
        hidden_activation=language.activations[network.topology.activation],
        output_activation=language.activations[network.topology.output_activation],
        steer=indent(steer.rstrip(), language.depth),
        exports=ES_MODULE if es_module else COMMON_JS,
    )


def _template(folder: str, name: str) -> Template:
    return Template((TEMPLATES / folder / f"{name}.txt").read_text(encoding="utf-8"))
