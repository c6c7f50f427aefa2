"""Quadratic forms: rescale the vector, so that the matrix loses its roots and common factors."""

from __future__ import annotations

from functools import reduce
from itertools import combinations_with_replacement

from flint import fmpq, fmpq_mpoly

from proofcheck.kernel.arithmetic import div, factors, mul, power
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.normal import NormalForm, normal_form
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import ONE, Term, num, var

from ..core.search import Search, Solver
from ..core.shapes import base_and_exponent


def by_rescaling(search: Search, goal: Goal, then: Solver) -> Step | None:
    """A congruence by a diagonal matrix, in the variables that no hypothesis mentions."""
    term, kind = goal.fact
    names = sorted(term.free.difference(*(fact.term.free for fact in goal.given)))
    if len(names) < 2 or kind != ">=":
        return None
    form = normal_form(term, region(goal.given))
    if not (contents := _contents(form, names)):
        return None
    scales = {x: scale for x, scale in _scales(contents, names).items() if scale is not ONE}
    if not scales or not all(form.region.proves(Fact(c, "!=")) for c in scales.values()):
        return None
    general = Goal(goal.given, goal.fact.at({x: mul(c, var(x)) for x, c in scales.items()}))
    return search.generalizing(goal, general, {x: div(var(x), c) for x, c in scales.items()}, then)


def _contents(form: NormalForm, names: list[str]) -> dict[tuple[str, str], Term] | None:
    """The monomial that divides each entry of the matrix. None if the term is no quadratic form."""
    generators = {x: form.of(var(x)).top for x in names}
    places = {x: generator.degrees().index(1) for x, generator in generators.items()}
    top, bottom = form.value
    if any(bottom.degrees()[k] for k in places.values()):
        return None
    if any(sum(exponents[k] for k in places.values()) != 2 for exponents in top.monoms()):
        return None
    contents = {}
    for x, y in combinations_with_replacement(names, 2):
        entry = reduce(fmpq_mpoly.derivative, (places[x], places[y]), top)
        if not entry.is_zero():
            contents[x, y] = contents[y, x] = form.spell(entry.term_content())
    return contents


def _scales(contents: dict[tuple[str, str], Term], names: list[str]) -> dict[str, Term]:
    """For each base of the contents, the powers of it that the variables should take on."""
    powers = {pair: dict(map(base_and_exponent, factors(c))) for pair, c in contents.items()}
    scales = dict.fromkeys(names, ONE)
    for base in dict.fromkeys(base for found in powers.values() for base in found if base.free):
        orders = {pair: found.get(base, fmpq(0)) for pair, found in powers.items()}
        for x, shift in _shifts(orders, names).items():
            scales[x] = mul(scales[x], power(base, num(shift)))
    return scales


def _shifts(orders: dict[tuple[str, str], fmpq], names: list[str]) -> dict[str, fmpq]:
    """Powers of a base that free the entries of its root, or level its powers on the diagonal."""
    if any(k.q != 1 for k in orders.values()):
        # An entry loses its root if exactly one of its two variables takes it on.
        last_column = {x: orders.get((x, names[-1]), fmpq(0)) for x in names[:-1]}
        return {x: k - k.floor() for x, k in last_column.items()}
    least = min(orders.values())
    shifts = {x: fmpq(-((orders.get((x, x), least) - least) / 2).floor()) for x in names}
    no_poles = all(k + shifts[x] + shifts[y] >= least for (x, y), k in orders.items())
    return shifts if no_poles else {}
