"""The two rules that cut a box into pieces: `subdivide` and `bernstein`."""

from itertools import product

import pytest
from flint import fmpq, fmpz
from kernel_support import fact, follows, goal, term

from proofcheck.kernel.bernstein import LEAF, first_patch, is_semidefinite
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.rules import subgoals

TAYLOR, ENCLOSURE = ("taylor",), ("enclosure",)
UNIT, SYMMETRIC = "given 0 <= x <= 1", "given -1 <= x <= 1"
SQUARE = "given -1 <= x <= 1, -1 <= y <= 1"


def cut(at, x="x"):
    return "cut", x, fmpq(at)


def around(*parts):
    return "around", tuple(map(term, parts))


def convex(*point):
    return "convex", *map(term, point)


def multiplier(hypothesis, weight):
    return "multiplier", fact(hypothesis), fmpq(weight)


def excluded(hypothesis):
    return "excluded", fact(hypothesis)


TRUE_TREES = [
    (f"x^2 - x + 1 > 0, {UNIT}", [TAYLOR]),
    (f"x^2 - x + 3/4 >= 0, {UNIT}", [cut("1/2"), ENCLOSURE, ENCLOSURE]),
    (f"x^2 + x >= 0, {UNIT}", [("face", "x", 0), ENCLOSURE]),
    (f"exp(-x) - 1/3 >= 0, {UNIT}", [("face", "x", 1), TAYLOR]),
    (f"x^2 - x + sqrt(x) + 1/3 > 0, {UNIT}", [around("sqrt(x)")]),
    ("cosh(x) >= 1, given -1/2 <= x <= 1/2", [convex("0")]),
    (f"x^2 + x*y + y^2 >= 0, {SQUARE}", [convex("0", "0")]),
    (f"x + y >= 0, {SQUARE}, x + y >= 1/2", [multiplier("x + y >= 1/2", 1)]),
    (f"-1 > 0, {UNIT}, x^2 - x > 1", [excluded("x^2 - x > 1")]),
    ("log(x^2 - x + 1/2) > -9, given 1/4 <= x <= 3/4", [TAYLOR]),
    ("integral(exp(x*t), t, 0, 1) > 1/2, given 0 <= x <= 1/8", [TAYLOR]),
    ("integral(log(x + t), t, 1, 2) > 0, given 0 <= x <= 1/8", [TAYLOR]),
    ("x > 0, given x > 1, x < 0", []),
]

FALSE_TREES = [
    (f"x > 1/2, {UNIT}", []),
    (f"x^2 != 1, {UNIT}", [TAYLOR]),
    (f"x^2 + 1 = 0, {UNIT}", [TAYLOR]),
    (f"x^2 > 0, {SYMMETRIC}", [TAYLOR]),
    (f"x^2 - x + 1/5 >= 0, {UNIT}", [TAYLOR]),
    (f"x^2 - x + 1/5 >= 0, {UNIT}", [ENCLOSURE]),
    (f"x^2 - x + 1/5 >= 0, {UNIT}", [("trust",)]),
    (f"x*y + 1/2 >= 0, {SQUARE}", [TAYLOR]),
    (f"1/2 - x^2 >= 0, {SYMMETRIC}", [TAYLOR]),
    (f"x^3 + 1/2 >= 0, {SYMMETRIC}", [TAYLOR]),
    (f"x^5 + 1/2 >= 0, {SYMMETRIC}", [TAYLOR]),
    ("10 - x >= 0, given x >= 0", [TAYLOR]),
    # Cuts
    (f"x <= 1/2, {UNIT}", [cut("1/2"), ENCLOSURE]),
    (f"x <= 1/2, {UNIT}", [cut("1/2"), ENCLOSURE, ENCLOSURE]),
    (f"x >= 1/2, {UNIT}", [cut("1/2"), ENCLOSURE, ENCLOSURE]),
    (f"x^2 > 0, {SYMMETRIC}", [cut(0), ENCLOSURE, ENCLOSURE]),
    (f"x > 0, {UNIT}", [cut(0), ENCLOSURE, ENCLOSURE]),
    # Faces
    (f"x >= 1/2, {UNIT}", [("face", "x", 1), ENCLOSURE]),
    (f"x >= 1/2, {UNIT}", [("face", "x", 0), ENCLOSURE]),
    (f"x <= 1/2, {UNIT}", [("face", "x", 0), ENCLOSURE]),
    (f"x <= 1/2, {UNIT}", [("face", "x", 1), ENCLOSURE]),
    (f"x^2 >= 1/2, {SYMMETRIC}", [("face", "x", 0), ENCLOSURE]),
    (f"x^2 >= 1/2, {SYMMETRIC}", [("face", "x", 1), ENCLOSURE]),
    ("x > 1/2, given 0 < x < 1", [("face", "x", 0), ENCLOSURE]),
    (f"x + y >= 0, {SQUARE}, x^3 >= y^3", [("face", "x", 0), excluded("x^3 >= y^3")]),
    (f"x >= 1, {UNIT}, x^3 >= 1/2", [("face", "x", 0), excluded("x^3 >= 1/2")]),
    (f"x >= 1, {UNIT}, x^3 >= 1/2", [("face", "x", 0), multiplier("x^3 >= 1/2", 2)]),
    (f"x >= 1, {UNIT}, x^3 >= 1/2", [("face", "x", 0), ENCLOSURE]),
    (f"x + y >= -1, {SQUARE}", [("face", "x", 0), ENCLOSURE]),
    (f"x - y >= -1, {SQUARE}", [("face", "x", 0), ENCLOSURE]),
    ("x - 2floor(x) >= 0, given 1/2 <= x <= 3/2", [("face", "x", 0), ENCLOSURE]),
    # Poles, corners and jumps
    (f"1/x >= 1, {SYMMETRIC}", [("face", "x", 1), ENCLOSURE]),
    ("atan(1/x) > 0, given -1/2 <= x <= 1", [TAYLOR]),
    ("abs(x) > 1/10, given -1/2 <= x <= 1", [("face", "x", 0), ENCLOSURE]),
    ("floor(x) >= 1, given 3/4 <= x <= 3/2", [TAYLOR]),
    ("piecewise((1, x >= 0), -1) > 0, given -1/2 <= x <= 1", [TAYLOR]),
    ("piecewise((1, x >= 0), -1) > 0, given -1 <= x <= -1/2", [TAYLOR]),
    ("piecewise((-1, x >= 0), 1) > 0, given -1 <= x <= 0", [TAYLOR]),
    ("integral(piecewise((1, x >= 0), -1), t, 0, 1) > 0, given -1/2 <= x <= 1", [TAYLOR]),
    ("integral(abs(x)*t, t, 0, 1) > 1/10, given -1/2 <= x <= 1", [TAYLOR]),
    # Parts held in their ranges
    (f"x - sqrt(x) >= 0, {UNIT}", [around("sqrt(x)")]),
    (f"1/2 - sqrt(x) >= 0, {UNIT}", [around("sqrt(x)")]),
    (f"abs(x) - sqrt(x) >= 0, {UNIT}", [around("sqrt(x)", "abs(x)")]),
    (f"1 - 1/x >= 0, {UNIT}", [around("1/x")]),
    (f"piecewise((-1, x >= 0), sqrt(-1 - x)) >= 0, {UNIT}", [around("sqrt(-1 - x)")]),
    ("integral(exp(x), x, 0, 1) > 2, given x = 1", [around("exp(x)")]),
    # Convexity
    (f"-x^2 >= 0, {SYMMETRIC}", [convex("0")]),
    (f"x^2 > 0, {SYMMETRIC}", [convex("0")]),
    (f"x^2 >= 1/4, {SYMMETRIC}", [convex("1")]),
    (f"x^2 >= 1/4, {SYMMETRIC}", [convex("0")]),
    (f"x^2 >= 1/4, {SYMMETRIC}", [convex("x")]),
    (f"x^2 >= 1/4, {SYMMETRIC}", [convex()]),
    (f"x^2 + 3x*y + y^2 >= 0, {SQUARE}", [convex("0", "0")]),
    (f"x^2 + x*y + y^2/8 >= 0, {SQUARE}", [convex("0", "0")]),
    (f"x^2/8 + x*y + y^2 >= 0, {SQUARE}", [convex("0", "0")]),
    (f"x*y/2 >= 0, {SQUARE}", [convex("0", "0")]),
    (f"x^2 - y^2 >= 0, {SQUARE}", [convex("0", "0")]),
    (f"x^2 + y^2 + y >= 0, {SQUARE}", [convex("0", "0")]),
    ("x^3 - 3x^2 + 1 >= 0, given 3/2 <= x <= 5/2", [convex("0")]),
    (f"x^2 >= 1/4, {SYMMETRIC}", [convex("asin(pi - 2.14159265358979323846264338327)")]),
    # Hypotheses
    (f"x >= 1/2, {UNIT}", [multiplier("x >= 1/2", 1)]),
    (f"x^3 <= 1/2, {UNIT}, x^3 >= 1/2", [multiplier("x^3 >= 1/2", -1)]),
    (f"x^3 >= 1/2, {UNIT}, x^3 != 1/2", [multiplier("x^3 != 1/2", 1)]),
    (f"x + y > 0, {SQUARE}, x + y >= 0", [multiplier("x + y >= 0", 1)]),
    (f"x + y <= 0, {SQUARE}, x + y >= 0", [multiplier("x + y >= 0", 1)]),
    (f"x^3 + y >= -1/2, {SQUARE}, x^3 >= 0", [multiplier("x^3 >= 0", 1)]),
    (f"x >= -1/2, {SQUARE}, x + y >= 0", [multiplier("x + y >= 0", 1)]),
    (f"x > 5, {UNIT}", [excluded("x > 3")]),
    (f"x > 5, {UNIT}, x^3 != 9", [excluded("x^3 != 9")]),
    (f"x > 5, {UNIT}, x^3 >= 1/2", [excluded("x^3 >= 1/2")]),
    (f"x > 5, {SYMMETRIC}, -x^2 >= 0", [excluded("-x^2 >= 0")]),
    (f"x > 5, {UNIT}, sqrt(x) >= 0", [excluded("sqrt(x) >= 0")]),
]


@pytest.mark.parametrize(("target", "tree"), TRUE_TREES)
def test_a_tree_closes_a_true_inequality(target, tree):
    assert follows(target, "subdivide", 2, 64, tuple(tree))


@pytest.mark.parametrize(("target", "tree"), FALSE_TREES)
def test_no_tree_closes_a_false_one(target, tree):
    assert not any(follows(target, "subdivide", order, 64, tuple(tree)) for order in range(5))


# An inequality, the variables that form a vector, and the tree.
TRUE_POLYNOMIALS = [
    (f"x^2 - x + 1/4 >= 0, {UNIT}", "", [0, LEAF, LEAF]),
    ("x - x^2 > 0, given 0 < x < 1", "", [LEAF]),
    ("x^3 - x >= 0, given x >= 1", "", [LEAF]),
    ("x - x^3 >= 0, given x <= -1", "", [LEAF]),
    ("x^4 + x^2 >= 0", "", [LEAF]),
    (f"x*y + 1 >= 0, {SQUARE}", "", [LEAF]),
    (f"u^2 + 2x*u*v + v^2 >= 0, {SYMMETRIC}", "uv", [LEAF]),
    ("u^2 - 2u + 1 >= 0", "u", [LEAF]),
    ("x > 0, given x > 1, x < 0", "", []),
]

FALSE_POLYNOMIALS = [
    (f"x^2 - x + 1/4 > 0, {UNIT}", "", [0, LEAF, LEAF]),
    (f"x^2 - x + 6/25 >= 0, {UNIT}", "", [0, LEAF, LEAF]),
    (f"x <= 1/2, {UNIT}", "", [0, LEAF]),
    (f"x <= 1/2, {UNIT}", "", [0, LEAF, LEAF]),
    (f"x >= 1/2, {UNIT}", "", [0, LEAF, LEAF]),
    (f"x >= 1/2, {UNIT}", "", [7]),
    (f"x >= 1/2, {UNIT}", "", []),
    (f"x + 1 = 0, {UNIT}", "", [LEAF]),
    (f"x != 0, {UNIT}", "", [LEAF]),
    ("(2x - 1)^2 > 0, given 0 < x < 1", "", [0, LEAF, LEAF]),
    ("x - x^2 > 0, given 0 < x <= 1", "", [LEAF]),
    ("x - x^2 > 0, given 0 <= x < 1", "", [LEAF]),
    ("x - x^2 > 0, given 0 < x <= 1", "", [0, LEAF, LEAF]),
    ("x - x^2 > 0, given 0 <= x < 1", "", [0, LEAF, LEAF]),
    ("x*y > 0, given 0 < x < 1, 0 <= y < 1", "", [LEAF]),
    ("x*(x + 1) - x^2 - x > 0, given 0 < x < 1", "", [LEAF]),
    *(
        (f"{across} + {up} > 0, {UNIT}, 0 <= y <= 1", "", [LEAF])
        for across, up in product(("x", "1 - x", "x^3", "1 - x^3"), ("y", "1 - y"))
    ),
    (f"x^3 >= 0, {SYMMETRIC}", "", [LEAF]),
    ("u^2 + v^2 + 4u*v - x*u*v >= 0, given x = 1", "uv", [LEAF]),
    ("x^2 > 0", "", [LEAF]),
    ("x + 9 >= 0", "", [LEAF]),
    ("9 - x >= 0, given x >= 0", "", [LEAF]),
    ("9 + x >= 0, given x <= 0", "", [LEAF]),
    ("x - x^2 >= 0, given x >= 0", "", [LEAF]),
    ("x^2 >= 1, given -2 <= x <= 1", "", [LEAF]),
    ("x^2 <= 3, given -2 <= x <= 1", "", [LEAF]),
    (f"1/x >= 1/2, {SYMMETRIC}", "", [LEAF]),
    (f"x^(3/2) >= x, {UNIT}", "", [LEAF]),
    # Only a true symmetry halves a range.
    (f"x >= 0, {SYMMETRIC}", "", [LEAF]),
    (f"x*y >= 0, {SQUARE}", "", [LEAF]),
    (f"x*y + y + 1 >= 0, {SQUARE}", "", [LEAF]),
    ("x*y >= 0, given -1 <= x <= 1, 0 <= y <= 1", "", [LEAF]),
    ("x*y >= 0, given 0 <= x <= 1, -1 <= y <= 1", "", [LEAF]),
    ("x*y + 1 >= 0, given -1 <= x <= 2, -1 <= y <= 1/2", "", [LEAF]),
    (f"u^2 + x*v^2 >= 0, {SYMMETRIC}", "uv", [LEAF]),
    # Matrices
    (f"u^2 + 3x*u*v + v^2 >= 0, {UNIT}", "uv", [LEAF]),
    ("u^2 + v^2 > 0", "uv", [LEAF]),
    ("u^2 > 0", "u", [LEAF]),
    ("u*v + v^2 >= 0", "uv", [LEAF]),
    ("u^2 + v^2 - 1 >= 0", "uv", [LEAF]),
    ("u^2 + v >= 0", "uv", [LEAF]),
    ("u^2 - 3u + 2 >= 0", "u", [LEAF]),
    ("u^3 >= 0", "u", [LEAF]),
]


@pytest.mark.parametrize(("target", "vector", "tree"), TRUE_POLYNOMIALS)
def test_bernstein_coefficients_show_a_true_inequality(target, vector, tree):
    assert follows(target, "bernstein", tuple(vector), tuple(tree))


@pytest.mark.parametrize(("target", "vector", "tree"), FALSE_POLYNOMIALS)
def test_they_do_not_show_a_false_one(target, vector, tree):
    assert not follows(target, "bernstein", tuple(vector), tuple(tree))


def test_the_halves_of_a_patch_are_the_patches_of_the_halves():
    def patch(lo, hi):
        return first_patch(goal(f"x^3 - 2x + 3 >= 0, given {lo} <= x <= {hi}"), ())

    for half, expected in zip(patch(0, 2).halves(0), (patch(0, 1), patch(1, 2)), strict=True):
        assert len(set(map(fmpq, half.coefficients, expected.coefficients))) == 1


def test_semidefinite_means_that_no_principal_minor_is_negative():
    for upper in product((-1, 0, 1, 2), repeat=6):
        a, b, c, d, e, f = upper
        whole = a * (d * f - e * e) - b * (b * f - e * c) + c * (b * e - d * c)
        minors = a, d, f, a * d - b * b, a * f - c * c, d * f - e * e, whole
        assert is_semidefinite([*map(fmpz, upper)]) == (min(minors) >= 0)


@pytest.mark.parametrize(
    ("target", "rule", "args"),
    [
        (f"exp(x) > 0, {UNIT}", "subdivide", (33, 64, (TAYLOR,))),
        ("exp(a + b + c + d + x) > 0", "subdivide", (20, 64, (TAYLOR,))),
        (f"(x*y*sin(x))^201 >= -1, {SQUARE}", "bernstein", ((), (LEAF,))),
    ],
)
def test_too_many_coefficients_are_refused(target, rule, args):
    with pytest.raises(Rejected, match="too many"):
        subgoals(goal(target), rule, args)
