"""One line on each term and figure of the window, shown when the pointer is on it."""

import tomllib
from functools import lru_cache

from ufo_evo.reading import ASSETS, read_text

GLOSSARY: dict[str, str] = tomllib.loads(read_text(ASSETS / "glossary.toml", max_megabytes=1))


@lru_cache(maxsize=512)
def explanation(label: str) -> str | None:
    """Returns the glossary's line for the longest term that `label` begins with, if any."""
    terms = [term for term in GLOSSARY if label.lower().startswith(term)]
    return GLOSSARY[max(terms, key=len)] if terms else None
