"""Write a monomial as a product of powers of bounded ones, by linear programming on exponents.

Exponents may be formulas. The program is then solved at one point, the rows that it picks are
weighed again exactly, and the domain is split where a weight changes sign.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from flint import fmpq

from proofcheck.kernel.arithmetic import add, div, mul, neg, sub
from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Fact
from proofcheck.kernel.normal import canonical, normal_form
from proofcheck.kernel.region import Region, region
from proofcheck.kernel.terms import ONE, ZERO, Term, num, var
from proofcheck.kernel.tidy import at, rebuild

from ..core import probes
from ..core.numbers import exact, simplest
from ..core.shapes import mapped
from .estimates import Estimate
from .monomials import Unsettled
from .simplex import Solution, cheapest

# The small power that beats a logarithm. It is tiny in the program, and then as large as will do.
THETA = var("the small power")
TINY = fmpq(1, 2**20)
Powers = Mapping[Term, Term]


class Row(NamedTuple):
    """A bounded monomial. Its estimate depends on θ, and may turn out to have no proof."""

    powers: Powers
    cost: fmpq  # about the logarithm of the bound
    estimate: Callable[[Term], Estimate | None]


class Weighing(NamedTuple):
    rows: list[Row]
    weights: list[Term]
    theta: Term


def solve_at(rows: Sequence[Row], target: Powers, point: Mapping[str, Term]) -> Solution[Term]:
    values = {**point, THETA.name: num(TINY)}

    def number(k: Term) -> fmpq:
        # Rounding each irrational part, and not the whole, keeps log 8 at three times log 2.
        k = at(k, values) if k.free else k
        return (k if k.op == "num" else mapped(canonical(k, region()), _rounded)).value

    *columns, wanted = (
        {atom: number(k) for atom, k in powers.items()}
        for powers in (*(row.powers for row in rows), target)
    )
    return cheapest(columns, [row.cost for row in rows], wanted)


def _rounded(constant: Term) -> Term:
    if constant.op == "num":
        return constant
    if not abs(number := probes.value(constant, {}, 64)) < 1e300:
        raise Rejected("an exponent has no value, or a huge one")
    return num(exact(number))


def weighed(
    known: Sequence[Row],
    picked: Mapping[int, fmpq],
    target: Powers,
    where: Region,
    fixed: frozenset[str],
) -> Weighing | None:
    """Exact weights for the rows that a program picked, each seen not to be negative."""
    rows = [known[j] for j in picked]
    if all(k.op == "num" for p in (target, *(row.powers for row in rows)) for k in p.values()):
        return Weighing(rows, list(map(num, picked.values())), ONE)
    weights = _solved([row.powers for row in rows], target, where)
    if weights is None:
        return None
    most = _largest_theta(weights, where, fixed)
    for theta in (mul(num(fmpq(1, n)), most) for n in (1, 2, 4, 16, 64, 1024)):
        try:
            found = [_readable(at(weight, {THETA.name: theta}), where) for weight in weights]
        except Rejected:  # a weight has a pole at this θ
            continue
        if all(where.enclose(weight).lo >= 0 for weight in found):
            return Weighing(rows, found, theta)
        if not any(where.enclose(weight).negative for weight in found):
            doubtful = next(weight for weight in found if where.enclose(weight).lo < 0)
            raise Unsettled(Fact(_numerator(doubtful, where), ">="))
    return None


def _solved(columns: Sequence[Powers], target: Powers, where: Region) -> list[Term] | None:
    atoms = dict.fromkeys(atom for powers in (*columns, target) for atom in powers)
    left = [[canonical(p.get(atom, ZERO), where) for p in (*columns, target)] for atom in atoms]
    done: list[list[Term]] = []
    for j in range(len(columns)):
        candidates = [row for row in left if row[j] is not ZERO]
        if not candidates:
            return None
        left.remove(chosen := min(candidates, key=lambda row: row[j].depth + len(row[j].free)))
        pivot = [canonical(div(entry, chosen[j]), where) for entry in chosen]
        for row in (*left, *done):
            if (k := row[j]) is not ZERO:
                row[:] = [
                    canonical(sub(a, mul(k, b)), where) for a, b in zip(row, pivot, strict=True)
                ]
        done.append(pivot)
    return [row[-1] for row in done] if all(row[-1] is ZERO for row in left) else None


def _largest_theta(weights: Sequence[Term], where: Region, fixed: frozenset[str]) -> Term:
    """Where the first weight would reach zero, if their numerators were linear in θ; at most 1."""
    number, formulas = fmpq(1), []
    for weight in (weight for weight in weights if THETA.name in weight.free):
        top = (form := normal_form(weight, where)).spell(form.value.top)
        start, slope = (at(f, {THETA.name: ZERO}) for f in (top, derivative(top, THETA.name)))
        if ZERO in (start, slope):
            continue
        room = _readable(div(start, neg(slope)), where)
        if (least := where.enclose(room).lo) > 0:
            number = min(number, least if least.q < 1000 else simplest(least * 9 / 10, least))
        elif room.free <= fixed and where.sign(room) > 0:
            formulas.append(room)
    if not formulas:
        return num(number)
    return rebuild("min", *dict.fromkeys(formulas), *([num(number)] if number < 1 else []))


def _readable(weight: Term, where: Region) -> Term:
    """The form with the narrower enclosure: 1 - 8/κ is bounded, and (κ - 8)/κ has a sign."""
    if weight.op == "num":
        return weight
    form = normal_form(weight, where)
    apart = add(*(mul(num(c), m) for c, m in form.summands(weight)))
    whole = canonical(weight, where)
    return whole if where.enclose(apart).lo < 0 <= where.enclose(whole).lo else apart


def _numerator(weight: Term, where: Region) -> Term:
    form = normal_form(weight, where)
    top, bottom = map(form.spell, form.value)
    return mul(num(sign), top) if (sign := where.sign(bottom)) else weight
