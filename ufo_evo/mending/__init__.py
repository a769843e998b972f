"""Mend a brain's bad habits: find where it fails, replay those moments, and search near its weights."""
