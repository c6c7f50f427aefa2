"""Slips that a new user makes: each is refused, or shown for what it is."""

from importlib.metadata import version

import pytest

from proofcheck.errors import InputError
from proofcheck.syntax.reader import latex, read_statement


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


@pytest.mark.parametrize(
    "source", ["\nu^2 \\le u^2", "\rho > 0", "\theta > 0", "\beta > 0", "\frac12 > 0", "a \ne b"]
)
def test_latex_without_its_r_prefix(source):
    with pytest.raises(InputError, match='write r"'):
        read_statement(latex(source))


def test_macros_without_their_r_prefix():
    for formula in (latex("\nn > 0", {"nn": "N"}), latex(r"\m > 0", {"m": "\nu"})):
        with pytest.raises(InputError, match='write r"'):
            read_statement(formula)


def test_real_line_breaks_and_tabs_are_blank_space():
    assert read_statement(latex("a +\nx\r\n\t<\ty +\n u")) == read_statement("a + x < y + u")


def test_a_negative_bound_is_named(proofcheck_command):
    ran = proofcheck_command("prove", "sin(x) = x + O(x^3)", "--given", "|x| <= 1")
    assert ran.status == 1 and "left side" not in ran.out
    assert " error " in ran.out and "write O(abs(x^3))" in ran.out


def test_the_summary_says_when_the_papers_were_the_bundled_ones(
    write_paper, proofcheck_command, monkeypatch
):
    paper = write_paper('lemma.claim("c", "1 < 2")')
    monkeypatch.setattr("proofcheck.claims.loader.bundled_papers", lambda: {"paper": paper})
    assert "the bundled papers" in proofcheck_command("check").out.splitlines()[-1]
    assert "bundled" not in proofcheck_command("check", paper).out


def test_a_module_is_not_checked_apart_from_its_paper(write_paper, proofcheck_command):
    module = write_paper('lemma.claim("c", "c < 2")')
    module.with_name("__init__.py").write_text('from proofcheck import *\nparameter("c", 1)')
    ran = proofcheck_command("check", module)
    assert ran.status == 2 and f"proofcheck check {module.parent} --only" in ran.err
    assert proofcheck_command("check", module.parent).status == 0


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ('define("f(x)", "x^2")', 'define("f", "x^2 + 1", "x")'),
        ('lemma.claim("c", "f(2) = 5")', "let= or define"),
        ('lemma.claim("c", (x^2, ">=", 0))', "x**2"),
        ('lemma.claim("c", (x^sympy.Symbol("y"), ">=", 0))', "x**y"),
        ('lemma.claim("x^2 >= 0")', "name comes first"),
        (r'Paper("T", notation={"x": "\nu"})', 'write r"'),
        ('use("a")', "the claim itself"),
        ('lemma.claim("c", sympy.latex("x < 1"))', "after sympy"),
        ('lemma.claim("c", "x^2 = O(x)", given="x -> 0")', "0 < x <= 1"),
        ('lemma.claim("c", "integral(exp(-x), x, 0, inf) = 1")', "must be finite"),
        ('lemma.claim("c", "sum(k, k, 1, n) > 0")', "must be constants"),
        ('lemma.table("c", "log(k) = c", [{"k": 2, "c": "0.693"}])', "rounding="),
    ],
)
def test_the_message_says_what_to_write(write_paper, proofcheck_command, source, advice):
    ran = proofcheck_command("check", write_paper(f'import sympy\nx = sympy.Symbol("x")\n{source}'))
    assert ran.status and advice in ran.out + ran.err


def test_version(proofcheck_command):
    assert proofcheck_command("--version")[:2] == (0, f"proofcheck {version('proofcheck')}\n")
