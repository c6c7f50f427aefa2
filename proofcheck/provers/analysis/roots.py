"""Existence and uniqueness of constants defined as roots."""

from __future__ import annotations

from functools import partial
from itertools import pairwise

from flint import arb, fmpq

from proofcheck.errors import InputError
from proofcheck.kernel.arithmetic import mul, sub
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.conditions import is_continuous
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.region import enclose
from proofcheck.kernel.roots import inner_points
from proofcheck.kernel.terms import Term, num

from ..algebra.equations import with_equal_part
from ..core import probes
from ..core.chart import solved
from ..core.numbers import readable
from ..core.search import Search
from ..core.shapes import open_subterms, replaced

_SAMPLES = 90


def by_isolation(search: Search, goal: Goal) -> Step | None:
    root, kind = goal.fact
    if kind != "unique":
        return None
    body, x, lo, hi = root.args
    left, right = enclose(lo).hi, enclose(hi).lo
    if left >= right:
        raise InputError("the bracket of a root is empty: its lower end must come first")
    count = 7 if probes.has_integral(body) and not search.effort else _SAMPLES
    points = sorted(t for t, _ in zip(inner_points(left, right), range(count), strict=False))
    signs = [(t, s) for t in points if (s := probes.sign(probes.value(body, {x.name: arb(t)})))]
    changes = [(a, b, sign) for (a, before), (b, sign) in pairwise(signs) if before != sign]
    bracket = f"between {float(left):.6g} and {float(right):.6g}"
    if len(changes) > 1 and is_continuous(body, x.name):
        places = " and ".join(f"{float((a + b) / 2):.3g}" for a, b, _ in changes[:2])
        problem = f"the equation of a root changes sign more than once {bracket}, near {places}"
        raise InputError(f"{problem}; narrow the bracket")
    if not changes:
        if search.solve(Goal((Fact(sub(x, lo), ">"), Fact(sub(hi, x), ">")), Fact(body, "!="))):
            raise InputError(f"the equation of a root has no solution strictly {bracket}")
        return None
    sign = changes[0][2]
    attempts = (search.by(goal, "isolate", *ends, sign) for ends in _brackets(root, left, right))
    return next(filter(None, attempts), None)


def by_uniqueness(search: Search, goal: Goal) -> Step | None:
    """A root equals a closed form that solves its equation, as that has a slope between them."""
    term, kind = goal.fact
    roots = [part for part in open_subterms(term) if part.op == "root"]
    if kind != "=" or term.free or len(roots) != 1:
        return None
    (root,), x = roots, roots[0].args[1]
    if (value := solved(replaced(term, {root: x}), x.name)) is None:
        return None
    body, around = root.args[0], enclose(root, 64).shortened(40)
    rising = probes.sign(probes.value(derivative(body, x.name), {x.name: around.ball()}))
    near = Fact(sub(x, num(around.lo)), ">="), Fact(sub(num(around.hi), x), ">=")
    general = Goal((*near, Fact(body, "=")), Fact(sub(x, value), "="))

    def impossible(side: int, case: Goal) -> Step | None:
        slope = lambda g: search.by(g, "slope", x.name, value, side, 1, 0)  # noqa: E731
        nonzero = Fact(mul(num(side * rising), body), ">")
        return search.by(case, "have", nonzero, then=[slope, search.enclosing])

    def by_sides(case: Goal, sides: tuple[int, ...] = (1, -1)) -> Step | None:
        if not sides:
            return search.solve(case)
        beyond = Fact(mul(num(sides[0]), sub(x, value)), ">")
        cases = [partial(impossible, sides[0]), partial(by_sides, sides=sides[1:])]
        return search.by(case, "split", beyond, then=cases)

    def equality(case: Goal) -> Step | None:
        return search.generalizing(case, general, {x.name: root}, by_sides)

    return with_equal_part(search, goal, root, value, equality) if rising else None


def _brackets(root: Term, left: fmpq, right: fmpq) -> list[tuple[fmpq, fmpq]]:
    lo, hi, _, _ = enclose(root, 64)
    room = min(lo - left, right - hi)
    widths = [room / 8, room / 1000] if room > 0 else []
    return [(readable(lo - 2 * w, lo - w), readable(hi + w, hi + 2 * w)) for w in widths]
