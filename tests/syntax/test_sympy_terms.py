import pickle

import pytest
import sympy as sp

from proofcheck.claims import authoring as pc
from proofcheck.errors import InputError
from proofcheck.kernel.expand import expand
from proofcheck.kernel.terms import num, subterms
from proofcheck.kernel.tidy import tidy
from proofcheck.syntax.reader import read_expression, read_statement, read_term
from proofcheck.syntax.text import relations_text, statement_text, text

x, y, k, F = sp.symbols("x y k F")


def value(expression):
    return tidy(expand(read_term(expression)))


@pytest.mark.parametrize(
    ("expression", "shown"),
    [
        (x / y, "x/y"),
        (-x, "-x"),
        (x - 1, "x - 1"),
        ((1 - 3 * x) / 2, "(1 - 3*x)/2"),
        ((x + 2 * y) / 2, "x/2 + y"),
        (y - x, "y - x"),
        (x**3 / 6 - x**2 / 2 + x + 1, "1 + x - x^2/2 + x^3/6"),
        (y**2 + 2 * x * y + x**2, "x^2 + 2*x*y + y^2"),
        (-2 * y / (3 * x**2), "-2*y/(3*x^2)"),
        (1 / sp.sqrt(1 - x**2), "1/sqrt(1 - x^2)"),
        (sp.exp(x) * (1 - x) * x * sp.pi, "pi*x*(1 - x)*exp(x)"),
        (sp.Rational("0.13319") * x + sp.Rational(2, 3), "2/3 + 0.13319*x"),
        (sp.E + sp.Abs(x), "exp(1) + abs(x)"),
        (sp.Max(x, 1) * sp.ceiling(y), "max(1, x)*ceil(y)"),
        (sp.Piecewise((x, (x < 0) | (x > 1)), (1, True)), "piecewise((x, x > 1), (x, x < 0), 1)"),
        (sp.Derivative(sp.sin(x), x, 2), "diff(sin(x), x, 2)"),
        (sp.Integral(x, (x, 0, y)), "integral(x, x, 0, y)"),
        (sp.Sum(k**2, (k, 1, 10)), "sum(k^2, k, 1, 10)"),
        (sp.Matrix([[1, x], [y, 2]]), "[[1, x], [y, 2]]"),
        (sp.Symbol("δ′"), "delta'"),
    ],
    ids=str,
)
def test_converts_and_arranges(expression, shown):
    assert text(read_term(expression)) == shown


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (sp.log(1 + sp.S(10) ** -10) <= 0, "sides separately"),
        (x == 1, "sides separately"),
        (x <= 0.1, 'exact("0.1")'),
        ((x ** (1 / 3), "<", 1), "not exact"),
        ((sp.I * x, "<", 1), "holds I"),
        ((x, "<", sp.oo), "holds oo"),
        ((x / sp.S.Zero, "<", 1), "holds zoo"),
        ((sp.nan, "<", 1), "holds nan"),
        ((sp.Function("sin")(x), "<", 1), "no definition"),
        ((sp.zeta(x), "<", 1), "not supported"),
        ((sp.Integral(x, x), "<", 1), "both of its ends"),
        ((sp.Sum(k, (k, 5, 1)), "<", 1), "reversed"),
        ((x, "<", sp.Symbol("x", positive=True)), "two different sympy symbols"),
        ((x, "<", pc.define("c", sp.Symbol("x", real=True))), "two different sympy symbols"),
        ((sp.Symbol("p", prime=True), ">", 1), "prime"),
        ((sp.Symbol("z", imaginary=True), "=", 1), "not real"),
        ((sp.Symbol("z", complex=True) ** 2, ">=", 0), "z is complex"),
        ((sp.Symbol(r"\input{x}"), ">", 1), "cannot be used as a name"),
    ],
    ids=lambda item: item if isinstance(item, str) else "",
)
def test_refuses_what_sympy_has_decided_or_cannot_mean(claim, cause):
    with pytest.raises(InputError) as caught:
        read_statement(claim)
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("assumed", "shown"),
    [
        ({"real": True}, ""),
        ({"positive": True}, "n > 0"),
        ({"negative": False}, "n >= 0"),
        ({"nonzero": True}, "n != 0"),
        ({"integer": True, "nonnegative": True}, "n >= 0 and n in integers"),
        ({"even": True}, "n in integers and n/2 in integers"),
    ],
    ids=str,
)
def test_assumptions_become_hypotheses_even_from_inside_a_definition(assumed, shown):
    _, given = read_expression(pc.define("c", sp.Symbol("n", **assumed) + 1))
    assert relations_text(given) == shown


def test_a_bound_symbol_brings_no_hypothesis():
    p = sp.Symbol("p", positive=True)
    assert read_expression(pc.define("h", p + 1, p)(x))[1] == ()


def test_shared_subexpressions_are_converted_once():
    tower = x
    for _ in range(60):
        tower = sp.Add(sp.sin(tower, evaluate=False), sp.cos(tower, evaluate=False), evaluate=False)
    assert len(list(subterms(read_term(tower)))) == 181


def test_an_operator_reaches_the_variables_of_its_argument():
    mu = pc.define("mu", (1 + x * y / 2) / 4)
    mean = pc.operator("E", pc.total(mu * F, (x, y), (-1, 1)), F)
    assert text(read_term(mean[x * y])) == "E[x*y]"
    assert value(2 * mean[x * y]) is num(1)


def test_sympy_leaves_the_vocabulary_alone():
    assert text(read_term(pc.Phi(pc.Phi_inv(x)))) == "Phi(Phi_inv(x))"
    assert text(read_term(pc.diff(x**2, x, 2))) == "diff(x^2, x, 2)"
    assert text(read_term(pc.exact("0.642") * pc.KL(x, y))) == "0.642*KL(x, y)"
    assert (
        text(read_term(pc.root(pc.entropy(x), 1, x, 0, "1/2"))) == "root(entropy(x) = 1, x, 0, 1/2)"
    )
    assert text(read_term(pc.expect(pc.integral(pc.xlogx(x), x, 0, y), y))) == (
        "expect(integral(xlogx(x), x, 0, y), y)"
    )


def test_sums_substitutions_and_cases_have_their_values():
    square = pc.define("square", x**2)
    assert value(pc.total(square, x, range(1, 4))) is num(14)
    assert value(pc.subs(square - y, {x: y + 1, y: 1}).subs(y, 2)) is num(8)
    assert value(pc.subs(pc.piecewise((1, x < 0), (2, (x, "=", 0)), 3), {x: 0})) is num(2)


def test_sympys_own_diff_and_subs_reach_inside_a_definition():
    cube = pc.define("cube", x**3)
    assert value(sp.diff(2 * cube, x).subs(x, 2)) is num(24)
    assert value(sp.diff(cube + x, x, 2).xreplace({x: 2})) is num(12)
    swapped = (cube - y).subs({x: y, y: x}, simultaneous=True)
    assert value(pc.subs(swapped, {x: 1, y: 2})) is num(7)


@pytest.mark.parametrize(
    "symbol",
    [sp.Symbol("beta"), sp.Symbol("β", real=True), sp.Symbol("beta", positive=True, integer=True)],
)
def test_they_reach_inside_a_definition_that_was_typed(symbol):
    cube = pc.define("cube", "beta^3")
    assert value(sp.diff(2 * cube, symbol).subs(symbol, 2)) is num(24)


def test_sympys_dummies_capture_no_name():
    total = sp.Sum(pc.define("c", "d*k"), (k, 1, 3)).doit()
    assert value(pc.subs(total, {"d": 10, k: 0})) is num(60)


def test_a_substitution_for_a_definition_is_refused_rather_than_skipped():
    c = pc.define("c", 3)
    with pytest.raises(InputError, match="cannot replace c inside d"):
        pc.define("d", c + 1).subs(c, 0)


def test_a_symbol_cannot_pass_for_a_definition_in_let():
    with pytest.raises(InputError, match="y is defined, but is a variable"):
        read_statement((pc.diff(y, x), "=", 0), let="y = x^2")


def test_hypotheses_and_relations():
    given = [pc.between(0, x, 1), pc.member(y, [-1, 1]), pc.integer(k), pc.large(k), x > -k]
    assert statement_text(read_statement(sp.Eq(x, y), given=given, fixed=x)) == (
        "x = y, given 0 <= x <= 1 and y in {-1, 1} and k in integers and k large and x > -k, "
        "for fixed x"
    )


def test_text_can_use_definitions_made_with_sympy():
    scope = {"c": pc.define("c", 3), "h": pc.define("h", x + 1, x)}
    assert tidy(expand(read_term("h(c)", scope=scope))) is num(4)


def test_definitions_check_their_arguments_and_survive_pickling():
    h = pc.define("h", x + 1, x)
    assert pickle.loads(pickle.dumps(2 * h(y))) == 2 * h(y)
    with pytest.raises(InputError, match="takes 1"):
        h(1, 2)
    with pytest.raises(InputError, match="expected a variable"):
        pc.define("h", x, x + 1)
