"""Between u*log(u), which suits algebra, and xlogx(u), whose enclosure is bounded near zero."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from proofcheck.kernel.arithmetic import add, addends, div, factors, mul, power, split_coefficient
from proofcheck.kernel.functions import apply, log
from proofcheck.kernel.region import Region
from proofcheck.kernel.terms import Term, num

from ..core.shapes import base_and_exponent, mapped


def with_xlogx(term: Term, where: Region) -> Term:
    def joined(part: Term) -> Term:
        logarithms = [f for f in factors(part) if f.op == "log"] if part.op == "mul" else []
        for logarithm, factor in product(logarithms, factors(part)):
            for u, k in _vanishing_factors(logarithm.args[0], where):
                if (scale := _multiple(factor, u)) is not None:
                    rest = mul(scale, *(f for f in factors(part) if f not in (factor, logarithm)))
                    left_over = log(div(logarithm.args[0], power(u, k)))
                    return add(mul(k, rest, apply("xlogx", u)), joined(mul(rest, u, left_over)))
        return part

    return mapped(term, joined)


def _vanishing_factors(argument: Term, where: Region) -> Iterator[tuple[Term, Term]]:
    for base, k in map(base_and_exponent, factors(argument)):
        if (base.free and where.enclose(base).lo == 0) or (
            base is argument and where.enclose(base).lo < 0
        ):
            yield base, num(k)


def _multiple(factor: Term, u: Term) -> Term | None:
    """factor / u, if that is plainly bounded where u vanishes."""
    base, k = base_and_exponent(factor)
    scale = num(split_coefficient(addends(base)[0])[0] / split_coefficient(addends(u)[0])[0])
    return mul(scale, power(base, num(k - 1))) if k >= 1 and mul(scale, u) is base else None
