"""Each rule proves a true statement, and does not prove false ones that come close to it."""

import pytest
from flint import fmpq
from kernel_support import fact, follows, goal, has_false_goal, term

from proofcheck.kernel.certificate import Step
from proofcheck.kernel.conditions import INSIDE
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.rules import RULES, check, subgoals
from proofcheck.kernel.terms import ONE, ZERO, node, var
from proofcheck.kernel.tidy import tidy
from proofcheck.syntax.reader import read_statement


def terms(*texts):
    return tuple(map(term, texts))


def values(**texts):
    return tuple((name, term(text)) for name, text in texts.items())


def unique(root):
    return Goal((), Fact(tidy(term(root)), "unique"))


def slope(start, side, steep=0, order=0):
    return "x", start if start == "infinity" else term(start), side, steep, order


def stirling(correction):
    return f"(x - 1/2)*log(x) - x + log(2*pi)/2 + {correction}"


def premise(text, part=0, **texts):
    return read_statement(text), part, values(**texts)


def moments(body, *monomials):
    return term(f"expect({body}, z)"), tuple((term(c), k, term(a)) for c, k, a in monomials)


def integrable(body):
    return Goal((), Fact(tidy(term(f"expect({body}, z)")), "integrable"))


# The derivative of a jump, which is 0 wherever it has a value.
JUMP = "diff(abs(z - x)/(z - x), x)"
HALVES = fmpq(1, 2), fmpq(3, 2)
ONE_LEAF = (), (-1,)
TAYLOR = 2, 64, (("taylor",),)

TRUE = [
    ("exp(x) > 0", "enclosure", ()),
    ("(x + 1)^2 = x^2 + 2x + 1", "identity", ()),
    ("x^2 - 2x + 2 > 0", "total", terms("1", "(x - 1)^2")),
    ("x^2 - 1 > 0, given x > 1", "product", terms("x - 1", "x + 1")),
    ("x*y + x = 0, given x = 0", "product", terms("x", "y + 1")),
    ("abs(x) >= x", "split", (fact("x >= 0"),)),
    ("x*y = 0, given x = 0", "split", (fact("y = 0"),)),
    ("exp(x^2 - x + 1) > 1, given 0 <= x <= 1", "have", (fact("x^2 - x + 1 > 0"),)),
    ("x - 2y = -y, given x = y", "replace", ("x", term("y"))),
    ("exp(x)^2 - exp(x) >= -1, given x <= 0", "lemma",
     ((fact("u >= 0"), fact("u <= 1")), fact("u^2 - u + 1 >= 0"), values(u="exp(x)"))),
    ("log(y^2) <= y^2, given y > 1", "premise", premise("log(x) <= x, given x > 0", x="y^2")),
    ("exp(x + 1) > exp(x)", "monotone", ("exp", *terms("x + 1", "x"))),
    ("erfc(x) > erfc(x + 1)", "monotone", ("erfc", *terms("x", "x + 1"))),
    (f"loggamma(x) < {stirling('1/(12x)')}, given x > 0", "bracket", ("loggamma", term("x"))),
    (f"loggamma(x) > {stirling('1/(12x) - 1/(360x^3)')}, given x > 0", "bracket",
     ("loggamma", term("x"))),
    ("sin(x) <= x, given x >= 0", "slope", slope("0", 1)),
    ("exp(x) > 1 + x, given x < 0", "slope", slope("0", -1, steep=1)),
    ("sin(x) >= x/2, given 0 <= x <= 1", "slope", slope("0", 1)),
    ("log(x) < x, given 0 < x < 1", "slope", slope("1", -1)),
    ("-log(x) + x > 0, given 0 < x < 1", "slope", slope("1", -1, order=2)),
    ("atan(x) < pi/2, given x > 0", "slope", slope("infinity", -1, steep=1, order=2)),
    ("integral(t^2, t, 0, x) = x^3/3, given x >= 0", "slope", slope("0", 1)),
    (unique("root(t^3 = 1, t, 0, 2)"), "isolate", (*HALVES, 1)),
    (unique("root(1 = t^3, t, 0, 2)"), "isolate", (*HALVES, -1)),
    ("root(t^3 = 2, t, 0, 2)^3 = 2", "solves", terms("root(t^3 = 2, t, 0, 2)")),
    ("expect(z^4, z) = 3", "moments", moments("z^4", ("1", 4, "0"))),
    ("expect(z^2*exp(2z), z) = 5exp(2)", "moments", moments("z^2*exp(2z)", ("1", 2, "2"))),
    (integrable("exp(x*z)"), "moments", moments("exp(x*z)", ("1", 0, "x"))),
    ("exp(x) > x + 1/2, given 0 <= x <= 1/2", "subdivide", TAYLOR),
    ("x^2 - x + 1 > 0, given 0 <= x <= 1", "bernstein", ONE_LEAF),
]  # fmt: skip

FALSE = [
    ("exp(x) > 1", "enclosure", ()),
    ("(x + 1)^2 = x^2 + 1", "identity", ()),
    ("(x + 1)^2 > x^2 + 2x + 1", "identity", ()),
    ("(x + 1)^2 != x^2 + 2x + 1", "identity", ()),
    ("x^2 - 2x + 1 > 0", "total", terms("(x - 1)^2", "0")),
    ("x^2 - 2x >= 0", "total", terms("1", "(x - 1)^2")),
    ("x^2 - 1 >= 0", "total", terms("x^2", "-1")),
    ("x^2 = 0", "total", terms("0", "x^2")),
    ("x != 1, given x >= 0", "total", terms("-1", "x")),
    ("x >= 0", "total", terms("sqrt(x)^2 + sqrt(x)^3", "-sqrt(x)^3")),
    ("x >= 0", "total", terms("exp(log(x))")),
    ("0 > 0", "total", ()),
    ("x^2 - 1 > 0, given x >= 1", "product", terms("x - 1", "x + 1")),
    ("x^2 - 1 > 0, given x > 0", "product", terms("x + 1", "x - 1")),
    ("x^2 - 2 > 0, given x > 1", "product", terms("x - 1", "x + 1")),
    ("x >= 0", "product", terms("sqrt(x)", "sqrt(x)")),
    ("1 = 0", "product", ()),
    ("1 = 0, given x = 0", "product", terms("x", "1/x")),
    ("abs(x) > 0", "split", (fact("x >= 0"),)),
    ("abs(x) > 0", "split", (fact("x > 0"),)),
    ("x != 0", "split", (fact("x = 0"),)),
    ("x != 0", "split", (fact("x != 0"),)),
    ("x = 0", "split", (fact("x = 0"),)),
    ("x = 0", "split", (fact("x != 0"),)),
    ("x > 0, given x < -1", "split", (fact("log(x) >= 0"),)),
    ("x > 0", "have", (fact("x > 1"),)),
    ("x > 2, given x > 1", "have", (fact("x > 0"),)),
    ("x > 0, given x < -1", "have", (fact("sqrt(x) >= 0"),)),
    ("1 < 0, given t' = 2", "have", (fact("integral(sqrt(t), t, -1, 1) >= 0"),)),
    ("x > 0", "replace", ("x", term("1"))),
    ("x > 0, given x <= 1", "replace", ("x", term("1"))),
    ("x > 0, given x >= -1", "replace", ("x", term("exp(log(x))"))),
    ("x > 2, given x = 1", "replace", ("x", term("1"))),
    ("x > 0", "lemma", ((), fact("u > 0"), values(u="x"))),
    ("x > 0", "lemma", ((fact("u > 1"),), fact("u > 0"), values(u="x"))),
    ("x > 3, given x > 1", "lemma", ((fact("u > 1"),), fact("u > 0"), values(u="x"))),
    ("x > 0, given x < -1", "lemma", ((), fact("sqrt(u) >= 0"), values(u="x"))),
    ("x > 0, given x < -1", "lemma", ((fact("sqrt(u) >= 0"),), fact("u >= 0"), values(u="x"))),
    ("x > 0, given x < -1", "lemma", ((), fact("exp(u) > 0"), values(u="log(x)"))),
    ("1 < 0, given x < -1", "lemma",
     ((fact("sqrt(u) >= 0"), fact("u < 0")), fact("1 < 0"), values(u="x"))),
    ("t' <= 0", "lemma", ((), fact("integral(sqrt(t - u), t, 0, 1) >= 0"), values(u="t'"))),
    ("abs(y) <= y^2, given y >= 1/2", "premise",
     (read_statement("x = O(x^2) and x > 0, given x >= 1/2"), 0,
      (("x", var("y")), ("the constant", ONE)))),
    ("y^2 <= 1, given y = 2", "premise",
     (read_statement("decreasing(x^2, x), given x <= 0"), 0, values(x="-1", **{"x'": "y"}))),
    ("y > 0", "premise", premise("x > 0, given x > 1", x="y")),
    ("y > 1, given y > 1/2", "premise", premise("x > 0, given x > 1/2", x="y")),
    ("y >= 0", "premise", premise("x >= 0, given sqrt(x)*0 = 0", x="y")),
    ("y > 5", "premise", premise("x > 5, given x large", x="y")),
    ("y > 0, given y < -1", "premise", premise("exp(x) > 0", x="log(y)")),
    ("abs(y) <= y^2, given y >= 1/2", "premise",
     (read_statement("x = O(x^2), given x >= 1/2"), 0, (("x", var("y")), ("the constant", ONE)))),
    ("y^2 >= 4, given y = 1", "premise",
     (read_statement("increasing(x^2, x), given x >= 0"), 0, values(x="2", **{"x'": "y"}))),
    ("y^2 <= 1, given y = 2", "premise",
     (read_statement("decreasing(x^2, x), given 0*sqrt(-x) = 0"), 0,
      values(x="-1", **{"x'": "y"}))),
    ("exp(x) > exp(x + 1)", "monotone", ("exp", *terms("x", "x + 1"))),
    ("exp(x) > exp(x + 1)", "monotone", ("exp", *terms("x + 1", "x"))),
    ("erfc(x + 1) > erfc(x)", "monotone", ("erfc", *terms("x + 1", "x"))),
    ("sin(x + 1) > sin(x)", "monotone", ("sin", *terms("x + 1", "x"))),
    ("cosh(x + 1) > cosh(x)", "monotone", ("cosh", *terms("x + 1", "x"))),
    ("exp(x^2) > 1", "monotone", ("exp", *terms("x^2", "0"))),
    ("x > 1, given x < 0, y > 0", "monotone", ("exp", *terms("log(x*y) - log(y)", "0"))),
    ("x != 1, given x = 1", "monotone", ("exp", *terms("log(x) + 1/(x - 1)", "1/(x - 1)"))),
    ("x >= 0, given x < 1", "monotone",
     ("exp", *terms("log(1 + sqrt(x)*(sqrt(x) + 1) - sqrt(x))", "0"))),
    (f"loggamma(x) < {stirling('1/(13x)')}, given x > 0", "bracket", ("loggamma", term("x"))),
    (f"loggamma(x) > {stirling('1/(12x)')}, given x > 0", "bracket", ("loggamma", term("x"))),
    ("x > 0, given x < -1", "bracket", ("loggamma", term("x"))),
    ("x > 0", "bracket", ("exp", term("x"))),
    ("sin(x) <= x", "slope", slope("0", 1)),
    ("sin(x) < x, given x >= 0", "slope", slope("0", 1)),
    ("exp(x) > 1, given x >= 0", "slope", slope("0", 1, steep=1)),
    ("max(x, 1) > 1, given 0 < x < 1", "slope", slope("0", 1, steep=1)),
    ("x = 0, given x > 0", "slope", slope("0", 1)),
    ("x = 0, given x > 0", "slope", slope("0", 1, steep=1)),
    ("x != 1, given x > 0", "slope", slope("0", 1)),
    ("x >= 1, given x >= 0", "slope", slope("0", 1)),
    ("x <= 0, given x >= 0", "slope", slope("0", 1)),
    ("x >= 0", "slope", slope("0", 0)),
    ("x - abs(x) >= 0", "slope", slope("x - 1", 1)),
    ("x >= 0, given x < 0", "slope", slope("sqrt(x)", 1)),
    ("x >= 0, given y < 0", "slope", slope("sqrt(y)", 1)),
    ("-1/x > 0, given x >= 1", "slope", slope("-1", 1)),
    ("x - 2floor(x) >= 0, given x >= 0", "slope", slope("0", 1)),
    ("floor(x) >= 0, given -1/2 < x < 0", "slope", slope("0", -1)),
    ("3/2 - 2floor(x) > 0, given x >= 1/2", "slope", slope("1/2", 1)),
    ("piecewise((1, y >= 0), 1 - 2floor(x)) > 0, given x >= 1/2", "slope", slope("1/2", 1)),
    ("piecewise((1 - 2floor(x), y >= 0), 1) > 0, given x >= 1/2", "slope", slope("1/2", 1)),
    ("piecewise((1 - 2floor(x), y >= 0), 1) > 0, given x >= 1/2, y = 0", "slope", slope("1/2", 1)),
    ("piecewise((1, floor(x) < 1/2), -1) > 0, given x >= 1/2", "slope", slope("1/2", 1)),
    ("integral(1, t, 0, 1 - 2floor(x)) > 0, given x >= 1/2", "slope", slope("1/2", 1)),
    ("x^2 - 2x + 1/2 >= 0, given 1 = x", "slope", slope("0", 1)),
    ("x^2 - 2x + 1/2 >= 0, given x = 1", "slope", slope("2", -1)),
    ("x^2 - 2x + 1/2 >= 0, given (x - 1)^2 <= 0", "slope", slope("2", -1)),
    ("x^2 - 2x + 1/2 >= 0, given (x - 1)^2 <= 0", "slope", slope("0", 1)),
    ("1 = 0, given x > 0", "slope", slope("0", 1, steep=1)),
    ("0^x >= 1, given x > 0", "slope", slope("0", 1)),
    ("piecewise((1, x <= 0), -1) > 0, given x > 0", "slope", slope("0", 1)),
    ("-1/x > 0, given x > 0", "slope", slope("0", 1)),
    ("log(x) > 0, given x > 0", "slope", slope("0", 1)),
    ("x^2 >= 4, given x >= 1", "slope", slope("-2", 1)),
    ("x*y > 0, given x + y >= 2, x >= 0, y >= 0", "slope", slope("0", 1)),
    ("log(x) > 0, given x > 0", "slope", slope("0", 1, order=2)),
    ("1/x = 0, given x > 0", "slope", slope("0", 1, order=2)),
    ("floor(x) >= 1, given 1/2 < x < 1", "slope", slope("1", -1, order=2)),
    ("ceil(x) >= 1, given 0 <= x < 1", "slope", slope("0", 1, order=2)),
    ("piecewise((1, x > 0), -1) > 0, given x >= 0", "slope", slope("0", 1, order=2)),
    ("atan(x) < 3/2, given x > 0", "slope", slope("infinity", -1, order=2)),
    ("atan(x) > 0", "slope", slope("infinity", 1, order=2)),
    ("atan(x) > 0", "slope", slope("infinity", 1)),
    ("x > 0", "slope", slope("infinity", 1, order=2)),
    ("integral(t^2, t, x, 0) = x^3/3, given x >= 0", "slope", slope("0", 1)),
    (unique("root(t^3 = 1, t, 0, 2)"), "isolate", (*HALVES, -1)),
    (unique("root(t^3 = 1, t, 5/4, 2)"), "isolate", (*HALVES, 1)),
    (unique("root(t^3 = 1, t, 1, 2)"), "isolate", (1, 2 - HALVES[0], 1)),
    (unique("root(t^3 = 1, t, 0, 3/4)"), "isolate", (*HALVES, 1)),
    (unique("root(t^2 = 1, t, -2, 2)"), "isolate", (*HALVES, 1)),
    (unique("root((t - 2)^2 = 1, t, 0, 4)"), "isolate", (*HALVES, -1)),
    (unique("root(t^2*(t - 1) = 0, t, -1, 2)"), "isolate", (fmpq(9, 10), fmpq(11, 10), 1)),
    (unique("root((t - 2)^2*(t - 1) = 0, t, 0, 3)"), "isolate", (fmpq(9, 10), fmpq(11, 10), 1)),
    (unique("root(t^3 = t, t, -3, 3)"), "isolate", (-2, 2, 1)),
    (unique("root(t + floor(t) = 3/2, t, 0, 2)"), "isolate", (*HALVES, 1)),
    (unique("root(t + floor(t) = 3/2, t, 0, 2)"), "isolate", (HALVES[0], 1, 1)),
    (unique("root(t + ceil(t) = 5/2, t, 0, 2)"), "isolate", (1, HALVES[1], 1)),
    (unique("root(t^3 = 1, t, 0, 3/4)"), "isolate", (HALVES[0], fmpq(3, 4), 1)),
    (unique("root(max(t - 1/4, 0) + min(t + 1/4, 0) = 0, t, -1, 1)"), "isolate",
     (-HALVES[0], HALVES[0], 1)),
    (Goal((), Fact(tidy(term("root(t = 1, t, 0, 2)")), "=")), "isolate", (*HALVES, 1)),
    ("1 = 0", "solves", terms("root(t^2 = -1, t, 0, 2)")),
    ("1 = 0", "solves", terms("integral(1, t, 0, 2)")),
    (unique("root(t^2 = -1, t, 0, 2)"), "solves", terms("root(t^2 = -1, t, 0, 2)")),
    (unique("root(t^2 = -1, t, 0, 2)"), "have", (fact("root(t^2 = -1, t, 0, 2) > 0"),)),
    (unique("root(t^2 = -1, t, 0, 2)"), "product", terms("root(t^2 = -1, t, 0, 2)")),
    (unique("root(t^2 = 1, t, -2, 2)"), "enclosure", ()),
    (unique("root(t^2 = 1, t, 2, 1)"), "enclosure", ()),
    ("expect(z^4, z) = 1", "moments", moments("z^4", ("1", 2, "0"))),
    ("expect(z^2, z) = z^2", "moments", moments("z^2", ("z^2", 0, "0"))),
    ("expect(abs(z), z) = 0, given z > 0", "moments", moments("abs(z)", ("1", 1, "0"))),
    ("1 < 0, given x < 0", "moments", moments("sqrt(x)", ("sqrt(x)", 0, "0"))),
    (integrable("exp(z^2)"), "moments", moments("exp(z^2)", ("1", 0, "z"))),
    (integrable("exp(z^2)"), "moments", moments("z", ("1", 1, "0"))),
    (integrable("1/z"), "moments", moments("1/z", ("1", -1, "0"))),
    ("expect(z^2 + 1, z) = z^2 + 1", "moments", moments("z^2 + 1", ("z^2", 0, "0"), ("1", 0, "0"))),
    (integrable(JUMP), "moments", moments(JUMP)),
    ("exp(x) > x + 1, given 0 <= x <= 1/2", "subdivide", TAYLOR),
    ("x^2 - x + 1/5 > 0, given 0 <= x <= 1", "bernstein", ONE_LEAF),
]  # fmt: skip


@pytest.mark.parametrize(("target", "rule", "args"), TRUE)
def test_a_true_statement_follows(target, rule, args):
    assert follows(target, rule, *args)


@pytest.mark.parametrize(("target", "rule", "args"), FALSE)
def test_a_false_statement_does_not(target, rule, args):
    target = goal(target) if isinstance(target, str) else target
    assert not follows(target, rule, *args)
    assert has_false_goal(lambda: subgoals(target, rule, args))


def test_every_rule_is_tried_both_ways():
    assert {rule for _, rule, _ in TRUE} == {rule for _, rule, _ in FALSE} == set(RULES)


@pytest.mark.parametrize("rule", ["total", "product"])
def test_algebra_does_not_apply_to_a_goal_that_asks_for_a_value(rule):
    target = unique("root(t^2 = -1, t, 0, 2)")
    with pytest.raises(Rejected):
        subgoals(target, rule, (target.fact.term,))


@pytest.mark.parametrize("coefficient", ["1/x", "floor(x)"])
def test_moments_give_no_common_bound_if_a_coefficient_is_not_continuous(coefficient):
    body = f"({coefficient})*z"
    with pytest.raises(Rejected, match="unbounded"):
        subgoals(integrable(body), "moments", moments(body, (coefficient, 1, "0")))


@pytest.mark.parametrize(
    "step",
    [
        Step("trust"),
        Step("have", (fact("x > 1"),)),
        Step("have", (fact("x > 1"),), (Step("enclosure"),)),
        Step("have", (fact("x > 1"),), (Step("enclosure"),) * 2),
        Step("have", (term("x"),)),
        Step("enclosure", (fmpq(1, 2),)),
        Step("enclosure", (1,)),
        Step("enclosure", (10**9,)),
        Step("total", (term("x"), 0)),
        Step("bernstein", ("x", (-1,))),
        Step("lemma", ((), fact("x > 0"), (("x",),))),
        Step("slope", ("x", 0, 1, 0, 0)),
    ],
)
def test_a_malformed_proof_is_rejected(step):
    with pytest.raises(Rejected):
        check(goal("x > 0"), step)


@pytest.mark.parametrize(
    ("rule", "args"),
    [
        ("have", (Fact(node("exp", var("t" + INSIDE)), ">"),)),
        ("have", (Fact(ONE, "unique"),)),
        ("have", (Fact(node("mystery", var("x")), ">"),)),
        ("have", (Fact(node("mystery", ONE, var("t"), ZERO, ONE), ">"),)),
        ("have", (Fact(node("expect", ONE, var("t"), ZERO, ONE), ">"),)),
        ("replace", ("t" + INSIDE, ZERO)),
        ("have", (Fact(var("t" + INSIDE), ">"),)),
        ("lemma", ((), fact("u > 0"), (("u", var("t" + INSIDE)),))),
        ("have", (Fact(node("root", var("x"), var("t"), ZERO, ONE), ">"),)),
        ("have", (Fact(node("integral", ONE, ONE, ZERO, ONE), ">"),)),
        ("have", (Fact(node("exp", ONE, ONE), ">"),)),
        ("have", (Fact(node("<", ONE, ONE), ">"),)),
    ],
)
def test_a_step_brings_in_only_numbers_and_ordinary_names(rule, args):
    with pytest.raises(Rejected):
        subgoals(goal("x > 0"), rule, args)
