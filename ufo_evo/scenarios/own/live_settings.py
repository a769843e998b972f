"""The settings that a user's world gets for its parameters, tools, instincts and traits."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, ClassVar, Self

from pydantic import model_validator

from ufo_evo.errors import InputError
from ufo_evo.network import MAX_WEIGHT, Topology
from ufo_evo.scenarios.own.declarations import Parameter
from ufo_evo.scenarios.own.instincts import INPUTS, OUTPUTS
from ufo_evo.scenarios.own.rules import Rules
from ufo_evo.scenarios.own.things import Placed, read_things, things_text
from ufo_evo.settings import (
    ERASE,
    FORGET,
    PLACE,
    TAKE,
    Change,
    Layer,
    Settings,
    choice,
    last_to_give,
    setting,
)

LARGEST_PARAMETER = 1e12
BEYOND_THE_SLIDER = 10  # A count of things may be this many times its slider's last stop.
SHARES = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4)  # of a plain parameter's default, for its slider


class LiveSettings(Settings):
    world_rules: ClassVar[Rules]

    @classmethod
    def from_layers(cls, *layers: Layer) -> Self:
        """Counts of things that no layer gives grow with the fleet."""
        giver = source, values = last_to_give("population", layers)
        unset = [key for key in cls.head_counts if not last_to_give(key, layers)[1]]
        if unset and type(population := values.get("population")) is int:
            grown = {key: round(cls.default(key) * cls._growth(population)) for key in unset}
            layers = tuple((source, {**values, **grown}) if layer is giver else layer for layer in layers)
        return super().from_layers(*layers)

    @classmethod
    def _growth(cls, population: int) -> float:
        return max(population / cls.default("population"), 1)

    @model_validator(mode="after")
    def _check_things(self) -> Self:
        for key in self.head_counts:
            if getattr(self, key) > (most := BEYOND_THE_SLIDER * self.slider_stops(key)[-1]):
                cure = f"use up to {most:g}, or a larger population"
                raise ValueError(f"{key} cannot be {getattr(self, key)} with {self.population} UFOs; {cure}")
        try:
            _ = self.placed_things
        except ValueError as error:
            raise ValueError(f"things: {error}") from None
        return self

    def slider_stops(self, key: str) -> Sequence[float]:
        """The values on the slider of a parameter that is a number."""
        given, kind, usual = self.world_rules.parameters[key], self.kind(key), self.default(key)
        if isinstance(given, Parameter):
            growth = self._growth(self.population) if given.grows else 1
            return [kind(stop * growth) for stop in given.stops]
        values = (usual * share if usual else share * 4 for share in SHARES)
        return sorted({round(value, None if kind is int else 9) for value in values} | {usual})

    @property
    def placed_things(self) -> list[Placed]:
        return read_things(vars(self)["things"], self.world_rules.tools) if self.world_rules.tools else []

    def after(self, change: Change, source: str = "settings") -> Self:
        if change.key not in other_changes(self.world_rules):
            return super().after(change, source)
        try:
            if change.key in (PLACE, ERASE):
                return self.replace(source, things=things_text(self._things_after(change)))
            self._check_instinct(change)
        except ValueError as error:
            raise InputError(f"{source}: {change.key}: {error}") from None
        return self

    def _things_after(self, change: Change) -> list[Placed]:
        things, tools = self.placed_things, self.world_rules.tools
        if change.key == PLACE:
            return read_things(f"{things_text(things)}; {change.value}", tools)
        for thing in read_things(str(change.value), tools):
            if thing not in things:
                raise ValueError(f'"{thing}" has not been placed; give it as it was placed')
            things.remove(thing)
        return things

    def _check_instinct(self, change: Change) -> None:
        (name, *weights), kinds = str(change.value).split() or [""], self.world_rules.instincts
        if name not in kinds:
            raise ValueError(f"there is no instinct {name!r:.40}; use one of {', '.join(kinds)}")
        if change.key == FORGET and getattr(self, f"lock_{name}"):
            raise ValueError(f"the instinct {name} is locked; unlock it first")
        size = Topology((len(INPUTS), *self.hidden, len(OUTPUTS)), bias=self.bias).size * (change.key == TAKE)
        with suppress(ValueError):
            if len(weights) == size and all(abs(float(weight)) <= MAX_WEIGHT for weight in weights):
                return
        raise ValueError(
            f"it cannot be {change.value!r:.40}; give the instinct's name and then {size} weights"
        )

    def words_for(self, change: Change) -> str:
        if change.key not in other_changes(self.world_rules):
            is_things = change.key == "things" and self.world_rules.tools
            return "things: rearranged" if is_things else super().words_for(change)
        if change.key in (PLACE, ERASE):
            kinds = dict.fromkeys(one.kind for one in read_things(str(change.value), self.world_rules.tools))
            return f"{'placed' if change.key == PLACE else 'erased'}: {', '.join(kinds)}".replace("_", " ")
        kind = str(change.value).split()[0].replace("_", " ")
        return f"{'forgot its' if change.key == FORGET else 'took a saved'} {kind} instinct"


def parameter_fields(rules: Rules) -> dict[str, Any]:
    fields = {}
    for key, given in rules.parameters.items():
        if isinstance(given, Parameter):
            high = LARGEST_PARAMETER if given.grows else given.stops[-1]
            value, text, limits = given.default, given.help, (given.stops[0], high)
        else:
            value, text, limits = given, "A parameter of this world", (-LARGEST_PARAMETER, LARGEST_PARAMETER)
        low, high = limits if type(value) in (int, float) else (None, None)  # type: ignore[assignment]
        fields[key] = type(value), setting(value, text, low, high, "live", "parameter")
    return fields


def feature_fields(rules: Rules) -> Mapping[str, Any]:
    """The settings that come with tools, traits and instincts."""
    fields: dict[str, Any] = {}
    if rules.tools:
        text = f'Placed things, with x and y in percent, as in "{next(iter(rules.tools))} 10 50; ..."'
        fields["things"] = str, choice("", text, "live", "parameter")
        fields["question"] = (
            str,
            choice("", "A question to guess at, shown in the window", "free", "training"),
        )
    if rules.traits:
        fields["same_bodies"] = (
            bool,
            choice(False, "Every trait is 1, whatever the genes", "live", "parameter"),
        )
        text = "ga: standard deviation of the further noise on a mutated child's traits"
        fields["trait_sigma"] = float, setting(0.55, text, 0, 100, "live", "training")
    for name, instinct in rules.instincts.items():
        words = instinct.words or name
        fields[f"sees_{name}"] = bool, choice(True, f"The UFOs can see {words}", "live", "parameter")
        text = f"ga: every brain has the same instinct for {words}, which no longer evolves"
        fields[f"lock_{name}"] = bool, choice(False, text, "live", "training")
    return fields


def other_changes(rules: Rules) -> tuple[str, ...]:
    return (PLACE, ERASE) * bool(rules.tools) + (FORGET, TAKE) * bool(rules.instincts)
