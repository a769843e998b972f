"""A saved brain as a fixed opponent. Its network is a setting, so that a run never needs the file again."""

from typing import Annotated, Self

from pydantic import BaseModel, Field

from ufo_evo.network import MAX_WEIGHT, NeuralNetwork
from ufo_evo.settings import STRICT, Activation


class Opponent(BaseModel):
    model_config = STRICT
    hidden: list[int]
    activation: Activation
    bias: bool
    weights: list[Annotated[float, Field(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]]

    @classmethod
    def of(cls, network: NeuralNetwork) -> Self:
        shape, weights = network.topology, [float(str(weight)) for weight in network.genome]
        return cls(
            hidden=[*shape.layers[1:-1]], activation=shape.activation, bias=shape.bias, weights=weights
        )


def flown_by(species: str, name: str, network: NeuralNetwork) -> dict[str, str]:
    """The settings that give `species` this network wherever it is an opponent. `name` is for showing."""
    return {f"{species}_pilot": name, f"{species}_pilot_network": Opponent.of(network).model_dump_json()}
