"""Getting a function out of the way through its inverse or through known bounds on it."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.arithmetic import add, addends, div, factors, mul, power, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.functions import PRIMITIVES, apply
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, ZERO, Term, fresh, num

from ..core import probes
from ..core.chart import as_linear
from ..core.numbers import exact, readable
from ..core.search import Search, Solver
from ..core.shapes import open_subterms, replaced, transcendental_parts, with_joined_exponentials
from .substitutions import within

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


def by_quantile(search: Search, goal: Goal) -> Step | None:
    """Work in u = erfinv(x) if u is unbounded, since tails are known only in terms of u."""
    where = region(goal.given)
    quantiles = [
        part for part in open_subterms(goal.fact.term) if part.op == "erfinv" and part.free
    ]
    if len(quantiles) != 1 or where.enclose(quantiles[0]).bounded:
        return None
    return substituting(search, goal, "u", quantiles[0], search.solve)


def by_common_argument(search: Search, goal: Goal) -> Step | None:
    """Work in one variable, if all of them enter through the same sum, such as x + y."""
    term = goal.fact.term
    sums = (part for part in open_subterms(term) if part.op == "add" and part.free == term.free)
    line = next(sums, None) if len(term.free) > 1 else None
    if line is None or not all(as_linear(line, x) for x in term.free):
        return None
    x, *others = sorted(term.free)
    for y in others:
        across = sub(*(mul(derivative(term, a), derivative(line, b)) for a, b in ((x, y), (y, x))))
        if any(probes.sign(value) for _, value in search.probes(goal).values(across)):
            return None
    return substituting(search, goal, "u", line, search.solve)


def by_known_bounds(search: Search, goal: Goal) -> Step | None:
    """Replace a function, such as loggamma, by the known bound that makes the term less."""
    term = goal.fact.term
    for part in transcendental_parts(term):
        function, y = PRIMITIVES.get(part.op), fresh("y", goal.free)
        line = as_linear(replaced(term, {part: y}), y.name)
        if function and function.between and line and (side := search.sign(goal, line[0])):
            bound = function.between(part.args[0])[side < 0]
            gap = mul(num(side), sub(part, bound))
            parts = add(mul(line[0], bound), line[1]), mul(num(side), line[0], gap)
            total = partial(_by_either_first, search, parts)
            return search.by(goal, "bracket", part.op, part.args[0], then=[total])
    return None


def _by_either_first(search: Search, parts: tuple[Term, Term], goal: Goal) -> Step | None:
    """A strict inequality may come from either part."""
    return search.by(goal, "total", *parts) or search.by(goal, "total", *parts[::-1])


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
    simpler = with_joined_exponentials(canonical(general.fact.term, region(general.given)))
    return search.generalizing(
        goal, general, {u.name: value}, lambda g: search.rewriting(g, simpler, then)
    )
