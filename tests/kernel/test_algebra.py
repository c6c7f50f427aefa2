"""Tidying, normal forms and derivatives keep the value of a term, wherever it has one."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from kernel_support import follows, term
from mpmath import mp
from reference import DIGITS, NoValue, Unsure, holds, minus, real, value

from proofcheck.kernel.derivative import derivative
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.normal import canonical
from proofcheck.kernel.region import region
from proofcheck.kernel.tidy import tidy
from proofcheck.syntax.reader import read_statement

IDENTITIES = [
    "(x^2 - y^2)/(x - y) = x + y",
    "1/x + 1/(x*y) = (y + 1)/(x*y)",
    "((x + 1)^3000 + 1)*(x + 1)^-3000 = 1 + (x + 1)^-3000",
    "sqrt(x^2) = abs(x)",
    "sqrt(4x^2*y) = 2x*sqrt(y), given x > 0",
    "sqrt(8) = 2sqrt(2)",
    "1/(sqrt(2) + 1) = sqrt(2) - 1",
    "x^(1/2)*x^(1/3) = x^(5/6)",
    "log(x*y) = log(x) + log(y), given x > 0",
    "log(x^2) = 2log(abs(x))",
    "exp(x + y/2) = exp(x)*sqrt(exp(y))",
    "x^y = exp(y*log(x)), given x > 0",
    "max(x, y) + min(x, y) = x + y",
    "abs(x*y) = abs(x)*abs(y)",
    "floor(n + 1) = n + 1, given n in integers",
    "floor(x) = 0, given 0 <= x < 1",
    "piecewise((x, x >= 0), 0) = x, given x >= 0",
    "sin(2x) = 2sin(x)*cos(x)",
    "cos(x/2)^2 = (1 + cos(x))/2",
    "sin(x - pi/3) = (sin(x) - sqrt(3)*cos(x))/2",
    "cos(2asin(x)) = 1 - 2x^2",
    "tan(atan(x)) = x",
    "asin(sin(x)) = x, given 0 <= x <= 1",
    "atan(1) = pi/4",
    "asin(1/2) = pi/6",
    "atan(x) + atan(1/x) = pi/2, given x > 0",
    "acos(x) + acos(-x) = pi",
    "cosh(x)^2 - sinh(x)^2 = 1",
    "tanh(atanh(x)) = x",
    "erf(erfinv(x)) = x",
    "erfinv(erf(x)) = x",
    "Phi(x) + Phi(-x) = 1",
    "xlogx(x) = x*log(x), given x > 0",
    "loggamma(x + 1) = loggamma(x) + log(x), given x > 0",
    "binomial(5, 2) = 10",
]

NON_IDENTITIES = [
    "sqrt(x^2) = x",
    "sqrt(x^2) = -x",
    "(x^2)^(3/2) = x^3",
    "sqrt(x^2*y^2) = x*y, given x > 0",
    "(x^6)^(1/3) = x*abs(x)",
    "(x + 1)^3000 = (x + 1)^-3000",
    "(-2)^3 = -1",
    "erfc(1) = pi/4",
    "1*(-erf(x)) = erfc(x)",
    "piecewise((1, 1 >= 1), 0) = 0",
    "abs(x) = x",
    "abs(x) = -x",
    "abs(x) = x, given x <= 0",
    "abs(x*y) = x*abs(y)",
    "abs(-2x*y) = -2abs(x)*abs(y)",
    "max(x, y) = min(x, y)",
    "floor(x) = x",
    "floor(n/2) = n/2, given n in integers",
    "floor(x) = 0, given 0 <= x <= 1",
    "piecewise((1, x >= 0), 0) = 0, given x <= 0",
    "piecewise((1, x >= 0), 0) = 1",
    "0^x = 0, given x >= 0",
    "asin(sin(x)) = x, given 0 <= x <= 2",
    "asin(cos(x)) = x, given 0 <= x <= 1",
    "atan(sin(x)) = x, given 0 <= x <= 1",
    "atan(x) + atan(1/x) = pi/2",
    "atan(x) + atan(1/x) = pi/2, given x < 0",
    "asin(1/2 + 10^-99) = pi/6",
    "sin(x + pi) = sin(x)",
    "sin(-x) = sin(x)",
    "exp(x)^y = exp(x + y)",
    "integral(x, x, 0, 1) = integral(x, t, 0, 1)",
]


@pytest.mark.parametrize("identity", IDENTITIES)
def test_an_identity_is_seen(identity):
    assert follows(identity, "identity")


@pytest.mark.parametrize("equation", NON_IDENTITIES)
def test_a_false_equation_is_not(equation):
    assert not follows(equation, "identity")


# Terms that take the rarer ways through the normal form.
AWKWARD = [
    *("sqrt(x*y)", "sqrt(x/y)", "sqrt(-x*y^2)", "sqrt(x^2*y)", "sqrt(x^3*y^3)", "sqrt(-x^2)"),
    *("(x*y)^(-1/2)", "log(x*y)", "log(-x/y^2)", "log(12x^3/y)", "log(sqrt(x)*exp(y))"),
    *("sqrt(x*abs(y))", "sqrt(sqrt(x)*y)", "sqrt(x*(x + 1) - x^2 - x)", "abs(-3x^3/y^2)"),
    *("x^(700/997)", "x^(-100/997)", "x^(1100/997)", "exp(x/997 - 2y/991)", "exp(log(x)/3 + y)"),
    *("exp((x^2 + 1)/(x + y))", "(x + 1)^y", "(-1)^(x + y)", "1/(x + sqrt(y))", "x/sqrt(y + 2)"),
    *("(x^2)^(1/2)*(y^(1/3))^(3/2)", "(-x*y)^3*(-1)^3", "(4/9)^(-3/2)*x", "(x + y)/abs(x + y)"),
    *("sin(50x - y/49)", "cos(-50x)", "sin(x + 7pi/12)", "cos(3pi/2 - x)", "sin(x + 16pi/7)"),
    *("sin(-2atan(x))", "cos(asin(x)/2)", "sin(3asin(y))", "atan(1/x)", "asin(1/x)", "atan(-x)"),
    *("erfc(-x)", "erfinv(erfc(x) - 1)", "erfc(erfinv(x))", "erfinv(-x)", "xlogx(x*y)"),
    *("loggamma(x + 5/2)", "loggamma(x + 1)", "floor(x + y)", "min(x, y, 1/4)", "KL(x, 1/3)"),
    *("piecewise((x, x >= 0), (y, y < 0), 2)", "factorial(x) + factorial(3)", "ceil(x) + 0^y"),
    *("atan(erf(x))", "atan(erfc(x) - 1)", "log(x^(700/997))", "(x + 1)*x^(700/997)", "abs(x*y)"),
    *("abs(x^2*y)", "sqrt(x^2)", "log(sqrt(x*y))", "(x + y)^(3/2)"),
    *("1 - Phi(x)", "1 - erf(x)", "2 - erf(x)", "1 - erfc(x)", "1 + erf(x)", "1 - erf(x) + y"),
    *("binomial(x + 5, 3)", "binomial(x + 5, 0)", "binomial(x + 5, 1/2)", "binomial(5, x)"),
]
SAMPLES = [Fraction(k) for k in (-2, "-1/2", 0, "1/3", 3)]


@pytest.mark.parametrize("written", AWKWARD)
def test_the_normal_form_has_the_same_value(written):
    compared, original = 0, term(written)
    for given in ((), "x >= 0", "x > 0, y <= 0", "x < 0, y > 0", "x <= 0", "x <= 1"):
        facts = read_statement("0 = 0", given=given).facts
        try:
            simpler = canonical(tidy(original), region(facts))
        except Rejected:  # as it has no value in the region
            continue
        for x, y in product(SAMPLES, SAMPLES if "y" in original.free else [1, -1]):
            point = {"x": x, "y": Fraction(y)}
            with mp.workdps(DIGITS):
                try:
                    expected = value(original, point)
                except (NoValue, Unsure):
                    continue
                with suppress(Unsure):
                    if all(holds(fact, point) for fact in facts):
                        assert abs(real(minus(value(simpler, point), expected))) < 1e-40, point
                        compared += 1
    assert compared


@pytest.mark.parametrize(
    "written",
    [
        "x^3*sin(x) + 2^x + x^x",
        "abs(x - 1) + floor(x) + max(x, x^2) - 3min(x, x^2)",
        "piecewise((x^2, x > 1), x^3)",
        "integral(x*t, t, x^2, 3x)",
        "integral(x^2, x, 0, x)",
        "integral(t, t, x, 3)",
        "integral(sin(x*t), t, 0, 1)",
    ],
)
def test_a_derivative_is_the_limit_of_slopes(written):
    f, step = tidy(term(written)), Fraction(1, 10**5)
    with mp.workdps(30):
        for x in (Fraction(1, 3), Fraction(5, 2)):
            before, after = (real(value(f, {"x": x + h})) for h in (-step, step))
            slope = real(value(derivative(f, "x"), {"x": x}))
            assert abs(slope - (after - before) / real(2 * step)) < 1e-6
