"""Infima and suprema: a point bounds one from the inside, and a proof from the outside."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from proofcheck.errors import InputError
from proofcheck.kernel.certificate import Certificate, Verdict
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expand import expand
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.intervals import INF, MINUS_INF, REALS, Interval
from proofcheck.kernel.region import enclose, region
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import ONE, ZERO, Term, node, num
from proofcheck.kernel.tidy import at, tidy

from .core import probes
from .core.numbers import readable, simplest
from .core.search import OutOfTime
from .decide import accept, decide
from .refutations import Point, completed
from .strategy import new_search

DIGITS_OF_A_NUMBER = 15  # without variables, more digits cost next to nothing
_ROUNDS = 12
_NEXT_TO_ZERO = fmpq(1, 10**20)


class Bounds(NamedTuple):
    inf: Interval
    sup: Interval
    certificates: tuple[Certificate, ...]
    complete: bool
    undefined: Certificate | None = None


def bound(expression: Term, given: tuple[Term, ...], *, digits: int, timeout: float) -> Bounds:
    deadline = time.monotonic() + timeout
    defined = decide(Statement((node("=", expression, expression),), given), timeout=timeout / 2)
    if defined.verdict != Verdict.PROVED:
        return Bounds(REALS, REALS, (), False, defined.certificate)
    low, high = (Infimum(side, given, digits) for side in (expression, node("neg", expression)))
    if not expand(expression).free:
        low.narrow(deadline - time.monotonic())
        return Bounds(low.range, low.range, tuple(low.certificates.values()), low.complete)
    low.narrow((deadline - time.monotonic()) / 2)
    high.narrow(deadline - time.monotonic())
    low.narrow(deadline - time.monotonic())
    certificates = (*low.certificates.values(), *high.certificates.values())
    return Bounds(low.range, high.range.negated(), certificates, low.complete and high.complete)


class Infimum:
    """`range` holds the infimum, and each finite end of it has a certificate."""

    def __init__(self, expression: Term, given: tuple[Term, ...], digits: int) -> None:
        self._expression, self._given = expression, given
        self._term = tidy(expand(expression))
        self._digits = digits if self._term.free else max(digits, DIGITS_OF_A_NUMBER)
        self._bits = 4 * self._digits + (16 if probes.has_integral(self._term) else 256)
        self._deadline = 0.0
        self.range = Interval(MINUS_INF, INF)
        self.certificates: dict[str, Certificate] = {}

    @property
    def complete(self) -> bool:
        lo, hi, _, _ = self.range
        if not self.range.bounded:
            return hi is MINUS_INF
        return hi - lo <= (1 if lo <= 0 <= hi else abs(hi)) * fmpq(1, 10**self._digits)

    def narrow(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        if self.complete or seconds <= 0:
            return
        with suppress(OutOfTime, Rejected):
            for point in self._low_points():
                self._attained_at(point)
            self._from_below()

    def _statement(self, relation: str, value: fmpq) -> Statement:
        return Statement((node(relation, self._expression, num(value)),), self._given)

    def _left(self) -> float:
        return self._deadline - time.monotonic()

    def _low_points(self) -> Iterator[Point]:
        statement = self._statement(">", fmpq(0))
        if not statement.variables:
            return iter([{}])
        from .counterexamples.witnesses import Hunt

        goal = Goal(statement.facts, Fact(self._term, ">"))
        return Hunt(new_search(self._left()), goal, frozenset(statement.variables)).lowest()

    def _attained_at(self, point: Point) -> None:
        with suppress(Rejected):
            lo, hi, _, _ = enclose(at(self._term, point), self._bits)
            if not (lo > MINUS_INF and hi < self.range.hi):
                return
            room = abs(hi) * fmpq(1, 10 ** (self._digits + 2)) + 4 * (hi - lo)
            plain, search = simplest(lo, hi), new_search(self._left())
            search.effort = 2
            for value in [plain] * (plain.q < 1000) + [readable(hi + room / 2, hi + room)]:
                draft = Certificate(self._statement(">", value), Verdict.REFUTED, point, (), (0,))
                if value < self.range.hi and (found := completed(search, draft)):
                    accept(found, draft.statement)
                    self.range, self.certificates["hi"] = self.range._replace(hi=value), found
                    return

    def _from_below(self) -> None:
        crude = region(self._statement(">", fmpq(0)).facts).enclose(self._term).lo
        if crude is not MINUS_INF and self.range.lo is MINUS_INF:
            self._at_least(readable(crude - abs(crude) / 10 ** (self._digits + 2), crude), 0.2)
        digits = self._digits
        for attempt in range(_ROUNDS):
            lacks_digits = self.range.lo <= 0 and self.range.hi > _NEXT_TO_ZERO
            if (self.complete and not lacks_digits) or self.range.hi is INF or not digits:
                break
            target = self._target(digits)
            verdict = self._at_least(target, 0.6)
            if verdict == Verdict.PROVED:
                break
            if self.range.lo is MINUS_INF and attempt < 2 and self._is_unbounded():
                return
            digits //= 2 if verdict == Verdict.UNKNOWN else 1
        if self.complete and self.range.hi is not MINUS_INF:
            plain = simplest(self.range.lo, self.range.hi)
            if plain.q < 1000 and self._term.free:
                self._deadline = min(self._deadline, time.monotonic() + 0.3)
                self._at_least(plain, 1)

    def _target(self, digits: int) -> fmpq:
        hi, unit = self.range.hi, fmpq(1, 10**digits)
        if hi == 0 or abs(hi) < unit**4:
            return min(hi, fmpq(0)) - unit / 2
        return readable(hi - abs(hi) * unit * 9 / 10, hi - abs(hi) * unit / 2)

    def _at_least(self, value: fmpq, share: float) -> Verdict:
        if value <= self.range.lo:
            return Verdict.PROVED
        verdict, certificate, _ = decide(self._statement(">=", value), timeout=share * self._left())
        if certificate and verdict == Verdict.PROVED:
            self.range, self.certificates["lo"] = self.range._replace(lo=value), certificate
        elif certificate:
            self._attained_at(certificate.point)
        return verdict

    def _is_unbounded(self) -> bool:
        below = node("O", node("min", self._expression, ZERO), ONE)
        with suppress(InputError):
            decision = decide(Statement((below,), self._given), timeout=self._left() / 2)
            if decision.certificate and decision.verdict == Verdict.REFUTED:
                self.range = Interval(MINUS_INF, MINUS_INF)
                self.certificates = {"hi": decision.certificate}
        return self.range.hi is MINUS_INF
