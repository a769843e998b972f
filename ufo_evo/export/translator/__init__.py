"""Translates the subset of Python that docs/extending.md describes. program.py is the way in."""
