"""For each method, a claim that needs it, and a twin that is false by a little."""

import pytest

from proofcheck import InputError
from proofcheck.provers.decide import decide
from proofcheck.syntax.reader import read_statement

HAZARD = ", where E(x) = exp(-x^2/2)/sqrt(2*pi)/(1 - Phi(x))"
UNION = "(x*entropy(y) + y*entropy(x))"

# A claim with a blank, what makes it true, and what makes it false.
TWINS = {
    "double zero": (
        f"{UNION}/(sqrt(5) - {{}}) <= entropy(x*y), given x, y in [0.3, 0.9]",
        1,
        1.00000001,
    ),
    "denominator": (f"entropy(x*y)/{UNION} >= {{}}, given x, y in [0.3, 0.9]", 0.8090169, 0.809017),
    "edges": (
        "xlogx(p) + xlogx(q) + xlogx(1-p-q) >= -log({}), given p, q >= 0 and p + q <= 1",
        3,
        2.9999999,
    ),
    "power at zero": ("1 - (1 - p)^n <= {}*n*p, given 0 <= p <= 1 and n >= 1", 1, 0.999999),
    "tail": ("exp(-x^2*(1 + x^2)/(2 + x^2)) <= {} + x/(1 + x), given x >= 0", 1, 0.999999),
    "waves": ("exp(x) + sin(x*y)^2 >= {} + x", 1, 1.000001),
    "not equal": ("exp(x)/pi != pi, given x >= {}", 3, 1),
    "logarithms": (
        "p*exp(t*(1-p)) + (1-p)*exp(-t*p) <= exp(t^2/{}), given 0 <= p <= 1",
        8,
        8.00001,
    ),
    "sum of logarithms": ("log(1 - x + {0}*x^2) + log(1 + x + {0}*x^2) >= 0", 0.5, 0.499999),
    "common argument": ("exp(x + y) >= 1 + {}*(x + y)", 1, 1.000001),
    "quantile": ("Phi_inv(1 - p) <= sqrt({}*log(1/p)), given 0 < p < 1", 2, 1.9),
    "Stirling": ("loggamma(x) >= (x - 1/2)*log(x) - x + log({}*pi)/2, given x >= 1", 2, 2.000001),
    "kink": ("max(x^2 + y^2/3, 1 - x - y/2 + y^2) >= {}, given x, y in [0, 1]", 0.3467, 0.36),
    "huge range": ("log(x)^2*exp(-sqrt(log(x))) <= {}, given x >= exp(3000)", "1.5e-17", "1.4e-17"),
    "ordering": ("a^3 + b^3 + c^3 >= {}*(a^2*b + b^2*c + c^2*a), given a, b, c >= 0", 1, 1.000001),
    "squares": ("x^2*y^2 + y^2*z^2 + z^2*x^2 + 1 >= {}*x*y*z", 4, 4.000001),
    "multipliers": ("x*y <= {}, given x^2 + y^2 <= 1", 0.5, 0.499999),
    "equations": ("x^4 - y^4 = {}*(x^2 - y^2), given x^2 + y^2 = 1", 1, 1.000001),
    "roots": ("sqrt((a+c)^2 + (b+d)^2) <= sqrt(a^2+b^2) + {}*sqrt(c^2+d^2)", 1, 0.999999),
    "derivative": ("diff(entropy(x), x, 2) = -{}/(x*(1 - x)), given 0 < x < 1", 1, 2),
    "increasing": ("increasing(x^3 - {}*x, x)", 0, "1e-6"),
    "decreasing": ("decreasing(sin(x)/x, x), given 0 < x <= {}", 3, 4.5),
    "convex": ("convex(log(cosh(x)) - {}*x^2, x)", 0, 0.001),
    "concave": ("concave(entropy(p) + {}*p^2, p), given 0 <= p <= 1", 0, 2.001),
    "jump": ("increasing(piecewise((x, x < 0), (x + {}, x >= 0)), x)", 1, "(-1e-9)"),
    "pieces": ("piecewise((x^2/2, abs(x) <= 1), abs(x) - {}) <= x^2/2", 0.5, 0.499999),
    "integers": ("n^2 >= n, given n in {}", "integers", "reals"),
    "small cases": ("2^n >= n^2, given n in integers and n >= {}", 4, 3),
    "factorial": (
        "n! <= sqrt(2*pi*n)*(n/exp(1))^n*exp(1/({}*n)), given n in integers and n >= 1",
        12,
        12.001,
    ),
    "binomial": ("binomial(n, 2) = n*(n - {})/2, given n in integers and n >= 0", 1, 2),
    "enumeration": (
        "binomial(n, k) <= {}*2^n, given n, k in integers and 0 <= k <= n <= 8 and n >= 1",
        0.5,
        0.499,
    ),
    "root": ("root(cos(x) = x, x, 0, 1) > {}", "0.739085133215160", "0.739085133215161"),
    "root as an end": ("x*exp(x) >= {}, given x >= root(t*exp(t) = 1, t, 0, 1)", 1, "1.000000001"),
    "antiderivative": ("integral(t^2*exp(-t), t, 0, x) = 2 - (x^2 + {}*x + 2)*exp(-x)", 2, 3),
    "exact integral": ("integral(x^2, x, 0, 1) = {}", "1/3", "0.33333333333333333333"),
    "parameter": ("integral(exp(-a*t^2), t, 0, 1) >= {}, given 0 <= a <= 1", 0.7468, 0.7469),
    "upper end": ("integral(1/log(t), t, 2, x) <= {}*x/log(x), given x >= 2", 2, 1.2),
    "expectation": ("expect(tanh(b*Z)^2, Z) <= {}, given 0 <= b <= 1", 0.3943, 0.39429),
    "moments": ("expect((a + b*Z)^4, Z) = a^4 + 6*a^2*b^2 + {}*b^4", 3, 1),
    "generating function": ("expect(Z*cosh(t*Z + 1), Z) = {}*t*sinh(1)*exp(t^2/2)", 1, 1.000001),
    "by parts": ("integral(log(1 + s), s, 0, d) = (1 + d)*log(1 + d) - {}*d, given d >= 0", 1, 2),
    "closed root": (
        "root(entropy(x) = entropy(2x - x^2), x, 0.1, 0.9) = {}",
        "(3 - sqrt(5))/2",
        0.38,
    ),
    "convex pieces": ("convex(piecewise((x^2/2, abs(x) <= 1), abs(x) - {}), x)", 0.5, 0.499),
    "hazard": ("expect(E(Z)^2, Z) <= {}" + HAZARD, 1.19127120, 1.19127119),
}


def verdict(claim):
    return decide(read_statement(claim), timeout=120).verdict


@pytest.mark.parametrize(("claim", "right", "wrong"), TWINS.values(), ids=TWINS)
def test_twins(claim, right, wrong):
    assert verdict(claim.format(right)) == "proved"
    assert verdict(claim.format(wrong)) == "refuted"


def test_pieces_must_cover_the_domain():
    assert verdict("piecewise((0, x < 0), (1, x > 0)) >= 0") == "undefined"


@pytest.mark.parametrize(
    ("root", "complaint"),
    [
        ("root(x^2 = 2, x, 2, 3)", "no solution"),
        ("root(x^2 = 2, x, -2, 2)", "more than once"),
        ("root(x^2 = 2, x, 2, 0)", "empty"),
    ],
)
def test_a_bracket_holds_exactly_one_root(root, complaint):
    with pytest.raises(InputError, match=complaint):
        verdict(f"{root} <= 5")


def test_contradictory_hypotheses_are_an_error():
    with pytest.raises(InputError, match="contradict"):
        verdict("x <= 0, given x^2 + y^2 <= 1 and x + y >= 2")
