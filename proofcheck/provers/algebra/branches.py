"""Splitting on abs, min, max, floor and piecewise cases."""

from __future__ import annotations

from functools import partial

from proofcheck.kernel.arithmetic import mul, neg, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.errors import Empty
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import normal_form
from proofcheck.kernel.region import Region, region
from proofcheck.kernel.terms import ONE, Term, fresh, num

from ..core.search import Search
from ..core.shapes import mapped, open_subterms, replaced, size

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


def _settled(part: Term, where: Region) -> Term:
    if part.op in _CHOOSING:
        guard, chosen, other = _branches(part)
        signs = where.enclose(guard)
        if signs.lo >= 0 or signs.negative or (signs.hi <= 0 and part.op != "if"):
            return chosen if signs.lo >= 0 else other
    if part.op == "floor":
        values = where.enclose(part)
        return (
            num(values.lo)
            if values.lo == values.hi
            else part.args[0]
            if where.is_integer(part.args[0])
            else part
        )
    return part


def settled(term: Term, where: Region) -> Term:
    """The term without the branches that the region rules out."""
    return mapped(term, lambda part: _settled_if_possible(part, where))


def by_settled_branches(search: Search, goal: Goal) -> Step | None:
    plainer = settled(goal.fact.term, region(goal.given))
    return search.rewriting(goal, plainer) if plainer is not goal.fact.term else None


def _settled_if_possible(part: Term, where: Region) -> Term:
    try:
        return _settled(part, where)
    except Empty:  # inside a case that is never reached
        return part


def by_branches(search: Search, goal: Goal) -> Step | None:
    term, kind = goal.fact
    where = region(goal.given)
    parts = [part for part in open_subterms(term) if part.op in _CHOOSING and part.free]
    # The guard of an outer case may be what gives an inner one its value.
    part = min(
        parts,
        key=lambda part: (0, -part.depth) if part.op == "if" else (1, size(part)),
        default=None,
    )
    if part is None or _settled_if_possible(part, where) is not part:
        return None
    guard, *values = _branches(part)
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
