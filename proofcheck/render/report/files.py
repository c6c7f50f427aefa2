"""Writes all that `report` makes for one paper."""

from collections.abc import Iterator
from pathlib import Path

from proofcheck.audit.certificates import prune_certificates, write_certificates
from proofcheck.audit.output import write_atomically
from proofcheck.audit.results import Audit
from proofcheck.audit.sketches import sketch
from proofcheck.claims.paper import LoadedPaper

from .document import macros_tex, report_tex
from .pdf import build_pdf


def write_report(paper: LoadedPaper, audit: Audit, folder: Path, pdf: bool) -> Iterator[Path]:
    """Gives each path once it is written. The report comes after the files that it names."""
    report = report_tex(audit, sketch(paper, audit))
    write_certificates([audit], certificates := folder / f"{audit.paper}-certificates")
    prune_certificates(audit, certificates)
    if certificates.exists():
        yield certificates
    write_atomically(macros := folder / f"{audit.paper}-macros.tex", macros_tex(audit))
    yield macros
    write_atomically(source := folder / f"{audit.paper}.tex", report)
    yield source
    if pdf:
        write_atomically(built := source.with_suffix(".pdf"), build_pdf(source)[0])
        yield built
