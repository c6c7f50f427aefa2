"""Changes of variable, and taking logarithms of both sides."""

from __future__ import annotations

from math import lcm

from flint import fmpq

from proofcheck.kernel.arithmetic import (
    add,
    addends,
    factors,
    mul,
    neg,
    power,
    split_coefficient,
    sub,
)
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.functions import PRIMITIVES, apply, log
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import INF, MINUS_INF, Interval
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, TWO, Term, fresh, num, var

from ..core.search import Search
from ..core.shapes import (
    base_and_exponent,
    collected,
    is_transcendental,
    mapped,
    multiplied_out,
    open_subterms,
    replaced,
    transcendental_parts,
)


def within(term: Term, values: Interval) -> list[Fact]:
    """The facts that put a term in an interval."""
    lo, hi, lo_open, hi_open = values
    low = [Fact(sub(term, num(lo)), ">" if lo_open else ">=")] if lo is not MINUS_INF else []
    return low + ([Fact(sub(num(hi), term), ">" if hi_open else ">=")] if hi is not INF else [])


def by_forgetting(search: Search, goal: Goal) -> Step | None:
    """Drop the variables that only the hypotheses mention, and keep the ranges that they imply."""
    names, where = goal.fact.term.free, region(goal.given)
    own = tuple(fact for fact in goal.given if fact.term.free <= names)
    if all(fact in own or fact.term.free.isdisjoint(names) for fact in goal.given):
        return None
    ranges = (f for x in sorted(names) for f in within(var(x), where.enclose(var(x)).shortened(40)))
    implied = (fact for fact in ranges if not region(own).proves(fact))
    return search.generalizing(goal, Goal(own, goal.fact).assuming(*implied), {})


def by_change_of_variables(search: Search, goal: Goal) -> Step | None:
    """Treat exponentials, logarithms and roots of variables as variables, such as u = e^x."""
    return _in_new_variables(search, goal, relaxing=False)


def by_relaxation(search: Search, goal: Goal) -> Step | None:
    """The same where it takes more variables, and so forgets how they are related."""
    return _in_new_variables(search, goal, relaxing=True)


def _in_new_variables(search: Search, goal: Goal, relaxing: bool) -> Step | None:
    where = region(goal.given)
    term = canonical(goal.fact.term, where)
    degrees: dict[Term, int] = {}
    for part in open_subterms(term):
        base, k = base_and_exponent(part)
        if is_transcendental(base) or (base.op == "var" and 1 < k.q <= 240):
            degrees[base] = lcm(degrees.get(base, 1), int(k.q))
    if not degrees or len(degrees) > 3:
        return None
    general, changes = Goal((), goal.fact), {}
    values: dict[str, Term] = {}
    for base, degree in degrees.items():
        u = fresh("u", goal.free | set(values))
        values[u.name] = power(base, num(fmpq(1, degree)))
        general = general.assuming(*within(u, where.enclose(values[u.name]).shortened(40)))
        changes[base] = power(u, num(degree))
        for part in open_subterms(term):
            if base_and_exponent(part)[0] is base:
                changes[part] = power(u, num(base_and_exponent(part)[1] * degree))
    new = replaced(term, changes)
    if (len(new.free) > len(term.free)) != relaxing:
        return None
    kept = [Fact(replaced(f.term, changes), f.kind) for f in goal.given]
    general = general.assuming(
        *(f for f in kept if f.term.free <= new.free and not transcendental_parts(f.term))
    )
    used = {name: value for name, value in values.items() if name in general.free | new.free}
    return search.generalizing(goal, general.showing(new, goal.fact.kind), used)


def by_reflection(search: Search, goal: Goal) -> Step | None:
    """Write a Gaussian tail with the erfc that is small, so that nothing cancels far out."""
    where = region(goal.given)

    def reflected(part: Term) -> Term:
        if part.op not in ("erf", "erfc"):
            return part
        u, values = part.args[0], where.enclose(part.args[0])
        if values.hi <= 0 and values.lo < -4:
            return (
                sub(apply("erfc", neg(u)), ONE)
                if part.op == "erf"
                else sub(TWO, apply("erfc", neg(u)))
            )
        far = part.op == "erf" and values.lo >= 0 and values.hi > 4
        return sub(ONE, apply("erfc", u)) if far else part

    term = mapped(goal.fact.term, reflected)
    if term is goal.fact.term:
        return None
    is_bounded = all(where.enclose(var(x)).bounded for x in term.free)
    return search.rewriting(goal, term if is_bounded else multiplied_out(term))


def by_logarithms(search: Search, goal: Goal) -> Step | None:
    """a >= b as log(a) >= log(b), when one side holds all the exponentials and powers."""
    term = goal.fact.term

    def grows(factor: Term) -> bool:
        base, k = base_and_exponent(factor)
        if base.op == "erfc":
            return bool(factor.free) and len(addends(term)) == 2
        return bool(factor.free) and (
            base.op == "exp" or k.q > 2 or (base.op == "pow" and is_transcendental(base))
        )

    sides: dict[int, list[tuple[Term, Term]]] = {1: [], -1: [], 0: []}
    for key, c in collected(term, grows).items():
        sign = search.sign(goal, c)
        sides[sign].append((key, mul(num(sign), c)))
    if sides.pop(0) or not all(sides.values()):
        return None
    (key_a, a), (key_b, b) = (
        groups[0] if len(groups) == 1 else (ONE, add(*(mul(*group) for group in groups)))
        for groups in sides.values()
    )
    has_logarithm = any(part.op == "log" for c in (a, b) for part in transcendental_parts(c))
    if (key_a is ONE and key_b is ONE) or (has_logarithm and len(term.free) > 1):
        return None
    u, v = (add(log(c), *map(_logarithm, factors(key))) for key, c in ((key_a, a), (key_b, b)))
    signs = [Fact(a, ">"), Fact(b, ">")]
    return search.having_each(goal, signs, lambda g: search.by(g, "monotone", "exp", u, v))


def by_exponentiating(search: Search, goal: Goal) -> Step | None:
    """A short sum of logarithms, by comparing two products."""
    pairs = [split_coefficient(part) for part in addends(goal.fact.term)]
    scale = lcm(*(int(c.q) for c, _ in pairs))
    if any(part.op != "log" or abs(c * scale) > 6 for c, part in pairs):
        return None
    if any(transcendental_parts(part.args[0]) for _, part in pairs):
        return None
    u, v = (
        mul(*(power(part.args[0], num(abs(c * scale))) for c, part in pairs if c * side > 0))
        for side in (1, -1)
    )
    parts = num(fmpq(1, scale)), sub(log(u), log(v))
    return search.having_each(
        goal,
        [Fact(part.args[0], ">") for _, part in pairs],
        lambda g: search.by(
            g, "product", *parts, then=[lambda h: search.by(h, "monotone", "log", u, v)]
        ),
    )


def _logarithm(factor: Term) -> Term:
    if factor.op == "pow":
        return mul(factor.args[1], _logarithm(factor.args[0]))
    return factor.args[0] if factor.op == "exp" else log(factor)


def by_same_function(search: Search, goal: Goal) -> Step | None:
    """F(u) - F(v), for a monotone F, by comparing u with v."""
    parts = addends(goal.fact.term)
    if len(parts) != 2:
        return None
    (c, first), (d, second) = map(split_coefficient, parts)
    if c != -d or first.op != second.op or first.op not in PRIMITIVES:
        return None
    u, v = (first.args[0], second.args[0])[:: 1 if c > 0 else -1]
    gap = sub(apply(first.op, u), apply(first.op, v))
    compare = lambda g: search.by(g, "monotone", first.op, u, v)  # noqa: E731
    return (
        search.by(goal, "product", num(abs(c)), gap, then=[compare])
        if goal.fact.kind != "="
        else None
    )
