import math
import operator
import random
import shutil
import subprocess

import pytest
from flint import fmpq

from proofcheck.errors import InputError
from proofcheck.kernel.expand import expand
from proofcheck.kernel.terms import PI, node, num, var
from proofcheck.kernel.tidy import tidy
from proofcheck.syntax.reader import latex, read_statement, read_term
from proofcheck.syntax.tex import relations_tex, tex
from proofcheck.syntax.text import text

VARIABLES = ("x", "e", "delta'", "X_bar_0")
LEAVES = [*map(var, VARIABLES), PI, *(num(fmpq(*q)) for q in [(2, 1), (-3, 1), (1, 2), (-2, 3)])]
LEAVES += [num(fmpq(321, 500)), num(fmpq(1, 20000))]
ARITIES = {"add": 3, "mul": 2, "neg": 1, "div": 2, "pow": 2, "sqrt": 1, "exp": 1, "log": 1}
ARITIES |= {"tanh": 1, "abs": 1, "max": 2}


def random_terms(count):
    rng = random.Random(0)

    def build(depth):
        if depth == 0 or rng.random() < 0.15:
            return rng.choice(LEAVES)
        op = rng.choice([*ARITIES, "add", "mul", "mul", "div", "neg"])
        return node(op, *(build(depth - 1) for _ in range(ARITIES[op])))

    return [build(4) for _ in range(count)]


def evaluate(term):
    """At one point, in floating point, with None where there is no value."""
    operations = {
        "add": lambda *args: math.fsum(args),
        "mul": lambda *args: math.prod(args),
        "neg": operator.neg,
        "div": operator.truediv,
        "abs": abs,
        "max": max,
        "pi": lambda: math.pi,
    }

    def walk(part):
        if part.op == "num":
            return int(part.value.p) / int(part.value.q)
        if part.op == "var":
            return 0.37 + 0.41 * VARIABLES.index(part.name)
        return (operations.get(part.op) or getattr(math, part.op))(*map(walk, part.args))

    try:
        return pytest.approx(walk(term), rel=1e-9, abs=1e-9)
    except (ArithmeticError, ValueError):
        return None


def same_value(one, other):
    first, second = evaluate(one), evaluate(other)
    return first is second or (None not in (first, second) and first.expected == second)


def tidied(typed):
    return tidy(expand(read_term(typed)))


def test_text_reads_back_with_the_same_value():
    for term in random_terms(500):
        assert same_value(read_term(text(term)), term), text(term)
        assert same_value(read_term(text(tidy(term))), tidy(term)), text(tidy(term))


def test_latex_reads_back_with_the_same_value_or_is_refused():
    read = 0
    for term in random_terms(500):
        try:
            again = read_term(latex(tex(term)))
        except InputError:
            continue
        read += 1
        assert same_value(again, term), tex(term)
    assert read > 300


@pytest.mark.parametrize(
    "typed",
    [
        "x - (y - 1)",
        "-(x + 1)*(-y)",
        "x/(2*y)/(x/y)",
        "(-x)^2 + (x^y)^2 + (1/2)^x + (e)^x",
        "x + 0.642 + 5e-5 + 1.96 + 36.6",
        "x^(1)/2",
        "sum(x, x in {-1, 1}) + sum(k, k, 1, 3) + subs(diff(x, x, 2), x = 1)",
        "piecewise((x, 0 <= x < 1), (1, x = 2))",
    ],
)
def test_written_terms_print_as_they_were_typed(typed):
    assert text(read_term(typed)) == typed


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("x^3/6 + 1 - x^2/2 + x", "1 + x - x^2/2 + x^3/6"),
        ("-2*y/(3*x^2)", "-2*y/(3*x^2)"),
        ("(1 - x)^(-1/2)", "1/sqrt(1 - x)"),
        ("-1 + x", "x - 1"),
        ("1/x^2 + 1 + 1/x", "1 + 1/x + 1/x^2"),
        ("piecewise((1, x >= 0), 2)", "piecewise((1, x >= 0), 2)"),
        ("diff(loggamma(x), x, 2)", "polygamma1(x)"),
        ("root(x^2 = 2, x, 0, 2)", "root(x^2 - 2 = 0, x, 0, 2)"),
    ],
)
def test_tidy_terms_print_with_signs_and_fractions(typed, shown):
    assert text(tidied(typed)) == shown


def test_expanded_terms_print():
    assert text(expand(read_term("diff(1/x, x)"))) == "-1/x^2"
    assert text(expand(read_term("piecewise((y, x >= 1))"))) == "piecewise((y, x - 1 >= 0))"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("X_bar_0^2 + delta'^2", r"\bar{X}_{0}^{2} + {\delta'}^{2}"),
        ("delta_prime + x1 + sigma_X + gap", r"\delta' + x_{1} + \sigma_{X} + \mathrm{gap}"),
        ("2*3*x*(1 - x)", r"2 \cdot 3 x (1 - x)"),
        ("tanh(x)^2/log(x)^2", r"\frac{\tanh^{2}(x)}{(\log x)^{2}}"),
        ("(1/x)^(1/5)", r"\left(\frac{1}{x}\right)^{1/5}"),
        ("sum(k, k, 1, 3)*y", r"\left(\sum_{k = 1}^{3} k\right) y"),
    ],
)
def test_latex_defaults(typed, shown):
    assert tex(read_term(typed)).replace(r"\allowbreak", "") == shown


def test_a_notation_renames_and_brackets_arguments_where_needed():
    term = read_term("E[x + 1] + sq(x + 1)", let=["E[F] = F", "sq(t) = t^2"])
    notation = {"x": "X_i", "E": r"\mathbb{E}[#1]", "sq": "#1^2"}
    assert tex(term, notation).replace(" ", "") == r"\mathbb{E}[X_i+1]+(X_i+1)^2"


def test_no_name_injects_latex():
    shown = tex(var(r"\input{a}%$#&_^~é"))
    assert r"\input" not in shown
    assert shown.isascii()
    assert not set("%$#&~") & set(shown)


def test_long_sums_can_break_across_lines():
    long_sum = " + ".join(f"x^{k}/{k}" for k in range(2, 40))
    shown = tex(read_term(f"sqrt({long_sum})/(1 + ({long_sum})^2)"))
    assert r"\left" not in shown
    assert r"\sqrt" not in shown
    assert shown.startswith(r"\Bigl(")


@pytest.mark.parametrize("show", [text, tex])
def test_a_huge_shared_graph_is_cut(show):
    term = var("x")
    for _ in range(150):
        term = node("add", node("sin", term), node("cos", term))
    shown = show(term)
    assert len(shown) < 1_000_000
    assert "…" in shown or r"\dots" in shown


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    statement = read_statement(
        "psd([[subs(x, x = 1)^2, n!], [subs(x, x = 2), binomial(n, 2)]]) and convex(|x|^2, x) "
        "and KL(x, 1/2) = diff(x, delta', 2) + O(piecewise((⌊x/2⌋, x < 0), root(x = 1, x, 0, 2))) "
        "and expect(integral(Phi_inv(x)^2, x, 0, 1), Z) != sum(loggamma(k), k in {1, 2}) "
        "for n in integers, N large, k in {1, ..., 9} for fixed n"
    )
    odd_names = map(var, ("τ", "_", "x__1'", "é_bar_hat", "the constant", "a_prime_0'"))
    terms = [*random_terms(150), *(node("pow", name, num(2)) for name in odd_names)]
    body = "\n\n".join(
        f"${shown}$"
        for shown in (relations_tex((*statement.claims, *statement.given)), *map(tex, terms))
    )
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    (tmp_path / "terms.tex").write_text(f"{preamble}\n{body}\n\\end{{document}}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-draftmode", "terms.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout[-800:]


def test_a_bar_or_a_factorial_shows_how_far_it_reaches():
    assert tex(read_term("x*subs(x, x = 1)")) == r"x (x\big\vert_{x = 1})"
    assert tex(read_term("factorial(log(x))")) == r"(\log(x))!"
