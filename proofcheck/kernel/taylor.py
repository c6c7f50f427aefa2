"""Taylor forms: lower bounds on a box from derivatives at its centre and a Lagrange remainder."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple

from flint import arb, ctx, fmpq

from .arithmetic import mul
from .balls import Program
from .conditions import definedness, goals_for, smoothness
from .derivative import derivative
from .errors import Empty, Rejected
from .intervals import Interval, around
from .region import Region, enclose
from .terms import BINDERS, ZERO, Term, fresh, memoized, num, var
from .tidy import rebuild

Box = Mapping[str, Interval]
Index = tuple[str, ...]  # the variables to differentiate by, sorted
_Known = dict[Term, arb]
MAX_COEFFICIENTS = 2000


class Expansion(NamedTuple):
    """Taylor coefficients at the centre of a box and over all of it. Absent ones are zero."""

    centre: dict[Index, arb]
    over: dict[Index, arb]
    radii: dict[str, arb]
    order: int

    def minus(self, weight: fmpq, other: Expansion) -> Expansion:
        def combined(a: dict[Index, arb], b: dict[Index, arb]) -> dict[Index, arb]:
            return {i: a.get(i, arb(0)) - weight * b.get(i, arb(0)) for i in (*a, *b)}

        centre, over = combined(self.centre, other.centre), combined(self.over, other.over)
        return Expansion(centre, over, self.radii | other.radii, self.order)

    def slope(self, x: str) -> Expansion:
        """The expansion of the derivative in x."""

        def lowered(coefficients: dict[Index, arb]) -> dict[Index, arb]:
            return {
                i[: i.index(x)] + i[i.index(x) + 1 :]: c * i.count(x)
                for i, c in coefficients.items()
                if x in i
            }

        return Expansion(lowered(self.centre), lowered(self.over), self.radii, self.order - 1)

    def is_convex(self, names: Sequence[str]) -> bool:
        """Whether elimination finds positive pivots in every Hessian that the box allows."""
        rows = [[arb.union(*self.slope(x).slope(y).values()) for y in names] for x in names]
        while rows and (top := rows[0])[0] > 0:
            rows = [
                [a - row[0] * b / top[0] for a, b in zip(row[1:], top[1:], strict=True)]
                for row in rows[1:]
            ]
        return not rows

    def values(self) -> tuple[arb, arb]:
        """A lower and an upper bound. They are NaN if nothing is known."""
        direct = self.over.get((), arb(0))
        low = high = self.centre.get((), arb(0)) if self.order else direct
        for index, c in self.over.items():
            if index:
                c = c if len(index) == self.order else self.centre[index]
                for x in index:
                    c = c * self.radii[x]
                if index[0::2] == index[1::2]:  # a square
                    low, high = low + c.min(0), high + c.max(0)
                else:
                    low, high = low - abs(c), high + abs(c)
        if not (low.is_finite() and high.is_finite()):
            return direct.lower(), direct.upper()
        return low.lower().max(direct.lower()), high.upper().min(direct.upper())


class TaylorForm:
    """Variables among the `parameters` are not expanded in: the form holds for each value."""

    def __init__(self, term: Term, order: int, bits: int, parameters: frozenset[str]) -> None:
        self.names, self.order, self.bits = sorted(term.free - parameters), order, bits
        self._parameters = term.free & parameters
        if not 1 <= order <= 32 or comb(order + len(self.names), order) > MAX_COEFFICIENTS:
            raise Rejected("the Taylor form has too many coefficients")
        terms: dict[Index, Term] = {(): term}
        for degree in range(order):
            for index in [i for i in terms if len(i) == degree]:
                for x in (x for x in self.names if not index or x >= index[-1]):
                    scale = num(fmpq(1, index.count(x) + 1))
                    if (next_term := mul(scale, derivative(terms[index], x))) is not ZERO:
                        terms[(*index, x)] = next_term
        self._indices = list(terms)
        self.terms = tuple(terms.values())
        self._inner = {u: taylor_form(u, 1, bits, parameters) for u in _entangled_arguments(term)}
        lower = [terms[index] for index in terms if len(index) < order]
        self._programs = Program(lower, term.free), Program(self.terms, term.free, self._inner)
        leaves = {leaf for program in self._programs for leaf in program.leaves if not leaf.free}
        with ctx.workprec(bits):
            self._constants = {leaf: enclose(leaf, bits).ball() for leaf in leaves}

    def on(self, box: Box) -> Expansion | None:
        """The expansion, if the term is seen to be analytic on the closure of the box."""
        if not all(box[x].bounded for x in self.names):
            return None
        over = {var(x): box[x].ball() for x in (*self.names, *self._parameters)}
        centre = over | {var(x): arb((box[x].lo + box[x].hi) / 2) for x in self.names}
        radii = {x: arb((box[x].hi - box[x].lo) / 2) for x in self.names}
        # Wherever a variable occurs twice, a form of its own bounds an argument more closely.
        for argument, form in self._inner.items():
            inner = form._expanded(centre, over, radii)
            over[argument] = arb.union(*inner.values()) if inner else arb("nan")
        return self._expanded(centre, over, radii)

    def _expanded(self, centre: _Known, over: _Known, radii: dict[str, arb]) -> Expansion | None:
        wide = self._run(self._programs[1], over)
        if not wide[0].is_finite():
            return None
        narrow = self._run(self._programs[0], centre)
        indexed = (dict(zip(self._indices, values, strict=False)) for values in (narrow, wide))
        return Expansion(next(indexed), next(indexed), radii, self.order)

    def _run(self, program: Program, known: _Known) -> list[arb]:
        known = self._constants | known
        return program(
            [known[t] if t in known else self._integral(t, known) for t in program.leaves]
        )

    def _integral(self, term: Term, known: _Known) -> arb:
        box = {x: around(known[var(x)]) for x in term.free}
        conditions = [*definedness(term), *(c for x in term.free for c in smoothness(term, x))]
        try:
            for goal in goals_for((), conditions, term.free):
                if not Region(goal.given, self.bits).within(box).proves(goal.fact):
                    return arb("nan")
            return Region((), self.bits).within(box).enclose(term).ball()
        except Empty:
            return arb("nan")


@memoized
def _entangled_arguments(term: Term) -> tuple[Term, ...]:
    """The arguments of functions and powers that repeat a variable, innermost first."""
    if term.op in BINDERS:
        return ()
    found = [u for arg in term.args for u in _entangled_arguments(arg)]
    if term.op not in ("add", "mul", "if"):
        found += (u for u in term.args if u.op in ("add", "mul") and _repeats_a_variable(u))
    return tuple(dict.fromkeys(found))


@memoized
def _repeats_a_variable(term: Term) -> bool:
    twice = sum(len(arg.free) for arg in term.args) > len(term.free)
    return twice or any(_repeats_a_variable(arg) for arg in term.args if arg.op in ("add", "mul"))


@lru_cache(maxsize=256)
def taylor_form(
    term: Term, order: int, bits: int, parameters: frozenset[str] = frozenset()
) -> TaylorForm:
    return TaylorForm(term, order, bits, parameters)


@memoized
def with_parameters(term: Term, parts: tuple[Term, ...]) -> tuple[Term, dict[str, Term]]:
    """The term with a new variable for each of the parts, and what those stand for."""
    names = {part: fresh(f"part {k}", term.free) for k, part in enumerate(parts)}
    return replaced(term, names), {name.name: part for part, name in names.items()}


def replaced(term: Term, replacements: Mapping[Term, Term]) -> Term:
    """Replace subterms outside any binder, outermost first."""
    done = dict(replacements)

    def walk(part: Term) -> Term:
        if part not in done:
            inside = part.args and part.op not in BINDERS
            done[part] = rebuild(part.op, *map(walk, part.args)) if inside else part
        return done[part]

    return walk(term)
