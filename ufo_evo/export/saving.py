"""Write an export to a file, and lose nothing that was there."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from ufo_evo.errors import InputError
from ufo_evo.export.checksum import is_untouched_export
from ufo_evo.store.files import backup_name, replacing, writing

MAX_EXPORT_BYTES = 64 * 2**20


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
