"""Statements with a constant or a threshold: find them, or a path along which none will do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from flint import fmpq

from proofcheck.kernel.arithmetic import add, div, mul, neg
from proofcheck.kernel.certificate import Certificate
from proofcheck.kernel.errors import Rejected, TooLarge
from proofcheck.kernel.functions import exp
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.judge import claim_goals
from proofcheck.kernel.region import region
from proofcheck.kernel.statement import CONSTANT, Statement
from proofcheck.kernel.terms import ONE, ZERO, Term, num, var

from ..core import shapes
from ..core.chart import as_linear, variable_range
from ..core.hints import Hint
from ..core.numbers import exact, shortest_decimal
from ..core.search import Search
from ..proofs import proof
from ..refutations import counterexample
from .domain import Exhausted, Inquiry
from .escapes import guided_escapes, plain_escapes
from .estimates import Estimate, largest, loosened
from .eventually import slack
from .gauges import gauge
from .monomials import names_in_exponents
from .thresholds import thresholds

_EFFORTS = 7
_MARGIN = 1.02
_LARGEST = 1e300
_STEPS = 600
_FIRST_PATHS, _LATER_PATHS = 16, 60
_SHORT = 7  # a constant with no more parts than this is left as it is


def order_attempts(
    search: Search, statement: Statement, hints: Sequence[Hint], constant: Term | None
) -> Iterator[Certificate | None]:
    """`constant` is the one to try first."""
    # On a bounded domain the constant is worth having sharp. Elsewhere the order is what counts.
    sharp_first = not statement.fixed and all(
        x in statement.finite or variable_range(statement.facts, x).bounded
        for x in statement.variables
    )
    for search.effort in range(_EFFORTS):
        yield from plain_escapes(search, statement, _FIRST_PATHS)
        for threshold in thresholds(search, statement):
            attempt = _Attempt(search, statement, hints, threshold)
            if not statement.has_constant:
                yield attempt.with_constant(None)
                yield attempt.by_slack()
                continue
            if not sharp_first:
                yield from attempt.by_growth(constant, keen=False)
            if constant is not None:
                yield attempt.with_constant(constant)
            yield from plain_escapes(search, statement, _LATER_PATHS)
            if sharp_first or len(statement.variables) == 1:
                yield from attempt.by_supremum()
            if search.effort or not sharp_first:
                yield from attempt.by_growth(constant, keen=True)
            if not sharp_first and len(statement.variables) > 1:
                yield from attempt.by_supremum()
        yield from plain_escapes(search, statement, _LATER_PATHS)
        yield counterexample(search, statement, thorough=search.effort > 0)


class _Attempt:
    def __init__(
        self, search: Search, statement: Statement, hints: Sequence[Hint], threshold: Term | None
    ) -> None:
        self.search, self.statement = search, statement
        self.hints, self.threshold = hints, threshold
        self.fixed = frozenset(statement.fixed) - set(statement.large)
        # Each goal says that size <= C * unit.
        self.comparisons: list[tuple[Goal, Term, Term]] = []
        for goal in claim_goals(statement, CONSTANT, threshold or ZERO):
            if CONSTANT.name in goal.free and (line := as_linear(goal.fact.term, CONSTANT.name)):
                self.comparisons.append((goal, neg(line[1]), line[0]))

    def with_constant(self, constant: Term | None) -> Certificate | None:
        return proof(self.search, self.statement, self.hints, constant, self.threshold)

    def _inquiry(self, keen: bool) -> Inquiry:
        return Inquiry(self.search, self.search.budget(_STEPS), keen)

    def by_slack(self) -> Certificate | None:
        """For a statement without a constant: raise the threshold as far as its orders require."""
        statement, start = self.statement, self.threshold or ZERO
        inquiry, slacks = self._inquiry(keen=False), []
        with suppress(Exhausted, Rejected, TooLarge):
            for goal in claim_goals(statement, ONE, start):
                domain = inquiry.domain(goal.given, self.fixed)
                found = (slack(domain, goal.fact, var(name)) for name in statement.large)
                if not (first := next(filter(None, found), None)):
                    return None
                slacks.append(first)
            threshold = add(start, *(exp(each.estimate.constant) for each in slacks))
            for goal, each in zip(claim_goals(statement, ONE, threshold), slacks, strict=True):
                if not (step := each.prove(goal)):
                    return None
                self.search.remember(goal, step)
            return proof(self.search, statement, self.hints, None, threshold)
        return None

    def by_growth(self, preferred: Term | None, keen: bool) -> Iterator[Certificate | None]:
        inquiry = self._inquiry(keen)
        if not (estimates := self._estimates(inquiry, self.fixed, ONE)):
            yield from guided_escapes(self.search, self.statement, inquiry.rays)
            return
        # A long formula in the fixed names is hard to read and to prove. A power of them may do.
        scale = self._gauge(self._largest(estimates))
        if scale and (in_numbers := self._estimates(self._inquiry(keen), frozenset(), scale)):
            yield from self._from_estimates(in_numbers, scale, preferred)
        yield from self._from_estimates(estimates, ONE, preferred)

    def _estimates(self, inquiry: Inquiry, fixed: frozenset[str], scale: Term) -> list[Estimate]:
        """For every comparison, size <= C * scale * unit; or else nothing."""
        estimates = []
        with suppress(Exhausted, Rejected, TooLarge):
            for goal, size, unit in self.comparisons:
                if not (found := inquiry.domain(goal.given, fixed).compare(size, mul(scale, unit))):
                    return []
                estimates.append(found)
            return estimates
        return []

    def _largest(self, estimates: list[Estimate]) -> Term:
        return largest([estimate.constant for estimate in estimates], region(self.statement.facts))

    def _gauge(self, constant: Term) -> Term | None:
        goal = self.comparisons[0][0].showing(constant, ">")
        in_exponents = any(
            constant.free & names_in_exponents(c[0].fact.term) for c in self.comparisons
        )
        if not constant.free or in_exponents or shapes.size(constant) <= _SHORT:
            return None
        points = self.search.probes(goal).points
        return gauge(constant, goal.given, points[0]) if points else None

    def _from_estimates(
        self, estimates: list[Estimate], scale: Term, preferred: Term | None
    ) -> Iterator[Certificate | None]:
        needed = _presentable(self._largest(estimates), self.statement)
        for constant in filter(None, (preferred, mul(needed, scale))):
            with suppress(Rejected, TooLarge):
                for (goal, _, _), estimate in zip(self.comparisons, estimates, strict=True):
                    goal = goal.at({CONSTANT.name: constant})
                    bound = loosened(self.search, estimate, div(constant, scale))
                    if not (step := bound.prove(goal)):
                        break
                    self.search.remember(goal, step)
                else:
                    yield self.with_constant(constant)

    def by_supremum(self) -> Iterator[Certificate | None]:
        from ..counterexamples.landscape import supremum  # loads numpy

        effort = self.search.effort
        found = [supremum(g.given, size, unit, effort)[0] for g, size, unit in self.comparisons]
        sharp = max((size for size in found if size < _LARGEST), default=0.0)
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
