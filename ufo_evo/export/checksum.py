"""A checksum that tells an unedited export, which is safe to overwrite, from a file with a user's work."""

from hashlib import sha256

from ufo_evo.export.languages import Language

PROMISE = "Edit freely: a later export keeps an edited file under another name."
_LABEL = "ufo_evo checksum: "


def with_checksum(code: str, language: Language) -> str:
    return f"{code}\n{language.commented(_LABEL + _digest(code))}\n"


def is_untouched_export(text: str) -> bool:
    """Line endings and trailing spaces do not count as edits, since editors and git change them unasked."""
    text = "\n".join(line.rstrip() for line in text.rstrip().splitlines())
    code, _, last_line = text.rpartition("\n")
    return last_line.endswith(_LABEL + _digest(code))


def _digest(text: str) -> str:
    return sha256("\n".join(filter(None, text.splitlines())).encode()).hexdigest()[:16]
