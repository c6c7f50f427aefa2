"""Big-O claims, claims for large N, and the kernel's reasoning along paths."""

import json
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from random_orders import GIVEN, random_claim

from proofcheck.kernel.certificate import TIME
from proofcheck.kernel.errors import Rejected
from proofcheck.kernel.expand import expand
from proofcheck.kernel.goals import Fact, Goal
from proofcheck.kernel.judge import judge
from proofcheck.kernel.paths import holds_eventually, limit
from proofcheck.kernel.terms import num
from proofcheck.kernel.tidy import at
from proofcheck.provers.decide import decide
from proofcheck.syntax.reader import read_statement, read_term
from proofcheck.syntax.text import text

FOLDER = Path(__file__).parents[2] / "benchmarks" / "problems"
PROBLEMS = [
    problem
    for name in ("orders.json", "more-orders.json")
    for problem in json.loads((FOLDER / name).read_text())
]


def decided(claim, given=(), fixed=(), **options):
    return decide(read_statement(claim, given=given, fixed=fixed), timeout=120, **options)


def in_time(formula):
    return at(expand(read_term(formula)), {"t": TIME})


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem["id"])
def test_problems_are_decided_rightly(problem):
    decision = decided(problem["claim"], problem["given"], problem.get("fixed", ()))
    assert decision.verdict == ("proved" if problem["holds"] else "refuted")


def test_random_claims_are_decided_rightly():
    random = Random(0)
    claims = [random_claim(random) for _ in range(30)]
    assert {holds for _, holds in claims} == {True, False}
    for claim, holds in claims:
        assert decided(claim, GIVEN).verdict == ("proved" if holds else "refuted"), claim


@pytest.mark.parametrize(
    ("true", "false", "given", "fixed"),
    [
        ("n! = O(n^n)", "n! = O((n/3)^n)", "n >= 1", ""),
        ("binomial(2n, n) = O(4^n/sqrt(n))", "binomial(2n, n) = O(4^n/n)", "n >= 1", ""),
        ("binomial(n, 3) = O(n^3)", "binomial(n, 3) = O(n^2)", "n >= 3", ""),
        ("log(N) = O(N^a/a)", "log(N) = O(N^a/sqrt(a))", "N >= 1, 0 < a <= 1", ""),
        ("log(B) = O(log(N))", "B = O(N)", "N >= 2, c > 0, 1 <= B <= N^c", "c"),
        ("exp(sqrt(log(x))) = O(x^a)", "exp(log(x)/9) = O(x^a)", "x >= 2, a > 0", "a"),
        ("exp(-x^2) = O(exp(-a*x))", "exp(-x) = O(exp(-a*x))", "x >= 0, a > 0", "a"),
        ("log(N)^5 = O(N^(1/1000))", "N^(1/1000) = O(log(N)^5)", "N >= 2", ""),
        ("log(N) <= N^a", "N^(1/9) <= N^a", "N large, a > 0", "a"),
        ("2^N >= N^10", "2^N <= N^10", "N large", ""),
        ("2 ceil(r) - 1 < 2r + 1", "2 ceil(r) - 1 < 2r + 0.9", "r > 0", ""),
        ("floor(x) <= x", "floor(x) < x", "x >= 0", ""),
    ],
)
def test_a_true_claim_and_its_false_neighbour(true, false, given, fixed):
    assert decided(true, given, fixed.split()).verdict == "proved"
    assert decided(false, given, fixed.split()).verdict == "refuted"


def test_a_long_constant_becomes_a_power_of_the_fixed_name():
    claim = "sqrt(c*N + c^2) + (c + 1)^2*N/(N - 1) = O(sqrt(N))"
    constant = decided(claim, "N >= 2, c >= 1", ["c"]).certificate.constant
    assert [text(factor) for factor in constant.args if factor.free] == ["c^2"]


def test_a_locked_constant_is_kept_only_if_it_is_true():
    for locked, kept in ((7, True), (1, False)):
        found = decided("N + 1 = O(N)", "N >= 1", constant=num(locked)).certificate
        assert (found.constant is num(locked)) == kept


def test_the_kernel_rejects_a_constant_that_is_too_small():
    certificate = decided("N + log(N) = O(N)", "N >= 2").certificate
    with pytest.raises(Rejected):
        judge(replace(certificate, constant=num(1)))


@pytest.mark.parametrize(
    ("claim", "given", "fixed"),
    [
        ("N/B = O(1)", "N >= 1, B >= N", ()),  # the path leaves the domain
        ("N/B = O(N)", "N >= 1, B >= 1", ()),  # the ratio stays bounded
        ("N/B = O(1)", "N >= 1, B >= 1", ("N",)),  # a fixed name moves
        ("N/B = O(1)", "N >= 1, B large", ()),  # a large variable stays put
    ],
)
def test_the_kernel_rejects_a_path_for_another_statement(claim, given, fixed):
    certificate = decided("N/B = O(1)", "N >= 1, B >= 1").certificate
    assert certificate.point["N"].free and not certificate.point["B"].free
    with pytest.raises(Rejected):
        judge(replace(certificate, statement=read_statement(claim, given=given, fixed=fixed)))


@pytest.mark.parametrize(
    "positive",
    [
        "t^(1/1000) - log(t)^100",
        "exp(1) - (1 + 1/t)^t",
        "exp(sqrt(log(t))) - log(t)^9",
        "1/(2t) - (sqrt(t^2 + 1) - t)",
        "1/t - sin(1/t)",
        "t + 2 - floor(t/2) - t/3",
        "loggamma(t) - (t - 1/2) log(t) + t",
        "max(t, log(t)^2) - min(t, log(t)^2)",
    ],
)
def test_eventual_signs(positive):
    assert holds_eventually(Goal((), Fact(in_time(positive), ">")))
    assert not holds_eventually(Goal((), Fact(in_time(positive), ">").opposite()))


@pytest.mark.parametrize("wavering", ["sin(t)", "t*cos(t)", "t/2 - floor(t/2) - 1/4"])
def test_what_wavers_has_no_sign_and_no_limit(wavering):
    fact = Fact(in_time(wavering), ">")
    assert not holds_eventually(Goal((), fact))
    assert not holds_eventually(Goal((), fact.opposite()))
    assert limit(fact.term) is None


def test_one_power_in_two_spellings_cancels():
    zero = in_time("t^(1/(1 + sqrt(2))) - t^(sqrt(2) - 1)")
    assert not holds_eventually(Goal((), Fact(zero, "!=")))
