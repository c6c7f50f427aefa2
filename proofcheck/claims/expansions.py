"""An expansion is the statement that the printed part is wrong by O(remainder)."""

from dataclasses import replace
from typing import Any

from proofcheck.errors import InputError
from proofcheck.kernel.expand import expand
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import ZERO, Term, node

from .claim import Expansion
from .reading import Reading


def read_expansions(
    reading: Reading, rows: list[tuple[Any, ...]], variable: Any
) -> tuple[Statement, tuple[Expansion, ...]]:
    """Each row holds an expression, its printed expansion and the remainder."""
    terms, domain = reading.expressions([entry for row in rows for entry in row])
    expansions = tuple(
        Expansion(expression, printed, remainder, _variable(reading, remainder, variable))
        for expression, printed, remainder in zip(terms[::3], terms[1::3], terms[2::3], strict=True)
    )
    return replace(domain, claims=tuple(map(_claim, expansions))), expansions


def _variable(reading: Reading, remainder: Term, variable: Any) -> str:
    free = expand(remainder).free
    candidates = free if variable is None else free & {reading.name(variable)}
    if len(candidates) != 1:
        found = ", ".join(sorted(free)) or "no variable"
        raise InputError(f"the remainder has {found}: name the small one with variable=")
    return min(candidates)


def _claim(expansion: Expansion) -> Term:
    expression, printed, remainder, _ = expansion
    error = expression if printed is ZERO else node("add", expression, node("neg", printed))
    return node("O", error, remainder if _never_negative(remainder) else node("abs", remainder))


def _never_negative(term: Term) -> bool:
    """Only spares the reader a pair of bars: the statement is checked as it is printed."""
    if term.op == "pow":
        base, exponent = term.args
        return _never_negative(base) or (exponent.op == "num" and (exponent.value / 2).q == 1)
    if term.op in ("add", "mul", "div"):
        return all(map(_never_negative, term.args))
    return term.op == "abs" or (term.op == "num" and term.value >= 0)
