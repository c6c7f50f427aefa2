"""Writes the certificates of an audit, each under the id of its claim."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

from proofcheck.errors import InputError
from proofcheck.kernel.files import FORMAT, dumps

from .output import write_atomically
from .results import Audit, ClaimResult, Result


def certificate_files(claim: ClaimResult) -> Iterator[tuple[str, Result]]:
    """Where each result of a claim is filed, as `sk/lemma-5.2/iii.json`. A table has many."""
    stem = quote(f"{claim.paper}/{claim.id}")
    if claim.table is None:
        yield f"{stem}.json", claim.result
    for cell in claim.table.cells if claim.table else ():
        yield f"{stem}/row-{cell.row + 1}-{quote(cell.column)}.json", cell.result


def write_certificates(audits: Iterable[Audit], folder: Path) -> None:
    claims = (claim for audit in audits for claim in (*audit.claims, *audit.supporting_claims))
    files = {name: result for claim in claims for name, result in certificate_files(claim)}
    for name, result in files.items():
        if result.certificate:
            labelled = replace(result.certificate, label=unquote(name.removesuffix(".json")))
            write_atomically(folder / name, dumps(labelled))
            continue
        try:  # an earlier run's certificate would speak for a claim that now has none
            (folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"cannot write in {folder}: {error.strerror}") from None


def prune_certificates(audit: Audit, folder: Path) -> None:
    """Remove those of claims that the paper no longer has. Other files stay."""
    claims = (*audit.claims, *audit.supporting_claims)
    current = {folder / name for claim in claims for name, _ in certificate_files(claim)}
    for path in set(folder.rglob("*.json")) - current:
        with suppress(FileNotFoundError, IsADirectoryError):
            with path.open("rb") as file:
                is_certificate = FORMAT.encode() in file.read(64)
            if is_certificate:
                path.unlink()
