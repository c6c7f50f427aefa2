"""Equations, as goals and as hypotheses, and goals that are not inequalities."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.arithmetic import add, div, mul, neg, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ZERO, Term, fresh, num, var

from ..core.chart import as_linear, choices, side_conditions, solved
from ..core.search import Search, Solver
from ..core.shapes import replaced, size


def by_identity(search: Search, goal: Goal) -> Step | None:
    term, kind = goal.fact
    plausible = kind == "=" or (kind == ">=" and not search.probes(goal).sign(term))
    return search.by(goal, "identity") if plausible else None


def by_elimination(search: Search, goal: Goal) -> Step | None:
    """Replace a variable that the hypotheses determine, or go through its few values."""
    where = region(goal.given)
    for x in sorted(goal.fact.term.free):
        if (values := where.enclose(var(x))).lo == values.hi:
            return search.by(goal, "replace", x, num(values.lo))
    for fact in (fact for fact in goal.given if fact.kind == "="):
        for x in sorted(fact.term.free & goal.free, reverse=True):
            line, options = as_linear(fact.term, x), choices(fact, x)
            if line and (value := solved(fact.term, x)) and where.proves(Fact(line[0], "!=")):
                equal = lambda g: search.rewriting(g, div(fact.term, line[0]))  # noqa: B023, E731
                return search.by(goal, "replace", x, value, then=[equal, search.solve])
            unsettled = [v for v in options if not where.proves(Fact(sub(var(x), v), "!="))]
            if len(options) > 1 and unsettled and x in goal.fact.term.free:
                return search.by(goal, "split", Fact(sub(var(x), unsettled[0]), "="))
    return None


def with_equal_part(
    search: Search, goal: Goal, part: Term, value: Term, equality: Solver
) -> Step | None:
    """Prove the goal with a value in the place of a part. `equality` shows part - value = 0."""
    term, kind = goal.fact
    y, rest = fresh("y", goal.free), Fact(replaced(term, {part: value}), kind)
    # With the part as a variable, the equation becomes a substitution.
    general = Goal((Fact(sub(y, value), "="), rest), Fact(replaced(term, {part: y}), kind))
    finish = partial(search.generalizing, general=general, values={y.name: part})
    equal = Fact(sub(part, value), "=")
    return search.having(
        goal, [rest], lambda g: search.by(g, "have", equal, then=[equality, finish])
    )


def by_two_sides(search: Search, goal: Goal) -> Step | None:
    """Non-zero because of its sign; zero because it is both >= 0 and <= 0."""
    term, kind = goal.fact
    if kind == "!=":
        if sign := search.sign(goal, term):
            return search.having(goal, [Fact(mul(num(sign), term), ">")], search.solve)
        for fact in (f for f in goal.given if f.kind == "!=" and f.term.free & term.free):
            if not search.sign(goal, fact.term):
                return search.by(goal, "split", Fact(fact.term, ">="))
    if kind == "=" and term.free:
        return search.having(goal, [Fact(term, ">="), Fact(neg(term), ">=")], search.solve)
    return None


def by_multiple_of_hypothesis(search: Search, goal: Goal) -> Step | None:
    """The term is a hypothesis times something of an evident sign."""
    term, kind = goal.fact
    where = region(goal.given)
    for fact in side_conditions(goal.given) if kind != "!=" else ():
        if fact.term.free <= term.free and canonical(fact.term, where) is not ZERO:
            search.tick(3 * size(term))
            ratio = canonical(div(term, fact.term), where)
            fits = ratio.op == "num" or (kind != "=" and where.enclose(ratio).positive)
            if fits and (proof := search.rewriting(goal, mul(ratio, fact.term), search.enclosing)):
                return proof
    return None


def by_hypotheses(search: Search, goal: Goal) -> Step | None:
    """Take away the hypotheses that relate several things."""
    term, kind = goal.fact
    joint = side_conditions(goal.given)
    usable = [fact.term for fact in joint if fact.kind != "=" and fact.term.free & term.free]
    for parts in ([usable] if len(usable) > 1 else []) + [[part] for part in usable[-3:]]:
        rest = sub(term, add(*parts))
        if (
            kind in (">=", ">")
            and search.probes(goal).sign(rest) >= 0
            and ("taken", goal.given, *parts) not in search.memory
        ):
            search.memory["taken", goal.given, *parts] = True
            try:
                if proof := search.by(goal, "total", rest, *parts):
                    return proof
            finally:
                del search.memory["taken", goal.given, *parts]
    return None


def by_contradiction(search: Search, goal: Goal) -> Step | None:
    """Where no point of the domain turns up, try to show that there is none."""
    if not goal.given or search.probes(goal).points or search.memory.get("denying"):
        return None
    search.memory["denying"] = True
    try:
        for fact in reversed(goal.given[-4:]):
            others = Goal(tuple(other for other in goal.given if other != fact), fact.opposite())
            if proof := search.generalizing(goal.showing(*others.fact), others, {}):
                return search.by(goal, "have", others.fact, then=[lambda _: proof, search.solve])
    finally:
        search.memory["denying"] = False
    return None
