"""What a crowd library takes from the simulation: its constants, and the network as straight-line code."""

from textwrap import wrap

from ufo_evo.export.languages import Language
from ufo_evo.network import Floats, NeuralNetwork
from ufo_evo.scenarios.crowd import brain, detours, dodge, gathering, guard, right_of_way, sight, tick, trips
from ufo_evo.store.brain import shortest

MOST_NEURONS = 150  # Lua allows 200 variables in a function
WIDTH = 88  # of a line of the network, before its margin

_SHARED = {
    sight: "SIGHT WALL_SIGHT GOLDEN_ANGLE",
    tick: "LONGEST_STEP",
    guard: "SKIN",
    brain: "TIGHT LANE TINY AT_REST",
    trips: "REACH HOME EASE",
    right_of_way: "IN_THE_WAY HEADWAY BREAKTHROUGH INSIST_AFTER INSIST_FOR GIVE_UP_AFTER BACK_OFF_FOR "
    "EMERGENCY HOP",
    gathering: "LOOSENESS EASING SLACK SETTLE_AFTER",
    detours: "TOUCHING BERTH TURNING_BACK WEDGED_AFTER",
    dodge: "HORIZON MARGIN WAYS DANGER SWERVE DELAY",
}
_OWN = {
    "NEAR": 1 + sight.SIGHT / 2,  # between centres, in the sum of the two radii
    "FAR": 1 + sight.FAR_SIGHT / 2,
    "CELL": 8,  # of the search's grid, in the root mean square of the radii
    "MOST_STEPS": 32,
    "MOST_PIECES": 100_000,  # that the walls are cut into for the search, beyond one for each
    "GRAZE": 0.001,  # radii of overlap that may be a game's rounding, and are no reason to part
    "LEAP": 4,  # radii; one who is moved further in a step was put there, and has no velocity to show for it
    "FASTEST": 1000,  # radii in a step, for a velocity to be believed
    "FARTHEST": 1e12,  # radii from the origin, where doubles begin to round by more than GRAZE
    "HUGE": 1e30,
}


def constants(network: NeuralNetwork) -> dict[str, float]:
    pull, haste, calm = network.gains.values()
    gains = {"PULL": pull, "HASTE": min(max(haste, 0), 1), "LAG": min(calm * calm, brain.SLOWEST)}
    shared = {
        name: float(getattr(module, name)) for module, names in _SHARED.items() for name in names.split()
    }
    return gains | shared | _OWN


def unrolled(network: NeuralNetwork, language: Language) -> str:
    """Statements that work out `along` and `across` from i0, i1 and so on. Loops would be far slower."""
    names, lines, width = [f"i{index}" for index in range(len(brain.INPUTS))], [], len(language.parts) or 1
    layers = zip(network.matrices, network.topology.activations, strict=True)
    for layer, (matrix, activation) in enumerate(layers, 1):
        is_last = layer == len(network.matrices)
        outputs = ["along", "across"] if is_last else [f"h{layer}_{index}" for index in range(len(matrix))]
        for first in range(0, len(matrix), width):
            lines += _weighted_sum(matrix[first : first + width], names, language)
            if language.parts:
                lines.append(language.local.format(sums := f"sums{layer}_{first}", "x"))
            for place, name in enumerate(outputs[first : first + width]):
                if language.parts:
                    lines.append(language.sum.format(f"{sums}.{language.parts[place]}"))
                lines.append(language.local.format(name, language.activations[activation]))
        names = outputs
    return "\n".join(lines)


def _weighted_sum(rows: Floats, names: list[str], language: Language) -> list[str]:
    """Gives x one neuron's sum, or a vector of several. A ~ stands for a space at which no line may end."""

    def number(weight: float) -> str:
        return language.number.format(repr(shortest(weight)))

    def term(weights: Floats) -> str:
        if language.parts:
            padded = [*weights, *[0.0] * len(language.parts)][: len(language.parts)]
            return "+~" + language.vector.format(",~".join(map(number, padded)))
        return f"{'-' if weights[0] < 0 else '+'}~{number(abs(weights[0]))}"

    terms = [f"{term(weights)}~*~{name}" for weights, name in zip(rows.T, names, strict=False)]
    terms += [term(-biases) for biases in rows.T[len(names) :]]  # their input is -1
    statement = language.sum.format(" ".join(terms).removeprefix("+~"))
    lines = wrap(statement, WIDTH, subsequent_indent=" " * 4, break_on_hyphens=False)
    return [line.replace("~", " ") for line in lines]
