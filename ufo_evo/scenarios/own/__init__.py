"""A user's own world, in plain NumPy. docs/own_world.md describes it.

`base` and `pen` are what the user sees. `rules` calls their code, `scenario` gives it a fleet, and `loading`
finds it.
"""
