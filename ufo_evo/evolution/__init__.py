"""Optimisers and their operators. Plain NumPy that knows genomes and fitness, never UFOs."""
