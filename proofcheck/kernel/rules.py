"""The rules. Each takes a goal and returns goals that together imply it, or raises `Rejected`.

A goal asks nothing where its own term has no value. So a rule may use the goal's subterms freely,
but must show that any term it brings in has a value.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from flint import fmpq

from .arguments import cleaned, fit
from .arithmetic import add, mul, neg, sub
from .asymptotics import Asymptotics, approaching
from .bernstein import bernstein
from .certificate import Step
from .conditions import Condition, definedness, goals_for, is_continuous, smoothness
from .derivative import derivative
from .errors import Rejected
from .functions import PRIMITIVES, apply
from .goals import SIGNS, Fact, Goal
from .moments import Monomials, closed_mean
from .normal import require_equal
from .region import BITS, region
from .statement import Statement
from .subdivision import subdivide
from .terms import ZERO, Term, fresh, node, num, var
from .tidy import at

Values = tuple[tuple[str, Term], ...]


def _require(condition: bool, reason: str) -> None:
    if not condition:
        raise Rejected(reason)


def _defined(goal: Goal, *terms: Term) -> list[Goal]:
    """That the terms have values, apart from what the goal's own terms already need."""

    def asked(term: Term) -> dict[tuple[Goal, frozenset[str]], Condition]:
        return {(c.goal, c.goal.free - term.free): c for c in definedness(term)}

    # A goal that says a root or an integral has a value must not assume that it has one.
    own = (fact for fact in (goal.fact, *goal.given) if fact.kind in SIGNS)
    known = {key for fact in own for key in asked(fact.term)}
    goals = []
    for term in terms:
        goals += goals_for(
            goal.given, (c for k, c in asked(term).items() if k not in known), term.free
        )
    return list(dict.fromkeys(goals))


def _same(goal: Goal, term: Term) -> None:
    _require(goal.fact.kind in SIGNS, "the goal is not a comparison")
    require_equal(goal.fact.term, term, region(goal.given))


def enclosure(goal: Goal, bits: int = BITS) -> list[Goal]:
    """Interval arithmetic shows the fact, or shows that the hypotheses cannot hold."""
    _require(region(goal.given, bits).proves(goal.fact), "the enclosure does not show the sign")
    return []


def identity(goal: Goal) -> list[Goal]:
    """The term is zero in normal form."""
    _require(goal.fact.kind in (">=", "="), "zero does not satisfy a strict relation")
    _same(goal, ZERO)
    return []


def total(goal: Goal, *parts: Term) -> list[Goal]:
    """The term is a sum of parts that are all zero, or all >= 0 with the first > 0 if need be."""
    kind = goal.fact.kind
    _require(bool(parts) and kind != "!=", "a sum of non-zero parts can be zero")
    _same(goal, add(*parts))
    rest = (goal.showing(part, "=" if kind == "=" else ">=") for part in parts[1:])
    return [*_defined(goal, *parts), goal.showing(parts[0], kind), *rest]


def product(goal: Goal, *factors: Term) -> list[Goal]:
    """The term is a product of factors that all satisfy the relation; for "=", the first does."""
    kind = goal.fact.kind
    _require(bool(factors), "a product needs a factor")
    _same(goal, mul(*factors))
    signed = factors[:1] if kind == "=" else factors
    return [*_defined(goal, *factors), *(goal.showing(factor, kind) for factor in signed)]


def split(goal: Goal, fact: Fact) -> list[Goal]:
    """A fact that has a value is true or false."""
    return [*_defined(goal, fact.term), goal.assuming(fact), goal.assuming(fact.opposite())]


def have(goal: Goal, fact: Fact) -> list[Goal]:
    """A fact that has been proved may be assumed."""
    return [*_defined(goal, fact.term), Goal(goal.given, fact), goal.assuming(fact)]


def replace(goal: Goal, x: str, value: Term) -> list[Goal]:
    """A variable that equals a term may be replaced by it."""
    return [*_defined(goal, value), goal.showing(sub(var(x), value), "="), goal.at({x: value})]


def lemma(goal: Goal, given: tuple[Fact, ...], fact: Fact, values: Values) -> list[Goal]:
    """A more general goal holds at any values of its variables: a change of variables."""
    general = Goal(given, fact)
    conditions = [c for f in (*given, fact) for c in definedness(f.term)]
    defined = goals_for(goal.given, conditions, general.free, dict(values))
    return [general, *defined, *_instance(goal, general, dict(values))]


def premise(goal: Goal, statement: Statement, part: int, values: Values) -> list[Goal]:
    """A statement established elsewhere holds, with values, wherever its hypotheses do."""
    _require(not statement.has_constant and not statement.large, "a premise must be explicit")
    chosen = statement.parts[part]
    general = Goal((*statement.facts, *chosen.extra), chosen.fact)
    conditions = [c for hypothesis in statement.hypotheses for c in hypothesis.conditions]
    outer = frozenset(statement.variables)
    copies = [{}, *({x: y} for x, y in chosen.copies)]
    moved = [{**dict(values), **{x: at(y, dict(values)) for x, y in c.items()}} for c in copies]
    defined = [g for there in moved for g in goals_for(goal.given, conditions, outer, there)]
    return [*defined, *_instance(goal, general, dict(values))]


def _instance(goal: Goal, general: Goal, values: Mapping[str, Term]) -> list[Goal]:
    hypotheses = [Goal(goal.given, fact.at(values)) for fact in general.given]
    return [*_defined(goal, *values.values()), *hypotheses, goal.assuming(general.fact.at(values))]


def monotone(goal: Goal, name: str, u: Term, v: Term) -> list[Goal]:
    """The term is F(u) - F(v) for a strictly monotone F, so it has the sign of +-(u - v)."""
    function = PRIMITIVES[name]
    _require(function.valley is None and function.phase is None, f"{name} is not monotone")
    _same(goal, sub(apply(name, u), apply(name, v)))
    gap = sub(v, u) if function.falling else sub(u, v)
    return [*_defined(goal, node(name, u), node(name, v)), goal.showing(gap, goal.fact.kind)]


def bracket(goal: Goal, name: str, u: Term) -> list[Goal]:
    """Wherever F(u) has a value, it lies strictly between the bounds that are known for F."""
    between = PRIMITIVES[name].between
    if between is None:
        raise Rejected(f"no bounds are known for {name}")
    (lower, upper), value = between(u), apply(name, u)
    bounds = Fact(sub(value, lower), ">"), Fact(sub(upper, value), ">")
    return [*_defined(goal, node(name, u)), goal.assuming(*bounds)]


def bound_direction(fact: Fact, x: str) -> int:
    """1 if the fact is a lower bound on x, -1 if an upper bound, and otherwise 0."""
    if fact.kind not in (">=", ">"):
        return 0
    rate = sub(at(fact.term, {x: num(1)}), at(fact.term, {x: ZERO}))
    linear = rate.op == "num" and x not in sub(fact.term, mul(rate, var(x))).free
    return (1 if rate.value > 0 else -1) if linear and rate is not ZERO else 0


def slope(goal: Goal, x: str, start: Term | str, side: int, steep: int, order: int) -> list[Goal]:
    """The term is >= 0 at a start, and does not fall as x moves away from it to one side.

    The start is a term, or "infinity". With `order` > 0 its value there is a limit. A strict
    inequality comes from a strictly rising term if `steep`, and otherwise from the start.
    """
    f, kind = goal.fact
    end = start if isinstance(start, Term) else None
    _require(kind in (">=", ">", "=") and side in (1, -1), "no slope argument for this goal")
    _require(order > 0 if end is None else x not in end.free, "the start must be a point")
    _require(not steep or kind == ">", "only a strict inequality needs a steep slope")
    # Whatever does not mention x, or bounds it on the far side, holds all the way from the start.
    others = tuple(fact for fact in goal.given if x not in fact.term.free)
    far = tuple(
        fact for fact in goal.given if fact not in others and bound_direction(fact, x) == -side
    )
    goals, way = [], others + far
    if end is not None:
        distance = mul(num(side), sub(var(x), end))
        goals += [*_defined(goal, end), goal.showing(distance, ">" if steep or order else ">=")]
        way += (Fact(distance, ">"),)
        others += tuple(fact.at({x: end}) for fact in far)
    goals += goals_for(way, (*definedness(f), *smoothness(f, x)), f.free)
    rising = "=" if kind == "=" else ">" if steep else ">="
    goals.append(Goal(way, Fact(mul(num(side), derivative(f, x)), rising)))
    if order:
        limit = Asymptotics(x, region(others), order).limit(approaching(f, x, end, side))
        _require(isinstance(limit, Term) or (limit > 0 and kind != "="), "the limit is too small")
        first = limit if isinstance(limit, Term) else num(1)
    else:
        assert end is not None
        needed = (*definedness(f), *(() if is_continuous(f, x) else smoothness(f, x)))
        goals += goals_for(others, needed, f.free, {x: end})
        first = at(f, {x: end})
    return [*goals, Goal(others, Fact(first, ">=" if steep else kind))]


def isolate(goal: Goal, a: fmpq, b: fmpq, sign: int) -> list[Goal]:
    """An equation is negative up to a, rises on [a, b], and is positive from b: one root."""
    root = goal.fact.term
    _require(goal.fact.kind == "unique" and root.op == "root", "the goal is not about a root")
    _require(a < b and sign in (1, -1), "not a bracket with a sign")
    body, bound, lo, hi = root.args
    x = fresh(bound.name, goal.free)
    f = mul(num(sign), at(body, {bound.name: x}))
    left = goal.assuming(Fact(sub(x, lo), ">"), Fact(sub(num(a), x), ">="))
    middle = goal.assuming(Fact(sub(x, num(a)), ">="), Fact(sub(num(b), x), ">="))
    right = goal.assuming(Fact(sub(x, num(b)), ">="), Fact(sub(hi, x), ">"))
    return [
        goal.showing(sub(num(a), lo), ">"),
        goal.showing(sub(hi, num(b)), ">"),
        *goals_for(middle.given, smoothness(f, x.name), f.free),
        left.showing(neg(f), ">"),
        middle.showing(derivative(f, x.name), ">"),
        right.showing(f, ">"),
    ]


def solves(goal: Goal, root: Term) -> list[Goal]:
    """A root satisfies its equation."""
    _require(root.op == "root", "not a root")
    equation = Fact(at(root.args[0], {root.args[1].name: root}), "=")
    return [*_defined(goal, root), goal.assuming(equation)]


def moments(goal: Goal, mean: Term, monomials: Monomials) -> list[Goal]:
    """The Gaussian mean of a sum of c * z^k * exp(a*z) has a closed form."""
    _require(mean.op == "expect", "not a Gaussian mean")
    value = closed_mean(mean, monomials)
    parts = [term for c, _, a in monomials for term in (c, a)]
    if goal.fact == Fact(mean, "integrable"):
        # Then one bound serves for all nearby parameters, which a derivative of a mean relies on.
        tame = (not definedness(t) and all(is_continuous(t, x) for x in t.free) for t in parts)
        _require(all(tame), "a coefficient may be unbounded")
        # The normal form would hide a pole of the body, where the undifferentiated one may jump.
        return [needed for needed in _defined(goal, mean) if needed.fact != goal.fact]
    return [*_defined(goal, mean, *parts), goal.assuming(Fact(sub(mean, value), "="))]


RULES: dict[str, Callable[..., list[Goal]]] = {
    rule.__name__: rule
    for rule in (
        enclosure, identity, total, product, split, have, replace, lemma, premise, monotone,
        bracket, slope, isolate, solves, moments, subdivide, bernstein,
    )
}  # fmt: skip


def subgoals(goal: Goal, rule: str, args: Sequence[Any]) -> list[Goal]:
    return RULES[rule](goal, *map(cleaned, args))


def check(goal: Goal, proof: Step) -> None:
    pending = [(goal, proof)]
    while pending:
        goal, step = pending.pop()
        _require(step.rule in RULES and fit(RULES[step.rule], step.args), "a step is malformed")
        goals = subgoals(goal, step.rule, step.args)
        _require(len(goals) == len(step.children), f"the wrong number of steps under {step.rule}")
        pending += zip(goals, step.children, strict=True)
