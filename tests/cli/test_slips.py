"""Slips that a new user makes: each is refused, or shown for what it is."""

import pytest


@pytest.mark.parametrize(
    "claim",
    [
        "2^n >= n^3, given n in integers, n >= 1",
        "n^2 = O(n)",
        "n^2 = O(1)",
        "sin(x)/n = O(1/n^2)",
        "n > 5, given n large",
        "n*x = O(x), for fixed n",
        "convex(-n^2, n)",
    ],
)
def test_a_parameter_is_no_variable(check_paper, claim):
    ran = check_paper(f'n = parameter("n", 100)\nlemma.claim("c", "{claim}")')
    assert ran.status == 2 and "is defined" in ran.err


def test_a_claim_shows_the_parameters_that_it_uses(write_paper, proofcheck_command):
    paper = write_paper("""
        c, d = parameter("c", 1), parameter("d", 2)
        lemma.claim("c", "x^2 <= x", given="0 <= x <= c")
    """)
    ran = proofcheck_command("check", paper, "--set", "c=0.4")
    assert ran.status == 0 and " with c = 0.4 (set)\n" in ran.out
