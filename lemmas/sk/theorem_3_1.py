"""Theorem 3.1: the local inequality, with explicit thresholds j that the paper does not give."""

from sympy import Abs, Rational, symbols, tanh

from proofcheck import Lemma, between, define, exact, subs, use

from . import lemma_2_3, lemma_4_1, limit_matrix
from .lemma_4_1 import C
from .limit_matrix import ADMISSIBLE, Squares, c
from .local_form import A0, SCALED, VECTOR, Err, Form, d, lam, quadratic, squared_length
from .two_spins import FIELDS, J_bar, f, s, uncoupled, without_fields

j = define("j", c / (C * (1 + lam**2)))
AT_SCALED = dict(zip(VECTOR, SCALED, strict=True))

lemma = Lemma(
    "Theorem 3.1",
    "The local inequality",
    uses=[lemma_2_3.lemma, lemma_4_1.tanh_is_smaller],
    note="The thresholds are stated for J̄. They hold for J as well, since |J̄| ≤ |J|.",
)
lemma.inequality("uncoupled", uncoupled(Form[f]), ">=", 0, given=FIELDS)

form, main, error, size, margin, slope, t = symbols("q q_0 e n c k t")
perturbation = lemma.inequality(
    "perturbation",
    form,
    ">=",
    0,
    given=[
        (form, "=", main + t * error),
        (main, ">=", margin * size),
        between(-slope * size, error, slope * size),
        (slope, ">", 0),
        (size, ">=", 0),
        (Abs(t), "<=", margin / slope),
    ],
)
lemma.inequality(
    "explicit-j",
    Form[f],
    ">=",
    0,
    given=[*FIELDS, *ADMISSIBLE, (J_bar, "!=", 0), (Abs(J_bar), "<=", j)],
    hints=[
        use(limit_matrix.ranges),
        use(limit_matrix.definite, AT_SCALED),
        use(lemma_4_1.norm, AT_SCALED),
        use(lemma_4_1.factorization),
        use(
            perturbation,
            {
                form: Form[f],
                main: quadratic(A0, SCALED),
                error: quadratic(Err / J_bar, SCALED),
                size: squared_length(SCALED),
                margin: c,
                slope: C * (1 + lam**2),
                t: J_bar,
            },
        ),
    ],
)


def chosen(expression, value_of_lambda):
    """With the s and d of the proof of Theorem 1.5."""
    return subs(expression, {s: Rational(2, 3), d: Rational(8, 9), lam: value_of_lambda})


tenth, thousandth = Rational(1, 10), Rational(1, 1000)
lemma.erratum(
    "The overview states (12) without a threshold, but the inequality needs one that shrinks "
    "with λ. At λ = 1/10 it holds up to J = 0.018 and fails at 0.0186.",
    printed=lemma.inequality(
        "lambda-0.1/J-0.0186",
        subs(without_fields(chosen(Form[f], tenth)), {J_bar: tanh(exact("0.0186"))}),
        ">=",
        0,
    ),
    repaired=lemma.inequality(
        "lambda-0.1", chosen(Form[f], tenth), ">=", 0, given=[(Abs(J_bar), "<=", "0.018"), *FIELDS]
    ),
    matters=False,
)
lemma.inequality(
    "lambda-0.001",
    chosen(Form[f], thousandth),
    ">=",
    exact("0.999") * chosen(subs(Squares, AT_SCALED), thousandth),
    ">=",
    0,
    given=[(Abs(J_bar), "<=", "1.7e-6"), *FIELDS],
)
lemma.inequality(
    "lambda-0.001/sharp",
    subs(
        without_fields(chosen(Form[f], thousandth)),
        {J_bar: tanh(exact("1.81e-6")), **dict(zip(VECTOR, (1, -1, 0)))},
    ),
    "<",
    0,
)
