"""A function of one variable replaced by its Taylor polynomial at 0 and a bounded remainder.

With atanh(t) = t + k*t^3, for a new variable k between 1/3 and 2/5, a goal can become algebraic
and still keep its cancellations at t = 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice

from flint import arb, ctx, fmpq

from proofcheck.kernel.arithmetic import add, addends, div, mul, power, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, ZERO, Term, fresh, num, var
from proofcheck.kernel.tidy import at

from ..analysis.substitutions import within
from ..core import probes
from ..core.numbers import exact, simplest
from ..core.search import Search
from ..core.shapes import replaced, transcendental_parts
from .clearing import by_clearing

_MAX_ORDER = 12
_SAMPLES = 32


def by_remainders(search: Search, goal: Goal) -> Step | None:
    parts = transcendental_parts(goal.fact.term)
    if len(parts) != 1 or len(parts[0].free) != 1 or len(goal.fact.term.free) < 2:
        return None
    (function,), (x,) = parts, parts[0].free
    values = region(goal.given).enclose(var(x))
    if not (values.bounded and values.lo <= 0 <= values.hi and values.lo < values.hi):
        return None

    def away_from_zero(case: Goal) -> Step | None:
        orders = islice(_taylor_polynomials(function, x), 1 + search.effort)
        proofs = (_abstracted(search, case, function, *order) for order in orders)
        return next(filter(None, proofs), None)

    if region(goal.given).proves(Fact(var(x), "!=")):
        return search.unmetered(partial(away_from_zero, goal))
    cases = [away_from_zero, search.solve]
    return search.unmetered(partial(search.by, goal, "split", Fact(var(x), "!="), then=cases))


def _taylor_polynomials(function: Term, x: str) -> Iterator[tuple[Term, Term]]:
    """Each with the power of x that comes next, from the square on, while they are rational."""
    polynomial, slope = ZERO, function
    for n in range(_MAX_ORDER):
        if (coefficient := at(slope, {x: ZERO})).op != "num":
            return
        monomial = power(var(x), num(n))
        if n > 1 and coefficient is not ZERO:
            yield polynomial, monomial
        polynomial = add(polynomial, mul(coefficient, monomial))
        slope = mul(num(fmpq(1, n + 1)), derivative(slope, x))


def _abstracted(
    search: Search, goal: Goal, function: Term, polynomial: Term, monomial: Term
) -> Step | None:
    (x,) = function.free
    values = region(goal.given).enclose(var(x)).shortened(40)
    k, quotient = fresh("k", goal.free), div(sub(function, polynomial), monomial)
    # By Cauchy's mean value theorem, the quotient stays within the range of this one.
    slopes = div(derivative(sub(function, polynomial), x), derivative(monomial, x))
    if not (bounds := _likely_range(slopes, x, values)):
        return None
    domain = (*within(var(x), values), Fact(var(x), "!="))
    algebraic = (fact for fact in goal.given if not transcendental_parts(fact.term))
    term = replaced(goal.fact.term, {function: add(polynomial, mul(k, monomial))})
    general = Goal(domain, Fact(term, goal.fact.kind)).assuming(*algebraic, *within(k, bounds))
    if search.looks_false(general):
        return None

    algebra = partial(_by_algebra, search)
    if not (proof := algebra(general)):
        return None
    for bound in within(quotient, bounds):
        if not search.first(Goal(domain, bound), partial(_from_zero, monomial=monomial)):
            return None

    def bounded(remaining: list[Fact], case: Goal) -> Step | None:
        """Each bound is a lemma in one variable, whatever else the goal says."""
        if not remaining:
            return search.generalizing(case, general, {k.name: quotient}, lambda _: proof)
        rest = partial(bounded, remaining[1:])
        return search.by(case, "lemma", domain, remaining[0], (), then=[rest])

    return bounded(within(quotient, bounds), goal)


def _by_algebra(search: Search, goal: Goal) -> Step | None:
    return search.enclosing(goal) or search.first(goal, by_clearing)


def _from_zero(search: Search, goal: Goal, monomial: Term) -> Step | None:
    """Times the monomial, a bound on the remainder is zero at 0, and grows away from it."""
    (x,) = monomial.free

    def slope(subgoal: Goal) -> Step | None:
        return _by_algebra(search, subgoal) or search.solve(subgoal)

    def on_side(side: int, case: Goal) -> Step | None:
        size = power(mul(num(side), var(x)), monomial.args[1])
        top = add(*(mul(size, part) for part in addends(goal.fact.term)))

        def rises(subgoal: Goal) -> Step | None:
            return search.by(subgoal, "slope", x, ZERO, side, 0, 0, then=[slope, slope])

        return search.by(case, "product", div(ONE, size), top, then=[rises])

    sides = [partial(on_side, 1), partial(on_side, -1)]
    return search.by(goal, "split", Fact(var(x), ">="), then=sides)


def _likely_range(quotient: Term, x: str, values: Interval) -> Interval | None:
    """From samples, with a little room so that the bounds are easy to prove."""
    step = (values.hi - values.lo) / _SAMPLES
    points = [values.lo + n * step for n in range(_SAMPLES + 1)]
    with ctx.workprec(probes.BITS):
        samples = [probes.value(quotient, {x: arb(p)}) for p in (*filter(None, points), step / 999)]
    if not all(sample.is_finite() for sample in samples):
        return None
    lo, hi = (end(exact(sample.mid()) for sample in samples) for end in (min, max))
    room = (hi - lo) / 32 + abs(hi) / 1024
    return Interval(simplest(lo - 2 * room, lo - room), simplest(hi + room, hi + 2 * room))
