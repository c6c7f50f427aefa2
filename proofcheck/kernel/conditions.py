"""What must hold for a term to have a value, or a derivative."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from flint import fmpq

from .arithmetic import add, neg, sub
from .derivative import derivative
from .errors import Rejected
from .functions import FUNCTIONS, Primitive, Shorthand, apply
from .goals import Fact, Goal, as_fact, integrality
from .intervals import INF, MINUS_INF, Interval
from .terms import BINDERS, ZERO, Term, fresh, memoized, node, num, subterms, var
from .tidy import at, tidy

# Marks a variable that a condition brings out of a binder. No statement, certificate or goal has
# such a name, so nothing else that a condition mentions can be mistaken for one.
INSIDE = " inside"
_NEARBY = num(fmpq(1, 2**64))


class Condition(NamedTuple):
    """`culprit` asks for `goal`. A term has a value where all of its conditions hold."""

    goal: Goal
    culprit: Term
    necessary: bool = True  # the term has no value where the goal fails

    def under(self, *guards: Fact) -> Condition:
        return self._replace(goal=Goal(guards, self.goal.fact).assuming(*self.goal.given))


def goals_for(
    given: tuple[Fact, ...],
    conditions: Iterable[Condition],
    outer: frozenset[str],
    values: Mapping[str, Term] | None = None,
) -> list[Goal]:
    """The goals that establish conditions on the variables `outer`, at `values`, under `given`."""
    values = values or {}
    taken = set(outer).union(*(term.free for term in (*values.values(), *(f.term for f in given))))
    goals = []
    for condition in conditions:
        # A variable from inside a binder must not be mistaken for one that `given` restricts.
        renamed: dict[str, Term] = {}
        for name in sorted(condition.goal.free - outer):
            used = taken.union(*(new.free for new in renamed.values()))
            renamed[name] = fresh(name.replace(INSIDE, "'"), used)
        goal = condition.goal.at({**values, **renamed}) if values or renamed else condition.goal
        goals.append(Goal(given, goal.fact).assuming(*goal.given))
    return list(dict.fromkeys(goals))


def _distinct(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    kept: dict[Goal, Condition] = {}
    for condition in conditions:
        if condition.goal not in kept or condition.necessary > kept[condition.goal].necessary:
            kept[condition.goal] = condition
    return tuple(kept.values())


def _asks(culprit: Term, facts: Iterable[Fact], necessary: bool = True) -> Iterator[Condition]:
    for fact in facts:
        if not (fact.term.op == "num" and fact.term.value > 0 and fact.kind != "="):
            yield Condition(Goal((), fact), culprit, necessary)


def _within(term: Term, domain: Interval, interior: bool = False) -> Iterator[Fact]:
    if domain.lo is not MINUS_INF:
        yield Fact(sub(term, num(domain.lo)), ">" if domain.lo_open or interior else ">=")
    if domain.hi is not INF:
        yield Fact(sub(num(domain.hi), term), ">" if domain.hi_open or interior else ">=")


@memoized
def definedness(term: Term) -> tuple[Condition, ...]:
    """The conditions of an expanded or tidy term, innermost first."""
    return _distinct(_definedness(term))


def _definedness(term: Term) -> Iterator[Condition]:
    op, args = term.op, term.args
    if op == "uncovered":
        yield from _asks(term, [Fact(ZERO, ">")])
    elif op == "provided":
        for asked in args[1:]:
            yield from definedness(asked)
    elif op == "holds":
        *guards, fact = (Fact(tidy(arg.args[0]), arg.name) for arg in args[1:])
        yield Condition(Goal(tuple(guards), fact), args[0], necessary=False)
    elif op == "if":
        yield from definedness(args[0])
        yield from _by_branch(tidy(args[0]), definedness(args[1]), definedness(args[2]))
    elif op in BINDERS:
        for end in args[2:]:
            yield from definedness(end)
        yield from _along(term, definedness(args[0]))
        if op != "integral" or not is_continuous(tidy(args[0]), args[1].name):
            whole = node(op, *map(tidy, args))
            yield from _asks(term, [Fact(whole, "unique" if op == "root" else "integrable")], False)
    else:
        for arg in args:
            yield from definedness(arg)
        yield from _own_conditions(term)


def _own_conditions(term: Term) -> Iterator[Condition]:
    function = FUNCTIONS.get(term.op)
    if isinstance(function, Primitive):
        # loggamma and its derivatives have values left of zero under other conventions.
        yield from _asks(term, _within(tidy(term.args[0]), function.domain), "gamma" not in term.op)
    elif isinstance(function, Shorthand):
        args = [tidy(arg) for arg in term.args]
        yield from _asks(term, map(as_fact, function.needs(*args)))
        yield from _asks(term, map(as_fact, function.covers(*args)), necessary=False)
    elif term.op == "div":
        yield from _asks(term, [Fact(tidy(term.args[1]), "!=")])
    elif term.op == "pow":
        base, exponent = map(tidy, term.args)
        if exponent.op != "num":
            if not (base.op == "num" and base.value > 0):
                yield Condition(Goal((Fact(base, "="),), Fact(exponent, ">=")), term)
                yield Condition(Goal((Fact(neg(base), ">"),), integrality(exponent)), term)
        elif exponent.value.q != 1:
            yield from _asks(term, [Fact(base, ">=" if exponent.value > 0 else ">")])
        elif exponent.value < 0:
            yield from _asks(term, [Fact(base, "!=")])


def _by_branch(
    guard: Term, chosen: Iterable[Condition], other: Iterable[Condition]
) -> Iterator[Condition]:
    yield from (condition.under(Fact(guard, ">=")) for condition in chosen)
    yield from (condition.under(Fact(neg(guard), ">")) for condition in other)


def _along(binder: Term, inner: Iterable[Condition]) -> Iterator[Condition]:
    """Ask for the conditions of a binder's body at every value of its variable."""
    _, bound, *ends = binder.args
    for condition in inner:
        t = fresh(bound.name + INSIDE, condition.goal.free | binder.free)
        moved = Condition(condition.goal.at({bound.name: t}), condition.culprit, necessary=False)
        if not ends:
            yield moved
            continue
        lo, hi = map(tidy, ends)
        kind = ">" if binder.op == "root" else ">="
        yield moved.under(Fact(sub(t, lo), kind), Fact(sub(hi, t), kind))
        if binder.op == "integral":
            yield moved.under(Fact(sub(t, hi), kind), Fact(sub(lo, t), kind))


@memoized
def differentiability(term: Term, x: str) -> tuple[Condition, ...]:
    """Every part of an expanded term is smooth in x, even one that tidying drops.

    Otherwise x + 0*sqrt(-x^2) would have a derivative at the one point where it has a value.
    """
    op, args = term.op, term.args
    if x not in term.free:
        return ()
    inner = [differentiability(arg, x) for arg in args if op != "provided"]
    if op == "if":
        guard = tidy(args[0])
        clear = _asks(term, [Fact(guard, "!=")] if x in guard.free else [], necessary=False)
        inner[1:] = [(*_by_branch(guard, *inner[1:]), *clear)]
    elif op in BINDERS:
        inner[0] = tuple(_along(term, inner[0] if args[1].name != x else ()))
    return _distinct(chain(*inner, smoothness(tidy(term), x)))


@memoized
def smoothness(term: Term, x: str) -> tuple[Condition, ...]:
    """What a tidy term needs, beyond having a value, to be analytic in x near a point."""
    return _distinct(_smoothness(term, x)) if x in term.free else ()


def _smoothness(term: Term, x: str) -> Iterator[Condition]:
    op, args = term.op, term.args
    if op == "if":
        yield from smoothness(args[0], x)
        yield from _by_branch(args[0], smoothness(args[1], x), smoothness(args[2], x))
    elif op in ("integral", "expect"):
        body, bound, *ends = args
        for end in ends:
            yield from smoothness(end, x)
        moving = [bound.name] if any(x in end.free for end in ends) else []
        for name in [x, *moving]:
            yield from _along(term, smoothness(body, name))
        if not is_continuous(body, bound.name):
            raise Rejected("a piecewise integrand is not differentiated")
        if op == "expect":
            yield _dominated(term, x)
    else:
        for arg in args:
            yield from smoothness(arg, x)
    yield from _asks(term, _away_from_corners(term, x), necessary=False)


def _dominated(mean: Term, x: str) -> Condition:
    """The derivative is integrable all around x, not only at it.

    A proof of that is a finite tree whose leaves bound the integrand, so one bound serves for all.
    """
    h = fresh(x + INSIDE, mean.free)
    shifted = at(derivative(mean, x), {x: add(var(x), h)})
    nearby = Fact(add(_NEARBY, h), ">="), Fact(sub(_NEARBY, h), ">=")
    return Condition(Goal(nearby, Fact(shifted, "integrable")), mean, necessary=False)


def _away_from_corners(term: Term, x: str) -> Iterator[Fact]:
    op, args = term.op, term.args
    if isinstance(function := FUNCTIONS.get(op), Primitive):
        yield from _within(args[0], function.domain, interior=True)
    elif op == "pow" and not (args[1].op == "num" and args[1].value.q == 1):
        yield Fact(args[0], ">")
    elif op == "abs" or (op == "if" and x in args[0].free):
        yield Fact(args[0], "!=")
    elif op in ("min", "max"):
        yield Fact(sub(*args), "!=")
    elif op == "floor":
        yield Fact(sub(args[0], apply("floor", args[0])), "!=")


def is_continuous(term: Term, x: str) -> bool:
    """Whether a tidy term is continuous in x on any interval where it has a value."""
    return not any(_may_jump(part) for part in subterms(term) if x in part.free)


def _may_jump(term: Term) -> bool:
    if term.op == "pow":  # 0^y jumps at y = 0
        base, exponent = term.args
        return bool(exponent.free) and not (base.op == "num" and base.value > 0)
    # Integrals are continuous where they are dominated, which only `smoothness` asks for.
    return term.op in ("floor", "if", "expect", "integral")
