"""The functions, classes and constants that a translation has met, and their types."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ufo_evo.export.translator.modules import Definition, Module
from ufo_evo.export.translator.target import DROPPED, NOTHING, Code, Kind, Target


class Field(NamedTuple):
    kind: Kind
    node: ast.stmt


@dataclass
class Spellings:
    """The names of one function's variables, or of one class's fields. Two must not be spelled alike."""

    target: Target
    module: Module
    role: str
    owners: dict[str, str] = field(default_factory=dict)

    def add(self, name: str, kind: Kind, node: ast.stmt | ast.expr) -> list[str]:
        """Returns the spelling of `name`, or of each of its parts."""
        spellings = self.target.names(name, kind, self.role)
        for spelling in spellings:
            if (owner := self.owners.setdefault(spelling, name)) != name:
                self.module.refuse(node, f"rename {name} or {owner}, since both would be called {spelling}")
        return spellings


@dataclass
class Symbols:
    target: Target
    given: Collection[str] = ()  # functions that the template defines
    dropped: Collection[str] = ()  # parameters and fields of these classes are left out
    fixed: Mapping[str, float] = field(default_factory=dict)  # their attributes, which become constants
    lent: Collection[str] = ()  # classes whose records the game owns, so that arrays hold references to them

    constants: dict[Definition, Code] = field(default_factory=dict)
    classes: dict[Definition, dict[str, Field]] = field(default_factory=dict)
    called: list[Definition] = field(default_factory=list)
    _owners: dict[str, Definition] = field(default_factory=dict)

    def claim(self, definition: Definition) -> Definition:
        """Refuses a second use of a name, since all modules go into one file."""
        role = {ast.FunctionDef: "function", ast.ClassDef: "class"}.get(type(definition.node))
        owner = self._owners.setdefault(
            self.target.name(definition.name, role) if role else definition.name, definition
        )
        if owner != definition:
            definition.module.refuse(definition.node, f"rename it, as {owner.module.path.name} has that name")
        return definition

    def call(self, function: Definition) -> str:
        """Notes that `function` must be translated, and returns its name."""
        if function.name not in self.given:
            self.called.append(self.claim(function))
        return self.target.name(function.name, "function")

    def kind(self, module: Module, annotation: ast.expr) -> Kind:
        match annotation:
            case ast.Constant(None):
                return NOTHING
            case ast.Name("bool" | "int" | "float" | "complex" | "Point" as name):
                return Kind(name)
            case ast.Name(name) if name in self.dropped:
                return DROPPED
            case ast.Subscript(ast.Name("list"), item):
                return Kind("array", item=self.kind(module, item))
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([_, item])):
                return Kind("array", item=self.kind(module, item))
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([_, item, ast.Name(most)])):
                bound = self.target.form("constant name", most)
                return Kind("array", item=self.kind(module, item), most=bound)
            case ast.Subscript(ast.Name("Sequence"), item):
                return Kind("Sequence", item=self.kind(module, item))
            case ast.Name(name) if found := module.find(name):
                if isinstance(found.node, ast.Assign):
                    return self.kind(found.module, found.node.value)
                return self.class_kind(found)
        module.refuse(annotation, "use only the types in docs/extending.md")

    def class_kind(self, definition: Definition) -> Kind:
        module, name, node = definition
        assert isinstance(node, ast.ClassDef)
        if definition not in self.classes:
            fields, spellings = {}, Spellings(self.target, module, "field")
            for line in node.body[bool(ast.get_docstring(node)) :]:
                if not (isinstance(line, ast.AnnAssign) and line.value is None):
                    module.refuse(line, "a class may have only fields, which all start at 0")
                fields[ast.unparse(line.target)] = Field(kind := self.kind(module, line.annotation), line)
                spellings.add(ast.unparse(line.target), kind, line)
            self.classes[self.claim(definition)] = fields
        # A NamedTuple of floats is a value. One that holds arrays is Numba's form of a record.
        is_value = node.bases and all(it.kind.name == "float" for it in self.classes[definition].values())
        return Kind("tuple" if is_value else "lent" if name in self.lent else "record", definition)

    def fields(self, kind: Kind) -> dict[str, Field]:
        return self.classes.get(kind.of_class, {}) if kind.of_class else {}

    def signature(self, function: Definition, count: int = 0) -> tuple[dict[str, Kind], Kind]:
        """The types of the parameters and the result. A `given` function's *args fill `count` arguments."""
        module, name, node = function
        assert isinstance(node, ast.FunctionDef)
        rest = [node.args.vararg] * (count - len(node.args.args)) if name in self.given else []
        if node.args.defaults or node.args.kwonlyargs or not node.returns:
            module.refuse(node, "give it a result type, and only plain parameters")
        parameters = {}
        for index, parameter in enumerate(filter(None, [*node.args.args, *rest])):
            if not parameter.annotation:
                module.refuse(parameter, "give it a type")
            key = f"{parameter.arg}{index}" if parameter in rest else parameter.arg
            parameters[key] = self.kind(module, parameter.annotation)
        return parameters, self.kind(module, node.returns)
