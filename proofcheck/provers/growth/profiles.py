"""Atoms that are a monomial times a function of one quantity, such as sqrt(x + h) - sqrt(x).

The function is compared with the powers that it follows at the ends of its range. That is a claim
in one variable, which the general provers settle.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from flint import arb, ctx, fmpq

from proofcheck.kernel.arithmetic import div, factors, mul, power, split_coefficient, sub
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.functions import PRIMITIVES
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import INF, POSITIVE, Interval
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, Term, fresh, num, var
from proofcheck.kernel.tidy import at

from ..analysis.substitutions import within
from ..core import probes
from ..core.numbers import exact, rounded_up, simplest
from ..core.search import Solver
from ..core.shapes import base_and_exponent, mapped, open_subterms
from .estimates import Estimate, at_least, by_factors, having
from .monomials import magnitude

if TYPE_CHECKING:
    from .domain import Domain

_BITS = 1024
_FAR, _FARTHER = 40, 80  # as powers of two
_ROOM = 1.25


class Profile(NamedTuple):
    """atom = scale * function(y), at y = quantity."""

    scale: Term
    function: Term
    y: Term
    quantity: Term


Promise = tuple[Term, Term, Callable[[Term], Estimate | None]]


def profiles(domain: Domain, atom: Term) -> Iterator[Promise]:
    """Terms that look bounded, their bounds, and ways to prove them."""
    if not (found := _profile(domain, atom)):
        return
    scale, function, y, quantity = found
    values, facts = _range(domain, quantity)
    general = Goal(tuple(within(y, values)), Fact(ONE, ">"))

    def proved(term: Term, c: Term, small: Term, large: Term, _: Term) -> Estimate | None:
        goal = general.showing(sub(mul(c, large), small), ">=")
        if not domain.search.solve(goal):
            return None
        there = {y.name: quantity}
        instance = partial(domain.search.generalizing, general=goal, values=there)
        prove = by_factors(
            domain.search, at(goal.fact.term, there), div(ONE, at(large, there)), instance
        )
        return Estimate(term, c, having(domain.search, facts, prove))

    for k in _exponents(function, y, values):
        model, ratio = power(y, num(k)), div(atom, mul(scale, power(quantity, num(k))))
        for term, small, large in ((ratio, function, model), (div(ONE, ratio), model, function)):
            if c := _bound(small, large, y, values):
                yield term, c, partial(proved, term, c, small, large)


def _profile(domain: Domain, atom: Term) -> Profile | None:
    y = fresh("y", atom.free.union(*(fact.term.free for fact in domain.given)))
    where = region((*domain.given, Fact(y, ">")))
    for core in _quantities(atom):
        quantity = magnitude(core, domain.where)
        for changed in _in_terms_of(atom, core, y if quantity is core else mul(num(-1), y)):
            function = at(changed, dict.fromkeys(changed.free - y.free, ONE))
            try:
                scale = ONE if function is changed else canonical(div(changed, function), where)
            except Rejected:
                continue
            if function.free and y.name not in scale.free and domain.where.sign(scale) > 0:
                return Profile(scale, function, y, quantity)
    return None


def _quantities(atom: Term) -> list[Term]:
    """Arguments of functions, ratios of addends, and variables; without numerical factors."""
    found = []
    for part in open_subterms(atom):
        if part.op in PRIMITIVES or part.op == "floor":
            found.append(part.args[0])
        elif part.op == "add":
            found += [div(b, a) if b.free else a for a, b in combinations(part.args, 2)]
    cores = (split_coefficient(term)[1] for term in (*found, *map(var, sorted(atom.free))))
    return [core for core in dict.fromkeys(cores) if core.free and core.op != "add"][:8]


def _in_terms_of(atom: Term, core: Term, y: Term) -> Iterator[Term]:
    """The atom with y for the core: where it stands, or by solving for one of its variables."""

    def renamed(part: Term) -> Term:
        coefficient, rest = split_coefficient(part)
        return mul(num(coefficient), y) if rest is core else part

    yield mapped(atom, renamed)
    for factor in factors(core):
        x, k = base_and_exponent(factor)
        if x.op == "var" and x.name not in (rest := div(core, factor)).free:
            yield at(atom, {x.name: power(div(y, rest), num(1 / k))})
            return


def _range(domain: Domain, quantity: Term) -> tuple[Interval, list[tuple[Fact, Solver]]]:
    facts = []
    if above := domain.number(quantity):
        facts.append((above.fact, above.prove))
    if (below := domain.number(div(ONE, quantity))) and below.constant.value:
        facts.append(at_least(domain.search, below))
    values = POSITIVE
    for fact, _ in facts:
        values = values.meet(region((fact,)).enclose(quantity))
    return values.shortened(40), facts


def _value(term: Term, y: Term, at_y: fmpq) -> arb:
    with ctx.workprec(_BITS):
        return probes.value(term, {y.name: arb(at_y)}, _BITS)


def _far_points(values: Interval) -> list[tuple[fmpq, fmpq]]:
    sides = [side for side, singular in ((-1, values.lo == 0), (1, values.hi is INF)) if singular]
    return [(fmpq(2) ** (side * _FAR), fmpq(2) ** (side * _FARTHER)) for side in sides]


def _exponents(function: Term, y: Term, values: Interval) -> list[fmpq]:
    found = [fmpq(0)]
    for far, farther in _far_points(values):
        ratio = abs(_value(function, y, farther) / _value(function, y, far))
        if abs(slope := ratio.log() / arb(farther / far).log()) < 100:
            found.append(simplest(exact(slope) - fmpq(1, 1000), exact(slope) + fmpq(1, 1000)))
    return list(dict.fromkeys(found))


def _bound(small: Term, large: Term, y: Term, values: Interval) -> Term | None:
    """A little over the largest small/large on a grid, unless it still grows at an end."""

    def ratio(point: fmpq) -> arb:
        below = _value(large, y, point)
        return abs(_value(small, y, point) / below) if below > 0 else arb("nan")

    ends = _far_points(values)
    if not all(ratio(farther) <= ratio(far) * 1.001 for far, farther in ends):
        return None
    grid = [fmpq(2) ** k * m / 4 for k in range(-8, 9) for m in (4, 5, 6, 7)]
    grid += [values.lo + step for step in (fmpq(0), *grid[::8])] + [far for far, _ in ends]
    grid += [values.hi] if values.hi is not INF else []
    ratios = [ratio(point) for point in grid if values.has(point)]
    if not ratios or not all(r < 1e100 for r in ratios) or not (most := max(map(float, ratios))):
        return None
    return num(rounded_up(most * _ROOM, 1))
