"""Each kind of claim, true and false."""

from fractions import Fraction

import pytest

TWINS = {
    "identity": ('identity("{}", ["(x+1)^2", "x"], ["x^2 + {}*x + 1", "x"])', 2, 3),
    "inequality": ('inequality("{}", "x*(1-x)", "<=", "1/{}", given="0 <= x <= 1")', 4, 5),
    "big_o": ('big_o("{}", "n^2 + n", "n^{}", given="n >= 1")', 2, 1),
    "psd": ('psd("{}", [[1, "r"], ["r", 1]], given="0 <= r <= {}")', 1, 2),
    "expansion": (
        'expansion("{}", "1/(1-x)", "1 + {}*x", remainder="x^2", given="|x| <= 1/2")',
        1,
        2,
    ),
}


@pytest.mark.parametrize("kind", TWINS)
def test_the_true_twin_is_proved_and_the_false_one_refuted(check_paper, kind):
    source, right, wrong = TWINS[kind]
    ran = check_paper(
        f"lemma.{source.format('true', right)}\nlemma.{source.format('false', wrong)}"
    )
    assert ran.verdicts == {"true": "proved", "false": "refuted"}
    assert [claim["ok"] for claim in ran.claims.values()] == [True, False]
    assert ran.status == 1


def test_a_wrong_coefficient_is_shown_with_the_right_one(write_paper, proofcheck_command):
    path = write_paper(
        'lemma.expansion("c", "exp(x)", "1 + x + x^2/3", remainder="x^3", given="|x| <= 1")'
    )
    out = proofcheck_command("check", path).out
    assert "the coefficient of x^2 in exp(x) is 1/2, but is printed as 1/3" in out
    assert "x^1" not in out


def test_margins(check_paper):
    claims = check_paper("""
        lemma.claim("number", "pi < 22/7")
        lemma.claim("range", "x^2 < 1.5", given="0 <= x <= 1", role="condition")
    """).claims
    for name, margin in {"number": 0.00126448926735, "range": 0.5}.items():
        (found,) = claims[name]["margins"]
        assert float(Fraction(found["lower"])) == pytest.approx(margin, rel=1e-2)


@pytest.mark.parametrize(
    ("expression", "value", "method"),
    [
        ("KL(0.642, 0.13319)", "0.693170380754628", "interval arithmetic"),
        ("root(entropy(x) = log(2)/2, x, 0, 1/2)", "0.110027864438360", "change of sign"),
        ("integral(1/log(t), t, 2, 1000)", "176.564494210035", "not an enclosure"),
    ],
)
def test_a_constant_has_two_opinions(check_paper, expression, value, method):
    ran = check_paper(f'lemma.constant("c", "{expression}")')
    (constant,) = ran.json["constants"]
    for ends in (constant, constant["mpmath"]):
        assert Fraction(ends["lower"]) < Fraction(ends["upper"])
        assert float(ends["lower"]) == pytest.approx(float(value), rel=1e-11)
    assert method in constant["mpmath"]["method"]
    assert ran.status == 0


@pytest.mark.parametrize("expression", ["log(-1)", "0*log(1 - sqrt(2))", "1/(1/0)"])
def test_an_undefined_constant_has_no_value(check_paper, expression):
    ran = check_paper(f'lemma.constant("c", "{expression}")')
    assert (ran.verdicts, ran.json["constants"], ran.status) == ({"c": "undefined"}, [], 1)


def test_disagreement_on_a_constant_is_an_error(check_paper, monkeypatch):
    from proofcheck.audit import second_opinion

    monkeypatch.setitem(second_opinion._MONOTONE, "log", lambda x: x / 3)
    ran = check_paper('lemma.constant("c", "log(2)")')
    assert (ran.status, ran.json["constants"][0]["mpmath"]["agrees"]) == (1, False)


def repairs(ran):
    return {
        (cell["row"], cell["column"]): cell["repair"]
        for cell in ran.claims["t"]["table"]["failing"]
    }


def test_a_table_reports_every_wrong_cell_with_its_repair(check_paper):
    ran = check_paper("""
        rows = [(2, "1.41", "1.42"), (3, "1.74", "1.74"), (5, "2.200", "2.100"), (4, "2", "2")]
        lemma.table("t", "lo <= sqrt(k) <= hi", rows,
                    columns=["k", "lo", "hi"], printed=["lo", "hi"])
    """)
    assert repairs(ran) == {("2", "lo"): "1.73", ("3", "hi"): "2.237"}
    assert (ran.verdicts, ran.status) == ({"t": "refuted"}, 1)


@pytest.mark.parametrize(
    ("rounding", "expected"),
    [
        ("nearest", {("2", "c"): "1.099"}),
        ("down", {}),
        ("up", {("1", "c"): "0.694", ("2", "c"): "1.099"}),
    ],
)
def test_a_table_of_rounded_values(check_paper, rounding, expected):
    rows = [{"k": 2, "c": "0.693"}, {"k": 3, "c": "1.098"}]
    ran = check_paper(f'lemma.table("t", "log(k) = c", {rows}, rounding="{rounding}")')
    assert repairs(ran) == expected


def test_a_column_may_be_an_argument_a_variable_of_differentiation_or_an_end(check_paper):
    ran = check_paper("""
        lemma.table("t", "diff(f(k), k) + x <= c", [(1, "4"), (2, "13")], columns=["k", "c"],
                    let="f(k) = k^3", given="0 <= x <= k")
    """)
    assert repairs(ran) == {("2", "c"): "14"}


def test_a_column_does_not_replace_the_variable_that_an_operator_sums_over(check_paper):
    ran = check_paper("""
        lemma.table("t", "E[x] + x = c", [(3, "3"), (3, "6")], columns=["x", "c"],
                    let="E[F] = sum(F, x in {-1, 1})/2")
    """)
    assert repairs(ran) == {("2", "c"): "3"}


def test_an_operator_does_not_leave_its_parameter_free_in_a_definition(check_paper):
    ran = check_paper('lemma.claim("c", "T[1] = T[2]", let=["c = F^2", "T[F] = c"])')
    assert ran.status == 2 and "cannot reach its F" in ran.out + ran.err


def test_experiments(check_paper):
    ran = check_paper("""
        lemma.experiment("agrees", "", lambda: [print("noise") or Comparison("", 1, "=", 2, 1)])
        lemma.experiment("differs", "", lambda: [Comparison("", 1, "=", 2)])
        lemma.experiment("nan", "", lambda: [Comparison("", float("nan"), "<=", 2)])
        lemma.experiment("empty", "", lambda: [])
        lemma.experiment("raises", "", lambda: 1 / 0)
    """)
    assert list(ran.verdicts.values()) == ["tested", "failed", "failed", "unknown", "unknown"]
    assert "line 7: ZeroDivisionError" in ran.claims["raises"]["reason"]
    assert ran.status == 2
