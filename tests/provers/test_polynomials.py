"""Bernstein coefficients and what leads to them. Each true claim has a false twin."""

from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import pytest
from sympy import Matrix, Rational, Symbol, chebyshevt, exp, expand, eye

from proofcheck.kernel.goals import Goal
from proofcheck.provers.algebra.clearing import by_clearing
from proofcheck.provers.algebra.polynomials import by_bernstein
from proofcheck.provers.algebra.premises import by_adding_up
from proofcheck.provers.algebra.remainders import by_remainders
from proofcheck.provers.core.hints import Use
from proofcheck.provers.decide import decide
from proofcheck.provers.strategy import new_search
from proofcheck.syntax.reader import read_statement

x = Symbol("x")
BOX = "a, b, t in [-1/2, 1/2]"


def goal_of(claim, given=()):
    statement = read_statement(claim, given=given)
    (part,) = statement.parts
    return Goal(statement.facts, part.fact)


def verdict(claim, given=(), hints=()):
    return decide(read_statement(claim, given=given), timeout=120, hints=hints).verdict


@pytest.mark.parametrize(
    ("tactic", "claim", "given", "true", "false"),
    [
        (by_bernstein, "x*(1 - x)*y <= {}", "x, y in [0, 1]", "1/4", "0.2499"),
        (by_bernstein, "x^3 - 3x + {} > 0", "x >= 0", "2.001", "2"),
        (by_bernstein, "x*(1 - x) > {}", "0 < x < 1", "0", "1e-9"),
        (by_bernstein, "u^2 + {}*t*u*v + v^2 >= 0", "|t| <= 1", "2", "2.001"),
        (by_clearing, "|a*b/(1 + a*b*t)| <= {}", BOX, "0.286", "0.285"),
        (by_clearing, "a*sqrt(1 - b^2)/(2 + t) <= {}", BOX, "0.334", "0.333"),
        (by_clearing, "t^2*u^2 + {}*t*a*u*v + v^2 >= 0", [BOX, "t != 0"], "4", "4.01"),
        (by_clearing, "|t*u + v/(1 + a)| <= |u|/2 + {}*|v|", BOX, "2", "1.99"),
        (by_remainders, "|a*b*(atanh(t) - t)| <= {}*t^2", BOX, "0.06", "0.049"),
        (by_adding_up, "a + {}*c <= b + d", ["a <= b", "2c <= d"], "2", "3"),
        (by_adding_up, "r <= {}*t^2*k", ["r <= t^2*(2a + b)", "a <= k", "b <= k"], "3", "2"),
    ],
)
def test_a_tactic_proves_a_claim_and_not_its_twin(tactic, claim, given, true, false):
    assert tactic(new_search(120), goal_of(claim.format(true), given))
    assert not tactic(new_search(120), goal_of(claim.format(false), given))


# Each range comes with points of it.
RANGES = {
    "[-1, 1]": (-1, -0.5, 0, 0.5, 1),
    "(-1, 1)": (-0.75, 0, 0.75),
    "[-1, 1)": (-1, 0, 0.5),
    "(0, 2]": (0.25, 1, 2),
    "[-1, inf)": (-1, 0, 3),
}


def test_symmetry_and_open_ends_hide_no_point():
    random, proved = Random(0), 0
    for _ in range(150):
        ranges = dict(zip("abc", random.choices(list(RANGES), (4, 2, 1, 1, 1), k=3), strict=True))
        terms = [
            (random.randint(1, 5) * random.choice((-1, 1)), random.choices(range(4), k=3))
            for _ in range(3)
        ]
        least = min(
            sum(c * prod(map(pow, point, powers)) for c, powers in terms)
            for point in product(*map(RANGES.get, ranges.values()))
        )
        polynomial = " + ".join(f"({c})*a^{i}*b^{j}*c^{k}" for c, (i, j, k) in terms)
        given = [f"{name} in {values}" for name, values in ranges.items()]
        false, roomy = (f"{polynomial} > {Fraction(least - room)}" for room in (0, 2))
        assert not by_bernstein(new_search(120), goal_of(false, given)), (false, given)
        proved += bool(by_bernstein(new_search(120), goal_of(roomy, given)))
    assert proved > 50


def test_bernstein_counts_its_work():
    def work(degree):
        search = new_search(120)
        assert by_bernstein(search, goal_of(f"(x + y)^{degree} >= 0", "x, y in [1, 2]"))
        return search.work

    assert 0 < 10 * work(3) < work(30)


def test_a_premise_is_no_help_outside_its_hypotheses():
    hints = [Use(read_statement("a*b <= a", given="a, b in [0, 1]"))]
    assert verdict("a*b - 1 <= a", "a, b in [0, 1]", hints) == "proved"
    assert verdict("a*b - 1 <= a", "a, b in [0, 2]", hints) == "refuted"


def singular(n):
    random = Random(1)
    rows = Matrix(n - 2, n, lambda i, j: random.randint(-9, 9))
    return rows.T * rows


def tridiagonal(n):
    return Matrix(n, n, lambda i, j: {0: 1, 1: x}.get(abs(i - j), 0))


def exponential(n):
    return Matrix(n, n, lambda i, j: exp(-Rational(abs(i - j), 2)))


@pytest.mark.parametrize(
    ("matrix", "given", "too_much"),
    [
        (singular(20), (), Rational(1, 10**6)),
        (tridiagonal(12), "|x| <= 1/2", Rational(3, 100)),
        (exponential(8), (), Rational(26, 100)),
    ],
)
def test_large_matrices(matrix, given, too_much):
    assert verdict(("psd", matrix), given) == "proved"
    assert verdict(("psd", matrix - too_much * eye(matrix.rows)), given) == "refuted"


@pytest.mark.parametrize(("bound", "expected"), [("1", "proved"), ("0.999", "refuted")])
def test_degree_one_hundred(bound, expected):
    assert verdict((-expand(chebyshevt(100, x)), "<=", bound), "|x| <= 1") == expected
