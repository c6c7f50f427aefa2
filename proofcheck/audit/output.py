"""Writes files whole or not at all."""

import os
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from tempfile import TemporaryFile

from proofcheck.errors import InputError


def write_atomically(path: Path, content: str | bytes) -> None:
    """A full disk, Ctrl-C or a second run leaves either the old file or the new one."""
    data = content.encode() if isinstance(content, str) else content
    target = Path(os.path.realpath(path))
    unfinished = target.with_name(f".{token_hex(8)}.tmp")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(data)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_bytes(data)
        unfinished.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            unfinished.unlink()


def require_writable(folder: Path) -> None:
    """So that a long run does not end on a folder that could never take its files."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        TemporaryFile(dir=existing).close()
    except OSError as error:
        raise InputError(f"cannot write in {folder}: {error.strerror}") from None
