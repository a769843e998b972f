"""Writes an export to a file. A checksum tells an unedited export, safe to overwrite, from a user's work."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from hashlib import sha256
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.export.languages import Language
from ufo_evo.store.files import backup_name, replacing, writing

MAX_EXPORT_BYTES = 64 * 2**20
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


def save(code: str, out: Path) -> Path | None:
    """Writes `code` to `out`. Returns the new name of the file that was there, if it had to be kept."""
    with writing(out):
        if out.exists() and not out.is_file():
            raise InputError(f"{out}: this is a folder or a device; give --out a file name, or leave it out")
    with replacing(out) as draft:
        draft.write_text(code, encoding="utf-8", newline="")
        return out.replace(backup_name(out)) if out.exists() and _holds_work(out) else None


def _holds_work(path: Path) -> bool:
    if path.stat().st_size > MAX_EXPORT_BYTES:
        return True
    data = path.read_bytes()
    # Windows PowerShell redirects output as UTF-16.
    encoding = "utf-16" if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8-sig"
    return bool(data) and not is_untouched_export(data.decode(encoding, errors="replace"))
