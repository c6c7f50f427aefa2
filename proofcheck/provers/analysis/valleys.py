"""Guessing a formula for where a derivative vanishes, in terms of the other variables."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from flint import arb, arb_mat, ctx

from proofcheck.kernel.arithmetic import add, mul, power
from proofcheck.kernel.functions import exp, log
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.normal import normal_form
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, ZERO, Term, var

from ..core import probes
from ..core.chart import solved
from ..core.numbers import closed_forms, polished
from ..core.probes import Probes
from ..core.shapes import open_subterms, replaced


def valley_floors(goal: Goal, x: str, rate: Term, samples: Probes) -> Iterator[Term]:
    """Terms without x at which `rate` appears to vanish."""
    for guess in _guesses(goal, x, rate, samples):
        there = ({**point, x: probes.value(guess, point)} for point in samples.points[:3])
        if x not in guess.free and all(probes.vanishes(probes.value(rate, p)) for p in there):
            yield guess


def _guesses(goal: Goal, x: str, rate: Term, samples: Probes) -> Iterator[Term]:
    others = [var(y) for y in sorted(rate.free - {x})]
    yield from (ZERO, *others, ONE)
    form = normal_form(rate, region(goal.given))
    for factor, _ in form.value.top.factor()[1]:
        yield from _isolated(form.spell(factor), x)
    if not probes.has_integral(rate):
        yield from _fitted(rate, x, others, samples)


def _isolated(term: Term, x: str) -> Iterator[Term]:
    """Solve term = 0, if it is linear in x, in exp(x) or in log(x)."""
    inverses = {"var": lambda u: u, "exp": log, "log": exp}
    for part in open_subterms(term):
        if part.op in inverses and (part.args or (part,))[0] is var(x):
            linear = replaced(term, {part: var("the unknown")})
            if x not in linear.free and (value := solved(linear, "the unknown")):
                yield inverses[part.op](value)


def _fitted(rate: Term, x: str, others: list[Term], samples: Probes) -> Iterator[Term]:
    """A linear or a monomial law through numerical zeros."""
    rows = []
    for point in samples.points[:24]:
        zero = polished(rate, x, point)
        if abs(probes.value(rate, {**point, x: zero})) < 1e-40 and abs(zero) < 1e9:
            rows.append([zero, *(point[y.name] for y in others)])
        if len(rows) > len(others):
            break
    else:
        return
    if (line_law := _coefficients(rows, lambda v: v)) is not None:
        yield add(line_law[0], *(mul(c, y) for c, y in zip(line_law[1:], others, strict=True)))
    if (log_law := _coefficients(rows, arb.log)) is not None:
        yield mul(exp(log_law[0]), *(power(y, c) for c, y in zip(log_law[1:], others, strict=True)))


def _coefficients(rows: list[list[arb]], scale: Callable[[arb], arb]) -> list[Term] | None:
    with ctx.workprec(probes.BITS):
        matrix = arb_mat([[arb(1), *map(scale, row[1:])] for row in rows])
        solution = matrix.solve(arb_mat([[scale(row[0])] for row in rows]), nonstop=True).entries()
    found = [next(closed_forms(c, 1e-25), None) if c.is_finite() else None for c in solution]
    return list(filter(None, found)) if all(found) else None
