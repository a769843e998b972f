"""The scenarios: one folder or file each, with all that is its own. registry.py lists them."""
