"""The lock file: a paper's constants, O(·) constants and verdicts, as last accepted."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from proofcheck.claims.claim import Kind
from proofcheck.claims.paper import LoadedPaper
from proofcheck.errors import InputError
from proofcheck.kernel.certificate import Verdict
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.terms import Term
from proofcheck.syntax.reader import read_term
from proofcheck.syntax.text import text

from .decimals import bounds_text, exact_text, rational
from .locations import lock_path
from .output import write_atomically
from .results import ClaimResult, LockChange, overlap

VERSION = 1
MAX_BYTES = 1 << 24
_SECTIONS = {"constants": "constant", "big_o": "O-constant", "verdicts": "verdict"}
_DECIMAL = re.compile(r"[-+]?\d{1,9999}(\.\d{1,9999})?([eE][-+]?\d{1,4})?")

Key = tuple[str, str]  # a section, and the name of a constant or the id of a claim
Entry = Interval | Term | Verdict


@dataclass(frozen=True)
class Lock:
    entries: dict[Key, Entry] = field(default_factory=dict)
    exists: bool = False

    def constant_of(self, id: str) -> Term | None:
        entry = self.entries.get(("big_o", id))
        return entry if isinstance(entry, Term) else None

    def changes(self, claims: Iterable[ClaimResult]) -> Iterator[LockChange]:
        """An undecided claim says nothing new about its entries."""
        for claim in claims:
            if claim.verdict != Verdict.UNKNOWN:
                for key, new in _entries(claim).items():
                    if not _same(old := self.entries.get(key), new):
                        yield _change(key, old, new)

    def stale(self, paper: LoadedPaper) -> Iterator[LockChange]:
        """Entries for what the paper no longer states."""
        wanted = set(_keys(paper))
        return (_change(key, old, None) for key, old in self.entries.items() if key not in wanted)

    def binds(self, paper: LoadedPaper) -> bool:
        """A paper with no constants of either kind may do without a lock file."""
        return self.exists or any(
            claim.kind == Kind.CONSTANT
            or (claim.statement is not None and any(c.op == "O" for c in claim.statement.claims))
            for claim in paper.claims.values()
        )

    def write(self, paper: LoadedPaper, claims: Iterable[ClaimResult], prune: bool) -> None:
        merged: dict[Key, Entry | None] = {**dict.fromkeys(_keys(paper)), **self.entries}
        if prune:
            merged = {key: merged[key] for key in _keys(paper)}
        for claim in claims:
            if claim.verdict != Verdict.UNKNOWN:
                merged.update(_entries(claim))
        content: dict[str, Any] = {"version": VERSION, **{section: {} for section in _SECTIONS}}
        for (section, name), entry in merged.items():
            if entry is not None:
                is_bounds = isinstance(entry, Interval)
                content[section][name] = bounds_text(entry) if is_bounds else _text(entry)  # type: ignore[arg-type]
        dumped = json.dumps(content, indent=2, ensure_ascii=False)
        write_atomically(lock_path(paper.path), dumped + "\n")


def _keys(paper: LoadedPaper) -> Iterator[Key]:
    for claim in paper.claims.values():
        yield from (("verdicts", claim.id), ("big_o", claim.id))
        if claim.kind == Kind.CONSTANT:
            yield "constants", claim.name


def _entries(claim: ClaimResult) -> dict[Key, Entry | None]:
    found: dict[Key, Entry | None] = {
        ("verdicts", claim.id): claim.verdict,
        ("big_o", claim.id): claim.result.constant,
    }
    if claim.constant:
        found["constants", claim.name] = claim.constant.enclosure
    return found


def _same(old: Entry | None, new: Entry | None) -> bool:
    if isinstance(old, Interval) and isinstance(new, Interval):
        return overlap(old, new)
    return _text(old) == _text(new)


def _change(key: Key, old: Entry | None, new: Entry | None) -> LockChange:
    return LockChange(_SECTIONS[key[0]], key[1], _text(old), _text(new))


def _text(entry: Entry | None) -> str | None:
    if isinstance(entry, Interval):
        return f"[{exact_text(entry.lo)}, {exact_text(entry.hi)}]"
    return text(entry) if isinstance(entry, Term) else None if entry is None else str(entry)


def read_lock(paper: Path) -> Lock:
    path = lock_path(paper)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it has more than {MAX_BYTES} bytes")
        content = json.loads(path.read_bytes(), object_pairs_hook=_without_repeats)
        return Lock(dict(_parse(content)), exists=True)
    except FileNotFoundError:
        return Lock()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        advice = "Restore it, or write it anew with `check --update-constants`"
        raise InputError(f"{path} is damaged: {error}. {advice}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content: dict[str, Any] = {}
    for name, value in pairs:
        if content.setdefault(name, value) != value:
            raise ValueError(f"{name} has two different entries")
    return content


def _parse(content: Any) -> Iterator[tuple[Key, Entry]]:
    if not isinstance(content, dict) or content.get("version") != VERSION:
        raise ValueError(f"expected a lock file of version {VERSION}")
    for section in _SECTIONS:
        if not isinstance(content.get(section), dict):
            raise ValueError(f"the section {section} is missing")
        for name, entry in content[section].items():
            try:
                yield (section, name), _entry(section, entry)
            except ValueError as error:
                raise ValueError(f"in the entry for {name}, {error}") from None


def _entry(section: str, entry: Any) -> Entry:
    if section != "constants":
        if not isinstance(entry, str):
            raise ValueError(f"expected text in quotes, not {entry}")
        return Verdict(entry) if section == "verdicts" else read_term(entry)
    ends = [entry.get(end) for end in ("lower", "upper")] if isinstance(entry, dict) else [None]
    if not all(isinstance(end, str) and _DECIMAL.fullmatch(end) for end in ends):
        raise ValueError("lower and upper must be decimals in quotes")
    lower, upper = (rational(Decimal(str(end))) for end in ends)
    if lower > upper:
        raise ValueError("lower is above upper")
    return Interval(lower, upper)
