"""A domain laid out one variable at a time, each bounded in terms of those before it."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from proofcheck.kernel.arithmetic import add, addends, div, factors, mul, neg, sqrt, square, sub
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.errors import Empty
from proofcheck.kernel.goals import Fact
from proofcheck.kernel.intervals import INF, MINUS_INF, REALS, Interval
from proofcheck.kernel.region import Region, region
from proofcheck.kernel.terms import ONE, TWO, ZERO, Term, memoized, num, var
from proofcheck.kernel.tidy import at

from .shapes import transcendental_parts


class Bound(NamedTuple):
    term: Term
    is_open: bool


class Coordinate(NamedTuple):
    name: str
    lows: tuple[Bound, ...]
    highs: tuple[Bound, ...]
    values: tuple[Term, ...]  # if any, the variable is one of these
    is_integer: bool


@memoized
def as_linear(term: Term, x: str) -> tuple[Term, Term] | None:
    """(a, b) with term = a*x + b, if the term is written that way."""
    if x not in term.free or term.op == "var":
        return (ONE, num(0)) if x in term.free else (num(0), term)
    parts = [as_linear(arg, x) for arg in term.args if x in arg.free]
    linear = [part for part in parts if part is not None]
    rest = [arg for arg in term.args if x not in arg.free]
    if len(linear) == len(parts) and term.op == "add":
        return add(*(a for a, _ in linear)), add(*(b for _, b in linear), *rest)
    if len(linear) == len(parts) == 1 and term.op == "mul":
        return mul(linear[0][0], *rest), mul(linear[0][1], *rest)
    return None


def solved(term: Term, x: str) -> Term | None:
    """The x at which a term that is linear in x vanishes."""
    line = as_linear(term, x)
    return div(neg(line[1]), line[0]) if line and line[0] is not num(0) else None


def choices(fact: Fact, x: str) -> tuple[Term, ...]:
    """The values that an equation leaves for x, if they can be read off."""
    found = [solved(factor, x) for factor in factors(fact.term) if factor.op != "num"]
    return tuple(filter(None, found)) if fact.kind == "=" and all(found) else ()


def _roots(fact: Fact, x: str) -> tuple[Term, ...]:
    """The same, also for a quadratic. Those roots may have no value."""
    if fact.kind != "=" or choices(fact, x) or transcendental_parts(fact.term):
        return choices(fact, x)
    if not (line := as_linear(derivative(fact.term, x), x)) or line[0] is ZERO:
        return ()
    (double, b), c = line, at(fact.term, {x: ZERO})
    root = sqrt(sub(square(b), mul(TWO, double, c)))
    return div(sub(root, b), double), div(neg(add(root, b)), double)


def bound_from(fact: Fact, x: str, where: Region) -> tuple[int, Bound] | None:
    """1 and a lower bound on x, or -1 and an upper bound."""
    line, end = as_linear(fact.term, x), solved(fact.term, x)
    if line and end and fact.kind in (">=", ">") and (side := where.sign(line[0])):
        return side, Bound(end, fact.kind == ">")
    return None


def side_conditions(given: tuple[Fact, ...]) -> list[Fact]:
    """The inequalities and equations that say more than the range of one variable."""
    return [
        fact
        for fact in given
        if fact.kind != "!="
        and not (len(fact.term.free) == 1 and as_linear(fact.term, *fact.term.free))
    ]


def variable_range(given: tuple[Fact, ...], x: str) -> Interval:
    try:
        return region(given).enclose(var(x))
    except Empty:
        return REALS


@lru_cache(maxsize=512)
def chart(given: tuple[Fact, ...], names: frozenset[str]) -> tuple[Coordinate, ...]:
    """Hypotheses that bound no variable are left for the caller to test."""
    where = region(given) if not region(given).proves(Fact(num(-1), ">")) else region()
    remaining, left, last_first = list(given), sorted(names), []

    def awkwardness(x: str) -> tuple[int, int]:
        joint = [fact for fact in remaining if x in fact.term.free and len(fact.term.free) > 1]
        unsolved = sum(not (_roots(f, x) or bound_from(f, x, where)) for f in joint)
        return -any(_roots(fact, x) for fact in joint), unsolved + where.is_integer(var(x))

    while left:
        left.remove(x := min(reversed(left), key=awkwardness))
        own = [fact for fact in remaining if x in fact.term.free]
        remaining = [fact for fact in remaining if fact not in own]
        last_first.append(_coordinate(x, own, where))
    return tuple(reversed(last_first))


def _coordinate(x: str, facts: list[Fact], where: Region) -> Coordinate:
    bounds = [bound for fact in facts if (bound := bound_from(fact, x, where))]
    lows, highs = ([bound for side, bound in bounds if side == wanted] for wanted in (1, -1))
    lo, hi, lo_open, hi_open = where.enclose(var(x))
    if lo is not MINUS_INF and not any(where.enclose(bound.term).lo >= lo for bound in lows):
        lows.append(Bound(num(lo), lo_open))
    if hi is not INF and not any(where.enclose(bound.term).hi <= hi for bound in highs):
        highs.append(Bound(num(hi), hi_open))
    values = next(filter(None, (_roots(fact, x) for fact in facts)), ())
    return Coordinate(x, tuple(lows), tuple(highs), values, where.is_integer(var(x)))


def ends(given: tuple[Fact, ...], x: str, side: int) -> list[Bound]:
    """The lower (side 1) or upper (side -1) bounds on x that no other is seen to beat."""
    where = region(given)
    found = [b[1] for fact in given if (b := bound_from(fact, x, where)) and b[0] == side]
    best: list[Bound] = []
    for bound in sorted(found, key=lambda b: (not b.is_open, len(addends(b.term)))):
        gains = [where.enclose(mul(num(side), sub(bound.term, other.term))) for other in best]
        if not any(gain.hi <= 0 for gain in gains):
            best = [*(other for other, gain in zip(best, gains, strict=True) if gain.lo < 0), bound]
    return best
