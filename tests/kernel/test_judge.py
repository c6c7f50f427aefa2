"""Verdicts: what a certificate must show about domains, constants, thresholds and witnesses."""

from dataclasses import replace

import pytest
from kernel_support import accepted, draft, has_false_goal, term

from proofcheck.errors import InputError
from proofcheck.kernel.certificate import Step
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.judge import failure, judge, obligations
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import ONE, ZERO, node, var
from proofcheck.syntax.reader import read_statement

# A claim, a point of its domain, and what else the certificate chooses.
PROVED = [
    ("log(x) > 0, given x > 1", "x=2", {}),
    ("x > 1/2, given log(x) > 0, x > 1", "x=2", {"choices": (1, 0)}),
    ("x^2 = 1, given x in {-1, 1}", "x=1", {}),
    ("n^2 >= 1, given n in integers, n > 0", "n=1", {}),
    ("x <= 1, given abs(x) <= 1", "x=0", {}),
    ("x = O(1), given 0 < x <= 2", "x=1", {"constant": "2"}),
    ("k*x = O(x), given x > 0, k > 0, for fixed k", "x=1; k=1", {"constant": "k"}),
    ("n > 5, given n large", "n=6", {"threshold": "6"}),
    ("n > k, given n large, for fixed k", "n=1; k=0", {"threshold": "k + 1"}),
    ("increasing(2x, x)", "x=0", {}),
    ("decreasing(-2x, x)", "x=0", {}),
    ("convex(x, x) and concave(x, x)", "x=0", {}),
    ("psd([[1, 0], [0, x^2]])", "x=0", {}),
    ("piecewise((log(x), x > 1), 0) >= 0, given x >= 2", "x=2", {}),
    ("sum(k, k, 1, 4) = 10", "", {}),
    ("subs(x - y, x = y, y = x) = y - x", "x=0; y=0", {}),
    ("subs(integral(x, t, 0, 1), x, t) > 1, given t = 2", "t=2", {}),
    ("diff(x^3, x, 2) = 6x", "x=0", {}),
    ("diff(piecewise((x, x < 1), 2), x) = 1, given x < 1", "x=0", {}),
    ("E[x^2] = 1, where E[F] = sum(F, x in {-1, 1})/2", "", {}),
    ("integral(floor(t), t, 0, 2) < 11/10", "", {}),
    ("expect(z^2, z) < 11/10", "", {}),
    ("0^0 = 1", "", {}),
    ("f(x) = 1, where f(u) = 1", "x=1", {}),
    ("piecewise((1, x < 0), (2, x < 1), (3, x < 2), 4) = 3, given x = 1", "x=1", {}),
    ("piecewise((1, 2 > 1), 0) + piecewise((1, 1 < 2), 0) + piecewise((1, 1 != 2), 0) = 3", "", {}),
    (
        "piecewise((1, 2 >= 1), 0) + piecewise((1, 1 <= 2), 0) + piecewise((0, 1 = 2), 1) = 3",
        "",
        {},
    ),
]

NOT_PROVED = [
    # A point of the domain
    ("x > 0, given x > 1, x < 0", "x=2", {}),
    ("x > 0, given x > 1", "", {}),
    ("x > 0, given x > 1, x < 0", "x=sqrt(-1)", {}),
    ("x > 0, given x > 1", "x=2 + y^2", {}),
    ("x > 0, given x > 1", "x=T", {}),
    ("x > 0, given x < 0, log(x) > 0", "x=-1", {}),
    ("n > 5, given n large, n < 7", "n=6", {"threshold": "8"}),
    # Values
    ("x/x = 1", "x=1", {}),
    ("0*log(x) = 0, given x >= 0", "x=1", {}),
    ("sqrt(x) >= 0", "x=1", {}),
    ("x^(1/3)*0 = 0", "x=1", {}),
    ("x^(-1/2) > 0, given x >= 0", "x=1", {}),
    ("x^(-2) > 0", "x=1", {}),
    ("0*x^y = 0, given x >= 0", "x=1; y=1", {}),
    ("0*x^y = 0, given y > 0", "x=1; y=1", {}),
    ("0*(-2)^y = 0", "y=1", {}),
    ("0*0^y = 0", "y=1", {}),
    ("0*atanh(x) = 0, given 0 <= x <= 1", "x=0", {}),
    ("0*asin(x) = 0, given 0 <= x <= 2", "x=0", {}),
    ("0*KL(p, q) = 0, given 0 < p < 1, 0 <= q < 1", "p=1/2; q=1/2", {}),
    ("0*KL(p, 1/2) = 0, given p <= 1", "p=1/2", {}),
    ("0*binomial(-1, k) = 0", "k=1/2", {}),
    ("0*log2(x) = 0", "x=1", {}),
    ("0*factorial(n) = 0, given n >= -1", "n=0", {}),
    ("0*loggamma(x) = 0, given x >= 0", "x=1", {}),
    ("0*(1/0) = 0", "", {}),
    ("0*log(0) = 0", "", {}),
    ("x > -1, given sqrt(x) >= 0", "x=1", {}),
    ("x > 1/2, given log(x) > 0, x > 1", "x=2", {"choices": (1,)}),
    ("x > 1/2, given 0*log(x - 3) = 0, x > 1", "x=4", {"choices": (1, 1)}),
    ("x > 0, given 0*log(x - 3) = 0, x > 1", "x=4", {"choices": (1,)}),
    ("piecewise((1, x > 0)) = 1, given x >= 0", "x=1", {}),
    ("piecewise((1, x >= 0)) = 1", "x=1", {}),
    ("piecewise((1, x = 0)) = 1, given x >= 0", "x=0", {}),
    ("piecewise((1, x != 0)) = 1", "x=1", {}),
    ("piecewise((0*log(x), x >= 0), 0) = 0", "x=1", {}),
    ("piecewise((0, x < 0), 0*log(x)) = 0", "x=1", {}),
    ("piecewise((0, x >= 0), 0*log(x)) = 0", "x=1", {}),
    ("piecewise((0, log(x) < 0), 0) = 0", "x=1", {}),
    ("f(1/x) = 1, where f(u) = 1", "x=1", {}),
    ("sum(1, k in {1, 1/0}) = 2", "", {}),
    ("x^2 = 1, given x in {1, 1 + 0*log(0)}", "x=1", {}),
    # Binders and derivatives
    ("0*integral(1/t, t, -1, 1) = 0", "", {}),
    ("0*integral(1/t, t, 1, -1) = 0", "", {}),
    ("0*integral(1/t, t, 0, 1) = 0", "", {}),
    ("0*integral(1/t, t, -1, 0) = 0", "", {}),
    ("0*integral(1/t, t, -1, 1) = 0, given t = 5", "t=5", {}),
    ("0*integral(1/t, t, -1, 1) = 0, given t' = 5", "t'=5", {}),
    ("0*integral(1/t, t, -1, t) = 0, given t = 5", "t=5", {}),
    ("0*integral(integral(1/(s - t + 1/2), s, 0, 1), t, 0, 1) = 0", "", {}),
    ("0*integral(1, t, log(x), 0) = 0", "x=1", {}),
    ("0*integral(1, t, 0, log(x)) = 0", "x=1", {}),
    ("0*integral(piecewise((1/t, t > 0), 0), t, 0, 1) = 0", "", {}),
    ("0*expect(exp(z^2), z) = 0", "", {}),
    ("0*expect(sqrt(z), z) = 0", "", {}),
    ("0*expect(sin(sqrt(z)), z) = 0, given z > 0", "z=1", {}),
    ("0*root(t^2 = 1, t, -2, 2) = 0", "", {}),
    ("0*diff(abs(x), x) = 0", "x=1", {}),
    ("0*diff(sqrt(x), x) = 0, given x >= 0", "x=1", {}),
    ("0*diff(asin(x), x) = 0, given 0 <= x <= 1", "x=0", {}),
    ("0*diff(asin(x), x) = 0, given -1 <= x <= 0", "x=0", {}),
    ("0*diff(max(x, 0), x) = 0", "x=1", {}),
    ("0*diff(log(x), x) = 0, given x != 0", "x=1", {}),
    ("0*diff(x^y, x) = 0, given x >= 0, y > 0", "x=1; y=1", {}),
    ("diff(floor(x), x) = 0", "x=1/2", {}),
    ("diff(piecewise((1, x > 0), 0), x) = 0", "x=1", {}),
    ("0*diff(piecewise((abs(x), y > 0), 0), x) = 0", "x=1; y=0", {}),
    ("0*diff(piecewise((0, y > 0), abs(x)), x) = 0", "x=1; y=0", {}),
    ("diff(piecewise((x, x = 0)), x) = 1, given x = 0", "x=0", {}),
    ("diff(x + 0*sqrt(-x^2), x) = 1, given x = 0", "x=0", {}),
    ("diff(integral(0*sqrt(-x^2), t, 0, 1), x) = 0, given x = 0", "x=0", {}),
    ("diff(integral(0*sqrt(t - x^2), t, 0, 1), x) = 0, given x = 0, t = 5", "x=0; t=5", {}),
    ("diff(piecewise((0*sqrt(-x^2), y >= 0), 0), x) = 0, given x = 0", "x=0; y=0", {}),
    ("diff(piecewise((0, y >= 0), 0*sqrt(-x^2)), x) = 0, given x = 0", "x=0; y=0", {}),
    ("diff(piecewise((0, 0*sqrt(-x^2) >= -1), 0), x) = 0, given x = 0", "x=0", {}),
    ("0*subs(diff(abs(x), x), x, 0) = 0", "", {}),
    ("0*diff(integral(abs(x), t, 0, 1), x) = 0", "x=1", {}),
    ("0*diff(integral(1, t, 0, abs(x)), x) = 0", "x=1", {}),
    ("0*diff(expect(sin(x*exp(z^2)), z), x) = 0", "x=1", {}),
    ("0*diff(expect(sin(x^2*exp(2z^2)), z), x) = 0, given x = 0", "x=0", {}),
    ("subs(integral(x, t, 0, 1), x, t) < 1, given t = 2", "t=2", {}),
    # What is claimed
    ("x > 0 and x > 2, given x > 1", "x=3", {}),
    ("x < 1, given x <= 1", "x=0", {}),
    ("x > 0, given x in {1, -1}", "x=1", {}),
    ("x > 0, given x in {-1, 1}", "x=1", {}),
    ("x > 0, given 0*log(x + 2) = 0, x in {1, 2}", "x=1", {"choices": (0, 1)}),
    ("x > -1, given 1/(x + 2) != 0, x in {1, 2}", "x=1", {"choices": (0, 1)}),
    ("n^2 >= 1, given n > 0", "n=1", {}),
    ("x <= 1, given abs(x) >= 1", "x=1", {}),
    ("x <= 1, given abs(x) != 1", "x=0", {}),
    ("x >= 1, given abs(x) >= 1", "x=1", {}),
    ("y >= 1, given abs(x) + y >= 1", "x=0; y=1", {}),
    ("x = 0, given 1 = abs(x) + y", "x=0; y=1", {}),
    ("x < 1, given abs(x) <= 1", "x=0", {}),
    ("piecewise((1, x > 0), 0) = 1, given x >= 0", "x=1", {}),
    ("piecewise((1, x < 0), 0) = 1, given x <= 0", "x=-1", {}),
    ("piecewise((1, x <= 0), 0) = 1, given x >= 0", "x=0", {}),
    ("piecewise((1, x = 0), 0) = 1, given x <= 0", "x=0", {}),
    ("piecewise((1, 0 < x < 1), 0) = 1, given x > 0", "x=1/2", {}),
    ("sum(k, k, 1, 4) = 6", "", {}),
    ("increasing(-2x, x)", "x=0", {}),
    ("decreasing(2x, x)", "x=0", {}),
    ("convex(-x^2, x), given x in {-1, 0, 1}", "x=0", {}),
    ("increasing(x*(x' - 1), x), given x > 1", "x=2; x'=0", {}),
    ("psd([[1, 1], [-1, 1]])", "", {}),
    ("psd([[1, 0], [0, -1]])", "", {}),
    ("psd([[-1]]), given v1 = 0", "v1=0", {}),
    # Constants and thresholds
    ("x = O(1), given 0 < x <= 2", "x=1", {"constant": "3/2"}),
    ("x = O(1), given 0 < x <= 1", "x=1", {}),
    ("x = O(x^2), given x > 0", "x=1", {"constant": "1/x"}),
    ("-x = O(1), given x > 0", "x=1", {"constant": "1"}),
    ("1 = O(-1)", "", {"constant": "-1"}),
    ("0 = O(-1)", "", {"constant": "0"}),
    ("x = O(1)", "x=1", {"constant": "sqrt(-1)"}),
    ("k*x = O(x), given x > 0, k > 0", "x=1; k=1", {"constant": "k"}),
    ("n = O(1), given n large, n > 0, for fixed n", "n=1", {"constant": "n", "threshold": "1"}),
    ("n > 5, given n large", "n=6", {"threshold": "5"}),
    ("n > 5, given n large", "n=6", {}),
    ("k >= 0, given n large, sqrt(k) >= 0, for fixed k", "n=1; k=0", {"threshold": "sqrt(k)"}),
    ("k >= 0, given n large, 0*sqrt(k) = 0, k + 0/(k^2 + 1) >= 0, k <= 1, for fixed k",
     "n=1; k=0", {"threshold": "sqrt(k)"}),
    ("n > k, given n large", "n=1; k=0", {"threshold": "k + 1"}),
    ("k >= 0, given n large, for fixed k", "n=1; k=0", {"threshold": "sqrt(k)"}),
    ("k > 0, given n large, 0*log(k) = 0, k != 0, for fixed k", "n=1; k=1",
     {"threshold": "log(k)"}),
]  # fmt: skip

# A claim, a witness, and the part of the claim that fails there.
REFUTED = [
    ("x > 0", "x=0", 0),
    ("x >= 0 and x > 1", "x=1", 1),
    ("x^2 != 2", "x=sqrt(2)", 0),
    ("x = O(x^2), given x > 0", "x=1/T", 0),
    ("1 = O(x)", "x=0", 0),
    ("n^2 < 2^n/n^9 - exp(n), given n large", "n=T", 0),
    ("x^k = O(x), given x > 1, for fixed k", "x=T; k=2", 0),
    ("increasing(x^2, x)", "x=-1; x'=0", 0),
    ("convex(-x^2, x)", "x=-1; x'=0; x''=2", 0),
    ("concave(x^2, x)", "x=-1; x'=0; x''=2", 0),
    ("psd([[1, 2], [2, 1]])", "v1=1; v2=-1", 0),
]

NOT_REFUTED = [
    ("x >= 0", "x=0", 0),
    ("x > 0", "x=1", 0),
    ("x = 1", "x=1", 0),
    ("x != 1", "x=0", 0),
    ("x > 0, given x > 1", "x=0", 0),
    ("x^2 >= 0", "x=sqrt(-1)", 0),
    ("x/x > 1", "x=0", 0),
    ("x > 0, given 0*log(x) = 0", "x=0", 0),
    ("x > 1/2, given x in integers, x > 0", "x=1/2", 0),
    ("x > 0, given x in {1, 2}", "x=0", 0),
    ("x > 0, given x > 1, y > 0", "x=2", 0),
    ("x > 5, given x large", "x=1", 0),
    ("x > 5, given x large", "x=1/T", 0),
    ("x > 5, given x large", "x=-T", 0),
    ("x > y, given x large, for fixed y", "x=T; y=2T", 0),
    ("x > 5, given x large", "x=T", 0),
    ("x = O(x), given x > 0", "x=T", 0),
    ("2x = O(x), given x > 0", "x=1", 0),
    ("x = O(x), given x >= 0", "x=0", 0),
    ("x = O(x^2), given x > 1", "x=1/T", 0),
    ("x = O(x^2), given x > 1", "x=T", 0),
    ("k*x = O(x), given x > 0, k > 0, for fixed k", "x=1; k=T", 0),
    ("floor(x) - x = O(x - floor(x))", "x=T", 0),
    ("x - floor(x) = O(0)", "x=T", 0),
    ("1 = O(x), given x > 1", "x=0", 0),
    ("x^2 <= 1, given abs(x) <= 1", "x=2", 0),
    ("x^2 <= 1, given abs(x) <= 1", "x=-2", 0),
    ("x = O(1), given x < 1", "x=T + y", 0),
    ("increasing(x, x)", "x=1; x'=0", 0),
    ("increasing(x^2, x)", "x=-1", 0),
    ("decreasing(x^2, x), given x <= 0", "x=0; x'=1", 0),
    ("decreasing(x^2, x), given 0*sqrt(-x) = 0", "x=0; x'=1", 0),
    ("decreasing(x^2 + 0*sqrt(-x), x)", "x=0; x'=1", 0),
    ("convex(x^2, x)", "x=-1; x'=0; x''=2", 0),
    ("convex(x, x)", "x=-3; x'=1; x''=2", 0),
    ("concave(x, x)", "x=-3; x'=1; x''=2", 0),
    ("psd([[1, 1], [1, 1]])", "v1=1; v2=-1", 0),
    ("psd([[1, 1], [1, 1]])", "v1=1", 0),
]

# A claim, a point, and for each hypothesis and then the claim, the condition that fails.
UNDEFINED = [
    ("1/x > 0", "x=0", (0,)),
    ("x > 0, given log(x) > 0", "x=0", (0, -1)),
    ("log(x) > 0, given x < 1", "x=0", (-1, 0)),
    ("piecewise((1, x > 0)) = 1", "x=0", (0,)),
    ("log(-n) > 0, given n large", "n=T", (0,)),
]

NOT_UNDEFINED = [
    ("1/x > 0", "x=1", (0,)),
    ("1/x > 0", "x=0", (-1,)),
    ("sqrt(x) >= 0", "x=0", (0,)),
    ("x^(1/2) >= 0", "x=0", (0,)),
    ("x^y >= 0", "x=0; y=0", (0,)),
    ("x^y >= 0", "x=0; y=1/2", (1,)),
    ("xlogx(x) = 0", "x=0", (0,)),
    ("asin(x) < 0", "x=-1", (0,)),
    ("asin(x) > 0", "x=1", (1,)),
    ("integral(1/sqrt(t), t, 0, 1) > 0", "t inside=0", (2,)),
    ("1/x > 0, given x > 0", "x=0", (-1, 0)),
    ("1/x > 0, given log(x + 1) > 0", "x=0", (-1, 0)),
    ("1/x > 0, given log(x + 1) > 0", "x=0", (0, 0)),
    ("x > 0, given loggamma(x) > 9, 1/(x + 1/2) > 0", "x=-1/2", (-1, 0, -1)),
    ("piecewise((1/x, x > 0), 1) > 0", "x=0", (0,)),
    ("1/loggamma(x) != 0", "x=-1/2", (1,)),
    ("loggamma(x) > -9", "x=-1/2", (0,)),
    ("factorial(x) != 0", "x=-3/2", (0,)),
    ("KL(p, p) = 0", "p=0", (3,)),
    ("diff(x*abs(x), x) >= 0", "x=0", (0,)),
    ("integral(1/sqrt(t), t, 0, 1) > 0", "t inside=0", (1,)),
    ("log(n - 5) > 0, given n large", "n=1", (0,)),
]


def assert_unfounded(certificate):
    assert not accepted(certificate)
    assert has_false_goal(lambda: obligations(certificate))


@pytest.mark.parametrize(("claim", "point", "chosen"), PROVED)
def test_a_true_claim_is_proved(claim, point, chosen):
    assert accepted(draft(claim, "proved", point, **chosen))


@pytest.mark.parametrize(("claim", "point", "chosen"), NOT_PROVED)
def test_a_false_undefined_or_vacuous_claim_is_not_proved(claim, point, chosen):
    assert_unfounded(draft(claim, "proved", point, **chosen))


@pytest.mark.parametrize(("claim", "point", "part"), REFUTED)
def test_a_counterexample_refutes(claim, point, part):
    assert accepted(draft(claim, "refuted", point, (part,)))


@pytest.mark.parametrize(("claim", "point", "part"), NOT_REFUTED)
def test_anything_else_does_not_refute(claim, point, part):
    assert_unfounded(draft(claim, "refuted", point, (part,)))


@pytest.mark.parametrize(("claim", "point", "choices"), UNDEFINED)
def test_a_point_without_a_value_shows_undefined(claim, point, choices):
    assert accepted(draft(claim, "undefined", point, choices))


@pytest.mark.parametrize(("claim", "point", "choices"), NOT_UNDEFINED)
def test_a_point_that_may_have_a_value_does_not(claim, point, choices):
    assert_unfounded(draft(claim, "undefined", point, choices))


@pytest.mark.parametrize("verdict", ["unknown", "tested", "failed"])
def test_other_verdicts_have_no_certificate(verdict):
    assert not accepted(draft("1 > 0", verdict))


@pytest.mark.parametrize("count", [0, 1, 2])
def test_every_obligation_needs_its_own_proof(count):
    with pytest.raises(Rejected):
        judge(replace(draft("1 < 0", "proved"), steps=(Step("enclosure"),) * count))


def test_a_failure_names_the_part_that_the_certificate_shows_to_fail():
    refuted = draft("x >= 0 and x > 1", "refuted", "x=1", (1,))
    assert failure(refuted) == (refuted.statement.parts[1].relation, None)
    undefined = draft("log(x) > 0, given x < 1", "undefined", "x=0", (-1, 0))
    assert failure(undefined) == (None, term("log(x)"))


def test_a_premise_must_be_listed():
    assumption, certificate = read_statement("1 < 0"), draft("1 < 0", "proved")
    *others, _ = obligations(certificate)
    cited = Step("premise", (assumption, 0, ()), (Step("enclosure"),))
    hidden = Step("product", (term("-1"),), (cited,))
    certificate = replace(certificate, steps=(*(Step("enclosure") for _ in others), hidden))
    judge(replace(certificate, premises=(assumption,)))
    with pytest.raises(Rejected, match="does not list"):
        judge(certificate)


def _call(name, body):
    return node("call", node("define", body, name=name))


X = var("x")
MISLEADING = [
    Statement(()),
    Statement((node("<", ZERO, var("the constant")),)),
    Statement((node("<", ZERO, var("t inside")),)),
    Statement((node("<", ZERO, var("pi")),)),
    Statement((node("<", ZERO, ONE),), fixed=("x, y",)),
    Statement((node("<", _call("c", ZERO), _call("c", ONE)),)),
    Statement((node("<", _call("x", ZERO), X),)),
    Statement((node("<", ZERO, _call("sin", ONE)),)),
    Statement((node("<", ZERO, _call("abs", ONE)),)),
    Statement((node("<", ZERO, ONE, ZERO),)),
    Statement((node("add", ZERO, ONE),)),
    Statement((node("integer", ONE),)),
    Statement((node("<", ZERO, node("provided", ONE, ZERO)),)),
    Statement((node("<", ZERO, node("subs", X, X, ONE, X, ZERO)),)),
    Statement((node("<", ZERO, node("call", node("define", ONE, X, name="f"))),)),
    Statement((node("<", ZERO, node("sum", ONE, X, node("range", ZERO, term("1/2")))),)),
    Statement((node("<", ZERO, node("sum", ONE, X, node("range", ZERO, term("y/y")))),)),
    Statement((node("<", ZERO, node("sum", ONE, X, node("range", ZERO, term("0*log(0)")))),)),
    Statement((node("<", ZERO, node("root", node("<", X, ONE), X, ZERO, term("2"))),)),
    Statement((node("<", ZERO, node("root", node("=", X, var("y")), X, ZERO, ONE)),)),
    Statement((node("<", ZERO, node("diff", term("integral(floor(t*x), t, 0, 1)"), X)),)),
    Statement((node("psd", node("matrix", node("row", ONE, term("-1")))),)),
    Statement((node("increasing", X, X),), (node("large", X),)),
    Statement((node("psd", node("matrix", node("row", ONE, ZERO), node("row", ZERO, ONE, X))),)),
    Statement((node("<", ZERO, _call("1 + c", ONE)),)),
    Statement((node("<", ZERO, node("call", node("neg", ONE))),)),
    Statement((node("increasing", X, X),), fixed=("x",)),
    Statement((node("<", ZERO, ONE),), (node("O", X, X),)),
]


@pytest.mark.parametrize("statement", MISLEADING, ids=range(len(MISLEADING)))
def test_a_malformed_or_misleading_statement_cannot_even_be_assumed(statement):
    with pytest.raises(Rejected):
        judge(draft(statement, "assumed"))


def test_the_members_of_a_set_are_constants():
    statement = Statement((node("<", ZERO, X),), (node("in", X, node("set", var("y"))),))
    with pytest.raises(InputError, match="constants"):
        obligations(draft(statement, "proved", "x=1; y=1"))


def test_a_sum_over_a_set_does_not_count_a_member_twice():
    with pytest.raises(InputError, match="twice"):
        term("sum(x, x in {1/2, 0.5})")
