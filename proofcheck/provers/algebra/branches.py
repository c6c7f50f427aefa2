"""Splitting on abs, min, max, floor and piecewise cases."""

from __future__ import annotations

from functools import cache, partial

from proofcheck.kernel.arithmetic import mul, neg, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import normal_form
from proofcheck.kernel.region import Region, region
from proofcheck.kernel.terms import BINDERS, ONE, Term, fresh, num
from proofcheck.kernel.tidy import rebuild

from ..core.search import Search
from ..core.shapes import open_subterms, replaced, size

_CHOOSING = ("abs", "min", "max", "if")
_MAX_STEPS = 8


def _branches(term: Term) -> tuple[Term, Term, Term]:
    """(guard, value where guard >= 0, value elsewhere)."""
    a = term.args[0]
    if term.op == "abs":
        return a, a, neg(a)
    if term.op == "if":
        return a, term.args[1], term.args[2]
    b = term.args[1]
    return (sub(b, a) if term.op == "min" else sub(a, b)), a, b


def settled(term: Term, where: Region) -> Term:
    """The term without the branches that the region rules out."""

    @cache
    def walk(part: Term) -> Term:
        if part.op == "if":  # the normal form does not look inside cases that stay open
            signs = where.enclose(part.args[0]).meet(where.enclose(walk(part.args[0])))
            is_open = signs.lo < 0 and not signs.negative
            return part if is_open else walk(part.args[1 if signs.lo >= 0 else 2])
        if part.op in BINDERS or not part.args:
            return part
        args = tuple(map(walk, part.args))
        return _settled(part if args == part.args else rebuild(part.op, *args), where)

    return walk(term)


def _settled(part: Term, where: Region) -> Term:
    if part.op in ("abs", "min", "max"):
        guard, chosen, other = _branches(part)
        signs = where.enclose(guard)
        return chosen if signs.lo >= 0 else other if signs.hi <= 0 else part
    if part.op == "floor":
        if (values := where.enclose(part)).lo == values.hi:
            return num(values.lo)
        return part.args[0] if where.is_integer(part.args[0]) else part
    return part


def by_settled_branches(search: Search, goal: Goal) -> Step | None:
    plainer = settled(goal.fact.term, region(goal.given))
    return search.rewriting(goal, plainer) if plainer is not goal.fact.term else None


def _first_choice(term: Term) -> Term | None:
    """An outer case comes first, as its guard may be what gives an inner one its value."""
    parts = [part for part in open_subterms(term) if part.op in _CHOOSING and part.free]
    if not (cases := [part for part in parts if part.op == "if"]):
        return min(parts, key=size, default=None)
    return max(cases, key=lambda case: case.depth)


def by_branches(search: Search, goal: Goal) -> Step | None:
    term, kind = goal.fact
    where = region(goal.given)
    if (part := _first_choice(term)) is None or settled(term, where) is not term:
        return None
    guard, *values = _branches(part)
    if part.op == "if" and (inner := _first_choice(guard)) and inner.op == "abs":
        # |x| <= 1 is better asked as x <= 1 and as -x <= 1, which bound the variable.
        for form in (replaced(guard, {inner: value}) for value in _branches(inner)[1:]):
            if (signs := where.enclose(form)).lo < 0 and not signs.negative:
                return search.by(goal, "split", Fact(form, ">="))
    if sign := search.sign(goal, guard):
        known = Fact(mul(num(sign), guard), ">" if part.op == "if" and sign < 0 else ">=")
        if proof := search.having(goal, [known], search.solve):
            return proof
    cases = [Fact(replaced(term, {part: value}), kind) for value in values]
    if kind in (">=", ">") and not any(search.probes(goal).against(case) for case in cases):
        # Both forms hold everywhere, so no awkward side condition is needed.
        finish = [partial(search.rewriting, term=case.term) for case in cases]
        either = lambda g: search.by(g, "split", Fact(guard, ">="), then=finish)  # noqa: E731
        if proof := search.having_each(goal, cases, either):
            return proof
    return search.by(goal, "split", Fact(_simplest_factor(goal, guard), ">="))


def _simplest_factor(goal: Goal, guard: Term) -> Term:
    where = region(goal.given)
    form = normal_form(guard, where)
    pieces = [form.spell(f) for f, e in form.factored(form.value)[1] if e % 2]
    changing = [piece for piece in pieces if where.enclose(piece).lo < 0 < where.enclose(piece).hi]
    return min(changing, key=lambda piece: piece.depth) if changing and len(pieces) > 1 else guard


def by_floor(search: Search, goal: Goal) -> Step | None:
    where = region(goal.given)
    for part in (
        part for part in open_subterms(goal.fact.term) if part.op == "floor" and part.free
    ):
        values, u = where.enclose(part), part.args[0]
        if values.bounded and 0 < values.hi - values.lo <= search.budget(_MAX_STEPS):
            middle = num(((values.lo + values.hi) / 2).floor() + 1)
            return search.by(goal, "split", Fact(sub(u, middle), ">="))
        rest = fresh("fraction", goal.free)
        general = Goal(
            goal.given, Fact(replaced(goal.fact.term, {part: sub(u, rest)}), goal.fact.kind)
        )
        general = general.assuming(Fact(rest, ">="), Fact(sub(ONE, rest), ">"))
        return search.generalizing(goal, general, {rest.name: sub(u, part)})
    return None
