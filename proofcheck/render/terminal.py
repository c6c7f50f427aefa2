"""Results as lines of plain text."""

from collections import Counter
from collections.abc import Iterator, Sequence

from proofcheck.audit.decimals import exact_text, outward
from proofcheck.audit.exits import Exit, worst
from proofcheck.audit.results import (
    Audit,
    ClaimResult,
    Constant,
    Counterexample,
    LemmaResult,
    LockChange,
    Margin,
    ParameterValue,
    Range,
    Result,
    Series,
    Side,
    Support,
    TableResult,
)
from proofcheck.claims.experiment import Comparison
from proofcheck.kernel.certificate import Verdict
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import ZERO, Term, node
from proofcheck.syntax.text import relations_text, statement_text, text

from .glossary import Glossary
from .numbers import bracket, digits_apart, reading, term_text
from .statements import certificate_lines, definition_lines, headed, plural, tally

_MOST_NAMED = 6
_LONGEST_TERM = 300
_ENDINGS = {
    Exit.AS_STATED: "All as stated.",
    Exit.WRONG: "NOT as stated",
    Exit.BAD_INPUT: "Bad input",
    Exit.UNDECIDED: "Undecided",
}


def prove_lines(result: Result) -> Iterator[str]:
    stated = []
    if statement := result.statement:
        stated = [statement_text(statement), *definition_lines(statement.definitions)]
    methods = [f"by {', '.join(result.methods)}"] if result.methods else []
    return headed(result.verdict, [*stated, *_explanation(result), *methods])


def bound_lines(found: Range, digits: int) -> Iterator[str]:
    if found.expression:
        yield text(found.expression) + f", given {relations_text(found.given)}" * bool(found.given)
        statement = Statement((node("=", found.expression, ZERO),), found.given)
        yield from (f"  {line}" for line in definition_lines(statement.definitions))
    ranges = {"inf": found.inf, "sup": found.sup}
    if found.is_constant:
        ranges = {"value": Interval(found.inf.lo, found.sup.hi)}
    for name, value in ranges.items():
        shown = bracket(value, max(digits + 4, 16 * found.is_constant))
        yield f"  {name} {'in' if shown.startswith('[') else '='} {shown}"
    if not found.complete:
        why = found.reason or "the search ran out of time or of ideas"
        yield f"These hold, but have fewer than {digits} digits: {why}."


def _explanation(result: Result) -> Iterator[str]:
    if result.certificate:
        yield from certificate_lines(result.certificate)
    if result.counterexample:
        yield from _counterexample(result.counterexample)
    if "e" in (result.witness or ()):
        yield "e is a variable here: Euler's number is exp(1)"
    yield from (_margin(margin, len(result.margins) > 1) for margin in result.margins)
    if result.reason:
        yield result.reason
    if result.near:
        yield "near " + ", ".join(f"{name} = {x:.6g}" for name, x in sorted(result.near.items()))
    if result.advice:
        yield f"try: {result.advice}"


def _counterexample(found: Counterexample) -> Iterator[str]:
    if found.culprit is not None:
        uncovered = found.culprit.op == "uncovered"
        yield "no case applies" if uncovered else f"{_brief(text(found.culprit))} has no value"
    if found.claim is not None:
        yield f"what fails is {text(found.claim)}"
    if found.left and found.right:
        digits = digits_apart(found.left.value, found.right.value)
        width = max(len(found.left.name), len(found.right.name))
        for side in (found.left, found.right):
            yield f"{side.name:{width}} {_side(side, digits)}"
        if found.relation == "O" and found.left.value is None:
            yield "no constant bounds their ratio"
    if found.better_bound is not None:
        yield f"the bound is negative there: for its size, write O({text(found.better_bound)})"


def _side(side: Side, digits: int) -> str:
    return reading(side.value, digits) if side.value else f"= {_brief(text(side.term))}"


def _brief(algebra: str) -> str:
    """Derived algebra can fill pages. Statements are never cut."""
    return algebra if len(algebra) <= _LONGEST_TERM else f"{algebra[:_LONGEST_TERM]} … (see --json)"


def _margin(margin: Margin, named: bool) -> str:
    size = f"margin {reading(margin.slack, 4)}"
    if margin.left is None:
        size = f"margin at least {exact_text(outward(margin.slack, 4).lo)}"
    return f"{size} in {text(margin.relation)}" if named else size


def claim_lines(
    claim: ClaimResult,
    id: str | None = None,
    glossary: Glossary | None = None,
    parameters: Sequence[ParameterValue] = (),
) -> Iterator[str]:
    flags = ["as printed"] * claim.as_printed + ["NOT AS STATED"] * (claim.status == Exit.WRONG)
    title = (id or claim.id) + (f"  ({', '.join(flags)})" if flags else "")
    definitions = (glossary or Glossary()).unprinted(claim.definitions)
    return headed(claim.verdict, [title, *_claim_body(claim, definitions, parameters)])


def _claim_body(
    claim: ClaimResult, definitions: Sequence[Term], parameters: Sequence[ParameterValue]
) -> Iterator[str]:
    if claim.prose:
        yield claim.prose
    if claim.constant:
        yield from _constant(claim.constant)
    elif claim.result.statement:
        yield statement_text(claim.result.statement)
    yield from definition_lines(definitions)
    if parameters:
        yield f"with {_values(parameters)}"
    if not (claim.constant and claim.constant.enclosure):
        yield from _explanation(claim.result)
    if claim.verdict != Verdict.PROVED:
        yield from (line for series in claim.series for line in _series(series))
    if claim.table:
        yield from _table(claim.table)
    yield from _comparisons([f for f in claim.findings if isinstance(f, Comparison)])
    yield from _support(claim.support)


def _values(parameters: Sequence[ParameterValue]) -> str:
    return ", ".join(f"{p.name} = {term_text(p.value)}{' (set)' * p.changed}" for p in parameters)


def _constant(constant: Constant) -> Iterator[str]:
    value = reading(constant.enclosure, 15) if constant.enclosure else ""
    yield f"{text(constant.expression)} {value}"
    if constant.enclosure and (opinion := constant.second_opinion):
        if constant.disputed and opinion.enclosure:
            yield f"Arb has {bracket(constant.enclosure, 30)}"
            yield f"but mpmath has {bracket(opinion.enclosure, 30)} ({opinion.method})"
        else:
            yield (
                f"mpmath agrees ({opinion.method})"
                if opinion.enclosure
                else f"mpmath has {opinion.method}"
            )


def _series(series: Series) -> Iterator[str]:
    expression, _, _, x = series.expansion
    for wrong in (coefficient for coefficient in series.coefficients if not coefficient.agrees):
        derived, printed = _brief(text(wrong.derived)), _brief(text(wrong.printed))
        place = f"{x}^{wrong.power} in {_brief(text(expression))}"
        yield f"the coefficient of {place} is {derived}, but is printed as {printed}"


def _table(table: TableResult) -> Iterator[str]:
    rounding = (
        f", rounded {table.rounding}".replace("nearest", "to nearest") if table.rounding else ""
    )
    good = len(table.cells) - len(table.failing)
    yield f"{good} of {plural(len(table.cells), 'cell')} proved{rounding}"
    if table.least_margin:
        yield f"least {_margin(table.least_margin, named=False)}"
    for cell in table.failing:
        entries = zip(table.columns, table.rows[cell.row], strict=True)
        row = ", ".join(f"{column} = {entry}" for column, entry in entries)
        repair = f", and should be {cell.repair}" if cell.repair else ""
        yield f"row {cell.row + 1} ({row}): {cell.column} is {cell.result.verdict}{repair}"
        yield from (f"  {line}" for line in _explanation(cell.result))
    refuted = (cell.result.counterexample for cell in table.failing)
    if not table.rounding and any(found and found.relation == "=" for found in refuted):
        yield '= is exact: for rounded figures, give the table rounding="nearest", "down" or "up"'


def _comparisons(comparisons: Sequence[Comparison]) -> Iterator[str]:
    if comparisons:
        agreeing = sum(comparison.agrees for comparison in comparisons)
        yield f"{agreeing} of {plural(len(comparisons), 'comparison')} as predicted"
    for c in (comparison for comparison in comparisons if not comparison.agrees):
        wanted = f"{c.relation} {c.predicted:.12g} within {c.tolerance:.3g}"
        yield f"{c.label}: measured {c.measured:.12g}, predicted {wanted}"


def _support(support: Support) -> Iterator[str]:
    for words, ids in (
        ("rests on the refuted", support.refuted),
        ("rests on the undecided", support.undecided),
        ("assumes", support.assumes),
    ):
        if ids:
            yield f"{words} {', '.join(ids)}"


def audit_lines(audit: Audit, quiet: bool = False) -> Iterator[str]:
    """With `quiet`, only what is not as stated."""
    yield audit.paper if audit.title == audit.paper else f"{audit.paper}: {audit.title}"
    if audit.parameters:
        yield f"Parameters: {_values(audit.parameters)}"
    glossary = Glossary(audit.parameters)
    for lemma in audit.lemmas:
        if shown := [claim for claim in lemma.claims if not (quiet and claim.ok)]:
            yield from ("", _heading(lemma))
            for claim in shown:
                yield from claim_lines(claim, None, glossary, audit.parameters_in([claim]))
        elif not lemma.claims and not quiet and lemma.uses:
            yield from ("", _heading(lemma))
        if not quiet:
            yield from _lemma_notes(lemma)
    for claim in (claim for claim in audit.supporting_claims if not claim.ok):
        yield from ("", *claim_lines(claim, f"{claim.paper}:{claim.id}, which others rest on"))
    if audit.left_out:
        yield from (
            "",
            f"Left out, being about the paper's own parameters: {_some(audit.left_out)}",
        )
    if audit.lock_changes:
        yield from ("", *_lock(audit))
    yield ""


def _heading(lemma: LemmaResult) -> str:
    title = f"{lemma.label}: {lemma.title}" if lemma.title else lemma.label
    return f"{title}  [{lemma.standing_text}]" if lemma.standing else title


def _lemma_notes(lemma: LemmaResult) -> Iterator[str]:
    for erratum in lemma.errata:
        kind = "erratum" if erratum.matters else "slip"
        doubt = " (It may come from the text extraction.)" if erratum.extraction else ""
        yield from headed(kind, [f"{erratum.printed.id}: {erratum.description}{doubt}"])
    if lemma.uses:
        yield from headed("in all", _support(lemma.support))


def _lock(audit: Audit) -> Iterator[str]:
    if audit.lock_updated:
        added = sum(change.old is None for change in audit.lock_changes)
        yield from (_lock_change(c) for c in audit.lock_changes if c.old is not None)
        yield f"The lock file is updated: {plural(len(audit.lock_changes), 'change')}, {added} new."
    else:
        yield from lock_lines(audit.lock_changes)


def lock_lines(changes: Sequence[LockChange]) -> Iterator[str]:
    missing = [change for change in changes if change.old is None]
    yield from (_lock_change(change) for change in changes if change.old is not None)
    yield from map(_lock_change, missing[:_MOST_NAMED])
    if unnamed := len(missing[_MOST_NAMED:]):
        yield from headed("missing", [f"and {unnamed} more"])
    if changes:
        yield "If that is intended, run `proofcheck check` on the paper with --update-constants."


def _lock_change(change: LockChange) -> str:
    what = f"the {change.what} {'' if change.what == 'constant' else 'of '}{change.name}"
    if change.old is None:
        return next(headed("missing", [f"{what} is {change.new}, but is not in the lock file"]))
    if change.new is None:
        return next(headed("stale", [f"{what} is locked as {change.old}, but is gone"]))
    return next(headed("moved", [f"{what} was {change.old}, and is now {change.new}"]))


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def summary(audits: Sequence[Audit], seconds: float, are_bundled: bool = False) -> str:
    claims = [claim for audit in audits for claim in audit.claims]
    words = Counter(f"{claim.verdict}{' as printed' * claim.as_printed}" for claim in claims)
    status = worst(audit.status for audit in audits)
    ending = _ENDINGS[status]
    if status != Exit.AS_STATED:
        everything = [claim for a in audits for claim in (*a.claims, *a.supporting_claims)]
        culprits = list(dict.fromkeys(claim.id for claim in everything if claim.status == status))
        if status == Exit.WRONG and any(a.lock_changes and not a.lock_updated for a in audits):
            culprits.append("the lock file")
        ending += f": {_some(culprits)}."
    counts = tally(dict(words.most_common()))
    if are_bundled:
        ending += " These are the bundled papers: to check your own, name its folder."
    return f"{plural(len(claims), 'claim')} in {seconds:.1f} s: {counts}. {ending}"
