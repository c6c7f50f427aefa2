"""Results as JSON. Every number is exact text, such as "3/7", "0.642" or "inf"."""

from collections.abc import Sequence
from typing import Any

from proofcheck.audit.decimals import bounds_text
from proofcheck.audit.exits import Exit, worst
from proofcheck.audit.results import (
    Audit,
    ClaimResult,
    Constant,
    Counterexample,
    LemmaResult,
    Range,
    Result,
    Series,
    Side,
    Support,
    TableResult,
)
from proofcheck.claims.experiment import Comparison
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.terms import Term
from proofcheck.syntax.text import statement_text, text

from .numbers import short, term_text

Data = dict[str, Any]


def _present(**fields: Any) -> Data:
    """Optional keys are left out when they have nothing to say."""
    return {key: value for key, value in fields.items() if value}


def _term(term: Term | None) -> str | None:
    return None if term is None else term_text(term)


def _bounds(value: Interval | None, digits: int = 20) -> Data | None:
    return None if value is None else bounds_text(short(value, digits))


def result_data(result: Result) -> Data:
    statement, certificate = result.statement, result.certificate
    margins = [
        {"relation": text(m.relation), **bounds_text(short(m.slack, 20))} for m in result.margins
    ]
    return {
        "verdict": str(result.verdict),
        "statement": statement and statement_text(statement),
        "witness": result.witness,
        **_present(
            definitions=statement and [text(d) for d in statement.definitions],
            path=certificate and certificate.is_path,
            constant=_term(result.constant),
            threshold=_term(result.threshold),
            methods=list(result.methods),
            counterexample=result.counterexample and _counterexample(result.counterexample),
            margins=margins,
            reason=result.reason,
            near={name: str(value) for name, value in result.near.items()},
            advice=result.advice,
        ),
    }


def _counterexample(found: Counterexample) -> Data:
    return _present(
        relation=found.relation,
        claim=_term(found.claim),
        left=found.left and _side(found.left),
        right=found.right and _side(found.right),
        undefined=_term(found.culprit),
    )


def _side(side: Side) -> Data:
    return {"name": side.name, "exact": _term(side.term), **(_bounds(side.value, 40) or {})}


def range_data(found: Range, digits: int) -> Data:
    return {
        "inf": _bounds(found.inf, digits + 12),
        "sup": _bounds(found.sup, digits + 12),
        "complete": found.complete,
        "expression": _term(found.expression),
        "given": [text(hypothesis) for hypothesis in found.given],
        **_present(reason=found.reason),
    }


def audits_data(audits: Sequence[Audit]) -> Data:
    def from_each(rows: Any) -> list[Data]:
        return [{"paper": audit.paper, **row} for audit in audits for row in rows(audit)]

    return {
        "ok": worst(audit.status for audit in audits) == Exit.AS_STATED,
        "papers": from_each(lambda audit: [_paper(audit)]),
        "claims": from_each(lambda audit: map(_claim, audit.claims)),
        "constants": from_each(lambda a: (_constant(c) for c in a.constants if c.enclosure)),
        "lemmas": from_each(lambda audit: map(_lemma, audit.lemmas)),
        "errata": from_each(_errata),
        "supporting": from_each(lambda audit: map(_claim, audit.supporting_claims)),
        "lock_changes": from_each(lambda audit: map(vars, audit.lock_changes)),
    }


def _paper(audit: Audit) -> Data:
    return {
        "title": audit.title,
        "parameters": {parameter.name: _term(parameter.value) for parameter in audit.parameters},
        "left_out": list(audit.left_out),
        "lock_updated": audit.lock_updated,
    }


def _claim(claim: ClaimResult) -> Data:
    comparisons = [finding for finding in claim.findings if isinstance(finding, Comparison)]
    return {
        "paper": claim.paper,
        "id": claim.id,
        "kind": str(claim.kind),
        "ok": claim.ok,
        **result_data(claim.result),
        **_support(claim.support),
        **_present(
            as_printed=claim.as_printed,
            role=claim.role,
            prose=claim.prose,
            note=claim.note,
            uses=list(claim.uses),
            series=[_series(series) for series in claim.series],
            table=claim.table and _table(claim.table),
            comparisons=[_comparison(comparison) for comparison in comparisons],
        ),
        "seconds": f"{claim.seconds:.3f}",
    }


def _support(support: Support) -> Data:
    return {
        "assumes": list(support.assumes),
        "rests_on_refuted": list(support.refuted),
        "rests_on_undecided": list(support.undecided),
    }


def _series(series: Series) -> Data:
    return {
        "expression": text(series.expansion.expression),
        "variable": series.expansion.variable,
        "coefficients": [
            {"derived": _term(c.derived), "printed": _term(c.printed), "agrees": c.agrees}
            for c in series.coefficients
        ],
    }


def _table(table: TableResult) -> Data:
    failing = [
        {
            "row": str(cell.row + 1),
            "entries": dict(zip(table.columns, table.rows[cell.row], strict=True)),
            "column": cell.column,
            "repair": cell.repair,
            **result_data(cell.result),
        }
        for cell in table.failing
    ]
    return {"cells": str(len(table.cells)), "rounding": table.rounding, "failing": failing}


def _comparison(comparison: Comparison) -> Data:
    return {**{key: str(v) for key, v in vars(comparison).items()}, "agrees": comparison.agrees}


def _constant(constant: Constant) -> Data:
    assert constant.enclosure and constant.second_opinion
    other = constant.second_opinion.enclosure
    mpmath = {**bounds_text(other), "agrees": not constant.disputed} if other else {}
    return {
        "name": constant.name,
        **bounds_text(constant.enclosure),
        "expression": text(constant.expression),
        "mpmath": {**mpmath, "method": constant.second_opinion.method},
    }


def _lemma(lemma: LemmaResult) -> Data:
    return {
        "id": lemma.id,
        "label": lemma.label,
        "title": lemma.title,
        "status": lemma.standing and str(lemma.standing),
        "uses": list(lemma.uses),
        **_support(lemma.support),
    }


def _errata(audit: Audit) -> list[Data]:
    return [
        {**vars(erratum), "printed": erratum.printed.id, "repaired": erratum.repaired.id}
        for erratum in audit.errata
    ]
