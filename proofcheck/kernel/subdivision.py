"""The rule `subdivide`: a tree of boxes, each closed by an enclosure or a Taylor form."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from .conditions import definedness, goals_for
from .derivative import derivative
from .errors import Empty, Rejected
from .goals import Fact, Goal
from .intervals import Interval
from .region import Region, region
from .taylor import Box, Expansion, taylor_form, with_parameters
from .terms import Term, var


class Cell(NamedTuple):
    box: Box
    constrained: bool = True  # False on a face that stands for the whole box, feasible or not

    def halves(self, x: str, cut: fmpq) -> tuple[Cell, Cell]:
        whole = self.box[x]
        if not whole.lo < cut < whole.hi:
            raise Rejected("a cut must fall inside its interval")
        left, right = whole._replace(hi=cut, hi_open=False), whole._replace(lo=cut, lo_open=False)
        return self._replace(box={**self.box, x: left}), self._replace(box={**self.box, x: right})

    def face(self, x: str, upper: bool) -> Cell:
        closure = {y: Interval(r.lo, r.hi) if r.bounded else r for y, r in self.box.items()}
        end = self.box[x].hi if upper else self.box[x].lo
        return Cell({**closure, x: Interval(end, end)}, constrained=False)


class Subdivision:
    """The tests that close a cell. They run at the ambient precision, which should be `bits`."""

    def __init__(self, goal: Goal, order: int, bits: int) -> None:
        if goal.fact.kind not in (">=", ">"):
            raise Rejected("only inequalities are proved by subdivision")
        self.goal, self.order, self.bits = goal, order, bits
        self._region, self._free = region(goal.given, bits), Region((), bits)

    def root(self) -> Cell:
        return Cell({x: self._region.enclose(var(x)) for x in sorted(self.goal.free)})

    def expand(self, term: Term, cell: Cell) -> Expansion | None:
        return taylor_form(term, self.order, self.bits).on(cell.box)

    def within(self, cell: Cell) -> Region:
        return (self._region if cell.constrained else self._free).within(cell.box)

    def encloses(self, cell: Cell) -> bool:
        return self.within(cell).proves(self.goal.fact)

    def expand_around(self, cell: Cell, parts: tuple[Term, ...]) -> Expansion | None:
        """Expand the goal's term, with subterms that are not smooth held anywhere in their ranges.

        At each point of the cell the term equals the form for some such values, so it has the
        same lower bound. It says nothing about slopes.
        """
        term, held = with_parameters(self.goal.fact.term, parts)
        try:
            where = self.within(cell)
            ranges = {name: where.enclose(part) for name, part in held.items() if name in term.free}
        except Empty:
            return None
        return taylor_form(term, self.order, self.bits, frozenset(held)).on({**cell.box, **ranges})

    def bounds(self, expansion: Expansion | None) -> bool:
        low = expansion.values()[0] if expansion else arb("nan")
        return low > 0 if self.goal.fact.kind == ">" else low >= 0

    def bounds_with(
        self, cell: Cell, own: Expansion | None, hypothesis: Fact, weight: fmpq
    ) -> bool:
        """f >= f - weight*h, where the hypothesis says h >= 0 or h = 0."""
        allowed = hypothesis.kind == "=" or (hypothesis.kind in (">=", ">") and weight >= 0)
        other = self._hypothesis(cell, hypothesis) if allowed else None
        return own is not None and other is not None and self.bounds(own.minus(weight, other))

    def excludes(self, cell: Cell, hypothesis: Fact) -> bool:
        other = self._hypothesis(cell, hypothesis) if hypothesis.kind in (">=", ">", "=") else None
        return other is not None and other.values()[1] < 0

    def _hypothesis(self, cell: Cell, hypothesis: Fact) -> Expansion | None:
        usable = cell.constrained and hypothesis in self.goal.given
        return self.expand(hypothesis.term, cell) if usable else None

    def convex_from(self, cell: Cell, point: Mapping[str, Term]) -> list[Goal] | None:
        """What is left to show, if the term is convex on a box that holds the cell and the point.

        A convex term is nowhere less than at a point where its gradient vanishes.
        """
        term = self.goal.fact.term
        if self.order < 2 or set(point) != term.free or any(c.free for c in point.values()):
            return None
        hull = {x: cell.box[x].hull(self._free.enclose(c)) for x, c in point.items()}
        moving = [x for x, values in hull.items() if values.lo != values.hi]
        expansion = self.expand(term, Cell(hull))
        if expansion is None or not expansion.is_convex(moving):
            return None
        facts = [self.goal.fact, *(Fact(derivative(term, x), "=") for x in moving)]
        defined = goals_for((), (d for c in point.values() for d in definedness(c)), frozenset())
        return [*defined, *(Goal((), fact.at(point)) for fact in facts)]

    @staticmethod
    def least_at(expansion: Expansion | None, x: str, upper: bool) -> bool:
        """Whether the term is monotone in x, with its least value at the named end."""
        if expansion is None or x not in expansion.radii:
            return False
        low, high = expansion.slope(x).values()
        return high <= 0 if upper else low >= 0


def subdivide(goal: Goal, order: int, bits: int, tree: tuple[tuple[Any, ...], ...]) -> list[Goal]:
    """The boxes cover the region, and each is closed by one of the tests of `Subdivision`."""
    tests = Subdivision(goal, order, bits)
    try:
        pending = [tests.root()]
    except Empty:
        return []
    goals: dict[Goal, None] = {}
    with ctx.workprec(bits):
        for move in tree:
            for rest in _after(tests, pending.pop(), move):
                if isinstance(rest, Cell):
                    pending.append(rest)
                else:
                    goals[rest] = None
    if pending:
        raise Rejected("some boxes are left open")
    return list(goals)


def _after(tests: Subdivision, cell: Cell, move: tuple[Any, ...]) -> Sequence[Cell | Goal]:
    term = tests.goal.fact.term
    match move:
        case ("cut", str(x), fmpq() as cut):
            return cell.halves(x, cut)[::-1]
        case ("face", str(x), 0 | 1 as upper) if tests.least_at(
            tests.expand(term, cell), x, upper == 1
        ):
            return (cell.face(x, upper == 1),)
        case ("enclosure",) if tests.encloses(cell):
            return ()
        case ("taylor",) if tests.bounds(tests.expand(term, cell)):
            return ()
        case ("around", tuple(parts)) if tests.bounds(tests.expand_around(cell, parts)):
            return ()
        case ("convex", *values) if all(isinstance(value, Term) for value in values):
            point = dict(zip(sorted(term.free), values, strict=False))
            if (goals := tests.convex_from(cell, point)) is not None:
                return goals
        case ("excluded", Fact() as hypothesis) if tests.excludes(cell, hypothesis):
            return ()
        case ("multiplier", Fact() as hypothesis, fmpq() as weight):
            if tests.bounds_with(cell, tests.expand(term, cell), hypothesis, weight):
                return ()
    raise Rejected("a box is not closed by the stated test")
