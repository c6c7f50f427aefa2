"""Writes files whole or not at all."""

import os
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from proofcheck.errors import InputError


def write_atomically(path: Path, content: str) -> None:
    """A full disk, Ctrl-C or a second run leaves either the old file or the new one."""
    target = Path(os.path.realpath(path))
    unfinished = target.with_name(f".{token_hex(8)}.tmp")
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_text(content, encoding="utf-8")
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_text(content, encoding="utf-8", newline="\n")
        unfinished.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    finally:
        with suppress(OSError):
            unfinished.unlink()
