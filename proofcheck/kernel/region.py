"""Regions: what hypotheses say about ranges, and enclosures of terms under them."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from functools import lru_cache, reduce

from flint import arb, ctx, fmpq

from .arithmetic import add, mul, split_coefficient, sub
from .errors import Empty, Rejected
from .functions import PIECEWISE, PRIMITIVES
from .goals import Fact, integrality
from .integrals import expectation_range, integral_range
from .intervals import NON_NEGATIVE, POSITIVE, REALS, Interval, around, point
from .ranges import function_range, piecewise_range, power_range
from .roots import root_range
from .terms import Term, memoized, num, var

BITS = 128
MAX_BITS = 1 << 14
_ALLOWED = {">=": NON_NEGATIVE, ">": POSITIVE, "=": point(0), "!=": REALS}
_FRACTION = Interval(fmpq(0), fmpq(1), False, True)


@memoized
def _affine(term: Term) -> tuple[fmpq, Term, fmpq]:
    """(a, core, b) with term = a*core + b, so that 2 - 2x - 2y and x + y share a core."""
    if term.op != "add":
        return (*split_coefficient(term), fmpq(0))
    offset = sum((arg.value for arg in term.args if arg.op == "num"), fmpq(0))
    varying = [arg for arg in term.args if arg.op != "num"]
    scale = split_coefficient(varying[0])[0]
    return scale, mul(num(1 / scale), add(*varying)), offset


class Region:
    """The points at which some facts are true.

    An enclosure holds at every such point where the term has a value. `Empty` says there is none.
    """

    def __init__(self, facts: tuple[Fact, ...] = (), bits: int = BITS) -> None:
        if not 2 <= bits <= MAX_BITS:
            raise Rejected(f"the precision must be between 2 and {MAX_BITS} bits")
        self.facts, self.bits = facts, bits
        self._known: dict[Term, Interval] = {}
        self._excluded: set[tuple[Term, fmpq]] = set()
        self._cache: dict[Term, Interval] = {}
        self._whole: dict[Term, bool] = {}
        self._integers = {n for f in facts for n in f.term.free if f == integrality(var(n))}
        self._contradictory = False
        try:
            with ctx.workprec(bits):
                joint = [fact for fact in facts if _affine(fact.term)[1].op != "var"]
                for fact in (*(fact for fact in facts if fact not in joint), *joint, *joint[::-1]):
                    self._assume(fact)
        except Empty:
            self._contradictory = True
        self._cache, self._whole = {}, {}

    def _assume(self, fact: Fact) -> None:
        self._cache = {}
        if fact.kind == "!=":
            scale, core, offset = _affine(fact.term)
            if scale:
                self._excluded.add((core, -offset / scale))
            else:
                raise Empty("0 != 0")
        elif fact.kind in _ALLOWED:
            self._learn(fact.term, _ALLOWED[fact.kind])

    def _learn(self, term: Term, allowed: Interval) -> None:
        if term.op == "num":
            allowed.meet(point(term.value))
            return
        scale, core, offset = _affine(term)
        allowed = allowed.plus(point(-offset)).times(point(1 / scale))
        allowed = self._known[core] = self._known.get(core, REALS).meet(allowed)
        if core.op == "add" and len(core.args) <= 12:
            ranges = [self._enclose(arg) for arg in core.args]
            for i, arg in enumerate(core.args):
                others = reduce(Interval.plus, ranges[:i] + ranges[i + 1 :])
                self._learn(arg, allowed.plus(others.negated()))
        elif core.op == "abs" or (core.op == "pow" and core.args[1] is num(2)):
            size = power_range(allowed.meet(NON_NEGATIVE), point(fmpq(1, len(core.args))))
            self._learn(core.args[0], size.hull(size.negated()))

    def within(self, box: Mapping[str, Interval]) -> Region:
        """The part of this region in which variables stay in the given intervals."""
        smaller = copy(self)
        smaller._known, smaller._cache, smaller._whole = dict(self._known), {}, {}
        try:
            for name, interval in box.items():
                smaller._learn(var(name), interval)
        except Empty:
            smaller._contradictory = True
        return smaller

    def apart_from(self, name: str) -> Region:
        """This region with nothing known about one variable, for use under a binder."""
        free = copy(self)
        free._known = {term: r for term, r in self._known.items() if name not in term.free}
        free._excluded = {pair for pair in self._excluded if name not in pair[0].free}
        free._integers, free._cache, free._whole = self._integers - {name}, {}, {}
        free.facts = tuple(fact for fact in self.facts if name not in fact.term.free)
        return free

    def enclose(self, term: Term) -> Interval:
        if self._contradictory:
            raise Empty("the hypotheses contradict each other")
        if (known := self._cache.get(term)) is not None:
            return known
        with ctx.workprec(self.bits):
            return self._enclose(term)

    def sign(self, term: Term) -> int:
        return self.enclose(term).sign

    def proves(self, fact: Fact) -> bool:
        """Whether the fact holds wherever it has a value. False means only "not seen"."""
        try:
            if fact.kind == "integrable":
                with ctx.workprec(self.bits):
                    return self._computed(fact.term).bounded
            if fact.kind in _ALLOWED and self._shows(fact):
                return True
            for hypothesis in self.facts:
                self.enclose(hypothesis.term)
        except Empty:
            return fact.kind in _ALLOWED or self._contradictory
        return False

    def _shows(self, fact: Fact) -> bool:
        values = self.enclose(fact.term)
        if fact.kind == "!=":
            return self._is_nonzero(fact.term)
        if fact.kind == "=":
            return values.lo == values.hi == 0
        return values.positive or (fact.kind == ">=" and values.lo == 0)

    def is_integer(self, term: Term) -> bool:
        if term not in self._whole:
            self._whole[term] = self._is_integer(term)
        return self._whole[term]

    def _is_integer(self, term: Term) -> bool:
        if term.op in ("add", "mul"):
            return all(map(self.is_integer, term.args))
        if term.op == "pow":
            return all(map(self.is_integer, term.args)) and self.enclose(term.args[1]).lo >= 0
        if term.op == "num":
            return term.value.q == 1
        return term.op == "floor" or (term.op == "var" and term.name in self._integers)

    def _is_nonzero(self, term: Term) -> bool:
        scale, core, offset = _affine(term)
        if not self._enclose(term).has(0) or (scale and (core, -offset / scale) in self._excluded):
            return True
        if term.op == "mul":
            return all(map(self._is_nonzero, term.args))
        return term.op in ("pow", "abs") and self._is_nonzero(term.args[0])

    def _enclose(self, term: Term) -> Interval:
        if (values := self._cache.get(term)) is None:
            values = self._computed(term)
            if term.op != "num":
                values = self._sharpened(term, values).shortened(16 * self.bits)
            self._cache[term] = values
        return values

    def _sharpened(self, term: Term, values: Interval) -> Interval:
        if not self._known and not self._excluded and not self._integers:
            return values
        scale, core, offset = _affine(term)
        if (known := self._known.get(core)) is not None:
            values = values.meet(
                known if core is term else known.times(point(scale)).plus(point(offset))
            )
        for excluded, value in self._excluded:
            if excluded is core:
                gap = scale * value + offset
                opened = values.lo_open or values.lo == gap, values.hi_open or values.hi == gap
                values = Interval(values.lo, values.hi, *opened).meet(REALS)
        return values.integers() if self._integers and self.is_integer(term) else values

    def _computed(self, term: Term) -> Interval:
        op, args = term.op, term.args
        if op == "num":
            return point(term.value)
        if op == "var":
            return REALS
        if op == "pi":
            return around(arb.pi())
        if op == "if":
            return self._either(*args)
        if op == "root":
            return root_range(term, self.bits, enclose)
        if op in ("integral", "expect"):
            return (integral_range if op == "integral" else expectation_range)(term, self)
        ranges = [self._enclose(arg) for arg in args]
        if op == "add":
            return reduce(Interval.plus, ranges).meet(self._without_floors(term))
        if op == "mul":
            return reduce(Interval.times, ranges)
        if op in PRIMITIVES:
            return function_range(PRIMITIVES[op], ranges[0])
        if op != "pow" and op not in PIECEWISE:
            raise Rejected(f"{op} has no enclosure")
        values = power_range(*ranges) if op == "pow" else piecewise_range(op, *ranges)
        if op in ("pow", "abs") and values.lo == 0 and self._is_nonzero(args[0]):
            return values.meet(POSITIVE)
        return values

    def _without_floors(self, total: Term) -> Interval:
        """An addend c*floor(u) is c*u, less c times a number in [0, 1)."""
        smooth, lost = total, point(0)
        for c, rest in map(split_coefficient, total.args):
            if rest.op == "floor":
                smooth = add(smooth, mul(num(c), sub(rest.args[0], rest)))
                lost = lost.plus(_FRACTION.times(point(-c)))
        return REALS if smooth is total else self._enclose(smooth).plus(lost)

    def _either(self, guard: Term, chosen: Term, other: Term) -> Interval:
        signs = self._enclose(guard)
        possible = []
        for branch, reached in ((chosen, not signs.negative), (other, signs.lo < 0)):
            with suppress(Empty):
                possible += [self._enclose(branch)] if reached else []
        if not possible:
            raise Empty("no case has a value")
        return reduce(Interval.hull, possible)


@lru_cache(maxsize=512)
def region(facts: tuple[Fact, ...] = (), bits: int = BITS) -> Region:
    return Region(facts, bits)


def enclose(term: Term, bits: int = BITS) -> Interval:
    """Bounds on a tidy term, wherever it has a value."""
    return Region((), bits).enclose(term)
