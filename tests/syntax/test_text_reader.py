import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import pytest
from flint import fmpq

from proofcheck.errors import InputError
from proofcheck.kernel.expand import expand
from proofcheck.kernel.functions import FUNCTIONS, PIECEWISE, arity
from proofcheck.kernel.terms import ONE, TWO, node, num, var
from proofcheck.kernel.tidy import tidy
from proofcheck.syntax.definitions import with_definitions
from proofcheck.syntax.reader import read_expression, read_statement, read_term
from proofcheck.syntax.text import relations_text, statement_text, text

x, y = var("x"), var("y")


def refusal(claim, **options):
    with pytest.raises(InputError) as caught:
        read_statement(claim, **options)
    return str(caught.value)


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("x/x", node("div", x, x)),
        ("x - x", node("add", x, node("neg", x))),
        ("-x^2", node("neg", node("pow", x, TWO))),
        ("x^y^2", node("pow", x, node("pow", y, TWO))),
        ("x/y*2", node("mul", node("div", x, y), TWO)),
        ("x/y/2", node("div", node("div", x, y), TWO)),
        ("x**-1*y", node("mul", node("pow", x, node("neg", ONE)), y)),
        ("0.1", num(fmpq(1, 10))),
        ("5e-5", num(fmpq(1, 20000))),
        ("e", var("e")),
        ("lambda", var("lambda")),
    ],
)
def test_builds_the_term_as_written(typed, term):
    assert read_term(typed) is term


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("2x", "2*x"),
        ("x(1-x)", "x*(1 - x)"),
        ("(x+1)(x−1)", "(x + 1)*(x - 1)"),
        ("2πx·y", "2*pi*x*y"),
        ("e^x", "exp(x)"),
        ("2e^-x", "2*exp(-x)"),
        ("x² + x⁻¹ + 2ⁿ", "x^2 + x^(-1) + 2^n"),
        ("½x", "(1/2)*x"),
        ("δ′ + x₁ + σ_X + J̄ + Ȳ₀", "delta' + x_1 + sigma_X + J_bar + Y_bar_0"),
        ("ϵ + ε", "epsilon + epsilon"),
        ("β√q·Z", "beta*sqrt(q)*Z"),
        ("x ln x + arctan(x)", "x*log(x) + atan(x)"),
        ("sin x cos x", "sin(x)*cos(x)"),
        ("log log N", "log(log(N))"),
        ("sin^2 x + tanh²(x)", "sin(x)^2 + tanh(x)^2"),
        ("2^log(x)^2", "2^(log(x)^2)"),
        ("Φ^-1(p)", "Phi_inv(p)"),
        ("sech(x)", "1/cosh(x)"),
        ("n!/(n-1)!", "factorial(n)/factorial(n - 1)"),
        ("|x| - 2|y|", "abs(x) - 2*abs(y)"),
        ("||x| - |y||", "abs(abs(x) - abs(y))"),
        ("|x||y|", "abs(x)*abs(y)"),
        ("|x| log|x|", "abs(x)*log(abs(x))"),
        ("⌊x⌋ + ⌈x⌉", "floor(x) + ceil(x)"),
        ("max(0,5)", "max(0, 5)"),
        ("\ufeffx\u00a0+\r\n1", "x + 1"),
    ],
)
def test_reads_expressions_as_people_type_them(typed, plain):
    assert read_term(typed) is read_term(plain)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("-1 ≤ x < 1", "-1 <= x < 1"),
        ("x == y and x!=0", "x = y and x != 0"),
        ("x in [0, 1)", "0 <= x < 1"),
        ("x ∈ (0,∞)", "0 < x"),
        ("x in (-inf, 1]", "x <= 1"),
        ("0 < x < inf", "0 < x"),
        ("x in {±1}", "x in {-1, 1}"),
        ("k in {1, ..., 9}", "k in {1, ..., 9}"),
        ("x, y in [0, 1]", "0 <= x <= 1 and 0 <= y <= 1"),
        ("x, y > 0, z < 1", "x > 0 and y > 0 and z < 1"),
        ("0 < x, y", "0 < x and 0 < y"),
        ("0 < x, x < 1", "0 < x < 1"),
        ("n in Z", "n in integers"),
        ("N -> inf", "N large"),
        ("x in reals", ""),
    ],
)
def test_reads_hypotheses(typed, shown):
    assert relations_text(read_expression("1", given=typed)[1]) == shown


def test_every_function_of_the_kernel_has_its_name():
    for name in (*FUNCTIONS, *PIECEWISE):
        args = (x, y)[: arity(name) or 2]
        typed = f"{name}({', '.join(arg.name for arg in args)})"
        assert name.startswith("polygamma") or read_term(typed) is node(name, *args)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("sum(k^2, k, 1, 10)", 385),
        ("sum(x + 3, x in {-1, 1})", 6),
        ("subs(diff(x^4, x, 2), x, 2)", 48),
        ("subs(x - y, x = 5, y = 1)", 4),
        ("subs(piecewise((1, x < 0), (2, x >= 0 and x < 1), 3), x = 1)", 3),
        ("h(c) + E[x^2]", 14),
    ],
)
def test_constructs_mean_what_they_say(typed, value):
    let = ["c = 3", "h(t) = t(t + 1)", "E[F] = sum(F, x in {-1, 1})"]
    assert tidy(expand(read_term(typed, let=let))) is num(value)


def test_binders_and_claims_have_the_kernels_forms():
    assert read_term("root(x = 1, x, y, 2)") is node("root", node("=", x, ONE), x, y, TWO)
    assert read_term("integral(y, x, 1, 2)") is node("integral", y, x, ONE, TWO)
    assert read_term("expect(y, x)") is node("expect", y, x)
    claims = ["x = O(y)", "x = 1 + O(y)", "convex(y, x)", "psd([[x]])"]
    assert read_statement(claims).claims == (
        node("O", x, y),
        node("O", node("add", x, node("neg", ONE)), y),
        node("convex", y, x),
        node("psd", node("matrix", node("row", x))),
    )


@pytest.mark.parametrize(
    ("claim", "one", "other"),
    [
        ("1/2x < 1", "(1/2)*x", "1/(2x)"),
        ("a/b(1+b) < 1", "(a/b)*(1+b)", "a/(b(1+b))"),
        ("x > 1 y > 1", "a product", "comma"),
        ("x <= 0,5", "0.5", "0, 5"),
        ("0 < 0,5*x < 1", "0.5", "0, 5"),
        ("max(x, 0,5) < 1", "0.5", "0, 5"),
        ("f(x) < 1", "f*(...)", "--let"),
        ("f(x + 1) < 1", "f*(...)", "--let"),
        ("f(x) < f", "f*(...)", "--let"),
        ("e^f(x + 1) > 0", "f*(...)", "--let"),
        ("f^-1(x + 1) > 0", "f*(...)", "--let"),
        ("Var X > 0", "Var*(...)", "--let"),
        ("2xy <= x^2 + y^2", "x*y", "one variable"),
        ("sinx <= x", "sin(x)", "one variable"),
        ("ln2 < 1", "ln(2)", "one variable"),
        ("e^x >= e*x", "Euler", "a name"),
        ("e^2x > 0", "e^2*x", "e^(2*x)"),
        ("x^1/2 > 0", "(x^1)/2", "x^(1/2)"),
        ("e^-x/2 > 0", "(e^-x)/2", "e^(-x/2)"),
        ("sin 2x < 2", "sin(2)*x", "sin(2*x)"),
        ("sin x/2 < 2", "sin(x)/2", "sin(x/2)"),
        ("sin^-1(x) < 2", "1/sin", "inverse"),
        ("2½ < 3", "2*½", "2 + ½"),
        ("|a|b|c| > 0", "abs(a) b abs(c)", "abs(a abs(b) c)"),
        ("n!=n*(n-1)!", "a! = b", "a != b"),
        ("5!=121", "a! = b", "a != b"),
        ("log(2n)! > 0", "log(n!)", "(log n)!"),
        ("1 > 0 for n in naturals", "n >= 0", "n >= 1"),
        ("1 > 0 for 0 < x, y < 1", "0 < x < 1 and 0 < y < 1", "0 < x and y < 1"),
    ],
)
def test_shows_both_readings(claim, one, other):
    first, second = refusal(claim).split("two readings: ")[1].split(", or ", 1)
    assert one in first
    assert other in second


def test_ambiguity_is_judged_over_the_whole_statement():
    assert read_statement("xy > 0").variables == ("xy",)
    assert "x*y" in refusal("xy > 0", given=["x > 0", "y > 0"])
    assert "Euler" in refusal("e^x > 0", given="0 < e < 1")
    assert read_statement("c(1 - x) <= c*1").variables == ("c", "x")
    assert read_statement("c(1 - x) <= 1", given="c < 1").variables == ("c", "x")
    assert read_statement("mu > m*u").variables == ("m", "mu", "u")


@pytest.mark.parametrize(
    ("claim", "column", "cause"),
    [
        ("x + * 2 < 1", 5, "did not expect '*'"),
        ("x <", 4, "missing"),
        ("x + 1", 6, "expected a comparison"),
        ("(x < 1", 1, "never closed"),
        ("x) < 1", 2, "closes nothing"),
        ("(x] < 1", 1, "another kind"),
        ("|x < 1", 1, "bars"),
        ("x ≈ 1", 3, "how close"),
        (r"\frac{1}{2} < 1", 1, "--latex"),
        ("1 000 > x", 3, "operator is missing"),
        ("x²^3 > 0", 2, "brackets"),
        ("1 < log(x, 2)", 5, "takes 1 argument, not 2"),
        ("x <= O(y)", 6, "O(...)"),
        ("x < inf", 5, "end of a range"),
        ("1/x in (-inf, inf), x = x", 8, "only a variable"),
        ("sum(x_i, i, 1, 3) > 0", 5, "does not change with i"),
        ("root(x^2 - 2, x, 0, 2) > 1", 13, "expected a comparison"),
        ("psd([[1, 2]])", 5, "square"),
        ("a != b != c", 8, "chain"),
        ("a < b > c", 7, "one way"),
        ("x \x1b[2J < 1", 3, "U+001B"),
    ],
)
def test_errors_point_at_the_column(claim, column, cause):
    problem, _, caret = refusal(claim).split("\n")
    assert problem.startswith(f"column {column}: ")
    assert cause in problem
    assert caret == "  " + " " * (column - 1) + "^"


@pytest.mark.parametrize(
    "side",
    [
        "(" * 10_000 + "x" + ")" * 10_000,
        "-" * 10_000 + "x",
        "x^" * 10_000 + "x",
        "x" + "/x" * 10_000,
        "sin " * 10_000 + "x",
        "|" * 10_000 + "x" + "|" * 10_000,
        "1e999999999",
        "1e" + "9" * 10_000,
        "9" * 20_000,
        "x+" * 100_000 + "x",
        "x" * 1000,
        "x," * 20_000 + "x < " + "y+" * 20_000 + "y and y",
        "diff(x, x, 999999)",
    ],
    ids=lambda side: side[:12],
)
def test_refuses_what_is_past_a_limit(side):
    assert len(refusal(f"{side} > 0")) < 400


def test_long_flat_sums_and_towers_are_read_without_evaluating():
    assert len(read_term("+".join(f"x^{k}" for k in range(2000))).args) == 2000
    assert text(read_term("9**9**9**9")) == "9^(9^(9^9))"


@pytest.mark.parametrize(
    ("let", "cause"),
    [
        ("h(x) < 1", "a definition reads"),
        ("h(2) = 1", "a definition reads"),
        ("h(x, x) = 1", "different names"),
        ("h(x) = h(x - 1)", "cannot use h"),
        ("sin(x) = x", "already has a meaning"),
        (["c = 1", "c = 2"], "already defined"),
        (["a = b", "b = 2"], "before it is defined"),
        ("x(t) = t", "x is a function"),
    ],
)
def test_refuses_bad_definitions(let, cause):
    assert cause in refusal("x > 0", let=let)


def test_fixed_names_must_occur():
    assert read_statement("kappa = O(N)", fixed="κ").fixed == ("kappa",)
    assert "k is not among the variables (N, kappa)" in refusal("kappa = O(N)", fixed=["k"])


def test_a_printed_statement_reads_back():
    statement = read_statement(
        "h(x) = c + O(x^k)", given=["x in (0, 1]", "k > 1"], let=["c = 2", "h(t) = c*t"], fixed="k"
    )
    again = read_statement(statement_text(statement, definitions=True))
    assert (again.claims, again.facts, again.fixed) == (statement.claims, statement.facts, ("k",))


def test_pieces_may_be_tuples_numbers_and_terms():
    statement = read_statement(
        [(Fraction(1, 3), "<", x, "≤", Decimal("0.642")), ("x + 1", "O", "y")],
        given=[["x > 0", ("y", ">", 1)], ("x < 1", "y < 2")],
    )
    assert statement_text(statement) == (
        "1/3 < x <= 0.642 and x + 1 = O(y), given x > 0 and y > 1 and x < 1 and y < 2"
    )
    assert statement_text(read_statement(("psd", [[1, "x"], ["x", 1]]))) == "psd([[1, x], [x, 1]])"


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (("x", "<", 0.1), 'exact("0.1")'),
        (True, "sides separately"),
        (("x", "<", Decimal("NaN")), "not a real number"),
        (("x", "<", "y", "<"), "alternates"),
        (None, "NoneType"),
        (x, "expected a relation"),
        ([], "no claim"),
    ],
)
def test_refuses_bad_pieces(claim, cause):
    assert cause in refusal(claim)


def test_a_scope_lends_its_definitions_and_they_can_be_replaced():
    c = node("define", TWO, name="c")
    h = node("define", node("mul", node("call", c), x), x, name="h")
    term = read_term("h(5) + c", scope={"c": c, "h": h})
    assert tidy(expand(term)) is num(12)
    assert tidy(expand(with_definitions(term, {"c": num(3)}))) is num(18)


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("from proofcheck.syntax import text, tex, definitions", {"sympy", "lark"}),
        ("from proofcheck.syntax.reader import *; read_statement('x < 1')", {"sympy"}),
    ],
)
def test_heavy_libraries_stay_out(code, absent):
    command = [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"]
    assert absent.isdisjoint(subprocess.check_output(command, text=True).split())
