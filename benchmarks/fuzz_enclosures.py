"""Hold the kernel's enclosures of random terms against mpmath.

    python benchmarks/fuzz_enclosures.py [--count 100000] [--seed 0]

A trial draws a term, a point and a region around it. The reference value at the point must lie in
the kernel's interval or Taylor form. Normal forms and domains are compared in the same way.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction

from flint import ctx, fmpq
from mpmath import mp
from reference import DIGITS, NoValue, Number, Unsure, exact, holds, minus, real, sign, value

from proofcheck.kernel.conditions import definedness
from proofcheck.kernel.errors import Empty, Rejected
from proofcheck.kernel.functions import FUNCTIONS, PIECEWISE, arity
from proofcheck.kernel.goals import Fact, as_fact, integrality
from proofcheck.kernel.intervals import INF, MINUS_INF, Interval, around
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import Region
from proofcheck.kernel.taylor import taylor_form
from proofcheck.kernel.terms import BINDERS, PI, Term, node, num, subterms, var
from proofcheck.kernel.tidy import tidy

NAMES = ("x", "y")
_ALGEBRA = ["add", "add", "mul", "mul", "div", "neg", "pow", "pow", "abs", "sqrt", "log", "exp"]
_OPERATORS = [*_ALGEBRA * 4, *FUNCTIONS, *PIECEWISE, "if"]
_ARITIES = {"add": 2, "mul": 2, "div": 2, "pow": 2, "neg": 1, "if": 3}
_EXPONENTS = [fmpq(k) for k in (-3, -2, -1, 0, 2, 2, 3, 4, "1/2", "-1/2", "1/3", "3/2", "2/3")]


class Trial:
    def __init__(self, seed: str) -> None:
        self.rng = rng = random.Random(seed)
        self.bits = rng.choice((2, 4, 12, 30, 53, 128))
        self.at = {x: self.number() for x in NAMES}
        self.point = {x: exact(t) for x, t in self.at.items()}

    def number(self) -> fmpq:
        """Often one at which some function turns or ends, or a hair away from it."""
        rng = self.rng
        plain = fmpq(rng.randint(-4, 6), rng.choice((1, 2, 2, 4)))
        hair = fmpq(rng.choice((-1, 1)), 2 ** rng.randint(3, 70))
        wide = fmpq(rng.randint(-4000, 4000), rng.choice((97, 1000)))
        return rng.choice((plain, plain, plain + hair, wide, fmpq(rng.randint(1, 99), 100)))

    def term(self, depth: int, names: tuple[str, ...] = NAMES) -> Term:
        rng = self.rng
        if depth == 0 or rng.random() < 0.1:
            return rng.choice([*map(var, names * 4), num(self.number()), num(2), num(-1), PI])
        op = rng.choice(_OPERATORS)
        args = [self.term(depth - 1, names) for _ in range(_ARITIES.get(op) or arity(op) or 2)]
        if op == "pow" and rng.random() < 0.8:
            args[1] = num(rng.choice(_EXPONENTS))
        return node(op, *args)

    def side(self, x: str, closed: bool = False) -> Interval:
        widths = [0, fmpq(1, 2**30), fmpq(1, 64), fmpq(1, 8), fmpq(1, 2), 1, 5]
        left, right = (self.rng.choice(widths) for _ in range(2))
        lo, hi = self.at[x] - left, self.at[x] + right
        if closed:
            return Interval(lo, hi)
        lo = self.rng.choice((lo, lo, lo, fmpq(lo.floor()), MINUS_INF))
        hi = self.rng.choice((hi, hi, hi, fmpq(hi.ceil()), INF))
        is_open = (end != self.at[x] and self.rng.random() < 0.5 for end in (lo, hi))
        return Interval(lo, hi, *is_open)

    def region(self) -> Region:
        """Hypotheses that are true at the point."""
        rng, facts = self.rng, []
        for x in NAMES:
            lo, hi, lo_open, hi_open = self.side(x)
            if lo is not MINUS_INF:
                facts.append(as_fact(node(">" if lo_open else ">=", var(x), num(lo))))
            if hi is not INF:
                facts.append(as_fact(node("<" if hi_open else "<=", var(x), num(hi))))
            if self.at[x].q == 1 and rng.random() < 0.3:
                facts.append(integrality(var(x)))
        for _ in range(rng.choice((0, 0, 1, 2))):
            left, right = self.term(2), num(self.number())
            try:
                side = sign(minus(value(left, self.point), exact(right.value)))
            except (NoValue, Unsure):
                continue
            true = (("=", ">=", "<="), (">", ">=", "!="), ("<", "<=", "!="))[side]
            facts.append(as_fact(node(rng.choice(true), left, right)))
        return Region(tuple(facts), self.bits)

    def interval(self) -> None:
        self._encloses(self.term(self.rng.randint(1, 4)))

    def binder(self) -> None:
        t = var("t")
        op = self.rng.choice(sorted(BINDERS))
        body = self.term(2, ("t",) if op == "root" else ("t", "t", "x"))
        if op == "root":
            term = node(op, node("add", body, num(self.number())), t, num(0), num(2))
        else:
            term = node(op, body, t, *(self.term(0) for _ in range(2 * (op == "integral"))))
        # An integral has no value if its body has a pole, and sampling would not find that.
        if not all(_is_plain(c.goal.fact) for c in definedness(term)):
            raise Unsure
        self.bits = min(self.bits, 30)
        self._encloses(term, 12)

    def _encloses(self, term: Term, digits: int = 50) -> None:
        found = value(term, self.point)
        _assert_within(found, self.region().enclose(tidy(term)), term, digits)

    def taylor(self) -> None:
        term = tidy(self.term(self.rng.randint(2, 4)))
        box = {x: self.side(x, closed=True) for x in NAMES}
        held = frozenset(self.rng.choice(((), (), (), ("y",))))
        with ctx.workprec(self.bits):
            expansion = taylor_form(term, self.rng.randint(1, 4), self.bits, held).on(box)
            if expansion is None or "x" not in term.free:
                raise Unsure
            bounds, slopes = (
                Interval(around(low).lo, around(high).hi)
                for low, high in (expansion.values(), expansion.slope("x").values())
            )
        try:  # a form says nothing about whether the term's constants have values
            for constant in (part for part in subterms(term) if not part.free):
                value(constant, {})
        except NoValue:
            raise Unsure from None
        here = value(term, self.point)
        _assert_within(here, bounds, term)
        step = Fraction(1, 10**60)
        there = value(term, {**self.point, "x": self.point["x"] + step})
        _assert_within(real(minus(there, here)) / real(step), slopes, term, 20)

    def normal_form(self) -> None:
        term = self.term(self.rng.randint(2, 3))
        found = value(term, self.point)
        self.bits = 53
        simpler = canonical(tidy(term), self.region())
        try:
            again = value(simpler, self.point)
        except NoValue:
            raise AssertionError(f"{simpler} has no value, but {term} has") from None
        assert abs(real(minus(found, again))) <= 1e-30 * (1 + abs(real(found))), (term, simpler)

    def domain(self) -> None:
        term = self.term(self.rng.randint(1, 3))
        failing = (
            c
            for c in definedness(term)
            if all(holds(guard, self.point) for guard in c.goal.given)
            and not holds(c.goal.fact, self.point)
        )
        first = next(failing, None)
        try:
            value(term, self.point)
        except NoValue:
            assert first is not None, f"{term} has no value"
        else:
            assert first is None or not first.necessary, f"{term} has a value"


def _is_plain(fact: Fact) -> bool:
    return fact.kind in ("unique", "integrable") or Region().proves(fact)


def _assert_within(found: Number, bounds: Interval, term: Term, digits: int = 50) -> None:
    if isinstance(found, Fraction) and not BINDERS & {part.op for part in subterms(term)}:
        inside = bounds.has(fmpq(found.numerator, found.denominator))
    else:
        x = real(found)
        slack = (1 + abs(x)) / 10**digits
        above = bounds.lo is MINUS_INF or real(exact(bounds.lo)) <= x + slack
        inside = above and (bounds.hi is INF or real(exact(bounds.hi)) >= x - slack)
    assert inside, f"{term} = {real(found)} is outside [{float(bounds.lo)}, {float(bounds.hi)}]"


_SHARES: dict[Callable[[Trial], None], int] = {
    Trial.interval: 80,
    Trial.taylor: 80,
    Trial.normal_form: 20,
    Trial.domain: 19,
    Trial.binder: 1,
}
ENCLOSURES = ("interval", "taylor", "binder")


def outcomes(seed: int) -> Iterator[tuple[str, str | None]]:
    """For each trial that could be compared, endlessly: its kind, and what went wrong."""
    rng = random.Random(seed)
    while True:
        (kind,) = rng.choices(list(_SHARES), list(_SHARES.values()))
        trial, problem = Trial(name := f"{seed}/{rng.random()}"), None
        try:
            with mp.workdps(DIGITS):
                kind(trial)
        except NoValue:
            if kind not in (Trial.taylor, Trial.domain):
                continue
            problem = "a term that should have a value has none"
        except Empty:
            if kind is Trial.taylor:  # it draws terms that may have no value at all
                continue
            problem = "a region with a point is said to be empty"
        except (Unsure, Rejected):
            continue
        except AssertionError as error:
            problem = str(error)
        yield kind.__name__, problem and f"trial {name} at {trial.at}: {problem}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100_000, help="how many enclosures")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    failures = 0
    for kind, problem in outcomes(options.seed):
        counts[kind] += 1
        if problem:
            failures += 1
            print(f"{kind}: {problem:.600}", flush=True)
        if sum(counts[kind] for kind in ENCLOSURES) >= options.count:
            break
    print(f"compared {dict(counts)}; {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    raise SystemExit(main())
