"""Integrals in closed form. An antiderivative is guessed here, and checked by differentiating."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from proofcheck.kernel.arithmetic import add, addends, div, factors, mul, power, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.functions import apply, log
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import canonical, normal_form
from proofcheck.kernel.region import Region, region
from proofcheck.kernel.terms import ZERO, Term, fresh, node, num, var
from proofcheck.kernel.tidy import at

from ..algebra.equations import with_equal_part
from ..core.search import Search
from ..core.shapes import base_and_exponent, multiplied_out, open_subterms

_MAX_STEPS = 12
_PARTNERS = {"sin": "cos", "cos": "sin", "sinh": "cosh", "cosh": "sinh"}
_INVERSE = ("log", "atan", "asin", "erf", "erfc")


def by_antiderivative(search: Search, goal: Goal) -> Step | None:
    for integral in (part for part in open_subterms(goal.fact.term) if part.op == "integral"):
        body, t, a, b = integral.args
        if (primitive := antiderivative(body, t.name, region(goal.given))) is not None:
            value = sub(at(primitive, {t.name: b}), at(primitive, {t.name: a}))
            evaluate = partial(_fundamental_theorem, search, integral, primitive)
            return with_equal_part(search, goal, integral, value, evaluate)
    return None


def _fundamental_theorem(
    search: Search, integral: Term, primitive: Term, goal: Goal
) -> Step | None:
    """The difference of the two sides is zero at the lower end, and its slope is zero."""
    body, t, a, b = integral.args
    u = fresh("u", goal.free | {t.name})
    rise = sub(at(primitive, {t.name: u}), at(primitive, {t.name: a}))
    equation = Fact(sub(node("integral", body, t, a, u), rise), "=")

    def towards(side: int, case: Goal) -> Step | None:
        way = (Fact(mul(num(side), sub(*pair)), ">=") for pair in ((u, a), (b, u)))
        general = Goal(case.given, equation).assuming(*way)
        slope = lambda g: search.by(g, "slope", u.name, a, side, 0, 0)  # noqa: E731
        return search.generalizing(case, general, {u.name: b}, slope)

    cases = [partial(towards, 1), partial(towards, -1)]
    return search.by(goal, "split", Fact(sub(b, a), ">="), then=cases)


def antiderivative(term: Term, t: str, where: Region, steps: int = _MAX_STEPS) -> Term | None:
    if t not in term.free:
        return mul(term, var(t))
    for guess in _guesses(term, t) if term.op != "add" else ():
        rate = derivative(guess, t)
        if rate is not ZERO and t not in (scale := canonical(div(term, rate), where)).free:
            return mul(scale, guess)
    if len(parts := addends(multiplied_out(term))) > 1:
        return _term_by_term(parts, t, where, steps)
    form = normal_form(term, where)
    if t in form.spell(form.value.bottom).free and len(pairs := list(form.summands(term))) > 1:
        return _term_by_term([mul(num(c), part) for c, part in pairs], t, where, steps)
    return _by_parts(term, t, where, steps - 1) if steps > 0 else None


def _term_by_term(parts: Sequence[Term], t: str, where: Region, steps: int) -> Term | None:
    found = [antiderivative(part, t, where, steps - 1) for part in parts] if steps >= 0 else [None]
    return None if None in found else add(*filter(None, found))


def _guesses(term: Term, t: str) -> Iterator[Term]:
    """For each factor f(u), the F(u) with F' = f."""
    for factor in (factor for factor in factors(term) if t in factor.free):
        base, k = base_and_exponent(factor)
        yield log(base) if k == -1 else power(base, num(k + 1))
        if base.op in ("exp", "pow"):
            yield from (factor, mul(var(t), factor))
        if base.op in _PARTNERS:
            yield apply(_PARTNERS[base.op], base.args[0])
    yield from (apply(name, var(t)) for name in ("atan", "asin", "erf", "tanh"))
    yield apply("Phi", var(t))


def _by_parts(term: Term, t: str, where: Region, steps: int) -> Term | None:
    """Differentiate a logarithm or an inverse function if there is one, and else a power of t."""
    pairs = [(factor, *base_and_exponent(factor)) for factor in factors(term) if t in factor.free]
    options = [f for f, base, k in pairs if base.op in _INVERSE and k >= 1]
    options += [f for f, base, k in pairs if base.op == "var" and k >= 1 and k.q == 1]
    if not options or (other := antiderivative(div(term, options[0]), t, where, 0)) is None:
        return None
    rest = antiderivative(mul(derivative(options[0], t), other), t, where, steps)
    return None if rest is None else sub(mul(options[0], other), rest)
