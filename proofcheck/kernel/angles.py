"""The trigonometric identities of the normal form."""

from __future__ import annotations

from math import lcm
from typing import TYPE_CHECKING

from flint import fmpq

from .arithmetic import add, div, mul, neg, sqrt, square, sub
from .fractions import Fraction
from .functions import apply
from .region import Region
from .terms import HALF, ONE, PI, TWO, Term, node, num

if TYPE_CHECKING:
    from .normal import NormalForm

MAX_MULTIPLE = 48
_Rotation = tuple[Fraction, Fraction]  # cosine and sine
_ROOT_2, _ROOT_6, _QUARTER = sqrt(TWO), sqrt(num(6)), num(fmpq(1, 4))
_FIFTEEN_DEGREES = mul(_QUARTER, add(_ROOT_6, _ROOT_2)), mul(_QUARTER, sub(_ROOT_6, _ROOT_2))


def cosine_and_sine(form: NormalForm, angle: Term) -> _Rotation:
    """By the addition formulas, from one rotation for each summand of the angle."""
    result = form.constant(1), form.constant(0)
    for c, m in list(form.summands(angle)):
        (cosine, sine), times = _unit(form, c - 2 * (c / 2).floor() if m is PI else c, m)
        if times < 0:
            sine = form.mul(form.constant(-1), sine)
        for _ in range(abs(times)):
            x, y = result
            drop = form.mul(form.constant(-1), form.mul(y, sine))
            result = (
                form.add(form.mul(x, cosine), drop),
                form.add(form.mul(x, sine), form.mul(y, cosine)),
            )
    return result


def _unit(form: NormalForm, c: fmpq, m: Term) -> tuple[_Rotation, int]:
    """A rotation, and how many times it goes into c*m."""
    if m is PI and (2 * c).q == 1:
        return (form.constant(0), form.constant(1)), int(2 * c)
    if m is PI and (12 * c).q == 1:
        return (form.of(_FIFTEEN_DEGREES[0]), form.of(_FIFTEEN_DEGREES[1])), int(12 * c)
    if m.op in ("atan", "asin") and c.q == 1 and abs(c) <= MAX_MULTIPLE:
        u = m.args[0]
        run = sqrt(sub(ONE, square(u))) if m.op == "asin" else div(ONE, sqrt(add(ONE, square(u))))
        return (form.of(run), form.of(u if m.op == "asin" else mul(u, run))), int(c)
    key = node("angle", m)
    if abs(c) * lcm(form.degree(key), int(c.q)) <= MAX_MULTIPLE:
        step = fmpq(1, form.refine(key, int(c.q), in_use=True))
    else:
        step = abs(c)
    sine = form.generator(apply("sin", mul(num(step), m)))
    cosine = form.generator(apply("cos", mul(num(step), m)), 1, (2, 1 - sine.top * sine.top))
    return (cosine, sine), int(c / step) if c else 0


def undo_sine(term: Term, region: Region) -> Term | None:
    """asin(sin(z)) = z, if |z| <= pi/2."""
    if term.op == "sin" and region.enclose(sub(mul(HALF, PI), apply("abs", term.args[0]))).lo >= 0:
        return term.args[0]
    return None


def inverse_identity(form: NormalForm, name: str, u: Term) -> Term | None:
    """Simplify asin(u) or atan(u), for u > 0."""
    if name not in ("asin", "atan") or form.region.sign(u) <= 0:
        return None
    for k in range(1, 6) if not u.free else ():
        angle = mul(num(fmpq(k, 12)), PI)
        gap = sub(apply("sin" if name == "asin" else "tan", angle), u)
        if form.region.enclose(gap).has(0) and form.of(gap).top.is_zero():
            return angle
    top, bottom = form.of(u)
    if name == "atan" and (top.total_degree(), len(top)) < (bottom.total_degree(), len(bottom)):
        return add(mul(HALF, PI), neg(apply("atan", div(ONE, u))))
    return None
