"""Checks on plain arguments, with messages for people who know little Python."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from proofcheck.errors import InputError

MAX_SECONDS = 1_000_000


def plain_text(**values: Any) -> None:
    for name, value in values.items():
        if not isinstance(value, str):
            raise InputError(f"{name} must be text in quotes, not {type(value).__name__}")


def seconds(value: Any) -> float:
    if not isinstance(value, int | float) or not 0 < value <= MAX_SECONDS:
        raise InputError(
            f"a timeout is a number of seconds above 0, up to {MAX_SECONDS}: {value!r}"
        )
    return float(value)


def listed(value: Any) -> list[Any]:
    """One thing may stand for a list of one."""
    return list(value) if isinstance(value, list | tuple) else [value]


def nearest(name: str, known: Iterable[str]) -> str:
    """The end of a message about a name that was not found."""
    matches = get_close_matches(name, list(known), n=1)
    return f"; did you mean {matches[0]}?" if matches else ""
