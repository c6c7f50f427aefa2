"""Enclosures contain every value: of intervals, of the table's functions, and under hypotheses."""

import operator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product

import pytest
from flint import acb, arb, ctx, fmpq
from kernel_support import follows, goal, term
from mpmath import mp
from reference import NoValue, Unsure, exact, real, value

from proofcheck.kernel.balls import Program
from proofcheck.kernel.errors import Empty, Rejected
from proofcheck.kernel.functions import PRIMITIVES
from proofcheck.kernel.integrals import _growth
from proofcheck.kernel.intervals import INF, MINUS_INF, Interval, around
from proofcheck.kernel.ranges import function_range, piecewise_range, power_range
from proofcheck.kernel.region import Region, enclose
from proofcheck.kernel.roots import root_range
from proofcheck.kernel.terms import node, var
from proofcheck.kernel.tidy import tidy

X = var("x")
ENDS = [fmpq(-2), fmpq(0), fmpq(1)]
MEMBERS = [fmpq(k) for k in (-9, -2, "-19/10", "-1/9", 0, "1/9", "9/10", 1, 9)]


def intervals(ends, members):
    """Every interval with such ends, open or closed, and its members."""
    sides = [(MINUS_INF, True), *product(ends, (False, True)), (INF, True)]
    for (lo, lo_open), (hi, hi_open) in product(sides, repeat=2):
        above = [x for x in members if x > lo or (x == lo and not lo_open)]
        if inside := [x for x in above if x < hi or (x == hi and not hi_open)]:
            yield Interval(lo, hi, lo_open, hi_open), inside


def contains(interval, x):
    lo, hi, lo_open, hi_open = interval
    return (x > lo if lo_open else x >= lo) and (x < hi if hi_open else x <= hi)


def power(x, y):
    return x ** int(y) if y.q == 1 and (x or y >= 0) else x if x == 0 < y else None


BINARY = {
    "plus": (Interval.plus, operator.add),
    "times": (Interval.times, operator.mul),
    "left of hull": (Interval.hull, lambda x, y: x),
    "right of hull": (Interval.hull, lambda x, y: y),
    "meet": (Interval.meet, lambda x, y: x if x == y else None),
    "min": (lambda a, b: piecewise_range("min", a, b), min),
    "max": (lambda a, b: piecewise_range("max", a, b), max),
    "power": (power_range, power),
}
UNARY = {
    "negated": (Interval.negated, operator.neg),
    "reciprocal": (Interval.reciprocal, lambda x: 1 / x if x else None),
    "magnitude": (Interval.magnitude, abs),
    "integers": (Interval.integers, lambda x: x if x.q == 1 else None),
    "floor": (lambda a: piecewise_range("floor", a), lambda x: fmpq(x.floor())),
    "shortened": (lambda a: a.shortened(1), lambda x: x),
    "ball": (lambda a: around(a.ball()), lambda x: x),
}


@pytest.mark.parametrize("name", BINARY)
def test_a_binary_operation_contains_its_values(name):
    on_intervals, on_numbers = BINARY[name]
    for (a, xs), (b, ys) in product(intervals(ENDS, MEMBERS), repeat=2):
        if found := [z for x in xs for y in ys if (z := on_numbers(x, y)) is not None]:
            result = on_intervals(a, b)
            assert contains(result, min(found)) and contains(result, max(found)), (a, b)


@pytest.mark.parametrize("name", UNARY)
def test_a_unary_operation_contains_its_values(name):
    on_intervals, on_numbers = UNARY[name]
    for a, xs in intervals(MEMBERS[1:-1], MEMBERS):
        with ctx.workprec(4):
            found = [z for z in map(on_numbers, xs) if z is not None]
            assert all(contains(on_intervals(a), z) for z in found), a


def test_membership_and_sign_respect_open_ends():
    for a, xs in intervals(ENDS, MEMBERS):
        assert [x for x in MEMBERS if a.has(x)] == xs
        assert a.sign == (min(xs) > 0) - (max(xs) < 0)


@pytest.mark.parametrize(("sign", "exponent"), list(product((1, -1), (20_000, 30_000, -30_000))))
def test_numbers_too_long_to_write_are_clamped_outward(sign, exponent):
    x = sign * fmpq(2) ** exponent
    assert contains(around(arb(x)), x)


GRID = [fmpq(k) for k in (-4, -1, "-1/2", 0, "1/4", "1/2", 1, "3/2", 2, 5)]
TURNS = [fmpq(k) for k in ("-22/7", "-11/7", "367879441/1000000000", "14616321/10000000", "11/7")]


def reference(formula, x):
    return real(value(formula, {"x": exact(x) if isinstance(x, fmpq) else x}))


@pytest.mark.parametrize("name", PRIMITIVES)
def test_a_function_stays_in_its_range(name):
    function, slack = PRIMITIVES[name], fmpq(1, 10**25)
    values = {}
    with mp.workdps(30):
        for x in filter(function.domain.has, GRID + TURNS):
            y = reference(node(name, X), x)
            values[x] = fmpq(*Fraction(mp.nstr(y, 30)).as_integer_ratio())
    for lo, hi in combinations([MINUS_INF, *GRID, INF], 2):
        with suppress(Empty), ctx.workprec(53):
            found = function_range(function, Interval(lo, hi))
            inside = [y for x, y in values.items() if lo <= x <= hi]
            assert all(found.lo <= y + slack and y - slack <= found.hi for y in inside), (lo, hi)


@pytest.mark.parametrize("name", PRIMITIVES)
def test_what_the_table_says_of_a_function_agrees_with_mpmath(name):
    function, f = PRIMITIVES[name], node(name, X)
    with mp.workdps(40):
        for x in (x for x in (fmpq(-1, 3), fmpq(2, 7), fmpq(3)) if function.domain.has(x)):
            if name != "polygamma7":  # the table ends here
                step = fmpq(1, 10**12)
                rise = (reference(f, x + step) - reference(f, x - step)) / real(exact(2 * step))
                assert mp.almosteq(reference(function.derivative(X), x), rise, 1e-15)
            if function.spelled_out:
                assert mp.almosteq(reference(function.spelled_out(X), x), reference(f, x), 1e-30)
        for argument, result in function.exact:
            assert mp.almosteq(reference(node(name, argument), 0), reference(result, 0), 1e-30)
        if function.at_infinity:
            main, error = (reference(part, fmpq(20)) for part in function.at_infinity(X))
            assert abs(reference(f, fmpq(20)) - main) <= 20 * error + abs(main) * 1e-35
        for x in map(fmpq, ("1/1000", "1/2", 1, 7, 1000) if function.between else ()):
            lower, upper = (reference(bound, x) for bound in function.between(X))
            assert lower < reference(f, x) < upper


@pytest.mark.parametrize("name", [name for name in PRIMITIVES if "gamma" not in name])
def test_the_domain_of_a_function_is_where_it_has_values(name):
    with mp.workdps(20):
        for x in GRID:
            has_value = False
            with suppress(NoValue):
                has_value = reference(node(name, X), x) is not None
            assert PRIMITIVES[name].domain.has(x) == has_value


TRUE = [
    "log(1 + 10^-99) > 0",
    "exp(x) > 1, given x > 0",
    "abs(x) > 0, given x != 0",
    "x*y != 0, given x != 0, y != 0",
    "x > 0, given x >= 0, x != 0",
    "2n >= 2, given n in integers, n > 0",
    "x <= 1, given x + y <= 1, y >= 0",
    "x <= 2, given x^2 <= 4",
    "x - 1 < floor(x)",
    "1 < 0, given sqrt(x) > 1, x < 0",
    "sqrt(x) < 0, given x < 0",
]

FALSE = [
    "x > 0, given x >= 0",
    "x = 0, given x >= 0",
    "x = 0, given x <= 0",
    "x = 0, given x = 1",
    "x != 0, given x >= 0",
    "x != 0, given x != 1",
    "x - 1 != 0, given x != -1",
    "2x - 1 != 0, given x != 1",
    "y > 0, given y >= 0, x != 0",
    "x > 0, given x >= 0, x != 1",
    "x < 1, given 0 <= x <= 1, x != 0",
    "2x + 1 > 1, given x >= 0, x != 1/2, x != 1, x != -1",
    "(x + 1)^2 > 1, given x >= 0, x != 2",
    "x < 1, given 0 < x <= 1, x != 5",
    "x*y != 0, given x != 0",
    "x + y != 0, given x != 0, y != 0",
    "sin(x) != 0, given x != 0",
    "abs(x) > 0",
    "x^2 > 0",
    "x^3 > 0, given x != 0",
    "floor(x) > 0, given x > 0",
    "floor(x) >= x",
    "floor(x) < x",
    "2floor(x) > 2x - 1",
    "x^3 > 0, given -2 - 10^-99 <= x <= -1 - 10^-99",
    "x^y < 1/2, given x = 1",
    "x > 0, given 1 != 0",
    "x > 0, given 1 > 0",
    "x >= 1, given 2x - 1 >= 0",
    "x >= 0, given 1 - x >= 0",
    "x <= 1, given x + y <= 1, y >= -1",
    "x >= 0, given x^2 <= 4",
    "x <= 1/4, given x^2 <= 1/4",
    "x <= 2, given abs(x) + 1 = 5",
    "x <= 1/2, given x^4 <= 1/4",
    "x >= -2, given x^3 <= 4",
    "n >= 1, given n > 0, m in integers",
    "n/2 >= 1, given n in integers, n > 0",
    "n + x >= 1, given n in integers, n >= 0, x > 0",
    "2^n >= 1, given n in integers",
    "x^2 >= 1, given x > 0, n in integers",
    "sqrt(n) >= 2, given n in integers, n >= 2",
    "n >= 1, given 2n in integers, n > 0",
    "piecewise((1, x >= 0), -1) > 0",
    "piecewise((-1, x >= 0), 1) > 0, given x <= 0",
    "piecewise((sqrt(-1 - x^2), x >= 0), -1) > 0",
    "piecewise((-1, x >= 0), sqrt(-1 - x^2)) > 0",
    "cos(x) < 1, given -1 < x < 1",
    "cos(x) < 1, given 0 <= x < 1",
    "sin(x) > -1, given 4 < x < 5",
    "cosh(x) > 1, given -1 < x < 1",
    "exp(x) > 1, given x >= 0",
    "exp(x) < 1, given x <= 0",
    "erfc(x) < 1, given x >= 0",
    "x^y > 0, given x >= 0, y > 1",
    "x^y < 1, given x = 0, y >= 0",
    "x^y > 0, given x < 0, y > 0",
    "x^3 < 8, given 0 < x <= 2",
    "x^3 > -8, given -2 <= x < 0",
    "integral(t, t, -1, 0) > 0, given t > 0",
    "integral(t^2, t, 0, 1) != 1/3, given t^2 != 1/3",
    "integral(abs(t), t, x, 1/2) >= 1/2, given t in integers, t != 0, 0 <= x <= 1/2",
    "integral(1, t, x, 1) > 0, given 0 <= x <= 2",
    "integral(piecewise((1, x >= 0), sqrt(-1 - x^2)), t, 0, 1) < 0, given x > 0",
    "expect(z, z) > 0, given z > 0",
]


@pytest.mark.parametrize("target", TRUE)
def test_an_enclosure_shows(target):
    assert follows(target, "enclosure")


@pytest.mark.parametrize("target", FALSE)
def test_an_enclosure_does_not_show(target):
    assert not any(follows(target, "enclosure", bits) for bits in (4, 30))


@pytest.mark.parametrize("ends", ["1/4 <= x <= 0.367879441171442322", "0.367879441171442321 <= x"])
def test_a_minimum_next_to_an_end_is_not_missed(ends):
    assert not follows(f"xlogx(x) > -exp(-1), given {ends}", "enclosure", 200)


# A term with a binder, its value in closed form, and the width that its enclosure stays under.
BINDERS = [
    ("integral(sqrt(t), t, 1, 4)", "14/3", 1e-6),
    ("integral(sqrt(t), t, 0, 1)", "2/3", 1e-6),
    ("integral(t^-3, t, 1, 2)", "3/8", 1e-6),
    ("integral(abs(t), t, -1, 2)", "5/2", 1e-6),
    ("integral(floor(t), t, 0, 5/2)", "2", 1e-6),
    ("integral(min(t, 1/3) + max(t, 2/3), t, 0, 1)", "1", 1e-6),
    ("integral(atan(4t), t, -1, 2)", "2atan(8) - atan(4) - log(65/17)/8", 1e-6),
    ("integral(t, t, pi, 1)", "(1 - pi^2)/2", 1e-6),
    ("integral(t, t, 1, pi)", "(pi^2 - 1)/2", 1e-6),
    ("expect(z^4, z)", "3", 1e-6),
    ("expect((3z^2 + 1)^3, z)", "496", 1e-3),
    ("expect(exp(3z), z)", "exp(9/2)", 1e-3),
    ("expect(z*sinh(2z), z)", "2exp(2)", 1e-3),
    ("expect(abs(z), z)", "sqrt(2/pi)", 1e-6),
    ("expect(piecewise((z^2, z > 0), 0), z)", "1/2", 1e-6),
    ("expect(log(erfc(z/sqrt(2))/2), z)", "-1", 1e-3),
    ("expect(exp(-z^2/2)/erfc(z/sqrt(2))*erfc(z/sqrt(2))^2, z)", "1/sqrt(2)", 1e-3),
    ("expect(exp(-z^2)*exp(z), z)", "exp(1/6)/sqrt(3)", 1e-3),
    # At two bits, all of these lie in the tails.
    ("expect(piecewise((1, abs(z) > 3), 0), z)", "erfc(3/sqrt(2))", 1e-6),
    ("expect(piecewise((-1, abs(z) > 3), 0), z)", "-erfc(3/sqrt(2))", 1e-6),
    ("expect(piecewise((exp(z), z > 4.1), 0), z)", "exp(1/2)*erfc(3.1/sqrt(2))/2", 1e-6),
    ("expect(piecewise((exp(9z), z > 20.1), 0), z)", "exp(81/2)*erfc(11.1/sqrt(2))/2", 1e-6),
    ("root((t - 21/2)*(t - 21) = 0, t, 10, 11)", "21/2", 1e-6),
    ("root(t = pi + 10^-30, t, pi, 4)", "pi + 10^-30", 1),
    ("root(t = pi - 10^-30, t, 3, pi)", "pi - 10^-30", 1),
    ("root((t - 1 + 2^-70)*(t - 1 - 2^-70)*(t - 1 - 1/200) = 0, t, 0, 1)", "1 - 2^-70", 2),
    # A second zero lies just outside the bracket.
    ("root((t - 3.13)*(t - 4.9999) = 0, t, pi, 5)", "4.9999", 1e-6),
    ("root((t - 2.0001)*(t - 3.2) = 0, t, 2, pi)", "2.0001", 1e-6),
    ("root((t - 3.15)*(t - 3.4) = 0, t, pi, 3.2)", "3.15", 1e-6),
    ("root(t^3 = 2, t, 0, 2)", "2^(1/3)", 1e-6),
    ("root(cos(t) = 0, t, 0, 3)", "pi/2", 1e-6),
    ("root(t^2 = 1, t, 0, 2)", "1", 1e-6),
]


@pytest.mark.parametrize(("written", "closed_form", "width"), BINDERS)
def test_an_integral_or_root_is_enclosed(written, closed_form, width):
    truth = enclose(tidy(term(closed_form)), 200)
    for bits in (2, 5, 80, 32):
        found = enclose(tidy(term(written)), bits)
        assert contains(found, truth.lo) and contains(found, truth.hi)
    assert float(found.hi - found.lo) < width


@pytest.mark.parametrize(
    "body",
    ["exp(z^2)", "exp(exp(z))", "1/z", "x*z^2", "log(abs(z))", "2/erfc(z)", "exp(-z^2)/erfc(z)^2",
     "2exp(z^2)", "((((z^2 + 1)^999 + 1)^999 + 1)^999 + 1)^999"],
)  # fmt: skip
def test_a_mean_with_no_known_bound_on_its_tails_is_not_enclosed(body):
    assert not enclose(tidy(term(f"expect({body}, z)")), 16).bounded


@pytest.mark.parametrize(
    "body",
    [
        "9sin(z)", "z", "(z/9)^3", "(z/9)^(1/2)", "z^-2", "x*z", "z^2 + exp(z) + z",
        "exp(3z + 2)", "exp(exp(z))", "piecewise((z^4, z > 0), z)", "piecewise((z, z > 0), z^4)",
        "z^3*cosh(z)", "log(erfc(z))", "log(erfc(z/9))", "log(cosh(9z)*(z^2 + 1))",
        "log(z^20 + 1)", "log(exp(-z))", "log(z^2 + 10^-9)", "log(z^2 + 10^9)",
        "exp(-z^2)/erfc(z)", "z/erfc(z)", "exp(z^2)*erfc(-z)^2", "(z + 99)^4*exp(-z^2)/erfc(z)",
        "erfc(z)^2*exp(-z^2)/z", "exp(-2z^2)/erfc(z)^2", "exp(z)^3*erfc(z)^2",
        "exp(-z^2)/sqrt(erfc(z))", "log(1 + 10^-30*exp(50z))", "log(1 + 10^-9*z^20)",
    ],
)  # fmt: skip
def test_a_bound_on_the_growth_of_an_integrand_holds(body):
    f = tidy(term(body))
    with suppress(Rejected), mp.workdps(20):
        size, degree, rate = _growth(f, "z", Region())
        for z in map(Fraction, (-300, -9, -1, 0, "1/100", 1, 9, 300)):
            bound = real(exact(size) * (1 + abs(z)) ** degree) * mp.exp(real(exact(rate) * abs(z)))
            with suppress(NoValue, Unsure):
                assert abs(real(value(f, {"z": z, "x": Fraction(10**9)}))) <= bound


@pytest.mark.parametrize("zero", ["3.1415", "3.2", "4.5", "6.28", "9"])
@pytest.mark.parametrize("blur", [{64: 0, 80: 1}, {64: 1, 80: 0}, {64: 4, 80: 4}])
@pytest.mark.parametrize("blurred", ["pi", "2pi"])
def test_a_root_is_sampled_only_where_its_bracket_surely_is(zero, blur, blurred):
    """Outside the bracket the equation may change sign again."""
    root, zero, blurred = (tidy(term(t)) for t in (f"root(t = {zero}, t, pi, 2pi)", zero, blurred))

    def end(part, bits):
        values, width = enclose(part, bits), blur[bits] if part is blurred else 0
        return Interval(values.lo - width, values.hi + width)

    def spy(part, bits):
        if part.op != "num":
            return end(part, bits)
        lo, hi = (end(side, bits - 16) for side in root.args[2:])
        assert lo.hi < part.value + zero.value < hi.lo
        return enclose(part, bits)

    assert root_range(root, 80, spy).has(zero.value) or not 3.1416 < float(zero.value) < 6.2831


def test_an_integral_inside_another_is_enclosed():
    found = enclose(tidy(term("integral(integral(1, s, 0, t), t, 1, 2)")), 3)
    assert found.bounded and contains(found, fmpq(3, 2))


def test_the_ends_of_an_integral_may_be_anywhere_in_their_ranges():
    where = Region(goal("0 = 0, given 0 <= a <= 1, 2 <= b <= 3").given, 30)
    found = where.enclose(tidy(term("integral(t, t, a, b)")))
    assert contains(found, fmpq(3, 2)) and contains(found, fmpq(9, 2))


@pytest.mark.parametrize(
    ("formula", "real_part", "imaginary_part"),
    [
        *((f, "0 +/- 0.1", "0") for f in ("1/x", "abs(x)", "floor(x)", "max(x, 0)", "sqrt(x)")),
        *((f, "0 +/- 0.1", "0") for f in ("xlogx(x)", "sin(1/x)", "floor(1/x)", "(x^-2 + 1)^2")),
        *((f, "-1.5", "0 +/- 0.1") for f in ("log(x)", "sqrt(x)", "loggamma(x)", "asin(x)")),
        *((f, "1.5", "0 +/- 0.1") for f in ("asin(x)", "atanh(x)", "erfinv(x/2)")),
        *((f, "0", "0") for f in ("abs(x)", "sqrt(x)", "xlogx(x)", "min(x, 0)")),
        ("asin(x)", "1", "0"),
        ("atan(x)", "0 +/- 0.1", "1.5"),
        ("atan(x)", "0", "1.5"),
        ("tanh(x)", "0 +/- 0.1", "1.57 +/- 0.1"),
    ],
)
def test_a_ball_that_meets_a_pole_cut_or_jump_has_no_finite_value(
    formula, real_part, imaginary_part
):
    program = Program([tidy(term(formula))], frozenset("x"))
    z = acb(arb(real_part), arb(imaginary_part))
    for ball in [z, z.real] if imaginary_part == "0" else [z]:
        leaves = [ball if leaf is X else type(ball)(leaf.value) for leaf in program.leaves]
        assert not program(leaves)[0].is_finite()


def test_the_precision_is_left_as_it_was_even_by_a_step_that_fails():
    before = ctx.prec
    assert not follows("integral(t, t, 0, 1) > 1", "enclosure", 300)
    assert not follows("x > 1, given 0 < x < 2", "subdivide", 2, 300, (("taylor",),))
    assert ctx.prec == before
