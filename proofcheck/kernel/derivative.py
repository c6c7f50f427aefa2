"""Derivatives of tidy terms. They are right wherever `conditions.smoothness` holds."""

from .arithmetic import add, div, mul, neg, power, sub
from .errors import Rejected
from .functions import PRIMITIVES, apply, log
from .terms import HALF, ONE, ZERO, Term, memoized
from .tidy import at, rebuild


@memoized
def derivative(term: Term, x: str) -> Term:
    if x not in term.free:
        return ZERO
    op, args = term.op, term.args
    if op == "var":
        return ONE
    if op in ("integral", "expect"):
        return _under_the_integral(term, x)
    slopes = [derivative(arg, x) for arg in args]
    if op == "add":
        return add(*slopes)
    if op == "mul":
        others = (args[:i] + args[i + 1 :] for i in range(len(args)))
        return add(
            *(mul(s, *rest) for s, rest in zip(slopes, others, strict=True) if s is not ZERO)
        )
    if op == "pow":
        base, exponent = args
        through_base = mul(exponent, power(base, sub(exponent, ONE)), slopes[0])
        return add(through_base, mul(term, log(base), slopes[1]))
    if function := PRIMITIVES.get(op):
        return mul(function.derivative(args[0]), slopes[0])
    if op == "abs":
        return mul(_sign(args[0]), slopes[0])
    if op in ("min", "max"):
        swing = mul(_sign(sub(*args)), sub(*slopes))
        return mul(HALF, add(*slopes, swing if op == "max" else neg(swing)))
    if op == "floor":
        return ZERO
    if op == "if":
        return rebuild("if", args[0], *slopes[1:])
    raise Rejected(f"no derivative is known for {op}")


def _sign(term: Term) -> Term:
    return div(term, apply("abs", term))


def _under_the_integral(term: Term, x: str) -> Term:
    body, bound, *ends = term.args
    inside = ZERO if bound.name == x else rebuild(term.op, derivative(body, x), bound, *ends)
    moving = [mul(at(body, {bound.name: end}), derivative(end, x)) for end in ends]
    return add(inside, sub(moving[1], moving[0])) if ends else inside
