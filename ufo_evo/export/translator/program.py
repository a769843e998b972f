"""Translates some functions, with all the functions, classes and constants that they use."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from graphlib import TopologicalSorter
from textwrap import fill, indent

from ufo_evo.export.translator.modules import Definition, Module, read_module
from ufo_evo.export.translator.statements import Statements
from ufo_evo.export.translator.symbols import Symbols
from ufo_evo.export.translator.target import BOOL, DROPPED, FLOAT, INDENT, WIDTH, Kind, Target
from ufo_evo.store.brain import shortest


def translate(module: str, entries: Sequence[str], symbols: Symbols, public: bool = False) -> dict[str, str]:
    """Returns the `constants`, `classes` and `functions` that `entries`, functions of `module`, need.

    If the entries are `public`, a user calls them directly. Otherwise each module's functions get a heading.
    """
    texts, callees = dict[Definition, str](), dict[Definition, list[Definition]]()

    def visit(function: Definition) -> None:
        symbols.called = callees[function] = []
        text = _function(function, symbols, public and function.name in entries)
        for callee in callees[function]:
            if callee not in callees:
                visit(callee)
            elif callee not in texts:
                callee.module.refuse(callee.node, "it calls itself; use a loop")
        texts[function] = text

    for name in entries:
        entry = read_module(module).find(name)
        assert entry, name
        if entry not in texts:
            visit(symbols.claim(entry))

    # A function must follow those that it calls. Modules can be so ordered, since imports have no cycles.
    sorter = TopologicalSorter[Module]()
    for function, called in callees.items():
        sorter.add(function.module, *(it.module for it in called if it.module != function.module))
    target, modules, sections = symbols.target, list(sorter.static_order()), []
    for each in modules:
        if not public:
            title = (ast.get_docstring(each.tree) or each.path.name).splitlines()[0].rstrip(".")
            sections.append(target.form("comment", f"---- {title} ----"))
        sections += [text for function, text in texts.items() if function.module == each]
    gap = target.forms["gap"]
    return {
        "constants": "\n".join(_constants(symbols)).strip(),
        "classes": gap.join(_class(symbols.class_kind(it), symbols) for it in symbols.classes),
        "functions": gap.join(sections),
    }


def array_fields(kind: Kind, symbols: Symbols) -> Iterator[str]:
    """The path from a record to each array that it holds, such as `grid.heads`."""
    for name, field in symbols.fields(kind).items():
        spelling = symbols.target.name(name, "field")
        if field.kind.item and not field.kind.most:
            yield spelling
        yield from (f"{spelling}.{path}" for path in array_fields(field.kind, symbols))


def _documented(node: ast.FunctionDef | ast.ClassDef, target: Target, extra: Iterable[str] = ()) -> list[str]:
    lines = [*(ast.get_docstring(node) or "").splitlines(), *extra]
    if not lines:
        return []
    if lines[1:] or len(lines[0]) > WIDTH - 12:
        body = "\n".join(target.form("inner doc comment", line).rstrip() for line in lines)
        return target.form("long doc", body).splitlines()
    return [target.form("doc comment", lines[0])]


def _with_doc(header: list[str], doc: list[str], target: Target) -> list[str]:
    if target.has("doc inside"):
        return [*header, *(line and INDENT + line for line in doc)]
    return [*doc, *header]


def _function(function: Definition, symbols: Symbols, is_public: bool) -> str:
    node, target, writer = function.node, symbols.target, Statements(symbols, function)
    assert isinstance(node, ast.FunctionDef)
    parameters = [
        (name, target.type(code.kind))
        for code in writer.scope.values()
        if code.kind != DROPPED
        for name in code.parts or [code.text]
    ]
    result = target.type(writer.result)
    if target.splits(writer.result) and target.has("pair"):
        result = target.form("pair", result, result)
    form = "public function" if is_public else "function"
    declared = ", ".join(target.form("parameter", name, type=kind) for name, kind in parameters)
    writer.write(target.form(form, target.name(function.name, "function"), declared, type=result))
    # JavaScript gives the types in a comment, whose lines must not break at a ~.
    line = target.form("doc types", ", ".join(f"{name}:~{kind}" for name, kind in parameters), type=result)
    types = fill(line, WIDTH - 8, subsequent_indent=INDENT).replace("~", " ").splitlines()
    writer.lines = _with_doc(writer.lines, _documented(node, target, types), target)
    with writer.inside():
        writer.block(node.body[bool(ast.get_docstring(node)) :])
    writer.write(target.form("end"))
    for callee in symbols.called:
        if variable := writer.spellings.owners.get(target.name(callee.name, "function")):
            function.module.refuse(node, f"rename {variable}, since it would hide the function {callee.name}")
    return "\n".join(writer.lines)


def _commented(module: Module, node: ast.stmt, lines: list[str], target: Target) -> list[str]:
    above = [line and target.form("comment", line) for line in module.lines_above(node)]
    if comment := module.comment_after(node):
        lines[0] += "  " + target.form("comment", comment)
    return above + lines


def _class(kind: Kind, symbols: Symbols) -> str:
    assert kind.of_class and isinstance(kind.of_class.node, ast.ClassDef)
    target, lines, names = symbols.target, list[str](), list[str]()
    doc = _documented(kind.of_class.node, target)
    for name, (held, node) in symbols.fields(kind).items():
        if held != DROPPED:
            sort = "record" if held.of_class else held.name
            form = "bounded array member" if held.most else f"{sort} member"
            names += (spelled := target.names(name, held, "field"))
            members = [
                target.form(form, it, target.zero(held), type=target.held_type(held), most=held.most)
                for it in spelled
            ]
            lines += _commented(kind.of_class.module, node, members, target)
    if kind.name == "tuple":
        variables = [target.name(name, "variable") for name in symbols.fields(kind)]
        body = target.form(
            "tuple class",
            target.class_name(kind),
            fields=", ".join(names),
            parameters=", ".join(f"float {name}" for name in variables),
            copies=" ".join(f"{field} = {name};" for field, name in zip(names, variables, strict=True)),
        )
        return "\n".join([*doc, body] if body else [])
    slots = fill(", ".join(f'"{name}"' for name in names), WIDTH - 16, subsequent_indent=2 * INDENT)
    header, _, rest = target.form("class", target.class_name(kind), slots=slots).partition("\n")
    opening, _, closing = rest.partition("$members")
    before, _, margin = f"\n{opening}".rpartition("\n")
    members_text = indent("\n".join(lines).strip("\n"), margin)
    return "\n".join(_with_doc([header], doc, target)) + f"{before}\n{members_text}{closing}"


def _constants(symbols: Symbols) -> list[str]:
    target, lines = symbols.target, list[str]()

    def declared(name: str, kind: Kind, text: str) -> str:
        return target.form("constant", target.form("constant name", name), text, type=target.type(kind))

    for name, value in symbols.fixed.items():
        if isinstance(value, bool):
            lines.append(declared(name.upper(), BOOL, target.form(str(value))))
        else:
            lines.append(declared(name.upper(), FLOAT, target.form("number", repr(shortest(value)))))
    for module in dict.fromkeys(constant.module for constant in symbols.constants):
        lines.append("")
        own = [constant for constant in symbols.constants if constant.module == module]
        for constant in sorted(own, key=lambda it: it.node.lineno):
            kind, text, *_ = symbols.constants[constant]
            line = declared(constant.name, kind, text)
            lines += filter(None, _commented(module, constant.node, [line], target))
    return lines
