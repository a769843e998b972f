"""traffic: get there without touching anyone. tick.py and brain.py have the rules in plain code."""
