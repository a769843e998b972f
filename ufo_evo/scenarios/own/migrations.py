"""Upgrades what older format versions stored of a user's own world."""

import ast

from ufo_evo.evolution.pool import State
from ufo_evo.scenario import Scenario
from ufo_evo.scenarios.own.loading import Source, digest_of, tree_text

DEFAULTS_OF_VERSION_2 = {"lives_per_brain": 1}


def upgrade_checkpoint(state: State, scenario: type[Scenario]) -> None:
    """Version 2 hashed `ast.dump`, which differs between Pythons, so this tries the form of each."""
    _, (file, _) = scenario.settings_class.default("scenario").loader
    if state["format_version"] >= 3 or not isinstance(file, Source):
        return
    tree = ast.parse(file.text)
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and "type_params" not in node._fields:
            vars(node).update(_fields=(*node._fields, "type_params"), type_params=[])
    omissions: list[tuple[object, ...]] = [(None,), (None, [])]
    of_3_12, of_3_13 = (tree_text(tree, one).replace(", is_lazy=0", "") for one in omissions)
    of_3_11 = of_3_12.replace(", type_params=[]", "")
    if state["edition"] in map(digest_of, (of_3_11, of_3_12, of_3_13, ast.dump(tree))):
        state["edition"] = scenario.code_digest
