"""seek: chase a target. tick.py has the rules in plain code, and docs/scenarios.md in words.

It is based on "Neural Network in Game Maker Studio" by Ezekiel Marcelino.
"""
