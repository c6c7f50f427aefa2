"""Factoring the normal form, and squaring away roots."""

from __future__ import annotations

from functools import partial
from itertools import islice
from math import prod

from flint import fmpq

from proofcheck.kernel.arithmetic import (
    div,
    factors,
    mul,
    neg,
    power,
    split_coefficient,
    square,
    sub,
)
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import normal_form
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, Term, num

from ..core.search import Search
from ..core.shapes import (
    as_quotient,
    base_and_exponent,
    is_square_root,
    multiplied,
    open_subterms,
    radical_parts,
    size,
    transcendental_parts,
)
from .polynomials import is_polynomial


def by_signs_of_parts(search: Search, goal: Goal) -> Step | None:
    """Prove the signs that would let the normal form split a root or a logarithm."""
    form = normal_form(goal.fact.term, region(goal.given))
    for part in form.unsigned:
        if size(part) < size(goal.fact.term) and (sign := search.sign(goal, part)):
            for kind in (">", ">="):
                if search.solve(Goal(goal.given, fact := Fact(mul(num(sign), part), kind))):
                    return search.having(goal, [fact], search.solve)
    return None


def by_denominators(search: Search, goal: Goal) -> Step | None:
    """Multiply through, which removes poles and quotients such as sin(x)/x."""
    top, below = as_quotient(goal.fact.term)
    signs = {
        base: search.sign(goal, base) if k.q == 1 and k.p % 2 else 1 for base, k in below.items()
    }
    if not below or not all(signs.values()):
        return None
    signed = {mul(num(signs[base]), base): -k for base, k in below.items()}
    facts = [Fact(base, ">" if k.p % 2 else "!=") for base, k in signed.items()]
    parts = multiplied(signed), mul(num(prod(signs.values())), top)
    return search.having(goal, facts, lambda g: search.by(g, "product", *parts))


def by_one_denominator(search: Search, goal: Goal) -> Step | None:
    """Multiply through if that lengthens nothing: Taylor forms are poor on long quotients."""
    term = goal.fact.term
    top, below = as_quotient(term)
    worthwhile = len(below) == 1 and size(*below) > 8 and size(top) <= size(term) + 4
    return by_denominators(search, goal) if worthwhile else None


def by_written_factors(search: Search, goal: Goal) -> Step | None:
    """A product or a power, through the signs of its bases."""
    term, kind = goal.fact
    pieces = [base_and_exponent(factor) for factor in factors(term) if factor.op != "num"]
    if kind == "=" or (len(pieces) == 1 and pieces[0][1] == 1):
        return None
    return _by_signs(search, goal, split_coefficient(term)[0], pieces)


def by_factors(search: Search, goal: Goal) -> Step | None:
    """The same for the factors of the normal form."""
    term = goal.fact.term
    constant, pieces = _factored(search, goal)
    changing = [piece for piece, k in pieces if k.p % 2 and not search.sign(goal, piece)]
    if len(changing) > 1:
        return search.by(goal, "split", Fact(min(changing, key=size), ">="))
    if len(pieces) == 1 and pieces[0][1] == 1:
        is_plainer = size(pieces[0][0]) < size(term) - 2 or not (
            transcendental_parts(term) or is_polynomial(goal)
        )
        if not is_plainer or pieces[0][0] in (term, neg(term)):
            return None
    return _by_signs(search, goal, constant, pieces)


def by_simpler_factors(search: Search, goal: Goal) -> Step | None:
    """Factor, if that leaves fewer transcendental parts in the way."""
    count, where = len(transcendental_parts(goal.fact.term)), region(goal.given)
    doubtful = (piece for piece, _ in _factored(search, goal)[1] if not where.sign(piece))
    simpler = all(len(transcendental_parts(piece)) < count for piece in doubtful)
    return by_factors(search, goal) if simpler else None


def _factored(search: Search, goal: Goal) -> tuple[fmpq, list[tuple[Term, fmpq]]]:
    form = normal_form(goal.fact.term, region(goal.given))
    search.tick(4 * len(form.value.top))
    constant, parts = form.factored(form.value)
    return constant, [(form.spell(factor), fmpq(k)) for factor, k in parts]


def _by_signs(
    search: Search, goal: Goal, constant: fmpq, pieces: list[tuple[Term, fmpq]]
) -> Step | None:
    """Each factor's own sign comes first; the enclosure then sees the sign of the product."""
    kind, where = goal.fact.kind, region(goal.given)
    facts, powers = [], []
    for base, k in sorted(pieces, key=lambda piece: size(piece[0])):
        signed = k.q == 1 and k.p % 2 == 1 and kind != "!="
        sign = search.sign(goal, base) if signed else 1
        constant *= sign
        powers.append(power(base := mul(num(sign or 1), base), num(k)))
        if signed or k.q != 1:
            facts.append(Fact(base, ">=" if kind == ">=" and k > 0 else ">"))
        elif kind != ">=" or k < 0:
            facts.append(Fact(base, "!="))
    if constant == 0 or (constant < 0 and kind != "!="):
        return None
    finish = partial(search.rewriting, term=mul(num(constant), *powers), then=search.enclosing)
    return search.having(goal, [fact for fact in facts if not where.proves(fact)], finish)


def by_squaring(search: Search, goal: Goal) -> Step | None:
    """a + b*root >= 0, by comparing a^2 with b^2 * root^2."""
    if goal.fact.kind not in (">=", ">") or goal.fact.term.op != "add":
        return None
    for a, b, root, squared in islice(radical_parts(goal.fact.term), 2):
        if root.free and (proof := _squared(search, goal, a, b, root, squared)):
            return proof
    return None


def by_outer_root(search: Search, goal: Goal) -> Step | None:
    """Square first if a root hides a transcendental part, which no derivative would set free."""
    roots = [part for part in open_subterms(goal.fact.term) if is_square_root(part) and part.free]
    return by_squaring(search, goal) if len(roots) == 1 and transcendental_parts(roots[0]) else None


def _squared(
    search: Search, goal: Goal, a: Term, b: Term, root: Term, squared: Term
) -> Step | None:
    kind, rooted = goal.fact.kind, mul(b, root)
    norm = sub(square(a), mul(square(b), squared))
    sign_a, sign_b = search.sign(goal, a), search.sign(goal, b)
    if sign_a > 0 and sign_b > 0:
        return search.by(goal, "total", a, rooted) or (
            search.by(goal, "total", rooted, a) if kind == ">" else None
        )
    dominant = search.sign(goal, norm)
    if dominant > 0 and sign_a > 0:
        return _dominated(search, goal, a, rooted, norm, [Fact(a, kind)])
    if dominant < 0 and sign_b > 0:
        return _dominated(search, goal, rooted, a, neg(norm), [Fact(b, kind), Fact(rooted, kind)])
    return (
        search.by(goal, "split", Fact(b if not sign_b else a, ">="))
        if not (sign_a and sign_b)
        else None
    )


def _dominated(
    search: Search, goal: Goal, large: Term, small: Term, norm: Term, signs: list[Fact]
) -> Step | None:
    """large + small >= 0, when large >= 0 and norm = large^2 - small^2 >= 0."""

    def plain(case: Goal) -> Step | None:
        return search.by(case, "total", large, small)

    def through_norm(case: Goal) -> Step | None:
        gap = sub(large, small)
        positive = lambda g: search.by(g, "total", neg(small), large)  # noqa: E731
        rest = lambda g: search.by(g, "product", norm, div(ONE, gap))  # noqa: E731
        return search.by(case, "have", Fact(gap, ">"), then=[positive, rest])

    facts = [*signs, Fact(norm, goal.fact.kind)]
    return search.having(
        goal, facts, lambda g: search.by(g, "split", Fact(small, ">="), then=[plain, through_norm])
    )
