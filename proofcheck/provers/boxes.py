"""Subdivision with Taylor forms: for inequalities that hold with some room."""

from __future__ import annotations

import heapq
from dataclasses import dataclass
from itertools import count
from typing import Any

from flint import arb, ctx, fmpq

from proofcheck.kernel.certificate import Step
from proofcheck.kernel.goals import Goal
from proofcheck.kernel.intervals import INF, MINUS_INF, Interval
from proofcheck.kernel.subdivision import Cell, Subdivision
from proofcheck.kernel.taylor import Expansion
from proofcheck.kernel.terms import subterms

from . import probes
from .chart import as_linear
from .numbers import exact, simplest
from .search import Search, Stall

MAX_VARIABLES = 10
_BITS = 128
_DEPTH_PER_VARIABLE = 48


@dataclass
class _Node:
    cell: Cell
    depth: int
    move: tuple[Any, ...] = ()
    children: tuple[_Node, ...] = ()


def cut_point(interval: Interval) -> fmpq:
    """The middle, or for a range over many scales the middle of those."""
    lo, hi = interval.lo, interval.hi
    if lo < 0 < hi and not interval.bounded:
        return fmpq(0)
    if hi <= 0:
        return -cut_point(interval.negated())
    if hi is INF:
        return 2 * lo + 1 if lo < 64 else lo * lo
    if hi > 64 and 0 <= 64 * lo < hi or 0 < 64 * lo < hi:
        scale = lambda x: x.p.bit_length() - x.q.bit_length()  # noqa: E731
        return fmpq(2) ** ((scale(lo or fmpq(1)) + scale(hi)) // 2)
    middle = (lo + hi) / 2
    return (
        middle
        if middle.height_bits() < 100
        else simplest((9 * middle + lo) / 10, (9 * middle + hi) / 10)
    )


class _Tree:
    """Works on the cell with the lowest value first, so a hopeless goal is given up early."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.term = goal, goal.fact.term
        self.side = [
            fact for fact in goal.given
            if fact.kind != "!=" and not (len(fact.term.free) == 1 and as_linear(fact.term, min(fact.term.free)))
            and not any(part.op == "floor" for part in subterms(fact.term))
        ]  # fmt: skip
        self.names = sorted(_connected(self.term.free, [fact.term.free for fact in self.side]))
        self.side = [fact for fact in self.side if not fact.term.free.isdisjoint(self.names)]
        slow = probes.has_integral(self.term)
        order = 4 if len(self.term.free) == 1 and not slow else 2
        self.tests = Subdivision(goal, order, 48 if slow else _BITS)
        self.cost = 30 if slow else 1
        self.root = _Node(self.tests.root(), 0)
        self._tickets = count()
        self.open = [(0.0, next(self._tickets), self.root)]
        self.work = 0
        self.stall: Cell | None = None

    def grow(self, search: Search, budget: int) -> bool:
        with ctx.workprec(self.tests.bits):
            while self.open and self.work < budget and self.stall is None:
                search.tick()
                self.work += self.cost
                self._visit(heapq.heappop(self.open)[2])
        return not self.open and self.stall is None

    def _visit(self, node: _Node) -> None:
        tests, cell = self.tests, node.cell
        own = tests.expand(self.term, cell)
        if tests.bounds(own):
            node.move = ("taylor",)
            return
        active = self._active(cell) if cell.constrained else {}
        if move := self._closing(cell, own, active, node.depth):
            node.move = move
            return
        wide = [
            x
            for x in self.names
            if cell.box[x].lo != cell.box[x].hi and (x in self.term.free or active)
        ]
        level = float(own.centre[()]) if own else 0.0
        if (
            not wide
            or node.depth > _DEPTH_PER_VARIABLE * len(self.names)
            or (level < 0 and not active)
        ):
            self.stall = cell
            return
        faces = (
            (x, upper)
            for x in wide
            for upper in (0, 1)
            if not active and tests.least_at(own, x, upper == 1)
        )
        if (face := next(faces, None)) and not self._is_tight_open_end(cell, *face):
            node.move, cells = ("face", *face), [cell.face(face[0], face[1] == 1)]
        else:
            x = self._axis(cell, own, active, wide, node.depth)
            cut = cut_point(cell.box[x])
            node.move, cells = ("cut", x, cut), list(cell.halves(x, cut))
        node.children = tuple(_Node(child, node.depth + 1) for child in cells)
        for child in node.children:
            heapq.heappush(
                self.open, (level if own else -1e-300 * node.depth, next(self._tickets), child)
            )

    def _is_tight_open_end(self, cell: Cell, x: str, upper: int) -> bool:
        return self.goal.fact.kind == ">" and cell.box[x][2 + upper] and self.work < 8

    def _active(self, cell: Cell) -> dict[Any, Expansion | None]:
        """The side conditions that may fail somewhere in the cell."""
        expansions = {fact: self.tests.expand(fact.term, cell) for fact in self.side}
        return {
            f: e for f, e in expansions.items() if f.kind == "=" or not (e and e.values()[0] >= 0)
        }

    def _closing(
        self, cell: Cell, own: Expansion | None, active: dict[Any, Expansion | None], depth: int
    ) -> tuple[Any, ...]:
        for fact, other in active.items():
            if other and other.values()[1] < 0:
                return "excluded", fact
            if (
                own
                and other
                and (weight := _multiplier(own, other))
                and self.tests.bounds_with(cell, own, fact, weight)
            ):
                return "multiplier", fact, weight
        # Exact ends matter at corners and singularities; elsewhere the Taylor form is sharper.
        worthwhile = (
            own is None
            or active
            or depth < 3
            or not own.values()[0] > -1e6
            or own.values()[0] > -1e-25
        )
        return ("enclosure",) if worthwhile and self.tests.encloses(cell) else ()

    def _axis(
        self,
        cell: Cell,
        own: Expansion | None,
        active: dict[Any, Expansion | None],
        wide: list[str],
        depth: int,
    ) -> str:
        if own is None or active or depth % 7 == 6:
            return max(wide, key=lambda x: _relative_width(cell.box[x], self.root.cell.box[x]))
        losses = dict.fromkeys(wide, 0.0)
        for index, coefficient in own.over.items():
            loss = float(coefficient.abs_upper())
            for x in index:
                loss *= float(own.radii[x])
            for x in index if loss == loss else ():
                losses[x] = losses.get(x, 0.0) + loss
        return max(wide, key=losses.__getitem__)

    def moves(self) -> tuple[tuple[Any, ...], ...]:
        found, stack = [], [self.root]
        while stack:
            found.append((node := stack.pop()).move)
            stack += reversed(node.children)
        return tuple(found)

    def hardest_point(self) -> dict[str, arb]:
        box = (self.stall or self.open[0][2].cell).box
        return {x: arb(r.lo if r.lo == r.hi else cut_point(r)) for x, r in box.items()}


def _connected(names: frozenset[str], groups: list[frozenset[str]]) -> frozenset[str]:
    more = names.union(*(group for group in groups if group & names))
    return names if more == names else _connected(more, groups)


def _relative_width(interval: Interval, whole: Interval) -> float:
    def squashed(x: fmpq) -> float:
        return float(x) if x is INF or x is MINUS_INF else float(arb(x).asinh())

    if whole.bounded:
        return float((interval.hi - interval.lo) / (whole.hi - whole.lo))
    near = min(abs(squashed(interval.lo)), abs(squashed(interval.hi)))
    return min(squashed(interval.hi) - squashed(interval.lo), 2) / (1 + min(near, 1e3))


def _multiplier(own: Expansion, other: Expansion) -> fmpq | None:
    """The weight that best cancels the gradient of the term against that of a side condition."""
    pairs = [
        (float(own.centre.get((x,), 0) * r), float(other.centre.get((x,), 0) * r))
        for x, r in other.radii.items()
    ]
    norm = sum(b * b for _, b in pairs)
    weight = sum(a * b for a, b in pairs) / norm if norm > 0 else 0.0
    return exact(weight) if 0 < abs(weight) < 1e100 else None


def subdivided(search: Search, goal: Goal, budget: int) -> Step | None:
    if goal.fact.kind not in (">=", ">") or len(goal.fact.term.free) > MAX_VARIABLES:
        return None
    if (key := ("boxes", goal)) not in search.memory:
        search.memory[key] = _Tree(goal)
    tree = search.memory[key]
    if tree.grow(search, search.budget(budget)):
        return Step("subdivide", (tree.tests.order, tree.tests.bits, tree.moves()))
    search.stalls.append(Stall(goal, tree.hardest_point()))
    return None


def hardest_point(search: Search, goal: Goal) -> dict[str, arb] | None:
    tree = search.memory.get(("boxes", goal))
    return tree.hardest_point() if tree and (tree.stall or tree.open) else None


def few_boxes(search: Search, goal: Goal) -> Step | None:
    return subdivided(search, goal, 40 * len(goal.fact.term.free) // 4**search.effort + 1)


def many_boxes(search: Search, goal: Goal) -> Step | None:
    return subdivided(search, goal, 400)
