"""Tells an untouched export, which can always be written again, from a user's work, which cannot."""

import re
from hashlib import sha256

from ufo_evo.export.languages import Language

# In the header, so that a file whose checksum was deleted still differs from one of release 0.1.
PROMISE = "Edit freely: a later export keeps an edited file under another name."
_LABEL = "ufo_evo checksum: "
# Release 0.1 wrote no checksum. These are the digests of its exports without the brain: for classic, seek and
# traffic (rows), as .py, .js, .mjs and .cs.
_RELEASE_0_1 = {
    "5f31fdbae7da9a82", "52095c223ee3c87c", "93cee417e035b159", "7038e3bfba68f9c0",
    "70f9c8e62bcfcb9e", "756c8e782aecbe61", "8c9019102648c7df", "3e7b47932d90fc6a",
    "3acc3592bb67f4c0", "d6a589ff74f43579", "6d6e3020a7ddda53", "27b9e9ecc620f158",
}  # fmt: skip
_BRAIN = re.compile(
    r"""
      ^(?:new\ float|[-+.,\[\]{}\def\ ])*$      # a line of weights
    | (?<=[A-Z]\ =\ )[-+.\de]+(?=f?;?$)         # a constant's value
    | (?<=Tick:\ 1/)\d+
    | (?:(?<=return\ )|(?<==>\ ))(?:\(float\))?(?:[Mm]ath\.)?  # an activation
      (?:x|[Tt]anh\(x\)|[Mm]ax\(x,\ 0\)|x\ /\ \(1\ \+\ (?:Math\.Abs|Math\.abs|abs)\(x\)\))(?=;|$)
    """,
    re.MULTILINE | re.VERBOSE,
)


def with_checksum(code: str, language: Language) -> str:
    return f"{code}\n{language.commented(_LABEL + _digest(code))}\n"


def is_untouched_export(text: str) -> bool:
    """Line endings and trailing spaces do not count as edits, since editors and git change them unasked."""
    text = "\n".join(line.rstrip() for line in text.rstrip().splitlines())
    code, _, last_line = text.rpartition("\n")
    return last_line.endswith(_LABEL + _digest(code)) or _digest(_BRAIN.sub("", text)) in _RELEASE_0_1


def _digest(text: str) -> str:
    return sha256("\n".join(filter(None, text.splitlines())).encode()).hexdigest()[:16]
