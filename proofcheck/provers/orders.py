"""Statements with a constant or a threshold: find them, or a path along which none will do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import isfinite

from flint import fmpq

from proofcheck.kernel.arithmetic import add, neg
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.judge import claim_goals
from proofcheck.kernel.region import region
from proofcheck.kernel.statement import CONSTANT, Statement
from proofcheck.kernel.terms import ONE, ZERO, Term, num

from .chart import as_linear, variable_range
from .escapes import escapes
from .growth.domain import Exhausted, Inquiry, Ray
from .growth.estimates import largest, loosened
from .hints import Hint
from .numbers import exact, shortest_decimal
from .proofs import proof
from .refutations import counterexample
from .search import Search
from .thresholds import thresholds

_EFFORTS = 7
_MARGIN = 1.02
_STEPS = 600


def order_attempts(
    search: Search, statement: Statement, hints: Sequence[Hint], constant: Term | None
) -> Iterator[Certificate | None]:
    """`constant` is the one to try first."""
    # On a bounded domain the constant is worth having sharp. Elsewhere the order is what counts.
    sharp_first = all(variable_range(statement.facts, x).bounded for x in statement.variables)
    for search.effort in range(_EFFORTS):
        for threshold in thresholds(search, statement):
            attempt = _Attempt(search, statement, hints, threshold)
            if not statement.has_constant:
                yield attempt.with_constant(None)
                yield from escapes(search, statement, [])
                continue
            if not sharp_first:
                yield from attempt.by_growth(constant, keen=False)
            if constant is not None:
                yield attempt.with_constant(constant)
            yield from escapes(search, statement, attempt.rays)
            if sharp_first or len(statement.variables) == 1:
                yield from attempt.by_supremum()
            if search.effort or not sharp_first:
                yield from attempt.by_growth(constant, keen=True)
                yield from escapes(search, statement, attempt.rays)
            if not sharp_first and len(statement.variables) > 1:
                yield from attempt.by_supremum()
        yield counterexample(search, statement, thorough=search.effort > 0)


class _Attempt:
    def __init__(
        self, search: Search, statement: Statement, hints: Sequence[Hint], threshold: Term | None
    ) -> None:
        self.search, self.statement, self.hints, self.threshold = (
            search,
            statement,
            hints,
            threshold,
        )
        self.rays: list[Ray] = []
        # Each goal says that size <= C * unit.
        self.comparisons: list[tuple[Goal, Term, Term]] = []
        for goal in claim_goals(statement, CONSTANT, threshold or ZERO):
            if CONSTANT.name in goal.free and (line := as_linear(goal.fact.term, CONSTANT.name)):
                self.comparisons.append((goal, neg(line[1]), line[0]))

    def with_constant(self, constant: Term | None) -> Certificate | None:
        return proof(self.search, self.statement, self.hints, constant, self.threshold)

    def by_growth(self, preferred: Term | None, keen: bool) -> Iterator[Certificate | None]:
        search, statement = self.search, self.statement
        inquiry = Inquiry(search, search.budget(_STEPS), keen)
        self.rays = inquiry.rays
        fixed = frozenset(statement.fixed) - set(statement.large)
        estimates = []
        with suppress(Exhausted, Rejected, TooLarge):
            for goal, size, unit in self.comparisons:
                if not (found := inquiry.domain(goal.given, fixed).compare(size, unit)):
                    return
                estimates.append((goal, found))
            needed = _presentable(largest([e.constant for _, e in estimates]), statement)
            for constant in filter(None, (preferred, needed)):
                for goal, estimate in estimates:
                    goal = goal.at({CONSTANT.name: constant})
                    if not (step := loosened(search, estimate, constant).prove(goal)):
                        break
                    search.remember(goal, step)
                else:
                    yield self.with_constant(constant)

    def by_supremum(self) -> Iterator[Certificate | None]:
        from .landscape import supremum  # loads numpy

        effort = self.search.effort
        found = [supremum(g.given, size, unit, effort)[0] for g, size, unit in self.comparisons]
        sharp = max(filter(isfinite, found), default=0.0)
        for room in (_MARGIN, 2) if effort >= 2 else (_MARGIN,):
            yield self.with_constant(_short_decimal(sharp * room) if sharp > 1e-12 else ONE)


def _presentable(constant: Term, statement: Statement) -> Term:
    if constant.op == "num":
        return _short_decimal(constant.value) if constant.value else ONE
    return constant if region(statement.facts).sign(constant) > 0 else add(constant, ONE)


def _short_decimal(number: float | fmpq) -> Term:
    """The shortest decimal that is at most one percent too large."""
    size = exact(number) if isinstance(number, float) else number
    return num(shortest_decimal(size, size * 101 / 100))
