"""A digest of a world's code, which tells a resumed run whether the rules have changed."""

import ast
from hashlib import sha256


def code_digest(source: str) -> str:
    """The same on every Python. It ignores comments, layout, docstrings and a class's `settings`."""
    tree = ast.parse(source)
    reads_settings = any(getattr(node, "attr", "") == "settings" for node in ast.walk(tree))
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
        if isinstance(node, ast.ClassDef) and not reads_settings:
            node.body = [statement for statement in node.body if not _assigns_settings(statement)]
        if isinstance(node, ast.JoinedStr):  # Some Pythons put empty pieces of text into an f-string.
            node.values = [piece for piece in node.values if getattr(piece, "value", None) != ""]
    return digest_of(tree_text(tree))


def digest_of(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:16]


def tree_text(node: object, omitted: tuple[object, ...] = (None, 0, [])) -> str:
    """Like `ast.dump`, but without the fields that have an `omitted` value, as those of a newer Python do."""
    if isinstance(node, list):
        return f"[{', '.join(tree_text(item, omitted) for item in node)}]"
    if not isinstance(node, ast.AST):
        return repr(node)
    is_literal = isinstance(node, ast.Constant | ast.MatchSingleton)
    fields = (
        f"{name}={tree_text(value, omitted)}"
        for name, value in ast.iter_fields(node)
        if value not in omitted or (is_literal and name == "value")
    )
    return f"{type(node).__name__}({', '.join(fields)})"


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _assigns_settings(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign(targets=[ast.Name("settings")]) | ast.AnnAssign(target=ast.Name("settings")):
            return True
    return False
