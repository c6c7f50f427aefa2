"""The size of a term as a constant times powers of positive atoms.

An atom is whatever is not a product or a power: a variable, a sum, a logarithm, exp(n).
"""

from __future__ import annotations

from typing import NamedTuple

from proofcheck.kernel.arithmetic import (
    add,
    addends,
    div,
    factors,
    mul,
    neg,
    power,
    split_coefficient,
    sub,
)
from proofcheck.kernel.functions import exp, log
from proofcheck.kernel.goals import Fact
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import Region
from proofcheck.kernel.terms import ONE, ZERO, Term, memoized, num

from ..algebra.branches import settled
from ..core.shapes import mapped


class Unsettled(Exception):
    """The term can be read once `fact` is known to be true or false."""

    def __init__(self, fact: Fact) -> None:
        self.fact = fact


class Vanishes(Exception):
    """A factor is zero throughout."""


class Monomial(NamedTuple):
    coefficient: Term
    powers: dict[Term, Term]


def monomial(term: Term, where: Region, constants: frozenset[str]) -> Monomial:
    """|term| in the region. Only the names in `constants` may occur in the coefficient."""
    coefficients: list[Term] = []
    powers: dict[Term, Term] = {}

    def walk(part: Term, k: Term) -> None:
        if part.op == "mul":
            for factor in part.args:
                walk(factor, k)
        elif part.op == "pow":
            walk(part.args[0], mul(k, part.args[1]))
        elif part.op == "exp":
            exponential(part.args[0], k)
        elif not part.free <= constants and (branch := _branch(part, where)):
            walk(branch, k)
        elif not part.free <= constants:
            scale, core = primitive(magnitude(part, where))
            collect(core, k)
            if scale is not ONE:
                walk(scale, k)
        elif k.free <= constants:
            coefficients.append(power(magnitude(part, where), k))
        else:
            exponential(k, log(magnitude(part, where)))

    def exponential(u: Term, k: Term) -> None:
        for addend in addends(u):
            whole = mul(k, addend)
            moving = [factor for factor in factors(whole) if not factor.free <= constants]
            if inner := next((factor for factor in moving if factor.op == "log"), None):
                walk(inner.args[0], div(whole, inner))
            elif not moving:
                coefficients.append(exp(whole))
            elif inner := next((factor for factor in moving if factor.op == "add"), None):
                exponential(inner, div(whole, inner))
            else:
                collect(exp(mul(*moving)), div(whole, mul(*moving)))

    def collect(atom: Term, k: Term) -> None:
        powers[atom] = add(powers.get(atom, ZERO), k)

    walk(term, ONE)
    return Monomial(mul(*coefficients), {atom: k for atom, k in powers.items() if k is not ZERO})


def primitive(term: Term) -> tuple[Term, Term]:
    """A positive number and the rest, so that 2x - 2 and x - 1 are one atom."""
    if term.op != "add":
        return ONE, term
    scale = num(abs(split_coefficient(next(a for a in term.args if a.op != "num"))[0]))
    return scale, div(term, scale)


@memoized
def names_in_exponents(term: Term) -> frozenset[str]:
    own = term.args[1].free if term.op == "pow" else frozenset()
    return own.union(*map(names_in_exponents, term.args))


@memoized
def _operations(term: Term) -> frozenset[str]:
    return frozenset([term.op]).union(*map(_operations, term.args))


def plainer(term: Term, where: Region) -> Term:
    """Without the branches that are ruled out, and with binomial(n, 3) as a polynomial."""

    def polynomial(part: Term) -> Term:
        if part.op != "exp" or "loggamma" not in _operations(part):
            return part
        return part if "loggamma" in _operations(plain := canonical(part, where)) else plain

    if _operations(term).isdisjoint(("abs", "min", "max", "if", "floor", "loggamma")):
        return term
    return mapped(settled(term, where), polynomial)


def _branch(term: Term, where: Region) -> Term | None:
    """The term that abs, min, max or a piecewise term comes down to, up to its sign."""
    if term.op not in ("min", "max", "if"):
        return term.args[0] if term.op == "abs" else None
    guard = term.args[0] if term.op == "if" else sub(*term.args[:: 1 if term.op == "max" else -1])
    signs = where.enclose(guard)
    if signs.lo < 0 and not signs.negative:
        raise Unsettled(Fact(guard, ">="))
    return term.args[-2 if signs.lo >= 0 else -1]


def magnitude(term: Term, where: Region) -> Term:
    """The term or its negative, whichever is positive."""
    values = where.enclose(term)
    if values.sign:
        return term if values.positive else neg(term)
    if values.lo == values.hi:
        raise Vanishes
    guard = sub(term.args[0], ONE) if term.op == "log" else term
    raise Unsettled(Fact(guard if values.hi > 0 else neg(guard), ">"))


def signed_parts(term: Term, where: Region) -> tuple[Term, Term] | None:
    """(a, b) with term = a - b, where no addend of either is ever negative."""
    ranges = [(addend, where.enclose(addend)) for addend in addends(term)]
    if any(values.lo < 0 < values.hi for _, values in ranges):
        return None
    gains = add(*(addend for addend, values in ranges if values.lo >= 0))
    return gains, sub(gains, term)


def logarithm(atom: Term) -> Term | None:
    """The w with atom = log(w), for an atom log(w) or -log(1/w)."""
    if atom.op == "log":
        return atom.args[0]
    return div(ONE, neg(atom).args[0]) if neg(atom).op == "log" else None
