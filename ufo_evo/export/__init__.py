"""A brain as source code in another language."""
