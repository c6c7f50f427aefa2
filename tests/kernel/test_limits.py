"""Limits and eventual signs, on which paths and slopes from an open end rest."""

import pytest
from kernel_support import follows, goal, term

from proofcheck.kernel.asymptotics import Asymptotics
from proofcheck.kernel.certificate import TIME
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.paths import holds_eventually, limit
from proofcheck.kernel.region import region
from proofcheck.kernel.terms import Term, node
from proofcheck.kernel.tidy import at, tidy

# As x grows. A limit is 1 or -1 if it is infinite, and None if there is none.
LIMITS = [
    ("x - log(x)^9", 1),
    ("x^9 - exp(sqrt(x))", -1),
    ("log(log(x)) - sqrt(log(x))", -1),
    ("exp(x) - exp(x^2/log(x))", -1),
    ("exp(log(x)^2) - x^9", 1),
    ("exp(log(x) + 1)/x", "exp(1)"),
    ("exp(x*log(x)) - x^2", 1),
    ("log(3x) - log(x)", "log(3)"),
    ("min(2, 1/x) + 3max(2, 1/x)", "6"),
    ("piecewise((1, (x + 1)^2 - x^2 - 2x - 1 >= 0), 2)", "1"),
    ("exp(x*sin(x))/x^30", None),
    ("erfinv((1 - 1/x)*sin(x))/log(log(x))", None),
    ("(1 + 2/x)^x", "exp(2)"),
    ("x*((1 + 1/x)^x - exp(1))", "-exp(1)/2"),
    ("sqrt(4x^2 + x) - 2x", "1/4"),
    ("x^3*(sin(1/x) - 1/x)", "-1/6"),
    ("x^2*(log(3x + 3) - log(3x) - 1/x)", "-1/2"),
    ("x^2*(1/(x + 1) - 1/x)", "-1"),
    ("x^2*((x + 1)^30/x^30 - 1 - 30/x)", "435"),
    ("x*(atan(x) - pi/2)", "-1"),
    ("atan(-x)", "-pi/2"),
    ("erfc(-x)", "2"),
    ("x*exp(x^2)*erfc(x)", "1/sqrt(pi)"),
    ("x*(loggamma(x) - (x - 1/2)*log(x) + x - log(2pi)/2)", "1/12"),
    ("tanh(x) + xlogx(1/x)", "1"),
    ("abs(1 - x)/x", "1"),
    ("min(1/x, 2) + 3max(1/x, 2)", "6"),
    ("piecewise((1, 1/x >= 0), 2) + piecewise((10, -1/x >= 0), 20)", "21"),
    ("floor(x/2)/x", "1/2"),
    ("sin(x)/x", "0"),
    ("sin(x)", None),
    ("x*cos(x)", None),
    ("(1 + 1/x)*sin(x)", None),
    ("exp(sin(x))", None),
    ("cos(sin(x))", None),
    ("atan(sin(x))", None),
    ("x/2 - floor(x/2)", None),
    ("(-1)^x", None),
    ("(-x)^x", None),
]

# Limits that the kernel may fail to find, since a short expansion gives the wrong one.
HARD = [
    ("x^12*(exp(1/x) - sum((x^-k)/factorial(k), k, 0, 11))", "1/factorial(12)"),
    ("x^3*(loggamma(x) - (x - 1/2)*log(x) + x - log(2pi)/2 - 1/(12x))", "-1/360"),
    ("sqrt(x)*(pi/2 - asin(1 - 1/x))", "sqrt(2)"),
    ("x*integral(t, t, 0, 1/sqrt(x))", "1/2"),
    ("loggamma(1/x)", 1),
]


def is_right(found, expected):
    if isinstance(found, Term) and isinstance(expected, str):
        return follows(
            Goal((), Fact(tidy(node("add", found, term(f"-({expected})"))), "=")), "identity"
        )
    return found == expected


@pytest.mark.parametrize(("written", "expected"), LIMITS)
def test_a_limit_is_found_only_if_there_is_one(written, expected):
    assert is_right(limit(at(term(written), {"x": TIME})), expected)


@pytest.mark.parametrize(("written", "expected"), LIMITS + HARD)
def test_a_short_expansion_gives_the_right_limit_or_none(written, expected):
    for order in (1, 2, 3):
        try:
            found = Asymptotics("x", region(), order).limit(tidy(term(written)))
        except Rejected:
            continue
        assert is_right(found, expected)


@pytest.mark.parametrize("written", ["a*x", "x^a", "exp(a*x)", "log(a + 1/x)", "1/(a + 1/x)"])
def test_a_limit_that_depends_on_an_unknown_sign_is_not_given(written):
    with pytest.raises(Rejected):
        Asymptotics("x", region(goal("a = a, given a >= 0").given), 3).limit(tidy(term(written)))


@pytest.mark.parametrize(
    ("target", "holds"),
    [
        ("x^2 > 10^30*x", True),
        ("floor(x) = x", True),
        ("1 < 0, given x < 10^30", True),
        ("x^2 < 10^30*x", False),
        ("x^2 <= 10^30*x", False),
        ("x^(1/(1 + sqrt(2))) > x^(sqrt(2) - 1)", False),
        ("x^(1/(1 + sqrt(2))) < x^(sqrt(2) - 1)", False),
        ("exp(x^(1/(1 + sqrt(2)))) != exp(x^(sqrt(2) - 1))", False),
        ("1/x = 0", False),
        ("-1/x = 0", False),
        ("(x + 1)^2 > x^2 + 2x + 1", False),
        ("(x + 1)^2 != x^2 + 2x + 1", False),
        ("1 < 0, given x > 10^30", False),
        ("sin(x) >= 0", False),
        ("x > y", False),
    ],
)
def test_what_holds_from_some_point_on(target, holds):
    assert holds_eventually(goal(target).at({"x": TIME})) == holds


def test_no_path_shows_that_an_integral_has_a_value():
    mean = at(term("expect(x*exp(z^2), z)"), {"x": TIME})
    assert not holds_eventually(Goal((), Fact(mean, "integrable")))
