"""Finds what a call changes.

Languages differ in the order in which they work out the parts of an expression, and a split vector repeats or
drops some. So a call that changes anything must be the only part.
"""

import ast
from collections.abc import Iterable, Iterator
from functools import cache

from ufo_evo.export.translator.modules import Definition, Module

ALONE = "it changes something, so assign its result to a variable on a line of its own"


def stored_in(nodes: Iterable[ast.AST], module: Module) -> set[type[ast.expr]]:
    """What `nodes` assign to, even through calls: ast.Attribute for a field, ast.Subscript for an item."""
    found, waiting, met = set[type[ast.expr]](), [(node, module) for node in nodes], set[Definition]()
    while waiting:
        kinds, callees = _own_effects(*waiting.pop())
        found |= kinds
        waiting += [(callee.node, callee.module) for callee in callees - met]
        met |= callees
    return found


@cache
def _own_effects(node: ast.AST, module: Module) -> tuple[set[type[ast.expr]], set[Definition]]:
    kinds, callees = set[type[ast.expr]](), set[Definition]()
    for part in ast.walk(node):
        match part:
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                kinds.add(type(part))
            case ast.Call(ast.Name("reserve")):
                kinds.add(ast.Subscript)
            case ast.Call(ast.Name(name)) if callee := module.find(name):
                callees.add(callee)
    return kinds, callees


def check_order(statement: ast.stmt, module: Module) -> None:
    """Refuses a call in the statement's own line, if it changes something and is not alone."""
    line = [part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]
    match statement:
        case ast.If(value) | ast.While(value) | ast.Expr(value) | ast.Return(ast.expr() as value):
            alone = [*_alone_in(value)]
        case (
            ast.Assign([ast.Name() | ast.Attribute(ast.Name())], value)
            | ast.AnnAssign(value=ast.expr() as value)
        ):
            alone = [*_alone_in(value)]
        case _:
            alone = []
    for call in (part for whole in line for part in ast.walk(whole) if isinstance(part, ast.Call)):
        # The arguments are left out, so that the blame falls on the call that makes the change.
        if call not in alone and stored_in([ast.Call(call.func, [], [])], module):
            module.refuse(call, ALONE)


def _alone_in(value: ast.expr) -> Iterator[ast.expr]:
    """`and` and `or` have the same order in every language."""
    match value:
        case ast.BoolOp(_, operands):
            for operand in operands:
                yield from _alone_in(operand)
        case ast.UnaryOp(ast.Not(), operand):
            yield from _alone_in(operand)
        case _:
            yield value
