"""Theorem 3.1: the local inequality, with explicit thresholds j that the paper does not give."""

from sympy import Abs, symbols

from proofcheck import Lemma, between, define, exact, subs, use

from . import lemma_2_3, lemma_4_1, limit_matrix
from .lemma_4_1 import C
from .limit_matrix import ADMISSIBLE, Squares
from .local_form import SCALED, VECTOR, Err, Form, lam, quadratic, squared_length
from .two_spins import FIELDS, NO_FIELDS, J_bar, f, phi_X, phi_Y

j = define("j", limit_matrix.c / C / (1 + lam**2))
AT_SCALED = dict(zip(VECTOR[:2], SCALED[:2], strict=True))

lemma = Lemma(
    "Theorem 3.1",
    "The local inequality",
    uses=[lemma_2_3.lemma, lemma_4_1.tanh_is_smaller],
    note="The thresholds are stated for J̄. They hold for J as well, since |J̄| ≤ |J|.",
)
lemma.inequality("uncoupled", Form[f], ">=", 0, given=[(J_bar, "=", 0), *FIELDS])

u, v, a, b = symbols("u v a b")
product = lemma.inequality(
    "product", a * b + u * v, ">=", 0, given=[between(-a, u, a), between(-b, v, b)]
)
explicit_j = lemma.inequality(
    "explicit-j",
    *(Form[f], ">=", 0),
    given=[*FIELDS, *ADMISSIBLE, (J_bar, "!=", 0), (Abs(J_bar), "<=", j)],
    hints=[
        use(limit_matrix.ranges),
        use(limit_matrix.definite, AT_SCALED),
        use(lemma_4_1.norm, AT_SCALED),
        use(lemma_4_1.factorization),
        use(
            product,
            {
                u: J_bar,
                a: j,
                v: quadratic(Err / J_bar, SCALED),
                b: C * (1 + lam**2) * squared_length(SCALED),
            },
        ),
    ],
    note="So Theorem 3.1 holds with this j, for all admissible d, λ and s.",
)


def chosen(value_of_lambda):
    """With the s and d of the proof of Theorem 1.5."""
    return ["s = 2/3", "d = 8/9", (lam, "=", value_of_lambda)]


def at_coupling(value_of_J):
    return [f"J_bar = tanh({value_of_J})", *NO_FIELDS]


at_one_tenth = lemma.inequality(
    "lambda-0.1",
    *(Form[f], ">=", 0),
    given=[*chosen("1/10"), "|J_bar| <= 0.018", *FIELDS],
    note="It is refuted at J = 0.0186, with (12) in Section 1.",
)
lemma.inequality(
    "lambda-0.001",
    *(Form[f], ">=", exact("0.99999") * subs(Squares, AT_SCALED), ">=", 0),
    given=[*chosen("1/1000"), "|J_bar| <= 1.7e-6", *FIELDS],
    note="The middle term takes out the part that is a sum of squares by (41).",
)
lemma.inequality(
    "lambda-0.001/sharp",
    *(Form[phi_X + phi_Y], "<", 0),
    given=[*chosen("1/1000"), *at_coupling("1.81e-6")],
    note="So at λ = 1/1000 the best threshold lies between 1.7·10⁻⁶ and 1.81·10⁻⁶.",
)
