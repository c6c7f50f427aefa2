"""Bounding a term from above on one domain.

A sum is bounded addend by addend, and a product by the rows that `Comparisons` knows. Where a
sign or the larger of two things is not known, the domain is split.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.arithmetic import add, addends, div, factors, mul, neg, power, sub
from proofcheck.kernel.errors import Empty
from proofcheck.kernel.functions import log
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import MINUS_ONE, ONE, ZERO, Term, num, var

from ..core.numbers import exact
from ..core.search import Search, Solver
from ..core.shapes import base_and_exponent
from .comparisons import Comparisons
from .estimates import (
    Estimate,
    by_cases,
    by_factors,
    ceiling,
    having,
    rewritten,
    summed,
)
from .logscale import on_log_scale
from .monomials import (
    Monomial,
    Unsettled,
    Vanishes,
    logarithm,
    monomial,
    names_in_exponents,
    plainer,
    primitive,
    signed_parts,
)
from .products import multiplied
from .weights import THETA, Powers, Weighing, solve_at, weighed

_MAX_SPLITS = 10
_MAX_GUESSES = 3


class Exhausted(Exception):
    """The inquiry has taken all the steps that it was allowed."""


class Inquiry:
    """What the domains of one attempt share."""

    def __init__(self, search: Search, steps: int, keen: bool) -> None:
        self.search, self.steps = search, steps
        self.keen = keen  # whether to ask the general provers about functions of one quantity
        self.rays: list[Ray] = []
        self.splits = self.guesses = 0
        self._domains: dict[tuple[tuple[Fact, ...], frozenset[str]], Domain] = {}

    def domain(self, given: tuple[Fact, ...], fixed: frozenset[str]) -> Domain:
        if (given, fixed) not in self._domains:
            self._domains[given, fixed] = Domain(self, given, fixed)
        return self._domains[given, fixed]

    def step(self) -> None:
        self.search.tick()
        self.steps -= 1
        if self.steps < 0:
            raise Exhausted


class Ray(NamedTuple):
    """Rates of growth at which no row stops a monomial, and values for its exponents' names."""

    rates: dict[Term, fmpq]
    point: dict[str, Term]


class Domain:
    def __init__(self, inquiry: Inquiry, given: tuple[Fact, ...], fixed: frozenset[str]) -> None:
        self.inquiry, self.search = inquiry, inquiry.search
        self.given, self.fixed, self.where = given, fixed, region(given)
        self.known = Comparisons(self)
        self._estimates: dict[Term, Estimate] = {}
        self._open: set[Term] = set()

    @property
    def is_empty(self) -> bool:
        return self.where.proves(Fact(MINUS_ONE, ">"))

    def assuming(self, fact: Fact) -> Domain:
        return self.inquiry.domain((*self.given, fact), self.fixed)

    def monomial(self, term: Term) -> Monomial:
        return monomial(term, self.where, self.fixed | THETA.free)

    def compare(self, size: Term, unit: Term) -> Estimate | None:
        """size <= C * unit, for a size that is not negative."""
        try:
            if self.is_empty:
                raise Vanishes
            self.monomial(unit)
        except (Vanishes, Empty):
            return Estimate(size, ZERO, self.search.solve, unit)
        except Unsettled as doubt:
            if self.where.sign(unit) <= 0:
                return self._cases(doubt.fact, lambda domain: domain.compare(size, unit))
        if self.where.sign(unit) <= 0:
            return None
        inner = size.args[0] if size.op == "abs" else size
        signs = self.where.enclose(inner)
        sides = []
        for side in (
            [inner] if signs.lo >= 0 else [neg(inner)] if signs.hi <= 0 else [inner, neg(inner)]
        ):
            if not (ratio := self.estimate(div(side, unit), thorough=True)):
                return None
            prove = by_factors(self.search, ratio.fact.term, unit, ratio.prove)
            sides.append(Estimate(size, ratio.constant, prove, unit))
        return (
            by_cases(self.search, self.where, Fact(inner, ">="), *sides) if sides[1:] else sides[0]
        )

    def estimate(self, term: Term, thorough: bool = False) -> Estimate | None:
        """term <= C. Only a thorough search guesses at useful cases, and notes why it failed."""
        if term not in self._estimates and term not in self._open:
            self._open.add(term)  # so that no estimate rests on itself
            try:
                if found := self._estimate(term, thorough):
                    self._estimates[term] = found
            finally:
                self._open.remove(term)
        return self._estimates.get(term)

    def number(self, term: Term) -> Estimate | None:
        """An estimate whose constant is a number, however the fixed names vary."""
        return self.inquiry.domain(self.given, frozenset()).estimate(term)

    def _estimate(self, term: Term, thorough: bool) -> Estimate | None:
        try:
            if number := ceiling(term, self.where):
                return Estimate(term, number, self.search.solve)
            self.inquiry.step()
            if (plain := plainer(term, self.where)) is not term:
                found = self.estimate(plain, thorough)
                return found and rewritten(self.search, term, found)
            sums = [factor for factor in factors(term) if factor.op == "add"]
            spread = len(sums) == 1 and not sums[0].free <= names_in_exponents(term)
            if spread and (found := self._by_addends(term, sums[0], thorough)):
                return found
            return self._by_powers(term, thorough)
        except Empty:
            return Estimate(term, ZERO, self.search.solve) if self.is_empty else None
        except Unsettled as doubt:
            return self._cases(doubt.fact, lambda domain: domain.estimate(term, thorough))
        except Vanishes:
            return None

    def _by_addends(self, term: Term, factor: Term, thorough: bool) -> Estimate | None:
        """Bound each addend of a factor; failing that, see whether some of them cancel."""
        rest = mul(*(other for other in factors(term) if other is not factor))
        if found := self._summed(term, rest, factor, thorough):
            return found
        if any(self.where.enclose(addend).lo < 0 for addend in factor.args):
            plain = canonical(factor, self.where)
            if plain is not factor and (found := self.estimate(mul(rest, plain), thorough)):
                return rewritten(self.search, term, found)
        return None

    def _summed(self, term: Term, rest: Term, total: Term, thorough: bool) -> Estimate | None:
        parts = []
        for addend in addends(total):
            if not (part := self.estimate(mul(rest, addend), thorough)):
                return None
            parts.append(part)
        return summed(self.search, term, parts)

    def _by_powers(self, term: Term, thorough: bool) -> Estimate | None:
        size = self.monomial(term)
        for _ in self.known.studying(size.powers, thorough):
            if found := self._by_rows(term, size, thorough):
                return found
        for atom, total in self._openings(size):
            k = size.powers[atom]
            rest = mul(*(power(a, div(e, k)) for a, e in size.powers.items() if a is not atom))
            if root := self._summed(mul(rest, atom), rest, total, thorough):
                return self._multiplied(term, size, [(root, k)])
        if thorough and self.inquiry.keen and (small := on_log_scale(self, size.powers)):
            return self._multiplied(term, size, [(small, ONE)])
        if thorough and self.known.doubts and self.inquiry.guesses < _MAX_GUESSES:
            self.inquiry.guesses += 1
            try:
                return self._cases(self.known.doubts[0], lambda d: d.estimate(term, thorough))
            finally:
                self.inquiry.guesses -= 1
        return None

    def _openings(self, size: Monomial) -> Iterator[tuple[Term, Term]]:
        """An atom in the numerator that no one addend stands for, and the sum that it equals."""
        above = [atom for atom, k in size.powers.items() if self.where.sign(k) > 0]
        sums = [atom for atom in above if atom.op == "add" and atom not in self.known.leaders]
        if sums:
            yield sums[0], sums[0]
            return
        for atom in above:
            if argument := logarithm(atom):
                with suppress(Unsettled):
                    leader = self.known.leaders.get(primitive(argument)[1], argument)
                    coefficient, powers = self.monomial(leader)
                    logs = (a.args[0] if a.op == "exp" else log(a) for a in powers)
                    total = add(log(coefficient), *map(mul, powers.values(), logs))
                    if len(powers) > 1:
                        yield atom, add(total, log(div(argument, leader)))

    def _by_rows(self, term: Term, size: Monomial, thorough: bool) -> Estimate | None:
        rows = self.known.rows
        if not (found := self._weights(size.powers, thorough)):
            return None
        parts = []
        for row, weight in zip(found.rows, found.weights, strict=True):
            if not (part := row.estimate(found.theta)):
                rows.remove(row)
                return self._by_rows(term, size, thorough)
            parts.append((part, weight))
        return self._multiplied(term, size, parts)

    def _weights(self, target: Powers, thorough: bool) -> Weighing | None:
        """Rows that suit one point may not suit all, so try those of extreme points too."""
        rows = self.known.rows
        doubts: list[Unsettled] = []
        exponents = (k for powers in (target, *(r.powers for r in rows)) for k in powers.values())
        for point in self._samples(frozenset().union(*(k.free for k in exponents)) - THETA.free):
            solution = solve_at(rows, target, point)
            if solution.weights is None and not doubts:
                self.inquiry.rays += [Ray(solution.ray, point)] if thorough else []
                return None
            try:
                if found := solution.weights is not None and weighed(
                    rows, solution.weights, target, self.where, self.fixed
                ):
                    return found
            except Unsettled as doubt:
                doubts.append(doubt)
        if doubts:
            raise doubts[0]
        return None

    def _multiplied(
        self, term: Term, size: Monomial, parts: list[tuple[Estimate, Term]]
    ) -> Estimate | None:
        if any(part.constant is ZERO for part, _ in parts):  # a positive term cannot be <= 0
            facts = [(part.fact, part.prove) for part, _ in parts if part.constant is ZERO]
            return Estimate(term, ZERO, having(self.search, facts, self.search.solve))
        scale, atoms = size.coefficient, dict(size.powers)
        for part, weight in parts:
            coefficient, powers = self.monomial(part.term)
            scale = mul(scale, power(div(part.constant, coefficient), weight))
            atoms |= powers
        arguments = (factor for w in filter(None, map(logarithm, atoms)) for factor in factors(w))
        inner = (primitive(base_and_exponent(factor)[0])[1] for factor in arguments)
        sums = [
            a for a in dict.fromkeys((*atoms, *inner)) if a.op == "add" and self.where.sign(a) > 0
        ]
        found = multiplied(self.search, self.where, term, scale, parts, sums)
        return found if found.constant.free <= self.fixed else None

    def _samples(self, names: frozenset[str]) -> Iterator[dict[str, Term]]:
        """For the names in exponents, a point in general position and then extreme ones."""
        if not names:
            yield {}
            return
        own = tuple(fact for fact in self.given if fact.term.free <= names)
        goals = (Goal(given, Fact(add(*map(var, names)), ">=")) for given in (self.given, own))
        found = next(filter(None, (self.search.probes(goal).points for goal in goals)), [])
        points = [{x: exact(point[x]) for x in names} for point in found]
        extremes = (pick(points, key=itemgetter(x)) for x in sorted(names) for pick in (min, max))
        for point in chain(points[:1], extremes) if points else ():
            yield {x: num(value) for x, value in point.items()}

    def _cases(self, fact: Fact, attempt: Callable[[Domain], Estimate | None]) -> Estimate | None:
        if self.inquiry.splits >= _MAX_SPLITS or {fact, fact.opposite()} & set(self.given):
            return None
        self.inquiry.splits += 1
        try:
            if implied := self._implied(fact.term):
                found = attempt(self.assuming(implied[0]))
                return found and found._replace(prove=having(self.search, [implied], found.prove))
            yes = attempt(self.assuming(fact))
            no = yes and attempt(self.assuming(fact.opposite()))
            return yes and no and by_cases(self.search, self.where, fact, yes, no)
        finally:
            self.inquiry.splits -= 1

    def _implied(self, gap: Term) -> tuple[Fact, Solver] | None:
        """Something new about the sign of a difference, which needs no cases."""
        if gap.op != "add" or Fact(gap, ">=") in self.given:  # a stated bound is likely reached
            return None
        if not (sign := self.search.probes(Goal(self.given, Fact(gap, ">"))).sign(gap)):
            return None
        signs, gap = self.where.enclose(gap), mul(num(sign), gap)
        weak = signs.lo >= 0 or signs.hi <= 0
        parts = signed_parts(gap, self.where)
        if parts and all(self.where.sign(part) > 0 for part in parts):
            ratio = self.number(div(parts[1], parts[0]))
            if ratio and ratio.constant.value <= 1 and not (weak and ratio.constant is ONE):
                margin = mul(sub(ONE, ratio.constant), parts[0])
                most = by_factors(self.search, ratio.fact.term, parts[0], ratio.prove)
                rest = sub(gap, margin)
                return Fact(
                    gap, ">=" if ratio.constant is ONE else ">"
                ), lambda goal: self.search.by(goal, "total", margin, rest, then=[most])
        for kind in (">",) if weak else (">", ">="):
            if self.search.briefly(partial(self.search.solve, Goal(self.given, Fact(gap, kind)))):
                return Fact(gap, kind), self.search.solve
        return None
