"""A user's own world, in plain NumPy. docs/own_world.md describes it.

`base`, `blocks` and `pen` are what the user sees. `flight` calls their code, `world` gives each species a
fleet, `scenario` judges it, and `loading` finds the class.
"""
