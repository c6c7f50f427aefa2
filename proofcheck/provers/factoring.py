"""Factoring the normal form, and squaring away roots."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck.kernel.arithmetic import div, mul, neg, power, square, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import normal_form
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, Term, num

from .search import Search
from .shapes import radical_parts, size, transcendental_parts


def by_signs_of_parts(search: Search, goal: Goal) -> Step | None:
    """Prove the signs that would let the normal form split a root or a logarithm."""
    form = normal_form(goal.fact.term, region(goal.given))
    for part in form.unsigned:
        if size(part) < size(goal.fact.term) and (sign := search.sign(goal, part)):
            for kind in (">", ">="):
                if search.solve(Goal(goal.given, fact := Fact(mul(num(sign), part), kind))):
                    return search.having(goal, [fact], search.solve)
    return None


def by_factors(search: Search, goal: Goal) -> Step | None:
    term, kind = goal.fact
    if kind not in (">=", ">"):
        return None
    form = normal_form(term, region(goal.given))
    constant, parts = form.factored(form.value)
    pieces = [(form.spell(factor), e) for factor, e in parts]
    signs = [search.sign(goal, piece) if e % 2 else 1 for piece, e in pieces]
    changing = [piece for (piece, _), sign in zip(pieces, signs, strict=True) if not sign]
    if len(changing) > 1:
        return search.by(goal, "split", Fact(min(changing, key=size), ">="))
    if changing or (
        len(pieces) == 1
        and pieces[0][1] == 1
        and transcendental_parts(term)
        and size(pieces[0][0]) >= size(term)
    ):
        return None
    for (_, e), sign in zip(pieces, signs, strict=True):
        constant *= sign if e % 2 else 1
    signed = sorted(
        ((mul(num(s), p), e) for (p, e), s in zip(pieces, signs, strict=True)),
        key=lambda p: size(p[0]),
    )
    if constant <= 0 or signed == [(term, 1)]:
        return None
    # A factor's own sign comes first; the enclosure then sees the sign of the product.
    facts = [
        Fact(p, "!=" if e % 2 == 0 else ">" if e < 0 else kind)
        for p, e in signed
        if e % 2 or e < 0 or kind == ">"
    ]
    where = region(goal.given)
    product = mul(num(constant), *(power(piece, num(e)) for piece, e in signed))
    finish = lambda g: search.rewriting(g, product, lambda last: search.by(last, "enclosure"))  # noqa: E731
    return search.having(goal, [fact for fact in facts if not where.proves(fact)], finish)


def by_squaring(search: Search, goal: Goal) -> Step | None:
    """a + b*root >= 0, by comparing a^2 with b^2 * root^2."""
    if goal.fact.kind not in (">=", ">") or goal.fact.term.op != "add":
        return None
    for a, b, root, squared in _first(radical_parts(goal.fact.term), 2):
        if root.free and (proof := _squared(search, goal, a, b, root, squared)):
            return proof
    return None


def _first(
    items: Iterator[tuple[Term, Term, Term, Term]], count: int
) -> list[tuple[Term, Term, Term, Term]]:
    return [item for item, _ in zip(items, range(count), strict=False)]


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
