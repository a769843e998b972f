"""The one error that bad input raises."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the source, the key and the cure."""
