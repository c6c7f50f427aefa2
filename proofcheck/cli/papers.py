"""The commands about whole papers."""

import shlex
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from proofcheck.audit.exits import worst
from proofcheck.errors import InputError

from .output import progress_bar, show, show_json
from .questions import Json

if TYPE_CHECKING:
    from proofcheck.claims.paper import LoadedPaper

Papers = Annotated[
    list[str] | None,
    Argument(
        metavar="[PAPER]...",
        help="A folder, a .py file or a bundled name. With none, all that are bundled.",
    ),
]
Limit = Annotated[
    float | None, Option(metavar="SECONDS", help="The limit for each claim, in place of its own.")
]
Certificates = Annotated[Path | None, Option(metavar="DIR", help="Write the certificates here.")]


def load_papers(names: list[str] | None) -> "list[LoadedPaper]":
    from proofcheck.audit.workers import limit_blas_threads
    from proofcheck.claims.loader import bundled_papers, load_paper

    limit_blas_threads()  # a module may import numpy, which workers then inherit
    return [load_paper(name) for name in names or map(str, bundled_papers().values())]


def init(folder: Annotated[Path, Argument(metavar="DIR", help="Where to write it.")]) -> None:
    """Write a small working paper to start from. Nothing is overwritten."""
    from proofcheck.audit.output import write_atomically

    template = Path(__file__).with_name("template")
    sources = sorted(path for path in template.iterdir() if path.is_file())
    targets = [folder / source.name.removesuffix(".txt") for source in sources]
    # Other modules in the folder would become part of the paper.
    if taken := [*filter(Path.exists, targets), *folder.glob("*.py")]:
        raise InputError(f"{taken[0]} already exists, so nothing was written: choose a new folder")
    for source, target in zip(sources, targets, strict=True):
        write_atomically(target, source.read_text(encoding="utf-8"))
    typed = shlex.quote(str(folder))
    show([*(f"Wrote {target}" for target in targets), f"Next: proofcheck check {typed}"])


def check(
    papers: Papers = None,
    only: Annotated[
        list[str] | None, Option(metavar="ID", help="Only this lemma or claim. Repeats.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Another value for a parameter. Repeats."),
    ] = None,
    certificates: Certificates = None,
    update_constants: Annotated[
        bool, Option("--update-constants", help="Search constants afresh, and rewrite the lock.")
    ] = False,
    timeout: Limit = None,
    quiet: Annotated[bool, Option("--quiet", help="Show only what is not as stated.")] = False,
    json: Json = False,
) -> None:
    """Check the claims of papers."""
    started = time.monotonic()
    from proofcheck.audit.certificates import write_certificates
    from proofcheck.audit.output import require_writable
    from proofcheck.audit.papers import audit_papers
    from proofcheck.render.data import audits_data
    from proofcheck.render.terminal import audit_lines, summary

    parameters = _assignments(settings or [])
    if certificates:
        require_writable(certificates)
    with progress_bar("Checking") as progress:
        audits = audit_papers(
            load_papers(papers),
            only=only or (),
            parameters=parameters,
            update_constants=update_constants,
            timeout=timeout,
            progress=progress,
        )
    if json:
        show_json(audits_data(audits))
    else:
        lines = [line for audit in audits for line in audit_lines(audit, quiet)]
        show([*lines, summary(audits, time.monotonic() - started, not papers)])
    if certificates:
        write_certificates(audits, certificates)
    raise Exit(worst(audit.status for audit in audits))


def report(
    papers: Papers = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write it.")] = Path("reports"),
    pdf: Annotated[bool, Option("--pdf", help="Build the PDF too, with pdflatex.")] = False,
    timeout: Limit = None,
) -> None:
    """Check papers, and write a LaTeX report, macros and certificates for each."""
    started = time.monotonic()
    from proofcheck.audit.output import require_writable
    from proofcheck.audit.papers import audit_papers
    from proofcheck.render.report.files import write_report
    from proofcheck.render.terminal import audit_lines, summary

    require_writable(out)
    loaded = {paper.path: paper for paper in load_papers(papers)}
    with progress_bar("Checking") as progress:
        audits = audit_papers(
            list(loaded.values()), timeout=timeout, for_report=True, progress=progress
        )
    for audit in audits:
        if audit.status:
            show(audit_lines(audit, quiet=True))
        for path in write_report(loaded[audit.path], audit, out, pdf):
            show([f"Wrote {path}"])
    show([summary(audits, time.monotonic() - started, not papers)])
    raise Exit(worst(audit.status for audit in audits))


def _assignments(settings: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for setting in settings:
        name, _, value = (part.strip() for part in setting.partition("="))
        if not name or not value:
            raise InputError(f"--set takes NAME=VALUE, not {setting}")
        if values.setdefault(name, value) != value:
            raise InputError(f"--set gives {name} two values: {values[name]} and {value}")
    return values


def recheck(
    paths: Annotated[
        list[Path], Argument(metavar="FILE_OR_DIR...", help="Certificates, or folders of them.")
    ],
    timeout: Annotated[float, Option(metavar="SECONDS", help="The limit for each file.")] = 60,
) -> None:
    """Replay certificates with the kernel alone, and print what they establish."""
    from proofcheck.audit.recheck import recheck
    from proofcheck.claims.checks import seconds
    from proofcheck.render.statements import recheck_lines

    with progress_bar("Replaying") as progress:
        results = recheck(paths, seconds(timeout), progress)
    show(recheck_lines(results))
    raise Exit(worst(result.status for result in results))


def tune(
    paper: Annotated[str, Argument(metavar="PAPER", help="A path or a bundled name.")],
    maximize: Annotated[str, Option(metavar="NAME", help="The parameter to make large.")] = "",
    minimize: Annotated[str, Option(metavar="NAME", help="The parameter to make small.")] = "",
    digits: Annotated[int, Option(metavar="N", min=1, max=8, help="Digits of the result.")] = 3,
    timeout: Annotated[float, Option(metavar="SECONDS", help="The limit for the search.")] = 60,
    certificates: Certificates = None,
    json: Json = False,
) -> None:
    """Search the parameters under the paper's conditions, round them, and prove the result."""
    from proofcheck.audit import tuning
    from proofcheck.audit.certificates import write_certificates
    from proofcheck.claims.checks import seconds
    from proofcheck.render.tuning import tuning_data, tuning_lines

    if bool(maximize) == bool(minimize):
        raise InputError("name one parameter, with either --maximize or --minimize")
    (loaded,) = load_papers([paper])
    goal = (maximize, 1) if maximize else (minimize, -1)
    with progress_bar("Proving") as progress:
        found = tuning.tune(loaded, *goal, digits, seconds(timeout), progress)
    show_json(tuning_data(found)) if json else show(tuning_lines(found, paper))
    if certificates and found.audit:
        write_certificates([found.audit], certificates)
    raise Exit(found.status)
