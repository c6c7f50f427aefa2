"""Changes of variable, and taking logarithms of both sides."""

from __future__ import annotations

from math import lcm

from flint import fmpq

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
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.functions import PRIMITIVES, apply, log
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import INF, MINUS_INF, Interval
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, TWO, ZERO, Term, fresh, num

from . import probes
from .numbers import exact, readable
from .search import Search, Solver
from .shapes import (
    base_and_exponent,
    collected,
    is_transcendental,
    mapped,
    multiplied_out,
    open_subterms,
    replaced,
    transcendental_parts,
)

_INVERSES = {
    "exp": "log",
    "log": "exp",
    "tanh": "atanh",
    "atanh": "tanh",
    "atan": "tan",
    "erfinv": "erf",
    "erf": "erfinv",
    "asin": "sin",
    "acos": "cos",
}


def within(term: Term, values: Interval) -> list[Fact]:
    """The facts that put a term in an interval."""
    lo, hi, lo_open, hi_open = values
    low = [Fact(sub(term, num(lo)), ">" if lo_open else ">=")] if lo is not MINUS_INF else []
    return low + ([Fact(sub(num(hi), term), ">" if hi_open else ">=")] if hi is not INF else [])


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
    general, values, changes = Goal((), goal.fact), {}, {}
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
    return None if term is goal.fact.term else search.rewriting(goal, multiplied_out(term))


def by_logarithms(search: Search, goal: Goal) -> Step | None:
    """a >= b as log(a) >= log(b), when one side holds all the exponentials and powers."""
    term, kind = goal.fact

    def grows(factor: Term) -> bool:
        base, k = base_and_exponent(factor)
        return bool(factor.free) and (
            base.op == "exp" or k.q > 2 or (base.op == "pow" and is_transcendental(base))
        )

    groups = collected(term, grows)
    if kind == "!=" or len(groups) != 2:
        return None
    (key_a, a), (key_b, b) = groups.items()
    if search.sign(goal, a) < 0:
        (key_a, a), (key_b, b) = (key_b, b), (key_a, a)
    if search.sign(goal, a) <= 0 or search.sign(goal, b) >= 0:
        return None
    signs = [Fact(c, ">") for c in (a, neg(b))]
    u, v = (add(log(c), *map(_logarithm, factors(key))) for key, c in ((key_a, a), (key_b, neg(b))))
    return search.having(goal, signs, lambda g: search.by(g, "monotone", "exp", u, v))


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


def by_inner_bound(search: Search, goal: Goal) -> Step | None:
    """c*F(u) + d, for a monotone F, through a rational bound on u."""
    moving = [part for part in addends(goal.fact.term) if part.free]
    outer = [part for part in factors(moving[0]) if part.free]
    if len(moving) > 1 or len(outer) > 1 or outer[0].op not in _INVERSES:
        return None
    u, y = outer[0].args[0], fresh("y", goal.free)
    line = replaced(goal.fact.term, {u: y})
    if u.op == "var" or line.free != y.free or not (edge := inverse(line, y.name, ZERO)):
        return None
    value = probes.value(edge, {})
    side = probes.sign(probes.value(derivative(line, y.name), {y.name: value}))
    if not side:
        return None
    step = side * (abs(exact(value)) + 1) / 10**13
    level = readable(*sorted((exact(value) + step, exact(value) + 10 * step)))
    return search.having(goal, [Fact(mul(num(side), sub(u, num(level))), ">=")], search.enclosing)


def inverse(value: Term, x: str, result: Term) -> Term | None:
    """x in terms of `result` = value, if x occurs once and each step can be undone."""
    if value.op == "var":
        return result
    holders = [arg for arg in value.args if x in arg.free]
    rest = [arg for arg in value.args if x not in arg.free]
    if len(holders) != 1:
        return None
    if value.op in ("add", "mul"):
        return inverse(
            holders[0], x, sub(result, add(*rest)) if value.op == "add" else div(result, mul(*rest))
        )
    if value.op == "pow" and holders[0] is value.args[0]:
        return inverse(holders[0], x, power(result, div(ONE, rest[0])))
    return (
        inverse(holders[0], x, apply(_INVERSES[value.op], result))
        if value.op in _INVERSES
        else None
    )


def substituting(search: Search, goal: Goal, name: str, value: Term, then: Solver) -> Step | None:
    """Work in a new variable that stands for `value`."""
    u, where = fresh(name, goal.free), region(goal.given)
    bounds = within(u, where.enclose(value).shortened(40))
    general = Goal(goal.given, Fact(replaced(goal.fact.term, {value: u}), goal.fact.kind))
    for x in sorted(value.free):
        if (old := inverse(value, x, u)) is not None:
            general = general.at({x: old})
            break
    general = Goal(tuple(bounds), general.fact).assuming(*general.given)
    simpler = canonical(general.fact.term, region(general.given))
    return search.generalizing(
        goal, general, {u.name: value}, lambda g: search.rewriting(g, simpler, then)
    )
