from fractions import Fraction

import pytest


@pytest.fixture
def tune(write_paper, proofcheck_command):
    def run(source, *options):
        return proofcheck_command("tune", write_paper(source), "--json", *options)

    return run


def test_parameters_of_very_different_sizes_under_a_quantifier(tune):
    # The worst beta is 1/2 - eps and the best s is 1/2, so eps < 1/80002.
    ran = tune(
        """
        eps, s = parameter("eps", "1e-6"), parameter("s", "0.9", search=(0, 1))
        lemma.claim("c", "1e-4*beta*s*(1 - s) > eps", given="|beta - 1/2| <= eps", role="condition")
        lemma.claim("figure", "s = 0.9", role="figure")
        """,
        "--maximize=eps",
    )
    assert (ran.status, ran.json["parameters"]) == (0, {"eps": "1.24e-5", "s": "0.5"})
    assert ran.verdicts == {"c": "proved"}


def test_minimizing_from_an_infeasible_start(tune):
    source = """
        a, b = parameter("a", 1), parameter("b", 1)
        lemma.claim("c", ["a >= b + 2/b", "b > 0"], role="condition")
    """
    assert Fraction(tune(source, "--minimize=a").json["parameters"]["a"]) == Fraction("2.83")


def test_nothing_is_certified_if_another_claim_breaks(tune):
    source = """
        a = parameter("a", 1)
        lemma.claim("condition", "a < 5", role="condition")
        lemma.claim("other", "a < 2")
    """
    ran = tune(source, "--maximize=a")
    assert (ran.status, ran.json["parameters"]) == (1, None)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ('"a > 0", role="condition"', "no limit"),
        ('"a^2 < -1", role="condition"', "found no parameters"),
        ('"a < 2"', 'role="condition"'),
    ],
)
def test_hopeless_searches_say_why(tune, claim, message):
    ran = tune(f'a = parameter("a", 1)\nlemma.claim("c", {claim})', "--maximize=a")
    assert (ran.status, message in ran.err) == (2, True)


def test_the_rows_of_a_table_are_conditions(tune):
    source = """
        a = parameter("a", 1)
        lemma.table("c", "a*k <= b", [(1, 3), (2, 5)], columns=["k", "b"], role="condition")
    """
    assert Fraction(tune(source, "--maximize=a").json["parameters"]["a"]) == Fraction("2.5")


def test_what_is_assumed_at_the_new_values_is_named(write_paper, proofcheck_command):
    path = write_paper("""
        a = parameter("a", 1)
        lemma.claim("condition", "a < 5", role="condition")
        lemma.assumed("cited", "Known for small a.", "a < 2")
    """)
    assert "not checked: lemma-1/cited" in proofcheck_command("tune", path, "--maximize=a").out


def test_rounding_noise_where_the_sides_meet_limits_nothing(tune):
    source = """
        c = parameter("c", "0.33", search=("0.1", "1"))
        top = parameter("top", 1, search=("0.9", "2"))
        lemma.claim("c", "(1+d) log(1+d) - d >= c d^2", given="0 <= d <= top", role="condition")
    """
    assert tune(source, "--maximize=top").json["parameters"]["top"] == "2"
