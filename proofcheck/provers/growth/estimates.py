"""Estimates, and the kernel steps that make new ones from old.

Finding a constant is cheap and most attempts are thrown away, so a proof is built only on demand.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.arithmetic import add, div, mul, neg, power, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.conditions import definedness, goals_for
from proofcheck.kernel.functions import apply, exp, log
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import INF
from proofcheck.kernel.region import Region, region
from proofcheck.kernel.terms import ONE, ZERO, Term, num, var
from proofcheck.kernel.tidy import rebuild

from ..core.numbers import simplest
from ..core.search import Search, Solver

_Z = var("z")
_SLACK = fmpq(1, 50)


class Estimate(NamedTuple):
    """term <= constant * unit, where neither the constant nor the unit is negative."""

    term: Term
    constant: Term
    prove: Solver
    unit: Term = ONE

    @property
    def fact(self) -> Fact:
        return Fact(sub(mul(self.constant, self.unit), self.term), ">=")


def ceiling(term: Term, where: Region) -> Term | None:
    """A simple number, not below zero, that the term is seen not to exceed."""
    top = where.enclose(term).hi
    if top is INF or top <= 0:
        return None if top is INF else ZERO
    if top.q <= 100 and top.height_bits() < 20:
        return num(top)
    return num(simplest(top, top + _SLACK * (min(top, 1 - top) if top < 1 else top)))


def by_factors(search: Search, first: Term, other: Term, prove: Solver) -> Solver:
    """The term is first * other. `prove` shows that the first is not negative."""
    if other is ONE:
        return partial(search.rewriting, term=first, then=prove)
    return lambda goal: search.by(goal, "product", other, first, then=[prove])


def rewritten(search: Search, term: Term, equal: Estimate) -> Estimate:
    def prove(goal: Goal) -> Step | None:
        return search.rewriting(goal, equal.fact.term, equal.prove)

    return equal._replace(term=term, prove=prove)


def loosened(search: Search, estimate: Estimate, constant: Term) -> Estimate:
    gap = mul(sub(constant, estimate.constant), estimate.unit)

    def prove(goal: Goal) -> Step | None:
        if constant is estimate.constant:
            return search.rewriting(goal, estimate.fact.term, estimate.prove)
        return search.by(goal, "total", gap, estimate.fact.term, then=[estimate.prove])

    return estimate._replace(constant=constant, prove=prove)


def having(search: Search, facts: Sequence[tuple[Fact, Solver]], then: Solver) -> Solver:
    """Prove each fact with its own solver, and then the goal with their help."""
    if not facts:
        return then
    (fact, prove), rest = facts[0], having(search, facts[1:], then)

    def solver(goal: Goal) -> Step | None:
        if region(goal.given).proves(fact):
            return rest(goal)
        return search.by(goal, "have", fact, then=[prove, rest])

    return solver


def summed(search: Search, term: Term, parts: Sequence[Estimate]) -> Estimate:
    """The term is the sum of the parts' terms."""

    def prove(goal: Goal) -> Step | None:
        gaps = (part.fact.term for part in parts)
        return search.by(goal, "total", *gaps, then=[part.prove for part in parts])

    return Estimate(term, add(*(part.constant for part in parts)), prove)


def by_cases(search: Search, where: Region, fact: Fact, yes: Estimate, no: Estimate) -> Estimate:
    """One estimate where the fact is true, and another where it is not."""
    constant = largest([yes.constant, no.constant], where)
    needed = goals_for(where.facts, definedness(constant), constant.free)
    if not all(region(goal.given).proves(goal.fact) for goal in needed):
        weak, first, second = (fact, yes, no) if fact.kind == ">=" else (fact.opposite(), no, yes)
        constant = rebuild("if", weak.term, first.constant, second.constant)
    solvers = [loosened(search, case, constant).prove for case in (yes, no)]
    return yes._replace(
        constant=constant, prove=lambda goal: search.by(goal, "split", fact, then=solvers)
    )


def largest(constants: Sequence[Term], where: Region) -> Term:
    """A constant that is at least as large as each."""
    numbers = [constant for constant in constants if constant.op == "num"]
    formulas = [constant for constant in dict.fromkeys(constants) if constant.op != "num"]
    several = len(formulas) + len(numbers) > 1
    sizes = (apply("abs", f) if several and where.enclose(f).lo < 0 else f for f in formulas)
    return add(*sizes, max(numbers, key=lambda number: number.value, default=ZERO))


def quotient(search: Search, small: Term, large: Term) -> Estimate:
    """small/large <= 1, where large - small is evidently not negative."""
    prove = by_factors(search, sub(large, small), div(ONE, large), search.solve)
    return Estimate(div(small, large), ONE, prove)


def at_least(search: Search, inverse: Estimate) -> tuple[Fact, Solver]:
    """u >= 1/c, from 1/u <= c."""
    u, least = div(ONE, inverse.term), div(ONE, inverse.constant)
    prove = by_factors(search, inverse.fact.term, mul(u, least), inverse.prove)
    return Fact(sub(u, least), ">="), prove


def decay(search: Search, z: Term) -> Estimate:
    """z exp(-z) <= 1 for z >= 0. With z = θ log(x), it says that powers beat logarithms."""
    general = Goal((Fact(_Z, ">="),), Fact(sub(exp(_Z), _Z), ">="))

    def rising(goal: Goal) -> Step | None:
        return search.by(goal, "slope", _Z.name, ZERO, 1, 0, 0)

    def instance(goal: Goal) -> Step | None:
        return search.generalizing(goal, general, {_Z.name: z}, rising)

    return Estimate(
        mul(z, exp(neg(z))), ONE, by_factors(search, sub(exp(z), z), exp(neg(z)), instance)
    )


def of_logarithms(
    search: Search, a: Term, b: Term, k: Term, least: fmpq, powers: Estimate
) -> Estimate | None:
    """a/b is bounded if exp(a - k*b) is, which `powers` says, and b >= least."""
    c = powers.constant
    c = apply("max", c, ONE) if c.op == "num" else add(c, ONE)
    if c is not ONE and not least:
        return None
    powers = loosened(search, powers, c)
    extra = ZERO if c is ONE else div(log(c), num(least))
    constant = add(k, ceiling(extra, region()) or extra if not extra.free else extra)
    gap = sub(add(log(c), mul(k, b)), a)
    rest = sub(sub(constant, k), div(log(c), b))
    rest = mul(log(c), sub(num(1 / least), div(ONE, b))) if c.free else rest

    def monotone(goal: Goal) -> Step | None:
        return search.by(goal, "monotone", "log", c, powers.term, then=[powers.prove])

    def prove(goal: Goal) -> Step | None:
        scaled = by_factors(search, gap, div(ONE, b), monotone)
        return search.by(goal, "total", rest, div(gap, b), then=[scaled])

    return Estimate(div(a, b), constant, prove)


def of_slower(search: Search, a: Term, b: Term, q: Term, powers: Estimate, theta: Term) -> Estimate:
    """exp(a - θb) is bounded if a^q/b is, which `powers` says, for some q > 1.

    This is z <= 1 + z^q, for z = a/turn, where turn is so chosen that turn * z^q <= θb.
    """
    turn = power(div(powers.constant, theta), div(ONE, sub(q, ONE)))
    general = Goal((Fact(_Z, ">"),), Fact(sub(add(ONE, power(_Z, q)), _Z), ">="))
    there = {_Z.name: div(a, turn)}
    gap = sub(add(turn, mul(theta, b)), a)
    parts = (
        mul(turn, general.fact.at(there).term),
        mul(theta, b, div(powers.fact.term, powers.constant)),
    )
    facts: list[tuple[Fact, Solver]] = [
        (powers.fact, powers.prove),
        (general.fact.at(there), partial(search.generalizing, general=general, values=there)),
        (Fact(gap, ">="), lambda goal: search.by(goal, "total", *parts)),
    ]
    return Estimate(exp(neg(gap)), ONE, having(search, facts, search.solve))


def of_exponentials(search: Search, a: Term, b: Term, ratio: Estimate) -> Estimate:
    """exp(a - c*b) <= 1, from a/b <= c."""
    gap = sub(mul(ratio.constant, b), a)
    known = Fact(gap, ">="), by_factors(search, ratio.fact.term, b, ratio.prove)
    return Estimate(exp(neg(gap)), ONE, having(search, [known], search.solve))
