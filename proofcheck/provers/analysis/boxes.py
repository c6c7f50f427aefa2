"""Subdivision with Taylor forms: for inequalities that hold with some room."""

from __future__ import annotations

import heapq
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from typing import Any

from flint import arb, ctx, fmpq

from proofcheck.kernel.balls import Program
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.errors import Empty
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import INF, MINUS_INF, Interval
from proofcheck.kernel.region import region
from proofcheck.kernel.subdivision import Cell, Subdivision
from proofcheck.kernel.taylor import Expansion, taylor_form
from proofcheck.kernel.terms import Term, subterms, var

from ..core import probes
from ..core.chart import side_conditions
from ..core.numbers import exact, simplest
from ..core.search import LooksFalse, Search, Stall
from ..core.shapes import open_subterms, size
from .minima import double_zero
from .xlogx import with_xlogx

MAX_VARIABLES = 10
_BITS = 128
_DEPTH_PER_VARIABLE = 40
_FAR = fmpq(2) ** 400
_HIGH_ORDERS = {1: 6, 2: 4, 3: 3}  # by the number of variables; these pay off on thin margins
Move = tuple[Any, ...]


@dataclass
class _Node:
    cell: Cell
    depth: int
    move: Move = ()
    children: tuple[_Node, ...] = ()


def cut_point(interval: Interval) -> fmpq:
    """The middle, or for a range over many scales the middle of those."""
    lo, hi = interval.lo, interval.hi
    if lo == hi:
        return lo
    if lo < 0 < hi and not interval.bounded:
        return fmpq(0)
    if hi <= 0:
        return -cut_point(interval.negated())
    if hi is INF:
        return 2 * lo + 1 if lo < 64 else lo * lo
    if 0 <= 64 * lo < hi and (lo or hi > 64):
        return fmpq(fmpq(2) ** ((_scale(lo or fmpq(1)) + _scale(hi)) // 2))
    middle: fmpq = (lo + hi) / 2
    if middle.height_bits() < 100:
        return middle
    return simplest((9 * middle + lo) / 10, (9 * middle + hi) / 10)


def _scale(x: fmpq) -> int:
    return int(x.p.bit_length() - x.q.bit_length())


@dataclass
class _Record:
    """How a costly test has fared, so that one that keeps failing is tried less often."""

    successes: int = 0
    failures: int = 0
    skipped: int = 0

    def worthwhile(self) -> bool:
        self.skipped += 1
        return self.failures < 40 + 4 * self.successes or self.skipped % 5 == 0

    def note(self, success: bool) -> bool:
        self.successes += success
        self.failures += not success
        return success


class _Tree:
    """Works on the cell with the lowest value first, so a hopeless goal is given up early."""

    def __init__(self, goal: Goal, order: int) -> None:
        self.goal, self.term = goal, goal.fact.term
        side = [f for f in side_conditions(goal.given) if not _has_floor(f.term)]
        self.names = sorted(_connected(self.term.free, [fact.term.free for fact in side]))
        self.side = [fact for fact in side if not fact.term.free.isdisjoint(self.names)]
        self.tests = Subdivision(goal, order, 48 if probes.has_integral(self.term) else _BITS)
        self.root = _Node(self.tests.root(), 0)
        self._tickets = count()
        self.open = [(0.0, next(self._tickets), self.root)]
        self.visits = 0
        self._enclosures = _Record()
        self._zeros: list[dict[str, Term]] = []
        self._next_look = 0
        self.stall: Cell | None = None

    @cached_property
    def _cost(self) -> int:
        terms = taylor_form(self.term, self.tests.order, self.tests.bits).terms
        parts = list(subterms(*terms))
        integrals = sum(part.op in ("integral", "expect") for part in parts)
        return 8 + len(terms) + len(parts) // 4 + 600 * integrals

    def grow(self, search: Search, visits: float) -> bool:
        with ctx.workprec(self.tests.bits):
            while self.open and self.visits < visits and self.stall is None:
                search.tick(self._cost * (1 if self.visits else 12))
                self.visits += 1
                self._visit(heapq.heappop(self.open)[2])
        return not self.open and self.stall is None

    def _visit(self, node: _Node) -> None:
        tests, cell = self.tests, node.cell
        own = tests.expand(self.term, cell)
        held: tuple[Term, ...] = ()
        if own is None and (held := self._rough_parts(cell)):
            own = tests.expand_around(cell, held)
        if tests.bounds(own):
            node.move = ("around", held) if held else ("taylor",)
            return
        smooth = None if held else own
        active = self._active(cell) if cell.constrained else {}
        if move := self._closing(cell, smooth, active, node.depth):
            node.move = move
            return
        moving = self.names if active else sorted(self.term.free)
        wide = [x for x in moving if cell.box[x].lo != cell.box[x].hi]
        centre = own.centre[()] if own else arb("nan")
        feasible = all(f.kind != "=" and e and e.centre[()] > 0 for f, e in active.items())
        if not wide or self._is_too_deep(node) or (centre < 0 and feasible):
            self.stall = cell
            return
        if smooth and (move := self._beside_zero(node, smooth)):
            node.move = move
            return
        faces = ((x, upper) for x in wide for upper in (0, 1) if not active)
        face = next((f for f in faces if tests.least_at(smooth, f[0], f[1] == 1)), None)
        if face and not self._is_tight_open_end(cell, *face):
            node.move, cells = ("face", *face), [cell.face(face[0], face[1] == 1)]
        else:
            x = self._axis(node, None if active else own, held, wide)
            cut = cut_point(cell.box[x])
            node.move, cells = ("cut", x, cut), list(cell.halves(x, cut))
        node.children = tuple(_Node(child, node.depth + 1) for child in cells)
        level = float(centre) if centre.is_finite() else -1e-300 * node.depth
        for child in node.children:
            heapq.heappush(self.open, (level, next(self._tickets), child))

    def _beside_zero(self, node: _Node, own: Expansion) -> Move:
        """Close a cell near a point of equality, about which the term is convex."""
        box, scale = node.cell.box, own.centre[()]
        moving = [x for x, radius in own.radii.items() if radius != 0]
        if self.goal.fact.kind == ">" or not moving or probes.has_integral(self.term):
            return ()
        if self.visits >= self._next_look and scale < 0.01 and own.is_convex(moving):
            self._next_look = 2 * self.visits
            centre = {x: arb((box[x].lo + box[x].hi) / 2) for x in own.radii}
            if (zero := double_zero(self.term, centre, moving)) and zero not in self._zeros:
                self._zeros.append(zero)
        for zero in self._zeros:
            gaps = (abs(probes.value(zero[x], {}) - box[x].ball().mid()) for x in own.radii)
            near = all(gap <= 2 * r for gap, r in zip(gaps, own.radii.values(), strict=True))
            if near and self.tests.convex_from(node.cell, zero):
                return "convex", *zero.values()
        return ()

    def _is_too_deep(self, node: _Node) -> bool:
        far = any(r.lo > _FAR or r.hi < -_FAR for r in node.cell.box.values())
        return far or node.depth > _DEPTH_PER_VARIABLE * len(self.names)

    def _is_tight_open_end(self, cell: Cell, x: str, upper: int) -> bool:
        is_open = cell.box[x].hi_open if upper else cell.box[x].lo_open
        return self.goal.fact.kind == ">" and is_open and self.visits < 8

    @cached_property
    def _every_part(self) -> tuple[list[Term], Program]:
        parts = [part for part in open_subterms(self.term) if part.free]
        return parts, Program(parts, self.term.free)

    def _rough_parts(self, cell: Cell) -> tuple[Term, ...]:
        """The smallest bounded subterms that keep the term from being smooth on the cell."""
        if len(self.term.free) == 1 and self.visits < 30:
            return ()
        if not all(cell.box[x].bounded for x in self.term.free) or probes.has_integral(self.term):
            return ()
        parts, program = self._every_part
        leaves = [
            cell.box[t.name].ball() if t.free else probes.value(t, {}) for t in program.leaves
        ]
        rough = {part for part, x in zip(parts, program(leaves), strict=True) if not x.is_finite()}
        where = self.tests.within(cell)
        found: dict[Term, None] = {}

        def visit(part: Term) -> None:
            inner = [arg for arg in part.args if arg in rough]
            if part.op in ("add", "mul") and all(where.enclose(arg).bounded for arg in inner):
                for arg in inner:
                    visit(arg)
            else:
                found[part] = None

        with suppress(Empty):
            visit(self.term)
        return () if self.term in found else tuple(found)

    def _active(self, cell: Cell) -> dict[Fact, Expansion | None]:
        """The side conditions that may fail somewhere in the cell."""
        expansions = {fact: self.tests.expand(fact.term, cell) for fact in self.side}
        return {
            f: e for f, e in expansions.items() if f.kind == "=" or not (e and e.values()[0] >= 0)
        }

    def _closing(
        self, cell: Cell, own: Expansion | None, active: dict[Fact, Expansion | None], depth: int
    ) -> Move:
        for fact, other in active.items():
            if other and other.values()[1] < 0:
                return "excluded", fact
            weight = _multiplier(own, other) if own and other else None
            if weight and self.tests.bounds_with(cell, own, fact, weight):
                return "multiplier", fact, weight
        # Exact ends matter at corners and singularities; elsewhere the Taylor form is sharper.
        touching = own is not None and own.values()[0] > -1e-25
        if touching or ((own is None or active or depth < 2) and self._enclosures.worthwhile()):
            return ("enclosure",) if self._enclosures.note(self.tests.encloses(cell)) else ()
        return ()

    def _axis(
        self, node: _Node, own: Expansion | None, held: tuple[Term, ...], wide: list[str]
    ) -> str:
        def width(x: str) -> float:
            return _relative_width(node.cell.box[x], self.root.cell.box[x])

        if own is None or node.depth % 7 == 6:
            return max(wide, key=width)
        losses = dict.fromkeys(wide, 0.0)
        for index, coefficient in own.over.items():
            loss = float(
                (coefficient if len(index) == own.order else own.centre[index]).abs_upper()
            )
            for x in index:
                loss *= float(own.radii[x])
            for x in index if loss == loss else ():
                losses[x] = losses.get(x, 0.0) + loss
        if rough := [x for x in wide if any(x in part.free for part in held)]:
            losses[max(rough, key=width)] += 2 * float(own.centre[()].rad())
        return max(wide, key=losses.__getitem__)

    def proof(self, search: Search, goal: Goal) -> Step | None:
        moves, stack = [], [self.root]
        while stack:
            moves.append((node := stack.pop()).move)
            stack += reversed(node.children)
        args = self.tests.order, self.tests.bits, tuple(moves)
        # Only cells beside a zero leave goals, and finding those takes a replay.
        return search.by(goal, "subdivide", *args) if self._zeros else Step("subdivide", args)

    def hardest_point(self) -> probes.Point:
        box = (self.stall or self.open[0][2].cell).box
        return {x: arb(cut_point(r)) for x, r in box.items()}


def _has_floor(term: Term) -> bool:
    return any(part.op == "floor" for part in subterms(term))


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


def _subdivided(search: Search, goal: Goal, order: int, visits: float) -> Step | None:
    if goal.fact.kind not in (">=", ">") or len(goal.fact.term.free) > MAX_VARIABLES:
        return None
    tree = search.memory.get(("boxes", goal))
    if tree is None or (tree.tests.order < order and tree.stall is None):
        term = with_xlogx(goal.fact.term, region(goal.given))
        tree = search.memory["boxes", goal] = _Tree(goal.showing(term, goal.fact.kind), order)
    try:
        if tree.grow(search, visits):
            return search.rewriting(goal, tree.term, partial(tree.proof, search))
    finally:
        if tree.stall or tree.open:
            search.stalls.append(Stall(goal, tree.hardest_point()))
    if tree.stall and probes.refutes(goal, tree.hardest_point()):
        raise LooksFalse
    return None


def stalling_point(search: Search, goal: Goal) -> probes.Point | None:
    """Where subdivision has given up, because the term is tight or singular there."""
    tree = search.memory.get(("boxes", goal))
    return tree.hardest_point() if tree and tree.stall else None


def may_have_room(search: Search, goal: Goal) -> bool:
    """Whether subdivision is likely to finish, as far as the edges of the domain show."""
    term, where = goal.fact.term, region(goal.given)
    if stalling_point(search, goal) or not all(where.enclose(var(x)).bounded for x in term.free):
        return False
    points = [] if probes.has_integral(term) else search.probes(goal).edges
    return not any(probes.vanishes(probes.value_nearby(term, point)) for point in points)


def few_boxes(search: Search, goal: Goal) -> Step | None:
    return _subdivided(search, goal, 2, 4 + 4 * len(goal.fact.term.free))


def many_boxes(search: Search, goal: Goal) -> Step | None:
    term = goal.fact.term
    cheap = not probes.has_integral(term) and size(term) < 300
    order = _HIGH_ORDERS.get(len(term.free), 2) if cheap else 2
    enough = 40 * len(term.free) ** 2
    return _subdivided(search, goal, 2, enough) or _subdivided(search, goal, order, float("inf"))
