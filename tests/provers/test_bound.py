from fractions import Fraction

import pytest

from proofcheck import InputError, bound
from proofcheck.kernel.intervals import INF
from proofcheck.kernel.judge import judge

ENTROPY = "h(x) = -x*log2(x) - (1-x)*log2(1-x)"


def holds_digits(interval, decimal, digits):
    """Whether a short interval comes within half a last place of the decimal."""
    lo, hi = (Fraction(str(end)) for end in interval[:2])
    value, slack = Fraction(decimal), Fraction(1, 2 * 10 ** len(decimal.partition(".")[2]))
    return lo - slack <= value <= hi + slack and hi - lo <= abs(value) / 10**digits


def test_a_supremum_with_its_certificates():
    found = bound("x*(1-x)*log(x/(1-x))^2", given="0 < x < 1", timeout=120)
    assert holds_digits(found.sup, "0.439228839890645", 8)
    assert not holds_digits(found.sup, "0.43922885", 0)
    assert found.inf[:2] == (0, 0)
    assert {str(certificate.verdict) for certificate in found.certificates} == {"proved", "refuted"}
    for certificate in found.certificates:
        judge(certificate)


@pytest.mark.parametrize(
    ("expression", "decimal"),
    [
        ("root(h(x) = 1/2, x, 0, 1/2)", "0.110027864438360"),
        ("expect(tanh(Z)^2, Z)", "0.394294490397841"),
        ("integral(1/log(t), t, 2, 1000)", "176.564494210035"),
        ("root(q = expect(tanh(sqrt(q)*Z/2 + 1/2)^2, Z), q, 0.1, 1)", "0.23075437208"),
    ],
)
def test_constants_to_twelve_digits(expression, decimal):
    assert holds_digits(bound(expression, let=ENTROPY, timeout=120).sup, decimal, 12)


def test_the_extremum_over_integers_is_not_that_over_reals():
    found = bound("n^(1/n)", given=["n in integers", "n >= 1"], timeout=120)
    assert holds_digits(found.sup, "1.44224957", 8)


def test_a_jump_whose_top_is_not_attained():
    found = bound("piecewise((x, x < 1), 1/2)", given="0 <= x <= 2", timeout=120)
    assert holds_digits(found.sup, "1.000000000", 8)


def test_a_tiny_infimum_has_all_its_digits():
    found = bound("(x - 1/3)^2*exp(x) + 1.7e-12", given="0 < x < 1", timeout=120)
    assert holds_digits(found.inf, "0.00000000000170000000", 8)


def test_an_unbounded_expression():
    found = bound("x^2 - x", timeout=120)
    assert found.sup.lo is INF
    assert holds_digits(found.inf, "-0.250000000", 8)


def test_an_expression_without_a_value_is_refused():
    with pytest.raises(InputError, match="no value at x = 0"):
        bound("1/x", given="0 <= x <= 1", timeout=120)
