"""Statements with a constant or a threshold: find them, or a path along which none will do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil, floor, isfinite, log10

from flint import fmpq

from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.functions import apply
from proofcheck.kernel.judge import beyond
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import ONE, Term, num
from proofcheck.kernel.tidy import tidy

from .escapes import escapes
from .hints import Hint
from .proofs import proof
from .refutations import counterexample
from .search import Search

_EFFORTS = 7
_MARGIN = 1.02


def order_attempts(
    search: Search, statement: Statement, hints: Sequence[Hint], constant: Term | None
) -> Iterator[Certificate | None]:
    threshold = num(100) if statement.large else None
    for search.effort in range(_EFFORTS):
        if constant is not None:
            yield proof(search, statement, hints, constant, threshold)
        yield from escapes(search, statement)
        if not statement.has_constant:
            yield proof(search, statement, hints, None, threshold)
            continue
        sharp = _sharp_constant(statement, threshold, search.effort)
        if isfinite(sharp):
            yield proof(search, statement, hints, _rounded_up(sharp * _MARGIN), threshold)
            if search.effort >= 2:
                yield proof(search, statement, hints, _rounded_up(sharp * 2), threshold)
        yield counterexample(search, statement, thorough=search.effort > 0)


def _sharp_constant(statement: Statement, threshold: Term | None, effort: int) -> float:
    from .landscape import supremum

    given = (*beyond(statement, threshold), *statement.facts)
    sides = (map(tidy, part.relation.args) for part in statement.parts if part.relation.op == "O")
    found = (supremum(given, apply("abs", lhs), rhs, effort)[0] for lhs, rhs in sides)
    return max(filter(isfinite, found), default=0.0)


def _rounded_up(number: float) -> Term:
    """A decimal of three digits, or of two if that costs under one percent."""
    if number <= 1e-12:
        return ONE
    for digits in (1, 2, 3):
        unit = fmpq(10) ** (floor(log10(number)) + 1 - digits)
        rounded = ceil(number / float(unit)) * unit
        if float(rounded) <= 1.01 * number:
            break
    return num(rounded)
