"""The commands about one formula."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from proofcheck.audit import exits

from .output import complain, show, show_json

Given = Annotated[
    list[str] | None, Option(metavar="COND", help='A hypothesis, such as "0 <= x <= 1". Repeats.')
]
Let = Annotated[
    list[str] | None, Option(metavar="DEF", help='A definition, such as "f(x) = x^2". Repeats.')
]
Latex = Annotated[bool, Option("--latex", help="Read the formulas as LaTeX.")]
Macros = Annotated[
    Path | None,
    Option(metavar="FILE", help="A manuscript or a preamble, for its macros. Implies --latex."),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="The time limit.")]


def _with_macros(file: Path | None, *groups: list[str] | None) -> list[list[object]]:
    from proofcheck.syntax.reader import latex

    # Other encodings differ only in comments and prose. In a macro, the mark is refused.
    macros = file.read_text(encoding="utf-8-sig", errors="replace") if file else ""
    return [[latex(text, macros) if file else text for text in group or ()] for group in groups]


def prove(
    claim: Annotated[str, Argument(metavar="CLAIM", help='Such as "x*(1-x) <= 1/4".')],
    given: Given = None,
    let: Let = None,
    fixed: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name that the constant of an O(·) may depend on. Repeats."),
    ] = None,
    latex: Latex = False,
    macros: Macros = None,
    timeout: Timeout = 10,
    certificate: Annotated[
        Path | None, Option(metavar="FILE", help="Write the certificate here.")
    ] = None,
    json: Json = False,
) -> None:
    """Prove or refute one claim."""
    from proofcheck.audit import single
    from proofcheck.render.data import result_data
    from proofcheck.render.terminal import prove_lines

    (stated,), hypotheses, definitions = _with_macros(macros, [claim], given, let)
    latex |= macros is not None
    result = single.prove(
        stated, hypotheses, let=definitions, fixed=fixed or (), latex=latex, timeout=timeout
    )
    show_json(result_data(result)) if json else show(prove_lines(result))
    if certificate and result.certificate:
        from proofcheck.audit.output import write_atomically
        from proofcheck.kernel.files import dumps

        write_atomically(certificate, dumps(result.certificate))
    elif certificate:
        complain(f"{certificate} is not written: an undecided claim has no certificate")
    raise Exit(result.status())


def bound(
    expression: Annotated[str, Argument(metavar="EXPR", help='Such as "x*exp(-x)".')],
    given: Given = None,
    let: Let = None,
    latex: Latex = False,
    macros: Macros = None,
    digits: Annotated[int, Option(metavar="N", help="How many digits to aim for.")] = 8,
    timeout: Timeout = 10,
    json: Json = False,
) -> None:
    """Enclose the infimum and the supremum of an expression."""
    from proofcheck.audit import single
    from proofcheck.render.data import range_data
    from proofcheck.render.terminal import bound_lines

    (stated,), hypotheses, definitions = _with_macros(macros, [expression], given, let)
    found = single.bound(
        stated, hypotheses, let=definitions, latex=latex, digits=digits, timeout=timeout
    )
    show_json(range_data(found, digits)) if json else show(bound_lines(found, digits))
    raise Exit(exits.Exit.AS_STATED if found.complete else exits.Exit.UNDECIDED)
